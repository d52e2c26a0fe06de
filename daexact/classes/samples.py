"""Two raw samples, reduced to weighted points."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from daexact._exact.points import PointColumn, Points, one_machine_type
from daexact._exact.sorting import sort_column
from daexact._exact.vectors import Ints, Rationals
from daexact._jit import on_both
from daexact.classes.buckets import can_prune, is_worth_bucketing, promising_steps
from daexact.classes.tallies import ValueCounts, by_hashing, by_sorting, has_many_ties
from daexact.errors import InvalidInput

_FEW_LEVELS, _ROWS_GLANCED_AT = 256, 64
_FEW_ROWS = 4_000
_MIXED_FLOATS = {np.dtype(np.float32), np.dtype(np.float64)}


class Contrast(NamedTuple):
    """Points that stand for two samples, with the target's mass less the source's at each."""

    points: Points
    gap: Rationals
    places: Callable[[], NDArray[np.int64]]
    """Finds the point that stands for each row of the target, then for each row of the source."""


def tallied(target: Points, source: Points) -> Contrast:
    """Return every distinct point of two samples."""
    up, down, scale = row_weights(len(target), len(source))
    if (samples := _on_one_line(target, source)) is None:
        joined = Points.joined([target, source])
        gap = Rationals(np.repeat([up, -down], [len(target), len(source)]), scale)
        firsts, group_of = joined.groups
        if len(firsts) < len(joined):
            joined, gap = joined.take(firsts), gap.summed_by(group_of, len(firsts))
        return Contrast(joined, gap, lambda: group_of)
    levels, steps = _merged(on_both(by_sorting, samples, len(target) + len(source)), up, down)
    return _contrast(levels, Rationals(steps, scale), target.names[0], samples)


def _merged(tallies: list[ValueCounts], up: int, down: int) -> tuple[PointColumn, Ints]:
    """Return the values of two tallies and the gap at each. Empty the list, to save memory."""
    levels, counts = map(np.concatenate, zip(*tallies, strict=True))
    targets = len(tallies[0].levels)
    tallies.clear()
    order = levels.argsort(kind="stable")  # Linear, on two sorted runs.
    levels, counts, in_target = levels[order], counts[order], order < targets
    del order
    steps = np.where(in_target, up, -down)
    np.multiply(steps, counts, out=steps, dtype=np.int64)
    if (repeats := levels[1:] == levels[:-1]).any():
        starts = np.concatenate([[True], ~repeats]).nonzero()[0]
        levels, steps = levels[starts], np.add.reduceat(steps, starts)
    return levels, steps


def row_weights(targets: int, sources: int) -> tuple[int, int, int]:
    """Return the mass of one target row and of one source row, and their common denominator."""
    scale = math.lcm(targets, sources)
    return scale // targets, scale // sources, scale


def _on_one_line(target: Points, source: Points) -> Sequence[PointColumn] | None:
    """Return both samples in one machine type, if they have one feature and such a type exists."""
    columns = target.columns + source.columns
    return one_machine_type(columns) if len(columns) == 2 else None


def _contrast(
    levels: PointColumn, gap: Rationals, name: str, samples: Sequence[PointColumn]
) -> Contrast:
    def glances() -> list[bytes]:
        return [sample[:: len(sample) // _ROWS_GLANCED_AT | 1].tobytes() for sample in samples]

    @cache
    def places() -> NDArray[np.int64]:
        # No cut lies between a row and the next level up, so that level stands for the row.
        found = [_places(levels, sample) for sample in one_machine_type(samples) or samples]
        # Large samples are the caller's own arrays, which may have been reused since.
        up, down, _ = row_weights(*map(len, samples))
        here, there = (np.bincount(each, minlength=len(levels) + 1) for each in found)
        recount = here * up - there * down
        if glances() != before or here[-1] or there[-1] or (recount[:-1] != gap.numerators).any():
            raise InvalidInput(
                "The samples' arrays have changed since this witness was found, so its "
                "predictions are lost. Read them first, or pass copies."
            )
        return np.concatenate(found)

    before = glances()
    return Contrast(Points.rising(levels, name), gap, places)


def _places(levels: PointColumn, sample: PointColumn) -> NDArray[np.int64]:
    if len(levels) <= _FEW_LEVELS:
        return levels.searchsorted(sample)
    # Among many levels, searching in order is far quicker, even with the sorting.
    rows, places = sort_column(sample).rows, np.empty(len(sample), dtype=np.int64)
    places[rows] = levels.searchsorted(sample[rows])
    return places


def condensed(target: Points, source: Points, *, ends: int) -> Contrast:
    """Return few points, among whose cuts is a best choice of `ends` ends for either sign."""
    up, down, scale = row_weights(len(target), len(source))
    rows, columns = len(target) + len(source), target.columns + source.columns
    is_mixed = ends <= 2 and len(columns) == 2 and {c.dtype for c in columns} == _MIXED_FLOATS
    may_prune = rows > _FEW_ROWS and can_prune(ends, scale)
    is_compiled = may_prune and not is_mixed and is_worth_bucketing(rows)
    samples = columns if is_mixed else _on_one_line(target, source)
    if not samples or (ends > 2 and not may_prune):
        return tallied(target, source)
    has_ties = is_compiled and all(map(has_many_ties, samples))
    tallies = list(filter(None, on_both(by_hashing, samples, rows))) if has_ties else []
    if len(tallies) == 2:
        levels, steps = _merged(tallies, up, down)
    else:
        levels, steps = promising_steps(samples, up, down, ends, compiled=is_compiled)
    if levels[0] == -np.inf:  # The threshold above it depends on the very next value.
        return tallied(target, source)
    return _contrast(levels, Rationals(steps, scale), target.names[0], samples)
