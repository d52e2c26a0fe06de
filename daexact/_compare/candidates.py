"""A hypothesis class on the rows of both samples, and the classes that need nothing special."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from daexact._compare.features import Feature
from daexact._compare.matching import listed
from daexact._compare.profiles import Profile, profile
from daexact._compare.weights import RowWeights
from daexact._compare.witnesses import NO_ROW, Bands, ListedRows, Predictor, SampleWitness
from daexact._exact.points import Points
from daexact._exact.vectors import Ints
from daexact._quantities.gaps import widest_member, widest_pair
from daexact.classes import Family, Hypothesis, HypothesisClass, Intervals, Thresholds
from daexact.errors import InvalidInput, quoted

Widest: TypeAlias = tuple[Fraction, Sequence[Predictor]]
"""A divergence, and the one or two hypotheses that attain it."""

_POINTS_SHOWN = 12


class Candidates(ABC):
    """The hypotheses to choose from. Rows are the target's, then the source's."""

    def __init__(self, features: Sequence[Feature]) -> None:
        self.features = features

    def profile(self, feature: Feature, weights: RowWeights) -> Profile:
        return profile(feature, weights)

    def witnesses(
        self, weights: RowWeights, profiles: Sequence[Profile]
    ) -> dict[str, SampleWitness]:
        found = zip(("dh", "hdh"), self.widest(weights, profiles), strict=True)
        return {name: SampleWitness.of(members, value, weights) for name, (value, members) in found}

    @abstractmethod
    def widest(self, weights: RowWeights, profiles: Sequence[Profile]) -> tuple[Widest, Widest]:
        """Return `dh` and `hdh`, given each column's profile under the same weights."""

    @abstractmethod
    def cheapest(self, labels: NDArray[Any], prices: Ints) -> Predictor:
        """Return a hypothesis whose errors cost least. The prices may be overwritten."""

    def pair_bits(self) -> int | None:
        """Bound log2 of the number of sets where two members disagree, by the pooled rows alone.

        None if no bound is known, or if the test of the only column sees as much.
        """
        return None


def gains(labels: NDArray[Any], prices: Ints) -> Ints:
    """Turn the price of an error on each row into the gain from predicting 1 there."""
    return np.negative(prices, out=prices, where=labels == 0)


def on_one_column(found: Profile) -> tuple[Widest, Widest]:
    stump = found.stumps.stump
    return (found.dh, [stump(found.single)]), (found.hdh, list(map(stump, found.pair)))


def pooled(features: Sequence[Feature]) -> Points:
    return Points(
        [np.concatenate(feature.keys) for feature in features], [f.name for f in features]
    )


class OrderedCandidates(Candidates):
    """Any class of `daexact.classes`, on columns where every row has a number."""

    def __init__(self, features: Sequence[Feature], hypotheses: HypothesisClass) -> None:
        super().__init__(features)
        self._class = hypotheses
        if isinstance(hypotheses, Thresholds | Intervals) and len(features) > 1:
            raise InvalidInput(
                f"The class {hypotheses.name!r} needs one column, but there are "
                f"{listed([feature.name for feature in features])}. Choose one with --columns, "
                "or use the class 'stumps'."
            )
        if gappy := [feature.name for feature in features if not feature.is_plain]:
            raise InvalidInput(
                f"The class {hypotheses.name!r} has no place for the missing values of "
                f"{quoted(gappy[0])}. Fill them, or use the class 'stumps'."
            )

    @cached_property
    def _family(self) -> Family:
        return self._class.on(pooled(self.features))

    def widest(self, weights: RowWeights, profiles: Sequence[Profile]) -> tuple[Widest, Widest]:
        if self._class == Thresholds():
            return on_one_column(profiles[0])
        return self._widest(weights, pairs=False), self._widest(weights, pairs=True)

    def _widest(self, weights: RowWeights, *, pairs: bool) -> Widest:
        places = None
        if weights.values is None:
            names = [feature.name for feature in self.features]
            sides = zip(*(feature.keys for feature in self.features), strict=True)
            family, (_, gap, places) = self._class.on_samples(
                *(Points(side, names) for side in sides), pairs=pairs
            )
        else:
            family, gap = self._family, weights.gap
        value, found = (widest_pair if pairs else widest_member)(family, gap)
        members = found if pairs else [found]
        return value, [self._worded(each.at(places) if places else each) for each in members]

    def cheapest(self, labels: NDArray[Any], prices: Ints) -> Predictor:
        return self._worded(self._family.best(gains(labels, prices))[1])

    def pair_bits(self) -> int | None:
        if not isinstance(self._class, Intervals):
            return None
        return ((sum(self.features[0].rows) + 1) ** 4).bit_length() * self._class.count

    def _worded(self, member: Hypothesis) -> Predictor:
        feature, found = self.features[0], member.parameters
        if isinstance(self._class, Thresholds) and "threshold" in found:
            return Bands(feature, [found["threshold"]])  # type: ignore[list-item]
        if isinstance(self._class, Intervals) and isinstance(spans := found.get("intervals"), list):
            return Bands(feature, [end for span in spans for end in span], False, is_union=True)
        return ListedRows(str(member), member.values.numerators != 0)


class SetCandidates(Candidates):
    """Every set of the samples' points. A missing cell is one more value."""

    @cached_property
    def _groups(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        columns = [
            np.concatenate(f.keys) if f.is_plain else f.ranking.places for f in self.features
        ]
        return Points(columns).groups

    def widest(self, weights: RowWeights, profiles: Sequence[Profile]) -> tuple[Widest, Widest]:
        member = self._gaining(weights.gap.numerators)
        target, source = weights.shares(member.ones)
        nothing = ListedRows(NO_ROW, np.zeros(len(member.ones), dtype=bool))
        return (target - source, [member]), (target - source, [member, nothing])

    def cheapest(self, labels: NDArray[Any], prices: Ints) -> Predictor:
        return self._gaining(gains(labels, prices))

    def pair_bits(self) -> int:
        return len(self._groups[0])

    def _gaining(self, weights: Ints) -> ListedRows:
        """Return the points of positive weight."""
        firsts, group_of = self._groups
        totals = np.zeros(len(firsts), dtype=weights.dtype)
        np.add.at(totals, group_of, weights)
        chosen = totals > 0
        rows = firsts[chosen]
        return ListedRows(self._rule(rows[:_POINTS_SHOWN], len(rows)), chosen[group_of])

    def _rule(self, rows: NDArray[np.int64], count: int) -> str:
        def tuple_text(parts: Sequence[str]) -> str:
            return parts[0] if len(parts) == 1 else f"({', '.join(parts)})"

        texts = [tuple_text([each.cell_text(row) for each in self.features]) for row in rows]
        texts += [f"… {count - len(rows):,} more"] * (count > len(rows))
        name = tuple_text([feature.name for feature in self.features])
        return f"{name} ∈ {{{', '.join(texts)}}}" if count else NO_ROW
