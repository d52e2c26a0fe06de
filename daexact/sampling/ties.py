"""The ways in which ERM may break a tie."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from daexact._exact.reprs import ExactRepr
from daexact.errors import InvalidInput, quoted
from daexact.sampling.draws.arrays import Indices

T = TypeVar("T")


def tie_rules(ties: object) -> tuple[str, ...]:
    """Return the names of the ways of breaking ties that `ties` asks for."""
    if ties is None:
        return "best", "worst"
    if not isinstance(ties, str) or ties not in ("best", "worst", "first"):
        raise InvalidInput(
            f'ties is {quoted(ties)}; give "first", "best" or "worst", or leave it out for the '
            "best and the worst."
        )
    return (ties,)


def preference(rule: str, levels: Indices) -> Indices:
    """Return the members in the order in which a tie goes to them, given their risks' ranks."""
    return np.argsort(levels * {"best": 1, "worst": -1, "first": 0}[rule], kind="stable")


@dataclass(frozen=True)
class ByTies(ExactRepr, Generic[T]):
    """One value for each way of breaking ties that was asked for."""

    by_ties: Mapping[str, T]

    @property
    def best(self) -> T:
        """When each tie goes to the member with the least target risk."""
        return self._under("best")

    @property
    def worst(self) -> T:
        """When each tie goes to the member with the greatest target risk."""
        return self._under("worst")

    @property
    def first(self) -> T:
        """When each tie goes to the lowest threshold or row."""
        return self._under("first")

    def _under(self, rule: str) -> T:
        if rule not in self.by_ties:
            raise AttributeError(f'This result has no {rule} ties; ask for ties="{rule}".')
        return self.by_ties[rule]
