"""Straight-line integer programs. Equal gates are shared, and each has proven bounds."""

from collections.abc import Iterable, Sequence
from functools import reduce
from typing import NamedTuple

from daexact import limits
from daexact._search import kernel
from daexact._search.questions import ExactQuestion

# What a gate's value depends on. An instance is one row together with one lane.
ROW_MASSES, ROW_LABELS, LANE = 1, 2, 4
FALSE, TRUE = 0, 1
"""The first two gates of every circuit are the constants 0 and 1."""


class Gate(NamedTuple):
    """`operands` are earlier gates. `detail` is a constant, or a place in inputs or a table."""

    operation: int
    operands: tuple[int, ...] = ()
    detail: int = 0


class Circuit:
    """A gate is known by its place in `gates`. A condition is a gate that is 0 or 1."""

    def __init__(self) -> None:
        self.gates: list[Gate] = []
        self.low: list[int] = []
        self.high: list[int] = []
        self.needs: list[int] = []
        self.table: list[int] = []
        self.questions: list[ExactQuestion] = []
        self._places: dict[Gate, int] = {}
        self._offsets: dict[tuple[int, ...], int] = {}
        self.constant(0)
        self.constant(1)

    def reach(self, *gates: int) -> int:
        """Return a bound on the gates' absolute values."""
        return max(max(-self.low[gate], self.high[gate]) for gate in gates)

    def is_constant(self, gate: int) -> bool:
        return self.low[gate] == self.high[gate]

    def constant(self, value: int) -> int:
        return self._gate(Gate(kernel.CONSTANT, (), value), value, value)

    def input(self, place: int, high: int, needs: int) -> int:
        source = kernel.FROM_LANES if needs == LANE else kernel.FROM_ROW
        return self._gate(Gate(source, (), place), 0, high, needs)

    def add(self, a: int, b: int, most: int | None = None) -> int:
        """Return a + b, which the caller may know to be at most `most`."""
        for kept, other in ((a, b), (b, a)):
            if other == FALSE:
                return kept
            if (negated := self._taken_from(FALSE, other)) is not None:
                return self.subtract(kept, negated)
        low, high = self.low[a] + self.low[b], self.high[a] + self.high[b]
        return self._either_way(kernel.ADD, a, b, low, high if most is None else min(high, most))

    def subtract(self, a: int, b: int) -> int:
        if b in (FALSE, a):
            return a if b == FALSE else FALSE
        if (inner := self._taken_from(a, b)) is not None:
            return inner
        low, high = self.low[a] - self.high[b], self.high[a] - self.low[b]
        return self._gate(Gate(kernel.SUBTRACT, (a, b)), low, high)

    def multiply(self, a: int, b: int) -> int:
        if TRUE in (a, b):
            return b if a == TRUE else a
        corners = [x * y for x in (self.low[a], self.high[a]) for y in (self.low[b], self.high[b])]
        return self._either_way(kernel.MULTIPLY, a, b, min(corners), max(corners))

    def times(self, a: int, factor: int) -> int:
        if factor < 0:
            return self.subtract(FALSE, self.times(a, -factor))
        return a if factor == 1 or a == FALSE else self.multiply(a, self.constant(factor))

    def least(self, a: int, b: int) -> int:
        if a == b or self.high[a] <= self.low[b]:
            return a
        if self.high[b] <= self.low[a]:
            return b
        low, high = min(self.low[a], self.low[b]), min(self.high[a], self.high[b])
        return self._either_way(kernel.LEAST, a, b, low, high)

    def greatest(self, a: int, b: int) -> int:
        if a == b or self.high[b] <= self.low[a]:
            return a
        if self.high[a] <= self.low[b]:
            return b
        low, high = max(self.low[a], self.low[b]), max(self.high[a], self.high[b])
        return self._either_way(kernel.GREATEST, a, b, low, high)

    def less(self, a: int, b: int) -> int:
        may = a != b and self.low[a] < self.high[b]
        return self._gate(Gate(kernel.LESS, (a, b)), int(self.high[a] < self.low[b]), int(may))

    def differ(self, a: int, b: int) -> int:
        if a == b or self.high[a] < self.low[b] or self.high[b] < self.low[a]:
            return FALSE if a == b else TRUE
        a, b = sorted((a, b))
        if a in (FALSE, TRUE) and (self.low[b], self.high[b]) == (0, 1):
            return b if a == FALSE else self.negation(b)
        return self._either_way(kernel.DIFFER, a, b, 0, 1)

    def select(self, condition: int, a: int, b: int) -> int:
        """Return a where the condition is 1, and b elsewhere."""
        if a == b:
            return a
        parts = self.multiply(condition, a), self.multiply(self.negation(condition), b)
        return self.add(*parts, most=max(self.high[a], self.high[b]))

    def shift(self, a: int, bits: int) -> int:
        """Return a / 2**bits, rounded down."""
        return self._gate(Gate(kernel.SHIFT, (a,), bits), self.low[a] >> bits, self.high[a] >> bits)

    def look_up(self, a: int, first: int, entries: tuple[int, ...]) -> int:
        """Return entries[a - first]."""
        if (offset := self._offsets.get(entries)) is None:
            offset = self._offsets[entries] = len(self.table)
            self.table += entries
        used = entries[self.low[a] - first : self.high[a] - first + 1]
        return self._gate(Gate(kernel.LOOK_UP, (a,), offset - first), min(used), max(used))

    def settle(self, guess: int, question: ExactQuestion, leaves: Sequence[int]) -> int:
        """Return `guess` or, where that is OPEN, the question's exact answer for the leaves."""
        if self.high[guess] < kernel.OPEN:
            return guess
        if all(map(self.is_constant, (guess, *leaves))):
            return self.constant(question.answer(tuple(self.low[leaf] for leaf in leaves)))
        self.questions.append(question)
        return self._gate(Gate(kernel.SETTLE, (guess, *leaves), len(self.questions) - 1), 0, 2)

    def negation(self, condition: int) -> int:
        return self.subtract(TRUE, condition)

    def all(self, conditions: Iterable[int]) -> int:
        return reduce(self.least, dict.fromkeys(conditions), TRUE)

    def any(self, conditions: Iterable[int]) -> int:
        return reduce(self.greatest, dict.fromkeys(conditions), FALSE)

    def _taken_from(self, a: int, gate: int) -> int | None:
        """Return b if the gate is a - b."""
        operation, operands, _ = self.gates[gate]
        return operands[1] if operation == kernel.SUBTRACT and operands[0] == a else None

    def _either_way(self, operation: int, a: int, b: int, low: int, high: int) -> int:
        return self._gate(Gate(operation, (a, b) if a < b else (b, a)), low, high)

    def _gate(self, gate: Gate, low: int, high: int, needs: int = 0) -> int:
        if low == high:
            gate = Gate(kernel.CONSTANT, (), low)
        if (place := self._places.get(gate)) is None:
            place = self._places[gate] = len(self.gates)
            limits.SEARCH_GATES.enforce(place, "The claim", limits.SMALLER_CLASS)
            for operand in gate.operands:
                needs |= self.needs[operand]
            self.gates.append(gate)
            self.low.append(low)
            self.high.append(high)
            self.needs.append(needs)
        return place
