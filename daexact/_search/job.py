"""Running one search: its settings in turn, its tiles on threads or a cluster, and its result."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from contextlib import closing, nullcontext
from fractions import Fraction
from functools import partial

from daexact import limits
from daexact._budget import progress
from daexact._check.check import exhibited
from daexact._check.result import Check
from daexact._exact.rationals import to_count
from daexact._jit import core_count, map_in_order
from daexact._language.claim import Claim, Setting
from daexact._language.outline import outline
from daexact._language.primitives import WELL_LABELLED
from daexact._language.settings import read_claim, settled
from daexact._search.cluster import cluster_at
from daexact._search.compiler import Severity
from daexact._search.result import Finished, Search, SearchInterrupted
from daexact._search.routes import TiledRoute, TileWorst, Workload, grid_steps, route_for, worst_in
from daexact._search.space import SearchSpace, space_for
from daexact._search.states import InstanceGrid, distributions_before
from daexact._search.symmetry import visible_states
from daexact._verdicts.scope import Scope
from daexact._verdicts.verdict import Verdict
from daexact.classes import HypothesisClass
from daexact.errors import InvalidInput
from daexact.limits import rough

_CERTAIN = frozenset({"known", "certain"})
"""What is true of every instance, whatever its labels and its loss."""


def search(
    claim: str,
    hypotheses: HypothesisClass | str,
    *,
    points: int,
    denominator: int,
    constants: Mapping[str, object] | None = None,
    sources: int | None = None,
    labels: object = None,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Search:
    """Check a claim for all masses in multiples of 1/denominator, and all noiseless labelings.

    The points are 0, …, points - 1 on a line, and `sources` is by default the fewest that the claim
    needs. The loss is zero-one with two labels, unless the claim has a `setting`. Then `labels` may
    give their number or, under a real-valued loss, their values.

    The work runs on `workers` threads, by default one for each core, or on the Dask cluster at
    `scheduler`; the result is the same. Ctrl-C raises `SearchInterrupted`, a `KeyboardInterrupt`
    that holds what was finished.

    >>> result = search("hdh <= tv", "thresholds", points=3, denominator=4)
    >>> result.verdict, result.instances
    ('holds', 14400)
    """
    parsed, settings = read_claim(claim, constants)
    return searched(
        parsed,
        hypotheses,
        points=points,
        denominator=denominator,
        settings=settings,
        sources=sources,
        labels=labels,
        workers=workers,
        scheduler=scheduler,
    )


def searched(
    claim: Claim,
    hypotheses: HypothesisClass | str,
    *,
    points: int,
    denominator: int,
    settings: Sequence[Setting] = ({},),
    sources: int | None = None,
    labels: object = None,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Search:
    """Search a claim that has been parsed, at each of these settings."""
    if workers is not None:
        if scheduler is not None:
            raise InvalidInput("workers and scheduler are both given; keep one of them.")
        workers = to_count(workers, "workers", least=1)
        limits.SEARCH_WORKERS.enforce(workers, "workers")
    if claim.is_sampled:
        raise InvalidInput(
            "The claim speaks of samples or their sizes, which a search does not cover. "
            "Check it on a case, with --n."
        )
    if missing := [name for name in claim.unknowns if name not in settings[0]]:
        raise InvalidInput(
            f"The claim declares {', '.join(missing)}, and a search needs a value for each. Give "
            f"--set {missing[0]}=VALUE. `prove` needs none."
        )
    space = space_for(
        claim,
        settings[0],
        hypotheses,
        points=points,
        denominator=denominator,
        sources=sources,
        labels=labels,
    )
    limit = limits.SEARCH_STEPS if scheduler is None else limits.CLUSTER_STEPS
    job = _Job(claim, settings, space, limit)
    try:
        first = job.route_at(settings[0])  # This refuses a hopeless scope before any connection.
        place = nullcontext((None, core_count())) if scheduler is None else cluster_at(scheduler)
        with place as (executor, threads):
            job.run(first, executor, workers or threads)
    except KeyboardInterrupt:
        raise SearchInterrupted(job.unfinished()) from None
    return job.result()


class _Job:
    """One search, and how far it has come."""

    def __init__(
        self, claim: Claim, settings: Sequence[Setting], space: SearchSpace, limit: limits.Limit
    ) -> None:
        self.claim, self.settings, self.space, self.limit = claim, settings, space, limit
        self.simplified = claim.given(WELL_LABELLED if space.is_binary else _CERTAIN)
        self.grid = InstanceGrid(visible_states(self.simplified, space))
        self.scope = Scope(outline(claim), space.reach(claim), settings)
        self.size = f"{rough(space.instances)} instances"
        self.severity = Severity.INAPPLICABLE
        self.witness: tuple[Setting, TileWorst] | None = None
        self.done = (0, 0)
        """How many settings are finished, and how many rows of the next."""

    def route_at(self, setting: Setting) -> TiledRoute:
        """Prepare one setting, unless the search would take too long if all were like it."""
        subject, count = f"A search of {self.size}", len(self.settings)
        self.limit.enforce(grid_steps(self.grid)[1] * count, subject, limits.SMALLER_SCOPE)
        limits.SEARCH_MEMBERS.enforce(self.space.first.family.size(), subject, limits.SMALLER_CLASS)
        claim = settled(self.simplified, setting, self.space.first)
        route = route_for(Workload(claim, self.space, self.grid))
        self.limit.enforce(route.steps * count, subject, limits.SMALLER_SCOPE)
        return route

    def run(self, first: TiledRoute, executor: Executor | None, workers: int) -> None:
        total = len(self.settings) * self.grid.rows * self.grid.lanes
        with progress(f"Searching {self.size}", total) as advance:
            for number, setting in enumerate(self.settings):
                route = self.route_at(setting) if number else first
                found = map_in_order(
                    route.worst_in if executor is None else partial(worst_in, route.work),
                    route.tiles(is_local=executor is None),
                    workers=workers if executor or route.is_worth_threads else 1,
                    executor=executor,
                )
                with closing(found):  # type: ignore[type-var]
                    for worst in found:
                        if worst.severity > self.severity:
                            self.witness, self.severity = (setting, worst), worst.severity
                        if self.severity == Severity.REFUTED:
                            return
                        if worst.tile.lanes.stop == self.grid.lanes:
                            self.done = (number, worst.tile.rows.stop)
                        advance(len(worst.tile.rows) * len(worst.tile.lanes))

    def result(self) -> Search:
        verdict = Verdict[self.severity.name]
        check = self._confirmed(verdict) if self.severity > Severity.HOLDS else None
        verdict = verdict if check is None else check.verdict
        return Search(verdict, self.scope, self.space.instances, check=check)

    def unfinished(self) -> Search:
        space, grid, (number, rows) = self.space, self.grid, self.done
        covered, masses = space.distributions, None
        if rows < grid.rows:
            weights = grid.instance(rows, 0)[grid.leader][0] if rows else [1]
            if covered := distributions_before(weights):
                masses = [Fraction(weight, space.denominator) for weight in weights]
        instances = space.instances // space.distributions * covered
        finished = Finished(
            self.settings[:number], self.settings[number], instances, grid.leader, masses
        )
        check = self._confirmed(Verdict.UNKNOWN) if self.severity == Severity.UNKNOWN else None
        return Search(Verdict.UNKNOWN, self.scope, space.instances, finished, check=check)

    def _confirmed(self, verdict: Verdict) -> Check | None:
        """Have the evaluator judge the instance that was found.

        Either side may fail to order two irrationals that the other orders, or never had to.
        """
        assert self.witness is not None
        setting, worst = self.witness
        case = self.space.case(self.grid.instance(worst.row, worst.lane))
        check = exhibited(case, self.claim, setting, verdict)
        if check.verdict == verdict:
            return check
        if check.verdict in (Verdict.REFUTED, Verdict.UNKNOWN):
            return exhibited(case, self.claim, setting, check.verdict)
        if verdict == Verdict.REFUTED:
            raise AssertionError(f"search finds {verdict}, but check {check.verdict}, on {case!r}")
        return None
