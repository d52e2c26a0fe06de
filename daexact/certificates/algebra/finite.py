"""Writing a condition with primitives alone, and with no `inf`, which is no real number."""

from collections.abc import Mapping
from functools import cache, reduce
from typing import NamedTuple

from daexact._language.core import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    Bind,
    Builtin,
    Const,
    Expr,
    Op,
    bind,
    negative,
    op,
)
from daexact.certificates.linear_forms import Outside


class Parts(NamedTuple):
    """A number is inf if `up`, -inf if `down`, and otherwise `value`."""

    value: Expr
    up: Expr = FALSE
    down: Expr = FALSE

    @property
    def is_finite(self) -> Expr:
        return op("and", op("not", self.up), op("not", self.down))

    def __neg__(self) -> "Parts":
        return Parts(negative(self.value), self.down, self.up)


def finite(expr: Expr, truths: Mapping[str, bool]) -> Expr:
    """Return what equals an expression on each case where these primitives have these values."""
    return _value(parts_of_number(expr, truths))


def _value(parts: Parts) -> Expr:
    if parts.is_finite is not TRUE:
        raise Outside("a number that may be infinite is used where a proof needs a real one")
    return parts.value


def parts_of_number(expr: Expr, truths: Mapping[str, bool]) -> Parts:
    def plain(part: Expr) -> Expr:
        return _value(split(part))

    @cache
    def split(part: Expr) -> Parts:
        match part:
            case Builtin(body=inner) | Op("guard", (inner,)):
                return split(inner)
            case Op(name) if name in truths:
                return Parts(TRUE if truths[name] else FALSE)
            case Op("inf"):
                return Parts(ZERO, TRUE)
            case Op(name, args, datum):
                found = None
                if any(split(each).is_finite is not TRUE for each in args):
                    found = _extended(name, list(map(split, args)))
                return found or Parts(op(name, *map(plain, args), datum=datum))
            case Bind(reducer, variables, over, body, test):
                sets, test, own = list(map(plain, over)), plain(test), split(body)
                if reducer not in ("sum", "max") or own.down is not FALSE:
                    own = Parts(plain(body))
                value = bind(reducer, variables, sets, own.value, test)
                return Parts(value, bind("any", variables, sets, own.up, test))
        return Parts(part)

    return split(expr)


def _extended(name: str, args: list[Parts]) -> Parts | None:
    """Apply a primitive as `_exact.extended` does, where what has no value is 0."""
    values = [each.value for each in args]
    up, down = op("or", *(a.up for a in args)), op("or", *(a.down for a in args))
    match name, args:
        case "<=", (a, b):
            return Parts(_at_most(a, b))
        case "<", (a, b):
            return Parts(op("not", _at_most(b, a)))
        case "==", (a, b):
            same = op("and", a.is_finite, b.is_finite, op("==", *values))
            return Parts(op("or", op("and", a.up, b.up), op("and", a.down, b.down), same))
        case "if", (Parts(test), a, b):
            value = op("if", *values) if FALSE not in (a.is_finite, b.is_finite) else None
            ends = (_either(test, *pair) for pair in zip(a[1:], b[1:], strict=True))
            return Parts(value or (b if a.is_finite is FALSE else a).value, *ends)
        case "+", _:
            value = op("if", op("and", up, down), ZERO, op("+", *values))
            return Parts(value, op("and", up, op("not", down)), op("and", down, op("not", up)))
        case "*", _:
            return reduce(_times, args)
        case "/", (a, b):
            return _times(a, Parts(op("if", b.is_finite, op("/", ONE, b.value), ZERO)))
        case "abs", _:
            return Parts(op(name, *values), op("or", up, down))
        case "sqrt" | "log" | "exp", _:
            return Parts(op("if", down, ZERO, op(name, *values)), up)
        case "**", (_, Parts(Const(power)) as exponent) if power > 0 and exponent.is_finite is TRUE:
            if down is FALSE or power.denominator > 1:
                return Parts(op("if", down, ZERO, op(name, *values)), up)
        case "max", _:
            return reduce(_greater, args)
        case "min", _:
            return -reduce(_greater, [-each for each in args])
    return None


def _either(test: Expr, then: Expr, otherwise: Expr) -> Expr:
    return op("or", op("and", test, then), op("and", op("not", test), otherwise))


def _at_most(a: Parts, b: Parts) -> Expr:
    within = op("and", op("not", a.up), op("not", b.down), op("<=", a.value, b.value))
    return op("or", a.down, b.up, within)


def _times(a: Parts, b: Parts) -> Parts:
    def grows(one: Parts, other: Parts) -> Expr:
        is_positive = op("not", _at_most(other, Parts(ZERO)))
        is_negative = op("not", _at_most(Parts(ZERO), other))
        return op("or", op("and", one.up, is_positive), op("and", one.down, is_negative))

    up, down = op("or", grows(a, b), grows(b, a)), op("or", grows(-a, b), grows(b, -a))
    return Parts(op("*", a.value, b.value), up, down)


def _greater(a: Parts, b: Parts) -> Parts:
    value = op("if", a.down, b.value, op("if", b.down, a.value, op("max", a.value, b.value)))
    return Parts(value, op("or", a.up, b.up), op("and", a.down, b.down))
