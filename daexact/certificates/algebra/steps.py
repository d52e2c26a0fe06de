"""What an algebraic proof is made of. It refutes the premises together with the goal's negation.

A `Source` derives a condition, and an `Argument` a contradiction.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from daexact._language.core import Expr, Var


@dataclass(frozen=True)
class Given:
    """A premise, the negation of what is being shown, or the case of a split."""

    condition: Expr


@dataclass(frozen=True)
class Axiom:
    name: str
    terms: tuple[Expr, ...]


@dataclass(frozen=True)
class Cited:
    """One of the problem's lemmas, with these terms for its variables."""

    name: str
    part: int
    terms: tuple[Expr, ...]


@dataclass(frozen=True)
class Instance:
    """An `all`, at these terms."""

    source: Source
    terms: tuple[Expr, ...]


@dataclass(frozen=True)
class Conjunct:
    source: Source
    place: int


@dataclass(frozen=True)
class Detached:
    """What is left of some alternatives, once `denial` rules out the first."""

    source: Source
    denial: Source


@dataclass(frozen=True, eq=False)
class Shown:
    """A condition whose negation the argument refutes."""

    condition: Expr
    argument: Argument


@dataclass(frozen=True)
class Summand:
    """weight × Σ multiplier × factors, where each variable ranges over its entry in `over`.

    Each factor is a comparison, read as its right side less its left. Only with an equality among
    them may the weight be negative, or the multiplier be other than 1.
    """

    weight: Fraction
    variables: tuple[Var, ...]
    over: tuple[Expr, ...]
    multiplier: Expr
    factors: tuple[Source, ...]


@dataclass(frozen=True, eq=False)
class Combination:
    """Summands that add up to a negative number, or to 0 though one of them is positive."""

    summands: tuple[Summand, ...]


@dataclass(frozen=True, eq=False)
class Cases:
    """An argument for each of the alternatives that a source gives."""

    source: Source
    arguments: tuple[Argument, ...]


Source: TypeAlias = Given | Axiom | Cited | Instance | Conjunct | Detached | Shown
Argument: TypeAlias = Combination | Cases
Step: TypeAlias = Source | Argument | Summand


def walk(root: Step) -> Iterator[Step]:
    """Yield each step of a proof once, after those that it is made of."""
    seen: set[int] = set()

    def visit(part: object) -> Iterator[Step]:
        if isinstance(part, tuple):
            for each in part:
                yield from visit(each)
        elif isinstance(part, Step) and id(part) not in seen:
            seen.add(id(part))
            yield from visit(tuple(vars(part).values()))
            yield part

    return visit(root)
