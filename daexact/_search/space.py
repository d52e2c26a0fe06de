"""The cases that a search goes through, as the claim's setting and the options give them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from daexact import limits
from daexact._exact.counting import vector_count
from daexact._exact.points import Points
from daexact._exact.rationals import fraction_text, to_count
from daexact._exact.vectors import Rationals
from daexact._language import core
from daexact._language.claim import Claim, Setting
from daexact._language.settings import numbers_in
from daexact._language.universe import Universe, value_range
from daexact._model.case import Case, as_class
from daexact._model.distribution import Distribution
from daexact._model.loss import ZERO_ONE, Loss
from daexact._verdicts.reach import EveryInstance
from daexact.classes import Family, Table
from daexact.errors import InvalidInput

Instance: TypeAlias = Sequence[tuple[Sequence[int], Sequence[int]]]
"""Each domain's weights, and the places of its labels among those of the space."""


@dataclass(frozen=True)
class SearchSpace:
    """Every case that is like `first`, with any of these labels and masses in 1/denominator."""

    first: Case
    denominator: int
    labels: tuple[Fraction, ...]

    @property
    def points(self) -> int:
        return len(self.first.points)

    @property
    def domains(self) -> int:
        return len(self.first.domains)

    @property
    def distributions(self) -> int:
        return vector_count(self.denominator, self.points)

    @property
    def instances(self) -> int:
        count: int = (self.distributions * len(self.labels) ** self.points) ** self.domains
        return count

    @property
    def is_binary(self) -> bool:
        """Whether it has two labels and zero-one loss."""
        return self.first.label_set.count == 2

    def case(self, instance: Instance) -> Case:
        target, *sources = (
            Distribution(self.first.points, weights=weights, labels=[self.labels[y] for y in ys])
            for weights, ys in instance
        )
        return self.first.replace(target=target, sources=sources)

    def reach(self, claim: Claim) -> EveryInstance:
        return EveryInstance(
            self.first.hypotheses,
            self.first.family.size(),
            self.points,
            self.denominator,
            self.domains,
            self.instances,
            self.first.loss,
            self.labels,
            claim.is_about_any_sources and claim.universe.sources is None,
            not claim.uses.isdisjoint(("dist", "transport")),
        )


def space_for(
    claim: Claim,
    setting: Setting,
    hypotheses: object,
    *,
    points: object,
    denominator: object,
    sources: object = None,
    labels: object = None,
) -> SearchSpace:
    """Read a search's options. `setting` is any of the claim's, and gives its weights' lengths."""
    kind, universe = as_class(hypotheses), claim.universe
    size = to_count(points, "points", least=1)
    mass = to_count(denominator, "denominator", least=1)
    limits.SEARCH_POINTS.enforce(size, "The search")
    limits.SEARCH_DENOMINATOR.enforce(mass, "The search", limits.SMALLER_SCOPE)
    line = Points.numbered(size)
    family = kind.on(line)
    loss, values = _labels(universe, labels, family)
    if loss != ZERO_ONE and not isinstance(kind, Table):
        raise InvalidInput(
            f"The class {kind.name} predicts only 0 and 1, but the claim's setting has other "
            "labels. Give a table: --class table --rows '0,1;1,0', or Table(rows) in Python."
        )
    if loss == ZERO_ONE and not family.is_binary:
        raise InvalidInput(
            "With two labels the table's rows must be 0 or 1. For other values, begin the claim "
            'with setting(labels=3) or setting(loss="absolute").'
        )
    domain = Distribution(line, weights=[1] * size, labels=[values[0]] * size)
    others = [domain] * _source_count(claim, setting, sources)
    first = Case(
        target=domain,
        sources=others,
        hypotheses=kind,
        loss=loss.written,
        label_count=len(values) if loss.label_set.is_multiclass else None,
    )
    if universe.loss is not None:
        low, high = universe.range
        for end in (*value_range(first), values[-1]):
            if not low <= end <= high:
                raise InvalidInput(
                    f"The labels or the table have {fraction_text(end)}, outside the setting's "
                    f"range=({fraction_text(low)}, {fraction_text(high)}). Change one of the two."
                )
    return SearchSpace(first, mass, values)


def _labels(universe: Universe, given: object, family: Family) -> tuple[Loss, tuple[Fraction, ...]]:
    if universe.loss is not None:
        if given is None:
            given = [*universe.range, sum(universe.range) / 2]
        elif isinstance(given, str) and "," in given:
            given = given.split(",")
        if len(values := sorted(numbers_in("labels", given))) < 2:
            raise InvalidInput(
                "Under a real-valued loss, labels lists two values or more: 0,1/2,1 or 0:1:1/4."
            )
        return universe.loss, tuple(values)
    stated = 2 if universe.is_binary else universe.labels
    if given is not None:
        count = to_count(given, "labels", least=2)
    elif stated == "any":  # Two labels would not try what the claim adds by saying so.
        count = 3 if family.is_binary else max(3, 1 + int(max(map(max, family.members()))))
    else:
        count = stated or 2
    if stated not in (None, "any", count):
        raise InvalidInput(
            f"labels is {limits.rough(count)}, but the claim is about {stated}. "
            'Leave it out, or begin the claim with setting(labels="any").'
        )
    return ZERO_ONE.with_labels(count), tuple(map(Fraction, range(count)))


def _source_count(claim: Claim, setting: Setting, given: object) -> int:
    needed, stated = claim.domain_count - 1, claim.universe.sources
    if given is None:
        weighted = (
            len(value) - (over is core.DOMAINS)
            for name, over in claim.unknowns.items()
            if over in (core.DOMAINS, core.SOURCES)
            and isinstance(value := setting[name], Rationals)
        )
        count = stated or max([needed, *weighted])
    elif (count := to_count(given, "sources", least=0)) < needed or stated not in (None, count):
        raise InvalidInput(
            f"sources is {limits.rough(count)}, but the claim needs "
            f"{'exactly' if stated else 'at least'} {needed}."
        )
    limits.DOMAINS.enforce(count + 1, "The search")
    return count
