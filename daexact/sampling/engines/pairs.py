"""The least or greatest member on every combination of samples, for a class that can be listed."""

import math
from collections.abc import Sequence

import numpy as np

from daexact._budget import progress
from daexact._exact.reals import Real, total
from daexact._exact.vectors import Ints, narrowest
from daexact._jit import map_in_order, workers_for
from daexact.sampling import costs
from daexact.sampling.draws.arrays import Indices, blocks
from daexact.sampling.draws.gains import SampleSum
from daexact.sampling.draws.tables import SampleTable, joined

BLOCK = 1 << 17


class Pairs:
    """All combinations of the terms' samples, as pairs of an outer and an inner sample.

    With `first_apart`, the first term is in the outer sample, where it varies slowest.
    """

    def __init__(self, terms: Sequence[SampleSum], *, first_apart: bool = False) -> None:
        self.terms = terms
        self.width = len(terms[0].draws.gains.entries)
        rows = [term.draws.rows(term.size) for term in terms]
        self.groups = _halves(rows, first_apart)
        self.count = math.prod(rows)
        self.outer_count = math.prod(rows[index] for index in self.groups[0])
        self.is_rational = all(term.draws.gains.is_rational for term in terms)
        self.reach = sum(term.draws.largest * term.size * term.factor for term in terms)

    def cost(self, per_entry: int, per_pair: int, labels: int) -> int:
        """Return the cost of so many operations for each sum of each pair, and for each pair."""
        slow = max(costs.slowness(term.draws, self.reach * 2 * self.width) for term in self.terms)
        limbs = costs.limb_count([term[:2] for term in self.terms])
        work = self.count * (per_entry * self.width * slow + per_pair * (costs.PAIR + limbs))
        totals = min(self.count, self.outer_count * labels) * per_pair
        work += totals * (costs.BLOCK_TOTAL + costs.BLOCK_TOTAL_LIMB * limbs)
        return costs.listing([[self.terms[i][:2] for i in group] for group in self.groups], work)

    def listed(self, room: int = 1) -> tuple[SampleTable, SampleTable]:
        """Return the two lists, in a type that holds `room` times any sum of the two."""
        dtype = narrowest((self.reach + 1) * room) if self.is_rational else object
        outer, inner = (
            joined([SampleTable.of(*self.terms[i]) for i in group], self.width, dtype)
            for group in self.groups
        )
        return outer, inner


def winner_weights(
    pairs: Pairs, orders: Sequence[Indices], levels: Indices | None = None
) -> list[tuple[Ints, int]]:
    """For each order of preference, weigh the samples on which each member has the least sum.

    Given the members' `levels`, also weigh those on which the winner's level is above that of the
    winner on the first term alone, which must then be apart.
    """
    shift = (pairs.width - 1).bit_length()
    outer, inner = pairs.listed(room=1 << shift)
    alone = SampleTable.of(*pairs.terms[0]).sums if levels is not None else outer.sums[:, :1]
    baselines = [order[alone[order].argmin(axis=0)] for order in orders]
    repeats = len(outer) // alone.shape[1]
    # With the place in the order in its low bits, one minimum also breaks the ties.
    outer_sums, inner_sums = (
        s.sums << shift if pairs.is_rational else s.sums for s in (outer, inner)
    )

    def winners(order: Indices, rows: slice, columns: slice) -> Ints:
        if not pairs.is_rational:
            sums = outer_sums[order, rows, None] + inner_sums[order, None, columns]
            return np.asarray(sums.argmin(axis=0))
        least = outer_sums[order[0], rows, None] + inner_sums[order[0], columns]
        for place, member in enumerate(order[1:], 1):
            keys = (outer_sums[member, rows, None] + place) + inner_sums[member, columns]
            np.minimum(least, keys, out=least)
        least &= (1 << shift) - 1
        return least.astype(np.int64) if least.dtype == object else least

    def weighed(block: tuple[slice, ...]) -> tuple[int, list[tuple[Indices, Ints, int]]]:
        rows, columns = block
        parts = []
        for order, baseline in zip(orders, baselines, strict=True):
            labels = winners(order, rows, columns)
            found, places, weights = inner.weigh(labels, pairs.width, columns.start)
            found, members = found + rows.start, order[places]
            weights *= outer.weights[found]
            worse = 0
            if levels is not None:
                worse = weights[levels[members] > levels[baseline[found // repeats]]].sum()
            parts.append((members, weights, worse))
        return labels.size, parts

    totals = np.zeros((len(orders), pairs.width), dtype=object)
    worse = [0] * len(orders)
    slow = 1 if inner.sums.dtype != object else 200 if pairs.is_rational else costs.IRRATIONALS
    most = max(1, min(BLOCK, 2_000 * BLOCK // (pairs.width * slow)))
    workers = workers_for(pairs.count // 10) if slow == 1 else 1
    with progress("Going through the samples", len(outer) * len(inner)) as advance:
        tasks = blocks((len(outer), len(inner)), most)
        for done, parts in map_in_order(weighed, tasks, workers=workers):
            for index, (members, weights, above) in enumerate(parts):
                np.add.at(totals[index], members, weights)
                worse[index] += above
            advance(done)
    return list(zip(totals, worse, strict=True))


def weighted_greatest(pairs: Pairs) -> Real | int:
    """Return the sum over the samples of their weight times their greatest member's sum."""
    outer, inner = pairs.listed()
    sums = []
    most = max(1, BLOCK // (1 if pairs.is_rational else 200 * pairs.width))
    with progress("Going through the samples", pairs.count) as advance:
        for rows, columns in blocks((len(outer), len(inner)), most):
            greatest = outer.sums[0, rows, None] + inner.sums[0, columns]
            for here, there in zip(outer.sums[1:], inner.sums[1:], strict=True):
                np.maximum(greatest, here[rows, None] + there[columns], out=greatest)
            sums.append(outer.weights[rows] @ (greatest.astype(object) @ inner.weights[columns]))
            advance(greatest.size)
    return total(sums)


def _halves(rows: Sequence[int], outer_first: bool = False) -> tuple[list[int], list[int]]:
    """Split domains with so many samples into an outer and an inner group, the inner the larger."""
    outer, inner = [0] if outer_first else [], list[int]()
    for index in sorted(range(len(outer), len(rows)), key=lambda index: -rows[index]):
        is_short = math.prod(rows[i] for i in inner) ** 2 <= math.prod(rows)
        (inner if is_short else outer).append(index)
    return outer, inner
