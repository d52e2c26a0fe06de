"""`kl` beside mpmath's intervals, and `w1` beside POT. Both sides start from arrays."""

import math

import numpy as np
import ot
from mpmath import iv

import daexact as dx
from benchmarks.harness import print_table, versus


def kl_row(rng, size=100_000):
    points, weights = np.arange(size), rng.integers(1, 10**6, (2, size))

    def ours():
        value = dx.kl(*(dx.Distribution(points, weights=each) for each in weights)).value
        return value.low, value.high

    def theirs():
        iv.dps = 30  # The digits that an enclosure has.
        first, second = (iv.mpf(int(each.sum())) for each in weights)
        total = iv.mpf(0)
        for a, b in weights.T.tolist():
            total += a * iv.log(iv.mpf(a) / b)
        return total / first + iv.log(second / first)

    def agree(ends, interval):
        low, high = (iv.mpf(end.numerator) / end.denominator for end in ends)
        return low.a <= interval.b and interval.a <= high.b and high - low < 1e-25

    work = f"`kl`, enclosed, {size:,} weighted points"
    return versus(work, ours, "mpmath's intervals", theirs, agree=agree, target=10)


def line_row(layout, points, weights, target=2):
    def ours():
        return dx.w1(*(dx.Distribution(x, weights=w) for x, w in zip(points, weights, strict=True)))

    floats, shares = [x.astype(float) for x in points], [w / w.sum() for w in weights]
    return versus(
        f"`w1`, exact, a line of {len(points[0]):,} weighted integer points, {layout}",
        ours,
        "POT's `wasserstein_1d`",
        lambda: ot.wasserstein_1d(*floats, *shares),
        agree=lambda found, expected: math.isclose(found.value, expected, rel_tol=1e-6),
        target=target,
    )


def plane_row(rng, size=500):
    samples = rng.integers(0, 1000, (2, size, 2))
    return versus(
        f"`w1`, exact, {size:,} points a side in the plane",
        lambda: dx.w1(*samples),
        "POT's `emd2`",
        lambda: ot.emd2([], [], ot.dist(*samples.astype(float), metric="cityblock")),
        agree=lambda found, expected: math.isclose(found.value, expected),
    )


def rows(size=10**6):
    rng = np.random.default_rng(0)
    yield kl_row(rng)
    weights = rng.integers(1, 10**6, (2, size))
    scattered = [rng.choice(10**9, size, replace=False) for _ in range(2)]
    yield line_row("shared and in order", [np.arange(size)] * 2, weights)
    yield line_row("shared and shuffled", scattered[:1] * 2, weights)
    yield line_row("for each side", scattered, weights, target=None)
    yield plane_row(rng)


if __name__ == "__main__":
    print_table(rows())
