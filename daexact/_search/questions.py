"""Exact answers for the few comparisons that enclosures leave open."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache
from math import inf
from typing import Any, NamedTuple, TypeAlias

from daexact._budget import checkpoint
from daexact._language.primitives import PRIMITIVES
from daexact.errors import Undecided

UNDECIDED = 2
"""The answer, beside 0 and 1, where exact arithmetic cannot order two irrationals."""

_MEANINGS: dict[str, Callable[..., Any]] = {
    name: compute for name, (_, compute) in PRIMITIVES.items() if compute is not None
} | {"inf": lambda sign: sign * inf}


class Leaf(NamedTuple):
    """A gate's value times `unit`."""

    gate: int
    unit: Fraction


class Calculation(NamedTuple):
    """A primitive of those parts whose `filters` are 1, or of them all if there are none."""

    function: str
    parts: tuple[Recipe, ...]
    filters: tuple[Recipe, ...] = ()


Recipe: TypeAlias = Leaf | Calculation


class ExactQuestion:
    """A formula whose leaves are numbered from 0, so that many hypotheses can share its answers."""

    def __init__(self, formula: Recipe) -> None:
        self.formula = formula

    def answer(self, leaves: tuple[int, ...]) -> int:
        return _answer(self, leaves)


@lru_cache(maxsize=200_000)
def _answer(question: ExactQuestion, leaves: tuple[int, ...]) -> int:
    checkpoint()
    try:
        return int(_value(question.formula, leaves))
    except Undecided:
        return UNDECIDED


def _value(recipe: Recipe, leaves: Sequence[int]) -> Any:
    if isinstance(recipe, Leaf):
        return leaves[recipe.gate] * recipe.unit
    parts = recipe.parts
    if recipe.filters:
        parts = tuple(
            p for p, test in zip(parts, recipe.filters, strict=True) if _value(test, leaves)
        )
        if not parts:
            return Fraction(0)
    if recipe.function == "if":
        return _value(parts[1 if _value(parts[0], leaves) else 2], leaves)
    return _MEANINGS[recipe.function](*(_value(part, leaves) for part in parts))
