"""Turning labels and predictions into 0 and 1."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from daexact._compare.features import Feature
from daexact._compare.matching import listed
from daexact._compare.readers.columns import MISSING_TEXT, CodedText, Column, meaning
from daexact._exact.points import coordinate_text
from daexact._exact.rationals import to_fraction
from daexact.errors import InvalidInput, quoted

_SIGNS = {
    ">=": (0, 1), "≥": (0, 1), "<=": (-1, 0), "≤": (-1, 0), "==": (0,), "!=": (-1, 1),
    "≠": (-1, 1), ">": (1,), "<": (-1,), "=": (0,),
}  # fmt: skip
_COMPARISON = re.compile(rf"\s*({'|'.join(_SIGNS)})(.*)", re.DOTALL)
_VALUES_SHOWN = 6
_ADVICE = "Say which are positive, as in --positive '>=6' or --positive a,b."


@dataclass(frozen=True)
class Rule:
    """A value is positive if its sign against one of `values` is among `signs`."""

    text: str
    signs: tuple[int, ...]
    values: tuple[Fraction | str, ...]

    @classmethod
    def of(cls, positive: object) -> Rule:
        """Read a comparison with a number, or one value, or a list of values.

        >>> Rule.of(">= 6").signs, Rule.of("Cat, 2.0").values
        ((0, 1), ('cat', Fraction(2, 1)))
        """
        if isinstance(positive, str) and (found := _COMPARISON.fullmatch(positive)):
            signs, value = _SIGNS[found[1]], _level(found[2])
            if isinstance(value, Fraction) or signs in ((0,), (-1, 1)):
                return cls(f"{found[1]} {found[2].strip()}", signs, (value,))
        if isinstance(positive, str):
            positive = positive.split(",")
        is_list = isinstance(positive, list | tuple | set | frozenset | range | np.ndarray)
        items = list(positive) if is_list else [positive]  # type: ignore[call-overload]
        if not items:
            raise InvalidInput(f"positive is empty. {_ADVICE}")
        return cls.among([_level(item) for item in items])

    @classmethod
    def among(cls, values: Sequence[Fraction | str]) -> Rule:
        return cls(f"= {' or '.join(map(_written, values))}", (0,), tuple(values))

    def accepts(self, level: Fraction | str) -> bool:
        if self.signs in ((0,), (-1, 1)):
            return (level in self.values) == (self.signs == (0,))
        (bound,) = self.values
        if isinstance(level, str) or isinstance(bound, str):
            raise InvalidInput(
                f"positive is {quoted(self.text)}, but {quoted(level)} is not a number. "
                "List the positive values instead."
            )
        return (level > bound) - (level < bound) in self.signs


class Binary(NamedTuple):
    """Columns of 0 and 1, and the rule that made them."""

    features: list[Feature]
    rule: Rule


class Outcomes:
    """Columns that share one set of values: a label, or the predictions of many models."""

    def __init__(self, features: Sequence[Feature]) -> None:
        self._features = features
        self._texts: list[CodedText] = []
        if any(feature.is_text or feature.is_time for feature in features):
            self._texts = [
                sample.coded([feature.match.positions[side] for feature in features])
                for side, sample in enumerate(features[0].samples)
            ]
        else:
            for feature in features:
                feature.require_numbers()
            self._features = [f.having(list(map(_as_bytes, f.sides))) for f in features]
        self.values, self._crowded = self._first_values()
        """Every distinct value if there are two at most, and else some of them."""

    @property
    def is_coded(self) -> bool:
        """Say whether the values are 0 and 1, or -1 and +1."""
        return self.values <= {0, 1} or self.values <= {-1, 1}

    def usual_rule(self, others: Outcomes | None = None) -> Rule:
        """Take the later of two values, here and among `others`, as positive; or else 1."""
        values = self.values | (others.values if others else set())
        if len(values) != 2 and self.is_coded:
            return Rule.among([Fraction(1)])
        if len(values) != 2 and others and others.is_coded:
            values = self.values
        ordered = sorted(values, key=lambda value: (isinstance(value, str), value))
        if len(ordered) != 2:
            where = "has" if len(self._features) == 1 else "brings the predictions to"
            raise InvalidInput(
                f"{quoted(self._crowded)} {where} {'more' if len(ordered) > 2 else 'fewer'} than "
                f"two values: {listed([_written(value) for value in ordered])}"
                f"{' and perhaps others' * (len(ordered) >= _VALUES_SHOWN)}. {_ADVICE}"
            )
        return Rule.among(["+" if "+" in ordered else ordered[1]])

    def holds(self, value: Fraction | str) -> bool:
        """Say whether some cell has this value."""
        if self._texts:
            return any(value in map(_level, levels) for levels, _ in self._texts)
        columns = (side for feature in self._features for side in feature.sides)
        return not isinstance(value, str) and any(
            ((column.signs(value) == 0) & ~column.missing).any() for column in columns
        )

    def binary(self, rule: Rule) -> Binary:
        sides = [self._binary_side(side, rule) for side in range(2)]
        pairs = zip(self._features, *sides, strict=True)
        return Binary([feature.having(both) for feature, *both in pairs], rule)

    def _binary_side(self, side: int, rule: Rule) -> list[Column]:
        if self._texts:
            levels, codes = self._texts[side]
            gaps = np.array([_is_gap(level) for level in levels], dtype=bool)
            ones = np.array([not _is_gap(each) and rule.accepts(_level(each)) for each in levels])
            return [Column.typed(ones[column], gaps[column]) for column in codes]
        columns = []
        for column in (feature.sides[side] for feature in self._features):
            ones = np.zeros(len(column.values), dtype=bool)
            for value in rule.values:
                signs = np.ones(1) if isinstance(value, str) else column.signs(value)
                for sign in rule.signs:
                    ones |= signs == sign
            columns.append(Column.typed(ones, column.missing))
        return columns

    def _first_values(self) -> tuple[set[Fraction | str], str]:
        """Return values up to the column that brings a third, and that column's name."""
        values: set[Fraction | str] = set()
        for index, feature in enumerate(self._features):
            for side, column in enumerate(feature.sides):
                if self._texts:
                    levels, codes = self._texts[side]
                    texts = (levels[code] for code in np.unique(codes[index])[: 9 * _VALUES_SHOWN])
                    values |= {_level(text) for text in texts if not _is_gap(text)}
                elif column.values.dtype != np.int8 or not _has_only(column, values):
                    values |= _some_numbers(column)
            if len(values) > 2:
                break
        return values, feature.name


def _as_bytes(column: Column) -> Column:
    """Most outcomes are small whole numbers, which compare many times faster as such."""
    if column.digits is not None or column.values.dtype in (object, np.int8):
        return column
    with np.errstate(invalid="ignore"):
        small = column.values.astype(np.int8)
    return replace(column, values=small) if (small == column.values).all() else column


def _has_only(column: Column, values: set[Fraction | str]) -> bool:
    known = column.missing.copy()
    for value in values:
        if isinstance(value, Fraction) and value.denominator == 1:
            known |= column.values == value.numerator
    return bool(known.all())


def _some_numbers(column: Column) -> set[Fraction]:
    numbers: set[Fraction] = set()
    left = ~column.missing
    while len(numbers) < _VALUES_SHOWN and left[row := int(left.argmax())]:
        numbers.add(column.number(row))
        left &= ~column.same_as(row)
    return numbers


def _level(cell: object) -> Fraction | str:
    """Return a value as a number if it is one, and else as text without its letter case."""
    value = meaning(cell)
    if value is None or isinstance(value, str):
        return str(cell).strip().casefold()
    return to_fraction(value)


def _is_gap(text: str) -> bool:
    return text.strip().lower() in MISSING_TEXT


def _written(value: Fraction | str) -> str:
    return value if isinstance(value, str) else coordinate_text(value)
