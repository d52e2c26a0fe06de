"""A claim's `setting`: the cases that it is about."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

from daexact import limits
from daexact._exact.extended import Extended, order
from daexact._exact.vectors import Rationals
from daexact._language import tree
from daexact._language.core import Const, Expr
from daexact._language.printer import invalid
from daexact._model.case import Case
from daexact._model.loss import Loss
from daexact.errors import suggestion

_KEYS = ("labels", "loss", "range", "triangle", "sources")


@dataclass(frozen=True)
class Universe:
    """What is stated of the labels, the loss and the sources. None leaves a thing unstated."""

    labels: int | Literal["any"] | None = None
    loss: Loss | None = None
    """A real-valued loss, with predictions and labels in `range`."""
    range: tuple[Fraction, Fraction] = (Fraction(0), Fraction(1))
    has_triangle: bool = False
    sources: int | None = None

    @property
    def is_binary(self) -> bool:
        """Whether it keeps to two labels and zero-one loss, as a claim with no setting does."""
        return self.labels == 2 or not (self.labels or self.loss or self.has_triangle)

    def admits(self, case: Case, triangle: Extended | None = None) -> bool:
        count = case.label_set.count
        if self.sources not in (None, len(case.sources)):
            return False
        if self.labels is not None and (count is None or self.labels not in ("any", count)):
            return False
        if triangle is not None and order(case.loss.triangle, triangle) > 0:
            return False
        if self.loss is None:
            return True
        low, high = self.range
        is_same = count is None and case.loss.power == self.loss.power
        return is_same and all(low <= end <= high for end in value_range(case))


def value_range(case: Case) -> tuple[Fraction, Fraction]:
    """Return the least and the greatest of a case's labels and predictions."""
    labels = case.label_values
    ends = [labels[0], labels[-1]] if len(labels) else []
    if case.family.is_binary:
        ones = Rationals.filled(len(case.points), 1).numerators
        ends += [Fraction(case.family.best(ones)[0] > 0)]
        ends += [Fraction(case.family.best(-ones)[0] == -len(ones))]
    else:
        rows = [member.values for member in case.family.members()]
        ends += [r[int(at)] for r in rows for at in (r.numerators.argmin(), r.numerators.argmax())]
    return min(ends), max(ends)


def stated(node: tree.State, lower: Callable[[tree.Node], Expr]) -> tuple[Universe, list[Expr]]:
    """Read a setting, and the factor of its triangle inequality if it has one."""

    def rational(part: tree.Node) -> Fraction:
        if isinstance(part, tree.Word) or not isinstance(value := lower(part), Const):
            raise invalid(node, "needs a plain number there.")
        return value.value

    def count(part: tree.Node, least: int) -> int:
        if (value := rational(part)).denominator != 1 or value < least:
            raise invalid(node, f"needs a whole number, {least} or more.")
        if value > limits.DOMAINS.most:
            raise invalid(node, f"needs a number up to {limits.DOMAINS.most:,}.")
        return int(value)

    given: dict[str, Any] = {}
    factor = []
    for key, part in zip(node.keys, node.values, strict=True):
        match key, part:
            case _ if node.keys.count(key) > 1:
                raise invalid(node, f"gives {key} twice.")
            case "labels", tree.Word("any") | tree.Name("any"):
                given[key] = "any"
            case "labels" | "sources", _:
                given[key] = count(part, 2 if key == "labels" else 1)
            case "loss", tree.Word(name):
                if (loss := Loss.of(name)) != Loss.of("zero-one"):
                    given[key] = loss
                else:
                    given.setdefault("labels", 2)
            case "range", tree.Tuple((low, high)) if rational(low) < rational(high):
                given[key] = (rational(low), rational(high))
            case "loss" | "range", _:
                raise invalid(node, 'is written as in setting(loss="squared", range=(-2, 2)).')
            case "triangle", _:
                given["has_triangle"], factor = True, [lower(part)]
            case _:
                raise invalid(node, f"has the unknown key {key}. {suggestion(key, _KEYS)}")
    if "labels" in given and "loss" in given:
        raise invalid(node, "counts the labels, which under a real-valued loss are real numbers.")
    if "range" in given and "loss" not in given:
        raise invalid(node, 'has a range, which goes with a loss such as loss="absolute".')
    return Universe(**given), factor
