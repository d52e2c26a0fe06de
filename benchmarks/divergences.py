"""Exact divergences through Python, beside the tools people use for them.

    env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE python -m benchmarks.divergences [WORD]

Both sides may use every core. Each answer is checked before a time is reported.
"""

import math
import random
import sys
import warnings
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import combinations_with_replacement

import numpy as np
from astropy.stats import kuiper_two
from scipy.linalg.blas import dsyrk
from scipy.stats import ks_2samp
from sklearn.ensemble import HistGradientBoostingClassifier

import daexact as dx
from benchmarks.harness import Row, print_table, timed, versus
from daexact._exact.points import Points

LADDER = [10**power for power in range(1, 8)]


def close(ours, theirs):
    return math.isclose(ours.value, theirs, rel_tol=1e-9, abs_tol=1e-12)


def equal(ours, theirs):
    return ours.value == theirs


def normal_samples(shape, shift=0.0):
    rng = np.random.default_rng(0)
    return rng.normal(size=shape), rng.normal(size=shape) + shift


def kuiper(target, source):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Its p-value overflows; only the statistic is used.
        return kuiper_two(target, source)[0]


def kolmogorov_smirnov(target, source):
    return ks_2samp(target, source, method="asymp").statistic


def numpy_walk(target, source):
    """The target's count less the source's below each cut, for two samples of one size."""
    values = np.concatenate([np.sort(target), np.sort(source)])
    order = values.argsort(kind="stable")  # Merges the two sorted runs.
    values, walk = values[order], np.cumsum(np.where(order < len(target), 1, -1))
    return np.concatenate([[0], walk[:-1][values[1:] != values[:-1]], [0]])


def widest_union(walk, count):
    """The greatest size of the weight on up to `count` intervals."""
    widest = 0
    for signed in (walk, -walk):
        gain = 0
        for _ in range(count):
            gain = np.maximum.accumulate(np.maximum.accumulate(gain - signed) + signed)
        widest = max(widest, gain[-1].item())
    return widest


def numpy_intervals(target, source):
    return Fraction(widest_union(numpy_walk(target, source), 2), len(target))


def numpy_tv(target, source):
    return Fraction(int(np.abs(np.diff(numpy_walk(target, source))).sum()), 2 * len(target))


def numpy_stumps(target, source):
    """Cumulative sums over each pair of features' whole grid, in the narrowest safe type."""
    kind = np.int16 if len(target) < 2**13 else np.int32
    weights, widest = np.repeat([1, -1], len(target)).astype(kind), 0
    ranks = [np.unique(x, return_inverse=True)[1] for x in np.vstack([target, source]).T]
    for first, second in combinations_with_replacement(ranks, 2):
        grid = np.zeros((first.max() + 1, second.max() + 1), dtype=kind)
        np.add.at(grid, (first, second), weights)
        np.cumsum(grid, axis=0, out=grid)
        np.cumsum(grid, axis=1, out=grid)
        rows, columns = grid[:, -1:].copy(), grid[-1:].copy()
        grid *= -2
        grid += rows
        grid += columns
        widest = max(widest, int(grid.max()), -int(grid.min()))
    return Fraction(widest, len(target))


def proxy_a_distance(target, source):
    """1 - 2 × the held-out error of a domain classifier, which is the scale of `hdh`."""
    rows, domains = np.vstack([target, source]), np.repeat([0, 1], [len(target), len(source)])
    model = HistGradientBoostingClassifier(random_state=0).fit(rows[::2], domains[::2])
    return 2 * model.score(rows[1::2], domains[1::2]) - 1


def gram_product(matrix, weights):
    return widest_from_gram((matrix * weights) @ matrix.T)


def gram_symmetric(matrix, weights):
    """Half the work of a general product: one triangle, for each sign of weight in turn."""
    gram = np.zeros((len(matrix), len(matrix)), order="F")
    for sign in (1, -1):
        chosen = sign * weights > 0
        part = matrix.compress(chosen, axis=1) * np.sqrt(sign * weights[chosen])
        gram = dsyrk(sign, part.T, beta=1, c=gram, trans=1, overwrite_c=True)
    return widest_from_gram(gram.T, triangle=True)


def widest_from_gram(gram, triangle=False):
    own = gram.diagonal().copy()
    gram *= -2
    gram += own
    gram += own[:, None]
    gram = np.tril(gram) if triangle else gram
    return max(gram.max(), -gram.min())


def on_samples(work, samples, hypotheses, peer, theirs, *, agree=close, target=None, ours=dx.hdh):
    return versus(
        work,
        lambda: ours(*samples, hypotheses),
        peer,
        lambda: theirs(*samples),
        agree=agree,
        target=target,
    )


def alone(work, ours, is_right):
    """Time work that has no peer, and refuse to report a time for a wrong answer."""
    seconds, result = timed(ours)
    if not is_right(result):
        raise AssertionError(f"{work}: daexact gives {result}, which is wrong")
    return Row(work, seconds)


def warm_up():
    """A process loads Numba after a few large calls, which would use up a row's repeats."""
    samples = normal_samples(10**6)
    for _ in range(6):
        dx.hdh(*samples, dx.Thresholds())


def small_rows():
    """As property tests call it. These come first, since such a process has not loaded Numba."""
    for size, target in ((10, 1), (100, 1), (1_000, 1), (10_000, 2)):
        arrays = normal_samples(size, 0.01)
        for form, samples in (("arrays", arrays), ("lists", [each.tolist() for each in arrays])):
            if form == "arrays" or size <= 1_000:
                work = f"thresholds, {size:,} rows a side, {form}, without Numba"
                yield on_short(work, samples, dx.Thresholds(), target)


def on_short(work, samples, hypotheses, target):
    """Time many calls at once, and leave the warnings filter out of the peer's time."""
    calls = range(100)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        row = versus(
            work,
            lambda: [dx.hdh(*samples, hypotheses) for _ in calls][-1],
            "kuiper_two",
            lambda: [kuiper_two(*samples) for _ in calls][-1][0],
            agree=close,
            target=target,
        )
    return replace(
        row, seconds=row.seconds / len(calls), peer_seconds=row.peer_seconds / len(calls)
    )


def threshold_rows():
    size, rng = 10**6, np.random.default_rng(1)
    plain, work = normal_samples(size), "thresholds, 10^6 rows a side"
    expected = kuiper(*plain)
    warm_up()
    yield on_samples(work, plain, dx.Thresholds(), "kuiper_two", kuiper, target=3)
    yield on_samples(
        work, plain, dx.Thresholds(), "ks_2samp", kolmogorov_smirnov,
        agree=lambda ours, ks: close(ours, expected) and ks <= expected <= 2 * ks, target=10,
    )  # fmt: skip
    yield on_samples(
        f"dh, {work}", plain, dx.Thresholds(), "ks_2samp", kolmogorov_smirnov, ours=dx.dh, target=10
    )
    yield on_samples(
        "stumps on one column, 10^6 rows a side", plain, dx.Stumps(), "kuiper_two", kuiper, target=3
    )
    shapes = {
        "shifted": (normal_samples(size, 0.1), 3),
        "Cauchy tails": (rng.standard_cauchy((2, size)), 1.2),
        "log-normal tails": (rng.lognormal(0, 5, (2, size)), 1.2),
        "100 distinct values": (rng.integers(0, 100, (2, size)), 1.2),
        "a dozen distinct values": (np.round(plain), 1.2),
        "three decimal places": (np.round(plain, 3), 1.2),
        "half the rows zero": (np.maximum(plain, 0), 2),
        "sorted": (np.sort(plain), 1.2),
        "identical": ((plain[0], plain[0].copy()), 1.2),
        "identical but shuffled": ((plain[0], rng.permutation(plain[0])), 1.2),
        "integers against floats": ((rng.integers(0, 10**9, size), rng.random(size) * 1e9), None),
        "float32 against float64": ((plain[0].astype(np.float32), plain[1]), 2),
    }
    for shape, (samples, target) in shapes.items():
        # The peer reads a float32 as its binary value, which can reorder a row or two.
        agree = close if "float32" not in shape else lambda a, b: abs(a.value - b) < 3 / size
        yield on_samples(
            f"{work}, {shape}", samples, dx.Thresholds(), "kuiper_two", kuiper,
            agree=agree, target=target,
        )  # fmt: skip


def interval_rows():
    for shape, shift in (("", 0), (", shifted", 0.1)):
        yield on_samples(
            f"intervals, 10^6 rows a side{shape}", normal_samples(10**6, shift), dx.Intervals(),
            "NumPy sort and accumulate", numpy_intervals, agree=equal, target=3,
        )  # fmt: skip


def is_attained(samples, ours):
    """Recount the witness, and ask that no pair of cuts on a coarse grid beats it."""
    shares = []
    for rows in samples:
        h, g = (
            (rows[:, rule["feature"]] > float(rule["threshold"])) == rule["above"]
            for rule in (each.parameters for each in ours.witness)
        )
        shares.append(Fraction(int((h != g).sum()), len(rows)))
    coarse = numpy_stumps(*(np.round(4 * rows).astype(np.int16) for rows in samples))
    return coarse <= ours.value == abs(shares[0] - shares[1])


def witness_attains(samples):
    """A proxy is only an estimate, so it need only be near."""
    return lambda ours, proxy: is_attained(samples, ours) and abs(ours.value - proxy) < 0.15


def stump_rows():
    yield on_samples(
        "stumps, 2,000 × 10 a side", normal_samples((2_000, 10)), dx.Stumps(),
        "NumPy cumulative sums", numpy_stumps, agree=equal, target=100,
    )  # fmt: skip
    shifts = {"not shifted": 0, "one column shifted": 0.3 * np.eye(20)[7], "all shifted": 0.1}
    for shape, shift in shifts.items():
        samples = normal_samples((100_000, 20), shift)
        yield on_samples(
            f"stumps, 100,000 × 20 a side, {shape}", samples, dx.Stumps(),
            "proxy A-distance", proxy_a_distance, agree=witness_attains(samples), target=2,
        )  # fmt: skip


def on_table(work, table, masses, target=None, peers=(gram_product, gram_symmetric)):
    """Ours includes building the `Table` from bytes; the peer is handed its float64 matrix."""
    points = np.arange(table.shape[1])
    if masses is None:
        domains = np.split(points, 2)
        weights = np.repeat([2.0, -2.0], len(points) // 2) / len(points)
    else:
        domains = [dx.Distribution(points, weights=each) for each in masses]
        weights = np.subtract(*([float(mass) for mass in each.masses] for each in domains))
    matrix = table.astype(np.float64)
    for peer in peers:
        general = peer is gram_product
        yield versus(
            work,
            lambda: dx.hdh(*domains, dx.Table(table)),
            "float64 Gram matrix" + ("" if general else ", one triangle (syrk)"),
            lambda peer=peer: peer(matrix, weights),
            agree=close,
            target=target,
        )


def table_rows():
    size, rng, bits = 4096, np.random.default_rng(2), random.Random(2)
    table, work = rng.integers(0, 2, (size, size), dtype=np.uint8), "table, 4,096 × 4,096"
    counts = rng.integers(1, 1000, (2, size))
    yield from on_table(f"{work}, two samples", table, None, 20)
    yield from on_table(f"{work}, weighted", table, counts, 10)
    alike = table[0] ^ (rng.random(table.shape) < 0.05)
    dominated = counts * np.where(rng.random(counts.shape) < 0.002, 10**6, 1)
    shapes = {
        "weighted, models that mostly agree": (alike, counts),
        "Dirichlet weights": (table, rng.dirichlet(np.full(size, 0.1), 2)),
        "a few dominant weights": (table, dominated),
        "one 200-bit weight a side": (table, [[2**200, *counts[0, 1:]], [*counts[1, 1:], 2**200]]),
        "duplicate rows": (table[rng.integers(0, size // 8, size)], counts),
        "200-bit weights": (table, [[bits.getrandbits(200) for _ in range(size)] for _ in "ts"]),
    }
    for shape, (rows, masses) in shapes.items():
        yield from on_table(f"{work}, {shape}", rows, masses, 2, [gram_symmetric])
    ends = [0, size - 1]
    for kind in (bool, np.int64, np.float64):
        typed = table.astype(kind)
        yield alone(
            f"building that table from {typed.dtype}",
            partial(dx.Table, typed),
            lambda built: (
                [list(built.on(Points.numbered(size)).member(row)) for row in ends]
                == table[ends].tolist()
            ),
        )


def weighted_rows():
    rng, bits = np.random.default_rng(3), random.Random(3)
    shapes = [
        ("", rng.integers(1, 10, (2, 10**5))),
        ("", rng.integers(1, 10, (2, 10**6))),
        (", 200-bit weights", [[bits.getrandbits(200) for _ in range(10**5)] for _ in "ts"]),
    ]
    for shape, masses in shapes:
        points = rng.normal(size=len(masses[0]))
        domains = [dx.Distribution(points, weights=each) for each in masses]
        target, source = np.array(masses, dtype=np.float64)[:, points.argsort()]
        walk = np.cumsum(np.append(0, target / target.sum() - source / source.sum()))
        for hypotheses, count in ((dx.Thresholds(), 1), (dx.Intervals(), 2)):
            yield alone(
                f"{hypotheses.name}, {len(points):,} weighted points{shape}",
                partial(dx.hdh, *domains, hypotheses),
                partial(close, theirs=widest_union(walk, count)),
            )


def ladder_rows():
    warm_up()
    for size in LADDER:
        samples, rows = normal_samples(size, 0.01), f"{size:,} rows a side"
        peers = [
            (dx.Thresholds(), "kuiper_two", kuiper),
            (dx.Stumps(), "kuiper_two", kuiper),
            (dx.Intervals(), "NumPy sort and accumulate", numpy_intervals),
        ]
        for hypotheses, peer, theirs in peers:
            work = f"{hypotheses.name}, {rows}"
            if theirs is kuiper and size <= 10_000:
                yield on_short(work, samples, hypotheses, 2 if size == 10_000 else 1)
            else:
                yield on_samples(work, samples, hypotheses, peer, theirs)
        counted = [np.round(sample * size**0.5) for sample in samples]
        yield on_samples(f"all, {rows}", counted, dx.AllFunctions(), "NumPy sort", numpy_tv)
        samples, work = normal_samples((size, 2), 0.01), f"stumps on two columns, {rows}"
        if size <= 1_000:
            yield on_samples(work, samples, dx.Stumps(), "NumPy cumulative sums", numpy_stumps)
        elif size >= 10**6:  # The peer would take longer than all the other rows together.
            yield alone(work, partial(dx.hdh, *samples, dx.Stumps()), partial(is_attained, samples))
        else:
            yield on_samples(
                work, samples, dx.Stumps(), "proxy A-distance", proxy_a_distance,
                agree=witness_attains(samples),
            )  # fmt: skip
        count = min(256, 4 * 10**7 // size)
        table = np.random.default_rng(4).integers(0, 2, (count, size), dtype=np.uint8)
        yield from on_table(f"table, {count} × {size:,}", table, None, peers=[gram_product])


GROUPS = [
    small_rows,
    threshold_rows,
    interval_rows,
    stump_rows,
    table_rows,
    weighted_rows,
    ladder_rows,
]


def rows(word=""):
    for group in GROUPS:
        if word in group.__name__:
            yield from group()


if __name__ == "__main__":
    print_table(rows(*sys.argv[1:]))
