"""Long sums of logarithms and roots: their enclosures, and ties among them."""

from fractions import Fraction

import numpy as np
from mpmath import iv

import daexact as dx
from benchmarks.harness import Row, timed, versus
from daexact._exact.reals import enclosure, log, sum_of_logs, sum_of_powers
from daexact._exact.vectors import Rationals

SIZE, HALF = 100_000, Fraction(1, 2)


def rows():
    counts = np.random.default_rng(0).integers(1, 10**6, (2, SIZE))
    p, q = (Rationals(row, int(row.sum())) for row in counts)
    iv.prec = 128

    def intervals(function):
        scale = iv.mpf(q.denominator) / p.denominator
        return sum(function(scale * a / b) * a for a, b in counts.T.tolist()) / p.denominator

    def agree(ours, theirs):
        return abs(float(ours) - float(theirs.mid)) < 1e-12

    for name, ours, function in (
        ("logarithms", lambda: sum_of_logs(p, p, q), iv.log),
        ("square roots", lambda: sum_of_powers(p, p, q, exponent=HALF), iv.sqrt),
    ):
        yield versus(
            f"enclose a sum of {SIZE:,} {name}",
            lambda ours=ours: enclosure(ours()).low,
            "mpmath's intervals",
            lambda function=function: intervals(function),
            agree=agree,
            target=10,
        )
    back = np.arange(SIZE)[::-1]
    rp, rq, ones = p.take(back), q.take(back), Rationals.filled(SIZE, 1)
    ties = {
        "logarithms in another order": lambda: sum_of_logs(p, p, q) == sum_of_logs(rp, rp, rq),
        "Σ p·log(pq) against Σ p·log p + Σ p·log q": lambda: (
            sum_of_logs(p, p * q) == sum_of_logs(p, p) + sum_of_logs(p, q)
        ),
        "Σ p·√(q/p) against Σ √(pq)": lambda: (
            sum_of_powers(p, q, p, exponent=HALF) == sum_of_powers(ones, p * q, exponent=HALF)
        ),
        "logarithms added one at a time": lambda: (
            sum(log(Fraction(n + 1, n)) for n in range(1, SIZE)) == log(Fraction(SIZE))
        ),
    }
    for name, tie in ties.items():
        seconds, is_equal = timed(tie)
        assert is_equal, name
        yield Row(f"a tie, {SIZE:,} terms: {name}", seconds)
    for size in (1_000, 10_000):
        labels = [Fraction(int(count), 10**6) for count in counts[0, :size]]
        target, source = (
            dx.Distribution(range(size), weights=row[:size], labels=labels) for row in counts
        )
        case = dx.Case(target=target, sources=[source], hypotheses=dx.Thresholds(), loss="root")
        seconds = timed(lambda case=case: dx.measure(case).to_json())[0]
        yield Row(f"`measure` under root loss, {size:,} points", seconds)
