"""Exact answers for the few comparisons that enclosures leave open."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

from daexact._budget import checkpoint
from daexact._claims.builtins import FUNCTIONS, OPERATORS, RELATIONS
from daexact._exact.reals import total
from daexact.errors import Undefined

NO_VALUE = 2
"""The answer, beside 0 and 1, where the formula is undefined."""

_MEANINGS: dict[Any, Callable[..., Any]] = {
    **dict(RELATIONS),
    **OPERATORS,
    **FUNCTIONS,
    "+": lambda *terms: total(terms),
    "min": lambda *terms: min(terms),
    "max": lambda *terms: max(terms),
    "defined": lambda value: True,
}


class Leaf(NamedTuple):
    """A gate's value times `unit`."""

    gate: int
    unit: Fraction


class Formula(NamedTuple):
    """A function of those parts whose `filters` are 1, or of them all if there are none."""

    function: str
    parts: tuple[Recipe, ...]
    filters: tuple[Recipe, ...] = ()


Recipe: TypeAlias = Leaf | Formula


class Question:
    """A formula whose leaves are numbered from 0, so that many hypotheses can share its answers."""

    def __init__(self, formula: Recipe) -> None:
        self.formula = formula

    def answer(self, leaves: tuple[int, ...]) -> int:
        return _answer(self, leaves)


@lru_cache(maxsize=200_000)
def _answer(question: Question, leaves: tuple[int, ...]) -> int:
    checkpoint()
    try:
        return int(_value(question.formula, leaves))
    except Undefined:
        return NO_VALUE


def _value(recipe: Recipe, leaves: Sequence[int]) -> Any:
    if isinstance(recipe, Leaf):
        return leaves[recipe.gate] * recipe.unit
    parts = recipe.parts
    if recipe.filters:
        parts = tuple(
            p for p, test in zip(parts, recipe.filters, strict=True) if _value(test, leaves)
        )
        if not parts:
            raise Undefined("no hypothesis passes the filter")
    return _MEANINGS[recipe.function](*(_value(part, leaves) for part in parts))
