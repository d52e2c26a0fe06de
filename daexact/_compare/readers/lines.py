"""A file's bytes as lines of text, which can be read from the start again and again."""

from __future__ import annotations

import io
import json
import lzma
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from daexact.errors import InvalidInput, quoted
from daexact.limits import LINE_CHARACTERS

_HEAD_LINES, _HEAD_CHARACTERS = 1_000, 200_000
_NOT_TEXT = "If it is neither text nor Parquet, save it as CSV."


class TextFile:
    """`stream` holds the text, and `stored` is the file itself, which may be compressed."""

    def __init__(self, stream: IO[bytes], stored: IO[bytes], encoding: str | None) -> None:
        self._stored, self._named = stored, encoding
        self.size = os.fstat(stored.fileno()).st_size
        # Despite its home, this reads any text's byte-order mark, and else says UTF-8.
        self._text = io.TextIOWrapper(stream, encoding or json.detect_encoding(stream.read(4)))

    @property
    def place(self) -> int:
        """How many of the file's `size` bytes have been read."""
        return self._stored.tell()

    def head(self) -> tuple[list[str], bool]:
        """Return the first lines, and whether they are all."""
        lines: list[str] = []
        size = 0
        with self._from_start():
            while (len(lines) < 30 or size < _HEAD_CHARACTERS) and len(lines) < _HEAD_LINES:
                if not (line := self._rest_of_line()):
                    break
                lines.append(_tidied(line))
                size += len(line)
            return lines, not self._text.read(1)

    def chunks(self, skipped: int, size: int) -> Iterator[str]:
        """Yield the lines after the first `skipped`, about `size` characters at a time."""
        with self._from_start():
            for _ in range(skipped):
                self._rest_of_line()
            while chunk := self._text.read(size):
                chunk = _tidied(chunk + self._rest_of_line())
                yield chunk if chunk.endswith("\n") else chunk + "\n"

    def _rest_of_line(self) -> str:
        line = self._text.readline(LINE_CHARACTERS.most + 1)
        LINE_CHARACTERS.enforce(len(line), "The file", "Save it as Parquet.")
        return line

    @contextmanager
    def _from_start(self) -> Iterator[None]:
        try:
            with reading_faults():
                self._text.seek(0)
                yield
        except UnicodeError:
            raise InvalidInput(
                f"is not in the encoding {quoted(self._named or 'utf-8')}. Save it as UTF-8, or "
                f"name its encoding, as in --encoding windows-1252. {_NOT_TEXT}"
            ) from None


@contextmanager
def reading_faults() -> Iterator[None]:
    """Report a file that is missing, cut short or damaged as bad input."""
    try:
        yield
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise InvalidInput(f"cannot be read: {getattr(error, 'strerror', 0) or error}.") from None


def evenly_spaced(lines: str) -> str:
    """Leave one space between the cells of aligned columns, and none around them."""
    lines = lines.replace("\t", " ")
    while "  " in lines:
        lines = lines.replace("  ", " ")
    return lines.replace("\n ", "\n").replace(" \n", "\n").strip(" ")


def _tidied(lines: str) -> str:
    """Write minus signs and spaces as ASCII has them, and drop byte-order marks."""
    if "\0" in lines:
        raise InvalidInput(f"has zero bytes. Name its encoding with --encoding. {_NOT_TEXT}")
    if not lines.isascii():
        for odd, plain in (("−", "-"), ("\xa0", " "), ("\u202f", " "), ("\ufeff", "")):
            lines = lines.replace(odd, plain)
    return lines
