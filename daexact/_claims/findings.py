"""A statement worked out at its worst hypotheses."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from daexact._claims import tree
from daexact._claims.evaluator import Evaluator
from daexact._claims.outcomes import Outcome
from daexact._claims.printing import to_text
from daexact._display.blocks import Block, Cell, Paragraph, Sheet
from daexact._display.numbers import number_text
from daexact._exact.reals import Irrational, Real, enclosure
from daexact.classes import Hypothesis
from daexact.errors import Undecided


class Share(NamedTuple):
    """One summand of a side, and its fraction of that side if the side is not zero."""

    side: str
    term: str
    value: Real
    share: Real | None


@dataclass(frozen=True)
class Finding:
    """`truth` is None where the statement is undefined, and `reason` then says why."""

    statement: tree.Statement
    truth: bool | None
    hypotheses: Mapping[str, Hypothesis]
    reason: str = ""
    left: Real | None = None
    right: Real | None = None
    slack: Real | None = None
    terms: Sequence[Share] = ()

    @classmethod
    def of(cls, evaluator: Evaluator, outcome: Outcome) -> Finding:
        named = {v.name: bound.hypothesis for v, bound in outcome.bindings.items()}
        if (comparison := _comparison(outcome)) is None:
            return cls(outcome.statement, outcome.truth, named, outcome.reason)
        sides, terms = [], []
        for name, side in (("left", comparison.left), ("right", comparison.right)):
            whole = evaluator.value(side, outcome.bindings)
            sides.append(whole)
            for term in side.terms if isinstance(side, tree.Sum) else (side,):
                value = evaluator.value(term, outcome.bindings)
                share = Fraction(1) if value is whole else _ratio(value, whole)
                terms.append(Share(name, to_text(term), value, share))
        slack = slack_of(evaluator, outcome)
        return cls(outcome.statement, outcome.truth, named, "", sides[0], sides[1], slack, terms)

    def fields(self) -> dict[str, object]:
        return {
            "statement": to_text(self.statement),
            "left": self.left,
            "right": self.right,
            "slack": self.slack,
            "terms": [share._asdict() for share in self.terms],
            "reason": self.reason or None,
            "witnesses": self.hypotheses,
        }

    def blocks(self) -> Iterator[Block]:
        named = "; ".join(f"{name} is {h}" for name, h in self.hypotheses.items())
        where = f" where {named}" if named else ""
        if self.truth is None:
            yield Paragraph(f"{to_text(self.statement)} has no value{where}: {self.reason}.")
            return
        opening = (
            "is false" if not self.truth else "is tightest" if named and self.terms else "is true"
        )
        yield Paragraph(f"{to_text(self.statement)} {opening}{where}.")
        rows: list[Sequence[Cell]] = []
        for side, whole in (("left", self.left), ("right", self.right)):
            parts = [share for share in self.terms if share.side == side]
            rows += [(f"{side} side", parts[0].term if len(parts) == 1 else "", whole, "")]
            if len(parts) > 1:
                rows += [("", part.term, part.value, _percentage(part.share)) for part in parts]
        if self.terms:
            yield Sheet(("", "term", "value", "share"), rows)
            yield Paragraph(f"Slack: {number_text(self.slack)}.")


def slack_of(evaluator: Evaluator, outcome: Outcome) -> Real | None:
    """Return how far a comparison is from turning false; it is negative once well past that."""
    if (comparison := _comparison(outcome)) is None:
        return None
    left, right = (
        evaluator.value(s, outcome.bindings) for s in (comparison.left, comparison.right)
    )
    gap = right - left if right != left else Fraction(0)
    return {"<": gap, "<=": gap, ">": -gap, ">=": -gap, "==": -abs(gap), "!=": abs(gap)}[
        comparison.relation
    ]


def _comparison(outcome: Outcome) -> tree.Comparison | None:
    statement = outcome.statement
    if outcome.truth is None or not isinstance(statement, tree.Require):
        return None
    return statement.condition if isinstance(statement.condition, tree.Comparison) else None


def _ratio(part: Real, whole: Real) -> Real | None:
    try:
        return part / whole if whole else None
    except Undecided:
        return None


def _percentage(share: Fraction | Irrational | None) -> str:
    return (
        "" if share is None or abs(low := enclosure(share).low) > 10**6 else f"{round(100 * low)}%"
    )
