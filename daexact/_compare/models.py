"""Trained models as the class. Each column holds one model's predictions."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from daexact import limits
from daexact._budget import counted_off
from daexact._compare.candidates import Candidates, Mistakes, Prices, Widest
from daexact._compare.features import Feature
from daexact._compare.labels import BINARY
from daexact._compare.profiles import Profile, gap_by_value
from daexact._compare.weights import RowWeights
from daexact._compare.witnesses import NO_ROW, Predictor
from daexact._exact.points import Points
from daexact._exact.vectors import Ints, Rationals
from daexact.classes import Table
from daexact.classes.bits import Scales, packed

_CELLS_AT_ONCE = 1 << 24


@dataclass(frozen=True)
class _Answers(Predictor):
    """A model, or with `answer` the rows where it gives that one. A missing answer comes last."""

    feature: Feature
    answer: int | None = None

    def predictions(self) -> NDArray[Any]:
        answers = self.feature.ranking.places
        return answers if self.answer is None else answers == self.answer

    def described(self) -> dict[str, Any]:
        name, classes = self.feature.name, self.feature.categories or ()
        answer = 1 if self.answer is None and classes == BINARY else self.answer
        if answer is None:
            return {"rule": name, "model": name}
        if answer == len(classes):
            return {"rule": f"{name} has no prediction", "model": name, "value": None}
        found = {"rule": f"{name} predicts {classes[answer]}", "model": name}
        return found if self.answer is None else found | {"value": classes[answer]}

    def disagreement(self, other: Predictor) -> str:
        first, second = self.feature.name, other.described()["model"]
        return NO_ROW if first == second else f"{first} and {second} disagree"


class ModelCandidates(Candidates):
    """A missing prediction is one more answer, which is always wrong."""

    @cached_property
    def _answers(self) -> NDArray[Any]:
        return np.array([feature.ranking.places for feature in self.features])

    @cached_property
    def answer_count(self) -> int:
        """How many answers the models can give."""
        has_gaps = any(feature.gaps is not None for feature in self.features)
        return len(self.features[0].categories or ()) + has_gaps

    def profile(self, feature: Feature, weights: RowWeights) -> Profile:
        """Both divergences of one model are the greatest change in its share of one answer."""
        stumps, tally, scale = gap_by_value(feature, weights)
        changes = list(map(abs, tally.tolist()))
        answer = (
            1 if len(changes) == 3 and changes[1] == max(changes) else changes.index(max(changes))
        )
        change = Fraction(changes[answer], scale)
        return Profile(change, change, stumps, answer, (0, 0))

    def widest(self, weights: RowWeights, profiles: Sequence[Profile]) -> tuple[Widest, Widest]:
        most = max(profiles, key=lambda each: each.dh)
        width, *pair = self._widest_pair(weights.gap)
        return (most.dh, [_Answers(most.stumps.feature, most.single)]), (
            Fraction(width, weights.gap.denominator),
            [_Answers(self.features[index]) for index in pair],
        )

    def cheapest(self, mistakes: Mistakes, prices: Prices) -> Predictor:
        costs = self._apart(0, mistakes.labels, Scales(mistakes.weights.priced(*prices)))
        return _Answers(self.features[int(costs.argmin())])

    def pair_bits(self) -> int | None:
        count = len(self.features)
        return (count * (count - 1) // 2).bit_length() if count > 1 else None

    def _widest_pair(self, gap: Rationals) -> tuple[int, int, int]:
        count = len(self.features)
        if self.answer_count <= 2:
            family = Table(self._answers == 1).on(Points.numbered(len(gap)))
            width, *members = family.best_pair(gap.numerators)
            first, second = (int(str(member.parameters["row"])) for member in members)
            return width, first, second
        steps = count * count // 2 * len(gap)
        limits.CLASS_STEPS.enforce(steps, "The best pair of models", "Choose fewer, or fewer rows.")
        best, scales = (0, 0, min(1, count - 1)), Scales(gap.numerators)
        for first in counted_off(range(count - 1), count - 1, "Pairing models"):
            widths = abs(self._apart(first + 1, self._answers[first], scales))
            if widths.max() > best[0]:
                best = int(widths.max()), first, first + 1 + int(widths.argmax())
        return best

    def _apart(self, start: int, answers: NDArray[Any], scales: Scales) -> Ints:
        """Return the weight of the rows where each model from `start` on answers otherwise."""
        step = max(1, _CELLS_AT_ONCE // len(answers))
        parts = (self._answers[at : at + step] for at in range(start, len(self.features), step))
        return np.concatenate([scales.weigh(packed(part != answers)) for part in parts])
