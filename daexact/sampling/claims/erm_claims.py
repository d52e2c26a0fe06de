"""Claims that see the sample only through one weighted ERM, which a chain's walk can weigh."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from daexact._budget import counted_off
from daexact._claims import tree
from daexact._claims.builtins import OPERATORS
from daexact._claims.evaluator import Bindings, Evaluator
from daexact._exact.reals import Real
from daexact._exact.vectors import Rationals
from daexact.classes import Hypothesis
from daexact.errors import Undefined
from daexact.limits import LOSS_TABLE, WALK_MEMBERS
from daexact.sampling import costs
from daexact.sampling.choose import Route, RouteName
from daexact.sampling.claims.domains import is_sample_free
from daexact.sampling.claims.judging import Judge
from daexact.sampling.claims.needs import CellCounts, NeedWeights
from daexact.sampling.claims.splitting import ReducedClaim
from daexact.sampling.draws.cells import predictions, table_size
from daexact.sampling.engines.chain import Walk
from daexact.sampling.engines.minimisers import Minimisers
from daexact.sampling.engines.walks import Walker
from daexact.sampling.sizes import Sizes


class ClaimByWalk(Route[NeedWeights]):
    """The claim is judged once for each member, and a tie goes to the member that fares worst."""

    name: RouteName = "walk"

    def __init__(self, question: ReducedClaim, population: Evaluator) -> None:
        self._question, self._population = question, population
        self._family = population.case.family

    def planning_cost(self, sizes: Sizes) -> int:
        return costs.PLANNING_A_CLAIM

    def applies(self) -> bool:
        return self._erm is not None

    def cost(self, sizes: Sizes) -> int:
        assert self._erm is not None
        return self._cost_of_judging + self._erm.minimisers.walking_cost(sizes)

    def run(self, sizes: Sizes) -> NeedWeights:
        assert self._erm is not None
        members = counted_off(self._family.members(), self._family.size(), "Judging each member")
        judgements = [self._judge_of(member).judge() for member in members]
        harm = [(j.need.never, j.undefined is not None, j.need, j.applies) for j in judgements]
        order = np.array(sorted(range(len(harm)), key=harm.__getitem__, reverse=True))
        [(wins, chances)] = self._erm.minimisers.walked(sizes, [order])
        tally = NeedWeights()
        for found, weight, pair in zip(judgements, chances, wins, strict=True):
            if weight and pair:
                sample = partial(_sample, self._erm.minimisers, sizes, pair)
                tally.add(found.need, found.undefined is not None, weight, sample)
                tally.applies |= found.applies
        return tally

    @cached_property
    def _erm(self) -> _PickedErm | None:
        return _only_erm(self._question, self._population)

    @cached_property
    def _cost_of_judging(self) -> int:
        return self._family.size() * self._judge_of(self._family.member(0)).cost()

    def _judge_of(self, member: Hypothesis) -> Judge:
        assert self._erm is not None
        return _Chosen(self._question, self._population, self._erm.pick, member)


class _PickedErm(NamedTuple):
    pick: tree.Pick
    minimisers: Minimisers


def _only_erm(question: ReducedClaim, population: Evaluator) -> _PickedErm | None:
    """Return the weighted ERM over a chain through which alone the claim sees the sample."""
    steps, case = question.claim.steps, population.case
    if case.family.size() > WALK_MEMBERS.most or table_size(case) > LOSS_TABLE.most:
        return None
    if any(isinstance(step, tree.Require) for step in steps[: question.premises]):
        return None
    if not all(is_sample_free(bound.factor) for bound in question.bounds.values()):
        return None
    match [step for step in steps if not is_sample_free(step)]:
        case [tree.Pick(_, tree.Extremum("min", _, body, None)) as pick]:
            weights = [Fraction(0)] * len(case.domains)
            try:
                is_erm = not population.variables(pick) and _add_weights(
                    body, Fraction(1), weights, population
                )
            except Undefined:
                return None
            if is_erm and min(weights) >= 0 < max(weights):
                # The walks cost about the same in any order of preference.
                orders = [np.arange(case.family.size())]
                minimisers = Minimisers(case, predictions(case), weights, orders)
                if minimisers.chain is not None:
                    return _PickedErm(pick, minimisers)
    return None


def _sample(minimisers: Minimisers, sizes: Sizes, walks: tuple[Walk, Walk]) -> CellCounts:
    counts = Walker(minimisers.terms(sizes)).example(walks)
    parts = zip(minimisers.domains, minimisers.draws, counts, strict=True)
    return {k: list(zip(draws.origins, each, strict=True)) for k, draws, each in parts}


class _Chosen(Judge):
    """Judges a claim as if its ERM had returned one given member."""

    def __init__(
        self, question: ReducedClaim, population: Evaluator, pick: tree.Pick, member: Hypothesis
    ) -> None:
        super().__init__(question, population, None)
        self._among, self._member = pick.among, member

    def value(self, term: tree.Term, bindings: Bindings) -> Real:
        return Fraction(0) if term is self._among else super().value(term, bindings)

    def objective(self, among: tree.Extremum, bindings: Bindings) -> Rationals | None:
        return None if among is self._among else super().objective(among, bindings)

    def ties(self, among: tree.Extremum, bindings: Bindings) -> tuple[Iterable[Hypothesis], int]:
        return ([self._member], 1) if among is self._among else super().ties(among, bindings)


def _add_weights(
    term: tree.Term, factor: Real, weights: list[Fraction], population: Evaluator
) -> bool:
    """Add factor·term to the domains' weights, if it is a rational sum of their empirical risks."""

    def is_constant(part: tree.Term) -> bool:
        return is_sample_free(part) and not population.variables(part)

    match term:
        case tree.Risk(domain, tree.Variable(), labels, True) if labels == tree.Labeling(domain):
            population.case.labels(domain, on=domain)  # Raises if there are none.
            if isinstance(factor, Fraction) and population.sizes[domain]:
                weights[domain] += factor
                return True
        case tree.Sum(terms):
            return all(_add_weights(part, factor, weights, population) for part in terms)
        case tree.Operation("*", by, inner) if is_constant(by):
            return _add_weights(inner, factor * population.value(by, {}), weights, population)
        case tree.Operation("*" | "/" as symbol, inner, by) if is_constant(by):
            scaled = OPERATORS[symbol](factor, population.value(by, {}))
            return _add_weights(inner, scaled, weights, population)
    return False
