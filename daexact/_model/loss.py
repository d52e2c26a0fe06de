"""Zero-one loss, and losses of the form |y - y'|^q."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from operator import add
from typing import TypeAlias

import numpy as np

from daexact import limits
from daexact._exact.rationals import fraction_text, to_count, to_fraction
from daexact._exact.reals import Real, power, sum_of_powers
from daexact._exact.vectors import Rationals
from daexact._model.labels import Labeling, LabelSet
from daexact.errors import InvalidInput, quoted, suggestion

_EXPONENTS = {"zero-one": "1", "absolute": "1", "squared": "2", "root": "1/2"}
Function: TypeAlias = Rationals | Labeling


@dataclass(frozen=True)
class Loss:
    """A loss on a label set: |y - y'|^power or, if `power` is None, 1 where two labels differ.

    Zero-one loss with two labels has power 1, since a label in [0, 1] is the chance of 1.
    """

    name: str
    power: Fraction | None
    label_set: LabelSet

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
            label_set = LabelSet(2 if name == "zero-one" else None)
            return cls(name, Fraction(_EXPONENTS[name]), label_set)
        if not isinstance(value, Mapping) or list(value) != ["q"]:
            raise InvalidInput(f"loss is {quoted(value)}; give a name, or a power as {{q = 3}}.")
        exponent = to_fraction(value["q"], "loss.q")
        if exponent <= 0:
            raise InvalidInput(f"loss.q is {quoted(value['q'])}; it must be positive.")
        return cls("power", exponent, LabelSet(None))

    def with_labels(self, label_count: object) -> Loss:
        """Return zero-one loss on the labels 0..label_count-1."""
        count = to_count(label_count, "label_count", least=2)
        limits.LABELS.enforce(count, "label_count")
        if not self.is_zero_one:
            raise InvalidInput(
                f"label_count goes with zero-one loss, but the loss is {self}, whose labels are "
                "real numbers. Leave out one of the two."
            )
        return Loss(self.name, Fraction(1) if count == 2 else None, LabelSet(count))

    @property
    def is_zero_one(self) -> bool:
        return not self.label_set.is_real

    @property
    def is_rational(self) -> bool:
        """Whether the loss between rationals is always rational."""
        return self.power is None or self.power.denominator == 1

    @property
    def is_metric(self) -> bool:
        return self.power is None or self.power <= 1

    @property
    def triangle(self) -> Real:
        """The least β ≥ 1 with ℓ(x, z) ≤ β·(ℓ(x, y) + ℓ(y, z)) on the whole label set."""
        return power(Fraction(2), max((self.power or 1) - Fraction(1), Fraction(0)))

    @property
    def written(self) -> str | dict[str, Fraction]:
        """The loss as a case file has it."""
        return {"q": self.power} if self.power and self.name == "power" else self.name

    def is_same_as(self, other: Loss) -> bool:
        """Say whether two losses are one, however they are named."""
        return (self.label_set, self.power) == (other.label_set, other.power)

    def __str__(self) -> str:
        written = self.written
        return written if isinstance(written, str) else f"power {fraction_text(written['q'])}"

    def between(self, a: Fraction, b: Fraction) -> Real:
        return Fraction(a != b) if self.power is None else power(abs(a - b), self.power)

    def pointwise(self, a: Function, b: Function) -> Rationals | None:
        """Return the loss at each point, or None where that may be irrational.

        Between uncertain labels it is the total variation between their chances.
        """
        if self.power is None:
            return _disagreement(_labeling(a), _labeling(b))
        gaps = _gaps(a, b)
        if self.power == 1 or gaps.is_binary:
            return gaps
        return gaps**self.power.numerator if self.is_rational else None

    def mean(self, masses: Rationals, a: Function, b: Function) -> Real:
        """Return the mean loss between two functions."""
        if (losses := self.pointwise(a, b)) is not None:
            return masses.dot(losses)
        assert self.power is not None
        return sum_of_powers(masses, _gaps(a, b), exponent=self.power)


def _labeling(function: Function) -> Labeling:
    return function if isinstance(function, Labeling) else Labeling(function)


def _gaps(a: Function, b: Function) -> Rationals:
    first, second = (each.values if isinstance(each, Labeling) else each for each in (a, b))
    return abs(first - second)


def _disagreement(a: Labeling, b: Labeling) -> Rationals:
    if a.chances is None and b.chances is None:
        return Rationals((_gaps(a, b).numerators != 0).astype(np.int64))
    if a.chances is None or b.chances is None:
        certain, noisy = (a, b) if a.chances is None else (b, a)
        return Rationals.filled(len(a), 1) - noisy.chance_of(certain.values)
    return reduce(add, map(_gaps, a.chances, b.chances)) * Fraction(1, 2)


ZERO_ONE = Loss.of("zero-one")
