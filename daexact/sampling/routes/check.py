"""The routes to the weight of the samples on which a claim needs each value of its constant."""

import random
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from daexact._budget import progress
from daexact._check.choices import Chosen, Held
from daexact._check.evaluator import Evaluator
from daexact._language.claim import Claim
from daexact._language.core import Expr, Var
from daexact.errors import Undecided
from daexact.limits import SAMPLING_WORK
from daexact.sampling import costs
from daexact.sampling.choose import Chooser, RouteName
from daexact.sampling.claims.domains import SampledDomains
from daexact.sampling.claims.empirical import EmpiricalRisks, is_empirical_risk
from daexact.sampling.claims.erm_claims import ClaimByWalk
from daexact.sampling.claims.judging import ClaimSingly, Judge
from daexact.sampling.claims.needs import NeedWeights
from daexact.sampling.claims.question import Question
from daexact.sampling.claims.specialising import Specialiser
from daexact.sampling.claims.tabulated import ClaimInBlocks, sampled_parts
from daexact.sampling.sizes import Sizes, require_affordable

_COSTED_CHOICES = 16


class ClaimRoutes(Chooser[NeedWeights]):
    """The routes for one setting of a claim. They run only at the population's sizes."""

    def __init__(self, in_blocks: ClaimInBlocks, by_walk: ClaimByWalk, singly: ClaimSingly) -> None:
        super().__init__(in_blocks, by_walk, singly)
        self._singly = singly

    def run(self, sizes: Sizes) -> tuple[NeedWeights, RouteName]:
        try:
            return super().run(sizes)
        except Undecided:  # Values from different samples could not be put in order.
            require_affordable(SAMPLING_WORK, self._singly.cost, sizes, "The claim")
            return self._singly.run(sizes), self._singly.name


class Weighed(NamedTuple):
    """What one setting, with one choice of the fixed hypotheses, needs over all the samples."""

    setting: int
    fixed: Held
    weights: NeedWeights
    route: RouteName


class _Planned(NamedTuple):
    fixed: Held
    routes: Sequence[ClaimRoutes]
    risks: Sequence[EmpiricalRisks]


class ClaimRuns:
    """A claim at each setting of its constants, and each choice of the `fixed` hypotheses."""

    def __init__(
        self, claims: Sequence[Claim], least: str | None, fixed: Sequence[Var], evaluator: Evaluator
    ) -> None:
        self._fixed, self._evaluator = fixed, evaluator
        self._sizes = tuple(evaluator.readings.sizes)
        self.judges = [Judge(Question.of(claim, least), evaluator) for claim in claims]
        specialised = Specialiser(evaluator)
        self._questions = [judge.question.changed(specialised) for judge in self.judges]
        parts = (specialised(part) for claim in claims for part in claim.expressions)
        self.sampled = SampledDomains(parts, evaluator.case, self._sizes)
        self._choices: int = evaluator.readings.members ** len(fixed)

    def cost(self, sizes: Sizes) -> int:
        """Estimate the whole from a few of the choices, since planning them all may take long."""
        count = self._choices * len(self._questions)
        setup = count * costs.CHOICE_OF_HYPOTHESES if self._fixed else 0
        if setup > SAMPLING_WORK.most:
            return setup
        some = sum(routes.cost(sizes) for each in self._costed.values() for routes in each.routes)
        return setup + some * self._choices // len(self._costed)

    def run(self) -> Iterator[Weighed]:
        sizes, count = self._sizes, self._choices * len(self._questions)
        description = "Trying each choice" if self._fixed else "Trying each constant"
        with progress(description, count) as advance:
            for choice in range(self._choices):
                fixed, settings, risks = self._costed.get(choice) or self._planned(choice)
                for setting, routes in enumerate(settings):
                    if choice not in self._costed:
                        require_affordable(SAMPLING_WORK, routes.cost, sizes, "The claim")
                    yield Weighed(setting, fixed, *routes.run(sizes))
                    advance(1)
                for each in risks if fixed else ():
                    each.release()

    @cached_property
    def _costed(self) -> dict[int, _Planned]:
        # Evenly spaced choices could all give two variables the same member.
        some = random.Random(0).sample(range(self._choices), min(self._choices, _COSTED_CHOICES))
        return {choice: self._planned(choice) for choice in some}

    def _planned(self, choice: int) -> _Planned:
        """A fixed hypothesis tells few cells apart, so each choice gets its own, short tables."""
        evaluator, fixed = self._evaluator, {}
        for variable in self._fixed:
            choice, place = divmod(choice, evaluator.readings.members)
            fixed[variable] = Chosen(evaluator.readings.member(place))
        routes, shared = [], dict[tuple[Expr, ...], EmpiricalRisks]()
        for judge, question in zip(self.judges, self._questions, strict=True):
            if (risks := tuple(filter(is_empirical_risk, sampled_parts(question)))) not in shared:
                shared[risks] = EmpiricalRisks(risks, evaluator, self.sampled, fixed)
            in_blocks = ClaimInBlocks(question, evaluator, shared[risks], fixed)
            by_walk = ClaimByWalk(question, evaluator, fixed)
            routes.append(ClaimRoutes(in_blocks, by_walk, ClaimSingly(judge, self.sampled, fixed)))
        return _Planned(fixed, routes, list(shared.values()))
