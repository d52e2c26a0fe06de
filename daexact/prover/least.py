"""The least value of a constant that makes a claim true.

Each clause reads excess <= c·factor. Once the factor is shown never to be negative, the claim is
monotone in c, and the least c is the supremum of excess/factor. Wherever the current c fails, one
linear programme gives the supremum over that branch of the formula. There are finitely many.
"""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from daexact._budget import checkpoint
from daexact._claims import tree
from daexact._claims.builtins import difference
from daexact._claims.outline import outline
from daexact._claims.settings import Setting, with_setting
from daexact._claims.tree import Comparison
from daexact._exact.linear import Constraint, maximise
from daexact._verdicts.scope import Scope
from daexact._verdicts.values import Span
from daexact._verdicts.verdict import Verdict
from daexact.certificates.checker import Checker
from daexact.certificates.format import Exclusion
from daexact.certificates.goals import Event, Goal, statements
from daexact.certificates.theories import TWO_LABELS, Theory
from daexact.prover.branch import FREE
from daexact.prover.clauses import ZERO, Clause, Clauses, times
from daexact.prover.counterexamples import Hunt
from daexact.prover.decide import Possible, decide
from daexact.prover.minimise import Example, simplest
from daexact.prover.obstacles import STOPS, Cause, Obstacle, obstacle_of
from daexact.prover.result import Decision, LeastValue
from daexact.prover.settle import Settler, attempt, refutation
from daexact.prover.shrink import shrunk
from daexact.prover.small_cases import gives

_EXCESS, _FACTOR = tree.Parameter("#excess"), tree.Parameter("#factor")
_LARGE, _NEAR = Fraction(1000), Fraction(1, 100)


class _Open(Exception):
    """The least value cannot be settled."""

    def __init__(self, obstacle: Obstacle) -> None:
        self.obstacle = obstacle


class _Unbounded(Exception):
    """The ratio exceeds every number."""


def decide_least(
    claim: tree.Claim, name: str, combinations: list[Setting], theory: Theory
) -> Decision:
    """Return the least value that serves at every setting of the other constants."""
    try:
        return _Least(claim, name, combinations, theory).decision()
    except (_Open, *STOPS) as error:
        obstacle = error.obstacle if isinstance(error, _Open) else obstacle_of(error)
    sought = LeastValue(name, "unknown")
    return Decision(Verdict.UNKNOWN, Scope(outline(claim)), [obstacle], sought=sought)


class _Least:
    def __init__(
        self, claim: tree.Claim, name: str, combinations: list[Setting], theory: Theory
    ) -> None:
        self.claim, self.name, self.combinations = claim, name, combinations
        self.theory = theory
        self._is_for_any_loss = True
        """Whether every lemma so far was proved by steps that hold for any loss."""

    def decision(self) -> Decision:
        best: Fraction | None = None
        binding: tuple[Setting, Clause] | None = None
        clauses = []
        for setting in self.combinations:
            checkpoint()
            for clause in Clauses(with_setting(self.claim, setting), self.name):
                self._require_monotone(clause)
                clauses.append((setting, clause))
        is_monotone_for_any_loss = self._is_for_any_loss
        for setting, clause in clauses:
            holds = Comparison("<" if clause.is_strict else "<=", clause.excess, ZERO)
            without_help = clause.claim(Comparison("<=", clause.factor, ZERO), holds)
            if (example := self._example(without_help)) is not None:
                return self._no_value(self._refutation(setting, _LARGE, example), has_one_case=True)
        for setting, clause in clauses:
            try:
                supremum = self._supremum(clause, best)
            except _Unbounded:
                # A clause may be false on a case where the claim has already become undefined.
                at_large = with_setting(self.claim, {**setting, self.name: _LARGE})
                if (tried := attempt(at_large, TWO_LABELS)).undefined or tried.obstacle:
                    raise _Open(tried.obstacle or Obstacle(Cause.UNDEFINED)) from None
                return self._no_value(self._at(_LARGE), has_one_case=False)
            if supremum != best:
                best, binding = supremum, (setting, clause)
        if best is None or binding is None:
            found = self._at(Fraction(0))
            sought = LeastValue(self.name, "every")
            return self._across(found, found, sought, self._is_for_any_loss) if found else found
        found = self._at(best)
        if found.verdict == Verdict.REFUTED:
            return self._with_infimum(best, found)
        if found.verdict == Verdict.INAPPLICABLE:
            # Under a general loss the supremum may come from no case.
            sought = LeastValue(self.name, "vacuous", best, is_sharp=self.theory.is_binary)
            return replace(found, sought=sought)
        if not found:
            return found
        below, has_one_case = self._below(best, *binding)
        sought = LeastValue(self.name, "attained", best, has_one_case=has_one_case)
        # The proof at the least value reaches the greater ones by monotonicity alone.
        return self._across(found, below, sought, is_monotone_for_any_loss)

    def _with_infimum(self, least: Fraction, refuted: Decision) -> Decision:
        for step in (Fraction(1), _NEAR, _NEAR**5):  # Nothing may meet a premise further up.
            if (above := self._at(least + step)).verdict != Verdict.INAPPLICABLE:
                break
        sought = LeastValue(self.name, "infimum", least)
        return self._across(above, refuted, sought, self._is_for_any_loss) if above else above

    def _below(self, least: Fraction, setting: Setting, clause: Clause) -> tuple[Decision, bool]:
        """Refute a value just below the least, and say whether that case refutes all below."""
        is_slack = Comparison("<", clause.excess, times(least, clause.factor))
        with suppress(_Open):
            tight = self._example(clause.claim(Comparison(">", clause.factor, ZERO), is_slack))
            if tight is not None:
                below = self._refutation(setting, least - _NEAR, tight)
                return replace(below, fewest_points=None), True
            if self.theory.is_binary:
                below = self._at(least - _NEAR)
                if below.verdict == Verdict.REFUTED:
                    return replace(below, fewest_points=None), False
        raise _Open(Obstacle(Cause.NOT_SHOWN_NEEDED, least))

    def _across(
        self, proved: Decision, below: Decision, sought: LeastValue, is_for_any_loss: bool
    ) -> Decision:
        """Widen a proof at one value to all that work, and join a refutation of a smaller one.

        The other values rest on lemmas, so they reach other losses only if `is_for_any_loss`.
        """
        assert proved.proof is not None
        is_for_any_loss &= proved.proof.every_metric_loss
        reach = self.theory.reach(is_for_any_loss=is_for_any_loss)
        span = Span(self.name, sought.value, includes_low=sought.kind == "attained")
        return replace(
            below,
            verdict=proved.verdict,
            coverage=Scope(proved.claim, reach, self.combinations, [span]),
            proof=replace(proved.proof, every_metric_loss=reach.triangle is not None),
            sought=sought,
        )

    def _no_value(self, refuted: Decision, *, has_one_case: bool) -> Decision:
        if refuted.verdict != Verdict.REFUTED:
            return refuted
        sought = LeastValue(self.name, "none", has_one_case=has_one_case)
        return replace(refuted, sought=sought, fewest_points=None)

    def _at(self, value: Fraction) -> Decision:
        combinations: list[Setting] = [{**s, self.name: value} for s in self.combinations]
        return Settler(self.claim, combinations, self.theory).decision()

    def _refutation(self, setting: Setting, value: Fraction, example: Example) -> Decision:
        # The clause may not mention every domain, and its case may leave the claim undefined.
        full = {**setting, self.name: value}
        small = example.small.with_domains(self.claim.domain_count)
        if not gives(with_setting(self.claim, full), Verdict.REFUTED)(small):
            raise _Open(Obstacle(Cause.UNDEFINED))
        return refutation(self.claim, full, Example(small))

    def _require_monotone(self, clause: Clause) -> None:
        if self._failure(clause.claim(Comparison(">=", clause.factor, ZERO)), self.theory):
            raise _Open(Obstacle(Cause.NOT_MONOTONE))

    def _supremum(self, clause: Clause, best: Fraction | None) -> Fraction | None:
        """Return the greater of `best` and the supremum of excess/factor for factors above 0."""
        # A greater factor lowers a positive ratio, so it need not be pinned, which saves witnesses.
        floor = max(best or Fraction(0), Fraction(0))
        raised = self._climb(clause, floor, ">=")
        return raised if raised != floor or best == floor else self._climb(clause, best, "==")

    def _climb(
        self, clause: Clause, value: Fraction | None, relation: tree.Relation
    ) -> Fraction | None:
        bounds = (
            Comparison("<=", _EXCESS, clause.excess),
            Comparison(relation, _FACTOR, clause.factor),
        )
        while True:
            gap = _FACTOR if value is None else difference(_EXCESS, times(value, _FACTOR))
            failure = self._failure(clause.claim(*bounds, Comparison("<=", gap, ZERO)), self.theory)
            if failure is None:
                return value
            value = self._greatest_ratio(failure)

    def _greatest_ratio(self, failure: Possible) -> Fraction:
        """Divide a branch's variables by the factor, which makes the ratio linear.

        Strict rows are taken as weak. The branch has a point, so that changes no supremum.
        """
        rows = [Constraint({("value", _FACTOR.name): 1}, "==", 1)]
        for terms, relation, bound in (*failure.model.atoms, *failure.brancher.facts):
            rows.append(
                Constraint({**terms, "scale": -bound}, "==" if relation == "==" else "<=", 0)
            )
        best = maximise({("value", _EXCESS.name): 1}, rows, free=FREE)
        if best.value is not None:
            return best.value
        if not self.theory.is_binary:
            raise _Open(Obstacle(Cause.NO_VALUE_PROVED))
        raise _Unbounded

    def _failure(self, claim: tree.Claim, theory: Theory) -> Possible | None:
        """Return how the last condition could be false, or None with a checked proof."""
        event = Event("false", len(statements(claim)) - 1)
        outcome = decide(Goal(claim, event, theory))
        if isinstance(outcome, Exclusion):
            checker = Checker(theory)
            checker.check_event(claim, event, outcome)
            self._is_for_any_loss &= checker.is_for_any_loss
            return None
        return outcome

    def _example(self, claim: tree.Claim) -> Example | None:
        """Return a case on which the last condition is false, or None if there is none."""
        if (failure := self._failure(claim, self.theory)) is None:
            return None
        serves = gives(claim, Verdict.REFUTED)
        failure = failure if self.theory.is_binary else self._failure(claim, TWO_LABELS)
        if failure and (example := simplest([failure], claim.domain_count, serves)):
            return example
        if hit := Hunt(claim, [{}], self.theory).run(Verdict.REFUTED):
            return Example(shrunk(hit[1], serves, merge_points=True))
        raise _Open(Obstacle(Cause.NO_VALUE_SETTLED))
