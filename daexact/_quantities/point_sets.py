"""A set of points, as a witness."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from daexact._exact.points import PointColumn, Points, coordinate

_SHOWN = 8


class PointSet:
    """Some of a list's points. It iterates over them; `indices` says where they are in the list."""

    def __init__(self, points: Points, indices: NDArray[np.int64]) -> None:
        self.points = points
        self.indices = indices

    def __len__(self) -> int:
        return len(self.indices)

    def __iter__(self) -> Iterator[Fraction | tuple[Fraction, ...]]:
        columns = [_exact(column[self.indices]) for column in self.points.columns]
        return columns[0] if len(columns) == 1 else zip(*columns, strict=True)

    def __repr__(self) -> str:
        shown = [self.points.text(index) for index in self.indices[:_SHOWN].tolist()]
        more = [f"… {len(self) - _SHOWN:,} more"] if len(self) > _SHOWN else []
        return f"{{{', '.join(shown + more)}}}"


def _exact(column: PointColumn) -> Iterator[Any]:
    return map(Fraction, column.tolist()) if column.dtype.kind in "iu" else map(coordinate, column)
