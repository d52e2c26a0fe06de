"""The cases that an algebraic proof is about, and what is so on all of them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction

from daexact._language import core
from daexact._language.core import ONE, Expr
from daexact._language.universe import Universe

_MOST_UNROLLED = 8
_GREATEST_POWER = 16


@dataclass(frozen=True)
class World:
    """The fully labelled cases of a universe, with `domains` domains or more.

    `factor` is the one that the claim states for the loss's triangle inequality.
    """

    universe: Universe
    domains: int
    factor: Expr | None = None

    @property
    def is_binary(self) -> bool:
        """Whether there are two labels. A label is then the chance of 1, and the loss |u - v|."""
        return self.universe.is_binary

    @property
    def classifies(self) -> bool:
        return self.is_binary or self.universe.labels is not None

    @property
    def labels(self) -> int | None:
        """How many labels there are, if that is known and they are few."""
        count = 2 if self.is_binary else self.universe.labels
        return count if isinstance(count, int) and count <= _MOST_UNROLLED else None

    @property
    def power(self) -> Fraction | None:
        """The q for which every label is one number, and the loss is |u - v|^q."""
        loss = self.universe.loss
        return Fraction(1) if self.is_binary else None if loss is None else loss.power

    @property
    def triangle(self) -> Expr | None:
        """A factor with which the loss has the triangle inequality."""
        if self.classifies or (self.power is not None and self.power <= 1):
            return ONE
        if self.power is not None and self.power in range(_GREATEST_POWER):
            return core.const(2 ** (int(self.power) - 1))
        return self.factor

    @property
    def truths(self) -> dict[str, bool]:
        """The primitives that have one truth value on all these cases."""
        found = {"admitted": True, "known": True}
        if self.classifies:
            found |= {"classifies": True, "discrete": True}
        if self.power is not None:
            found |= {"certain": True, "classifies": self.is_binary}
        return found | ({"binary": True} if self.is_binary else {})

    def covers(self, other: World) -> bool:
        """Say whether every case of another world is one of this."""
        mine, theirs = self.universe, other.universe
        if self.domains > other.domains or mine.sources not in (None, theirs.sources):
            return False
        if self.factor is not None and self.factor is not other.factor:
            return False
        if self.is_binary:
            return other.is_binary
        if mine.labels == "any":
            return other.classifies
        is_within = mine.range[0] <= theirs.range[0] and theirs.range[1] <= mine.range[1]
        return is_within and mine == replace(theirs, sources=mine.sources, range=mine.range)
