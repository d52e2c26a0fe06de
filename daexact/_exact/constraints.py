"""Linear constraints on rationals, and the checks that certify an answer. No solver is used."""

from collections.abc import Container, Hashable, Iterable, Mapping
from fractions import Fraction
from math import lcm
from typing import Any, Literal, NamedTuple, TypeAlias

Rational: TypeAlias = Fraction | int
Vector: TypeAlias = Mapping[Any, Rational]
"""A number for each of some keys. A key that is absent has 0."""


class Constraint(NamedTuple):
    """Σ terms[v]·v `relation` bound. Any hashable value can name a variable."""

    terms: Vector
    relation: Literal["<=", "<", "=="]
    bound: Rational


def magnitude(value: Rational) -> Rational:
    """Return the absolute value. Type checkers lose the type of abs() on a union."""
    return -value if value < 0 else value


def dot(terms: Vector, point: Vector) -> Rational:
    few, many = (terms, point) if len(terms) < len(point) else (point, terms)
    return sum(value * many[key] for key, value in few.items() if key in many)


def is_feasible(
    point: Vector, constraints: Iterable[Constraint], free: Container[Hashable] = ()
) -> bool:
    """Say whether a point meets every constraint, and is negative only in `free` variables."""
    if any(value < 0 and key not in free for key, value in point.items()):
        return False
    scale = lcm(*(value.denominator for value in point.values()))
    whole = {key: int(value * scale) for key, value in point.items() if value}
    for terms, relation, bound in constraints:
        slack = bound * scale - dot(terms, whole)
        if not (slack == 0 if relation == "==" else slack > 0 if relation == "<" else slack >= 0):
            return False
    return True


def consequence(weighted: Iterable[tuple[Rational, Constraint]]) -> Constraint | None:
    """Return a weighted sum of constraints, or None if an inequality has a negative weight."""
    used = [(weight, constraint) for weight, constraint in weighted if weight]
    if any(weight < 0 and constraint.relation != "==" for weight, constraint in used):
        return None
    # Whole weights keep most of the work out of Fraction, which is slow.
    scale = lcm(*(weight.denominator for weight, _ in used))
    sums: dict[Hashable, Rational] = {}
    for weight, constraint in used:
        whole = int(weight * scale)
        for key, value in constraint.terms.items():
            sums[key] = sums.get(key, 0) + whole * value
    return Constraint(
        {key: Fraction(value, scale) for key, value in sums.items() if value},
        "<" if any(constraint.relation == "<" for _, constraint in used) else "<=",
        sum(weight * constraint.bound for weight, constraint in used),
    )


def is_contradiction(
    weighted: Iterable[tuple[Rational, Constraint]], free: Container[Hashable] = ()
) -> bool:
    """Say whether a weighted sum makes something that cannot be negative less than 0.

    >>> is_contradiction([(1, Constraint({"x": 1}, "<", 1)), (1, Constraint({"x": -1}, "<=", -1))])
    True
    """
    total = consequence(weighted)
    if total is None or not _is_never_negative(total.terms, free):
        return False
    return total.bound < 0 or (total.bound == 0 and total.relation == "<")


def upper_bound(
    objective: Vector,
    weighted: Iterable[tuple[Rational, Constraint]],
    free: Container[Hashable] = (),
) -> Rational | None:
    """Return the bound on the objective that a weighted sum proves, if it proves one."""
    if (total := consequence(weighted)) is None:
        return None
    excess = dict(total.terms)
    for key, value in objective.items():
        excess[key] = excess.get(key, 0) - value
    return total.bound if _is_never_negative(excess, free) else None


def _is_never_negative(terms: Vector, free: Container[Hashable]) -> bool:
    return all(value == 0 or (value > 0 and key not in free) for key, value in terms.items())
