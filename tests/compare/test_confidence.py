"""The intervals for the populations."""

import math
from fractions import Fraction

import numpy as np
import pytest

import daexact as dx
from daexact._compare.confidence import Margins, margins

LEVEL = Fraction(19, 20)


def test_margins_are_the_documented_formulas():
    def found(kind, **options):
        return [float(x) for x in margins(kind, (1000, 4000), LEVEL, **options)]

    def hoeffding(events):
        return math.sqrt((1 / 1000 + 1 / 4000) * math.log(events * 40) / 2)

    dkw = sum(math.sqrt(math.log(160) / (2 * n)) for n in (1000, 4000))
    assert found(dx.Thresholds, pairs=False) == pytest.approx([dkw, hoeffding(1)])
    assert found(dx.Table, pairs=False, columns=50)[0] == pytest.approx(hoeffding(100))
    assert found(dx.Table, pairs=True, columns=50)[0] == pytest.approx(hoeffding(50 * 49))
    assert found(dx.AllFunctions, pairs=True) == pytest.approx([1, hoeffding(1)])
    for kind, ends, options in [
        (dx.Thresholds, 2, {}),
        (dx.Stumps, 2, {"columns": 20}),
        (dx.Intervals, 12, {"count": 3}),
    ]:
        cells = options.get("columns", 1)
        best = min(
            ends / grid + hoeffding(2 * math.comb(cells * (2 * grid + 1) + ends - 1, ends))
            for grid in range(1, 3000)
        )
        assert best <= found(kind, pairs=True, **options)[0] + 1e-12 <= 1.01 * best


def test_intervals_are_rounded_outward_and_clipped():
    tiny = Margins(Fraction(1, 10**9), Fraction(1, 10**9))
    assert tiny.around(Fraction(1, 2)) == (Fraction("0.4999"), Fraction("0.5001"))
    assert (tiny.around(Fraction(0)).low, tiny.around(Fraction(1)).high) == (0, 1)


@pytest.mark.parametrize("shifted", [False, True])
@pytest.mark.parametrize("name", ["thresholds", "intervals", "stumps", "all", "table"])
def test_coverage(name, shifted):
    """At 50% confidence misses would be common if a margin were too narrow."""
    rng = np.random.default_rng(7)
    if name == "table":
        points = rng.integers(0, 2, (40, 12))
    else:
        points = np.array([rng.permutation(40) for _ in range(2 if name == "stumps" else 1)]).T
    populations = [points, np.concatenate([points, *[points[:10]] * 2 * shifted])]
    truth = dx.compare(target=populations[0], source=populations[1], hypotheses=name)
    misses, trials = np.zeros((2, 2)), 24
    for _ in range(trials):
        target, source = (rng.choice(p, n) for p, n in zip(populations, (300, 500), strict=True))
        found = dx.compare(target=target, source=source, hypotheses=name, confidence="1/2")
        for row, (low, high), value in zip(
            misses, found.intervals.values(), (truth.dh, truth.hdh), strict=True
        ):
            row += [value < low, value > high]
            assert name == "all" or high - low < Fraction(1, 3)
    assert misses.max() <= trials / 4
