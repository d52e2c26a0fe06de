"""Several cases on one list of points, each a world that the learner may be in."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeAlias, TypeVar

from daexact import limits
from daexact._exact.vectors import Rationals, as_list
from daexact._model.case import Case, require_case
from daexact._model.placing import place
from daexact._quantities.enumeration import each_member
from daexact.classes import Family
from daexact.errors import InvalidInput, Undefined, located

T = TypeVar("T")
ByWorld: TypeAlias = tuple[int, ...]


class Columns(NamedTuple):
    """One domain's points with mass, grouped by their (masses, labels) in every world."""

    points: dict[tuple[ByWorld, ByWorld], list[int]]
    mass_scale: int
    label_scale: int


class Worlds:
    """Points are matched by value. A world has no mass at a point that it does not list."""

    def __init__(self, cases: object, names: Sequence[str] | None = None) -> None:
        given = [cases] if isinstance(cases, Case) else as_list(cases, "cases")
        if len(given) == 0:
            raise InvalidInput("cases is empty; give one case for each possible world.")
        limits.WORLDS.enforce(len(given), "The problem")
        self.cases = [require_case(case) for case in given]
        self.names = list(names or (f"world {index + 1}" for index in range(len(given))))
        if len(self.names) != len(given):
            raise InvalidInput(f"names has {len(self.names)} entries for {len(given)} cases.")
        self._require_same("number of sources", lambda case: len(case.sources))
        self._require_same("number of features", lambda case: len(case.points.columns))
        self.loss = self.cases[0].loss
        self._require_same(
            "loss",
            lambda case: case.loss,
            key=lambda case: (case.loss.is_zero_one, case.loss.exponent),
        )
        self.domain_count = len(self.cases[0].domains)
        self.points, self._places = place([case.target for case in self.cases], None)

    def __len__(self) -> int:
        return len(self.cases)

    def aligned(self, world: int, values: Rationals) -> Rationals:
        """Move one world's values to the common points, with 0 at the others."""
        return values.summed_by(self._places[world], len(self.points))

    def masses(self, domain: int) -> list[Rationals]:
        return [self.aligned(world, case.masses(domain)) for world, case in enumerate(self.cases)]

    def labels(self, domain: int) -> list[Rationals]:
        """Return each world's labels, and 0 wherever it has no mass."""
        known = self.each(lambda case: case.labels(domain, on=domain))
        return [
            self.aligned(world, labels * _support(self.cases[world].masses(domain)))
            for world, labels in enumerate(known)
        ]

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
        blank = [Rationals.filled(len(self.points), 0)] * len(self)
        masses, mass_scale = _by_point(self.masses(domain))
        labels, label_scale = _by_point(self.labels(domain) if labelled else blank)
        points: dict[tuple[ByWorld, ByWorld], list[int]] = {}
        for point, column in enumerate(zip(masses, labels, strict=True)):
            if any(column[0]):
                points.setdefault(column, []).append(point)
        return Columns(points, mass_scale, label_scale)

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
        self, what: str, show: Callable[[Case], object], key: Callable[[Case], object] | None = None
    ) -> None:
        key, first = key or show, self.cases[0]
        for name, case in zip(self.names, self.cases, strict=True):
            if key(case) != key(first):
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
