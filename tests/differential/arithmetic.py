"""The twin's numbers: `Fraction`s, irrationals as narrow intervals, and the two infinities.

All three mix under Python's operators. Whatever has no value raises ArithmeticError.
"""

from fractions import Fraction

from mpmath.ctx_iv import MPIntervalContext

TOO_CLOSE, UNSPECIFIED = "too close to call", "unspecified"

_INTERVALS = MPIntervalContext()
_INTERVALS.dps = 250
_TIE = _INTERVALS.mpf(10) ** -100  # Numbers that agree this far are taken to be equal.


class NoOpinion(Exception):
    """The twin cannot tell. The argument is TOO_CLOSE, or UNSPECIFIED by the language."""


def sign(number):
    return number.sign() if isinstance(number, _Inexact) else (number > 0) - (number < 0)


def is_rational(number):
    return not isinstance(number, _Inexact)


class _Inexact:
    """A subclass gives `sign`, `+`, `*` and `inverse`, and the other operators follow."""

    def versus(self, other):
        if isinstance(self, Infinity) and isinstance(other, Infinity):
            return self.side - other.side
        return sign(self - other)

    def __hash__(self):
        return 0

    def __bool__(self):
        return self.sign() != 0

    def __eq__(self, other):
        return isinstance(other, int | Fraction | _Inexact) and self.versus(other) == 0

    def __lt__(self, other):
        return self.versus(other) < 0

    def __le__(self, other):
        return self.versus(other) <= 0

    def __gt__(self, other):
        return self.versus(other) > 0

    def __ge__(self, other):
        return self.versus(other) >= 0

    def __neg__(self):
        return self * -1

    def __abs__(self):
        return self * self.sign()

    def __radd__(self, other):
        return self + other

    def __sub__(self, other):
        return self + -other

    def __rsub__(self, other):
        return -self + other

    def __rmul__(self, other):
        return self * other

    def __truediv__(self, other):
        return self * (Fraction(1) / other)

    def __rtruediv__(self, other):
        return self.inverse() * other


class Infinity(_Inexact):
    def __init__(self, side):
        if not side:
            raise ArithmeticError
        self.side = side

    def sign(self):
        return self.side

    def inverse(self):
        return Fraction(0)

    def __add__(self, other):
        return Infinity(sign(self.side + other.side)) if isinstance(other, Infinity) else self

    def __mul__(self, other):
        return Infinity(self.side * sign(other))

    def __float__(self):
        return self.side * float("inf")


INF = Infinity(1)


class Irrational(_Inexact):
    def __init__(self, interval):
        self.interval = interval

    def sign(self):
        if 0 not in self.interval:
            return 1 if self.interval.a > 0 else -1
        if self.interval.delta < _TIE:
            return 0
        raise NoOpinion(TOO_CLOSE)

    def inverse(self):
        if not self:
            raise ArithmeticError
        return Irrational(1 / self.interval)

    def __add__(self, other):
        return other if isinstance(other, Infinity) else Irrational(self.interval + _around(other))

    def __mul__(self, other):
        if isinstance(other, Infinity):
            return other * self
        return Irrational(self.interval * _around(other))

    def __float__(self):
        return float(self.interval.mid)


def _around(number):
    if isinstance(number, Irrational):
        return number.interval
    return _INTERVALS.mpf(int(number.numerator)) / int(number.denominator)


def exp(number):
    if isinstance(number, Infinity):
        return INF if number > 0 else Fraction(0)
    return Irrational(_INTERVALS.exp(_around(number)))


def log(number):
    if number <= 0:
        raise ArithmeticError
    return INF if number == INF else Irrational(_INTERVALS.log(_around(number)))


def sqrt(number):
    return power(number, Fraction(1, 2))


def power(base, exponent):
    if isinstance(exponent, Infinity) or (isinstance(base, Infinity) and exponent == 0):
        raise NoOpinion(UNSPECIFIED)
    whole = round(exponent if is_rational(exponent) else float(exponent))
    if exponent != whole:
        return Fraction(0) if base == 0 and exponent > 0 else exp(exponent * log(base))
    if is_rational(base) or base == 0:
        return Fraction(base or 0) ** whole
    size = exp(whole * log(abs(base)))
    return size * sign(base) if whole % 2 else size
