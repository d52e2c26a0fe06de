"""Every sample of a domain, as the sums of some numbers over its draws."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from daexact._budget import counted_off, progress
from daexact._exact.coded import distinct
from daexact._exact.counting import count_vectors, vector_count
from daexact._exact.vectors import Ints, sized_for
from daexact.sampling.draws.arrays import LIMB_BITS, Indices, from_limbs, ragged
from daexact.sampling.draws.gains import Draws


@dataclass(frozen=True)
class SampleTable:
    """Samples in columns: `sums[:, i]` are those of sample i, and `weights[i]` its weight."""

    sums: Ints
    weights: Ints
    trail: Sequence[tuple[Indices, Indices]] = ()
    """For each cell but the last, each unfinished sample's parent and its count on that cell."""

    @classmethod
    def of(cls, draws: Draws, size: int, factor: int = 1) -> SampleTable:
        """List the samples of `size` draws, with the gains multiplied by `factor`."""
        gains = draws.gains.entries
        if draws.gains.is_rational:
            gains = sized_for(gains, draws.largest * size * factor)
        if draws.pays_to_cap(size):
            return cls._capped(draws, gains * factor, size)
        return cls._every(draws.masses, gains * factor, size)

    @classmethod
    def _capped(cls, draws: Draws, gains: Ints, size: int) -> SampleTable:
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
    def _every(cls, masses: Sequence[int], gains: Ints, size: int) -> SampleTable:
        """List every count vector."""
        sums, weights = np.zeros_like(gains[:, :1]), np.ones(1, dtype=object)
        left, trail, finished = np.array([size]), [], []
        with progress("Listing the samples", vector_count(size, len(masses))) as advance:
            for cell, mass in enumerate(masses):
                # A sample either puts all its remaining draws on this cell, or goes on unfinished.
                lefts, kinds = np.unique(left, return_inverse=True)
                powers = np.array([mass**count for count in lefts.tolist()], dtype=object)
                gain = gains[:, cell, None]
                finished.append((sums + gain * left.astype(gain.dtype), weights * powers[kinds]))
                advance(len(weights))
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

    def typed(self, dtype: np.dtype[np.generic] | type) -> SampleTable:
        return replace(self, sums=np.ascontiguousarray(self.sums, dtype=dtype))

    def limbs(self, bits: int = LIMB_BITS) -> Indices:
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


def joined(
    parts: Sequence[SampleTable], width: int, dtype: np.dtype[np.generic] | type
) -> SampleTable:
    """Return every combination of one sample from each part, the first part varying slowest."""
    if not parts:
        return SampleTable(np.zeros((width, 1), dtype=dtype), np.ones(1, dtype=object))
    whole = parts[0].typed(dtype)
    for part in parts[1:]:
        sums = whole.sums[:, :, None] + part.sums.astype(dtype)[:, None, :]
        weights = np.multiply.outer(whole.weights, part.weights)
        whole = SampleTable(sums.reshape(width, -1), weights.ravel())
    return whole


def each_sample(masses: Sequence[int], size: int) -> Iterator[tuple[tuple[int, ...], int]]:
    """Yield each count vector and its weight, for the routes that take one sample at a time."""
    count = vector_count(size, len(masses))
    return counted_off(count_vectors(masses, size), count, "Listing the samples")


def _ways(draws: int, mass: int) -> Iterator[int]:
    """Yield C(draws, j)·mass**j for each j below `draws`."""
    ways = 1
    for count in range(draws):
        yield ways
        ways = ways * (draws - count) * mass // (count + 1)
