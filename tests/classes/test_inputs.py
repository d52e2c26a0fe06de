"""Arrays and frames as people hold them, on the paths that large samples take."""

from bisect import bisect_right
from fractions import Fraction

import numpy as np
import pytest

import daexact as dx
from daexact import _jit
from daexact._exact import points
from daexact.classes import line, tallies

LARGEST = np.finfo(np.float64).max

VALUES = {
    "the floats' ends": lambda rng, n: rng.uniform(-1, 1, n) * LARGEST,
    "far from 0": lambda rng, n: np.append(1e308 + 1e299 * rng.normal(size=n - 1), -LARGEST),
    "subnormal": lambda rng, n: rng.integers(-(10**6), 10**6, n) * 5e-324,
    "signed zeros": lambda rng, n: rng.choice([-0.0, 0.0, 5e-324, -1.0], n),
    "a few signed zeros": lambda rng, n: np.append(rng.normal(size=n - 2), [0.0, -0.0]),
    "float16": lambda rng, n: rng.normal(size=n).astype(np.float16),
    "tied float32": lambda rng, n: rng.normal(size=n).round(1).astype(np.float32),
    "long double": lambda rng, n: 1 + rng.integers(0, 99, n) * np.finfo(np.longdouble).eps,
    "int8": lambda rng, n: rng.choice([-128, -1, 0, 127], n).astype(np.int8),
    "int64": lambda rng, n: rng.integers(-(2**63), 2**63, n),
    "uint64": lambda rng, n: rng.integers(0, 2**64, n, dtype=np.uint64),
    "tied uint64": lambda rng, n: rng.choice(np.array([0, 2**63, 2**64 - 1], np.uint64), n),
    "big-endian": lambda rng, n: rng.normal(size=n).astype(">f8"),
    "tied big-endian": lambda rng, n: rng.integers(-9, 30, n).astype(">i4"),
    "strided": lambda rng, n: rng.normal(size=2 * n)[::-2],
    "infinities": lambda rng, n: np.append(rng.normal(size=n - 40), [np.inf, -np.inf] * 20),
    "half tied": lambda rng, n: np.maximum(rng.normal(size=n), 0),
}


@pytest.fixture(autouse=True)
def as_if_large(monkeypatch):
    monkeypatch.setattr(_jit, "COMPILE_AFTER_STEPS", 0)
    monkeypatch.setattr(_jit, "_STEPS_WORTH_THREADS", 0)
    monkeypatch.setattr(points, "_WORTH_BORROWING", 0)
    monkeypatch.setattr(line, "_ROWS_IN_CACHE", 50)


@pytest.mark.parametrize("kind", VALUES)
def test_every_type_and_layout_gives_the_exact_value_and_is_left_alone(kind):
    rng = np.random.default_rng(list(kind.encode()))
    samples = VALUES[kind](rng, 900), VALUES[kind](rng, 700)
    before = [sample.tobytes() for sample in samples]
    xs, ys = (sorted(sample.tolist()) for sample in samples)
    levels = sorted({*xs, *ys})
    walk = [0, *(7 * bisect_right(xs, x) - 9 * bisect_right(ys, x) for x in levels)]
    weights = np.repeat([7, -9], [900, 700])
    for hypotheses in (dx.Thresholds(), dx.Stumps()):
        value, (h, g) = dx.hdh(*samples, hypotheses)
        differ = h.values.numerators ^ g.values.numerators
        assert value * 6_300 == max(walk) - min(walk) == abs(differ @ weights)
    value, h = dx.dh(*samples, dx.Thresholds())
    assert value * 6_300 == max(map(abs, walk)) == abs(h.values.numerators @ weights)
    assert h.parameters["threshold"] in {
        Fraction(str(x)) for x in np.hstack(samples) if np.isfinite(x)
    }
    assert dx.tv(*samples).value * 6_300 == abs(np.diff(walk)).sum() // 2
    assert [sample.tobytes() for sample in samples] == before


def test_read_only_arrays_are_accepted():
    samples = np.random.default_rng(0).normal(size=(2, 500))
    expected = dx.hdh(*samples, dx.Intervals()).value
    samples.setflags(write=False)
    assert dx.hdh(*samples, dx.Intervals()).value == expected


def test_a_shuffled_copy_differs_only_where_it_is_changed():
    sample = np.random.default_rng(0).normal(size=1_000)
    shuffled = np.random.default_rng(1).permutation(sample)
    value, (h, g) = dx.hdh(sample, shuffled, dx.Thresholds())
    assert (value, list(h)) == (0, list(g))
    shuffled[5] = np.nextafter(shuffled[5], 9)
    assert dx.hdh(sample, shuffled, dx.Thresholds()).value == Fraction(1, 1_000)


def test_only_samples_with_few_values_are_hashed():
    few, many = np.arange(3_000) % 300, np.arange(3_000)
    assert (tallies.has_many_ties(few), tallies.has_many_ties(many)) == (True, False)
    levels, counts = tallies.by_hashing(few)
    assert (levels.tolist(), counts.tolist()) == (list(range(300)), [10] * 300)
    assert tallies.by_hashing(many) is None


@pytest.mark.parametrize("count", [255, 256, 65_535, 65_536])
def test_counts_do_not_wrap_in_their_narrow_type(count):
    target, source = np.repeat([0, 1], [count, 1]), np.repeat([0, 1], [1, 300])
    expected = Fraction(count, count + 1) - Fraction(1, 301)
    assert dx.tv(target, source).value == dx.dh(target, source, dx.Thresholds()).value == expected


def test_a_witness_outlives_a_change_to_small_arrays(monkeypatch):
    monkeypatch.setattr(points, "_WORTH_BORROWING", 100)
    for hypotheses in (dx.Thresholds(), dx.Table([[1, 0]])):
        target, source = np.array([0, 0]), np.array([1])
        witness = dx.dh(target, source, hypotheses).witness
        target += 1
        assert list(witness) == [1, 1, 0]


@pytest.mark.parametrize(
    ("library", "maker"), [("pandas", "DataFrame"), ("polars", "DataFrame"), ("pyarrow", "table")]
)
def test_each_column_of_a_frame_keeps_its_type_and_name(library, maker):
    frame = getattr(pytest.importorskip(library), maker)
    target = frame({"time": [2**60], "size": np.float32([0.1])})
    value, h = dx.dh(target, frame({"time": [2**60 + 1], "size": [0.1]}), dx.Stumps())
    assert (value, repr(h)) == (1, f"time ≤ {2**60}")
    assert dx.dh(target, frame({"time": [2**60], "size": [0.1]}), dx.Stumps()).value == 0
    with pytest.raises(dx.InvalidInput, match="Put them in one order"):
        dx.dh(target, frame({"size": [0.1], "time": [2**60]}), dx.Stumps())
    with pytest.raises(dx.InvalidInput, match=r"source: points\['size'\]\[0\] is nan"):
        dx.dh(target, frame({"time": [1], "size": [np.nan]}), dx.Stumps())
    with pytest.raises(dx.InvalidInput, match="empty"):
        dx.dh(target, frame({"time": [], "size": []}), dx.Stumps())


def test_labels_in_an_array_may_be_left_open():
    for labels in (np.array([1, None]), np.array(["1", "?"])):
        assert dx.Distribution([0, 1], [1, 0], labels=labels).unlabelled.tolist() == [False, True]


def test_a_case_stands_for_its_target_a_source_and_its_class(six_points):
    domains = six_points.domain(0), six_points.domain(1)
    assert dx.tv(six_points).value == dx.tv(*domains).value == Fraction(1, 6)
    for divergence in (dx.dh, dx.hdh):
        assert divergence(six_points) == divergence(*domains, "thresholds")
        assert divergence(six_points, source=0).value == 0
        assert divergence(six_points, hypotheses=dx.Thresholds(cuts=[0])).value < Fraction(1, 6)
        with pytest.raises(dx.InvalidInput, match="hypotheses is missing"):
            divergence(*domains)
        with pytest.raises(dx.InvalidInput, match="source is missing"):
            divergence(domains[0])
        with pytest.raises(dx.InvalidInput):
            divergence(six_points, source=2)


def test_a_table_wider_than_its_distributions_is_refused():
    domains = [dx.Distribution([0, 1], probs) for probs in ([0.5, 0.5], [1, 0])]
    with pytest.raises(dx.InvalidInput, match=r"3 entries.*only 2"):
        dx.hdh(*domains, dx.Table([[0, 1, 0]]))
