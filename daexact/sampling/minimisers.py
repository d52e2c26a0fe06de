"""Which member weighted ERM returns, by the cheapest method that applies."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property

import numpy as np

from daexact._exact.rationals import fraction_text
from daexact._exact.reals import Real
from daexact._model.case import Case, domain_name
from daexact.errors import InvalidInput, quoted
from daexact.sampling.cells import Scaled, cells, member_losses
from daexact.sampling.dominance import with_decisive_cells
from daexact.sampling.pairs import Pairs, Term, winner_weights
from daexact.sampling.routes import Chain, Effort, Wins
from daexact.sampling.sizes import Sizes
from daexact.sampling.tables import Draws, Indices, whole_factors
from daexact.sampling.walks import Walks

_NOT_WORTH_PLANNING = 3_000_000


def tie_rules(ties: object) -> tuple[str, ...]:
    """Return the names of the ways of breaking ties that `ties` asks for."""
    if ties is None:
        return "best", "worst"
    if not isinstance(ties, str) or ties not in ("best", "worst", "first"):
        raise InvalidInput(
            f'ties is {quoted(ties)}; give "first", "best" or "worst", or leave it out for the '
            "best and the worst."
        )
    return (ties,)


def ranked(values: Sequence[Real]) -> tuple[list[Real], Indices]:
    """Return the distinct values, rising, and each value's place among them."""
    rising: list[Real] = []
    places = np.empty(len(values), dtype=np.int64)
    for index in sorted(range(len(values)), key=values.__getitem__):
        if not rising or values[index] != rising[-1]:
            rising.append(values[index])
        places[index] = len(rising) - 1
    return rising, places


def preference(rule: str, levels: Indices) -> Indices:
    """Return the members in the order in which a tie goes to them, given their risks' ranks."""
    return np.argsort(levels * {"best": 1, "worst": -1, "first": 0}[rule], kind="stable")


def require_samples(weights: Sequence[Fraction], sizes: Sizes) -> None:
    for domain, (weight, size) in enumerate(zip(weights, sizes, strict=True)):
        if weight and not size:
            raise InvalidInput(
                f"alpha gives {domain_name(domain)} the weight {fraction_text(weight)}, but "
                f"n{domain} is 0. An empty sample has no risk: give it weight 0, or draw from it."
            )


def relative_losses(case: Case, members: Scaled, domain: int) -> Draws:
    """Return a domain's draws, each member's loss less the first member's being the gains."""
    drawn = cells(case, domain, domain)
    table = member_losses(case, members, drawn)
    return Draws.merged(drawn.masses, table._replace(entries=table.entries - table.entries[0]))


class Minimisers:
    """The minimiser of Σ weight·(empirical risk), under each of some orders of preference."""

    def __init__(
        self, case: Case, members: Scaled, weights: Sequence[Fraction], orders: Sequence[Indices]
    ) -> None:
        self.domains = [domain for domain, weight in enumerate(weights) if weight]
        self.weights = [weights[domain] for domain in self.domains]
        self.draws = with_decisive_cells([relative_losses(case, members, k) for k in self.domains])
        self.orders = orders

    def terms(self, sizes: Sizes) -> list[Term]:
        used = [sizes[domain] for domain in self.domains]
        factors, _ = whole_factors(self.draws, self.weights, used)
        return list(map(Term, self.draws, used, factors))

    def listing_cost(self, sizes: Sizes, *, first_apart: bool = False) -> int:
        pairs, rules = Pairs(self.terms(sizes), first_apart=first_apart), len(self.orders)
        return pairs.cost(rules, rules, pairs.width) - pairs.count * pairs.width * rules // 2

    def walking_cost(self, sizes: Sizes) -> int:
        """Return the cost of the dynamic programme, which needs the members to form a chain."""
        return self._effort.cost(self.terms(sizes))

    def cost(self, sizes: Sizes) -> int:
        listing = self.listing_cost(sizes)
        if listing <= _NOT_WORTH_PLANNING or self.chain is None:
            return listing
        return min(listing, self.walking_cost(sizes))

    def chances(self, sizes: Sizes) -> list[list[int]]:
        """For each order, return the weight of the samples on which each member is returned."""
        if self.cost(sizes) < self.listing_cost(sizes):
            return [chances for _, chances in self.walked(sizes, self.orders)]
        return [list(found) for found, _ in winner_weights(Pairs(self.terms(sizes)), self.orders)]

    def walked(self, sizes: Sizes, orders: Sequence[Indices]) -> list[tuple[Wins, list[int]]]:
        """For each order, return the walks that make each member win, and their `chances`."""
        walks, routes = Walks(self.terms(sizes)), self._routes(orders)
        pairs = [pair for each in routes for pair in each]
        found = iter(walks.weights(pairs, self.walking_cost(sizes)))
        chances = [[next(found) for _ in each] for each in routes]
        assert all(sum(each) == walks.total for each in chances), "one member wins on each sample"
        return list(zip(routes, chances, strict=True))

    @cached_property
    def chain(self) -> Chain | None:
        return Chain.of(self.draws)

    def _routes(self, orders: Sequence[Indices]) -> list[Wins]:
        assert self.chain is not None
        return list(map(self.chain.routes, orders))

    @cached_property
    def _effort(self) -> Effort:
        pairs = {pair for each in self._routes(self.orders) for pair in each if pair}
        return Effort((route for pair in pairs for route in pair), len(self.draws))
