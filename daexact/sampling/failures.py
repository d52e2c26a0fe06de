"""The exact probability that a claim about samples fails, and the least constant that bounds it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from daexact._budget import counted_off
from daexact._claims.evaluator import Evaluator
from daexact._claims.findings import Finding
from daexact._claims.outcomes import outcomes
from daexact._claims.outline import outline
from daexact._claims.parser import parse
from daexact._claims.settings import Setting, settings, with_setting
from daexact._claims.tree import Claim
from daexact._display.blocks import Block, Paragraph, Sheet
from daexact._display.numbers import number_text, short_text
from daexact._exact.rationals import to_fraction
from daexact._exact.reals import Irrational, Real
from daexact._model.case import Case, require_case
from daexact._verdicts.judgement import Judgement
from daexact._verdicts.reach import OneCase
from daexact._verdicts.scope import AllSamples, Scope
from daexact._verdicts.values import values_text
from daexact._verdicts.verdict import Verdict, overall
from daexact.classes import Hypothesis
from daexact.errors import InvalidInput, Undecided, quoted
from daexact.limits import SAMPLING_WORK
from daexact.sampling.empirical import EmpiricalRisks
from daexact.sampling.erm_claims import ErmClaim
from daexact.sampling.judging import Judge, Sampled, tally_each
from daexact.sampling.needs import NEVER, NOTHING, Need, Question, Sample, Tally
from daexact.sampling.sizes import Sizes, require_affordable, sample_sizes
from daexact.sampling.tabulated import Tabulated

_CHEAP = 50_000_000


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
    failure_probability: Fraction
    """With a least constant, the chance at that value, or just above it if it is not attained."""
    undefined_probability: Fraction = field(repr=False)
    name: str | None = field(repr=False)
    least: Real | None
    attained: bool | None = field(repr=False)
    setting: Setting = field(repr=False)
    sample: Sequence[Drawn] = field(repr=False)
    finding: Finding | None = field(repr=False)

    @property
    def witness(self) -> Mapping[str, Hypothesis]:
        return self.finding.hypotheses if self.finding else {}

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
        elif self.witness:
            yield Paragraph(f"There {'; '.join(f'{k} is {h}' for k, h in self.witness.items())}.")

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
        if self.undefined_probability:
            yield f"It is undefined with probability {number_text(self.undefined_probability)}."


def check_sampled(
    claim: str,
    case: Case,
    *,
    n: object,
    delta: object = None,
    least: str | None = None,
    constants: Mapping[str, object] | None = None,
) -> SampledCheck:
    """Find the exact probability that a claim fails, for some free hypothesis or some tie.

    The claim holds if that is at most `delta`, by default 0, for each setting of `constants`.
    With `least`, find the least value of that constant, 0 or more, for which it does.
    """
    sizes = sample_sizes(n, len(require_case(case).domains))
    allowed = to_fraction(0 if delta is None else delta, "delta")
    if not 0 <= allowed <= 1:
        raise InvalidInput(f"delta is {quoted(delta)}; it is a probability, so lies in [0, 1].")
    combinations = settings(constants)
    if least is not None and (not isinstance(least, str) or least in combinations[0]):
        raise InvalidInput(f"least is {quoted(least)}; it must name a constant that has no value.")
    parsed = parse(claim, [*combinations[0], *([] if least is None else [least])])
    questions = [Question.of(with_setting(parsed, each), least) for each in combinations]
    examiner = Examiner(parsed, case, sizes)
    methods = [Methods(question, examiner) for question in questions]
    require_affordable(
        SAMPLING_WORK, lambda smaller: sum(m.cost(smaller) for m in methods), sizes, "The claim"
    )
    tallies = [
        each.tally()
        for each in (
            counted_off(methods, len(methods), "Trying each constant")
            if len(methods) > 1
            else methods
        )
    ]

    needs = [tally.least(allowed) for tally in tallies]
    verdicts = list(map(_verdict, tallies, needs))
    verdict = overall(verdicts)
    is_found = least is not None and verdict == Verdict.HOLDS
    # With no least constant to report, only the samples that no constant would save count.
    granted = max(needs) if is_found else None
    failures = [tally.failure(granted) for tally in tallies]
    index = max(
        (index for index, each in enumerate(verdicts) if each == verdict),
        key=lambda index: (needs[index], failures[index]),
    )
    tally = tallies[index]
    if verdict == Verdict.UNKNOWN and tally.undefined_at:
        sample, finding = examiner.rechecked(questions[index], tally.undefined_at(), None)
    else:
        shown = NEVER if granted is None else granted
        example = None if shown == NOTHING else tally.example(shown)
        sample, finding = examiner.rechecked(questions[index], example, shown)
    return SampledCheck(
        verdict,
        Scope(outline(parsed), OneCase(case), combinations, samples=AllSamples(sizes, allowed)),
        case,
        sizes,
        allowed,
        max(failures),
        Fraction(tally.undefined, tally.total),
        least,
        granted and granted.constant,
        granted and not granted.is_strict,
        combinations[index],
        sample,
        finding,
    )


def _verdict(tally: Tally, need: Need) -> Verdict:
    if need.never:
        return Verdict.REFUTED
    if tally.undefined:
        return Verdict.UNKNOWN
    return Verdict.HOLDS if tally.applies else Verdict.INAPPLICABLE


class Examiner:
    """What the settings of one claim share: the population's values, and the samples."""

    def __init__(self, claim: Claim, case: Case, sizes: Sizes) -> None:
        self.sizes = sizes
        self.population = Evaluator(case, None, sizes)
        outcomes(self.population, claim)  # Refuses a domain that the case lacks.
        self.sampled = Sampled(claim, case, sizes)
        self.risks = EmpiricalRisks(self.sampled, sizes)

    def rechecked(
        self, question: Question, sample: Sample | None, need: Need | None
    ) -> tuple[list[Drawn], Finding | None]:
        """Confirm by the reference evaluator that a sample has a need, or is undefined if None."""
        if sample is None:
            return [], None
        sampled = self.sampled
        sample = dict(sorted((sampled.spread(self.sizes) | sample).items()))
        judge = Judge(question, self.population, sampled.as_case(sample))
        found = judge.judge()
        outcome = found.undefined if need is None else found.deciding
        assert outcome is not None and need in (None, found.need), "the witness must be one"
        drawn = [
            Drawn(
                domain,
                sampled.case.points.text(int(sampled.cells[domain].points[cell])),
                sampled.cells[domain].labels[cell] if domain in sampled.labelled else None,
                count,
            )
            for domain, draws in sample.items()
            for cell, count in draws
            if count
        ]
        return drawn, Finding.of(judge, outcome)


class Methods:
    """The ways to go through the samples for one question, of which the cheapest is taken."""

    def __init__(self, question: Question, examiner: Examiner) -> None:
        self.question, self.examiner = question, examiner
        self._tabulated = Tabulated(question, examiner.population, examiner.risks)

    def cost(self, sizes: Sizes) -> int:
        return self._cheapest(sizes)[0]

    def tally(self) -> Tally:
        try:
            return self._cheapest(self.examiner.sizes)[1]()
        except Undecided:  # Values from different samples could not be put in order.
            require_affordable(SAMPLING_WORK, self._cost_of_each, self.examiner.sizes, "The claim")
            return self._tally_each()

    def _cheapest(self, sizes: Sizes) -> tuple[int, Callable[[], Tally]]:
        options: list[tuple[int, Callable[[], Tally]]] = []
        if self.examiner.risks.are_sums and self._tabulated.applies:
            options.append((self._tabulated.cost(sizes), self._tabulated.tally))
        is_dear = not options or options[0][0] > _CHEAP
        if is_dear and self._erm:
            options.append((self._erm.cost(sizes), self._erm.tally))
        at_least = max(_CHEAP, self.examiner.sampled.cost(sizes))
        if all(cost > at_least for cost, _ in options):
            options.append((self._cost_of_each(sizes), self._tally_each))
        return min(options, key=lambda option: option[0])

    def _cost_of_each(self, sizes: Sizes) -> int:
        return self.examiner.sampled.cost(sizes, self._cost_of_one)

    def _tally_each(self) -> Tally:
        return tally_each(self.question, self.examiner.population, self.examiner.sampled)

    @cached_property
    def _cost_of_one(self) -> int:
        sampled = self.examiner.sampled
        typical = sampled.as_case(sampled.spread(self.examiner.sizes))
        return Judge(self.question, self.examiner.population, typical).cost()

    @cached_property
    def _erm(self) -> ErmClaim | None:
        return ErmClaim.of(self.question, self.examiner.population)
