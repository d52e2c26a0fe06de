"""Cells of text as numbers, many at a time. No type is guessed from a few rows."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from daexact._compare.readers.arrow import flags, joined, unpacked
from daexact._compare.readers.columns import (
    INFINITY,
    MISSING_NUMBER,
    NUMBER,
    CodedText,
    Column,
    encoded,
    spread,
)
from daexact._compare.readers.notation import Notation

_SHORT = 15
"""A decimal of so many digits, in the floats' normal range, is the one that its float prints as."""
_MOST_DIGITS = 19
_MISSING = "|".join(map(re.escape, MISSING_NUMBER))


class NotFloats(Exception):
    """A number is too long, large or small to be held as a float and its digits."""


def as_floats(cells: pa.Array, notation: Notation) -> Column:
    """Return each number as its nearest float, or raise `NotFloats`."""
    text, rows = np.zeros(len(cells), dtype=bool), None
    missing = flags(cells.is_null()) if cells.null_count else text.copy()
    if (single := _single_digits(cells)) is not None:
        return Column(single, missing, text)
    numerals = _with_points(cells.drop_null(), notation)
    if cells.null_count:
        rows = np.flatnonzero(~missing)
    try:
        floats, truths = numerals.cast(pa.float64()), None
    except pa.ArrowInvalid:
        rows = np.arange(len(cells)) if rows is None else rows
        numerals = _plain(numerals, notation)
        is_number = _matches(numerals, f"{NUMBER}|{INFINITY}")
        words, others = numerals.filter(pc.invert(is_number)), rows[~flags(is_number)]
        missing[others] = flags(_matches(words, _MISSING))
        text[others] = ~missing[others] & ~flags(_matches(words, "true|false"))
        truths = others[flags(_matches(words, "true"))]
        numerals, rows = numerals.filter(is_number), rows[flags(is_number)]
        floats = numerals.cast(pa.float64())
    values, digits = unpacked(floats), _long_digits(numerals, floats)
    if rows is not None:
        values = spread(values, rows, len(cells))
        digits = None if digits is None else spread(digits, rows, len(cells))
    if truths is not None:
        values[truths] = 1
    return Column(values, missing | np.isnan(values), text, digits)


def as_exact(cells: pa.Array, notation: Notation, name: str) -> Column:
    """Return each number exactly, in a column with no `digits`."""
    numerals = _plain(_with_points(cells, notation), notation)
    if flags(_matches(numerals.drop_null(), "-?[0-9]+")).all():
        with suppress(pa.ArrowInvalid):
            return Column.typed(unpacked(numerals.cast(pa.int64())), flags(cells.is_null()))
    levels, (codes,) = as_coded([numerals])
    return Column.parsed(levels, name).take(codes)


def as_coded(columns: list[pa.Array]) -> CodedText:
    code_of: dict[str, int] = {}
    codes = []
    for cells in columns:
        coded = joined(cells).dictionary_encode(null_encoding="encode")
        levels = (level or "" for level in coded.dictionary.to_pylist())
        codes.append(encoded(levels, code_of)[unpacked(coded.indices)])
    return CodedText(list(code_of), codes)


def _single_digits(cells: pa.Array) -> NDArray[np.int8] | None:
    """Thousands of models' predictions take an eighth of the memory as bytes, and no parsing."""
    offsets = np.frombuffer(cells.buffers()[1] or bytes(8), np.int64)[cells.offset :]
    if cells.null_count or len(cells) == 0 or offsets[len(cells)] - offsets[0] != len(cells):
        return None
    digits = np.frombuffer(cells.buffers()[2], np.uint8, len(cells), offsets[0]) - ord("0")
    are_single = (np.diff(offsets[: len(cells) + 1]) == 1).all()
    return digits.view(np.int8) if are_single and digits.max() <= 9 else None


def _matches(cells: pa.Array, pattern: str) -> pa.Array:
    return pc.match_substring_regex(cells, f"^(?:{pattern})$", ignore_case=True)


def _with_points(cells: pa.Array, notation: Notation) -> pa.Array:
    """Make the point the decimal mark. One that is not, or may not be, becomes two dashes."""
    if notation.mark == ",":
        return pc.replace_substring(pc.replace_substring(cells, ".", "--"), ",", ".")
    if notation.doubts_points:
        return pc.replace_substring_regex(cells, r"^\s*([-+]?[1-9]\d?\d?)\.(\d{3})\s*$", r"\1--\2")
    return cells


def _plain(cells: pa.Array, notation: Notation) -> pa.Array:
    """Remove the outer spaces, and the marks that group thousands."""
    cells = pc.replace_substring(pc.utf8_trim_whitespace(cells), "∞", "inf")
    is_grouped = _matches(cells, notation.grouped("--" if notation.mark == "," else ",", r"\."))
    if not pc.any(is_grouped).as_py():
        return cells
    return pc.if_else(is_grouped, pc.replace_substring_regex(cells, "--|[, '’]", ""), cells)


def _long_digits(numerals: pa.Array, floats: pa.Array) -> NDArray[np.uint64] | None:
    """Return the significant digits of each number that its float does not print as, and else 0."""
    lengths, sizes = unpacked(pc.binary_length(numerals)), np.abs(unpacked(floats))
    is_extreme = ((sizes < 1e-300) | (sizes > 1e300)) & (lengths >= len("1e301"))
    if is_extreme.any() and flags(_matches(_where(numerals, is_extreme), "[^e]*[1-9].*")).any():
        raise NotFloats
    if not (is_long := (lengths > _SHORT) & ~is_extreme & ~np.isnan(sizes)).any():
        return None
    given, printed = _where(numerals, is_long), _where(floats, is_long).cast(numerals.type)
    differs = pc.not_equal(given, printed)
    given, printed = (_significant(each.filter(differs)) for each in (given, printed))
    rows, differs = np.flatnonzero(is_long)[flags(differs)], pc.not_equal(given, printed)
    given, rows = given.filter(differs), rows[flags(differs)]
    if len(rows) == 0:
        return None
    if unpacked(pc.binary_length(given)).max() > _MOST_DIGITS:
        raise NotFloats
    return spread(unpacked(given.cast(pa.uint64())), rows, len(numerals))


def _significant(numerals: pa.Array) -> pa.Array:
    mantissas = pc.list_slice(pc.split_pattern(pc.ascii_lower(numerals), "e"), 0, 1).flatten()
    return pc.ascii_trim(pc.replace_substring(mantissas, ".", ""), "+-0")


def _where(array: pa.Array, chosen: NDArray[Any]) -> pa.Array:
    bits = pa.py_buffer(np.packbits(chosen, bitorder="little"))
    return array.filter(pa.Array.from_buffers(pa.bool_(), len(chosen), [None, bits]))
