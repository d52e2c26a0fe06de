"""Divergences between two distributions, two samples, or the domains of a case."""

from collections.abc import Callable
from fractions import Fraction

import numpy as np

from daexact._exact.points import Points
from daexact._exact.rationals import to_count
from daexact._exact.reals import Real
from daexact._exact.vectors import Rationals
from daexact._model.case import Case, as_class, require_case
from daexact._model.distribution import Distribution
from daexact._model.masses import domain_weights
from daexact._model.placing import place, require_columns
from daexact._quantities.attained import Attained
from daexact._quantities.gaps import divergence, widest_loss, widest_member, widest_pair, widest_set
from daexact.classes import Family, Hypothesis, HypothesisClass
from daexact.classes.samples import Contrast, tallied
from daexact.errors import InvalidInput, located, quoted


def tv(target: object, source: object = None) -> Attained[Fraction]:
    """Return max |P(A) - Q(A)| over sets A, and a set that attains it.

    >>> tv([0, 1], [1, 2])
    Attained(value=Fraction(1, 2), witness={0})
    """
    if isinstance(target, Case):
        return widest_set(target.points, _gap(target, source))
    first, second = _domains(target, source)
    if first.is_sample and second.is_sample:
        points, gap, _ = tallied(first.points, second.points)
    else:
        points, gap, _ = _placed(first, second, None)
    return widest_set(points, gap)


def dh(target: object, source: object = None, hypotheses: object = None) -> Attained[Fraction]:
    """Return max |P(h = 1) - Q(h = 1)| over the class, and a hypothesis that attains it."""
    family, gap, shown = _contrast(target, source, hypotheses, pairs=False)
    value, member = widest_member(family, gap)
    return Attained(value, shown(member), "dh")


def hdh(target: object, source: object = None, hypotheses: object = None) -> Attained[Fraction]:
    """Return max |P(h ≠ g) - Q(h ≠ g)| over the class, and a pair that attains it.

    This is half the value in Ben-David et al. (2010). An array stands for its sample. On two
    samples a witness's predictions follow the target's rows, then the source's. They are
    worked out when first read, from the arrays themselves if those hold over 100,000 values.

    Here and in `dh` and `tv`, the target may be a `Case`. Then `source` is a source's number, 1 by
    default, and the class is the case's unless one is given.

    >>> from daexact import Thresholds
    >>> hdh([0, 3], [1, 2], Thresholds())
    Attained(value=Fraction(1, 1), witness=(x ≤ 0, x ≤ 2))
    """
    family, gap, shown = _contrast(target, source, hypotheses, pairs=True)
    value, pair = widest_pair(family, gap)
    return Attained(value, tuple(map(shown, pair)), "hdh")


def disc(case: Case, *, source: int = 1) -> Attained[Real]:
    """Return max |R0(h, g) - Rk(h, g)| under the case's loss, and a pair that attains it."""
    return divergence("disc", require_case(case), 0, source)


def combined_divergence(case: Case, *, alpha: object) -> Attained[Real]:
    """Return `disc` between Σ αk·Pk over the sources and (1 - α0)·P0, both of mass 1 - α0."""
    weights = domain_weights(alpha, len(require_case(case).domains))
    gap = case.masses(0) * (1 - weights[0])
    for weight, source in zip(weights[1:], case.sources, strict=True):
        gap -= source.masses * weight
    value, pair = widest_loss(case, gap)
    return Attained(value, pair, "combined_divergence")


def _gap(case: Case, source: object) -> Rationals:
    return case.masses(0) - case.masses(1 if source is None else to_count(source, "source"))


def _domains(target: object, source: object) -> tuple[Distribution, Distribution]:
    if source is None:
        raise InvalidInput("source is missing; give a target and a source, or one Case.")
    first, second = _domain(target, "target"), _domain(source, "source")
    here, there = first.points.names, second.points.names
    if here != there and sorted(here) == sorted(there):
        raise InvalidInput(
            f"The target's columns are {quoted(list(here))}, but the source's are "
            f"{quoted(list(there))}. Put them in one order, or use compare."
        )
    return first, second


def _domain(given: object, role: str) -> Distribution:
    if isinstance(given, Distribution):
        return given
    with located(role):
        return Distribution(Points.of(given, raw=True))


def _contrast(
    target: object, source: object, hypotheses: object, *, pairs: bool
) -> tuple[Family, Rationals, Callable[[Hypothesis], Hypothesis]]:
    """Return the family to search, the gap in mass, and how to show a member as a witness."""
    if isinstance(target, Case):
        family = target.family if hypotheses is None else as_class(hypotheses).on(target.points)
        return family, _gap(target, source), lambda member: member
    first, second = _domains(target, source)
    if hypotheses is None:
        raise InvalidInput("hypotheses is missing; give a class, such as Thresholds().")
    hypotheses = as_class(hypotheses)
    samples = first.is_sample and second.is_sample
    if samples and hypotheses.columns is None:
        family, (_, gap, places) = hypotheses.on_samples(first.points, second.points, pairs=pairs)
    else:
        points, gap, places = _placed(first, second, hypotheses)
        family = hypotheses.on(points)
    return family, gap, lambda member: member.at(places) if samples else member


def _placed(
    first: Distribution, second: Distribution, hypotheses: HypothesisClass | None
) -> Contrast:
    columns = None if hypotheses is None else hypotheses.columns
    if columns is not None and all(_are_indices(each.points, columns) for each in (first, second)):
        require_columns([first, second], columns)
        points = Points.numbered(columns)
        here, there = (
            each.points.columns[0].astype(np.int64, copy=False) for each in (first, second)
        )
    else:
        points, (here, there) = place([first, second], hypotheses)
    size = len(points)
    gap = first.masses.summed_by(here, size) - second.masses.summed_by(there, size)
    return Contrast(points, gap, lambda: np.concatenate([here, there]))


def _are_indices(points: Points, count: int) -> bool:
    """Say whether the points are integers that number a table's columns, and so need no sorting."""
    column, *others = points.columns
    return not others and column.dtype.kind in "iu" and column.min() >= 0 and column.max() < count
