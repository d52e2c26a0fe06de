"""Going through a loop's choices in blocks: by a shortcut, along an axis, or one at a time."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from itertools import islice
from typing import Any, NamedTuple, Protocol

import numpy as np

from daexact import limits
from daexact._budget import checkpoint, counted_off
from daexact._check.bounds import may_be_least
from daexact._check.choices import Chosen, Held, extent
from daexact._check.readings import Readings
from daexact._check.shortcuts import Slopes
from daexact._exact import arrays
from daexact._exact.arrays import Truth
from daexact._language import core
from daexact._language.core import Bind, Expr, Sort, Var
from daexact._language.obligations import Obligation, Pick
from daexact._language.primitives import Trait
from daexact._quantities.enumeration import steps_for, tied_best

FEW_MEMBERS = 64
"""A class no larger is quicker to go through as an array than to ask."""
BLOCK_ENTRIES, _KEPT_ENTRIES = 1 << 18, 1 << 26
_ENTRIES_PER_STEP, _IRRATIONALS_PER_STEP = 1_500, 15
_PAIRS_WORTH_AN_ARRAY = 2_000_000
_WORTH_BOUNDING = 2_000


@dataclass(frozen=True, eq=False)
class Plan:
    """A loop, or an obligation, which is an `all` whose filter is its premises."""

    reducer: str
    variables: tuple[Var, ...]
    over: tuple[Expr, ...]
    body: Expr
    tests: tuple[Expr, ...]
    picks: Mapping[Var, Pick] = field(default_factory=dict)

    @cached_property
    def read(self) -> frozenset[Var]:
        return self.body.free.union(*(test.free for test in self.tests))

    @cached_property
    def outer(self) -> frozenset[Var]:
        return self.read.difference(self.variables).union(*(each.free for each in self.over))

    @cached_property
    def stages(self) -> list[list[Expr]]:
        """The tests that can be made once the first so many variables have their choices."""
        stages: list[list[Expr]] = [[] for _ in range(len(self.variables) + 1)]
        for test in self.tests:
            needs = (at for at, variable in enumerate(self.variables, 1) if variable in test.free)
            stages[max(needs, default=0)].append(test)
        return stages

    @cached_property
    def size(self) -> int:
        return self.body.size + sum(test.size for test in self.tests)

    @cached_property
    def entries_per_step(self) -> int:
        parts = (part for part in core.walk(self.body, *self.tests) if isinstance(part, core.Op))
        is_dear = any(
            part.name in ("sqrt", "log", "exp", "**")
            and not core.has_trait(part, Trait.RATIONAL)
            and not part.free.isdisjoint(self.variables)
            and core.op("whole", part.args[-1]) is not core.TRUE
            for part in parts
        )
        is_dear |= self.reducer == "lambda" and len(self.variables) > 1  # A law lists its values.
        return _IRRATIONALS_PER_STEP if is_dear else _ENTRIES_PER_STEP

    @cached_property
    def least_of(self) -> Expr | None:
        """An irrational term whose least value settles the loop, if there is one."""
        if self.entries_per_step == _ENTRIES_PER_STEP:
            return None
        match self.reducer, self.body:
            case "all", core.Op("<" | "<=", (left, right)):
                return core.difference(right, left)
            case "any", core.Op("<" | "<=", (left, right)):
                return core.difference(left, right)
            case "min" | "max", body:
                return body if self.reducer == "min" else core.negative(body)
        return None

    @cached_property
    def paired(self) -> frozenset[Var]:
        """The members that another loop over the class runs inside."""
        members = [variable for variable in self.variables if variable.sort is Sort.MEMBER]
        parts = core.walk(self.body, *self.tests)
        inner = (part.free for part in parts if isinstance(part, Bind) and core.H in part.over)
        return frozenset(members[:-1]).union(*inner)


@lru_cache(maxsize=4096)
def plan_of(node: Bind) -> Plan:
    return Plan(node.reducer, node.variables, node.over, node.body, core.conjuncts(node.filter))


@lru_cache(maxsize=4096)
def plan_for(obligation: Obligation, bound: frozenset[Var], reducer: str = "all") -> Plan:
    """Plan an obligation over those of its binders that are not `bound` already."""
    binders = tuple(variable for variable in obligation.binders if variable not in bound)
    over = (core.H,) * len(binders)
    return Plan(reducer, binders, over, obligation.goal, obligation.tests, obligation.picks)


class Block(NamedTuple):
    """Choices for a loop's variables, which of them pass, and the sizes of the axes they add."""

    held: Held
    passing: Truth
    sizes: tuple[int, ...]


class Reader(Protocol):
    """What the loops need of the evaluator."""

    readings: Readings

    def of(self, node: Expr, held: Held) -> Any: ...

    def slopes(self, member: Var, held: Held) -> Slopes: ...


class _Place(NamedTuple):
    """How far a loop has come, with the axes and entries in use and the work so far."""

    position: int
    block: Block
    rank: int
    width: int
    entries: int
    calls: int


class Loops:
    def __init__(self, reader: Reader, limit: limits.Limit) -> None:
        self.reader, self.readings, self.limit = reader, reader.readings, limit
        self.singly: set[Hashable] = set()
        """The loops' variables that were found to need one choice at a time."""
        self._spans: dict[tuple[int, int, int], Any] = {}
        self._domains = [Fraction(k) for k in range(len(self.readings.case.domains))]

    def blocks(self, plan: Plan, held: Held) -> Iterator[Block]:
        """Yield enough of a loop's choices to settle it, and to find its extreme."""
        outer = [held[variable] for variable in plan.outer]
        entries, calls = max([1, *(c.entries for c in outer)]), max([1, *(c.calls for c in outer)])
        start = _Place(0, Block(held, True, ()), *extent(held, plan.outer), entries, calls)
        return self._extended(plan, start)

    def span(self, start: int, stop: int, axis: int) -> Any:
        """Return some places along an axis, as the same array each time, so results are kept."""
        if (key := (start, stop, axis)) not in self._spans:
            self._spans[key] = np.arange(start, stop).reshape(-1, *[1] * axis)
        return self._spans[key]

    def _extended(self, plan: Plan, place: _Place) -> Iterator[Block]:
        checkpoint()
        held, passing, sizes = place.block
        for test in plan.stages[place.position]:
            if (passing := arrays.both(passing, self.reader.of(test, held))) is False:
                return
        if place.position == len(plan.variables):
            yield Block(held, passing, sizes)
            return
        variable = plan.variables[place.position]
        values, count, turns = self._choices(plan, place)
        entries, calls = place.entries * count, place.calls * turns
        self._require_affordable(entries, calls, plan.entries_per_step)
        if turns > 1:
            values = counted_off(values, turns, f"Trying each {variable.name or 'choice'}")
        for value in values:
            own = arrays.shape(value)[:1]
            inner = {**held, variable: Chosen(value, entries, calls, (plan, variable))}
            block, rank = Block(inner, passing, own + sizes), place.rank + len(own)
            width = place.width * max(own, default=1)
            yield from self._extended(
                plan, _Place(place.position + 1, block, rank, width, entries, calls)
            )

    def _require_affordable(self, entries: int, calls: int, entries_per_step: int) -> None:
        if entries > 1_000:
            steps = steps_for(self.readings.case, calls) + entries // entries_per_step
            subject = f"The claim goes through {limits.rough(entries)} choices or more, and so"
            self.limit.enforce(steps, subject, "Use fewer points or a smaller class.")

    def _choices(self, plan: Plan, place: _Place) -> tuple[Iterable[Any], int, int]:
        """Return what the next variable holds in turn, how many choices that is, and the turns."""
        over, variable = plan.over[place.position], plan.variables[place.position]
        if over in (core.DOMAINS, core.SOURCES):
            return _listed(self._domains[over is core.SOURCES :])
        is_single = (plan, variable) in self.singly
        if over is core.H:
            return self._members(plan, place, is_single)
        if over is core.X:
            count = self.readings.points
            return _listed(range(count)) if is_single else self._along(plan, place, count)
        values = self.reader.of(over, place.block.held)
        count = arrays.shape(values)[0]
        spans, _, turns = _listed(range(count)) if is_single else self._along(plan, place, count)
        return (_taken(values, places) for places in spans), count, turns

    def _along(self, plan: Plan, place: _Place, count: int) -> tuple[Iterable[Any], int, int]:
        room = min(BLOCK_ENTRIES, _KEPT_ENTRIES // plan.size) // place.width
        if min(room, count) < 2:  # An axis would gain nothing, and there are only so many.
            return _listed(range(count))
        starts = range(0, count, room)
        spans = (self.span(start, min(start + room, count), place.rank) for start in starts)
        return spans, count, len(starts)

    def _members(
        self, plan: Plan, place: _Place, is_single: bool
    ) -> tuple[Iterable[Any], int, int]:
        readings, variable = self.readings, plan.variables[place.position]
        size, held = readings.members, place.block.held
        may_ask = size > FEW_MEMBERS and readings.family.is_binary
        if may_ask and (found := self._by_structure(plan, variable, held)) is not None:
            return found
        if plan.reducer != "sum" and variable not in plan.read:
            return _listed([readings.first_member])
        if size > limits.TABULATED_MEMBERS.most:
            return readings.family.members(), size, size
        is_single |= variable in plan.paired and size**2 * readings.points > _PAIRS_WORTH_AN_ARRAY
        tests = [
            t for t in plan.stages[place.position + 1] if not extent(held, t.free - {variable})[0]
        ]
        is_last = place.position == len(plan.variables) - 1 and not place.rank
        to_bound = plan.least_of if is_last and size > _WORTH_BOUNDING else None
        # Along an axis, a member that fails its tests would still be paired with every later one.
        left = len(plan.variables) - place.position
        is_deep = left > 2 and size**left > BLOCK_ENTRIES
        is_single |= is_deep
        is_worth_it = (size > FEW_MEMBERS or is_deep) and (tests or to_bound)
        if is_worth_it and (plan, variable) not in self.singly:
            kept = self._passing(plan, place, tests, to_bound)
            is_single |= len(kept) * 1_000 < size
            spans, _, turns = (
                _listed(range(len(kept))) if is_single else self._along(plan, place, len(kept))
            )
            return (self._member(kept[places]) for places in spans), len(kept), turns
        if is_single:
            return readings.family.members(), size, size
        spans, _, turns = self._along(plan, place, size)
        return map(self._member, spans), size, turns

    def _member(self, places: Any) -> Any:
        return places if np.ndim(places) else self.readings.member(int(places))

    def _passing(
        self, plan: Plan, place: _Place, tests: Sequence[Expr], to_bound: Expr | None
    ) -> Any:
        """Return the places of the members that pass some tests, and may have a term's least."""
        variable, size = plan.variables[place.position], self.readings.members
        spans, _, turns = self._along(plan, place._replace(rank=0, width=1), size)
        entries, calls = place.entries * size, place.calls * turns
        self._require_affordable(
            entries, calls, _ENTRIES_PER_STEP if to_bound else plan.entries_per_step
        )
        kept, test = [], core.op("and", *tests)
        for span in counted_off(spans, turns, "Filtering the class"):
            choice = Chosen(self._member(span), entries, calls, (plan, variable))
            places = np.atleast_1d(span)
            passing = self.reader.of(test, {**place.block.held, variable: choice})
            places = places[np.broadcast_to(passing, places.shape)]
            if to_bound is not None and len(places) > FEW_MEMBERS:
                held = {**place.block.held, variable: choice._replace(value=places)}
                contends = may_be_least(to_bound, partial(self.reader.of, held=held), len(places))
                places = places[np.broadcast_to(contends, places.shape)]
            kept.append(places)
        return np.concatenate(kept)

    def _by_structure(
        self, plan: Plan, variable: Var, held: Held
    ) -> tuple[Iterable[Any], int, int] | None:
        """Ask the class for the members that settle a loop, or else for a pick's ties."""
        family, pick = self.readings.family, plan.picks.get(variable)
        later = plan.variables[plan.variables.index(variable) + 1 :]
        slopes = self.reader.slopes(variable, {v: c for v, c in held.items() if v not in later})
        first, tests = None, [test for test in plan.tests if variable in test.free]
        if pick is not None:
            pieces = None if variable in pick.filter.free else slopes.of_number(pick.objective, -1)
            if pieces is None or len(pieces) > 1:
                return None
            first, tests = (
                pieces[0].numerators,
                [t for t in tests if t not in core.conjuncts(pick.condition)],
            )
        threats = None
        is_last_read = variable not in plan.body.free or plan.body.free.isdisjoint(later)
        if is_last_read and all(map(slopes.is_same_for_all, tests)):
            if plan.reducer in ("all", "any"):
                threats = slopes.of_condition(plan.body, truth=plan.reducer == "any")
            elif plan.reducer in ("min", "max"):
                threats = slopes.of_number(plan.body, 1 if plan.reducer == "max" else -1)
        if threats is not None and first is None:
            return _listed([family.best(piece.numerators)[1] for piece in threats])
        if first is None:
            return None
        if threats is not None:
            return _listed([family.best_then(first, piece.numerators) for piece in threats])
        if len(ties := list(islice(family.all_best(first), FEW_MEMBERS + 1))) <= FEW_MEMBERS:
            return _listed(ties)
        if self.readings.members <= limits.TABULATED_MEMBERS.most:
            return None
        count, listed = tied_best(self.readings.case, first)
        return listed(), count, count


def _listed(values: Sequence[Any]) -> tuple[Iterable[Any], int, int]:
    return values, len(values), len(values)


def _taken(values: Any, places: Any) -> Any:
    if isinstance(places, int):
        return arrays.entry(values, [places])
    return arrays.reshaped(values, lambda entries: entries[places])
