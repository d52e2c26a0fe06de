"""One plain column with no weights, whose rows can be sorted and counted in little memory."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from daexact._budget import checkpoint
from daexact._exact.points import PointColumn

_ROWS_IN_CACHE = 1 << 15


class MergedRows(NamedTuple):
    """The distinct values of some groups of rows, and each group's count of each value."""

    levels: PointColumn
    counts: NDArray[np.unsignedinteger[Any]]

    @classmethod
    def of(cls, groups: Sequence[PointColumn]) -> MergedRows:
        """Merge sorted groups, one stretch of values at a time."""
        pivots = np.unique(np.concatenate([group[::_ROWS_IN_CACHE] for group in groups]))
        edges = [[*group.searchsorted(pivots), len(group)] for group in groups]
        levels, found = np.empty(sum(map(len, groups)), groups[0].dtype), 0
        counts = np.zeros((len(groups), len(levels)), np.uint8)  # Only what is filled takes memory.
        for starts, stops in pairwise(zip(*edges, strict=True)):
            checkpoint()
            parts = [group[a:b] for group, a, b in zip(groups, starts, stops, strict=True)]
            values, tally = _merged(parts)
            if tally.max() > np.iinfo(counts.dtype).max:
                narrow, counts = counts, np.zeros(counts.shape, np.min_scalar_type(tally.max()))
                counts[:, :found] = narrow[:, :found]
            stretch = slice(found, found := found + len(values))
            levels[stretch], counts[:, stretch] = values, tally
        return cls(levels[:found], counts[:, :found])

    def extremes(self, gains: Sequence[int]) -> list[tuple[int, int]]:
        """Give each group's rows a gain. Return the greatest total of a prefix, then the least.

        Each comes with the number of values in that prefix.
        """
        height, found = 0, [(0, 0)]
        for start in range(0, len(self.levels), _ROWS_IN_CACHE):
            part = self.counts[:, start : start + _ROWS_IN_CACHE]
            walk = sum(row.astype(np.int64) * gain for row, gain in zip(part, gains, strict=True))
            walk = np.cumsum(walk) + height
            found += [(int(walk[at]), start + 1 + int(at)) for at in (walk.argmax(), walk.argmin())]
            height = int(walk[-1])
        return [extreme(found, key=lambda each: each[0]) for extreme in (max, min)]


def _merged(parts: Sequence[PointColumn]) -> tuple[PointColumn, NDArray[Any]]:
    values = np.concatenate(parts)
    order = values.argsort(kind="stable")  # Nearly linear, on a few sorted runs.
    values = values[order]
    ends = np.cumsum([len(part) for part in parts])
    tally = np.array([order < end for end in ends]).view(np.uint8)
    tally[1:] -= tally[:-1].copy()
    if (is_new := values[1:] != values[:-1]).all():
        return values, tally
    starts = np.flatnonzero(np.append(True, is_new))
    lasts = np.append(starts[1:], len(values)) - 1
    passed = tally.cumsum(axis=1, dtype=np.min_scalar_type(-len(values) - 1))[:, lasts]
    return values[starts], np.diff(passed, prepend=0)
