"""Settling a claim at each setting of its constants."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import chain

from daexact._budget import OutOfTime, checkpoint, counted_off, for_share_of_time, share_of_time
from daexact._claims import tree
from daexact._claims.builtins import constant_value
from daexact._claims.checking import Check, check_case
from daexact._claims.outline import outline
from daexact._claims.printing import to_text
from daexact._claims.settings import Setting, with_setting
from daexact._exact.reals import Irrational, enclosure
from daexact._model.case import StoredClaim
from daexact._verdicts.reach import FoundCase, NoCase, Reach
from daexact._verdicts.scope import Scope
from daexact._verdicts.verdict import Verdict
from daexact.certificates.checker import Checker
from daexact.certificates.format import Certificate, Exclusion
from daexact.certificates.goals import Event, Goal, failures, statements
from daexact.certificates.rechecking import accept
from daexact.certificates.theories import TWO_LABELS, Theory
from daexact.errors import Undefined
from daexact.prover.counterexamples import Hunt, Sweep
from daexact.prover.decide import Possible, decide
from daexact.prover.explain import method, proof_lines
from daexact.prover.minimise import Example, case_of, simplest
from daexact.prover.obstacles import STOPS, Cause, Obstacle, obstacle_of
from daexact.prover.result import Decision, Proof
from daexact.prover.shrink import shrunk
from daexact.prover.small_cases import SmallCase, gives

# Shares of the time left. Each leaves some for what follows, and last for confirming the result.
_DECIDING, _HUNTING, _ROUNDING, _SWEEPING = 0.8, 0.9, 0.4, 0.5


@dataclass
class Attempt:
    """What became of each way in which a claim could fail. `obstacle` leaves one open."""

    excluded: list[tuple[Goal, Exclusion]] = field(default_factory=list)
    false: list[Possible] = field(default_factory=list)
    undefined: list[Possible] = field(default_factory=list)
    obstacle: Obstacle | None = None

    @property
    def is_proof(self) -> bool:
        return not (self.false or self.undefined or self.obstacle)


def attempt(claim: tree.Claim, theory: Theory, *, readable: bool = False) -> Attempt:
    found = Attempt()
    for event in failures(claim):
        try:
            goal = Goal(claim, event, theory)
            outcome = decide(goal, readable=readable)
            if isinstance(outcome, Exclusion):
                found.excluded.append((goal, outcome))
                continue
            if not theory.is_binary:
                found.obstacle = Obstacle(Cause.NO_TRIANGLE_PROOF, theory.beta)
                # Zero-one loss is among these losses, and there the answer is exact.
                outcome = decide(Goal(claim, event, TWO_LABELS))
            if isinstance(outcome, Possible):
                (found.false if event.kind == "false" else found.undefined).append(outcome)
        except STOPS as error:
            found.obstacle = obstacle_of(error)
            if isinstance(error, OutOfTime):
                break
    return found


class Settler:
    """Proves a claim at every setting, or else looks for a case against it."""

    def __init__(self, claim: tree.Claim, combinations: list[Setting], theory: Theory) -> None:
        self.claim, self.combinations, self.theory = claim, combinations, theory
        self.domains = claim.domain_count
        self._shown = len(combinations) // 2
        self._attempts: list[Attempt] = []

    def decision(self) -> Decision:
        try:
            return self._decision()
        except STOPS as error:
            return self._unknown(NoCase(), obstacle_of(error))

    def _decision(self) -> Decision:
        obstacle, count = None, len(self.combinations)
        attempts = (
            attempt(self._at(index), self.theory, readable=index == self._shown)
            for index in counted_off(range(count), count, "Trying each constant")
        )
        for index, found in enumerate(for_share_of_time(_DECIDING, attempts)):
            if found.false and (refuted := self._refuted(index, found)) is not None:
                return refuted
            if found.false:
                found.obstacle = Obstacle(Cause.UNCONFIRMED)
            self._attempts.append(found)
            obstacle = obstacle or found.obstacle
        if obstacle or len(self._attempts) < count:
            return self._hunted(obstacle or Obstacle(Cause.TIME))
        if not all(found.is_proof for found in self._attempts):
            return self._undefined(self.theory.reach(), None)
        return self._proved()

    def _scope(self, reach: Reach) -> Scope:
        # What was only tried may have stopped short of some settings.
        return Scope(outline(self.claim), reach, self.combinations if reach.is_exhaustive else [{}])

    def _unknown(self, reach: Reach, *obstacles: Obstacle, check: Check | None = None) -> Decision:
        return Decision(Verdict.UNKNOWN, self._scope(reach), obstacles, check=check)

    def _at(self, index: int) -> tree.Claim:
        checkpoint()
        return with_setting(self.claim, self.combinations[index])

    def _gets(self, index: int, verdict: Verdict) -> Callable[[SmallCase], bool]:
        return gives(self._at(index), verdict)

    def _refuted(self, index: int, found: Attempt) -> Decision | None:
        serves = self._gets(index, Verdict.REFUTED)
        example = simplest(found.false, self.domains, serves)
        if example is None:
            return None
        # A part that is still open might fail on fewer points.
        example = Example(example.small) if found.obstacle else example
        return refutation(self.claim, self.combinations[index], example)

    def _hunted(self, obstacle: Obstacle) -> Decision:
        done = {i for i, found in enumerate(self._attempts) if not found.obstacle}
        unsettled = [i for i in range(len(self.combinations)) if i not in done]
        combinations = [self.combinations[i] for i in unsettled]
        hunt = Hunt(self.claim, combinations, self.theory)
        sweep = Sweep(self.claim, combinations, hunt.most_rows)
        leads = chain(
            for_share_of_time(_ROUNDING, self._rounded(unsettled)),
            for_share_of_time(_SWEEPING, sweep),
        )
        with share_of_time(_HUNTING):
            hit = hunt.run(Verdict.REFUTED, leads=leads if self.theory.is_binary else None)
        if hit:
            index = unsettled[hit[0]]
            small = shrunk(hit[1], self._gets(index, Verdict.REFUTED), merge_points=True)
            return refutation(self.claim, self.combinations[index], Example(small, hunt.fewest))
        place, tried = hunt.seen.get(Verdict.UNKNOWN), hunt.tried(sweep.finished)
        if place is not None or any(found.undefined for found in self._attempts):
            return self._undefined(tried, place and (unsettled[place[0]], place[1]), obstacle)
        is_vacuous = bool(hunt.seen) and Verdict.HOLDS not in hunt.seen and not sweep.applies
        count = len(self.combinations)
        tried = replace(tried, is_vacuous=is_vacuous, settled=len(done), settings=count)
        return self._unknown(tried, obstacle)

    def _rounded(self, indices: Sequence[int]) -> Iterator[SmallCase]:
        """Yield cases that refute the claim, found with its irrational constants rounded."""
        for index in indices:
            checkpoint()
            claim, serves = self._at(index), self._gets(index, Verdict.REFUTED)
            if (nearby := tree.rewrite(claim, _rational)) != claim:
                found = attempt(nearby, TWO_LABELS).false
                if example := simplest(found, self.domains, serves):
                    yield example.small

    def _undefined(
        self, reach: Reach, place: tuple[int, SmallCase] | None, *others: Obstacle
    ) -> Decision:
        for index, found in enumerate(self._attempts):
            if found.undefined and place is None:
                serves = self._gets(index, Verdict.UNKNOWN)
                example = simplest(found.undefined, self.domains, serves)
                place = example and (index, example.small)
        check = None
        if place is not None:
            check = confirmed(self.claim, self.combinations[place[0]], place[1], Verdict.UNKNOWN)
        return self._unknown(reach, Obstacle(Cause.UNDEFINED), *others, check=check)

    def _proved(self) -> Decision:
        is_open = False
        for index in range(len(self.combinations)):
            met = self._premises_met(index)
            if isinstance(met, SmallCase):
                return self._certified(index, met)
            is_open |= met is None
        if is_open:
            return self._unknown(self.theory.reach(), Obstacle(Cause.PREMISES_NOT_MET))
        for index, found in enumerate(self._attempts):
            exclusions = [exclusion for _, exclusion in found.excluded]
            Checker(self.theory).check_claim(self._at(index), exclusions)
        return Decision(Verdict.INAPPLICABLE, self._scope(self.theory.reach()))

    def _premises_met(self, index: int) -> SmallCase | Exclusion | None:
        """Return a case that meets the premises, a checked proof that none does, or neither."""
        claim, serves = self._at(index), self._gets(index, Verdict.HOLDS)
        if serves(plain := SmallCase(((1,),) * self.domains, ((0,),) * self.domains, ((0,),))):
            return plain
        event = Event("reached", len(statements(claim)) - 1)
        for theory in dict.fromkeys((self.theory, TWO_LABELS)):
            outcome = decide(Goal(claim, event, theory))
            if isinstance(outcome, Exclusion) and theory == self.theory:
                Checker(theory).check_event(claim, event, outcome)
                return outcome
        if isinstance(outcome, Possible) and serves(small := case_of(outcome, self.domains)):
            return small
        hit = Hunt(claim, [{}], self.theory).run(Verdict.HOLDS)
        return hit and hit[1]

    def _certified(self, index: int, example: SmallCase) -> Decision:
        certificate = Certificate(
            self.claim.text,
            grids(self.combinations),
            self.theory.beta,
            [[exclusion for _, exclusion in found.excluded] for found in self._attempts],
            example.case().to_toml(),
            index,
        )
        accepted = accept(certificate)
        shown = self._attempts[self._shown].excluded
        one_of = self.combinations[self._shown] if len(self.combinations) > 1 else None
        kind = method([exclusion for _, exclusion in shown])
        proof = Proof(certificate, kind, accepted.every_metric_loss, proof_lines(shown, one_of))
        return Decision(accepted.verdict, accepted.coverage, proof=proof)


def _rational(node: tree.Node) -> tree.Node:
    with suppress(Undefined):
        value = constant_value(node) if isinstance(node, tree.Operation | tree.Call) else None
        if isinstance(value, Irrational):
            return tree.Number(enclosure(value).low.limit_denominator(10**15))
    return node


def grids(combinations: Sequence[Setting]) -> dict[str, list[Fraction]]:
    """Return each constant's values, from which `settings` makes the combinations again."""
    return {name: list(dict.fromkeys(s[name] for s in combinations)) for name in combinations[0]}


def confirmed(claim: tree.Claim, setting: Setting, small: SmallCase, verdict: Verdict) -> Check:
    """Check a case as `daexact check` would. The case holds the claim, its constants defined."""
    values = "".join(f"{name} = {to_text(tree.Number(value))}; " for name, value in setting.items())
    case = small.case().replace(claims=[StoredClaim(values + claim.text, verdict.value)])
    check = check_case(claim.text, case, constants=setting)
    if check.verdict != verdict:
        raise AssertionError(f"The evaluator gives {check.verdict} where {verdict} was found.")
    return check


def refutation(claim: tree.Claim, setting: Setting, example: Example) -> Decision:
    check = confirmed(claim, setting, example.small, Verdict.REFUTED)
    scope = Scope(check.claim, FoundCase(check.case), [setting])
    return Decision(Verdict.REFUTED, scope, fewest_points=example.fewest_possible, check=check)
