"""The binary hypotheses that may have the least risk, under a loss with irrational values."""

import math
from collections.abc import Iterator, Mapping
from fractions import Fraction

import numpy as np

from daexact import limits
from daexact._budget import counted_off
from daexact._exact.reals import Real, enclosure, total
from daexact._exact.vectors import Rationals
from daexact._model.case import Case
from daexact._model.loss import Loss
from daexact.classes import Hypothesis

_STEPS = 2**32


def scored_contenders(
    case: Case, mixture: Mapping[int, Fraction | int], subject: str
) -> Iterator[tuple[Hypothesis, Real]]:
    """Yield in order each member that rounding cannot rule out, with its risk less the first's."""
    limits.TABULATED_MEMBERS.enforce(case.family.size(), subject, limits.SMALLER_CLASS)
    domains = [(case.masses(k) * w, case.labels(k, on=k)) for k, w in mixture.items() if w]
    slopes, error = Rationals.filled(len(case.points), 0), Fraction(0)
    for masses, labels in domains:
        lows, highs = _slope_bounds(case.loss, labels)
        slopes, error = slopes + masses * lows, error + abs(masses).dot(highs - lows)
    totals = case.family.totals(slopes.numerators)
    places = np.flatnonzero(totals <= int(totals.min()) + math.floor(error * slopes.denominator))
    limits.TIES.enforce(len(places), subject)
    score: Real = Fraction(0)
    previous = None
    for place in counted_off(places.tolist(), len(places), subject):
        member = case.family.member(place)
        if previous is not None:
            # Neighbours differ at few points, so many ties cost little more than one risk.
            change = member.values - previous.values
            at = np.flatnonzero(change.numerators)
            score += total(
                _rise(case.loss, masses.take(at) * change.take(at), labels.take(at))
                for masses, labels in domains
            )
        yield member, score
        previous = member


def _rise(loss: Loss, masses: Rationals, labels: Rationals) -> Real:
    """Return what predicting 1 in place of 0 adds to the risk."""
    one, zero = (loss.mean(masses, Rationals.filled(len(labels), y), labels) for y in (1, 0))
    return one - zero


def _slope_bounds(loss: Loss, labels: Rationals) -> tuple[Rationals, Rationals]:
    """Bound what predicting 1 in place of 0 adds to the loss against each label."""
    distinct, places = np.unique(labels.numerators, return_inverse=True)
    slopes = [
        enclosure(loss.between(Fraction(1), y) - loss.between(Fraction(0), y))
        for y in counted_off(Rationals(distinct, labels.denominator), len(distinct), "Rounding")
    ]
    lows = np.array([math.floor(slope.low * _STEPS) for slope in slopes], dtype=object)
    highs = np.array([math.ceil(slope.high * _STEPS) for slope in slopes], dtype=object)
    return Rationals(lows[places], _STEPS), Rationals(highs[places], _STEPS)
