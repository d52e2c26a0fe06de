"""Losses of the form |y - y'|^q."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from daexact._exact.rationals import fraction_text, to_fraction
from daexact._exact.reals import Real, power, sum_of_powers
from daexact._exact.vectors import Rationals
from daexact.errors import InvalidInput, quoted, suggestion

_EXPONENTS = {"zero-one": "1", "absolute": "1", "squared": "2", "root": "1/2"}


@dataclass(frozen=True)
class Loss:
    """The loss |y - y'|^exponent. Zero-one loss is exponent 1 on labels in [0, 1]."""

    name: str
    exponent: Fraction

    @classmethod
    def of(cls, value: object) -> Loss:
        """Read "zero-one", "absolute", "squared", "root", or a power such as {"q": 3}."""
        if isinstance(value, Loss):
            return value
        if isinstance(value, str):
            name = value.strip().lower().replace("_", "-").replace(" ", "-")
            name = "zero-one" if name in ("0-1", "0/1") else name
            if name not in _EXPONENTS:
                raise InvalidInput(f"loss is {quoted(value)}. {suggestion(name, _EXPONENTS)}")
            return cls(name, Fraction(_EXPONENTS[name]))
        if not isinstance(value, Mapping) or list(value) != ["q"]:
            raise InvalidInput(f"loss is {quoted(value)}; give a name, or a power as {{q = 3}}.")
        exponent = to_fraction(value["q"], "loss.q")
        if exponent <= 0:
            raise InvalidInput(f"loss.q is {quoted(value['q'])}; it must be positive.")
        return cls("power", exponent)

    @property
    def is_zero_one(self) -> bool:
        return self.name == "zero-one"

    @property
    def is_rational(self) -> bool:
        """Whether the loss between rationals is always rational."""
        return self.exponent.denominator == 1

    def __str__(self) -> str:
        return f"power {fraction_text(self.exponent)}" if self.name == "power" else self.name

    def between(self, a: Fraction, b: Fraction) -> Real:
        return power(abs(a - b), self.exponent)

    def pointwise(self, a: Rationals, b: Rationals) -> Rationals | None:
        """Return the loss at each point, or None where that may be irrational."""
        gaps = abs(a - b)
        if self.exponent == 1 or gaps.is_binary:
            return gaps
        return gaps**self.exponent.numerator if self.is_rational else None

    def mean(self, masses: Rationals, a: Rationals, b: Rationals) -> Real:
        """Return the mean loss between two functions."""
        if (losses := self.pointwise(a, b)) is not None:
            return masses.dot(losses)
        return sum_of_powers(masses, abs(a - b), exponent=self.exponent)


ZERO_ONE = Loss.of("zero-one")
