"""A claim on a whole block of samples at once.

An array has one axis for each variable and then one for each sampled domain, of length 1 where it
does not depend on that. Whatever no sample affects is left to the reference evaluator.
"""

import math
import operator
from collections.abc import Callable, Iterable
from functools import cached_property, partial, reduce
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from daexact._budget import progress
from daexact._claims import evaluator, tree
from daexact._claims.builtins import RELATIONS, combine
from daexact._claims.evaluator import Evaluator
from daexact._claims.tree import Node, Variable
from daexact.sampling import costs
from daexact.sampling.choose import Route, RouteName
from daexact.sampling.claims.coded import CodedArray, combined, extreme, mapped, or_none
from daexact.sampling.claims.domains import is_sample_free
from daexact.sampling.claims.empirical import EmpiricalRisks
from daexact.sampling.claims.needs import NEVER, NOTHING, CellCounts, NeedWeights
from daexact.sampling.claims.splitting import ReducedClaim
from daexact.sampling.draws.arrays import blocks
from daexact.sampling.sizes import Sizes

_BLOCK_ENTRIES = 1 << 20
_MOST_ENTRIES = 30_000_000
_MOST_AXES = 32


class ClaimInBlocks(Route[NeedWeights]):
    name: RouteName = "blocks"

    def __init__(
        self, question: ReducedClaim, population: Evaluator, risks: EmpiricalRisks
    ) -> None:
        self.question, self.population, self.risks = question, population, risks
        bounds = question.bounds.values()
        roots = [question.claim, *(bound.factor for bound in bounds)]
        nodes = [node for root in roots for node in tree.walk(root)]
        variables = dict.fromkeys(
            n for n in nodes if isinstance(n, Variable) and n not in question.fixed
        )
        self.axes = {variable: axis for axis, variable in enumerate(variables)}
        self.members = population.case.family.size()
        self.rank = len(self.axes) + len(risks.draws)
        self._free = {id(node) for node in nodes if is_sample_free(node)}
        open_counts = [len(self._ranging(n)) for n in nodes if not isinstance(n, tree.Claim)]
        widest = max(sum(variable.depth == 0 for variable in variables), *open_counts)
        self.width: int = self.members**widest
        self._known: dict[int, CodedArray] = {}
        self._block: tuple[slice, ...] = ()

    def applies(self) -> bool:
        return self.risks.are_sums and self.rank <= _MOST_AXES and self.width <= _MOST_ENTRIES

    def cost(self, sizes: Sizes) -> int:
        """Estimate the entries that are gone through, and the distinct values among them."""
        samples = self.risks.count(sizes)
        rounds = samples * self.width // _BLOCK_ENTRIES + 1
        work = samples * self.width * costs.CLAIM_ENTRY

        def values(node: Node) -> int:
            nonlocal work
            each: int = self.members ** len(self._ranging(node))
            if id(node) in self._free:
                work += each * costs.CLAIM_SAMPLE_FREE_NODE * sum(1 for _ in tree.walk(node))
                return each
            if isinstance(node, tree.Risk):
                return min(self.risks.value_count(node, sizes), samples * each)
            parts = [values(child) for child in node.children() if not isinstance(child, Variable)]
            found = min(math.prod(parts), samples * each)
            work += samples * each * costs.CLAIM_ENTRY * len(parts)
            is_slow = any(map(_may_be_irrational, tree.walk(node)))
            slowness = costs.CLAIM_IRRATIONAL_VALUE if is_slow else 1
            work += min(found * rounds, samples * each) * costs.CLAIM_VALUE * slowness
            return 3 if isinstance(node, tree.Condition) else found

        for step in self.question.claim.steps:
            match step:
                case tree.Require(condition) if bound := self.question.bounds.get(id(condition)):
                    values(tree.Sum((bound.rest, bound.factor)))
                case _:
                    for part in step.children():
                        if not isinstance(part, Variable):
                            values(part)
        return self.risks.cost(sizes, work)

    def run(self, sizes: Sizes) -> NeedWeights:
        tally, tables = NeedWeights(), list(self.risks.samples.values())
        lengths = [len(table) for table in tables]
        with progress("Going through the samples", math.prod(lengths)) as advance:
            for block in blocks(lengths, max(1, _BLOCK_ENTRIES // self.width)):
                self._block = block
                shape = tuple(part.stop - part.start for part in self._block)
                needs, undefined, applies = self._judged()
                tally.applies |= applies
                labels = np.broadcast_to(
                    (2 * needs.codes + undefined)[(0,) * len(self.axes)], shape
                )
                rows, found, weights = tables[-1].weigh(
                    labels.reshape(-1, shape[-1]), 2 * len(needs.values), self._block[-1].start
                )
                outer = (t.weights[part] for t, part in zip(tables[:-1], self._block, strict=False))
                weights *= reduce(np.multiply.outer, outer, np.ones(1, dtype=object)).ravel()[rows]
                totals = np.zeros(2 * len(needs.values), dtype=object)
                np.add.at(totals, found, weights)
                places = np.empty(len(totals), dtype=np.int64)
                places[labels.ravel()] = np.arange(labels.size)
                for label in np.flatnonzero(totals).tolist():
                    sample = partial(self._sample, self._block, shape, places[label])
                    tally.add(needs.values[label // 2], label % 2 == 1, totals[label], sample)
                advance(labels.size)
        return tally

    def _ranging(self, node: Node) -> list[Variable]:
        return [variable for variable in self.population.variables(node) if variable in self.axes]

    def _sample(self, block: tuple[slice, ...], shape: tuple[int, ...], place: int) -> CellCounts:
        offsets = zip(block, np.unravel_index(place, shape), strict=True)
        return self.risks.sample([part.start + int(offset) for part, offset in offsets])

    def _judged(self) -> tuple[CodedArray, NDArray[np.bool_], bool]:
        """Return each sample's need and whether it is undefined, and whether the premises apply."""
        variable_axes = tuple(self.axes.values())
        reached = np.ones((1,) * self.rank, dtype=bool)
        needs, undefined = CodedArray(np.zeros_like(reached, dtype=np.int64), [NOTHING]), ~reached
        applies = True
        for position, step in enumerate(self.question.claim.steps, 1):
            passed: Any = True
            match step:
                case tree.Pick(variable, among):
                    value, tied = self._extreme(among)
                    passed = tied.swapaxes(self.axes[among.variables[0]], self.axes[variable])
                case tree.Define(_, defined):
                    value = self._value(defined)
                case tree.Assume(condition):
                    value = self._value(condition)
                    passed = value.where(True)
                case tree.Require(condition):
                    value = self._needs(condition)
                    passed = mapped(lambda need: need is not NEVER, value).where(True)
                    counted = CodedArray(
                        (reached & ~value.where(None)).view(np.int8), (False, True)
                    )
                    worst, _ = extreme(value, counted, variable_axes, greatest=True, empty=NOTHING)
                    needs = combined(max, needs, worst)
            if (gaps := value.where(None)).any():
                undefined = undefined | (reached & gaps).any(axis=variable_axes, keepdims=True)
                reached = reached & ~gaps
            reached = reached & passed
            if position == self.question.premises:
                applies = bool(reached.any())
        return needs, undefined, applies

    def _needs(self, condition: tree.Condition) -> CodedArray:
        if bound := self.question.bounds.get(id(condition)):
            return self._combined(bound.need, (bound.rest, bound.factor))
        if isinstance(condition, tree.Connective):
            goes_on = NOTHING if condition.kind == "and" else NEVER
            return _chained(goes_on, map(self._needs, condition.parts))
        return mapped({True: NOTHING, False: NEVER, None: None}.get, self._value(condition))

    def _value(self, node: Any) -> CodedArray:
        if id(node) in self._free:
            return self._sample_free(node)
        match node:
            case tree.Risk():
                return self.risks.coded(node, self.axes, self._block)
            case tree.Extremum() | tree.Quantifier():
                return self._extreme(node)[0]
            case tree.Comparison(relation, left, right):
                return self._combined(RELATIONS[relation], (left, right))
            case tree.Not(inner):
                return mapped(partial(or_none, operator.not_), self._value(inner))
            case tree.Connective(kind, parts):
                return _chained(kind == "and", map(self._value, parts))
        operands = tree.operands(node)
        if len(operands) == 1:
            return mapped(partial(or_none, lambda x: combine(node, [x])), self._value(operands[0]))
        return self._combined(lambda *pair: combine(node, list(pair)), operands)

    def _combined(
        self, function: Callable[[Any, Any], object], nodes: Iterable[Node]
    ) -> CodedArray:
        return reduce(partial(combined, partial(or_none, function)), map(self._value, nodes))

    def _extreme(
        self, node: tree.Extremum | tree.Quantifier
    ) -> tuple[CodedArray, NDArray[np.bool_]]:
        return extreme(
            self._value(node.body),
            None if node.filter is None else self._value(node.filter),
            tuple(self.axes[variable] for variable in node.variables),
            greatest=node.kind in ("max", "any"),
            empty={"all": True, "any": False}.get(node.kind),
        )

    def _sample_free(self, node: Any) -> CodedArray:
        if id(node) not in self._known:
            variables = sorted(self._ranging(node), key=self.axes.__getitem__)
            read = self.population.value if isinstance(node, tree.Term) else self.population.truth
            fixed = {v: evaluator.Bound(h) for v, h in self.question.fixed.items()}
            entries = [
                or_none(read, node, fixed | dict(zip(variables, chosen, strict=True)))
                for chosen in product(*(self._bound_members for _ in variables))
            ]
            shape = [self.members if variable in variables else 1 for variable in self.axes]
            places = np.arange(len(entries)).reshape(shape + [1] * len(self._block))
            self._known[id(node)] = CodedArray.of(entries, places)
        return self._known[id(node)]

    @cached_property
    def _bound_members(self) -> list[evaluator.Bound]:
        return [evaluator.Bound(member) for member in self.population.case.family.members()]


def _chained(goes_on: object, parts: Iterable[CodedArray]) -> CodedArray:
    """Read the parts from the left, and stop at the first value that is not `goes_on`."""
    return reduce(partial(combined, lambda left, right: right if left is goes_on else left), parts)


def _may_be_irrational(node: Node) -> bool:
    return isinstance(node, tree.Call) and node.function in ("sqrt", "log", "exp")
