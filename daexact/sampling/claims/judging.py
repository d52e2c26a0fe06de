"""A claim on one sample, as the reference evaluator reads it."""

from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from typing import NamedTuple

from daexact._budget import counted_off
from daexact._claims import tree
from daexact._claims.evaluator import Bindings, Evaluator
from daexact._claims.outcomes import Outcome, outcomes
from daexact._exact.reals import Real
from daexact._model.case import Case
from daexact.classes import Hypothesis
from daexact.sampling import costs
from daexact.sampling.choose import Route, RouteName
from daexact.sampling.claims.domains import SampledDomains
from daexact.sampling.claims.needs import NEVER, NOTHING, Need, NeedWeights
from daexact.sampling.claims.splitting import ReducedClaim
from daexact.sampling.sizes import Sizes


class JudgedSample(NamedTuple):
    need: Need
    undefined: Outcome | None
    applies: bool
    deciding: Outcome | None
    """Where the need arises, if there is one."""


class Judge(Evaluator):
    """Evaluates a claim on one sample. An `Inequality` counts as true, and its need is noted."""

    def __init__(self, question: ReducedClaim, population: Evaluator, sample: Case | None) -> None:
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

    def bind(
        self,
        variable: tree.Variable,
        bindings: Bindings,
        repeats: int,
        choices: Iterable[Hypothesis] | None = None,
        count: int = 0,
    ) -> Iterator[Bindings]:
        if variable in self.question.fixed:
            choices, count = [self.question.fixed[variable]], 1
        return super().bind(variable, bindings, repeats, choices, count)

    def judge(self) -> JudgedSample:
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
        return JudgedSample(worst, undefined, applies, deciding)

    def cost(self) -> int:
        """Judge once, and return what that cost."""
        self.judge()
        slowness = 1 if self.case.loss.is_rational else costs.JUDGED_IRRATIONAL_LOSS
        each = costs.JUDGED_VALUE + costs.JUDGED_POINT * len(self.case.points)
        return costs.JUDGED_SAMPLE + self.work * each * slowness


class ClaimSingly(Route[NeedWeights]):
    """Judges every sample in turn."""

    name: RouteName = "single"

    def __init__(
        self, question: ReducedClaim, population: Evaluator, sampled: SampledDomains
    ) -> None:
        self._judge_of = partial(Judge, question, population)
        self._sampled, self._sizes = sampled, tuple(population.sizes)

    def planning_cost(self, sizes: Sizes) -> int:
        return max(costs.PLANNING_A_CLAIM, self._sampled.cost(sizes))

    def cost(self, sizes: Sizes) -> int:
        return self._sampled.cost(sizes, self._cost_of_one)

    def run(self, sizes: Sizes) -> NeedWeights:
        tally, sampled = NeedWeights(), self._sampled
        samples = counted_off(sampled.all(sizes), sampled.count(sizes), "Going through the samples")
        for sample, weight in samples:
            found = self._judge_of(sampled.as_case(sample)).judge()
            tally.add(found.need, found.undefined is not None, weight, partial(dict, sample))
            tally.applies |= found.applies
        return tally

    @cached_property
    def _cost_of_one(self) -> int:
        return self._judge_of(self._sampled.as_case(self._sampled.spread(self._sizes))).cost()
