"""The cube's exact law by symmetry, for members of a family that are too large to list."""

from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from itertools import accumulate
from math import comb

from daexact._exact.rationals import to_fraction
from daexact._exact.reals import Real, sqrt
from daexact.catalogue.measures import Subject

LISTED_POINTS = 6
"""Up to this size a cube is listed too, and the two routes must agree."""


def least_constant(subject: Subject, terms: Mapping[str, object], delta: object) -> Real:
    """Return √n times the given multiples of `missed_share` and `complexity`."""
    points, draws = int(subject.number("points")), max(subject.sizes)
    missed, rad = (to_fraction(terms.get(name, 0), name) for name in ("missed", "rad"))
    share = missed_share(points, draws, to_fraction(delta or 0, "delta"))
    return sqrt(Fraction(draws)) * (missed * share + rad * complexity(points, draws))


@cache
def missed_share(points: int, draws: int, delta: Fraction) -> Fraction:
    """Return the least share of the points that samples miss more of with chance at most delta."""
    ways = [1]  # By the number of distinct points drawn.
    for _ in range(draws):
        ways = [
            again * seen + fresh * (points - seen + 1)
            for seen, (again, fresh) in enumerate(zip([*ways, 0], [0, *ways], strict=True))
        ]
    allowed = delta * points**draws
    distinct = sum(at_most <= allowed for at_most in accumulate(ways))
    return 1 - Fraction(distinct, points)


@cache
def complexity(points: int, draws: int) -> Fraction:
    """Return the Rademacher complexity of all binary functions on equally likely points.

    The best function is 1 wherever the signs sum to more than 0, so each point counts alone.
    """
    one_point = sum(
        comb(draws, hits) * (points - 1) ** (draws - hits) * _mean_positive_part(hits)
        for hits in range(1, draws + 1)
    )
    return Fraction(one_point * points, draws * points**draws)


def _mean_positive_part(signs: int) -> Fraction:
    half = (signs + 1) // 2
    return Fraction(half * comb(signs, half), 2**signs)
