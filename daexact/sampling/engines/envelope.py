"""How the minimiser turns from member to member as the target's weight rises, on every sample.

With u and v a member's summed losses on the two samples, ERM minimises t·u + v for some t from 0
to infinity. The minimisers follow the lower envelope of these lines, and turn at t = rise/run.
"""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from daexact._budget import progress
from daexact._exact.vectors import Ints, magnitude, sized_for
from daexact._jit import kernel, map_in_order, workers_for
from daexact.sampling.draws.arrays import Indices, blocks, from_limbs
from daexact.sampling.draws.tables import SampleTable

_ENTRIES_PER_CALL = 1 << 19


def jumps(
    target: SampleTable, source: SampleTable, orders: Sequence[Indices], risks: Ints
) -> dict[Fraction, Ints]:
    """Return, at each turn t, what the weighted sum of integer `risks` gains there and just after.

    Each entry has a row for each order. Both gains are from just before t, and from 0 at t = 0.
    """
    width = len(risks)
    chunk = min(len(source), max(1, _ENTRIES_PER_CALL // width))
    runs, rises = (2 * magnitude(side.sums) + 1 for side in (target, source))
    slots = 2 * min(chunk * width, runs * rises) + 1
    # A slot gains at most one risk for each sample, and the hash multiplies a rise by under 8,000.
    room = 2 * chunk * (magnitude(risks) + 1)
    bits = 32 if room < 2**30 else 16
    bound = max(room << bits, max(runs, 8_000) * rises + runs + slots)
    us, vs, limbs, risks = (
        np.ascontiguousarray(sized_for(array, bound))
        for array in (target.sums.T, source.sums.T, source.limbs(bits).T, risks)
    )
    places = np.argsort(orders, axis=1)
    count = len(target) * len(source)
    trace = _trace.costing(count * width * 4)

    def traced(block: tuple[slice, ...]) -> tuple[int, Ints, Ints]:
        row, columns = block[0].start, block[1]
        turns = np.zeros((slots, 2), dtype=us.dtype)
        gains = np.zeros((slots, len(orders), 2, limbs.shape[1]), dtype=us.dtype)
        trace(us[row], vs[columns], limbs[columns], places, risks, turns, gains)
        used = np.flatnonzero(turns[:, 1])
        totals = from_limbs(np.moveaxis(gains[used], 3, 0), bits) * target.weights[row]
        return columns.stop - columns.start, turns[used], totals

    found: dict[tuple[int, ...], Ints] = defaultdict(lambda: np.zeros((len(orders), 2), object))
    tasks = (
        (slice(row, row + 1), *b)
        for row in range(len(target))
        for b in blocks([len(source)], chunk)
    )
    workers = workers_for(count) if us.dtype != object and chunk > 2_000 else 1
    traced((slice(0, 1), slice(0, 0)))  # Compiles in this thread, where Ctrl-C is heard.
    with progress("Going through the samples", count) as advance:
        for done, turns, totals in map_in_order(traced, tasks, workers=workers):
            for turn, gain in zip(turns.tolist(), totals, strict=True):
                found[tuple(turn)] += gain
            advance(done)
    merged: dict[Fraction, Ints] = {}
    for (rise, run), gain in found.items():
        merged[Fraction(rise, run)] = merged.get(Fraction(rise, run), 0) + gain
    return merged


@kernel
def _trace(
    u: Ints, vs: Ints, limbs: Ints, places: Indices, risks: Ints, turns: Ints, gains: Ints
) -> None:
    # `jumps` bounds every product here. `turns` is a hash table of (rise, run), never half full.
    rules, width = places.shape
    before = np.zeros(rules, dtype=risks.dtype)
    tied = np.zeros(width, dtype=np.int64)
    for sample in range(len(vs)):
        before[:] = 0
        # The first turn is at t = 0, among the members with the least v.
        rise, run, count = 0 * u[0], 0 * u[0] + 1, 0
        for h in range(width):
            if count == 0 or vs[sample, h] < vs[sample, tied[0]]:
                tied[0], count = h, 1
            elif vs[sample, h] == vs[sample, tied[0]]:
                tied[count] = h
                count += 1
        while count > 0:
            slot = (rise * 7919 % len(turns) + run) % len(turns)
            while turns[slot, 1] != 0 and (turns[slot, 0] != rise or turns[slot, 1] != run):
                slot = (slot + 1) % len(turns)
            turns[slot, 0], turns[slot, 1] = rise, run
            after = tied[0]
            for rule in range(rules):
                at = after = tied[0]
                for index in range(1, count):
                    h = tied[index]
                    if places[rule, h] < places[rule, at]:
                        at = h
                    if u[h] < u[after] or (
                        u[h] == u[after] and places[rule, h] < places[rule, after]
                    ):
                        after = h
                for limb in range(limbs.shape[1]):
                    weight = limbs[sample, limb]
                    gains[slot, rule, 0, limb] += (risks[at] - before[rule]) * weight
                    gains[slot, rule, 1, limb] += (risks[after] - before[rule]) * weight
                before[rule] = risks[after]
            # The next turn is where a line with a smaller u first meets the leaders' line.
            leaders = 0
            for index in range(count):
                if u[tied[index]] == u[after]:
                    tied[leaders] = tied[index]
                    leaders += 1
            count = 0
            for h in range(width):
                if u[h] < u[after]:
                    up, along = vs[sample, h] - vs[sample, after], u[after] - u[h]
                    if count == 0 or up * run < rise * along:
                        rise, run, tied[leaders], count = up, along, h, leaders + 1
                    elif up * run == rise * along:
                        tied[count] = h
                        count += 1
