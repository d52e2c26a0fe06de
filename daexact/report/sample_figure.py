"""The figure of compared samples, on the columns that tell them apart."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from numpy.typing import NDArray

from daexact._compare import Comparison, SourceComparisons
from daexact._compare.results import ComparedRows
from daexact._compare.witnesses import Marking
from daexact._exact.points import Points
from daexact.classes import Hypothesis, Table
from daexact.classes.base import indicator
from daexact.report import canvas
from daexact.report.domain_figures import Layer, Region, in_a_plane, on_a_line
from daexact.report.floats import Floats, Unit
from daexact.report.rulers import Ruler

_BARS_DRAWN, _NAMES_DRAWN = 12, 12
_SIDES = {"target": canvas.BLUE, "source": canvas.ORANGE}


class _Laid(NamedTuple):
    """Where each row lies along an axis, and the words that stand for some of those places."""

    places: NDArray[Any]
    words: dict[int, str]
    """By a row that lies there."""


def draw(result: Comparison) -> Figure:
    witness, rows = result.witnesses["hdh"], result.compared
    values = f"{canvas.equation('dh', result.dh)},  {canvas.equation('hdh', result.hdh)}"
    title = f"{values}\n{canvas.clipped(str(witness), 190)}" if result.hdh else values
    if result.class_name == Table.name:
        return _models(title, result)
    used = [marking.column for marking in witness.markings]
    names = list(dict.fromkeys(used or [shift.name for shift in result.columns[:2]]))
    # In the plane each stump must be a cut, which decides where unordered values go.
    cuts = {marking.column: marking for marking in witness.markings if len(names) > 1}
    laid = [_laid_out(rows, name, cuts.get(name)) for name in names]
    pooled = Points([each.places for each in laid], names)
    region = None
    if result.hdh and used:
        region = Region("attains hdh", [_member(each, names) for each in witness.markings])
    masses = [Layer(*side) for side in zip(_SIDES, _masses(rows), _SIDES.values(), strict=True)]
    rulers = [Ruler(pooled, feature, rows.time_types) for feature in range(len(names))]
    if len(names) > 1:
        figure = in_a_plane(title, pooled, masses, [None, None], region, rows.time_types)
        for axes in figure.axes:
            for axis, ruler, each in zip((axes.xaxis, axes.yaxis), rulers, laid, strict=True):
                _name_places(
                    axis, ruler, each, is_category=ruler.points.names[0] in rows.categories
                )
        return canvas.finished(figure.axes[0])
    curves = {}
    if names[0] not in rows.categories:
        ranks = pooled.order().ranks
        curves["share at or below"] = [
            Layer("", np.bincount(ranks, mass.values).cumsum()[ranks], mass.colour)
            for mass in masses
        ]
    panels = on_a_line(title, rulers[0], masses, region, curves=curves)
    rulers[0].mark(panels[-1].xaxis)
    _name_places(panels[-1].xaxis, rulers[0], laid[0], is_category=not curves)
    return canvas.finished(panels[0])


def draw_sources(result: SourceComparisons) -> Figure:
    names = sorted(result.sources, key=lambda name: result.sources[name].hdh)[:_BARS_DRAWN]
    bars = {key: [float(getattr(result.sources[n], key)) for n in names] for key in ("hdh", "dh")}
    label = f"divergence from the target{_some(names, len(result.sources), 'sources')}"
    return _bars(f"The nearest source is {canvas.clipped(result.nearest, 60)}", names, bars, label)


def _column(rows: ComparedRows, name: str) -> NDArray[Any]:
    index = rows.target.names.index(name)
    return np.concatenate([rows.target.columns[index], rows.source.columns[index]])


def _masses(rows: ComparedRows) -> list[Floats]:
    gap = Unit().vector(rows.weights.gap)
    return [np.maximum(gap, 0), np.maximum(-gap, 0)]


def _member(marking: Marking, names: Sequence[str]) -> Hypothesis:
    parameters = {"feature": names.index(marking.column), "above": marking.is_above}
    return Hypothesis(str, lambda: indicator(marking.ones), parameters)


def _laid_out(rows: ComparedRows, name: str, cut: Marking | None) -> _Laid:
    """Missing values lie past one end, and the categories below a cut come first."""
    places, gaps = _column(rows, name), rows.gaps.get(name)
    is_low = np.zeros(len(places), dtype=bool) if cut is None else cut.ones != cut.is_above
    if name in rows.categories:
        words = [*rows.categories[name], "missing"]
        codes = places.astype(np.int64)
        if gaps is not None:
            codes[gaps] = len(words) - 1
        _, firsts, places = np.unique(codes - len(words) * is_low, True, True)
        return _Laid(places, {row: words[codes[row]] for row in firsts.tolist()})
    if gaps is None:
        return _Laid(places, {})
    finite = places[(places != np.inf) & (places != -np.inf)]
    if places.dtype.kind == "f":
        step = (np.ptp(finite) / 8 or 1) if len(finite) else 1
    else:
        places, finite = places.astype(object), finite.astype(object)
        step = int(finite.max() - finite.min()) // 8 + 1 if len(finite) else 1
    row = int(gaps.argmax())
    places[gaps] = (
        finite.min(initial=places[row]) - step
        if is_low[row]
        else finite.max(initial=places[row]) + step
    )
    return _Laid(places.astype(np.int64) if name in rows.time_types else places, {row: "missing"})


def _name_places(axis: Axis, ruler: Ruler, laid: _Laid, *, is_category: bool) -> None:
    if not laid.words:
        return
    rows = list(laid.words)
    rows = [rows[at] for at in np.linspace(0, len(rows) - 1, _NAMES_DRAWN).round().astype(int)]
    ticks = {float(ruler.places[row]): canvas.clipped(laid.words[row], 14) for row in rows}
    if not is_category:
        (missing,), (low, high) = ticks, ruler.edges[[0, -1]]
        places = axis.get_ticklocs().tolist()
        for place, text in zip(
            places, axis.get_major_formatter().format_ticks(places), strict=True
        ):
            if low <= place <= high and abs(place - missing) > (high - low) / 10:
                ticks[place] = text
    axis.set_ticks(list(ticks), list(ticks.values()))
    if is_category and axis is axis.axes.xaxis and sum(map(len, ticks.values())) > 20:
        axis.set_tick_params(labelrotation=60)


def _models(title: str, result: Comparison) -> Figure:
    rows, answer = result.compared, result.witnesses["dh"].hypotheses[0]["value"]
    pair = [each["model"] for each in result.witnesses["hdh"].hypotheses]
    names = list(dict.fromkeys([*pair, *(shift.name for shift in result.columns)]))[:_BARS_DRAWN]

    def ones(name: str) -> NDArray[np.bool_]:
        gaps = rows.gaps.get(name, np.zeros(sum(result.rows), dtype=bool))
        if answer is None:
            return gaps
        return np.asarray((_column(rows, name) == rows.categories[name].index(answer)) & ~gaps)

    rates = {
        side: [float(masses @ ones(name)) for name in names]
        for side, masses in zip(_SIDES, _masses(rows), strict=True)
    }
    what = "with no prediction" if answer is None else f"predicted {canvas.clipped(answer, 24)}"
    return _bars(title, names, rates, f"share {what}{_some(names, len(result.columns), 'models')}")


def _some(names: Sequence[str], count: int, noun: str) -> str:
    return f", for {len(names)} of {count:,} {noun}" if len(names) < count else ""


def _bars(title: str, names: Sequence[str], bars: dict[str, list[float]], label: str) -> Figure:
    (axes,) = canvas.panels(title, [0.5 + 0.3 * len(names)])
    rows = np.arange(len(names))
    for (name, lengths), colour, shift in zip(
        bars.items(), _SIDES.values(), (-0.2, 0.2), strict=True
    ):
        axes.barh(rows + shift, lengths, 0.4, color=colour, label=name)
    axes.set_yticks(rows, [canvas.clipped(name, 24) for name in names])
    axes.invert_yaxis()
    axes.set_xlabel(label)
    canvas.legend_below(axes)
    return canvas.finished(axes)
