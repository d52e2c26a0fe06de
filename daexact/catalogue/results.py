"""What the catalogue finds: for one piece of evidence, one statement, and a whole run."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from daexact._display.blocks import Block, Cell, Heading, Paragraph, Sheet
from daexact._display.cases import counted
from daexact._display.result import Result
from daexact._model.case import Case
from daexact._verdicts.verdict import Verdict, overall
from daexact.catalogue.entries import Entry, Evidence, Given
from daexact.catalogue.scopes import statement_scope
from daexact.catalogue.stories import evidence_blocks, story


@dataclass(frozen=True)
class Trial:
    """One piece of evidence at one choice of its given values.

    `result` comes from the prover, the evaluator or a named check, and `numbers` are its figures.
    `details` show the witnesses of the measures that its claim uses.
    """

    given: Given
    verdict: Verdict
    result: Result = field(repr=False)
    numbers: Mapping[str, Cell] = field(default_factory=dict)
    case: Case | None = field(default=None, repr=False)
    details: Sequence[Result] = field(default=(), repr=False)
    on: str = ""

    def fields(self) -> dict[str, object]:
        given = {name: str(value) for name, value in self.given.items()}
        return {"on": self.on or None, "given": given, "verdict": self.verdict, **self.numbers}


@dataclass(frozen=True)
class Examined(Result):
    """One piece of evidence with its verdict. `equality` is a bound on a case that attains it."""

    evidence: Evidence = field(repr=False)
    verdict: Verdict
    scope: str
    trials: Sequence[Trial] = field(repr=False)
    tight: bool | None = None
    equality: Trial | None = field(default=None, repr=False)

    @property
    def as_expected(self) -> bool:
        return self.verdict == self.evidence.expect and self.tight == self.evidence.tight

    @property
    def deciding(self) -> Trial:
        """The first trial that has the verdict of them all."""
        return next((t for t in self.trials if t.verdict == self.verdict), self.trials[0])

    def __bool__(self) -> bool:
        return self.verdict in (Verdict.PROVED, Verdict.HOLDS)

    def fields(self) -> dict[str, object]:
        return {
            "role": self.evidence.role,
            "method": self.evidence.method,
            "check" if self.evidence.method == "run" else "claim": self.evidence.subject,
            "rests_on": self.evidence.lender or None,
            "verdict": self.verdict,
            "expected": self.evidence.expect,
            "scope": self.scope,
            "tight": self.tight,
            "trials": self.trials,
            # On a family the verdict belongs to no one member.
            "result": self.deciding.result if self.evidence.growth is None else None,
            "witnesses": {
                "case": self.deciding.case,
                "measures": self.deciding.details,
                "equality": self.equality.case if self.equality else None,
            },
        }

    def blocks(self) -> Iterator[Block]:
        return evidence_blocks(self, set())


@dataclass(frozen=True)
class Statement(Result):
    """A statement as printed. Its verdict follows from the evidence, never from `expected`."""

    entry: Entry = field(repr=False)
    evidence: Sequence[Examined] = field(repr=False)

    @property
    def id(self) -> str:
        return self.entry.id

    @property
    def section(self) -> str:
        return self.entry.section

    @property
    def title(self) -> str:
        return self.entry.title

    @property
    def expected(self) -> Verdict:
        return self.entry.expect

    @property
    def verdict(self) -> Verdict:
        found = {each.verdict for each in self.in_role("printed")}
        if not found:
            return Verdict.INFORMAL
        # One part that never applies must not hide behind the others.
        verdict = overall(Verdict.UNKNOWN if v == Verdict.INAPPLICABLE else v for v in found)
        is_provable = self.entry.kind in ("inequality", "identity")
        return Verdict.HOLDS if verdict == Verdict.PROVED and not is_provable else verdict

    @property
    def erratum(self) -> bool:
        """Whether the lecture prints something false here. A paraphrase is never an erratum."""
        return self.verdict == Verdict.REFUTED and not self.entry.is_literature

    @property
    def counterexample(self) -> Case | None:
        """A case on which it fails as printed, or the first of a family on which it does."""
        failed = (e.deciding for e in self.in_role("printed") if e.verdict == Verdict.REFUTED)
        return next((t.case or getattr(t.result, "counterexample", None) for t in failed), None)

    @property
    def tight(self) -> bool | None:
        """Whether its bound is attained, or None where that is not known."""
        if self.entry.kind == "high-probability":
            return None  # Only its population core can be shown tight.
        return next((e.tight for e in self.in_role("printed") if e.tight is not None), None)

    @property
    def as_expected(self) -> bool:
        return self.verdict == self.expected and all(each.as_expected for each in self.evidence)

    @property
    def scope(self) -> str:
        return statement_scope(self)

    def __bool__(self) -> bool:
        return self.verdict in (Verdict.PROVED, Verdict.HOLDS)

    def __repr__(self) -> str:
        return f"<{self.id}: {self.verdict}>"

    def fields(self) -> dict[str, object]:
        texts = ("kind", "title", "says", "latex", "misprint", "correction", "why")
        return {
            "id": self.id,
            "section": self.section,
            "verdict": self.verdict,
            "expected": self.expected,
            "as_expected": self.as_expected,
            "erratum": self.erratum,
            "tight": self.tight,
            "scope": self.scope,
            "read_under": list(self.entry.read_under),
            "counterexample": self.counterexample,
            **{key: getattr(self.entry, key) or None for key in texts},
            "evidence": self.evidence,
        }

    def blocks(self) -> Iterator[Block]:
        return story(self)

    def in_role(self, role: str) -> list[Examined]:
        return [each for each in self.evidence if each.evidence.role == role]


@dataclass(frozen=True)
class Lectures(Result):
    """Statements with their verdicts. It is true when every one is as expected, errata included.

    With `in_full` it shows each statement's story, and otherwise one line for each.
    """

    statements: Sequence[Statement]
    in_full: bool = False

    @property
    def errata(self) -> list[Statement]:
        return [statement for statement in self.statements if statement.erratum]

    @property
    def unexpected(self) -> list[Statement]:
        return [statement for statement in self.statements if not statement.as_expected]

    @property
    def counts(self) -> dict[Verdict, int]:
        found = Counter(statement.verdict for statement in self.statements)
        return {verdict: found[verdict] for verdict in Verdict if found[verdict]}

    def __bool__(self) -> bool:
        return not self.unexpected

    def __getitem__(self, id: str) -> Statement:
        return {statement.id: statement for statement in self.statements}[id]

    def __iter__(self) -> Iterator[Statement]:
        return iter(self.statements)

    def fields(self) -> dict[str, object]:
        return {"as_expected": bool(self), "counts": self.counts, "statements": self.statements}

    def blocks(self) -> Iterator[Block]:
        if self.in_full:
            for statement in self.statements:
                place = _section_name(statement.section)
                yield Heading(f"{statement.id} ({place}): {statement.title}")
                yield from statement.blocks()
        else:
            yield from self._overview()
        if self.unexpected:
            yield Paragraph(f"NOT AS EXPECTED: {', '.join(s.id for s in self.unexpected)}.")
        elif not self.in_full:
            yield Paragraph(
                "Every verdict is the expected one. For one statement's story, name it: "
                f"daexact lectures {(self.errata or self.statements)[0].id}"
            )

    def _overview(self) -> Iterator[Block]:
        rows: list[Sequence[Cell]] = []
        for section, statements in groupby(self.statements, key=lambda s: s.section):
            for index, s in enumerate(statements):
                verdict = s.verdict + {None: "", True: ", tight", False: ", loose"}[s.tight]
                mark = "" if s.as_expected else " (!)"
                rows.append(
                    ("" if index else _section_name(section), s.id, verdict + mark, s.title)
                )
        yield Sheet(("section", "id", "verdict", "statement"), rows)
        tally = ", ".join(f"{count} {verdict}" for verdict, count in self.counts.items())
        yield Paragraph(f"{counted(len(self.statements), 'statement')}: {tally}.")


def _section_name(section: str) -> str:
    return f"§{section}" if section[:1].isdigit() else section
