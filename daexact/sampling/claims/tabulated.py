"""A claim on a whole block of samples at once.

The evaluator's arrays get one more axis for each sampled domain, and those come last.
"""

import math
from fractions import Fraction
from functools import cache, cached_property, partial, reduce

import numpy as np

from daexact._budget import progress
from daexact._check.choices import Chosen, Held
from daexact._check.evaluator import Evaluator
from daexact._check.loops import BLOCK_ENTRIES
from daexact._exact.coded import Coded, mapped
from daexact._exact.reals import Real
from daexact._language import core
from daexact._language.core import SAMPLE, Bind, Expr, Op, Sort
from daexact._language.primitives import PRIMITIVES, Trait
from daexact.sampling import costs
from daexact.sampling.choose import Route, RouteName
from daexact.sampling.claims.empirical import EmpiricalRisks, SampleBlock, is_empirical_risk
from daexact.sampling.claims.needs import NEVER, Need, NeedWeights
from daexact.sampling.claims.question import Question
from daexact.sampling.draws.arrays import blocks
from daexact.sampling.sizes import Sizes

_MOST_AXES = 32
_ENTRY_BY_ENTRY = {"rule", "at", "chance", "apart", "loss"}.union(
    name for name, primitive in PRIMITIVES.items() if primitive.compute is not None
)
"""The primitives that take an array wherever they take a number."""


def sampled_parts(question: Question) -> list[Expr]:
    """Return each part that depends on the sample, with nothing from inside an empirical risk."""
    found: dict[Expr, None] = {}

    def visit(part: Expr) -> None:
        if SAMPLE in part.free and part not in found:
            for inner in () if is_empirical_risk(part) else part.parts:
                visit(inner)
            found[part] = None

    for part in question.expressions:
        visit(part)
    return list(found)


class ClaimInBlocks(Route[NeedWeights]):
    name: RouteName = "blocks"

    def __init__(
        self, question: Question, evaluator: Evaluator, risks: EmpiricalRisks, fixed: Held
    ) -> None:
        self._question, self._evaluator = question, evaluator
        self._risks, self._fixed = risks, fixed
        self._parts = sampled_parts(question)
        self._is_rational = cache(self._is_held_as_ratios)

    def applies(self) -> bool:
        names = {part.name for part in self._parts if isinstance(part, Op)}
        levels = (variable.level for part in self._parts for variable in part.free)
        binders = (len(each.binders) for each in self._question.obligations)
        axes = max(levels, default=0) + max(binders) + len(self._risks.draws)
        return self._risks.are_sums and names <= _ENTRY_BY_ENTRY and axes <= _MOST_AXES

    def cost(self, sizes: Sizes) -> int:
        """Estimate the entries that are gone through, and the distinct values among them."""
        samples = self._risks.count(sizes)
        rounds = samples * self._width // BLOCK_ENTRIES + 1
        work = samples * self._width * costs.CLAIM_ENTRY + rounds * costs.CLAIM_BLOCK
        values: dict[Expr, int] = {}

        def count(part: Expr) -> int:
            return values.get(part) or self._choices(part)

        def distinct_work(found: int, entries: int, *, is_irrational: bool) -> int:
            slowness = costs.CLAIM_IRRATIONAL_VALUE if is_irrational else 1
            return min(found * rounds, entries) * costs.CLAIM_VALUE * slowness

        for part in self._parts:
            entries = samples * self._choices(part)
            inner = () if is_empirical_risk(part) else part.parts
            found = math.prod(map(count, inner)) if inner else self._risks.value_count(part, sizes)
            work += entries * costs.CLAIM_ENTRY * max(len(inner), 1) + rounds * costs.CLAIM_NODE
            if inner and not all(map(self._is_rational, (part, *inner))):
                work += distinct_work(found, entries, is_irrational=True)
            values[part] = 2 if _is_condition(part) else min(found, entries)
        if bounds := self._question.bounds:
            found = math.prod(count(bound.excess.goal) * count(bound.factor) for bound in bounds)
            are_plain = (b.power == 1 and self._is_rational(b.factor) for b in bounds)
            work += distinct_work(found, samples, is_irrational=not all(are_plain))
        return self._risks.cost(sizes, work)

    def run(self, sizes: Sizes) -> NeedWeights:
        tally, tables = NeedWeights(), list(self._risks.samples.values())
        lengths = [len(table) for table in tables]
        with progress("Going through the samples", math.prod(lengths)) as advance:
            for columns in blocks(lengths, max(1, BLOCK_ENTRIES // self._width)):
                block = SampleBlock(self._risks, columns)
                held = {**self._fixed, SAMPLE: Chosen(block)}
                tally.applies = tally.applies or self._question.applies(self._evaluator, held)
                codes, needs = self._needs(held)
                labels = np.broadcast_to(codes, block.shape)
                rows, found, weights = tables[-1].weigh(
                    labels.reshape(-1, block.shape[-1]), len(needs), columns[-1].start
                )
                outer = (t.weights[part] for t, part in zip(tables[:-1], columns, strict=False))
                weights *= reduce(np.multiply.outer, outer, np.ones(1, dtype=object)).ravel()[rows]
                totals = np.zeros(len(needs), dtype=object)
                np.add.at(totals, found, weights)
                places = np.empty(len(totals), dtype=np.int64)
                places[labels.ravel()] = np.arange(labels.size)
                for label in np.flatnonzero(totals).tolist():
                    (need, is_undefined), place = needs[label], places[label]
                    tally.add(need, is_undefined, totals[label], partial(block.sample, place))
                advance(labels.size)
        return tally

    def _needs(self, held: Held) -> Coded:
        """Return each sample's need, with whether the claim is undefined on it."""
        needs: list[tuple[Need, bool]] = []

        def noted(fails: bool, is_undefined: bool, *ratios: Real) -> int:
            needs.append((NEVER if fails else self._question.need(*ratios), is_undefined))
            return len(needs) - 1

        fails, is_undefined, ratios = self._question.read(self._evaluator, held)
        return Coded(mapped(noted, *map(Coded.of, (fails, is_undefined, *ratios))).codes, needs)

    def _choices(self, *parts: Expr) -> int:
        """Return how many entries some expressions have together, for each sample."""
        readings = self._evaluator.readings
        counts = {
            Sort.MEMBER: readings.members,
            Sort.POINT: readings.points,
            Sort.REAL: readings.label_count or readings.points,
            Sort.DOMAIN: len(readings.sizes),
        }
        free = frozenset[core.Var]().union(*(part.free for part in parts)).difference(self._fixed)
        return math.prod(counts.get(variable.sort, 1) for variable in free)

    @cached_property
    def _width(self) -> int:
        whole = (self._choices(*each.expressions) for each in self._question.obligations)
        return max(*whole, *map(self._choices, self._parts), 1)

    def _is_held_as_ratios(self, part: Expr) -> bool:
        """Say whether a part's values are held as ratios or truths, and not one by one."""
        if _is_condition(part) or is_empirical_risk(part):
            return True
        if isinstance(part, Op) and part.name in ("apart", "loss"):
            return self._evaluator.case.loss.is_rational
        if isinstance(part, Op) and Trait.RATIONAL not in PRIMITIVES[part.name].traits:
            power = part.args[1].value if part.name == "**" else None
            if not isinstance(power, Fraction) or power.denominator > 1:
                return part.name == "Y"
        return all(map(self._is_rational, part.parts))


def _is_condition(part: Expr) -> bool:
    if isinstance(part, Bind):
        return part.reducer in ("all", "any")
    return isinstance(part, Op) and part.name in ("<", "<=", "==", "not", "and", "or", "guard")
