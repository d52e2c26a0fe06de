"""Opening a sample: a file, which is known by its first bytes, or something in memory."""

from __future__ import annotations

import bz2
import gzip
import lzma
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

import numpy as np

from daexact._compare.readers.columns import Sample
from daexact._compare.readers.frames import FrameSample
from daexact._compare.readers.layout import TextOptions
from daexact._compare.readers.lines import TextFile, reading_faults
from daexact._storage import as_path
from daexact.errors import InvalidInput, located

_OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_IN_PYTHON = "Save it as CSV or Parquet, or read it with {} and pass the rows to compare."
_OTHER_FORMATS = (
    (rb"PK\x03\x04.{26}[^\0]{1,99}\.npy", "a NumPy .npz archive. Save one array with np.save."),
    (rb"PK\x03\x04|\xd0\xcf\x11\xe0", "a spreadsheet or an archive. Save the table as CSV."),
    (rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ", "compressed. End its name with .gz, .bz2 or .xz to say how."),
    (rb"\x80[\x02-\x05]", "a pickle, which is never opened. Save the data as CSV or Parquet."),
    (rb"\x89HDF", f"HDF5. {_IN_PYTHON.format('pandas.read_hdf')}"),
    (rb"MATLAB \d", f"a MATLAB file. {_IN_PYTHON.format('scipy.io.loadmat')}"),
    (rb"%%MatrixMarket", f"in Matrix Market format. {_IN_PYTHON.format('scipy.io.mmread')}"),
    (rb'\s*(\[\s*)?\{\s*"[^"]*"\s*:|\s*\[\s*\[', f"JSON. {_IN_PYTHON.format('pandas.read_json')}"),
    (
        rb"(#.*?\n)*+[-+.,\d]+( qid:\d+)? (\d+:[-+.\de]+ \d+:|(?!\d\d?:\d\d\s)\d+:[-+.\de]+\s)",
        f"in svmlight format. {_IN_PYTHON.format('sklearn.datasets.load_svmlight_file')}",
    ),
)


@contextmanager
def opened(data: object, role: str, options: TextOptions) -> Iterator[Sample]:
    """Open a path or wrap an object. Messages call a file by its path, and the rest by `role`."""
    if not isinstance(data, str | os.PathLike):
        yield FrameSample(data, role)
        return
    with ExitStack() as stack:
        yield _file(as_path(data), options, stack)


def _file(path: Path, options: TextOptions, stack: ExitStack) -> Sample:
    with located(path), reading_faults():
        stored: IO[bytes] = stack.enter_context(path.open("rb"))
        if not stored.seekable():  # A pipe. The copy has no name, and so cannot be left behind.
            pipe, stored = stored, stack.enter_context(TemporaryFile())  # noqa: SIM115
            shutil.copyfileobj(pipe, stored)
            stored.seek(0)
        opener = _OPENERS.get(path.suffix.lower())
        stream = stored if opener is None else stack.enter_context(opener(stored))
        start = stream.read(4096)
        stream.seek(0)
        for pattern, fault in _OTHER_FORMATS:
            if re.match(pattern, start, re.DOTALL):
                raise InvalidInput(f"is {fault}")
        array = _array(stream) if start.startswith(b"\x93NUMPY") else None
    if array is not None:
        return FrameSample(array, str(path))
    # PyArrow is imported only for a file that needs it.
    if start.startswith((b"PAR1\x15", b"ARROW1\0")):
        from daexact._compare.readers.parquet import columnar_sample

        return columnar_sample(stream, str(path), is_parquet=start.startswith(b"PAR1"))
    from daexact._compare.readers.text import TextSample

    return TextSample(TextFile(stream, stored, options.encoding), str(path), options)


def _array(stream: IO[bytes]) -> Any:
    try:
        return np.load(stream, allow_pickle=False)
    except Exception as error:  # A damaged header can fail in any way that Python's parser can.
        if "allow_pickle" in str(error):
            raise InvalidInput(
                "holds Python objects, which are never unpickled. Save an array of numbers."
            ) from None
        raise InvalidInput(f"cannot be read as a NumPy array: {error}.") from None
