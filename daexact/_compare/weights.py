"""How much each row counts within its own sample."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from daexact._compare.features import Feature, SampleCounts
from daexact._compare.readers.columns import Column
from daexact._exact.vectors import Ints, Rationals, magnitude, narrowed, sized_for
from daexact.classes.samples import row_weights
from daexact.errors import InvalidInput, quoted

_SHORT_DECIMAL = 10**15
"""A float prints as any decimal with fewer digits than this has, if it is the nearest to it."""


@dataclass(frozen=True)
class RowWeights:
    """Whole weights for the target's rows, then the source's. None gives each row 1."""

    rows: SampleCounts
    values: Ints | None = None

    @cached_property
    def totals(self) -> SampleCounts:
        return self.rows if self.values is None else self._sums(self.values)

    @cached_property
    def gap(self) -> Rationals:
        """The mass of each row in the target, less its mass in the source."""
        up, down, scale = row_weights(*self.totals)
        return Rationals(self.priced(up, -down), scale)

    def priced(self, target: int, source: int) -> Ints:
        """Return the weights, each times its sample's price."""
        largest = max(abs(target), abs(source)) * sum(self.rows)
        largest *= 1 if self.values is None else magnitude(self.values)
        prices = np.repeat(sized_for(np.array([target, source], object), largest), self.rows)
        return prices if self.values is None else prices * self.values

    def shares(self, ones: NDArray[np.bool_]) -> list[Fraction]:
        """Return the share of each sample that these rows are. A sample of no weight has 0."""
        if self.values is None:
            sums = [int(np.count_nonzero(part)) for part in np.split(ones, self.rows[:1])]
        else:
            sums = list(self._sums(self.values * ones))
        return [Fraction(part, whole or 1) for part, whole in zip(sums, self.totals, strict=True)]

    def without(self, rows: NDArray[np.bool_] | None) -> RowWeights:
        """Give these rows no weight."""
        if rows is None:
            return self
        values = (~rows).astype(np.int64) if self.values is None else self.values * ~rows
        return RowWeights(self.rows, values)

    def _sums(self, values: Ints) -> SampleCounts:
        return SampleCounts(*(int(part.sum()) for part in np.split(values, self.rows[:1])))


def require_weights(feature: Feature) -> None:
    """Refuse a weight that is missing, negative or not a finite number."""
    feature.require_numbers()
    for side, (sample, column) in enumerate(zip(feature.samples, feature.sides, strict=True)):
        if column.missing.all():
            continue
        if column.is_time:
            raise InvalidInput(f"{sample.place}: the weights {quoted(feature.name)} are times.")
        wrong = column.missing | (column.values < 0) | (column.values == math.inf)
        if wrong[row := int(wrong.argmax())]:
            cell = quoted(sample.cell(feature.match.positions[side], row))
            raise InvalidInput(
                f"{sample.place}, {sample.row_name(row)}: the weight {quoted(feature.name)} is "
                f"{'missing' if column.missing[row] else cell}. Each must be a finite number, "
                "0 or more."
            )


def read_weights(feature: Feature) -> RowWeights:
    """Return a column of weights exactly. A sample that has none gives each row 1."""
    parts = list(map(_whole, feature.sides))
    for sample, part in zip(feature.samples, parts, strict=True):
        if not part.any():
            raise InvalidInput(f"{sample.place}: every weight {quoted(feature.name)} is 0.")
    if all((part == part[0]).all() for part in parts):
        return RowWeights(feature.rows)
    return RowWeights(feature.rows, narrowed(np.concatenate(parts)))


def _whole(column: Column) -> Ints:
    """Return whole numbers in proportion to the values."""
    values = column.values
    if column.missing.all():
        return np.ones(len(values), dtype=np.int64)
    if values.dtype == np.float64 and values.max() < _SHORT_DECIMAL:
        for scale in (1.0, 1e3, 1e6, 1e9, 1e12):
            digits = np.rint(values * scale)
            if digits.max() < _SHORT_DECIMAL and (digits / scale == values).all():
                whole: Ints = digits.astype(np.int64)
                return whole // max(int(np.gcd.reduce(whole)), 1)
    levels, places = np.unique(values, return_inverse=True)
    return Rationals.of(levels, "weights").numerators[places]
