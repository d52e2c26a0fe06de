"""Arrays, frames and Parquet files of every column type."""

from datetime import UTC, date, datetime
from decimal import Decimal
from fractions import Fraction

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import daexact as dx

BIG = 2**53 + 1
LONG = Decimal("0.10000000000000000001")
COLUMNS = {
    "pandas nullable": (pd.Series([BIG, None], dtype="Int64"), BIG),
    "pandas arrow": (pd.Series([BIG, None], dtype="int64[pyarrow]"), BIG),
    "pandas boolean": (pd.Series([True, None], dtype="boolean"), 1),
    "pandas float32": (pd.Series([0.1, np.nan], dtype="float32"), "0.1"),
    "pandas nullable float32": (pd.Series([0.1, None], dtype="Float32"), "0.1"),
    "pandas categorical": (pd.Series(pd.Categorical.from_codes([1, -1], [5, BIG])), BIG),
    "pandas decimal": (pd.Series([LONG, None]), LONG),
    "pandas text": (pd.Series(["0.25", None], dtype="string"), "0.25"),
    "polars nullable": (pl.Series([BIG, None]), BIG),
    "polars unsigned": (pl.Series([2**64 - 1, None], dtype=pl.UInt64), 2**64 - 1),
    "polars boolean": (pl.Series([True, None]), 1),
    "polars float32": (pl.Series([0.1, None], dtype=pl.Float32), "0.1"),
    "polars decimal": (pl.Series([LONG, None]), LONG),
    "polars categorical": (pl.Series(["7", None], dtype=pl.Categorical), 7),
}


def frame_of(series):
    return (pd if isinstance(series, pd.Series) else pl).DataFrame({"x": series})


def saved(frame, path):
    (frame.to_parquet if isinstance(frame, pd.DataFrame) else frame.write_parquet)(path)
    return path


@pytest.mark.parametrize("kind", COLUMNS)
def test_column_types_are_exact_and_gaps_are_counted(tmp_path, kind):
    series, value = COLUMNS[kind]
    for target in (series, frame_of(series), saved(frame_of(series), tmp_path / "p")):
        result = dx.compare(target=target, source=[value])
        assert (result.dh, result.rows_left_out) == (0, (1, 0))
        assert dx.compare(target=target, source=[Fraction(value) - Fraction(1, 10**30)]).dh == 1


@pytest.mark.parametrize(
    "target",
    [
        [[1, 0.5], [2, None]],
        np.array([[1, 0.5], [2, np.nan]]),
        np.ma.array([[1, 0.5], [2, 9]], mask=[[0, 0], [0, 1]]),
        np.array([(1, 0.5), (2, np.nan)], dtype=[("a", "i2"), ("b", "f4")]),
        pd.DataFrame([[1, 0.5], [2, None]]),
        pl.DataFrame({"b": [0.5, None], "a": [1, 2]}).to_arrow(),
        {"A": ["1", 2], "b ": [Fraction(1, 2), "?"]},
    ],
    ids=type,
)
def test_containers(target):
    result = dx.compare(target=target, source={"a": [1], "b": [0.5]})
    assert (result.hdh, result.rows, result.rows_left_out) == (0, (1, 1), (1, 0))


@pytest.mark.parametrize(
    ("column", "value"),
    [
        (pa.array([0.1, None], pa.float32()), "0.1"),
        (pa.array(np.float16([0.1, 0]), mask=np.array([False, True])), "0.1"),
        (pa.array([BIG, None]), BIG),
        (pa.array([True, None]), 1),
        (pa.array([LONG, None]), LONG),
        (pa.array(["7", None]).dictionary_encode(), 7),
    ],
    ids=lambda each: str(getattr(each, "type", "")),
)
def test_arrow_columns_are_exact(tmp_path, column, value):
    pq.write_table(table := pa.table({"x": column}), path := tmp_path / "p")
    # Early releases of DuckDB read a half float as bytes, which are refused.
    is_read = column.type != pa.float16() or not duckdb.__version__.startswith(("1.2", "1.3"))
    for target in (column, table, path)[: 2 + is_read]:
        result = dx.compare(target=target, source=[value])
        assert (result.dh, result.rows_left_out) == (0, (1, 0))


def test_decimals_that_duckdb_would_round_are_refused(tmp_path):
    pq.write_table(pa.table({"x": pa.array([LONG], pa.decimal256(50, 30))}), tmp_path / "p")
    with pytest.raises(dx.InvalidInput, match="'x' holds decimals of 50 digits"):
        dx.compare(target=tmp_path / "p", source=[LONG])


def test_names_that_differ_only_in_case_stay_apart(tmp_path):
    both = {"deep": [{"a": 1, "b": [2]}], "x": [1], "X": [2]}
    pq.write_table(pa.table(both), tmp_path / "p")
    for wide in (both, tmp_path / "p"):
        assert dx.compare(target=wide, source={"X": [2]}, columns="X").dh == 0
        for target, source in ((wide, {"x": [1]}), ({"x": [1]}, wide)):
            result = dx.compare(target=target, source=source)
            assert (result.dh, [name for name, _ in result.columns_left_out]) == (0, ["deep", "X"])


def test_long_doubles_keep_their_witness():
    low = np.longdouble(1) / 3
    result = dx.compare(target=np.array([low]), source=np.array([np.nextafter(low, 1)]))
    assert abs(result.witnesses["dh"].target_share - result.witnesses["dh"].source_share) == 1


def test_mixed_types_compare_exactly():
    assert dx.compare(target=[BIG, 0.5], source=[float(BIG - 1), 0.5]).dh == Fraction(1, 2)
    assert dx.compare(target=np.float32([0.1]), source=np.float64([0.1])).dh == 0


def test_dates_are_compared_when_chosen(write, tmp_path):
    days = [date(2024, 1, 30), date(2024, 1, 31), None]
    source = {"day": ["2024-01-31T01:00:00+01:00", datetime(2024, 2, 1, tzinfo=UTC)], "x": [1, 1]}
    polars = pl.DataFrame({"day": days, "x": 1})
    for target in (
        polars,
        pd.DataFrame({"day": pd.to_datetime(days, utc=True).tz_convert("Asia/Tokyo"), "x": 1}),
        saved(polars, tmp_path / "p"),
        write(polars.write_csv()),
    ):
        assert "'day' holds dates" in str(dx.compare(target=target, source=source))
        result = dx.compare(target=target, source=source, columns="day", hypotheses="thresholds")
        assert (result.dh, result.witnesses["dh"].rule) == (Fraction(1, 2), "day ≤ 2024-01-30")


def test_text_and_nested_columns_are_named(tmp_path):
    frame = pl.DataFrame({"x": [1], "kind": pl.Series(["a"], dtype=pl.Categorical), "v": [[1, 2]]})
    result = dx.compare(target=frame, source=saved(frame, tmp_path / "p"))
    assert [name for name, _ in result.columns_left_out] == ["kind", "v"]


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ([], "target is empty"),
        (pl.LazyFrame({"a": [1]}), r"Call its .collect\(\) first"),
        (None, "must be a list"),
        ([[1], [2, 3]], r"target\[1\] has 2 values"),
        ({"a": [1], "b": [1, 2]}, "different lengths"),
        (np.zeros((1, 1, 1)), "rows by columns"),
        ([1, 2, "3o"], r"row 3 \(index 2\): 'column 1' is '3o'"),
        (np.array([1j]), "not a number"),
        (np.array(["2024-01-01"], "datetime64[D]"), "among dates"),
    ],
)
def test_bad_samples_are_named(target, message):
    with pytest.raises(dx.InvalidInput, match=message):
        dx.compare(target=target, source=[1, 2])


@pytest.mark.parametrize("labels", [[0, 1, 2], [5, 1, 7]])
def test_a_number_that_also_names_a_column_is_not_taken_for_a_position(labels):
    target, source = (pd.DataFrame([[0, value, 0]], columns=labels) for value in (1, 2))
    with pytest.raises(dx.InvalidInput, match="add_prefix"):
        dx.compare(target=target, source=source, columns=[1])
    named = dx.compare(target=target.add_prefix("c"), source=source.add_prefix("c"), columns=["c1"])
    assert named.hdh == 1
