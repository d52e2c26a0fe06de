"""What must be so for a claim to be true. No back end runs statements: it reads these."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from daexact._language import tree
from daexact._language.core import TRUE, Expr, Var, conjuncts, op

Change: TypeAlias = Callable[[Expr], Expr]


class Pick(NamedTuple):
    """`variable` passes the filter, and its `objective` is the `least` of any member that does."""

    variable: Var
    objective: Expr
    filter: Expr
    least: Expr

    @property
    def condition(self) -> Expr:
        return op("and", self.filter, op("<=", self.objective, self.least))


class Premise(NamedTuple):
    """An assumption, a pick or, if `is_guard`, that a statement has a value."""

    condition: Expr
    statement: tree.Sentence
    pick: Pick | None = None
    is_guard: bool = False

    def changed(self, change: Change) -> Premise:
        if self.pick is None:
            condition = change(self.condition)
            return self if condition is self.condition else self._replace(condition=condition)
        pick = Pick(self.pick.variable, *map(change, self.pick[1:]))
        return self._replace(condition=pick.condition, pick=pick)


class Side(NamedTuple):
    """One side of a comparison, and its summands as they are written."""

    value: Expr
    summands: tuple[tuple[tree.Node, Expr], ...]

    def changed(self, change: Change) -> Side:
        return Side(change(self.value), tuple((node, change(v)) for node, v in self.summands))


class Sides(NamedTuple):
    relation: str
    left: Side
    right: Side


class Obligation(NamedTuple):
    """For all members in place of the `binders`, the premises imply the goal.

    The goal is a statement's condition or, if `is_guard`, that the statement has a value. A claim
    is refuted where the first kind fails, and undefined where the second does. `sides` is given
    where the condition compares two numbers.
    """

    statement: tree.Sentence
    binders: tuple[Var, ...]
    premises: tuple[Premise, ...]
    goal: Expr
    is_guard: bool = False
    sides: Sides | None = None

    def __hash__(self) -> int:
        """Leave out the trees, which are slow to hash."""
        return hash((self.goal, *(premise.condition for premise in self.premises)))

    def changed(self, change: Change) -> Obligation:
        """Apply a change to every expression, and drop the premises that then say nothing."""
        premises = (premise.changed(change) for premise in self.premises)
        sides = self.sides and Sides(self.sides[0], *(s.changed(change) for s in self.sides[1:]))
        return self._replace(
            premises=tuple(p for p in premises if p.pick or p.condition is not TRUE),
            goal=change(self.goal),
            sides=sides,
        )

    @property
    def tests(self) -> tuple[Expr, ...]:
        """The premises' conditions, with each conjunction taken apart."""
        parts = (part for premise in self.premises for part in conjuncts(premise.condition))
        return tuple(dict.fromkeys(parts))

    @property
    def picks(self) -> dict[Var, Pick]:
        return {p.pick.variable: p.pick for p in self.premises if p.pick is not None}

    @property
    def expressions(self) -> tuple[Expr, ...]:
        return (*self.tests, self.goal)
