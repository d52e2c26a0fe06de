"""What one draw can be, and what each hypothesis loses on it."""

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from daexact._budget import counted_off
from daexact._exact.reals import Real
from daexact._exact.vectors import Ints, Rationals, magnitude, narrowed, sized_for
from daexact._model.case import Case
from daexact.limits import LOSS_TABLE

_ENTRIES_PER_MEMBER = 100


class Scaled(NamedTuple):
    """An array of the numbers `entries / scale`. The entries are integers if `is_rational`."""

    entries: Ints
    scale: int = 1
    is_rational: bool = True

    @classmethod
    def of(cls, vector: Rationals) -> "Scaled":
        return cls(vector.numerators, vector.denominator)

    def over(self, scale: int) -> Ints:
        """Return integer entries over a multiple of the scale."""
        factor = scale // self.scale
        return sized_for(self.entries, max(magnitude(self.entries), 1) * factor) * factor


class Cells(NamedTuple):
    """The labelled points that a draw can be, each with a positive integer mass."""

    points: NDArray[np.int64]
    labels: Rationals
    masses: list[int]


def cells(case: Case, domain: int, labeling: int | None) -> Cells:
    """Return a domain's points, labelled by `labeling`, or all by 0 if that is None.

    A noisy label splits its point, since a draw there carries one of the labels.
    """
    masses = case.masses(domain)
    size = len(masses)
    points, labels = np.arange(size), Rationals.filled(size, 0)
    if labeling is not None:
        given = case.labeling(labeling, on=domain)
        labels = given.values
        if given.is_noisy(case.label_set):
            joint = [masses * chance for chance in given.chances_in(case.label_set)]
            scale = math.lcm(*(each.denominator for each in joint))
            masses = Rationals(np.stack([each.over(scale) for each in joint], axis=1).ravel())
            points = points.repeat(len(joint))
            labels = Rationals(np.tile(np.arange(len(joint)), size))
    kept = np.flatnonzero(masses.numerators > 0)
    weights = masses.numerators[kept].tolist()
    divisor = math.gcd(*weights)
    return Cells(points[kept], labels.take(kept), [weight // divisor for weight in weights])


def table_size(case: Case) -> int:
    """Return what tabulating the class takes; listing a member is worth many entries."""
    return case.family.size() * (len(case.points) + _ENTRIES_PER_MEMBER)


def require_table(case: Case) -> None:
    LOSS_TABLE.enforce(table_size(case), "The class", "Use fewer points or a smaller class.")


def predictions(case: Case) -> Scaled:
    """Return each member's prediction at each point, one row for a member."""
    require_table(case)
    members = counted_off(case.family.members(), case.family.size(), "Listing the class")
    rows = [member.values for member in members]
    scale = math.lcm(*{row.denominator for row in rows})
    return Scaled(narrowed(np.stack([row.over(scale) for row in rows])), scale)


def losses(case: Case, first: Scaled, second: Scaled) -> Scaled:
    """Return the loss between two arrays of values, which broadcast against each other."""
    scale = math.lcm(first.scale, second.scale)
    gaps = np.asarray(abs(first.over(scale) - second.over(scale)))
    flat = Rationals(gaps.ravel(), scale)
    if (found := case.loss.pointwise(flat, Rationals.filled(len(flat), 0))) is None:
        distinct, places = np.unique(flat.numerators, return_inverse=True)
        values = [case.loss.between(Fraction(gap, scale), Fraction(0)) for gap in distinct.tolist()]
        if not all(isinstance(value, Fraction) for value in values):
            return Scaled(np.array(values, dtype=object)[places].reshape(gaps.shape), 1, False)
        found = Rationals.of(values).take(places)
    return Scaled(found.numerators.reshape(gaps.shape), found.denominator)


def member_losses(case: Case, members: Scaled, drawn: Cells) -> Scaled:
    """Return each member's loss on each cell, one row for a member."""
    at_cells = members._replace(entries=members.entries[:, drawn.points])
    return losses(case, at_cells, Scaled.of(drawn.labels))


def target_risks(case: Case, members: Scaled) -> list[Real]:
    """Return each member's risk on the target."""
    drawn = cells(case, 0, 0)
    table, total = member_losses(case, members, drawn), sum(drawn.masses)
    sums = table.entries.astype(object) @ np.array(drawn.masses, dtype=object)
    return [each * Fraction(1, total * table.scale) for each in sums]
