"""Checking a claim on one case."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from daexact._budget import counted_off
from daexact._claims.evaluator import Evaluator
from daexact._claims.findings import Finding, slack_of
from daexact._claims.outcomes import Outcome, decide, outcomes
from daexact._claims.outline import outline
from daexact._claims.parser import parse
from daexact._claims.settings import Setting, settings, with_setting
from daexact._claims.tree import Claim
from daexact._claims.triviality import is_trivial
from daexact._display.blocks import Block, Paragraph
from daexact._display.cases import case_blocks
from daexact._exact.reals import Real, enclosure
from daexact._model.case import Case, require_case
from daexact._verdicts.judgement import Judgement
from daexact._verdicts.reach import OneCase
from daexact._verdicts.scope import Scope
from daexact._verdicts.values import values_text
from daexact._verdicts.verdict import Verdict, overall
from daexact.classes import Hypothesis
from daexact.errors import InvalidInput


@dataclass(frozen=True)
class Check(Judgement):
    """A claim's verdict on a case.

    `findings` has each condition at its worst, and the place where the claim is undefined, if any.
    `left`, `right`, `slack` and `witness` come from the one that decides the verdict.
    """

    case: Case = field(repr=False)
    findings: Sequence[Finding] = field(repr=False)
    trivial: bool = False
    setting: Setting = field(default_factory=dict, repr=False)

    @property
    def finding(self) -> Finding | None:
        order = {False: 0, None: 1, True: 2}
        return min(reversed(self.findings), key=lambda f: order[f.truth], default=None)

    @property
    def left(self) -> Real | None:
        return self.finding.left if self.finding else None

    @property
    def right(self) -> Real | None:
        return self.finding.right if self.finding else None

    @property
    def slack(self) -> Real | None:
        return self.finding.slack if self.finding else None

    @property
    def witness(self) -> Mapping[str, Hypothesis]:
        return self.finding.hypotheses if self.finding else {}

    def fields(self) -> dict[str, object]:
        return {
            **super().fields(),
            "trivial": self.trivial,
            "constants": self.setting,
            **(self.finding.fields() if self.finding else {"witnesses": {}}),
            "other_conditions": [f for f in self.findings if f is not self.finding],
        }

    def blocks(self) -> Iterator[Block]:
        yield from super().blocks()
        if self.verdict == Verdict.INAPPLICABLE:
            yield Paragraph("Nothing here meets the premises.")
        if self.setting and self.findings:
            yield Paragraph(f"At {values_text([self.setting])}:")
        for finding in self.findings:
            yield from finding.blocks()
        if self.trivial:
            yield Paragraph(
                "The bound means nothing here: the worst possible left side meets it too."
            )

    def _headline(self) -> str:
        return f"{self.verdict} (trivial)" if self.trivial else self.verdict


@dataclass(frozen=True)
class Exhibit(Judgement):
    """A verdict over many cases. `check` is the evaluator's own result on one that stands out.

    That case holds the claim, with the verdict to expect.
    """

    check: Check | None = field(default=None, repr=False, kw_only=True)

    @property
    def counterexample(self) -> Case | None:
        return self._case_where(Verdict.REFUTED)

    @property
    def undefined(self) -> Case | None:
        """A case on which the claim has no value."""
        return self._case_where(Verdict.UNKNOWN)

    @property
    def setting(self) -> Setting:
        return {} if self.check is None else self.check.setting

    def fields(self) -> dict[str, object]:
        finding = None if self.check is None else self.check.finding
        return {
            **super().fields(),
            "counterexample": self.counterexample,
            "undefined": self.undefined,
            "constants": self.setting,
            **(finding.fields() if finding else {"witnesses": {}}),
        }

    def _case_blocks(self) -> Iterator[Block]:
        if self.check is not None:
            yield from case_blocks(self.check.case, self.check.witness)
            if self.check.finding is not None:
                yield from self.check.finding.blocks()

    def _case_where(self, verdict: Verdict) -> Case | None:
        return self.check.case if self.check is not None and self.check.verdict == verdict else None


def check_case(claim: str, case: Case, *, constants: Mapping[str, object] | None = None) -> Check:
    """Check a claim for every free hypothesis, every tie and every value of its constants."""
    require_case(case)
    combinations = settings(constants)
    parsed = parse(claim, combinations[0])
    if parsed.is_sampled:
        raise InvalidInput("The claim speaks of samples or their sizes, so it needs --n.")
    evaluator = Evaluator(case)
    bare = Scope(outline(parsed))  # Only the result that is returned needs its scope worded.
    checks = []
    for setting in counted_off(combinations, len(combinations), "Trying each constant"):
        settled = with_setting(parsed, setting)
        verdict, findings = _examine(evaluator, settled)
        trivial = verdict == Verdict.HOLDS and is_trivial(evaluator, settled)
        checks.append(Check(verdict, bare, case, findings, trivial, setting))
    verdict = overall(check.verdict for check in checks)
    deciding = (check for check in checks if check.verdict == verdict)
    shown = min(deciding, key=lambda check: (check.trivial, _rank(check.slack)))
    return replace(shown, coverage=Scope(bare.claim, OneCase(case), combinations))


def _examine(evaluator: Evaluator, claim: Claim) -> tuple[Verdict, list[Finding]]:
    worst: dict[int, tuple[tuple[bool, Fraction], Outcome]] = {}
    undefined: list[Outcome] = []
    for outcome in outcomes(evaluator, claim):
        if outcome.truth is None:
            undefined = undefined or [outcome]
            continue
        rank, key = (outcome.truth, _rank(slack_of(evaluator, outcome))), id(outcome.statement)
        if key not in worst or rank < worst[key][0]:
            worst[key] = (rank, outcome)
    kept = [outcome for _, outcome in worst.values()] + undefined
    return decide(kept), [Finding.of(evaluator, outcome) for outcome in kept]


def _rank(slack: Real | None) -> Fraction:
    """Order slacks for display. The verdict never depends on this order."""
    return Fraction(0) if slack is None else enclosure(slack).low
