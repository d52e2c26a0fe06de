"""What a search found."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from daexact._claims.checking import Check
from daexact._claims.printing import formulas
from daexact._claims.settings import settings_text
from daexact._claims.tree import Claim
from daexact._display.blocks import Block, Paragraph
from daexact._display.cases import case_blocks
from daexact._display.result import Result
from daexact._model.case import Case
from daexact._verdicts.verdict import Verdict


@dataclass(frozen=True)
class Search(Result):
    """A claim's verdict on a finite scope of `instances` combinations of masses and labels.

    `check` is the evaluator's own finding on the instance that refutes the claim, or on one where
    it is undefined. `finished` says what an interrupted search had covered, and is otherwise empty.
    """

    verdict: Verdict
    claim: Claim = field(repr=False)
    scope: str
    instances: int
    check: Check | None = field(default=None, repr=False)
    finished: str = ""

    @property
    def counterexample(self) -> Case | None:
        """A case that holds the claim, with `expect = "refuted"`."""
        return self.check.case if self.check is not None and self.verdict == "refuted" else None

    @property
    def undefined_at(self) -> Case | None:
        return self.check.case if self.check is not None and self.verdict == "unknown" else None

    def __bool__(self) -> bool:
        return self.verdict == Verdict.HOLDS

    def fields(self) -> dict[str, object]:
        finding = None if self.check is None else self.check.finding
        return {
            "verdict": self.verdict,
            "claim": self.claim.text,
            "scope": self.scope,
            "instances": self.instances,
            "free": [variable.name for variable in self.claim.free],
            "interrupted": bool(self.finished),
            "finished": self.finished or None,
            "counterexample": self.counterexample,
            "undefined_at": self.undefined_at,
            "constants": {} if self.check is None else self.check.setting,
            **(finding.fields() if finding else {"witnesses": {}}),
        }

    def blocks(self) -> Iterator[Block]:
        yield from formulas(self.claim)
        yield Paragraph(f"{self.verdict}: {self.scope}.")
        if self.finished:
            yield Paragraph(f"Interrupted. {self.finished}")
        if self.verdict == Verdict.INAPPLICABLE:
            yield Paragraph("Nothing in this scope meets the premises.")
        if self.check is not None and (finding := self.check.finding) is not None:
            at = f", at {settings_text([self.check.setting])}" if self.check.setting else ""
            opening = "Counterexample" if self.counterexample else "The claim is undefined here"
            yield Paragraph(f"{opening}{at}:")
            yield from case_blocks(self.check.case, finding.hypotheses)
            yield from finding.blocks()


class SearchInterrupted(KeyboardInterrupt):
    """Ctrl-C during a search. `result` is `unknown`, and says how much was finished."""

    def __init__(self, result: Search) -> None:
        super().__init__(result.finished)
        self.result = result
