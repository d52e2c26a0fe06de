"""What a learner can see, up to what tells the worlds apart.

Two samples whose likelihoods are in the same proportions across the worlds give the same posterior
under every prior. Merging them therefore changes no Bayes risk, and so no minimax value.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import product
from operator import add, mul
from typing import NamedTuple, TypeAlias

from daexact._budget import counted_off
from daexact._exact.counting import count_vectors, vector_count
from daexact._minimax.worlds import ByWorld, Columns, Label, Worlds, direction

Counts: TypeAlias = tuple[tuple[int, int], ...]
"""A sample from one domain, as (kind of draw, how many times)."""

_MOST_SURVIVOR_SETS = 3_000


class Observation(NamedTuple):
    """The chance of some merged samples in each world, and one of them, domain by domain."""

    chances: ByWorld
    example: tuple[Counts, ...]


class Channel:
    """One draw from one domain. Draws with proportional chances are of one kind."""

    def __init__(self, worlds: Worlds, domain: int, *, labelled: bool) -> None:
        self.labelled = labelled
        self.draws: list[list[tuple[list[int], Label]]] = []
        """For each kind, its points with their label."""
        kinds: dict[ByWorld, int] = {}
        totals: list[ByWorld] = []
        columns = worlds.columns(domain, labelled=labelled)
        for chances, points, label in _draws(columns):
            kind = kinds.setdefault(direction(chances), len(kinds))
            if kind == len(totals):
                totals.append((0,) * len(worlds))
                self.draws.append([])
            totals[kind] = tuple(
                total + len(points) * chance
                for total, chance in zip(totals[kind], chances, strict=True)
            )
            self.draws[kind].append((points, label))
        divisor = math.gcd(*(chance for total in totals for chance in total))
        self.chances = [tuple(chance // divisor for chance in total) for total in totals]
        self.scale = sum(chances[0] for chances in self.chances)

    @property
    def is_blind(self) -> bool:
        """Whether a draw has the same law in every world."""
        return len(self.chances) == 1

    def count(self, size: int) -> int:
        """Return how many observations a sample of this size gives at most."""
        sets = self._survivor_sets(size)
        return vector_count(size, len(self.chances)) if sets is None else len(sets)

    def observations(self, size: int) -> list[Observation]:
        """Return the merged samples of this size. Their chances are over `scale ** size`."""
        sets = self._survivor_sets(size)
        return merged(self._by_counts(size) if sets is None else self._by_survivors(sets, size))

    def _by_counts(self, size: int) -> Iterator[Observation]:
        vectors = count_vectors([1] * len(self.chances), size)
        for counts, ways in counted_off(vectors, self.count(size), "Listing samples"):
            drawn = tuple((kind, times) for kind, times in enumerate(counts) if times)
            chances = (ways,) * len(self.chances[0])
            for kind, times in drawn:
                chances = tuple(map(mul, chances, (c**times for c in self.chances[kind])))
            yield Observation(chances, (drawn,))

    def _by_survivors(
        self, sets: Mapping[int, tuple[int, ...]], size: int
    ) -> Iterator[Observation]:
        """Where a draw only rules worlds out, a sample is known by the set that survives it."""
        exactly: dict[int, int] = {}
        worlds = range(len(self.chances[0]))
        widest_first = sorted(sets, key=int.bit_count, reverse=True)
        for alive in counted_off(widest_first, len(sets), "Listing samples"):
            sparing = sum(
                max(chances)
                for chances, support in zip(self.chances, self._supports, strict=True)
                if support & alive == alive
            )
            wider = sum(chance for other, chance in exactly.items() if other & alive == alive)
            exactly[alive] = chance = sparing**size - wider
            first, *rest = sets[alive]
            example = ((first, size - len(rest)), *((kind, 1) for kind in rest))
            yield Observation(tuple(chance * (alive >> w & 1) for w in worlds), (example,))

    def _survivor_sets(self, size: int) -> dict[int, tuple[int, ...]] | None:
        """Map each set of worlds, as bits, that `size` draws can leave to the fewest that do."""
        sets, complete_to = self._closure
        if not 0 < size <= complete_to:
            return None
        return {alive: kinds for alive, kinds in sets.items() if len(kinds) <= size}

    @cached_property
    def _supports(self) -> list[int]:
        return [sum(1 << w for w, chance in enumerate(each) if chance) for each in self.chances]

    @cached_property
    def _closure(self) -> tuple[dict[int, tuple[int, ...]], float]:
        if any(len(set(chances) - {0}) > 1 for chances in self.chances):
            return {}, 0
        sets: dict[int, tuple[int, ...]] = {s: (kind,) for kind, s in enumerate(self._supports)}
        queue = list(sets)
        for alive in queue:
            if len(sets) > _MOST_SURVIVOR_SETS:
                return sets, len(sets[alive]) if len(self.chances) <= _MOST_SURVIVOR_SETS else 0
            for kind, support in enumerate(self._supports):
                if (fewer := alive & support) and fewer not in sets:
                    sets[fewer] = (*sets[alive], kind)
                    queue.append(fewer)
        return sets, math.inf


def observe(
    channels: Mapping[int, Channel], sizes: Sequence[int], worlds: int
) -> list[Observation]:
    """Return the merged samples from all domains at once."""
    joint = [Observation((1,) * worlds, ())]
    for domain, size in enumerate(sizes):
        parts = channels[domain].observations(size) if size else [Observation((1,) * worlds, ((),))]
        pairs = product(joint, parts)
        joint = merged(
            Observation(tuple(map(mul, old.chances, new.chances)), old.example + new.example)
            for old, new in counted_off(pairs, len(joint) * len(parts), "Joining samples")
        )
    return joint


def merged(observations: Iterable[Observation]) -> list[Observation]:
    """Add up observations with proportional chances, and drop the impossible ones."""
    found: dict[ByWorld, Observation] = {}
    for new in observations:
        if any(new.chances):
            old = found.setdefault(key := direction(new.chances), new)
            if old is not new:
                found[key] = Observation(tuple(map(add, old.chances, new.chances)), old.example)
    return list(found.values())


def _draws(columns: Columns) -> Iterator[tuple[ByWorld, list[int], Label]]:
    """Yield each possible draw's chances, with the points that have them and the label seen."""
    for points, masses, chances in columns.groups:
        for label, chance in chances.items():
            yield tuple(map(mul, masses, chance)), points, label
