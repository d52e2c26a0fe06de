"""Laying points along a figure's axis."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from matplotlib.axis import Axis
from numpy.typing import NDArray

from daexact._display.numbers import short_text
from daexact._exact.points import Coordinate, Points, coordinate, coordinate_text
from daexact.report import canvas
from daexact.report.floats import Floats, coordinates

TimeTypes: TypeAlias = Mapping[str, np.dtype[Any]]
"""The unit of each feature that counts time."""

_MOST_SINGLE = 48
_BINS = 120
_CLOSEST = 1 / 150


class Ruler:
    """One feature's axis. Values that floats cannot hold or part are spaced evenly, in order."""

    def __init__(self, points: Points, feature: int = 0, times: TimeTypes | None = None) -> None:
        self.points = points.feature(feature)
        self._time_type = (times or {}).get(self.points.names[0])
        values = coordinates(self.points)
        if values is not None and len(levels := np.unique(values)) <= _MOST_SINGLE:
            is_merged = len(levels) < len(self.points.order().levels)
            if is_merged or np.diff(levels).min() < _CLOSEST * np.ptp(levels):
                values = None
        self.is_ranked = values is None
        self.places: Floats = self.points.order().ranks.astype(float) if values is None else values

    @cached_property
    def levels(self) -> Floats:
        return np.unique(self.places)

    @property
    def is_binned(self) -> bool:
        """Whether there are too many values to draw one by one."""
        return len(self.levels) > _MOST_SINGLE

    @cached_property
    def step(self) -> float:
        """The least distance between two values."""
        return float(np.diff(self.levels).min()) if len(self.levels) > 1 else 1.0

    @cached_property
    def edges(self) -> Floats:
        """The ends of each value's own cell or, if there are many values, of equal bins."""
        low, high = self.levels[0] - self.step / 2, self.levels[-1] + self.step / 2
        if not self.is_binned:
            return np.concatenate([[low], (self.levels[1:] + self.levels[:-1]) / 2, [high]])
        bins = int(np.clip(len(self.places) ** 0.5, _BINS / 4, _BINS))
        if self.step < 1e-7 * (high - low):
            return np.linspace(low, high, bins + 1)
        # A whole number of steps to a bin, or a grid would show stripes that are not in it.
        steps = round((high - low) / self.step)
        least = 1 if steps <= _BINS else -(-steps // bins)
        each = next((k for k in range(least, 2 * least + 1) if steps % k == 0), least)
        return np.asarray(low + each * self.step * np.arange(-(-steps // each) + 1))

    @cached_property
    def cells(self) -> NDArray[np.intp]:
        """The cell or bin of each point."""
        return np.searchsorted(self.edges[1:-1], self.places)

    def totals(self, values: Floats) -> Floats:
        """Add up a value at each point over each cell or bin."""
        return np.bincount(self.cells, values, len(self.edges) - 1).astype(float)

    def means(self, values: Floats) -> Floats:
        """Average over each cell or bin. NaN stands for no value, in both input and output."""
        known = ~np.isnan(values)
        with np.errstate(invalid="ignore"):
            return self.totals(np.where(known, values, 0)) / self.totals(known.astype(float))

    def parting(self, is_low: NDArray[np.bool_]) -> float:
        """Return a place between the points that are marked low and the rest."""
        if is_low.all() or not is_low.any():
            return float(self.edges[-1 if is_low.all() else 0])
        return float(self.places[is_low].max() + self.places[~is_low].min()) / 2

    def mark(self, axis: Axis, shown: Points | None = None, *, room: int = 56) -> None:
        """Label an axis `room` characters long. `shown` names points drawn by their numbers."""
        name = canvas.clipped(self.points.names[0], room // 2 + 10) if shown is None else "point"
        is_spaced = self.is_ranked and len(self.levels) > 1
        axis.set_label_text(f"{name}, not to scale" if is_spaced else name)
        if self._time_type is not None:
            self._mark_times(axis, 3 if room > 40 else 1)
            return
        if shown is None and not self.is_ranked and len(self.levels) > 12:
            return
        firsts = np.unique(self.places, return_index=True)[1]
        for count in (12, 8, 5, 3, 2):
            rows = firsts[:: -(-len(firsts) // count)].tolist()
            texts = [_point_text(shown or self.points, row) for row in rows]
            if len(texts) * (2 + max(map(len, texts))) <= room:
                break
        gap = np.diff(self.places[rows]).min(initial=np.inf) / np.ptp(self.edges)
        if shown is not None or self.is_ranked or gap * room > max(map(len, texts)):
            axis.set_ticks(self.places[rows], texts)

    def _mark_times(self, axis: Axis, count: int) -> None:
        goals = self.edges[0] + np.ptp(self.edges) * (np.arange(count) + 0.5) / count
        rows = np.unique([np.argmin(abs(self.places - goal)) for goal in goals])
        rows = rows[np.argsort(self.places[rows])]
        rows = rows[np.diff(self.places[rows], prepend=-np.inf) > np.ptp(self.edges) / 4]
        times = self.points.columns[0][rows].view(self._time_type)
        is_date = times.dtype.kind == "M"
        texts = np.datetime_as_string(times, unit="auto") if is_date else map(str, times)
        axis.set_ticks(self.places[rows], [text.replace("T", "\n") for text in texts])


def _point_text(points: Points, row: int) -> str:
    values = [coordinate(column[row]) for column in points.columns[:4]]
    text = ", ".join(map(_coordinate_text, values))
    return canvas.clipped(text if len(values) == 1 else f"({text})", 22)


def _coordinate_text(value: Coordinate) -> str:
    if isinstance(value, float):
        return coordinate_text(value)
    is_short = max(abs(value.numerator), value.denominator) < 10**20
    return coordinate_text(value) if is_short else short_text(value)
