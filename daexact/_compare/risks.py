"""Risks on the rows that have labels. Each is one question to the class."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from daexact._budget import progress
from daexact._compare.candidates import Candidates, Mistakes
from daexact._compare.features import Feature, SampleCounts
from daexact._compare.weights import RowWeights
from daexact.classes.samples import row_weights
from daexact.errors import InvalidInput


@dataclass(frozen=True)
class Fit:
    """A hypothesis, described as in a witness, and its risk on each sample that has labels."""

    hypothesis: Mapping[str, Any]
    target_risk: Fraction | None
    source_risk: Fraction

    def fields(self) -> dict[str, object]:
        return {**self.hypothesis, "target_risk": self.target_risk, "source_risk": self.source_risk}


@dataclass(frozen=True)
class Risks:
    """The best hypothesis for both samples, for the target, and for the source.

    Of those that tie on the source, `source_best` does best on the target and `source_worst` worst.
    A target without labels leaves `joint` and `target` None.
    """

    joint: Fit | None
    target: Fit | None
    source_best: Fit
    source_worst: Fit
    rows: SampleCounts
    """How many rows have a label."""
    hdh: Fraction
    """That of the rows which the risks are about, so that the bound on them holds."""

    @property
    def lambda_star(self) -> Fraction | None:
        if self.joint is None or self.joint.target_risk is None:
            return None
        return self.joint.target_risk + self.joint.source_risk

    @property
    def bound(self) -> Fraction | None:
        """R1(h) + hdh + λ*, for the best source hypothesis."""
        if self.lambda_star is None:
            return None
        return self.source_best.source_risk + self.hdh + self.lambda_star


def find_risks(
    candidates: Candidates, label: Feature, every_row: RowWeights, hdh: Fraction
) -> Risks:
    """`hdh` is that of `every_row`."""
    weights = every_row.without(label.gaps)
    mistakes = Mistakes(label, weights)
    target_total, source_total = weights.totals
    if source_total == 0:
        raise InvalidInput(f"{label.samples[1].place}: no row that is compared has a label.")

    def least(target_price: int, source_price: int) -> Fit:
        """Return the hypothesis whose errors cost least, at these prices in the two samples."""
        member = candidates.cheapest(mistakes, (target_price, source_price))
        target, source = weights.shares(member.predictions() != mistakes.labels)
        advance(1)
        return Fit(member.described(), target if target_total else None, source)

    rows = SampleCounts(*(side.counts()[0] for side in label.sides))
    if label.gaps is not None:
        # A target without labels keeps all its rows, since the bound is then about them.
        unlabelled = label.gaps.copy()
        unlabelled[: label.rows.target] &= target_total > 0
        if unlabelled.any():
            kept = every_row.without(unlabelled)
            profiles = [candidates.profile(feature, kept) for feature in candidates.features]
            hdh = candidates.witnesses(kept, profiles)["hdh"].value
    with progress("Finding the least risks", 4) as advance:
        if target_total == 0:
            best = least(0, 1)
            return Risks(None, None, best, best, rows, hdh)
        joint = least(*row_weights(target_total, source_total)[:2])
        # One source error outweighs all the target's, which therefore only break ties.
        heavy = target_total + 1
        return Risks(joint, least(1, 0), least(1, heavy), least(-1, heavy), rows, hdh)
