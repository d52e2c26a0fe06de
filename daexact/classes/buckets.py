"""Two large samples on a line, condensed to the few cuts where a divergence can be attained.

The walk is the target's mass less the source's at or below each cut. Thresholds and intervals
maximise an alternating sum of its heights at a few cuts, their ends. Counting rows in buckets
bounds the walk without sorting, and only the buckets that can hold an end are sorted and merged.
Where buckets would be crowded, both samples are sorted and then divided into even blocks instead.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from daexact._exact.points import PointColumn
from daexact._exact.vectors import INT64_ROOM, Ints
from daexact._jit import kernel, on_both
from daexact.classes.peaks import are_equal, leads, peak_steps, steps_at
from daexact.classes.tallies import as_words

_MOST_ENDS = 64
_MOST_BUCKETS = 1 << 18
_PILOT_ROWS = 256
_WORTH_A_KERNEL = 2_000
_ROWS_PER_STEP = 8
"""Sorting this many rows with NumPy takes about as long as one interpreted step of a kernel."""
_STEPS_PER_CALL = 49_000
"""Loading Numba takes longer than any one pair of samples, so only repeated calls pay for it."""


def can_prune(ends: int, scale: int) -> bool:
    """Say whether `promising_steps` is safe, for masses over the denominator `scale`."""
    return ends <= _MOST_ENDS and ends * scale < INT64_ROOM


def is_worth_bucketing(rows: int) -> bool:
    """Say whether samples like these have by now paid for compiling."""
    return _merge.pays_off(min(rows // _ROWS_PER_STEP, _STEPS_PER_CALL))


def quickest_leads(target: PointColumn, source: PointColumn, up: int, down: int) -> tuple[int, int]:
    """Return `leads`, by a kernel once larger samples have paid for compiling."""
    if len(target) < _WORTH_A_KERNEL or target.dtype != np.float64 or not _lead.pays_off(0):
        return leads(target, source, up, down)
    return _lead(target, source, up, down), _lead(source, target, down, up)


def promising_steps(
    samples: Sequence[PointColumn], up: int, down: int, ends: int, *, compiled: bool
) -> tuple[PointColumn, Ints]:
    """Return rising values that include every end needed, and the walk's step to each."""
    if are_equal(*samples):
        levels = np.unique([samples[0].min(), samples[0].max()])
        return levels, np.zeros(len(levels), dtype=np.int64)
    search = _Shortlister(samples, up, down, ends)
    if compiled and (found := search.by_buckets()):
        return found[0].astype(samples[0].dtype), found[1]
    return peak_steps(samples, up, down) if ends <= 2 else search.by_blocks()


class _Shortlister:
    def __init__(self, samples: Sequence[PointColumn], up: int, down: int, ends: int) -> None:
        self._samples = samples
        self._up, self._down, self._ends = up, down, ends
        self._rows = len(samples[0]) + len(samples[1])
        # The walk wanders by about √rows, and each end is uncertain by the rows in one block.
        self._blocks = min(5 * ends * math.isqrt(self._rows), self._rows // 8 + 1, _MOST_BUCKETS)

    def _promising(self, counts: list[Ints], single: Ints | slice = slice(0)) -> NDArray[np.bool_]:
        """The `single` blocks hold one value each, so the masses in them cancel."""
        masses = np.array([counts[0] * self._up, counts[1] * self._down])
        masses[:, single] -= masses[:, single].min(axis=0)
        kept = _can_hold_an_end(masses[0], masses[1], self._ends)
        # The lowest and the highest value give the constant functions their thresholds.
        occupied = (counts[0] | counts[1]) > 0
        kept[[occupied.argmax(), -1 - occupied[::-1].argmax()]] = True
        return kept

    @np.errstate(under="ignore")
    def by_buckets(self) -> tuple[PointColumn, Ints] | None:
        """Shortlist without sorting, unless buckets are crowded or rule out too little."""
        samples = list(map(as_words, self._samples))
        strided = [sample[:: len(sample) // _PILOT_ROWS | 1] for sample in samples]
        halves = np.sort(np.concatenate(strided)) / 2  # Halved, so that no distance overflows.
        if not len(halves := halves[np.isfinite(halves)]):
            return None
        centre = float(halves[len(halves) // 2])
        spread = float(np.sort(np.abs(halves - centre))[len(halves) // 2])
        crowd = len(halves) // 64 + 1
        if not 0 < spread < 1e300 or (halves[crowd:] - halves[:-crowd] < spread / 500).any():
            return None
        half = self._blocks * 3 // 4

        def count(side: int) -> tuple[Ints, Ints]:
            buckets = np.empty(len(samples[side]), dtype=np.uint32)
            counts = np.zeros(2 * half + 1, dtype=np.int64)
            _count(samples[side], 2 * centre, 2 * spread, half, buckets, counts)
            return buckets, counts

        def gather(side: int) -> PointColumn:
            chosen = np.empty(counts[side] @ kept + 1, dtype=samples[side].dtype)
            _gather(samples[side], buckets[side], kept, chosen)
            chosen[:-1].sort()
            return chosen[:-1]

        buckets, counts = map(list, zip(*on_both(count, range(2), self._rows), strict=True))
        kept = self._promising(counts)
        if (room := int((counts[0] + counts[1]) @ kept)) > self._rows * 3 // 4:
            return None
        values = on_both(gather, range(2), self._rows)
        levels, steps = np.empty(room, dtype=values[0].dtype), np.empty(room, dtype=np.int64)
        turns = _merge(
            values[0], values[1], counts[0], counts[1], kept, self._up, self._down, levels, steps
        )
        return levels[:turns], steps[:turns]

    def by_blocks(self) -> tuple[PointColumn, Ints]:
        """Shortlist by sorting, with no compiled code."""
        values: list[PointColumn] = on_both(np.sort, self._samples, self._rows)
        levels = [each[[0, -1]] for each in values]
        if not are_equal(*values):  # A sample against its copy rules nothing out, but needs no end.
            stride = self._rows // (2 * self._blocks) + 1
            tops = np.sort(np.concatenate([each[::-stride] for each in values]))
            # A very common value gets a block to itself, where it blurs no bound.
            common = np.flatnonzero(tops[1:] == tops[:-1])
            counts = [each.searchsorted(tops, "right") for each in values]
            for each, passed in zip(values, counts, strict=True):
                passed[common] = each.searchsorted(tops[common])
                passed[:] = np.diff(passed, prepend=0)
            kept = self._promising(counts, single=common + 1)
            levels += [each[kept.repeat(n)] for each, n in zip(values, counts, strict=True)]
        return steps_at(levels, values[0], values[1], self._up, self._down)


def _can_hold_an_end(rises: Ints, falls: Ints, ends: int) -> NDArray[np.bool_]:
    """Mark the blocks that can hold an end of a best choice, given each sample's mass in them."""
    # A sum has at most `ends` heights, each within the common denominator, so the caller bounds it.
    after, so_far = np.cumsum(rises - falls), np.maximum.accumulate
    # What an end of either sign gains for certain, at its block's edge, and at the most.
    gains = [(after, after + falls), (-after, rises - after)]
    attained, hopes = 0, np.zeros_like(after)
    for first in range(2):
        signed = [gains[(first + end) % 2] for end in range(ends)]
        certain = later = np.zeros_like(after)
        totals: list[Ints] = []
        for sure, most in signed:
            certain = so_far(certain + sure)
            totals.append(most + so_far(totals[-1]) if totals else most)
        attained = max(attained, certain[-1])
        for total, (_, most) in zip(totals[::-1], signed[::-1], strict=True):
            np.maximum(hopes, total + later, out=hopes)
            later = so_far((later + most)[::-1])[::-1]
    return hopes >= attained


@kernel
def _count(
    values: PointColumn, centre: float, spread: float, half: int, buckets: Ints, counts: Ints
) -> None:
    # Each operation is monotone even after rounding, so a larger value never gets a lower bucket.
    # Exactness needs no more than that. The curve spreads heavy tails as well as light ones.
    for row in range(len(values)):
        offset = values[row] - centre
        inward = np.int32(half * np.divide(spread, abs(offset) + spread))
        buckets[row] = inward if offset < 0 else 2 * half - inward
    for row in range(len(values)):
        counts[buckets[row]] += 1


@kernel
def _gather(
    values: PointColumn, buckets: Ints, kept: NDArray[np.bool_], chosen: PointColumn
) -> None:
    # `chosen` has one spare place, so that every value can be written without a branch.
    # Looking up a batch first is three times as quick as looking up between the writes.
    filled, wanted = np.uint64(0), np.empty(256, dtype=np.uint8)
    for start in range(0, len(values), 256):
        batch, batch_buckets = values[start : start + 256], buckets[start : start + 256]
        for row in range(len(batch)):
            wanted[row] = kept[batch_buckets[row]]
        for row in range(len(batch)):
            chosen[filled] = batch[row]
            filled += wanted[row]


@kernel
def _past(values: PointColumn, start: int, level: Any) -> int:
    """Return the first place from `start` on whose value is above `level`."""
    for stride in (1024, 16, 1):
        while start + stride <= len(values) and values[start + stride - 1] <= level:
            start += stride
    return start


@kernel
def _lead(ahead: PointColumn, behind: PointColumn, up: int, down: int) -> int:
    """Return the most by which one sorted sample's mass runs ahead of another's."""
    best = 0
    for stride in (64, 1):  # A coarse pass sets a height that lets the fine one skip most rows.
        row = passed = 0
        while row < len(ahead):
            passed = _past(behind, passed, ahead[row])
            lead = (row + 1) * up - passed * down
            best = max(best, lead)
            row += stride + (best - lead) // up
    return best


@kernel
def _merge(
    target: PointColumn,
    source: PointColumn,
    targets: Ints,
    sources: Ints,
    kept: NDArray[np.bool_],
    up: int,
    down: int,
    levels: PointColumn,
    steps: Ints,
) -> int:
    """Walk the kept blocks. Record the first and last values, each turn, and the steps between."""
    start_i = start_j = block = skipped = 0
    last, direction, step_so_far, level = -1, 2, 0, levels[0]
    while block < len(kept):
        first, rows_i, rows_j = block, 0, 0
        while block < len(kept) and kept[block] == kept[first]:
            rows_i, rows_j, block = rows_i + targets[block], rows_j + sources[block], block + 1
        if not kept[first]:
            skipped += rows_i * up - rows_j * down
            continue
        xs, ys = target[start_i : start_i + rows_i], source[start_j : start_j + rows_j]
        start_i, start_j, i, j = start_i + rows_i, start_j + rows_j, 0, 0
        while i < rows_i or j < rows_j:
            before = i * up - j * down
            if i < rows_i and j < rows_j:
                x, y = xs[np.uint64(i)], ys[np.uint64(j)]
                level, i, j = min(x, y), i + (x <= y), j + (y <= x)
            else:
                level = xs[i] if i < rows_i else ys[j]
            if i < rows_i and xs[np.uint64(i)] == level:
                i = _past(xs, i, level)
            if j < rows_j and ys[np.uint64(j)] == level:
                j = _past(ys, j, level)
            step, skipped = i * up - j * down - before + skipped, 0
            if last < 0:
                last, levels[0], steps[0] = 0, level, step
            elif step != 0:
                turned = int((step > 0) != direction)
                last, direction = last + turned, step > 0
                step_so_far = step_so_far * (1 - turned) + step
                levels[np.uint64(last)], steps[np.uint64(last)] = level, step_so_far
    if levels[last] != level:
        last += 1
        levels[last], steps[last] = level, 0
    return last + 1
