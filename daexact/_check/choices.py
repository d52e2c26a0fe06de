"""What a variable holds while a loop runs: one choice, or an array of them along its own axis."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from math import prod
from typing import Any, NamedTuple, TypeAlias

from daexact._language.core import Var


class Chosen(NamedTuple):
    """`entries` and `calls` count the choices of its loop and those outside it, and their turns."""

    value: Any
    entries: int = 1
    calls: int = 1
    origin: Hashable = None
    """The loop and the variable that it was made for."""


Held: TypeAlias = Mapping[Var, Chosen]


def extent(held: Held, variables: Iterable[Var]) -> tuple[int, int]:
    """Return how many axes some variables' choices take up together, and how many entries."""
    shapes = [own for v in variables if (own := getattr(held[v].value, "shape", ()))]
    return max(map(len, shapes), default=0), prod(map(prod, shapes))
