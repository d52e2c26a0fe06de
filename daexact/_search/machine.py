"""Running a circuit on every pair of a row and a lane.

Gates that depend on the row alone, or the lane alone, are tabulated once with NumPy. Those that
depend on both run in the kernel or, until compiling pays, by broadcasting.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from daexact._budget import checkpoint
from daexact._exact.vectors import narrowest
from daexact._search import kernel
from daexact._search.circuit import LANE, ROW_LABELS, ROW_MASSES, Circuit

Array: TypeAlias = NDArray[Any]

BLOCK_BYTES = 32 << 20
"""About the most that one thread's tables, or its working arrays, may take."""
_LINE = 64
_REGISTER_BYTES = 24 * _LINE
_BROADCAST_BYTES = 256 << 10
_UFUNCS = {
    kernel.ADD: np.add,
    kernel.SUBTRACT: np.subtract,
    kernel.MULTIPLY: np.multiply,
    kernel.LEAST: np.minimum,
    kernel.GREATEST: np.maximum,
    kernel.LESS: np.less,
    kernel.DIFFER: np.not_equal,
}


class Machine:
    """The gates that `output` needs, split by what they depend on."""

    def __init__(self, circuit: Circuit, output: int) -> None:
        self.gates, self.needs, self.output = circuit.gates, circuit.needs, output
        self.questions = circuit.questions
        live = {output}
        for gate in range(output, -1, -1):
            if gate in live:
                live.update(self.gates[gate].operands)
        self.dtype = narrowest(circuit.reach(*live))
        # Entries past this type's range belong to gates that are not live.
        self.table = np.array([*circuit.table, 0], dtype=np.int64).astype(self.dtype)
        crossing = [gate for gate in sorted(live) if self.needs[gate] > LANE]
        shared = {output, *(part for gate in crossing for part in self.gates[gate].operands)}
        self.row_gates = sorted(gate for gate in shared if self.needs[gate] < LANE)
        self.lane_gates = sorted(gate for gate in shared if self.needs[gate] == LANE)
        on_rows = [gate for gate in sorted(live) if self.needs[gate] < LANE]
        on_lanes = [gate for gate in sorted(live) if self.needs[gate] in (0, LANE)]
        self._on_rows = self._with_releases(on_rows, self.row_gates)
        self._on_lanes = self._with_releases(on_lanes, self.lane_gates)
        self._crossing = self._with_releases(crossing, [output])
        self.side_size = max(len(on_rows), len(on_lanes))
        self.cross_size = len(crossing)
        self._code, self._resume, self._registers = self._assembled(crossing)

    def row_table(self, inputs: Array) -> Array:
        """Return, for each of `row_gates`, its value for each column of inputs."""
        return self._tabulated(self._on_rows, self.row_gates, inputs)

    def lane_table(self, inputs: Array) -> Array:
        return self._tabulated(self._on_lanes, self.lane_gates, inputs)

    def severities(self, rows: Array, lanes: Array) -> Array:
        """Return the output for each row and lane, given their tables."""
        values = {gate: row[:, None] for gate, row in zip(self.row_gates, rows, strict=True)}
        values.update(zip(self.lane_gates, lanes, strict=True))
        self._run(self._crossing, values, rows)
        return np.broadcast_to(values[self.output], (rows.shape[1], lanes.shape[1]))

    def worst_by_broadcasting(self, rows: Array, lanes: Array) -> Array:
        """Return each row's greatest output."""
        room = min(_BROADCAST_BYTES, BLOCK_BYTES // self._registers) // self.dtype.itemsize
        step = max(1, room // lanes.shape[1])
        worst = np.empty(rows.shape[1], dtype=np.int64)
        for first in range(0, len(worst), step):
            checkpoint()
            some = slice(first, first + step)
            worst[some] = self.severities(rows[:, some], lanes).max(axis=1)
        return worst

    def worst_by_kernel(self, rows: Array, new_masses: Array, lanes: Array) -> Array:
        """Return the same. `new_masses` marks each row whose masses are not those before it."""
        width = min(_REGISTER_BYTES, max(1, BLOCK_BYTES // self._registers // _LINE) * _LINE)
        # Vector loads and stores are much quicker when none straddles two cache lines.
        memory = np.zeros(self._registers * width + _LINE, dtype=np.uint8)
        memory = memory[-memory.ctypes.data % _LINE :][: self._registers * width]
        registers = memory.view(self.dtype).reshape(self._registers, -1)
        worst = np.zeros(rows.shape[1], dtype=np.int64)
        kernel.sweep_block(
            self._code, self._resume, self.table, rows, new_masses, lanes, registers, worst
        )
        unsettled = np.flatnonzero(worst == kernel.UNSETTLED)
        worst[unsettled] = self.worst_by_broadcasting(rows[:, unsettled], lanes)
        return worst

    def load_kernel(self) -> None:
        """Compile now, in this thread, where Ctrl-C can interrupt it."""
        empty = np.zeros((0, 1), dtype=self.dtype)
        self.worst_by_kernel(empty[:, :0], np.zeros(0, dtype=np.bool_), empty)

    def _tabulated(
        self, steps: Sequence[tuple[int, list[int]]], wanted: Sequence[int], inputs: Array
    ) -> Array:
        values: dict[int, Array] = {}
        self._run(steps, values, inputs)
        table = np.empty((len(wanted), inputs.shape[1]), dtype=self.dtype)
        for place, gate in enumerate(wanted):
            table[place] = values[gate]
        return table

    def _run(
        self, steps: Sequence[tuple[int, list[int]]], values: dict[int, Array], inputs: Array
    ) -> None:
        for gate, released in steps:
            operation, operands, detail = self.gates[gate]
            parts = [values[operand] for operand in operands]
            if operation in _UFUNCS:
                value = _UFUNCS[operation](*parts)
            elif operation == kernel.CONSTANT:
                value = np.array([detail])
            elif operation in (kernel.FROM_ROW, kernel.FROM_LANES):
                value = inputs[detail]
            elif operation == kernel.SHIFT:
                value = parts[0] >> detail
            elif operation == kernel.LOOK_UP:
                value = self.table[parts[0].astype(np.intp) + detail]
            else:
                value = self._settled(detail, *np.broadcast_arrays(*parts))
            values[gate] = value.astype(self.dtype, copy=False)
            for operand in released:
                del values[operand]

    def _settled(self, question: int, guess: Array, *leaves: Array) -> Array:
        """Answer exactly where the guess is open, once for each distinct set of leaves."""
        is_open = guess == kernel.OPEN
        if not is_open.any():
            return guess
        asked = np.array([leaf[is_open] for leaf in leaves])
        order = np.lexsort(asked.astype(narrowest(int(np.abs(asked).max()))))
        asked = asked[:, order]
        is_new = starts_of_runs(asked)
        answer = self.questions[question].answer
        answers = np.array([answer(tuple(column)) for column in asked[:, is_new].T.tolist()])
        unsorted = np.empty(len(order), dtype=self.dtype)
        unsorted[order] = answers[np.cumsum(is_new) - 1]
        settled = guess.copy()
        settled[is_open] = unsorted
        return settled

    def _with_releases(
        self, gates: Sequence[int], kept: Collection[int]
    ) -> list[tuple[int, list[int]]]:
        """Pair each gate with the operands that nothing needs after it."""
        steps, needed = [], set(kept)
        for gate in reversed(gates):
            last_used = set(self.gates[gate].operands) - needed
            needed |= last_used
            steps.append((gate, sorted(last_used)))
        return steps[::-1]

    def _assembled(self, crossing: Sequence[int]) -> tuple[Array, tuple[int, int], int]:
        """Return the kernel's code, where its later two stages start, and how many registers."""
        loads = {gate: (kernel.FROM_ROW, at) for at, gate in enumerate(self.row_gates)}
        loads |= {gate: (kernel.FROM_LANES, at) for at, gate in enumerate(self.lane_gates)}

        def stage(gate: int) -> int:
            return 2 if self.needs[gate] & ROW_LABELS else self.needs[gate] & ROW_MASSES

        def read(gate: int) -> tuple[int, ...]:
            operation, operands, _ = self.gates[gate]
            return () if gate in loads else operands[: 1 if operation == kernel.SETTLE else 2]

        order = dict.fromkeys(
            part for gate in [*crossing, self.output] for part in (*read(gate), gate)
        )
        ordered = sorted(order, key=stage)
        last_use = {part: gate for gate in ordered for part in read(gate)}
        register: dict[int, int] = {}
        code, free, count = [], list[int](), 0
        for gate in ordered:
            register[gate], count = (free.pop(), count) if free else (count, count + 1)
            operation, _, detail = self.gates[gate]
            line = (
                (*loads[gate], 0)
                if gate in loads
                else (operation, *(register[p] for p in read(gate)), detail)
            )
            code.append((line[0], register[gate], line[1], line[2]))
            # What a later stage reads must outlast it, since that stage runs again without it.
            free += [
                register[p]
                for p in set(read(gate))
                if last_use[p] == gate and stage(p) == stage(gate)
            ]
        code.append((kernel.REPORT, 0, register[self.output], 0))
        stages = [stage(gate) for gate in ordered]
        resume = (stages.count(0), stages.count(0) + stages.count(1))
        return np.array(code, dtype=np.int64), resume, count


def starts_of_runs(columns: Array) -> Array:
    """Mark the first column, and each that differs from the one before it."""
    marks = np.ones(columns.shape[1], dtype=np.bool_)
    marks[1:] = (columns[:, 1:] != columns[:, :-1]).any(axis=0)
    return marks
