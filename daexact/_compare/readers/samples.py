"""Opening a sample: a text or Parquet file, or something in memory."""

from __future__ import annotations

import errno
import gzip
import io
import json
import os
import re
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from daexact._budget import progress
from daexact._compare.readers.columns import Sample
from daexact._compare.readers.database import Database, database
from daexact._compare.readers.frames import Frame
from daexact._compare.readers.layout import Layout, Reading, find_layout
from daexact._compare.readers.queries import ParquetSample, TextSample
from daexact._storage import as_path
from daexact.errors import InvalidInput, located, quoted
from daexact.limits import LINE_CHARACTERS

_HEAD_LINES, _HEAD_CHARACTERS, _PIECE = 1_000, 200_000, 1 << 20
_NOT_TEXT = "If it is neither text nor Parquet, save it as CSV."


@contextmanager
def opened(data: object, role: str, reading: Reading) -> Iterator[Sample]:
    """Open a path or wrap an object. Messages call a file by its path, and the rest by `role`."""
    if not isinstance(data, str | os.PathLike):
        yield Frame(data, role)
        return
    path = as_path(data)
    with database() as scratch:
        with located(path):
            layout = _stage(path, reading, scratch)
        if layout is None:
            yield ParquetSample(scratch, str(path))
        else:
            yield TextSample(scratch, str(path), layout, grouped=reading.decimal is not None)


def _stage(path: Path, reading: Reading, scratch: Database) -> Layout | None:
    """Put a file where DuckDB reads it. Return its layout, or None if it is Parquet."""
    try:
        opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
        with opener(path, "rb") as file:
            start = file.peek(5)
            if not start.startswith(b"PAR1\x15"):
                # Despite its home, this reads any text's byte-order mark, and else says UTF-8.
                encoding = reading.encoding or json.detect_encoding(start)
                with io.TextIOWrapper(file, encoding) as text:
                    return _copy_rows(text, reading, scratch, f"Reading {path}")
            if isinstance(file, io.BufferedReader) and path.is_file() and os.name == "posix":
                (scratch.folder / "parquet").symlink_to(path.absolute())
            else:
                with (scratch.folder / "parquet").open("wb") as copy:
                    shutil.copyfileobj(file, copy)
            return None
    except UnicodeError:
        raise InvalidInput(
            f"is not in the encoding {quoted(reading.encoding or 'utf-8')}. Save it as UTF-8, or "
            f"name its encoding, as in --encoding windows-1252. {_NOT_TEXT}"
        ) from None
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        if getattr(error, "errno", None) == errno.ENOSPC:
            cause = f"{scratch.folder.parent} has no room for its copy; set TMPDIR elsewhere"
        raise InvalidInput(f"cannot be read: {cause}.") from None


def _copy_rows(text: IO[str], reading: Reading, scratch: Database, doing: str) -> Layout:
    """Write the data alone, as UTF-8 with one kind of line ending, which DuckDB reads strictly."""
    head: list[str] = []
    size = 0
    while (len(head) < 30 or size < _HEAD_CHARACTERS) and len(head) < _HEAD_LINES:
        if not (line := _rest_of_line(text)):
            break
        head.append(_tidied(line if head else line.removeprefix("\ufeff")))
        size += len(line)
    layout = find_layout(head, reading, scratch)
    rows = scratch.folder / "rows"
    with rows.open("w", encoding="utf-8", newline="") as copy, progress(doing, None) as advance:
        copy.writelines(head[layout.skipped :])
        while piece := text.read(_PIECE):
            copy.write(_tidied(piece + _rest_of_line(text)))
            advance(1)
    return layout


def _rest_of_line(text: IO[str]) -> str:
    line = text.readline(LINE_CHARACTERS.most + 1)
    LINE_CHARACTERS.enforce(len(line), "The file", "Save it as Parquet.")
    return line


def _tidied(lines: str) -> str:
    """Write minus signs and spaces as DuckDB's numbers have them, and empty the blank lines."""
    if "\0" in lines:
        raise InvalidInput(f"has zero bytes. Name its encoding with --encoding. {_NOT_TEXT}")
    if not lines.isascii():
        lines = lines.replace("−", "-").replace("\xa0", " ").replace("\u202f", " ")
    if " " in lines or "\t" in lines:
        lines = re.sub(r"\n[ \t]+(?=\n|\Z)", "\n", "\n" + lines)[1:]
    return lines
