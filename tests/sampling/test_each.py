"""`--each`, against claims written a second time in Python, on ordered samples."""

from collections import Counter
from fractions import Fraction as F
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import daexact as dx
from tests.sampling import twins
from tests.sampling.forcing import only
from tests.sampling.twins import T1, case_of, mean_loss, risk

HOEFFDING = "R1(h) <= Rhat1(h) + sqrt(log(10)/(2*n1))"
N = (2, 1)


def deviation(case, sample, h):
    return risk(case, h) - mean_loss(case, h, sample[0])


def overtaking(case, sample, g, h):
    if mean_loss(case, h, sample[0]) > mean_loss(case, g, sample[0]):
        return 0
    apart = sum(case.loss.between(h[x], g[x]) for x, _, _ in sample[1])
    return risk(case, h) - risk(case, g) - apart


def nearest(case, sample, h):
    rows = twins.members(case)
    fits = [mean_loss(case, g, [(x, h[x], 1) for x, _, _ in sample[0]]) for g in rows]
    scores = [fit + mean_loss(case, g, sample[1]) for fit, g in zip(fits, rows, strict=True)]
    return min(scores) - risk(case, h)


def regret(case, sample, h):
    return twins.erm_risk(case, sample, [F(1, 2)] * 2, "worst") - risk(case, h)


REGRET = "k = argmin(Rhat0(g) + Rhat1(g) for g in H); R0(k) - R0(h) <= C"
# Each claim, its free names in order, and the C that one sample needs.
CLAIMS = [
    ("R0(h) <= Rhat0(h) + C", "h", deviation),
    ("assume(Rhat0(h) <= Rhat0(g)); R0(h) <= R0(g) + Rhat1(h, g) + C", "gh", overtaking),
    ("min(Rhat0(h, g) + Rhat1(g) for g in H) <= R0(h) + C", "h", nearest),
    (REGRET, "h", regret),
]
WAYS = [(route, *claim) for route in ("single", "blocks") for claim in CLAIMS]


@pytest.mark.parametrize(("route", "claim", "names", "needed"), [*WAYS, ("walk", *CLAIMS[-1])])
@settings(max_examples=8)
@given(st.data(), st.sampled_from([F(0), F(1, 4)]))
def test_it_is_the_worst_choice_on_ordered_samples(route, claim, names, needed, data, delta):
    case = data.draw(twins.cases(sources=(1, 1), points=(2, 2), chain=route == "walk"))
    laws = {}
    for choice in product(map(tuple, twins.members(case)), repeat=len(names)):
        laws[choice] = law = Counter()
        for sample, chance in twins.ordered_samples(case, N):
            law[max(0, needed(case, sample, *choice))] += chance

    def failure(law, constant):
        return sum(chance for need, chance in law.items() if need > constant)

    def least(law):
        return min(constant for constant in (0, *law) if failure(law, constant) <= delta)

    def checked(**options):
        with only(route):
            found = dx.check(claim, case, n=N, delta=delta, each=True, **options)
        assert found.route == route
        return found, laws[tuple(tuple(found.witness[name]) for name in names)]

    found, law = checked(constants={"C": ["1/2", "1/9"]})
    worst = max(failure(each, F(1, 9)) for each in laws.values())
    assert found.failure_probability == failure(law, found.setting["C"]) == worst
    assert found.verdict == ("refuted" if worst > delta else "holds")
    found, law = checked(least="C")
    assert found.least == least(law) == max(map(least, laws.values()))
    assert found.failure_probability == max(failure(each, found.least) for each in laws.values())


def test_hoeffding_holds_for_each_h_and_not_for_all_at_once(run, run_json, six_points, tmp_path):
    six_points.replace(hypotheses=dx.Intervals()).save(path := tmp_path / "six.toml")
    arguments = ("check", path, HOEFFDING, "--n", "0,10", "--delta", "1/10")
    at_once = run(*arguments)
    words = " ".join(at_once.stdout.split())
    assert at_once.exit_code == 1 and "for all h at once" in words and "--each" in words
    found = run_json(*arguments, "--each")
    assert (found["verdict"], found["each"]) == ("holds", True)
    assert "on its own" in found["scope"] and "at once" not in found["scope"]


def test_each_is_offered_only_where_it_could_help():
    assert "--each" in str(dx.check("R0(h) <= Rhat0(h)", T1, n=2))
    assert "--each" not in str(dx.check("R0(h) <= Rhat0(h)", T1, n=2, each=True))
    assert "--each" not in str(dx.check("R0(h) <= Rhat0(h)", T1, n=2, delta=1))
    assert "--each" not in str(dx.check("max(Rhat0(g) for g in H) > 0", T1, n=2))


def test_a_hold_out_sample_may_be_large(six_points):
    found = dx.check("Rhat1(h) > 0 or R1(h) == 0", six_points, n=(0, 1000), each=True)
    assert found.failure_probability == F(7, 9) ** 1000
    assert sum(drawn.times for drawn in found.sample) == 1000


def test_one_undefined_choice_is_not_passed_over():
    found = dx.check("1/(1 - Rhat0(h)) >= 1", T1, n=2, each=True)
    assert (found.verdict, found.undefined_probability) == ("unknown", F(1, 16))
    assert list(found.choice["h"]) == [0, 1]


def test_bad_requests():
    with pytest.raises(dx.InvalidInput, match="--each needs sample sizes"):
        dx.check("R0(h) <= 1", T1, each=True)
    wide = case_of(([1] * 40, "0" * 40), hypotheses=dx.AllFunctions())
    with pytest.raises(dx.InvalidInput, match="smaller class"):
        dx.check("Rhat0(h) <= 1", wide, n=1, each=True)
