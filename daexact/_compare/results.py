"""What `compare` found, and how it is shown."""

from __future__ import annotations

import operator
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from daexact._compare.confidence import Interval
from daexact._compare.matching import LeftOut, listed
from daexact._compare.risks import Risks
from daexact._compare.selection import Sides
from daexact._compare.witnesses import Witness
from daexact._display.blocks import Block, Cell, Heading, Paragraph, Sheet
from daexact._display.result import Result
from daexact._exact.points import Points, coordinate_text
from daexact.errors import quoted

_RANKS_SHOWN, _MODELS_SHOWN = 25, 5


class Shift(NamedTuple):
    """The divergences of one column under thresholds. For a model, both are its change in rate."""

    name: str
    dh: Fraction
    hdh: Fraction

    def fields(self) -> dict[str, object]:
        return self._asdict()


@dataclass(frozen=True, repr=False)
class Comparison(Result):
    """The exact divergences of two samples. `witnesses` and `intervals` have `dh` and `hdh`."""

    dh: Fraction
    hdh: Fraction
    witnesses: Mapping[str, Witness]
    confidence: Fraction
    intervals: Mapping[str, Interval]
    class_name: str
    columns: Sequence[Shift]
    """The compared columns, the most shifted first."""
    rows: Sides
    rows_left_out: Sides
    missing: Mapping[str, Sides]
    columns_left_out: Sequence[LeftOut]
    notes: Sequence[str]
    positive: str | None
    risks: Risks | None
    target: Points = field(compare=False)
    source: Points = field(compare=False)
    """The compared values, for figures. A time is a count of its unit since 1970."""
    time_types: Mapping[str, np.dtype[Any]] = field(default_factory=dict)
    """The NumPy type, and so the unit, of each column of times."""

    @property
    def lambda_star(self) -> Fraction | None:
        return None if self.risks is None else self.risks.lambda_star

    def __repr__(self) -> str:
        return f"<comparison under {self.class_name}: dh = {self.dh}, hdh = {self.hdh}>"

    def fields(self) -> dict[str, object]:
        witnesses: dict[str, object] = dict(self.witnesses)
        labelled: dict[str, object] = dict.fromkeys(("min_risk", "source_minimiser", "bound"))
        if risks := self.risks:
            least = risks.source_best.source_risk
            ties = {"best": risks.source_best, "worst": risks.source_worst}
            labelled = {
                "min_risk": [risks.target.target_risk, least],
                "source_minimiser": {
                    tie: {"target_risk": f.target_risk} for tie, f in ties.items()
                },
                "bound": {
                    "source_risk": least,
                    "hdh": self.hdh,
                    "lambda_star": risks.lambda_star,
                    "total": self._bound(risks),
                    "trivial": self._bound(risks) >= 1,
                },
            }
            witnesses |= {
                "lambda_star": risks.joint,
                "min_risk": [risks.target, risks.source_best],
                "source_minimiser": ties,
            }
        return {
            "dh": self.dh,
            "hdh": self.hdh,
            "rows": self.rows._asdict(),
            "class": self.class_name,
            "population": {"confidence": self.confidence, **self.intervals},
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
        yield Paragraph("\n".join(self._account()))
        yield Heading("Exact values of these samples, not of their populations")
        yield Sheet(
            ("quantity", "value", "attained where"),
            [
                ("dh", self.dh, str(self.witnesses["dh"])),
                ("hdh", self.hdh, str(self.witnesses["hdh"])),
                ("2*hdh, as in Ben-David et al. (2010)", 2 * self.hdh, ""),
            ],
        )
        yield Paragraph(self._population())
        if len(self.columns) > 1:
            yield from self._ranking()
        if self.risks:
            yield from self._labelled(self.risks)

    def _bound(self, risks: Risks) -> Fraction:
        return risks.source_best.source_risk + self.hdh + risks.lambda_star

    def _account(self) -> Iterator[str]:
        count = len(self.columns)
        over = f"on {count:,} columns" if count > 1 else f"on {quoted(self.columns[0].name)}"
        if self.class_name == "table":
            over = f"of {count:,} model{'s' * (count > 1)}"
        yield (
            f"Rows: {self.rows.target:,} in the target, {self.rows.source:,} in the source. "
            f"Class: {self.class_name} {over}."
        )
        if self.missing:
            names = sorted(self.missing, key=lambda name: -sum(self.missing[name]))
            yield (
                f"Rows left out for a missing value: {self.rows_left_out.target:,} of the target, "
                f"{self.rows_left_out.source:,} of the source (in {listed(names)})."
            )
            if any(map(operator.gt, self.rows_left_out, self.rows)):
                worst = (f"{quoted(name)} ({sum(self.missing[name]):,})" for name in names[:3])
                yield (
                    f"That is most of a sample. Most gaps are in {', '.join(worst)}; "
                    "choose other columns with --columns to keep more rows."
                )
        for name, reason in self.columns_left_out:
            yield f"Column left out: {quoted(name)} {reason}."
        yield from self.notes

    def _population(self) -> str:
        dh, hdh = (
            f"{coordinate_text(low)} ≤ {name} ≤ {coordinate_text(high)}"
            for name, (low, high) in self.intervals.items()
        )
        chosen = "the models were not fitted to them"
        if self.class_name != "table":
            chosen = "the columns were chosen beforehand"
        return (
            f"For the populations, each with {coordinate_text(100 * self.confidence)}% confidence: "
            f"{dh} and {hdh},\nif the rows are independent draws and {chosen}."
        )

    def _ranking(self) -> Iterator[Block]:
        rows: list[Sequence[Cell]]
        if self.class_name == "table":
            yield Heading("Models by the change in their rate of positives")
            rows = [(each.name, each.dh) for each in self.columns[:_MODELS_SHOWN]]
            yield Sheet(("model", "change"), rows)
        else:
            yield Heading("Columns by shift, each alone under thresholds")
            rows = [(each.name, each.hdh, each.dh) for each in self.columns[:_RANKS_SHOWN]]
            yield Sheet(("column", "hdh", "dh"), rows)
        if len(rows) < len(self.columns):
            yield Paragraph(f"{len(self.columns) - len(rows):,} more are in the JSON form.")

    def _labelled(self, risks: Risks) -> Iterator[Block]:
        best, worst, bound = risks.source_best, risks.source_worst, self._bound(risks)
        rows: list[Sequence[Cell]] = [
            ("lambda_star", risks.lambda_star, risks.joint.hypothesis["rule"]),
            ("least target risk", risks.target.target_risk, risks.target.hypothesis["rule"]),
            ("least source risk", best.source_risk, best.hypothesis["rule"]),
        ]
        ties = {", best tie": best, ", worst tie": worst}
        for tie, fit in ({"": best} if best.target_risk == worst.target_risk else ties).items():
            rows.append((f"its target risk{tie}", fit.target_risk, fit.hypothesis["rule"]))
        yield Heading(f"Risks on these samples, where positive means {self.positive}")
        yield Sheet(("quantity", "value", "predicting positive where"), rows)
        yield Heading("The bound R0(h) <= R1(h) + hdh + lambda_star, for the best source h")
        yield Sheet(
            ("term", "value"),
            [
                ("R1(h)", best.source_risk),
                ("hdh", self.hdh),
                ("lambda_star", risks.lambda_star),
                ("their sum, which is trivial" if bound >= 1 else "their sum", bound),
                ("R0(h), at worst", worst.target_risk),
            ],
        )
