"""What a claim asks of each sample: whether it fails, is undefined, or needs some constant."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from daexact._check.choices import Held
from daexact._check.evaluator import Evaluator
from daexact._check.loops import Plan, plan_for
from daexact._check.readings import ARITHMETIC
from daexact._exact import arrays
from daexact._exact.arrays import Number, Truth
from daexact._exact.reals import Real, power, sign
from daexact._language.claim import Claim
from daexact._language.clauses import Clause, MayBeInfinite, NotMonotone, clauses_of
from daexact._language.core import FALSE, ONE, TRUE, ZERO, Expr, Sort, Var, op
from daexact._language.lower.terms import guard
from daexact._language.obligations import Change, Obligation, Premise
from daexact._language.printer import to_text
from daexact.errors import InvalidInput
from daexact.sampling.claims.needs import NOTHING, Need


class Bound(NamedTuple):
    """The constant's `power` must reach `excess.goal / factor` wherever the premises are met.

    The factor is above 0 there, and is the same for all the binders.
    """

    excess: Obligation
    factor: Expr
    power: Fraction
    is_strict: bool

    def need(self, ratio: Real) -> Need:
        if (side := sign(ratio)) < 0 or (side == 0 and not self.is_strict):
            return NOTHING
        return Need(False, power(ratio, 1 / self.power), self.is_strict)


class Reading(NamedTuple):
    """A question on one sample or, as arrays, on a block of them."""

    fails: Truth
    is_undefined: Truth
    ratios: Sequence[Number]
    """The greatest for each bound, or a negative number where its premises are not met."""


@dataclass(frozen=True, eq=False)
class Question:
    """No constant helps where a condition fails, and the claim has no value where a guard does."""

    conditions: Sequence[Obligation]
    guards: Sequence[Obligation]
    bounds: Sequence[Bound]
    reach: Obligation
    has_premises_first: bool
    """Whether every premise comes before every condition."""

    @classmethod
    def of(cls, claim: Claim, least: str | None) -> Question:
        own = [each for each in claim.obligations if not each.is_guard]
        is_ordered = all(len(each.premises) >= len(claim.reach.premises) for each in own)
        if least is None:
            guards = [each for each in claim.obligations if each.is_guard]
            return cls(own, guards, [], claim.reach, is_ordered)
        try:
            found = clauses_of(claim, least)
        except MayBeInfinite as reason:
            raise InvalidInput(
                f"--least {least}: {to_text(reason.statement)} has a term that may be infinite, as "
                "kl, chi2 and renyi may. Write a number in its place, or try values with "
                f"--set {least}=0:2:1/10."
            ) from None
        except NotMonotone as reason:
            raise InvalidInput(
                f"--least {least}: the claim is not shown to get easier as {least} grows, "
                f"because of {to_text(reason.statement)}. Use {least}, or one power of it, as a "
                f"factor in inequalities, or try values with --set {least}=0:2:1/10."
            ) from None
        harder = f"a greater {least} makes the condition harder to meet"
        scaled = [clause for clause in found.clauses if clause.factor is not ZERO]
        signs = [c.obligation(guard(op("<=", ZERO, c.factor), harder)) for c in scaled]
        return cls(
            list(map(_unaided, found.clauses)),
            [*found.guards, *(each._replace(is_guard=True) for each in signs)],
            [*map(_bound, scaled), *_bounds_at_zero(claim, least)],
            found.reach,
            is_ordered,
        )

    def changed(self, change: Change) -> Question:
        """Apply a change to every expression, and leave out what is only there to be shown."""
        changed = self._mapped(lambda each: each._replace(sides=None).changed(change))
        bounds = [bound._replace(factor=change(bound.factor)) for bound in changed.bounds]
        return replace(changed, bounds=bounds)

    def without(self, picked: Var) -> Question:
        """Drop the premise that picks a member, so that the variable may be held at any."""

        def freed(each: Obligation) -> Obligation:
            kept = (p for p in each.premises if p.pick is None or p.pick.variable is not picked)
            return each._replace(premises=tuple(kept))

        return self._mapped(freed)

    def _mapped(self, change: Callable[[Obligation], Obligation]) -> Question:
        return replace(
            self,
            conditions=list(map(change, self.conditions)),
            guards=list(map(change, self.guards)),
            bounds=[bound._replace(excess=change(bound.excess)) for bound in self.bounds],
            reach=change(self.reach),
        )

    @cached_property
    def obligations(self) -> list[Obligation]:
        """Those that can fail, and each bound's excess."""
        tested = (each for each in (*self.conditions, *self.guards) if each.goal is not TRUE)
        return [*tested, *(bound.excess for bound in self.bounds), self.reach]

    @cached_property
    def expressions(self) -> list[Expr]:
        parts = (part for each in self.obligations for part in each.expressions)
        return list(dict.fromkeys([*parts, *(bound.factor for bound in self.bounds)]))

    def read(self, evaluator: Evaluator, held: Held) -> Reading:
        """It may raise `Undecided`."""
        fails, is_undefined = (
            _any_fails(evaluator, each, held) for each in (self.conditions, self.guards)
        )
        return Reading(fails, is_undefined, [_ratio(evaluator, each, held) for each in self.bounds])

    def need(self, *ratios: Real) -> Need:
        """Return what a sample needs, if no condition fails on it."""
        return max(map(Bound.need, self.bounds, ratios), default=NOTHING)

    def applies(self, evaluator: Evaluator, held: Held) -> bool:
        """Say whether any sample that is held meets the premises."""
        return _any_fails(evaluator, [self.reach], held) is not False


def _ratio(evaluator: Evaluator, bound: Bound, held: Held) -> Number:
    plan = _plan(bound.excess, held, "max")
    excess, is_met = evaluator.retrying(lambda: evaluator.reduced(plan, held))
    found = ARITHMETIC["/"](excess, evaluator.value(bound.factor, held))
    return arrays.where(is_met, found, Fraction(-1))  # type: ignore[no-any-return]


def _any_fails(evaluator: Evaluator, obligations: Sequence[Obligation], held: Held) -> Truth:
    def work() -> Truth:
        fails: Truth = False
        for each in obligations:
            # A goal that is true by itself needs no pass through the premises.
            if each.goal.free or not evaluator.of(each.goal, held):
                fails = arrays.either(fails, evaluator.reduced(_plan(each, held, "all"), held)[1])
        return fails

    return evaluator.retrying(work)


def _plan(obligation: Obligation, held: Collection[Var], reducer: str) -> Plan:
    used = frozenset[Var]().union(*(part.free for part in obligation.expressions))
    idle = (variable for variable in obligation.binders if variable not in used)
    return plan_for(obligation, frozenset(held).union(idle), reducer)


def _unaided(clause: Clause) -> Obligation:
    """Say that a clause is true wherever its factor is 0."""
    goal = op("<" if clause.is_strict else "<=", clause.excess, ZERO)
    if clause.factor is not ZERO:
        is_zero = op("==", clause.factor, ZERO)
        return clause.obligation(TRUE) if is_zero is FALSE else clause.obligation(is_zero, goal)
    if goal is FALSE and clause.context.premises:
        *others, last = clause.context.premises
        if last.pick is None:  # A class finds its worst member for a goal, and not for a premise.
            return clause.context._replace(premises=tuple(others), goal=op("not", last.condition))
    return clause.obligation(goal)


def _bound(clause: Clause) -> Bound:
    excess, factor = clause.excess, clause.factor
    is_positive = op("<", ZERO, factor)
    if not factor.free.isdisjoint(clause.context.binders):
        excess, factor = op("/", excess, factor), ONE
    return Bound(clause.obligation(is_positive, excess), factor, clause.power, clause.is_strict)


def _bounds_at_zero(claim: Claim, least: str) -> Iterator[Bound]:
    """Ask for a constant above 0 wherever the claim has no value at 0."""
    constant = Var(least, Sort.REAL, 0)
    guards = tuple(o for o in claim.obligations if o.is_guard and constant in o.goal.free)
    for each in replace(claim, obligations=guards).at({least: Fraction(0)}).obligations:
        premises = (*each.premises, Premise(op("not", each.goal), each.statement))
        yield Bound(each._replace(premises=premises, goal=ZERO), ONE, Fraction(1), True)
