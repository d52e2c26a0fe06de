"""The columns that are not compared: the label, the weights, and the one that names the domain."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from daexact._compare.domains import Excerpt, GivenDomain
from daexact._compare.features import Feature
from daexact._compare.matching import Match, Matcher, as_position, called
from daexact._compare.readers.columns import CodedText, Column, Sample
from daexact.errors import InvalidInput, quoted

_NOUNS = {"label": "label", "weights": "weight", "by": "domain"}


class _Origin(NamedTuple):
    sample: Sample
    position: int


class _Blank(Sample):
    """One column with every cell missing, for a sample that has no labels or no weights."""

    names, width = None, 1

    def __init__(self, place: str, rows: int) -> None:
        self.place, self._rows = place, rows

    def read(self, positions: Sequence[int]) -> list[Column]:
        return [Column.typed(np.zeros(self._rows, np.int8), np.ones(self._rows, bool))]

    def coded(self, positions: Sequence[int]) -> CodedText:
        return CodedText([""], [np.zeros(self._rows, np.int32)])

    def cell(self, position: int, row: int) -> str:
        return ""


class Roles:
    """Finds those columns. One that a single sample has is hidden from `matcher`."""

    def __init__(self, domains: Sequence[GivenDomain], choices: Mapping[str, object]) -> None:
        self._domains = domains
        given = [domain.sample for domain in domains]
        self._alone: dict[str, tuple[str, list[_Origin | None]]] = {}
        hidden: list[list[int]] = [[], []]
        for role, choice in choices.items():
            if found := _held_by_one(given, choice, is_only=len(choices) == 1):
                side, position = found
                if role == "label" and side == 0:
                    raise InvalidInput(
                        f"label is {quoted(choice)}, which is not in {given[1].place}. "
                        "The target may go without labels, but the source needs them."
                    )
                hidden[side].append(position)
                names = given[side].names
                self._alone[role] = (
                    names[position].strip() if names else f"column {position + 1}",
                    [_Origin(given[side], position) if each == side else None for each in range(2)],
                )
        for role in _NOUNS:
            beside = [domain.beside.get(role) for domain in domains]
            if any(beside):
                self._alone[role] = role, [_Origin(each, 0) if each else None for each in beside]
        self._samples = [
            Excerpt(sample, sample.place, hidden=positions) if positions else sample
            for sample, positions in zip(given, hidden, strict=True)
        ]
        self.matcher = Matcher(*self._samples)
        self._shared = {
            role: self.matcher.chosen(choice, role)
            for role, choice in choices.items()
            if role not in self._alone
        }
        taken = [match.positions[0] for match in self._shared.values()]
        if any(len(set(each)) < len(each) for each in [taken, *hidden]):
            raise InvalidInput(f"One column is given twice, among {' and '.join(choices)}.")
        self.notes: list[str] = []

    def of(self, match: Match) -> str | None:
        """Say what a column is for, unless it is free to be compared."""
        roles = (role for role, each in self._shared.items() if each.positions == match.positions)
        return next((_NOUNS[role] for role in roles), None)

    def read(
        self, matches: Sequence[Match]
    ) -> tuple[list[Feature], Feature | None, Feature | None]:
        """Return these columns, the label and the weights, with one pass over most files."""
        shared = {role: match for role, match in self._shared.items() if role != "by"}
        wanted, sides = [*matches, *shared.values()], []
        for side, sample in enumerate(self._samples):
            sides.append(sample.read([match.positions[side] for match in wanted]))
            if len(sides[-1][0].values) == 0:
                raise InvalidInput(f"{sample.place} has no rows of data.")
        features = [
            Feature(match, self._samples, both) for match, *both in zip(wanted, *sides, strict=True)
        ]
        found = dict(zip(shared, features[len(matches) :], strict=True))
        found |= {role: self._read_alone(role, features[0]) for role in self._alone}
        label, weights = found.get("label"), found.get("weights")
        if label and label.sides[1].missing.all():
            raise InvalidInput(f"{label.samples[1].place} has no labels in {quoted(label.name)}.")
        for sample, column in zip(self._samples, weights.sides if weights else (), strict=False):
            if column.missing.all():
                self.notes.append(f"{sample.place} has no weights, so its rows count equally.")
        return features[: len(matches)], label, weights

    def _read_alone(self, role: str, beside: Feature) -> Feature:
        name, given = self._alone[role]
        places, columns = [], []
        for domain, place, rows in zip(self._domains, given, beside.rows, strict=True):
            sample, position = place = place or _Origin(_Blank(domain.sample.place, rows), 0)
            places.append(place)
            columns += sample.read([position])
            found, width = len(columns[-1].values), sample.width if role in domain.beside else 1
            if (found, width) != (rows, 1):
                raise InvalidInput(
                    f"{sample.place} is {found:,} × {width}, but it must be one {_NOUNS[role]} "
                    f"for each of the {rows:,} rows of {domain.sample.place}."
                )
        (target, first), (source, second) = places
        return Feature(Match(name, (first, second)), (target, source), columns)


def _held_by_one(
    samples: Sequence[Sample], choice: object, *, is_only: bool
) -> tuple[int, int] | None:
    """Return the side and position of a column that one sample has and the other lacks."""
    named = [called(sample, choice) for sample in samples]
    have_names = all(sample.names for sample in samples)
    if have_names and any(named):
        side = int(not named[0])
        return (side, named[side][0]) if len(named[0] + named[1]) == 1 else None
    narrow, wide = sorted(sample.width for sample in samples)
    side = int(samples[1].width == wide)
    position = named[side][0] if named[side] else (as_position(choice) or 0) - 1
    # By position alone, the wider sample's extra column must be this one.
    is_extra = position >= narrow or (is_only and wide == narrow + 1 and not have_names)
    if not is_extra or not 0 <= position < wide or samples[side].number_labels:
        return None
    # A separator at the end of each row also makes one more column, with nothing in it.
    return None if samples[side].read([wide - 1])[0].missing.all() else (side, position)
