"""What `compare` found for one source, and how it is shown."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from daexact._compare.confidence import ConfidenceInterval
from daexact._compare.features import SampleCounts
from daexact._compare.matching import LeftOut, listed
from daexact._compare.risks import Risks
from daexact._compare.weights import RowWeights
from daexact._compare.witnesses import SampleWitness
from daexact._display.blocks import Block, Cell, Heading, Paragraph, Sheet
from daexact._display.result import Result
from daexact._exact.points import Points, coordinate_text
from daexact.errors import quoted

WEIGHTED = (
    "With weights there is no p-value and no interval, since none is valid for every kind of "
    "weight; compare without them to test for a shift."
)
_RANKS_SHOWN, _MODELS_SHOWN = 25, 5
_LOOSE = Fraction(1, 10**8)
"""Below this, a p-value may be far above the chance that it bounds."""


class _NamedDivergences(NamedTuple):
    name: str
    dh: Fraction
    hdh: Fraction


class Shift(_NamedDivergences):
    """The divergences of one column under its own stumps, and its corrected p-value.

    For a model, both divergences are the greatest change in its share of one class. It unpacks as
    (name, dh, hdh).
    """

    p_value: Fraction | None = None

    @classmethod
    def of(cls, name: str, dh: Fraction, hdh: Fraction, p_value: Fraction | None) -> Shift:
        shift = cls(name, dh, hdh)
        shift.p_value = p_value
        return shift

    def fields(self) -> dict[str, object]:
        return self._asdict() | {"p_value": self.p_value}


class ComparedRows(NamedTuple):
    """The compared values, for figures. Each mapping is by the column's name."""

    target: Points
    source: Points
    weights: RowWeights
    gaps: Mapping[str, NDArray[np.bool_]]
    """The rows, of the target and then the source, whose value is missing and means nothing."""
    categories: Mapping[str, Sequence[str]]
    """The names of the values 0, 1, …"""
    time_types: Mapping[str, np.dtype[Any]]
    """The NumPy type of each column of times, whose values count its unit since 1970."""


@dataclass(frozen=True, repr=False)
class Comparison(Result):
    """The exact divergences of two samples. `witnesses` and `intervals` have `dh` and `hdh`."""

    dh: Fraction
    hdh: Fraction
    p_value: Fraction | None
    """That of "both samples come from one population". Under weights it is None."""
    witnesses: Mapping[str, SampleWitness]
    confidence: Fraction
    intervals: Mapping[str, ConfidenceInterval] | None
    class_name: str
    columns: Sequence[Shift]
    """The compared columns, the most shifted first."""
    rows: SampleCounts
    rows_left_out: SampleCounts
    missing: Mapping[str, SampleCounts]
    columns_left_out: Sequence[LeftOut]
    notes: Sequence[str]
    positive: str | None
    risks: Risks | None
    compared: ComparedRows = field(compare=False)

    @property
    def target(self) -> Points:
        return self.compared.target

    @property
    def source(self) -> Points:
        return self.compared.source

    @property
    def lambda_star(self) -> Fraction | None:
        return None if self.risks is None else self.risks.lambda_star

    def __repr__(self) -> str:
        return f"<comparison under {self.class_name}: dh = {self.dh}, hdh = {self.hdh}>"

    def fields(self) -> dict[str, object]:
        witnesses: dict[str, object] = dict(self.witnesses)
        labelled = dict.fromkeys(("min_risk", "source_minimiser", "bound", "labelled_rows"))
        if risks := self.risks:
            least = risks.source_best.source_risk
            ties = {"best": risks.source_best, "worst": risks.source_worst}
            labelled = {
                "min_risk": [risks.target and risks.target.target_risk, least],
                "source_minimiser": {
                    tie: {"target_risk": f.target_risk} for tie, f in ties.items()
                },
                "bound": {
                    "source_risk": least,
                    "hdh": risks.hdh,
                    "lambda_star": risks.lambda_star,
                    "total": risks.bound,
                    "trivial": None if risks.bound is None else risks.bound >= 1,
                },
                "labelled_rows": risks.rows._asdict(),
            }
            witnesses |= {
                "lambda_star": risks.joint,
                "min_risk": [risks.target, risks.source_best],
                "source_minimiser": ties,
            }
        return {
            "dh": self.dh,
            "hdh": self.hdh,
            "p_value": self.p_value,
            "rows": self.rows._asdict(),
            "class": self.class_name,
            "population": self.intervals and {"confidence": self.confidence, **self.intervals},
            "columns": self.columns,
            "positive": self.positive,
            "lambda_star": self.lambda_star,
            **labelled,
            "rows_left_out": self.rows_left_out._asdict(),
            "missing": {name: counts._asdict() for name, counts in self.missing.items()},
            "columns_left_out": [each._asdict() for each in self.columns_left_out],
            "notes": self.notes,
            "witnesses": witnesses,
        }

    def blocks(self) -> Iterator[Block]:
        yield Paragraph(self._answer())
        yield Paragraph("\n".join(self._account()))
        kind = "these" if self.compared.weights.values is None else "these weighted"
        yield Heading(f"Exact values of {kind} samples, not of their populations")
        yield Sheet(
            ("quantity", "value", "attained where"),
            [
                ("dh", self.dh, str(self.witnesses["dh"])),
                ("hdh", self.hdh, str(self.witnesses["hdh"])),
                ("2*hdh, as in Ben-David et al. (2010)", 2 * self.hdh, ""),
            ],
        )
        if self.intervals:
            yield Paragraph(self._population(self.intervals))
        if len(self.columns) > 1:
            yield from self._ranking()
        if self.risks:
            yield from self._labelled(self.risks)

    def _answer(self) -> str:
        if self.p_value is None:
            return WEIGHTED
        chance, level = p_text(self.p_value, "p"), 1 - self.confidence
        if self.p_value > level:
            return (
                f"No shift is established ({chance}): chance could explain how the samples "
                "differ, which does not show that their populations are the same."
            )
        shifted = [each for each in self.columns if each.p_value and each.p_value <= level]
        clearest = min(shifted, key=lambda each: each.p_value or 0, default=None)
        noun = "model" if self.class_name == "table" else "column"
        if len(self.columns) == 1:
            where = ""
        elif clearest is None:
            where = f", though in no {noun} alone"
        elif len(shifted) == 1:
            where = f", in {quoted(clearest.name)}"
        else:
            where = f", in {len(shifted):,} {noun}s and most clearly in {quoted(clearest.name)}"
        return (
            f"There is a shift, at the {coordinate_text(100 * level)}% level ({chance}): the "
            f"samples differ by more than chance explains{where}."
        )

    def _account(self) -> Iterator[str]:
        count = len(self.columns)
        over = f"on {count:,} columns" if count > 1 else f"on {quoted(self.columns[0].name)}"
        if self.class_name == "table":
            over = f"of {count:,} model{'s' * (count > 1)}"
        yield (
            f"Rows: {self.rows.target:,} in the target, {self.rows.source:,} in the source. "
            f"Class: {self.class_name} {over}."
        )
        if any(self.rows_left_out):
            yield (
                f"Rows left out for having no value to compare: {self.rows_left_out.target:,} of "
                f"the target, {self.rows_left_out.source:,} of the source."
            )
        if gaps := self.compared.gaps:
            names = sorted(gaps, key=lambda name: -sum(self.missing[name]))
            yield f"A missing cell counts as one more value, in {listed(names)}."
        if self.class_name != "table" and (names := list(self.compared.categories)):
            yield f"Compared as categories: {listed(names)}."
        for name, reason in self.columns_left_out:
            yield f"Column left out: {quoted(name)} {reason}."
        yield from self.notes

    def _population(self, intervals: Mapping[str, ConfidenceInterval]) -> str:
        dh, hdh = (
            f"{coordinate_text(low)} ≤ {name} ≤ {coordinate_text(high)}"
            for name, (low, high) in intervals.items()
        )
        chosen = "the models were not fitted to them"
        if self.class_name != "table":
            chosen = "the columns were chosen beforehand"
        return (
            f"For the populations, each with {coordinate_text(100 * self.confidence)}% confidence: "
            f"{dh} and {hdh}.\nThese and the p-value hold if the rows are independent draws and "
            f"{chosen}."
        )

    def _ranking(self) -> Iterator[Block]:
        rows: list[Sequence[Cell]]
        if self.class_name == "table":
            yield Heading("Models by the greatest change in their share of one class")
            header = ["model", "change", "p, corrected"]
            rows = [(c.name, c.dh, p_text(c.p_value)) for c in self.columns[:_MODELS_SHOWN]]
        else:
            yield Heading("Columns by shift, each alone under stumps")
            header = ["column", "hdh", "dh", "p, corrected"]
            rows = [(c.name, c.hdh, c.dh, p_text(c.p_value)) for c in self.columns[:_RANKS_SHOWN]]
        shown = len(header) - (self.p_value is None)
        yield Sheet(header[:shown], [row[:shown] for row in rows])
        if len(rows) < len(self.columns):
            yield Paragraph(f"{len(self.columns) - len(rows):,} more are in the JSON form.")

    def _labelled(self, risks: Risks) -> Iterator[Block]:
        best, worst = risks.source_best, risks.source_worst
        terms: list[Sequence[Cell]] = [
            ("R1(h)", best.source_risk),
            ("hdh" if risks.hdh == self.hdh else "hdh of the labelled rows", risks.hdh),
            ("lambda_star", risks.lambda_star),
        ]
        rows: list[Sequence[Cell]] = [
            ("least source risk", best.source_risk, best.hypothesis["rule"])
        ]
        if risks.joint and risks.target and risks.bound is not None:
            rows[:0] = [
                ("lambda_star", risks.lambda_star, risks.joint.hypothesis["rule"]),
                ("least target risk", risks.target.target_risk, risks.target.hypothesis["rule"]),
            ]
            ties = {", best tie": best, ", worst tie": worst}
            for tie, fit in ({"": best} if best.target_risk == worst.target_risk else ties).items():
                rows.append((f"its target risk{tie}", fit.target_risk, fit.hypothesis["rule"]))
            terms += [
                ("their sum, which is trivial" if risks.bound >= 1 else "their sum", risks.bound),
                ("R0(h), at worst", worst.target_risk),
            ]
        meaning = f", where positive means {self.positive}" if self.positive else ""
        yield Heading(f"Risks on these samples{meaning}")
        if risks.target is None:
            yield Paragraph("The target has no labels, so its risks and lambda_star are unknown.")
        if risks.rows.source < self.rows.source or 0 < risks.rows.target < self.rows.target:
            yield Paragraph(
                f"Only rows with a label count: {risks.rows.target:,} of the target, "
                f"{risks.rows.source:,} of the source."
            )
        yield Sheet(
            ("quantity", "value", "predicting positive where" if meaning else "model"), rows
        )
        yield Heading("The bound R0(h) <= R1(h) + hdh + lambda_star, for the best source h")
        yield Sheet(("term", "value"), terms)


def p_text(p_value: Fraction | None, name: str = "") -> str:
    """Write a p-value to four digits, after its name if one is given."""
    if p_value is None:
        return ""
    sign = "≤ " if p_value < _LOOSE else "= " if name else ""
    return f"{name} {sign}{float(p_value):.4g}".lstrip()
