"""Arrow's arrays as NumPy's.

PyArrow imports pandas, where that is installed, for `to_numpy` and for any value that comes from
Python. That takes longer than reading a million rows, so the readers use neither.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from daexact._compare.readers.columns import Column

_DATE_UNITS = {pa.date32(): "D", pa.date64(): "ms"}


def joined(array: pa.Array | pa.ChunkedArray) -> pa.Array:
    """Return a column in one piece."""
    if not isinstance(array, pa.ChunkedArray):
        return array
    return array.chunk(0) if array.num_chunks == 1 else array.combine_chunks()


def unpacked(array: pa.Array) -> NDArray[Any]:
    """Return numbers without a copy. Where the array is null they mean nothing."""
    kind = "f" if pa.types.is_floating(array.type) else "u" if str(array.type)[0] == "u" else "i"
    data = np.frombuffer(array.buffers()[1] or b"", np.uint8)
    size = array.type.byte_width
    return data[array.offset * size : (array.offset + len(array)) * size].view(f"{kind}{size}")


def flags(array: pa.Array) -> NDArray[np.bool_]:
    return unpacked(array.cast(pa.uint8())).astype(bool)


def typed(array: pa.Array) -> Column | None:
    """Return booleans, numbers or times in their own type and unit, and None for other columns."""
    kind = array.type
    if pa.types.is_boolean(kind):
        values = unpacked(array.cast(pa.uint8()))
    elif pa.types.is_integer(kind) or pa.types.is_floating(kind):
        values = unpacked(array)
    elif pa.types.is_date(kind):
        values = unpacked(array).astype(f"M8[{_DATE_UNITS[kind]}]")
    elif pa.types.is_timestamp(kind) or pa.types.is_duration(kind):
        values = unpacked(array).view(f"{'m' if pa.types.is_duration(kind) else 'M'}8[{kind.unit}]")
    else:
        return None
    missing = flags(array.is_null()) if array.null_count else None
    if missing is not None:
        values = np.where(missing, np.zeros((), values.dtype), values)
    column = Column.typed(values, missing)
    return replace(column, is_zoned=True) if getattr(kind, "tz", None) else column


def as_text(array: pa.Array) -> pa.Array | None:
    """Return text or decimals as text, and None for other columns."""
    kinds = (pa.types.is_string, pa.types.is_large_string, pa.types.is_string_view)
    is_text = any(is_kind(array.type) for is_kind in (*kinds, pa.types.is_decimal))
    return array.cast(pa.large_string()) if is_text else None


def decoded(array: pa.Array | pa.ChunkedArray) -> pa.Array:
    """Return a column in one piece, with a category's values in place of its codes."""
    array = joined(array)
    if not pa.types.is_dictionary(array.type):
        return array
    levels = as_text(array.dictionary)
    return (array.dictionary if levels is None else levels).take(array.indices)
