"""Finding a small case on which a bound is attained."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction

from daexact._claims import tree
from daexact._claims.parser import parse
from daexact._claims.settings import settings, with_setting
from daexact._claims.verdict import Verdict
from daexact._model.case import Case
from daexact.prover.clock import Clock, OutOfTime
from daexact.prover.examples import simplest
from daexact.prover.hunting import Hunt
from daexact.prover.proving import require_population
from daexact.prover.settling import attempt
from daexact.prover.shrinking import shrunk
from daexact.prover.sketches import Sketch, gives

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
    clock = Clock(_SECONDS)
    middle = len(combinations) // 2  # The ends of a grid of weights tend to be degenerate.
    for premises in ([*steps, is_positive], steps):
        for setting in combinations[middle:] + combinations[:middle]:
            # Where the bound is true, denying `<` is enough, and needs fewer witnesses than `!=`.
            denials = (tree.Require(tree.Comparison(r, low, high)) for r in ("<", "!="))
            below, apart = (
                with_setting(replace(parsed, statements=(*premises, d)), setting) for d in denials
            )
            try:
                if (sketch := _attaining(below, apart, clock)) is not None:
                    return sketch.with_domains(parsed.domain_count).case()
            except OutOfTime:
                return None
    return None


def _attaining(below: tree.Claim, apart: tree.Claim, clock: Clock) -> Sketch | None:
    serves = gives(apart, Verdict.REFUTED, clock)
    for claim in (below, apart):
        clock.watch()
        found = attempt(claim, None, clock)
        if example := simplest(found.false, claim.domain_count, serves, clock.share(0.05)):
            return example.sketch
        if not found.false:
            break
    if found.reason and (hit := Hunt(apart, [{}], None).run(Verdict.REFUTED, clock, _DRAWS)):
        return shrunk(hit[1], serves, clock, merge_points=True)
    return None
