"""Parsing a linear premise on the masses, such as P0 <= 2*P1."""

import ast
import re
from collections.abc import Callable, Iterator
from fractions import Fraction

from daexact import limits
from daexact._claims import tree
from daexact._claims.tree import MassRelation, Relation, Term
from daexact.errors import InvalidInput

MASS = re.compile(r"P(0|[1-9]\d{0,8})", re.ASCII)
_CONSTANT_PARTS = (
    tree.Number
    | tree.Parameter
    | tree.Named
    | tree.Sum
    | tree.Negative
    | tree.Operation
    | tree.Call
)
_LINEAR = "must be a sum of masses with constant factors, as in P0 <= 2*P1."


def mass_relation(
    relation: Relation,
    left: ast.expr,
    right: ast.expr,
    term: Callable[[ast.expr], Term],
    invalid: Callable[[ast.expr, str], InvalidInput],
) -> MassRelation:
    """Move everything to one side. `term` parses a number and `invalid` words a complaint."""

    def scaled(node: ast.expr, factor: Term, depth: int) -> Iterator[tuple[int, Term]]:
        limits.CLAIM_DEPTH.enforce(depth, "A premise on the masses")
        match node:
            case ast.Name(name) if mass := MASS.fullmatch(name):
                limits.DOMAINS.enforce(int(mass[1]) + 1, "The claim")
                yield int(mass[1]), factor
            case ast.Constant() if term(node) == tree.Number(Fraction(0)):
                return
            case ast.UnaryOp(ast.USub(), operand):
                yield from scaled(operand, tree.Negative(factor), depth + 1)
            case ast.BinOp(first, ast.Add() | ast.Sub() as sign, second):
                yield from scaled(first, factor, depth + 1)
                signed = tree.Negative(factor) if isinstance(sign, ast.Sub) else factor
                yield from scaled(second, signed, depth + 1)
            case ast.BinOp(first, ast.Mult(), second) if not mentions_mass(first):
                yield from scaled(second, times(factor, "*", first), depth + 1)
            case ast.BinOp(first, ast.Mult() | ast.Div() as by, second) if not mentions_mass(
                second
            ):
                symbol = "*" if isinstance(by, ast.Mult) else "/"
                yield from scaled(first, times(factor, symbol, second), depth + 1)
            case _:
                raise invalid(node, _LINEAR)

    def times(factor: Term, symbol: str, node: ast.expr) -> Term:
        number = term(node)
        if not all(isinstance(part, _CONSTANT_PARTS) for part in tree.walk(number)):
            raise invalid(node, f"is not a constant. A premise on the masses {_LINEAR}")
        if symbol == "/":
            return tree.Operation("/", factor, number)
        return number if factor == one else tree.Operation("*", factor, number)

    if relation not in ("<=", "==", ">="):
        raise invalid(left, f"is compared by {relation}, but masses take <=, == or >=.")
    one = tree.Number(Fraction(1))
    smaller, larger = (right, left) if relation == ">=" else (left, right)
    parts = [*scaled(smaller, one, 1)]
    parts += [(domain, tree.Negative(factor)) for domain, factor in scaled(larger, one, 1)]
    return MassRelation(
        "==" if relation == "==" else "<=",
        tuple(domain for domain, _ in parts),
        tuple(factor for _, factor in parts),
    )


def mentions_mass(node: ast.expr) -> bool:
    return any(isinstance(part, ast.Name) and MASS.fullmatch(part.id) for part in ast.walk(node))
