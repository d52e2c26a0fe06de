"""Irrational numbers, kept as exact formulas and compared through rigorous enclosures."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any, Literal, TypeAlias

from daexact import limits
from daexact.errors import Undecided, Undefined

_PRECISIONS = (30, 120, 1200)
_SIMPLIFIED_BITS = 5_000
_Bounds: TypeAlias = tuple[Fraction, Fraction]
_Form: TypeAlias = tuple[Fraction, frozenset[tuple["_Atom", Fraction]]]


class Enclosure:
    """Two rationals with `low <= value <= high`."""

    def __init__(self, low: Fraction, high: Fraction) -> None:
        self._ends = (low, high)

    @property
    def low(self) -> Fraction:
        return self._ends[0]

    @property
    def high(self) -> Fraction:
        return self._ends[1]

    def __float__(self) -> float:
        return float((self.low + self.high) / 2)

    def __repr__(self) -> str:
        return f"Enclosure(low={self.low!r}, high={self.high!r})"


@dataclass(frozen=True)
class _Atom:
    """One irreducible term. Terms that are written alike cancel with no rounding."""

    operation: Literal["sqrt", "log", "exp", "inverse", "product"]
    arguments: tuple[_Form, ...]


class Irrational(Enclosure):
    """A rational plus rational multiples of roots, logarithms and the like.

    It computes and compares like a Fraction. A comparison is right or raises `Undecided`.

    >>> sqrt(Fraction(8)) == 2 * sqrt(Fraction(2)), log(Fraction(3)) > 1
    (True, True)
    """

    def __init__(self, form: _Form) -> None:
        self.form = form

    @cached_property
    def _ends(self) -> _Bounds:  # type: ignore[override]
        for digits in _PRECISIONS:
            if (ends := _enclose(self.form, digits)) is not None:
                down, up = _contexts(digits)
                return Fraction(_rounded(ends[0], down)), Fraction(_rounded(ends[1], up))
        raise Undecided("a number is too near a pole to be enclosed")

    def __add__(self, other: Real | int) -> Real:
        return total([self, other])

    __radd__ = __add__

    def __neg__(self) -> Real:
        return self * -1

    def __sub__(self, other: Real | int) -> Real:
        return self + -other

    def __rsub__(self, other: Real | int) -> Real:
        return -self + other

    def __mul__(self, other: Real | int) -> Real:
        constant, terms = self.form
        if not isinstance(other, Irrational):
            scaled = frozenset((atom, weight * other) for atom, weight in terms)
            return Irrational((constant * other, scaled)) if other else Fraction(0)
        if (left := _surd(self)) and (right := _surd(other)):
            return left[0] * right[0] * sqrt(left[1] * right[1])
        return _apply("product", self, other)

    __rmul__ = __mul__

    def __truediv__(self, other: Real | int) -> Real:
        return self * inverse(other)

    def __rtruediv__(self, other: Real | int) -> Real:
        return inverse(self) * other

    def __abs__(self) -> Real:
        return self * sign(self)

    def __bool__(self) -> bool:
        return sign(self) != 0

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Irrational | Fraction | int):
            return NotImplemented
        return sign(self - other) == 0

    def __lt__(self, other: Real | int) -> bool:
        return sign(self - other) < 0

    def __le__(self, other: Real | int) -> bool:
        return sign(self - other) <= 0

    def __gt__(self, other: Real | int) -> bool:
        return sign(self - other) > 0

    def __ge__(self, other: Real | int) -> bool:
        return sign(self - other) >= 0


Real: TypeAlias = Fraction | Irrational


def total(values: Iterable[Real | int]) -> Real:
    """Add numbers, in time linear in how many there are."""
    constant = Fraction(0)
    weights: dict[_Atom, Fraction] = {}
    for value in values:
        if isinstance(value, Irrational):
            constant += value.form[0]
            for atom, weight in value.form[1]:
                weights[atom] = weights.get(atom, 0) + weight
        else:
            constant += value
    terms = frozenset(term for term in weights.items() if term[1])
    return Irrational((constant, terms)) if terms else constant


def sign(value: Real | int) -> int:
    """Return -1, 0 or 1, or raise `Undecided`."""
    if not isinstance(value, Irrational):
        return (value > 0) - (value < 0)
    for digits in _PRECISIONS:
        if (ends := _enclose(value.form, digits)) is not None and (ends[0] > 0 or ends[1] < 0):
            return 1 if ends[0] > 0 else -1
    if _is_small(value.form) and _simplifies_to_zero(value.form):
        return 0
    raise Undecided(
        f"two irrational numbers agree to {_PRECISIONS[-1]} digits, "
        "and simplification does not show them equal"
    )


def inverse(value: Real | int) -> Real:
    if sign(value) == 0:
        raise Undefined("a divisor is zero")
    if not isinstance(value, Irrational):
        return 1 / Fraction(value)
    if surd := _surd(value):
        return value * (1 / (surd[0] ** 2 * surd[1]))
    return _apply("inverse", value)


def sqrt(value: Real) -> Real:
    if (side := sign(value)) < 0:
        raise Undefined("sqrt is given a negative number")
    if side == 0:
        return Fraction(0)
    if isinstance(value, Irrational):
        return _apply("sqrt", value)
    outside, inside = Fraction(1, value.denominator), value.numerator * value.denominator
    # Taking out small squares lets most equal sums of roots cancel without SymPy.
    for prime in (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31):
        while inside % prime**2 == 0:
            outside, inside = outside * prime, inside // prime**2
    root = math.isqrt(inside)
    return outside * (root if root**2 == inside else _apply("sqrt", Fraction(inside)))


def log(value: Real) -> Real:
    if sign(value) <= 0:
        raise Undefined("log is given a number that is not positive")
    return Fraction(0) if value == 1 else _apply("log", value)


def exp(value: Real) -> Real:
    limits.POWER_BITS.enforce(math.ceil(_reach(value) * Fraction(3, 2)), "An exponential")
    return _apply("exp", value) if isinstance(value, Irrational) or value else Fraction(1)


def power(base: Real, exponent: Real) -> Real:
    """Return base ** exponent. A negative base needs a whole exponent."""
    if isinstance(exponent, Fraction) and exponent.denominator == 1:
        return _whole_power(base, exponent.numerator)
    if (side := sign(base)) < 0:
        raise Undefined("a negative number is raised to a power that is not whole")
    if side == 0:
        return _whole_power(Fraction(0), sign(exponent))
    if isinstance(exponent, Fraction):
        if exponent.denominator == 2:
            return _whole_power(base, exponent.numerator // 2) * sqrt(base)
        if isinstance(base, Fraction) and (root := _rational_root(base, exponent.denominator)):
            return _whole_power(root, exponent.numerator)
    return exp(exponent * log(base))


def enclosure(value: Real) -> Enclosure:
    """Return bounds on any number; for a rational they are equal."""
    return value if isinstance(value, Irrational) else Enclosure(value, value)


def to_sympy(value: Real) -> Any:
    """Return the number as an exact SymPy expression."""
    import sympy

    if isinstance(value, Fraction):
        return sympy.Rational(value.numerator, value.denominator)
    functions = {"inverse": lambda x: 1 / x, "product": sympy.Mul}
    terms = [to_sympy(value.form[0])]
    for atom, weight in value.form[1]:
        function = functions.get(atom.operation) or getattr(sympy, atom.operation)
        terms.append(
            to_sympy(weight) * function(*(to_sympy(Irrational(a)) for a in atom.arguments))
        )
    return sympy.Add(*terms)


def _apply(operation: Any, *arguments: Real) -> Irrational:
    forms = tuple(a.form if isinstance(a, Irrational) else (a, frozenset()) for a in arguments)
    return Irrational((Fraction(0), frozenset({(_Atom(operation, forms), Fraction(1))})))


def _surd(value: Irrational) -> tuple[Fraction, Fraction] | None:
    """Return (a, b) if the value is a·√b with both rational."""
    constant, terms = value.form
    if constant or len(terms) != 1:
        return None
    [(atom, weight)] = terms
    inside, more = atom.arguments[0]
    return (weight, inside) if atom.operation == "sqrt" and not more else None


def _reach(value: Real) -> Fraction:
    bounds = enclosure(value)
    return max(-bounds.low, bounds.high)


def _whole_power(base: Real, exponent: int) -> Real:
    if exponent < 0:
        return _whole_power(inverse(base), -exponent)
    size = _reach(base)
    bits = (max(size.numerator, size.denominator) - 1).bit_length()
    limits.POWER_BITS.enforce(bits * exponent, "A power")
    if isinstance(base, Fraction) or exponent == 0:
        return base**exponent if isinstance(base, Fraction) else Fraction(1)
    half = _whole_power(base, exponent // 2)
    return half * half * base if exponent % 2 else half * half


def _rational_root(value: Fraction, degree: int) -> Fraction | None:
    roots = []
    for whole in (value.numerator, value.denominator):
        if whole > 1 and degree >= whole.bit_length():
            return None
        root = 1 << -(-whole.bit_length() // degree) if whole > 1 else 1
        # Newton's method from above falls to the floor of the root, and stops there.
        while (lower := ((degree - 1) * root + whole // root ** (degree - 1)) // degree) < root:
            root = lower
        if root**degree != whole:
            return None
        roots.append(root)
    return Fraction(*roots)


@lru_cache(maxsize=1024)
def _simplifies_to_zero(form: _Form) -> bool:
    import sympy

    expression = sympy.expand(to_sympy(Irrational(form)))
    return bool(expression == 0 or sympy.simplify(sympy.sqrtdenest(expression)) == 0)


def _is_small(form: _Form) -> bool:
    """Say whether a formula is short enough for SymPy, which cannot be given a time limit."""
    pending, bits = [form], 0
    while pending and bits <= _SIMPLIFIED_BITS:
        constant, terms = pending.pop()
        for number in (constant, *(weight for _, weight in terms)):
            bits += 16 + number.numerator.bit_length() + number.denominator.bit_length()
        pending += [argument for atom, _ in terms for argument in atom.arguments]
    return bits <= _SIMPLIFIED_BITS


def _enclose(form: _Form, digits: int) -> _Bounds | None:
    """Bound a number, or return None if at this precision an argument straddles a pole."""
    low = high = form[0]
    for atom, weight in form[1]:
        if (ends := _enclose_atom(atom, digits)) is None:
            return None
        low += weight * ends[weight < 0]
        high += weight * ends[weight > 0]
    return low, high


@lru_cache(maxsize=65536)
def _enclose_atom(atom: _Atom, digits: int) -> _Bounds | None:
    arguments = [ends for form in atom.arguments if (ends := _enclose(form, digits)) is not None]
    if len(arguments) < len(atom.arguments):
        return None
    low, high = arguments[0]
    down, up = _contexts(digits)
    if atom.operation in ("product", "inverse"):
        if atom.operation == "inverse" and low <= 0 <= high:
            return None
        corners = [1 / low, 1 / high] if len(arguments) == 1 else [
            x * y for x in arguments[0] for y in arguments[1]
        ]  # fmt: skip
        return Fraction(_rounded(min(corners), down)), Fraction(_rounded(max(corners), up))
    if atom.operation != "exp" and low <= 0:
        return None
    function = {"sqrt": down.sqrt, "log": down.ln, "exp": down.exp}[atom.operation]
    # These three rise, and `decimal` rounds them correctly, so one step outward encloses them.
    below, above = function(_rounded(low, down)), function(_rounded(high, up))
    return (
        Fraction(down.next_minus(below) if below else 0),
        Fraction(up.next_plus(above) if above else 0),
    )


def _contexts(digits: int) -> tuple[Context, Context]:
    return (
        Context(digits, ROUND_FLOOR, MIN_EMIN, MAX_EMAX),
        Context(digits, ROUND_CEILING, MIN_EMIN, MAX_EMAX),
    )


def _rounded(value: Fraction, context: Context) -> Decimal:
    return context.divide(Decimal(value.numerator), Decimal(value.denominator))
