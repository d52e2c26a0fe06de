"""What a search found."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from daexact._check.result import Exhibit
from daexact._display.blocks import Block, Paragraph
from daexact._exact.rationals import fraction_text
from daexact._language.claim import Setting
from daexact._model.case import Case
from daexact._verdicts.values import values_text
from daexact._verdicts.verdict import Verdict
from daexact.limits import rough


class Finished(NamedTuple):
    """What an interrupted search covered: some `settings` in full, and `instances` of the next.

    Unless those are all, they are the ones whose masses in `domain` come after `masses`.
    """

    settings: Sequence[Setting]
    next_setting: Setting
    instances: int
    domain: int
    masses: Sequence[Fraction] | None

    def __str__(self) -> str:
        parts = [f"the whole scope with {values_text([each])}" for each in self.settings]
        if len(parts) > 3:
            parts = [f"the whole scope for the first {len(parts):,} settings of the constants"]
        if self.instances:
            part = f"{rough(self.instances)} of the instances"
            if self.masses is not None:
                masses = ", ".join(map(fraction_text, self.masses))
                part += f": those where P{self.domain} is above ({masses}) in dictionary order"
            at = f", with {values_text([self.next_setting])}" if self.next_setting else ""
            parts.append(part + at)
        if not parts:
            return "No part of the scope was finished."
        return f"There is no counterexample in {'; nor in '.join(parts)}."


@dataclass(frozen=True)
class Search(Exhibit):
    """A claim's verdict on a finite scope of `instances` combinations of masses and labels.

    `finished` says what an interrupted search had covered, and is otherwise empty.
    """

    instances: int
    covered: Finished | None = field(default=None, repr=False)

    @property
    def finished(self) -> str:
        return "" if self.covered is None else str(self.covered)

    @property
    def undefined_at(self) -> Case | None:
        return self.undefined

    def fields(self) -> dict[str, object]:
        return {
            **super().fields(),
            "instances": self.instances,
            "interrupted": bool(self.finished),
            "finished": self.finished or None,
            "undefined_at": self.undefined_at,
        }

    def blocks(self) -> Iterator[Block]:
        yield from super().blocks()
        if self.finished:
            yield Paragraph(f"Interrupted. {self.finished}")
        if self.verdict == Verdict.INAPPLICABLE:
            yield Paragraph("Nothing in this scope meets the premises.")
        if self.verdict == Verdict.UNKNOWN and self.check is None and not self.finished:
            yield Paragraph("On some instance, a comparison of irrationals could not be decided.")
        if self.check is not None:
            at = f", at {values_text([self.setting])}" if self.setting else ""
            opening = "Counterexample" if self.counterexample else "The claim is undefined here"
            yield Paragraph(f"{opening}{at}:")
            yield from self._case_blocks()


class SearchInterrupted(KeyboardInterrupt):
    """Ctrl-C during a search. `result` is `unknown`, and says how much was finished."""

    def __init__(self, result: Search) -> None:
        super().__init__(result.finished)
        self.result = result
