"""Arrays of ratios against Fractions, with numbers on either side of what int64 holds."""

import random
from fractions import Fraction

import numpy as np
import pytest

from daexact._check.readings import ARITHMETIC
from daexact._exact import arrays
from daexact._exact.vectors import Rationals

BY_HAND = {
    "+": lambda a, b: a + b,
    "*": lambda a, b: a * b,
    "/": lambda a, b: a / b if b else 0,
    "min": min,
    "max": max,
}
SIZES = [0, 1, 3, 2**31, 2**61, 2**62 - 1, 2**62, 2**63 - 1, 2**63, 2**70]


def operand(rng, depth):
    """Return one number or an array of three, and its three entries as Fractions."""
    if depth:
        name = rng.choice(list(BY_HAND))
        (x, left), (y, right) = (operand(rng, rng.randrange(depth)) for _ in range(2))
        return ARITHMETIC[name](x, y), [Fraction(v) for v in map(BY_HAND[name], left, right)]
    bottom = rng.choice([1, rng.choice(SIZES) or 1])
    values = [Fraction(rng.choice([1, -1]) * rng.choice(SIZES), bottom) for _ in range(3)]
    if rng.random() < 0.4:
        return values[0], values[:1] * 3
    return arrays.gathered(Rationals.of(values), np.arange(3)), values


@pytest.mark.parametrize("seed", range(10))
def test_nothing_wraps_or_overflows(seed):
    rng = random.Random(seed)
    for _ in range(200):
        (x, left), (y, right) = operand(rng, 3), operand(rng, 1)
        assert [arrays.entry(x, [at]) for at in range(3)] == left
        assert arrays.total(x, [3], 0) == sum(left)
        assert arrays.extreme("min", x, True, [3], 0) == min(left)
        assert arrays.entry(ARITHMETIC["**"](x, Fraction(3)), [0]) == left[0] ** 3
        assert arrays.entry(ARITHMETIC["abs"](x), [1]) == abs(left[1])
        assert list(arrays.as_vector(x, 3)) == left
        below = np.broadcast_to(ARITHMETIC["<"](x, y), 3).tolist()
        assert below == [a < b for a, b in zip(left, right, strict=True)]
