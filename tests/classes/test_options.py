import pickle
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from math import comb

import numpy as np
import pytest

from daexact._exact.points import Points
from daexact.classes import AllFunctions, Intervals, Stumps, Table, Thresholds, class_named
from daexact.errors import InvalidInput, TooLarge
from tests.classes import twins


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("treshold", {}, "'treshold'.*Did you mean 'thresholds'"),
        ("intervals", {"cout": 2}, "'cout' = 2.*Did you mean 'count'"),
        ("stumps", {"cuts": [1]}, "'cuts'.*takes none"),
        ("intervals", {"count": 0}, "count is 0"),
        ("intervals", {"cuts": []}, r"cuts is \[\]"),
        ("thresholds", {"cuts": [1, "a"]}, r"cuts\[1\] is 'a'"),
        ("thresholds", {"range": [2, 1]}, r"range is \[2, 1\]"),
        ("thresholds", {"range": [2]}, "range has 1 entries"),
        ("thresholds", {"range": [0, 1], "cuts": [1]}, "not both"),
        ("table", {}, "rows is missing"),
        ("table", {"rows": []}, "rows is empty"),
        ("table", {"rows": [[]]}, r"rows\[0\] is empty"),
        ("table", {"rows": [0, 1]}, r"rows\[0\] is 0; it must be a list"),
        ("table", {"rows": [[0, 1], [0]]}, r"rows\[1\] has 1 predictions, but rows\[0\] has 2"),
        ("table", {"rows": [[0, "a"]]}, r"rows\[0\]\[1\] is 'a'"),
        ("table", {"rows": [[0.0, 1.0], [0.0, np.nan]]}, r"rows\[1\]\[1\] is nan"),
        ("table", {"rows": np.zeros((2, 2, 2))}, r"rows\[0\]\[0\] is"),
    ],
)
def test_bad_options_are_named(name, options, message):
    with pytest.raises(InvalidInput, match=message):
        class_named(name, options)


def test_points_that_do_not_suit_the_class_are_refused():
    for hypotheses in (Thresholds(), Intervals()):
        with pytest.raises(InvalidInput, match="one feature, but these have 2"):
            hypotheses.on(Points.of([[0, 1]]))
    with pytest.raises(InvalidInput, match="3 predictions each, but there are 2 points"):
        Table([[0, 1, 1]]).on(Points.numbered(2))


def test_classes_print_as_they_are_written():
    assert repr(Thresholds(range=[0, 0.5])) == "Thresholds(range=[0, '1/2'])"
    assert repr(Intervals(2, cuts=[3, 1, 3])) == "Intervals(count=2, cuts=[1, 3])"
    assert repr(Table([[True, False]])) == "Table(rows=[[1, 0]])"
    assert Thresholds() != Thresholds(cuts=[0]) != Intervals(cuts=[0])


@pytest.mark.parametrize("kind", [bool, np.uint8, np.int64, np.float32, np.float64, object])
def test_a_binary_table_is_the_same_in_every_type(kind):
    table = Table(np.array([[0, 1, 1], [1, 0, 0]]).astype(kind))
    assert table == Table([[0, "1", 1.0], [Decimal(1), 0, 0]])
    assert table.is_binary


@pytest.mark.parametrize(
    "rows",
    [
        np.array([[0.1, 0.0], [0.1, -0.0], [2, 1]], dtype=np.float32),
        [["1/10", 0], [0.1, 0], [2, 1]],
    ],
)
def test_a_real_table_lists_its_distinct_rows_exactly(rows):
    table = pickle.loads(pickle.dumps(Table(rows)))
    family = table.on(Points.numbered(2))
    assert not table.is_binary
    assert not family.is_binary
    members = {repr(h): list(h) for h in family.members()}
    assert members == {"row 0": [Fraction(1, 10), 0], "row 2": [2, 1]}
    assert family.contains(family.member(1).values)
    with pytest.raises(InvalidInput, match="binary"):
        family.best_pair(np.array([1, -1]))


def test_a_member_says_which_it_is_and_pickles():
    points = Points([np.array([11.2, 9.4, 12.0])], ["alcohol"])
    member = Intervals().on(points).best(np.array([1, -1, -1]))[1]
    for h in (member, pickle.loads(pickle.dumps(member))):
        assert repr(h) == "9.4 < alcohol ≤ 11.2"
        assert h.parameters == {"intervals": [(Fraction("9.4"), Fraction("11.2"))]}
        assert list(h) == [1, 0, 0]


def test_huge_families_are_counted_and_searched_without_listing_them():
    count = 100_000
    points, weights = Points.numbered(count), np.zeros(count, dtype=np.int64)
    assert Intervals(2).on(points).size() == 1 + comb(count + 1, 2) + comb(count + 1, 4)
    weights[count // 2] = 1
    for hypotheses in (Intervals(2), AllFunctions()):
        tied = list(islice(hypotheses.on(points).all_best(weights), 3))
        assert len(set(tied)) == 3
        assert all(h[count // 2] == 1 for h in tied)


@pytest.mark.parametrize(("features", "dimension"), [(1, 2), (2, 3), (4, 4), (9, 5)])
def test_stumps_on_many_points_reach_their_vc_dimension(features, dimension):
    rows = np.random.default_rng(0).normal(size=(20_000, features))
    chosen = list(Stumps().on(Points.of(rows)).shattered())
    assert len(chosen) == dimension
    assert twins.shatters(twins.stumps(rows[chosen].tolist()), range(dimension))


def test_work_too_large_is_refused():
    rng = np.random.default_rng(0)
    with pytest.raises(TooLarge, match="VC dimension"):
        Table(rng.random((500, 500)) < 0.5).on(Points.numbered(500)).shattered()
    with pytest.raises(TooLarge, match="count"):
        Intervals(20_000).on(Points.numbered(10**5)).best(rng.integers(-9, 9, 10**5))


def test_a_small_case_does_not_load_numba():
    script = """
import sys, daexact as dx
for H in dx.Thresholds(), dx.Intervals(2), dx.AllFunctions(), dx.Table([[0, 1, 1], [1, 1, 0]]):
    dx.dh([0, 1], [1, 2], H), dx.hdh([0, 1], [1, 2], H)
assert dx.hdh([[0, 0], [1, 1]], [[0, 1], [1, 0]], dx.Stumps()).value == 1
assert "numba" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
