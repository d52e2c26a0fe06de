"""Every sample of a domain, as the sums of some numbers over its draws."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import product

import numpy as np
from numpy.typing import NDArray

from daexact._exact.counting import vector_count
from daexact._exact.vectors import Ints, Rationals, magnitude, sized_for
from daexact.sampling.cells import Scaled
from daexact.sampling.costs import with_memory

Indices = NDArray[np.int64]
_LIMB_BITS = 32
_BEYOND_REACH = 2_000


@dataclass(frozen=True)
class Draws:
    """One domain's cells. A draw of cell c adds `gains[:, c]` to a sample's sums."""

    masses: list[int]
    gains: Scaled
    origins: Sequence[int]
    """For each cell, the first of the cells that were merged into it."""
    decisive: Sequence[int] = ()
    """The cells on which one draw counts for as much as many."""

    @classmethod
    def merged(cls, masses: Sequence[int], gains: Scaled) -> Draws:
        """Join the cells that add the same, since no sum tells them apart."""
        firsts: dict[object, int] = {}
        totals: dict[int, int] = {}
        for cell, (column, mass) in enumerate(zip(gains.entries.T, masses, strict=True)):
            key = tuple(column) if column.dtype == object else column.tobytes()
            first = firsts.setdefault(key if gains.is_rational else cell, cell)
            totals[first] = totals.get(first, 0) + mass
        divisor = math.gcd(*totals.values())
        kept = gains._replace(entries=gains.entries[:, list(totals)])
        return cls([mass // divisor for mass in totals.values()], kept, list(totals))

    @cached_property
    def largest(self) -> int:
        return max(magnitude(self.gains.entries), 1) if self.gains.is_rational else 1

    def rows(self, size: int) -> int:
        """Return about how many samples `Samples.of` lists."""
        return min(_vectors(size, len(self.masses)), self._capped_rows(size))

    def pays_to_cap(self, size: int) -> bool:
        return self._capped_rows(size) < _vectors(size, len(self.masses))

    def _capped_rows(self, size: int) -> int:
        return _vectors(size, len(self.masses) - len(self.decisive) + 1) << len(self.decisive)

    def bits(self, size: int) -> int:
        """Return about how long a sample's weight is."""
        return math.ceil(size * math.log2(sum(self.masses))) + 1


@dataclass(frozen=True)
class Samples:
    """Samples in columns: `sums[:, i]` are those of sample i, and `weights[i]` its weight."""

    sums: Ints
    weights: Ints
    trail: Sequence[tuple[Indices, Indices]] = ()
    """For each cell but the last, each unfinished sample's parent and its count on that cell."""

    @classmethod
    def of(cls, draws: Draws, size: int, factor: int = 1) -> Samples:
        """List the samples of `size` draws, with the gains multiplied by `factor`."""
        gains = draws.gains.entries
        if draws.gains.is_rational:
            gains = sized_for(gains, draws.largest * size * factor)
        if draws.pays_to_cap(size):
            return cls._capped(draws, gains * factor, size)
        return cls._every(draws.masses, gains * factor, size)

    @classmethod
    def _capped(cls, draws: Draws, gains: Ints, size: int) -> Samples:
        """Count each decisive cell at most once, and list just once the samples then alike."""
        # One more cell takes all the draws on decisive cells, and one more sum counts them.
        others = np.delete(np.arange(len(draws.masses)), draws.decisive)
        counting = np.zeros((len(gains) + 1, len(others) + 1), dtype=gains.dtype)
        counting[:-1, :-1], counting[-1, -1] = gains[:, others], 1
        rest = cls._every([*(draws.masses[cell] for cell in others), 1], counting, size)
        totals, kinds = np.unique(rest.sums[-1], return_inverse=True)
        masses, sums = np.zeros(1, dtype=object), np.zeros_like(gains[:, :1])
        for cell in draws.decisive:
            masses = np.concatenate([masses, masses + draws.masses[cell]])
            sums = np.hstack([sums, sums + gains[:, cell, None]])
        # By inclusion and exclusion, from the ways to stay within a set to the ways to cover it.
        ways = np.power.outer(masses, totals.astype(object))
        for bit in range(len(draws.decisive)):
            pairs = ways.reshape(-1, 2, len(totals) << bit)
            pairs[:, 1] -= pairs[:, 0]
        sets, columns = np.nonzero((ways != 0)[:, kinds])
        weights = rest.weights[columns] * ways[sets, kinds[columns]]
        return cls(rest.sums[:-1, columns] + sums[:, sets], weights)

    @classmethod
    def _every(cls, masses: Sequence[int], gains: Ints, size: int) -> Samples:
        """List every count vector."""
        sums, weights = np.zeros_like(gains[:, :1]), np.ones(1, dtype=object)
        left, trail, finished = np.array([size]), [], []
        for cell, mass in enumerate(masses):
            # A sample either puts all its remaining draws on this cell, or goes on unfinished.
            lefts, kinds = np.unique(left, return_inverse=True)
            powers = np.array([mass**count for count in lefts.tolist()], dtype=object)
            gain = gains[:, cell, None]
            finished.append((sums + gain * left.astype(gain.dtype), weights * powers[kinds]))
            if cell < len(masses) - 1:
                parents, counts = ragged(left)
                ways = np.array([w for top in lefts.tolist() for w in _ways(top, mass)], object)
                starts = (np.cumsum(lefts) - lefts)[kinds]
                weights = weights[parents] * ways[starts[parents] + counts]
                sums = sums[:, parents] + gain * counts.astype(gain.dtype)
                left = left[parents] - counts
                trail.append((parents, counts))
        all_sums, all_weights = zip(*finished, strict=True)
        return cls(np.concatenate(all_sums, axis=1), np.concatenate(all_weights), trail)

    def __len__(self) -> int:
        return len(self.weights)

    def counts(self, column: int, size: int) -> list[int]:
        """Return the count vector of one sample."""
        counts = [0] * (len(self.trail) + 1)
        last = 0
        for finishing in (1, *(len(parents) for parents, _ in self.trail)):
            if column < finishing:
                break
            column, last = column - finishing, last + 1
        for cell in reversed(range(last)):
            column, counts[cell] = (int(part[column]) for part in self.trail[cell])
        counts[last] = size - sum(counts)
        return counts

    def typed(self, dtype: np.dtype[np.generic] | type) -> Samples:
        return replace(self, sums=np.ascontiguousarray(self.sums, dtype=dtype))

    def limbs(self, bits: int = _LIMB_BITS) -> Indices:
        """Return the weights in base 2**bits, lowest digit in the first row. `bits` is 16 or 32."""
        digits = -(-int(self.weights.max()).bit_length() // bits)
        packed = b"".join([w.to_bytes(digits * bits // 8, "little") for w in self.weights])
        return np.frombuffer(packed, f"<u{bits // 8}").reshape(-1, digits).T.astype(np.int64, "C")

    @cached_property
    def _running(self) -> Indices:
        # Memory keeps the samples far below 2**30, so sums of 32-bit limbs cannot wrap.
        return np.pad(self.limbs(), ((0, 0), (1, 0))).cumsum(axis=1)

    def weigh(self, labels: Ints, count: int, start: int) -> tuple[Indices, Indices, Ints]:
        """Total the weights by label, in each row of `labels`, which begins at sample `start`.

        Labels lie below `count`. Return the rows, labels and totals that are not zero.
        """
        width, flat = labels.shape[1], labels.ravel()
        # Neighbours mostly share a label, so whole runs are weighed, by running sums.
        begins = np.ones(len(flat) + 1, dtype=bool)
        np.not_equal(flat[1:], flat[:-1], out=begins[1:-1])
        begins[::width] = True
        edges = np.flatnonzero(begins)
        rows = edges[:-1] // width
        low = edges[:-1] - rows * width + start
        high = low + np.diff(edges)
        keys, slots = distinct(rows * count + flat[edges[:-1]], len(labels) * count)
        totals = np.zeros((len(self._running), len(keys)), dtype=np.int64)
        for total, running in zip(totals, self._running, strict=True):
            np.add.at(total, slots, running[high] - running[low])
        return keys // count, keys % count, from_limbs(totals)


def joined(parts: Sequence[Samples], width: int, dtype: np.dtype[np.generic] | type) -> Samples:
    """Return every combination of one sample from each part, the first part varying slowest."""
    if not parts:
        return Samples(np.zeros((width, 1), dtype=dtype), np.ones(1, dtype=object))
    whole = parts[0].typed(dtype)
    for part in parts[1:]:
        sums = whole.sums[:, :, None] + part.sums.astype(dtype)[:, None, :]
        weights = np.multiply.outer(whole.weights, part.weights)
        whole = Samples(sums.reshape(width, -1), weights.ravel())
    return whole


def halves(rows: Sequence[int], outer_first: bool = False) -> tuple[list[int], list[int]]:
    """Split domains with so many samples into an outer and an inner group, the inner the larger."""
    outer, inner = [0] if outer_first else [], list[int]()
    for index in sorted(range(len(outer), len(rows)), key=lambda index: -rows[index]):
        is_short = math.prod(rows[i] for i in inner) ** 2 <= math.prod(rows)
        (inner if is_short else outer).append(index)
    return outer, inner


def listing_cost(groups: Sequence[Sequence[tuple[Draws, int]]], further: int) -> int:
    """Return the cost of listing each group's samples, and of `further` operations after that."""
    work = memory = 0
    for group in groups:
        rows = math.prod(draws.rows(size) for draws, size in group)
        limbs = sum(draws.bits(size) for draws, size in group) // _LIMB_BITS + 1
        width = max((len(d.gains.entries) * slowness(d, size) for d, size in group), default=0)
        work += rows * (400 + 15 * width + 30 * limbs + limbs**2 // 8)
        memory += rows * (100 + 24 * min(width, 10 * _width(group)) + 30 * limbs)
    return with_memory(work + further, memory)


def one_by_one_cost(sized: Sequence[tuple[Draws, int]], each: int) -> int:
    """Return the cost of so many operations on every combination of whole count vectors."""
    rows = [draws.rows(size) for draws, size in sized]
    limbs = sum(draws.bits(size) for draws, size in sized) // _LIMB_BITS
    cells = sum(len(draws.masses) for draws, _ in sized)
    memory = sum(rows) * (200 + 8 * cells + 4 * limbs)
    return with_memory(math.prod(rows) * (each + limbs**2 // 8), memory)


def slowness(draws: Draws, factor: int) -> int:
    """Return how many times slower than int64 it is to compute with these gains times `factor`."""
    if not draws.gains.is_rational:
        return 100_000
    return 1 if sized_for(np.zeros(0), draws.largest * factor).dtype != object else 40


def whole_factors(
    draws: Sequence[Draws], weights: Sequence[Fraction], sizes: Sequence[int]
) -> tuple[list[int], Fraction]:
    """Write Σ weight·(mean gain) as unit·Σ factor·(sum of entries), with least whole factors."""
    parts = zip(draws, weights, sizes, strict=True)
    shares = Rationals.of([weight / (size * each.gains.scale) for each, weight, size in parts])
    tops = shares.numerators.tolist()
    divisor = math.gcd(*tops)
    return [top // divisor for top in tops], Fraction(divisor, shares.denominator)


def blocks(lengths: Sequence[int], most: int) -> Iterator[tuple[slice, ...]]:
    """Cut a grid into boxes of about `most` entries, as long as possible along the last axes."""
    cuts: list[list[slice]] = []
    for length in reversed(lengths):
        step = max(1, min(length, most))
        cuts.insert(0, [slice(at, min(at + step, length)) for at in range(0, length, step)])
        most //= step
    return product(*cuts)


def ragged(lengths: Indices) -> tuple[Indices, Indices]:
    """Return every (i, j) with j < lengths[i], in order."""
    owners = np.repeat(np.arange(len(lengths)), lengths)
    return owners, np.arange(len(owners)) - (np.cumsum(lengths) - lengths)[owners]


def distinct(keys: Ints, bound: int) -> tuple[Indices, Indices]:
    """Return the distinct keys, which lie in [0, bound), and each key's place among them."""
    if bound > 8 * keys.size + 1_000 or keys.dtype == object:
        found, places = np.unique(keys, return_inverse=True)
        return found, places.reshape(keys.shape)
    is_present = np.zeros(bound, dtype=bool)
    is_present[keys] = True
    return np.flatnonzero(is_present), (np.cumsum(is_present) - 1)[keys]


def from_limbs(limbs: Ints, bits: int = _LIMB_BITS) -> Ints:
    """Return Σ limbs[i]·2**(bits·i), as Python integers."""
    if len(limbs) == 1:
        return np.asarray(limbs[0].astype(object))
    half = len(limbs) // 2
    low, high = from_limbs(limbs[:half], bits), from_limbs(limbs[half:], bits)
    return np.asarray(low + (high << bits * half))


def _vectors(draws: int, cells: int) -> int:
    """Return how many count vectors there are or, if that is astronomical, a lower bound."""
    if min(draws, cells - 1) > _BEYOND_REACH:
        return 1 << _BEYOND_REACH
    return vector_count(draws, cells)


def _width(group: Sequence[tuple[Draws, int]]) -> int:
    return max((len(draws.gains.entries) for draws, _ in group), default=0)


def _ways(draws: int, mass: int) -> Iterator[int]:
    """Yield C(draws, j)·mass**j for each j below `draws`."""
    ways = 1
    for count in range(draws):
        yield ways
        ways = ways * (draws - count) * mass // (count + 1)
