"""Figures of domains: along a line, and in the plane of two features."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from numpy.typing import NDArray

from daexact._exact.points import Points
from daexact.classes import Hypothesis
from daexact.report import canvas
from daexact.report.floats import Floats
from daexact.report.rulers import Ruler, TimeTypes

_MOST_DOTS = 1_500


class Layer(NamedTuple):
    """Something with a value at each point, or NaN where it has none."""

    name: str
    values: Floats
    colour: str = canvas.INK


class Region(NamedTuple):
    """The set that attains a divergence: where one hypothesis is 1, or where two differ."""

    name: str
    members: Sequence[Hypothesis]

    @property
    def inside(self) -> NDArray[np.bool_]:
        ones = [member.values.numerators != 0 for member in self.members]
        return np.asarray(np.logical_xor.reduce(ones))

    @property
    def features(self) -> list[int]:
        """The features that its stumps look at."""
        found = (member.parameters.get("feature", 0) for member in self.members)
        return list(dict.fromkeys(each for each in found if isinstance(each, int)))


def on_a_line(
    title: str,
    ruler: Ruler,
    masses: Sequence[Layer],
    region: Region | None,
    strips: Sequence[Layer] = (),
    curves: Mapping[str, Sequence[Layer]] | None = None,
) -> list[Axes]:
    """Draw the masses, then a panel for each set of curves, then strips with values in [0, 1]."""
    curves = curves or {}
    heights = [1.8, *[1.5] * len(curves), *([0.27 * len(strips) + 0.25] if strips else [])]
    panels = canvas.panels(title, heights)
    _masses(panels[0], ruler, masses)
    for axes, (name, layers) in zip(panels[1:], curves.items(), strict=False):
        _curves(axes, ruler, layers)
        axes.set_ylabel(name)
    if region is not None:
        for axes in panels[: 1 + len(curves)]:
            _shade(axes, ruler, region)
    if strips:
        _strips(panels[-1], ruler, strips)
    panels[0].set_xlim(ruler.edges[0], ruler.edges[-1])
    canvas.legend_below(panels[0], 3 if len(masses) < 3 else 2)
    return panels


def in_a_plane(
    title: str,
    points: Points,
    masses: Sequence[Layer],
    labels: Sequence[Floats | None],
    region: Region | None,
    times: TimeTypes | None = None,
) -> Figure:
    """Draw each domain on the two features that the region's stumps look at."""
    features = list(dict.fromkeys([*(region.features if region else []), 0, 1]))[:2]
    across, up = (Ruler(points, feature, times) for feature in features)
    panels = canvas.tiles(title, len(masses))
    is_labelled = any(label is not None for label in labels)
    for axes, mass, label in zip(panels, masses, labels, strict=True):
        if region is not None:
            _shade_plane(axes, (across, up), features, region)
        _dots(axes, across, up, mass, label, "s" if is_labelled and label is None else "o")
        axes.set_xlim(_padded(across))
        axes.set_ylim(_padded(up))
        across.mark(axes.xaxis, room=24)
        up.mark(axes.yaxis, room=24)
        if panels.index(axes) % 2:
            axes.set_ylabel("")
    if is_labelled:
        for name, face in (("label 1", canvas.INK), ("label 0", "white")):
            panels[0].plot([], [], "o", color=canvas.INK, mfc=face, label=name)
        if any(label is None for label in labels):
            panels[0].plot([], [], "s", color=canvas.INK, label="no label")
    if panels[0].get_legend_handles_labels()[0]:
        canvas.legend_below(panels[0], 4)
    return canvas.finished(panels[0])


def _masses(axes: Axes, ruler: Ruler, masses: Sequence[Layer]) -> None:
    is_shared = np.count_nonzero([ruler.totals(each.values) for each in masses], axis=0).max() > 1
    width = 0.8 * ruler.step / (len(masses) if is_shared else 2)
    for index, (name, values, colour) in enumerate(masses):
        totals = ruler.totals(values)
        if ruler.is_binned:
            axes.stairs(totals, ruler.edges, color=colour, fill=True, alpha=0.25)
            axes.stairs(totals, ruler.edges, color=colour, linewidth=1.2, label=name)
        else:
            shift = width * (index - (len(masses) - 1) / 2) if is_shared else 0
            axes.bar(ruler.levels + shift, totals, width, color=colour, label=name)
    axes.set_ylabel("mass in each bin" if ruler.is_binned else "mass")


def _curves(axes: Axes, ruler: Ruler, layers: Sequence[Layer]) -> None:
    for index, (name, values, colour) in enumerate(layers):
        means = ruler.means(values)
        if ruler.is_binned:
            known = ~np.isnan(means)
            centres = (ruler.edges[1:] + ruler.edges[:-1]) / 2
            axes.plot(centres[known], means[known], color=colour, label=name)
        else:
            marker = "osD^v<"[index % 6]
            axes.plot(ruler.levels, means, marker, color=colour, mfc="none", label=name)
    axes.margins(y=0.15)
    if layers[0].name:
        axes.legend(fontsize=8, ncols=3, loc="lower left", bbox_to_anchor=(0, 1), frameon=False)


def _shade(axes: Axes, ruler: Ruler, region: Region) -> None:
    """Shade the cells of the region's points, as one shape however many runs they make."""
    inside = np.zeros(len(ruler.levels), dtype=bool)
    inside[np.searchsorted(ruler.levels, ruler.places[region.inside])] = True
    ends = np.concatenate(
        [ruler.edges[:1], (ruler.levels[1:] + ruler.levels[:-1]) / 2, ruler.edges[-1:]]
    )
    runs = ends[np.flatnonzero(np.diff(inside, prepend=False, append=False))].reshape(-1, 2)
    if 0 < len(runs) <= _MOST_DOTS:
        axes.broken_barh(
            [(start, stop - start) for start, stop in runs],
            (0, 1),
            transform=axes.get_xaxis_transform(),
            color=canvas.SHADE,
            linewidth=0,
            zorder=0,
            label=region.name if not axes.get_legend() else None,
        )


def _strips(axes: Axes, ruler: Ruler, strips: Sequence[Layer]) -> None:
    for row, (_, values, colour) in enumerate(strips):
        tint = LinearSegmentedColormap.from_list("tint", ["white", colour])
        means = ruler.means(values)
        known = ~np.isnan(means)
        if ruler.is_binned:
            band = [row - 0.3, row + 0.3]
            axes.pcolormesh(
                ruler.edges, band, means[None], cmap=tint, vmin=0, vmax=1, rasterized=True
            )
            axes.barh(row, np.ptp(ruler.edges), 0.6, ruler.edges[0], fill=False, ec=colour, lw=0.6)
        else:
            size = min(7, 230 * ruler.step / np.ptp(ruler.edges)) ** 2
            x = ruler.levels[known]
            axes.scatter(x, np.full(len(x), row), size, tint(means[known]), edgecolors=colour)
    axes.set_yticks(range(len(strips)), [strip.name for strip in strips])
    axes.set_ylim(len(strips) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.set_title("filled is 1, empty is 0", fontsize=8, loc="right", color=canvas.INK, pad=2)


def _dots(
    axes: Axes, across: Ruler, up: Ruler, mass: Layer, labels: Floats | None, marker: str
) -> None:
    if not across.is_binned and not up.is_binned:
        mass, labels = _stacked(across.cells * len(up.levels) + up.cells, mass, labels)
    rows, name = np.flatnonzero(mass.values), mass.name
    if len(rows) > _MOST_DOTS:
        # Drawn at random by mass, since every k-th row could fall in step with a pattern.
        chances = mass.values / mass.values.sum()
        rows = np.random.default_rng(0).choice(len(chances), _MOST_DOTS, p=chances)
        sizes, name = np.full(_MOST_DOTS, 6.0), f"{name}, {_MOST_DOTS:,} draws"
    else:
        sizes = np.clip(3000 / len(rows), 6, 120) * mass.values[rows] / mass.values.max()
    tint = LinearSegmentedColormap.from_list("tint", ["white", mass.colour])
    faces = tint(np.ones(len(rows)) if labels is None else labels[rows])
    axes.scatter(
        across.places[rows],
        up.places[rows],
        np.maximum(sizes, 2),
        faces,
        marker=marker,
        edgecolors=mass.colour,
        linewidths=0.6,
        alpha=1 if len(rows) < 100 else 0.6,
    )
    axes.set_title(name, fontsize=9.5)


def _stacked(
    cells: NDArray[np.intp], mass: Layer, labels: Floats | None
) -> tuple[Layer, Floats | None]:
    """Give the first point of each cell all the mass there, and the mean label."""
    _, firsts, groups = np.unique(cells, return_index=True, return_inverse=True)
    totals = np.bincount(firsts[groups], mass.values, len(cells)).astype(float)
    if labels is not None:
        ones = np.bincount(firsts[groups], mass.values * np.nan_to_num(labels), len(cells))
        labels = ones / np.where(totals > 0, totals, 1)
    return mass._replace(values=totals), labels


def _shade_plane(
    axes: Axes, rulers: Sequence[Ruler], features: Sequence[int], region: Region
) -> None:
    """Cut the plane at the stumps' thresholds, and shade the rectangles of the region."""
    stumps = []
    for member in region.members:
        side = features.index(Region("", [member]).features[0])
        is_above = bool(member.parameters.get("above"))
        is_low = (member.values.numerators != 0) != is_above
        stumps.append((side, rulers[side].parting(is_low), is_above))
    x, y = (
        np.unique([*_padded(ruler), *(cut for on, cut, _ in stumps if on == side)])
        for side, ruler in enumerate(rulers)
    )
    corners = np.meshgrid(x[:-1], y[:-1])
    inside = np.logical_xor.reduce([(corners[on] < cut) != above for on, cut, above in stumps])
    rows, columns = np.nonzero(inside)
    sides = np.diff(y)[rows], np.diff(x)[columns]
    if len(rows):
        style = {"align": "edge", "color": canvas.SHADE, "linewidth": 0, "zorder": 0}
        axes.bar(x[columns], *sides, y[rows], label=region.name, **style)  # type: ignore[arg-type]


def _padded(ruler: Ruler) -> tuple[float, float]:
    low, high = ruler.levels[0] - ruler.step / 2, ruler.levels[-1] + ruler.step / 2
    return low - 0.03 * (high - low), high + 0.03 * (high - low)
