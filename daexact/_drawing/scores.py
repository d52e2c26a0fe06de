"""How near each case of a batch comes to failing an obligation."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from daexact._drawing.batches import Array, quotient
from daexact._drawing.estimates import Estimates
from daexact._drawing.pieces import Condition, pieces
from daexact._language import core
from daexact._language.core import ONE, ZERO, Bind, Builtin, Expr, Op, bind, op
from daexact._language.obligations import Obligation

_MOST_SCALES = 6
_LEAST_SHORTFALL = core.const(Fraction(1, 1000))
TEMPERS = np.array([(1e3, False), (1e3, True), (2, False), (10, True)])
"""What an unmet premise costs, and whether a bound that is just attained counts for nothing."""


class Aim(NamedTuple):
    """One way for a claim to fail. Each part is a table by the members and elements involved.

    The `excess` is positive where the goal is false. Measured against one of the goal's terms, its
    `scales`, it says how far that term's factor is from being too small.
    """

    is_met: Expr
    shortfall: Expr
    fails: Expr
    excess: Expr
    scales: Sequence[Expr]
    is_open: bool
    """Whether it takes a margin to fail, so that a failure outlasts a little rounding."""

    def failing(self, estimates: Estimates) -> Array:
        return _flat(estimates, self.is_met) & _flat(estimates, self.fails)

    def scores(self, estimates: Estimates, scale: Array, temper: Array) -> Array:
        """Score each case, at its worst members, by its own choice of a scale and a temper."""
        excess = _flat(estimates, self.excess)
        sizes = [abs(_flat(estimates, each)) for each in self.scales]
        size = np.choose(scale % len(sizes), sizes)
        cost, shuns_ties = TEMPERS[temper].T
        score: Array = quotient(excess, abs(excess) + size)
        score = np.where(score == score, score, np.sign(excess))
        score[(excess == 0) & ((size == 0) | (shuns_ties != 0))] = -1
        if not _flat(estimates, self.is_met).all():
            score = score - cost * np.nan_to_num(_flat(estimates, self.shortfall), nan=1)
        estimates.entries += 12 * score.size
        return np.fmax.reduce(score, axis=0, initial=-np.inf)


def _flat(estimates: Estimates, table: Expr) -> Array:
    return estimates.value(table).reshape(-1, estimates.batch.size)


def aims(obligation: Obligation, *, guarded: bool) -> Iterator[Aim]:
    """List an obligation's aims. Unless `guarded`, its premises are taken to have a value."""
    premises = [p.condition for p in obligation.premises if guarded or not p.is_guard]
    over = (core.H,) * len(obligation.binders)
    whole = Condition(obligation.goal, obligation.binders, over)
    for piece in [whole] if obligation.is_guard else pieces(whole):
        goal, tests = piece.body, [*premises, piece.test]
        if isinstance(goal, Op) and goal.name == "or" and goal.args:
            *others, goal = goal.args
            tests += (op("not", other) for other in others)
        match Condition(goal).comparison:
            case relation, left, right:
                excess, is_open = core.difference(left, right), relation != "<"
                excess = op("abs", excess) if relation == "==" else excess
                terms = [left, right, *_summands(left), *_summands(right)]
            case _:
                excess, is_open, terms = core.negative(_shortfall(op("not", goal))), False, []
        scales = [*dict.fromkeys(t for t in terms if t.value is None)][: _MOST_SCALES - 1]
        is_met = op("and", *tests)
        tables = map(piece.table, (is_met, _shortfall(is_met), op("not", goal), excess))
        is_met, shortfall, fails, excess = tables
        yield Aim(is_met, shortfall, fails, excess, [*map(piece.table, (*scales, ONE))], is_open)


def _summands(expr: Expr) -> Iterator[Expr]:
    """Yield the terms that are added up in it, those in a product's brackets too."""
    match expr:
        case Op("+", terms):
            for term in terms:
                yield from list(_summands(term)) or [term]
        case Op("*", factors):
            for factor in factors:
                yield from _summands(factor)


def _shortfall(condition: Expr) -> Expr:
    """Return a number that is 0 where a condition is true, and small where it nearly is."""
    match condition:
        case Op("and", parts):
            return op("+", *map(_shortfall, parts))
        case Op("or", parts) if parts:
            return op("min", *map(_shortfall, parts))
        case Op("not", (Op("and" | "or" as joiner, parts),)):
            other = "or" if joiner == "and" else "and"
            return _shortfall(op(other, *(op("not", part) for part in parts)))
        case Op("not", (Bind("all" | "any" as reducer, variables, over, body, test),)):
            other = "any" if reducer == "all" else "all"
            return _shortfall(bind(other, variables, over, op("not", body), test))
        case Bind("all", variables, over, body, test):
            return bind("sum", variables, over, _shortfall(body), test)
        case Bind("any", variables, over, body, test):
            return bind("min", variables, over, _shortfall(op("and", test, body)))
        case Builtin(body=body):
            return _shortfall(body)
        case Op("<" | "<=" | "==", (left, right)) if "inf" not in condition.uses:
            size = op("+", op("abs", left), op("abs", right))
            share = op("/", op("abs", core.difference(left, right)), size)
            return op("if", condition, ZERO, op("+", _LEAST_SHORTFALL, share))
    return op("if", condition, ZERO, ONE)
