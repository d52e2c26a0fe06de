"""What the built-in names and operators mean. Every reader of a claim takes them from here."""

import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from daexact import limits
from daexact._budget import checkpoint
from daexact._claims.tree import (
    Call,
    Constant,
    Divergence,
    Excess,
    Extremum,
    Labeling,
    N,
    Named,
    Negative,
    Node,
    Number,
    Operation,
    Relation,
    Risk,
    Sum,
    Term,
    Variable,
    operands,
    rewrite,
)
from daexact._exact import reals
from daexact._exact.reals import Real

RELATIONS: Mapping[Relation, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}


def _product(left: Real, right: Real) -> Real:
    product = left * right
    if isinstance(product, Fraction):
        bits = max(abs(product.numerator), product.denominator).bit_length()
        limits.POWER_BITS.enforce(bits, "A product")
    return product


OPERATORS: Mapping[str, Callable[[Real, Real], Real]] = {
    "*": _product,
    "/": lambda left, right: _product(left, reals.inverse(right)),
    "**": reals.power,
}

FUNCTIONS: Mapping[str, Callable[..., Real]] = {
    "abs": abs,
    "min": min,
    "max": max,
    "sqrt": reals.sqrt,
    "log": reals.log,
    "exp": reals.exp,
}

# No claim can spell these names, so a definition never captures a user's variable.
_G, _G2 = Variable("g′", 1), Variable("g″", 1)


def definition(node: Excess | Divergence) -> Term:
    """Return a built-in in terms of risks. `tv` has no such form and is returned as it is."""
    if isinstance(node, Excess):
        labels = Labeling(node.domain)
        least = Extremum("min", (_G,), Risk(node.domain, _G, labels))
        return difference(Risk(node.domain, node.function, labels), least)
    i, j = node.first, node.second
    match node.name:
        case "lambda_star":
            return Extremum("min", (_G,), Sum((Risk(i, _G, Labeling(i)), Risk(j, _G, Labeling(j)))))
        case "dh":
            gap = difference(Risk(i, _G, Constant(0)), Risk(j, _G, Constant(0)))
            return Extremum("max", (_G,), Call("abs", (gap,)))
        case "hdh" | "disc":
            # hdh exists only for binary hypotheses, between which every loss is zero-one loss.
            gap = difference(Risk(i, _G, _G2), Risk(j, _G, _G2))
            return Extremum("max", (_G, _G2), Call("abs", (gap,)))
    return node


def written_out(node: N) -> N:
    """Replace every defined name and every built-in but `tv` by its definition."""

    def change(part: Node) -> Node:
        if isinstance(part, Named):
            return part.value
        return definition(part) if isinstance(part, Excess | Divergence) else part

    return rewrite(node, change)


def difference(left: Term, right: Term) -> Sum:
    return Sum((left, Negative(right)))


def constant_value(term: Term) -> Real | None:
    """Return the value of a term made of numbers alone, else None. It may raise `Undefined`."""
    if isinstance(term, Number):
        return term.value
    if not isinstance(term, Named | Sum | Negative | Operation | Call):
        return None
    parts = []
    for child in operands(term):
        if (value := constant_value(child)) is None:
            return None
        parts.append(value)
    return combine(term, parts)


def combine(term: Named | Sum | Negative | Operation | Call, parts: list[Real]) -> Real:
    """Return the value of an arithmetic node, given the values of its children."""
    checkpoint()
    match term:
        case Named():
            return parts[0]
        case Sum():
            return reals.total(parts)
        case Negative():
            return -parts[0]
        case Operation(symbol):
            return OPERATORS[symbol](*parts)
        case Call(function):
            return FUNCTIONS[function](*parts)
