"""Tiny cases on which bounds tend to be tight, so that a slightly false one fails there.

Most need a coincidence that random draws seldom meet: the sources must tie a hypothesis that is
wrong on the whole target with one that is right on it. They play the part that 0, NaN and infinity
play among floats.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import cycle, islice
from typing import NamedTuple, TypeAlias

from daexact._drawing.draws import Function

_Domain: TypeAlias = tuple[Sequence[int], str]
"""Weights, and a labeling as digits."""


class CaseDraft(NamedTuple):
    """Each domain's masses and labels, the target's first, and the rows of a table."""

    masses: list[Function]
    labels: list[Function]
    rows: list[Function]


class _Corner(NamedTuple):
    """`disguises` says in how many forms it appears: the more, the rarer it is in free draws."""

    target: _Domain
    sources: Sequence[_Domain]
    rows: str
    disguises: int


def _one_source() -> Iterator[_Corner]:
    point, left = ([1], "0"), ([1, 0], "00")
    yield _Corner(point, [point], "0 1", 2)  # No shift.
    yield _Corner(point, [point], "1", 2)  # The class misses the labels.
    yield _Corner(point, [([1], "1")], "0 1", 2)  # Opposite labels.
    yield _Corner(point, [([1], "1")], "1", 2)
    yield _Corner(left, [([0, 1], "00")], "00 10", 4)  # The source never sees the target.
    # The source's labels are flipped on just enough mass for a tie.
    yield _Corner(([1, 1], "00"), [([1, 1], "10")], "00 11", 6)
    # Just enough of the source's mass has moved to where the wrong hypothesis is right.
    yield _Corner(([1, 0], "01"), [([1, 1], "01")], "00 11", 7)
    # The hypotheses differ only where the source is thin, and it prefers the wrong one.
    yield _Corner(left, [([1, 1], "10")], "00 10", 2)
    yield _Corner(left, [([1, 2], "10")], "00 10", 2)
    # A small risk.
    yield _Corner(([1, 9], "00"), [([1, 9], "00")], "00 10", 2)
    yield _Corner(left, [([1, 9], "00")], "00 10", 2)


def _two_sources() -> Iterator[_Corner]:
    """Each also appears with its sources exchanged."""
    left = ([1, 0], "00")
    yield _Corner(left, [([1, 0], "10"), ([0, 1], "00")], "00 10", 3)  # One flipped, one moved.
    yield _Corner(left, [([1, 0], "10"), ([0, 1], "01")], "00 11", 2)  # Both flipped.
    for weights, disguises in ([1, 1], 8), ([2, 1], 8), ([1, 2], 3):
        target, partly_flipped = (weights, "00"), (weights, "01")
        yield _Corner(target, [(weights, "11"), partly_flipped], "00 11", disguises // 3)
        yield _Corner(target, [([1, 0], "11"), partly_flipped], "00 10 11", disguises)
    # Three islands, with each hypothesis wrong on one.
    islands = [([1, 0, 0], "000"), ([0, 1, 0], "000"), ([0, 0, 1], "000")]
    yield _Corner(islands[0], islands[1:], "100 010 001", 2)


@cache
def corners(sources: int) -> tuple[CaseDraft, ...]:
    """Return the corner cases with this many sources, the simplest first."""
    shapes = list(_one_source())
    if sources > 1:
        shapes = [shape._replace(disguises=min(2, shape.disguises // 2)) for shape in shapes]
        for shape in _two_sources():
            shapes += [shape, shape._replace(sources=shape.sources[::-1])]
    return tuple(
        _sketch(shape, sources, disguise) for shape in shapes for disguise in range(shape.disguises)
    )


def _sketch(shape: _Corner, sources: int, disguise: int) -> CaseDraft:
    """Flip every function at the points that are bits of `disguise`; one more bit reverses them."""
    order = -1 if disguise >> len(shape.target[0]) else 1

    def function(digits: str) -> Function:
        return [Fraction(int(digit) ^ (disguise >> x & 1)) for x, digit in enumerate(digits)][
            ::order
        ]

    domains = [shape.target, *islice(cycle(shape.sources), sources)]
    return CaseDraft(
        [[Fraction(weight, sum(weights)) for weight in weights[::order]] for weights, _ in domains],
        [function(labels) for _, labels in domains],
        [function(row) for row in shape.rows.split()],
    )
