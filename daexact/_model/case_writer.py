"""The contents and the text of a case file, from a case's parts."""

import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

import tomli_w

from daexact._exact.rationals import fraction_text, to_fraction
from daexact._model.distribution import Distribution
from daexact._model.labels import NO_LABEL

FORMATS = (1, 2)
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


def file_contents(parts: Mapping[str, Any]) -> dict[str, Any]:
    """Return a case's file as plain lists, integers and strings, from the case's keywords."""
    points, hypotheses = parts["points"], parts["hypotheses"]
    listed = _plain(points[index] for index in range(len(points)))
    target, *sources = domains = list(map(_domain, (parts["target"], *parts["sources"])))
    newer = [parts[key] for key in ("label_count", "distances", "values")]
    table = {
        "format": 2 if any(newer) or any("sample" in domain for domain in domains) else 1,
        "title": parts["title"],
        "points": None if listed == list(range(len(listed))) else listed,
        "loss": None if parts["loss"] == "zero-one" else _plain(parts["loss"]),
        "label_count": parts["label_count"],
        "distances": _plain(parts["distances"] or ()),
        "target": target,
        "source": sources,
        "hypotheses": {"class": hypotheses.name} | _plain(hypotheses.options()),
        "values": _plain(parts["values"]),
        "claim": parts["claims"],
    }
    return {key: entry for key, entry in table.items() if entry}


def _domain(domain: Distribution) -> dict[str, Any]:
    table = {"probs": _plain(domain.masses)}
    if (labeling := domain.labeling) is not None:
        table["labels"] = _plain(map(labeling.at, range(len(labeling))))
    if domain.sample is not None:
        table["sample"] = _plain(
            (position, NO_LABEL if label is None else label, count)
            for position, label, count in domain.sample.tallies
        )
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
