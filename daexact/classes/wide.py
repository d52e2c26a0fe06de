"""A first bound on the agreement of two cuts, for samples of few rows and many features.

It tries a few cuts of each feature, against many features at once, and rules out most pairs.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from daexact._exact.vectors import Ints
from daexact._jit import kernel
from daexact.classes.line import Line

_FEW_ROWS, _MANY_FEATURES = 128, 200
_MOST_MASS = 2**14
"""Below this, twice any sum of weights fits 16 bits."""
_FEATURES_IN_CACHE = 2_048


def is_wide(lines: Sequence[Line], mass: int) -> bool:
    return len(lines[0].rows) <= _FEW_ROWS and len(lines) >= _MANY_FEATURES and mass < _MOST_MASS


class FewCuts:
    def __init__(self, lines: Sequence[Line], weights: Ints) -> None:
        self._weights = weights.astype(np.int16)
        self._orders = np.array([line.rows for line in lines])
        # Any cut is within `reach` rows of one that is tried, and a row moves twice its weight.
        reach = (math.isqrt(len(weights)) + 1) // 2
        self._slack = 4 * int(np.sort(abs(self._weights))[-reach:].sum())
        self._tried = np.arange(reach, len(weights) + reach, 2 * reach).clip(max=len(weights))
        below = self._tried[:, None, None] > self._orders.argsort(axis=1).T
        self._signs = np.ascontiguousarray(np.where(below, np.int8(-1), np.int8(1)))
        self._totals = self._weights @ self._signs

    def bounds(self, first: int, start: int, stop: int) -> Ints:
        """Bound the agreement of one feature with each of a range of others."""
        best = np.zeros(stop - start, dtype=np.int16)
        run = _agree.costing(self._signs[:, :, start:stop].size)
        run(self._orders[first], self._weights, self._tried, self._signs, self._totals, start, best)
        return best.astype(np.int64) + self._slack


@kernel
def _agree(
    order: Ints, weights: Ints, tried: Ints, signs: Ints, totals: Ints, start: int, best: Ints
) -> None:
    for offset in range(0, len(best), _FEATURES_IN_CACHE):
        tops = best[offset : offset + _FEATURES_IN_CACHE]
        low, high = start + offset, start + offset + len(tops)
        for cut in range(len(tried)):
            scores, passed = totals[cut, low:high].copy(), 0
            for stop in tried:
                for row in order[passed:stop]:
                    flip, sign = np.int16(2 * weights[row]), signs[cut, row, low:high]
                    for other in range(len(tops)):
                        scores[other] -= flip * sign[other]
                for other in range(len(tops)):
                    tops[other] = max(tops[other], scores[other], np.int16(-scores[other]))
                passed = stop
