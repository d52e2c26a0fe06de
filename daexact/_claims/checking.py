"""Checking a claim on one case."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from daexact._budget import counted_off
from daexact._claims.evaluator import Evaluator
from daexact._claims.findings import Finding, slack_of
from daexact._claims.outcomes import Outcome, decide, outcomes
from daexact._claims.parser import parse
from daexact._claims.printing import formulas
from daexact._claims.settings import Setting, settings, settings_text, with_setting
from daexact._claims.tree import Claim
from daexact._claims.triviality import is_trivial
from daexact._claims.verdict import Verdict, overall
from daexact._display.blocks import Block, Paragraph
from daexact._display.cases import case_summary
from daexact._display.result import Result
from daexact._exact.reals import Real, enclosure
from daexact._model.case import Case, require_case
from daexact.classes import Hypothesis
from daexact.errors import InvalidInput


@dataclass(frozen=True)
class Check(Result):
    """A claim's verdict on a case.

    `findings` has each condition at its worst, and the place where the claim is undefined, if any.
    `left`, `right`, `slack` and `witness` come from the one that decides the verdict.
    """

    verdict: Verdict
    claim: Claim = field(repr=False)
    case: Case = field(repr=False)
    scope: str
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

    def __bool__(self) -> bool:
        """Be true only if the claim holds, so that `assert check(…)` can fail."""
        return self.verdict == Verdict.HOLDS

    def fields(self) -> dict[str, object]:
        return {
            "verdict": self.verdict,
            "claim": self.claim.text,
            "scope": self.scope,
            "free": [variable.name for variable in self.claim.free],
            "trivial": self.trivial,
            "constants": self.setting,
            **(self.finding.fields() if self.finding else {"witnesses": {}}),
            "other_conditions": [f for f in self.findings if f is not self.finding],
        }

    def blocks(self) -> Iterator[Block]:
        yield from formulas(self.claim)
        yield Paragraph(f"{self.verdict}{' (trivial)' if self.trivial else ''}: {self.scope}.")
        if self.verdict == Verdict.INAPPLICABLE:
            yield Paragraph("Nothing here meets the premises.")
        if self.setting and self.findings:
            yield Paragraph(f"At {settings_text([self.setting])}:")
        for finding in self.findings:
            yield from finding.blocks()
        if self.trivial:
            yield Paragraph(
                "The bound means nothing here: the worst possible left side meets it too."
            )


def check_case(claim: str, case: Case, *, constants: Mapping[str, object] | None = None) -> Check:
    """Check a claim for every free hypothesis, every tie and every value of its constants."""
    require_case(case)
    combinations = settings(constants)
    parsed = parse(claim, combinations[0])
    if parsed.is_sampled:
        raise InvalidInput("The claim speaks of samples or their sizes, so it needs --n.")
    evaluator = Evaluator(case)
    scope = f"on this case ({case_summary(case)}){quantified_text(parsed, combinations)}"
    checks = []
    for setting in counted_off(combinations, len(combinations), "Trying each constant"):
        settled = with_setting(parsed, setting)
        verdict, findings = _examine(evaluator, settled)
        trivial = verdict == Verdict.HOLDS and is_trivial(evaluator, settled)
        checks.append(Check(verdict, parsed, case, scope, findings, trivial, setting))
    verdict = overall(check.verdict for check in checks)
    deciding = (check for check in checks if check.verdict == verdict)
    return min(deciding, key=lambda check: (check.trivial, _rank(check.slack)))


def quantified_text(claim: Claim, combinations: list[Setting]) -> str:
    """Say which names range over the class, and over what values, to end a scope."""
    names = ", ".join(variable.name for variable in claim.free)
    parts = [f"for every {names} in H"] if names else []
    parts += ["for every tie"] if claim.picks else []
    parts += [f"with {settings_text(combinations)}"] if combinations[0] else []
    return "".join(f", {part}" for part in parts)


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
