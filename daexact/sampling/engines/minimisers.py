"""Which member of a listed class weighted ERM returns."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property

from daexact._model.case import Case
from daexact.sampling.draws.arrays import Indices
from daexact.sampling.draws.cells import Scaled, cells, member_losses
from daexact.sampling.draws.gains import Draws, SampleSum, summands
from daexact.sampling.engines.chain import Chain, WalkEffort, Wins
from daexact.sampling.engines.dominance import with_decisive_cells
from daexact.sampling.engines.pairs import Pairs
from daexact.sampling.engines.walks import Walker
from daexact.sampling.sizes import Sizes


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
        self.weights, self.orders = weights, orders
        self.domains = [domain for domain, weight in enumerate(weights) if weight]
        self.draws = with_decisive_cells([relative_losses(case, members, k) for k in self.domains])

    def terms(self, sizes: Sizes) -> list[SampleSum]:
        return summands(dict(zip(self.domains, self.draws, strict=True)), self.weights, sizes)[0]

    def listing_cost(self, sizes: Sizes, *, first_apart: bool = False) -> int:
        pairs, rules = Pairs(self.terms(sizes), first_apart=first_apart), len(self.orders)
        return pairs.cost(rules, rules, pairs.width) - pairs.count * pairs.width * rules // 2

    def walking_cost(self, sizes: Sizes) -> int:
        """Return the cost of the dynamic programme, which needs the members to form a chain."""
        return self._effort.cost(self.terms(sizes))

    def walked(self, sizes: Sizes, orders: Sequence[Indices]) -> list[tuple[Wins, list[int]]]:
        """For each order, return the walks that make each member win, and what they weigh."""
        walker, wins = Walker(self.terms(sizes)), self._wins(orders)
        pairs = [pair for each in wins for pair in each]
        found = iter(walker.weights(pairs, self.walking_cost(sizes)))
        chances = [[next(found) for _ in each] for each in wins]
        assert all(sum(each) == walker.total for each in chances), "one member wins on each sample"
        return list(zip(wins, chances, strict=True))

    @cached_property
    def chain(self) -> Chain | None:
        return Chain.of(self.draws)

    def _wins(self, orders: Sequence[Indices]) -> list[Wins]:
        assert self.chain is not None
        return list(map(self.chain.walks, orders))

    @cached_property
    def _effort(self) -> WalkEffort:
        pairs = {pair for each in self._wins(self.orders) for pair in each if pair}
        return WalkEffort((walk for pair in pairs for walk in pair), len(self.draws))
