from collections import Counter

import pytest
from hypothesis import HealthCheck, Phase, find, given, settings

import daexact as dx
from daexact.strategies import cases
from daexact.testing import assert_holds
from tests.differential.field import BOUNDS, theorems

THEOREMS = {name: rest for name, *rest in theorems(BOUNDS.read_text(encoding="utf-8"))}


def drawn(claim, count=50, **options):
    found = []

    @settings(max_examples=count, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(cases(claim=claim, **options))
    def collect(case):
        found.append(case)

    collect()
    return found


def verdicts(claim, count=50, **options):
    each = drawn(claim, count, **options)
    return Counter(dx.check(claim, c, constants=options.get("constants")).verdict for c in each)


@pytest.mark.parametrize("name", THEOREMS)
def test_most_cases_of_a_bound_are_applicable(name):
    expected, claim = THEOREMS[name]
    seen = verdicts(claim, 20 if name == "processing-loses-information" else 40)
    assert seen["inapplicable"] <= seen.total() / 4
    assert expected != "proved" or set(seen) <= {"holds", "inapplicable"}


@pytest.mark.parametrize(
    "premises",
    [
        "assume(f0 == f1 and f2 == f1 and f2 in H)",
        "assume(P0 == P1 and P2 == P3 and P1 == P2)",
        "assume(3*P0 == P1 + 2*P2 and P3 == P0)",
        "assume(P1 - P0 == 0 and f0 == 1 and 0 in H)",
        "setting(labels=3); assume(D0 == D1)",
        "a = weights(sources); assume(P0 == sum(a[k]*P[k] for k in sources))",
        "setting(labels=4); a = weights(sources); assume(D0 == sum(a[k]*D[k] for k in sources))",
        'setting(loss="squared"); t = real(0, 1); assume(D1 == t*D0 + (1 - t)*D2)',
        "assume(all(f[k] == f0 and P0 <= 3*P[k] for k in sources))",
        "assume(P0 <= 2*P1 and P1 <= 3*P0)",
        "assume(kl < inf and chi2(1, 0) != inf)",
        "assume(kl <= 1/10 and all(P1(x) >= 1/20 for x in X))",
        "assume(all(abs(f0(x) - 1/2) == 1/4 for x in X))",
        'setting(loss="absolute", range=(0, 2)); assume(all(g(x) != 0 for g in H for x in X))',
        "eps = real(0, inf); assume(all(abs(Rhat1(g) - R1(g)) < eps for g in H))",
        "C = real(0, inf); assume(hellinger <= C*sqrt(2))",
        "w = function(0, inf); assume(all(P1(x) > 0 and w(x)*P1(x) == P0(x) for x in X))",
        "b = real(1, inf); setting(triangle=b)",
        "assume(lambda_star == 0 and hdh == 0)",
    ],
)
def test_premises_are_met_by_construction(premises):
    assert set(verdicts(f"{premises}; R0(h) >= 0", 70)) == {"holds"}


@pytest.mark.parametrize(
    ("premise", "is_telling"),
    [
        ("R0(h) == 1/3", "tv > 0"),
        ("mean(y for x, y in D0) == mean(y for x, y in D1)", "tv(D0, D1) > 0"),
        ("R1(h) == 0", "R0(h) > 0"),
        ("P0 <= 2*P1", "tv == 1/2"),
        (
            "all(mean(y == c for x, y in D[k]) > 0 for c in Y for k in domains) and all("
            "law(x for x, y in D0 if y == c) == law(x for x, y in D1 if y == c) for c in Y)",
            "tv > 0 and tv(D0, D1) > 0",
        ),
    ],
)
def test_premises_are_often_met_and_not_just_trivially(premise, is_telling):
    each = drawn(f"assume({premise}); tv >= 0", 100)
    met = [dx.check(f"assume({premise}); not ({is_telling})", case).verdict for case in each]
    assert met.count("inapplicable") <= 30 and met.count("refuted") >= 5


def test_the_cases_vary_in_what_the_claim_leaves_open():
    claim = 'setting(labels="any"); Q = weights(H); mean(Rhat[K](g) for g in Q) <= 1 + w1'
    each = drawn(claim, 150)
    assert {len(case.sources) for case in each} == {1, 2, 3, 5}
    assert {case.label_set.count for case in each} == {2, 3, 4, 5}
    assert any(case.target.uncertain is not None for case in each)
    assert len({case.values["Q"] for case in each}) > 10
    assert all(case.metric.table is not None and all(case.sample_sizes) for case in each)


@pytest.mark.parametrize(
    ("claim", "options"),
    [
        ("assume(P0 <= B*P1); tv <= 1 - 1/B", {"constants": {"B": "3/2"}}),
        ("assume(P0 == t*P1 + (1 - t)*P2); tv <= 1 - t", {"constants": {"t": "0:1:1/4"}}),
        (
            "a = weights(sources); assume(P0 == sum(a[k]*P[k] for k in sources)); K == 3",
            {"constants": {"a": "1/2,1/4,1/4"}},
        ),
        ("w = function(0, 2); sum(w(x) for x in X) == 3", {"constants": {"w": [0, 1, 2]}}),
        ("Q = weights(H); max(Q[g] for g in H) >= 1/2", {"constants": {"Q": ["1/2", "1/2"]}}),
        ("K == 4", {"sources": 4}),
        (
            "Q = weights(H); assume(f0 in H); mean(E0(g) - R0(g) for g in Q) == 0",
            {"hypotheses": "intervals"},
        ),
        ("assume(f0 == f1); R0(f0, f1) == 0", {"loss": "squared", "min_points": 9}),
    ],
)
def test_options_go_with_a_claim(claim, options):
    assert set(verdicts(claim, **options)) == {"holds"}


def test_a_failure_shrinks_and_holds_all_that_it_needs():
    claim = "a = weights(sources); e = real(0, 1); assume(Rhat1(h) <= e); K <= 2 + a[1]/2"
    case = find(cases(claim=claim), lambda each: dx.check(claim, each).verdict == "refuted")
    assert (len(case.sources), len(case.points), case.family.size()) == (3, 1, 1)
    assert case.values["e"] == 0
    with pytest.raises(AssertionError, match=r"(?s)sample = .*\[values\]") as failure:
        assert_holds(claim, case)
    saved = dx.loads(str(failure.value).split("case.toml\n\n")[1])
    assert dx.check(saved.claims[0].text, saved).verdict == "refuted"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"claim": "R0(h) <="}, "claim"),
        ({"constants": {"a": 1}}, "no claim"),
        ({"claim": "hdh <= tv", "realisable": True}, "assume"),
        ({"claim": "hdh(0, 2) <= 1", "sources": 1}, "needs sources=2"),
        ({"claim": "setting(sources=2); K == 2", "sources": 3}, "differ"),
        ({"claim": "setting(labels=3); tv <= 1", "loss": "squared"}, "has its own"),
        ({"claim": "tv <= 1", "hypotheses": "all", "max_points": 20}, "limit is"),
    ],
)
def test_options_that_contradict_a_claim_are_refused(options, message):
    with pytest.raises(dx.InvalidInput, match=message):
        cases(**options)
