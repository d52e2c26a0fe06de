"""Finding a small case on which a bound is attained."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import product

from daexact._budget import OutOfTime, checkpoint, time_limit
from daexact._claims import tree
from daexact._claims.parser import parse
from daexact._claims.settings import settings, with_setting
from daexact._model.case import Case
from daexact._verdicts.verdict import Verdict
from daexact.certificates.theories import TWO_LABELS
from daexact.prover.counterexamples import Hunt
from daexact.prover.minimise import simplest
from daexact.prover.prove import require_population
from daexact.prover.settle import attempt
from daexact.prover.shrink import shrunk
from daexact.prover.small_cases import SmallCase, gives

_SECONDS = 10
_DRAWS = 200


def equality_case(claim: str, *, constants: Mapping[str, object] | None = None) -> Case | None:
    """Return a small case on which the last inequality is an equality, if possible above 0.

    With a grid of constants this is at one of the settings. None means that there is no such case
    or, for a claim outside the decidable fragment, that none was found.
    """
    combinations = settings(constants)
    parsed = parse(claim, combinations[0])
    require_population(parsed)
    *before, last = parsed.steps
    if not (isinstance(last, tree.Require) and isinstance(last.condition, tree.Comparison)):
        return None
    low, high = last.condition.left, last.condition.right
    if last.condition.relation in (">", ">="):
        low, high = high, low
    steps = [step for step in before if not isinstance(step, tree.Require)]
    is_positive = tree.Assume(tree.Comparison(">", low, tree.Number(Fraction(0))))
    middle = len(combinations) // 2  # The ends of a grid of weights tend to be degenerate.
    trials = product(([*steps, is_positive], steps), combinations[middle:] + combinations[:middle])
    with time_limit(_SECONDS), suppress(OutOfTime):
        for premises, setting in trials:
            # Where the bound is true, denying `<` is enough, and needs fewer witnesses than `!=`.
            denials = (tree.Require(tree.Comparison(r, low, high)) for r in ("<", "!="))
            below, apart = (
                with_setting(replace(parsed, statements=(*premises, d)), setting) for d in denials
            )
            if (small := _attaining(below, apart)) is not None:
                return small.with_domains(parsed.domain_count).case()
    return None


def _attaining(below: tree.Claim, apart: tree.Claim) -> SmallCase | None:
    serves = gives(apart, Verdict.REFUTED)
    for claim in (below, apart):
        checkpoint()
        found = attempt(claim, TWO_LABELS)
        if example := simplest(found.false, claim.domain_count, serves, share=0.05):
            return example.small
        if not found.false:
            break
    if found.obstacle and (hit := Hunt(apart, [{}], TWO_LABELS).run(Verdict.REFUTED, _DRAWS)):
        return shrunk(hit[1], serves, merge_points=True)
    return None
