"""Stumps on real data: a missing cell may go to either side, and a category is asked for alone."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from daexact import limits
from daexact._budget import counted_off
from daexact._compare.candidates import Candidates, Mistakes, Prices, Widest, on_one_column
from daexact._compare.features import Feature
from daexact._compare.profiles import ColumnStumps, Profile
from daexact._compare.weights import RowWeights
from daexact._compare.witnesses import Bands, Predictor
from daexact._exact.points import Points
from daexact._exact.sorting import sort_column
from daexact._exact.vectors import Rationals
from daexact.classes import Family, Hypothesis, Stumps

_FEW_CATEGORIES, _MANY_COLUMNS = 5, 16


class StumpCandidates(Candidates):
    """Columns become lines for the class of stumps, but for categories, which have a search here.

    An ordered column with gaps makes two lines: its missing rows lie last, and then first. Many
    columns of few categories are quicker as lines too: one category, the missing rows, the rest.
    """

    def __init__(self, features: Sequence[Feature]) -> None:
        super().__init__(features)
        most = _FEW_CATEGORIES if len(features) > _MANY_COLUMNS else 0
        self._unordered = [each for each in features if len(each.categories or ()) > most]
        self._on_lines = [each for each in features if len(each.categories or ()) <= most]
        self._lines = [
            (feature, variant)
            for feature in self._on_lines
            for variant in range((len(feature.categories or ()) or 1) + (feature.gaps is not None))
        ]

    @cached_property
    def _family(self) -> Family:
        def line(feature: Feature, variant: int) -> NDArray[Any]:
            if feature.is_plain:
                return np.concatenate(feature.keys)
            levels, places = feature.ranking
            if feature.categories is None:
                return (places + variant) % (len(levels) + 1)
            return np.where(places == len(levels), 1, 2 * (places != variant)).astype(np.int8)

        return Stumps().on(Points([line(*each) for each in self._lines]))

    def widest(self, weights: RowWeights, profiles: Sequence[Profile]) -> tuple[Widest, Widest]:
        single = on_one_column(max(profiles, key=lambda each: each.dh))[0]
        pair = on_one_column(max(profiles, key=lambda each: each.hdh))[1]
        if len(self._on_lines) > 1 and pair[0] < 1:
            width, *members = self._family.best_pair(weights.gap.numerators)
            if (value := Fraction(width, weights.gap.denominator)) > pair[0]:
                pair = value, list(map(self._worded, members))
        if self._unordered and len(self.features) > 1:
            pair = self._with_a_category(weights.gap, pair)
        return single, pair

    def cheapest(self, mistakes: Mistakes, prices: Prices) -> Predictor:
        first, *others = self.features
        if not others and (cut := mistakes.best_cut(first, prices, either_way=True)):
            return cut
        weights, found = mistakes.gains(prices), []
        if self._lines:
            gain, member = self._family.best(weights)
            found.append((gain, self._worded(member)))
        for stumps in map(ColumnStumps.of, self._unordered):
            tally = stumps.tally(weights)
            totals = stumps.totals(tally)
            found.append((int(totals.max()), stumps.stump(int(totals.argmax()))))
            found.append((int(tally.sum() - totals.min()), ~stumps.stump(int(totals.argmin()))))
        return max(found, key=lambda each: each[0])[1]

    def pair_bits(self) -> int | None:
        if len(self.features) == 1:
            return None
        stumps = sum(
            (1 + len(feature.categories or range(sum(feature.rows))))
            * (1 + (feature.gaps is not None))
            for feature in self.features
        )
        return (stumps * stumps // 2).bit_length()

    def _worded(self, member: Hypothesis) -> Bands:
        found: dict[str, Any] = dict(member.parameters)
        feature, variant = self._lines[found["feature"]]
        if feature.is_plain:
            bands = Bands(feature, [found["threshold"]])
        else:
            stumps, passed = ColumnStumps.of(feature), int(found["threshold"]) + 1
            count = len(stumps.levels)
            if feature.categories is None:
                bands = stumps.stump(passed + count * (passed > (0 if variant else count)))
            else:
                asked = (variant + 1) % (count + 1)  # The last line asks for no category.
                bands = stumps.stump([0, asked, asked + count + 1, 0][passed])
                bands = ~bands if passed == 3 else bands
        return ~bands if found["above"] else bands

    def _with_a_category(self, gap: Rationals, best: Widest) -> Widest:
        """Improve on `best` by a pair whose first stump asks for a category.

        Two sets A and B disagree on the weight of A, plus that of B, less twice that of both.
        """
        weights = gap.numerators
        columns = list(map(ColumnStumps.of, self._unordered))
        columns += map(ColumnStumps.of, self._on_lines)
        totals = [stumps.totals(stumps.tally(weights)) for stumps in columns]
        reaches = [int(abs(each).max()) for each in totals]
        count = sum(map(len, totals[: len(self._unordered)]))
        limits.CATEGORY_STEPS.enforce(
            count * sum(map(len, totals)), "The best pair of stumps", "Choose fewer columns."
        )
        width = int(best[0] * gap.denominator)
        asked = self._asked(columns[: len(self._unordered)])
        for first, number, rows in counted_off(asked, count, "Pairing categories"):
            mass = int(abs(weights[rows]).sum())
            for second in range(first + 1, len(columns)):
                # Turning these rows over moves the weight of any set by their mass at most.
                if reaches[second] + mass > width:
                    other = columns[second]
                    apart = totals[second] - 2 * other.totals(other.tally(weights, rows))
                    apart = abs(apart + totals[first][number])
                    if (found := int(apart[rival := int(apart.argmax())])) > width:
                        members = [columns[first].stump(number), other.stump(rival)]
                        width, best = found, (Fraction(found, gap.denominator), members)
        return best

    @staticmethod
    def _asked(columns: Sequence[ColumnStumps]) -> Iterator[tuple[int, int, NDArray[np.intp]]]:
        """Yield each stump on these categories: its column, its number and its rows."""
        for index, (feature, levels) in enumerate(columns):
            rows, bounds = sort_column(feature.ranking.places)
            parts = [rows[:0], *np.split(rows, bounds[1:-1])]
            numbers = [0, *(feature.ranking.places[rows[bounds[:-1]]] + 1).tolist()]
            missing = None if feature.gaps is None else parts.pop()
            for number, part in zip(numbers, parts, strict=False):
                yield index, number, part
                if missing is not None:
                    yield index, number + len(levels) + 1, np.concatenate([part, missing])
