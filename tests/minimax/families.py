"""Families of worlds whose values are known."""

from fractions import Fraction
from itertools import combinations, product

import daexact as dx


def world(target, source, hypotheses=None, *, points=None, loss="zero-one"):
    """Build a case from (weights, labels) pairs."""
    points = points or list(range(len(target[0])))
    first, second = (dx.Distribution(points, weights=w, labels=f) for w, f in (target, source))
    hypotheses = hypotheses or dx.AllFunctions()
    return dx.Case(target=first, sources=[second], hypotheses=hypotheses, loss=loss, points=points)


def comb(m):
    points = [Fraction(x, 2 * m) for x in range(2 * m + 1)]
    even, odd = [1, 0] * m + [1], [0, 1] * m + [0]
    thresholds = dx.Thresholds(range=[0, 1])
    return [world((even, f), (odd, f), thresholds, points=points) for f in (even, [0] * len(even))]


def twelve_worlds():
    labelings = [[int(x in ones) for x in range(4)] for ones in combinations(range(4), 2)]
    return [world((t, f), ([1] * 4, f)) for f in labelings for t in (f, [1 - y for y in f])]


def every_labeling(points):
    return [world(([1] * points, f), ([1] * points, f)) for f in product((0, 1), repeat=points)]


def coins(*biases):
    return [world(([1], [bias]), ([1], [bias])) for bias in biases]
