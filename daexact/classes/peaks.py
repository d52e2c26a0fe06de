"""How far one sorted sample's mass runs ahead of another's, which is all that thresholds can see.

This needs no compiled code and few calls, so it serves small samples and a process's first ones.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from daexact._exact.points import PointColumn
from daexact._exact.vectors import Ints
from daexact._exact.widening import narrowed_down, widened
from daexact._jit import on_both

_WORTH_BOUNDING = 2_500
_REFINEMENT = 16


def leads(target: PointColumn, source: PointColumn, up: int, down: int) -> tuple[int, int]:
    """Return the most by which each of two sorted samples, of one type, runs ahead of the other."""
    if len(target) > _WORTH_BOUNDING:
        return _peak(target, source, up, down)[0], _peak(source, target, down, up)[0]
    # The target leads most just after one of its rows, and trails most just before one.
    passed, counts = np.arange(0, len(target) * up, up), source.searchsorted(target, "right")
    ahead = behind = passed - counts * down
    if np.count_nonzero(source.take(counts - 1) == target):
        behind = passed - source.searchsorted(target) * down
    return ahead.item(ahead.argmax()) + up, -behind.item(behind.argmin())


def _peak(ahead: PointColumn, behind: PointColumn, up: int, down: int) -> tuple[int, int]:
    """Return the greatest lead, and the first row of `ahead` at whose value it is reached."""
    # Among equal values only the last has the whole lead. The others have less, and so never win.
    stride = _REFINEMENT ** (len(ahead).bit_length() // 9)
    rows = np.arange(0, len(ahead), stride)
    while True:
        gains = rows * up - _count_up_to(behind, ahead[rows]) * down
        best = gains.argmax()
        if stride == 1:
            return gains.item(best) + up, rows.item(best)
        # The lead grows by at most `up` a row, which rules out most of the rows passed over.
        hopeful, stride = rows[gains > gains[best] - stride * up], stride // _REFINEMENT
        rows = (hopeful[:, None] + np.arange(0, _REFINEMENT * stride, stride)).ravel()
        if rows[-1] >= len(ahead):
            rows = rows[rows < len(ahead)]


def peak_steps(samples: Sequence[PointColumn], up: int, down: int) -> tuple[PointColumn, Ints]:
    """Return the lowest and highest values and each sample's peak, and the walk's step to each.

    The samples have one type, or are float32 and float64. Their rows weigh `up` and `down`.
    """
    target, source = samples = on_both(np.sort, samples, sum(map(len, samples)))
    rows = (0, 0)
    if not are_equal(target, source):  # Nothing bounds a walk that stays level.
        rows = _peak(target, source, up, down)[1], _peak(source, target, down, up)[1]
    levels = [sample[[0, row, -1]] for sample, row in zip(samples, rows, strict=True)]
    if target.itemsize != source.itemsize:
        levels = list(map(widened, levels))
    return steps_at(levels, target, source, up, down)


def steps_at(
    levels: Sequence[PointColumn], target: PointColumn, source: PointColumn, up: int, down: int
) -> tuple[PointColumn, Ints]:
    """Return some runs of values merged, and the step of two sorted samples' walk to each."""
    merged = np.sort(np.concatenate(levels), kind="stable")  # Linear, on a few sorted runs.
    merged = merged[np.append(True, merged[1:] != merged[:-1])]
    heights = _count_up_to(target, merged) * up - _count_up_to(source, merged) * down
    heights[1:] -= heights[:-1]
    return merged, heights


def are_equal(first: PointColumn, second: PointColumn) -> bool:
    glance = slice(None, None, len(first) // 16 | 1)
    is_alike = first.dtype == second.dtype and np.array_equal(first[glance], second[glance])
    return is_alike and np.array_equal(first, second)


def _count_up_to(sample: PointColumn, levels: PointColumn) -> NDArray[Any]:
    if sample.itemsize != levels.itemsize:  # Widening a whole sample would be slow.
        levels = narrowed_down(levels) if sample.itemsize == 4 else widened(levels)
    return sample.searchsorted(levels, "right")
