"""Where a text file's data begin, and how they are written. The first lines decide."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from daexact._compare.readers.columns import meaning
from daexact._compare.readers.database import Database
from daexact.errors import InvalidInput, quoted

_COMMA_NUMBER = r"[-+]?[0-9]*,[0-9]+(?:[eE][-+]?[0-9]+)?"
_COMMA_CELL = re.compile(rf"(?<![^;|\t\n]) *{_COMMA_NUMBER} *(?![^;|\t\n])")
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}")
_FRACTION = re.compile(r"[.,][0-9]*[1-9]")
_NUMERAL = re.compile(r"[-+]?[.,]?[0-9][0-9.,]*(?:[eE][-+]?[0-9]+)?")
_ONE_COLUMN = "If it is one column with decimal commas, give --decimal ','."


@dataclass(frozen=True)
class Reading:
    """What the user says about text files. None leaves it to the file."""

    header: bool | None = None
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise InvalidInput(f"decimal is {quoted(self.decimal)}; it must be '.' or ','.")
        if self.separator is not None and not re.fullmatch(
            r"[\t !#-*,/:-@\\^|~]", str(self.separator)
        ):
            raise InvalidInput(
                f"separator is {quoted(self.separator)}; it must be one character, such as ';'."
            )
        try:
            io.TextIOWrapper(io.BytesIO(), self.encoding or "utf-8")
        except (LookupError, TypeError, ValueError):
            raise InvalidInput(
                f"{quoted(self.encoding)} is not an encoding; try 'utf-8'."
            ) from None


class Layout(NamedTuple):
    separator: str
    decimal: str
    width: int
    names: list[str] | None
    skipped: int
    """How many lines come before the data."""
    notes: list[str]


class _Record(NamedTuple):
    first_line: int
    last_line: int
    cells: list[str]


def find_layout(lines: Sequence[str], reading: Reading, database: Database) -> Layout:
    """Decide the layout. No line is passed over without a note, and a doubt is an error."""
    separator = reading.separator or _separator(lines, reading, database)
    records = _records(lines, separator)
    if not records:
        raise InvalidInput("has no rows.")
    width = Counter(len(record.cells) for record in records[::-1]).most_common(1)[0][0]
    start = 0
    while start + 1 < len(records) and _is_title(records[start], records[start + 1 :], width):
        start += 1
    titles, (first, *rest) = records[:start], records[start:]
    header = _is_header(first, rest) if reading.header is None else reading.header
    notes = [
        f"line {title.first_line} is taken as a title: {quoted(_line(title, separator))}"
        for title in titles
    ]
    if not header and reading.header is None:
        if titles and 2 * sum(map(bool, titles[-1].cells)) >= width:
            raise InvalidInput(
                f"line {titles[-1].first_line}, {quoted(_line(titles[-1], separator))}, may be a "
                f"title or a header with too few names for {width} columns. Name every column, or "
                f"give --no-header. {_ONE_COLUMN if (separator, width) == (',', 2) else ''}".strip()
            )
        notes += _if_numbering(first, rest)
    if not header and separator == "," and not reading.separator:
        notes += _if_split_decimals([first, *rest])
    data = rest if header else [first, *rest]
    decimal = reading.decimal or _decimal(data)
    if decimal == "," and not reading.decimal:
        notes.append("commas are read as decimal marks")
    if not header:
        return Layout(separator, decimal, len(first.cells), None, first.first_line - 1, notes)
    names = [first.cells[0].removeprefix("# "), *first.cells[1:]]
    if len(names) == width - 1 and not any(any(each.cells[width - 1 :]) for each in rest):
        names.append("")  # Each row ends with a separator.
    while len(names) > width and not names[-1]:
        names.pop()
    return Layout(separator, decimal, len(names), names, first.last_line, notes)


def _if_numbering(first: _Record, rest: Sequence[_Record]) -> list[str]:
    """pandas calls unnamed columns 0, 1, 2, … after a blank for its index. So may a row of data."""
    cells = first.cells if first.cells[0] else first.cells[1:]
    if cells != list(map(str, range(len(cells)))):
        return []
    columns = zip(*(each.cells for each in rest), strict=False)
    fractional = [any(map(_FRACTION.search, column)) for column in columns]
    if not first.cells[0] or (len(fractional) > 1 and all(fractional)):
        raise InvalidInput(
            f"line {first.first_line} may number the columns, or be a row of data. "
            "Give --header or --no-header."
        )
    note = f"line {first.first_line} is read as data. If it numbers the columns, give --header"
    return [note] if len(cells) > 1 or any(fractional) else []


def _if_split_decimals(data: Sequence[_Record]) -> list[str]:
    """With no header, 1,5 may be two whole numbers or one and a half."""
    if not all(re.fullmatch(r"[-+]?[0-9]+,[0-9]+", ",".join(each.cells)) for each in data):
        return []
    for line, _, (whole, part) in data:
        if whole == "-0" or (part[0] == "0" and part != "0"):
            raise InvalidInput(
                f"line {line}, '{whole},{part}', may be one number or two. {_ONE_COLUMN} "
                "If it is two columns, give --separator ','."
            )
    return [f"each line is read as two whole numbers. {_ONE_COLUMN.rstrip('.')}"]


def ragged_advice(layout: Layout) -> str:
    advice = "Fix that line, or give --separator."
    may_be_one = layout.separator == "," and layout.width <= (1 if layout.names else 2)
    return f"{advice} {_ONE_COLUMN}" if may_be_one else advice


def _separator(lines: Sequence[str], reading: Reading, database: Database) -> str:
    import duckdb

    # The sniffer prefers commas wherever they fit, so it is not shown those inside numbers.
    quotes = accumulate(line.count('"') for line in lines)
    whole = [end for end, count in enumerate(quotes, 1) if count % 2 == 0]  # Not inside a cell.
    shown = _COMMA_CELL.sub("0", "".join(lines[: max(whole, default=None)]))
    (database.folder / "head").write_text(shown + "\n", encoding="utf-8", newline="")
    query = (
        f"SELECT Delimiter, len(Columns) FROM sniff_csv({database.path('head')}, header = false, "
        "all_varchar = true, null_padding = true, strict_mode = true, comment = '', "
        f"""quote = '"', escape = '"', max_line_size = {len(shown) * 4 + 1000})"""
    )
    try:
        ((separator, width),) = database.rows(query)
    except duckdb.InvalidInputException:
        raise InvalidInput("has no clear separator, or an open quote. Give --separator.") from None
    if width > 1:
        return str(separator)
    # Either one column, perhaps with decimal commas, or two columns of whole numbers.
    first, *rest = [line for line in lines if line.strip()] or [""]
    named = "," not in first and _is_text(first.strip())
    return ";" if reading.decimal or (named and any("," not in line for line in rest)) else ","


def _records(lines: Sequence[str], separator: str) -> list[_Record]:
    """Return the rows that hold anything."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ")
    records, passed = [], 0
    try:
        for cells in reader:
            if any(cells := [cell.strip() for cell in cells]):
                records.append(_Record(passed + 1, reader.line_num, cells))
            passed = reader.line_num
    except csv.Error as error:
        raise InvalidInput(
            f"line {passed + 1} cannot be read: {error}. Check its quotes."
        ) from None
    return records


def _line(record: _Record, separator: str) -> str:
    return separator.join(record.cells).rstrip(separator)


def _is_number(cell: str) -> bool:
    return bool(_NUMERAL.fullmatch(cell)) or cell.lower() in ("true", "false")


def _is_text(cell: str) -> bool:
    return not _is_number(cell) and isinstance(meaning(cell), str)


def _is_title(record: _Record, later: Sequence[_Record], width: int) -> bool:
    (opening, *others), following = record.cells, later[0]
    if not _is_text(opening):
        return False
    if len(record.cells) != width:
        is_short_header = len(record.cells) == width - 1 and not following.cells[-1]
        is_long_header = len(record.cells) > width and not any(record.cells[width:])
        return not any(others) or not (is_short_header or is_long_header)
    if others and not any(others):
        return True
    # As wide as the data, so it is a title only if it reads like one and names follow it.
    is_prose = " " in opening or opening[0] == "#" or following.first_line > record.last_line + 1
    names_follow = all(_is_text(cell) and cell[0].isalpha() for cell in following.cells)
    is_sparse = (is_prose and width <= 2) or not all(others) or opening[0] == "#"
    numbers = (_is_number(cell) for each in later for cell in each.cells)
    return is_sparse and names_follow and any(numbers)


def _is_header(first: _Record, rest: Sequence[_Record]) -> bool:
    """A header has text above columns of numbers."""
    numbers, atop = sum(map(_is_number, first.cells)), []
    for position, cell in enumerate(first.cells):
        if not _is_number(cell) and (cell or position):  # An index has no name.
            below = Counter(each.cells[position] for each in rest if position < len(each.cells))
            if sum(n * (_is_number(each) - _is_text(each)) for each, n in below.items()) > 0:
                atop.append(cell)
    strangers = list(filter(_is_text, atop))
    look_mistyped = all(cell[0] in "+-.0123456789" for cell in strangers)
    if strangers and (len(strangers) <= numbers or look_mistyped):
        raise InvalidInput(
            f"line {first.first_line} has {quoted(strangers[0])} among numbers, so it may be a "
            "header or a row with a typo. Give --header, or fix the value."
        )
    return bool(strangers) or (not numbers and not atop and any(map(_is_text, first.cells)))


def _decimal(data: Sequence[_Record]) -> str:
    """Choose the comma only on evidence; a cell that then fails to be a number is reported."""
    cells = {cell for record in data for cell in record.cells}
    commas = [cell for cell in cells if "," in cell and re.fullmatch(_COMMA_NUMBER, cell)]
    # 1.234 is no evidence for the point, which may group thousands there.
    points = [cell for cell in cells if "." in cell and re.fullmatch(r"[-+]?\d*\.\d+", cell)]
    points = [cell for cell in points if not _THOUSANDS.fullmatch(cell.replace(".", ","))]
    is_clear = any(not _THOUSANDS.fullmatch(cell) for cell in commas)
    return "," if is_clear and len(commas) > len(points) else "."
