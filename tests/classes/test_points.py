from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from daexact._exact import sorting
from daexact._exact.points import Points
from daexact._exact.widening import widened
from daexact.errors import InvalidInput


def arrays(values, dtype):
    return st.lists(values, min_size=1, max_size=12).map(lambda xs: np.array(xs + xs[::3], dtype))


near = st.integers(-3, 3)
columns = st.one_of(
    arrays(st.floats(allow_nan=False, allow_infinity=False), np.float64),
    arrays(near.map(lambda n: 1 + n * 2**-52) | st.sampled_from([-1e300, -0.0, 0.0]), np.float64),
    arrays(st.floats(allow_nan=False, allow_infinity=False, width=32), np.float32),
    arrays(near.map(lambda n: 1 + n * np.finfo(np.longdouble).eps), np.longdouble),
    arrays(near | st.integers(-(2**63), 2**63 - 1), np.int64),
    arrays(st.integers(2**64 - 4, 2**64 - 1) | st.integers(0, 3), np.uint64),
    arrays(st.integers(-128, 127), np.int8),
    arrays(near.map(lambda n: 1 + Fraction(n, 10**30)) | near | near.map(Decimal), object),
    arrays(near.map(lambda n: 10**400 + n) | near, object),
)


@pytest.mark.parametrize("worth_packing", [0, 1_000])
@given(column=columns)
def test_sorting_is_exact_and_stable(worth_packing, column):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sorting, "_WORTH_PACKING", worth_packing)
        points = Points([column])
        levels, ranks = points.order()
    values = list(column)
    assert points.sorting().rows.tolist() == sorted(range(len(values)), key=values.__getitem__)
    assert list(levels) == sorted(set(values))
    assert list(levels[ranks]) == values


@given(st.lists(st.tuples(*[st.integers(0, 2)] * 3), min_size=1, max_size=12))
def test_groups_follow_first_appearance(rows):
    firsts, group_of = Points.of(rows).groups
    distinct = list(dict.fromkeys(rows))
    assert firsts.tolist() == [rows.index(row) for row in distinct]
    assert group_of.tolist() == [distinct.index(row) for row in rows]


def test_a_widened_float32_prints_as_before():
    rng = np.random.default_rng(0)
    landmarks = np.float32([*2.0 ** np.arange(-149, 127), *10.0 ** np.arange(-44, 38)])
    narrow = np.concatenate(
        [
            rng.integers(0, 0x7F800000, 40_000, dtype=np.uint32).view(np.float32),
            *((landmarks.view(np.int32) + step).view(np.float32) for step in (-1, 0, 1)),
            rng.normal(size=20_000).round(3).astype(np.float32),
            np.arange(2**25, 2**25 + 20_000, 4).astype(np.float32),
            (2**21 + np.arange(5_000) / 4).astype(np.float32),
        ]
    )
    assert widened(narrow).tolist() == [float(str(value)) for value in narrow]


def test_shared_orders_cannot_be_changed():
    for points in (Points.numbered(3), Points.of([2, 1, 2]), Points.of(np.arange(2_000) % 7)):
        for shared in points.sorting():
            with pytest.raises(ValueError, match="read-only"):
                shared[0] = 1


def test_a_long_column_is_sorted_across_its_slices(monkeypatch):
    monkeypatch.setattr(sorting, "_ROWS_IN_CACHE", 7)
    column = np.random.default_rng(0).normal(size=1_500).round(2)
    levels, ranks = Points([column]).order()
    assert levels.tolist() == sorted(set(column))
    assert levels[ranks].tolist() == column.tolist()


@pytest.mark.parametrize("shape", [(5,), (5, 1), (5, 2), (5, 9), (200_000,)])
@pytest.mark.parametrize("order", "CF")
def test_points_keep_their_own_copy(shape, order):
    array = np.ones(shape, order=order)
    points = Points.of(array)
    array[...] = 0
    assert all(column.all() for column in points.columns)


@pytest.mark.parametrize(
    "values",
    [
        np.array([1, 2], dtype="m8[ns]"),
        np.array([1, 2], dtype="m8[s]"),
        [np.timedelta64(1, "ns"), 2],
        np.array([1, 2], dtype="M8[ns]"),
        np.array([1j]),
        np.zeros((2, 2, 2)),
        np.zeros((2, 0)),
        [np.array(1.0)],
    ],
    ids=repr,
)
def test_what_is_not_numbers_is_refused(values):
    with pytest.raises(InvalidInput, match=r"points\[0\]"):
        Points.of(values)


def test_truth_values_are_zeros_and_ones():
    for values in ([True, False], [np.True_, np.False_], np.uint8([255, 0]).view(bool)):
        assert Points.of(values).columns[0].tolist() == [1, 0]
