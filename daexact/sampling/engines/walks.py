"""Weighing the samples whose walk stays above its floors, by a dynamic programme.

A state is how many draws of each term are used, and the height reached. Its value is the sum of
Π mass**count / count! over the ways to reach it, modulo several primes. A state that the draws
still to come cannot bring down is safe, and forgets its height.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from daexact._budget import checkpoint, progress
from daexact._exact.coded import distinct
from daexact._exact.vectors import Ints, sized_for
from daexact._jit import kernel, map_in_order
from daexact.sampling import costs
from daexact.sampling.draws.arrays import Indices, ragged
from daexact.sampling.draws.gains import SampleSum, total_weight
from daexact.sampling.engines.chain import Move, Walk, Wins
from daexact.sampling.engines.residues import Residues, Words

_PRODUCTS_PER_CALL = 100_000_000


class _States(NamedTuple):
    """The first `safe` states are the safe ones. `used` holds all the terms' counts in one."""

    used: Indices
    heights: Ints
    values: NDArray[np.int32]
    safe: int


class Walker:
    """Walks that start with weight 1 at each of the heights 0 to `starts` - 1."""

    def __init__(self, terms: Sequence[SampleSum], starts: int = 1) -> None:
        self.terms, self.starts = terms, starts
        self.sizes = [term.size for term in terms]
        self.total = total_weight(terms)
        self.residues = Residues(self.total * starts, max(self.sizes))
        self.strides = [math.prod(n + 1 for n in self.sizes[:i]) for i in range(len(terms))]
        self.span = math.prod(size + 1 for size in self.sizes)
        self.reach = starts + 4 * sum(t.draws.largest * t.size * t.factor for t in terms)
        self._is_long = False

    def weights(self, pairs: Wins, cost: int) -> list[int]:
        """For each pair of walks, weigh the samples that lie on the two and pass both."""
        wanted = list(dict.fromkeys(pair for pair in pairs if pair))
        self._is_long = cost > costs.LONG_WALK
        if self._is_long:  # Compile in this thread, where Ctrl-C is heard.
            nothing, rows = np.zeros(0, dtype=np.int64), np.zeros((0, 0), dtype=np.int32)
            _spread(rows, nothing, nothing, nothing, nothing, nothing, rows, nothing, rows)
        found = {}
        with progress("Following the empirical risk", len(wanted)) as advance:
            results = map_in_order(self._weight, wanted, workers=None if self._is_long else 1)
            for pair, weight in zip(wanted, results, strict=True):
                found[pair] = weight
                advance(1)
        return [found[pair] if pair else 0 for pair in pairs]

    def example(self, walks: tuple[Walk, Walk]) -> list[list[int]]:
        """Return each term's counts in one sample that passes both walks. There must be one."""
        trails: tuple[list[tuple[Indices, Indices]], ...] = ([], [])
        ends = [self._follow(walk, trail).used for walk, trail in zip(walks, trails, strict=True)]
        _, *rows = np.intersect1d(ends[0], self.span - 1 - ends[1], return_indices=True)
        counts = [[0] * len(term.draws.masses) for term in self.terms]
        for walk, trail, matches in zip(walks, trails, rows, strict=True):
            row = matches[0]
            for step, (parents, added) in reversed(list(zip(walk, trail, strict=True))):
                counts[step.term][step.cell] += int(added[row])
                row = parents[row]
        return counts

    def _weight(self, walks: tuple[Walk, Walk]) -> int:
        first, second = map(self._follow, walks)
        # The second walk takes exactly the draws that the first leaves.
        _, here, there = np.intersect1d(
            first.used, self.span - 1 - second.used, return_indices=True
        )
        primes = self.residues.primes
        products = first.values[here].astype(np.int64) * second.values[there] % primes
        return self.residues.recovered(products.sum(axis=0) % primes, self.sizes)

    def _follow(self, walk: Walk, trail: list[tuple[Indices, Indices]] | None = None) -> _States:
        heights = sized_for(np.arange(self.starts), 2 * self.reach * self.span)
        values = np.ones((self.starts, len(self.residues.primes)), dtype=np.int32)
        states = _States(np.zeros(self.starts, dtype=np.int64), heights, values, 0)
        # What still lies ahead after each step: each term's steepest fall, and the highest floor.
        ahead = [([0] * len(self.terms), 0)]
        for step in walk[:0:-1]:
            falls = list(ahead[-1][0])
            falls[step.term] = max(falls[step.term], -step.rise * self.terms[step.term].factor)
            ahead.append((falls, max(ahead[-1][1], step.floor)))
        with progress("Adding up the draws", len(walk)) as advance:
            for step, (falls, floor) in zip(walk, reversed(ahead), strict=False):
                states = self._advance(states, step, falls, floor, trail, advance)
        return states

    def _advance(
        self,
        states: _States,
        step: Move,
        falls: list[int],
        floor_ahead: int,
        trail: list[tuple[Indices, Indices]] | None,
        advance: Callable[[float], None],
    ) -> _States:
        checkpoint()
        size, stride = self.sizes[step.term], self.strides[step.term]
        rise, dtype = step.rise * self.terms[step.term].factor, states.heights.dtype
        # Further draws move a state along a line. Name the line by where it would have no draws.
        counts = states.used // stride % (size + 1)
        bases = states.heights - counts.astype(dtype) * rise
        bases[: states.safe] = self.reach
        others = states.used - counts * stride
        keys = bases * self.span + others.astype(dtype)
        order = np.lexsort((counts, keys))
        checkpoint()
        keys, counts = keys[order], counts[order]
        firsts = np.flatnonzero(
            np.concatenate([np.ones(len(keys[:1]), bool), keys[1:] != keys[:-1]])
        )
        bases, others, lows = bases[order[firsts]], others[order[firsts]], counts[firsts]
        highs = np.full(len(firsts), size)
        if rise < 0:
            highs = np.clip((bases - step.floor) // -rise, -1, size).astype(np.int64)
        lengths = np.maximum(highs - lows + 1, 0)
        lines, added = ragged(lengths)
        reached = lows[lines] + added
        used = others[lines] + reached * stride
        heights = bases[lines] + reached.astype(dtype) * rise
        checkpoint()

        # Safe lines start at `reach`, so high that they stay safe.
        margins = np.full(self.span, floor_ahead, dtype=dtype)
        for fall, each_stride, each_size in zip(falls, self.strides, self.sizes, strict=True):
            left = each_size - np.arange(self.span) // each_stride % (each_size + 1)
            margins += left.astype(dtype) * fall
        is_safe = heights >= np.maximum(margins, step.floor)[used]
        live = np.flatnonzero(~is_safe & (heights >= step.floor))
        safe_used, places = distinct(used[is_safe], self.span)
        safe = len(safe_used)
        targets = np.full(len(used), -1)
        targets[is_safe], targets[live] = places, np.arange(safe, safe + len(live))
        if trail is not None:
            slots = np.empty(safe + len(live), dtype=np.int64)
            slots[targets[targets >= 0]] = np.flatnonzero(targets >= 0)
            trail.append((order[firsts][lines[slots]], added[slots]))

        primes = self.residues.primes
        values = np.zeros((safe + len(live), len(primes)), dtype=np.int32)
        terms = self.residues.exponential_terms(step.mass, size).astype(np.int32)
        inputs = np.append(firsts, len(keys))
        longest = int(np.diff(inputs).max(initial=1))
        products = int(lengths @ np.diff(inputs)) * len(primes)
        spread = _spread if self._is_long else _spread.costing(products)
        chunk = max(1, _PRODUCTS_PER_CALL // ((longest + 5) * len(primes)))
        sources = states.values[order], counts, inputs
        for start in range(0, len(targets), chunk):
            part = slice(start, start + chunk)
            spread(*sources, lines[part], reached[part], targets[part], terms, primes, values)
            advance(len(lines[part]) / len(lines))
        new_heights = np.concatenate([np.zeros(safe, dtype=dtype), heights[live]])
        return _States(np.concatenate([safe_used, used[live]]), new_heights, values, safe)


@kernel
def _spread(
    old: NDArray[np.int32],
    counts: Indices,
    inputs: Indices,
    lines: Indices,
    reached: Indices,
    targets: Indices,
    terms: NDArray[np.int32],
    primes: Words,
    new: NDArray[np.int32],
) -> None:
    # A line has at most draws + 1 states, and `prime_bits` lets that many products, and one more
    # residue, add up in int64.
    total = np.zeros(len(primes), dtype=np.int64)
    for slot in range(len(targets)):
        target = targets[slot]
        if target < 0:
            continue
        for p in range(len(primes)):
            total[p] = new[target, p]
        for state in range(inputs[lines[slot]], inputs[lines[slot] + 1]):
            added = reached[slot] - counts[state]
            if added < 0:
                break
            for p in range(len(primes)):
                total[p] += np.int64(old[state, p]) * np.int64(terms[added, p])
        for p in range(len(primes)):
            new[target, p] = total[p] % primes[p]
