"""What each draw of a domain adds to some sums, and how the domains' sums are weighted."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from daexact._exact.counting import vector_count
from daexact._exact.vectors import Rationals, magnitude
from daexact.sampling.draws.cells import Scaled

_BEYOND_REACH = 2_000


@dataclass(frozen=True)
class Draws:
    """One domain's cells. A draw of cell c adds `gains[:, c]` to a sample's sums."""

    masses: list[int]
    gains: Scaled
    origins: Sequence[int]
    """For each cell, the first of the cells that were merged into it."""
    decisive: Sequence[int] = ()
    """The cells on which one draw counts for as much as many."""

    @classmethod
    def merged(cls, masses: Sequence[int], gains: Scaled) -> Draws:
        """Join the cells that add the same, since no sum tells them apart."""
        firsts: dict[object, int] = {}
        totals: dict[int, int] = {}
        for cell, (column, mass) in enumerate(zip(gains.entries.T, masses, strict=True)):
            key = tuple(column) if column.dtype == object else column.tobytes()
            first = firsts.setdefault(key if gains.is_rational else cell, cell)
            totals[first] = totals.get(first, 0) + mass
        divisor = math.gcd(*totals.values())
        kept = gains._replace(entries=gains.entries[:, list(totals)])
        return cls([mass // divisor for mass in totals.values()], kept, list(totals))

    @cached_property
    def largest(self) -> int:
        return max(magnitude(self.gains.entries), 1) if self.gains.is_rational else 1

    def rows(self, size: int) -> int:
        """Return about how many samples `SampleTable.of` lists."""
        return min(_vectors(size, len(self.masses)), self._capped_rows(size))

    def pays_to_cap(self, size: int) -> bool:
        return self._capped_rows(size) < _vectors(size, len(self.masses))

    def _capped_rows(self, size: int) -> int:
        return _vectors(size, len(self.masses) - len(self.decisive) + 1) << len(self.decisive)

    def bits(self, size: int) -> int:
        """Return about how long a sample's weight is."""
        return math.ceil(size * math.log2(sum(self.masses))) + 1


class SampleSum(NamedTuple):
    """One domain's part in an objective: `factor` times the sums over `size` draws."""

    draws: Draws
    size: int
    factor: int


def summands(
    draws: Mapping[int, Draws], weights: Sequence[Fraction], sizes: Sequence[int]
) -> tuple[list[SampleSum], Fraction]:
    """Write Σ weight·(mean gain) as unit·Σ factor·(sum of entries), with least whole factors.

    All three arguments go by domain. Return the summands and the unit.
    """
    shares = Rationals.of([weights[k] / (sizes[k] * d.gains.scale) for k, d in draws.items()])
    tops = shares.numerators.tolist()
    divisor = math.gcd(*tops)
    parts = zip(draws.items(), tops, strict=True)
    found = [SampleSum(each, sizes[k], top // divisor) for (k, each), top in parts]
    return found, Fraction(divisor, shares.denominator)


def total_weight(terms: Sequence[SampleSum]) -> int:
    """Return the weight of all the samples together."""
    return math.prod(sum(term.draws.masses) ** term.size for term in terms)


def _vectors(draws: int, cells: int) -> int:
    """Return how many count vectors there are or, if that is astronomical, a lower bound."""
    if min(draws, cells - 1) > _BEYOND_REACH:
        return 1 << _BEYOND_REACH
    return vector_count(draws, cells)
