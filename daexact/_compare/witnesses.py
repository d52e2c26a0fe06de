"""Hypotheses and witnesses in the words of the user's columns."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from daexact._compare.features import Feature
from daexact._compare.readers.columns import Column
from daexact._compare.weights import RowWeights
from daexact._exact.points import Coordinate, coordinate, coordinate_text

NO_ROW = "no row"


class Predictor(ABC):
    """A hypothesis on the rows of the target, then of the source."""

    @abstractmethod
    def predictions(self) -> NDArray[Any]:
        """Return true or false for each row, or for a model the number of a class."""

    @abstractmethod
    def described(self) -> dict[str, Any]:
        """Return its `rule` in words, and whatever else a program needs to apply it."""

    def disagreement(self, other: Predictor) -> str:
        """Say in words where it differs from another member of its class."""
        rules = [rule for each in (self, other) if (rule := each.described()["rule"]) != NO_ROW]
        if len(rules) < 2:
            return rules[0] if rules else NO_ROW
        first, second = (f"({rule})" if " or " in rule else rule for rule in rules)
        return f"either {first} or {second}, but not both"


@dataclass(frozen=True)
class ListedRows(Predictor):
    """A hypothesis that is known only by its words and its predictions."""

    rule: str
    ones: NDArray[np.bool_]

    def predictions(self) -> NDArray[np.bool_]:
        return self.ones

    def described(self) -> dict[str, Any]:
        return {"rule": self.rule}


@dataclass(frozen=True)
class Bands(Predictor):
    """The rows whose key in one column is in a set, which changes just above each of `ends`."""

    feature: Feature
    ends: Sequence[Coordinate]
    has_lowest: bool = True
    has_missing: bool = False
    is_union: bool = False
    """Whether it comes from the class of intervals."""

    def __invert__(self) -> Bands:
        return replace(self, has_lowest=not self.has_lowest, has_missing=not self.has_missing)

    def predictions(self) -> NDArray[np.bool_]:
        ones = np.full(sum(self.feature.rows), self.has_lowest)
        parts = np.split(ones, self.feature.rows[:1])
        for part, keys in zip(parts, self.feature.keys, strict=True):
            for end in self.ends:
                part ^= _above(keys, end)
        if self.feature.gaps is not None:
            ones[self.feature.gaps] = self.has_missing
        return ones

    def described(self) -> dict[str, Any]:
        feature = self.feature
        found: dict[str, Any] = {"rule": self.rule, "column": feature.name}
        if feature.categories is not None:
            values = self._categories()
            found |= {"value": values[0] if values else None, "equal": not self.has_lowest}
        elif self.is_union:
            ends = list(map(feature.value_of, self.ends))
            found["intervals"] = list(zip(ends[::2], ends[1::2], strict=True))
        else:
            found |= {"threshold": feature.value_of(self.ends[0]), "above": not self.has_lowest}
        return found | ({} if feature.gaps is None else {"missing": self.has_missing})

    def disagreement(self, other: Predictor) -> str:
        if not isinstance(other, Bands) or other.feature is not self.feature:
            return super().disagreement(other)
        ends = sorted(set(self.ends) ^ set(other.ends))
        lowest, missing = self.has_lowest != other.has_lowest, self.has_missing != other.has_missing
        return Bands(self.feature, ends, lowest, missing).rule

    @cached_property
    def rule(self) -> str:
        name, has_gaps = self.feature.name, self.feature.gaps is not None
        parts = self._ranges() if self.feature.categories is None else self._equations()
        if parts == [""]:
            return f"{name} is not missing" if has_gaps and not self.has_missing else "every row"
        return (
            " or ".join(parts + [f"{name} is missing"] * (has_gaps and self.has_missing)) or NO_ROW
        )

    def _ranges(self) -> list[str]:
        """Describe each stretch that the samples have values in. "" is the whole line."""
        name, (lowest, highest) = self.feature.name, self.feature.extremes
        later = [end for end in self.ends if end >= lowest and end != -math.inf]
        inside = self.has_lowest ^ ((len(self.ends) - len(later)) % 2 == 1)
        values = [self.feature.value_of(end) for end in later if end < highest]
        texts = [value if isinstance(value, str) else coordinate_text(value) for value in values]
        edges = [None, *texts, None][0 if inside else 1 :]
        parts = []
        for low, high in zip(edges[::2], edges[1::2], strict=False):
            if high is None:
                parts.append("" if low is None else f"{name} > {low}")
            else:
                parts.append(f"{'' if low is None else f'{low} < '}{name} ≤ {high}")
        return parts

    def _categories(self) -> list[str]:
        """Return the values that it treats unlike the rest."""
        spans = zip(self.ends[::2], self.ends[1::2], strict=True)
        names = self.feature.categories or ()
        return [name for low, high in spans for name in names[int(low) + 1 : int(high) + 1]]

    def _equations(self) -> list[str]:
        name, values = self.feature.name, self._categories()
        if self.has_lowest:
            return [" and ".join(f"{name} ≠ {value}" for value in values)]
        return [f"{name} = {value}" for value in values]


def _above(keys: NDArray[Any], end: Coordinate) -> NDArray[np.bool_]:
    if keys.dtype == np.float64 and -1e300 < end < 1e300 and coordinate(float(end)) == end:
        return keys > float(end)
    return Column.typed(keys).signs(end) > 0


class Marking(NamedTuple):
    """The rows where one of a witness's hypotheses is 1, for figures."""

    column: str
    ones: NDArray[np.bool_]
    is_above: bool


@dataclass(frozen=True)
class SampleWitness:
    """The rows where a hypothesis is 1, or where two disagree, and their share of each sample.

    Each of `hypotheses` has its `rule`, and what applies of `column`, `threshold`, `above`,
    `intervals`, `value`, `equal`, `missing` and `model`.
    """

    rule: str
    target_share: Fraction
    source_share: Fraction
    hypotheses: Sequence[Mapping[str, Any]]
    markings: Sequence[Marking] = field(compare=False, repr=False)

    @classmethod
    def of(cls, members: Sequence[Predictor], value: Fraction, rows: RowWeights) -> SampleWitness:
        """Describe one hypothesis, or the disagreement of two, and recount that it has `value`."""
        first, *other = predictions = [member.predictions() for member in members]
        target, source = rows.shares(first != other[0] if other else first)
        if abs(target - source) != value:
            raise AssertionError(f"The witness has the shares {target} and {source}, not {value}.")
        described = [member.described() for member in members]
        markings = [
            Marking(member.feature.name, ones, not member.has_lowest)
            for member, ones in zip(members, predictions, strict=True)
            if isinstance(member, Bands)
        ]
        rule = members[0].disagreement(members[1]) if other else described[0]["rule"]
        return cls(rule, target, source, described, markings)

    @property
    def value(self) -> Fraction:
        return abs(self.target_share - self.source_share)

    def fields(self) -> dict[str, object]:
        return {key: value for key, value in vars(self).items() if key != "markings"}

    def __str__(self) -> str:
        return (
            f"{self.rule}: {percent(self.target_share)} of the target, "
            f"{percent(self.source_share)} of the source"
        )


def percent(share: Fraction) -> str:
    """Write a share to a tenth of a percent, keeping 0% and 100% for none and all."""
    tenths = round(share * 1000)
    if tenths in (0, 1000) and share * 1000 != tenths:
        return "under 0.1%" if tenths == 0 else "over 99.9%"
    return f"{tenths / 10:g}%"
