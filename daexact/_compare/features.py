"""One column of both samples, as values whose order is exact across the two."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from daexact._compare.matching import Match
from daexact._compare.readers.columns import Column, Sample
from daexact._exact.points import Coordinate, comparable
from daexact._exact.rationals import to_fraction
from daexact._exact.sorting import sort_column
from daexact.errors import InvalidInput, quoted

_GROUPED = re.compile(r"[-+]?([0-9]*[.,][0-9]+|[0-9]{1,3}([., ][0-9]{3})+([.,][0-9]+)?)")
_ISO_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")


@dataclass(frozen=True)
class Feature:
    """A column in the target and in the source."""

    match: Match
    samples: Sequence[Sample]
    sides: Sequence[Column]

    @property
    def name(self) -> str:
        return self.match.name

    @property
    def is_time(self) -> bool:
        return any(side.is_time for side in self.sides)

    @cached_property
    def is_text(self) -> bool:
        """Say whether text is too common in it to be a slip."""
        if not any(side.text.any() for side in self.sides):
            return False
        numbers, texts = map(sum, zip(*(side.counts() for side in self.sides), strict=True))
        return texts > numbers or texts > max(3, numbers // 10)

    def first_text(self) -> tuple[str, str] | None:
        """Return where the first cell that is not a number is, and what it holds."""
        for sample, position, side in zip(
            self.samples, self.match.positions, self.sides, strict=True
        ):
            if side.text.any():
                row = int(side.text.argmax())
                return f"{sample.place}, {sample.row_name(row)}", sample.cell(position, row)
        return None

    def require_numbers(self) -> None:
        if found := self.first_text():
            place, cell = found
            raise InvalidInput(f"{place}: {quoted(self.name)} is {quoted(cell)}, {_fault(cell)}")

    def objection(self) -> str | None:
        """Say why a column that nobody chose is left out, if it is."""
        if self.is_text and (found := self.first_text()):
            if _GROUPED.fullmatch(found[1].strip()):
                self.require_numbers()
            if not _ISO_DATE.match(found[1]):
                return f"is text, such as {quoted(found[1])} ({found[0]})"
        if self.is_text or self.is_time:
            return "holds dates or times, which are compared only if --columns names them"
        for sample, side in zip(self.samples, self.sides, strict=True):
            if side.missing.all():
                return f"has no values in {sample.place}"
        return None

    def with_times(self) -> Feature:
        """Read ISO dates that are written as text, and give both sides' times one unit."""
        if not self.is_text and not self.is_time:
            return self
        found = self.first_text()
        if found and not _ISO_DATE.match(found[1]):
            return self
        sides = [side if side.is_time else self._times(k) for k, side in enumerate(self.sides)]
        if sides[0].values.dtype.kind == sides[1].values.dtype.kind:
            unit = np.result_type(*(side.values for side in sides))
            moved = [replace(side, values=side.values.astype(unit)) for side in sides]
            if all(
                ((new.values.astype(old.values.dtype) == old.values) | old.missing).all()
                for old, new in zip(sides, moved, strict=True)
            ):
                return self.having(moved)
        raise InvalidInput(f"{quoted(self.name)} holds times that fit no one type. Convert them.")

    def _times(self, side: int) -> Column:
        sample, missing = self.samples[side], self.sides[side].missing
        levels, (codes,) = sample.coded([self.match.positions[side]])
        times = np.zeros(len(levels), dtype="datetime64[us]")
        for code in np.unique(codes[~missing]):
            try:
                text = levels[code].strip()
                if not _ISO_DATE.match(text) or re.search(r"[.,][0-9]{6}0*[1-9]", text):
                    raise ValueError
                time = datetime.fromisoformat(text)
                times[code] = time.astimezone(UTC).replace(tzinfo=None) if time.tzinfo else time
            except (ValueError, OverflowError):
                raise InvalidInput(
                    f"{sample.place}, {sample.row_name(int((codes == code).argmax()))}: "
                    f"{quoted(self.name)} is {quoted(levels[code])}, among dates. Write it like "
                    "2024-01-31 or 2024-01-31 09:30:00, to the microsecond at most."
                ) from None
        return Column.typed(times[codes], missing)

    def ordered(self, *, by_value: bool = False) -> Feature:
        """Read long decimals again if floats would merge two, or if values must be exact."""
        if all(side.digits is None for side in self.sides):
            return self
        if not by_value and _floats_keep_apart(self.sides):
            return self
        sides = [
            side if side.digits is None else sample.exact(position)
            for sample, position, side in zip(
                self.samples, self.match.positions, self.sides, strict=True
            )
        ]
        return self.having(sides)

    def having(self, sides: Sequence[Column]) -> Feature:
        return Feature(self.match, self.samples, sides)

    def keeping(self, rows: Sequence[NDArray[np.bool_] | None]) -> Feature:
        pairs = zip(self.sides, rows, strict=True)
        return self.having([side if kept is None else side.take(kept) for side, kept in pairs])

    def keys(self) -> Sequence[NDArray[Any]]:
        """Return numbers of one type, in the order of the values."""
        return comparable([s.values.view(np.int64) if s.is_time else s.values for s in self.sides])

    def value_of(self, key: Coordinate) -> Coordinate | str:
        """Return the value that one of the keys stands for; a time comes as text."""
        if isinstance(key, float):
            return key
        if self.is_time:
            time = np.array(int(key)).view(self.sides[0].values.dtype)[()]
            if time.dtype.kind == "m":
                return str(time)
            return str(np.datetime_as_string(time, unit="auto"))
        for side in self.sides:
            if side.digits is not None and (equal := side.values == float(key)).any():
                # A key just below the lowest may still round to it, and must stay below.
                row = int(equal.argmax())
                return side.number(row) + key - to_fraction(side.values[row])
        return key


def _floats_keep_apart(sides: Sequence[Column]) -> bool:
    """Rounding never reverses two numbers, so floats serve unless they make two of them equal."""
    present = [side.take(~side.missing) if side.missing.any() else side for side in sides]
    values = comparable([side.values for side in present])
    if values[0].dtype != np.float64:
        return False
    pooled = np.concatenate(values)
    pooled.sort()
    if not (pooled[1:] == pooled[:-1]).any():
        return True
    rows, bounds = sort_column(np.concatenate(values, out=pooled))
    del pooled
    digits = np.concatenate(
        [np.zeros(len(s.values), np.uint64) if s.digits is None else s.digits for s in present]
    )[rows]
    changes = digits[1:] != digits[:-1]
    changes[bounds[1:-1] - 1] = False
    return not changes.any()


def _fault(cell: str) -> str:
    if re.fullmatch(r"\S+( +\S+)+", cell.strip()) and not re.search(r"[a-df-zA-DF-Z]", cell):
        return (
            "which has spaces in it. If they separate columns, give --separator ' '; if they "
            "group thousands, give --decimal '.' or --decimal ','."
        )
    if _GROUPED.fullmatch(cell.strip()):
        return (
            "which is ambiguous: a comma or point may mark decimals or group thousands. Write "
            "every number one way, and name the decimal mark with --decimal '.' or --decimal ','."
        )
    return "which is not a number. Fix it, empty it, or choose others with --columns."
