"""Claims that see the sample only through one weighted ERM, which a chain's walk can weigh."""

from __future__ import annotations

from fractions import Fraction
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from daexact._budget import counted_off
from daexact._check.choices import Chosen, Held
from daexact._check.evaluator import Evaluator
from daexact._language import core
from daexact._language.core import ONE, SAMPLE, TRUE, Builtin, Var
from daexact._language.obligations import Pick
from daexact._language.polynomial import linear_in
from daexact.classes import Hypothesis
from daexact.errors import Undecided
from daexact.limits import LOSS_TABLE, WALK_MEMBERS
from daexact.sampling import costs
from daexact.sampling.choose import Route, RouteName
from daexact.sampling.claims.empirical import drawn_labels
from daexact.sampling.claims.judging import Judge
from daexact.sampling.claims.needs import CellCounts, NeedWeights
from daexact.sampling.claims.question import Question
from daexact.sampling.draws.cells import predictions, table_size
from daexact.sampling.engines.chain import Walk
from daexact.sampling.engines.minimisers import Minimisers
from daexact.sampling.engines.walks import Walker
from daexact.sampling.sizes import Sizes


class _PickedErm(NamedTuple):
    variable: Var
    minimisers: Minimisers
    judge: Judge
    """It reads the claim as if ERM had returned whichever member the variable holds."""


class ClaimByWalk(Route[NeedWeights]):
    """The claim is judged once for each member, and a tie goes to the member that fares worst."""

    name: RouteName = "walk"

    def __init__(self, question: Question, evaluator: Evaluator, fixed: Held) -> None:
        self._question, self._evaluator, self._fixed = question, evaluator, fixed
        self._family = evaluator.case.family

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
        judgements = [self._erm.judge(self._held(member)) for member in members]
        harm = [(j.need.never, j.is_undefined, j.need, j.applies) for j in judgements]
        order = np.array(sorted(range(len(harm)), key=harm.__getitem__, reverse=True))
        [(wins, chances)] = self._erm.minimisers.walked(sizes, [order])
        tally = NeedWeights()
        for found, weight, pair in zip(judgements, chances, wins, strict=True):
            if weight and pair:
                sample = partial(_sample, self._erm.minimisers, sizes, pair)
                tally.add(found.need, found.is_undefined, weight, sample)
                tally.applies |= found.applies
        return tally

    @cached_property
    def _erm(self) -> _PickedErm | None:
        """The weighted ERM over a chain through which alone the claim sees the sample."""
        question, case = self._question, self._evaluator.case
        fits = case.family.size() <= WALK_MEMBERS.most and table_size(case) <= LOSS_TABLE.most
        picks = (pick for each in question.obligations for pick in each.picks.values())
        pick = next((pick for pick in picks if SAMPLE in pick.objective.free), None)
        # The worst of some tied members must meet the premises if any does.
        if pick is None or not fits or not question.has_premises_first:
            return None
        rest = question.without(pick.variable)
        if any(SAMPLE in part.free for part in rest.expressions):
            return None
        if (weights := _weights(pick, self._evaluator, self._fixed)) is None:
            return None
        # The walks cost about the same in any order of preference.
        minimisers = Minimisers(case, predictions(case), weights, [np.arange(case.family.size())])
        if minimisers.chain is None:
            return None
        return _PickedErm(pick.variable, minimisers, Judge(rest, self._evaluator))

    @cached_property
    def _cost_of_judging(self) -> int:
        assert self._erm is not None
        members = map(self._family.member, (0, self._family.size() - 1))
        return self._family.size() * self._erm.judge.cost(lambda: self._held(next(members)))

    def _held(self, member: Hypothesis) -> Held:
        assert self._erm is not None
        return {**self._fixed, self._erm.variable: Chosen(member)}


def _weights(pick: Pick, evaluator: Evaluator, fixed: Held) -> list[Fraction] | None:
    """Return the domains' weights, if a pick is a weighted ERM over the whole class."""
    domains = evaluator.case.domains
    if pick.filter is not TRUE or (terms := linear_in(pick.objective, pick.variable)) is None:
        return None
    weights = [Fraction(0)] * len(domains)
    for atom, coefficient in terms.items():
        if atom is ONE:
            continue
        if not isinstance(atom, Builtin) or atom.name != "risk":
            return None
        masses, *sides = atom.args
        k = core.domain_of(masses, "drawn")
        if k is None or not 0 <= k < len(domains) or domains[k].labeling is None:
            return None
        if set(sides) != {pick.variable, drawn_labels(k)} or not coefficient.free <= fixed.keys():
            return None
        try:
            weight = evaluator.value(coefficient, fixed)
        except Undecided:
            return None
        if not isinstance(weight, Fraction):
            return None
        weights[k] += weight
    return weights if min(weights) >= 0 < max(weights) else None


def _sample(minimisers: Minimisers, sizes: Sizes, walks: tuple[Walk, Walk]) -> CellCounts:
    counts = Walker(minimisers.terms(sizes)).example(walks)
    parts = zip(minimisers.domains, minimisers.draws, counts, strict=True)
    return {k: list(zip(draws.origins, each, strict=True)) for k, draws, each in parts}
