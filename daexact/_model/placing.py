"""Placing several domains on one list of points."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from daexact._exact.points import Points
from daexact._exact.vectors import Rationals
from daexact._model.distribution import Distribution, require_distinct
from daexact._model.labels import LabelSet
from daexact.classes import HypothesisClass
from daexact.errors import InvalidInput


def place(
    domains: Sequence[Distribution],
    hypotheses: HypothesisClass | None,
    points: Points | None = None,
) -> tuple[Points, list[NDArray[np.int64]]]:
    """Return one list of distinct points, and where each domain's points lie in it."""
    columns = None if hypotheses is None else hypotheses.columns
    first = domains[0].points
    if points is None and columns is not None:
        require_columns(domains, columns)
        points = Points.numbered(columns)
    elif points is None and all(d.points is first and not d.is_sample for d in domains):
        points = first
    if points is not None:
        require_distinct(points)
        if all(domain.points is points for domain in domains):
            return points, [np.arange(len(points))] * len(domains)
    parts = [domain.points for domain in domains]
    joined = Points.joined(parts if points is None else [points, *parts])
    firsts, group_of = joined.groups
    skipped = 0 if points is None else len(points)
    if points is not None and len(firsts) > skipped:
        stray = joined.text(int(firsts[skipped]))
        if columns is not None:
            raise InvalidInput(
                f"The table's rows have {columns} entries, one for each point, but a domain on "
                f"{max(map(len, parts))} points has {stray}, which is not one of them."
            )
        raise InvalidInput(f"A domain has the point {stray}, which is not in `points`.")
    places = np.split(group_of[skipped:], np.cumsum([len(part) for part in parts[:-1]]))
    return joined.take(firsts) if points is None else points, places


def require_columns(domains: Sequence[Distribution], columns: int) -> None:
    """Refuse masses on 0..k-1 for a wider table. Samples, and points picked out, may miss some."""
    if any(domain.is_sample or len(domain.points) >= columns for domain in domains):
        return
    listed = max(len(domain.points) for domain in domains)
    joined = Points.joined([Points.numbered(listed), *(domain.points for domain in domains)])
    if len(joined.groups[0]) == listed:
        raise InvalidInput(
            f"The table's rows have {columns} entries, one for each point, but the domains list "
            f"only {listed}. List every point, with mass 0 where it has none."
        )


def moved(
    domain: Distribution, points: Points, places: NDArray[np.int64], label_set: LabelSet
) -> Distribution:
    """Return a domain on `points`, among which its own lie at `places`."""
    is_plain = domain.sample is None and domain.listed_chances is None
    if domain.points is points and not domain.is_sample and is_plain:
        return domain
    size, labeling = len(points), domain.labeling
    if labeling is not None:
        given = labeling
        labeling = given.pooled(places, size, _votes(domain, places, size), label_set)
        if label_set.is_real:
            changed = (labeling.values.take(places) - given.values).numerators != 0
            for row in np.flatnonzero(
                changed if given.unlabelled is None else changed & ~given.unlabelled
            )[:1]:
                raise InvalidInput(
                    f"The point {points.text(places[row])} has two different labels, "
                    "which only zero-one loss allows."
                )
    return Distribution(
        points,
        weights=domain.masses.summed_by(places, size),
        labels=labeling,
        sample=None if domain.sample is None else domain.sample.moved(places),
    )


def _votes(domain: Distribution, places: NDArray[np.int64], size: int) -> Rationals:
    """Return each row's say in its point's label. A point with no mass keeps its label too."""
    if domain.has_equal_rows or not domain.is_sample:
        return Rationals.filled(len(places), 1)
    weights = Rationals(domain.masses.numerators)
    return weights + Rationals(1 * (weights.summed_by(places, size).numerators == 0)[places])
