"""The catalogue's verdicts as one web page that needs no network and no script."""

from __future__ import annotations

from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterator
from os import PathLike
from typing import TYPE_CHECKING, NamedTuple

from daexact._display.blocks import Block, Heading, Paragraph
from daexact._display.notation import notation
from daexact._storage import require_writable, write_file
from daexact._verdicts.judgement import Judgement
from daexact.errors import InvalidInput, quoted
from daexact.report.figures import rendered

if TYPE_CHECKING:
    from daexact.catalogue import Lectures, Statement

_FORMULA_KINDS = ("inequality", "identity", "high-probability")
_EVIDENCE = {
    "proved": "The proof",
    "holds": "What was checked",
    "refuted": "The counterexample",
}


class _Card(NamedTuple):
    """A statement as HTML: what it says and its verdict, and then the evidence."""

    statement: Statement
    opening: str
    evidence: str
    evidence_name: str


def write_report(
    lectures_result: Lectures, path: str | PathLike[str], *, overwrite: bool = False
) -> None:
    """Write what `lectures` returned as one HTML file: errata, figures, then every statement."""
    from daexact.catalogue import Lectures

    if not isinstance(lectures_result, Lectures):
        raise InvalidInput(
            f"A report cannot be made of {quoted(lectures_result)}; give what lectures() returns."
        )
    require_writable(path, overwrite=overwrite)
    write_file(path, _page(lectures_result), overwrite=overwrite)


def _page(result: Lectures) -> str:
    from importlib.metadata import version

    from jinja2 import Environment, PackageLoader, StrictUndefined

    from daexact._display.html import to_html
    from daexact.report.lecture_figures import lecture_figures

    cards = [_card(statement) for statement in result.statements]
    sections = defaultdict(list)
    for card in cards:
        sections[card.statement.section].append(card)
    environment = Environment(
        loader=PackageLoader("daexact.report", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["svg"] = lambda figure: b64encode(rendered(figure, "svg")).decode()
    return environment.get_template("page.html.jinja").render(
        result=result,
        notation=to_html(notation()),
        errata=[card for card in cards if card.statement.erratum],
        sections=sections,
        figures=list(lecture_figures(sections)),
        version=version("daexact"),
    )


def _card(statement: Statement) -> _Card:
    from daexact._display.html import to_html

    blocks = list(statement.blocks())
    cut = next((i for i, block in enumerate(blocks) if isinstance(block, Heading)), len(blocks))
    opening, evidence = blocks[:cut], blocks[cut:]
    if not statement.entry.latex and (statement.erratum or statement.entry.kind in _FORMULA_KINDS):
        opening[1:1] = _printed_claims(statement)  # Straight after what it says in words.
    name = _EVIDENCE.get(statement.verdict, "More")
    return _Card(statement, to_html(opening), to_html(evidence) if evidence else "", name)


def _printed_claims(statement: Statement) -> Iterator[Block]:
    """Typeset the claims that stand for a statement; for a refuted one, those that are false."""

    found = {
        result.claim.text: result.claim
        for each in statement.evidence
        if each.evidence.role == "printed" and not each.evidence.lender
        if bool(each) == bool(statement)
        if isinstance(result := each.deciding.result, Judgement)
    }
    # A statement about samples is not its population core, although that is checked with it.
    is_sampled = statement.entry.kind == "high-probability"
    for index, claim in enumerate(c for c in found.values() if c.is_sampled or not is_sampled):
        if index:
            yield Paragraph("and")
        yield from claim.formulas()
