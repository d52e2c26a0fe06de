"""The routes to the mean, over samples and signs, of the greatest member's weighted sum."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from daexact._budget import counted_off
from daexact._exact.coded import identity
from daexact._exact.reals import Real, total
from daexact._model.case import Case
from daexact.classes import AllFunctions
from daexact.limits import POINT_KINDS
from daexact.sampling import costs
from daexact.sampling.choose import Chooser, Route, RouteName
from daexact.sampling.draws.cells import Cells, Scaled, member_losses, predictions
from daexact.sampling.draws.gains import Draws, summands, total_weight
from daexact.sampling.engines.chain import Chain, Walk, WalkEffort
from daexact.sampling.engines.pairs import Pairs, weighted_greatest
from daexact.sampling.engines.walks import Walker
from daexact.sampling.sizes import Sizes


def rademacher_routes(
    case: Case, drawn: Mapping[int, Cells], weights: Sequence[Fraction], loss: bool
) -> Chooser[Real]:
    """Return the routes for the members' predictions on some domains' cells, or their losses."""

    def gains(members: Scaled) -> dict[int, Scaled]:
        if loss:
            return {k: member_losses(case, members, each) for k, each in drawn.items()}
        return {k: members._replace(entries=members.entries[:, c.points]) for k, c in drawn.items()}

    if isinstance(case.hypotheses, AllFunctions):
        constants = Scaled(np.repeat([[0], [1]], len(case.points), axis=1))
        parts = _kinds_of_point(len(case.points), drawn, gains(constants))
        return Chooser(_MaximumByPoints([(_routes(part, weights), times) for part, times in parts]))
    tables = gains(predictions(case))
    return _routes({k: _signed(drawn[k].masses, table) for k, table in tables.items()}, weights)


@dataclass
class _MaximumInBlocks(Route[Real]):
    draws: Mapping[int, Draws]
    weights: Sequence[Fraction]
    name: RouteName = "blocks"

    def cost(self, sizes: Sizes) -> int:
        terms, _ = summands(self.draws, self.weights, sizes)
        return Pairs(terms).cost(1, costs.PYTHON_INTEGER, 1)

    def run(self, sizes: Sizes) -> Real:
        terms, unit = summands(self.draws, self.weights, sizes)
        return weighted_greatest(Pairs(terms)) * (unit / total_weight(terms))


@dataclass
class _MaximumByWalk(Route[Real]):
    """By symmetry the greatest sum is the deepest fall: the number of starts that it sinks."""

    draws: Mapping[int, Draws]
    weights: Sequence[Fraction]
    name: RouteName = "walk"

    def applies(self) -> bool:
        return self._walk is not None

    def cost(self, sizes: Sizes) -> int:
        assert self._walk is not None
        terms, _ = summands(self.draws, self.weights, sizes)
        return WalkEffort([self._walk], len(terms)).cost(terms, Pairs(terms).reach + 1)

    def run(self, sizes: Sizes) -> Real:
        assert self._walk is not None
        terms, unit = summands(self.draws, self.weights, sizes)
        walker = Walker(terms, starts := Pairs(terms).reach + 1)
        [afloat] = walker.weights([((), self._walk)], 0)
        return (starts - Fraction(afloat, walker.total)) * unit

    @cached_property
    def _walk(self) -> Walk | None:
        chain = Chain.of(list(self.draws.values()))
        return None if chain is None else chain.whole_walk()


@dataclass
class _MaximumByPoints(Route[Real]):
    """Among all functions a point's prediction is free, so each point is a class of two members."""

    parts: Sequence[tuple[Chooser[Real], int]]
    """The routes for each kind of point, and how many points are of that kind."""
    name: RouteName = "points"

    def cost(self, sizes: Sizes) -> int:
        return sum(routes.cost(sizes) for routes, _ in self.parts)

    def run(self, sizes: Sizes) -> Real:
        parts = counted_off(self.parts, len(self.parts), "Going through the points")
        return total(routes.run(sizes)[0] * times for routes, times in parts)


def _routes(draws: Mapping[int, Draws], weights: Sequence[Fraction]) -> Chooser[Real]:
    return Chooser(_MaximumInBlocks(draws, weights), _MaximumByWalk(draws, weights))


def _signed(masses: list[int], table: Scaled) -> Draws:
    # The first member's signed sum has mean 0, so taking it off changes nothing.
    relative = table.entries - table.entries[0]
    return Draws.merged(masses * 2, table._replace(entries=np.hstack([relative, -relative])))


def _kinds_of_point(
    points: int, drawn: Mapping[int, Cells], tables: Mapping[int, Scaled]
) -> Iterator[tuple[dict[int, Draws], int]]:
    """Yield the signed draws of each kind of point, and how many points are of that kind."""
    wholes = {domain: sum(each.masses) for domain, each in drawn.items()}
    traits: list[list[object]] = [[] for _ in range(points)]
    for domain, each in drawn.items():
        slopes = (tables[domain].entries[1] - tables[domain].entries[0]).tolist()
        for point, mass, slope in zip(each.points.tolist(), each.masses, slopes, strict=True):
            traits[point].append((domain, mass, identity(slope)))
    kinds = list(map(tuple, traits))
    counts = Counter(kinds)
    POINT_KINDS.enforce(len(counts), "The Rademacher complexity", "Use fewer points.")
    for kind, point in {kind: point for point, kind in enumerate(kinds)}.items():
        part = {}
        for domain, each in drawn.items():
            low, high = np.searchsorted(each.points, [point, point + 1])
            masses, entries = each.masses[low:high], tables[domain].entries[:, low:high]
            if elsewhere := wholes[domain] - sum(masses):
                masses, entries = [*masses, elsewhere], np.pad(entries, ((0, 0), (0, 1)))
            part[domain] = _signed(masses, tables[domain]._replace(entries=entries))
        yield part, counts[kind]
