"""Exact values as floats to draw. Nothing is decided from these."""

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from daexact._exact.points import Points
from daexact._exact.reals import Enclosure
from daexact._exact.vectors import Rationals

Floats: TypeAlias = NDArray[np.float64]
Exact: TypeAlias = Fraction | int | Enclosure

_PLAIN_DIGITS = 30
_FINEST_SPREAD = 1e-9


class Unit(NamedTuple):
    """An axis's unit, 10**power, chosen so that values beyond a float's range can be drawn."""

    power: int = 0

    @classmethod
    def fitting(cls, values: Iterable[Exact]) -> "Unit":
        largest = max((abs(middle(value)) for value in values), default=Fraction(0))
        digits = math.floor(log10(largest)) if largest else 0
        return cls(digits if abs(digits) > _PLAIN_DIGITS else 0)

    def floats(self, values: Iterable[Exact]) -> Floats:
        size = Fraction(10) ** self.power
        return np.array([float(middle(value) / size) for value in values])

    def vector(self, values: Rationals) -> Floats:
        """Do the same for a long vector, without making a Fraction of each entry."""
        size = values.denominator * Fraction(10) ** self.power
        if self.power == 0 and values.numerators.dtype != object and size < 2**63:
            return np.asarray(values.numerators / values.denominator)
        top, bottom = size.denominator, size.numerator
        return np.array([entry * top / bottom for entry in values.numerators.tolist()])

    def label(self, name: str) -> str:
        return f"{name} / 1e{self.power}" if self.power else name


def middle(value: Exact) -> Fraction:
    return (value.low + value.high) / 2 if isinstance(value, Enclosure) else Fraction(value)


def log10(value: Fraction) -> float:
    return math.log10(value.numerator) - math.log10(value.denominator)


def coordinates(points: Points, feature: int = 0) -> Floats | None:
    """Return one feature as floats, or None if floats cannot hold its values or part them."""
    try:
        with np.errstate(over="ignore"):
            values = points.columns[feature].astype(np.float64)
    except OverflowError:
        return None
    size = float(np.abs(values).max())
    if not 10.0**-_PLAIN_DIGITS < size < 10.0**_PLAIN_DIGITS:
        return None
    return values if np.ptp(values) > _FINEST_SPREAD * size else None
