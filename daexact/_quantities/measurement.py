"""Every quantity of a case at once."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeAlias

from daexact._display.blocks import Block, Cell, Heading, Paragraph, Sheet
from daexact._display.cases import case_summary
from daexact._display.result import Result
from daexact._model.case import Case, require_case
from daexact._quantities.attained import Attained
from daexact._quantities.capacity import least_beta, vc_dimension
from daexact._quantities.divergences import combined_divergence
from daexact._quantities.gaps import divergence
from daexact._quantities.risks import drift, joint_risk, lambda_star, min_risk
from daexact.errors import TooLarge, Undefined


@dataclass(frozen=True)
class Unknown:
    """A quantity that this case does not determine, and why."""

    witness_text: str
    value: None = None
    witness: None = None


Entry: TypeAlias = Attained[Any] | Unknown
_WITNESS_LEADS = {"beta": "the labels ", "vc": "shattering "}
_WEIGHTED = ("combined_divergence", "joint_risk")


@dataclass(frozen=True)
class Measurement(Result):
    """The quantities of a case. Each has a `value`, which is None if unknown, and a `witness`."""

    case: Case = field(repr=False)
    sources: Sequence[Mapping[str, Entry]]
    min_risk: Sequence[Entry]
    overall: Mapping[str, Entry]

    def fields(self) -> dict[str, object]:
        return {
            "sources": [_values(each) | {"witnesses": _witnesses(each)} for each in self.sources],
            "min_risk": [entry.value for entry in self.min_risk],
            **_values(self.overall),
            "witnesses": {
                "min_risk": [e.witness for e in self.min_risk],
                **_witnesses(self.overall),
            },
        }

    def blocks(self) -> Iterator[Block]:
        header = ("quantity", "value", "attained by")
        if self.case.title:
            yield Heading(self.case.title)
        yield Paragraph(f"{case_summary(self.case)}.")
        for index, source in enumerate(self.sources, 1):
            rows: list[Sequence[Cell]] = []
            for name, entry in source.items():
                if name != "disc" or not self.case.family.is_binary:
                    rows.append(_row(name, entry))
                if name == "hdh" and entry.value is not None:
                    rows.append(("2*hdh, as in Ben-David et al. (2010)", 2 * entry.value, ""))
            yield Heading(f"The target against source {index}")
            yield Sheet(header, rows)
        least = {f"least R{index}": entry for index, entry in enumerate(self.min_risk)}
        rest = least | dict(self.overall)
        if weighted := [_row(name, rest.pop(name)) for name in _WEIGHTED if name in rest]:
            yield Heading("The target against the weighted sources")
            yield Sheet(header, weighted)
        yield Heading("The class and the loss")
        yield Sheet(header, [_row(*item) for item in rest.items()])


def measure(case: Case, *, alpha: object = None) -> Measurement:
    """Compute every quantity. With `alpha`, add the combined divergence and joint risk."""
    overall = {"beta": _attempt(partial(least_beta, require_case(case).loss))}
    try:
        overall["vc"] = _attempt(partial(vc_dimension, case))
    except TooLarge as error:  # It can be far harder than the rest, which is still worth having.
        overall["vc"] = Unknown(str(error))
    if alpha is not None:
        overall["combined_divergence"] = _attempt(partial(combined_divergence, case, alpha=alpha))
        overall["joint_risk"] = _attempt(partial(joint_risk, case, alpha=alpha))
    sources = [_against(case, index) for index in range(1, len(case.domains))]
    least = [_attempt(partial(min_risk, case, domain=k)) for k in range(len(case.domains))]
    return Measurement(case, sources, least, overall)


def _against(case: Case, source: int) -> dict[str, Entry]:
    def between(name: str) -> Entry:
        return _attempt(partial(divergence, name, case, 0, source))

    found = {name: between(name) for name in ("tv", "dh", "hdh")}
    return found | {
        "disc": found["hdh"] if case.family.is_binary else between("disc"),
        "lambda_star": _attempt(partial(lambda_star, case, source=source)),
        "drift": _attempt(lambda: Attained(drift(case, source=source), ("f0", f"f{source}"))),
    }


def _attempt(compute: Callable[[], Attained[Any]]) -> Entry:
    try:
        return compute()
    except Undefined as reason:
        return Unknown(str(reason))


def _values(entries: Mapping[str, Entry]) -> dict[str, object]:
    return {name: entry.value for name, entry in entries.items()}


def _witnesses(entries: Mapping[str, Entry]) -> dict[str, object]:
    return {name: entry.witness for name, entry in entries.items()}


def _row(name: str, entry: Entry) -> Sequence[Cell]:
    lead = "" if entry.value is None else _WITNESS_LEADS.get(name, "")
    return name, entry.value, lead + entry.witness_text
