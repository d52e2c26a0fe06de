"""Polynomials with rational coefficients, whose atoms are core expressions."""

from collections.abc import Iterable
from fractions import Fraction
from hashlib import blake2b
from typing import TypeAlias
from weakref import WeakKeyDictionary

from daexact._exact.constraints import Rational
from daexact._language.core import Expr, const, op

Term: TypeAlias = tuple[Expr, ...]
"""A product of atoms, in the order of their digests. A power is an atom repeated."""
Poly: TypeAlias = dict[Term, Rational]
"""It has no coefficient 0, and is never changed once it is made."""

_digests: WeakKeyDictionary[Expr, bytes] = WeakKeyDictionary()


def digest(expr: Expr) -> bytes:
    """Return a key to sort by that depends on an expression's structure, and not its address."""
    if (found := _digests.get(expr)) is None:
        fields = expr.__reduce__()[1]
        found = _digests[expr] = blake2b(b"|".join(map(_spelt, fields)), digest_size=12).digest()
    return found


def _spelt(field: object) -> bytes:
    if isinstance(field, tuple):
        return b",".join(map(_spelt, field))
    if isinstance(field, Fraction):
        return f"{field.numerator:x}/{field.denominator:x}".encode()
    return digest(field) if isinstance(field, Expr) else repr(field).encode()


def number(value: Rational) -> Poly:
    return {(): value.numerator if value.denominator == 1 else value} if value else {}


def combined(parts: Iterable[tuple[Rational, Poly]]) -> Poly:
    """Return a weighted sum."""
    found: Poly = {}
    for weight, part in parts:
        for term, coefficient in part.items():
            found[term] = found.get(term, 0) + weight * coefficient
    return {term: coefficient for term, coefficient in found.items() if coefficient}


def minus(first: Poly, second: Poly) -> Poly:
    return combined([(1, first), (-1, second)])


def constant(poly: Poly) -> Rational | None:
    return poly.get((), 0) if poly.keys() <= {()} else None


def expression(poly: Poly) -> Expr:
    return op("+", *(op("*", const(poly[term]), *term) for term in sorted(poly, key=_order)))


def monic(poly: Poly) -> tuple[Fraction, Poly]:
    """Return the leading coefficient of a polynomial that is not 0, and the rest."""
    lead = Fraction(poly[max(poly, key=_order)])
    return lead, combined([(1 / lead, poly)])


def _order(term: Term) -> tuple[int, list[bytes]]:
    return len(term), list(map(digest, term))
