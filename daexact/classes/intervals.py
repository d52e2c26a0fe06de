"""Unions of intervals on a line."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from daexact import limits
from daexact._exact.points import Points
from daexact._exact.rationals import NumberLike, to_count
from daexact._exact.vectors import Ints
from daexact.classes.base import Family, Hypothesis, HypothesisClass, indicator, plain
from daexact.classes.line import Line, read_cuts, require_one_feature
from daexact.classes.samples import Contrast, condensed


class Intervals(HypothesisClass):
    """Unions of up to `count` intervals a < x ≤ b, the empty set included; `cuts` limits the ends.

    >>> list(Intervals().on(Points.of([1, 2])).members())
    [the constant 0, 0 < x ≤ 1, 0 < x ≤ 2, 1 < x ≤ 2]
    """

    name = "intervals"

    def __init__(self, count: int = 1, cuts: Iterable[NumberLike] | None = None) -> None:
        self.count = to_count(count, "count", least=1)
        self.cuts = read_cuts(cuts)

    def on(self, points: Points) -> Family:
        require_one_feature(points, self.name)
        return _Intervals(Line(points, cuts=self.cuts), self.count)

    def on_samples(self, target: Points, source: Points, *, pairs: bool) -> tuple[Family, Contrast]:
        if self.cuts:
            return super().on_samples(target, source, pairs=pairs)
        contrast = condensed(target, source, ends=self.count * (4 if pairs else 2))
        return self.on(contrast.points), contrast

    def options(self) -> dict[str, Any]:
        count = {"count": self.count} if self.count > 1 else {}
        return count | ({"cuts": list(map(plain, self.cuts))} if self.cuts else {})


class _Intervals(Family):
    """A member is known by its ends: an even number of different cuts, in rising order."""

    def __init__(self, line: Line, count: int) -> None:
        self._line = line
        self._count = min(count, len(line) // 2)

    def _member(self, ends: Sequence[int]) -> Hypothesis:
        line = self._line
        pairs = list(zip(ends[::2], ends[1::2], strict=True))

        def rule() -> str:
            return " or ".join(line.interval_rule(*pair) for pair in pairs) or "the constant 0"

        return Hypothesis(
            rule,
            lambda: indicator(line.between(ends)),
            lambda: {"intervals": [tuple(map(line.threshold, pair)) for pair in pairs]},
        )

    def size(self) -> int:
        return _ways(len(self._line), 2 * self._count)

    def member(self, index: int) -> Hypothesis:
        ends: list[int] = []
        cut, cuts = 0, len(self._line)
        while len(ends) % 2 or index > 0:
            index -= len(ends) % 2 == 0  # Stopping here comes first.
            while index >= (ways := _ways(cuts - cut - 1, 2 * self._count - len(ends) - 1)):
                index, cut = index - ways, cut + 1
                if cut >= cuts:
                    raise IndexError("There is no such union of intervals.")
            ends.append(cut)
            cut += 1
        return self._member(ends)

    def totals(self, weights: Ints) -> Ints:
        walk = self._line.walk(weights)
        nothing = np.zeros(1, dtype=walk.dtype)
        # The gains of every way to place the remaining ends, and where each first cut's begin.
        gains, starts = nothing[:0], np.zeros(len(walk) + 1, dtype=np.int64)
        for signed, stop in [(walk, nothing), (-walk, nothing[:0])] * self._count:
            parts = [np.append(stop, gains[at:]) + signed[i] for i, at in enumerate(starts[1:])]
            gains, starts = np.concatenate(parts), np.cumsum([0, *map(len, parts)])
        return np.append(nothing, gains)

    def members(self) -> Iterator[Hypothesis]:
        return self.all_best(np.zeros(len(self._line.rows), dtype=np.int64))

    def best(self, weights: Ints) -> tuple[int, Hypothesis]:
        unions = _BestUnions(self._line.walk(weights), self._count)
        return unions.weight, self._member(next(iter(unions)))

    def all_best(self, weights: Ints) -> Iterator[Hypothesis]:
        return map(self._member, _BestUnions(self._line.walk(weights), self._count))

    def best_pair(self, weights: Ints) -> tuple[int, Hypothesis, Hypothesis]:
        # The sets where two members disagree are exactly the unions of twice as many intervals.
        walk = self._line.walk(weights)
        searches = (_BestUnions(signed, 2 * self._count) for signed in (walk, -walk))
        unions = max(searches, key=lambda search: search.weight)
        ends, half = next(iter(unions)), 2 * self._count
        return unions.weight, self._member(ends[:half]), self._member(ends[half:])

    def shattered(self) -> tuple[int, ...]:
        return self._line.first_gaps(min(2 * self._count, len(self._line) - 1))


def _ways(cuts: int, ends: int) -> int:
    """Count the ways to choose `ends` of the cuts, or 2 fewer, or 4 fewer, and so on."""
    total = choices = cuts if ends % 2 else 1
    for used in range(ends % 2, ends, 2):
        choices = choices * (cuts - used) * (cuts - used - 1) // ((used + 1) * (used + 2))
        total += choices
    return total


class _BestUnions:
    """The heaviest unions of up to `count` intervals, given the total weight below each cut.

    An interval gains the walk's height where it closes, less the height where it opens. For each
    number of ends still to place, keep the cuts whose gain, with the best that can follow, no later
    cut beats. Every such choice can be completed, so listing the ties meets no dead end.
    """

    def __init__(self, walk: Ints, count: int) -> None:
        count = min(count, len(walk) // 2)
        limits.INTERVAL_STEPS.enforce(
            2 * count * len(walk), f"A union of {count} intervals", "Lower `count`, or give `cuts`."
        )
        # A gain is a sum of weights plus at most one height, so it fits wherever the weights do.
        self._choices: list[tuple[NDArray[np.intp], Ints]] = []
        onward = np.zeros(len(walk) + 1, dtype=walk.dtype)
        for _ in range(count):
            closed = self._add_end(walk + onward[1:])
            opened = self._add_end(closed[1:] - walk[:-1])
            onward[:-2] = np.maximum(opened, 0)
        self.weight = int(onward[0])

    def _add_end(self, gains: Ints) -> Ints:
        onward: Ints = np.maximum.accumulate(gains[::-1])[::-1]
        cuts = np.flatnonzero(gains == onward)
        self._choices.append((cuts, -gains[cuts]))
        return onward

    def _next_ends(self, left: int, start: int) -> Iterator[int | None]:
        """Yield each best next end from the cut `start` on; first None, if stopping is as good."""
        if left == 0:
            yield None
            return
        cuts, losses = self._choices[left - 1]
        first = int(cuts.searchsorted(start))
        if left % 2 == 0 and (first == len(cuts) or losses[first] >= 0):
            yield None
            if first == len(cuts) or losses[first] > 0:
                return
        last = losses.searchsorted(losses[first : first + 1], side="right")[0]
        yield from map(int, cuts[first:last])

    def __iter__(self) -> Iterator[tuple[int, ...]]:
        ends: list[int] = []
        branches = [self._next_ends(len(self._choices), 0)]
        while branches:
            del ends[len(branches) - 1 :]
            end = next(branches[-1], -1)
            if end is None:
                yield tuple(ends)
            elif end < 0:
                branches.pop()
            else:
                ends.append(end)
                branches.append(self._next_ends(len(self._choices) - len(ends), end + 1))
