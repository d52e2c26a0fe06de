"""Distances between points."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, reduce
from operator import add
from typing import Any

import numpy as np
from numpy.typing import NDArray

from daexact import limits
from daexact._budget import counted_off
from daexact._exact.points import Points
from daexact._exact.rationals import fraction_text, to_fraction
from daexact._exact.vectors import Rationals, as_list, narrowest
from daexact.errors import InvalidInput

_LONG_NUMBER_COST = 40


class DistanceTable:
    """A square table that is known to be a metric. It iterates over its rows."""

    def __init__(self, rows: object) -> None:
        listed = as_list(rows, "distances")
        self.size = size = len(listed)
        _require_checkable(size**3)
        entries: list[Fraction] = []
        for x, given in enumerate(listed):
            if len(row := as_list(given, f"distances[{x}]")) != size:
                raise InvalidInput(
                    f"distances[{x}] has {len(row)} entries, but distances has {size} rows. "
                    "Give the whole square table."
                )
            entries += (to_fraction(entry, f"distances[{x}][{z}]") for z, entry in enumerate(row))
        self.entries = Rationals.of(entries, "distances")
        self._require_metric()

    def __iter__(self) -> Iterator[list[Fraction]]:
        entries = list(self.entries)
        return (entries[x * self.size : (x + 1) * self.size] for x in range(self.size))

    def _require_metric(self) -> None:
        kind = narrowest(2 * self.entries.magnitude)
        table = self.entries.numerators.astype(kind).reshape(self.size, self.size)
        if kind == np.dtype(object):
            _require_checkable(self.size**3 * _LONG_NUMBER_COST)
        itself = np.eye(self.size, dtype=bool)
        for x, z in np.argwhere(itself & (table != 0))[:1]:
            raise InvalidInput(f"{self._entry(x, z)}, but a point is at distance 0 from itself.")
        for x, z in np.argwhere(~itself & (table <= 0))[:1]:
            raise InvalidInput(f"{self._entry(x, z)}, but two points' distance must be positive.")
        for x, z in np.argwhere(table != table.T)[:1]:
            raise InvalidInput(f"{self._entry(x, z)}, but {self._entry(z, x)}. They must be equal.")
        for y in counted_off(range(self.size), self.size, "Checking the distances"):
            if (broken := table > table[:, y, None] + table[y]).any():
                x, z = np.argwhere(broken)[0]
                raise InvalidInput(
                    f"{self._entry(x, z)}, which breaks the triangle inequality: "
                    f"{self._entry(x, y)} and {self._entry(y, z)}."
                )

    def _entry(self, x: int, z: int) -> str:
        return f"distances[{x}][{z}] is {fraction_text(self.entries[x * self.size + z])}"


class Metric:
    """The sum of the features' absolute differences, unless a table gives the distances."""

    def __init__(self, points: Points, distances: object = None) -> None:
        self.points = points
        is_read = distances is None or isinstance(distances, DistanceTable)
        self.table: DistanceTable | None = distances if is_read else DistanceTable(distances)  # type: ignore[assignment]
        if self.table is not None and self.table.size != len(points):
            raise InvalidInput(
                f"distances has {self.table.size} rows, but there are {len(points)} points."
            )

    @cached_property
    def features(self) -> tuple[Rationals, ...]:
        return tuple(map(_coordinates, self.points.columns))

    @property
    def is_line(self) -> bool:
        return self.table is None and len(self.points.columns) == 1

    def between(self, xs: NDArray[Any], zs: NDArray[Any]) -> Rationals:
        """Return the distance from each position in `xs` to its partner in `zs`."""
        if self.table is not None:
            return self.table.entries.take(np.asarray(xs, dtype=np.int64) * self.table.size + zs)
        return reduce(add, (abs(each.take(xs) - each.take(zs)) for each in self.features))


def _coordinates(column: NDArray[Any]) -> Rationals:
    """Read a feature exactly. Its values were checked as points, which makes this quicker."""
    if column.dtype.kind in "iu":
        return Rationals(column)
    if column.dtype not in (object, np.float64):
        return Rationals.of(column, "points")
    values = column.tolist() if column.dtype == object else map(Decimal, map(repr, column.tolist()))
    listed = counted_off(values, len(column), "Reading the points")
    try:
        return Rationals.of_ratios([value.as_integer_ratio() for value in listed], "points")
    except OverflowError:
        raise InvalidInput("A point is infinite, and so has no distance from another.") from None


def _require_checkable(steps: int) -> None:
    limits.METRIC_STEPS.enforce(
        steps, "distances, to be checked as a metric,", "Give fewer points, or their features."
    )
