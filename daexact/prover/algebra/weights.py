"""The linear programmes over columns, in which every term is a variable of its own."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import TypeAlias

import numpy as np

from daexact._exact.constraints import Constraint, Rational
from daexact._exact.linear import Programme, maximise
from daexact._language.core import Expr, const, op
from daexact.certificates.algebra import steps
from daexact.certificates.algebra.normal import Normaliser
from daexact.certificates.algebra.polynomials import Term
from daexact.prover.algebra.columns import Candidate

Point: TypeAlias = Mapping[Term, float]
TOLERANCE = 1e-7
_SLACK = "slack"


def usable(columns: Sequence[Candidate]) -> list[Candidate]:
    """Leave out each column with a term that no other can cancel."""
    kept = list(columns)
    while True:
        signs = {(t, c > 0) for column in kept for t, c in column.poly.items()}
        signs |= {
            (t, c < 0) for each in kept if each.relation == "==" for t, c in each.poly.items()
        }
        fewer = [k for k in kept if all((t, c < 0) in signs for t, c in k.poly.items() if t)]
        if len(fewer) == len(kept):
            return kept
        kept = fewer


def point_within(columns: Sequence[Candidate]) -> Point | None:
    """Return values for the terms that seem to meet every column, if there are any."""
    rows = [Constraint({_SLACK: 1}, "<=", 1)]
    for _, poly, relation in columns:
        terms: dict[object, Rational] = {t: -c for t, c in poly.items() if t}
        terms |= {_SLACK: 1} if relation == "<" else {}
        rows.append(Constraint(terms, "==" if relation == "==" else "<=", poly.get((), 0)))
    names = dict.fromkeys(term for column in columns for term in column.poly)
    found = Programme({_SLACK: 1}, rows, free=names).estimate()
    if found is None or found.get(_SLACK, 0) < TOLERANCE:
        return None
    return {term: found.get(term, 0.0) for term in names} | {(): 1.0}


def combination(columns: Sequence[Candidate]) -> steps.Combination | None:
    """Return exact weights that make a contradiction of few columns, if there are any."""
    signed = [(c, s) for c in columns for s in ((1, -1) if c.relation == "==" else (1,))]
    rows: dict[Term, dict[int, Rational]] = {(): {}}
    for place, (column, sign) in enumerate(signed):
        for term, coefficient in column.poly.items():
            rows.setdefault(term, {})[place] = sign * coefficient
    numbers = rows.pop(())
    margin = {at: (c.relation == "<") - numbers.get(at, 0) for at, (c, _) in enumerate(signed)}
    constraints = [Constraint(row, "==", 0) for row in rows.values()]
    constraints += [Constraint(numbers, "<=", 0), Constraint(margin, "==", 1)]
    costs = {at: -len(column.recipe.facts) - 3 for at, (column, _) in enumerate(signed)}
    if (best := maximise(costs, constraints)).status != "optimal":
        return None
    used = sorted(best.primal.items())
    return steps.Combination(tuple(signed[at][0].summand(w * signed[at][1]) for at, w in used))


def broken_squares(roots: Sequence[Term], point: Point, normaliser: Normaliser) -> Iterator[Expr]:
    """Yield sums of these terms, with small coefficients, whose squares are negative at a point."""

    def moment(first: Term, second: Term) -> float | None:
        return point.get(next(iter(normaliser.times({first: 1}, {second: 1}))))

    basis: list[Term] = []
    for root in [*roots, ()]:
        if all(moment(root, other) is not None for other in [root, *basis]):
            basis.append(root)
    for size in {len(basis), len(basis) - 1} - {0}:
        own = basis[:size]
        values, vectors = np.linalg.eigh(np.array([[moment(a, b) for a in own] for b in own]))
        if values[0] < -TOLERANCE:
            direction = vectors[:, 0] / np.abs(vectors[:, 0]).max()
            for grain in (1, 2, 3, 12):
                weights = (Fraction(float(each)).limit_denominator(grain) for each in direction)
                yield op("+", *(op("*", const(w), *t) for w, t in zip(weights, own, strict=True)))
