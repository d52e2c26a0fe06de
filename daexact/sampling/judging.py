"""A claim on one sample, as the reference evaluator reads it."""

import copy
import math
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import product
from typing import NamedTuple, TypeGuard

import numpy as np

from daexact._budget import counted_off
from daexact._claims import tree
from daexact._claims.evaluator import Bindings, Evaluator
from daexact._claims.outcomes import Outcome, outcomes
from daexact._exact.counting import count_vectors
from daexact._exact.reals import Real
from daexact._exact.vectors import Rationals
from daexact._model.case import Case
from daexact._model.distribution import Distribution
from daexact.sampling.cells import Cells, Scaled, cells
from daexact.sampling.needs import NEVER, NOTHING, Need, Question, Sample, Tally
from daexact.sampling.sizes import Sizes
from daexact.sampling.tables import Draws, one_by_one_cost

_COST_OF_A_SAMPLE = 300_000
_COST_OF_A_VALUE = 15_000


class Sampled:
    """The domains that a claim samples, and the cells of each."""

    def __init__(self, claim: tree.Claim, case: Case, sizes: Sizes) -> None:
        self.case = case
        self.risks = list(dict.fromkeys(filter(is_empirical, tree.walk(claim))))
        self.cells: dict[int, Cells] = {}
        self.labelled: set[int] = set()
        for domain in sorted({risk.domain for risk in self.risks if sizes[risk.domain]}):
            own = tree.Labeling(domain)
            used = any(r.domain == domain and own in (r.first, r.second) for r in self.risks)
            if used and case.domain(domain).labels is not None:
                self.labelled.add(domain)
            self.cells[domain] = cells(case, domain, domain if domain in self.labelled else None)

    def count(self, sizes: Sizes) -> int:
        return math.prod(draws.rows(size) for draws, size in self._sized(sizes))

    def cost(self, sizes: Sizes, each: int = _COST_OF_A_SAMPLE) -> int:
        """Return the cost of judging every sample in turn, by default the least it can be."""
        return one_by_one_cost(self._sized(sizes), each)

    def _sized(self, sizes: Sizes) -> list[tuple[Draws, int]]:
        return [(Draws(c.masses, Scaled.of(c.labels), ()), sizes[k]) for k, c in self.cells.items()]

    def as_case(self, sample: Sample) -> Case:
        """Return the case with each sampled domain's empirical masses and mean labels."""
        domains, size = list(self.case.domains), len(self.case.points)
        for domain, draws in sample.items():
            drawn = self.cells[domain]
            used, times = np.array([pair for pair in draws if pair[1]]).T
            points = drawn.points[used]
            counts = Rationals(times).summed_by(points, size)
            labels = None
            if domain in self.labelled:
                shares = Rationals.of(
                    list(map(Fraction, times.tolist(), counts.numerators[points].tolist()))
                )
                labels = (shares * drawn.labels.take(used)).summed_by(points, size)
            domains[domain] = Distribution(self.case.points, weights=counts, labels=labels)
        empirical = copy.copy(self.case)
        empirical.domains = tuple(domains)
        return empirical

    def spread(self, sizes: Sizes) -> Sample:
        """Return a sample that is as even as can be."""
        sample = {}
        for domain, drawn in self.cells.items():
            each, more = divmod(sizes[domain], len(drawn.masses))
            sample[domain] = [(cell, each + (cell < more)) for cell in range(len(drawn.masses))]
        return sample

    def all(self, sizes: Sizes) -> Iterator[tuple[Sample, int]]:
        lists = (count_vectors(drawn.masses, sizes[k]) for k, drawn in self.cells.items())
        for parts in product(*lists):
            draws = (list(enumerate(counts)) for counts, _ in parts)
            yield dict(zip(self.cells, draws, strict=True)), math.prod(w for _, w in parts)


def is_empirical(node: tree.Node) -> TypeGuard[tree.Risk]:
    return isinstance(node, tree.Risk) and node.empirical


def is_sample_free(node: tree.Node) -> bool:
    return not any(map(is_empirical, tree.walk(node)))


class Judgement(NamedTuple):
    need: Need
    undefined: Outcome | None
    applies: bool
    deciding: Outcome | None
    """Where the need arises, if there is one."""


class Judge(Evaluator):
    """Evaluates a question on one sample. A `Bound` counts as true, and its need is noted."""

    def __init__(self, question: Question, population: Evaluator, sample: Case | None) -> None:
        super().__init__(population.case, sample, population.sizes)
        self.question, self.population = question, population
        self.work = 0
        self._need = NOTHING

    def value(self, term: tree.Term, bindings: Bindings) -> Real:
        self.work += 1
        if isinstance(term, tree.Divergence | tree.VcDimension):
            return self.population.value(term, bindings)
        return super().value(term, bindings)

    def truth(self, condition: tree.Condition, bindings: Bindings) -> bool:
        if (bound := self.question.bounds.get(id(condition))) is None:
            return super().truth(condition, bindings)
        self._need = bound.need(
            self.value(bound.rest, bindings), self.value(bound.factor, bindings)
        )
        return not self._need.never

    def judge(self) -> Judgement:
        steps = self.question.claim.steps
        past_premises = {id(step) for step in steps[self.question.premises :]}
        worst, undefined, applies, deciding = NOTHING, None, False, None
        for outcome in outcomes(self, self.question.claim):
            applies |= id(outcome.statement) in past_premises
            need, self._need = NEVER if outcome.truth is False else self._need, NOTHING
            if outcome.truth is None:
                undefined = undefined or outcome
            elif need > worst:
                worst, deciding = need, outcome
        return Judgement(worst, undefined, applies, deciding)

    def cost(self) -> int:
        """Judge once, and return what that cost."""
        self.judge()
        slowness = 1 if self.case.loss.is_rational else 15
        each = _COST_OF_A_VALUE + 10 * len(self.case.points)
        return _COST_OF_A_SAMPLE + self.work * each * slowness


def tally_each(question: Question, population: Evaluator, sampled: Sampled) -> Tally:
    """Judge every sample in turn."""
    tally, sizes = Tally(), tuple(population.sizes)
    samples = counted_off(sampled.all(sizes), sampled.count(sizes), "Going through the samples")
    for sample, weight in samples:
        found = Judge(question, population, sampled.as_case(sample)).judge()
        tally.add(found.need, found.undefined is not None, weight, partial(dict, sample))
        tally.applies |= found.applies
    return tally
