"""Whether a bound that holds is too loose to mean anything."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple

from daexact._check.choices import Held
from daexact._check.evaluator import Evaluator
from daexact._check.outcomes import outcome
from daexact._exact.reals import enclosure
from daexact._language import core
from daexact._language.claim import Claim
from daexact._language.core import Bind, Builtin, Const, Expr, Op, Var
from daexact._language.fold import Fold, Unsupported
from daexact._language.universe import value_range
from daexact._model.case import Case
from daexact.errors import TooLarge

_ZERO, _ONE = Fraction(0), Fraction(1)


def is_trivial(evaluator: Evaluator, claim: Claim, held: Held) -> bool:
    """Say whether the last condition's bound would hold for the worst value of its left side.

    The worst value is the extreme over all of H, where the claim singles out a hypothesis or
    bounds it in terms of itself. Otherwise it is the extreme that the loss allows.
    """
    last = claim.obligations[-1]
    if last.sides is None or last.sides.relation in ("==", "!="):
        return False
    left, right = last.sides.left.value, last.sides.right.value
    relation, is_upper = last.sides.relation.replace(">", "<"), "<" in last.sides.relation
    if left.value is not None:
        left, right, is_upper = right, left, not is_upper
    members = [variable for variable in last.binders if variable in left.free]
    stated = (premise.condition.free for premise in last.premises if not premise.is_guard)
    try:
        if right.free.union(last.picks, *stated).isdisjoint(members):
            worst: Expr = Const(_Ranges(evaluator.case).of(left, {})[is_upper])
        else:
            worst = core.bind("max" if is_upper else "min", members, [core.H] * len(members), left)
        goal = core.op(relation, *((worst, right) if is_upper else (right, worst)))
        return outcome(evaluator, last._replace(goal=goal, sides=None), held) is None
    except (Unsupported, TooLarge):
        return False


class _Ends(NamedTuple):
    low: Fraction
    high: Fraction


def _product(x: _Ends, y: _Ends) -> _Ends:
    corners = [a * b for a in x for b in y]
    return _Ends(min(corners), max(corners))


def _quotient(x: _Ends, y: _Ends) -> _Ends:
    if y.low <= 0:
        raise Unsupported("/")
    return _product(x, _Ends(1 / y.high, 1 / y.low))


def _absolute(x: _Ends) -> _Ends:
    return _Ends(_ZERO, max(-x.low, x.high))


def _hull(*parts: _Ends) -> _Ends:
    return _Ends(min(part.low for part in parts), max(part.high for part in parts))


def _of_domains(ends: Callable[["_Ranges"], _Ends], count: int) -> Callable[..., Any]:
    """Declare a built-in's range, where its first arguments are domains' or samples' masses."""

    def read(ranges: _Ranges, node: Builtin, held: Mapping[Var, None]) -> _Ends:
        for masses in node.args[:count]:
            if core.domain_of(masses) is None and core.domain_of(masses, "drawn") is None:
                raise Unsupported(node.name)
        if any(
            isinstance(f, Op) and f.name == "rule" and core.constant_of(f) not in (0, 1)
            for f in node.args
        ):
            raise Unsupported(node.name)
        return ends(ranges)

    return read


class _Ranges(Fold[None]):
    """Bounds that a number has on every case with the same largest loss, if declared."""

    def __init__(self, case: Case) -> None:
        self.case = case
        self.operations = {
            "+": lambda *parts: _Ends(*(sum(ends, _ZERO) for ends in zip(*parts, strict=True))),
            "*": lambda *parts: reduce(_product, parts),
            "/": _quotient,
            "abs": _absolute,
            "min": _hull,
            "max": _hull,
        }
        self.forms = {
            "risk": _of_domains(_Ranges._losses, 1),
            "E": _of_domains(_Ranges._losses, 0),
            **dict.fromkeys(
                ("tv", "dh", "hdh", "hellinger"), _of_domains(lambda _: _Ends(_ZERO, _ONE), 2)
            ),
        }

    def _losses(self) -> _Ends:
        if self.case.label_set.count is not None:
            return _Ends(_ZERO, _ONE)
        low, high = value_range(self.case)
        return _Ends(
            _ZERO, enclosure(self.case.loss.between(min(low, _ZERO), max(high, _ONE))).high
        )

    def constant(self, value: Fraction) -> _Ends:
        return _Ends(value, value)

    def of(self, node: Expr, held: Mapping[Var, None]) -> Any:
        return super().of(node, dict.fromkeys(node.free))

    def loop(self, node: Bind, held: Mapping[Var, None]) -> Any:
        if node.reducer not in ("min", "max"):
            raise Unsupported(node.reducer)
        return self.of(node.body, held)
