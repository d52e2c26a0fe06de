"""Tables of rigorous bounds on a function of one variable."""

import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from daexact._exact import extended, reals
from daexact._exact.reals import Enclosure, enclosure
from daexact.errors import TooLarge, Undefined

_EXACT_REACH = 2**40
_ROUNDED_REACH = 2**22
# Each raises `Undefined` wherever its total form in the core stops being monotone.
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "sqrt": extended.sqrt,
    "log": reals.log,
    "exp": reals.exp,
    "/": lambda top, bottom: top * reals.inverse(bottom),
    "**": reals.power,
}


class MonotoneCurve(NamedTuple):
    """A built-in function or operator, with any constant operand before or after the variable."""

    name: str
    before: tuple[Fraction, ...] = ()
    after: tuple[Fraction, ...] = ()


class CurveBounds(NamedTuple):
    """Each value lies between unit·low and unit·high, unless it is `outside` or too large."""

    unit: Fraction
    lows: tuple[int, ...]
    highs: tuple[int, ...]
    outside: tuple[int, ...]
    """Where the curve has no value. Its bounds there are 0."""
    too_large: tuple[int, ...]


def common_unit(values: Iterable[Fraction]) -> Fraction:
    """Return the greatest number of which each value is a whole multiple."""
    tops, bottoms = zip((0, 1), *(value.as_integer_ratio() for value in values), strict=True)
    return Fraction(math.gcd(*tops) or 1, math.lcm(*bottoms))


def unit_for(reach: Fraction, steps: int) -> Fraction:
    """Return a power of two that divides `reach` into nearly `steps` parts, a power of two too."""
    bits = reach.numerator.bit_length() - reach.denominator.bit_length() + 1
    return Fraction(2) ** bits / steps


@lru_cache(maxsize=64)
def tabulated(curve: MonotoneCurve, step: Fraction, first: int, last: int) -> CurveBounds:
    """Bound a curve at first·step, …, last·step. The bounds are equal where that is affordable."""
    function = _FUNCTIONS[curve.name]
    ends, outside, too_large = [], [], []
    for count in range(first, last + 1):
        bounds, fault = Enclosure(Fraction(0), Fraction(0)), None
        try:
            bounds = enclosure(function(*curve.before, count * step, *curve.after))
        except (Undefined, TooLarge) as error:
            fault = error
        ends.append((bounds.low, bounds.high))
        outside.append(int(isinstance(fault, Undefined)))
        too_large.append(int(isinstance(fault, TooLarge)))
    reach = max(max(-low, high) for low, high in ends)
    is_rational = all(low == high for low, high in ends)
    if not is_rational or reach > _EXACT_REACH * (unit := common_unit(low for low, _ in ends)):
        unit = unit_for(reach, _ROUNDED_REACH)
    lows = tuple(low // unit for low, _ in ends)
    highs = tuple(-(-high // unit) for _, high in ends)
    return CurveBounds(unit, lows, highs, tuple(outside), tuple(too_large))
