"""Clearing a denominator from a goal."""

from fractions import Fraction

from daexact._language.core import ONE, ZERO, Op, op
from daexact.certificates.algebra import steps
from daexact.certificates.algebra.polynomials import Poly, combined, expression
from daexact.prover.algebra.knowledge import Fact, Knowledge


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
    law = steps.Conjunct(steps.Law("inverse", (inverse,)), 0)
    is_one = steps.Conjunct(steps.Detached(law, sign.source), 0)
    if condition.value is not None or inverse.value is not None:
        return None
    summands = (
        steps.Summand(Fraction(1), (), (), ONE, (steps.Given(op("not", condition)),)),
        steps.Summand(Fraction(1), (), (), ONE, (goal.source, *[sign.source] * most)),
        steps.Summand(Fraction(1), (), (), expression(combined(lost)), (is_one,)),
    )
    return steps.Shown(condition, steps.Combination(summands))
