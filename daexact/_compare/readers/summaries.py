"""Rows that sum up a table, as spreadsheets add them. As data they would pass for a shift."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from typing import TypeAlias

from daexact._compare.readers.notation import Notation, is_numeral

_Table: TypeAlias = Sequence[Sequence[str]]

_SUMS = (
    "(?:grand |sub-?)?totals?|sum|summe|(?:ins)?gesamt(?:summe|ergebnis)?|totale|totaal|somme"
    "|suma|summa|итого|всего|合計|合计|总计"
)
_WORDS = f"{_SUMS}|mean|average|avg|median|mittelwert|moyenne"
_SUM_LABEL = re.compile(rf"(?:{_SUMS})\s*:?", re.IGNORECASE)
_LABEL = re.compile(rf"(?:{_WORDS})\s*:?|(?:grand )?totals?\b.*", re.IGNORECASE)
_HINT = re.compile(rf"\b(?:{_WORDS}|all|overall)\b", re.IGNORECASE)
_COLUMNS_SEEN = 50


def is_labelled_summary(last: Sequence[str], others: _Table) -> bool:
    """Say whether a file's last row calls itself a summary, in a word that no other row uses."""
    # After other cells, "Average" is far likelier a rating, and "Total Care" a name.
    first = next((j for j, cell in enumerate(last) if cell), 0)
    return any(map(is_numeral, last)) and any(
        (_LABEL if j == first else _SUM_LABEL).fullmatch(cell)
        and not any(_LABEL.fullmatch(row[j]) for row in others if j < len(row))
        for j, cell in enumerate(last)
    )


def summing_row(rows: _Table, notation: Notation, *, is_whole: bool) -> int | None:
    """Return a row that both looks like a total and equals one. `rows` may be a file's start."""
    rows = [row[:_COLUMNS_SEEN] for row in rows]
    hinted = {
        index
        for index, row in enumerate(rows)
        if any(_HINT.search(cell) for cell in row if not is_numeral(cell))
    }
    if not hinted and not (is_whole and not all(map(is_numeral, rows[-1]))):
        return None
    columns = [[_size(cell, notation) for cell in each] for each in zip(*rows, strict=False)]
    if hinted and any(_are_sums(column, hinted, addends=2) for column in columns):
        return min(hinted)
    # A total with no label, or with one in another language, needs more evidence.
    last = len(rows) - 1
    is_blank = any(not each[-1] and all(each[:-1]) for each in zip(*rows, strict=False))
    sums = sum(_are_sums(column, {last}, addends=3) for column in columns)
    return last if is_whole and not all(map(is_numeral, rows[-1])) and sums + is_blank > 1 else None


def _are_sums(column: Sequence[float], marked: set[int], *, addends: int) -> bool:
    """Say whether each marked row sums the run before it or after it, or all the others."""
    runs: list[list[float]] = [[]]
    for index, value in enumerate(column):
        if index in marked:
            runs.append([])
        elif value:
            runs[-1].append(value)
    everything, most = [value for run in runs for value in run], 0
    for place, index in enumerate(sorted(marked)):
        choices = (runs[place], runs[place + 1], everything)
        total = column[index]
        sums = (run for run in choices if run and math.isclose(sum(run), total))
        sizes = [sum(not math.isclose(total + value, total) for value in run) for run in sums]
        if not sizes:
            return False
        most = max(most, *sizes)
    return most >= addends


def _size(cell: str, notation: Notation) -> float:
    try:
        digits = re.sub(f"[ '’{'.' if notation.mark == ',' else ','}]", "", cell)
        return size if math.isfinite(size := float(digits.replace(",", "."))) else 0
    except ValueError:
        return 0
