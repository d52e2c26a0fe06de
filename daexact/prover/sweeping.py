"""Searching every class on a few points, for claims that cannot be decided."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import combinations, permutations, product
from math import comb
from typing import Any

from daexact._budget import checkpoint
from daexact._claims import tree
from daexact._claims.builtins import written_out
from daexact._claims.settings import Setting
from daexact._verdicts.verdict import Verdict
from daexact.classes import Table
from daexact.errors import TooLarge
from daexact.prover.sketches import Grid, Sketch

_MOST_ROWS = {2: 4, 3: 4, 4: 3}  # By the number of points.
_DENOMINATORS = (12, 6, 4, 2)
_INSTANCES = 2_000_000


class Sweep:
    """Yields the cases that `search` finds to refute the claim or to leave it undefined."""

    def __init__(self, claim: tree.Claim, combinations: Sequence[Setting], most_rows: int) -> None:
        self._claim, self._combinations = claim, combinations
        self._most_rows = most_rows
        self._finished: list[str] = []
        self.applies = False
        """Whether some case is known to meet the premises."""

    @property
    def covered(self) -> str:
        """Say what has been searched in full, if anything has."""
        sizes = " or ".join(self._finished)
        return sizes and f"any case with binary labels on {sizes}"

    def __iter__(self) -> Iterator[Sketch]:
        with suppress(TooLarge):
            for points, most in _MOST_ROWS.items():
                if (denominator := self._denominator(points)) is None:
                    return
                most = min(most, self._most_rows)
                for rows, setting in product(_classes(points, most), self._combinations):
                    checkpoint()
                    yield from self._search(rows, denominator, setting)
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

    def _search(self, rows: Grid, denominator: int, setting: Setting) -> Iterator[Sketch]:
        from daexact._search import search

        scope: dict[str, Any] = {"points": len(rows[0]), "denominator": denominator, "workers": 1}
        found = search(self._claim.text, Table(rows), constants=setting, **scope)
        self.applies |= found.verdict in (Verdict.HOLDS, Verdict.UNKNOWN)
        if found.check is not None:
            case = found.check.case
            domains = range(len(case.domains))
            masses = tuple(tuple(case.masses(k)) for k in domains)
            yield Sketch(masses, tuple(tuple(case.labels(k)) for k in domains), rows)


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
