"""`check` on large cases: sums over the points, and claims that are not linear in h."""

from fractions import Fraction

import numpy as np

import daexact as dx
from benchmarks.harness import Row, print_table, timed, versus

SUMS = {
    "sum(P0(x)*abs(f0(x) - f1(x)) + max(P0(x) - P1(x), 0) for x in X)": (
        lambda p, q, f, g: p * abs(f - g) + max(p - q, 0)
    ),
    "sum((P0(x) - P1(x))**2/P1(x) for x in X)": lambda p, q, f, g: (p - q) ** 2 / q,
}


def drawn(rng, size, hypotheses):
    target, source = (
        dx.Distribution(np.arange(size), weights=weights, labels=rng.integers(0, 2, size))
        for weights in rng.integers(1, 1_000, (2, size))
    )
    return dx.Case(target=target, sources=[source], hypotheses=hypotheses)


def sum_row(case, text, summand):
    vectors = (case.masses(0), case.masses(1), case.labels(0), case.labels(1))
    columns = list(map(list, vectors))  # The peer's fractions are made before its clock starts.
    return versus(
        f"`check` of `{text} >= 0`, {len(case.points):,} points",
        lambda: dx.check(f"{text} >= 0", case).left,
        "the sum over `Fraction`s",
        lambda: sum(map(summand, *columns), Fraction(0)),
        agree=lambda ours, theirs: ours == theirs,
        target=2,
    )


def rows():
    rng = np.random.default_rng(0)
    case = drawn(rng, 100_000, dx.Thresholds())
    yield from (sum_row(case, *pair) for pair in SUMS.items())
    case = drawn(rng, 1_000, dx.Intervals())
    for claim in ("R0(h)**2 <= 2*R1(h) + 1", "R0(h) <= sqrt(R1(h)) + 1/2"):
        seconds, result = timed(lambda claim=claim: dx.check(claim, case))
        assert result.verdict == "holds"
        yield Row(f"`check` of `{claim}`, intervals on 1,000 points", seconds, target_seconds=1)


if __name__ == "__main__":
    print_table(rows())
