"""Looking for a counterexample among small cases, for claims that cannot be decided."""

import random
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import combinations, pairwise, permutations, product
from typing import Any

from daexact._budget import OutOfTime, checkpoint
from daexact._exact.constraints import Rational
from daexact._exact.counting import vector_count
from daexact._language import core
from daexact._language.claim import Claim, Setting
from daexact._language.core import Bind, Const, Op, Sort
from daexact._language.universe import Universe
from daexact._model.loss import ZERO_ONE
from daexact._verdicts.reach import Listed, TriedCases
from daexact._verdicts.verdict import Verdict
from daexact.certificates.conjecture import Conjecture
from daexact.classes import Table
from daexact.errors import InvalidInput
from daexact.prover.shrink import distributions
from daexact.prover.small_cases import Rows, SmallCase

_LISTED_CASES, _DRAWS = 3_000, 2_000
_MOST_POINTS, _MOST_ROWS = 6, 8
_DENOMINATORS = (1, 2, 2, 3, 3, 4, 4, 5, 6, 8, 10, 20, 100)
_BINDINGS = 600
_SWEPT_ROWS = {2: 4, 3: 4, 4: 3}  # By the number of points.
_SWEPT_DENOMINATORS = (12, 6, 4, 2)
_SWEPT_INSTANCES = 2_000_000
_METRIC = ("dist", "transport")


class Hunt:
    """Looks for a case with a wanted verdict, and keeps the first case seen with each verdict.

    Each case is tried at every setting. The cases, and their order, are always the same. For a
    claim that needs values or samples, only the leads are tried.
    """

    def __init__(self, conjecture: Conjecture) -> None:
        self.conjecture, claim = conjecture, conjecture.claim
        self._claim_at = cache(lambda position: claim.at(conjecture.settings[position]))
        self._positions = range(len(conjecture.settings))
        self.seen: dict[Verdict | None, tuple[int, SmallCase]] = {}
        """For each verdict, the position of a setting and a case that give it."""
        self._domains = claim.domain_count
        self.labelled = _labelled(claim)
        self._losses = conjecture.theory.other_losses()
        self._is_binary = "binary" in claim.uses
        self._can_draw = not claim.is_sampled and all(
            name in claim.constants and over not in (core.X, core.H)
            for name, over in claim.unknowns.items()
        )
        self.can_list = self._can_draw and _is_listable(conjecture)
        variables = len(claim.free) + _loop_depth(claim)
        affordable = (n for n in range(_MOST_ROWS, 2, -1) if n**variables <= _BINDINGS)
        self.most_rows = next(affordable, 2)
        self._listed: list[Listed] = []
        self._drawn = 0

    def run(
        self, wanted: Verdict, draws: int | None = None, leads: Iterable[SmallCase] | None = None
    ) -> tuple[int, SmallCase] | None:
        """`leads` are promising cases, which under zero-one loss replace the list on two points."""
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
        sizes = (1, 2) if leads is None or self._losses else (1,)
        for points in sizes if self.can_list else ():
            denominator = points
            classes = 2**2**points - 1
            masses = vector_count(denominator, points) ** self._domains
            if classes * masses * 2 ** (points * len(self.labelled)) > _LISTED_CASES:
                break
            yield from self._every(points, denominator)
            if None not in self.seen:  # No case was too much for the evaluator.
                self._listed = [Listed(points, denominator)]
        yield from leads or ()
        generator = random.Random(0)
        for index in range(draws if self._can_draw else 0):
            yield self._draw(generator, 1 + index * _MOST_POINTS // draws)
            self._drawn = index + 1

    def _every(self, points: int, denominator: int) -> Iterator[SmallCase]:
        functions = list(product((0, 1), repeat=points))
        sizes = range(1, len(functions) + 1)
        for rows in (rows for size in sizes for rows in combinations(functions, size)):
            for masses in product(distributions(points, denominator), repeat=self._domains):
                for chosen in product(functions, repeat=len(self.labelled)):
                    small = SmallCase(masses, self._labels(chosen, points), rows)
                    if small[:3] <= small.on(range(points)[::-1])[:3]:  # Skip mirror images.
                        yield small

    def _labels(self, chosen: Sequence[tuple[Rational, ...]], points: int) -> Rows:
        given = dict(zip(self.labelled, chosen, strict=True))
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
            for _ in self.labelled
        ]
        masses = [distribution() for _ in range(self._domains)]
        if generator.random() < 0.3:
            labels = labels[:1] * len(labels)
        if generator.random() < 0.15:
            masses = masses[:1] * len(masses)
        return SmallCase(tuple(masses), self._labels(labels, points), tuple(rows), loss)


def _is_listable(conjecture: Conjecture) -> bool:
    """Say whether masses, labels and a class are all that there is to choose in a case."""
    claim = conjecture.claim
    has_one_k = conjecture.sources is not None or not claim.is_about_any_sources
    stated = replace(claim.universe, sources=None, labels=None, has_triangle=False)
    has_two_labels = claim.universe.is_binary or not conjecture.theory.is_binary
    return has_one_k and has_two_labels and stated == Universe() and claim.uses.isdisjoint(_METRIC)


def _labelled(claim: Claim) -> list[int]:
    """Return the domains whose labels a claim may read."""
    parts = core.walk(*claim.expressions)
    indices = {p.args[0] for p in parts if isinstance(p, Op) and p.name == "labeling"}
    is_any = not all(isinstance(index, Const) for index in indices) or "Y" in claim.uses
    return [k for k in range(claim.domain_count) if is_any or core.const(k) in indices]


def _loop_depth(claim: Claim) -> int:
    loops = (part for part in core.walk(*claim.expressions) if isinstance(part, Bind))
    bound = ({*loop.variables, *loop.free} for loop in loops)
    return max((sum(v.sort is Sort.MEMBER and v.level > 0 for v in b) for b in bound), default=0)


class Sweep:
    """Yields the cases that `search` finds to refute the claim or to leave it undefined."""

    def __init__(self, hunt: Hunt) -> None:
        self._hunt, self._claim = hunt, hunt.conjecture.claim
        self.finished: list[Listed] = []
        self.applies = False
        """Whether some case is known to meet the premises."""

    def __iter__(self) -> Iterator[SmallCase]:
        if not (self._hunt.can_list and self._hunt.conjecture.theory.is_binary):
            return
        with suppress(InvalidInput):  # It is too large, or has a form that `search` lacks.
            for points, most in _SWEPT_ROWS.items():
                if (denominator := self._denominator(points)) is None:
                    return
                most = min(most, self._hunt.most_rows)
                for rows, setting in product(
                    _classes(points, most), self._hunt.conjecture.settings
                ):
                    checkpoint()
                    yield from self._search(rows, denominator, setting)
                self.finished.append(
                    Listed(points, denominator, most if most < 2**points else None)
                )

    def _denominator(self, points: int) -> int | None:
        labelings = 2 ** (points * len(self._hunt.labelled))
        for each in _SWEPT_DENOMINATORS:
            masses = vector_count(each, points) ** self._claim.domain_count
            if masses * labelings <= _SWEPT_INSTANCES:
                return each
        return None

    def _search(self, rows: Rows, denominator: int, setting: Setting) -> Iterator[SmallCase]:
        from daexact._search import searched

        scope: dict[str, Any] = {"points": len(rows[0]), "denominator": denominator, "workers": 1}
        found = searched(self._claim, Table(rows), settings=[setting], **scope)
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
