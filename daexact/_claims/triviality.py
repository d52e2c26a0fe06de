"""Whether a bound that holds is too loose to mean anything."""

from dataclasses import replace
from fractions import Fraction

from daexact._claims import tree
from daexact._claims.builtins import constant_value
from daexact._claims.evaluator import Evaluator
from daexact._claims.outcomes import verdict_on
from daexact._claims.tree import Claim, Term
from daexact._exact.reals import enclosure
from daexact._model.case import Case
from daexact._verdicts.verdict import Verdict
from daexact.errors import TooLarge

_MIRRORED: dict[str, tree.Relation] = {"<": ">", "<=": ">=", ">=": "<=", ">": "<"}


def is_trivial(evaluator: Evaluator, claim: Claim) -> bool:
    """Say whether the last condition's bound would hold for the worst value of its left side.

    The worst value is the extreme over all of H, where the claim singles out a hypothesis or
    bounds it in terms of itself. Otherwise it is the extreme that the loss allows.
    """
    *before, last = claim.steps
    bound = last.condition if isinstance(last, tree.Require) else None
    if not isinstance(bound, tree.Comparison) or bound.relation not in _MIRRORED:
        return False
    if constant_value(bound.left) is not None:
        bound = tree.Comparison(_MIRRORED[bound.relation], bound.right, bound.left)
    is_upper = bound.relation in ("<", "<=")
    variables = evaluator.variables(bound.left)
    singled_out = {step.variable for step in before if isinstance(step, tree.Pick)}.union(
        evaluator.variables(bound.right),
        *(evaluator.variables(step) for step in before if isinstance(step, tree.Assume)),
    )
    worst: Term
    if singled_out.intersection(variables):
        worst = tree.Extremum("max" if is_upper else "min", variables, bound.left)
    elif (ends := _range(bound.left, _largest_loss(evaluator.case))) is not None:
        worst = tree.Number(ends[is_upper])
    else:
        return False
    weakened = replace(claim, statements=(*before, tree.Require(replace(bound, left=worst))))
    try:
        return verdict_on(evaluator, weakened) == Verdict.HOLDS
    except TooLarge:
        return False


def _largest_loss(case: Case) -> Fraction:
    if case.loss.is_zero_one:
        return Fraction(1)
    functions = [domain.labels for domain in case.domains if domain.labels is not None]
    if not case.family.is_binary:
        functions += [member.values for member in case.family.members()]
    values = [Fraction(0), Fraction(1)]
    values += [
        f[int(at)] for f in functions for at in (f.numerators.argmin(), f.numerators.argmax())
    ]
    return enclosure(case.loss.between(min(values), max(values))).high


def _range(term: Term, largest: Fraction) -> tuple[Fraction, Fraction] | None:
    """Return bounds that a term has on every case with this largest loss, if they are simple."""
    zero = Fraction(0)
    match term:
        case tree.Number(value):
            return value, value
        case tree.Risk() | tree.Excess() | tree.Divergence("disc"):
            return zero, largest
        case tree.Divergence(name):
            return zero, 2 * largest if name == "lambda_star" else Fraction(1)
        case tree.Named(_, inner) | tree.Extremum(_, _, inner):
            return _range(inner, largest)
    if not isinstance(term, tree.Sum | tree.Negative | tree.Operation | tree.Call):
        return None
    parts = [ends for part in tree.operands(term) if (ends := _range(part, largest)) is not None]
    if len(parts) < len(tree.operands(term)):
        return None
    lows, highs = zip(*parts, strict=True)
    match term:
        case tree.Sum():
            return sum(lows, zero), sum(highs, zero)
        case tree.Negative():
            return -highs[0], -lows[0]
        case tree.Call("abs"):
            return zero, max(-lows[0], highs[0])
        case tree.Call("min" | "max"):
            return min(lows), max(highs)
        case tree.Operation(symbol) if symbol == "*" or (symbol == "/" and lows[1] > 0):
            corners = [x * y if symbol == "*" else x / y for x in parts[0] for y in parts[1]]
            return min(corners), max(corners)
    return None
