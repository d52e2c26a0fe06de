"""Trying small cases one by one, for claims that cannot be decided."""

import random
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations, pairwise, product
from math import comb

from daexact._budget import OutOfTime, checkpoint
from daexact._claims import tree
from daexact._claims.builtins import written_out
from daexact._claims.settings import Setting, with_setting
from daexact._display.cases import counted
from daexact._exact.constraints import Rational
from daexact._model.loss import ZERO_ONE, Loss
from daexact._verdicts.verdict import Verdict
from daexact.certificates.rechecking import covers
from daexact.prover.shrinking import distributions
from daexact.prover.sketches import Grid, Sketch

_LISTED_CASES, _DRAWS = 3_000, 2_000
_MOST_POINTS, _MOST_ROWS = 6, 8
_DENOMINATORS = (1, 2, 2, 3, 3, 4, 4, 5, 6, 8, 10, 20, 100)
_GREATEST_POWER = 64
_BINDINGS = 600


class Hunt:
    """Looks for a case with a wanted verdict, and keeps the first case seen with each verdict.

    Each case is tried at every setting. The cases, and their order, are always the same.
    """

    def __init__(
        self, claim: tree.Claim, combinations: Sequence[Setting], beta: Fraction | None
    ) -> None:
        self._claim_at = cache(lambda position: with_setting(claim, combinations[position]))
        self._positions = range(len(combinations))
        self.seen: dict[Verdict | None, tuple[int, Sketch]] = {}
        """For each verdict, the position of a setting and a case that give it."""
        nodes = list(tree.walk(written_out(claim)))
        self._domains = claim.domain_count
        self._labelled = sorted({n.domain for n in nodes if isinstance(n, tree.Labeling)})
        self._losses = [] if beta is None else _power_losses(beta)
        self._is_binary = any(getattr(n, "name", "") == "dh" for n in tree.walk(claim))
        variables = len(claim.free) + _loop_depth(claim)
        affordable = (n for n in range(_MOST_ROWS, 2, -1) if n**variables <= _BINDINGS)
        self.most_rows = next(affordable, 2)
        self._listed, self._drawn = "", 0

    def run(
        self, wanted: Verdict, draws: int | None = None, leads: Iterable[Sketch] | None = None
    ) -> tuple[int, Sketch] | None:
        """`leads` are promising cases, which are tried in place of the list on two points."""
        try:
            for sketch in self._sketches(draws or _DRAWS, leads):
                for position in self._positions:
                    checkpoint()
                    verdict = sketch.verdict(self._claim_at(position))
                    self.seen.setdefault(verdict, (position, sketch))
                    if wanted in self.seen:
                        return self.seen[wanted]
        except OutOfTime:
            pass
        return None

    @property
    def fewest(self) -> int:
        """A number of points below which every case has been tried."""
        return 2 if self._listed and not self._losses else 1

    def scope(self, by_leads: str) -> str:
        """Say what has been tried in full."""
        parts = list(filter(None, [by_leads or self._listed]))
        if self._drawn:
            losses = " and power losses" if self._losses else ""
            parts.append(
                f"{counted(self._drawn, 'random case')} with up to {_MOST_POINTS} points and "
                f"{self.most_rows} hypotheses under zero-one loss{losses}"
            )
        return f"no counterexample in {', nor in '.join(parts)}" if parts else "no case was tried"

    def _sketches(self, draws: int, leads: Iterable[Sketch] | None) -> Iterator[Sketch]:
        lists = [(1, 1, "any case with 1 point and binary labels")]
        if leads is None:
            lists += [(2, 2, "any case with up to 2 points, binary labels and masses in halves")]
        for points, denominator, description in lists:
            classes = 2**2**points - 1
            masses = comb(denominator + points - 1, denominator) ** self._domains
            if classes * masses * 2 ** (points * len(self._labelled)) > _LISTED_CASES:
                break
            yield from self._every(points, denominator)
            if None not in self.seen:  # No case was too much for the evaluator.
                self._listed = description
        yield from leads or ()
        generator = random.Random(0)
        for index in range(draws):
            yield self._draw(generator, 1 + index * _MOST_POINTS // draws)
            self._drawn = index + 1

    def _every(self, points: int, denominator: int) -> Iterator[Sketch]:
        functions = list(product((0, 1), repeat=points))
        sizes = range(1, len(functions) + 1)
        for rows in (rows for size in sizes for rows in combinations(functions, size)):
            for masses in product(distributions(points, denominator), repeat=self._domains):
                for chosen in product(functions, repeat=len(self._labelled)):
                    sketch = Sketch(masses, self._labels(chosen, points), rows)
                    if sketch[:3] <= sketch.on(range(points)[::-1])[:3]:  # Skip mirror images.
                        yield sketch

    def _labels(self, chosen: Sequence[tuple[Rational, ...]], points: int) -> Grid:
        given = dict(zip(self._labelled, chosen, strict=True))
        return tuple(given.get(k, (0,) * points) for k in range(self._domains))

    def _draw(self, generator: random.Random, most_points: int) -> Sketch:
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
        return Sketch(tuple(masses), self._labels(labels, points), tuple(rows), loss)


def _loop_depth(node: tree.Node) -> int:
    return len(getattr(node, "variables", ())) + max(map(_loop_depth, node.children()), default=0)


def _power_losses(beta: Fraction) -> list[Loss]:
    """Return absolute loss, and twice over the greatest power in halves that β allows."""
    halves = min(2 + (int(beta**2).bit_length() - 1), 2 * _GREATEST_POWER)
    greatest = Loss.of({2: "absolute", 4: "squared"}.get(halves, {"q": Fraction(halves, 2)}))
    assert covers(beta, greatest)
    return [Loss.of("absolute"), greatest, greatest]
