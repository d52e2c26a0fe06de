"""Samples that DuckDB reads. Cells arrive as text, so that no type is guessed from a few rows."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from daexact._compare.readers.columns import (
    INFINITY,
    MISSING_NUMBER,
    NUMBER,
    Coded,
    Column,
    Sample,
    encoded,
)
from daexact._compare.readers.database import Database, literal
from daexact._compare.readers.layout import Layout, ragged_advice
from daexact.errors import InvalidInput, quoted

_STACKED = 32
"""Columns share an expression in stacks of this many: thousands of expressions fill the memory."""
_FIRST_ROWS = 50
_DECIMAL_DIGITS = 38
_EXTREME, _MISSING, _TEXT = 10**19, 10**19 + 1, 10**19 + 2
"""A cell's code is one of these, or 0 if its float prints as it, or else its digits."""

# In these, {x} is a cell's text and {d} the nearest float. A decimal of up to 15 digits, in the
# floats' normal range, is the one that its float prints as.
_VALUE = "CASE WHEN {d} IS NOT NULL THEN {d} WHEN lower(trim({x})) = 'true' THEN 1 ELSE 0 END"
_BARE = "replace(replace(split_part(lower({x}), 'e', 1), '.', ''), '-', '')"
_DIGITS = f"""least({_EXTREME}::UBIGINT, coalesce(TRY_CAST({_BARE} AS UBIGINT),
    TRY_CAST(rtrim({_BARE}, '0 ') AS UBIGINT), {_EXTREME}::UBIGINT))"""
_CODE = rf"""CASE
    WHEN {{x}} IS NULL THEN {_MISSING}::UBIGINT
    WHEN {{x}} = '0' OR {{x}} = '1' OR {{x}} = '0.0' THEN 0
    WHEN abs({{d}}) BETWEEN 1e-300 AND 1e300
        AND NOT contains({{x}}, '_') AND ({{d}} > 0 OR NOT contains({{x}}, '+-'))
        THEN CASE WHEN strlen({{x}}) <= 15 THEN 0 WHEN {{d}}::VARCHAR = {{x}} THEN 0
            ELSE {_DIGITS} END
    WHEN lower(trim({{x}})) = 'true' OR lower(trim({{x}})) = 'false' THEN 0
    WHEN list_contains([{", ".join(map(literal, MISSING_NUMBER))}], lower(trim({{x}})))
        THEN {_MISSING}::UBIGINT
    WHEN regexp_full_match(lower(trim({{x}})), '{INFINITY}')
        THEN CASE WHEN {{d}} IS NULL THEN {_EXTREME}::UBIGINT ELSE 0 END
    WHEN NOT regexp_full_match({{x}}, '\s*{NUMBER}\s*') THEN {_TEXT}::UBIGINT
    WHEN regexp_matches({{x}}, '^[^eE]*[1-9]') THEN {_EXTREME}::UBIGINT
    ELSE 0 END::UBIGINT"""
_WHOLE = r"CASE WHEN regexp_full_match({x}, ' *[-+]?\d+(\.0*)? *') THEN TRY_CAST({x} AS BIGINT) END"


class _Queried(Sample):
    """`_relation` has the columns c0, c1, …, so that a user's names never reach SQL."""

    _database: Database
    _relation: str

    def read(self, positions: Sequence[int]) -> list[Column]:
        columns = {}
        for position, (values, codes) in self._evaluate(positions, _VALUE, _CODE):
            if not codes.any():
                columns[position] = Column.typed(values)
            elif (codes == _EXTREME).any():
                columns[position] = self._parsed(position)
            else:
                missing, text = codes == _MISSING, codes == _TEXT
                codes[missing | text] = 0
                columns[position] = Column(values, missing, text, _long_digits(values, codes))
        return [columns[position] for position in positions]

    def exact(self, position: int) -> Column:
        ((_, (whole, codes)),) = self._evaluate([position], _WHOLE, _CODE)
        missing, text = codes == _MISSING, codes == _TEXT
        if (np.ma.getmaskarray(whole) == (missing | text)).all():
            return Column(np.ma.getdata(whole), missing, text)
        return self._parsed(position)

    def coded(self, positions: Sequence[int]) -> Coded:
        return self._coded([f"c{position}::VARCHAR" for position in positions])

    def cell(self, position: int, row: int) -> str:
        if row < _FIRST_ROWS:
            return str(self._first_rows[position][row])
        query = f"SELECT c{position}::VARCHAR FROM {self._relation} LIMIT 1 OFFSET {row}"
        return str(self._arrays(query)[0][0])

    @cached_property
    def _first_rows(self) -> list[NDArray[Any]]:
        return self._arrays(f"SELECT COLUMNS(*)::VARCHAR FROM {self._relation} LIMIT {_FIRST_ROWS}")

    def _numeral(self, cell: str) -> str:
        """Return SQL for a cell's text with a point as its decimal mark."""
        return cell

    def _fault(self, message: str) -> str:
        return f"cannot be read: {message.splitlines()[0]}"

    def _parsed(self, position: int) -> Column:
        levels, (codes,) = self._coded([self._numeral(f"c{position}::VARCHAR")])
        return Column.parsed(levels, f"{self.place}: column {position + 1}, value").take(codes)

    def _coded(self, cells: Sequence[str]) -> Coded:
        selection = ", ".join(f"coalesce({cell}, '')" for cell in cells)
        query = f"SELECT {selection} FROM {self._relation}"
        code_of: dict[str, int] = {}
        parts = [np.empty(0, dtype=np.int32)]
        with self._explained():
            for rows in self._database.batches(query, len(cells), f"Reading {self.place}"):
                parts.append(encoded(chain.from_iterable(rows), code_of))
        return Coded(list(code_of), list(np.concatenate(parts).reshape(-1, len(cells)).T))

    def _evaluate(
        self, positions: Sequence[int], *forms: str
    ) -> Iterator[tuple[int, list[NDArray[Any]]]]:
        """Yield each form's value on every cell of these columns, in one pass over the file."""
        if not positions:
            return
        depth = 1 if len(positions) <= _STACKED else _STACKED
        stacks = [positions[start : start + depth] for start in range(0, len(positions), depth)]
        texts, floats, outputs = [], [], []
        for index, stack in enumerate(stacks):
            cells = ", ".join(f"c{position}::VARCHAR" for position in stack)
            texts.append(f"{cells if depth == 1 else f'unnest([{cells}])'} AS t{index}")
            numeral = self._numeral(f"t{index}")
            floats.append(f"{numeral} AS x{index}, TRY_CAST({numeral} AS DOUBLE) AS d{index}")
            outputs += [form.format(x=f"x{index}", d=f"d{index}") for form in forms]
        query = self._relation
        for selection in (texts, floats, [f"{each} AS o{k}" for k, each in enumerate(outputs)]):
            query = f"(SELECT {', '.join(selection)} FROM {query})"
        arrays = self._arrays(query)[::-1]
        for stack in stacks:
            # DuckDB pads the last stack to the depth of the others.
            blocks = [arrays.pop().reshape(-1, depth).T for _ in forms]
            blocks = [block.copy() if depth > 1 else block for block in blocks]
            for index, position in enumerate(stack):
                yield position, [block[index] for block in blocks]

    def _arrays(self, query: str) -> list[NDArray[Any]]:
        with self._explained():
            return self._database.arrays(query, f"Reading {self.place}")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        import duckdb

        try:
            yield
        except duckdb.OutOfMemoryException:
            raise MemoryError from None
        except (duckdb.Error, UnicodeError) as error:
            message = re.sub(re.escape(str(self._database.folder)) + r".\w+", "", str(error))
            raise InvalidInput(f"{self.place}: {self._fault(message)}") from None


class TextSample(_Queried):
    """Rows of separated values, in the scratch file `rows`."""

    def __init__(self, database: Database, place: str, layout: Layout, *, grouped: bool) -> None:
        self._database, self._layout, self._grouped = database, layout, grouped
        self.place, self.names, self.width = place, layout.names, layout.width
        self.notes = layout.notes
        columns = ", ".join(f"c{position}: 'VARCHAR'" for position in range(self.width))
        self._relation = (
            f"read_csv({database.path('rows')}, auto_detect = false, header = false, "
            f"""delim = {literal(layout.separator)}, quote = '"', escape = '"', """
            f"strict_mode = true, hive_partitioning = false, columns = {{{columns}}})"
        )

    def read(self, positions: Sequence[int]) -> list[Column]:
        if self.width > _STACKED and (digits := self._single_digits()) is not None:
            return [Column.typed(digits[position]) for position in positions]
        return super().read(positions)

    def _single_digits(self) -> NDArray[np.int8] | None:
        """Return the columns if each cell is one digit, as predictions are, and needs no parser."""
        path = self._database.folder / "rows"
        if path.stat().st_size % (2 * self.width):
            return None
        cells = np.fromfile(path, np.uint8).reshape(-1, self.width, 2)
        ends = np.frombuffer(f"{self._layout.separator * (self.width - 1)}\n".encode(), np.uint8)
        digits = cells[:, :, 0] - ord("0")
        is_grid = (cells[:, :, 1] == ends).all() and (digits <= 9).all()
        return digits.T.astype(np.int8, order="C") if is_grid else None

    def row_name(self, row: int) -> str:
        return f"data row {row + 1:,}"

    def _numeral(self, cell: str) -> str:
        mark, group = (",", ".") if self._layout.decimal == "," else (".", ",")
        if self._grouped:
            pattern = f" *[-+]?[1-9][0-9]{{0,2}}([{group} ][0-9]{{3}})+([{mark}][0-9]*)? *"
            plain = f"replace(replace({cell}, '{group}', ''), ' ', '')"
            cell = f"CASE WHEN regexp_full_match({cell}, '{pattern}') THEN {plain} ELSE {cell} END"
        # A stray point among decimal commas must not pass for a number.
        return cell if mark == "." else f"replace(replace({cell}, '.', '--'), ',', '.')"

    def _fault(self, message: str) -> str:
        found = re.search(r"Line: (\d+)\nOriginal Line: \n*(.*)", message)
        if found is None:
            return super()._fault(message)
        line = f"line {int(found[1]) + self._layout.skipped:,}, {quoted(found[2])},"
        if "Expected Number of Columns" in message:
            return (
                f"{line} does not have {self.width} value{'s' * (self.width > 1)} separated by "
                f"{quoted(self._layout.separator)}. {ragged_advice(self._layout)}"
            )
        return f"{line} has a quote that is not closed, or is too long. Fix that line."


class _Field(NamedTuple):
    name: str
    precision: int
    bytes: int


class ParquetSample(_Queried):
    """The scratch file `parquet`. Types that NumPy would round, such as DECIMAL, go as text."""

    _NATIVE = re.compile(
        r"BOOLEAN|U?(TINYINT|SMALLINT|INTEGER|BIGINT)|FLOAT|DOUBLE|DATE|TIMESTAMP[A-Z_ ]*|INTERVAL"
    )

    def __init__(self, database: Database, place: str) -> None:
        self._database, self.place = database, place
        table = f"read_parquet({database.path('parquet')}, hive_partitioning = false)"
        with self._explained():
            self._types = [row[1] for row in database.rows(f"DESCRIBE FROM {table}")]
            schema = database.rows(
                "SELECT name, num_children, precision, type_length "
                f"FROM parquet_schema({database.path('parquet')})"
            )
        # DuckDB renames the second of `x` and `X`, so the names come from the file's own schema.
        self._fields, nested = [], 0
        for name, children, precision, length in schema[1:]:
            if not nested:
                self._fields.append(_Field(name, precision or 0, int(length or 0)))
            nested = max(nested - 1, 0) + (children or 0)
        self.names, self.width = [field.name for field in self._fields], len(self._types)
        self._relation = f"{table} AS sample({', '.join(f'c{j}' for j in range(self.width))})"

    def read(self, positions: Sequence[int]) -> list[Column]:
        native = [j for j in positions if self._NATIVE.fullmatch(self._types[j])]
        others = sorted(set(positions) - set(native))
        columns = dict(zip(others, super().read(others), strict=True))
        if native:
            query = f"SELECT {', '.join(f'c{j}' for j in native)} FROM {self._relation}"
            for position, array in zip(native, self._arrays(query), strict=True):
                missing = np.ma.getmaskarray(array) if np.ma.isMaskedArray(array) else None
                columns[position] = Column.typed(self._as_stored(position, array), missing)
        return [columns[position] for position in positions]

    def _as_stored(self, position: int, array: NDArray[Any]) -> NDArray[Any]:
        """DuckDB turns half floats and the widest decimals into other floats, with no warning."""
        field, values = self._fields[position], np.asarray(array)
        if values.dtype.kind == "f" and field.precision > _DECIMAL_DIGITS:
            raise InvalidInput(
                f"{self.place}: {quoted(field.name)} holds decimals of {field.precision} digits, "
                f"and past {_DECIMAL_DIGITS} they would be rounded. Store them as text."
            )
        if values.dtype == np.float32 and field.bytes == 2:
            return np.ma.filled(array, 0).astype(np.float16)
        return values

    def exact(self, position: int) -> Column:
        if self._NATIVE.fullmatch(self._types[position]):
            return self.read([position])[0]
        return super().exact(position)


def _long_digits(values: NDArray[Any], digits: NDArray[np.uint64]) -> NDArray[np.uint64] | None:
    """Strip trailing zeros, and clear the digits that a float holds. None if that leaves none."""
    long = digits[is_long := digits != 0]
    for zeros in (16, 8, 4, 2, 1):
        shorter = long // 10**zeros
        np.copyto(long, shorter, where=shorter * 10**zeros == long)
    long[long < 10**15] = 0
    digits[is_long] = long
    # Writers differ on when to use an exponent, so a few cells only seem unlike their floats.
    if np.count_nonzero(long) <= len(digits) // 100:
        for row in np.flatnonzero(digits):
            printed = repr(abs(float(values[row]))).partition("e")[0].replace(".", "")
            if printed.strip("0") == str(digits[row]):
                digits[row] = 0
    return digits if digits.any() else None
