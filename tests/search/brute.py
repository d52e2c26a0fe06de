"""A search by brute force: the twin on every instance."""

from fractions import Fraction
from itertools import product

from tests.differential import twin

ORDER = ("inapplicable", "holds", "unknown", "refuted")


def distributions(points, denominator):
    counts = product(range(denominator, -1, -1), repeat=points)
    return [[Fraction(n, denominator) for n in c] for c in counts if sum(c) == denominator]


def instances(domains, points, denominator):
    """Yield the masses and labels of every instance."""
    return product(
        product(distributions(points, denominator), repeat=domains),
        product(product((0, 1), repeat=points), repeat=domains),
    )


def verdict(text, rows, domains, denominator):
    worst = "inapplicable"
    for masses, labels in instances(domains, len(rows[0]), denominator):
        worst = max(worst, twin.verdict(text, masses, labels, rows), key=ORDER.index)
        if worst == "refuted":
            break
    return worst
