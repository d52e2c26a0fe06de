"""A claim on one sample, as the reference evaluator reads it."""

from collections.abc import Callable
from functools import cached_property, partial
from math import prod
from typing import Any, NamedTuple

from daexact._budget import counted_off
from daexact._check.choices import Chosen, Held
from daexact._check.evaluator import Evaluator
from daexact._check.findings import Finding
from daexact._check.outcomes import Outcome, outcome
from daexact._exact import arrays
from daexact._exact.coded import Coded
from daexact._exact.reals import Irrational
from daexact._language.core import SAMPLE, Sort, Var, op
from daexact._language.obligations import Obligation
from daexact.errors import Undecided
from daexact.sampling import costs
from daexact.sampling.choose import Route, RouteName
from daexact.sampling.claims.domains import SampledDomains
from daexact.sampling.claims.needs import NEVER, NOTHING, CellCounts, Need, NeedWeights
from daexact.sampling.claims.question import Question
from daexact.sampling.sizes import Sizes

_GREATEST = Var("#greatest", Sort.REAL, 0)


class Judged(NamedTuple):
    need: Need
    is_undefined: bool
    applies: bool


class Judge(NamedTuple):
    """Reads a question where each variable that is held has one value."""

    question: Question
    evaluator: Evaluator

    def __call__(self, held: Held) -> Judged:
        try:
            fails, is_undefined, ratios = self.question.read(self.evaluator, held)
            need = NEVER if fails else self.question.need(*ratios)  # type: ignore[arg-type]
            return Judged(need, bool(is_undefined), self.question.applies(self.evaluator, held))
        except Undecided:
            return Judged(NEVER if self._first(held, truth=False) else NOTHING, True, True)

    def finding(self, held: Held, need: Need | None) -> Finding:
        """Show where a sample has this need or, for None, where the claim is undefined on it."""
        judged = self(held)
        assert judged.is_undefined if need is None else judged.need == need, "a witness must be one"
        if need is not None and not need.never:
            return Finding.of(self.evaluator, self._needing(held, need))
        if (found := self._first(held, truth=None if need is None else False)) is None:
            reason = "two values are too close to be put in order"
            found = Outcome(self.question.reach, held, None, reason)
        return Finding.of(self.evaluator, found)

    def cost(self, held: Callable[[], Held]) -> int:
        """Judge twice, and return the cost of what the evaluator did not keep from the first."""
        work, operations = costs.JUDGED_SAMPLE, self.evaluator.operations

        def counted(operation: Callable[..., Any], *arguments: Any) -> Any:
            nonlocal work
            value = operation(*arguments)
            work += costs.JUDGED_VALUE + costs.JUDGED_ENTRY * prod(arrays.shape(value))
            slow = len(value.values) if isinstance(value, Coded) else isinstance(value, Irrational)
            work += slow * costs.CLAIM_VALUE * costs.CLAIM_IRRATIONAL_VALUE
            return value

        self(held())
        self.evaluator.operations = {name: partial(counted, f) for name, f in operations.items()}
        try:
            self(held())
        finally:
            self.evaluator.operations = operations
        return work

    def _first(self, held: Held, *, truth: bool | None) -> Outcome | None:
        def at_worst(each: Obligation) -> Outcome | None:
            return outcome(self.evaluator, each, held, worst=not each.is_guard)

        found = map(at_worst, (*self.question.guards, *self.question.conditions))
        return next((each for each in found if each and each.truth is truth), None)

    def _needing(self, held: Held, need: Need) -> Outcome:
        ratios: Any = self.question.read(self.evaluator, held).ratios
        pairs = zip(self.question.bounds, ratios, strict=True)
        bound, greatest = next(pair for pair in pairs if pair[0].need(pair[1]) == need)
        top = Chosen(greatest * self.evaluator.value(bound.factor, held))
        below = bound.excess._replace(goal=op("<", bound.excess.goal, _GREATEST), is_guard=False)
        found = outcome(self.evaluator, below._replace(sides=None), {**held, _GREATEST: top})
        assert found is not None, "some members reach the greatest excess"
        return found


class ClaimSingly(Route[NeedWeights]):
    """Judges every sample in turn."""

    name: RouteName = "single"

    def __init__(self, judge: Judge, sampled: SampledDomains, fixed: Held) -> None:
        self._judge, self._sampled, self._fixed = judge, sampled, fixed

    def planning_cost(self, sizes: Sizes) -> int:
        return max(costs.PLANNING_A_CLAIM, self._sampled.cost(sizes))

    def cost(self, sizes: Sizes) -> int:
        return self._sampled.cost(sizes, self._cost_of_one)

    def run(self, sizes: Sizes) -> NeedWeights:
        tally, sampled = NeedWeights(), self._sampled
        samples = counted_off(sampled.all(sizes), sampled.count(sizes), "Going through the samples")
        for sample, weight in samples:
            need, is_undefined, applies = self._judge(self._held(sample))
            tally.add(need, is_undefined, weight, partial(dict, sample))
            tally.applies |= applies
        return tally

    def _held(self, sample: CellCounts) -> Held:
        return {**self._fixed, SAMPLE: Chosen(self._sampled.as_case(sample))}

    @cached_property
    def _cost_of_one(self) -> int:
        return self._judge.cost(partial(self._held, self._sampled.spread()))
