"""Looking for a counterexample among small cases, for claims that cannot be decided."""

import random
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import combinations, pairwise, permutations, product
from math import comb
from typing import Any

from daexact._budget import OutOfTime, checkpoint
from daexact._claims import tree
from daexact._claims.builtins import written_out
from daexact._claims.settings import Setting, with_setting
from daexact._exact.constraints import Rational
from daexact._model.loss import ZERO_ONE
from daexact._verdicts.reach import Listed, TriedCases
from daexact._verdicts.verdict import Verdict
from daexact.certificates.theories import Theory
from daexact.classes import Table
from daexact.errors import TooLarge
from daexact.prover.shrink import distributions
from daexact.prover.small_cases import Rows, SmallCase

_LISTED_CASES, _DRAWS = 3_000, 2_000
_MOST_POINTS, _MOST_ROWS = 6, 8
_DENOMINATORS = (1, 2, 2, 3, 3, 4, 4, 5, 6, 8, 10, 20, 100)
_BINDINGS = 600
_SWEPT_ROWS = {2: 4, 3: 4, 4: 3}  # By the number of points.
_SWEPT_DENOMINATORS = (12, 6, 4, 2)
_SWEPT_INSTANCES = 2_000_000


class Hunt:
    """Looks for a case with a wanted verdict, and keeps the first case seen with each verdict.

    Each case is tried at every setting. The cases, and their order, are always the same.
    """

    def __init__(self, claim: tree.Claim, combinations: Sequence[Setting], theory: Theory) -> None:
        self._claim_at = cache(lambda position: with_setting(claim, combinations[position]))
        self._positions = range(len(combinations))
        self.seen: dict[Verdict | None, tuple[int, SmallCase]] = {}
        """For each verdict, the position of a setting and a case that give it."""
        nodes = list(tree.walk(written_out(claim)))
        self._domains = claim.domain_count
        self._labelled = sorted({n.domain for n in nodes if isinstance(n, tree.Labeling)})
        self._losses = theory.other_losses()
        self._is_binary = any(getattr(n, "name", "") == "dh" for n in tree.walk(claim))
        variables = len(claim.free) + _loop_depth(claim)
        affordable = (n for n in range(_MOST_ROWS, 2, -1) if n**variables <= _BINDINGS)
        self.most_rows = next(affordable, 2)
        self._listed: list[Listed] = []
        self._drawn = 0

    def run(
        self, wanted: Verdict, draws: int | None = None, leads: Iterable[SmallCase] | None = None
    ) -> tuple[int, SmallCase] | None:
        """`leads` are promising cases, which are tried in place of the list on two points."""
        try:
            for small in self._cases(draws or _DRAWS, leads):
                for position in self._positions:
                    checkpoint()
                    verdict = small.verdict(self._claim_at(position))
                    self.seen.setdefault(verdict, (position, small))
                    if wanted in self.seen:
                        return self.seen[wanted]
        except OutOfTime:
            pass
        return None

    @property
    def fewest(self) -> int:
        """A number of points below which every case has been tried."""
        return 2 if self._listed and not self._losses else 1

    def tried(self, by_leads: Sequence[Listed]) -> TriedCases:
        listed, has_others = by_leads or self._listed, bool(self._losses)
        return TriedCases(listed, self._drawn, _MOST_POINTS, self.most_rows, has_others)

    def _cases(self, draws: int, leads: Iterable[SmallCase] | None) -> Iterator[SmallCase]:
        for points in (1, 2) if leads is None else (1,):
            denominator = points
            classes = 2**2**points - 1
            masses = comb(denominator + points - 1, denominator) ** self._domains
            if classes * masses * 2 ** (points * len(self._labelled)) > _LISTED_CASES:
                break
            yield from self._every(points, denominator)
            if None not in self.seen:  # No case was too much for the evaluator.
                self._listed = [Listed(points, denominator)]
        yield from leads or ()
        generator = random.Random(0)
        for index in range(draws):
            yield self._draw(generator, 1 + index * _MOST_POINTS // draws)
            self._drawn = index + 1

    def _every(self, points: int, denominator: int) -> Iterator[SmallCase]:
        functions = list(product((0, 1), repeat=points))
        sizes = range(1, len(functions) + 1)
        for rows in (rows for size in sizes for rows in combinations(functions, size)):
            for masses in product(distributions(points, denominator), repeat=self._domains):
                for chosen in product(functions, repeat=len(self._labelled)):
                    small = SmallCase(masses, self._labels(chosen, points), rows)
                    if small[:3] <= small.on(range(points)[::-1])[:3]:  # Skip mirror images.
                        yield small

    def _labels(self, chosen: Sequence[tuple[Rational, ...]], points: int) -> Rows:
        given = dict(zip(self._labelled, chosen, strict=True))
        return tuple(given.get(k, (0,) * points) for k in range(self._domains))

    def _draw(self, generator: random.Random, most_points: int) -> SmallCase:
        """Equal masses, equal labels and labels in H are likely, since premises ask for them."""
        loss = generator.choice([ZERO_ONE, *self._losses])
        points = generator.randint(1 if self._losses else 2, max(2, most_points))
        top = 1 if loss.is_zero_one else generator.choice((2, 3, 4, 6))

        # Such a loss has no bound, but small values are easier to read, so they come first.
        is_wide = top > 1 and most_points > 3 and not self._is_binary and generator.random() < 0.3

        def function(top: int) -> tuple[int, ...]:
            return tuple(
                generator.randint(0, top) * (1000 if is_wide else 1) for _ in range(points)
            )

        def distribution() -> tuple[Fraction, ...]:
            total = generator.choice(_DENOMINATORS)
            cuts = sorted(generator.randint(0, total) for _ in range(points - 1))
            return tuple(Fraction(b - a, total) for a, b in pairwise((0, *cuts, total)))

        size = min(generator.randint(1, self.most_rows), generator.randint(2, _MOST_ROWS))
        rows = sorted({function(1 if self._is_binary else top) for _ in range(size)})
        labels = [
            generator.choice(rows) if generator.random() < 0.3 else function(top)
            for _ in self._labelled
        ]
        masses = [distribution() for _ in range(self._domains)]
        if generator.random() < 0.3:
            labels = labels[:1] * len(labels)
        if generator.random() < 0.15:
            masses = masses[:1] * len(masses)
        return SmallCase(tuple(masses), self._labels(labels, points), tuple(rows), loss)


def _loop_depth(node: tree.Node) -> int:
    return len(getattr(node, "variables", ())) + max(map(_loop_depth, node.children()), default=0)


class Sweep:
    """Yields the cases that `search` finds to refute the claim or to leave it undefined."""

    def __init__(self, claim: tree.Claim, combinations: Sequence[Setting], most_rows: int) -> None:
        self._claim, self._combinations = claim, combinations
        self._most_rows = most_rows
        self.finished: list[Listed] = []
        self.applies = False
        """Whether some case is known to meet the premises."""

    def __iter__(self) -> Iterator[SmallCase]:
        with suppress(TooLarge):
            for points, most in _SWEPT_ROWS.items():
                if (denominator := self._denominator(points)) is None:
                    return
                most = min(most, self._most_rows)
                for rows, setting in product(_classes(points, most), self._combinations):
                    checkpoint()
                    yield from self._search(rows, denominator, setting)
                self.finished.append(
                    Listed(points, denominator, most if most < 2**points else None)
                )

    def _denominator(self, points: int) -> int | None:
        nodes = tree.walk(written_out(self._claim))
        labelings = 2 ** (points * len({n for n in nodes if isinstance(n, tree.Labeling)}))
        for each in _SWEPT_DENOMINATORS:
            masses = comb(each + points - 1, each) ** self._claim.domain_count
            if masses * labelings <= _SWEPT_INSTANCES:
                return each
        return None

    def _search(self, rows: Rows, denominator: int, setting: Setting) -> Iterator[SmallCase]:
        from daexact._search import search

        scope: dict[str, Any] = {"points": len(rows[0]), "denominator": denominator, "workers": 1}
        found = search(self._claim.text, Table(rows), constants=setting, **scope)
        self.applies |= found.verdict in (Verdict.HOLDS, Verdict.UNKNOWN)
        if found.check is not None:
            case = found.check.case
            domains = range(len(case.domains))
            masses = tuple(tuple(case.masses(k)) for k in domains)
            yield SmallCase(masses, tuple(tuple(case.labels(k)) for k in domains), rows)


@cache
def _classes(points: int, most_rows: int) -> list[Rows]:
    """List the classes, the small first, and one of any that differ only in the points' order."""
    functions = list(product((0, 1), repeat=points))
    orders = list(permutations(range(points)))
    return [
        rows
        for size in range(1, most_rows + 1)
        for rows in combinations(functions, size)
        if all(list(rows) <= sorted(tuple(row[x] for x in to) for row in rows) for to in orders)
    ]
