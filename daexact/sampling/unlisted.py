"""Weighted ERM on one sample at a time, for a binary class that is too large to list."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product

import numpy as np

from daexact._budget import counted_off
from daexact._exact.counting import count_vectors
from daexact._exact.reals import Real
from daexact._exact.vectors import Ints, Rationals, narrowed
from daexact._model.case import Case
from daexact._quantities.risks import mixture_slopes, weighted_risk
from daexact.classes import Hypothesis
from daexact.sampling.cells import Scaled, cells, losses
from daexact.sampling.sizes import Sizes
from daexact.sampling.tables import Draws, one_by_one_cost, whole_factors


class UnlistedMinimisers:
    """Asks the class for its best member, with ties folded into the weights."""

    def __init__(self, case: Case, weights: Sequence[Fraction], rules: Sequence[str]) -> None:
        self.case, self.rules = case, rules
        self.domains = [domain for domain, weight in enumerate(weights) if weight]
        self.weights = [weights[domain] for domain in self.domains]
        self.cells = [cells(case, domain, domain) for domain in self.domains]
        self.draws = []
        for drawn in self.cells:
            both = losses(case, Scaled(np.array([[0], [1]])), Scaled.of(drawn.labels))
            savings = both._replace(entries=both.entries[:1] - both.entries[1:])
            self.draws.append(Draws(drawn.masses, savings, range(len(drawn.masses))))
        self.slopes = mixture_slopes(case, {0: 1})

    @property
    def applies(self) -> bool:
        return self.slopes is not None and all(draws.gains.is_rational for draws in self.draws)

    def cost(self, sizes: Sizes) -> int:
        sized = [(draws, sizes[k]) for draws, k in zip(self.draws, self.domains, strict=True)]
        each = len(self.rules) * (150_000 + 300 * len(self.case.points))
        return one_by_one_cost(sized, each)

    def laws(self, sizes: Sizes) -> Iterator[tuple[list[tuple[Real, Hypothesis, int]], int]]:
        """For each rule, give each risk with a member and a weight, and the weight of the samples
        on which the first domain alone does better.
        """
        used = [sizes[domain] for domain in self.domains]
        factors, _ = whole_factors(self.draws, self.weights, used)
        firsts, *others = (
            list(self._savings(index, size, factor))
            for index, (size, factor) in enumerate(zip(used, factors, strict=True))
        )
        count = len(firsts) * math.prod(map(len, others))

        def samples(rule: str) -> Iterator[tuple[Ints, int, int]]:
            for first, first_weight in firsts:
                baseline, _ = self._chosen(rule, first)
                for rest in product(*others):
                    weight = first_weight * math.prod(weight for _, weight in rest)
                    yield sum((savings for savings, _ in rest), first), weight, baseline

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
            yield [(risks[k], members[k], weights[k]) for k in sorted(members)], worse

    def _savings(self, index: int, size: int, factor: int) -> Iterator[tuple[Ints, int]]:
        """Yield what predicting 1 saves at each point, and the weight, for each sample."""
        drawn = self.cells[index]
        gains = self.draws[index].gains.entries[0].astype(object) * factor
        for counts, weight in count_vectors(drawn.masses, size):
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
            # One unit of savings outweighs any difference in risk.
            nudged = savings * (abs(slopes).sum() + 1) + (slopes if rule == "worst" else -slopes)
            member = self.case.family.best(narrowed(nudged))[1]
        return int(slopes @ member.values.numerators.astype(object)), member
