"""Finding the few members of a class at which a term can be greatest.

A sum over the points that reads a binary member only at the point in hand is linear in that member.
A maximum of such linear pieces is greatest at a member that is best for one piece, and a class
finds that member without listing the others. These are only candidates: the evaluator still
computes every value at them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

from daexact._exact.vectors import Rationals
from daexact._language.core import ONE, Bind, Builtin, Expr, Op, Var, X, difference
from daexact._language.polynomial import linear_in

Pieces: TypeAlias = list[Rationals] | None
_MOST_PIECES = 256
_POINTWISE = {"at": (1, 1), "chance": (1, 1), "apart": (2, 2)}
"""The primitives that read functions at one point: how many, and where the point stands."""


@lru_cache(maxsize=4096)
def is_linear_sum(node: Bind, member: Var) -> bool:
    if node.reducer != "sum" or node.over != (X,):
        return False
    return all(_reads_only_at(part, member, node.variables[0]) for part in (node.body, node.filter))


def _reads_only_at(node: Expr, member: Var, x: Var) -> bool:
    if member not in node.free:
        return True
    if x not in node.free:
        return False
    parts = node.parts
    if isinstance(node, Op) and node.name in _POINTWISE:
        count, place = _POINTWISE[node.name]
        if node.args[place] is x:
            parts = parts[count:]
            for function in node.args[:count]:
                match function:
                    case Op("rule", (Bind(variables=(z,), body=body),)):
                        if not _reads_only_at(body, member, z):
                            return False
    return all(_reads_only_at(part, member, x) for part in parts)


class Slopes(NamedTuple):
    """Reads expressions as functions of one member.

    `of_sum` gives a linear sum's slopes, and `fixed` the value of what does not depend on the
    member. Either may give None, if that is not rational or is not yet settled.
    """

    member: Var
    flat: Rationals
    of_sum: Callable[[Bind | Builtin], Rationals | None]
    fixed: Callable[[Expr], Any]

    def of_number(self, node: Expr, sign: int) -> Pieces:
        """Return the slopes of linear pieces whose maximum is sign·node, up to constants."""
        if (terms := linear_in(node, self.member)) is None or not self._has_finite_factors(node):
            return None
        sums = [self.flat]
        for atom, coefficient in terms.items():
            if atom is ONE:
                continue
            if not isinstance(factor := self.fixed(coefficient), Fraction):
                return None
            pieces = self._of_atom(atom, sign if factor > 0 else -sign) if factor else [self.flat]
            if pieces is None or len(sums) * len(pieces) > _MOST_PIECES:
                return None
            scaled = pieces if abs(factor) == 1 else [piece * abs(factor) for piece in pieces]
            sums = [piece if old is self.flat else old + piece for old in sums for piece in scaled]
        return sums

    def _has_finite_factors(self, node: Expr) -> bool:
        """Say whether multiplying out is sound: inf*(a - b) is not inf*a - inf*b."""
        if self.member not in node.free or "inf" not in node.uses:
            return True
        if isinstance(node, Op) and node.name in ("*", "/"):
            factors = (a for a in node.args if self.member not in a.free and "inf" in a.uses)
            if any(isinstance(self.fixed(factor), float | None) for factor in factors):
                return False
        return all(map(self._has_finite_factors, node.parts))

    def _of_atom(self, atom: Expr, sign: int) -> Pieces:
        match atom:
            case Builtin("risk") if (slopes := self.of_sum(atom)) is not None:
                return [slopes * sign]
            case Builtin(body=body):
                return self.of_number(body, sign)
            case Bind() if is_linear_sum(atom, self.member):
                return None if (slopes := self.of_sum(atom)) is None else [slopes * sign]
            case Op("abs", (inner,)) if sign > 0:
                return _union(self.of_number(inner, side) for side in (1, -1))
            case Op(name, arguments) if name == ("max" if sign > 0 else "min"):
                return _union(self.of_number(argument, sign) for argument in arguments)
        return None

    def of_condition(self, node: Expr, *, truth: bool) -> Pieces:
        """Return pieces whose best members include one with this truth value, if any has it."""
        if self.member not in node.free:
            return [self.flat]
        match node:
            case Builtin(body=inner) | Op("guard", (inner,)):
                return self.of_condition(inner, truth=truth)
            case Op("not", (inner,)):
                return self.of_condition(inner, truth=not truth)
            case Op("<" | "<=", (left, right)):
                return self.of_number(difference(left, right), -1 if truth else 1)
            case Op("==", (left, right)) if not truth:
                return _union(self.of_number(difference(left, right), sign) for sign in (1, -1))
            case Op("and" | "or" as kind, parts):
                varying = [part for part in parts if self.member in part.free]
                if (kind == "or") == truth or len(varying) == 1:
                    pieces = _union(self.of_condition(part, truth=truth) for part in varying)
                    if pieces is not None:
                        return pieces
                if any(self.fixed(p) is (kind == "or") for p in parts if p not in varying):
                    return [self.flat]  # The rest decides it, whatever the member.
        return None

    def is_same_for_all(self, condition: Expr) -> bool:
        """Say whether a condition is seen not to depend on the member, though it names it."""
        pieces = self.of_condition(condition, truth=False)
        return pieces is not None and all(piece is self.flat for piece in pieces)


def _union(groups: Iterable[Pieces]) -> Pieces:
    """Join groups of pieces, or return None if any is None or they are too many."""
    joined: list[Rationals] = []
    for group in groups:
        if group is None or len(joined) + len(group) > _MOST_PIECES:
            return None
        joined += group
    return joined
