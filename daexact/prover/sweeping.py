"""Searching every class on a few points, for claims that cannot be decided."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import combinations, permutations, product
from math import comb
from operator import call
from threading import Event
from typing import Any, TypeVar

from daexact._claims import tree
from daexact._claims.builtins import written_out
from daexact._claims.settings import Setting
from daexact._claims.verdict import Verdict
from daexact._jit import checkpoint, map_in_order
from daexact.classes import Table
from daexact.errors import TooLarge
from daexact.prover.clock import Clock, OutOfTime
from daexact.prover.sketches import Grid, Sketch

_MOST_ROWS = {2: 4, 3: 4, 4: 3}  # By the number of points.
_DENOMINATORS = (12, 6, 4, 2)
_INSTANCES = 2_000_000
_SHARE_OF_TIME = 0.4
T = TypeVar("T")


class Sweep:
    """Yields the cases that `search` finds to refute the claim or to leave it undefined."""

    def __init__(
        self, claim: tree.Claim, combinations: Sequence[Setting], most_rows: int, clock: Clock
    ) -> None:
        self._claim, self._combinations = claim, combinations
        self._most_rows, self._clock = most_rows, clock
        self._finished: list[str] = []
        self.applies = False
        """Whether some case is known to meet the premises."""

    @property
    def covered(self) -> str:
        """Say what has been searched in full, if anything has."""
        sizes = " or ".join(self._finished)
        return sizes and f"any case with binary labels on {sizes}"

    def __iter__(self) -> Iterator[Sketch]:
        clock = self._clock.share(_SHARE_OF_TIME)
        with suppress(OutOfTime, TooLarge):
            for points, most in _MOST_ROWS.items():
                if (denominator := self._denominator(points)) is None:
                    return
                most = min(most, self._most_rows)
                for rows, setting in product(_classes(points, most), self._combinations):
                    clock.watch()
                    yield from self._search(rows, denominator, setting, clock)
                few = f", up to {most} hypotheses" if most < 2**points else ""
                self._finished.append(
                    f"{points} points (masses in multiples of 1/{denominator}{few})"
                )

    def _denominator(self, points: int) -> int | None:
        nodes = tree.walk(written_out(self._claim))
        labelings = 2 ** (points * len({n for n in nodes if isinstance(n, tree.Labeling)}))
        for each in _DENOMINATORS:
            if comb(each + points - 1, each) ** self._claim.domain_count * labelings <= _INSTANCES:
                return each
        return None

    def _search(
        self, rows: Grid, denominator: int, setting: Setting, clock: Clock
    ) -> Iterator[Sketch]:
        from daexact._search import search

        scope: dict[str, Any] = {"points": len(rows[0]), "denominator": denominator, "workers": 1}
        found = _in_time(
            lambda: search(self._claim.text, Table(rows), constants=setting, **scope), clock
        )
        self.applies |= found.verdict in (Verdict.HOLDS, Verdict.UNKNOWN)
        if found.check is not None:
            case = found.check.case
            domains = range(len(case.domains))
            masses = tuple(tuple(case.masses(k)) for k in domains)
            yield Sketch(masses, tuple(tuple(case.labels(k)) for k in domains), rows)


def _in_time(work: Callable[[], T], clock: Clock) -> T:
    """Do work beside a thread that watches the clock, and end it if time runs out."""
    done, results = Event(), list[T]()

    def watch() -> None:
        while not done.wait(0.05):
            checkpoint()
            clock.watch()

    def run() -> None:
        try:
            results.append(work())
        finally:
            done.set()

    list(map_in_order(call, (watch, run), workers=2))
    return results[0]


@cache
def _classes(points: int, most_rows: int) -> list[Grid]:
    """List the classes, the small first, and one of any that differ only in the points' order."""
    functions = list(product((0, 1), repeat=points))
    orders = list(permutations(range(points)))
    return [
        rows
        for size in range(1, most_rows + 1)
        for rows in combinations(functions, size)
        if all(list(rows) <= sorted(tuple(row[x] for x in to) for row in rows) for to in orders)
    ]
