"""Numbering the instances of a search, less the masses and labels that the claim cannot see."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import comb, prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from daexact._exact.counting import vector_count
from daexact._exact.vectors import narrowest
from daexact._search.space import Instance

_ENOUGH_LANES = 1_024


@dataclass(frozen=True)
class DomainStates:
    """The ways to put `mass` units on the points and label them.

    They are numbered by falling masses and then by rising labels, both in dictionary order. A
    point has one number of labels to choose from if it has mass, and another if it has none.
    Masses that the claim never reads are left as zeros, and such a label has the one choice 0.
    """

    points: int
    mass: int
    labels_with_mass: int
    labels_without_mass: int

    @cached_property
    def count(self) -> int:
        own, other = self.labels_with_mass, self.labels_without_mass
        count: int = other**self.points
        if self.mass:
            count = sum(
                comb(self.points, k)
                * comb(self.mass - 1, k - 1)
                * own**k
                * other ** (self.points - k)
                for k in range(1, min(self.points, self.mass) + 1)
            )
        return count

    def is_labelled(self, masses: NDArray[Any]) -> NDArray[np.bool_]:
        return (masses > 0) & (self.labels_with_mass > 1) | (self.labels_without_mass > 1)

    def at(self, numbers: NDArray[np.int64]) -> NDArray[np.int64]:
        """Return a column for each state: its masses, and then its labels."""
        columns = np.zeros((2, self.points, len(numbers)), dtype=np.int64)
        base, left = self.labels_with_mass, np.full(len(numbers), self.mass)
        digits = np.zeros(len(numbers), dtype=np.int64)
        # Dividing by an array is slow, and with two labels a shift does as well.
        up: Callable[..., Any] = np.left_shift if base <= 2 else lambda n, d: n * base**d
        down: Callable[..., Any] = np.right_shift if base <= 2 else lambda n, d: n // base**d
        for x, before in enumerate(self._before):
            kept = np.minimum(np.searchsorted(before, down(numbers, digits), "right") - 1, left)
            numbers = numbers - up(before[kept], digits)
            columns[0, x], left = left - kept, kept
            digits += self.is_labelled(columns[0, x])
        for x in reversed(range(self.points * (base > 1))):
            is_labelled = self.is_labelled(columns[0, x])
            rest = down(numbers, is_labelled)
            columns[1, x], numbers = numbers - up(rest, is_labelled), rest
        return columns.reshape(2 * self.points, -1)

    @cached_property
    def _before(self) -> list[NDArray[np.int64]]:
        """For each point x and mass t, count the states from x on with less than t after x."""
        ways = np.zeros(self.mass + 1, dtype=np.int64)
        ways[0] = 1
        tables = []
        for _ in range(self.points):
            tables.append((np.cumsum(ways) - ways) * self.labels_with_mass)
            ways = tables[-1] + ways * self.labels_without_mass
        return tables[::-1]


def distributions_before(masses: Sequence[int]) -> int:
    """Count the distributions that come before this one."""
    later = [masses[x:] for x in range(1, len(masses))]
    return sum(vector_count(sum(rest) - 1, len(rest) + 1) for rest in later if sum(rest))


@dataclass(frozen=True)
class InstanceGrid:
    """An instance is a row, which holds the states of some domains, and a lane with the others'."""

    states: tuple[DomainStates, ...]

    @cached_property
    def sides(self) -> tuple[list[int], list[int]]:
        """The domains of a row, and those of a lane."""
        order = sorted(range(len(self.states)), key=lambda domain: not self.states[domain].mass)
        split = len(order)
        while split > 1 and self._count(order[split:]) < _ENOUGH_LANES:
            split -= 1
        return order[:split], order[split:]

    @property
    def leader(self) -> int:
        """The domain that changes least often."""
        return self.sides[0][0]

    @property
    def points(self) -> int:
        return self.states[0].points

    @cached_property
    def rows(self) -> int:
        return self._count(self.sides[0])

    @cached_property
    def lanes(self) -> int:
        return self._count(self.sides[1])

    def row_inputs(self, numbers: range) -> NDArray[Any]:
        """Return a column for each row: masses and then labels, domain by domain."""
        return self._inputs(self.sides[0], numbers)

    def lane_inputs(self, numbers: range) -> NDArray[Any]:
        return self._inputs(self.sides[1], numbers)

    def instance(self, row: int, lane: int) -> Instance:
        rows, lanes = self.row_inputs(range(row, row + 1)), self.lane_inputs(range(lane, lane + 1))
        return self.instance_of(rows[:, 0], lanes[:, 0])

    def instance_of(self, row: NDArray[Any], lane: NDArray[Any]) -> Instance:
        """Return the instance with these two columns of inputs."""
        states = np.concatenate((row, lane)).reshape(-1, 2, self.points).tolist()
        by_domain = sorted(zip(self.sides[0] + self.sides[1], states, strict=True))
        anywhere = [1] + [0] * (self.points - 1)
        return [(w if any(w) else anywhere, labels) for _, (w, labels) in by_domain]

    def _inputs(self, domains: Sequence[int], numbers: range) -> NDArray[Any]:
        most = max(max(each.mass, each.labels_with_mass) for each in self.states)
        columns = np.empty((len(domains), 2 * self.points, len(numbers)), narrowest(most))
        left = np.arange(numbers.start, numbers.stop, dtype=np.int64)
        for place, domain in reversed(list(enumerate(domains))):
            left, own = np.divmod(left, self.states[domain].count)
            columns[place] = self.states[domain].at(own)
        return columns.reshape(-1, len(numbers))

    def _count(self, domains: Sequence[int]) -> int:
        return prod(self.states[domain].count for domain in domains)
