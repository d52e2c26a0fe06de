"""The pair of cuts, on any two features, whose signs best agree with the weights.

Give a point the sign -1 if it is at or below a cut and +1 otherwise. The agreement of two cuts is
|Σ weight × sign × sign|. Each feature is divided into strips of about equal mass, and the agreement
where strips meet bounds it inside them. A segment tree then sweeps the strips that can still win.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from daexact import limits
from daexact._budget import checkpoint, progress
from daexact._exact.vectors import Ints
from daexact._jit import kernel, map_in_order, workers_for
from daexact.classes.line import Line, compact, summing_type
from daexact.classes.wide import FewCuts, is_wide

_MASS_BITS = 59
"""The filter adds up to six times the total mass, so it sees only this many leading bits."""
_STEPS_PER_TASK = 20_000_000
_CUTS_PER_CALL = 1 << 18

_Others: TypeAlias = "slice | Ints"


class Crossing(NamedTuple):
    """A cut on the first feature, and the agreement it reaches with some cut on the second."""

    agreement: int
    first: int
    cut: int
    second: int


class _Strips(NamedTuple):
    """By feature: how many strips there are, each point's strip, and the facts of each strip."""

    counts: Ints
    weights: Ints
    """The weights in that feature's order."""
    of_point: Ints
    last_cut: Ints
    passed: Ints
    total: Ints
    mass: Ints
    slack: Ints
    """A strip's mass if it has cuts inside it, else 0."""


def best_crossing(
    lines: Sequence[Line], weights: Ints, *, beating: int, same_feature: bool
) -> Crossing | None:
    """Return the first crossing of greatest agreement, if that is more than `beating`.

    The weights may be `compact`.
    """
    pairs = math.comb(len(lines) + same_feature, 2)
    if pairs == 0 or beating == (mass := int(abs(weights).sum())):
        return None
    steps = pairs * len(weights)
    limits.STUMP_STEPS.enforce(steps, "The best pair of stumps", "Choose fewer columns or rows.")
    search, workers = _CrossingSearch(lines, weights, mass, beating), workers_for(steps)
    hopeful: list[tuple[int, int, int]] = []
    with progress("Bounding pairs of features", pairs) as advance:
        tasks = search.tasks(same_feature)
        for done, found in map_in_order(search.screen, tasks, workers=workers):
            hopeful += found
            advance(done)
    hopeful = [pair for pair in hopeful if pair[0] >= search.floor]
    best = None
    with progress("Sweeping pairs of features", len(hopeful)) as advance:
        # `beating` rises as results arrive, which spares the later pairs that can at best tie.
        unbeaten = (pair[1:] for pair in hopeful if search.at_most(pair[0]) > beating)
        for crossing in map_in_order(search.examine, unbeaten, workers=workers):
            if crossing is not None and crossing.agreement > beating:
                best, beating = crossing, crossing.agreement
            advance(1)
    return best


class _CrossingSearch:
    """Works on the weights' leading bits. A crossing that scores under `floor` there cannot win.

    Threads raise `floor` in any order, but it never shuts out a winner, so the result is fixed.
    """

    def __init__(self, lines: Sequence[Line], weights: Ints, mass: int, beating: int) -> None:
        self._lines, self._weights = lines, weights
        self._shift = max(0, mass.bit_length() - _MASS_BITS)
        leading = weights
        if self._shift or weights.dtype == object:
            leading = compact((weights >> self._shift).astype(np.int64))
        self._error = len(weights) if self._shift else 0
        self.floor = ((beating + 1) >> self._shift) - self._error
        self._strips = _divided(lines, leading)
        self._few_cuts = FewCuts(lines, weights) if is_wide(lines, mass) else None
        self._numbers, self._slacks = np.arange(len(lines)), self._strips.slack.max(axis=1)

    def at_most(self, score: int) -> int:
        return (score + self._error) << self._shift

    def tasks(self, same_feature: bool) -> Iterator[tuple[int, int, int]]:
        features, step = len(self._lines), max(1, _STEPS_PER_TASK // len(self._weights))
        for first in range(features):
            for start in range(first + (not same_feature), features, step):
                yield first, start, min(start + step, features)

    def screen(self, task: tuple[int, int, int]) -> tuple[int, list[tuple[int, int, int]]]:
        """Return how many pairs of features were bounded, and (bound, first, second) for some."""
        first, start, stop = task
        others: _Others = slice(start, stop)
        if self._few_cuts:
            others = start + np.flatnonzero(self._few_cuts.bounds(*task) >= self.floor)
        tops, seconds = self._bounds(first, others).max(axis=1), self._numbers[others]
        hopeful = np.flatnonzero(tops >= self.floor).tolist()
        return stop - start, [(int(tops[place]), first, int(seconds[place])) for place in hopeful]

    def _bounds(self, first: int, others: _Others) -> Ints:
        """Bound the score in each strip of one feature, against each of some others."""
        rows, strips = self._lines[first].rows, self._strips
        bounds = np.empty((len(self._numbers[others]), strips.counts[first]), dtype=np.int64)
        floor = _bound_strips.costing(8 * len(rows) * len(bounds))(
            rows, strips.weights[first], strips.passed[first], strips.mass[first],
            strips.slack[first], strips.counts[others], strips.of_point[others],
            strips.total[others], self._slacks[others],
            self.floor, 2 * self._error, bounds,
        )  # fmt: skip
        self.floor = max(self.floor, int(floor))
        return bounds

    def _hopeful_cuts(self, feature: int, other: int) -> Ints:
        checkpoint()
        [bounds] = self._bounds(feature, slice(other, other + 1))
        lengths = np.diff(self._strips.last_cut[feature, : len(bounds)], prepend=0)
        return np.flatnonzero(np.repeat(bounds >= self.floor, lengths)) + 1

    def examine(self, features: tuple[int, int]) -> Crossing | None:
        first, second = features
        cuts = self._hopeful_cuts(first, second)
        if len(cuts) == 0 or len(rivals := self._hopeful_cuts(second, first)) == 0:
            return None
        lines = self._lines[first], self._lines[second]
        scores = _agreements(*lines, cuts, rivals, self._strips.weights[first])
        self.floor = max(self.floor, int(scores.max()) - 2 * self._error)
        if scores.max() < (floor := self.floor):
            return None
        if self._shift:
            cuts = cuts[scores >= floor]
            scores = _agreements(*lines, cuts, rivals, self._weights[lines[0].rows])
        return Crossing(int(scores.max()), first, int(cuts[scores.argmax()]), second)


def _divided(lines: Sequence[Line], weights: Ints) -> _Strips:
    # Chance agreement grows as √n, so strips of about √n / 4 points are narrow enough to prune.
    wanted = min(4 * math.isqrt(len(weights)), len(weights) // 4 + 1, 32_000)
    quota = int(abs(weights).sum()) // wanted + 1
    # A strip ends only where it and the next value together pass the quota.
    facts = np.zeros((5, len(lines), 2 * wanted + 1), dtype=np.int64)
    of_point = np.empty((len(lines), len(weights)), dtype=np.uint16)
    in_order = np.empty(of_point.shape, dtype=weights.dtype)
    run = _divide.costing(4 * of_point.size)

    def divide(j: int) -> int:
        line, passed = lines[j], facts[1, j]
        in_order[j] = weights[line.rows]
        count = run(line.passed, in_order[j], quota, *facts[:, j])
        lengths = np.diff(passed[:count], prepend=0)
        of_point[j][line.rows] = np.repeat(np.arange(count, dtype=np.uint16), lengths)
        return count

    counts = map_in_order(divide, range(len(lines)), workers=workers_for(of_point.size))
    return _Strips(np.array(list(counts)), in_order, of_point, *facts)


def _agreements(line: Line, other: Line, cuts: Ints, rivals: Ints, weights: Ints) -> Ints:
    """Return each cut's best agreement with one of the rival cuts, which lie on the other line.

    The weights are in the first line's order.
    """
    # A leaf holds the points between neighbouring rivals; the last one holds those above them all.
    size = 1 << len(rivals).bit_length()
    lengths = np.diff(other.passed[rivals], prepend=0, append=len(weights))
    leaf_of = np.empty(len(weights), dtype=np.uint32)
    leaf_of[other.rows] = np.repeat(np.arange(size, size + len(lengths), dtype=np.uint32), lengths)
    tree: Ints = np.zeros((2 * size, 3), dtype=summing_type(weights))
    checkpoint()
    leaves, passed = leaf_of[line.rows], line.passed[cuts]
    scores = np.empty(len(cuts), dtype=tree.dtype)
    run = _sweep.costing((len(weights) + len(cuts)) * size.bit_length())
    step = max(1, _CUTS_PER_CALL // (64 if weights.dtype == object else 1))
    for start in range(0, len(cuts), step):
        checkpoint()
        part, flipped = slice(start, start + step), int(passed[start - 1]) if start else 0
        run(tree, leaves, weights, flipped, passed[part], scores[part])
    return scores


@kernel
def _divide(
    bounds: Ints,
    weights: Ints,
    quota: int,
    last_cut: Ints,
    passed: Ints,
    total: Ints,
    mass: Ints,
    slack: Ints,
) -> int:
    """Gather sorted points into strips, each one a single value or no heavier than the quota."""
    strips = cut = place = 0
    while place < len(weights):
        first, start, gross = cut, place, abs(int(weights[place]))
        while place + 1 < len(weights) and gross <= quota:
            place += 1
            gross += abs(int(weights[place]))
        # Every point before `place` fits. So does the last of all, if the quota is not passed.
        place += gross <= quota
        cut += 1
        while cut + 1 < len(bounds) and bounds[cut + 1] <= place:
            cut += 1
        place, net, gross = bounds[cut], 0, 0
        for weight in weights[start:place]:
            net, gross = net + int(weight), gross + abs(int(weight))
        last_cut[strips], passed[strips], total[strips], mass[strips] = cut, place, net, gross
        slack[strips] = gross if cut > first + 1 else 0
        strips += 1
    return strips


@kernel
def _bound_strips(
    rows: Ints,
    flips: Ints,
    passed: Ints,
    mass: Ints,
    slack: Ints,
    counts: Ints,
    of_point: Ints,
    totals: Ints,
    slacks: Ints,
    floor: int,
    margin: int,
    bounds: Ints,
) -> int:
    # Moving a cut past a mass m changes the agreement by 2m at most. So inside a strip of mass m
    # it is at most m more than the mean of its values at the two edges.
    crossed = np.empty(len(rows), dtype=np.uint16)
    for other in range(len(counts)):
        signed, strip_of = totals[other, : counts[other]].copy(), of_point[other]
        for place in range(len(rows)):
            crossed[place] = strip_of[np.uint64(rows[place])]
        peak, start = _peak(signed), 0
        for strip in range(bounds.shape[1]):
            places, strip_flips = crossed[start : passed[strip]], flips[start : passed[strip]]
            for place in range(len(places)):
                signed[places[place]] -= 2 * int(strip_flips[place])
            start, before = passed[strip], peak
            peak += 2 * mass[strip]
            if peak + slacks[other] >= floor:
                peak = _peak(signed)
                floor = max(floor, peak - margin)
            inside = (before + peak) // 2 + slack[strip] if slack[strip] else peak
            bounds[other, strip] = max(peak, inside) + slacks[other]
    return floor


@kernel
def _peak(signed: Ints) -> int:
    """Return the greatest |sum after a place - sum before it|."""
    total, highest, lowest = 0, 0, 0
    for pair in range(len(signed) // 2):  # Two at a time shortens the chain of comparisons.
        halfway = total + signed[2 * pair]
        total = halfway + signed[2 * pair + 1]
        highest, lowest = max(highest, max(halfway, total)), min(lowest, min(halfway, total))
    if len(signed) % 2:  # The sum of everything scores the same as the sum of nothing.
        total += signed[-1]
    return max(2 * highest - total, total - 2 * lowest)


@kernel
def _sweep(tree: Ints, leaves: Ints, flips: Ints, start: int, passed: Ints, scores: Ints) -> None:
    # A node holds the sum of its leaves, and their highest and lowest prefix sums. Each is at most
    # the total mass, which is below 2^62, so twice one of them fits.
    size, depth = len(tree) // 2, 1
    while size >> depth:
        depth += 1
    if start == 0:
        for place in range(len(leaves)):
            tree[leaves[place], 0] += flips[place]
    for cut in range(len(passed)):
        rebuild = start == 0 or (passed[cut] - start) * depth > size
        for place in range(start, passed[cut]):
            node = int(np.int64(leaves[place]))  # Signed, like every other node.
            tree[node, 0] -= 2 * int(flips[place])
            while node > 0 and not rebuild:
                _refresh(tree, node)
                node >>= 1
        if rebuild:
            for node in range(2 * size - 1, 0, -1):
                _refresh(tree, node)
        start = passed[cut]
        scores[cut] = max(2 * tree[1, 1] - tree[1, 0], tree[1, 0] - 2 * tree[1, 2])


@kernel
def _refresh(tree: Ints, node: int) -> None:
    left, right = 2 * node, 2 * node + 1
    if left >= len(tree):
        tree[node, 1] = tree[node, 2] = tree[node, 0]
    else:
        tree[node, 0] = tree[left, 0] + tree[right, 0]
        tree[node, 1] = max(tree[left, 1], tree[left, 0] + tree[right, 1])
        tree[node, 2] = min(tree[left, 2], tree[left, 0] + tree[right, 2])
