"""Polynomials with rational exponents in positive numbers, under a limit on the work."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, TypeAlias

from flint import arb, fmpq

from daexact import limits
from daexact._budget import checkpoint
from daexact._exact.reals.balls import cost, precision, raised

_BITS_PER_STEP = 200


class GaveUp(Exception):
    """The normal form is too long or too deep, or needs a sign that no ball shows."""


@dataclass(frozen=True, eq=False)
class Generator:
    """A positive number: its argument ("sum"), or that argument's logarithm or exponential."""

    kind: Literal["sum", "log", "exp"]
    argument: Polynomial
    age: int
    """It is made only of older generators."""
    depth: int


Base: TypeAlias = int | Generator
Monomial: TypeAlias = frozenset[tuple[Base, Fraction]]
"""A product of powers. The exponent of an integer lies strictly between 0 and 1."""
Polynomial: TypeAlias = dict[Monomial, fmpq]
UNIT: Polynomial = {frozenset(): fmpq(1)}


def generators(polynomial: Polynomial) -> list[Generator]:
    """Return the generators that occur outside any argument, oldest first."""
    found = {base for monomial in polynomial for base, _ in monomial if isinstance(base, Generator)}
    return sorted(found, key=lambda generator: generator.age)


def by_exponent(polynomial: Polynomial, base: Base) -> dict[Fraction, Polynomial]:
    """Return the cofactor of each power of a base."""
    cofactors: dict[Fraction, Polynomial] = {}
    for monomial, coefficient in polynomial.items():
        exponent = dict(monomial).get(base, Fraction(0))
        cofactors.setdefault(exponent, {})[monomial - {(base, exponent)}] = coefficient
    return cofactors


class Ring:
    """Arithmetic on polynomials. A step is a few microseconds of it."""

    def __init__(self) -> None:
        self.steps_left = limits.NORMAL_FORM.most
        self._balls: dict[tuple[Base, Fraction | None, int], arb] = {}

    def spend(self, steps: int) -> None:
        checkpoint()
        self.steps_left -= steps
        if self.steps_left < 0:
            raise GaveUp

    def term(self, powers: Mapping[Base, Fraction], coefficient: fmpq | int = 1) -> Polynomial:
        """Return a product of powers, with the whole powers of integers in its coefficient."""
        kept, coefficient = [], fmpq(coefficient)
        for base, exponent in powers.items():
            if isinstance(base, int) and (whole := math.floor(exponent)):
                self.spend(abs(whole) * base.bit_length() // _BITS_PER_STEP)
                coefficient, exponent = coefficient * fmpq(base) ** whole, exponent - whole
            if exponent:
                kept.append((base, exponent))
        self.spend(1 + len(powers) + coefficient.height_bits() // _BITS_PER_STEP)
        return {frozenset(kept): coefficient}

    def combined(self, parts: Iterable[tuple[fmpq | int, Polynomial]]) -> Polynomial:
        """Return the sum of weight × polynomial."""
        result: Polynomial = {}
        for weight, part in parts:
            self.spend(1 + len(part) // 2)
            for monomial, coefficient in part.items():
                result[monomial] = result.get(monomial, 0) + coefficient * weight
        return {monomial: coefficient for monomial, coefficient in result.items() if coefficient}

    def total(self, *parts: Polynomial) -> Polynomial:
        return self.combined((1, part) for part in parts)

    def less(self, left: Polynomial, right: Polynomial) -> Polynomial:
        return self.combined([(1, left), (-1, right)])

    def times(self, left: Polynomial, right: Polynomial) -> Polynomial:
        if len(left) * len(right) > self.steps_left:
            raise GaveUp
        return self.combined((1, term) for term in self._products(left, right))

    def _products(self, left: Polynomial, right: Polynomial) -> Iterator[Polynomial]:
        for first, weight in left.items():
            for second, coefficient in right.items():
                powers = dict(first)
                for base, exponent in second:
                    powers[base] = powers[base] + exponent if base in powers else exponent
                yield self.term(powers, weight * coefficient)

    def whole_power(self, base: Polynomial, exponent: int) -> Polynomial:
        result = base if exponent else UNIT
        for bit in f"{exponent:b}"[1:]:
            result = self.times(result, result)
            if bit == "1":
                result = self.times(result, base)
        return result

    def expanded(self, polynomial: Polynomial) -> Polynomial:
        """Multiply out every whole positive power of a sum."""
        while whole := {
            base
            for monomial in polynomial
            for base, exponent in monomial
            if isinstance(base, Generator) and base.kind == "sum" and exponent >= 1
        }:
            polynomial = self.combined(
                (1, self._opened(monomial, coefficient, whole))
                for monomial, coefficient in polynomial.items()
            )
        return polynomial

    def _opened(self, monomial: Monomial, coefficient: fmpq, sums: set[Generator]) -> Polynomial:
        powers = dict(monomial)
        opened = [b for b, e in monomial if isinstance(b, Generator) and b in sums and e >= 1]
        if not opened:
            return {monomial: coefficient}
        youngest = max(opened, key=lambda generator: generator.age)
        whole, powers[youngest] = divmod(powers[youngest], 1)
        return self.times(
            self.term(powers, coefficient), self.whole_power(youngest.argument, whole)
        )

    def ball(self, polynomial: Polynomial, bits: int) -> arb:
        self.spend(len(polynomial) * (1 + cost(bits) // 100))
        with precision(bits):
            ball = arb(0)
            for monomial, coefficient in polynomial.items():
                # A set's order varies from run to run, and rounding would follow it.
                factors = [self._power(*factor, bits) for factor in sorted(monomial, key=_order)]
                ball += math.prod(factors, start=arb(coefficient))
            return ball

    def _power(self, base: Base, exponent: Fraction | None, bits: int) -> arb:
        """Enclose a power of a base or, with no exponent, the base."""
        if (ball := self._balls.get((base, exponent, bits))) is None:
            self.spend(1 + cost(bits) // 8)
            if exponent is not None:
                ball = raised(self._power(base, None, bits), exponent)
            elif isinstance(base, int):
                ball = arb(base)
            else:
                ball = self.ball(base.argument, bits)
                ball = {"log": arb.log, "exp": arb.exp, "sum": arb.__pos__}[base.kind](ball)
            self._balls[base, exponent, bits] = ball
        return ball


def _order(factor: tuple[Base, Fraction]) -> int:
    return factor[0] if isinstance(factor[0], int) else -factor[0].age
