import math
import os
import pickle
import random
import subprocess
import sys
import threading
from fractions import Fraction as F

import flint
import numpy as np
import pytest

import daexact as dx
from daexact._budget import OutOfTime, time_limit
from daexact._exact.reals import (
    enclosure,
    exp,
    log,
    nearest_whole,
    power,
    sign,
    sqrt,
    sum_of_logs,
    sum_of_powers,
    total,
)
from daexact._exact.reals.balls import precision
from daexact._exact.reals.factoring import Factoring
from daexact._exact.vectors import Rationals
from daexact.errors import TooLarge, Undecided, Undefined
from tests.exact.formulas import oracle, ours, positive, rewritten

HAIR = F(1, 10**120)
P, Q, R = 2**89 - 1, 2**107 - 1, 2**61 - 1


def sign_or_none(compute):
    try:
        return sign(compute())
    except Undecided:
        return None


@pytest.mark.parametrize("seed", range(4))
def test_formulas_that_are_equal_or_all_but_equal(seed):
    rng, ties = random.Random(seed), 0
    for _ in range(40):
        x = positive(rng, rng.randint(0, 3))
        same, other = rewritten(rng, rewritten(rng, x)), positive(rng, 2)
        assert abs(oracle(x) - oracle(same)) < HAIR
        a, b = ours(x), ours(same)
        bounds = enclosure(b)
        assert bounds.low - HAIR <= oracle(x) <= bounds.high + HAIR
        if abs(gap := oracle(x) - oracle(other)) > HAIR:
            assert sign(b - ours(other)) == (1 if gap > 0 else -1)
        tie = sign_or_none(lambda a=a, b=b: a - b)
        assert tie in (0, None)
        ties += tie == 0
        # The last two are below what the finest ball shows.
        tiny = rng.choice([F(1, 10**60), exp(F(-800)), F(1, 2**5000), exp(F(-4000))])
        rising = rng.choice([lambda t: t, sqrt, log, lambda t: -1 / t, lambda t: exp(-1 / t)])
        assert sign_or_none(lambda: rising(a + tiny) - rising(b)) in (1, None)  # noqa: B023
    assert ties >= 38


@pytest.mark.parametrize(
    "claim",
    [
        "sqrt(8) == 2*sqrt(2)",
        "sqrt(37*37*41) == 37*sqrt(41)",
        "sqrt(3 + 2*sqrt(2)) == 1 + sqrt(2)",
        "sqrt(3 - 2*sqrt(2)) == sqrt(2) - 1",
        "sqrt(2 + sqrt(3)) + sqrt(2 - sqrt(3)) == sqrt(6)",
        "sqrt(5 + 2*sqrt(6)) + sqrt(3 + 2*sqrt(2)) == 1 + 2*sqrt(2) + sqrt(3)",
        "(sqrt(5) + 2)**(1/3) - (sqrt(5) - 2)**(1/3) == 1",
        "(2**(1/3) - 1)**(1/3) == (1/9)**(1/3) - (2/9)**(1/3) + (4/9)**(1/3)",
        "1/(sqrt(2) + sqrt(3)) == sqrt(3) - sqrt(2)",
        " + ".join(f"1/(sqrt({k}) + sqrt({k + 1}))" for k in range(1, 49)) + " == 6",
        "log(8)/log(4) == 3/2",
        "log(5*(3**400000 + 2)) == log(5) + log(3**400000 + 2)",
        "log(6)**2 == log(2)**2 + 2*log(2)*log(3) + log(3)**2",
        "log(2 + sqrt(2)) + log(2 - sqrt(2)) == log(2)",
        "log(3 + 2*sqrt(2))**2 == 4*log(sqrt(2) - 1)**2",
        "log(exp(2) - 1) == log(exp(1) - 1) + log(exp(1) + 1)",
        "log(log(4)) == log(2) + log(log(2))",
        "exp(log(1 + sqrt(2))) == 1 + sqrt(2)",
        "log(exp(sqrt(2))) == sqrt(2)",
        "exp(1)*exp(sqrt(2)) == exp(sqrt(3 + 2*sqrt(2)))",
        "exp(1/(1 + sqrt(2))) == exp(sqrt(2))/exp(1)",
        "2**log(3) == 3**log(2)",
        "(sqrt(2)**sqrt(2))**sqrt(2) == 2",
        "sqrt((log(2) - 1)**2) == 1 - log(2)",
        "sqrt(log(2)**2 - 2*log(2) + 1) == 1 - log(2)",
        "(-2)**(log(8)/log(2)) == -8",
        "(-1)**(10**60*log(4)/log(2) + 2) == 1",
        "(-1)**(3**900*(1 + sqrt(2))*(sqrt(2) - 1)) == -1",
        "(log(1/2)**2)**(3/2) == -log(1/2)**3",
        "log((1 - sqrt(2))*(1 - sqrt(3))) == log(sqrt(2) - 1) + log(sqrt(3) - 1)",
        "12**(500001/1000003) == 4**(500001/1000003)*3**(500001/1000003)",
        f"log({P * Q * R}) + log({P}) == log({P * P * R}) + log({Q})",
        f"sqrt({P * P * Q}) == {P}*sqrt({Q})",
        f"{P**3}**(1/2) == {P}**(3/2)",
        "log(6**50000) == 50000*(log(2) + log(3))",
        "log(6) + exp(-100000) > log(2) + log(3)",
        "sqrt(3 - 2*sqrt(2)) != 1 - sqrt(2)",
        "x = log(1 + exp(-100)); log(6) + exp(-4000)/x > log(2) + log(3)",
    ],
)
def test_what_is_decided(claim, six_points):
    assert dx.check(claim, six_points).verdict == "holds"


@pytest.mark.parametrize(
    "terms",
    [
        "sqrt(3 + 2*sqrt(2)) + 1 + sqrt(2)",  # Its two halves have equal squares.
        "log(3 + 2*sqrt(2) + T) - 2*log(1 + sqrt(2))",
        "exp(sqrt(3 + 2*sqrt(2) + T)) - exp(1)*exp(sqrt(2))",
        "(sqrt(5) + 2 + T)**(1/3) - (sqrt(5) - 2)**(1/3) - 1",
        "sqrt(T**2*(3 + 2*sqrt(2))) + T*(1 + sqrt(2))",
    ],
)
def test_a_relation_that_only_seems_to_hold_is_not_used(terms, six_points):
    claim = terms.replace("T", "exp(-4000)") + " == 0"
    assert dx.check(claim, six_points).verdict in ("refuted", "unknown")


FALSE_TIE = "abs(log(6) - log(2) - log(3) + exp(-4000)*(sqrt(X**2) + X)) <= 0".replace(
    "X", "(exp(exp(-800)) - 1)"
)


def test_a_tiny_positive_number_is_not_proved_to_be_zero(run, six_points, tmp_path):
    assert dx.check(FALSE_TIE, six_points).verdict == "refuted"
    assert dx.prove(FALSE_TIE).verdict == "refuted"
    true_tie, path = "abs(log(6) - log(2) - log(3)) <= 0", tmp_path / "proof.json"
    assert run("prove", true_tie, "--certificate", path).exit_code == 0
    assert run("recheck", path).exit_code == 0
    assert true_tie in path.read_text()
    path.write_text(path.read_text().replace(true_tie, FALSE_TIE))
    assert run("recheck", path).exit_code != 0


@pytest.mark.parametrize("digits", [0, 29, 60, 900])
def test_the_nearest_whole_number_is_exact_at_any_size(digits):
    assert nearest_whole(10**digits * sqrt(F(2))) - math.isqrt(2 * 100**digits) in (0, 1)
    with pytest.raises(Undefined):
        power(F(-1), 10**digits * sqrt(F(2)))


def test_a_divisor_near_zero(six_points):
    claim = "x = log(1 + exp(-100)); log(6) + exp(-4000)/x == log(2) + log(3)"
    assert dx.check(claim, six_points).verdict == "refuted"


def test_roots_of_a_high_degree_do_not_hold_up_the_prover():
    claim = "12**(500001/1000003)*hdh <= 4**(500001/1000003)*3**(500001/1000003)*tv"
    assert dx.prove(claim, timeout=2).verdict in ("proved", "unknown")


def test_a_normal_form_too_long_to_write_is_undecided():
    a, b = (total(log(F(n)) for n in (2, 3, 5, 7, 11)) + c for c in (1, -1))
    with pytest.raises(Undecided):
        sign(power(a * b + 1, F(400)) - power(a - 1, F(800)))


def test_deep_formulas():
    nested, product = F(3), F(1)
    for n in range(2, 1500):
        nested, product = sqrt(nested + 1), product * log(F(n + 1)) / log(F(n))
    assert nested > F(8, 5)
    assert sign_or_none(lambda: nested * nested - nested - 1) in (1, None)
    assert product == log(F(1500)) / log(F(2))


def test_a_sum_made_one_term_at_a_time():
    forward = sum(log(F(n + 1, n)) for n in range(1, 20_000))
    assert forward == log(F(20_000))
    assert pickle.loads(pickle.dumps(forward)) == forward
    roots = [sqrt(F(n)) / 7 for n in range(2000)]
    assert sum(roots) == sum(reversed(roots)) == total(roots) < total(roots) + F(1, 10**9999)


def columns(size, most, seed=0):
    return [Rationals(row, 7 + i) for i, row in
            enumerate(np.random.default_rng(seed).integers(1, most, (3, size)))]  # fmt: skip


@pytest.mark.parametrize("size", [0, 5, 300])
@pytest.mark.parametrize("exponent", [None, F(0), F(2), F(1, 2), F(-2, 3), F(7, 5)])
def test_bulk_sums(size, exponent):
    w, p, q = columns(size, 1000)
    w = w - Rationals.filled(size, 50)
    rows = [(a, b / c) for a, b, c in zip(w, p, q, strict=True)]
    if exponent is None:
        found, terms = sum_of_logs(w, p, q), [("*", a, ("log", r)) for a, r in rows]
    else:
        found = sum_of_powers(w, p, q, exponent=exponent)
        terms = [("*", a, ("**", r, exponent)) for a, r in rows]
    bounds = enclosure(found)
    assert bounds.low - HAIR <= sum(map(oracle, terms)) <= bounds.high + HAIR
    assert bounds.high - bounds.low < F(1, 10**15)
    assert found == total(map(ours, terms))
    assert found < total(map(ours, terms)) + exp(F(-50_000))


@pytest.mark.parametrize(("size", "most"), [(5000, 10**6), (200, 2**60)])
def test_equal_sums_of_different_terms(size, most):
    w, p, q = columns(size, most)
    assert sum_of_logs(w, p * q) == sum_of_logs(w, p) + sum_of_logs(w, q)
    half, ones = F(1, 2), Rationals.filled(size, 1)
    affinity = sum_of_powers(p, q, p, exponent=half)
    assert affinity == sum_of_powers(q, p, q, exponent=half)
    assert log(affinity) == log(sum_of_powers(ones, p * q, exponent=half))


@pytest.mark.parametrize("size", [3, 100])
def test_zeros_in_bulk_sums(size):
    counts, ones = Rationals(np.arange(size)[::-1]), Rationals.filled(size, 1)
    assert sum_of_logs(counts, counts, counts) == 0
    assert sum_of_powers(ones, counts, exponent=F(1, 2)) == sum(sqrt(n) for n in counts)
    rational = sum_of_powers(ones, counts * counts, exponent=F(1, 2))
    assert isinstance(rational, F) and rational == counts.sum()
    for undefined in (
        lambda: sum_of_logs(ones, counts),
        lambda: sum_of_logs(ones, ones, counts),
        lambda: sum_of_powers(ones, counts, exponent=F(-1, 2)),
        lambda: sum_of_powers(ones, counts - ones, exponent=F(1, 2)),
    ):
        with pytest.raises(Undefined):
            undefined()


def test_a_zero_divisor_late_in_a_bulk_sum_with_negative_terms():
    tops = Rationals.of([*range(-(10**30), 500 - 10**30), 0])
    with pytest.raises(Undefined):
        sum_of_powers(Rationals.filled(len(tops), 1), tops, exponent=F(-1))


@pytest.mark.parametrize("seed", range(20))
def test_a_refined_basis_is_coprime_and_has_no_powers(seed):
    rng, factors = random.Random(seed), Factoring()
    pieces = [2, 3, 10007, R, P, Q, 2**127 - 1, 2**31 - 1]
    numbers = [math.prod(rng.choices(pieces, k=3)) ** rng.randint(1, 3) for _ in range(4)]
    list(map(factors, numbers))
    factors.refine(lambda steps: None)
    assert [math.prod(base**k for base, k in factors(n)) for n in numbers] == numbers
    basis = {base for n in numbers for base, _ in factors(n)}
    assert math.lcm(*basis) == math.prod(basis)
    assert not any(flint.fmpz(base).is_perfect_power() for base in basis)


def test_ends_of_extreme_numbers():
    hidden_zero = enclosure(log(F(6)) - log(F(2)) - log(F(3)))
    assert hidden_zero.low == hidden_zero.high == 0
    tiny, huge = exp(F(-600_000)), exp(F(600_000))
    assert 0 <= enclosure(tiny * tiny * tiny).low < enclosure(tiny * tiny * tiny).high < HAIR
    with pytest.raises(TooLarge):
        float(huge * huge * huge)


def test_a_time_limit_stops_a_long_sum():
    found = sum_of_logs(*columns(5000, 10**6))
    with pytest.raises(OutOfTime), time_limit(-1):
        sign(found)
    assert flint.ctx.prec == 53


def test_the_callers_precision_is_left_as_found_by_many_threads(monkeypatch):
    monkeypatch.setattr(flint.ctx, "prec", 10)
    widths = []

    def work(start):
        for n in range(start, start + 300):
            bounds = enclosure(log(F(n)) * sqrt(F(n, 7) + log(F(3))))
            widths.append(bounds.high - bounds.low)

    threads = [threading.Thread(target=work, args=(k * 150 + 2,)) for k in range(4)]
    [thread.start() for thread in threads]
    [thread.join() for thread in threads]
    assert len(widths) == 1200 and max(widths) < F(1, 10**25)
    assert flint.ctx.prec == 10


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
def test_a_fork_while_another_thread_computes():
    inside = threading.Event()

    def hold():
        with precision(999):
            inside.set()
            threading.Event().wait(0.2)

    threading.Thread(target=hold).start()
    inside.wait()
    if (child := os.fork()) == 0:
        os._exit(0 if flint.ctx.prec == 53 and log(F(1234567)) > 14 else 1)
    assert os.waitpid(child, 0)[1] == 0


def test_only_irrationals_load_flint_and_none_loads_sympy(six_points_file):
    script = (
        "import sys, daexact as dx; case = dx.load(sys.argv[1]); dx.measure(case)\n"
        "dx.check('hdh <= tv', case); assert 'flint' not in sys.modules\n"
        "dx.check('log(6) == log(2) + log(3)', case); assert 'sympy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script, six_points_file], check=True)
