from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import daexact as dx
from daexact import _jit
from daexact._exact.points import Points
from daexact.classes.buckets import can_prune, promising_steps
from daexact.classes.samples import condensed
from tests.classes import twins

pytestmark = pytest.mark.usefixtures("either_mode")

CLASSES = [
    (dx.Thresholds(), twins.thresholds),
    (dx.Thresholds(range=[1, 3]), lambda xs: twins.thresholds(xs, range=[1, 3])),
    (dx.Intervals(), twins.intervals),
    (dx.Intervals(2), lambda xs: twins.intervals(xs, 2)),
    (dx.Intervals(cuts=[0, 2, 4]), lambda xs: twins.intervals(xs, cuts=[0, 2, 4])),
    (dx.Stumps(), lambda xs: twins.stumps([(x,) for x in xs])),
    (dx.AllFunctions(), twins.all_functions),
]


def samples(values):
    return st.lists(values, min_size=1, max_size=7)


def check_against_twin(target, source, hypotheses, members):
    weights = twins.sample_weights(target, source)
    value, h = dx.dh(target, source, hypotheses)
    assert value == max(abs(twins.weight(each, weights)) for each in members)
    assert value == abs(twins.weight(h, weights))
    value, (f, g) = dx.hdh(target, source, hypotheses)
    assert value == twins.widest_gap(members, weights) == twins.gap(f, g, weights)
    assert {tuple(h), tuple(f), tuple(g)} <= members


@pytest.mark.parametrize(("hypotheses", "twin"), CLASSES, ids=[repr(each) for each, _ in CLASSES])
@settings(max_examples=40)
@given(samples(st.integers(0, 5)), samples(st.integers(0, 5)))
def test_divergences_of_samples_are_those_of_the_definition(hypotheses, twin, target, source):
    check_against_twin(target, source, hypotheses, twin(target + source))


@given(*[samples(st.tuples(*[st.integers(0, 3)] * 3))] * 2)
def test_stumps_on_samples_with_several_features(target, source):
    check_against_twin(target, source, dx.Stumps(), twins.stumps(target + source))
    h = dx.dh(target, source, dx.Stumps()).witness
    feature, threshold, above = map(h.parameters.get, ("feature", "threshold", "above"))
    assert list(h) == [(row[feature] > threshold) == above for row in target + source]


@given(*[samples(st.floats(allow_nan=False, allow_infinity=False))] * 2)
def test_any_finite_floats_keep_their_order(target, source):
    check_against_twin(target, source, dx.Thresholds(), twins.thresholds(exact(target + source)))


@given(samples(st.integers(0, 3)), samples(st.integers(0, 3)), st.data())
def test_a_table_on_samples_predicts_on_their_rows(target, source, data):
    rows = data.draw(samples(st.tuples(*[st.integers(0, 1)] * 4)))
    members = {tuple(row[x] for x in target + source) for row in rows}
    check_against_twin(target, source, dx.Table(rows), members)


def exact(values):
    return [Fraction(str(value)) for value in values]


def heaviest_runs(steps, count):
    """The most that up to `count` runs of the steps add up to."""
    closed, running = [0] * (count + 1), [0] * (count + 1)
    for step in steps:
        for used in range(count, 0, -1):
            running[used] = max(running[used], closed[used - 1]) + step
            closed[used] = max(closed[used], running[used])
    return closed[count]


SHAPES = {
    "normal": lambda rng, n: rng.normal(size=n),
    "heavy tails": lambda rng, n: rng.standard_cauchy(n) ** 3,
    "ties": lambda rng, n: rng.poisson(3, n),
    "half zero": lambda rng, n: np.maximum(rng.normal(size=n), 0),
    "some ties": lambda rng, n: rng.normal(size=n).round(2),
    "float32": lambda rng, n: rng.normal(size=n).astype(np.float32),
    "timestamps": lambda rng, n: 2**62 + rng.integers(0, 9_000, n),
    "unsigned": lambda rng, n: rng.integers(2**63 - 500, 2**63 + 500, n, dtype=np.uint64),
    "sorted": lambda rng, n: np.sort(rng.exponential(size=n)),
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("seed", range(2))
def test_pruning_keeps_the_best_ends(shape, seed):
    rng = np.random.default_rng(seed)
    target, source = SHAPES[shape](rng, 2_000), SHAPES[shape](rng, 2_000 - 700 * seed)
    rows, gaps = exact([*target, *source]), {}
    weights = [len(source)] * len(target) + [-len(target)] * len(source)
    for x, weight in zip(rows, weights, strict=True):
        gaps[x] = gaps.get(x, 0) + weight
    steps, scale = [gaps[x] for x in sorted(gaps)], len(target) * len(source)

    def widest(count):
        return max(heaviest_runs([sign * step for step in steps], count) for sign in (1, -1))

    value, h = dx.dh(target, source, dx.Thresholds())
    assert value * scale == abs(np.cumsum(steps)).max() == abs(h.values.numerators @ weights)
    assert h.values.numerators.tolist() == [x <= h.parameters["threshold"] for x in rows]
    assert dx.dh(target, source, dx.Intervals(3)).value * scale == widest(3)
    for hypotheses, runs in [(dx.Thresholds(), 1), (dx.Stumps(), 1), (dx.Intervals(), 2)]:
        value, (h, g) = dx.hdh(target, source, hypotheses)
        differ = h.values.numerators ^ g.values.numerators
        assert value * scale == widest(runs) == abs(differ @ weights)


@pytest.mark.parametrize("compiled", [False, True])
@pytest.mark.parametrize("ends", [1, 2, 4])
def test_buckets_are_exact_up_to_their_64_bit_bound(ends, compiled, monkeypatch):
    monkeypatch.setattr(_jit, "COMPILE_AFTER_STEPS", 0)
    rng = np.random.default_rng(ends)
    pair, unit = [rng.normal(size=1_024), rng.normal(5, 3, size=1_024)], 2**52 // ends - 1
    assert can_prune(ends, 1_024 * unit)
    assert not can_prune(ends, 1_024 * (unit + 1))
    levels, steps = promising_steps(pair, 1, 1, ends, compiled=compiled)
    wide_levels, wide_steps = promising_steps(pair, unit, unit, ends, compiled=compiled)
    assert wide_levels.tolist() == levels.tolist()
    assert wide_steps.tolist() == [step * unit for step in steps.tolist()]


def test_most_rows_of_large_samples_are_never_sorted(monkeypatch):
    monkeypatch.setattr(_jit, "COMPILE_AFTER_STEPS", 0)
    target, source = np.random.default_rng(0).standard_cauchy((2, 300_000))
    assert len(condensed(Points.of(target), Points.of(source), ends=2).points) < 30_000


@pytest.mark.parametrize(
    ("target", "source", "expected"),
    [
        ([2**53 + 1], [float(2**53)], 1),
        (np.array([2**53]), np.array([2.0**53]), 0),
        (np.array([0.1], dtype=np.float32), np.array([0.1]), 0),
        (np.array([0.1], dtype=np.float32), np.array([0.1], dtype=np.float16), 0),
        (np.array([0.1], dtype=np.float32), np.array([float(np.float32(0.1))]), 1),
        (np.array([2**64 - 1], dtype=np.uint64), np.array([-1]), 1),
        (np.array([3], dtype=np.uint64), np.array([3], dtype=np.int8), 0),
        (np.array([True, False]), np.array([0.0, 1.0]), 0),
        (np.array([1.5], dtype=">f8"), np.array([1.5], dtype=">f8"), 0),
        ([0.0], [-0.0], 0),
        ([10**23], [1e23], 0),
        ([2**53 + 1, 0.5], [2**53, 0.5], Fraction(1, 2)),
        ([np.float32(0.1), np.float32(1)], [0.1, 1], 0),
        (["1/3"], [1 / 3], 1),
    ],
)
def test_mixed_types_are_compared_exactly(target, source, expected):
    for hypotheses in (dx.Thresholds(), dx.Intervals(), dx.Stumps(), dx.AllFunctions()):
        assert dx.dh(target, source, hypotheses).value == expected
        assert dx.hdh(source, target, hypotheses).value == expected


@given(samples(st.integers(0, 5)), samples(st.integers(0, 5)))
def test_tv_of_samples_is_attained_on_its_set(target, source):
    weights, (value, points) = twins.sample_weights(target, source), dx.tv(target, source)
    assert value == max(twins.weight(h, weights) for h in twins.all_functions(target + source))
    assert value == twins.weight([x in points for x in target + source], weights)


def test_samples_that_do_not_match_are_refused():
    for hypotheses in (dx.Thresholds(), dx.Stumps(), dx.AllFunctions()):
        with pytest.raises(dx.InvalidInput, match="different numbers of features"):
            dx.dh([[0, 1]], [0], hypotheses)
    with pytest.raises(dx.InvalidInput, match=r"source: points\[2\] is nan"):
        dx.hdh([1], [1, 2, np.nan], dx.Thresholds())
    for stray in (-1, 2):
        with pytest.raises(dx.InvalidInput, match=f"has {stray}"):
            dx.hdh([0], [stray], dx.Table([[0, 1]]))


def test_a_sample_differs_from_itself_only_where_it_is_changed():
    sample = np.arange(40)
    assert dx.hdh(sample, sample.copy(), dx.Intervals()).value == 0
    assert list(dx.dh(sample, sample.copy(), dx.Stumps()).witness) == [0] * 80
    assert dx.dh(sample, np.minimum(sample, 38), dx.Thresholds()).value == Fraction(1, 40)


def test_column_names_reach_the_witness():
    names = ["pH", "alcohol"]
    target = Points([np.array([3, 3]), np.array([9.4, 11.2])], names)
    source = Points([np.array([3, 3]), np.array([11.5, 12.0])], names)
    assert repr(dx.dh(target, source, dx.Stumps()).witness) == "alcohol ≤ 11.2"
    pair = dx.hdh(target.feature(1), source.feature(1), dx.Thresholds()).witness
    assert repr(pair) == "(alcohol ≤ 8.4, alcohol ≤ 11.2)"


@pytest.mark.parametrize(("hypotheses", "twin"), CLASSES, ids=[repr(each) for each, _ in CLASSES])
@settings(max_examples=30)
@given(*[samples(st.sampled_from([-9, 0, 2, 9]))] * 2)
def test_infinities_lie_at_the_ends_of_the_order(hypotheses, twin, target, source):
    members = twin(target + source)
    target, source = ([x * np.inf if abs(x) == 9 else x for x in xs] for xs in (target, source))
    check_against_twin(target, source, hypotheses, members)
    check_against_twin(np.float32(target), [Decimal(x) for x in source], hypotheses, members)


def test_a_threshold_is_infinite_only_where_no_real_one_will_do():
    points = Points.of([-np.inf, 1, np.inf], raw=True)
    rules = "x < -inf, x ≤ 0, x ≤ 1, x ≤ inf"
    assert ", ".join(map(repr, dx.Thresholds().on(points).members())) == rules
    assert repr(dx.Intervals().on(points).member(1)) == "-inf ≤ x ≤ 0"
    assert dx.tv([np.inf], [1]).to_json()["witnesses"]["tv"] == ["inf"]
    with pytest.raises(dx.InvalidInput, match="not a finite number"):
        dx.Distribution([np.inf])


def test_a_threshold_above_minus_infinity_lies_below_every_finite_row():
    finite = np.arange(3_000.0)
    value, h = dx.dh(np.append(finite[29::30], [-np.inf] * 100), finite, dx.Thresholds())
    assert (value, repr(h)) == (Fraction(1, 2), "x ≤ -1")


@pytest.mark.parametrize("shape", ["normal", "some ties"])
def test_every_route_gives_one_value_and_one_witness(shape):
    samples = SHAPES[shape](np.random.default_rng(0), (2, 2**17 + 3))[
        :, :: 1 + 3 * (shape != "normal")
    ]
    found = dx.hdh(*samples, dx.Thresholds())
    weighted = (dx.Distribution(each, weights=np.ones(len(each), int)) for each in samples)
    expected = dx.hdh(*weighted, dx.Thresholds())
    assert (found.value, repr(found.witness)) == (expected.value, repr(expected.witness))
