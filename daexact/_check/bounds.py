"""Narrowing an array of members to those at which an irrational term may be least.

Exact arithmetic on irrationals goes one value at a time. Rational bounds on a whole array are
quick, and leave few members that need it.
"""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import partial, reduce
from math import ceil, floor
from typing import Any, NamedTuple

import numpy as np

from daexact._check.readings import ARITHMETIC
from daexact._exact import arrays
from daexact._exact.arrays import Truth
from daexact._exact.ratios import Ratios
from daexact._exact.reals import Real, enclosure
from daexact._exact.vectors import Rationals
from daexact._language.core import Const, Expr, Op, Var
from daexact._language.fold import Fold, Unsupported
from daexact.errors import TooLarge, Undecided

_CELLS, _SCALE = 512, 1 << 24
_CURVES = frozenset({"sqrt", "log", "exp", "**"})
_add, _times, _least, _greatest = (ARITHMETIC[name] for name in ("+", "*", "min", "max"))


class _Between(NamedTuple):
    low: Any
    high: Any


def may_be_least(node: Expr, value_of: Callable[[Expr], Any], size: int) -> Truth:
    """Mark, in an array of this size, each entry of a term that bounds do not show to be beaten."""
    try:
        low, high = _Enclosing(value_of).of(node, {})
    except (Unsupported, TooLarge, Undecided):
        return True
    marks: Truth = ARITHMETIC["<="](low, arrays.extreme("min", high, True, [size], 0))
    return marks


def _rounded(value: Real) -> _Between:
    ends = enclosure(value)
    return _Between(
        *(Fraction(n, _SCALE) for n in (floor(ends.low * _SCALE), ceil(ends.high * _SCALE)))
    )


def _product(x: _Between, y: _Between) -> _Between:
    corners = [_times(a, b) for a in dict.fromkeys(x) for b in dict.fromkeys(y)]
    return _Between(_least(*corners), _greatest(*corners))


def _absolute(x: _Between) -> _Between:
    low, high = (_times(end, Fraction(-1)) for end in reversed(x))
    return _Between(_greatest(x.low, low, Fraction(0)), _greatest(x.high, high))


def _along(function: Callable[[Fraction], Any], x: _Between, *, is_total: bool = False) -> _Between:
    """Bound a function that is monotone above 0, or everywhere if `is_total`, from a table."""
    ends = zip(("min", "max"), x, strict=True)
    start, stop = (arrays.extreme(kind, end, True, arrays.shape(end), 0) for kind, end in ends)
    if start <= 0 and not is_total:
        raise Unsupported("a pole")
    width = (stop - start) / _CELLS or Fraction(1)
    table = (_rounded(function(min(start + cell * width, stop))) for cell in range(_CELLS + 2))
    lows, highs = map(Rationals.of, zip(*table, strict=True))

    def cell_of(end: Any) -> Any:
        place = Ratios.of(_times(_add(end, -start), 1 / width))
        bound = max(place.tops.bound, place.bottoms.bound)
        return np.atleast_1d(place.tops.typed(bound) // place.bottoms.typed(bound)).astype(np.int64)

    cells = cell_of(x.low), cell_of(x.high) + 1
    return _Between(
        _least(*(arrays.gathered(lows, at) for at in cells)),
        _greatest(*(arrays.gathered(highs, at) for at in cells)),
    )


def _power(fold: Fold[None], node: Op, held: Mapping[Var, None]) -> _Between:
    base, exponent = node.args
    if not isinstance(exponent, Const):
        raise Unsupported("**")
    x, q = fold.of(base, held), exponent.value
    if q.denominator == 1 and q % 2 == 0:
        x = _absolute(x)
    # An odd power rises everywhere, and any other positive one is taken as 0 below 0.
    return _along(lambda value: ARITHMETIC["**"](value, q), x, is_total=q > 0)


class _Enclosing(Fold[None]):
    def __init__(self, value_of: Callable[[Expr], Any]) -> None:
        self.value_of = value_of
        rising = {"+": _add, "min": _least, "max": _greatest}
        self.operations = {
            **{name: lambda *xs, f=f: _Between(*map(f, *xs)) for name, f in rising.items()},
            **{
                name: partial(_along, ARITHMETIC[name], is_total=name != "log")
                for name in ("sqrt", "log", "exp")
            },
            "*": lambda *factors: reduce(_product, factors),
            "/": lambda x, y: _product(x, _along(lambda value: 1 / value, y)),
            "abs": _absolute,
        }
        self.forms = {"**": _power}

    def of(self, node: Expr, held: Mapping[Var, None]) -> Any:
        if isinstance(node, Op) and node.free and not node.uses.isdisjoint(_CURVES):
            return super().of(node, held)
        if isinstance(value := self.value_of(node), Ratios | Fraction):
            return _Between(value, value)
        if arrays.shape(value) or isinstance(value, float):
            raise Unsupported("an irrational array, or inf")
        return _rounded(value)
