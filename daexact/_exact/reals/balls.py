"""Enclosing formulas in python-flint's balls, each of which is certain to hold its value."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from threading import RLock

from flint import arb, ctx, fmpq

from daexact import limits
from daexact._budget import checkpoint
from daexact._exact.reals.formulas import HALF, Atom, Form, Series, inside_out

PRECISIONS = (128, 512, limits.PRECISION.most)
_DIGITS = 30
_ROWS_PER_CHECKPOINT = 1024

_lock = RLock()
if hasattr(os, "register_at_fork"):  # Windows has no fork.
    # A fork waits for the lock, so the child starts with it free and the precision put back.
    os.register_at_fork(
        before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
    )


@contextmanager
def precision(bits: int) -> Iterator[None]:
    """Set flint's precision, which the whole process shares, and put it back afterwards."""
    with _lock:
        found = ctx.prec
        try:
            ctx.prec = bits
            yield
        finally:
            ctx.prec = found


def cost(bits: int) -> int:
    """Return about how many microseconds a logarithm takes."""
    return int((bits / PRECISIONS[0]) ** 1.5)


def rational(value: Fraction) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def raised(base: arb, exponent: Fraction) -> arb:
    if exponent.denominator == 1:
        return base**exponent.numerator
    return base.sqrt() if exponent == HALF else base ** arb(rational(exponent))


def side(ball: arb) -> int | None:
    """Return the sign that every number in the ball has, if there is one."""
    return 1 if ball > 0 else -1 if ball < 0 else 0 if ball.is_zero() else None


def ends(ball: arb) -> tuple[Fraction, Fraction]:
    """Return decimals around a finite ball."""
    middle, radius, exponent = map(int, ball.mid_rad_10exp(_DIGITS))
    places = limits.POWER_BITS.most // 3
    if exponent < -places - 2 * _DIGITS:
        tiny = Fraction(1, 10**places)
        return -tiny * (middle < radius), tiny * (middle > -radius)
    limits.POWER_BITS.enforce(3 * exponent, "A product")
    unit = Fraction(10) ** exponent
    return (middle - radius) * unit, (middle + radius) * unit


def enclose(form: Form, bits: int) -> arb:
    """Return a ball around a form. It is infinite where an argument's ball meets a pole."""
    with precision(bits):
        for atom in inside_out(form.terms, lambda a: () if bits in a.balls else a.parts()):
            if bits not in atom.balls:
                checkpoint()
                atom.balls[bits] = _atom(atom, bits)
        return _form(form, bits)


def _form(form: Form, bits: int) -> arb:
    ball = arb(rational(form.constant))
    for atom, weight in form.terms.items():
        ball += atom.balls[bits] * weight.numerator / weight.denominator
    return ball


def _atom(atom: Atom, bits: int) -> arb:
    if atom.series:
        return _series(atom.series, atom.exponent)
    first = _form(atom.arguments[0], bits)
    match atom.operation:
        case "product":
            return first * _form(atom.arguments[1], bits)
        case "power":
            return raised(first, atom.exponent)
        case "log":
            return first.log()
        case "exp":
            return first.exp()
    return first


def _series(series: Series, exponent: Fraction) -> arb:
    power = arb(rational(exponent))
    function = arb.sqrt if exponent == HALF else (lambda x: x**power) if exponent else arb.log
    ball, scale = arb(0), arb(rational(series.scale))
    for row, ((top, bottom), weight) in enumerate(series.weights.items()):
        if not row % _ROWS_PER_CHECKPOINT:
            checkpoint()
        ball += function(scale * top / bottom) * weight
    return ball
