"""Where a text file's data begin, and how they are written. The first lines decide."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, pairwise, zip_longest
from typing import NamedTuple

from daexact._compare.readers.columns import meaning
from daexact._compare.readers.lines import evenly_spaced
from daexact._compare.readers.notation import Notation, find_notation, is_numeral
from daexact._compare.readers.summaries import summing_row
from daexact.errors import InvalidInput, quoted

SUMMARY_FAULT = (
    "seems to sum up other rows, and would count as one more. Delete it; if it is data, rename "
    "or move it."
)
_COMMA_NUMBER = re.compile(r"[-+]?[0-9]*(?:[. ][0-9]{3})*,[0-9]+(?:[eE][-+]?[0-9]+)?")
_FRACTION = re.compile(r"[.,][0-9]*[1-9]")
_YEAR = re.compile(r"(?:19|20)[0-9]{2}")
_SPACED_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}(?: [0-9]{3})*(?:[.,][0-9]+)?")
_ONE_COLUMN = "If it is one column with decimal commas, give --decimal ','."
_CELLS_SEEN = 50


@dataclass(frozen=True)
class TextOptions:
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


class TextLayout(NamedTuple):
    separator: str
    is_aligned: bool
    """Whether any run of spaces is one separator."""
    notation: Notation
    width: int
    names: list[str] | None
    skipped: int
    """How many lines come before the data."""
    first_rows: list[list[str]]
    """The start of the data, short of the file's last row."""
    notes: list[str]


class _Record(NamedTuple):
    first_line: int
    last_line: int
    cells: list[str]


def find_layout(lines: Sequence[str], is_whole: bool, options: TextOptions) -> TextLayout:
    """Decide the layout. No line is passed over without a note, and a doubt is an error."""
    separator = options.separator or _separator(lines, options)
    records = _records(lines, separator)
    aligned = _records(list(map(evenly_spaced, lines)), " ") if separator == " " else []
    if is_aligned := bool(aligned) and _evenness(aligned) >= _evenness(records):
        records = aligned
    if not records:
        raise InvalidInput("has no rows.")
    width, start = _usual_width(records), 0
    for record in records:
        if record.cells[0] == "#" and len(record.cells) == width + 1:  # np.savetxt's header.
            del record.cells[0]
    has_row_names = _has_row_names(records, width, lines)
    while not has_row_names and start + 1 < len(records):
        if not _is_title(records[start], records[start + 1 :], width):
            break
        start += 1
    titles, (first, *rest) = records[:start], records[start:]
    if has_row_names:
        first.cells.insert(0, "")
    header = has_row_names or _is_header(first, rest) if options.header is None else options.header
    notes = [
        f"line {title.first_line} is taken as a title: {quoted(_line(title, separator))}"
        for title in titles
    ]
    if separator == " " and not options.separator:
        notes.append("spaces are read as separators")
    if not header and options.header is None:
        if titles and 2 * sum(map(bool, titles[-1].cells)) >= width:
            raise InvalidInput(
                f"line {titles[-1].first_line}, {quoted(_line(titles[-1], separator))}, may be a "
                f"title or a header with too few names for {width} columns. Name every column, or "
                f"give --no-header. {_ONE_COLUMN if (separator, width) == (',', 2) else ''}".strip()
            )
        notes += _if_numbering(first, rest)
    if not header and separator == "," and not options.separator:
        notes += _if_split_decimals([first, *rest])
    data = rest if header else [first, *rest]
    rows = [record.cells for record in data]
    if width == 1 and " " in first.cells[0] and not (options.decimal or options.separator):
        _if_split_thousands(data)
    notation = find_notation(rows, separator if width > 1 else ",", options.decimal)
    if notation.mark == "," and not options.decimal:
        notes.append("commas are read as decimal marks")
    if rows and (row := summing_row(rows, notation, is_whole=is_whole)) is not None:
        line = data[row]
        raise InvalidInput(
            f"line {line.first_line}, {quoted(_line(line, separator))}, {SUMMARY_FAULT}"
        )
    names = _names(first, rest, width) if header else None
    skipped = first.last_line if header else first.first_line - 1
    width = len(names or first.cells)
    return TextLayout(separator, is_aligned, notation, width, names, skipped, rows[:-1], notes)


def _names(header: _Record, rest: Sequence[_Record], width: int) -> list[str]:
    names = [header.cells[0].removeprefix("# "), *header.cells[1:]]
    if len(names) == width - 1 and not any(any(each.cells[width - 1 :]) for each in rest):
        names.append("")  # Each row ends with a separator.
    while len(names) > width and not names[-1]:
        names.pop()
    return names


def _has_row_names(records: Sequence[_Record], width: int, lines: Sequence[str]) -> bool:
    """R writes each row's name before it, and no heading above those."""
    first, *rest = records
    if len(first.cells) != width - 1 or not rest or not all(map(_is_text, first.cells)):
        return False
    names = [record.cells[0] for record in rest]
    are_quoted = all(lines[each.first_line - 1].startswith('"') for each in records)
    are_counted = width > 2 and len(names) > 1 and names == [str(k + 1) for k in range(len(names))]
    is_filled = any(record.cells[-1] for record in rest)
    is_data = any(map(is_numeral, rest[0].cells))
    return (are_quoted or are_counted) and is_filled and is_data and len(set(names)) == len(names)


def _if_numbering(first: _Record, rest: Sequence[_Record]) -> list[str]:
    """Columns may be named by years, by wavelengths, or 0, 1, 2, … after a blank for an index."""
    columns = zip(first.cells, *(each.cells for each in rest), strict=False)
    numbered = [(cell, below) for cell, *below in columns if is_numeral(cell)]
    if not numbered or not all(re.fullmatch("[0-9]{1,9}", cell) for cell, _ in numbered):
        return []
    numbers = [int(cell) for cell, _ in numbered]
    steps = {later - earlier for earlier, later in pairwise(numbers)}
    is_even = len(steps) == 1 and steps != {0}
    counts = numbers == list(range(len(numbers))) and len(numbers) >= len(first.cells) - 1
    fractional = all(any(map(_FRACTION.search, below)) for _, below in numbered)
    are_years = all(_YEAR.fullmatch(cell) for cell, _ in numbered)
    years_below = any(_YEAR.fullmatch(cell) for _, below in numbered for cell in below)
    if (
        (counts and not first.cells[0])
        or (is_even and fractional and (counts or len(numbers) > (2 if min(numbers) >= 100 else 4)))
        or (are_years and rest and (not years_below or (is_even and len(numbers) > 2)))
    ):
        raise InvalidInput(
            f"line {first.first_line} may number the columns, or be a row of data. "
            "Give --header or --no-header."
        )
    note = f"line {first.first_line} is read as data. If it numbers the columns, give --header"
    return (
        [note] if rest and (fractional or are_years or (steps == {1} and numbers[0] <= 1)) else []
    )


def _if_split_decimals(data: Sequence[_Record]) -> list[str]:
    """With no header, 1,5 may be two whole numbers or one and a half."""
    lines = (",".join(each.cells) if len(each.cells) == 2 else "" for each in data)
    if not all(re.fullmatch(r"[-+]?[0-9]+,[0-9]+([eE][-+][0-9]+)?", line) for line in lines):
        return []
    for line, _, (whole, part) in data:
        if whole == "-0" or (part[0] == "0" and part != "0"):
            raise InvalidInput(
                f"line {line}, '{whole},{part}', may be one number or two. {_ONE_COLUMN} "
                "If it is two columns, give --separator ','."
            )
    return [f"each line is read as two whole numbers. {_ONE_COLUMN.rstrip('.')}"]


def _if_split_thousands(data: Sequence[_Record]) -> None:
    cells = [record.cells[0] for record in data]
    if cells and all(" " in cell and _SPACED_THOUSANDS.fullmatch(cell) for cell in cells):
        raise InvalidInput(
            f"line {data[0].first_line}, {quoted(cells[0])}, may be one number or several. Give "
            "--separator ' ' if spaces separate columns, or --decimal '.' if they group thousands."
        )


def ragged_advice(layout: TextLayout) -> str:
    advice = "Fix that line, or give --separator."
    may_be_one = layout.separator == "," and layout.width <= (1 if layout.names else 2)
    return f"{advice} {_ONE_COLUMN}" if may_be_one else advice


def _separator(lines: Sequence[str], options: TextOptions) -> str:
    """Choose the separator that gives the most even rows, and the most numbers in them."""
    tables, text = {}, "".join(lines)
    for separator in "\t;|, ":
        if separator in text:
            shown = list(map(evenly_spaced, lines)) if separator == " " else lines
            with suppress(InvalidInput):
                if _is_table(records := _records(shown, separator), separator, text[0] == '"'):
                    tables[separator] = records
    # Spaces also occur inside cells, so beside another separator they must leave only numbers.
    if " " in tables and len(tables) > 1:
        is_even = _evenness(tables[" "]) == max(map(_evenness, tables.values()))
        if not is_even or _share_of_numbers(tables[" "][1:] or tables[" "]) < 1:
            del tables[" "]
    if tables:
        return max(tables, key=lambda key: _evenness(tables[key]) + _share_of_numbers(tables[key]))
    # Either one column, perhaps with decimal commas, or two columns of whole numbers.
    first, *rest = [line for line in lines if line.strip()] or [""]
    named = "," not in first and _is_text(first.strip())
    return ";" if options.decimal or (named and any("," not in line for line in rest)) else ","


def _is_table(records: Sequence[_Record], separator: str, is_quoted: bool) -> bool:
    """Say whether a separator makes columns, and does not merely split one column's values."""
    if not records or (width := _usual_width(records)) == 1:
        return False
    rows = [record for record in records if len(record.cells) == width]
    lines = [separator.join(record.cells) for record in rows]
    if separator == ",":
        return not all(map(_COMMA_NUMBER.fullmatch, lines))
    if separator != " ":
        return True
    numeric = [line for line, row in zip(lines, rows, strict=True) if is_numeral(row.cells[0])]
    if numeric and all(map(_SPACED_THOUSANDS.fullmatch, numeric)):
        return False
    # Under a first line of fewer words, these may be the cells of one column, such as "10 x 20".
    # R's header is one short too, but is in quotes.
    share = _share_of_numbers(rows[1:] or rows)
    return share == 1 or (share > 0 and len(records[0].cells) + is_quoted >= width)


def _usual_width(records: Sequence[_Record]) -> int:
    return Counter(len(record.cells) for record in records[::-1]).most_common(1)[0][0]


def _evenness(records: Sequence[_Record]) -> float:
    """Return the share of the rows that are as wide as most."""
    return max(Counter(len(record.cells) for record in records).values()) / len(records)


def _share_of_numbers(records: Sequence[_Record]) -> float:
    cells = [cell for record in records[-_CELLS_SEEN:] for cell in record.cells[:_CELLS_SEEN]]
    return sum(map(is_numeral, cells)) / max(1, sum(map(bool, cells)))


def _records(lines: Sequence[str], separator: str) -> list[_Record]:
    """Return the rows that hold anything."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ")
    records, passed = [], 0
    try:
        for cells in reader:
            if any(cells := list(map(str.strip, cells))):
                records.append(_Record(passed + 1, reader.line_num, cells))
            passed = reader.line_num
    except csv.Error as error:
        raise InvalidInput(
            f"line {passed + 1} cannot be read: {error}. Check its quotes."
        ) from None
    return records


def _line(record: _Record, separator: str) -> str:
    return separator.join(record.cells).rstrip(separator)


def _is_text(cell: str) -> bool:
    return not is_numeral(cell) and isinstance(meaning(cell), str)


def _is_title(record: _Record, later: Sequence[_Record], width: int) -> bool:
    (opening, *others), following = record.cells, later[0]
    if not _is_text(opening):
        return False
    if len(record.cells) != width:
        is_short_header = len(record.cells) == width - 1 and not following.cells[-1]
        is_long_header = len(record.cells) > width and not any(record.cells[width:])
        return not any(others) or not (is_short_header or is_long_header)
    if others and not any(others) and any(any(each.cells[1:]) for each in later):
        return True
    # As wide as the data, so it is a title only if it reads like one and names follow it.
    is_prose = " " in opening or opening[0] == "#" or following.first_line > record.last_line + 1
    names_follow = all(_is_text(cell) and cell[0].isalpha() for cell in following.cells)
    if opening[0] == "#" and following.cells[0].startswith("#") and len(later) > 1:
        return True
    is_sparse = (is_prose and width <= 2) or not all(others) or opening[0] == "#"
    return is_sparse and names_follow and bool(_atop_numbers(following, later[1:]))


def _atop_numbers(first: _Record, rest: Sequence[_Record]) -> list[str]:
    """Return the cells of a row that are no numbers, in columns where most others are."""
    return [
        cell
        for position, (cell, below) in enumerate(_columns(first, rest))
        if not is_numeral(cell)
        and (cell or position)  # An index has no name.
        and sum(map(is_numeral, below)) > sum(map(_is_text, below))
    ]


def _columns(first: _Record, rest: Sequence[_Record]) -> list[tuple[str, list[str]]]:
    """Return each cell of a row with some of those below it."""
    rows = (each.cells for each in rest[: 2 + 10_000 // len(first.cells)])
    columns = islice(zip_longest(first.cells, *rows, fillvalue=""), len(first.cells))
    return [(cell, below) for cell, *below in columns]


def _is_header(first: _Record, rest: Sequence[_Record]) -> bool:
    """A header has text above columns of numbers."""
    numbers, atop = sum(map(is_numeral, first.cells)), _atop_numbers(first, rest)
    strangers = list(filter(_is_text, atop))
    look_mistyped = all(cell[0] in "+-.0123456789" for cell in strangers)
    if strangers and (len(strangers) <= numbers or look_mistyped):
        raise InvalidInput(
            f"line {first.first_line} has {quoted(strangers[0])} among numbers, so it may be a "
            "header or a row with a typo. Give --header, or fix the value."
        )
    if numbers or atop or not any(map(_is_text, first.cells)):
        return bool(strangers)
    repeated = [cell for cell, below in _columns(first, rest) if cell and cell in below]
    if 2 * len(repeated) > len(first.cells):
        raise InvalidInput(
            f"line {first.first_line} has {quoted(repeated[0])}, which is also a value below it, "
            "so it may be a header or a row of data. Give --header or --no-header."
        )
    return True
