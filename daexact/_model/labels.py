"""The labels that a case allows, and a domain's labels at each point."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from daexact import limits
from daexact._budget import counted_off
from daexact._exact.rationals import fraction_text
from daexact._exact.vectors import Ints, Rationals, as_list, sized_for
from daexact._model.masses import from_chances
from daexact.errors import InvalidInput

NO_LABEL = "?"
Mask: TypeAlias = NDArray[np.bool_]


@dataclass(frozen=True)
class LabelSet:
    """The labels 0..count-1, or every real number if `count` is None.

    With two labels a number between them is a label too: the chance of 1.
    """

    count: int | None

    @property
    def is_real(self) -> bool:
        return self.count is None

    @property
    def is_multiclass(self) -> bool:
        return self.count is not None and self.count > 2

    def require(self, values: Rationals, name: str) -> None:
        """Refuse labels or predictions that are not in this set."""
        if self.count is None:
            return
        tops = sized_for(values.numerators, max(values.magnitude, values.denominator * self.count))
        stray = (tops < 0) | (tops > values.denominator * (self.count - 1))
        if self.is_multiclass:
            stray |= tops % values.denominator != 0
        if stray.any():
            index = int(stray.argmax())
            rule = (
                f"with label_count = {self.count} a label is a whole number from 0 to "
                f"{self.count - 1}."
                if self.is_multiclass
                else "under zero-one loss a label lies in [0, 1]. Write two classes as 0 and 1, "
                "give label_count for more, or choose another loss."
            )
            raise InvalidInput(f"{name}[{index}] is {fraction_text(values[index])}, but {rule}")


@dataclass(frozen=True, eq=False)
class Labeling:
    """A label at each point. `values` holds 0 where it is open or uncertain.

    Only with more than two labels can one be `uncertain`, and only then are there `chances`: for
    each label, its chance at every point. A mask that would be false everywhere is None.
    """

    values: Rationals
    unlabelled: Mask | None = None
    uncertain: Mask | None = None
    chances: tuple[Rationals, ...] | None = None

    @classmethod
    def of_chances(cls, chances: Sequence[Rationals], unlabelled: Mask | None) -> Labeling:
        """Return the labeling with this chance of each label, and none where `unlabelled`."""
        if len(chances) == 2:
            return cls(chances[1], unlabelled)
        values = np.zeros(len(chances[0]), dtype=np.int64)
        uncertain = np.zeros(len(values), dtype=bool)
        for label, chance in enumerate(chances):
            certain = chance.numerators == chance.denominator
            values[certain] = label
            uncertain |= (chance.numerators != 0) & ~certain
        if not uncertain.any():
            return cls(Rationals(values), unlabelled)
        return cls(Rationals(values), unlabelled, uncertain, tuple(chances))

    def __len__(self) -> int:
        return len(self.values)

    def is_noisy(self, label_set: LabelSet) -> bool:
        return not self.values.is_binary if label_set.count == 2 else self.chances is not None

    def chances_in(self, label_set: LabelSet) -> tuple[Rationals, ...]:
        """Return each label's chance at every point, for a finite label set."""
        if self.chances is not None:
            return self.chances
        if not label_set.is_multiclass:
            return Rationals.filled(len(self), 1) - self.values, self.values
        count = label_set.count or 0
        limits.LABEL_CHANCES.enforce(count * len(self), "labels")
        labels = self.values.reduced().numerators
        return tuple(Rationals((labels == label).astype(np.int64)) for label in range(count))

    def chance_of(self, labels: Rationals) -> Rationals:
        """Return the chance, at each point, of the label given for it. There must be `chances`."""
        table, scale = self._table
        return Rationals(table[labels.reduced().numerators, np.arange(len(self))], scale)

    @cached_property
    def _table(self) -> tuple[Ints, int]:
        scale = math.lcm(*(chance.denominator for chance in self.chances or ()))
        return np.stack([chance.over(scale) for chance in self.chances or ()]), scale

    def likeliest(self, label_set: LabelSet) -> Rationals:
        """Return the label with the greatest chance at each point, the lowest of those tied."""
        if self.chances is not None:
            return Rationals(self._table[0].argmax(axis=0))
        if label_set.count != 2:
            return self.values
        return Rationals((self.values.numerators > self.values.denominator // 2) * 1)

    def at(self, index: int) -> Fraction | list[Fraction] | str:
        """Return one point's label as a case file has it."""
        if self.unlabelled is not None and self.unlabelled[index]:
            return NO_LABEL
        if self.chances is not None and self.uncertain is not None and self.uncertain[index]:
            return [chance[index] for chance in self.chances]
        return self.values[index]

    def pooled(
        self, places: NDArray[np.int64], size: int, weights: Rationals, label_set: LabelSet
    ) -> Labeling:
        """Move entry i to places[i] of `size` points. Labels that meet are averaged by weight."""
        if self.unlabelled is not None:
            weights = weights * Rationals(~self.unlabelled * 1)
        counted = np.flatnonzero(weights.numerators)
        totals = weights.summed_by(places, size).numerators
        unlabelled = totals == 0 if not totals.all() else None
        tops = np.zeros(size, dtype=self.values.numerators.dtype)
        tops[places[counted]] = self.values.numerators[counted]
        if self.chances is None and (tops[places] == self.values.numerators)[counted].all():
            return Labeling(Rationals(tops, self.values.denominator), unlabelled)
        common = 1
        for total in set(totals.tolist()) - {0}:
            common = math.lcm(common, total)
            limits.VECTOR_BITS.enforce(common.bit_length() * size, "labels")
        factors = Rationals(common // sized_for(np.maximum(totals, 1), common), common)
        shares = Rationals(weights.numerators)

        def mean(values: Rationals) -> Rationals:
            return ((values * shares).summed_by(places, size) * factors).reduced()

        if not label_set.is_multiclass:
            return Labeling(mean(self.values), unlabelled)
        return Labeling.of_chances(list(map(mean, self.chances_in(label_set))), unlabelled)


def is_open(label: object) -> bool:
    return label is None or (isinstance(label, str) and label == NO_LABEL)


def read_labels(labels: object) -> tuple[Labeling, int | None]:
    """Read a list of labels, and say how many labels its lists of chances have, if it has any."""
    if isinstance(labels, Labeling):
        return labels, None if labels.chances is None else len(labels.chances)
    entries = labels if isinstance(labels, Rationals) else as_list(labels, "labels")
    if isinstance(entries, np.ndarray):
        if entries.ndim == 2 and entries.shape[1] > 1:
            entries = list(entries)
        elif entries.dtype.kind in "OU":
            entries = entries.tolist()
    if not isinstance(entries, list | tuple) or set(map(type, entries)) == {int}:
        return Labeling(Rationals.of(entries, "labels")), None
    gaps = np.array(list(map(is_open, entries)), dtype=bool)
    rows = {i: x for i, x in enumerate(entries) if isinstance(x, list | tuple | np.ndarray)}
    if rows or gaps.any():
        entries = [0 if gaps[i] or i in rows else x for i, x in enumerate(entries)]
    labeling = Labeling(Rationals.of(entries, "labels"), gaps if gaps.any() else None)
    return _with_chances(labeling, rows) if rows else (labeling, None)


def _with_chances(certain: Labeling, rows: dict[int, Any]) -> tuple[Labeling, int]:
    listed = counted_off(rows.items(), len(rows), "Reading the labels")
    read = {index: from_chances(row, f"labels[{index}]") for index, row in listed}
    first = next(iter(read))
    if (count := len(read[first])) < 2:
        raise InvalidInput(
            f"labels[{first}] is a list of one. Give a label, or the chance of each label."
        )
    for index, row in read.items():
        if len(row) != count:
            raise InvalidInput(
                f"labels[{index}] has {len(row)} chances, but labels[{first}] has {count}."
            )
    label_set = LabelSet(count)
    label_set.require(certain.values, "labels")
    others = np.ones(len(certain), dtype=np.int64)
    others[positions := np.array(list(read))] = 0
    if certain.unlabelled is not None:
        others[certain.unlabelled] = 0
    chances = []
    for label, chance in enumerate(certain.chances_in(label_set)):
        ratios = [(int(row.numerators[label]), row.denominator) for row in read.values()]
        given = Rationals.of_ratios(ratios, "labels").summed_by(positions, len(certain))
        chances.append(chance * Rationals(others) + given)
    return Labeling.of_chances(chances, certain.unlabelled), count
