import math
import re
from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import daexact as dx
from daexact._exact.counting import count_vectors, vector_count
from daexact.limits import SAMPLING_WORK
from daexact.sampling.draws.cells import Scaled, predictions
from daexact.sampling.draws.gains import Draws
from daexact.sampling.draws.tables import SampleTable
from daexact.sampling.engines import walks
from daexact.sampling.engines.minimisers import Minimisers
from daexact.sampling.engines.pairs import Pairs, winner_weights
from daexact.sampling.routes.erm import ErmRoutes
from tests.sampling import twins
from tests.sampling.forcing import only
from tests.sampling.twins import T1, T2, T3, T4, case_of

TIES = st.sampled_from(["best", "worst", "first"])


def walked(minimisers, n):
    [(_, chances)] = minimisers.walked(n, minimisers.orders)
    return chances


def listed(minimisers, n):
    [(chances, _)] = winner_weights(Pairs(minimisers.terms(n)), minimisers.orders)
    return list(chances)


def test_the_four_small_laws():
    t1, t2, t3 = (dx.erm(case, n=n, alpha=1) for case, n in ((T1, 3), (T2, 4), (T3, 4)))
    assert t1.worst.law == ((0, F(37, 64)), (F(1, 4), F(27, 64)))
    assert t1.best.law == t3.best.law == ((0, 1),)
    assert (t2.worst.law[1], t2.best.law[1]) == ((F(2, 3), F(11, 27)), (F(2, 3), F(1, 9)))
    assert t3.worst.law == ((0, F(20, 27)), (F(1, 3), F(29, 216)), (F(1, 2), F(1, 8)))
    t4 = dx.erm(T4, n=(2, 4), alpha="1/3")
    assert (t4.worst.law[1], t4.best.law[1]) == ((F(1, 2), F(673, 1024)), (F(1, 2), F(161, 512)))


def test_quantiles_are_the_least_risks_that_reach_the_level():
    law = dx.erm(T3, n=4, alpha=1).worst
    levels = (0, "20/27", "0.741", "7/8", "0.876", 1)
    assert list(map(law.quantile, levels)) == [0, 0, F(1, 3), F(1, 3), F(1, 2), F(1, 2)]
    with pytest.raises(dx.InvalidInput, match="level is 2"):
        law.quantile(2)


def test_six_points(six_points):
    small = dx.erm(six_points, n=(3, 6), alpha="1/2")
    assert small.best.expected_risk == F(3553045, 43046721)
    assert small.worst.expected_risk == F(13589941, 86093442)
    for n, expected in (((10, 100), "0.113041752924"), ((20, 200), "0.122604360118")):
        large = dx.erm(six_points, n=n, alpha=0.5, ties="first")
        assert round(large.first.expected_risk, 12) == F(expected)
        minimisers = Minimisers(six_points, predictions(six_points), large.alpha, [np.arange(7)])
        assert walked(minimisers, n) == listed(minimisers, n)


def test_a_costly_comparison_with_the_target_alone_is_left_out(six_points):
    labels = [1, 0, 1, 0, 1, 0]
    case = six_points.replace(target=dx.Distribution(range(6), weights=[1] * 6, labels=labels))
    found = dx.erm(case, n=(30, 40), alpha=0.5, ties="first")
    assert found.first.worse_than_target_only is None
    assert "target-only ERM would take" in found.reason


@settings(max_examples=80)
@given(twins.cases(), TIES, st.data())
def test_the_law_is_that_of_ordered_samples(case, ties, data):
    n, alpha = data.draw(twins.designs(case, draws_in_all=3))
    found = dx.erm(case, n=n, alpha=alpha, ties=ties).by_ties[ties]
    assert (list(found.law), found.worse_than_target_only) == twins.erm_law(case, n, alpha, ties)
    assert sum(atom.probability for atom in found.law) == 1
    assert [dx.risk(h, case) for h in found.hypotheses] == [atom.risk for atom in found.law]


@settings(max_examples=30)
@given(twins.cases(binary=True), TIES, st.data())
def test_asking_the_class_gives_the_same_law(case, ties, data):
    n, alpha = data.draw(twins.designs(case, draws_in_all=3))
    with only("single"):
        found = dx.erm(case, n=n, alpha=alpha, ties=ties)
    law = found.by_ties[ties]
    assert (list(law.law), law.worse_than_target_only) == twins.erm_law(case, n, alpha, ties)
    assert found.route == "single"


@given(twins.cases(binary=True), st.data())
def test_a_class_breaks_ties_by_further_weights(case, data):
    size, rows = len(case.points), twins.members(case)
    weights = st.lists(st.sampled_from([0, 1, -1, 2**61, -(2**70)]), min_size=size, max_size=size)
    both = np.array([data.draw(weights), data.draw(weights)], dtype=object)
    found = case.family.best_then(*both)
    assert tuple(both @ list(found)) == max(tuple(both @ row) for row in rows)


def test_a_class_too_large_to_list():
    case = case_of(([1] * 30, "0" * 30), hypotheses=dx.AllFunctions())
    assert dx.erm(case, n=2, alpha=1).worst.law == ((F(28, 30), F(29, 30)), (F(29, 30), F(1, 30)))


@settings(max_examples=150)
@given(twins.cases(chain=True, points=(1, 6), sources=(0, 1)), st.data())
def test_walks_weigh_each_member_as_listing_does_in_any_order(case, data):
    n, alpha = data.draw(twins.designs(case, draws_in_all=7))
    order = np.array(data.draw(st.permutations(range(case.family.size()))))
    minimisers = Minimisers(case, predictions(case), alpha, [order])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(walks._spread, "pays_off", lambda _: True)
        assert walked(minimisers, n) == listed(minimisers, n)


@settings(max_examples=60)
@given(twins.cases(points=(2, 4), sources=(0, 1)), st.data())
def test_counting_decisive_cells_once_changes_no_winner(case, data):
    n, alpha = data.draw(twins.designs(case, draws_in_all=9))
    order = np.array(data.draw(st.permutations(range(case.family.size()))))
    terms = Minimisers(case, predictions(case), alpha, [order]).terms(n)
    found = []
    with pytest.MonkeyPatch.context() as patch:
        for is_capped in (False, True):
            patch.setattr(Draws, "pays_to_cap", lambda *_, answer=is_capped: answer)
            [(weights, worse)] = winner_weights(Pairs(terms, first_apart=True), [order], order)
            found.append((list(weights), worse))
    assert found[0] == found[1]


@pytest.mark.parametrize(
    ("labels", "decisive"), [("1100", [0, 1, 2, 3]), ("1010", [0, 3]), ("0110", [3])]
)
def test_a_cell_is_decisive_where_no_undominated_member_errs(labels, decisive):
    case = case_of(([1] * 4, labels))
    [draws] = Minimisers(case, predictions(case), [F(1)], []).draws
    assert draws.decisive == decisive


@pytest.mark.parametrize("alpha", [F(1, 3), F(2**52 - 1, 2**53), F(2**58, 2**59 + 1), F(1, 10**30)])
def test_long_weights_and_masses_on_both_sides_of_int64(alpha):
    case = case_of(([2**70, 3, 1], "101"), ([1, 2**61 - 1, 5], ["1/7", 1, 0]), ([1, 1, 1], "011"))
    n, weights = (2, 1, 1), (alpha, (1 - alpha) / 2, (1 - alpha) / 2)
    found = dx.erm(case, n=n, alpha=weights).worst
    assert (list(found.law), found.worse_than_target_only) == twins.erm_law(
        case, n, weights, "worst"
    )
    minimisers = Minimisers(case, predictions(case), weights, [np.arange(4)])
    assert walked(minimisers, n) == listed(minimisers, n)


def test_an_irrational_loss():
    case = case_of(([1, 2], [0, 2]), ([1, 1], [3, 1]), rows=[[0, 0], [2, 2], [1, 4]], loss="root")
    found = dx.erm(case, n=(2, 2), alpha="1/3").worst
    assert found.expected_risk == twins.expected_risk(case, (2, 2), lambda _: F(1, 3), "worst")
    assert isinstance(found.expected_risk, dx.Enclosure)


@pytest.mark.parametrize(
    ("hypotheses", "n"), [(dx.Thresholds(), (12, 60)), (dx.Intervals(), (5, 12))]
)
def test_a_seeded_simulation_agrees(hypotheses, n):
    case = case_of(
        ([1, 2, 2, 1], [1, "3/4", 0, 0]), ([3, 1, 1, 2], [1, 0, 1, "1/5"]), hypotheses=hypotheses
    )
    random, trials = np.random.default_rng(4), 40_000
    rows = np.array(twins.members(case), dtype=int)
    scores = 0
    for domain, factor in enumerate((3 * n[1], 7 * n[0])):
        points, labels, chances = zip(*twins.draws(case, domain), strict=True)
        counts = random.multinomial(n[domain], list(map(float, chances)), size=trials)
        scores = scores + factor * counts @ (rows[:, points] != labels).T
    risks = np.array([float(twins.risk(case, h)) for h in twins.members(case)])
    worst = np.where(scores == scores.min(axis=1, keepdims=True), risks, 0).max(axis=1)
    for risk, chance in dx.erm(case, n=n, alpha="0.3").worst.law:
        error = abs((worst == float(risk)).mean() - chance)
        assert error <= 4 * math.sqrt(chance * (1 - chance) / trials) + 1 / trials


@given(st.lists(st.integers(1, 4), min_size=1, max_size=4), st.integers(1, 5))
def test_both_listings_of_count_vectors_are_multinomial(masses, size):
    listed = dict(count_vectors(masses, size))
    assert len(listed) == vector_count(size, len(masses))
    for counts, weight in listed.items():
        orders = math.factorial(size) // math.prod(map(math.factorial, counts))
        assert weight == orders * math.prod(m**c for m, c in zip(masses, counts, strict=True))
    table = SampleTable.of(Draws(masses, Scaled(np.eye(len(masses), dtype=int)), ()), size)
    assert dict(zip(map(tuple, table.sums.T.tolist()), table.weights, strict=True)) == listed
    assert [table.counts(i, size) for i in range(len(table))] == table.sums.T.tolist()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"alpha": ["3/2", "-1/2"]}, "cannot be negative"),
        ({"alpha": ["1/2", "1/3"]}, "sums to 5/6"),
        ({"n": (0, 4)}, "the target the weight 1/2, but n0 is 0"),
        ({"n": 3}, "n has 1 entry, but the case has 2 domains"),
        ({"n": (-1, 2)}, "n0 is -1"),
        ({"n": (1, 10**9)}, "n1 needs"),
        ({"ties": "last"}, "ties is 'last'"),
    ],
)
def test_bad_requests(options, message):
    with pytest.raises(dx.InvalidInput, match=message):
        dx.erm(T4, **{"n": (2, 4), "alpha": "1/2"} | options)


@pytest.mark.parametrize("hypotheses", [dx.Thresholds(), dx.Intervals()])
def test_a_refusal_gives_the_cost_and_the_largest_sizes(six_points, hypotheses):
    case = six_points.replace(hypotheses=hypotheses)
    with pytest.raises(dx.InvalidInput, match=r"needs .* operations") as refusal:
        dx.erm(case, n=(5_000, 5_000), alpha="1/2")
    size = int(re.search(r"would work are n = \((\d+), \1\)", str(refusal.value))[1])
    cost = ErmRoutes(case, (F(1, 2), F(1, 2)), ("best", "worst")).cost
    assert cost((size, size)) <= SAMPLING_WORK.most < cost((size + 1, size + 1))


def test_the_result_has_the_curves_on_which_it_lies(six_points):
    found = dx.erm(six_points, n=(3, 6), alpha="1/2")
    assert found.curves["worst"]("1/2") == found.worst.expected_risk
    assert dx.erm(six_points, n=(3, 0), alpha=1).curves == "one_sample"
    assert dx.erm(six_points, n=(20, 200), alpha="1/2").curves == "too_large"
    three = case_of(*[([1], "0")] * 3)
    assert dx.erm(three, n=(1, 1, 1), alpha=(0, 0, 1)).curves == "not_pooled"


def test_the_command(run, run_json, six_points_file):
    arguments = ("erm", six_points_file, "--n", "3,6", "--alpha", "1/2")
    both, first = run_json(*arguments), run_json(*arguments, "--ties", "first")
    assert both["best"]["expected_risk"] == "3553045/43046721"
    assert both["worst"]["law"][0] == {"risk": "0", "probability": "22247447/114791256"}
    assert "first" in first and not {"best", "worst"} & set(first)
    assert "3553045/43046721 ≈ 0.0825393" in run(*arguments).stdout
    refused = run("erm", six_points_file, "--n", "0,6", "--alpha", "1/2")
    assert refused.exit_code == 2 and "six.toml: alpha gives the target" in refused.stderr
