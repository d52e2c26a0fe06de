"""Decision stumps: a threshold on any one feature, either way round."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from itertools import count, product
from math import comb
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from daexact import limits
from daexact._budget import progress
from daexact._exact.points import Points
from daexact._exact.vectors import Ints
from daexact._jit import map_in_order, workers_for
from daexact.classes.base import Family, Hypothesis, HypothesisClass, indicator, totals_by
from daexact.classes.line import Line, compact
from daexact.classes.samples import Contrast, condensed
from daexact.classes.shattering import largest_shattered
from daexact.classes.stump_pairs import best_crossing

T = TypeVar("T")


class Stumps(HypothesisClass):
    """The functions 1(x_j ≤ t) and 1(x_j > t), for every feature j and every real t.

    >>> list(Stumps().on(Points.of([[0, 1], [1, 0]])).members())
    [x1 ≤ -1, x1 ≤ 0, x1 ≤ 1, x1 > 0]
    """

    name = "stumps"

    def on(self, points: Points) -> Family:
        return _Stumps(points, _by_feature(points, lambda feature: Line(points, feature)))

    def on_samples(self, target: Points, source: Points, *, pairs: bool) -> tuple[Family, Contrast]:
        features = len(target.columns)
        if features != len(source.columns) or (features > 1 and pairs):
            return super().on_samples(target, source, pairs=pairs)
        # A single stump, or a pair on the only feature, is a question about one line.
        contrasts = _by_feature(
            target, lambda j: condensed(target.feature(j), source.feature(j), ends=1 + pairs)
        )
        feature = max(contrasts, key=lambda j: abs(contrasts[j].gap.numerators.cumsum()).max())
        points = contrasts[feature].points
        return _Stumps(points, {feature: Line(points)}), contrasts[feature]

    def options(self) -> dict[str, Any]:
        return {}


def _by_feature(points: Points, work: Callable[[int], T]) -> dict[int, T]:
    features, results = range(len(points.columns)), dict[int, T]()
    workers = min(len(features), workers_for(len(points) * len(features)))
    with progress("Scanning features", len(features)) as advance:
        for feature, result in enumerate(map_in_order(work, features, workers=workers)):
            results[feature] = result
            advance(1)
    return results


class _Stumps(Family):
    def __init__(self, points: Points, lines: Mapping[int, Line]) -> None:
        self._points = points
        self._features, self._lines = list(lines), list(lines.values())
        self._new_cuts: dict[int, NDArray[np.intp]] = {}

    def _member(self, index: int, cut: int, above: bool) -> Hypothesis:
        line, feature = self._lines[index], self._features[index]
        return Hypothesis(
            lambda: line.rule(cut, above=above),
            lambda: indicator(line.below(cut) != above),
            lambda: {"feature": feature, "threshold": line.threshold(cut), "above": above},
        )

    def _cuts(self, index: int, above: bool) -> NDArray[np.intp]:
        """Return the cuts that give a member which no earlier one equals."""
        line = self._lines[index]
        if index == 0 and not above:
            return np.arange(len(line))
        if index not in self._new_cuts:
            sizes, new = line.passed[1:-1], np.ones(len(line) - 2, dtype=bool)
            step = max(1, 1_000_000 // len(line.rows))
            for start in range(0, index, step):
                earlier = range(start, min(index, start + step))
                ranks = np.array([self._points.order(j).ranks[line.rows] for j in earlier])
                # Another feature makes the same split if it puts one part wholly below the other.
                for signed in (ranks, -ranks):
                    highest = np.maximum.accumulate(signed, axis=1)[:, sizes - 1]
                    lowest = np.minimum.accumulate(signed[:, ::-1], axis=1)[:, -1 - sizes]
                    new &= (highest >= lowest).all(axis=0)
            self._new_cuts[index] = np.flatnonzero(new) + 1
        return self._new_cuts[index]

    def _sides(self) -> Iterator[tuple[int, bool]]:
        return product(range(len(self._lines)), (False, True))

    def _extremes(self, weights: Ints) -> dict[int, list[tuple[int, int]]]:
        """Return (height, cut) where each feature's walk is first highest, then first lowest."""
        weights = compact(weights)

        def extremes(index: int) -> list[tuple[int, int]]:
            walk = self._lines[index].walk(weights)
            return [(int(walk[cut]), int(cut)) for cut in (walk.argmax(), walk.argmin())]

        return _by_feature(self._points, extremes)

    def _best_by_side(self, weights: Ints) -> Iterator[tuple[int, int, int, bool]]:
        total = int(weights.sum())
        for index, ((high, peak), (low, trough)) in self._extremes(weights).items():
            yield high, index, peak, False
            yield total - low, index, trough, True

    def size(self) -> int:
        return sum(len(self._cuts(*side)) for side in self._sides())

    def members(self) -> Iterator[Hypothesis]:
        for index, above in self._sides():
            for cut in self._cuts(index, above):
                yield self._member(index, int(cut), above)

    def member(self, index: int) -> Hypothesis:
        for feature, above in self._sides():
            if index < len(cuts := self._cuts(feature, above)):
                return self._member(feature, int(cuts[index]), above)
            index -= len(cuts)
        raise IndexError("There is no such stump.")

    def totals(self, weights: Ints) -> Ints:
        parts = []
        for index, line in enumerate(self._lines):
            walk = line.walk(weights)
            parts += [walk[self._cuts(index, False)], walk[-1] - walk[self._cuts(index, True)]]
        return np.concatenate(parts)

    def best(self, weights: Ints) -> tuple[int, Hypothesis]:
        weight, index, cut, above = max(self._best_by_side(weights), key=lambda side: side[0])
        return weight, self._member(index, cut, above)

    def all_best(self, weights: Ints) -> Iterator[Hypothesis]:
        sides = list(self._best_by_side(weights))
        greatest = max(sides)[0]
        for weight, index, best_cut, above in sides:
            if weight == greatest:
                walk, cuts = self._lines[index].walk(weights), self._cuts(index, above)
                for cut in cuts[walk[cuts] == walk[best_cut]]:
                    yield self._member(index, int(cut), above)

    def best_pair(self, weights: Ints) -> tuple[int, Hypothesis, Hypothesis]:
        # Two cuts disagree on a weight v, and on total - v with one turned round. The larger of
        # their sizes is (|total| + |total - 2v|) / 2, so the search is for |total - 2v|.
        weights, total = compact(self._cancelled(weights)), int(weights.sum())
        choices = []
        for index, extremes in self._extremes(weights).items():
            (start, low), (end, high) = sorted(extremes, key=lambda extreme: extreme[1])
            choices.append((index, low, index, high, end - start))
        first, cut, second, other, apart = max(choices, key=lambda c: abs(total - 2 * c[-1]))
        # With a total of 0, no two cuts on one feature beat its walk's highest and lowest.
        beating = abs(total - 2 * apart)
        if found := best_crossing(self._lines, weights, beating=beating, same_feature=total != 0):
            _, first, cut, second = found
            inside = self._lines[first].below(cut)
            walk = self._lines[second].walk(np.where(inside, -weights, weights))
            walk += weights.compress(inside).sum()
            extremes = sorted((int(at), int(walk[at])) for at in (walk.argmin(), walk.argmax()))
            other, apart = max(extremes, key=lambda extreme: abs(total - 2 * extreme[1]))
        above = abs(total - apart) > abs(apart)
        width = max(abs(total - apart), abs(apart))
        return width, self._member(first, cut, False), self._member(second, other, above)

    def _cancelled(self, weights: Ints) -> Ints:
        """Move the weight of equal points onto the first: mass that cancels stops pruning."""
        if len(self._lines) == 1:
            return weights
        firsts, group_of = self._points.groups
        if len(firsts) == len(weights):
            return weights
        return totals_by(weights, firsts[group_of], len(weights))

    def shattered(self) -> tuple[int, ...]:
        # Of the subsets of k points with ⌊k/2⌋ points each, a feature cuts off two at most.
        most = next(k for k in count() if comb(k + 1, (k + 1) // 2) > 2 * len(self._lines))
        firsts, taken = self._points.groups[0], 16
        while True:
            # Most data reach that bound on a few points, so try those before them all.
            rows = firsts[:: -(-len(firsts) // taken)]
            few = self._points.take(rows)
            steps = 2 * len(self._lines) * len(rows) ** 2
            limits.SHATTERING_STEPS.enforce(steps, "The VC dimension", "Give fewer points.")
            ranks = np.array([few.order(j).ranks for j in range(len(self._lines))])
            below = np.concatenate([row < np.arange(row.max() + 1)[:, None] for row in ranks])
            found = largest_shattered(np.concatenate([below, ~below]), most)
            if len(found) == most or len(rows) == len(firsts):
                return tuple(rows[list(found)].tolist())
            taken *= 4
