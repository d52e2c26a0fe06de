"""Whole processes: `daexact measure` on case files, and `daexact compare` on CSV and Parquet.

The p-value is also timed alone, in one process.
"""

import json
import math
import subprocess
import sys
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

import daexact as dx
from benchmarks.harness import COMMAND, Row, print_table, run_command, timed, versus

# Each peer is the short script that a user would write, with the quickest reader at hand.
READ = """
import sys, numpy as np, polars as pl
t, s = ((pl.read_csv if p.endswith("csv") else pl.read_parquet)(p).to_numpy() for p in sys.argv[1:])
"""
STEPS = """
x = np.concatenate([t[:, 0], s[:, 0]])
order = x.argsort()
walk = np.repeat([len(s), -len(t)], [len(t), len(s)])[order].cumsum()
walk = np.append(0, walk[np.append(np.diff(x[order]) != 0, True)]) / (len(t) * len(s))
"""
KUIPER = (
    "Polars and `kuiper_two`",
    "from astropy.stats import kuiper_two\nprint(kuiper_two(t[:, 0], s[:, 0])[0])",
)
PEERS = {
    "thresholds": KUIPER,
    "stumps": KUIPER,
    "intervals": (
        "Polars and NumPy's sort and accumulate",
        STEPS
        + """
def best(walk):
    gain = 0
    for sign in (-1, 1, -1, 1):
        gain = np.maximum.accumulate(gain + sign * walk)
    return gain[-1]
print(max(best(walk), best(-walk)))
""",
    ),
    "all": ("Polars and NumPy's sort", STEPS + "print(abs(np.diff(walk)).sum() / 2)"),
    "table": (
        "Polars and a Gram matrix on BLAS",
        """
t, s = t.astype(np.float32), s.astype(np.float32)  # Counts below 2^24 are exact in float32.
gram = (t.T @ t).astype(float) / len(t) - (s.T @ s).astype(float) / len(s)
print(abs(np.diag(gram)[:, None] + np.diag(gram) - 2 * gram).max())
""",
    ),
}
PROXY = """
from sklearn.ensemble import HistGradientBoostingClassifier as Model
x, y = np.concatenate([t, s]), np.repeat([0, 1], [len(t), len(s)])
print(2 * Model(random_state=0).fit(x[::2], y[::2]).score(x[1::2], y[1::2]) - 1)
"""
MEMORY = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def python(script, *arguments):
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def report(*arguments):
    return json.loads(run_command(*arguments, "--json"))


def compared(files, name):
    return report("compare", "--target", files[0], "--source", files[1], "--class", name)


def saved(folder, samples, kind):
    paths = [folder / f"{role}.{kind}" for role in ("target", "source")]
    for path, sample in zip(paths, samples, strict=True):
        getattr(pl.DataFrame(sample), f"write_{kind}")(path)
    return paths


def peak_memory(files, name, *options):
    """Return the most memory that the command holds, measured from a small parent."""
    arguments = ("compare", "--target", files[0], "--source", files[1], "--class", name, *options)
    size = int(python(MEMORY, COMMAND, *arguments)) * (1 if sys.platform == "darwin" else 1024)
    return f"{size / 1e9:.2f} GB"


def beside_peer(work, files, name, runs=2, target=None, note=""):
    peer, script = PEERS[name]
    seconds, found = timed(lambda: Fraction(compared(files, name)["hdh"]), most=runs - 1)
    peer_seconds, expected = timed(lambda: float(python(READ + script, *files)), most=runs - 1)
    if not math.isclose(found, expected, abs_tol=1e-9):
        raise AssertionError(f"{work}: daexact gives {found}, but {peer} gives {expected}")
    return Row(work, seconds, peer, peer_seconds, target_ratio=target, note=note)


def measured(folder, name, size):
    """Return a call that measures a case, after checking its `hdh` against the known value.

    The target is uniform, and the source is uniform on the lower half, so `hdh` is 1/2.
    """
    ones, lower = [1] * size, [1] * (size // 2) + [0] * (size // 2)
    rows = f"rows = {[lower, ones, lower[::-1]]}" if name == "table" else ""
    path = folder / "case.toml"
    path.write_text(
        f"[target]\nweights = {ones}\nlabels = {lower}\n"
        f"[source]\nweights = {lower}\nlabels = {lower}\n"
        f'[hypotheses]\nclass = "{name}"\n{rows}\n'
    )

    def measure():
        if (found := report("measure", path)["sources"][0]["hdh"]) != "1/2":
            raise AssertionError(f"{name} on {size} points: hdh is {found}, not 1/2")

    return measure


def case_rows(folder):
    ours = timed(measured(folder, "thresholds", 6), budget=3)[0]
    theirs = timed(lambda: python("import scipy.stats"), budget=3)[0]
    work = "`daexact measure`, a small case"
    yield Row(work, ours, '`python -c "import scipy.stats"`', theirs, target_ratio=2)
    for size in (10, 10**5):
        for name in PEERS:
            seconds = timed(measured(folder, name, size), budget=0)[0]
            yield Row(f"`daexact measure`, {name}, {size:,} points", seconds)


def sample_rows(folder):
    rng = np.random.default_rng(0)
    line = ("thresholds", "intervals", "stumps", "all")
    for size, kind, names in [
        (10, "csv", line),
        (10**6, "csv", ["stumps"]),
        (10**6, "parquet", ["thresholds", "intervals", "all"]),
        (10**7, "csv", ["stumps"]),
        (10**7, "parquet", ["thresholds", "intervals", "all"]),
    ]:
        files = saved(folder, [rng.normal(mean, 1, size).round(9) for mean in (0, 0.1)], kind)
        for name in names:
            work = f"`daexact compare`, {name}, {size:,} rows a side, {kind}"
            note = peak_memory(files, name) if size == 10**7 else ""
            yield beside_peer(work, files, name, target=1 if size > 10 else None, note=note)
    files = saved(folder, [rng.normal(mean, 1, 10**7) for mean in (0, 0.1)], "csv")
    work = "`daexact compare`, stumps, 10,000,000 rows a side of 17 digits, csv"
    yield beside_peer(work, files, "stumps", target=1, note=peak_memory(files, "stumps"))
    files = saved(folder, rng.normal(size=(2, 20, 20_000)).round(4), "csv")
    yield Row(
        "`daexact compare`, stumps, 20 × 20,000 a side, csv",
        timed(lambda: compared(files, "stumps"), budget=0)[0],
        note=peak_memory(files, "stumps"),
    )
    # Without a shift the p-value cannot be waved through as tiny.
    files = saved(folder, rng.normal(size=(2, 10**7)).round(9), "parquet")
    work = "`daexact compare`, stumps, 10,000,000 rows a side and no shift, parquet"
    yield beside_peer(work, files, "stumps", target=1, note=peak_memory(files, "stumps"))
    columns = (rng.normal(mean, 1, 10**7) for mean in (0, 0.1))
    files = saved(folder, [{"x": x, "y": x > rng.normal(size=10**7)} for x in columns], "parquet")
    options = ("--target", files[0], "--source", files[1], "--label", "y")
    yield Row(
        "`daexact compare --label`, stumps, 10,000,000 rows a side, parquet",
        timed(lambda: report("compare", *options), most=1)[0],
        note=peak_memory(files, "stumps", "--label", "y"),
    )
    for models, size, kind in [(10, 10, "csv"), (4000, 2000, "csv"), (4000, 2000, "parquet")]:
        files = saved(folder, rng.integers(0, 2, (2, size, models), dtype=np.int8), kind)
        work = f"`daexact compare`, {models:,} models, {size:,} rows a side, {kind}"
        yield beside_peer(work, files, "table")
    yield many_columns(folder, rng)


def many_columns(folder, rng):
    """The peer only estimates, so the check is that the witness attains the value."""
    samples = [rng.normal(mean, 1, (100_000, 20)).round(6) for mean in (0, 0.1)]
    files = saved(folder, samples, "csv")
    seconds, found = timed(lambda: compared(files, "stumps"))
    counts = []
    for frame in map(pl.DataFrame, samples):
        first, second = (
            (frame[each["column"]] <= float(Fraction(each["threshold"]))) != each["above"]
            for each in found["witnesses"]["hdh"]["hypotheses"]
        )
        counts.append((first != second).sum())
    if Fraction(abs(counts[0] - counts[1]), 100_000) != Fraction(found["hdh"]):
        raise AssertionError(f"The witness does not attain {found['hdh']}")
    return Row(
        "`daexact compare`, stumps, 100,000 × 20 a side, csv",
        seconds,
        "Polars and proxy A-distance by gradient boosting",
        timed(lambda: python(READ + PROXY, *files))[0],
    )


def permuted(target, source):
    """Return the p-value of the greatest Kolmogorov-Smirnov distance, from 999 permutations."""
    pooled = np.concatenate([target, source])
    signs = np.repeat(np.int16([1, -1]), len(target))
    deals = np.random.default_rng(0).permuted(np.tile(signs, (1000, 1)), axis=1)
    deals[0] = signs
    deals = np.ascontiguousarray(deals.T)  # The quickest layout for the sums.
    walks = (deals[order].cumsum(axis=0, dtype=np.int16) for order in pooled.T.argsort())
    widest = np.max([abs(walk).max(axis=0) for walk in walks], axis=0)
    return np.mean(widest >= widest[0])


def p_value_rows():
    """daexact's time is that of the whole comparison, the best pair of stumps included."""
    for shifts, name in ((np.eye(10)[0] * 0.15, "one column"), (np.full(10, 0.15), "every column")):
        target, source = np.random.default_rng(1).normal(size=(2, 1000, 10))
        samples = {"target": target + shifts, "source": source}
        yield versus(
            f"`compare` with its p-value, 1,000 × 10 a side, {name} moved a little",
            lambda samples=samples: dx.compare(**samples).p_value,
            "999 permutations in NumPy",
            lambda samples=samples: permuted(**samples),
            agree=lambda ours, theirs: abs(ours - theirs) < 0.005 + theirs / 3,
            target=2,
        )


def rows():
    yield from p_value_rows()
    with TemporaryDirectory() as folder:
        yield from case_rows(Path(folder))
        yield from sample_rows(Path(folder))


if __name__ == "__main__":
    print_table(rows())
