"""Small cases as plain tuples, which are cheap to build and to change."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import lcm
from typing import NamedTuple, TypeAlias

from daexact._claims.evaluator import Evaluator
from daexact._claims.outcomes import verdict_on
from daexact._claims.tree import Claim
from daexact._exact.constraints import Rational
from daexact._exact.points import Points
from daexact._model.case import Case
from daexact._model.distribution import Distribution
from daexact._model.loss import ZERO_ONE, Loss
from daexact._verdicts.verdict import Verdict
from daexact.certificates.facts import differs
from daexact.certificates.goals import Goal
from daexact.classes import Table
from daexact.errors import TooLarge
from daexact.prover.branch import Model

Rows: TypeAlias = tuple[tuple[Rational, ...], ...]


class SmallCase(NamedTuple):
    """Masses and labels by domain, and the class's rows, each with an entry for every point."""

    masses: Rows
    labels: Rows
    rows: Rows
    loss: Loss = ZERO_ONE

    @property
    def points(self) -> int:
        return len(self.rows[0])

    @property
    def denominator(self) -> int:
        return lcm(*(mass.denominator for masses in self.masses for mass in masses))

    def case(self) -> Case:
        points = Points.numbered(self.points)
        target, *sources = (
            Distribution(points, weights=masses, labels=labels)
            for masses, labels in zip(self.masses, self.labels, strict=True)
        )
        return Case(
            target=target,
            sources=sources,
            hypotheses=Table(self.rows),
            loss=self.loss,
            points=points,
        )

    def verdict(self, claim: Claim) -> Verdict | None:
        """Return the evaluator's verdict, or None if the case is too much for it."""
        try:
            return verdict_on(Evaluator(self.case()), claim)
        except TooLarge:
            return None

    def with_domains(self, count: int) -> SmallCase:
        """Add copies of the target, up to this many domains."""
        extra = count - len(self.masses)
        return self._replace(
            masses=self.masses + self.masses[:1] * extra,
            labels=self.labels + self.labels[:1] * extra,
        )

    def on(self, points: Sequence[int]) -> SmallCase:
        """Keep these points, in this order, and one copy of each row."""
        masses, labels, rows = (
            tuple(tuple(line[x] for x in points) for line in grid)
            for grid in (self.masses, self.labels, self.rows)
        )
        return SmallCase(masses, labels, tuple(sorted(set(rows))), self.loss)


def gives(claim: Claim, verdict: Verdict) -> Callable[[SmallCase], bool]:
    """Return a test of whether the evaluator gives this verdict on a case."""
    return lambda small: small.verdict(claim) == verdict


def realised(goal: Goal, frames: Sequence[Sequence[str]], model: Model, domains: int) -> SmallCase:
    """Return the case with a point for each pattern that has mass, and the members as its class."""
    found = {v[1:]: mass for v, mass in model.point.items() if v[0] == "mass"}
    points = sorted({(f, pattern) for f, _, pattern in found})

    def values(name: str) -> tuple[int, ...]:
        return tuple(
            differs(pattern, frames[f].index(name)) if name in frames[f] else 0
            for f, pattern in points
        )

    masses = [tuple(found.get((f, k, p), Fraction(0)) for f, p in points) for k in range(domains)]
    return SmallCase(
        tuple(own if any(own) else masses[0] for own in masses),
        tuple(values(f"f{k}") for k in range(domains)),
        tuple(sorted({values(name) for name, is_member in goal.functions.items() if is_member})),
    )
