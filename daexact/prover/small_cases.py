"""Small cases as plain tuples, which are cheap to build and to change."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from math import ceil, lcm
from typing import NamedTuple, TypeAlias

from daexact._check.choices import Choice
from daexact._check.evaluator import Evaluator
from daexact._check.outcomes import verdict_on
from daexact._exact.constraints import Rational
from daexact._exact.points import Points
from daexact._language.claim import Claim
from daexact._language.core import SAMPLE
from daexact._language.obligations import Obligation
from daexact._model.case import Case
from daexact._model.distribution import Distribution
from daexact._model.loss import ZERO_ONE, Loss
from daexact._verdicts.verdict import Verdict
from daexact.certificates.facts import differs
from daexact.certificates.goals import Encoding
from daexact.classes import Table
from daexact.errors import TooLarge
from daexact.prover.branch import Model

Rows: TypeAlias = tuple[tuple[Rational, ...], ...]


class SmallCase(NamedTuple):
    """Masses and labels by domain, and the class's rows, each with an entry for every point.

    `values` are those of the declared reals. Where `sizes` gives the fewest draws from each domain,
    `masses` goes on with the shares of each domain's sample.
    """

    masses: Rows
    labels: Rows
    rows: Rows
    loss: Loss = ZERO_ONE
    values: tuple[tuple[str, Fraction], ...] = ()
    sizes: tuple[Rational, ...] = ()

    @property
    def points(self) -> int:
        return len(self.rows[0])

    @property
    def denominator(self) -> int:
        return lcm(*(mass.denominator for masses in self.masses for mass in masses))

    def case(self) -> Case:
        points = Points.numbered(self.points)
        target, *sources = (
            Distribution(points, weights=self.masses[k], labels=labels, sample=self._sample(k))
            for k, labels in enumerate(self.labels)
        )
        return Case(
            target=target,
            sources=sources,
            hypotheses=Table(self.rows),
            loss=self.loss,
            points=points,
            values=dict(self.values),
        )

    def verdict(self, claim: Claim) -> Verdict | None:
        """Return the evaluator's verdict, or None if this is no case, or too much for it."""
        pairs = zip(self.masses, self.masses[len(self.labels) :], strict=False)
        if any(s and not m for own, drawn in pairs for m, s in zip(own, drawn, strict=True)):
            return None
        try:
            case = self.case()
            held = {SAMPLE: Choice(case.empirical)} if self.sizes else {}
            return verdict_on(Evaluator(case, case.sample_sizes), claim.at(dict(self.values)), held)
        except TooLarge:
            return None

    def on(self, points: Sequence[int]) -> SmallCase:
        """Keep these points, in this order, and one copy of each row."""
        masses, labels, rows = (
            tuple(tuple(line[x] for x in points) for line in grid)
            for grid in (self.masses, self.labels, self.rows)
        )
        return self._replace(masses=masses, labels=labels, rows=tuple(sorted(set(rows))))

    def _sample(self, k: int) -> list[tuple[int, Rational, int]] | None:
        if not self.sizes:
            return None
        shares = self.masses[len(self.sizes) + k]
        unit = lcm(*(share.denominator for share in shares))
        size = unit * max(1, ceil(Fraction(self.sizes[k], unit)))
        return [
            (x, self.labels[k][x], int(share * size)) for x, share in enumerate(shares) if share
        ]


def gives(claim: Claim, verdict: Verdict) -> Callable[[SmallCase], bool]:
    """Return a test of whether the evaluator gives this verdict on a case."""
    return lambda small: small.verdict(claim) == verdict


def with_only(claim: Claim, obligation: Obligation) -> Claim:
    """Return the claim that is refuted exactly where this obligation fails."""
    return replace(claim, obligations=(obligation,), reach=claim.reach._replace(premises=()))


def plainest(claim: Claim) -> SmallCase:
    """Return the case of one point and one hypothesis that has all that a claim speaks of."""
    count, sizes = claim.domain_count, (1,) * claim.domain_count * claim.is_sampled
    values = tuple((name, Fraction(0)) for name in claim.unknowns if name not in claim.constants)
    masses = ((1,),) * (count + len(sizes))
    return SmallCase(masses, ((0,),) * count, ((0,),), values=values, sizes=sizes)


def realised(encoding: Encoding, frames: Sequence[Sequence[str]], model: Model) -> SmallCase:
    """Return the case with a point for each pattern that has mass, and the members as its class."""
    found = {v[1:]: mass for v, mass in model.point.items() if v[0] == "mass"}
    points, plain = sorted({(f, pattern) for f, _, pattern in found}), plainest(encoding.claim)

    def values(name: str) -> tuple[int, ...]:
        return tuple(
            differs(pattern, frames[f].index(name)) if name in frames[f] else 0
            for f, pattern in points
        )

    def number(name: str) -> Fraction:
        return Fraction(model.point.get(("value", name), 0))

    domains = range(len(plain.masses))
    masses = [tuple(found.get((f, k, p), Fraction(0)) for f, p in points) for k in domains]
    members = (name for name, is_member in encoding.functions.items() if is_member)
    return SmallCase(
        tuple(own if any(own) else masses[0] for own in masses),
        tuple(values(f"f{k}") for k in range(len(plain.labels))),
        tuple(sorted(set(map(values, members)))),
        values=tuple((name, number(name)) for name, _ in plain.values),
        sizes=tuple(number(f"n{k}") for k in range(len(plain.sizes))),
    )
