"""Searching every distribution with one denominator, and every labeling."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Executor
from contextlib import closing, nullcontext
from dataclasses import replace
from fractions import Fraction
from functools import partial

from daexact import limits
from daexact._budget import progress
from daexact._claims import tree
from daexact._claims.checking import Check, check_case
from daexact._claims.outline import outline
from daexact._claims.parser import parse
from daexact._claims.settings import Setting, settings, with_setting
from daexact._exact.points import Points
from daexact._exact.rationals import fraction_text, to_count
from daexact._jit import core_count, map_in_order
from daexact._model.case import Case, StoredClaim, as_class
from daexact._model.distribution import Distribution
from daexact._search.cluster import cluster_at
from daexact._search.compiler import Status
from daexact._search.kernel import sweep_block
from daexact._search.plan import Layout, Plan, Tile, Workload, Worst, plan_for, worst_in
from daexact._search.result import Finished, Search, SearchInterrupted
from daexact._search.states import distribution_count
from daexact._verdicts.reach import EveryInstance
from daexact._verdicts.scope import Scope
from daexact._verdicts.verdict import Verdict
from daexact.classes import HypothesisClass
from daexact.errors import InvalidInput
from daexact.limits import rough

_STEPS_PER_INTERPRETED_STEP = 10_000
_STEPS_WORTH_THREADS = 2 * 10**8


def search(
    claim: str,
    hypotheses: HypothesisClass | str,
    *,
    points: int,
    denominator: int,
    constants: Mapping[str, object] | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Search:
    """Check a claim for all masses in multiples of 1/denominator, and all 0/1 labelings.

    The points are 0, …, points - 1 and the loss is zero-one. The work runs on `workers` threads,
    by default one for each core, or on the Dask cluster at `scheduler`; the result is the same.
    Ctrl-C raises `SearchInterrupted`, a `KeyboardInterrupt` that holds what was finished.

    >>> result = search("hdh <= tv", "thresholds", points=3, denominator=4)
    >>> result.verdict, result.instances
    ('holds', 14400)
    """
    if workers is not None:
        if scheduler is not None:
            raise InvalidInput("workers and scheduler are both given; keep one of them.")
        workers = to_count(workers, "workers", least=1)
        limits.SEARCH_WORKERS.enforce(workers, "workers")
    job = _Job(claim, hypotheses, points, denominator, constants)
    try:
        job.require_affordable(on_cluster=scheduler is not None)
        place = nullcontext((None, core_count())) if scheduler is None else cluster_at(scheduler)
        with place as (executor, threads):
            job.run(executor, workers or threads)
    except KeyboardInterrupt:
        raise SearchInterrupted(job.unfinished()) from None
    return job.result()


class _Job:
    """One search, and how far it has come."""

    def __init__(
        self,
        text: str,
        hypotheses: object,
        points: object,
        denominator: object,
        constants: Mapping[str, object] | None,
    ) -> None:
        self.settings = settings(constants)
        self.claim = parse(text, self.settings[0])
        if self.claim.is_sampled:
            raise InvalidInput(
                "The claim speaks of samples or their sizes, which a search does not cover. "
                "Check it on a case, with --n."
            )
        self.hypotheses = as_class(hypotheses)
        size = to_count(points, "points", least=1)
        mass = to_count(denominator, "denominator", least=1)
        limits.SEARCH_POINTS.enforce(size, "The search")
        limits.SEARCH_DENOMINATOR.enforce(mass, "The search", limits.SMALLER_SCOPE)
        self.points = Points.numbered(size)
        self.family = self.hypotheses.on(self.points)
        if not self.family.is_binary:
            raise InvalidInput("A search uses zero-one loss, so the table's rows must be 0 or 1.")
        self.layout = Layout(self.claim, size, mass)
        self.status = Status.INAPPLICABLE
        self.witness: tuple[Setting, Worst] | None = None
        self.done = (0, 0)
        """How many settings are finished, and how many rows of the next."""

    def require_affordable(self, *, on_cluster: bool) -> None:
        limit = limits.CLUSTER_STEPS if on_cluster else limits.SEARCH_STEPS
        subject = f"A search of {rough(self.layout.instances)} instances"
        limit.enforce(self.layout.steps()[1] * len(self.settings), subject, limits.SMALLER_SCOPE)
        limits.SEARCH_MEMBERS.enforce(self.family.size(), subject, limits.SMALLER_CLASS)
        members = (member.values.numerators.tolist() for member in self.family.members())
        masks = tuple(sum(bit << x for x, bit in enumerate(member)) for member in members)
        needs_vc = any(isinstance(node, tree.VcDimension) for node in tree.walk(self.claim))
        vc = len(self.family.shattered()) if needs_vc else 0
        self.scope = Workload(self.claim, masks, vc, len(self.points), self.layout.denominator)
        limit.enforce(
            self._plan(self.settings[-1]).steps * len(self.settings), subject, limits.SMALLER_SCOPE
        )

    def run(self, executor: Executor | None, workers: int) -> None:
        total = len(self.settings) * self.layout.rows * self.layout.lanes
        with progress(f"Searching {rough(self.layout.instances)} instances", total) as advance:
            for number, setting in enumerate(self.settings):
                plan = self._plan(setting)
                threads = workers if executor or plan.steps > _STEPS_WORTH_THREADS else 1
                run: Callable[[Tile], Worst] = plan.worst_in
                if executor is not None:
                    run = partial(worst_in, plan.scope)
                tiles = _tiles(plan, is_local=executor is None)
                found = map_in_order(run, tiles, workers=threads, executor=executor)
                with closing(found):  # type: ignore[type-var]
                    for worst in found:
                        if worst.status > self.status:
                            self.witness, self.status = (setting, worst), worst.status
                        if self.status == Status.REFUTED:
                            return
                        if worst.tile.lanes.stop == self.layout.lanes:
                            self.done = (number, worst.tile.rows.stop)
                        advance(len(worst.tile.rows) * len(worst.tile.lanes))

    def result(self) -> Search:
        verdict = Verdict(self.status.name.lower())
        check = self._confirmed(verdict) if self.status > Status.HOLDS else None
        verdict = verdict if check is None else check.verdict
        return Search(verdict, self._coverage(), self.layout.instances, check=check)

    def unfinished(self) -> Search:
        layout, (number, rows) = self.layout, self.done
        covered, every = layout.covered(rows), distribution_count(layout.points, layout.denominator)
        masses = None
        if 0 < covered < every:
            weights = layout.instance(rows, 0)[layout.leader][0]
            masses = [Fraction(weight, layout.denominator) for weight in weights]
        instances = layout.instances // every * covered
        finished = Finished(
            self.settings[:number], self.settings[number], instances, layout.leader, masses
        )
        check = self._confirmed(Verdict.UNKNOWN) if self.status == Status.UNKNOWN else None
        return Search(Verdict.UNKNOWN, self._coverage(), layout.instances, finished, check=check)

    def _plan(self, setting: Setting) -> Plan:
        return plan_for(replace(self.scope, claim=with_setting(self.claim, setting)))

    def _confirmed(self, verdict: Verdict) -> Check:
        """Have the evaluator judge the instance that was found, from the claim's own text."""
        assert self.witness is not None
        setting, worst = self.witness
        target, *sources = (
            Distribution(self.points, weights=weights, labels=labels)
            for weights, labels in self.layout.instance(worst.row, worst.lane)
        )
        values = [f"{name} = {fraction_text(value)}\n" for name, value in setting.items()]
        stored = StoredClaim("".join(values) + self.claim.text, str(verdict))
        case = Case(target=target, sources=sources, hypotheses=self.hypotheses, claims=[stored])
        check = check_case(self.claim.text, case, constants=setting)
        # The evaluator may fail to order two irrationals that the enclosures never had to.
        if check.verdict not in (verdict, Verdict.UNKNOWN):
            raise AssertionError(f"search finds {verdict}, but check {check.verdict}, on {case!r}")
        return check

    def _coverage(self) -> Scope:
        reach = EveryInstance(
            self.hypotheses,
            self.family.size(),
            len(self.points),
            self.layout.denominator,
            len(self.layout.states),
            self.layout.instances,
        )
        return Scope(outline(self.claim), reach, self.settings)


def _tiles(plan: Plan, *, is_local: bool) -> Iterator[Tile]:
    """Yield the tiles, marked for the kernel once broadcasting has cost what loading it would."""
    may_compile = plan.program.cross_size > 0 and plan.steps > _STEPS_WORTH_THREADS
    compiled = False
    for tile in plan.tiles():
        if may_compile and not compiled:
            # A thin tile counts for more than its area, or very many of them would never add up.
            steps = max(len(tile.rows) * len(tile.lanes) * plan.cross_bytes, _STEPS_WORTH_THREADS)
            compiled = sweep_block.pays_off(steps // _STEPS_PER_INTERPRETED_STEP)
            if compiled and is_local:
                plan.program.load_kernel()
        yield tile._replace(compiled=compiled)
