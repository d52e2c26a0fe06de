"""The values of a claim's named constants that a scope covers."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import islice, pairwise
from math import prod
from typing import NamedTuple, TypeAlias

from daexact._display.numbers import short_text
from daexact._exact.vectors import Rationals

Values: TypeAlias = Sequence[Mapping[str, object]]
"""Settings, each of which gives a value to the same names."""

_LISTED = 12


class Span(NamedTuple):
    """Every real value of a constant between two ends. An end that is None is infinite."""

    name: str
    low: Fraction | None = None
    high: Fraction | None = None
    includes_low: bool = True
    has_other_ends: bool = False
    """Whether an end is irrational, or depends on the case or on another name."""

    def holds(self, value: Fraction) -> bool:
        is_above = self.low is None or value > self.low or (self.includes_low and value == self.low)
        return is_above and (self.high is None or value <= self.high)

    def __str__(self) -> str:
        if self.has_other_ends:
            return f"every {self.name} in its declared range"
        low, high = (None if end is None else short_text(end) for end in (self.low, self.high))
        if low and high:
            return f"every {self.name} in {'[' if self.includes_low else '('}{low}, {high}]"
        if low:
            return f"every {self.name} {'≥' if self.includes_low else '>'} {low}"
        return f"every {self.name}" + (f" ≤ {high}" if high else "")


def values_text(settings: Values) -> str:
    """List the values by name where every combination is taken, and else one by one.

    >>> values_text([{"a": Fraction(k, 20), "b": 1} for k in range(21)])
    'a in {0, 1/20, …, 1}, b = 1'
    """
    columns = {name: list(dict.fromkeys(row[name] for row in settings)) for name in settings[0]}
    if prod(map(len, columns.values())) > len(settings):
        listed = ", ".join(f"({', '.join(map(value_text, row.values()))})" for row in settings)
        return f"({', '.join(columns)}) in {{{listed}}}"
    return ", ".join(
        f"{name} in {{{listed_text(values)}}}"
        if len(values) > 1
        else f"{name} = {value_text(values[0])}".replace("= ≈", "≈")
        for name, values in columns.items()
    )


def value_text(value: object) -> str:
    if isinstance(value, Fraction):
        return short_text(value)
    if isinstance(value, Rationals):
        shown = [*map(short_text, islice(value, _LISTED)), *["…"] * (len(value) > _LISTED)]
        return f"({', '.join(shown)})"
    text = ("yes" if value else "no") if isinstance(value, bool) else str(value)
    return f"({text.replace(',', ', ')})" if "," in text else text


def listed_text(values: Sequence[object]) -> str:
    numbers = [value for value in values if isinstance(value, Fraction)]
    is_long = len(numbers) == len(values) > _LISTED
    if is_long and len({b - a for a, b in pairwise(numbers)}) == 1:
        values = [*values[:2], "…", values[-1]]
    return ", ".join(map(value_text, values))
