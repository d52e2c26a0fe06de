"""Parquet and Feather files, whose columns are read as those of an Arrow frame."""

from __future__ import annotations

import io
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from daexact._budget import checkpoint
from daexact._compare.readers.arrow import joined, typed
from daexact._compare.readers.frames import FrameSample
from daexact.errors import InvalidInput, located, quoted


def columnar_sample(stream: IO[bytes], place: str, *, is_parquet: bool) -> FrameSample:
    with _explained(place):
        return _Columnar(stream, place, is_parquet)


class _Columnar(FrameSample):
    def __init__(self, stream: IO[bytes], place: str, is_parquet: bool) -> None:
        if type(stream) is io.BufferedReader:  # Arrow's own file needs no copy through Python.
            stream = pa.OSFile(os.fsencode(stream.name))
        self.place, self._stream = place, stream
        self._file = pq.ParquetFile(stream) if is_parquet else pa.ipc.open_file(stream).read_all()
        schema = self._file.schema_arrow if is_parquet else self._file.schema
        # pandas stores an index as one more column. A frame's own index is not compared either.
        index = (schema.pandas_metadata or {}).get("index_columns", [])
        self._fields = [each for each in enumerate(schema) if each[1].name not in index]
        self.names, self.width = [field.name for _, field in self._fields], len(self._fields)
        self.notes = [f"the index {quoted(n)} is left out" for n in index if n in schema.names]
        if not self._fields:
            raise InvalidInput("has no columns.")

    def _series(self, position: int) -> Any:
        checkpoint()
        number, field = self._fields[position]
        with _explained(self.place):
            if isinstance(self._file, pa.Table):
                array = self._file.column(number)
            else:
                array = self._file.reader.read_column(number)
                if pa.types.is_timestamp(field.type) and self._is_int96(field.name):
                    array = self._unwrapped(array, number)
            metadata = field.metadata or {}
            if metadata.get(b"ARROW:extension:name") == b"pandas.period":
                return _periods(array, json.loads(metadata[b"ARROW:extension:metadata"])["freq"])
            return array

    def _is_int96(self, name: str) -> bool:
        return any((leaf.path, leaf.physical_type) == (name, "INT96") for leaf in self._file.schema)

    def _unwrapped(self, nanoseconds: pa.ChunkedArray, number: int) -> pa.ChunkedArray:
        """Counted in nanoseconds, Spark's times wrap round outside the years 1678 to 2261."""
        file = pq.ParquetFile(self._stream, coerce_int96_timestamp_unit="us")
        microseconds = file.reader.read_column(number)
        fine, coarse = (typed(joined(each)) for each in (nanoseconds, microseconds))
        assert fine and coarse
        agree = fine.values.view(np.int64) // 1000 == coarse.values.view(np.int64)
        return nanoseconds if agree.all() else microseconds


def _periods(ordinals: pa.ChunkedArray, frequency: str) -> Any:
    try:
        import pandas as pd
    except ImportError:
        raise InvalidInput("holds periods, which only pandas can read. Install it.") from None
    counts = ordinals.fill_null(pd.NaT.value).to_numpy()
    return pd.Series(pd.PeriodIndex.from_ordinals(counts, freq=frequency))


@contextmanager
def _explained(place: str) -> Iterator[None]:
    with located(place):
        try:
            yield
        except (InvalidInput, MemoryError):
            raise
        except (pa.ArrowException, OSError, EOFError, ValueError) as error:
            raise InvalidInput(f"cannot be read: {str(error).strip().splitlines()[0]}") from None
