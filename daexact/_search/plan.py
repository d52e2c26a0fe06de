"""Cutting a scope into tiles, and finding the worst instance of a tile."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import isqrt, prod
from typing import NamedTuple

import numpy as np

from daexact._claims.tree import Claim
from daexact._exact.vectors import narrowest
from daexact._search.circuit import LANE, ROW_LABELS, ROW_MASSES, Circuit
from daexact._search.compiler import Status, World, compile_claim
from daexact._search.program import BLOCK_BYTES, Array, Program, starts_of_runs
from daexact._search.states import distribution_count, distributions_before, visible_states
from daexact._search.symmetry import Symmetry, symmetries, unrepeated

# A step is one gate on one byte in the kernel. A tile is well under a tenth of a second of them.
_TILE_STEPS = 2 * 10**9
_STEPS_PER_TABULATED_GATE = 10
_STEPS_PER_NUMBERED_POINT = 1_500
_ENOUGH_LANES = 1_024
_FIRST_ROWS = 128


@dataclass(frozen=True)
class Workload:
    """All that a worker needs. Bit x of a member is its prediction at point x."""

    claim: Claim
    members: tuple[int, ...]
    vc: int
    points: int
    denominator: int


class Tile(NamedTuple):
    rows: range
    lanes: range
    compiled: bool = False


class Worst(NamedTuple):
    """A tile's greatest status, and the first instance that has it."""

    tile: Tile
    status: Status = Status.INAPPLICABLE
    row: int = 0
    lane: int = 0


class Layout:
    """An instance is a row, which holds the states of some domains, and a lane with the others'."""

    def __init__(self, claim: Claim, points: int, denominator: int) -> None:
        self.points, self.denominator = points, denominator
        self.states = visible_states(claim, points, denominator)
        order = sorted(range(len(self.states)), key=lambda domain: not self.states[domain].mass)
        split = len(order)
        while split > 1 and self._count(order[split:]) < _ENOUGH_LANES:
            split -= 1
        self.leader = order[0]
        self.row_domains, self.lane_domains = order[:split], order[split:]
        self.rows, self.lanes = self._count(self.row_domains), self._count(self.lane_domains)
        self.per_domain: int = distribution_count(points, denominator) * 2**points
        self.instances: int = self.per_domain ** len(order)

    def inputs(self, domains: Sequence[int], numbers: range) -> Array:
        """Return a column for each row or lane: masses and then labels, domain by domain."""
        columns = np.empty(
            (len(domains), 2 * self.points, len(numbers)), narrowest(self.denominator)
        )
        left = np.arange(numbers.start, numbers.stop, dtype=np.int64)
        for place, domain in reversed(list(enumerate(domains))):
            left, own = np.divmod(left, self.states[domain].count)
            columns[place] = self.states[domain].at(own)
        return columns.reshape(-1, len(numbers))

    def instance(self, row: int, lane: int) -> list[tuple[list[int], list[int]]]:
        """Return each domain's weights and labels."""
        found: dict[int, list[list[int]]] = {}
        for domains, number in ((self.row_domains, row), (self.lane_domains, lane)):
            column = self.inputs(domains, range(number, number + 1))
            found.update(zip(domains, column.reshape(-1, 2, self.points).tolist(), strict=True))
        anywhere = [1] + [0] * (self.points - 1)
        return [(w if any(w) else anywhere, labels) for _, (w, labels) in sorted(found.items())]

    def covered(self, rows: int) -> int:
        """Count the leader's distributions that are finished once this many rows are."""
        if rows == self.rows:
            return distribution_count(self.points, self.denominator)
        return distributions_before(self.instance(rows, 0)[self.leader][0])

    def steps(self, side_size: int = 0, cross_bytes: int = 1) -> tuple[int, int]:
        """Estimate the steps for one row or lane, and for the whole scope."""
        numbering = _STEPS_PER_NUMBERED_POINT * self.points * len(self.row_domains)
        each = numbering + _STEPS_PER_TABULATED_GATE * side_size
        return each, self.rows * self.lanes * cross_bytes + (self.rows + self.lanes) * each

    def _count(self, domains: Sequence[int]) -> int:
        return prod(self.states[domain].count for domain in domains)


class Plan:
    """A compiled scope. Its tiles never depend on who runs them, so neither does the answer."""

    def __init__(self, scope: Workload) -> None:
        self.scope = scope
        self.layout = layout = Layout(scope.claim, scope.points, scope.denominator)
        circuit, masses, labels = Circuit(), {}, {}
        sides = ((layout.row_domains, ROW_MASSES, ROW_LABELS), (layout.lane_domains, LANE, LANE))
        for domains, of_masses, of_labels in sides:
            for place, domain in enumerate(domains):
                at = range(2 * place * scope.points, (2 * place + 1) * scope.points)
                masses[domain] = [circuit.input(x, scope.denominator, of_masses) for x in at]
                labels[domain] = [circuit.input(x + scope.points, 1, of_labels) for x in at]
        by_domain = ([gates[k] for k in range(len(gates))] for gates in (masses, labels))
        world = World(scope.members, scope.vc, scope.denominator, *by_domain)
        self.program = program = Program(circuit, compile_claim(scope.claim, circuit, world))
        size = program.dtype.itemsize
        self.cross_bytes = (program.cross_size + 1) * size
        self._side_steps, self.steps = layout.steps(program.side_size * size, self.cross_bytes)

    def tiles(self) -> Iterator[Tile]:
        """Yield bands of rows from left to right. The first are thin, to meet a failure soon."""
        layout, area = self.layout, _TILE_STEPS // self.cross_bytes
        kept_bytes = self.program.side_size * self.program.dtype.itemsize
        kept_bytes += 32 * layout.points * len(layout.states)
        longest = max(1, min(BLOCK_BYTES // kept_bytes, _TILE_STEPS // self._side_steps))
        width = min(layout.lanes, longest, isqrt(area))
        tallest = min(longest, area // width)
        top, height = 0, min(tallest, max(_FIRST_ROWS, area // 64 // layout.lanes))
        while top < layout.rows:
            rows = range(top, min(top + height, layout.rows))
            for left in range(0, layout.lanes, width):
                yield Tile(rows, range(left, min(left + width, layout.lanes)))
            top, height = rows.stop, min(tallest, 8 * height)

    def worst_in(self, tile: Tile) -> Worst:
        layout, program = self.layout, self.program
        inputs = layout.inputs(layout.row_domains, tile.rows)
        kept = unrepeated(
            layout.states[layout.leader], inputs[: 2 * layout.points], self._symmetries
        )
        if not len(kept):
            return Worst(tile)
        inputs = inputs.take(kept, axis=1)
        rows = program.row_table(inputs)
        lanes = program.lane_table(layout.inputs(layout.lane_domains, tile.lanes))
        if tile.compiled:
            masses = inputs.reshape(-1, 2, layout.points, len(kept))[:, 0].reshape(-1, len(kept))
            worst = program.worst_by_kernel(rows, starts_of_runs(masses), lanes)
        else:
            worst = program.worst_by_broadcasting(rows, lanes)
        row = int(worst.argmax())
        lane = int(program.statuses(rows[:, row : row + 1], lanes).argmax())
        return Worst(tile, Status(worst[row]), tile.rows[kept[row]], tile.lanes[lane])

    @cached_property
    def _symmetries(self) -> list[Symmetry]:
        points = range(self.scope.points)
        predictions = [[member >> x & 1 for x in points] for member in self.scope.members]
        return symmetries(self.scope.claim, np.array(predictions, dtype=np.bool_))


@lru_cache(maxsize=4)
def plan_for(scope: Workload) -> Plan:
    return Plan(scope)


def worst_in(scope: Workload, tile: Tile) -> Worst:
    """Run one tile in another process, which compiles the scope only once."""
    return plan_for(scope).worst_in(tile)
