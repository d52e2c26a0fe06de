from decimal import Decimal
from fractions import Fraction as F

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from daexact._exact.rationals import decimal_text, fraction_text, to_fraction
from daexact._exact.reals import enclosure, exp, inverse, log, power, sqrt
from daexact._exact.vectors import Rationals
from daexact.errors import InvalidInput, TooLarge, Undecided, Undefined


@pytest.mark.parametrize(
    "value",
    [0.1, np.float32(0.1), Decimal("0.1"), "1e-1", " 1 / 10 ", "0.5/5", sympy.Rational(1, 10)],
)
def test_ways_to_write_a_tenth(value):
    assert to_fraction(value) == F(1, 10)


@pytest.mark.parametrize(
    "value",
    ["", "1/0", "nan", "1,5", "1e999999999", "1e" + "9" * 30, float("inf"), None, True, 1j, [1]],
)
def test_what_is_not_a_rational(value):
    with pytest.raises(InvalidInput, match="mass"):
        to_fraction(value, "mass")


def test_numpy_integers_do_not_wrap():
    assert to_fraction(np.int64(2**62)) * 4 == 2**64
    assert Rationals.of(np.array([2**64 - 1] * 2, dtype=np.uint64)).sum() == 2**65 - 2


def test_numbers_of_any_length_are_written_and_read():
    value = F(7**9000, 3**12000)
    assert to_fraction(fraction_text(value)) == value


@pytest.mark.parametrize(
    ("value", "text"), [(F(100), "100"), (F(0), "0"), (F(-47, 5), "-9.4"), (F(1, 3), None)]
)
def test_decimal_text(value, text):
    assert decimal_text(value) == text


near_a_bound = st.builds(
    lambda bits, offset, sign: sign * (2**bits + offset),
    st.sampled_from([0, 30, 31, 32, 59, 60, 61, 62, 63, 64, 200]),
    st.integers(-1, 1),
    st.sampled_from([-1, 1]),
)
rationals = st.builds(F, near_a_bound, st.just(1) | near_a_bound.filter(bool))


@given(st.lists(st.tuples(rationals, rationals), min_size=1, max_size=4), rationals)
def test_vectors_are_exact_on_both_sides_of_int64(pairs, factor):
    first, second = (Rationals.of(column) for column in zip(*pairs, strict=True))
    assert list(first + second) == [a + b for a, b in pairs]
    assert list(abs(first - second) ** 2) == [(a - b) ** 2 for a, b in pairs]
    assert list(first * second) == [a * b for a, b in pairs]
    assert list((first * factor).reduced()) == [a * factor for a, _ in pairs]
    assert first.dot(second) == sum(a * b for a, b in pairs)
    assert (
        first.summed_by(np.zeros(len(pairs), int), 1)[0] == first.sum() == sum(a for a, _ in pairs)
    )
    assert (first == second) == all(a == b for a, b in pairs)
    assert first.is_binary == all(a in (0, 1) for a, _ in pairs)
    assert hash(first * 3 * F(1, 3)) == hash(first)


positive = st.fractions(F(1, 50), 50, max_denominator=50)


@given(positive, positive, st.fractions(-3, 3, max_denominator=5))
def test_enclosures_hold_the_value(a, b, exponent):
    x, y, e = (sympy.Rational(v.numerator, v.denominator) for v in (a, b, exponent))
    ours = power(sqrt(a) + b, exponent) - log(b) * exp(-a) + inverse(sqrt(b) + 1)
    theirs = (sympy.sqrt(x) + y) ** e - sympy.log(y) * sympy.exp(-x) + 1 / (sympy.sqrt(y) + 1)
    value, bounds, hair = F(str(theirs.evalf(70))), enclosure(ours), F(1, 10**60)
    assert bounds.low - hair <= value <= bounds.high + hair
    assert bounds.high - bounds.low < F(1, 10**18)


def test_equal_irrationals_are_found_equal():
    two, three = F(2), F(3)
    assert sqrt(two) * sqrt(three) == sqrt(F(6))
    assert power(sqrt(two) + sqrt(three), two) == 5 + 2 * sqrt(F(6))
    assert log(F(6)) == log(two) + log(three)
    assert exp(log(three)) == 3
    assert power(power(two, F(1, 3)), three) == 2
    assert power(F(8, 27), F(2, 3)) == F(4, 9)


def test_a_difference_too_small_to_see_is_never_called_zero():
    assert sqrt(2 + F(1, 10**500)) > sqrt(F(2))
    with pytest.raises(Undecided):
        bool(log(2 + F(1, 10**3000)) <= log(F(2)))


@pytest.mark.parametrize(
    "compute",
    [
        lambda: sqrt(F(-1)),
        lambda: log(F(0)),
        lambda: inverse(log(F(4)) - 2 * log(F(2))),
        lambda: power(F(0), F(-1)),
        lambda: power(F(-8), F(1, 3)),
    ],
)
def test_outside_a_domain(compute):
    with pytest.raises(Undefined):
        compute()


@pytest.mark.parametrize("compute", [lambda: power(F(9), F(9**9)), lambda: exp(F(10**12))])
def test_huge_results_are_refused(compute):
    with pytest.raises(TooLarge):
        compute()
