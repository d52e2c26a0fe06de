"""One column alone: its stumps, and the divergences under them."""

from __future__ import annotations

from fractions import Fraction
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from daexact._compare.features import Feature
from daexact._compare.weights import RowWeights
from daexact._compare.witnesses import Bands
from daexact._exact.points import PointColumn, coordinate
from daexact._exact.vectors import Ints
from daexact.classes.line import threshold_between
from daexact.classes.peaks import peak_steps
from daexact.classes.samples import row_weights

_FEW_ROWS = 200


class ColumnStumps(NamedTuple):
    """The stumps on one column, up to complements, given its distinct values.

    Number 0 holds no value. Number k holds the k lowest, or of categories the k-th alone. If the
    column has gaps, the same stumps follow with the missing rows added.
    """

    feature: Feature
    levels: PointColumn

    @classmethod
    def of(cls, feature: Feature) -> ColumnStumps:
        return cls(feature, feature.ranking.levels)

    def tally(self, weights: Ints, rows: NDArray[np.intp] | slice = slice(None)) -> Ints:
        """Return the weight of these rows at each value, and last that of the missing ones."""
        found = np.zeros(len(self.levels) + 1, dtype=weights.dtype)
        np.add.at(found, self.feature.ranking.places[rows], weights[rows])
        return found

    def totals(self, tally: Ints) -> Ints:
        """Return the weight under each stump."""
        totals = np.concatenate([tally[:1] * 0, tally[:-1]])
        if self.feature.categories is None:
            np.add.accumulate(totals, out=totals)
        return totals if self.feature.gaps is None else np.concatenate([totals, totals + tally[-1]])

    def stump(self, number: int) -> Bands:
        has_missing, count = divmod(int(number), len(self.levels) + 1)
        if self.feature.categories is not None:
            ends = [Fraction(count - 2), Fraction(count - 1)] if count else []
            return Bands(self.feature, ends, False, bool(has_missing))
        around = (
            coordinate(self.levels[place]) if 0 <= place < len(self.levels) else None
            for place in (count - 1, count)
        )
        return Bands(self.feature, [threshold_between(*around)], True, bool(has_missing))


class Profile(NamedTuple):
    """A column's `dh` and `hdh`, and the numbers of the stumps that attain them."""

    dh: Fraction
    hdh: Fraction
    stumps: ColumnStumps
    single: int
    pair: tuple[int, int]


def profile(feature: Feature, weights: RowWeights) -> Profile:
    stumps, tally, scale = gap_by_value(feature, weights)
    totals = stumps.totals(tally)
    single = int(abs(totals).argmax())
    if feature.is_plain:
        low, high = sorted((int(totals.argmin()), int(totals.argmax())))
        width, pair = abs(int(totals[high] - totals[low])), (low, high)
    else:
        search = _one_band if feature.categories is None else _two_values
        width, pair = max(search(tally), search(-tally), key=itemgetter(0))
    dh = Fraction(abs(int(totals[single])), scale)
    return Profile(dh, Fraction(width, scale), stumps, single, pair)


def gap_by_value(feature: Feature, weights: RowWeights) -> tuple[ColumnStumps, Ints, int]:
    """Return a `tally` of the target's mass less the source's, and its denominator.

    On a plain column it may merge values between which no widest set ends.
    """
    if weights.values is not None:
        stumps = ColumnStumps.of(feature)
        return stumps, stumps.tally(weights.gap.numerators), weights.gap.denominator
    up, down, scale = row_weights(*feature.rows)
    if feature.is_plain and sum(feature.rows) > _FEW_ROWS and feature.keys[0].dtype != object:
        # The class of thresholds would load Numba, which costs a command more than it saves.
        levels, steps = peak_steps(feature.keys, up, down)
        if levels[0] != -np.inf:  # The threshold above that depends on the very next value.
            return ColumnStumps(feature, levels), np.append(steps, 0), scale
    return ColumnStumps.of(feature), feature.counts[0] * up - feature.counts[1] * down, scale


def _two_values(gains: Ints) -> tuple[int, tuple[int, int]]:
    """Two stumps on categories disagree on up to two values, and perhaps on the missing rows."""
    numbers = [
        int(each) + 1 for each in np.argsort(-gains[:-1], kind="stable")[:2] if gains[each] > 0
    ]
    width = sum(int(gains[number - 1]) for number in numbers) + max(int(gains[-1]), 0)
    first, second = [*numbers, 0, 0][:2]
    return width, (first + len(gains) * bool(gains[-1] > 0), second)


def _one_band(gains: Ints) -> tuple[int, tuple[int, int]]:
    """Two thresholds disagree between their cuts, and perhaps on the missing rows."""
    walk = np.concatenate([gains[:1] * 0, gains[:-1]]).cumsum()
    high = int((walk - np.minimum.accumulate(walk)).argmax())
    low = int(walk[: high + 1].argmin())
    width = int(walk[high] - walk[low]) + max(int(gains[-1]), 0)
    return width, (low, high + len(gains) * bool(gains[-1] > 0))
