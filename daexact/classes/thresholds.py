"""Thresholds on a line."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from daexact._exact.points import Points, coordinate_text
from daexact._exact.rationals import NumberLike, to_fraction
from daexact._exact.vectors import Ints, as_list
from daexact.classes.base import Family, Hypothesis, HypothesisClass, indicator, plain
from daexact.classes.line import Line, read_cuts, require_one_feature
from daexact.classes.samples import Contrast, condensed
from daexact.errors import InvalidInput


class Thresholds(HypothesisClass):
    """The functions 1(x ≤ t) for every real t, or for t in `range` = [a, b], or among `cuts`.

    >>> list(Thresholds(range=[0, 1]).on(Points.of([0, 1, 2])).members())
    [x ≤ 0, x ≤ 1]
    """

    name = "thresholds"

    def __init__(
        self, range: Iterable[NumberLike] | None = None, cuts: Iterable[NumberLike] | None = None
    ) -> None:
        if range is not None and cuts is not None:
            raise InvalidInput("Thresholds take `range` or `cuts`, not both. Leave one out.")
        self.cuts = read_cuts(cuts)
        self.range = None
        if range is not None:
            ends = as_list(range, "range")
            if len(ends) != 2:
                raise InvalidInput(f"range has {len(ends)} entries; write it as [low, high].")
            self.range = [to_fraction(end, f"range[{index}]") for index, end in enumerate(ends)]
            if self.range[0] > self.range[1]:
                written = ", ".join(map(coordinate_text, self.range))
                raise InvalidInput(f"range is [{written}], which is empty; put the low end first.")

    def on(self, points: Points) -> Family:
        require_one_feature(points, self.name)
        return _Thresholds(Line(points, span=self.range, cuts=self.cuts))

    def on_samples(self, target: Points, source: Points, *, pairs: bool) -> tuple[Family, Contrast]:
        if self.range or self.cuts:
            return super().on_samples(target, source, pairs=pairs)
        contrast = condensed(target, source, ends=2 if pairs else 1)
        return self.on(contrast.points), contrast

    def options(self) -> dict[str, Any]:
        given = {"range": self.range, "cuts": self.cuts}
        return {key: list(map(plain, values)) for key, values in given.items() if values}


class _Thresholds(Family):
    def __init__(self, line: Line) -> None:
        self._line = line

    def member(self, index: int) -> Hypothesis:
        line = self._line
        return Hypothesis(
            lambda: line.rule(index),
            lambda: indicator(line.below(index)),
            lambda: {"threshold": line.threshold(index)},
        )

    def size(self) -> int:
        return len(self._line)

    def members(self) -> Iterator[Hypothesis]:
        return map(self.member, range(len(self._line)))

    def totals(self, weights: Ints) -> Ints:
        return self._line.walk(weights)

    def best(self, weights: Ints) -> tuple[int, Hypothesis]:
        walk = self._line.walk(weights)
        cut = int(walk.argmax())
        return int(walk[cut]), self.member(cut)

    def all_best(self, weights: Ints) -> Iterator[Hypothesis]:
        walk = self._line.walk(weights)
        return (self.member(int(cut)) for cut in np.flatnonzero(walk == walk.max()))

    def best_pair(self, weights: Ints) -> tuple[int, Hypothesis, Hypothesis]:
        # Two thresholds disagree between their cuts, where the weight is a difference of heights.
        walk = self._line.walk(weights)
        low, high = sorted((int(walk.argmin()), int(walk.argmax())))
        return abs(int(walk[high]) - int(walk[low])), self.member(low), self.member(high)

    def shattered(self) -> tuple[int, ...]:
        return self._line.first_gaps(min(1, len(self._line) - 1))
