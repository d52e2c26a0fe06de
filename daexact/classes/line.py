"""The ways in which thresholds can cut one feature."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from daexact._exact.points import Coordinate, Points, coordinate, coordinate_text
from daexact._exact.rationals import to_fraction
from daexact._exact.vectors import Ints, as_list, magnitude
from daexact.errors import InvalidInput

_ROWS_IN_CACHE = 1 << 16


class Line:
    """One feature, and the thresholds that cut its points differently, numbered from the lowest."""

    def __init__(
        self,
        points: Points,
        feature: int = 0,
        *,
        span: Sequence[Fraction] | None = None,
        cuts: Sequence[Fraction] | None = None,
    ) -> None:
        self.name = points.names[feature]
        self._column = points.columns[feature]
        self._lowest = span[0] if span else None
        self._listed: list[Fraction] | None = None
        self.rows, bounds = points.sorting(feature)
        """The points, from the lowest."""
        self.passed = bounds
        """How many points lie at or below each cut."""
        if cuts is not None:
            lowest_cut = {self._count_up_to(cut): cut for cut in reversed(cuts)}
            self.passed = np.array(sorted(lowest_cut))
            self._listed = sorted(lowest_cut.values())
        elif span is not None:
            first, last = bounds.searchsorted([self._count_up_to(end) for end in span])
            self.passed = bounds[first : last + 1]

    def _count_up_to(self, threshold: Coordinate) -> int:
        return bisect_right(self.rows, threshold, key=lambda row: coordinate(self._column[row]))

    def __len__(self) -> int:
        return len(self.passed)

    def threshold(self, cut: int) -> Coordinate:
        if self._listed is not None:
            return self._listed[cut]
        if cut == 0 and self._lowest is not None:
            return self._lowest
        passed = self.passed[cut]
        return threshold_between(*(self._value(place) for place in (passed - 1, passed)))

    def _value(self, place: int) -> Coordinate | None:
        return coordinate(self._column[self.rows[place]]) if 0 <= place < len(self.rows) else None

    def rule(self, cut: int, *, above: bool = False) -> str:
        return threshold_rule(self.name, self.threshold(cut), above)

    def interval_rule(self, low: int, high: int) -> str:
        start = self.threshold(low)
        return f"{coordinate_text(start)} {'≤' if start == -math.inf else '<'} {self.rule(high)}"

    def between(self, ends: Sequence[int]) -> NDArray[np.bool_]:
        """Say of each point whether an odd number of these rising cuts lie at or above it."""
        lengths = np.diff([0, *self.passed[list(ends)], len(self.rows)])
        inside = np.empty(len(self.rows), dtype=bool)
        inside[self.rows] = np.repeat(np.arange(len(ends), -1, -1) % 2 == 1, lengths)
        return inside

    def below(self, cut: int) -> NDArray[np.bool_]:
        return self.between([cut])

    def walk(self, weights: Ints) -> Ints:
        """Return the total weight at or below each cut. The weights may be `compact`."""
        heights: Ints = np.zeros(len(self.rows) + 1, dtype=summing_type(weights))
        for start in range(0, len(self.rows), _ROWS_IN_CACHE):
            part = heights[start : start + _ROWS_IN_CACHE + 1]
            part[1:] = weights[self.rows[start : start + _ROWS_IN_CACHE]]
            np.add.accumulate(part, out=part)
        return heights if len(self) == len(heights) else heights[self.passed]

    def first_gaps(self, count: int) -> tuple[int, ...]:
        """Return one point from each of the first `count` gaps between cuts."""
        return tuple(sorted(self.rows[self.passed[:count]].tolist()))


def threshold_between(below: Coordinate | None, above: Coordinate | None) -> Coordinate:
    """Return a threshold that parts two neighbouring values. None is the end of the line.

    It is a real number wherever one will do. Otherwise it is infinite, and lies beyond every
    value on its side, the infinite ones included.
    """
    if below is not None and below != -math.inf:
        return below
    if above is None or above == math.inf:
        return Fraction(0)
    return above - 1


def threshold_rule(name: str, threshold: Coordinate, above: bool) -> str:
    signs = "<≥" if threshold == -math.inf else "≤>"
    return f"{name} {signs[above]} {coordinate_text(threshold)}"


def compact(weights: Ints) -> Ints:
    """Return many small weights in a narrow type, which is far quicker to read out of order.

    Each weight and its negative fit that type, but a sum or a multiple needs `summing_type`.
    """
    if len(weights) <= _ROWS_IN_CACHE or (largest := magnitude(weights)) >= 2**31:
        return weights
    return weights.astype(np.int8 if largest < 2**7 else np.int32, copy=False)


def summing_type(weights: Ints) -> type:
    return object if weights.dtype == object else np.int64


def read_cuts(cuts: object) -> list[Fraction] | None:
    """Read the option `cuts` as distinct numbers in rising order."""
    if cuts is None:
        return None
    items = as_list(cuts, "cuts")
    if len(items) == 0:
        raise InvalidInput("cuts is []; list at least one, or leave it out to allow every cut.")
    return sorted({to_fraction(item, f"cuts[{index}]") for index, item in enumerate(items)})


def require_one_feature(points: Points, class_name: str) -> None:
    if len(points.columns) > 1:
        raise InvalidInput(
            f"The class {class_name!r} needs points with one feature, but these have "
            f"{len(points.columns)}. Choose one feature, or use the class 'stumps'."
        )
