"""A discrete distribution, with or without labels."""

from __future__ import annotations

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from daexact._exact.points import Points
from daexact._exact.vectors import Rationals, as_list
from daexact._model.masses import from_probs, from_weights
from daexact.errors import InvalidInput

NO_LABEL = "?"


class Distribution:
    """Exact masses on points. With neither `probs` nor `weights` it is a sample, which may repeat.

    A label is a number. At a point with no mass it may be left open, as None or "?".

    >>> list(Distribution([0, 1, 2], weights=[2, 1, 1]).masses)
    [Fraction(1, 2), Fraction(1, 4), Fraction(1, 4)]
    """

    def __init__(
        self, points: object, probs: object = None, *, weights: object = None, labels: object = None
    ) -> None:
        self.points = Points.of(points)
        self.is_sample = probs is None and weights is None
        if probs is not None and weights is not None:
            raise InvalidInput("probs and weights are both given; keep one of them.")
        if not self.is_sample:
            self.masses = from_weights(weights) if probs is None else from_probs(probs)
            self._require_length(self.masses, "weights" if probs is None else "probs")
            require_distinct(self.points)
        self.labels: Rationals | None = None
        self.unlabelled: NDArray[np.bool_] | None = None
        """Where a label is left open, if that is anywhere. `labels` holds 0 there."""
        if labels is not None:
            self._read_labels(labels)

    @cached_property
    def masses(self) -> Rationals:
        return Rationals(np.ones(len(self.points), dtype=np.int64), len(self.points))

    def __repr__(self) -> str:
        kind = "sample" if self.is_sample else "distribution"
        return f"<{kind} on {len(self.points)} points>"

    def _read_labels(self, labels: object) -> None:
        entries = labels if isinstance(labels, Rationals) else as_list(labels, "labels")
        self._require_length(entries, "labels")
        if isinstance(entries, np.ndarray) and entries.dtype.kind in "OU":
            entries = entries.tolist()
        if isinstance(entries, list | tuple):
            is_open = [x is None or (isinstance(x, str) and x == NO_LABEL) for x in entries]
            if any(is_open):
                self.unlabelled = np.array(is_open)
                entries = [0 if gap else x for x, gap in zip(entries, is_open, strict=True)]
                if len(needed := np.flatnonzero(self.unlabelled & (self.masses.numerators > 0))):
                    raise InvalidInput(
                        f"labels[{needed[0]}] is left open, but that point has mass. Label it."
                    )
        self.labels = Rationals.of(entries, "labels")

    def _require_length(self, entries: object, name: str) -> None:
        if (length := len(entries)) != len(self.points):  # type: ignore[arg-type]
            raise InvalidInput(
                f"{name} has {length} entries, but there are {len(self.points)} points."
            )


def require_distinct(points: Points) -> None:
    """Refuse a list in which a point is given twice."""
    firsts, group_of = points.groups
    if len(firsts) < len(points):
        again = int(np.flatnonzero(firsts[group_of] != np.arange(len(points)))[0])
        raise InvalidInput(
            f"points gives {points.text(again)} twice, at positions "
            f"{firsts[group_of[again]]} and {again}. List each point once."
        )
