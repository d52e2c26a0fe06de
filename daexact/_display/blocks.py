"""The parts that a result is shown in. Every string is plain text unless its field says LaTeX."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from daexact._exact.reals import Enclosure

Cell: TypeAlias = str | int | Fraction | Enclosure | float | None
"""Text, a number, `math.inf`, or None for a value that is unknown."""


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class Formula:
    """Mathematics, as a terminal shows it and as LaTeX that daexact itself generated."""

    text: str
    latex: str


@dataclass(frozen=True)
class Listing:
    """Text to be copied as it is, such as a case file."""

    text: str


@dataclass(frozen=True)
class Sheet:
    """A table."""

    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]


Block: TypeAlias = Heading | Paragraph | Formula | Listing | Sheet
