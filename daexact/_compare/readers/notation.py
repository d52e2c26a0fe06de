"""How a file writes its numbers: the decimal mark, and whether thousands are grouped."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

_NUMERAL = re.compile(r"[-+]?[.,]?[0-9](?:[0-9.,'’]| [0-9]{3})*(?<!,)(?:[eE][-+]?[0-9]+)?")
_WORDS = ("true", "false", "inf", "infinity", "∞")
_EITHER = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}")
"""The mark in these may be a decimal mark, or group thousands."""
_CELLS_SEEN = 20_000


class Notation(NamedTuple):
    mark: str = "."
    groups: bool = False
    """Whether 1,234 is a whole number, or under decimal commas 1.234."""
    doubts_points: bool = False
    """Whether 1.234 may be either, and so is not read."""

    def grouped(self, group: str, mark: str) -> str:
        """Return a pattern for the numbers with grouped thousands, given patterns for the marks."""
        start, fraction = "[-+]?[1-9][0-9]{0,2}", f"{mark}[0-9]*"
        last = f"{group}[0-9]{{3}}"
        several = f"(?:{group}[0-9]{{2,3}})+{last}|(?:[ '’][0-9]{{3}})+"
        alone = "?" * self.groups
        return f"{start}(?:(?:{several})(?:{fraction})?|{last}(?:{fraction}){alone})"


@lru_cache(maxsize=1024)
def is_numeral(cell: str) -> bool:
    """Say whether a cell is a number in some notation."""
    return bool(_NUMERAL.fullmatch(cell)) or cell.lower().lstrip("+-") in _WORDS


def find_notation(rows: Sequence[Sequence[str]], separator: str, mark: str | None) -> Notation:
    """Choose on evidence alone. A cell that then fails to be a number is reported as text."""
    if mark is not None:
        return Notation(mark, groups=True)
    marked = (cell for row in rows for cell in row if "." in cell or "," in cell)
    cells = set(islice(marked, _CELLS_SEEN))
    votes, grouping = {}, {}
    for mark, group in (".,", ",."):
        plain = re.compile(rf"[-+]?[0-9]*[{mark}][0-9]+(?:[eE][-+]?[0-9]+)?")
        grouped = re.compile(Notation().grouped(f"[{group}]", f"[{mark}]"))
        clear = [cell for cell in cells if grouped.fullmatch(cell)]
        grouping[mark] = any(group in cell for cell in clear)
        votes[mark] = len(clear) + sum(
            bool(plain.fullmatch(cell)) and not _EITHER.fullmatch(cell) for cell in cells
        )
    mark = "," if votes[","] > votes["."] else "."
    if votes[mark] or separator not in ";\t|":
        return Notation(mark, groups=grouping[mark])
    # Semicolons come with decimal commas. Elsewhere only 987 beside 1.234 raises the doubt.
    return Notation(
        doubts_points=separator == ";"
        or any(
            any("." in cell and _EITHER.fullmatch(cell) for cell in column)
            and any(cell.lstrip("+-").isdigit() for cell in column)
            for column in zip(*rows, strict=False)
        )
    )
