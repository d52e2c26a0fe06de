"""From two samples and the user's choices to complete rows of numbers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from daexact import limits
from daexact._compare.features import Feature
from daexact._compare.labels import Binary, Outcomes, Rule
from daexact._compare.matching import LeftOut, Match, Matcher, listed
from daexact._compare.readers.columns import Column, Sample
from daexact._exact.vectors import as_list
from daexact.errors import InvalidInput, quoted


class Sides(NamedTuple):
    """A count for each sample."""

    target: int
    source: int


@dataclass(frozen=True)
class Selection:
    """The chosen columns on the rows that have them all, and an account of everything else."""

    features: Sequence[Feature]
    label: Feature | None
    positive: str | None
    rows_left_out: Sides
    missing: dict[str, Sides]
    columns_left_out: Sequence[LeftOut]
    notes: Sequence[str]


def select(
    samples: Sequence[Sample],
    label_samples: Sequence[Sample],
    *,
    columns: object,
    label: object,
    positive: object,
    predictions: bool,
    by_value: bool,
) -> Selection:
    """Read what is needed. `by_value` asks for exact values where an exact order would not do."""
    rule = None if positive is None else Rule.of(positive)
    if rule and label is None and not label_samples and not predictions:
        raise InvalidInput("positive is given without a label. Name its column with --label.")
    for sample in samples:
        limits.COLUMNS.enforce(sample.width, sample.place)
    matcher = Matcher(*samples)
    labelled = None if label is None else matcher.chosen(label, "label")
    matches, left_out = matcher.every() if columns is None else (_chosen(matcher, columns), [])
    if labelled is not None:
        others = [match for match in matches if match.positions != labelled.positions]
        if not others or (columns is not None and len(others) < len(matches)):
            raise InvalidInput(
                f"{quoted(labelled.name)} is the label, so it cannot be a column to compare. "
                "Choose others with --columns."
            )
        matches = [*others, labelled]
    features = _read(samples, matches)
    outcome = features.pop() if labelled else _given_labels(label_samples, features[0])
    if columns is None:
        features = _usable(features, left_out, predictions)
    notes = [f"{sample.place}: {note}." for sample in samples for note in sample.notes]
    if not matcher.by_name and (samples[0].width > 1 or any(each.names for each in samples)):
        unnamed = " and ".join(dict.fromkeys(s.place for s in samples if s.names is None))
        notes.append(f"Columns are matched by position: there is no header in {unnamed}.")
        notes += [f"{s.place}: the header is {listed(s.names)}." for s in samples if s.names]
    labels = None if outcome is None else Outcomes([outcome])
    models = Outcomes(features) if predictions else None
    if rule is not None:
        _require_met(rule, [each for each in (labels, models) if each])
    if models is None:
        features = [_numeric(feature, by_value) for feature in features]
    else:
        features, used = _binary_predictions(models, labels, rule)
        notes.append(f"A prediction is positive if it is {used.text.removeprefix('= ')}.")
        if constant := [f.name for f in features if _constant(f.sides)]:
            notes.append(f"These models predict the same on every row: {listed(constant)}.")
    meaning = None
    if labels is not None:
        (outcome,), used = labels.binary(rule or labels.usual_rule(models))
        meaning = f"{outcome.name} {used.text}"
        for sample, side in zip(samples, outcome.sides, strict=True):
            if sign := _constant([side]):
                notes.append(f"{sample.place}: every label is {sign}, where positive is {meaning}.")
    return _complete(Selection(features, outcome, meaning, Sides(0, 0), {}, left_out, notes))


def _chosen(matcher: Matcher, columns: object) -> list[Match]:
    choices = [columns] if isinstance(columns, str | int) else as_list(columns, "columns")
    if len(choices) == 0:
        raise InvalidInput("columns is empty. Name at least one, or leave it out to use them all.")
    return list(dict.fromkeys(matcher.chosen(choice, "columns") for choice in choices))


def _read(samples: Sequence[Sample], matches: Sequence[Match]) -> list[Feature]:
    sides = []
    for side, sample in enumerate(samples):
        sides.append(sample.read([match.positions[side] for match in matches]))
        if len(sides[-1][0].values) == 0:
            raise InvalidInput(f"{sample.place} has no rows of data.")
    return [Feature(match, samples, both) for match, *both in zip(matches, *sides, strict=True)]


def _given_labels(samples: Sequence[Sample], beside: Feature) -> Feature | None:
    if not samples:
        return None
    (labels,) = _read(samples, [Match("label", (0, 0))])
    for side, sample in enumerate(samples):
        found, rows = len(labels.sides[side].values), len(beside.sides[side].values)
        if (found, sample.width) != (rows, 1):
            raise InvalidInput(
                f"{sample.place} is {found:,} × {sample.width}, but it must be one label for each "
                f"of the {rows:,} rows of {beside.samples[side].place}."
            )
    return labels


def _usable(features: list[Feature], left_out: list[LeftOut], predictions: bool) -> list[Feature]:
    """Return the columns that can be compared, and add the others to `left_out`."""
    if predictions and 2 * sum(feature.is_text for feature in features) > len(features):
        return features  # The models predict names.
    usable = []
    for feature in features:
        if reason := feature.objection():
            left_out.append(LeftOut(feature.name, reason))
        else:
            usable.append(feature)
    if not usable:
        if len(features) == 1:
            features[0].with_times().require_numbers()
        name, reason = left_out[-1]
        raise InvalidInput(f"No column has numbers in both samples: {quoted(name)} {reason}.")
    return usable


def _numeric(feature: Feature, by_value: bool) -> Feature:
    feature = feature.with_times()
    feature.require_numbers()
    return feature.ordered(by_value=by_value)


def _require_met(rule: Rule, outcomes: Sequence[Outcomes]) -> None:
    """A listed value that no cell has is most likely mistyped."""
    for value in rule.values:
        is_listed = isinstance(value, str) or rule.signs == (0,)
        if is_listed and not any(each.holds(value) for each in outcomes):
            raise InvalidInput(
                f"positive has {quoted(value)}, which no row has. Give values that occur, "
                "separated by commas, or a comparison with a number, such as '>=6'."
            )


def _binary_predictions(models: Outcomes, labels: Outcomes | None, rule: Rule | None) -> Binary:
    if rule and labels and models.is_coded and len(models.values | labels.values) > 2:
        # A rule for grades, such as >= 6, is not meant for predictions that are 0 and 1 already.
        sides = {rule.accepts(value) for value in models.values}
        rule = rule if len(sides) == 2 else None
    return models.binary(rule or models.usual_rule(labels))


def _constant(columns: Sequence[Column]) -> str | None:
    """Say which outcome is the only one, if so. A rule that misses the values leads to that."""
    cells = ones = 0
    for column in columns:
        cells += column.counts()[0]
        ones += int(np.count_nonzero(column.values & ~column.missing))
    return "negative" if ones == 0 else "positive" if ones == cells else None


def _complete(selection: Selection) -> Selection:
    """Leave out the rows that miss a chosen value."""
    label = selection.label
    needed = [*selection.features, *([label] if label else [])]
    counts = [Sides(*(int(np.count_nonzero(s.missing)) for s in f.sides)) for f in needed]
    missing = {f.name: count for f, count in zip(needed, counts, strict=True) if any(count)}
    kept: list[NDArray[np.bool_] | None] = []
    for side, sample in enumerate(needed[0].samples):
        rows = np.ones(len(needed[0].sides[side].values), dtype=bool)
        for feature, count in zip(needed, counts, strict=True):
            if count[side]:
                rows &= ~feature.sides[side].missing
        if not rows.any():
            worst = max(missing, key=lambda name: missing[name][side])
            raise InvalidInput(
                f"{sample.place}: every row misses a chosen value; {quoted(worst)} is missing in "
                f"{missing[worst][side]:,} of {len(rows):,}. Choose fewer with --columns."
            )
        kept.append(None if rows.all() else rows)
    return replace(
        selection,
        features=[feature.keeping(kept) for feature in selection.features],
        label=label and label.keeping(kept),
        rows_left_out=Sides(*(0 if rows is None else int((~rows).sum()) for rows in kept)),
        missing=missing,
    )
