"""The contents and the text of a case file, from a case's parts."""

import re
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

import tomli_w

from daexact._exact.points import Points
from daexact._exact.rationals import fraction_text, to_fraction
from daexact._model.distribution import NO_LABEL, Distribution
from daexact._model.loss import Loss
from daexact.classes import HypothesisClass

FORMAT = 1
_FLAT_LIST = re.compile(r"\[\n((?: +[^ \[\]\n]+,\n)++) *\]")


def toml_text(contents: Mapping[str, Any]) -> str:
    """Write what `file_contents` gives, with each list of numbers on one line."""
    table = dict(contents)
    claims = [f"\n[[claim]]\n{tomli_w.dumps(claim)}" for claim in table.pop("claim", [])]
    # tomli_w gives each entry of a list its own line, and never breaks a line inside a string.
    text = _FLAT_LIST.sub(
        lambda match: f"[{' '.join(match[1].split())[:-1]}]", tomli_w.dumps(table)
    )
    return text + "".join(claims)


def file_contents(
    title: str,
    points: Points,
    loss: Loss,
    domains: Sequence[Distribution],
    hypotheses: HypothesisClass,
    claims: Sequence[Mapping[str, str]],
) -> dict[str, Any]:
    """Return the contents of a case's file, as plain lists, integers and strings."""
    table: dict[str, Any] = {"format": FORMAT}
    if title:
        table["title"] = title
    listed = _plain(points[index] for index in range(len(points)))
    if listed != list(range(len(listed))):
        table["points"] = listed
    if not loss.is_zero_one:
        table["loss"] = {"q": _plain(loss.exponent)} if loss.name == "power" else loss.name
    table["target"], *sources = map(_domain, domains)
    if sources:
        table["source"] = sources
    table["hypotheses"] = {"class": hypotheses.name} | _plain(hypotheses.options())
    if claims:
        table["claim"] = list(claims)
    return table


def _domain(domain: Distribution) -> dict[str, Any]:
    table = {"probs": _plain(domain.masses)}
    if domain.labels is not None:
        table["labels"] = labels = _plain(domain.labels)
        for index in () if domain.unlabelled is None else domain.unlabelled.nonzero()[0]:
            labels[index] = NO_LABEL
    return table


def _plain(value: object) -> Any:
    if isinstance(value, str | bool):
        return value
    if isinstance(value, Fraction | int):
        # TOML promises 64-bit integers only, so anything else is written as text.
        fits = value.denominator == 1 and abs(value.numerator) < 2**63
        return int(value) if fits else fraction_text(value)
    if isinstance(value, Mapping):  # TOML has no None, so such a key is left to its default.
        return {key: _plain(entry) for key, entry in value.items() if entry is not None}
    if isinstance(value, Iterable):
        return [_plain(entry) for entry in value]
    return _plain(to_fraction(value, "An option of the class"))
