"""Finding the few members of a class at which a term can be greatest.

A risk is linear in a binary hypothesis. A term that is a maximum of such linear pieces is greatest
at a member that is best for one piece, and a class finds that member without listing the others.
These members are only candidates: the evaluator still computes every value at them.
"""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from typing import TYPE_CHECKING, TypeAlias

from daexact._claims import tree
from daexact._claims.builtins import difference
from daexact._claims.tree import Condition, Term, Variable
from daexact._exact.vectors import Rationals
from daexact.classes import Hypothesis
from daexact.errors import Undefined

if TYPE_CHECKING:
    from daexact._claims.evaluator import Bindings, Evaluator

Pieces: TypeAlias = list[Rationals] | None
_MOST_PIECES = 256
_FAILS_WHEN_GAP_IS = {"<": (1,), "<=": (1,), "==": (1, -1), ">=": (-1,), ">": (-1,)}
_HOLDS_WHEN_GAP_IS = {"<": (-1,), "<=": (-1,), "!=": (1, -1), ">=": (1,), ">": (1,)}


class Slopes:
    """Reads terms as functions of one variable, with the others bound."""

    def __init__(self, evaluator: Evaluator, variable: Variable, bindings: Bindings) -> None:
        self.evaluator = evaluator
        self.variable = variable
        self.bindings = bindings
        self.flat = Rationals.filled(len(evaluator.case.points), 0)

    def of_term(self, term: Term, sign: int) -> Pieces:
        """Return the slopes of linear pieces whose maximum is sign·term, or None.

        A term that has such pieces is defined either for every member or for none.
        """
        try:
            return self._pieces(term, sign)
        except Undefined:  # A part that does not vary is undefined, so any one member shows it.
            return [self.flat]

    def of_condition(self, condition: Condition, *, truth: bool) -> Pieces:
        """Return pieces whose best members include one with this truth value, if any has it."""
        if not isinstance(condition, tree.Comparison):
            return None
        signs = (_HOLDS_WHEN_GAP_IS if truth else _FAILS_WHEN_GAP_IS).get(condition.relation)
        gap = difference(condition.left, condition.right)
        return None if signs is None else union(self.of_term(gap, sign) for sign in signs)

    def deciding(self, node: tree.Extremum | tree.Quantifier) -> list[Hypothesis] | None:
        """Return members that are enough to evaluate an unfiltered min, max, all or any."""
        if isinstance(node, tree.Extremum):
            return self.best_members(self.of_term(node.body, 1 if node.kind == "max" else -1))
        return self.best_members(self.of_condition(node.body, truth=node.kind == "any"))

    def best_members(
        self, pieces: Pieces, first: Rationals | None = None
    ) -> list[Hypothesis] | None:
        """Return a best member for each piece; with `first`, among those that are best for it."""
        if pieces is None:
            return None
        members = []
        for piece in pieces:
            weights = Rationals(piece.numerators)
            if first is not None:
                # One unit of `first` then outweighs any difference that the piece can make.
                weights += Rationals(first.numerators) * (abs(weights).sum() + 1)
            members.append(self.evaluator.case.family.best(weights.numerators)[1])
        return members

    def _varies(self, term: Term) -> bool:
        if isinstance(term, tree.Sum | tree.Negative):  # Often temporary, so not worth caching.
            return any(map(self._varies, tree.operands(term)))
        return self.variable in self.evaluator.variables(term)

    def _pieces(self, term: Term, sign: int) -> Pieces:
        if not self._varies(term):
            return [self.flat]
        match term:
            case tree.Risk(_, first, second) if first == second:
                return [self.flat]
            case tree.Risk():
                slopes = self.evaluator.slopes(term, self.variable, self.bindings)
                return None if slopes is None else [slopes * sign]
            case tree.Excess():
                return self._pieces(self.evaluator.defined(term), sign)
            case tree.Named(_, value):
                return self._pieces(value, sign)
            case tree.Negative(inner):
                return self._pieces(inner, -sign)
            case tree.Sum(terms):
                sums = [self.flat]
                for part in filter(self._varies, terms):
                    pieces = self._pieces(part, sign)
                    if pieces is None or len(sums) * len(pieces) > _MOST_PIECES:
                        return None
                    sums = [before + piece for before in sums for piece in pieces]
                return sums
            case tree.Operation("*", factor, inner) if not self._varies(factor):
                return self._scaled(inner, sign, factor, invert=False)
            case tree.Operation("*" | "/" as symbol, inner, factor) if not self._varies(factor):
                return self._scaled(inner, sign, factor, invert=symbol == "/")
            case tree.Call("abs", (inner,)) if sign > 0:
                return union(self._pieces(inner, side) for side in (1, -1))
            case tree.Call(name, arguments) if name == ("max" if sign > 0 else "min"):
                return union(self._pieces(argument, sign) for argument in arguments)
        return None

    def _scaled(self, term: Term, sign: int, by: Term, *, invert: bool) -> Pieces:
        factor = self.evaluator.value(by, self.bindings)
        if not isinstance(factor, Fraction):
            return None
        pieces = self._pieces(term, -sign if factor < 0 else sign)
        size = abs(1 / factor if invert and factor else factor)
        return None if pieces is None else [piece * size for piece in pieces]


def union(groups: Iterable[Pieces]) -> Pieces:
    """Join groups of pieces, or return None if any is None or they are too many."""
    joined: list[Rationals] = []
    for group in groups:
        if group is None or len(joined) + len(group) > _MOST_PIECES:
            return None
        joined += group
    return joined
