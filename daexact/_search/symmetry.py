"""Renamings of points and labels that change neither the class nor the claim's verdict."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from daexact._claims import tree
from daexact._search.states import States


class Symmetry(NamedTuple):
    """Point x takes the place of point order[x], and then has its labels swapped if flips[x]."""

    order: list[int]
    flips: NDArray[np.bool_]


def symmetries(claim: tree.Claim, predictions: NDArray[np.bool_]) -> list[Symmetry]:
    """Return those among reversal, swaps of neighbours and swaps of labels that are symmetries."""
    points = list(range(predictions.shape[1]))
    orders = [points, points[::-1]]
    orders += [[*points[:x], x + 1, x, *points[x + 2 :]] for x in points[:-1]]
    nodes = list(tree.walk(claim))
    flips = [np.zeros(len(points), dtype=np.bool_)]
    # The constants 0 and 1 tell the labels apart. dh does too, unless all are swapped at once.
    if not any(isinstance(node, tree.Constant) for node in nodes):
        flips.append(~flips[0])
    candidates = [Symmetry(order, flip) for order in orders for flip in flips][1:]
    if flips[1:] and not any(isinstance(n, tree.Divergence) and n.name == "dh" for n in nodes):
        candidates += [Symmetry(points, flip) for flip in np.eye(len(points), dtype=np.bool_)]
    members = {row.tobytes() for row in predictions}
    return [
        symmetry
        for symmetry in candidates
        if all((row[symmetry.order] ^ symmetry.flips).tobytes() in members for row in predictions)
    ]


def unrepeated(
    states: States, columns: NDArray[Any], known: Sequence[Symmetry]
) -> NDArray[np.intp]:
    """Return the columns that no symmetry maps to an earlier state. The first of a kind stays."""
    kept = np.arange(columns.shape[1])
    for order, flips in known:
        masses, labels = np.split(columns[:, kept], 2)
        moved = masses[order]
        relabelled = (labels[order] ^ flips[:, None]) & states.is_labelled(moved)
        lead = np.zeros(len(kept), dtype=columns.dtype)
        for gap in (*(moved - masses), *(labels - relabelled)):
            lead = np.where(lead == 0, gap, lead)
        kept = kept[lead <= 0]
    return kept
