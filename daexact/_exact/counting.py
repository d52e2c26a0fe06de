"""The ways to spread draws over cells, with their multinomial weights in integers."""

import math
from collections.abc import Iterator, Sequence


def vector_count(draws: int, cells: int) -> int:
    """Return how many count vectors `draws` draws can give on `cells` cells."""
    return math.comb(draws + cells - 1, draws) if cells else int(draws == 0)


def count_vectors(masses: Sequence[int], draws: int) -> Iterator[tuple[tuple[int, ...], int]]:
    """Yield each possible count vector and its weight. The weights sum to sum(masses) ** draws.

    `masses` are Python integers. A cell with no mass always has count 0.

    >>> list(count_vectors([1, 0, 2], 2))
    [((2, 0, 0), 1), ((1, 0, 1), 4), ((0, 0, 2), 4)]
    """
    support = [cell for cell, mass in enumerate(masses) if mass]
    counts = [0] * len(masses)

    def extend(start: int, left: int, weight: int) -> Iterator[tuple[tuple[int, ...], int]]:
        if not left:
            yield tuple(counts), weight
            return
        # Each level picks the next cell that is drawn at all, so few draws recurse little.
        for position in range(start, len(support)):
            cell = support[position]
            fewest = left if position == len(support) - 1 else 1
            ways = masses[cell] ** left
            for count in range(left, fewest - 1, -1):
                counts[cell] = count
                yield from extend(position + 1, left - count, weight * ways)
                ways = ways * count // ((left - count + 1) * masses[cell])
            counts[cell] = 0

    return extend(0, draws, 1)
