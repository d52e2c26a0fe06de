"""The two rows of a binary table that disagree on the greatest weight.

Points of nearly equal weight share a word, so a population count times one typical weight
estimates 64 points at once, with a known error. Only pairs that can still win are weighed exactly.
For two samples there is no error at all.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from daexact import limits
from daexact._budget import progress
from daexact._exact.sorting import sort_column
from daexact._exact.vectors import Ints, magnitude
from daexact._jit import kernel, map_in_order, workers_for
from daexact.classes.bits import Bits, Scales, distinct, packed, transposed, unpacked

_MASS_BITS = 58
"""An estimate with its error adds up to 16 times the total mass, so it sees only leading bits."""
_FEW_ROWS = 24
_GIANTS = 12
_GIANT_RATIO = 2**20
_TILE_ROWS = 512
_WORDS_PER_TASK = 100_000_000


class Widest(NamedTuple):
    width: int
    first: int
    second: int


def widest_pair(bits: Bits, weights: Ints) -> Widest:
    """Return the greatest |weight on which two rows differ|, and two such rows."""
    pairs = math.comb(len(bits), 2)
    limits.TABLE_STEPS.enforce(pairs * len(weights), "The best pair of rows", "Give fewer rows.")
    if len(bits) > _FEW_ROWS and _sift.pays_off(pairs * bits.shape[1] // 4):
        return _PairSearch(bits, weights).run()
    scales, best = Scales(weights), Widest(0, 0, 0)
    for first in range(len(bits) - 1):
        widths = abs(scales.weigh(bits[first + 1 :] ^ bits[first]))
        if widths.max() > best.width:
            best = Widest(int(widths.max()), first, first + 1 + int(widths.argmax()))
    return best


class _Giants(NamedTuple):
    """A few points whose weights would drown all others, and are therefore looked up instead.

    Two rows gain `gains[patterns[first] ^ patterns[second]]` on them. Every gain has been moved
    towards 0 by up to `spared`, which keeps the winners ahead and lowers each of them by just that.
    """

    points: Ints
    patterns: Ints
    gains: Ints
    spared: int


def _giants(columns: Bits, weights: Ints, points: Ints, rows: int) -> _Giants:
    sizes, patterns = abs(weights[points]), np.zeros(rows, dtype=np.int64)
    mass = int(sizes.sum())
    heavy = np.argpartition(sizes, -min(_GIANTS, len(sizes)))[-_GIANTS:]
    rest = mass - int(sizes[heavy].sum()) + 1_000
    if mass < _GIANT_RATIO * rest:
        return _Giants(points[:0], patterns, np.zeros(1, dtype=np.int64), 0)
    gains = np.zeros(1, dtype=object)
    for place, point in enumerate(points[heavy]):
        patterns |= unpacked(columns[point], rows).astype(np.int64) << place
        gains = np.concatenate([gains, gains + int(weights[point])])
    present, occurs = np.unique(patterns), np.zeros(len(gains), dtype=bool)
    for pattern in present:
        occurs[present ^ pattern] = True
    gains[~occurs] = 0
    # The other points add at most `rest`, so a gain more than twice that from the top cannot win.
    spared = max(abs(gains).max() - 3 * rest, 0)
    gains = np.sign(gains) * np.maximum(abs(gains) - spared, 0)
    return _Giants(points[heavy], patterns, gains, spared)


class _PairSearch:
    def __init__(self, bits: Bits, weights: Ints) -> None:
        self._best = Widest(0, 0, 0)
        # Turning a column over changes no disagreement, and fewer ones mean smaller errors.
        columns = transposed(bits)[: len(weights)]
        full = packed(np.ones((1, len(bits)), dtype=bool))
        columns[2 * np.bitwise_count(columns).sum(axis=1) > len(bits)] ^= full
        points = np.flatnonzero(columns.any(axis=1) & (weights != 0))
        self._numbers = np.zeros(1, dtype=np.intp)
        if len(points) == 0:
            return
        self._giants = _giants(columns, weights, points, len(bits))
        weights = weights.copy()
        weights[self._giants.points] = 0
        mass = int(abs(weights[points]).sum()) + magnitude(self._giants.gains)
        self._shift = max(0, mass.bit_length() - _MASS_BITS)
        self._half_gains = (self._giants.gains >> (self._shift + 1)).astype(np.int64)
        leading = (weights[points] >> self._shift).astype(np.int64)
        by_weight = sort_column(leading).rows
        points, leading = points[by_weight], leading[by_weight]
        starts, self._typical, self._shifts = _words(leading, len(bits))
        lengths = np.diff(starts, append=len(points))
        places = np.arange(len(points)) + np.repeat(64 * np.arange(len(starts)) - starts, lengths)

        def laid_out(entries: Ints) -> Ints:
            result = np.zeros((64 * len(starts), *entries.shape[1:]), dtype=entries.dtype)
            result[places] = entries
            return result

        rows = transposed(laid_out(columns[points]))[: len(bits)]
        self._numbers = distinct(rows)
        self._rows, self._patterns = rows[self._numbers], self._giants.patterns[self._numbers]
        self._tiles = [
            np.ascontiguousarray(self._rows[start : start + _TILE_ROWS].T)
            for start in range(0, len(self._rows), _TILE_ROWS)
        ]
        self._scales = Scales(laid_out(weights[points]))
        # Two rows differ on the weight of each, less twice the weight they share. Only that last
        # part is estimated, and it is off by no more than either row's misses of one sign.
        self._own = Scales(laid_out(leading)).weigh(self._rows)
        misses = leading - np.repeat(self._typical << self._shifts, lengths)
        rounding = (len(points) if self._shift else 0) + (2 if len(self._giants.points) else 0)
        self._errors = np.full(len(self._rows), rounding)
        if misses.any():
            sides = (Scales(laid_out(np.maximum(sign * misses, 0))) for sign in (1, -1))
            self._errors += 2 * np.maximum(*(side.weigh(self._rows) for side in sides))

    def run(self) -> Widest:
        if (count := len(self._numbers)) == 1:
            return self._best
        words = self._rows.shape[1]
        step = max(1, min(_TILE_ROWS, _WORDS_PER_TASK // (words * min(count, _TILE_ROWS))))
        tasks = [
            (start, min(start + step, stop), tile)
            for tile, stop in enumerate(range(_TILE_ROWS, count + _TILE_ROWS, _TILE_ROWS))
            for start in range(0, min(stop, count), step)
        ]
        with progress("Comparing pairs of rows", len(tasks)) as advance:
            for found in map_in_order(
                self._examine, tasks, workers=workers_for(count**2 * words // 16)
            ):
                # A task prunes by earlier tasks' results alone, so the first widest pair wins.
                if found.width > self._best.width:
                    self._best = found
                advance(1)
        return self._best._replace(width=self._best.width + self._giants.spared)

    def _examine(self, task: tuple[int, int, int]) -> Widest:
        start, stop, tile = task
        survivors = np.empty(((stop - start) * _TILE_ROWS, 3), dtype=np.int64)
        found, floor = _sift(
            self._rows, start, min(stop, len(self._rows)), self._tiles[tile], tile * _TILE_ROWS,
            self._typical, self._shifts, self._own, self._errors, self._patterns, self._half_gains,
            self._best.width >> self._shift, survivors,
        )  # fmt: skip
        survivors = survivors[:found][survivors[:found, 2] >= floor]
        best, step = Widest(0, 0, 0), max(1, 100_000 // self._rows.shape[1])
        for begin in range(0, len(survivors), step):
            firsts, seconds, _ = survivors[begin : begin + step].T
            gains = self._giants.gains[self._patterns[firsts] ^ self._patterns[seconds]]
            widths = abs(self._scales.weigh(self._rows[firsts] ^ self._rows[seconds]) + gains)
            if (width := int(widths[index := widths.argmax()])) > best.width:
                best = Widest(width, *self._numbers[[firsts[index], seconds[index]]].tolist())
        return best


def _words(weights: Ints, rows: int) -> tuple[Ints, Ints, Ints]:
    """Divide rising weights into runs of up to 64; return starts, typical weights and their shifts.

    Any division gives the exact answer. This one splits the worst runs until their misses are small
    beside the chance spread of a pair's weight. The heaviest points are left out of that spread,
    since many pairs agree on all of them.
    """
    sizes = np.sort(np.abs(weights))[: -2 * rows.bit_length()].astype(np.float64)
    allowed = 1.5 * math.sqrt(np.square(sizes).sum())
    starts = np.arange(0, len(weights), 64)
    cheap = len(starts) + len(starts) // 32 + 2
    while True:
        lengths = np.diff(starts, append=len(weights))
        means = np.add.reduceat(weights, starts) // lengths
        misses = weights - np.repeat(means, lengths)
        errors = np.add.reduceat(np.abs(misses), starts)
        worst = np.flatnonzero(2 * errors > errors.max())
        if len(worst) == 0 or (errors.sum() <= allowed and len(starts) + len(worst) > cheap):
            # Vector units multiply 32-bit numbers quickest.
            shifts = np.maximum(np.frexp(means)[1].astype(np.int64) - 30, 0)
            return starts, (means >> shifts).astype(np.int32), shifts
        lighter = np.add.reduceat(misses <= 0, starts, dtype=np.int64)
        starts = np.sort(np.concatenate([starts, starts[worst] + lighter[worst]]))


@kernel
def _sift(
    rows: Bits,
    start: int,
    stop: int,
    tile: Bits,
    offset: int,
    typical: Ints,
    shifts: Ints,
    own: Ints,
    errors: Ints,
    patterns: Ints,
    half_gains: Ints,
    floor: int,
    survivors: Ints,
) -> tuple[int, int]:
    """List (row, later row of the tile, upper bound) for each pair that may beat all before it."""
    found, shared = 0, np.empty(tile.shape[1], dtype=np.int64)
    for first in range(start, stop):
        skipped = min(max(first + 1 - offset, 0), len(shared))
        sums = shared[skipped:]
        sums[:] = 0
        if len(half_gains) > 1:
            for other in range(len(sums)):
                sums[other] = -half_gains[patterns[first] ^ patterns[offset + skipped + other]]
        for word in range(len(tile)):
            ones, others = rows[first, word], tile[word, skipped:]
            weight, shift = np.int64(typical[word]), shifts[word]
            if ones and shift:
                for other in range(len(sums)):
                    sums[other] += weight * _count_ones(ones & others[other]) << shift
            elif ones:  # The same, a tenth quicker.
                for other in range(len(sums)):
                    sums[other] += weight * _count_ones(ones & others[other])
        rivals, own_first, error_first = own[offset + skipped :], own[first], errors[first]
        for other in range(len(sums)):
            estimate = abs(own_first + rivals[other] - 2 * sums[other])
            if estimate + error_first > floor:
                second = offset + skipped + other
                error = min(error_first, errors[second])
                if estimate + error > floor:
                    survivors[found, 0], survivors[found, 1] = first, second
                    survivors[found, 2] = estimate + error
                    found += 1
                    floor = max(floor, estimate - error)
    return found, floor


@kernel
def _count_ones(word: np.uint64) -> int:
    # LLVM recognises this loop, and vectorises it as a population count.
    count = 0
    while word:
        word &= word - np.uint64(1)
        count += 1
    return count
