"""Checking a claim on one case."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from daexact._budget import counted_off
from daexact._check.choices import Chosen, Held
from daexact._check.evaluator import Evaluator
from daexact._check.findings import Finding
from daexact._check.outcomes import Outcome, fitted, outcome, rank_of
from daexact._check.result import Check
from daexact._check.triviality import is_trivial
from daexact._language import core, tree
from daexact._language.claim import Claim, Setting
from daexact._language.outline import outline
from daexact._language.settings import completed, holding, read_claim, settled
from daexact._model.case import Case, require_case
from daexact._verdicts.reach import OneCase
from daexact._verdicts.scope import Scope
from daexact._verdicts.verdict import Verdict, overall
from daexact.errors import InvalidInput


def check_case(claim: str, case: Case, *, constants: Mapping[str, object] | None = None) -> Check:
    """Check a claim for every free hypothesis, every tie and every value of its constants."""
    return checked(require_case(case, multiclass=True), *read_claim(claim, constants))


def checked(case: Case, claim: Claim, settings: Sequence[Setting] = ({},)) -> Check:
    """Check a claim that has been parsed. One about samples is read on the case's own."""
    if claim.is_sampled and case.empirical is None:
        raise InvalidInput(
            "The claim speaks of samples or their sizes, so it needs --n or a case with a `sample`."
        )
    evaluator = Evaluator(case, case.sample_sizes)
    held = {core.SAMPLE: Chosen(case.empirical)} if claim.is_sampled else {}
    settings = [completed(claim, setting, case) for setting in settings]
    general, scope = fitted(evaluator, claim), Scope(outline(claim), OneCase(case), settings)
    checks = []
    for setting in counted_off(settings, len(settings), "Trying each constant"):
        own = settled(general, setting, case)
        verdict, findings, unmet = _examined(evaluator, own, held)
        trivial = verdict == Verdict.HOLDS and is_trivial(evaluator, own, held)
        own_scope = replace(scope, values=[setting])
        checks.append(Check(verdict, own_scope, case, findings, trivial, setting, unmet))
    verdict = overall(check.verdict for check in checks)
    deciding = (check for check in checks if check.verdict == verdict)
    shown = min(deciding, key=lambda check: (check.trivial, rank_of(check.slack)))
    return replace(shown, coverage=scope) if settings[1:] else shown


def exhibited(case: Case, claim: Claim, setting: Setting, verdict: Verdict) -> Check:
    """Check a case that is thought to have a verdict, as one that stores the claim with it."""
    return checked(holding(case, claim, setting, verdict), claim, [setting])


def _examined(
    evaluator: Evaluator, claim: Claim, held: Held
) -> tuple[Verdict, list[Finding], tree.Sentence | None]:
    found = (outcome(evaluator, each, held, worst=not each.is_guard) for each in claim.obligations)
    outcomes = [each for each in found if each is not None]
    undefined = [each for each in outcomes if each.truth is None]
    kept = [each for each in outcomes if each.truth is not None] + undefined[:1]
    if any(each.truth is False for each in kept):
        shown = _until_false(claim, kept)
        return Verdict.REFUTED, [Finding.of(evaluator, each) for each in shown], None
    findings = [Finding.of(evaluator, each) for each in kept]
    if undefined:
        return Verdict.UNKNOWN, findings, None
    if kept and kept[-1].obligation is claim.obligations[-1]:
        return Verdict.HOLDS, findings, None
    premises = claim.reach.premises
    firsts = (claim.reach._replace(premises=premises[: at + 1]) for at in range(len(premises)))
    unmet = next(each for each in firsts if outcome(evaluator, each, held) is None)
    return Verdict.INAPPLICABLE, findings, unmet.premises[-1].statement


def _until_false(claim: Claim, outcomes: Sequence[Outcome]) -> Iterator[Outcome]:
    """Leave out what follows a false part of a statement, where `and` would have stopped."""
    owners = {id(node): at for at, own in enumerate(claim.statements) for node in tree.walk(own)}
    stopped = set[int]()
    for each in outcomes:
        owner = owners.get(id(getattr(each.obligation.statement, "condition", None)), -1)
        if owner not in stopped:
            yield each
            stopped |= {owner} if each.truth is False else set()
