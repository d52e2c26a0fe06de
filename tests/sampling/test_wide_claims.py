"""Values, loops over domains, defined labelings and several labels, by each route."""

from fractions import Fraction as F

import pytest

import daexact as dx
from daexact._exact.reals import sqrt
from tests.differential import twin
from tests.differential.plain import PlainCase
from tests.sampling.forcing import only
from tests.sampling.twins import T1, case_of

HALF, THIRD = F(1, 2), F(1, 3)
VALUES = {"a": [F(1, 4), F(1, 4), HALF], "b": THIRD, "w": [THIRD, F(1)]}
MASSES = [[THIRD, 2 * THIRD], [HALF, HALF], [F(3, 4), F(1, 4)]]
TWO = PlainCase(MASSES, [[0, 1], [F(1, 4), 1], [1, 0]], [[0, 0], [0, 1], [1, 1]], values=VALUES)
THREE = PlainCase(
    MASSES,
    [[0, 2], [[HALF, F(1, 4), F(1, 4)], 1], [2, [0, THIRD, 2 * THIRD]]],
    [[0, 1], [0, 2], [2, 2]],
    values=VALUES,
    label_count=3,
)
N = (1, 2, 1)

POOLED = "a = weights(domains); h = argmin(sum(a[k]*Rhat[k](g) for k in domains) for g in H)"
WALKED = [
    f"{POOLED}; E0(h) <= 1/5",
    "h = argmax(-sum(n[k]*Rhat[k](g) for k in sources)/K for g in H); R0(h) <= bayes(0)",
    "b = real(0, 1); h = argmin(b*Rhat0(g) + (1 - b)*Rhat[K](g) for g in H); R1(h) <= 1/2",
]
SUMS = [
    *WALKED,
    f"{POOLED}; E0(h) <= max(abs(sum(a[k]*(Rhat[k](g) - R[k](g)) for k in domains)) for g in H)",
    "all(R[k](h) <= Rhat[k](h) + 1/(2*n[k]) for k in sources)",
    "min(Rhat[k](g) for k in domains for g in H if Rhat[k](g) > 0 and R[k](g) > 1/4) <= 1/2",
    "max(Rhat[j](h) - Rhat[k](h, f[j]) for j in sources for k in domains if j != k) < 1",
    "all(Rhat[k - 1](h) <= Rhat[k](h) for k in sources)",
    "any(Rhat[k](h) == 0 for k in domains if n[k] == 1)",
    "other(x) = 0 if h(x) == 1 else 1; Rhat1(other) + Rhat2(other, h) >= 3/2",
    "best(x) = max(g(x) for g in H if R0(g) <= R0(h)); Rhat1(best) <= 1/2",
    "v(x) = h(x)/h(x); Rhat1(v) <= 1/2",
    "v(x) = 1 if Rhat1(h) > 1/2 else h(x); R0(v) <= 1/2",
    "sum(P0(x)*Rhat1(h) for x in X if h(x) == 0) <= 1/4",
    "(inf if Rhat1(h) == 1 else Rhat2(h)) <= kl + 1",
    'setting(labels="any", sources=2); Rhat1(h) <= 1/2',
    "setting(labels=3); Rhat1(h) <= 1/2",
]
NOT_SUMS = [
    "v(x) = 1 if Rhat1(h) > 1/2 else h(x); Rhat2(v) <= 1/2",
    "tv(law(Rhat1(h)*h(x) for x in P0), law(h(x) for x in P1)) <= 1/2",
]
WAYS = [
    *(("walk", claim) for claim in WALKED),
    *(("blocks", claim) for claim in SUMS),
    *(("single", claim) for claim in SUMS + NOT_SUMS),
]


def assert_agreed(claim, case, **options):
    found = dx.check(claim, dx.loads(case.to_toml()), n=N, delta="1/5", **options)
    verdict, failure, undefined = twin.sampled(claim, case, N, "1/5", **options)
    assert (found.verdict, found.failure_probability) == (verdict, failure)
    assert options or found.undefined_probability == undefined
    return found


@pytest.mark.parametrize("case", [TWO, THREE], ids=["two labels", "three labels"])
@pytest.mark.parametrize(("route", "claim"), WAYS)
def test_each_route_finds_what_the_twin_does(route, claim, case):
    with only(route):
        assert_agreed(claim, case)


@pytest.mark.parametrize("claim", SUMS[len(WALKED) + 1 :])
def test_each_hypothesis_on_its_own(claim):
    with only("blocks"):
        assert_agreed(claim, THREE, each=True)


@pytest.mark.parametrize("claim", [*NOT_SUMS, "w = function(0, 1); Rhat1(w) <= 1/5"])
def test_what_is_no_sum_over_the_draws_is_not_taken_for_one(claim):
    assert assert_agreed(claim, TWO).route == "single"


def test_a_value_comes_from_the_constants_or_else_from_the_case():
    claim, case = "b = real(0, 1); max(Rhat0(g) for g in H) <= b", T1.replace(values={"b": 1})
    assert dx.check(claim, case, n=2).verdict == "holds"
    assert dx.check(claim, case, n=2, constants={"b": 0}).verdict == "refuted"
    assert dx.check(claim, case, n=2, constants={"b": 2}).verdict == "inapplicable"
    with pytest.raises(dx.InvalidInput, match="--set b=VALUE"):
        dx.check(claim, T1, n=2)


def test_only_the_domains_in_a_loop_are_sampled(six_points):
    found = dx.check("sum(Rhat[k](h) for k in sources) < 1", six_points, n=(10**6, 3))
    assert {drawn.domain for drawn in found.sample} == {1}


def test_labels_that_no_sample_reads_do_not_close_the_walk():
    case = case_of(([1, 1, 1, 0], [1, 0, 1, None]), ([0, 1, 2, 1], [None, 1, 0, 0]))
    found = dx.check("h = argmin(Rhat0(g) + Rhat1(g) for g in H); E0(h) <= 0", case, n=(100, 100))
    law = dx.erm(case, n=(100, 100), alpha=HALF).worst.law
    assert (found.route, found.failure_probability) == ("walk", 1 - law[0].probability)


def test_a_label_that_is_absent_matters_only_where_it_is_drawn():
    case = case_of(([1, 0], [1, None]), ([9, 1], [1, 0]))
    found = dx.check("Rhat1(h, f0) <= 1", case, n=(0, 500))
    assert (found.route, found.undefined_probability) == ("blocks", 1 - F(9, 10) ** 500)
    assert "has no label at 1" in str(found)


def test_a_weighted_erm_with_its_deviation_goes_in_blocks(six_points):
    claim = f"""{POOLED}
eps = max(abs(sum(a[k]*(Rhat[k](g) - R[k](g)) for k in domains)) for g in H)
E0(h) <= 2*eps + 2*sum(a[k]*(lambda_star(0, k) + hdh(0, k)) for k in sources)"""
    found = dx.check(claim, six_points, n=(4, 8), constants={"a": "1/4,3/4"})
    assert (found.verdict, found.route) == ("holds", "blocks")


@pytest.mark.parametrize("route", ["single", "blocks"])
@pytest.mark.parametrize(
    ("claim", "least", "attained"),
    [
        ("assume(Rhat0(h) > C); Rhat0(h) <= 1/2", 1, True),
        ("Rhat0(h) <= min(2, C/sqrt(n0))", sqrt(F(2)), True),
        ("all(Rhat[k](h) < C for k in domains)", 1, False),
        ("Rhat0(h) <= 1 + C + 0*log(C)", 0, False),
        ("Rhat0(h) <= 1 + sqrt(C)", 0, True),
    ],
)
def test_the_least_constant(route, claim, least, attained):
    with only(route):
        found = dx.check(claim, T1.replace(sources=[T1.target]), n=(2, 2), least="C")
    assert (found.verdict, found.least, found.attained) == ("holds", least, attained)
