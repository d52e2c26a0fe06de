"""Risks on two labelled samples. Each is one best-member question to the class."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from daexact._budget import progress
from daexact._compare.witnesses import Wording
from daexact._exact.vectors import narrowed
from daexact.classes import Family


@dataclass(frozen=True)
class Fit:
    """A hypothesis, described as in a `Witness`, and its risk on each sample."""

    hypothesis: Mapping[str, Any]
    target_risk: Fraction
    source_risk: Fraction

    def fields(self) -> dict[str, object]:
        return {**self.hypothesis, "target_risk": self.target_risk, "source_risk": self.source_risk}


@dataclass(frozen=True)
class Risks:
    """The best hypothesis for both samples, for the target, and for the source.

    Of those that tie on the source, `source_best` does best on the target and `source_worst` worst.
    """

    joint: Fit
    target: Fit
    source_best: Fit
    source_worst: Fit

    @property
    def lambda_star(self) -> Fraction:
        return self.joint.target_risk + self.joint.source_risk


def find_risks(
    family: Family, target: NDArray[np.uint8], source: NDArray[np.uint8], wording: Wording
) -> Risks:
    """`family` predicts on the target's rows, then the source's; the arrays are their labels."""
    labels, sizes = np.concatenate([target, source]) != 0, (len(target), len(source))

    def least(costs: tuple[int, int]) -> Fit:
        """Return the hypothesis whose errors cost least, at these prices in the two samples."""
        weights = np.repeat(costs, sizes)
        np.negative(weights, out=weights, where=~labels)
        member = family.best(narrowed(weights))[1]
        del weights
        wrong = np.split(wording.ones(member) != labels, sizes[:1])
        advance(1)
        risks = [Fraction(int(np.count_nonzero(part)), len(part)) for part in wrong]
        return Fit(wording.hypothesis(member), *risks)

    scale = math.lcm(*sizes)
    # One source error outweighs all the target's, which therefore only break ties.
    heavy = sizes[0] + 1
    with progress("Finding the least risks", 4) as advance:
        joint = least((scale // sizes[0], scale // sizes[1]))
        return Risks(joint, least((1, 0)), least((1, heavy)), least((-1, heavy)))
