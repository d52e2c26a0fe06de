"""Two large samples on a line, condensed to the few cuts where a divergence can be attained.

The walk is the target's mass less the source's at or below each cut. Thresholds and intervals
maximise an alternating sum of its heights at a few cuts, their ends. Counting rows in buckets
bounds the walk without sorting, and only the buckets that can hold an end are sorted and merged.
Where buckets would be crowded, both samples are sorted and then divided into even blocks instead.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from daexact._exact.points import PointColumn
from daexact._exact.vectors import INT64_ROOM, Ints
from daexact._jit import kernel, on_both
from daexact.classes.peaks import are_equal, leads, peak_steps
from daexact.classes.tallies import as_words

_MOST_ENDS = 64
_MOST_BUCKETS = 1 << 18
_PILOT_ROWS = 256
_WORTH_A_KERNEL = 2_000
_ROWS_PER_STEP = 8
"""Sorting this many rows with NumPy takes about as long as one interpreted step of a kernel."""
_STEPS_PER_CALL = 49_000
"""Loading Numba takes longer than any one pair of samples, so only repeated calls pay for it."""


class _Shortlist(NamedTuple):
    """Each sample's sorted values, its rows in each block, and the blocks that can hold an end."""

    values: list[PointColumn]
    counts: list[Ints]
    kept: NDArray[np.bool_]
    has_every_block: bool


def is_worth_bucketing(rows: int, ends: int, scale: int) -> bool:
    """Say whether `promising_steps` is safe and quick, for masses over the denominator `scale`."""
    fits = ends <= _MOST_ENDS and ends * scale < INT64_ROOM
    steps = min(rows // _ROWS_PER_STEP, _STEPS_PER_CALL)
    # More than two ends have no quick way round: every row would be merged.
    return fits and _merge.pays_off(steps if ends <= 2 else max(steps, rows // 40))


def quickest_leads(target: PointColumn, source: PointColumn, up: int, down: int) -> tuple[int, int]:
    """Return `leads`, by a kernel once larger samples have paid for compiling."""
    if len(target) < _WORTH_A_KERNEL or target.dtype != np.float64 or not _lead.pays_off(0):
        return leads(target, source, up, down)
    return _lead(target, source, up, down), _lead(source, target, down, up)


def promising_steps(
    samples: Sequence[PointColumn], up: int, down: int, ends: int
) -> tuple[PointColumn, Ints]:
    """Return rising values that include every end needed, and the walk's step to each."""
    # A sample against its copy, in any order, rules nothing out, yet needs no search.
    search = _Shortlister(samples, up, down, ends)
    shortlist = None
    if not are_equal(*samples) and (shortlist := search.by_buckets()) is None:
        if ends <= 2:
            return peak_steps(samples, up, down)
        shortlist = search.by_blocks()
    if shortlist is None:
        levels = np.unique([samples[0].min(), samples[0].max()])
        return levels, np.zeros(len(levels), dtype=np.int64)
    values, counts, kept, has_every_block = shortlist
    room = int(counts[0] @ kept + counts[1] @ kept)
    levels, steps = np.empty(room, dtype=values[0].dtype), np.empty(room, dtype=np.int64)
    turns = _merge(
        values[0], values[1], counts[0], counts[1], kept, has_every_block, up, down, levels, steps
    )
    return levels[:turns].astype(samples[0].dtype), steps[:turns]


class _Shortlister:
    def __init__(self, samples: Sequence[PointColumn], up: int, down: int, ends: int) -> None:
        self._samples = list(map(as_words, samples))
        self._up, self._down, self._ends = up, down, ends
        self._rows = len(samples[0]) + len(samples[1])
        # The walk wanders by about √rows, and each end is uncertain by the rows in one block.
        self._blocks = min(5 * ends * math.isqrt(self._rows), self._rows // 8 + 1, _MOST_BUCKETS)

    def _promising(self, counts: list[Ints]) -> NDArray[np.bool_]:
        kept = np.zeros(len(counts[0]), dtype=bool)
        _mark_promising(counts[0] * self._up, counts[1] * self._down, self._ends, kept)
        # The lowest and the highest value give the constant functions their thresholds.
        occupied = (counts[0] | counts[1]) > 0
        kept[[occupied.argmax(), -1 - occupied[::-1].argmax()]] = True
        return kept

    @np.errstate(under="ignore")
    def by_buckets(self) -> _Shortlist | None:
        """Shortlist without sorting, unless buckets are crowded or rule out too little."""
        strided = [sample[:: len(sample) // _PILOT_ROWS | 1] for sample in self._samples]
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
            buckets = np.empty(len(self._samples[side]), dtype=np.uint32)
            counts = np.zeros(2 * half + 1, dtype=np.int64)
            _count(self._samples[side], 2 * centre, 2 * spread, half, buckets, counts)
            return buckets, counts

        def gather(side: int) -> PointColumn:
            chosen = np.empty(counts[side] @ kept + 1, dtype=self._samples[side].dtype)
            _gather(self._samples[side], buckets[side], kept, chosen)
            chosen[:-1].sort()
            return chosen[:-1]

        buckets, counts = map(list, zip(*on_both(count, range(2), self._rows), strict=True))
        kept = self._promising(counts)
        if (counts[0] + counts[1]) @ kept > self._rows * 3 // 4:
            return None
        values = on_both(gather, range(2), self._rows)
        return _Shortlist(values, counts, kept, has_every_block=False)

    def by_blocks(self) -> _Shortlist | None:
        """Shortlist by sorting, unless that shows the samples to be equal."""
        values: list[PointColumn] = on_both(np.sort, self._samples, self._rows)
        if are_equal(*values):
            return None
        stride = self._rows // (2 * self._blocks) + 1
        counts = np.zeros((2, self._rows // stride + 2), dtype=np.int64)
        blocks = _count_blocks(values[0], values[1], stride, counts[0], counts[1])
        by_side = list(counts[:, :blocks])
        return _Shortlist(values, by_side, self._promising(by_side), has_every_block=True)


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
def _count_blocks(
    target: PointColumn, source: PointColumn, stride: int, targets: Ints, sources: Ints
) -> int:
    """Divide two sorted samples at common values, into blocks of `stride` rows or more."""
    i = j = blocks = 0
    while i < len(target) or j < len(source):
        if i + stride <= len(target) and j + stride <= len(source):
            level = min(target[i + stride - 1], source[j + stride - 1])
        elif i + stride <= len(target):
            level = target[i + stride - 1]
        elif j + stride <= len(source):
            level = source[j + stride - 1]
        else:
            level = max(target[-1], source[-1])
        targets[blocks], sources[blocks] = _past(target, i, level) - i, _past(source, j, level) - j
        i, j, blocks = i + targets[blocks], j + sources[blocks], blocks + 1
    return blocks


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
def _mark_promising(rises: Ints, falls: Ints, ends: int, kept: NDArray[np.bool_]) -> None:
    """Mark the blocks that can hold an end of a best choice, given each sample's mass in them."""
    # A sum has at most `ends` heights, each within the common denominator, so the caller bounds it.
    blocks, attained = len(rises), 0
    after = np.empty(blocks, dtype=np.int64)
    height = 0
    for block in range(blocks):
        height += rises[block] - falls[block]
        after[block] = height
    leads, hopes = np.zeros((ends + 1, blocks), dtype=np.int64), np.zeros(blocks, dtype=np.int64)
    for first_sign in (1, -1):
        # Forwards: what the ends so far gain for certain, at the blocks' edges, and at the most.
        certain = np.zeros(blocks, dtype=np.int64)
        for end in range(ends):
            sign = first_sign if end % 2 == 0 else -first_sign
            slack, best, most = falls if sign > 0 else rises, -(2**62), -(2**62)
            for block in range(blocks):
                best = max(best, certain[block] + sign * after[block])
                most = max(most, leads[end, block] + sign * after[block] + slack[block])
                certain[block], leads[end + 1, block] = best, most
        attained = max(attained, certain[-1])
        later = np.zeros(blocks, dtype=np.int64)
        for end in range(ends - 1, -1, -1):
            sign = first_sign if end % 2 == 0 else -first_sign
            slack, most = falls if sign > 0 else rises, -(2**62)
            for behind in range(blocks):
                place = np.uint64(blocks - 1 - behind)
                onward = later[place] + sign * after[place] + slack[place]
                hopes[place] = max(hopes[place], leads[end, place] + onward)
                later[place] = most = max(most, onward)
    for block in range(blocks):
        kept[block] = hopes[block] >= attained


@kernel
def _merge(
    target: PointColumn,
    source: PointColumn,
    targets: Ints,
    sources: Ints,
    kept: NDArray[np.bool_],
    has_every_block: bool,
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
            if has_every_block:
                start_i, start_j = start_i + rows_i, start_j + rows_j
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
