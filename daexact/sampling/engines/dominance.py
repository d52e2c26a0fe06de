"""Cells on which ERM sees only whether they were drawn, and not how often.

A member dominates another if it loses no more on any cell of any domain. Call a cell decisive if
every undominated member has the least loss on it. Once such a cell is drawn, a member that loses
more there is strictly beaten by one that dominates it, and all the others lose alike. So further
draws of that cell change no minimiser, whatever the domains' weights.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from daexact.sampling import costs
from daexact.sampling.draws.gains import Draws


def with_decisive_cells(draws: Sequence[Draws]) -> list[Draws]:
    """Mark the decisive cells, where each row of gains is a member's losses.

    The samples listed from the result then serve for finding minimisers, and for nothing else.
    """
    members = len(draws[0].gains.entries)
    work = sum(members * each.gains.entries.size * costs.slowness(each, 1) for each in draws)
    if work > costs.DOMINANCE_AT_MOST or not all(each.gains.is_rational for each in draws):
        return list(draws)
    left = np.hstack([each.gains.entries for each in draws])
    left = left[np.argsort(left.sum(axis=1, dtype=object))]
    least, is_decisive = left.min(axis=0), np.ones(left.shape[1], dtype=bool)
    while len(left) and is_decisive.any():
        # Nothing dominates the member with the least total loss.
        is_decisive &= left[0] == least
        left = left[(left < left[0]).any(axis=1)]
    marks = np.split(is_decisive, np.cumsum([len(each.masses) for each in draws[:-1]], dtype=int))
    return [
        replace(each, decisive=np.flatnonzero(own).tolist())
        for each, own in zip(draws, marks, strict=True)
    ]
