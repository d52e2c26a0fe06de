"""Linear constraints joined by `and` and `or`, and the variables that they speak of."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeAlias

from daexact._exact.constraints import Constraint, Rational
from daexact._language.core import Expr

Name: TypeAlias = tuple[Any, ...]
"""Names a variable or a fact: its kind, then domains' numbers and functions' names."""

EVERYWHERE = -1
"""An extra domain with mass at every point, in which only equal functions have no risk."""


class Reason(NamedTuple):
    """Where a constraint comes from. It is for the reader, and plays no part in a check."""

    kind: Literal["denial", "premise", "pick", "attained", "definition", "case", "sample"]
    subject: Name | Expr | None = None


@dataclass(frozen=True, eq=False)
class GivenConstraint:
    constraint: Constraint
    reason: Reason


@dataclass(frozen=True, eq=False)
class Both:
    parts: tuple[Proposition, ...]


@dataclass(frozen=True, eq=False)
class Either:
    parts: tuple[Proposition, ...]


Proposition: TypeAlias = GivenConstraint | Both | Either
TRUE, FALSE = Both(()), Either(())


def joined(needs_all: bool, parts: Iterable[Proposition]) -> Proposition:
    """Join formulas by `and`, or else by `or`."""
    neutral, decisive = (TRUE, FALSE) if needs_all else (FALSE, TRUE)
    kept = tuple(part for part in dict.fromkeys(parts) if part is not neutral)
    if decisive in kept:
        return decisive
    if len(kept) < 2:
        return kept[0] if kept else neutral
    return Both(kept) if needs_all else Either(kept)


def asserted(formula: Proposition, *, in_any_case: bool = False) -> list[GivenConstraint | Either]:
    """List the atoms and alternatives that a formula states, or that any of its cases does."""
    found: dict[Proposition, None] = {}
    pending = [formula]
    while pending:
        if (part := pending.pop()) not in found:
            found[part] = None
            if isinstance(part, Both) or (in_any_case and isinstance(part, Either)):
                pending += reversed(part.parts)
    return [part for part in found if not isinstance(part, Both)]


def risk(domain: int, first: str, second: str) -> Name | None:
    """Name the mean loss between two functions, or return None where that is always 0."""
    return None if first == second else ("risk", domain, *sorted((first, second)))


def total_variation(first: int, second: int) -> Name | None:
    return None if first == second else ("tv", *sorted((first, second)))


def gathered(terms: Iterable[tuple[Name | None, Rational]]) -> dict[Name, Rational]:
    """Add up the coefficients of each variable."""
    sums: dict[Name, Rational] = {}
    for variable, coefficient in terms:
        if variable is not None:
            sums[variable] = sums.get(variable, 0) + coefficient
    return {v: c.numerator if c.denominator == 1 else c for v, c in sums.items() if c}
