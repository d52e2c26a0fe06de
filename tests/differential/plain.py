"""A case as plain lists, which is all that the twin reads, and its text as a case file."""

from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction

import tomli_w

POWERS = {"zero-one": 1, "absolute": 1, "squared": 2, "root": Fraction(1, 2)}


@dataclass
class PlainCase:
    """`masses`, `labels` and `samples` have a list for each domain, `rows` one for each hypothesis.

    A label is a number or, with more than two labels, perhaps a list of the chance of each. A
    sample lists its draws (position of a point, label). `points` has each point's list of features.
    """

    masses: list
    labels: list
    rows: list
    loss: str = "zero-one"
    label_count: int = 2
    points: list | None = None
    distances: list | None = None
    samples: list | None = None
    values: dict = field(default_factory=dict)

    def to_toml(self):
        """Return format 1 unless the case needs a key of format 2."""
        newer = {"distances": self.distances, "values": self.values}
        newer["label_count"] = self.label_count > 2 and self.label_count
        newer = {key: value for key, value in newer.items() if value}
        domains = [{"probs": p, "labels": f} for p, f in zip(self.masses, self.labels, strict=True)]
        for domain, draws in zip(domains, self.samples or (), strict=False):
            domain["sample"] = [[*draw, count] for draw, count in Counter(draws).items()]
        table = {"format": 2 if newer or self.samples else 1, "loss": self.loss, **newer}
        if self.points:
            table["points"] = [x if len(x) > 1 else x[0] for x in self.points]
        table["target"] = domains[0]
        if domains[1:]:
            table["source"] = domains[1:]
        table["hypotheses"] = {"class": "table", "rows": self.rows}
        return tomli_w.dumps(_written(table))


def _written(value):
    if isinstance(value, dict):
        return {key: _written(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_written(each) for each in value]
    if isinstance(value, Fraction):
        return int(value) if value.denominator == 1 else str(value)
    return value
