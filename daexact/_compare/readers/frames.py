"""Samples that are in memory: arrays, lists, dictionaries, and pandas or Polars frames."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from daexact._compare.readers.columns import CodedText, Column, Sample, cell_text, encoded
from daexact._compare.readers.notation import Notation
from daexact._exact.points import frame_columns, machine_column
from daexact._exact.vectors import as_list
from daexact.errors import InvalidInput, quoted


class FrameSample(Sample):
    """pandas and Polars are not imported: their objects are known by their methods."""

    def __init__(self, data: Any, place: str) -> None:
        self.place = place
        self.names, self._columns = _split(data, place)
        self.width = len(self._columns)
        labels = (label for label, _ in frame_columns(data) or ())
        self.number_labels = [int(name) for name in labels if isinstance(name, int | np.integer)]
        lengths = sorted({len(series) for series in self._columns})
        if len(lengths) > 1:
            raise InvalidInput(f"{place} has columns of different lengths: {quoted(lengths)}.")
        if lengths in ([], [0]):
            raise InvalidInput(f"{place} is empty; a sample needs at least one row.")

    def read(self, positions: Sequence[int]) -> list[Column]:
        return [self._numbers(position, exactly=False) for position in positions]

    def exact(self, position: int) -> Column:
        return self._numbers(position, exactly=True)

    def coded(self, positions: Sequence[int]) -> CodedText:
        code_of: dict[str, int] = {}
        columns = (_levels(_unpacked(self._series(position))) for position in positions)
        codes = [encoded(map(cell_text, levels), code_of)[rows] for levels, rows in columns]
        return CodedText(list(code_of), codes)

    def cell(self, position: int, row: int) -> str:
        cells = _unpacked(self._series(position))
        if isinstance(cells, Column):
            return "" if cells.missing[row] else cell_text(cells.values[row])
        return cell_text(cells[row] if isinstance(cells, list) else cells[row].as_py())

    def row_name(self, row: int) -> str:
        return f"row {row + 1:,} (index {row})"

    def _series(self, position: int) -> Any:
        return self._columns[position]

    def _numbers(self, position: int, *, exactly: bool) -> Column:
        cells, name = _unpacked(self._series(position)), f"{self.place}, column {position + 1}"
        if isinstance(cells, Column):
            return cells
        if isinstance(cells, list):
            return Column.parsed(cells, name)
        from daexact._compare.readers.numerals import NotFloats, as_exact, as_floats

        with suppress(NotFloats):
            if not exactly:
                return as_floats(cells, Notation())
        return as_exact(cells, Notation(), name)


def _split(data: Any, place: str) -> tuple[list[str] | None, Sequence[Any]]:
    """Return the columns' names, if they have any, and the columns."""
    for method in ("collect", "compute"):
        if hasattr(type(data), method):
            raise InvalidInput(f"{place} is a lazy frame. Call its .{method}() first.")
    if (frame := frame_columns(data)) is not None:
        labels = [label for label, _ in frame]
        numbered = labels == list(range(len(frame)))
        return None if numbered else list(map(str, labels)), [series for _, series in frame]
    if hasattr(data, "isna") or hasattr(data, "is_null"):
        name = getattr(data, "name", None)
        return [name] if name and isinstance(name, str) else None, [data]
    if isinstance(data, np.ndarray) and data.dtype.names:
        data = {name: data[name] for name in data.dtype.names}
    if isinstance(data, Mapping):
        return list(map(str, data)), [
            _one_column(v, f"{place}[{quoted(k)}]") for k, v in data.items()
        ]
    rows = data if np.ma.isMaskedArray(data) and data.ndim else as_list(data, place)
    if isinstance(rows, np.ndarray) and rows.ndim > 2:
        raise InvalidInput(f"{place} has the shape {rows.shape}; it must be rows by columns.")
    if isinstance(rows, np.ndarray) and rows.ndim == 2:
        return None, list(rows.T.copy())
    if len(rows) and all(isinstance(row, Mapping) for row in rows):
        names = dict.fromkeys(name for row in rows for name in row)
        return list(map(str, names)), [[row.get(name) for row in rows] for name in names]
    if len(rows) == 0 or not isinstance(rows[0], list | tuple | np.ndarray):
        return None, [rows]
    for index, row in enumerate(rows):
        if (found := len(as_list(row, f"{place}[{index}]"))) != len(rows[0]):
            raise InvalidInput(
                f"{place}[{index}] has {found} values, but {place}[0] has {len(rows[0])}."
            )
    return None, list(zip(*rows, strict=True))


def _one_column(values: Any, place: str) -> Any:
    if isinstance(values, list | tuple) and values and isinstance(values[0], Mapping):
        return values
    names, columns = _split(values, place)
    if len(columns) != 1:
        raise InvalidInput(f"{place} has {len(names or columns)} columns; it must be one column.")
    return columns[0]


def _unpacked(series: Any) -> Any:
    """Return a `Column` of booleans, numbers or times, Arrow's text, or else a list of objects."""
    if isinstance(series, list | tuple):
        if (numbers := machine_column(series)) is not None:
            return Column.typed(numbers)
        if set(map(type, series)) not in ({np.datetime64}, {np.timedelta64}):
            return list(series)
        series = np.array(series)
    missing = np.ma.getmaskarray(series) if np.ma.isMaskedArray(series) else None
    if hasattr(series, "isna") and isinstance(series.dtype, np.dtype):
        missing = np.asarray(series.isna())
    elif not isinstance(series, np.ndarray):
        return _through_arrow(series)
    if (values := np.asarray(series)).dtype.kind in "biufMm":
        return Column.typed(values, missing)
    return _blanked(values, missing)


def _through_arrow(series: Any) -> Any:
    """Arrow keeps the gaps apart, where NumPy would round integers to floats to hold them."""
    import pyarrow as pa

    from daexact._compare.readers.arrow import as_text, decoded, typed

    if getattr(getattr(series, "type", None), "extension_name", None) == "pandas.period":
        series = series.to_pandas()
    kind = str(getattr(series, "dtype", ""))
    if kind.startswith("period"):  # A period stands for its start.
        return _unpacked(getattr(series, "dt", series).start_time)
    if kind.startswith(("Int128", "UInt128", "Object")):
        return series.to_list()
    if hasattr(series, "isna"):
        # Categories may be of mixed types, or the bands of `pandas.cut`, which Arrow takes apart.
        with suppress(pa.ArrowException, TypeError, OverflowError):
            array = decoded(pa.array(series))
            if (cells := typed(array) or as_text(array)) is not None:
                return cells
        return _blanked(np.asarray(series, dtype=object), np.asarray(series.isna()))
    array = decoded(series.to_arrow() if hasattr(series, "to_arrow") else series)
    if (cells := typed(array) or as_text(array)) is not None:
        return cells
    return array.to_pylist()


def _levels(cells: Any) -> tuple[Sequence[object], NDArray[Any] | slice]:
    """Return values of an unpacked column, and which of them each row holds."""
    if isinstance(cells, list):
        return cells, slice(None)
    if isinstance(cells, Column):
        levels, rows = np.unique(cells.values[~cells.missing], return_inverse=True)
        codes = np.full(len(cells.values), len(levels))
        codes[~cells.missing] = rows
        return [*levels, *[None] * (len(rows) < len(codes))], codes
    from daexact._compare.readers.numerals import as_coded

    texts, (coded,) = as_coded([cells])
    return texts, coded


def _blanked(values: NDArray[Any], missing: NDArray[np.bool_] | None) -> list[object]:
    cells = list(values)
    for row in () if missing is None else np.flatnonzero(missing):
        cells[row] = None
    return cells
