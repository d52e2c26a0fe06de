"""Going through a class one member at a time, where its structure gives no shortcut."""

from collections.abc import Callable, Iterator
from itertools import islice

from daexact import limits
from daexact._budget import counted_off
from daexact._exact.vectors import Ints
from daexact._model.case import Case
from daexact.classes import Hypothesis

_POINTS_PER_STEP = 4_000


def steps_for(case: Case, evaluations: int) -> int:
    """Return the steps that evaluating hypotheses takes. One on many points counts as several."""
    is_big = any(domain.masses.numerators.dtype == object for domain in case.domains)
    slowness = 500 if not case.loss.is_rational else 30 if is_big else 1
    return evaluations * (1 + slowness * len(case.points) // _POINTS_PER_STEP)


def require_affordable(case: Case, evaluations: int, subject: str) -> None:
    """Refuse at once to evaluate too many hypotheses."""
    limits.ENUMERATION.enforce(
        steps_for(case, evaluations),
        f"{subject} goes through {limits.rough(evaluations)} choices of hypotheses, and so",
        "Use fewer points or a smaller class.",
    )


def each_member(case: Case, subject: str, *, cost: int = 1) -> Iterator[Hypothesis]:
    """Return every member, for work that evaluates `cost` hypotheses for each."""
    require_affordable(case, case.family.size() * cost, subject)
    return counted_off(case.family.members(), case.family.size(), subject)


def tied_best(case: Case, weights: Ints) -> tuple[int, Callable[[], Iterator[Hypothesis]]]:
    """Count the members with the greatest weight, and give a way to list them without storing."""
    count = sum(1 for _ in islice(case.family.all_best(weights), limits.TIES.most + 1))
    limits.TIES.enforce(count, "Listing the optimal hypotheses", "There may be many more.")
    return count, lambda: case.family.all_best(weights)
