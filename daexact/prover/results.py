"""What `prove` returns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from daexact._claims.checking import Check
from daexact._claims.printing import formulas
from daexact._claims.settings import Setting, settings_text
from daexact._claims.tree import Claim
from daexact._display.blocks import Block, Heading, Paragraph
from daexact._display.cases import case_blocks
from daexact._display.result import Result
from daexact._model.case import Case
from daexact._verdicts.verdict import Verdict
from daexact.certificates import Certificate


@dataclass(frozen=True)
class Proof(Result):
    """A proof that the checker has accepted.

    `method` is "steps" if `lines` show all of it, and else "cases" or "patterns".
    """

    certificate: Certificate = field(repr=False)
    method: str
    every_metric_loss: bool
    lines: Sequence[Block] = field(repr=False)

    def fields(self) -> dict[str, object]:
        return {
            "method": self.method,
            "every_metric_loss": self.every_metric_loss,
            "text": str(self),
            "latex": self.to_latex(),
        }

    def blocks(self) -> Sequence[Block]:
        return self.lines


@dataclass(frozen=True)
class Decision(Result):
    """A claim's verdict over all cases.

    `counterexample` is a case that refutes it, and `is_smallest` says whether it is settled that
    none has fewer points. `undefined` is a case on which it has no value. Each holds the claim, and
    `check` is the evaluator's own result there. `reason` says why the verdict is `unknown`.

    With `least`, the claim is true for every greater value of the constant, and at `least` itself
    if that is `attained`. The counterexample is then for a smaller value.
    """

    verdict: Verdict
    claim: Claim = field(repr=False)
    scope: str
    reason: str = ""
    proof: Proof | None = field(default=None, repr=False)
    counterexample: Case | None = field(default=None, repr=False)
    undefined: Case | None = field(default=None, repr=False)
    check: Check | None = field(default=None, repr=False)
    is_smallest: bool | None = field(default=None, repr=False)
    setting: Setting = field(default_factory=dict, repr=False)
    least: Fraction | None = None
    attained: bool | None = None
    unbounded_below: bool = field(default=False, repr=False)
    summary: str = field(default="", repr=False)
    remark: str = field(default="", repr=False)

    @property
    def certificate(self) -> Certificate | None:
        return self.proof.certificate if self.proof else None

    def __bool__(self) -> bool:
        """Be true only if the claim is proved, so that `assert prove(…)` can fail."""
        return self.verdict == Verdict.PROVED

    def fields(self) -> dict[str, object]:
        finding = self.check.finding if self.check is not None else None
        return {
            "verdict": self.verdict,
            "claim": self.claim.text,
            "scope": self.scope,
            "free": [variable.name for variable in self.claim.free],
            "proof": self.proof,
            "counterexample": self.counterexample,
            "smallest": self.is_smallest,
            "undefined": self.undefined,
            "constants": self.setting,
            "least": self.least,
            "attained": self.attained,
            "unbounded_below": self.unbounded_below,
            **(finding.fields() if finding else {"witnesses": {}}),
            "reason": self.reason or None,
            "note": " ".join(filter(None, (self.summary, self.remark))) or None,
        }

    def blocks(self) -> Iterator[Block]:
        yield from formulas(self.claim)
        yield Paragraph(f"{self.verdict}: {self.scope}.")
        if self.reason:
            yield Paragraph(f"Reason: {self.reason}.")
        if self.summary:
            yield Paragraph(self.summary)
        if self.proof is not None:
            yield Heading("Proof")
            yield from self.proof.blocks()
        if self.check is not None:
            title = "Counterexample" if self.least is None else "Nothing less will do"
            yield Heading(title if self.undefined is None else "Where it is undefined")
            at = f"At {settings_text([self.setting])}." if self.setting else ""
            if opening := " ".join(filter(None, (at, self.remark))):
                yield Paragraph(opening)
            yield from case_blocks(self.check.case, self.check.witness)
            if self.check.finding is not None:
                yield from self.check.finding.blocks()
