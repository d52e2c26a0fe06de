"""Samples that are in memory: arrays, lists, dictionaries, and pandas or Polars frames."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from daexact._compare.readers.columns import Coded, Column, Sample, cell_text, encoded
from daexact._exact.vectors import as_list
from daexact.errors import InvalidInput, quoted

_TYPED = "biufMm"


class Frame(Sample):
    """pandas, Polars and Arrow are not imported: their objects are known by their methods."""

    def __init__(self, data: Any, place: str) -> None:
        self.place = place
        self.names, self._series = _split(data, place)
        self.width = len(self._series)
        if hasattr(data, "iloc") and data.ndim == 2:
            self.number_labels = [int(name) for name in data if isinstance(name, int | np.integer)]
        lengths = sorted({len(series) for series in self._series})
        if len(lengths) > 1:
            raise InvalidInput(f"{place} has columns of different lengths: {quoted(lengths)}.")
        if lengths in ([], [0]):
            raise InvalidInput(f"{place} is empty; a sample needs at least one row.")

    def read(self, positions: Sequence[int]) -> list[Column]:
        columns = []
        for position in positions:
            values, missing = _unpacked(self._series[position])
            if values.dtype.kind in _TYPED:
                columns.append(Column.typed(values, missing))
            else:
                cells = _blanked(values, missing)
                columns.append(Column.parsed(cells, f"{self.place}, column {position + 1}"))
        return columns

    def coded(self, positions: Sequence[int]) -> Coded:
        code_of: dict[str, int] = {}
        columns = (_blanked(*_unpacked(self._series[position])) for position in positions)
        codes = [encoded(map(cell_text, cells), code_of) for cells in columns]
        return Coded(list(code_of), codes)

    def cell(self, position: int, row: int) -> str:
        return cell_text(_unpacked(self._series[position])[0][row])

    def row_name(self, row: int) -> str:
        return f"row {row + 1:,} (index {row})"


def _split(data: Any, place: str) -> tuple[list[str] | None, Sequence[Any]]:
    """Return the columns' names, if they have any, and the columns."""
    for method in ("collect", "compute"):
        if hasattr(type(data), method):
            raise InvalidInput(f"{place} is a lazy frame. Call its .{method}() first.")
    if hasattr(type(data), "column_names"):
        return list(data.column_names), data.columns
    if hasattr(type(data), "get_columns"):
        return list(data.columns), data.get_columns()
    if hasattr(data, "iloc") and data.ndim == 2:
        numbered = list(data.columns) == list(range(data.shape[1]))
        return None if numbered else list(map(str, data.columns)), [s for _, s in data.items()]
    if hasattr(data, "isna") or hasattr(data, "is_null"):
        name = getattr(data, "name", None)
        return [name] if name and isinstance(name, str) else None, [data]
    if isinstance(data, np.ndarray) and data.dtype.names:
        data = {name: data[name] for name in data.dtype.names}
    if isinstance(data, Mapping):
        return list(map(str, data)), [_series(v, f"{place}[{quoted(k)}]") for k, v in data.items()]
    rows = data if np.ma.isMaskedArray(data) and data.ndim else as_list(data, place)
    if isinstance(rows, np.ndarray) and rows.ndim > 2:
        raise InvalidInput(f"{place} has the shape {rows.shape}; it must be rows by columns.")
    if isinstance(rows, np.ndarray) and rows.ndim == 2:
        return None, list(rows.T.copy())
    if len(rows) == 0 or not isinstance(rows[0], list | tuple | np.ndarray):
        return None, [rows]
    for index, row in enumerate(rows):
        if (found := len(as_list(row, f"{place}[{index}]"))) != len(rows[0]):
            raise InvalidInput(
                f"{place}[{index}] has {found} values, but {place}[0] has {len(rows[0])}."
            )
    return None, list(zip(*rows, strict=True))


def _series(values: Any, place: str) -> Any:
    names, columns = _split(values, place)
    if len(columns) != 1:
        raise InvalidInput(f"{place} has {len(names or columns)} columns; it must be one column.")
    return columns[0]


def _unpacked(series: Any) -> tuple[NDArray[Any], NDArray[np.bool_] | None]:
    """Return a column's values in their own type, and where they are missing, if it says."""
    if np.ma.isMaskedArray(series):
        return series.data, np.ma.getmaskarray(series)
    if isinstance(series, np.ndarray):
        return series, None
    if isinstance(series, list | tuple):
        kinds = set(map(type, series))
        small = kinds == {int} and max(map(abs, series)) < 2**63
        if small or (len(kinds) == 1 and issubclass(kinds.pop(), float | bool | np.generic)):
            return np.array(series), None
        return np.fromiter(series, object, len(series)), None
    # With the gaps left in, each library would round integers to floats.
    missing = np.asarray(series.isna() if hasattr(series, "isna") else series.is_null())
    present = _present(series, has_gaps=bool(missing.any()))
    if not missing.any():
        return present, None
    values = np.zeros(len(missing), dtype=present.dtype)
    values[~missing] = present
    return values, missing


def _present(series: Any, *, has_gaps: bool) -> NDArray[Any]:
    """Return the values that a pandas, Polars or Arrow column does not miss."""
    if hasattr(series, "to_pylist"):
        return np.asarray(series.drop_null())
    if has_gaps:
        series = series.dropna() if hasattr(series, "isna") else series.drop_nulls()
    if getattr(series.dtype, "tz", None) is not None:
        series = series.dt.tz_convert(None)
    wide = str(series.dtype).startswith(("Int128", "UInt128", "Array", "Struct", "List"))
    return np.fromiter(series.to_list(), object) if wide else np.asarray(series.to_numpy())


def _blanked(values: NDArray[Any], missing: NDArray[np.bool_] | None) -> list[object]:
    cells = list(values)
    for row in () if missing is None else np.flatnonzero(missing):
        cells[row] = None
    return cells
