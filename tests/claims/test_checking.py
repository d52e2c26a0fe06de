from fractions import Fraction as F

import numpy as np
import pytest

import daexact as dx
from daexact._claims.builtins import written_out
from daexact._claims.parser import parse
from daexact._claims.printing import to_text

LAMBDA_BOUND = "R0(h) <= R1(h) + lambda_star + hdh"


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("tv == dh == hdh == disc == lambda_star == 1/6", "holds"),
        ("lambda_star(1, 1) == 0 and hdh(1, 0) == 1/6 and vc == 1", "holds"),
        ("R1(f0, f1) == 2/9 and R0(f1, 0) == 2/3 and R0(0, 1) == 1", "holds"),
        ("f0 in H and 1 in H and f0 != f1", "holds"),
        ("h == g", "refuted"),
        ("s = f0; R0(s) == 0", "holds"),
        ("h = argmin(R0(g)*4 + R1(g)*3 for g in H); R0(h) == 0", "refuted"),
        ("h = argmin(R0(g)*4 + R1(g)*3 for g in H); R1(h) == 0", "refuted"),
        ("h = argmax(0*R0(g) for g in H); s = argmax(0*R0(g) for g in H); h == s", "refuted"),
        ("assume(P0 <= 1.5*P1); tv > 0", "holds"),
        ("assume(P0 <= 1.49*P1); tv > 0", "inapplicable"),
        ("assume(sqrt(2)*P0 >= P1); tv > 0", "holds"),
        ("assume(P0 == P1); tv > 0", "inapplicable"),
        ("tv >= 0; assume(f0 == f1); tv >= 0", "inapplicable"),
        ("tv < 0; assume(f0 == f1); tv >= 0", "refuted"),
        ("1/R0(h) >= 1", "unknown"),
        ("1/R0(h) >= 3", "refuted"),
        ("assume(R0(h) > 0); 1/R0(h) >= 1", "holds"),
        ("R0(h) == 0 or 1/R0(h) >= 1", "holds"),
        ("x = 1/R0(h); assume(R0(h) > 0); x >= 1", "unknown"),
        ("ok = R0(h) < 1/2; assume(ok); R0(h) <= 1/3", "holds"),
        ("min(R0(g) for g in H if R0(g) > 1) >= 0", "unknown"),
        ("h = argmin(R0(g) for g in H if R0(g) > 1); R0(h) >= 0", "unknown"),
        ("all(R0(g) < 0 for g in H if R0(g) > 1)", "holds"),
        ("all(R0(g) < 1/2 for g in H)", "refuted"),
        ("any(R0(g) >= 1/2 for g in H)", "holds"),
        ("h = argmin(R1(g) for g in H); assume(R0(h) == 0); R0(h) < 0", "inapplicable"),
        ("assume(sqrt(2)*P1 >= P0); tv > 0", "inapplicable"),
        ("not (tv > 0 and tv > 1)", "holds"),
        ("any(1/R0(g) > 0 for g in H)", "unknown"),
        ("log(R0(h)) < 0", "unknown"),
        ("sqrt(tv)*sqrt(hdh) == 1/6 and log(6) == -log(tv)", "holds"),
        ("log(2 + 1e-3000) <= log(2)", "unknown"),
        ("d = R0(h); max(d for h in H) == d", "holds"),
    ],
)
def test_verdicts(claim, verdict, six_points):
    result = dx.check(claim, six_points)
    assert result.verdict == result.to_json()["verdict"] == verdict
    assert bool(result) == (verdict == "holds")
    assert verdict in str(result)


@pytest.mark.parametrize("factor", ["(-2**999)", "(1/2**999)"])
def test_a_product_past_the_limit_is_refused(factor, six_points):
    claim = f"a = {factor}**600; b = a*tv; -b*b < 1"
    with pytest.raises(dx.InvalidInput, match="A product"):
        dx.check(claim, six_points)


def test_written_out_built_ins_keep_their_values():
    target, source = (dx.Distribution([0, 1], weights=w, labels=[0, 1]) for w in ([1, 2], [3, 1]))
    case = dx.Case(target=target, sources=[source], hypotheses=dx.Table([[0, 1], [1, 1]]))
    claim = parse("d = hdh; dh == 5/12 and d == 5/12 and lambda_star == 0 and E1(1) == 3/4")
    plain = to_text(written_out(claim).statements[-1]).replace("g′", "a").replace("g″", "b")
    assert "hdh" not in plain
    assert dx.check(plain, case)


def test_both_sides_the_shares_and_the_worst_hypothesis(six_points):
    result = dx.check(LAMBDA_BOUND, six_points)
    assert (result.left, result.right, result.slack) == (F(1, 6), F(1, 3), F(1, 6))
    assert list(result.witness["h"]) == [1, 1, 1, 1, 0, 0]
    assert [term.share for term in result.finding.terms] == [1, 0, F(1, 2), F(1, 2)]
    assert "for every h in H" in result.scope


@pytest.mark.parametrize(
    ("claim", "trivial"),
    [
        (LAMBDA_BOUND, False),
        (LAMBDA_BOUND + " + 1/6", True),
        ("hdh <= tv", False),
        ("hdh <= 6*tv", True),
        ("R0(h) <= 1/2", False),
        ("0 <= R0(h)", True),
        ("1/7 <= R0(h) + R1(h)", False),
        ("h = argmin(R1(g) for g in H); E0(h) <= 1/3", False),
        ("h = argmin(R1(g) for g in H); E0(h) <= 1/2", True),
    ],
)
def test_a_bound_too_large_to_mean_anything(claim, trivial, six_points):
    result = dx.check(claim, six_points)
    assert (result.verdict, result.trivial) == ("holds", trivial)


def test_a_grid_of_constants(six_points):
    result = dx.check("tv <= a*(1 - a)", six_points, constants={"a": "1/4:1:1/4"})
    assert (result.verdict, result.setting) == ("refuted", {"a": 1})
    assert "a in {1/4, 1/2, 3/4, 1}" in result.scope


@pytest.mark.parametrize(("claim", "words"), [("tv(0, 2) <= 1", "domain 2"), ("n1 > 0", "--n")])
def test_a_claim_that_does_not_fit_the_case(claim, words, six_points):
    with pytest.raises(dx.InvalidInput, match=words):
        dx.check(claim, six_points)


@pytest.fixture(scope="module")
def many_intervals():
    random, points = np.random.default_rng(0), np.arange(100_000)
    target, source = (
        dx.Distribution(points, weights=random.integers(0, 9, len(points)), labels=points % k == 0)
        for k in (2, 3)
    )
    return dx.Case(target=target, sources=[source], hypotheses=dx.Intervals())


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        (LAMBDA_BOUND, "holds"),
        ("abs(R0(h) - R1(h)) <= hdh", "refuted"),
        ("h = argmin(R1(g) for g in H); E0(h) <= 2*lambda_star + hdh", "holds"),
        ("max(abs(R0(g, 0) - R1(g, 0)) for g in H) == dh", "holds"),
    ],
)
def test_linear_claims_need_no_enumeration(claim, verdict, many_intervals):
    assert dx.check(claim, many_intervals).verdict == verdict


def test_hopeless_enumeration_is_refused_with_its_size(many_intervals):
    with pytest.raises(dx.InvalidInput, match="5,000,050,001"):
        dx.check("R0(h)*R1(h) <= 1", many_intervals)
