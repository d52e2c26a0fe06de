"""The best constant and exponent in a**exponent <= constant * b, over pairs with a, b >= 0."""

from collections.abc import Sequence
from fractions import Fraction
from typing import TypeAlias

from daexact._exact.reals import Enclosure, Real, enclosure, log, power

Pair: TypeAlias = tuple[Real, Real]
_SMALL_TERMS = 100


def least_constant(pairs: Sequence[Pair], exponent: Fraction) -> tuple[Real | None, int | None]:
    """Return the least constant, or None if there is none, and the pair that decides."""
    active = [index for index, (a, _) in enumerate(pairs) if a > 0]
    for index in active:
        if pairs[index][1] == 0:
            return None, index
    if not active:
        return Fraction(0), None

    def rank(index: int) -> Real:
        a, b = pairs[index]
        if max(exponent.numerator, exponent.denominator) > _SMALL_TERMS:
            return exponent * log(a) - log(b)
        return power(a, Fraction(exponent.numerator)) / power(b, Fraction(exponent.denominator))

    worst = max(active, key=rank)
    return power(pairs[worst][0], exponent) / pairs[worst][1], worst


def least_exponent(
    pairs: Sequence[Pair], constant: Fraction
) -> tuple[Enclosure | None, int | None]:
    """Enclose the infimum of the positive exponents that work, and give the pair that decides.

    The result is None if no exponent works, and 0, with no pair, if every small one does.
    """
    floors: dict[int, Real] = {}
    ceilings: dict[int, Real] = {}
    for index, (a, b) in enumerate(pairs):
        room = constant * b
        if a == 0 or (a <= 1 and room >= 1):
            continue
        if room == 0 or (a >= 1 and room <= 1):
            return None, index
        # Above 1, which only losses beyond zero-one reach, a larger exponent asks for more.
        (floors if a < 1 else ceilings)[index] = _logarithm(room, a)
    if not floors:
        return enclosure(Fraction(0)), None
    binding = max(floors, key=lambda index: enclosure(floors[index]).low)
    low = enclosure(floors[binding]).low
    rivals = [floor for floor in floors.values() if enclosure(floor).high >= low]
    for index, ceiling in ceilings.items():
        if any(ceiling < floor for floor in rivals):
            return None, index
    return Enclosure(low, max(enclosure(floor).high for floor in rivals)), binding


def _logarithm(value: Real, base: Real) -> Real:
    """Return log(value)/log(base), as a Fraction if it is a simple one."""
    ratio = log(value) / log(base)
    bounds = enclosure(ratio)
    guess = bounds.low.limit_denominator(_SMALL_TERMS)
    if not (bounds.low <= guess <= bounds.high and guess.numerator <= _SMALL_TERMS**2):
        return ratio
    is_exact = power(base, Fraction(guess.numerator)) == power(value, Fraction(guess.denominator))
    return guess if is_exact else ratio
