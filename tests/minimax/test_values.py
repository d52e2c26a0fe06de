import re
from fractions import Fraction
from math import comb as choose

import pytest

import daexact as dx
from daexact import limits
from daexact._minimax import game, minimax
from daexact.limits import Limit
from tests.minimax.families import coins, comb, every_labeling, twelve_worlds, world

HALF = Fraction(1, 2)


@pytest.mark.parametrize("m", [1, 2, 3, 10, 5_000])
def test_no_learner_beats_a_coin_on_the_comb(m):
    worlds = comb(m)
    expected = {"risk": HALF, "failure": HALF, "excess": Fraction(m, 2 * (m + 1))}
    for objective, value in expected.items():
        assert dx.minimax_for_all_sizes(worlds, objective=objective).value == value


def test_minimax_notices_when_the_size_cannot_matter():
    found = dx.minimax(comb(3), n=(10**30, 10**9))
    assert (found.value, found.for_all_sizes) == (HALF, True)
    assert "all sample sizes" in found.scope
    partly = dx.minimax(comb(3), n=(0, 10**9), target_labels=True)
    assert (partly.value, partly.for_all_sizes) == (HALF, False)
    assert "any other n1" in partly.scope


def test_one_target_label_tells_the_combs_apart():
    assert dx.minimax(comb(3), n=(1, 5), target_labels=True).value == 0


def test_twelve_worlds():
    found = dx.minimax(twelve_worlds(), n=(2, 2))
    assert (found.value, found.for_all_sizes) == (Fraction(3, 64), False)
    assert dx.minimax(twelve_worlds(), n=(2, 2), target_labels=True).value == 0


@pytest.mark.parametrize("size", [0, 1, 4, 200])
def test_with_no_free_lunch_each_unseen_point_is_a_guess(size):
    assert dx.minimax(every_labeling(5), n=(0, size)).value == Fraction(4, 5) ** size / 2


def test_two_coins_are_best_told_apart_by_majority_however_rare_a_mistake_is():
    size = 301
    wrong = Fraction(sum(choose(size, k) * 3**k for k in range(size // 2 + 1)), 4**size)
    assert dx.minimax(coins("1/4", "3/4"), n=(0, size), objective="excess").value == wrong / 2


def test_the_handy_example_is_hard_only_for_proper_learners():
    domain = ([1, 1], [0, 1])
    handy = [world(domain, domain, dx.Table([[1, 1]]))]
    assert dx.minimax_for_all_sizes(handy, proper=True, objective="failure").value == 1
    assert dx.minimax_for_all_sizes(handy, objective="failure").value == 0
    assert dx.minimax_for_all_sizes(handy, objective="excess").value == -HALF


def test_masses_past_64_bits_stay_exact():
    tiny = Fraction(1, 10**30)
    worlds = [world(([tiny, 1 - tiny], [y, 0]), ([0, 1], [0, 0]), dx.Intervals()) for y in (0, 1)]
    for proper in (False, True):
        assert dx.minimax_for_all_sizes(worlds, proper=proper).value == tiny / 2
    near = [world(([HALF - tiny, HALF + tiny], [y, 0]), ([0, 1], [0, 0])) for y in (0, 1)]
    assert dx.minimax_for_all_sizes(near, objective="failure").value == 0


def test_all_sizes_is_refused_where_the_data_differ():
    with pytest.raises(dx.InvalidInput, match=r"source 1 do not have the same law.*--n"):
        dx.minimax_for_all_sizes(coins(0, 1))


def test_a_refusal_names_the_largest_size_that_works(monkeypatch):
    with pytest.raises(dx.InvalidInput, match=r"needs .* steps.*would work are n = \(0, \d+\)"):
        dx.minimax(coins("1/3", "1/2"), n=(0, 10**40))
    monkeypatch.setattr(limits, "MINIMAX_STEPS", Limit(2_000, "steps"))
    with pytest.raises(dx.InvalidInput) as refusal:
        dx.minimax(coins("1/3", "1/2"), n=(0, 1000))
    largest = int(re.search(r"work are n = \(0, (\d+)\)", str(refusal.value))[1])
    assert dx.minimax(coins("1/3", "1/2"), n=(0, largest)).value == HALF
    with pytest.raises(dx.InvalidInput):
        dx.minimax(coins("1/3", "1/2"), n=(0, largest + 1))


@pytest.mark.parametrize(
    "spoil",
    [
        lambda found: found._replace(prior=[Fraction(1), Fraction(0)]),
        lambda found: found._replace(prior=[Fraction(1), Fraction(1)]),
        lambda found: found._replace(rules=found.rules[::-1]),
        lambda found: found._replace(mixtures=[{0: HALF}] * len(found.mixtures)),
    ],
)
def test_the_recheck_rejects_a_wrong_solution(monkeypatch, spoil):
    solve = minimax.solve
    monkeypatch.setattr(minimax, "solve", lambda problem: spoil(solve(problem)))
    with pytest.raises(AssertionError, match="prior"):
        dx.minimax(coins("1/4", "3/4"), n=(0, 3))


def test_the_recheck_rejects_a_lost_observation(monkeypatch):
    def without_last(problem, solution):
        return game.certified_costs(problem._replace(chances=problem.chances[:-1]), solution)

    monkeypatch.setattr(minimax, "certified_costs", without_last)
    with pytest.raises(AssertionError, match="do not sum to 1"):
        dx.minimax(coins("1/4", "3/4"), n=(0, 3))
