"""Arithmetic on the reals with ±inf, made total: where there is no value, the result is 0.

Whoever calls these must settle separately whether a value exists. `math.inf` stands for infinity,
and is the only float.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from math import inf
from typing import TypeAlias

from daexact import limits
from daexact._exact import reals
from daexact._exact.reals import Irrational, Real

Extended: TypeAlias = Real | float
_ZERO, _ONE = Fraction(0), Fraction(1)


def sign(x: Extended) -> int:
    return (1 if x > 0 else -1) if isinstance(x, float) else reals.sign(x)


def order(x: Extended, y: Extended) -> int:
    """Return the sign of x - y, where infinity equals itself."""
    if isinstance(x, Fraction) and isinstance(y, Fraction):
        return (x > y) - (x < y)
    if isinstance(x, float) or isinstance(y, float):
        left, right = (end if isinstance(end, float) else 0.0 for end in (x, y))
        return (left > right) - (left < right)
    return 0 if x is y else reals.sign(x - y)


def total(*terms: Extended) -> Extended:
    if infinite := {term for term in terms if isinstance(term, float)}:
        return infinite.pop() if len(infinite) == 1 else _ZERO
    return reals.total(term for term in terms if not isinstance(term, float))


def product(*factors: Extended) -> Extended:
    return reduce(_times, factors)


def _times(x: Extended, y: Extended) -> Extended:
    if isinstance(x, float) or isinstance(y, float):
        return side * inf if (side := sign(x) * sign(y)) else _ZERO
    result = x * y
    if isinstance(result, Fraction):
        bits = max(abs(result.numerator), result.denominator).bit_length()
        limits.POWER_BITS.enforce(bits, "A product")
    return result


def quotient(x: Extended, y: Extended) -> Extended:
    return _ZERO if isinstance(y, float) or not sign(y) else _times(x, reals.inverse(y))


def is_whole(x: Extended) -> bool:
    if isinstance(x, Irrational):
        return x == reals.nearest_whole(x)
    return isinstance(x, Fraction) and x.denominator == 1


def power(base: Extended, exponent: Extended) -> Extended:
    if isinstance(exponent, float) or (sign(base) < 0 and not is_whole(exponent)):
        return _ZERO
    if isinstance(base, float):
        side = sign(exponent)
        if side <= 0:
            return _ZERO if side else _ONE
        return inf if base > 0 or is_whole(exponent / 2) else base
    return _ZERO if sign(exponent) < 0 and not sign(base) else reals.power(base, exponent)


def least(*values: Extended) -> Extended:
    return reduce(lambda best, x: x if order(x, best) < 0 else best, values)


def greatest(*values: Extended) -> Extended:
    return reduce(lambda best, x: x if order(x, best) > 0 else best, values)


def _above_zero(function: Callable[[Real], Real]) -> Callable[[Extended], Extended]:
    return lambda x: _ZERO if sign(x) <= 0 else x if isinstance(x, float) else function(x)


sqrt, log = _above_zero(reals.sqrt), _above_zero(reals.log)


def exp(x: Extended) -> Extended:
    return (x if x > 0 else _ZERO) if isinstance(x, float) else reals.exp(x)
