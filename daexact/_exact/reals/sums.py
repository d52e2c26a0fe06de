"""Long sums of logarithms or powers of rationals, each held as one atom."""

import math
from collections.abc import Callable
from fractions import Fraction

from daexact import limits
from daexact._budget import checkpoint
from daexact._exact.reals.arithmetic import SHORT_SUM, Irrational, Real, log, power, total
from daexact._exact.reals.formulas import ONE, ZERO, Atom, Form, Series
from daexact._exact.vectors import Rationals
from daexact.errors import Undefined

_LONGEST_DENOMINATOR = 20_000
"""In bits. Adding fractions takes time quadratic in it."""


def sum_of_logs(weights: Rationals, tops: Rationals, bottoms: Rationals | None = None) -> Real:
    """Return Σ weight·log(top/bottom). A term of weight 0 is left out, whatever its ratio.

    >>> p, q = Rationals.of(["1/2", "1/2", 0]), Rationals.of(["1/4", "1/4", "1/2"])
    >>> sum_of_logs(p, p, q) == log(Fraction(2))
    True
    """
    return _summed(_series(weights, tops, bottoms), log, ZERO) / weights.denominator


def sum_of_powers(
    weights: Rationals, tops: Rationals, bottoms: Rationals | None = None, *, exponent: Fraction
) -> Real:
    """Return Σ weight·(top/bottom)**exponent. A term of weight 0 is left out, as above."""
    series = _series(weights, tops, bottoms)
    return _summed(series, lambda ratio: power(ratio, exponent), exponent) / weights.denominator


def _series(weights: Rationals, tops: Rationals, bottoms: Rationals | None) -> Series:
    bottoms = Rationals.filled(len(tops), 1) if bottoms is None else bottoms
    columns = (vector.numerators.tolist() for vector in (weights, tops, bottoms))
    merged: dict[tuple[int, int], int] = {}
    for weight, top, bottom in zip(*columns, strict=True):
        if weight:
            if not bottom:
                raise Undefined("a divisor is zero")
            ratio = (top, bottom) if bottom > 0 else (-top, -bottom)
            merged[ratio] = merged.get(ratio, 0) + weight
    return Series(merged, Fraction(bottoms.denominator, tops.denominator))


def _summed(series: Series, function: Callable[[Fraction], Real], exponent: Fraction) -> Real:
    """Add the terms one by one while their sum stays short, and else make them one atom."""
    rows, scale = series
    terms: list[Real] = []
    irrationals, denominator = 0, 1
    for (top, bottom), weight in rows.items():
        checkpoint()
        terms.append(weight * (value := function(scale * top / bottom)))
        irrationals += isinstance(value, Irrational)
        if isinstance(value, Fraction):
            denominator = math.lcm(denominator, value.denominator)
        is_long = len(terms) > SHORT_SUM and denominator.bit_length() > _LONGEST_DENOMINATOR
        if irrationals > SHORT_SUM or is_long:
            break
    else:
        return total(terms)
    # A ratio that is not positive is undefined, which this reports, or else adds nothing.
    tops = [top for top, _ in rows]
    for top in (min(tops), min(map(abs, tops))):
        function(Fraction(top))
    rows = {ratio: weight for ratio, weight in rows.items() if ratio[0]}
    bits = max(*map(max, rows), *scale.as_integer_ratio()).bit_length()
    limits.POWER_BITS.enforce(bits * abs(int(exponent)), "A power")
    return Irrational(Form(ZERO, {Atom("series", (), exponent, Series(rows, scale)): ONE}))
