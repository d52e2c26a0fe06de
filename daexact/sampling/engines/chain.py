"""The empirical risk of a chain of hypotheses, such as thresholds, as a walk.

In a chain each cell's loss changes at one place at most, so going from one member to the next
adds the draws on a few cells, and no cell is met twice. A member wins when the two walks that
leave it, one each way, stay at or above their start: strictly above at members preferred to it.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from daexact.limits import WALK_MEMBERS
from daexact.sampling import costs
from daexact.sampling.draws.arrays import Indices
from daexact.sampling.draws.gains import Draws, SampleSum
from daexact.sampling.engines.residues import prime_bits


class Move(NamedTuple):
    """Draws of one term that each add `rise`. After them the walk must be at `floor` or above."""

    term: int
    rise: int
    mass: int
    cell: int
    """One of the cells that the step stands for."""
    floor: int = 0


Walk: TypeAlias = tuple[Move, ...]
Wins: TypeAlias = list[tuple[Walk, Walk] | None]
"""For each member, the two walks that make it win, or None if it never can."""


class _Link(NamedTuple):
    """The steps from one member to the next, by their term and rise."""

    steps: list[tuple[tuple[int, int], Move]]
    only_rises: bool
    only_falls: bool

    @classmethod
    def of(cls, steps: Sequence[Move]) -> _Link:
        rising = [step.rise > 0 for step in steps]
        return cls([(step[:2], step) for step in steps], all(rising), not any(rising))


class Chain:
    """The steps between each member and the next, and the cells on which all members agree."""

    def __init__(self, draws: Sequence[Draws]) -> None:
        links: list[list[Move]] = [[] for _ in draws[0].gains.entries[1:]]
        self.idle: list[Move] = []
        for term, each in enumerate(draws):
            changes = np.diff(each.gains.entries, axis=0)
            for cell, (column, mass) in enumerate(zip(changes.T, each.masses, strict=True)):
                if len(places := np.flatnonzero(column)):
                    links[places[0]].append(Move(term, int(column[places[0]]), mass, cell))
                else:
                    self.idle.append(Move(term, 0, mass, cell))
        self.links = list(map(_Link.of, links))
        self._backward = [_Link.of([s._replace(rise=-s.rise) for s in link]) for link in links]

    @classmethod
    def of(cls, draws: Sequence[Draws]) -> Chain | None:
        """Return the chain that the members form in their own order, if they form one."""
        for each in draws:
            gains = each.gains.entries
            if not each.gains.is_rational or len(gains) > WALK_MEMBERS.most:
                return None
            if ((gains[1:] != gains[:-1]).sum(axis=0) > 1).any():
                return None
        return cls(draws)

    def walks(self, order: Indices) -> Wins:
        places = np.argsort(order).tolist()
        found: Wins = []
        for member, place in enumerate(places):
            before = ((self._backward[i], places[i] < place) for i in reversed(range(member)))
            after = ((self.links[i - 1], places[i] < place) for i in range(member + 1, len(places)))
            if (down := _walk(before)) is None or (up := _walk(after)) is None:
                found.append(None)
            else:
                found.append((down, (*up, *self.idle)))
        return found

    def whole_walk(self) -> Walk:
        """Return the walk from the first member to the last, for any starting height."""
        walk = _walk(((link, False) for link in self.links), from_zero=False)
        return (*(walk or ()), *self.idle)


def _walk(links: Iterable[tuple[_Link, bool]], *, from_zero: bool = True) -> Walk | None:
    """Join links into stages wherever the check between them follows from another check."""
    stages: list[dict[tuple[int, int], list[Move]]] = []
    strict: list[bool] = []
    is_rising = False
    for (steps, only_rises, only_falls), is_strict in links:
        if not stages and only_falls and from_zero:
            if is_strict:
                return None
            continue  # No draw can lie on these cells.
        if stages and not steps:
            strict[-1] |= is_strict
            continue
        by_next = only_falls and stages and (is_strict or not strict[-1])
        by_previous = is_rising and (not strict[-1] or strict[-2:] == [True, True])
        if not (by_next or by_previous):
            stages.append(defaultdict(list))
            strict.append(False)
            is_rising = True
        strict[-1], is_rising = is_strict, is_rising and only_rises
        for kind, step in steps:
            stages[-1][kind].append(step)
    walk: list[Move] = []
    for stage, is_strict in zip(stages, strict, strict=True):
        # Rises come first, so a walk that is too low after a fall can be dropped at once.
        kinds = sorted(stage, key=lambda kind: -kind[1])
        for kind in kinds:
            is_checked = is_strict and (kind[1] < 0 or kind == kinds[-1])
            mass = sum([step.mass for step in stage[kind]])
            walk.append(Move(*kind, mass, stage[kind][0].cell, int(is_checked)))
    return tuple(walk)


class WalkEffort:
    """An estimate of what some walks cost, from the kinds of step that each has met so far."""

    def __init__(self, walks: Iterable[Walk], terms: int) -> None:
        self._steps: Counter[tuple[int, tuple[int, ...], tuple[int, ...], bool]] = Counter()
        self._walks = 0
        for walk in walks:
            self._walks += 1
            last_fall = max((i for i, step in enumerate(walk) if step.rise < 0), default=-1)
            met: set[tuple[int, int]] = set()
            kinds = [0] * terms
            for index, step in enumerate(walk):
                before = tuple(kinds)
                kinds[step.term] += step[:2] not in met
                met.add(step[:2])
                self._steps[step.term, before, tuple(kinds), index <= last_fall] += 1

    def cost(self, terms: Sequence[SampleSum], starts: int = 1) -> int:
        sizes = [term.size for term in terms]
        primes = sum(term.draws.bits(term.size) for term in terms) // prime_bits(max(sizes)) + 1
        heights = starts + 2 * sum(term.draws.largest * term.size * term.factor for term in terms)
        slow = (
            1
            if heights * math.prod(size + 1 for size in sizes) < 2**60
            else costs.WALK_LONG_HEIGHTS
        )

        def states(kinds: tuple[int, ...], can_fall: bool) -> int:
            counts = math.prod(size + 1 for size, kind in zip(sizes, kinds, strict=True) if kind)
            ways = math.prod(
                math.comb(n + kind, kind) for n, kind in zip(sizes, kinds, strict=True)
            )
            # About half the heights are never reached, or are past saving.
            return max(counts, min(starts * ways, counts * heights // 2) // 2 if can_fall else 0)

        table = math.prod(size + 1 for size in sizes) * primes
        work = self._walks * costs.JOINED_RESIDUE * table + costs.PAIR_OF_PRIMES * primes**2
        memory = 32 * table
        for (term, before, after, can_fall), repeats in self._steps.items():
            old, new = states(before, can_fall), states(after, can_fall)
            spreading = old * (sizes[term] + 1) * primes // costs.WALK_PRODUCTS_PER_OPERATION
            each = costs.WALK_STATE * slow + costs.WALK_RESIDUE * primes
            work += repeats * (costs.WALK_MOVE + spreading + new * each)
            memory = max(memory, new * (100 + 8 * primes))
        return costs.with_memory(work, memory)
