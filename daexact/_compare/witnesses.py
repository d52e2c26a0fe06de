"""Witnesses in the words of the user's columns."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from daexact._compare.features import Feature
from daexact._compare.readers.columns import Column
from daexact._exact.points import Coordinate, coordinate, coordinate_text
from daexact.classes import Hypothesis

_FEW_INTERVALS = 20


@dataclass(frozen=True)
class Witness:
    """The rows where a hypothesis is 1, or where two disagree, and their share of each sample.

    Each of `hypotheses` has its `rule`, and what applies of `column`, `threshold`, `above`,
    `intervals` and `model`.
    """

    rule: str
    target_share: Fraction
    source_share: Fraction
    hypotheses: Sequence[Mapping[str, Any]]

    def fields(self) -> dict[str, object]:
        return dict(vars(self))

    def __str__(self) -> str:
        return (
            f"{self.rule}: {percent(self.target_share)} of the target, "
            f"{percent(self.source_share)} of the source"
        )


def percent(share: Fraction) -> str:
    """Write a share to a tenth of a percent, keeping 0% and 100% for none and all."""
    tenths = round(share * 1000)
    if tenths in (0, 1000) and share * 1000 != tenths:
        return "under 0.1%" if tenths == 0 else "over 99.9%"
    return f"{tenths / 10:g}%"


class Wording:
    """Puts hypotheses on the features' keys back in terms of the features' values."""

    def __init__(
        self, features: Sequence[Feature], keys: Sequence[Sequence[Any]], *, any_set: bool
    ) -> None:
        self._features, self._keys, self._any_set = features, keys, any_set

    def ones(self, member: Hypothesis) -> NDArray[np.bool_]:
        """Return its predictions on the target's rows, then the source's."""
        found: Mapping[str, Any] = {} if self._any_set else member.parameters
        if "row" in found:
            return np.concatenate(self._keys[found["row"]]).astype(bool)
        if self._any_set or len(found.get("intervals", ())) > _FEW_INTERVALS:
            predictions: NDArray[np.bool_] = member.values.numerators != 0
            del member.values  # It would keep eight bytes a row.
            return predictions
        # Comparing rows with each end is far quicker than finding them among the class's points.
        index, starts_inside, ends = _cuts(member)
        parts = []
        for side in map(Column.typed, self._keys[index]):
            parts.append(np.full(len(side.values), starts_inside))
            for end in ends:
                parts[-1] ^= side.signs(end) > 0
        return np.concatenate(parts)

    def witness(self, members: Sequence[Hypothesis], value: Fraction) -> Witness:
        """Describe one hypothesis, or the disagreement of two, and recount that it has `value`."""
        inside = reduce(np.logical_xor, map(self.ones, members))
        target, source = (
            Fraction(int(np.count_nonzero(part)), len(part))
            for part in np.split(inside, [len(self._keys[0][0])])
        )
        if abs(target - source) != value:
            raise AssertionError(f"The witness has the shares {target} and {source}, not {value}.")
        described = [self.hypothesis(member) for member in members]
        rule = described[0]["rule"] if len(members) == 1 else self._between(members, described)
        return Witness(rule, target, source, described)

    def hypothesis(self, member: Hypothesis) -> dict[str, Any]:
        if self._any_set:  # Its parameters would list every point.
            return {"rule": self._listed(member)}
        found: Mapping[str, Any] = member.parameters
        if "row" in found:
            name = self._features[found["row"]].name
            return {"rule": f"{name} predicts positive", "model": name}
        index, starts_inside, ends = _cuts(member)
        feature = self._features[index]
        described = {"rule": self._bands(index, starts_inside, ends), "column": feature.name}
        values = [feature.value_of(end) for end in ends]
        if "intervals" in found:
            return described | {"intervals": list(zip(values[::2], values[1::2], strict=True))}
        return described | {"threshold": values[0], "above": not starts_inside}

    def _listed(self, member: Hypothesis) -> str:
        if (rule := str(member)) == "the constant 0":
            return "no row"
        sides = (side for feature in self._features for side in feature.sides)
        keys_are_values = all(side.digits is None and not side.is_time for side in sides)
        return rule if keys_are_values else "a set of the samples' points"

    def _between(self, pair: Sequence[Hypothesis], described: Sequence[Mapping[str, Any]]) -> str:
        first, second = described
        if "model" in first:
            return f"{first['model']} and {second['model']} disagree"
        if not self._any_set:
            one, other = map(_cuts, pair)
            if one[0] == other[0]:
                return self._bands(one[0], one[1] != other[1], sorted(set(one[2]) ^ set(other[2])))
        rules = [each["rule"] for each in described if each["rule"] != "no row"]
        if len(rules) < 2:
            return rules[0] if rules else "no row"
        return f"either {rules[0]} or {rules[1]}, but not both"

    def _bands(self, index: int, inside: bool, ends: Sequence[Coordinate]) -> str:
        """Describe a set that starts `inside` or not, and changes just above each end."""
        feature, keys = self._features[index], self._keys[index]
        lowest = min(coordinate(side.min()) for side in keys)
        highest = max(coordinate(side.max()) for side in keys)
        later = [end for end in ends if end >= lowest and end != -np.inf]
        inside ^= (len(ends) - len(later)) % 2 == 1
        values = [feature.value_of(end) for end in later if end < highest]
        texts = [value if isinstance(value, str) else coordinate_text(value) for value in values]
        edges = [None, *texts, None][0 if inside else 1 :]
        bands = []
        for low, high in zip(edges[::2], edges[1::2], strict=False):
            if high is None:
                bands.append("every row" if low is None else f"{feature.name} > {low}")
            else:
                bands.append(f"{'' if low is None else f'{low} < '}{feature.name} ≤ {high}")
        return " or ".join(bands) or "no row"


def _cuts(member: Hypothesis) -> tuple[int, bool, list[Coordinate]]:
    """Return a member's feature, whether it is 1 on the lowest values, and where it changes."""
    found: Mapping[str, Any] = member.parameters
    if "threshold" in found:
        return found.get("feature", 0), not found.get("above", False), [found["threshold"]]
    return 0, False, [end for interval in found["intervals"] for end in interval]
