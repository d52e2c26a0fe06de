"""Arrays of exact values, against the same work done on one plain number at a time."""

import operator
import random
from fractions import Fraction as F
from functools import partial, reduce
from math import inf, prod

import numpy as np
import pytest

from daexact._exact import arrays
from daexact._exact.coded import Coded
from daexact._exact.ratios import Ratios, Wholes
from daexact._exact.reals import sqrt
from daexact._exact.vectors import INT64_ROOM
from daexact._language.primitives import PRIMITIVES
from daexact.errors import Undecided

SCALES = [3, 2**31, INT64_ROOM // 3, INT64_ROOM - 1, INT64_ROOM, 2**63, 10**30]
RATIONAL = ["number", "one denominator", "denominators", "coded"]
KINDS = [*RATIONAL, "irrational", "infinite"]
ROOTS = [sqrt(F(2)), -sqrt(F(2)), sqrt(F(3)) / 2, 1 + sqrt(F(2)), F(1), F(0)]


def filled(shape, draw):
    found = np.empty(shape, dtype=object)
    for index in np.ndindex(shape):
        found[index] = draw()
    return found


def wholes(entries):
    bound = max(map(abs, entries.flat))
    return Wholes(entries.astype(np.int64 if bound < INT64_ROOM else object), bound)


def drawn(rng, kind, shape):
    """Return a value of the array layer, and the same as a NumPy array of plain numbers."""
    scale = rng.choice(SCALES)

    def top():
        return rng.choice([0, scale, -scale, rng.randint(-scale, scale)])

    def bottom():
        return rng.choice([1, 6, rng.randint(1, scale)])

    if kind == "number":
        value = F(top(), bottom())
        return value, filled((), lambda: value)
    if kind in ("one denominator", "denominators"):
        tops = filled(shape, top)
        bottoms = bottom() if kind == "one denominator" else filled(shape[-1:], bottom)
        below = Wholes.one(bottoms) if kind == "one denominator" else wholes(bottoms)
        return Ratios(wholes(tops), below), np.frompyfunc(F, 2, 1)(tops, bottoms)
    values = [F(top(), bottom()) for _ in range(4)]
    values = {"irrational": ROOTS, "infinite": [inf, -inf, F(0), F(-7, 2)]}.get(kind, values)
    codes = filled(shape, lambda: rng.randrange(len(values))).astype(np.int64)
    return Coded(codes, values), np.frompyfunc(values.__getitem__, 1, 1)(codes)


def assert_same(value, expected, among=True):
    expected = np.asarray(expected, dtype=object)
    for index in np.ndindex(expected.shape):
        if np.broadcast_to(among, expected.shape)[index]:
            assert order(arrays.entry(value, index), expected[index]) == 0, index


def order(x, y):
    if isinstance(x, float) or isinstance(y, float):
        x, y = (each if isinstance(each, float) else 0 for each in (x, y))
    return int(x > y) - int(x < y)


def plus(x, y):
    infinite = {each for each in (x, y) if isinstance(each, float)}
    return x + y if not infinite else infinite.pop() if len(infinite) == 1 else F(0)


def times(x, y):
    if isinstance(x, float) or isinstance(y, float):
        return [F(0), inf, -inf][order(x, F(0)) * order(y, F(0))]
    return x * y


BINARY = {
    "+": plus,
    "*": times,
    "/": lambda x, y: F(0) if isinstance(y, float) or y == 0 else times(x, 1 / y),
    "min": lambda x, y: x if order(x, y) < 0 else y,
    "max": lambda x, y: x if order(x, y) > 0 else y,
    "<": lambda x, y: order(x, y) < 0,
    "<=": lambda x, y: order(x, y) <= 0,
    "==": lambda x, y: order(x, y) == 0,
}


def applied(name, *operands):
    return arrays.apply(name, PRIMITIVES[name].compute, *operands)


@pytest.mark.parametrize("name", BINARY)
@pytest.mark.parametrize("kind", KINDS)
def test_operations_on_two(name, kind):
    rng = random.Random(name + kind)
    for other in KINDS * 3:
        (x, xs), (y, ys) = drawn(rng, kind, (2, 1)), drawn(rng, other, rng.choice([(3,), (2, 3)]))
        assert_same(applied(name, x, y), np.frompyfunc(BINARY[name], 2, 1)(xs, ys))


@pytest.mark.parametrize("name", ["+", "*", "min", "max"])
def test_results_that_grow_past_int64(name):
    rng = random.Random(name)
    for _ in range(40):
        values, plain = zip(
            *(drawn(rng, rng.choice(RATIONAL), (3,)) for _ in range(5)), strict=True
        )
        expected = reduce(np.frompyfunc(BINARY[name], 2, 1), plain)
        assert_same(applied(name, *values), expected)
        assert_same(reduce(partial(applied, name), values), expected)


@pytest.mark.parametrize("kind", KINDS)
def test_operations_on_one(kind):
    rng = random.Random(kind)
    for exponent in [-3, -1, 0, 1, 2, 5] * 3:
        value, plain = drawn(rng, kind, (2, 2))
        assert_same(applied("abs", value), abs(plain))
        if kind != "infinite":
            powers = np.frompyfunc(partial(power, exponent=exponent), 1, 1)(plain)
            assert_same(applied("**", value, F(exponent)), powers)


def power(base, exponent):
    return prod([base if exponent > 0 else BINARY["/"](F(1), base)] * abs(exponent), start=F(1))


@pytest.mark.parametrize("name", ["sqrt", "log", "exp", "whole"])
def test_functions_that_leave_the_rationals(name):
    tops = np.array([[-2, 0, 4], [9, 4, 3]])
    expected = [[PRIMITIVES[name].compute(F(top, 4)) for top in row] for row in tops.tolist()]
    assert_same(applied(name, Ratios.over(tops, 4)), expected)


def marks(rng, shape):
    return filled(shape, lambda: rng.random() < 0.6).astype(bool)


@pytest.mark.parametrize("kind", KINDS)
def test_where(kind):
    rng = random.Random(kind)
    for other in KINDS * 3:
        (x, xs), (y, ys), test = (
            drawn(rng, kind, (2, 1)),
            drawn(rng, other, (3,)),
            marks(rng, (2, 3)),
        )
        assert_same(arrays.where(test, x, y), np.where(test, xs, ys))


def test_truths():
    rng = random.Random(0)
    for _ in range(100):
        x, y = (rng.choice([True, False, marks(rng, shape)]) for shape in ((2, 1), (2,)))
        xs, ys = np.broadcast_to(x, (2, 2)), np.broadcast_to(y, (2, 2))
        assert_same(arrays.both(x, y), xs & ys)
        assert_same(arrays.either(x, arrays.negation(y)), xs | ~ys)
        assert_same(arrays.any_of(x, (2,), 1), xs.any(axis=0))
        assert arrays.any_of(x, (2, 2), 0) == xs.any()


# The sizes of the axes to reduce, those of the axes to keep, and the shape of the array itself.
LAYOUTS = [
    ((5,), (), (5,)),
    ((3, 2), (), (3, 1)),
    ((5,), (3,), (5, 3)),
    ((3, 2), (2,), (2, 1)),
    ((4,), (3,), (3,)),
    ((7,), (20,), (7, 20)),
]


def reduced(function, plain, sizes, kept):
    rows = np.broadcast_to(plain, (*sizes, *kept)).reshape(-1, *kept)
    return reduce(np.frompyfunc(function, 2, 1), rows)


@pytest.mark.parametrize(("sizes", "kept", "shape"), LAYOUTS)
@pytest.mark.parametrize("kind", KINDS)
def test_totals(kind, sizes, kept, shape):
    rng = random.Random(f"{kind}{shape}")
    for _ in range(4):
        value, plain = drawn(rng, kind, shape)
        if kind == "infinite":  # inf - inf has no value, so any result would do.
            value, plain = applied("abs", value), abs(plain)
        assert_same(arrays.total(value, sizes, len(kept)), reduced(plus, plain, sizes, kept))


@pytest.mark.parametrize(("sizes", "kept", "shape"), LAYOUTS)
@pytest.mark.parametrize("kind", KINDS)
def test_extremes(kind, sizes, kept, shape):
    rng = random.Random(f"{kind}{shape}")
    for name, worst in [("min", inf), ("max", -inf)] * 4:
        value, plain = drawn(rng, kind, shape)
        whole = (*sizes, *kept)
        passing = rng.choice([True, marks(rng, whole), marks(rng, (*sizes, *[1] * len(kept)))])
        expected = reduced(BINARY[name], np.where(passing, plain, worst), sizes, kept)
        some = reduced(operator.or_, passing, sizes, kept)
        assert_same(arrays.extreme(name, value, passing, sizes, len(kept)), expected, some)


@pytest.mark.parametrize("kind", KINDS)
def test_vectors_and_distinct_values(kind):
    rng = random.Random(kind)
    for _ in range(10):
        (value, plain), passing = drawn(rng, kind, (4,)), marks(rng, (4,))
        plain, vector = np.broadcast_to(plain, 4), arrays.as_vector(value, 4)
        assert (vector is None) == (kind not in RATIONAL)
        if vector is not None:
            assert_same(arrays.gathered(vector, np.array([3, 0])), plain[[3, 0]])
            assert set(arrays.distinct_values(value, passing)) == set(plain[passing])


def test_values_that_cannot_be_sorted_need_not_meet(monkeypatch):
    def undecided(self):
        raise Undecided("too close")

    monkeypatch.setattr(Coded, "sorted", undecided)
    value, plain = drawn(random.Random(0), "irrational", (7, 20))
    expected = reduced(BINARY["max"], plain, (7,), (20,))
    assert_same(arrays.extreme("max", value, True, (7,), 1), expected)
