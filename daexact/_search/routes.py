"""The two ways to find a tile's worst instance: by gates, or by the evaluator on each in turn."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product
from math import isqrt, prod
from typing import NamedTuple

from daexact._budget import checkpoint
from daexact._check.evaluator import Evaluator
from daexact._check.outcomes import verdict_on
from daexact._language import core
from daexact._language.claim import Claim
from daexact._language.core import Bind, Expr, Op
from daexact._language.fold import Unsupported
from daexact._search.circuit import LANE, ROW_LABELS, ROW_MASSES, Circuit
from daexact._search.compiler import GateCompiler, Severity, failure
from daexact._search.kernel import sweep_block
from daexact._search.machine import BLOCK_BYTES, Array, Machine, starts_of_runs
from daexact._search.space import SearchSpace
from daexact._search.states import InstanceGrid
from daexact._search.symmetry import Symmetry, symmetries, unrepeated

# A step is one gate on one byte in the kernel. A tile is well under a tenth of a second of them.
_TILE_STEPS = 2 * 10**9
_STEPS_WORTH_THREADS = 2 * 10**8
_STEPS_PER_TABULATED_GATE = 10
_STEPS_PER_NUMBERED_POINT = 1_500
_STEPS_PER_INTERPRETED_STEP = 10_000
_STEPS_PER_OPEN_INSTANCE = 10_000
_STEPS_PER_EVALUATED_DOMAIN = 5_000_000
_STEPS_PER_EVALUATED_TERM = 500_000
_ENTRIES_PER_EVALUATED_TERM = 500
_FIRST_ROWS = 128


@dataclass(frozen=True)
class Workload:
    """All that a worker needs. The claim has its values."""

    claim: Claim
    space: SearchSpace
    grid: InstanceGrid


class Tile(NamedTuple):
    rows: range
    lanes: range
    compiled: bool = False


class TileWorst(NamedTuple):
    """A tile's greatest severity, and the first instance that has it."""

    tile: Tile
    severity: Severity = Severity.INAPPLICABLE
    row: int = 0
    lane: int = 0


def grid_steps(grid: InstanceGrid, side_bytes: int = 0, cross_steps: int = 1) -> tuple[int, int]:
    """Estimate the steps for one row or lane, and for all the instances."""
    numbering = _STEPS_PER_NUMBERED_POINT * grid.points * len(grid.sides[0])
    each = numbering + _STEPS_PER_TABULATED_GATE * side_bytes
    return each, grid.rows * grid.lanes * cross_steps + (grid.rows + grid.lanes) * each


class TiledRoute(ABC):
    """Its tiles never depend on who runs them, so neither does the answer.

    It keeps `side_bytes` for each row and each lane, and takes `cross_steps` for each instance.
    """

    is_worth_threads = False

    def __init__(self, work: Workload, side_bytes: int, cross_steps: int) -> None:
        self.work, self.side_bytes, self.cross_steps = work, side_bytes, cross_steps
        self._side_steps, self.steps = grid_steps(work.grid, side_bytes, cross_steps)

    def tiles(self, *, is_local: bool = True) -> Iterator[Tile]:
        """Yield bands of rows from left to right. The first are thin, to meet a failure soon."""
        grid, area = self.work.grid, max(1, _TILE_STEPS // self.cross_steps)
        kept_bytes = self.side_bytes + 32 * grid.points * len(grid.states)
        longest = max(1, min(BLOCK_BYTES // kept_bytes, _TILE_STEPS // self._side_steps))
        width = min(grid.lanes, longest, isqrt(area))
        tallest = min(longest, area // width)
        top, height = 0, min(tallest, max(_FIRST_ROWS, area // 64 // grid.lanes))
        while top < grid.rows:
            rows = range(top, min(top + height, grid.rows))
            for left in range(0, grid.lanes, width):
                yield Tile(rows, range(left, min(left + width, grid.lanes)))
            top, height = rows.stop, min(tallest, 8 * height)

    def worst_in(self, tile: Tile) -> TileWorst:
        grid = self.work.grid
        rows = grid.row_inputs(tile.rows)
        kept = unrepeated(grid.states[grid.leader], rows[: 2 * grid.points], self.symmetries)
        if not len(kept):
            return TileWorst(tile)
        severity, row, lane = self._worst(
            rows.take(kept, axis=1), grid.lane_inputs(tile.lanes), tile
        )
        return TileWorst(tile, severity, tile.rows[kept[row]], tile.lanes[lane])

    @cached_property
    def symmetries(self) -> list[Symmetry]:
        return symmetries(self.work.claim, self.work.space)

    @abstractmethod
    def _worst(self, rows: Array, lanes: Array, tile: Tile) -> tuple[Severity, int, int]:
        """Return the greatest severity for these inputs, and the first two columns that have it."""


class GateRoute(TiledRoute):
    def __init__(self, work: Workload) -> None:
        circuit, masses, labels = Circuit(), {}, {}
        space, size = work.space, work.space.points
        needs = ((ROW_MASSES, ROW_LABELS), (LANE, LANE))
        for domains, (of_masses, of_labels) in zip(work.grid.sides, needs, strict=True):
            for place, k in enumerate(domains):
                at = range(2 * place * size, (2 * place + 1) * size)
                masses[k] = [circuit.input(x, space.denominator, of_masses) for x in at]
                labels[k] = [circuit.input(x + size, len(space.labels) - 1, of_labels) for x in at]
        by_domain = ([gates[k] for k in range(len(gates))] for gates in (masses, labels))
        severity = GateCompiler(circuit, space, *by_domain).severity(work.claim)
        self.machine = machine = Machine(circuit, severity)
        width = machine.dtype.itemsize
        # No enclosure holds inf, so most instances need exact answers, which the kernel lacks.
        is_open = "inf" in work.claim.uses and bool(circuit.questions)
        cross_steps = (machine.cross_size + 1) * width + _STEPS_PER_OPEN_INSTANCE * is_open
        super().__init__(work, machine.side_size * width, cross_steps)
        self.is_worth_threads = self.steps > _STEPS_WORTH_THREADS
        self._may_compile = self.is_worth_threads and machine.cross_size > 0 and not is_open

    def tiles(self, *, is_local: bool = True) -> Iterator[Tile]:
        """Mark the tiles for the kernel, once broadcasting has cost what loading it would."""
        compiled = False
        for tile in super().tiles():
            if self._may_compile and not compiled:
                # A thin tile counts for more than its area, or very many would never add up.
                area = len(tile.rows) * len(tile.lanes)
                steps = max(area * self.cross_steps, _STEPS_WORTH_THREADS)
                compiled = sweep_block.pays_off(steps // _STEPS_PER_INTERPRETED_STEP)
                if compiled and is_local:
                    self.machine.load_kernel()
            yield tile._replace(compiled=compiled)

    def _worst(self, rows: Array, lanes: Array, tile: Tile) -> tuple[Severity, int, int]:
        machine, count = self.machine, rows.shape[1]
        by_row, by_lane = machine.row_table(rows), machine.lane_table(lanes)
        if tile.compiled:
            masses = rows.reshape(-1, 2, self.work.grid.points, count)[:, 0].reshape(-1, count)
            worst = machine.worst_by_kernel(by_row, starts_of_runs(masses), by_lane)
        else:
            worst = machine.worst_by_broadcasting(by_row, by_lane)
        row = int(worst.argmax())
        lane = int(machine.severities(by_row[:, row : row + 1], by_lane).argmax())
        return Severity(worst[row]), row, lane


class EvaluatorRoute(TiledRoute):
    """It takes any claim, and is far slower. Threads would only wait for the interpreter."""

    def __init__(self, work: Workload) -> None:
        failures = map(failure, (*work.claim.obligations, work.claim.reach))
        costs = (_evaluated(each, work.space, {}) for each in failures)
        terms = sum(calls + entries // _ENTRIES_PER_EVALUATED_TERM for calls, entries in costs)
        building = _STEPS_PER_EVALUATED_DOMAIN * work.space.domains
        super().__init__(work, 0, building + _STEPS_PER_EVALUATED_TERM * terms)

    def _worst(self, rows: Array, lanes: Array, tile: Tile) -> tuple[Severity, int, int]:
        work, worst = self.work, (Severity.INAPPLICABLE, 0, 0)
        for row, lane in product(range(rows.shape[1]), range(lanes.shape[1])):
            checkpoint()
            case = work.space.case(work.grid.instance_of(rows[:, row], lanes[:, lane]))
            if (severity := Severity[verdict_on(Evaluator(case), work.claim).name]) > worst[0]:
                worst = severity, row, lane
                if severity == Severity.REFUTED:
                    break
        return worst


def _evaluated(
    node: Expr, space: SearchSpace, done: dict[Expr, tuple[int, int]]
) -> tuple[int, int]:
    """Estimate the evaluator's operations on arrays for one instance, and their entries."""
    if node not in done:
        parts = [_evaluated(part, space, done) for part in node.parts]
        terms, entries = (sum(each) for each in zip((1, 1), *parts, strict=True))
        for over in node.over if isinstance(node, Bind) else ():
            count = _most_elements(over, space)
            is_single = over is core.H and "values" in node.uses
            terms *= count if is_single or over in (core.DOMAINS, core.SOURCES) else 1
            entries *= count
        done[node] = terms, entries
    return done[node]


def _most_elements(over: Expr, space: SearchSpace) -> int:
    match over:
        case Op("values", rules):
            sets = (rule.over for rule in rules if isinstance(rule, Bind))
            return sum(prod(_most_elements(each, space) for each in own) for own in sets)
        case Op("X" | "Y" as name):
            return space.points if name == "X" else len(space.labels)
    return space.first.family.size() if over is core.H else space.domains


def route_for(work: Workload) -> TiledRoute:
    try:
        return GateRoute(work)
    except Unsupported:
        return EvaluatorRoute(work)


_kept_route_for = lru_cache(maxsize=4)(route_for)


def worst_in(work: Workload, tile: Tile) -> TileWorst:
    """Run one tile in another process, which compiles the claim only once."""
    return _kept_route_for(work).worst_in(tile)
