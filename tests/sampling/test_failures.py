from fractions import Fraction as F
from functools import partial

import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

import daexact as dx
from daexact._exact.reals import enclosure, sqrt
from daexact._language.claim import parse
from daexact.sampling.choose import NoRoute
from daexact.sampling.claims import judging, tabulated
from tests.sampling import twins
from tests.sampling.forcing import only
from tests.sampling.twins import T1, T2, T3, T4, case_of

RATE = "h = argmin(Rhat0(g) for g in H); E0(h) <= 2*C*sqrt(vc/n0)"
POOLED = "h = argmin(n0*Rhat0(g)/(n0 + n1) + Rhat1(g)*n1/(n0 + n1) for g in H)"
DEVIATION = "max(abs(R0(g) - Rhat0(g)) for g in H)"
CLAIMS = [
    f"{POOLED}; E0(h) <= 1/5",
    f"{POOLED}; assume(R1(h) < 1/2); R0(h) <= R1(h) and 1/E0(h) > 2",
    f"{POOLED}; R0(h) <= R0(k) + tv",
    f"{DEVIATION} <= sqrt(1/(3*n0))",
    "R1(h) <= Rhat1(h) + log(2)/n1",
    "max(abs(Rhat0(a, b) - Rhat1(b, a)) for a in H for b in H) <= disc + 1/4",
    "Rhat1(f0, f1) <= R1(f0, f1)",
    "Rhat1(h, f0) + Rhat1(1, f1) != Rhat0(h, h) + Rhat0(0, h)",
    "min(R0(g) for g in H if Rhat1(g) == 0) <= 1/3",
    "assume(Rhat0(h) > 0); not Rhat1(h)/Rhat0(h) > 1 or sqrt(Rhat1(h) - 3/4) > 0",
    "any(Rhat0(g) < Rhat1(g) for g in H if 1/Rhat0(g) > 1) or all(Rhat1(g) > 0 for g in H)",
    "x = min(Rhat0(h), R0(h), 1/2)**2; x <= 1/5; assume(x > 0); 1/(x - 1/9) > 0",
    "h = argmax(Rhat0(g) for g in H if R0(g) < 1); k = argmin(Rhat1(g, h) for g in H); h == k",
    "all(min(Rhat0(g, a) + Rhat1(a) for a in H) <= Rhat1(g) - 1/9 for g in H if R1(g) > 1/2)",
    "n0 + R0(h) <= 5/2",
]
BOUNDS = [
    f"{POOLED}; E0(h) <= 2*C*sqrt(1/(n0 + n1)) + R1(f0, f1)/9",
    f"rate = C/n0; {DEVIATION} < rate",
    "R1(h) <= Rhat1(h) + C*sqrt(Rhat1(h)) + 1/3 and Rhat0(h) - C - C*n0 <= 1/2",
    "all(R0(g) - sqrt(C*log(3)/n0) <= Rhat0(g) for g in H)",
    "assume(Rhat1(h) == 0); C**2*R0(h) >= Rhat0(h)",
    "all(R0(g) <= C/n0 for g in H if Rhat0(g) + Rhat1(g) == 0)",
    "good = any(R0(g) < C for g in H if Rhat0(g) < 1/2); Rhat1(h) == 1 or good",
    "Rhat0(h) == 0 or R0(h)/Rhat0(h) <= C",
]


def check_by(route, *arguments, block=10**6, **options):
    """Check by one route, and raise `NoRoute` if it does not apply."""
    with only(route), pytest.MonkeyPatch.context() as patch:
        patch.setattr(tabulated, "BLOCK_ENTRIES", block)
        found = dx.check(*arguments, **options)
    assert found.route == route
    return found


LISTING = {
    "single": partial(check_by, "single"),
    "blocks": partial(check_by, "blocks"),
    "short blocks": partial(check_by, "blocks", block=40),
}
METHODS = LISTING | {"walk": partial(check_by, "walk")}


@pytest.fixture(params=LISTING)
def method(request):
    return METHODS[request.param]


@pytest.fixture(params=METHODS)
def erm_method(request):
    return METHODS[request.param]


def ways(claims):
    """Pair each claim with every method that is meant for it."""
    return [
        (name, claim)
        for claim in claims
        for name in (METHODS if POOLED in claim else LISTING if "Rhat" in claim else ["single"])
    ]


def drawn_and_checked(data, name, claim, **options):
    """Draw a case to which a method applies. Hypothesis fails the test if it finds none."""
    case = data.draw(twins.cases(sources=(1, 1), points=(2, 2), chain=name == "walk"))
    try:
        return case, METHODS[name](claim, case, **options)
    except NoRoute:
        reject()


def test_a_forced_route_does_not_fall_back():
    with pytest.raises(NoRoute):
        check_by("walk", f"{DEVIATION} <= 1", T2, n=2)


@pytest.mark.parametrize(
    ("case", "n", "delta", "square"),
    [
        (T1, 3, "26/64", "3/64"),
        (T1, 3, "27/64", 0),
        (T2, 4, "0.4", "1/9"),
        (T2, 4, "11/27", 0),
        (T3, 4, "0.124", "1/4"),
        (T3, 4, "1/8", "1/9"),
        (T3, 4, "7/27", 0),
    ],
)
def test_the_least_constants(erm_method, case, n, delta, square):
    found = erm_method(RATE, case, n=n, delta=delta, least="C")
    assert (found.verdict, found.least, found.attained) == ("holds", sqrt(F(square)), True)
    assert found.least_squared == F(square) and found.failure_probability <= F(delta)


def test_a_bound_that_needs_no_constant(erm_method):
    claim = (
        "h = argmin(Rhat0(g)/3 + 2*Rhat1(g)/3 for g in H);"
        "E0(h) <= 2*C*sqrt(vc*(1/(9*n0) + 4/(9*n1))) + 2*(2/3)*(hdh + lambda_star)"
    )
    assert erm_method(claim, T4, n=(2, 4), least="C").least == 0


def test_the_law_of_the_deviation_and_the_edge_of_delta(method):
    for bound, above in (("1/12", 49), ("1/6", 25), ("1/3", 9), ("5/12", 1), ("2/3", 0)):
        found = method(f"{DEVIATION} <= {bound}", T2, n=4, delta="9/81")
        assert (found.failure_probability, bool(found)) == (F(above, 81), above <= 9)


@pytest.mark.parametrize(("name", "claim"), ways(CLAIMS))
@settings(max_examples=6)
@given(st.data(), st.sampled_from([(2, 1), (1, 2), (0, 2)]))
def test_every_method_is_the_reference_on_ordered_samples(name, claim, data, n):
    case, found = drawn_and_checked(data, name, claim, n=n)
    law = twins.verdict_law(claim, case, n)
    assert found.failure_probability == law["refuted"]
    assert found.undefined_probability == law["unknown"]
    assert found.verdict == next(
        v for v in ("refuted", "unknown", "holds", "inapplicable") if law[v]
    )
    if found.sample and all(drawn.label is not None for drawn in found.sample):
        sample = [[], []]
        for domain, point, label, times in found.sample:
            sample[domain] += [(int(point), label)] * times
        assert all(len(part) in (0, size) for part, size in zip(sample, n, strict=True))
        assert twins.verdict_at(parse(claim), case, n, sample) == found.verdict


@pytest.mark.parametrize(("name", "claim"), ways(BOUNDS))
@settings(max_examples=6)
@given(st.data(), st.sampled_from([F(0), F(1, 4)]))
def test_the_least_constant_works_and_no_smaller_one_does(name, claim, data, delta):
    def failure(constant):
        return twins.verdict_law(claim, case, (2, 1), {"C": constant})["refuted"]

    case, found = drawn_and_checked(data, name, claim, n=(2, 1), delta=delta, least="C")
    if found.least is None:
        assert found.failure_probability == failure(F(10**6))
        assert found.verdict == ("refuted" if found.failure_probability > delta else "inapplicable")
        return
    ends, tiny = enclosure(found.least), F(1, 10**20)
    assert found.failure_probability == failure(ends.high + tiny) <= delta
    assert found.least == 0 or failure(ends.low - tiny) > delta
    if isinstance(found.least, F):
        assert found.attained == (failure(found.least) <= delta)


def test_undefined_samples_are_never_passed_over(method):
    found = method("1/max(Rhat0(g) for g in H) >= 1", T1, n=3, delta="0.99")
    assert (found.verdict, found.undefined_probability) == ("unknown", F(27, 64))
    assert [(d.point, d.times) for d in found.sample] == [("0", 3)]
    assert "a divisor is zero" in str(found)


def test_premises(method):
    assert method("assume(Rhat0(h) > 1); R0(h) < 0", T1, n=2).verdict == "inapplicable"
    rare = method("assume(Rhat0(h) == 1); R0(h) == 0 and R0(h) <= 1", T1, n=2, delta="1/16")
    assert (rare.verdict, rare.failure_probability) == ("holds", F(1, 16))


def test_a_constant_that_hurts_gives_no_verdict(method):
    found = method("C*(Rhat0(h) - 1/2) <= 1", T1, n=2, least="C")
    assert (found.verdict, found.least) == ("unknown", None)
    assert "a greater C makes the condition harder" in str(found)


@pytest.mark.parametrize(("kind", "failure"), [("all", 0), ("any", F(1, 2))])
def test_a_filter_that_leaves_nothing_is_no_gap_in_the_least_constant(method, kind, failure):
    coin = case_of(([1], ["1/2"]))
    claim = f"{kind}(R0(g) <= C for g in H if Rhat0(g) == 0)"
    found = method(claim, coin, n=2, delta=failure, least="C")
    assert (found.verdict, found.least, found.failure_probability) == ("holds", F(1, 2), failure)


def test_costing_the_walk_does_not_judge_every_member(six_points, monkeypatch):
    judged, judge = [], judging.Judge.__call__
    monkeypatch.setattr(judging.Judge, "__call__", lambda *given: judged.append(judge(*given)))
    with pytest.raises(dx.InvalidInput, match="The largest sizes"):
        dx.check(f"{POOLED}; R0(h) <= 1/6", six_points, n=(10**4, 10**4))
    assert len(judged) == 2


def test_a_grid_takes_its_worst_setting(erm_method):
    claim = "h = argmin(a*Rhat0(g) + (1 - a)*Rhat1(g) for g in H); E0(h) <= C"
    found = erm_method(claim, T4, n=(2, 4), delta="0.7", constants={"a": "1/3:1:1/3", "C": 0})
    assert (found.failure_probability, found.setting["a"]) == (F(673, 1024), F(1, 3))
    assert found and "a in {1/3, 2/3, 1}" in found.scope
    least = erm_method(claim, T4, n=(2, 4), delta="0.5", least="C", constants={"a": [1, "1/3"]})
    assert (least.least, least.setting) == (F(1, 2), {"a": F(1, 3)})


def test_large_samples_go_through_the_walk(six_points):
    found = dx.check(f"{POOLED}; R0(h) <= 1/6", six_points, n=(10, 100))
    law = dx.erm(six_points, n=(10, 100), alpha="1/11").worst.law
    assert found.failure_probability == sum(p for risk, p in law if risk > F(1, 6)) > 0
    assert sum(drawn.times for drawn in found.sample) == 110
    assert found.route == "walk"


def test_only_the_sampled_domains_are_listed_and_need_no_labels(six_points):
    case = six_points.replace(target=dx.Distribution(range(6), weights=[1] * 6))
    found = dx.check("Rhat0(h, 0) <= R0(h, 0) + 1/2", case, n=(1, 10**6))
    assert found.failure_probability == F(1, 3)
    assert dx.check("Rhat0(h) <= 1", case, n=(1, 1)).verdict == "unknown"


def test_a_class_too_large_to_list():
    case = case_of(([1] * 24, "0" * 24), hypotheses=dx.AllFunctions())
    assert dx.check(f"{DEVIATION} <= C", case, n=1, least="C").least == F(23, 24)


@pytest.mark.parametrize(
    ("claim", "options", "message"),
    [
        ("Rhat0(h) <= 1", {"delta": 2}, "delta is 2"),
        ("Rhat0(h) <= 1", {"least": "C"}, "does not use it"),
        ("Rhat0(h) <= C", {"least": "C", "constants": {"C": 1}}, "has no value"),
        ("Rhat0(h) <= C - C**2", {"least": "C"}, "not shown to get easier"),
        (
            "k = argmin(C*R0(g) for g in H); R1(k) <= C",
            {"least": "C"},
            "not shown to get easier",
        ),
        ("Rhat0(h) <= C*sqrt(kl(0, 0) + 1)", {"least": "C"}, "may be infinite"),
        ("Rhat0(h) == C", {"least": "C"}, "not shown to get easier"),
        ("Rhat2(h) <= 1", {}, "speaks of domain 2"),
        ("Rhat0(h) <= Rhat1(h)", {"n": (500, 500)}, "The largest sizes"),
    ],
)
def test_bad_requests(six_points, claim, options, message):
    with pytest.raises(dx.InvalidInput, match=message):
        dx.check(claim, six_points, **{"n": (2, 2)} | options)


def test_the_command(run, run_json, tmp_path):
    T1.save(path := tmp_path / "t1.toml")
    found = run_json("check", path, RATE, "--n", 3, "--set", "C=0.2", status=1)
    assert (found["verdict"], found["failure_probability"]) == ("refuted", "27/64")
    assert found["witnesses"]["sample"] == [{"domain": 0, "point": "0", "label": "0", "times": 3}]
    least = run_json("check", path, RATE, "--n", 3, "--least", "C")
    assert least["least_squared"] == "3/64" and set(least["least"]) == {"low", "high"}
    assert (
        "The least C is sqrt(3/64) ≈" in run("check", path, RATE, "--n", 3, "--least", "C").stdout
    )
