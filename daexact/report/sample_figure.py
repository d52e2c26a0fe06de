"""The figure of two compared samples, on the columns that tell them apart."""

from bisect import bisect_right
from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from daexact._compare import Comparison
from daexact._exact.points import Points, coordinate
from daexact._exact.rationals import to_fraction
from daexact.classes import Hypothesis, Table
from daexact.classes.base import indicator
from daexact.report import canvas
from daexact.report.domain_figures import Layer, Region, in_a_plane, on_a_line
from daexact.report.rulers import Ruler, TimeTypes

_MODELS_DRAWN = 12
_SIDES = {"target": canvas.BLUE, "source": canvas.ORANGE}


def draw(result: Comparison) -> Figure:
    witness = result.witnesses["hdh"]
    values = f"{canvas.equation('dh', result.dh)},  {canvas.equation('hdh', result.hdh)}"
    title = f"{values}\n{canvas.clipped(str(witness), 190)}" if result.hdh else values
    if result.class_name == Table.name:
        return _models(title, result)
    used = [each["column"] for each in witness.hypotheses if "column" in each]
    names = list(dict.fromkeys(used or [shift.name for shift in result.columns[:2]]))
    sides = (result.target, result.source)
    pooled = Points.joined([Points([_column(side, n) for n in names], names) for side in sides])
    region = None
    if result.hdh and used:
        members = [_member(pooled, each, result.time_types) for each in witness.hypotheses]
        region = Region("attains hdh", members)
    is_target = np.arange(len(pooled)) < len(result.target)
    masses = [
        Layer(name, rows / rows.sum(), colour)
        for (name, colour), rows in zip(_SIDES.items(), (is_target, ~is_target), strict=True)
    ]
    if len(names) > 1:
        return in_a_plane(title, pooled, masses, [None, None], region, result.time_types)
    ruler, ranks = Ruler(pooled, 0, result.time_types), pooled.order().ranks
    shares = [Layer("", np.bincount(ranks, m.values).cumsum()[ranks], m.colour) for m in masses]
    panels = on_a_line(title, ruler, masses, region, curves={"share at or below": shares})
    ruler.mark(panels[-1].xaxis)
    return canvas.finished(panels[0])


def _column(points: Points, name: str) -> Any:
    return points.columns[points.names.index(name)]


def _member(points: Points, described: Mapping[str, Any], times: TimeTypes) -> Hypothesis:
    """Rebuild a witness from its cuts, on the drawn columns."""
    ends = [end for interval in described.get("intervals", ()) for end in interval]
    ends += [described["threshold"]] if "threshold" in described else []
    if (time_type := times.get(described["column"])) is not None:
        ends = [_time_count(end, time_type) for end in ends]
    feature = points.names.index(described["column"])
    levels, ranks = points.order(feature)
    ones = np.full(len(points), bool(described.get("above")))
    for end in ends:
        if levels.dtype == np.float64 and abs(end) < 2**53:  # A long decimal is held as its float.
            end = to_fraction(float(end))
        if end != -np.inf:
            ones ^= ranks < bisect_right(levels, end, key=coordinate)
    parameters = {"feature": feature, "above": described.get("above")}
    return Hypothesis(lambda: described["rule"], lambda: indicator(ones), parameters)


def _time_count(text: str, time_type: np.dtype[Any]) -> int:
    """Read a date, or a duration such as "5 days", as a count of its column's unit."""
    if time_type.kind == "m":
        return int(text.split()[0])
    return int(np.array(text, dtype=time_type).view(np.int64))


def _models(title: str, result: Comparison) -> Figure:
    pair = [each["model"] for each in result.witnesses["hdh"].hypotheses]
    names = list(dict.fromkeys([*pair, *(shift.name for shift in result.columns)]))[:_MODELS_DRAWN]
    (axes,) = canvas.panels(title, [0.5 + 0.3 * len(names)])
    rows = np.arange(len(names))
    for (name, colour), side, shift in zip(
        _SIDES.items(), (result.target, result.source), (-0.2, 0.2), strict=True
    ):
        rates = [np.count_nonzero(_column(side, model)) / len(side) for model in names]
        axes.barh(rows + shift, rates, 0.4, color=colour, label=name)
    axes.set_yticks(rows, [canvas.clipped(name, 24) for name in names])
    axes.invert_yaxis()
    some = f", for {len(names)} of {len(result.columns):,} models"
    axes.set_xlabel("share predicted positive" + some * (len(names) < len(result.columns)))
    canvas.legend_below(axes)
    return canvas.finished(axes)
