"""A claim's numbers as gates: exact where they fit 64 bits, and enclosed where they do not.

An enclosed number keeps its exact formula, which decides whatever the enclosure leaves open. So a
condition is always exact, and no gate can overflow. Every operation is total: where the claim has
no value, which its guards say, a gate holds anything within its bounds.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import reduce
from itertools import count
from typing import NamedTuple

from daexact import limits
from daexact._search.circuit import FALSE, ROW_LABELS, TRUE, Circuit
from daexact._search.curves import MonotoneCurve, common_unit, tabulated, unit_for
from daexact._search.kernel import OPEN
from daexact._search.questions import Calculation, ExactQuestion, Leaf, Recipe

# A number's gates stay within 2**60, so the differences taken inside one operation fit 64 bits.
_REACH = 2**60
_FACTOR_BITS = 29
_TABLE_BITS = 10
_LONGEST_PRODUCT = 16
_ONE = Fraction(1)


class GateNumber(NamedTuple):
    """A number between unit·low and unit·high, except where `vague`. `unit` may be negative.

    An infinite number is vague. Where `undecided` it rests on a condition that is.
    """

    unit: Fraction
    low: int
    high: int
    undecided: int = FALSE
    vague: int = FALSE
    formula: Calculation | None = None
    """None if the number is exact."""

    @property
    def recipe(self) -> Recipe:
        return self.formula or Leaf(self.low, self.unit)


class GateTruth(NamedTuple):
    """A condition. Its two gates differ only where exact arithmetic cannot decide it."""

    surely: int
    maybe: int


ALWAYS, NEVER = GateTruth(TRUE, TRUE), GateTruth(FALSE, FALSE)


class GateArithmetic:
    """Builds the gates for each operation of the claim language."""

    def __init__(self, circuit: Circuit) -> None:
        self.circuit = circuit
        self._questions: dict[Recipe, ExactQuestion] = {}
        self._leaves_written = count(1)

    def number(self, value: Fraction) -> GateNumber:
        return GateNumber(value, TRUE, TRUE) if value else GateNumber(_ONE, FALSE, FALSE)

    def infinity(self, sign: int) -> GateNumber:
        formula = Calculation("inf", (Leaf(TRUE, Fraction(sign)),))
        return GateNumber(_ONE, FALSE, FALSE, vague=TRUE, formula=formula)

    def indicator(self, test: GateTruth) -> GateNumber:
        return GateNumber(_ONE, test.surely, test.surely, self.circuit.differ(*test))

    def fixed(self, x: GateNumber) -> Fraction | None:
        """Return a number's value if that is rational, and the same on every instance."""
        is_fixed = x.formula is None and x.undecided == FALSE and self.circuit.is_constant(x.low)
        return x.unit * self.circuit.low[x.low] if is_fixed else None

    def is_never_negative(self, x: GateNumber) -> bool:
        return x.vague == FALSE and x.unit > 0 and self.circuit.low[x.low] >= 0

    def difference(self, x: GateNumber, y: GateNumber) -> GateNumber:
        return self.total([x, self.product(self.number(-_ONE), y)])

    def total(self, terms: Sequence[GateNumber]) -> GateNumber:
        c = self.circuit
        unit, ends = self._aligned(terms)
        # Terms that change least often come first, so that their sum is hoisted out of loops.
        ends.sort(key=lambda pair: c.needs[pair[0]] & ROW_LABELS)
        low, high = (reduce(c.add, side) for side in zip(*ends, strict=True))
        return self._result("+", terms, unit, low, high)

    def product(self, x: GateNumber, y: GateNumber) -> GateNumber:
        c = self.circuit
        a, b = x, y
        if c.reach(x.low, x.high) * c.reach(y.low, y.high) > _REACH:
            a, b = self._coarse(x, _FACTOR_BITS), self._coarse(y, _FACTOR_BITS)
        if min(c.low[a.low], c.low[b.low]) >= 0:
            low, high = c.multiply(a.low, b.low), c.multiply(a.high, b.high)
        else:
            corners = {c.multiply(p, q) for p in (a.low, a.high) for q in (b.low, b.high)}
            low, high = reduce(c.least, corners), reduce(c.greatest, corners)
        return self._result("*", (x, y), a.unit * b.unit, low, high)

    def quotient(self, x: GateNumber, y: GateNumber) -> GateNumber:
        return self.product(x, self._inverse(y))

    def power(self, base: GateNumber, exponent: GateNumber) -> GateNumber:
        fixed_base, fixed = self.fixed(base), self.fixed(exponent)
        if fixed is not None and fixed.denominator == 1:
            if fixed < 0:
                return self.power(self._inverse(base), self.number(-fixed))
            if fixed % 2 == 0:
                base = self.absolute(base)
            if fixed <= _LONGEST_PRODUCT:
                y = reduce(self.product, [base] * fixed.numerator, self.number(_ONE))
                # One use of the base in the formula keeps nested powers from growing it.
                return self._result("**", (base, exponent), y.unit, y.low, y.high)
        # Each of these curves is monotone, on an interval that is all of its domain.
        if fixed is not None:
            return self._along(MonotoneCurve("**", after=(fixed,)), base)
        if fixed_base is not None and fixed_base > 0:
            return self._along(MonotoneCurve("**", before=(fixed_base,)), exponent)
        return self._result("**", (base, exponent), _ONE, FALSE, FALSE, TRUE)

    def absolute(self, x: GateNumber) -> GateNumber:
        c = self.circuit
        low, high = (
            c.greatest(c.greatest(one, c.times(other, -1)), FALSE)
            for one, other in ((x.low, x.high), (x.high, x.low))
        )
        return self._result("abs", (x,), abs(x.unit), low, high)

    def function(self, name: str, x: GateNumber) -> GateNumber:
        """Return sqrt, log or exp of x."""
        return self._along(MonotoneCurve(name), x)

    def chosen(self, test: GateTruth, x: GateNumber, y: GateNumber) -> GateNumber:
        """Return x where a condition is true, and y elsewhere."""
        if test in (ALWAYS, NEVER):
            return x if test == ALWAYS else y
        c, is_x = self.circuit, test.surely
        unit, ends = self._aligned((x, y))
        low, high = (c.select(is_x, *side) for side in zip(*ends, strict=True))
        undecided = c.greatest(c.differ(*test), c.select(is_x, x.undecided, y.undecided))
        vague = c.select(is_x, x.vague, y.vague)
        if low == high and vague == FALSE:
            return GateNumber(unit, low, high, undecided)
        sides = self._blanked(x.recipe, is_x), self._blanked(y.recipe, c.negation(is_x))
        formula = Calculation("if", (Leaf(is_x, _ONE), *sides))
        return GateNumber(unit, low, high, undecided, vague, formula)

    def extreme(
        self, kind: str, values: Sequence[GateNumber], tests: Sequence[GateTruth] = ()
    ) -> GateNumber:
        """Return the min or max of the values, or of those whose tests are true."""
        c = self.circuit
        join, spoil = (c.least, c.greatest) if kind == "min" else (c.greatest, c.least)
        unit, ends = self._aligned(values, summed=False)
        if tests:
            bottom, top = min(c.low[low] for low, _ in ends), max(c.high[high] for _, high in ends)
            worst, best = (top, bottom) if kind == "min" else (bottom, top)
            caps = [c.add(c.constant(worst), c.times(test.surely, best - worst)) for test in tests]
            ends = [(spoil(a, cap), spoil(b, cap)) for (a, b), cap in zip(ends, caps, strict=True)]
        low, high = (reduce(join, dict.fromkeys(side)) for side in zip(*ends, strict=True))
        pairs = list(zip(values, tests or [ALWAYS] * len(values), strict=True))
        undecided = c.any(
            c.greatest(c.differ(*t), c.least(t.surely, x.undecided)) for x, t in pairs
        )
        vague = c.any(c.least(test.surely, x.vague) for x, test in pairs)
        if low == high and vague == FALSE:
            return GateNumber(unit, low, high, undecided)
        # The formula blanks each value that cannot be the extreme, so more instances share it.
        parts, filters = [], []
        for (x, test), (x_low, x_high) in zip(pairs, ends, strict=True):
            beaten = c.less(high, x_low) if kind == "min" else c.less(x_high, low)
            contends = c.least(test.surely, c.greatest(vague, c.negation(beaten)))
            parts.append(self._blanked(x.recipe, contends))
            filters.append(Leaf(contends, _ONE))
        return GateNumber(
            unit, low, high, undecided, vague, Calculation(kind, (*parts,), (*filters,))
        )

    def less(self, x: GateNumber, y: GateNumber) -> GateTruth:
        return self._compared("<", x, y)

    def equal(self, x: GateNumber, y: GateNumber) -> GateTruth:
        return self._compared("==", x, y)

    def whole(self, x: GateNumber) -> GateTruth:
        return self._asked("whole", (x,), FALSE, TRUE)

    def negation(self, test: GateTruth) -> GateTruth:
        return GateTruth(self.circuit.negation(test.maybe), self.circuit.negation(test.surely))

    def joined(self, tests: Iterable[GateTruth], *, every: bool) -> GateTruth:
        """Say whether `every` test is true, or else any. It takes no more than it needs."""
        join = self.circuit.least if every else self.circuit.greatest
        found, settled = (ALWAYS, NEVER) if every else (NEVER, ALWAYS)
        seen = set()
        for test in tests:
            if test not in seen:
                seen.add(test)
                if (found := GateTruth(*map(join, found, test))) == settled:
                    break
        return found

    def _compared(self, relation: str, x: GateNumber, y: GateNumber) -> GateTruth:
        c = self.circuit
        left, right = _infinite_sign(x), _infinite_sign(y)
        if left or right:  # Whatever is not vague is finite.
            is_so = left < right if relation == "<" else left == right
            is_open = c.any(side.vague for side in (x, y) if not _infinite_sign(side))
            return self._asked(relation, (x, y), TRUE if is_so else FALSE, is_open)
        _, [(x_low, x_high), (y_low, y_high)] = self._aligned((x, y), summed=False)
        if relation == "<":
            surely, maybe = c.less(x_high, y_low), c.less(x_low, y_high)
        elif (x_low, y_low) == (x_high, y_high):
            surely = maybe = c.negation(c.differ(x_low, y_low))
        else:
            surely = c.negation(c.greatest(c.less(x_low, y_high), c.less(y_low, x_high)))
            maybe = c.negation(c.greatest(c.less(x_high, y_low), c.less(y_high, x_low)))
        is_open = c.any([c.differ(surely, maybe), x.vague, y.vague])
        return self._asked(relation, (x, y), surely, is_open)

    def _with_leaves(self, recipe: Recipe, change: Callable[[int], int]) -> Recipe:
        """Put `change(gate)` in the place of each leaf's gate."""
        if isinstance(recipe, Leaf):
            limits.SEARCH_TERMS.enforce(
                next(self._leaves_written), "The claim", limits.SMALLER_CLASS
            )
            return Leaf(change(recipe.gate), recipe.unit)
        groups = (tuple(self._with_leaves(part, change) for part in group) for group in recipe[1:])
        return Calculation(recipe.function, *groups)

    def _blanked(self, recipe: Recipe, kept: int) -> Recipe:
        """Return the recipe with leaves that are 0 wherever `kept` is."""
        c = self.circuit
        return self._with_leaves(
            recipe, lambda gate: gate if c.is_constant(gate) else c.multiply(gate, kept)
        )

    def _asked(self, name: str, parts: Sequence[GateNumber], guess: int, is_open: int) -> GateTruth:
        """Return the guess, except where it is open and exact arithmetic has to answer."""
        c = self.circuit
        undecided = c.any(part.undecided for part in parts)
        if is_open != FALSE:
            leaves: dict[int, int] = {}
            formula = Calculation(name, tuple(part.recipe for part in parts))
            shape = self._with_leaves(formula, lambda gate: leaves.setdefault(gate, len(leaves)))
            question = self._questions.setdefault(shape, ExactQuestion(shape))
            answer = c.settle(c.greatest(guess, c.times(is_open, OPEN)), question, list(leaves))
            guess, undecided = c.least(answer, TRUE), c.greatest(undecided, c.less(TRUE, answer))
        if undecided == FALSE:
            return GateTruth(guess, guess)
        return GateTruth(c.least(guess, c.negation(undecided)), c.greatest(guess, undecided))

    def _inverse(self, x: GateNumber) -> GateNumber:
        if fixed := self.fixed(x):
            return self.number(1 / fixed)
        return self._along(MonotoneCurve("/", before=(_ONE,)), x)

    def _along(self, curve: MonotoneCurve, x: GateNumber) -> GateNumber:
        """Apply a curve that is monotone between any two points that have no pole between them."""
        c = self.circuit
        near = self._coarse(x, _TABLE_BITS)
        first = min(c.low[near.low], c.low[near.high])
        last = max(c.high[near.low], c.high[near.high])
        table = tabulated(curve, near.unit, first, last)
        lows, highs, outside, too_large = (
            [c.look_up(end, first, entries) for end in (near.low, near.high)]
            for entries in table[1:]
        )
        doubts = too_large
        if near.low != near.high:
            doubts += outside
            if curve.name == "/":
                doubts.append(c.least(c.less(near.low, FALSE), c.less(FALSE, near.high)))
        parts = [*map(self.number, curve.before), x, *map(self.number, curve.after)]
        low, high = c.least(*lows), c.greatest(*highs)
        return self._result(curve.name, parts, table.unit, low, high, c.any(doubts))

    def _result(
        self,
        function: str,
        parts: Sequence[GateNumber],
        unit: Fraction,
        low: int,
        high: int,
        vague: int = FALSE,
    ) -> GateNumber:
        undecided = self.circuit.any(part.undecided for part in parts)
        vague = self.circuit.any([vague, *(part.vague for part in parts)])
        if low == high and vague == FALSE:
            return GateNumber(unit, low, high, undecided)
        formula = Calculation(function, tuple(part.recipe for part in parts))
        return GateNumber(unit, low, high, undecided, vague, formula)

    def _coarse(self, x: GateNumber, bits: int) -> GateNumber:
        """Round an enclosure outward until its gates are within 2**bits."""
        c = self.circuit
        if (excess := c.reach(x.low, x.high).bit_length() - bits) <= 0:
            return x
        high = c.times(c.shift(c.times(x.high, -1), excess), -1)
        return x._replace(unit=x.unit * 2**excess, low=c.shift(x.low, excess), high=high)

    def _aligned(
        self, values: Sequence[GateNumber], *, summed: bool = True
    ) -> tuple[Fraction, list[tuple[int, int]]]:
        """Return one positive unit, and each value's two ends in it."""
        c = self.circuit
        reaches = [c.reach(x.low, x.high) for x in values]
        size = sum if summed else max
        unit = values[0].unit
        if unit > 0 and all(x.unit == unit for x in values) and size(reaches) <= _REACH:
            return unit, [(x.low, x.high) for x in values]
        units = [x.unit if reach else Fraction(0) for x, reach in zip(values, reaches, strict=True)]
        unit = common_unit(units)
        reach = Fraction(size(abs(u) * reach for u, reach in zip(units, reaches, strict=True)))
        if reach > _REACH * unit:
            unit, values = (
                unit_for(reach, _REACH // 8),
                [self._coarse(x, _FACTOR_BITS) for x in values],
            )
        ends = []
        for x in values:
            ratio = x.unit / unit
            low, high = (x.low, x.high) if ratio > 0 else (x.high, x.low)
            factors = {math.floor(ratio), math.ceil(ratio)}
            ends.append(
                (
                    reduce(c.least, [c.times(low, factor) for factor in factors]),
                    reduce(c.greatest, [c.times(high, factor) for factor in factors]),
                )
            )
        return unit, ends


def _infinite_sign(x: GateNumber) -> int:
    """Return 1 for the constant inf, -1 for -inf, and otherwise 0."""
    match x.formula:
        case Calculation("inf", (Leaf(_, sign),)):
            return int(sign)
    return 0
