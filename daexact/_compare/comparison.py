"""Comparing two samples."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack
from fractions import Fraction

import numpy as np

from daexact._budget import progress
from daexact._compare.confidence import margins
from daexact._compare.matching import listed
from daexact._compare.readers.layout import Reading
from daexact._compare.readers.samples import opened
from daexact._compare.results import Comparison, Shift
from daexact._compare.risks import find_risks
from daexact._compare.selection import Selection, Sides, select
from daexact._compare.witnesses import Wording
from daexact._exact.points import Points
from daexact._exact.rationals import NumberLike, to_fraction
from daexact._quantities.attained import Attained
from daexact._quantities.divergences import dh, hdh
from daexact.classes import (
    AllFunctions,
    HypothesisClass,
    Intervals,
    Stumps,
    Table,
    Thresholds,
    class_named,
)
from daexact.errors import InvalidInput, quoted


def compare(
    *,
    target: object,
    source: object,
    columns: object = None,
    label: str | int | None = None,
    positive: object = None,
    hypotheses: HypothesisClass | str | None = None,
    target_labels: object = None,
    source_labels: object = None,
    confidence: NumberLike = "0.95",
    header: bool | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> Comparison:
    """Return the exact `dh` and `hdh` of two samples, and with labels their risks and λ*.

    A sample is the path of a CSV or Parquet file, a frame, an array, a list or a dictionary of
    columns. `columns` and `label` take names or positions from 1. The class is stumps by default;
    under "table" each column is a model's predictions. `positive` is a rule such as ">=6", or a
    list of values. The last four options describe text files.

    >>> result = compare(target={"age": [20, 50]}, source={"age": [30, 40, None]})
    >>> result.hdh, result.rows
    (Fraction(1, 1), Sides(target=2, source=2))
    >>> print(result.witnesses["hdh"])
    20 < age ≤ 40: 0% of the target, 100% of the source
    """
    chosen = _chosen_class(hypotheses)
    level = to_fraction(confidence, "confidence")
    if not 0 < level < 1:
        raise InvalidInput(
            f"confidence is {quoted(confidence)}; it must lie between 0 and 1, such as 0.95."
        )
    given = {"target_labels": target_labels, "source_labels": source_labels}
    given = {role: data for role, data in given.items() if data is not None}
    if len(given) == 1 or (given and label is not None):
        raise InvalidInput("Give either label, or both target_labels and source_labels.")
    reading = Reading(header, separator, decimal, encoding)
    with ExitStack() as stack:
        roles = {"target": target, "source": source} | given
        samples = [stack.enter_context(opened(data, role, reading)) for role, data in roles.items()]
        selection = select(
            samples[:2],
            samples[2:],
            columns=columns,
            label=label,
            positive=positive,
            predictions=chosen is None,
            by_value=chosen is not None and bool(chosen.options().keys() - {"count"}),
        )
    return _measured(selection, chosen, level)


def _chosen_class(hypotheses: object) -> HypothesisClass | None:
    """Return the class, or None where the columns themselves are the hypotheses."""
    if hypotheses is None:
        return Stumps()
    if isinstance(hypotheses, str):
        return None if hypotheses.strip().lower() == Table.name else class_named(hypotheses)
    if isinstance(hypotheses, HypothesisClass) and not isinstance(hypotheses, Table):
        return hypotheses
    raise InvalidInput(
        f"hypotheses is {quoted(hypotheses)}. Give a class such as Stumps(), or 'table' with the "
        "models' predictions as the columns of both samples."
    )


def _measured(selection: Selection, chosen: HypothesisClass | None, level: Fraction) -> Comparison:
    names = [feature.name for feature in selection.features]
    if isinstance(chosen, Thresholds | Intervals) and len(names) > 1:
        raise InvalidInput(
            f"The class {chosen.name!r} needs one column, but there are {listed(names)}. "
            "Choose one with --columns, or use the class 'stumps'."
        )
    keys = [feature.keys() for feature in selection.features]
    target, source = (Points(side, names) for side in zip(*keys, strict=True))
    rows = Sides(len(target), len(source))
    wording = Wording(selection.features, keys, any_set=isinstance(chosen, AllFunctions))
    if chosen is None:
        predictions = np.concatenate([np.array(target.columns), np.array(source.columns)], axis=1)
        table, places = Table(predictions.view(bool)), np.arange(sum(rows))
        del predictions
        numbered = (places[: rows.target], places[rows.target :], table)
        single, pair = dh(*numbered), hdh(*numbered)
        shifts = _model_shifts(target, source)
    elif isinstance(chosen, AllFunctions):
        shifts = _column_shifts(target, source)
        # Sorted rows find their points in linear time, and a set disagrees with the empty one.
        pair = hdh(_sorted_if_line(target), _sorted_if_line(source), chosen)
        single = Attained(pair.value, pair.witness[0])
    else:
        single, pair = dh(target, source, chosen), hdh(target, source, chosen)
        if len(names) == 1 and chosen in (Stumps(), Thresholds()):
            shifts = [Shift(names[0], single.value, pair.value)]
        else:
            shifts = _column_shifts(target, source)
    values = {"dh": single.value, "hdh": pair.value}
    witnesses = {
        "dh": wording.witness([single.witness], single.value),
        "hdh": wording.witness(pair.witness, pair.value),
    }
    del single, pair  # Their hypotheses hold the sorted samples.
    risks = None
    if selection.label is not None:
        if chosen is None:
            family = table.on(Points.numbered(sum(rows)))
        else:
            family = chosen.on(Points.joined([target, source]))
        first, second = selection.label.keys()
        risks = find_risks(family, first, second, wording)
    kind = Table if chosen is None else type(chosen)
    sizes = {"columns": len(names), "count": chosen.count if isinstance(chosen, Intervals) else 1}
    return Comparison(
        dh=values["dh"],
        hdh=values["hdh"],
        witnesses=witnesses,
        confidence=level,
        intervals={
            name: margins(kind, rows, level, pairs=name == "hdh", **sizes).around(value)
            for name, value in values.items()
        },
        class_name=kind.name,
        columns=sorted(shifts, key=lambda shift: (shift.hdh, shift.dh), reverse=True),
        rows=rows,
        rows_left_out=selection.rows_left_out,
        missing=selection.missing,
        columns_left_out=selection.columns_left_out,
        notes=selection.notes,
        positive=selection.positive,
        risks=risks,
        target=target,
        source=source,
        time_types={f.name: f.sides[0].values.dtype for f in selection.features if f.is_time},
    )


def _sorted_if_line(points: Points) -> Points:
    return Points([np.sort(points.columns[0])], points.names) if len(points.names) == 1 else points


def _column_shifts(target: Points, source: Points) -> Sequence[Shift]:
    shifts = []
    with progress("Ranking columns", len(target.names)) as advance:
        for index, name in enumerate(target.names):
            alone = (target.feature(index), source.feature(index), Thresholds())
            shifts.append(Shift(name, dh(*alone).value, hdh(*alone).value))
            advance(1)
    return shifts


def _model_shifts(target: Points, source: Points) -> Sequence[Shift]:
    shifts = []
    for name, *both in zip(target.names, target.columns, source.columns, strict=True):
        first, second = (int(np.count_nonzero(side)) for side in both)
        change = Fraction(
            abs(first * len(source) - second * len(target)), len(target) * len(source)
        )
        shifts.append(Shift(name, change, change))
    return shifts
