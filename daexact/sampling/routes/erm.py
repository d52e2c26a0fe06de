"""The routes to the law of weighted ERM."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from daexact._exact.reals import Real
from daexact._model.case import Case
from daexact.limits import LOSS_TABLE, SAMPLING_WORK, SIDE_WORK
from daexact.sampling import costs
from daexact.sampling.choose import Chooser, Route, RouteName
from daexact.sampling.draws.arrays import Indices, ranked
from daexact.sampling.draws.cells import (
    Scaled,
    predictions,
    require_table,
    table_size,
    target_risks,
)
from daexact.sampling.engines.minimisers import Minimisers
from daexact.sampling.engines.pairs import Pairs, winner_weights
from daexact.sampling.laws import Law
from daexact.sampling.routes.unlisted import ErmSingly
from daexact.sampling.sizes import Sizes
from daexact.sampling.ties import preference


class ErmRoutes(Chooser[dict[str, Law]]):
    """The law under each rule for ties, with fixed weights, at any sizes."""

    def __init__(self, case: Case, weights: Sequence[Fraction], rules: Sequence[str]) -> None:
        self.case, self.weights, self.rules = case, weights, rules
        self._listed, singly = _ListedClass(case, weights, rules), ErmSingly(case, weights, rules)
        if not singly.applies():
            require_table(case)
        super().__init__(singly, _ErmInBlocks(self._listed), _ErmByWalk(self._listed))

    def compared(self, sizes: Sizes) -> tuple[dict[str, Law], RouteName, int | None]:
        """Run, and compare with ERM on the target alone, or else return what that would cost."""
        least, route = self.cheapest(sizes)
        left_out = None
        if 0 < self.weights[0] < 1 and not isinstance(route, ErmSingly):
            comparing = _ErmInBlocks(self._listed, compares=True)
            cost = comparing.cost(sizes)
            if cost <= max(SIDE_WORK.most, min(2 * least, SAMPLING_WORK.most)):
                route = comparing
            else:
                left_out = cost
        laws = route.run(sizes)
        if sizes[0] and not self.weights[0]:  # The two learners share no sample.
            alone = ErmRoutes(self.case, [Fraction(k == 0) for k in range(len(sizes))], self.rules)
            if (cost := alone.cost(sizes)) > SIDE_WORK.most:
                return laws, route.name, cost
            baselines, _ = alone.run(sizes)
            laws = {rule: law.beside(baselines[rule]) for rule, law in laws.items()}
        return laws, route.name, left_out


class _ListedClass:
    """What the routes that list the class share. It is listed when first needed."""

    def __init__(self, case: Case, weights: Sequence[Fraction], rules: Sequence[str]) -> None:
        self.case, self.weights, self.rules = case, weights, rules
        self.fits = table_size(case) <= LOSS_TABLE.most

    @cached_property
    def ranking(self) -> tuple[list[Real], Indices]:
        """The distinct target risks, and each member's place among them."""
        return ranked(target_risks(self.case, self._members))

    @cached_property
    def minimisers(self) -> Minimisers:
        orders = [preference(rule, self.ranking[1]) for rule in self.rules]
        return Minimisers(self.case, self._members, self.weights, orders)

    def laws(self, found: Iterable[tuple[Iterable[int], int | None]]) -> dict[str, Law]:
        """Take each rule's weight of each member, and that of doing worse than the target alone."""
        return {
            rule: self._law(weights, 0 if self.weights[0] == 1 else worse)
            for rule, (weights, worse) in zip(self.rules, found, strict=True)
        }

    @cached_property
    def _members(self) -> Scaled:
        return predictions(self.case)

    def _law(self, weights: Iterable[int], worse: int | None) -> Law:
        risks, levels = self.ranking
        totals, members = [0] * len(risks), dict[int, int]()
        for member, (level, weight) in enumerate(zip(levels.tolist(), weights, strict=True)):
            if weight:
                totals[level] += weight
                members.setdefault(level, member)
        member_at = self.case.family.member
        return Law.of(
            ((risks[k], member_at(members[k]), totals[k]) for k in sorted(members)), worse
        )


@dataclass(frozen=True)
class _ErmInBlocks(Route[dict[str, Law]]):
    listed: _ListedClass
    compares: bool = False
    name: RouteName = "blocks"

    def planning_cost(self, sizes: Sizes) -> int:
        return costs.tabulating(self.listed.case)

    def applies(self) -> bool:
        return self.listed.fits

    def cost(self, sizes: Sizes) -> int:
        return self.listed.minimisers.listing_cost(sizes, first_apart=self.compares)

    def run(self, sizes: Sizes) -> dict[str, Law]:
        minimisers, levels = self.listed.minimisers, self.listed.ranking[1]
        pairs = Pairs(minimisers.terms(sizes), first_apart=self.compares)
        found = winner_weights(pairs, minimisers.orders, levels if self.compares else None)
        return self.listed.laws((each, worse if self.compares else None) for each, worse in found)


@dataclass(frozen=True)
class _ErmByWalk(Route[dict[str, Law]]):
    listed: _ListedClass
    name: RouteName = "walk"

    def planning_cost(self, sizes: Sizes) -> int:
        return max(costs.PLANNING_A_WALK, costs.tabulating(self.listed.case))

    def applies(self) -> bool:
        return self.listed.fits and self.listed.minimisers.chain is not None

    def cost(self, sizes: Sizes) -> int:
        return self.listed.minimisers.walking_cost(sizes)

    def run(self, sizes: Sizes) -> dict[str, Law]:
        minimisers = self.listed.minimisers
        found = minimisers.walked(sizes, minimisers.orders)
        return self.listed.laws((weights, None) for _, weights in found)
