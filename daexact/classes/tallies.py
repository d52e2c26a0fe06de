"""A sample's distinct values, and how often each occurs."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from daexact._exact.points import PointColumn
from daexact._exact.vectors import Ints
from daexact._jit import kernel

_PILOT_ROWS = 512
_MOST_SLOT_BITS = 16
_SCRAMBLER = np.uint64(0x9E3779B97F4A7C15)
"""2^64 over the golden ratio. The leading bits of a product with it depend on every bit."""


class ValueCounts(NamedTuple):
    """Values that never fall, and how many rows have each. Only 0.0 and -0.0 may both be listed."""

    levels: PointColumn
    counts: NDArray[np.unsignedinteger[Any]]


def as_words(sample: PointColumn) -> PointColumn:
    """Return values of at most 64 bits as float64, int64 or uint64: few types, few compilations.

    A narrow float is widened in binary, so narrow it back before anyone reads it.
    """
    kind = sample.dtype
    wide = "f8" if kind.kind == "f" else "i8" if np.can_cast(kind, np.int64) else "u8"
    return np.ascontiguousarray(sample, dtype=wide)


def by_sorting(sample: PointColumn) -> ValueCounts:
    values = np.sort(sample)
    is_first = np.ones(len(values) + 1, dtype=bool)
    np.not_equal(values[1:], values[:-1], out=is_first[1:-1])
    if is_first.all():
        return ValueCounts(values, is_first[1:].view(np.uint8))
    starts = is_first.nonzero()[0]
    return _tally(values[starts[:-1]], starts[1:] - starts[:-1])


def has_many_ties(sample: PointColumn) -> bool:
    """Guess from a few rows whether `by_hashing` will succeed."""
    pilot = sample[:: len(sample) // _PILOT_ROWS | 1]
    counts = by_sorting(pilot).counts
    # Chao's estimate of the values not yet seen. One heavy value among distinct ones is no help.
    once, twice = (int(np.count_nonzero(counts == times)) for times in (1, 2))
    return once * once < 2 * (twice + 1) * (1 << _MOST_SLOT_BITS >> 2) and once < len(pilot)


def by_hashing(sample: PointColumn) -> ValueCounts | None:
    """ValueCounts in one pass, unless there are too many distinct values for the cache."""
    values, bits = as_words(sample), min(_MOST_SLOT_BITS, len(sample).bit_length())
    most = 1 << bits >> 2
    keys = np.empty((1 << bits) + most, dtype=np.uint64)
    counts = np.zeros(len(keys), dtype=np.int64)
    if not _count_words(values.view(np.uint64), np.uint64(64 - bits), most, keys, counts):
        return None
    used = np.flatnonzero(counts > 0)
    levels = keys[used].view(values.dtype).astype(sample.dtype)
    rising = levels.argsort()
    return _tally(levels[rising], counts[used[rising]])


def _tally(levels: PointColumn, counts: Ints) -> ValueCounts:
    return ValueCounts(levels, counts.astype(np.min_scalar_type(counts.max())))


@kernel
def _count_words(
    words: NDArray[np.uint64], shift: np.uint64, most: int, keys: NDArray[np.uint64], counts: Ints
) -> bool:
    """Count words in a hash table. Give up past `most` different ones, or one detour a word."""
    # A detour passes only slots in use, so `most` spare ones at the end are enough.
    detours = len(words)
    for word in words:
        slot = np.multiply(word, _SCRAMBLER) >> shift
        while counts[slot] and keys[slot] != word:
            slot, detours = slot + np.uint64(1), detours - 1
        if counts[slot] == 0:
            keys[slot], most = word, most - 1
        if most < 0 or detours < 0:
            return False
        counts[slot] += 1
    return True
