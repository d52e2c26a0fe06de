"""Logarithms, exponentials and powers of polynomials, and the test for zero.

Every step is an identity between positive reals, so a polynomial that vanishes is 0. Floats and
lattice reduction only choose which identity to try.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from fractions import Fraction
from functools import reduce
from itertools import count
from typing import Literal

from flint import arb, fmpq, fmpz, fmpz_mat

from daexact._exact.reals.balls import PRECISIONS, precision, rational, side
from daexact._exact.reals.factoring import Factoring
from daexact._exact.reals.formulas import HALF, ONE
from daexact._exact.reals.polynomials import (
    UNIT,
    Base,
    GaveUp,
    Generator,
    Monomial,
    Polynomial,
    Ring,
    by_exponent,
    generators,
)

_DEPTH = 40
_RELATED = 24
_RATIONALISED_TERMS = 4
_RELATION_BITS, _RELATION_HEIGHT = 400, 4096


class NormalForms(Ring):
    """The generators met in one decision. Equal arguments are given the same generator."""

    def __init__(self, factors: Factoring) -> None:
        super().__init__()
        self.factors = factors
        self._ages, self._depth = count(1), 0
        self._logs: dict[Base, Polynomial] = {}
        self._exponentials: dict[Monomial, Generator] = {}
        self._seen: dict[tuple[str, float], list[tuple[Polynomial, Polynomial]]] = {}

    def product(self, left: Polynomial, right: Polynomial) -> Polynomial:
        """Multiply, and keep the factors apart where possible, for a later root or logarithm."""
        with suppress(GaveUp):
            left, right = self._as_term(left), self._as_term(right)
        return self.times(left, right)

    def power(self, base: Polynomial, exponent: Fraction) -> Polynomial:
        """Raise a number to a power at which it is defined."""
        if exponent == 1 or not (base := self._as_term(base)):
            return base
        [(monomial, coefficient)] = base.items()
        if exponent.denominator == 1:
            self.spend(abs(exponent.numerator) * (coefficient.height_bits() - 1) // 200)
            powers, coefficient = dict(monomial), coefficient**exponent.numerator
        else:
            powers, coefficient = self._powers(base), fmpq(1)
        return self.term({each: own * exponent for each, own in powers.items()}, coefficient)

    def log(self, argument: Polynomial) -> Polynomial:
        powers = self._powers(self._as_term(argument))
        return self.combined((rational(e), self.log_of(base)) for base, e in powers.items())

    def log_of(self, base: Base) -> Polynomial:
        if isinstance(base, Generator) and base.kind == "exp":
            return base.argument
        if base not in self._logs:
            itself = self.term({base: ONE})
            way = 1 if isinstance(base, int) else self.sign(self.less(itself, UNIT))
            above_one = itself if way > 0 else self.term({base: -ONE})
            self._logs[base] = self.term({self._new("log", above_one): ONE}, way) if way else {}
        return self._logs[base]

    def exp(self, argument: Polynomial) -> Polynomial:
        return self._recalled("exp", self.expanded(argument), self._exp)

    def _exp(self, argument: Polynomial) -> Polynomial:
        result = UNIT
        for monomial, coefficient in argument.items():
            exponent = Fraction(int(coefficient.p), int(coefficient.q))
            match list(monomial):
                case [(Generator(kind="log") as logarithm, 1)]:
                    factor = self.power(logarithm.argument, exponent)
                case _:
                    if monomial not in self._exponentials:
                        self._exponentials[monomial] = self._new("exp", {monomial: fmpq(1)})
                    factor = self.term({self._exponentials[monomial]: exponent})
            result = self.times(result, factor)
        return result

    def _new(self, kind: Literal["sum", "log", "exp"], argument: Polynomial) -> Generator:
        depth = 1 + max((inner.depth for inner in generators(argument)), default=0)
        if depth > _DEPTH:
            raise GaveUp
        return Generator(kind, argument, next(self._ages), depth)

    def _powers(self, term: Polynomial) -> dict[Base, Fraction]:
        """Write a positive term as a product of powers, with no coefficient."""
        [(monomial, coefficient)] = term.items()
        powers = dict(monomial)
        for whole, way in ((coefficient.p, ONE), (coefficient.q, -ONE)):
            for factor, times in self.factors(int(whole)):
                powers[factor] = powers.get(factor, 0) + way * times
        return powers

    def _as_term(self, polynomial: Polynomial) -> Polynomial:
        """Return the same number with at most one term."""
        if len(polynomial) <= 1 or len(polynomial := self.expanded(polynomial)) <= 1:
            return polynomial
        with self._deeper():
            return self._recalled("sum", polynomial, self._factored)

    def _factored(self, polynomial: Polynomial) -> Polynomial:
        """Take out of a sum its sign, what its terms share, and their denominators."""
        if not (way := self.sign(polynomial)):
            return {}
        exponents: dict[Base, list[Fraction]] = {}
        for monomial in polynomial:
            for base, exponent in monomial:
                exponents.setdefault(base, []).append(exponent)
        shared = {
            base: min(each)
            for base, each in exponents.items()
            if len(each) == len(polynomial) or min(each) < 0
        }
        content = way * fmpq(
            reduce(fmpz.gcd, (each.p for each in polynomial.values())),
            reduce(fmpz.lcm, (each.q for each in polynomial.values())),
        )
        if content == 1 and not shared:
            return self.term({self._new("sum", polynomial): ONE})
        rest = self.times(polynomial, self.term({b: -e for b, e in shared.items()}, 1 / content))
        return self.times(self.term(shared, content), self._as_term(rest))

    def _recalled(
        self, kind: str, argument: Polynomial, make: Callable[[Polynomial], Polynomial]
    ) -> Polynomial:
        """Return what was made of an equal argument before, or else make it now."""
        near = self._seen.setdefault((kind, float(self.ball(argument, PRECISIONS[0]).mid())), [])
        for earlier, result in near:
            if self.vanishes(self.less(earlier, argument)):
                return result
        result = make(argument)
        near.append((argument, result))
        return result

    @contextmanager
    def _deeper(self) -> Iterator[None]:
        if self._depth == _DEPTH:
            raise GaveUp
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1

    def sign(self, polynomial: Polynomial) -> int:
        polynomial = self.expanded(polynomial)
        if len(ways := {coefficient > 0 for coefficient in polynomial.values()}) == 1:
            return 1 if ways.pop() else -1
        for bits in PRECISIONS:
            if (way := side(self.ball(polynomial, bits))) is not None:
                return way
            if bits == PRECISIONS[0] and self.vanishes(polynomial):
                return 0
        raise GaveUp

    def vanishes(self, polynomial: Polynomial) -> bool:
        """Say whether a polynomial is shown to be 0. False shows nothing."""
        if not (polynomial := self.expanded(polynomial)):
            return True
        present = generators(polynomial)
        if all(each.kind != "sum" and each.depth == 1 for each in present):
            return False
        if side(self.ball(polynomial, PRECISIONS[0])):
            return False
        with self._deeper():
            for kind in ("exp", "log"):
                if found := self._dependent([each for each in present if each.kind == kind]):
                    return self.vanishes(self._substituted(polynomial, *found))
            sums = [each for each in present if each.kind == "sum"]
            if (rationalised := self._rationalised(polynomial)) != polynomial:
                return self.vanishes(rationalised)
            return bool(sums) and self._vanishes_without(sums[-1], polynomial)

    def _rationalised(self, polynomial: Polynomial) -> Polynomial:
        """Turn short sums of square roots out of denominators, with no common denominator."""
        terms = []
        for monomial, coefficient in polynomial.items():
            powers, factor = dict(monomial), UNIT
            for base, exponent in monomial:
                if isinstance(base, Generator) and exponent < 0 and _is_short_surd(base):
                    whole, powers[base] = divmod(exponent, 1)
                    inverse = self.whole_power(self._inverse(base.argument), -whole)
                    factor = self.times(factor, inverse)
            terms.append(self.times(self.term(powers, coefficient), factor))
        return self.total(*terms)

    def _inverse(self, surd: Polynomial) -> Polynomial:
        """Multiply by conjugates until the denominator is rational."""
        inverse = UNIT
        while root := max((b for m in surd for b, _ in m if isinstance(b, int)), default=0):
            conjugate = {m: -c if (root, HALF) in m else c for m, c in surd.items()}
            inverse, surd = self.times(inverse, conjugate), self.times(surd, conjugate)
        if not surd:  # A conjugate was 0, which needs a basis that is not yet coprime.
            raise GaveUp
        return self.combined([(1 / surd[frozenset()], inverse)])

    def _vanishes_without(self, root: Generator, polynomial: Polynomial) -> bool:
        """Clear a sum from the denominators, and then raise its roots to whole powers."""
        cofactors = by_exponent(polynomial, root)
        if least := min(cofactors):
            return self.vanishes(self.times(polynomial, self.term({root: -least})))
        if all(map(self.vanishes, cofactors.values())):
            return True
        degree = math.lcm(*(exponent.denominator for exponent in cofactors))
        parts = {int(e * degree): self.times(c, self.term({root: e})) for e, c in cofactors.items()}
        if degree % 2 == 0:
            a, b = (self.total(*(parts[k] for k in parts if k % 2 == odd)) for odd in (0, 1))
            # a² - b² = (a + b)(a - b)
            squares = self.less(self.times(a, a), self.times(b, b))
            return self.vanishes(squares) and self.sign(self.less(a, b)) != 0
        if len(parts) > 2 and degree > 3:
            return False
        powers = self.total(*(self.whole_power(part, degree) for part in parts.values()))
        if len(parts) == 2:
            return self.vanishes(powers)
        # a³ + b³ + c³ - 3abc is a + b + c times a number that is 0 only if a = b = c.
        a, b, c = parts.values()
        norm = self.combined([(1, powers), (-3, self.times(a, self.times(b, c)))])
        return self.vanishes(norm) and any(self.sign(self.less(a, other)) for other in (b, c))

    def _dependent(self, alike: Sequence[Generator]) -> tuple[Generator, Polynomial] | None:
        """Write one of some logarithms, or of some exponentials, in terms of older ones."""
        if not 2 <= len(alike) <= _RELATED or all(each.depth == 1 for each in alike):
            return None
        are_logs = alike[0].kind == "log"
        values = [self.term({each: ONE}) if are_logs else each.argument for each in alike]
        self.spend(len(values) ** 3)
        for weights in _likely_relations([self.ball(value, PRECISIONS[1]) for value in values]):
            relation = self.combined(zip(weights, values, strict=True))
            if self.vanishes(self.less(self._exp(relation), UNIT) if are_logs else relation):
                last = max(index for index, weight in enumerate(weights) if weight)
                rest = self.combined([(1, values[last]), (fmpq(-1, weights[last]), relation)])
                return alike[last], rest if are_logs else self._exp(rest)
        return None

    def _substituted(self, polynomial: Polynomial, old: Generator, new: Polynomial) -> Polynomial:
        return self.combined(
            (1, self.times(cofactor, self.power(new, exponent) if exponent else UNIT))
            for exponent, cofactor in by_exponent(polynomial, old).items()
        )


def _is_short_surd(generator: Generator) -> bool:
    return (
        generator.kind == "sum"
        and generator.depth == 1
        and len(generator.argument) <= _RATIONALISED_TERMS
        and all(exponent == HALF for monomial in generator.argument for _, exponent in monomial)
    )


def _likely_relations(balls: Sequence[arb]) -> list[list[int]]:
    """Propose small integer weights under which some positive numbers add up to 0."""
    with precision(PRECISIONS[1]):
        unit = max(ball.mid() for ball in balls) / 2**_RELATION_BITS
        scaled = [(ball.mid() / unit).mid().floor().unique_fmpz() for ball in balls]
    if None in scaled:
        return []
    lattice = [[*(int(i == j) for j in range(len(balls))), x] for i, x in enumerate(scaled)]
    rows = [list(map(int, row)) for row in fmpz_mat(lattice).lll().tolist()]
    return [row[:-1] for row in rows if max(map(abs, row)) <= _RELATION_HEIGHT]
