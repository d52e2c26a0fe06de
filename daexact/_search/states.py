"""Numbering the masses and labels of one domain, less what the claim cannot see of them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from daexact._claims import tree
from daexact._claims.builtins import written_out


@dataclass(frozen=True)
class States:
    """The ways to put `mass` units on the points and label them.

    They are numbered by falling masses and then by rising labels, both in dictionary order.
    Masses that the claim never reads are left as zeros, and so are such labels.
    """

    points: int
    mass: int
    labels_with_mass: bool
    labels_without_mass: bool

    @cached_property
    def count(self) -> int:
        if self.labels_without_mass or not self.labels_with_mass:
            labelings: int = 2 ** (self.points * self.labels_without_mass)
            return distribution_count(self.points, self.mass) * labelings
        supports = range(1, self.points + 1)
        return sum(comb(self.points, k) * comb(self.mass - 1, k - 1) << k for k in supports)

    def is_labelled(self, masses: NDArray[Any]) -> NDArray[np.bool_]:
        return (masses > 0) & self.labels_with_mass | self.labels_without_mass

    def at(self, numbers: NDArray[np.int64]) -> NDArray[np.int64]:
        """Return a column for each state: its masses, and then its labels."""
        columns = np.empty((2, self.points, len(numbers)), dtype=np.int64)
        left, bits = np.full(len(numbers), self.mass), np.zeros(len(numbers), dtype=np.int64)
        for x, before in enumerate(self._before):
            kept = np.minimum(np.searchsorted(before, numbers >> bits, side="right") - 1, left)
            numbers = numbers - (before[kept] << bits)
            columns[0, x], left = left - kept, kept
            bits += self.is_labelled(columns[0, x])
        for x in reversed(range(self.points)):
            is_labelled = self.is_labelled(columns[0, x])
            columns[1, x], numbers = numbers & is_labelled, numbers >> is_labelled
        return columns.reshape(2 * self.points, -1)

    @cached_property
    def _before(self) -> list[NDArray[np.int64]]:
        """For each point x and mass t, count the states from x on with less than t after x."""
        ways = np.zeros(self.mass + 1, dtype=np.int64)
        ways[0] = 1
        tables = []
        for _ in range(self.points):
            tables.append((np.cumsum(ways) - ways) << self.labels_with_mass)
            ways = tables[-1] + (ways << self.labels_without_mass)
        return tables[::-1]


def distribution_count(points: int, mass: int) -> int:
    return comb(mass + points - 1, points - 1)


def distributions_before(masses: Sequence[int]) -> int:
    """Count the distributions that come before this one."""
    later = [masses[x:] for x in range(1, len(masses))]
    return sum(distribution_count(len(rest) + 1, sum(rest) - 1) for rest in later if sum(rest))


def visible_states(claim: tree.Claim, points: int, denominator: int) -> list[States]:
    """Return each domain's states, as far as the claim can tell them apart."""
    weighed, labelled, labelled_everywhere = set[int](), set[int](), set[int]()
    for node in tree.walk(written_out(claim)):
        if isinstance(node, tree.Risk | tree.Divergence | tree.MassRelation):
            weighed.update(tree.domains_of(node))
        for part in node.children():
            if isinstance(part, tree.Labeling):
                labelled.add(part.domain)
                if not (isinstance(node, tree.Risk) and node.domain == part.domain):
                    labelled_everywhere.add(part.domain)
    return [
        States(points, denominator * (k in weighed), k in labelled, k in labelled_everywhere)
        for k in range(claim.domain_count)
    ]
