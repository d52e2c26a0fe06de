"""Telling a statement's story: what is printed, what is true, and why."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from daexact._claims.checking import Check
from daexact._display.blocks import Block, Cell, Formula, Heading, Paragraph, Sheet
from daexact._display.cases import case_blocks, case_summary
from daexact._model.case import Case
from daexact._verdicts.verdict import Verdict, overall
from daexact.catalogue import cubes
from daexact.catalogue.constructions import CONSTRUCTIONS
from daexact.catalogue.entries import Entry
from daexact.catalogue.measures import MEASURES
from daexact.catalogue.outcome import Outcome
from daexact.catalogue.scopes import given_text, value_text

if TYPE_CHECKING:
    from daexact.catalogue.results import Examined, Statement

_SHOWN_TRIALS = 16
_COLUMNS = {"failure_probability": "chance of failure", "left": "left side", "right": "right side"}


def story(statement: Statement) -> Iterator[Block]:
    entry = statement.entry
    yield from _opening(entry)
    yield Paragraph(f"Verdict: {statement.verdict}. Scope: {statement.scope}.")
    if statement.verdict != statement.expected:
        yield Paragraph(f"NOT AS EXPECTED: this should be {statement.expected}.")
    seen: set[Case | str] = set()

    def section(title: str, role: str, words: str = "") -> Iterator[Block]:
        if found := statement.in_role(role):
            yield Heading(title)
            yield from [Paragraph(words)] if words else []
        for lender, pieces in groupby(found, key=lambda each: each.evidence.lender):
            if lender:
                verdict = overall(each.verdict for each in pieces)
                yield Paragraph(f"It rests on {lender}, whose evidence was run again: {verdict}.")
            else:
                yield from (block for each in pieces for block in evidence_blocks(each, seen))

    yield from section("As stated" if entry.is_literature else "As printed", "printed")
    yield from section("What is true", "corrected", entry.correction)
    if entry.why:
        yield Heading("Why")
        yield Paragraph(entry.why)
    yield from section("Also checked", "beside")


def _opening(entry: Entry) -> Iterator[Block]:
    yield Paragraph(entry.says)
    if entry.latex:
        yield Formula(entry.formula, entry.latex)
    if entry.misprint:
        yield Paragraph(f"Misprint: {entry.misprint}")
    for id, reading in entry.read_under.items():
        yield Paragraph(f"It is read under the correction of {id}: {reading}.")
    if entry.title.startswith("After "):
        yield Paragraph("This is our paraphrase, and was not compared with the paper's text.")


def evidence_blocks(found: Examined, seen: set[Case | str]) -> Iterator[Block]:
    """Show one piece of evidence. Cases and explanations already `seen` are not repeated."""
    evidence = found.evidence
    if evidence.note or evidence.method == "prove":
        yield Paragraph(evidence.note or "For all classes and distributions:")
    for name in evidence.on:
        # Of a construction's members, show the one that decides.
        case = next(t.case for t in (found.deciding, *found.trials) if t.on == name)
        if case is not None:
            yield from _case(name, case, seen)
    if evidence.method in ("check", "run"):
        yield from _checked(found, seen)
    else:
        yield from _inset(found.deciding.result.blocks())
        if len(found.trials) > 1:
            yield Paragraph(f"It is {found.verdict}{given_text(evidence.given)}.")
    if found.equality is not None and found.equality.case is not None:
        yield Paragraph(f"It is tight. Both sides are {found.equality.numbers['left']} here:")
        yield from case_blocks(found.equality.case, getattr(found.equality.result, "witness", {}))
    elif found.tight is False:
        yield Paragraph("It is loose: no case in this scope has equal, positive sides.")
    if not found.as_expected:
        tight = {None: "", True: " and tight", False: " and loose"}[evidence.tight]
        yield Paragraph(f"NOT AS EXPECTED: this should be {evidence.expect}{tight}.")


def _case(name: str, case: Case, seen: set[Case | str]) -> Iterator[Block]:
    title = f" {case.title}." if case.title else ""
    if case in seen:
        # A construction's title says which of its members this is.
        yield Paragraph(f"Case {name}, as above.{title if name in CONSTRUCTIONS else ''}")
    else:
        seen.add(case)
        yield Paragraph(f"Case {name}.{title} It has {case_summary(case)}.")
        yield from case_blocks(case)


def _checked(found: Examined, seen: set[Case | str]) -> Iterator[Block]:
    """Show a claim once, a table of its trials, and the witnesses that say more than the table."""
    evidence, shown, is_alone = found.evidence, found.deciding, len(found.trials) == 1
    result = shown.result
    measures = [f"{n} is {m.meaning}." for n, m in MEASURES.items() if evidence.mentions(n)]
    if isinstance(result, Outcome) and evidence.method == "run":
        yield Paragraph(result.question)
    elif claim := getattr(found.trials[0].result, "claim", None):
        yield from claim.formulas()
    if remarks := [each for each in (*measures, *_sampling(found)) if each not in seen]:
        seen.update(each for each in remarks if not each.startswith("The claim"))
        yield Paragraph(" ".join(remarks))
    failure = result.finding if isinstance(result, Check) and not (result or measures) else None
    if failure is not None and (is_alone or failure.hypotheses):
        yield from failure.blocks()
    if failure is None or not is_alone:
        yield _table(found)
    if isinstance(result, Outcome):
        yield from result.shown
    # A learner and a prior are worth seeing; the other measures' results only repeat the value.
    for detail in [each for each in shown.details if hasattr(each, "learner")][:1]:
        yield from _inset(detail.blocks())


def _sampling(found: Examined) -> Iterator[str]:
    evidence = found.evidence
    if evidence.least is None and "failure_probability" not in found.deciding.numbers:
        return
    chance = f"except with probability {evidence.delta}" if evidence.delta else "on every sample"
    yield f"The claim must hold for every tie, {chance}."
    if evidence.growth is not None:
        yield f"One {evidence.least} must serve every row, but the least that works keeps growing."
    elif evidence.least is not None and found.verdict != Verdict.REFUTED:
        yield f"It counts as holding if {evidence.least} = {evidence.at_most} is enough."
    if evidence.by_symmetry:
        yield (
            f"Rows past {cubes.LISTED_POINTS} points are computed by symmetry, from how many "
            "points a sample misses. On the others, that is compared with listing every sample."
        )


def _table(found: Examined) -> Block:
    trials = found.trials
    names = list(dict.fromkeys(name for trial in trials for name in trial.given))
    figures = list(dict.fromkeys(name for trial in trials for name in trial.numbers))
    if not figures or len(trials) > _SHOWN_TRIALS:
        verdict = found.verdict if found.verdict == Verdict.HOLDS else f"is {found.verdict}"
        return Paragraph(f"It {verdict} {found.scope}.")
    columns: dict[str, Sequence[Cell]] = {}
    if len(found.evidence.on) > 1:
        columns["case"] = [trial.on for trial in trials]
    for name in names:
        columns[_column(name)] = [value_text(trial.given.get(name, "")) for trial in trials]
    for name in figures:
        # A measure keeps the name that it has in the claim above the table.
        header = name if name in MEASURES and found.evidence.mentions(name) else _column(name)
        columns[header] = [trial.numbers.get(name, "") for trial in trials]
    # A family's verdict belongs to no one member.
    if found.evidence.growth is None or found.verdict != Verdict.REFUTED:
        columns["verdict"] = [trial.verdict for trial in trials]
    return Sheet(list(columns), list(zip(*columns.values(), strict=True)))


def _column(name: str) -> str:
    return _COLUMNS.get(name, name.replace("_", " "))


def _inset(blocks: Iterable[Block]) -> Iterator[Block]:
    """Keep a result's own headings from rivalling those of the story around it."""
    return (Paragraph(f"{b.text}:") if isinstance(b, Heading) else b for b in blocks)
