"""The exact probability that a claim about samples fails, and the least constant that bounds it."""

from collections.abc import Mapping
from fractions import Fraction

from daexact._claims.evaluator import Evaluator
from daexact._claims.findings import Finding
from daexact._claims.outcomes import outcomes
from daexact._claims.outline import outline
from daexact._claims.parser import parse
from daexact._claims.settings import settings, with_setting
from daexact._exact.rationals import to_fraction
from daexact._model.case import Case, require_case
from daexact._verdicts.reach import OneCase
from daexact._verdicts.scope import AllSamples, Scope
from daexact._verdicts.verdict import Verdict, overall
from daexact.errors import InvalidInput, quoted
from daexact.limits import SAMPLING_WORK
from daexact.sampling.check_result import Drawn, SampledCheck
from daexact.sampling.claims.domains import SampledDomains
from daexact.sampling.claims.judging import Judge
from daexact.sampling.claims.needs import NEVER, NOTHING, Need, NeedWeights
from daexact.sampling.claims.splitting import ReducedClaim
from daexact.sampling.routes.check import ClaimRuns
from daexact.sampling.sizes import require_affordable, sample_sizes


def check_sampled(
    claim: str,
    case: Case,
    *,
    n: object,
    delta: object = None,
    least: str | None = None,
    constants: Mapping[str, object] | None = None,
    each: bool = False,
) -> SampledCheck:
    """Find the exact probability that a claim fails, for some free hypothesis or some tie.

    The claim holds if that is at most `delta`, by default 0, for each setting of `constants`.
    With `least`, find the least value of that constant, 0 or more, for which it does. With
    `each`, the probability is the greatest over the choices of the free hypotheses.
    """
    sizes = sample_sizes(n, len(require_case(case).domains))
    allowed = to_fraction(0 if delta is None else delta, "delta")
    if not 0 <= allowed <= 1:
        raise InvalidInput(f"delta is {quoted(delta)}; it is a probability, so lies in [0, 1].")
    combinations = settings(constants)
    if least is not None and (not isinstance(least, str) or least in combinations[0]):
        raise InvalidInput(f"least is {quoted(least)}; it must name a constant that has no value.")
    parsed = parse(claim, [*combinations[0], *([] if least is None else [least])])
    questions = [ReducedClaim.of(with_setting(parsed, one), least) for one in combinations]
    population = Evaluator(case, None, sizes)
    outcomes(population, parsed)  # Refuses a domain that the case lacks.
    sampled = SampledDomains(parsed, case, sizes)
    runs = ClaimRuns(questions, parsed.free if each else (), population, sampled)
    require_affordable(SAMPLING_WORK, runs.cost, sizes, "The claim")
    found = list(runs.run())

    needs = [run.weights.least(allowed) for run in found]
    verdicts = [_verdict(run.weights, need) for run, need in zip(found, needs, strict=True)]
    verdict = overall(verdicts)
    is_unknown = verdict == Verdict.UNKNOWN
    # With no least constant to report, only the samples that no constant would save count.
    granted = max(needs) if least is not None and verdict == Verdict.HOLDS else None
    failures = [run.weights.failure(granted) for run in found]
    index = max(
        (index for index, own in enumerate(verdicts) if own == verdict or not is_unknown),
        key=lambda index: (needs[index], failures[index], verdicts[index] == verdict),
    )
    setting, question, weights, route = found[index]
    shown = None if is_unknown else NEVER if granted is None else granted
    sample, finding = _witness(question, weights, shown, population, sampled)
    samples = AllSamples(sizes, allowed, each)
    return SampledCheck(
        verdict=verdict,
        coverage=Scope(outline(parsed), OneCase(case), combinations, samples=samples),
        case=case,
        n=sizes,
        delta=allowed,
        each=each,
        failure_probability=max(failures),
        undefined_probability=Fraction(weights.undefined, weights.total),
        name=least,
        least=granted and granted.constant,
        attained=granted and not granted.is_strict,
        setting=combinations[setting],
        choice={variable.name: member for variable, member in question.fixed.items()},
        sample=sample,
        finding=finding,
        route=route,
    )


def _verdict(tally: NeedWeights, need: Need) -> Verdict:
    if need.never:
        return Verdict.REFUTED
    if tally.undefined:
        return Verdict.UNKNOWN
    return Verdict.HOLDS if tally.applies else Verdict.INAPPLICABLE


def _witness(
    question: ReducedClaim,
    weights: NeedWeights,
    need: Need | None,
    population: Evaluator,
    sampled: SampledDomains,
) -> tuple[list[Drawn], Finding | None]:
    """Return a sample with a need, or an undefined one, confirmed by the reference evaluator."""
    if need == NOTHING or (sample := weights.example(need)) is None:
        return [], None
    sample = dict(sorted((sampled.spread(tuple(population.sizes)) | sample).items()))
    judge = Judge(question, population, sampled.as_case(sample))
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
