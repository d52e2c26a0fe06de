"""Making a case simpler, step by step, while the evaluator confirms that it still serves."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice, permutations, product
from math import floor, lcm

from daexact._budget import OutOfTime, checkpoint, share_of_time
from daexact._exact.constraints import Rational
from daexact._exact.counting import count_vectors, vector_count
from daexact.prover.small_cases import SmallCase

_DENOMINATORS = (*range(1, 13), 16, 20, 25, 50, 100, 1000, 10**4, 10**6)
_EVERY_CHOICE = 40
_TRIES = 400
_SHARE_OF_TIME = 0.8  # The rest is for confirming the result.


def shrunk(
    small: SmallCase, serves: Callable[[SmallCase], bool], *, merge_points: bool
) -> SmallCase:
    """Drop hypotheses, merge points if asked, and then lower the denominators."""
    with suppress(OutOfTime), share_of_time(_SHARE_OF_TIME):
        for moves in (_smaller if merge_points else _fewer_rows, _rounder):
            while True:
                for candidate in islice(moves(small), _TRIES):
                    checkpoint()
                    if serves(candidate):
                        small = candidate
                        break
                else:
                    break
    columns = list(zip(*small.masses, strict=True))
    return small.on(sorted(range(small.points), key=columns.__getitem__, reverse=True))


def distributions(points: int, denominator: int) -> Iterator[tuple[Fraction, ...]]:
    """Yield every way to spread mass 1 over the points, in multiples of 1/denominator."""
    for counts, _ in count_vectors([1] * points, denominator):
        yield tuple(Fraction(count, denominator) for count in reversed(counts))


def _fewer_rows(small: SmallCase) -> Iterator[SmallCase]:
    for index in range(len(small.rows) if len(small.rows) > 1 else 0):
        yield small._replace(rows=small.rows[:index] + small.rows[index + 1 :])


def _smaller(small: SmallCase) -> Iterator[SmallCase]:
    """Yield merged points, first those that change the least, and then smaller classes."""

    def change(pair: tuple[int, int]) -> int:
        x, y = pair
        labelled = zip(small.masses, small.labels, strict=False)
        clashes = sum(bool(own[x] and own[y] and f[x] != f[y]) for own, f in labelled)
        return clashes + sum(row[x] != row[y] for row in small.rows)

    pairs = sorted(permutations(range(small.points), 2), key=change)
    yield from (_merged(small, *pair) for pair in pairs if not change(pair))
    yield from _fewer_rows(small)
    yield from (_merged(small, *pair) for pair in pairs if change(pair))


def _merged(small: SmallCase, kept: int, gone: int) -> SmallCase:
    """Move one point's mass to another. A domain with no mass there brings its label along."""
    masses, labels = list(map(list, small.masses)), list(map(list, small.labels))
    for own, labeling in zip(masses, labels, strict=False):
        if own[gone] and not own[kept]:
            labeling[kept] = labeling[gone]
    for own in masses:
        own[kept] += own[gone]
    moved = small._replace(masses=tuple(map(tuple, masses)), labels=tuple(map(tuple, labels)))
    return moved.on([x for x in range(small.points) if x != gone])


def _rounder(small: SmallCase) -> Iterator[SmallCase]:
    """Yield cases with a smaller common denominator, then with one domain's own made smaller."""
    points, domains = small.points, len(small.masses)
    for denominator in (d for d in _DENOMINATORS if d < small.denominator):
        if vector_count(denominator, points) ** domains <= _EVERY_CHOICE:
            for masses in product(distributions(points, denominator), repeat=domains):
                yield small._replace(masses=masses)
        else:
            yield small._replace(masses=tuple(_nearest(m, denominator) for m in small.masses))
    for k, own in enumerate(small.masses):
        current = lcm(*(mass.denominator for mass in own))
        for denominator in (d for d in _DENOMINATORS if d < current):
            changed = (*small.masses[:k], _nearest(own, denominator), *small.masses[k + 1 :])
            if (candidate := small._replace(masses=changed)).denominator <= small.denominator:
                yield candidate


def _nearest(masses: Sequence[Rational], denominator: int) -> tuple[Fraction, ...]:
    counts = [floor(mass * denominator) for mass in masses]
    by_remainder = sorted(range(len(masses)), key=lambda x: counts[x] - masses[x] * denominator)
    for x in by_remainder[: denominator - sum(counts)]:
        counts[x] += 1
    return tuple(Fraction(count, denominator) for count in counts)
