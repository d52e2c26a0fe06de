"""Reading masses, given as probabilities or as relative weights."""

import math
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from daexact._exact.rationals import fraction_text
from daexact._exact.vectors import Rationals, as_list
from daexact.errors import InvalidInput, quoted

_ROUNDING = Fraction(1, 10**9)
_SIMPLE_DENOMINATOR = 1_000


def from_weights(weights: object, name: str = "weights") -> Rationals:
    """Return non-negative numbers divided by their sum."""
    masses = _non_negative(weights, name)
    if masses.magnitude == 0:
        raise InvalidInput(f"{name} sums to 0; at least one entry must be positive.")
    return Rationals(masses.numerators, int(masses.numerators.sum())).reduced()


def from_probs(probs: object, name: str = "probs", *, way_out: str | None = None) -> Rationals:
    """Return numbers that sum to 1. Only floats and decimals may miss it, by rounding."""
    return from_weights(_nearly_one(probs, name, way_out), name)


def from_chances(chances: object, name: str) -> Rationals:
    """Read one point's chances. Rounding goes to the largest, unless division leaves them simple.

    Dividing each point's by its own sum would give all the points an enormous common denominator.
    """
    given = _nearly_one(chances, name, "Give the chance of each label.")
    if (divided := from_weights(given, name)).denominator <= _SIMPLE_DENOMINATOR:
        return divided
    tops = given.numerators.astype(object)
    tops[tops.argmax()] += given.denominator - tops.sum()
    return Rationals(tops, given.denominator)


def _nearly_one(probs: object, name: str, way_out: str | None) -> Rationals:
    entries = probs if isinstance(probs, Rationals) else as_list(probs, name)
    masses = _non_negative(entries, name)
    total = masses.sum()
    if total != 1 and abs(total - 1) > _rounding(entries):
        way_out = way_out or "Fix an entry, or write `weights` to have them rescaled."
        shown = quoted(fraction_text(total)).strip("'")
        raise InvalidInput(f"{name} sums to {shown}, not 1. {way_out}")
    return masses


def domain_weights(alpha: object, domains: int) -> tuple[Fraction, ...]:
    """Read one weight for each domain. With one source, the target's weight alone will do."""
    alone = isinstance(alpha, str) or not hasattr(alpha, "__iter__")
    given = Rationals.of([alpha] if alone else alpha, "alpha")
    if len(given) == 1 and domains == 2:
        if not 0 <= given[0] <= 1:
            raise InvalidInput(f"alpha is {fraction_text(given[0])}; it must lie in [0, 1].")
        return given[0], 1 - given[0]
    if len(given) != domains:
        raise InvalidInput(
            f"alpha has {len(given)} entries, but the case has {domains} domains, target included."
        )
    entries = alpha if isinstance(alpha, list | tuple | np.ndarray) else given
    return tuple(from_probs(entries, "alpha", way_out="Give weights that sum to 1."))


def _non_negative(values: object, name: str) -> Rationals:
    entries = values if isinstance(values, Rationals) else as_list(values, name)
    masses = Rationals.of(entries, name)
    if len(negative := np.flatnonzero(masses.numerators < 0)):
        index = int(negative[0])
        raise InvalidInput(f"{name}[{index}] is {quoted(entries[index])}; it cannot be negative.")
    return masses


def _rounding(entries: Any) -> Fraction:
    """Return how far from 1 these entries' sum may be. A narrow float rounds more coarsely."""
    kinds = {kind for kind in set(map(type, entries)) if issubclass(kind, np.floating)}
    step = max((float(np.finfo(kind).eps) for kind in kinds), default=0.0)
    coarse = min(Fraction(step) * (2 + math.isqrt(len(entries))), Fraction(1, 100))
    return max(_ROUNDING, coarse) if any(map(_is_decimal, entries)) else Fraction(0)


def _is_decimal(entry: object) -> bool:
    if isinstance(entry, str):
        return "/" not in entry and not entry.strip().isdigit()
    return isinstance(entry, float | np.floating | Decimal)
