"""The verdict of `check --n`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from daexact._check.findings import Finding
from daexact._display.blocks import Block, Paragraph, Sheet
from daexact._display.numbers import number_text, short_text
from daexact._exact.reals import Irrational, Real
from daexact._language.claim import Setting
from daexact._model.case import Case
from daexact._verdicts.judgement import Judgement
from daexact._verdicts.values import values_text
from daexact._verdicts.verdict import Verdict
from daexact.classes import Hypothesis
from daexact.sampling.choose import RouteName
from daexact.sampling.sizes import Sizes


class Drawn(NamedTuple):
    """A labelled point of a sample, and how often it was drawn. An unused label is None."""

    domain: int
    point: str
    label: Fraction | None
    times: int


@dataclass(frozen=True)
class SampledCheck(Judgement):
    """A claim's verdict over all the samples of some sizes.

    `sample` is one on which the claim fails or is undefined or, if a least constant was found,
    one that needs all of it. `finding` shows the claim there.
    """

    case: Case = field(repr=False)
    n: Sizes
    delta: Fraction
    each: bool = field(repr=False)
    """Whether each choice of the free hypotheses was judged on its own."""
    failure_probability: Fraction
    """With a least constant, the chance at that value, or just above it if it is not attained."""
    undefined_probability: Fraction = field(repr=False)
    name: str | None = field(repr=False)
    least: Real | None
    attained: bool | None = field(repr=False)
    setting: Setting = field(repr=False)
    choice: Mapping[str, Hypothesis] = field(repr=False)
    """With `each`, the free hypotheses that fare worst."""
    sample: Sequence[Drawn] = field(repr=False)
    finding: Finding | None = field(repr=False)
    route: RouteName = field(repr=False, compare=False)

    @property
    def witness(self) -> Mapping[str, Hypothesis]:
        return {**self.choice, **(self.finding.hypotheses if self.finding else {})}

    @property
    def least_squared(self) -> Real | None:
        """The square of `least`, which is often rational where `least` is not."""
        return None if self.least is None else self.least * self.least

    def fields(self) -> dict[str, object]:
        least = {
            "least": self.least,
            "least_squared": self.least_squared,
            "attained": self.attained,
        }
        sample = [drawn._asdict() for drawn in self.sample]
        return {
            **super().fields(),
            "n": self.n,
            "delta": self.delta,
            "each": self.each,
            "failure_probability": self.failure_probability,
            "undefined_probability": self.undefined_probability,
            **(least if self.name else {}),
            "constants": self.setting,
            "reason": (self.finding and self.finding.reason) or None,
            "witnesses": {"sample": sample or None, "hypotheses": self.witness},
        }

    def blocks(self) -> Iterator[Block]:
        yield from super().blocks()
        if self.verdict == Verdict.INAPPLICABLE:
            yield Paragraph("No sample meets the premises.")
            return
        if self.setting:
            yield Paragraph(f"At {values_text([self.setting])}:")
        yield Paragraph(" ".join(self._sentences()))
        if self.sample:
            role = "needs all of it" if self.least is not None else "shows this"
            yield Paragraph(f"A sample that {role}:")
            rows = [(*d[:2], "" if d.label is None else d.label, d.times) for d in self.sample]
            yield Sheet(("domain", "point", "label", "times drawn"), rows)
        if self.finding and (self.name is None or self.finding.truth is None):
            yield from self.finding.blocks()
        elif self.finding and self.witness:
            yield Paragraph(f"There {_named(self.witness)}.")
        if self.verdict == Verdict.REFUTED and self.claim.free and not self.each:
            yield Paragraph(
                f"To judge each {self._free_names} on its own, as a hold-out bound needs, "
                "use --each."
            )

    @property
    def _free_names(self) -> str:
        return ", ".join(self.claim.free)

    def _sentences(self) -> Iterator[str]:
        chance = f"with probability {number_text(self.failure_probability)}"
        if self.least is not None:
            square, shown = self.least_squared, number_text(self.least)
            if isinstance(self.least, Irrational) and isinstance(square, Fraction):
                shown = f"sqrt({short_text(square)}) {shown}"
            if self.attained:
                yield f"The least {self.name} is {shown}. With it the claim fails {chance}."
            else:
                yield f"Any {self.name} above {shown} works, but not that value itself."
                yield f"Just above it the claim fails {chance}."
        elif self.name:
            works = "works" if self.verdict == Verdict.REFUTED else "is known to work"
            yield f"No {self.name} {works}."
            yield f"Whatever its value, the claim fails {chance} or more."
        else:
            yield f"The claim fails {chance}."
        if self.claim.free:
            yield self._free_sentence()
        if self.undefined_probability:
            yield f"It is undefined with probability {number_text(self.undefined_probability)}."

    def _free_sentence(self) -> str:
        names = self._free_names
        if not self.each:
            return f"That is for all {names} at once: a sample fails if any one choice fails on it."
        greatest = f"That is the greatest over the choices of {names}"
        if self.verdict == Verdict.UNKNOWN:
            return f"{greatest}. The claim can be undefined where {_named(self.choice)}."
        if self.least:
            return f"{greatest}. The most is needed where {_named(self.choice)}."
        return f"{greatest}, and is reached where {_named(self.choice)}."


def _named(hypotheses: Mapping[str, Hypothesis]) -> str:
    return "; ".join(f"{name} is {member}" for name, member in hypotheses.items())
