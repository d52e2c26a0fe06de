"""A claim's numbers as gates: exact where they fit 64 bits, and enclosed where they do not.

An enclosed number keeps its exact formula, which decides whatever the enclosure leaves open. So a
condition is always exact, and no gate can overflow.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce
from itertools import count
from typing import NamedTuple

from daexact import limits
from daexact._claims.tree import Relation
from daexact._search.circuit import FALSE, ROW_LABELS, TRUE, Circuit
from daexact._search.kernel import OPEN
from daexact._search.questions import Formula, Leaf, Question, Recipe
from daexact._search.tables import Curve, common_unit, tabulated, unit_for

# A number's gates stay within 2**60, so the differences taken inside one operation fit 64 bits.
_REACH = 2**60
_FACTOR_BITS = 29
_TABLE_BITS = 10
_LONGEST_PRODUCT = 16
_ONE = Fraction(1)


class Value(NamedTuple):
    """A number between unit·low and unit·high, except where `vague`. `unit` may be negative.

    Where `undefined` it has no value, and the other gates hold anything within their bounds.
    """

    unit: Fraction
    low: int
    high: int
    undefined: int = FALSE
    vague: int = FALSE
    formula: Formula | None = None
    """None if the number is exact."""

    @property
    def recipe(self) -> Recipe:
        return self.formula or Leaf(self.low, self.unit)


class Truth(NamedTuple):
    true: int
    undefined: int = FALSE


class Arithmetic:
    """Builds the gates for each operation of the claim language."""

    def __init__(self, circuit: Circuit) -> None:
        self.circuit = circuit
        self._questions: dict[Recipe, Question] = {}
        self._leaves_written = count(1)

    def number(self, value: Fraction) -> Value:
        return Value(value, TRUE, TRUE) if value else Value(_ONE, FALSE, FALSE)

    def negative(self, x: Value) -> Value:
        return self.product(self.number(-_ONE), x)

    def total(self, terms: Sequence[Value]) -> Value:
        c = self.circuit
        unit, ends = self._aligned(terms)
        # Terms that change least often come first, so that their sum is hoisted out of loops.
        ends.sort(key=lambda pair: c.needs[pair[0]] & ROW_LABELS)
        low, high = (reduce(c.add, side) for side in zip(*ends, strict=True))
        return self._result("+", terms, unit, low, high)

    def product(self, x: Value, y: Value) -> Value:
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

    def quotient(self, x: Value, y: Value) -> Value:
        return self.product(x, self._inverse(y))

    def power(self, base: Value, exponent: Value) -> Value:
        fixed_base, fixed = self._fixed(base), self._fixed(exponent)
        if fixed is not None and fixed.denominator == 1:
            if fixed < 0:
                return self.power(self._inverse(base), self.number(-fixed))
            if fixed % 2 == 0:
                base = self.absolute(base)
            if fixed <= _LONGEST_PRODUCT:
                one = self.number(_ONE)._replace(undefined=base.undefined)
                y = reduce(self.product, [base] * fixed.numerator, one)
                # One use of the base in the formula keeps nested powers from growing it.
                return self._result("**", (base, exponent), y.unit, y.low, y.high)
        # Each of these curves is monotone, on an interval that is all of its domain.
        if fixed is not None:
            return self._along(Curve("**", after=(fixed,)), base)
        if fixed_base is not None and fixed_base > 0:
            return self._along(Curve("**", before=(fixed_base,)), exponent)
        return self._tested(self._result("**", (base, exponent), _ONE, FALSE, FALSE, TRUE))

    def absolute(self, x: Value) -> Value:
        c = self.circuit
        low, high = (
            c.greatest(c.greatest(one, c.times(other, -1)), FALSE)
            for one, other in ((x.low, x.high), (x.high, x.low))
        )
        return self._result("abs", (x,), abs(x.unit), low, high)

    def function(self, name: str, x: Value) -> Value:
        """Return sqrt, log or exp of x."""
        return self._along(Curve(name), x)

    def extreme(self, kind: str, values: Sequence[Value], tests: Sequence[Truth] = ()) -> Value:
        """Return the min or max of the values, or of those whose tests are true."""
        c = self.circuit
        join, spoil = (c.least, c.greatest) if kind == "min" else (c.greatest, c.least)
        unit, ends = self._aligned(values, summed=False)
        if tests:
            bottom, top = min(c.low[low] for low, _ in ends), max(c.high[high] for _, high in ends)
            worst, best = (top, bottom) if kind == "min" else (bottom, top)
            caps = [c.add(c.constant(worst), c.times(test.true, best - worst)) for test in tests]
            ends = [(spoil(a, cap), spoil(b, cap)) for (a, b), cap in zip(ends, caps, strict=True)]
        low, high = (reduce(join, dict.fromkeys(side)) for side in zip(*ends, strict=True))
        pairs = list(zip(values, tests or [Truth(TRUE)] * len(values), strict=True))
        faults = [c.greatest(t.undefined, c.least(t.true, x.undefined)) for x, t in pairs]
        undefined = c.any([*faults, c.negation(c.any(test.true for _, test in pairs))])
        vague = c.any(c.least(test.true, x.vague) for x, test in pairs)
        if low == high and vague == FALSE:
            return Value(unit, low, high, undefined)
        # The formula blanks each value that cannot be the extreme, so more instances share it.
        parts, filters = [], []
        for (x, test), (x_low, x_high) in zip(pairs, ends, strict=True):
            beaten = c.less(high, x_low) if kind == "min" else c.less(x_high, low)
            contends = c.least(test.true, c.greatest(vague, c.negation(beaten)))
            parts.append(self._blanked(x.recipe, contends))
            filters.append(Leaf(contends, _ONE))
        return Value(unit, low, high, undefined, vague, Formula(kind, (*parts,), (*filters,)))

    def compare(self, relation: Relation, x: Value, y: Value) -> Truth:
        c = self.circuit
        if relation in ("<=", ">=", "=="):
            opposite: Relation = ">" if relation == "<=" else "<" if relation == ">=" else "!="
            truth = self.compare(opposite, x, y)
            return Truth(c.negation(truth.true), truth.undefined)
        if relation == ">":
            return self.compare("<", y, x)
        _, [(x_low, x_high), (y_low, y_high)] = self._aligned((x, y), summed=False)
        surely, maybe = c.less(x_high, y_low), c.less(x_low, y_high)
        if relation == "!=" and (x_low, y_low) == (x_high, y_high):
            surely = maybe = c.differ(x_low, y_low)
        elif relation == "!=":
            surely = c.greatest(surely, c.less(y_high, x_low))
            maybe = c.greatest(maybe, c.less(y_low, x_high))
        undefined = c.greatest(x.undefined, y.undefined)
        is_open = c.any([c.differ(surely, maybe), x.vague, y.vague])
        if is_open == FALSE:
            return Truth(surely, undefined)
        return self._asked(Formula(relation, (x.recipe, y.recipe)), surely, is_open, undefined)

    def _with_leaves(self, recipe: Recipe, change: Callable[[int], int]) -> Recipe:
        """Put `change(gate)` in the place of each leaf's gate."""
        if isinstance(recipe, Leaf):
            limits.SEARCH_TERMS.enforce(
                next(self._leaves_written), "The claim", limits.SMALLER_CLASS
            )
            return Leaf(change(recipe.gate), recipe.unit)
        groups = (tuple(self._with_leaves(part, change) for part in group) for group in recipe[1:])
        return Formula(recipe.function, *groups)

    def _blanked(self, recipe: Recipe, kept: int) -> Recipe:
        """Return the recipe with leaves that are 0 wherever `kept` is."""
        c = self.circuit
        return self._with_leaves(
            recipe, lambda gate: gate if c.is_constant(gate) else c.multiply(gate, kept)
        )

    def _asked(self, formula: Formula, guess: int, is_open: int, undefined: int) -> Truth:
        c = self.circuit
        leaves: dict[int, int] = {}
        shape = self._with_leaves(formula, lambda gate: leaves.setdefault(gate, len(leaves)))
        question = self._questions.setdefault(shape, Question(shape))
        asking = c.times(c.least(is_open, c.negation(undefined)), OPEN)
        answer = c.settle(c.greatest(guess, asking), question, list(leaves))
        return Truth(c.least(answer, TRUE), c.greatest(undefined, c.less(TRUE, answer)))

    def _tested(self, x: Value) -> Value:
        """Find out exactly, wherever x is vague, whether it has a value at all."""
        asked = self._asked(Formula("defined", (x.recipe,)), TRUE, x.vague, x.undefined)
        return x._replace(undefined=asked.undefined)

    def _inverse(self, x: Value) -> Value:
        if fixed := self._fixed(x):
            return self.number(1 / fixed)
        return self._along(Curve("/", before=(_ONE,)), x)

    def _along(self, curve: Curve, x: Value) -> Value:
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
        undefined, doubts = x.undefined, [x.vague, *too_large]
        if near.low == near.high and x.vague == FALSE:
            undefined = c.greatest(undefined, outside[0])
        else:
            doubts += outside
            if curve.name == "/":
                doubts.append(c.least(c.less(near.low, FALSE), c.less(FALSE, near.high)))
        parts = [*map(self.number, curve.before), x, *map(self.number, curve.after)]
        low, high = c.least(*lows), c.greatest(*highs)
        y = self._result(curve.name, parts, table.unit, low, high, c.any(doubts))
        return self._tested(y._replace(undefined=undefined))

    def _fixed(self, x: Value) -> Fraction | None:
        is_fixed = x.formula is None and x.undefined == FALSE and self.circuit.is_constant(x.low)
        return x.unit * self.circuit.low[x.low] if is_fixed else None

    def _result(
        self,
        function: str,
        parts: Sequence[Value],
        unit: Fraction,
        low: int,
        high: int,
        vague: int = FALSE,
    ) -> Value:
        undefined = self.circuit.any(part.undefined for part in parts)
        vague = self.circuit.any([vague, *(part.vague for part in parts)])
        if low == high and vague == FALSE:
            return Value(unit, low, high, undefined)
        formula = Formula(function, tuple(part.recipe for part in parts))
        return Value(unit, low, high, undefined, vague, formula)

    def _coarse(self, x: Value, bits: int) -> Value:
        """Round an enclosure outward until its gates are within 2**bits."""
        c = self.circuit
        if (excess := c.reach(x.low, x.high).bit_length() - bits) <= 0:
            return x
        high = c.times(c.shift(c.times(x.high, -1), excess), -1)
        return x._replace(unit=x.unit * 2**excess, low=c.shift(x.low, excess), high=high)

    def _aligned(
        self, values: Sequence[Value], *, summed: bool = True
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
