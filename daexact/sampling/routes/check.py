"""The routes to the weight of the samples on which a claim needs each value of its constant."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from daexact._budget import progress
from daexact._claims.evaluator import Evaluator
from daexact._claims.tree import Variable
from daexact.classes import Hypothesis
from daexact.errors import Undecided
from daexact.limits import SAMPLING_WORK
from daexact.sampling import costs
from daexact.sampling.choose import Chooser, RouteName
from daexact.sampling.claims.domains import SampledDomains
from daexact.sampling.claims.empirical import EmpiricalRisks
from daexact.sampling.claims.erm_claims import ClaimByWalk
from daexact.sampling.claims.judging import ClaimSingly
from daexact.sampling.claims.needs import NeedWeights
from daexact.sampling.claims.splitting import ReducedClaim
from daexact.sampling.claims.tabulated import ClaimInBlocks
from daexact.sampling.sizes import Sizes, require_affordable

_COSTED_CHOICES = 16


class ClaimRoutes(Chooser[NeedWeights]):
    """The routes for one setting of a claim. They run only at the population's sizes."""

    def __init__(
        self, question: ReducedClaim, population: Evaluator, risks: EmpiricalRisks
    ) -> None:
        self.question = question
        self._singly = ClaimSingly(question, population, risks.sampled)
        in_blocks = ClaimInBlocks(question, population, risks)
        super().__init__(in_blocks, ClaimByWalk(question, population), self._singly)

    def run(self, sizes: Sizes) -> tuple[NeedWeights, RouteName]:
        try:
            return super().run(sizes)
        except Undecided:  # Values from different samples could not be put in order.
            require_affordable(SAMPLING_WORK, self._singly.cost, sizes, "The claim")
            return self._singly.run(sizes), self._singly.name


class Weighed(NamedTuple):
    """What one setting, with one choice of the fixed hypotheses, needs over all the samples."""

    setting: int
    question: ReducedClaim
    weights: NeedWeights
    route: RouteName


class ClaimRuns:
    """A claim at each setting of its constants, and each choice of the `fixed` hypotheses."""

    def __init__(
        self,
        questions: Sequence[ReducedClaim],
        fixed: Sequence[Variable],
        population: Evaluator,
        sampled: SampledDomains,
    ) -> None:
        self._questions, self._fixed = questions, fixed
        self._population, self._sampled = population, sampled
        self._family, self._sizes = population.case.family, tuple(population.sizes)
        self._choices: int = self._family.size() ** len(fixed)

    def cost(self, sizes: Sizes) -> int:
        """Estimate the whole from a few of the choices, since planning them all may take long."""
        count = self._choices * len(self._questions)
        setup = count * costs.CHOICE_OF_HYPOTHESES if self._fixed else 0
        if setup > SAMPLING_WORK.most:
            return setup
        some = sum(routes.cost(sizes) for _, each in self._costed.values() for routes in each)
        return setup + some * self._choices // len(self._costed)

    def run(self) -> Iterator[Weighed]:
        sizes, count = self._sizes, self._choices * len(self._questions)
        description = "Trying each choice" if self._fixed else "Trying each constant"
        with progress(description, count) as advance:
            for choice in range(self._choices):
                risks, settings = self._costed.get(choice) or self._planned(choice)
                for setting, routes in enumerate(settings):
                    if choice not in self._costed:
                        require_affordable(SAMPLING_WORK, routes.cost, sizes, "The claim")
                    yield Weighed(setting, routes.question, *routes.run(sizes))
                    advance(1)
                if self._fixed:
                    risks.release()

    @cached_property
    def _costed(self) -> dict[int, tuple[EmpiricalRisks, list[ClaimRoutes]]]:
        # Evenly spaced choices could all give two variables the same member.
        some = random.Random(0).sample(range(self._choices), min(self._choices, _COSTED_CHOICES))
        return {choice: self._planned(choice) for choice in some}

    def _planned(self, choice: int) -> tuple[EmpiricalRisks, list[ClaimRoutes]]:
        """A fixed hypothesis tells few cells apart, so each choice gets its own, short tables."""
        fixed = {}
        for variable in self._fixed:
            choice, place = divmod(choice, len(self._members))
            fixed[variable] = self._members[place]
        risks = EmpiricalRisks(self._sampled, self._sizes, fixed)
        questions = (replace(question, fixed=fixed) for question in self._questions)
        return risks, [ClaimRoutes(question, self._population, risks) for question in questions]

    @cached_property
    def _members(self) -> list[Hypothesis]:
        return list(self._family.members())
