"""Showing a case."""

from collections.abc import Iterator, Mapping

from daexact._display.blocks import Block, Cell, Paragraph, Sheet
from daexact._display.numbers import short_text
from daexact._model.case import Case
from daexact._model.labels import Labeling
from daexact._model.loss import Loss
from daexact.classes import Hypothesis

_SHOWN = 24


def counted(count: int, noun: str, plural: str = "") -> str:
    """Write "1 point" or "2 points"."""
    shown = f"{count:,}" if count < 10**15 else short_text(count)
    return f"{shown} {noun if count == 1 else plural or noun + 's'}"


def loss_text(loss: Loss) -> str:
    labels = loss.label_set
    return f"{labels.count:,} labels, {loss} loss" if labels.is_multiclass else f"{loss} loss"


def case_summary(case: Case) -> str:
    return (
        f"{counted(len(case.points), 'point')}, {counted(len(case.sources), 'source')}, "
        f"{loss_text(case.loss)}, class {case.hypotheses.name}"
    )


def case_blocks(case: Case, named: Mapping[str, Hypothesis] | None = None) -> Iterator[Block]:
    """Show a case point by point: masses, labels, a small table's rows and named hypotheses."""
    shown = range(min(len(case.points), _SHOWN))
    columns: dict[str, list[Cell]] = {"point": [case.points.text(x) for x in shown]}
    for index, domain in enumerate(case.domains):
        columns[f"P{index}"] = [short_text(domain.masses[x]) for x in shown]
        if domain.labeling is not None:
            columns[f"f{index}"] = [_label_text(domain.labeling, x) for x in shown]
    functions = dict(named or {})
    if case.hypotheses.columns is not None and case.family.size() <= 8:
        rows = {}
        for member in case.family.members():
            names = [name for name in list(functions) if functions[name] == member]
            rows[" = ".join([*names, str(member)])] = member
            functions = {name: h for name, h in functions.items() if name not in names}
        functions = rows | functions
    header = [*columns, *functions]
    cells = [*columns.values(), *([short_text(h[x]) for x in shown] for h in functions.values())]
    yield Sheet(header, list(zip(*cells, strict=True)))
    if len(case.points) > _SHOWN:
        yield Paragraph(f"… and {counted(len(case.points) - _SHOWN, 'more point')}.")


def _label_text(labeling: Labeling, point: int) -> str:
    label = labeling.at(point)
    if isinstance(label, list):
        return " or ".join(f"{y} ({short_text(p)})" for y, p in enumerate(label) if p)
    return label if isinstance(label, str) else short_text(label)
