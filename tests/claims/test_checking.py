from fractions import Fraction as F

import numpy as np
import pytest

import daexact as dx
from daexact._check import evaluator
from daexact._language import names
from daexact._language.syntax import read
from tests.differential.field import BOUNDS, theorems, trials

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


def test_the_definitions_alone_give_the_same_values(monkeypatch):
    pairs = [
        (claim, dx.loads(case.to_toml()))
        for _, _, claim in theorems(BOUNDS.read_text())
        for case, _ in trials(claim, 1, 2)
    ]
    natively = [dx.check(*pair) for pair in pairs]
    monkeypatch.setattr(evaluator, "NATIVES", {"transport": evaluator.NATIVES["transport"]})
    for pair, native in zip(pairs, natively, strict=True):
        by_definition = dx.check(*pair)
        assert by_definition.verdict == native.verdict, pair
        assert not isinstance(native.slack, F) or by_definition.slack == native.slack, pair


def test_a_built_in_is_one_line_of_the_prelude(six_points, monkeypatch):
    [line] = read("overlap(U, V) = sum(min(U(w), V(w)) for w in outcomes(U, V))")
    monkeypatch.setitem(names.prelude(), "overlap", line)
    result = dx.check("overlap == 1 - tv and overlap(D0, D1) == 1 - tv(D0, D1)", six_points)
    assert result.verdict == "holds" and "overlap" in result.to_latex()


def test_a_labelings_own_risk_is_not_taken_for_the_bayes_risk():
    noisy = dx.Distribution([0, 1], weights=[1, 1], labels=["1/4", 1])
    case = dx.Case(target=noisy, hypotheses=dx.AllFunctions())
    result = dx.check("R0(h) - R0(f0) >= 1/8", case)
    assert result and "R0(f0) is 0" in str(result) and "bayes(0)" in result.to_json()["cautions"][0]
    exact = dx.check("bayes(0) == 1/8 == min_risk(0)", case)
    assert exact and not exact.cautions


def test_declared_names_take_their_values_from_the_options_or_the_case(six_points):
    claim = "t = real(0, 1); a = weights(domains); t*a[0] == 1/8"
    with pytest.raises(dx.InvalidInput, match="declares t, a"):
        dx.check(claim, six_points)
    case = six_points.replace(values={"t": "1/2", "a": ["1/2", "1/2"]})
    assert dx.check(claim, case).verdict == "refuted"
    assert "a = (1/4, 3/4)" in dx.check(claim, case, constants={"a": "1/4,3/4"}).scope
    assert dx.check(claim, case, constants={"a": ["1/4", "3/4"]})
    outside = dx.check(claim, case, constants={"t": 2})
    assert outside.verdict == "inapplicable" and "t = real(0, 1)" in str(outside)
    with pytest.raises(dx.InvalidInput, match="3 entries, not 2"):
        dx.check(claim, case, constants={"a": [1, 0, 0]})


@pytest.mark.parametrize(
    ("weights", "verdict"), [("1/4,1/2,1/4", "holds"), ("1,1/2,-1/2", "inapplicable")]
)
def test_equal_rows_share_their_weight(weights, verdict):
    case = dx.Case(target=dx.Distribution([0], labels=[0]), hypotheses=dx.Table([[0], [1], [0]]))
    assert (
        dx.check("Q = weights(H); Q[h] == 1/2", case, constants={"Q": weights}).verdict == verdict
    )


@pytest.mark.parametrize(
    ("claim", "reason"),
    [
        ("R1(h) <= 1", "source 1 has no labels"),
        ("R1(h, f0) <= 1", "the target has no label at 2"),
        ("sum(f0(x) for x in X) <= 9", "the target has no label at 2"),
        ("kl - kl(0, 1) <= 1", "inf is taken from inf"),
        ("all(tv(k - 1, k) <= 1 for k in domains)", "an index is none of the domains"),
    ],
)
def test_the_reason_for_having_no_value(claim, reason):
    case = dx.Case(
        target=dx.Distribution([0, 1], labels=[0, 1]), sources=[[1, 2]], hypotheses="all"
    )
    result = dx.check(claim, case)
    assert (result.verdict, result.finding.reason) == ("unknown", reason)


def test_a_tie_that_cannot_be_decided_hides_no_counterexample(six_points):
    assert dx.check("log(2 + 1e-3000) <= log(2) + 0*R0(h)", six_points).verdict == "unknown"
    assert dx.check("log(2 + 1e-3000) + R0(h) <= log(2)", six_points).verdict == "refuted"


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


def test_nested_loops_over_many_points_are_refused_with_their_size(many_intervals):
    claim = "sum(dist(x, z)*dist(z, w) for x in X for z in X for w in X) > 0"
    with pytest.raises(dx.InvalidInput, match="10,000,000,000 choices"):
        dx.check(claim, many_intervals)


@pytest.mark.parametrize("bound", ["R0(h)**2 <= 2*R1(h) + 1", "R0(h) <= sqrt(R1(h)) + 1/2"])
def test_half_a_million_members_go_as_arrays(bound, monkeypatch):
    points = np.arange(1_000)
    target, source = (dx.Distribution(points, labels=points % k == 0) for k in (2, 3))
    case = dx.Case(target=target, sources=[source], hypotheses=dx.Intervals())
    monkeypatch.setattr(type(case.family), "members", None)
    assert dx.check(bound, case)


def test_a_case_with_three_labels_checks_its_own_claims(tmp_path, run):
    target = dx.Distribution([0], weights=[1], labels=[2])
    claims = [dx.StoredClaim("assume(R0(h) == 1 and R0(g) == 1); R0(h, g) == 0", "refuted")]
    case = dx.Case(target=target, hypotheses=dx.Table([[0], [1]]), label_count=3, claims=claims)
    case.save(tmp_path / "three.toml")
    result = run("check", tmp_path / "three.toml")
    assert result.exit_code == 0 and "As expected" in result.stdout


def test_a_typeset_claim_defines_just_the_divergences_that_it_means(six_points):
    assert r"1 - \sum_{x} \sqrt" in dx.check("hellinger <= 1", six_points).to_latex()
    assert r"\Pi" in dx.check("w1 <= 1", six_points).to_latex()
    assert r"\Pi" not in dx.check("w1 = tv; w1 <= 1", six_points).to_latex()
    assert r"\Pi" not in dx.check("w1 <= 1", six_points, constants={"w1": "0:1:1"}).to_latex()
