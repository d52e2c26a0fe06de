"""The cases that a verdict reaches: every one, a given one, or those that were tried."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar, Literal, NamedTuple

from daexact._display.cases import case_summary, counted
from daexact._display.numbers import short_text
from daexact._model.case import Case
from daexact._model.loss import Loss
from daexact._verdicts.outline import Outline
from daexact._verdicts.values import listed_text
from daexact._verdicts.verdict import Verdict
from daexact.classes import HypothesisClass
from daexact.limits import rough


class Reach(ABC):
    """A set of cases. `phrase` is its part of a scope's sentence."""

    is_exhaustive: ClassVar[bool] = True
    """Whether the whole claim was settled there, for all its hypotheses and constants."""

    @abstractmethod
    def phrase(self, claim: Outline, verdict: Verdict) -> str: ...


@dataclass(frozen=True)
class NoCase(Reach):
    is_exhaustive = False

    def phrase(self, claim: Outline, verdict: Verdict) -> str:
        return "nothing is shown"


@dataclass(frozen=True)
class OneCase(Reach):
    case: Case

    def phrase(self, claim: Outline, verdict: Verdict) -> str:
        return f"on this case ({case_summary(self.case)})"


@dataclass(frozen=True)
class FoundCase(Reach):
    """A counterexample, which the result goes on to show."""

    case: Case
    is_exhaustive = False

    def phrase(self, claim: Outline, verdict: Verdict) -> str:
        return f"false on the case below ({case_summary(self.case)})"


@dataclass(frozen=True)
class CaseFiles(Reach):
    count: int

    def phrase(self, claim: Outline, verdict: Verdict) -> str:
        files = counted(self.count, "case file")
        if not claim.text:
            return f"for the claims stored in {files}, each against its expected verdict"
        return f"on {'at least one of ' if verdict == Verdict.REFUTED else ''}{files}"


@dataclass(frozen=True)
class EveryCase(Reach):
    """Every finite class and distribution, under some losses.

    Zero-one loss is covered with this many `labels`, and with `triangle` so is every symmetric
    loss that has the triangle inequality with that factor. `sources` limits their number.
    Where a constant of the scope gives the factor, `triangle_name` names it. With
    `real_loss`, that one loss is covered instead, with labels and predictions `within` two ends.
    """

    labels: int | Literal["any"] | None = 2
    triangle: Fraction | None = None
    sources: int | None = None
    triangle_name: str = ""
    real_loss: Loss | None = None
    within: tuple[Fraction, Fraction] = (Fraction(0), Fraction(1))

    def covers(self, loss: Loss) -> bool:
        """Say whether a loss is in reach."""
        if self.real_loss is not None:
            return loss.is_same_as(self.real_loss)
        if loss.is_zero_one and self.labels in (None, "any", loss.label_set.count):
            return True
        if (
            self.triangle is None
        ):  # A factor that is a parameter is for the claim's setting to test.
            return bool(self.triangle_name)
        return loss.triangle <= self.triangle

    def phrase(self, claim: Outline, verdict: Verdict) -> str:
        parts = [] if self.sources is None else [f"with {counted(self.sources, 'source')}"]
        if self.sources is None and claim.is_about_any_sources:
            least = f"{claim.sources:,} or more" if claim.sources > 1 else "any number of"
            parts += [f"with {least} sources"]
        parts += [", and ".join(self._losses(claim))]
        parts += ["for every finite class, domain and distribution"]
        parts += ["for any one sample of one draw or more from each domain"] * claim.is_sampled
        if verdict == Verdict.INAPPLICABLE:
            parts.insert(0, "nothing meets the premises")
        elif verdict == Verdict.UNKNOWN:
            parts.insert(0, "never false where it has a value")
        return ", ".join(parts)

    def _losses(self, claim: Outline) -> list[str]:
        losses = []
        if self.real_loss is not None:
            ends = ", ".join(map(short_text, self.within))
            return [f"under {self.real_loss} loss, with labels and predictions in [{ends}]"]
        if self.labels is not None:
            words = {2: "two labels", "any": "any number of labels"}
            labels = words.get(self.labels) or counted(int(self.labels), "label")
            losses.append(f"with {labels} (noisy or not) under zero-one loss")
        if self.triangle is not None or self.triangle_name:
            kind = "metric loss"
            if self.triangle != 1 or self.triangle_name:
                kind = (
                    "symmetric loss that is 0 exactly on equal values and has the "
                    f"{self.triangle_name or short_text(self.triangle or 1)}-triangle inequality"
                )
            losses.append(f"under every {kind}" + " with disc for hdh" * ("hdh" in claim.builtins))
        return losses


@dataclass(frozen=True)
class EveryInstance(Reach):
    """All masses with one denominator and all certain labelings, for one class on a few points.

    `limits_sources` says that the claim is about any number of sources, and this is one of them.
    """

    hypotheses: HypothesisClass
    members: int
    points: int
    denominator: int
    domains: int
    instances: int
    loss: Loss
    labels: Sequence[Fraction]
    limits_sources: bool
    reads_distances: bool

    def phrase(self, claim: Outline, verdict: Verdict) -> str:
        kind = repr(self.hypotheses) if self.hypotheses.options() else self.hypotheses.name
        if self.hypotheses.columns is not None:
            kind = f"table of {counted(self.members, 'row')}"
        sources = f"only with {counted(self.domains - 1, 'source')}, " * self.limits_sources
        line = ", one apart on a line," * (self.reads_distances and self.points > 1)
        labelings = "0/1 labelings"
        if self.loss.label_set.is_real:
            labelings = f"labelings with values in {{{listed_text(self.labels)}}}"
        elif self.loss.label_set.is_multiclass:
            labelings = f"noiseless labelings with {len(self.labels):,} labels"
        return (
            f"{sources.removeprefix('only ') if verdict == Verdict.REFUTED else sources}"
            f"on {counted(self.points, 'point')}{line} with class {kind} and {self.loss} loss, "
            f"{'somewhere among' if verdict == Verdict.REFUTED else 'over'} all masses in "
            f"multiples of 1/{self.denominator} and all {labelings} of "
            f"{counted(self.domains, 'domain')} ({rough(self.instances)} instances)"
        )


class Listed(NamedTuple):
    """Every case with 0/1 labels, these points and denominator, and at most `members` if given."""

    points: int
    denominator: int
    members: int | None = None

    def __str__(self) -> str:
        few = "" if self.members is None else f", up to {self.members} hypotheses"
        masses = f" (masses in multiples of 1/{self.denominator}{few})" if self.points > 1 else ""
        return counted(self.points, "point") + masses


class Climbed(NamedTuple):
    """What a search went through: cases `scored` in floats, of which some were `checked` exactly.

    `sources` lists the numbers of sources that it tried, if the claim leaves that open.
    """

    scored: int
    checked: int
    most_points: int
    most_members: int
    sources: Sequence[int]
    losses: Sequence[Loss]

    def __str__(self) -> str:
        members = f"{self.most_members} hypothes{'is' if self.most_members == 1 else 'es'}"
        sizes = f"up to {counted(self.most_points, 'point')} and {members}"
        if self.sources:
            sizes += f", with {_either(self.sources)} sources"
        counts = sorted(filter(None, (loss.label_set.count for loss in self.losses)))
        losses = [f"zero-one loss with {_either(counts)} labels"] if counts else []
        if others := [loss for loss in self.losses if not loss.is_zero_one]:
            losses.append(f"{_either(others)} loss")
        return (
            f"a search that scored {counted(self.scored, 'case')} in floats and checked "
            f"{self.checked:,} exactly ({sizes}, under {', or '.join(losses)})"
        )


def _either(options: Sequence[object]) -> str:
    *others, last = map(str, options)
    return f"{', '.join(others)} or {last}" if others else last


@dataclass(frozen=True)
class TriedCases(Reach):
    """Cases that hold no counterexample: some listed in full, and those of a search.

    At `settled` of the constants' `settings` there is none at all.
    """

    listed: Sequence[Listed]
    climbed: Climbed
    is_vacuous: bool = False
    """Whether none of them met the premises."""
    settled: int = 0
    settings: int = 1
    is_exhaustive = False

    def phrase(self, claim: Outline, verdict: Verdict) -> str:
        sizes = " or ".join(map(str, self.listed))
        parts = [f"no counterexample in any case with binary labels on {sizes}"] if sizes else []
        if self.climbed.losses:
            parts.append(f"{'none' if parts else 'no counterexample'} found by {self.climbed}")
        text = ", and ".join(parts) or "no case was tried"
        if self.settled:
            text += f"; none at all at {self.settled:,} of the {self.settings:,} settings"
        return text + "; none of them met the premises" * self.is_vacuous
