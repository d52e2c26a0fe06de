"""Several cases on one list of points, each a world that the learner may be in."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from operator import eq
from typing import NamedTuple, TypeAlias, TypeVar

from daexact import limits
from daexact._exact.reals import Real
from daexact._exact.vectors import Rationals, as_list
from daexact._model.case import Case, require_case
from daexact._model.labels import Labeling
from daexact._model.loss import Loss
from daexact._model.placing import place
from daexact._quantities.enumeration import each_member
from daexact.classes import Family
from daexact.errors import InvalidInput, Undefined, located

T = TypeVar("T")
ByWorld: TypeAlias = tuple[int, ...]
Label: TypeAlias = Fraction | None


class AlikePoints(NamedTuple):
    """Points with the same mass in every world, and the same chance of each label there."""

    points: list[int]
    masses: ByWorld
    chances: dict[Label, ByWorld]
    """Only the labels that some world gives."""


class Columns(NamedTuple):
    """One domain's points with mass. A mass times a chance is over `scale`."""

    groups: list[AlikePoints]
    scale: int


class Worlds:
    """Points are matched by value. A world has no mass at a point that it does not list."""

    def __init__(self, cases: object, names: Sequence[str] | None = None) -> None:
        given = [cases] if isinstance(cases, Case) else as_list(cases, "cases")
        if len(given) == 0:
            raise InvalidInput("cases is empty; give one case for each possible world.")
        limits.WORLDS.enforce(len(given), "The problem")
        self.cases = [require_case(case, multiclass=True) for case in given]
        self.names = list(names or (f"world {index + 1}" for index in range(len(given))))
        if len(self.names) != len(given):
            raise InvalidInput(f"names has {len(self.names)} entries for {len(given)} cases.")
        self._require_same("number of sources", lambda case: len(case.sources))
        self._require_same("number of features", lambda case: len(case.points.columns))
        self.loss = self.cases[0].loss
        if all(case.loss.is_zero_one for case in self.cases):
            self._require_same("number of labels", lambda case: case.label_set.count)
        self._require_same("loss", lambda case: case.loss, Loss.is_same_as)
        self.domain_count = len(self.cases[0].domains)
        self.points, self._places = place([case.target for case in self.cases], None)

    def __len__(self) -> int:
        return len(self.cases)

    def aligned(self, world: int, values: Rationals) -> Rationals:
        """Move one world's values to the common points, with 0 at the others."""
        return values.summed_by(self._places[world], len(self.points))

    def masses(self, domain: int) -> list[Rationals]:
        return [self.aligned(world, case.masses(domain)) for world, case in enumerate(self.cases)]

    def risks(self, predictions: Rationals) -> list[Real]:
        """Return each world's target risk, for predictions at the common points."""
        return [
            self.loss.mean(case.masses(0), predictions.take(places), labeling)
            for case, places, labeling in zip(self.cases, self._places, self._targets, strict=True)
        ]

    @cached_property
    def _targets(self) -> list[Labeling]:
        return self._labelings(0)

    def _labelings(self, domain: int) -> list[Labeling]:
        return self.each(lambda case: case.labeling(domain, on=domain))

    def each(self, work: Callable[[Case], T]) -> list[T]:
        """Work on every case, naming the world in any error."""
        results = []
        for name, case in zip(self.names, self.cases, strict=True):
            with located(name):
                try:
                    results.append(work(case))
                except Undefined as reason:
                    raise Undefined(f"{reason}, and the value depends on that.") from None
        return results

    def columns(self, domain: int, *, labelled: bool) -> Columns:
        label_set, size = self.loss.label_set, len(self)
        masses, mass_scale = _by_point(self.masses(domain))
        labelings = self._labelings(domain) if labelled else []
        is_noisy = any(labeling.is_noisy(label_set) for labeling in labelings)
        # A world's part of a key is its label or, if any is noisy, its chance of each label.
        vectors = [
            self.aligned(world, vector * _support(self.cases[world].masses(domain)))
            for world, labeling in enumerate(labelings)
            for vector in (labeling.chances_in(label_set) if is_noisy else [labeling.values])
        ]
        keys, scale = _by_point(vectors or [Rationals.filled(len(self.points), 0)])
        points: dict[tuple[ByWorld, ByWorld], list[int]] = {}
        for point, column in enumerate(zip(masses, keys, strict=True)):
            if any(column[0]):
                points.setdefault(column, []).append(point)

        def chances(masses: ByWorld, key: ByWorld) -> dict[Label, ByWorld]:
            if not labelled:
                return {None: (1,) * size}
            if is_noisy:
                count = len(key) // size
                return {Fraction(y): key[y::count] for y in range(count) if any(key[y::count])}
            given = sorted({y for y, mass in zip(key, masses, strict=True) if mass})
            return {Fraction(y, scale): tuple(int(top == y) for top in key) for y in given}

        groups = [AlikePoints(at, column[0], chances(*column)) for column, at in points.items()]
        return Columns(groups, mass_scale * (scale if is_noisy else 1))

    def shared_family(self) -> Family:
        """Return the one class that a proper learner chooses from, on the common points."""
        first = self.cases[0]
        same_class = all(case.hypotheses == first.hypotheses for case in self.cases)
        if same_class and first.hypotheses.columns is None:
            return first.hypotheses.on(self.points)
        for world, case in enumerate(self.cases):
            if len(case.points) != len(self.points) or not self._same_members(world):
                fault = "points" if len(case.points) != len(self.points) else "hypotheses"
                raise InvalidInput(
                    f"A proper learner needs one class for all worlds, but {self.names[world]} "
                    f"differs from another world in its {fault}. Give every world the same class "
                    "on the same points, or leave out --proper."
                )
        return first.family

    def _same_members(self, world: int) -> bool:
        first, other = self.cases[0], self.cases[world]
        if other.hypotheses == first.hypotheses and all(self._places[world] == self._places[0]):
            return True
        if other.family.size() != first.family.size():
            return False
        theirs, ours = (
            {self.aligned(w, h.values) for h in each_member(self.cases[w], "Comparing the classes")}
            for w in (world, 0)
        )
        return theirs == ours

    def _require_same(
        self, what: str, show: Callable[[Case], T], is_same: Callable[[T, T], bool] = eq
    ) -> None:
        first = self.cases[0]
        for name, case in zip(self.names, self.cases, strict=True):
            if not is_same(show(case), show(first)):
                raise InvalidInput(
                    f"The {what} is {show(first)} in {self.names[0]} but {show(case)} in {name}. "
                    "Make it the same in every world."
                )


def direction(vector: Iterable[int]) -> ByWorld:
    """Return the least integer vector in proportion to one that is not all zero."""
    entries = tuple(vector)
    divisor = math.gcd(*entries)
    return tuple(entry // divisor for entry in entries)


def _support(masses: Rationals) -> Rationals:
    return Rationals.of(masses.numerators > 0)


def _by_point(vectors: Sequence[Rationals]) -> tuple[Iterable[ByWorld], int]:
    scale = math.lcm(*(vector.denominator for vector in vectors))
    return zip(*(vector.over(scale).tolist() for vector in vectors), strict=True), scale
