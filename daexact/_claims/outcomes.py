"""Running a claim's statements on a case, for every free hypothesis and every tie."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from daexact._claims import tree
from daexact._claims.evaluator import Bindings, Evaluator
from daexact._claims.shortcuts import Pieces, Slopes, union
from daexact._claims.tree import Claim, Statement, Variable
from daexact._verdicts.verdict import Verdict
from daexact.errors import InvalidInput, Undefined


class Outcome(NamedTuple):
    """A condition found true or false at some hypotheses, or a statement undefined at them."""

    statement: Statement
    bindings: Bindings
    truth: bool | None
    is_last: bool
    reason: str = ""


def verdict_on(evaluator: Evaluator, claim: Claim) -> Verdict:
    """Return a claim's verdict on one case, stopping at the first counterexample."""
    return decide(outcomes(evaluator, claim))


def decide(found: Iterable[Outcome]) -> Verdict:
    undefined = applies = False
    for outcome in found:
        if outcome.truth is False:
            return Verdict.REFUTED
        undefined |= outcome.truth is None
        applies |= outcome.is_last
    return Verdict.UNKNOWN if undefined else Verdict.HOLDS if applies else Verdict.INAPPLICABLE


def outcomes(evaluator: Evaluator, claim: Claim) -> Iterator[Outcome]:
    """Yield enough outcomes to include, for each condition, the one with the least slack."""
    if (needed := claim.domain_count) > (present := len(evaluator.case.domains)):
        raise InvalidInput(
            f"The claim speaks of domain {needed - 1}, but the case has only "
            + (f"domains 0 to {present - 1}." if present > 1 else "a target, domain 0.")
        )
    return _run(evaluator, claim.steps, {}, 1)


def _run(
    evaluator: Evaluator, steps: Sequence[Statement], bindings: Bindings, repeats: int
) -> Iterator[Outcome]:
    for position, step in enumerate(steps):
        is_last = position == len(steps) - 1
        try:
            variable = next((v for v in evaluator.variables(step) if v not in bindings), None)
            if variable is not None:
                rest = steps[position:]
                choices = _free_choices(evaluator, variable, rest, bindings, repeats)
            elif isinstance(step, tree.Pick):
                variable, rest = step.variable, steps[position + 1 :]
                choices = _tied_choices(evaluator, step, rest, bindings, repeats)
            elif isinstance(step, tree.Define):
                if isinstance(step.value, tree.Term):
                    evaluator.value(step.value, bindings)
                else:
                    evaluator.truth(step.value, bindings)
                continue
            else:
                truth = evaluator.truth(step.condition, bindings)
        except Undefined as reason:
            yield Outcome(step, bindings, None, is_last, str(reason))
            return
        if variable is not None:
            for inner in choices:
                yield from _run(evaluator, rest, inner, inner[variable].repeats)
            return
        if isinstance(step, tree.Require):
            yield Outcome(step, bindings, truth, is_last)
        if not truth:
            return


def _free_choices(
    evaluator: Evaluator,
    variable: Variable,
    rest: Sequence[Statement],
    bindings: Bindings,
    repeats: int,
) -> Iterator[Bindings]:
    extremes = None
    if evaluator.takes_shortcuts:
        slopes = Slopes(evaluator, variable, bindings)
        extremes = slopes.best_members(_threats(slopes, rest))
    return evaluator.bind(variable, bindings, repeats, extremes, len(extremes or ()))


def _tied_choices(
    evaluator: Evaluator,
    pick: tree.Pick,
    rest: Sequence[Statement],
    bindings: Bindings,
    repeats: int,
) -> Iterator[Bindings]:
    evaluator.value(pick.among, bindings)  # Raises if the objective is undefined.
    if (objective := evaluator.objective(pick.among, bindings)) is not None:
        slopes = Slopes(evaluator, pick.variable, bindings)
        if extremes := slopes.best_members(_threats(slopes, rest), first=objective):
            return evaluator.bind(pick.variable, bindings, repeats, extremes, len(extremes))
    return evaluator.bind(pick.variable, bindings, repeats, *evaluator.ties(pick.among, bindings))


def _threats(slopes: Slopes, rest: Sequence[Statement]) -> Pieces:
    """Return the pieces along which the variable comes nearest to breaking what follows."""
    groups: list[Pieces] = []
    for step in rest:
        used = set(slopes.evaluator.variables(step))
        if slopes.variable not in used:
            continue
        if not used <= {slopes.variable, *slopes.bindings}:
            return None
        match step:
            case tree.Require(condition):
                groups.append(slopes.of_condition(condition, truth=False))
            case tree.Define(_, value) if isinstance(value, tree.Term):
                groups.append(slopes.of_term(value, 1) or slopes.of_term(value, -1))
            case _:
                return None
    return union(groups or [[slopes.flat]])
