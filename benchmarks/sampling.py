"""The exact law of weighted ERM, against enumerating count vectors in Fractions."""

import math
import tempfile
from collections import Counter
from fractions import Fraction
from functools import partial
from itertools import combinations_with_replacement
from operator import add
from pathlib import Path

import daexact as dx
from benchmarks.harness import Row, run_command, timed, versus

HALF = Fraction(1, 2)
RATE = "h = argmin(Rhat1(g) for g in H); E0(h) <= 2*C*sqrt(vc/n1)"
PAIRWISE = """
a = weights(domains)
eps = max(abs(sum(a[k]*(Rhat[k](g) - R[k](g)) for k in domains)) for g in H)
h = argmin(sum(a[k]*Rhat[k](g) for k in domains) for g in H)
E0(h) <= 2*eps + 2*sum(a[k]*(lambda_star(0, k) + hdh(0, k)) for k in sources)
"""
DEVIATION = "max(abs(R1(g) - Rhat1(g)) for g in H) <= C/sqrt(n1)"


def six_points(target=(1, 1, 1, 0, 0, 0), source=(1, 1, 1, 1, 0, 0), hypotheses=None):
    return dx.Case(
        target=dx.Distribution(range(6), weights=[1] * 6, labels=target),
        sources=[dx.Distribution(range(6), weights=[1, 1, 1, 2, 2, 2], labels=source)],
        hypotheses=hypotheses or dx.Thresholds(),
    )


def enumerated(case, n):
    """Return the best and the worst law at α = 1/2, from every pair of count vectors.

    Each domain's vectors are tabulated once. Scores are integers, and for one target vector the
    source's chances are added over their common denominator, both of which favour this peer.
    """
    members = sorted(map(list, case.family.members()), key=lambda h: dx.risk(h, case))
    risks, width = [dx.risk(h, case) for h in members], len(members)

    def samples(domain):
        masses, labels = list(case.masses(domain)), list(case.labels(domain))
        errors = [[int(p != y) for p, y in zip(h, labels, strict=True)] for h in members]
        for points in combinations_with_replacement(range(len(masses)), n[domain]):
            counts = Counter(points).items()
            chance = math.prod(masses[x] ** c / math.factorial(c) for x, c in counts)
            scores = [n[1 - domain] * sum(row[x] * c for x, c in counts) for row in errors]
            yield scores, chance * math.factorial(n[domain])

    sources = list(samples(1))
    whole = math.lcm(*(chance.denominator for _, chance in sources))
    sources = [(scores, int(chance * whole)) for scores, chance in sources]
    laws = Counter(), Counter()
    for here, target_chance in samples(0):
        best, worst = [0] * width, [0] * width
        for there, weight in sources:
            scores = list(map(add, here, there))
            least = min(scores)
            best[scores.index(least)] += weight
            scores.reverse()
            worst[-1 - scores.index(least)] += weight
        for law, weights in zip(laws, (best, worst), strict=True):
            for risk, weight in zip(risks, weights, strict=True):
                law[risk] += target_chance * Fraction(weight, whole)
    return [sorted((+law).items()) for law in laws]


def against_fractions(name, case, n, target=None):
    return versus(
        f"law of ERM on {name}, best and worst ties, n = {n}",
        lambda: dx.erm(case, n=n, alpha=HALF),
        "count vectors in Fractions",
        lambda: enumerated(case, n),
        agree=lambda ours, theirs: [list(ours.best.law), list(ours.worst.law)] == theirs,
        target=target,
    )


def commands():
    with tempfile.TemporaryDirectory() as folder:
        six_points().save(path := Path(folder, "six.toml"))
        for command, options, target in (
            ("erm", "--n 10,100 --alpha 1/2 --ties first", 1),
            ("erm", "--n 10,100 --alpha 1/2", 10),
            ("erm", "--n 20,200 --alpha 1/2", 60),
            ("alpha", "--n 6,24", None),
            ("alpha", "--n 10,100", None),
        ):
            seconds, _ = timed(partial(run_command, command, path, *options.split()))
            yield Row(f"`daexact {command} six.toml {options}`", seconds, target_seconds=target)


def rows():
    six, intervals = six_points(), six_points(hypotheses=dx.Intervals())
    # Five of the six points are decisive in the usual case, and none is in this one.
    mixed = six_points((0, 1, 1, 0, 0, 1), (1, 0, 1, 1, 0, 0))
    yield against_fractions("six points", six, (6, 24), target=100)
    yield against_fractions("six points with mixed labels", mixed, (4, 16))
    yield from commands()
    noisy = six_points([0.9, 0.8, 0.7, 0.3, 0.2, 0.1], [0.9, 0.8, 0.7, 0.6, 0.2, 0.1])
    least = {"delta": 0.05, "least": "C"}
    pairwise = partial(dx.check, PAIRWISE, six, constants={"a": "1/4,3/4"})
    for work, function in {
        "law of ERM, mixed labels, n = (20, 200)": lambda: dx.erm(mixed, n=(20, 200), alpha=HALF),
        "law of ERM, noisy labels, n = (10, 100)": lambda: dx.erm(noisy, n=(10, 100), alpha=HALF),
        "law of ERM, intervals, n = (6, 24)": lambda: dx.erm(intervals, n=(6, 24), alpha=HALF),
        "every α, mixed labels, n = (4, 16)": lambda: dx.choose_alpha(mixed, n=(4, 16)),
        "least C for source ERM, n1 = 200": lambda: dx.check(RATE, six, n=(0, 200), **least),
        "least C for the deviation, n1 = 30": lambda: dx.check(DEVIATION, six, n=(0, 30), **least),
        "a bound on weighted ERM, n = (6, 12)": lambda: pairwise(n=(6, 12)),
        "Rademacher complexity, n = 200": lambda: dx.rademacher(six, n=200),
    }.items():
        yield Row(f"six points: {work}", timed(function)[0])
