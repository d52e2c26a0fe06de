"""Writing case files."""

import re
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

import tomli_w

from daexact._exact.rationals import fraction_text
from daexact._model.case import Case
from daexact._model.case_reader import FORMAT
from daexact._model.distribution import NO_LABEL, Distribution

_FLAT_LIST = re.compile(r"\[\n((?: +[^ \[\]\n]+,\n)++) *\]")


def case_text(case: Case) -> str:
    """Return TOML that reads back as the same case."""
    table = case_table(case)
    claims = [f"\n[[claim]]\n{tomli_w.dumps(claim)}" for claim in table.pop("claim", [])]
    # tomli_w gives each entry of a list its own line, and never breaks a line inside a string.
    text = _FLAT_LIST.sub(
        lambda match: f"[{' '.join(match[1].split())[:-1]}]", tomli_w.dumps(table)
    )
    return text + "".join(claims)


def case_table(case: Case) -> dict[str, Any]:
    """Return the contents of a case's file, as plain lists, integers and strings."""
    table: dict[str, Any] = {"format": FORMAT}
    if case.title:
        table["title"] = case.title
    points = _plain(case.points[index] for index in range(len(case.points)))
    if points != list(range(len(points))):
        table["points"] = points
    if not case.loss.is_zero_one:
        is_power = case.loss.name == "power"
        table["loss"] = {"q": _plain(case.loss.exponent)} if is_power else case.loss.name
    table["target"] = _domain(case.target)
    if case.sources:
        table["source"] = [_domain(source) for source in case.sources]
    options = {key: _plain(value) for key, value in case.hypotheses.options().items()}
    table["hypotheses"] = {"class": case.hypotheses.name} | options
    if case.claims:
        table["claim"] = [{"text": claim.text, "expect": claim.expect} for claim in case.claims]
    return table


def _domain(domain: Distribution) -> dict[str, Any]:
    table = {"probs": _plain(domain.masses)}
    if domain.labels is not None:
        table["labels"] = labels = _plain(domain.labels)
        for index in () if domain.unlabelled is None else domain.unlabelled.nonzero()[0]:
            labels[index] = NO_LABEL
    return table


def _plain(value: Fraction | int | Iterable[Any]) -> Any:
    if isinstance(value, Fraction | int):
        # TOML promises 64-bit integers only, so anything else is written as text.
        fits = value.denominator == 1 and abs(value.numerator) < 2**63
        return int(value) if fits else fraction_text(value)
    return [_plain(entry) for entry in value]
