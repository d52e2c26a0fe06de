"""Clearing a denominator or a known indicator from a goal."""

from fractions import Fraction

from daexact._language import core
from daexact._language.core import ONE, ZERO, Bind, Expr, Op, op
from daexact.certificates.algebra import steps
from daexact.certificates.algebra.polynomials import Poly, combined, expression
from daexact.certificates.algebra.sorts import is_plain
from daexact.prover.algebra.facts import Fact
from daexact.prover.algebra.knowledge import Knowledge


def cleared(knowledge: Knowledge, goal: Fact, inverse: Op) -> steps.Shown | None:
    """Multiply a goal by a power of b, so that 1/b is gone from it, if b is shown positive."""
    under, normaliser = inverse.args[1], knowledge.kernel.normaliser
    if (sign := knowledge.shown(op("<", ZERO, under))) is None:
        return None
    base, most = normaliser.poly(under), max(term.count(inverse) for term in goal.poly)
    one = normaliser.times(base, {(inverse,): 1})
    kept: list[tuple[Fraction | int, Poly]] = []
    lost: list[tuple[Fraction | int, Poly]] = []
    for term, coefficient in goal.poly.items():
        power, rest = term.count(inverse), tuple(atom for atom in term if atom is not inverse)
        whole = normaliser.product([{rest: 1}, *[base] * (most - power)])
        kept.append((coefficient, whole))
        lost += [(coefficient, normaliser.product([whole, *[one] * n])) for n in range(power)]
    condition = op(goal.relation, ZERO, expression(combined(kept)))
    law = steps.Conjunct(steps.Axiom("inverse", (inverse,)), 0)
    is_one = steps.Conjunct(steps.Detached(law, sign.source), 0)
    if condition.value is not None or inverse.value is not None:
        return None
    summands = (
        steps.Summand(Fraction(1), (), (), ONE, (steps.Given(op("not", condition)),)),
        steps.Summand(Fraction(1), (), (), ONE, (goal.source, *[sign.source] * most)),
        steps.Summand(Fraction(1), (), (), expression(combined(lost)), (is_one,)),
    )
    return steps.Shown(condition, steps.Combination(summands))


def decided(knowledge: Knowledge, goal: Fact, indicator: Expr) -> steps.Shown | None:
    """Put 1 in a goal for the indicator of an `all` that is known, such as that kl is finite."""
    match indicator:
        case Op("if", (Bind("all") as test, core.ONE, core.ZERO)) if test in knowledge.sources:
            pass
        case _:
            return None
    rest = {term: coefficient for term, coefficient in goal.poly.items() if indicator not in term}
    cofactor: Poly = {
        tuple(atom for atom in term if atom is not indicator): coefficient
        for term, coefficient in goal.poly.items()
        if indicator in term
    }
    condition = op(goal.relation, ZERO, expression(combined([(1, rest), (1, cofactor)])))
    if condition.value is not None or not is_plain(test):
        return None
    holds = steps.Given(op("and", op("==", indicator, ONE), test))
    fails = steps.Given(op("and", op("==", indicator, ZERO), op("not", test)))
    summands = (
        steps.Summand(Fraction(1), (), (), ONE, (steps.Given(op("not", condition)),)),
        steps.Summand(Fraction(1), (), (), ONE, (goal.source,)),
        steps.Summand(Fraction(1), (), (), expression(cofactor), (steps.Conjunct(holds, 0),)),
    )
    absurd = steps.Cases(steps.Detached(knowledge.sources[test], steps.Conjunct(fails, 1)), ())
    cases = steps.Cases(
        steps.Axiom("attained", (indicator,)), (steps.Combination(summands), absurd)
    )
    return steps.Shown(condition, cases)
