"""The least value of a constant that makes a claim true.

Each clause reads excess <= c·factor. Once the factor is shown never to be negative, the claim is
monotone in c, and the least c is the supremum of excess/factor. Wherever the current c fails, one
linear programme gives the supremum over that branch of the formula. There are finitely many.
"""

from dataclasses import replace
from fractions import Fraction

from daexact._budget import OutOfTime, checkpoint
from daexact._claims import tree
from daexact._claims.builtins import difference
from daexact._claims.settings import Setting, with_setting
from daexact._claims.tree import Comparison
from daexact._display.numbers import number_text
from daexact._exact.linear import Constraint, maximise
from daexact._verdicts.verdict import Verdict
from daexact.certificates.checker import Checker
from daexact.certificates.format import Exclusion
from daexact.certificates.goals import Event, Goal, statements
from daexact.certificates.terms import Outside
from daexact.errors import TooLarge
from daexact.prover.branching import FREE
from daexact.prover.clauses import ZERO, Clause, Clauses, times
from daexact.prover.deciding import Possible, decide
from daexact.prover.examples import Example, simplest
from daexact.prover.hunting import Hunt
from daexact.prover.results import Decision
from daexact.prover.settling import UNDEFINED, Settling, attempt, obstacle_text, refutation
from daexact.prover.shrinking import shrunk
from daexact.prover.sketches import gives

_EXCESS, _FACTOR = tree.Parameter("#excess"), tree.Parameter("#factor")
_LARGE, _NEAR = Fraction(1000), Fraction(1, 100)


class _Open(Exception):
    """The least value cannot be settled. The message says why."""


class _Unbounded(Exception):
    """The ratio exceeds every number."""


def least_constant(
    claim: tree.Claim, name: str, combinations: list[Setting], beta: Fraction | None
) -> Decision:
    """Return the least value that serves at every setting of the other constants."""
    try:
        return _Least(claim, name, combinations, beta).decision()
    except _Open as obstacle:
        reason = str(obstacle)
    except (Outside, TooLarge, OutOfTime) as obstacle:
        reason = obstacle_text(obstacle)
    return Decision(Verdict.UNKNOWN, claim, f"the least value of {name} is not found", reason)


class _Least:
    def __init__(
        self, claim: tree.Claim, name: str, combinations: list[Setting], beta: Fraction | None
    ) -> None:
        self.claim, self.name, self.combinations = claim, name, combinations
        self.beta = beta

    def decision(self) -> Decision:
        best: Fraction | None = None
        binding: tuple[Setting, Clause] | None = None
        clauses = []
        for setting in self.combinations:
            checkpoint()
            for clause in Clauses(with_setting(self.claim, setting), self.name):
                self._require_monotone(clause)
                clauses.append((setting, clause))
        for setting, clause in clauses:
            holds = Comparison("<" if clause.is_strict else "<=", clause.excess, ZERO)
            without_help = clause.claim(Comparison("<=", clause.factor, ZERO), holds)
            if (example := self._example(without_help)) is not None:
                how = f"as it fails on a case where the factor of {self.name} is 0"
                return self._no_value(self._refutation(setting, _LARGE, example), how)
        for setting, clause in clauses:
            try:
                supremum = self._supremum(clause, best)
            except _Unbounded:
                # A clause may be false on a case where the claim has already become undefined.
                at_large = with_setting(self.claim, {**setting, self.name: _LARGE})
                if (tried := attempt(at_large, None)).undefined or tried.reason:
                    raise _Open(tried.reason or UNDEFINED) from None
                return self._no_value(self._at(_LARGE), "though no one case refutes them all")
            if supremum != best:
                best, binding = supremum, (setting, clause)
        if best is None or binding is None:
            found = self._at(Fraction(0))
            summary = f"It is true for every value of {self.name}, so there is no least one."
            return replace(found, unbounded_below=True, summary=summary) if found else found
        return self._with_least(best, *binding)

    def _with_least(self, least: Fraction, setting: Setting, clause: Clause) -> Decision:
        name, value = self.name, number_text(least)
        monotone = f"It is monotone in {name}, whose factor is proved never to be negative."
        found = self._at(least)
        if found.verdict == Verdict.REFUTED:
            for step in (Fraction(1), _NEAR, _NEAR**5):  # Nothing may meet a premise further up.
                if (above := self._at(least + step)).verdict != Verdict.INAPPLICABLE:
                    break
            if not above:
                return above
            summary = (
                f"The claim is true for every {name} above {value}, which is not attained: it is "
                f"false there. {monotone} The proof below is for "
                f"{name} = {number_text(least + step)}."
            )
            return replace(_joined(above, found), least=least, attained=False, summary=summary)
        if found.verdict == Verdict.INAPPLICABLE:
            summary = f"It is never false for {name} = {value} or more."
            if self.beta is None:  # Under β the supremum may come from no case.
                summary += " It is false for every smaller value."
            return replace(found, summary=summary)
        if not found:
            return found
        is_slack = Comparison("<", clause.excess, times(least, clause.factor))
        try:
            tight = self._example(clause.claim(Comparison(">", clause.factor, ZERO), is_slack))
        except _Open:
            raise _Open(
                f"{name} = {value} is enough, but no case shows that it is needed"
            ) from None
        if tight is not None:
            below = self._refutation(setting, least - _NEAR, tight)
            remark = f"This case refutes every {name} below {value}."
        elif self.beta is None and (below := self._at(least - _NEAR)).verdict == Verdict.REFUTED:
            remark = f"Each {name} below {value} fails on some case, but no one case refutes all."
        else:
            raise _Open(f"{name} = {value} is enough, but no case shows that it is needed")
        return replace(
            _joined(found, below),
            least=least,
            attained=True,
            is_smallest=None,
            summary=f"The least value of {name} is {value}, and it is attained. {monotone}",
            remark=remark,
        )

    def _no_value(self, refuted: Decision, how: str) -> Decision:
        if refuted.verdict != Verdict.REFUTED:
            return refuted
        summary = f"No value of {self.name} works, {how}."
        return replace(refuted, summary=summary, attained=False, is_smallest=None, remark="")

    def _at(self, value: Fraction) -> Decision:
        combinations: list[Setting] = [{**s, self.name: value} for s in self.combinations]
        return Settling(self.claim, combinations, self.beta).decision()

    def _refutation(self, setting: Setting, value: Fraction, example: Example) -> Decision:
        # The clause may not mention every domain, and its case may leave the claim undefined.
        full = {**setting, self.name: value}
        sketch = example.sketch.with_domains(self.claim.domain_count)
        if not gives(with_setting(self.claim, full), Verdict.REFUTED)(sketch):
            raise _Open(UNDEFINED)
        return refutation(self.claim, full, Example(sketch))

    def _require_monotone(self, clause: Clause) -> None:
        if self._failure(clause.claim(Comparison(">=", clause.factor, ZERO)), self.beta):
            raise _Open(
                f"the claim is not shown to be monotone in {self.name}, since a greater value can "
                f"make it harder to meet. For a greatest constant, write -{self.name} in its place"
            )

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
            failure = self._failure(clause.claim(*bounds, Comparison("<=", gap, ZERO)), self.beta)
            if failure is None:
                return value
            value = self._greatest_ratio(failure)

    def _greatest_ratio(self, failure: Possible) -> Fraction:
        """Divide a branch's variables by the factor, which makes the ratio linear.

        Strict rows are taken as weak. The branch has a point, so that changes no supremum.
        """
        rows = [Constraint({("value", _FACTOR.name): 1}, "==", 1)]
        for terms, relation, bound in (*failure.model.atoms, *failure.search.facts):
            rows.append(
                Constraint({**terms, "scale": -bound}, "==" if relation == "==" else "<=", 0)
            )
        best = maximise({("value", _EXCESS.name): 1}, rows, free=FREE)
        if best.value is not None:
            return best.value
        if self.beta is not None:
            raise _Open(f"the triangle inequality proves the claim for no value of {self.name}")
        raise _Unbounded

    def _failure(self, claim: tree.Claim, beta: Fraction | None) -> Possible | None:
        """Return how the last condition could be false, or None with a checked proof."""
        event = Event("false", len(statements(claim)) - 1)
        outcome = decide(Goal(claim, event, beta))
        if isinstance(outcome, Exclusion):
            Checker(beta).check_event(claim, event, outcome)
            return None
        return outcome

    def _example(self, claim: tree.Claim) -> Example | None:
        """Return a case on which the last condition is false, or None if there is none."""
        if (failure := self._failure(claim, self.beta)) is None:
            return None
        serves = gives(claim, Verdict.REFUTED)
        failure = failure if self.beta is None else self._failure(claim, None)
        if failure and (example := simplest([failure], claim.domain_count, serves)):
            return example
        if hit := Hunt(claim, [{}], self.beta).run(Verdict.REFUTED):
            return Example(shrunk(hit[1], serves, merge_points=True))
        raise _Open(f"neither a proof for some value of {self.name} nor a counterexample was found")


def _joined(proved: Decision, refuted: Decision) -> Decision:
    """Return a proof at one value together with a counterexample at a smaller one."""
    return replace(refuted, verdict=proved.verdict, scope=proved.scope, proof=proved.proof)
