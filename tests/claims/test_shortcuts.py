"""Claims that the class's structure settles must list no members, and find the same worst one."""

import random
from fractions import Fraction as F

import pytest

import daexact as dx
from daexact import limits
from daexact._check import loops, readings


@pytest.fixture(autouse=True)
def every_class_is_large(monkeypatch):
    monkeypatch.setattr(loops, "FEW_MEMBERS", 0)
    monkeypatch.setattr(readings, "FEW_PREDICTIONS", 0)


def small_case(seed, hypotheses=None, **options):
    rng = random.Random(seed)
    target, source = (
        dx.Distribution(
            range(5),
            weights=[rng.randint(1, 5), *rng.choices(range(6), k=4)],
            labels=rng.choices([0, 1, 0, 1, F(1, 2), F(1, 4)], k=5),
        )
        for _ in range(2)
    )
    return dx.Case(
        target=target, sources=[source], hypotheses=hypotheses or dx.Intervals(), **options
    )


def assert_same_as_listing(claim, cases, monkeypatch):
    monkeypatch.setattr(loops, "FEW_MEMBERS", 10**9)
    monkeypatch.setattr(readings, "FEW_PREDICTIONS", 10**9)
    for case, direct in cases:
        listed = dx.check(claim, case)
        assert (direct.verdict, direct.slack) == (listed.verdict, listed.slack)


LINEAR = [
    *(f"R0(h) - R1(h) {relation} 1/9" for relation in ("<", "<=", "==", ">=", ">")),
    *(f"any(R0(g) - R1(g) {relation} 1/3 for g in H)" for relation in (">", ">=")),
    *(f"any(R0(g) - R1(g) {relation} -1/3 for g in H)" for relation in ("<", "<=")),
    "all(R0(g) - R1(g) <= 1/3 for g in H)",
    "any(R0(g) != min(R0(a) for a in H) for g in H)",
    "any(R0(g) != max(R0(a) for a in H) for g in H)",
    "R0(h)/3 + R1(f0, h)*2 - 3*R1(h) + R0(h, h) <= 0",
    "(0 - 1/2)*R0(h) + R1(h)/(0 - 3) + 0*R0(h, 1) <= 0",
    "2*abs(R0(h) - R1(h)) + max(E0(h), E1(h)) - min(R0(h, 0), R1(h, 1)) <= 1",
    "-2*min(R0(h), R1(h, 0)) <= R1(h)",
    "abs(R0(h, 0) - R1(h, 0)) + 3*R1(h) <= 1",
    "abs(3*R0(h) - 2*R1(h, 0)) + R1(h, 0) - 2*R0(h) <= 1",
    "abs(2*R1(h, 0) - 3*R0(h)) + R1(h, 0) - 2*R0(h) <= 1",
    "abs(R1(h) - 1) + R1(h)*3/2 + R0(h)/9 <= 1",
    "abs(R1(h)) - R1(h)*3/2 + R0(h)/9 <= 1",
    "0*abs(R0(h) - 1/2) <= 1",
    "d = abs(R0(h) - R1(h)); assume(tv >= 0); d <= 1 and d + R0(h, 0) <= 2",
    "d = min(R0(h), R1(h)); d >= 0",
    "R0(h)/(tv - tv) <= 1",
    "all(R0(g) <= 9/10 and R1(g) >= 1/10 for g in H)",
    "any(R0(g) > 9/10 or R1(g) < 1/10 for g in H)",
    "all(R0(g) <= 9/10 or tv < 0 for g in H)",
    "any(R0(g) > 9/10 and tv >= 0 for g in H)",
    "all(R0(g) <= R1(g) + inf for g in H)",
    "r(z) = 1 - h(z); R0(r) <= sum(P1(x)*h(x)**2 for x in X if h(x) != f0(x))",
    "R0(h) <= (1 + chi2(0, 0))*R1(h)",
    "assume(R0(h) != 1/2 or tv >= 0); R0(h) <= R1(h)",
    "R0(h)*log(tv - tv) <= 1",
    "h = argmin(R0(g, 0) - R0(g, 0) for g in H); R1(h) <= 1",
    "h = argmin(R1(g) for g in H); 50*R0(h) <= 1",
    "h = argmax(R1(g) for g in H); R0(h, 0) >= 0",
    "min(R0(g) - R1(g) for g in H) <= max(abs(R0(g, 0) - R1(g)) for g in H)",
]
OTHERS = [
    "R0(h) != 1/2",
    "sum(R[k](h, 0)*R0(h, 1) for k in domains) <= 0",
    "min(P0(x)*h(x) + P1(x)*(1 - h(x)) for x in X) + R0(h, 1)*R1(h, 0) <= 0",
    "assume(max(R1(h), 1/9) <= 1/3 or tv < 0); R0(h) >= R1(h)",
    "R0(h, 0) <= 1/3 or R0(h, 0) >= 2/3",
    "any(R0(g, 0) > 1/3 and R0(g, 0) < 2/3 for g in H)",
    "assume(max(R1(h), 1/9) <= 1/2); R0(h) <= R1(h)",
    "max(P0(x)*h(x) - P1(x)*(1 - h(x)) for x in X) >= 0",
    "sum(P0(x)*h(x)*(1/2 - R1(h, 0)) for x in X) <= 0",
    "sum(P0(x)*h(x) for x in X if R1(h, 0) < 1/2) <= 0",
    "sum(P0(x)*h(x)*(1 - h(z)) for x in X for z in X) <= 0",
    "r(z) = h(z)*(R1(h, 0) < 1/2); R0(r, 0) <= 0",
    "assume(R1(h, 0)**2 > 1/9 or tv < 0); R0(h) <= R1(h)",
    "assume(R1(h, 0)**2 > 1/9 and tv >= 0 or tv < 0); R0(h) <= R1(h)",
    "assume(R1(h) <= 1/2 and tv >= 0 or tv < 0); R0(h) <= R1(h)",
    "abs(R0(h) - 1/2) >= 1/9",
    "max(R0(h), R1(h)) >= 1/3",
    "min(R0(h), R1(h)) <= 1/3",
    "R0(h)*R1(h, 0) <= 1/9",
    "1/(R0(h) - 1/2) <= 1",
    "R0(h)**2 <= R1(h)",
    "sqrt(2)*R0(h) <= R1(h)",
    "d = 1/R0(h, 0); assume(tv > 1); d > 0",
    "d = 1/R0(h, 1); R0(h) <= 1 and d > 0",
    "assume(R1(h) <= 1/2); R0(h) <= 1/2",
    "ok = R1(h) <= 1/2; ok or R0(h) <= 1/2",
    "R0(h, g) <= R1(h, g)",
    "h = argmax(abs(R0(g, 0) - 1/2) for g in H); R1(h) <= 1/2",
    "h = argmin(R0(g) for g in H if R1(g) > 1/2); R1(h) <= 1/2",
    "h = argmin(R0(g, 0)*0 for g in H); R0(h)*R1(h) <= 1/9",
    "max(R0(a, b) - R1(a) for a in H for b in H if R1(b) < 1/2) <= 0",
    "max(R0(a, b) - R1(a) for a in H for b in H) <= 0",
]


@pytest.mark.parametrize("claim", LINEAR)
def test_a_linear_claim_lists_no_members(claim, monkeypatch):
    cases = [small_case(seed) for seed in range(4)]
    with monkeypatch.context() as patch:
        for name in ("members", "all_best"):
            patch.setattr(type(cases[0].family), name, None)
        found = [(case, dx.check(claim, case)) for case in cases]
    assert_same_as_listing(claim, found, monkeypatch)


@pytest.mark.parametrize("claim", OTHERS)
def test_other_claims_take_no_wrong_shortcut(claim, monkeypatch):
    cases = [small_case(seed) for seed in range(2)]
    assert_same_as_listing(claim, [(case, dx.check(claim, case)) for case in cases], monkeypatch)


@pytest.mark.parametrize("claim", OTHERS)
def test_small_blocks_and_single_members_give_the_same(claim, monkeypatch):
    case, found = small_case(0), []
    for name, value in (("BLOCK_ENTRIES", 7), ("BLOCK_ENTRIES", 1), ("_PAIRS_WORTH_AN_ARRAY", 0)):
        with monkeypatch.context() as patch:
            patch.setattr(loops, name, value)
            found.append((case, dx.check(claim, case)))
    assert_same_as_listing(claim, found, monkeypatch)


@pytest.mark.parametrize(
    "claim",
    [
        "R0(h) <= sqrt(R1(h)) + 1/9",
        "R0(h) - 1/2 < sqrt(2)*abs(log(R1(h) + 1/3)) - exp(-R0(h, 0))",
        "assume(R1(h) > 1/3); R0(h)/sqrt(R1(h)) >= (R0(h) - sqrt(1/5))**2 + R1(h)**(-1/3) - 1",
        "max((R0(g) - sqrt(R1(g)))**3 for g in H) <= min(min(sqrt(R0(g)), R1(g)) for g in H)",
        "any(sqrt(R0(g)*R1(g)) < 1/4 for g in H)",
        "log(R0(h, 0)) <= sqrt(R1(h))",
        "R0(h) <= sqrt((1 + chi2(0, 0))*R1(h))",
        "R0(h) + kl <= sqrt((1 + chi2)*(1 + R1(h))) + kl - 1",
        "sqrt(R0(h)) <= (inf if R1(h) < 1/2 else 1/2)",
    ],
)
def test_bounds_leave_the_worst_member_in(claim, monkeypatch):
    cases = [small_case(seed, dx.AllFunctions()) for seed in range(3)]
    with monkeypatch.context() as patch:
        patch.setattr(loops, "_WORTH_BOUNDING", 0)
        found = [(case, dx.check(claim, case)) for case in cases]
    assert_same_as_listing(claim, found, monkeypatch)


def test_a_filter_limits_the_ties():
    claim = "h = argmin(R0(g, 0) for g in H if R0(g, 0) == 1); R0(h, 0) == 1"
    assert dx.check(claim, small_case(0))


def test_the_objective_outweighs_the_condition_by_any_margin():
    target = dx.Distribution(range(4), weights=[1, 1, 1, 1], labels=[0, 0, 0, 0])
    source = dx.Distribution(range(4), weights=[1, 0, 0, 0], labels=[0, 0, 0, 0])
    case = dx.Case(target=target, sources=[source], hypotheses=dx.AllFunctions())
    assert dx.check("h = argmin(R0(g) for g in H); R1(h) <= 0", case)
    assert dx.check("h = argmax(R0(g) for g in H); R1(h) >= 1", case)


@pytest.mark.parametrize("loss", ["squared", "root"])
def test_other_losses(loss, monkeypatch):
    claim, case = "h = argmin(R1(g) for g in H); R0(g) <= R1(g, h)", small_case(1, loss=loss)
    assert_same_as_listing(claim, [(case, dx.check(claim, case))], monkeypatch)


@pytest.mark.parametrize(
    "claim",
    [
        "R0(a)*R1(a, b)*R0(b, c)**2 <= 1",
        "max(R0(a)*R1(a, b)*R0(b, c)**2 for a in H for b in H for c in H) <= 1",
        "max(R0(a)*R1(a, b)*R0(b, c)**2 for c in H) <= 1",
        "a = argmin(0*R0(g) for g in H); R0(a)*R1(a, b)*R0(b, c)**2 <= 1",
    ],
)
def test_nested_loops_are_refused_with_their_size(claim, monkeypatch):
    monkeypatch.setattr(limits, "ENUMERATION", limits.Limit(2, "steps"))
    with pytest.raises(dx.InvalidInput, match=" 4,096 choices"):
        dx.check(claim, small_case(0))


def test_a_loop_that_does_not_change_is_run_once(monkeypatch):
    monkeypatch.setattr(limits, "ENUMERATION", limits.Limit(2, "steps"))
    assert dx.check("R0(a)*R1(a, b) <= 1 + max(R0(c)**2 for c in H)", small_case(0))
