"""The search for a largest shattered set, for classes whose structure does not give one."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from daexact import limits
from daexact._budget import progress

_STEPS_PER_CALL = 50_000


def largest_shattered(rows: NDArray[Any], most: int | None = None) -> tuple[int, ...]:
    """Return a largest set of columns on which these binary rows show every pattern.

    The search ends early at `most` columns, which the caller knows that no set exceeds.
    """
    bound = len(rows).bit_length() - 1
    bound = bound if most is None else min(bound, most)
    best: tuple[int, ...] = ()
    steps = 0

    def extend(chosen: tuple[int, ...], patterns: NDArray[Any], columns: NDArray[Any]) -> None:
        nonlocal best, steps
        if len(chosen) > len(best):
            best = chosen
        steps += (cost := len(rows) * len(columns) + _STEPS_PER_CALL)
        advance(cost)
        limits.SHATTERING_STEPS.enforce(steps, "The VC dimension", "Give fewer points.")
        sizes = np.bincount(patterns)
        ordered = rows[np.ix_(np.argsort(patterns, kind="stable"), columns)]
        ones = np.add.reduceat(ordered, np.cumsum(sizes) - sizes, dtype=np.int32)
        # A column that leaves fewer than 2^k rows with some pattern allows under k more columns.
        room = np.minimum(ones, sizes[:, None] - ones).min(axis=0)
        columns, room = columns[room > 0], room[room > 0]
        for index, column in enumerate(columns.tolist()):
            wanted = len(best) - len(chosen)
            if len(best) == bound or len(columns) - index <= wanted:
                return
            if room[index] >> wanted:
                extend((*chosen, column), 2 * patterns + rows[:, column], columns[index + 1 :])

    with progress("Finding the VC dimension", limits.SHATTERING_STEPS.most) as advance:
        extend((), np.zeros(len(rows), dtype=np.int64), np.arange(rows.shape[1]))
    return best
