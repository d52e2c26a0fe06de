"""Weighted ERM on one sample at a time, for a binary class that is too large to list."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product

import numpy as np

from daexact._budget import counted_off
from daexact._exact.vectors import Ints, Rationals, narrowed
from daexact._model.case import Case
from daexact._quantities.risks import loss_slopes, mixture_slopes, weighted_risk
from daexact.classes import Hypothesis
from daexact.sampling import costs
from daexact.sampling.choose import Route, RouteName
from daexact.sampling.draws.cells import Cells, Scaled, cells
from daexact.sampling.draws.gains import Draws, SampleSum, summands
from daexact.sampling.draws.tables import each_sample
from daexact.sampling.laws import Law
from daexact.sampling.sizes import Sizes


class ErmSingly(Route[dict[str, Law]]):
    """Asks the class for its best member on each sample."""

    name: RouteName = "single"

    def __init__(self, case: Case, weights: Sequence[Fraction], rules: Sequence[str]) -> None:
        self.case, self.weights, self.rules = case, weights, rules
        self.cells = {k: cells(case, k, k) for k, weight in enumerate(weights) if weight}
        self.draws: dict[int, Draws] = {}
        for domain, drawn in self.cells.items():
            if (slopes := loss_slopes(case, drawn.labels)) is not None:
                savings = Scaled(-slopes.numerators[None], slopes.denominator)
                self.draws[domain] = Draws(drawn.masses, savings, range(len(drawn.masses)))
        self.slopes = mixture_slopes(case, {0: 1})

    def applies(self) -> bool:
        return self.slopes is not None and len(self.draws) == len(self.cells)

    def cost(self, sizes: Sizes) -> int:
        each = costs.ASKING_THE_CLASS + costs.ASKING_PER_POINT * len(self.case.points)
        sized = [(draws, sizes[domain]) for domain, draws in self.draws.items()]
        return costs.one_by_one(sized, len(self.rules) * each)

    def run(self, sizes: Sizes) -> dict[str, Law]:
        terms, _ = summands(self.draws, self.weights, sizes)
        firsts, *others = map(list, map(self._savings, self.cells.values(), terms))
        count = len(firsts) * math.prod(map(len, others))

        def samples(rule: str) -> Iterator[tuple[Ints, int, int]]:
            for first, first_weight in firsts:
                baseline, _ = self._chosen(rule, first)
                for rest in product(*others):
                    weight = first_weight * math.prod(weight for _, weight in rest)
                    yield sum((savings for savings, _ in rest), first), weight, baseline

        laws = {}
        for rule in self.rules:
            weights: Counter[int] = Counter()
            members: dict[int, Hypothesis] = {}
            worse = 0
            for savings, weight, baseline in counted_off(
                samples(rule), count, "Going through the samples"
            ):
                level, member = self._chosen(rule, savings)
                weights[level] += weight
                members.setdefault(level, member)
                worse += weight * (level > baseline)
            risks = {k: weighted_risk(h.values, self.case, {0: 1}) for k, h in members.items()}
            outcomes = [(risks[k], members[k], weights[k]) for k in sorted(members)]
            # The first domain alone is the target alone only if the target has weight.
            laws[rule] = Law.of(outcomes, worse if self.weights[0] else None)
        return laws

    def _savings(self, drawn: Cells, term: SampleSum) -> Iterator[tuple[Ints, int]]:
        """Yield what predicting 1 saves at each point, and the weight, for each sample."""
        gains = term.draws.gains.entries[0].astype(object) * term.factor
        for counts, weight in each_sample(drawn.masses, term.size):
            savings = np.zeros(len(self.case.points), dtype=object)
            np.add.at(savings, drawn.points, gains * np.array(counts, dtype=object))
            yield savings, weight

    def _chosen(self, rule: str, savings: Ints) -> tuple[int, Hypothesis]:
        """Return a number that orders the members as their risks do, and the member chosen."""
        assert isinstance(self.slopes, Rationals)
        slopes = self.slopes.numerators.astype(object)
        if rule == "first":
            member = next(self.case.family.all_best(narrowed(savings)))
        else:
            member = self.case.family.best_then(savings, slopes if rule == "worst" else -slopes)
        return int(slopes @ member.values.numerators.astype(object)), member
