import random
from fractions import Fraction
from itertools import combinations

import pytest
from sympy import Matrix

from daexact._exact import linear, simplex
from daexact._exact.constraints import is_contradiction, is_feasible, upper_bound
from daexact._exact.linear import Constraint, Programme, maximise

TINY = Fraction(1, 10**30)


def best_vertex(objective, rows):
    """The greatest value over the vertices of a bounded region in x >= 0, or None if empty."""
    size = len(objective)
    planes = [([terms.get(j, 0) for j in range(size)], bound) for terms, _, bound in rows]
    planes += [([int(i == j) for j in range(size)], 0) for i in range(size)]
    values = []
    for chosen in combinations(planes, size):
        matrix = Matrix([normal for normal, _ in chosen])
        if matrix.det() == 0:
            continue
        x = [Fraction(v.p, v.q) for v in matrix.LUsolve(Matrix([b for _, b in chosen]))]
        slacks = [(r, b - sum(a * x[j] for j, a in terms.items())) for terms, r, b in rows]
        if min(x) >= 0 and all(s == 0 if r == "==" else s >= 0 for r, s in slacks):
            values.append(sum(objective[j] * x[j] for j in range(size)))
    return max(values, default=None)


def awkward_number(rng):
    base = rng.randint(-2, 2)
    wide = Fraction(rng.getrandbits(200), rng.getrandbits(200) + 1)
    return rng.choice([base, base, base + TINY, base * TINY, base * wide, base * 10**400])


def random_programme(rng, size, count):
    rows = [
        Constraint(
            {j: awkward_number(rng) for j in range(size)},
            rng.choice(["<=", "<=", "<=", "=="]),
            awkward_number(rng),
        )
        for _ in range(count)
    ]
    return {j: awkward_number(rng) for j in range(size)}, rows


@pytest.mark.parametrize("seed", range(40))
def test_the_optimum_is_the_best_vertex(seed):
    objective, rows = random_programme(random.Random(seed), 2, 2)
    rows.append(Constraint({0: 1, 1: 1}, "<=", 3))
    assert maximise(objective, rows).value == best_vertex(objective, rows)


@pytest.mark.parametrize(("greedy_pivots", "refinements"), [(0, 0), (100, 0), (100, 4)])
def test_every_answer_comes_with_its_certificate(monkeypatch, greedy_pivots, refinements):
    monkeypatch.setattr(linear, "_REFINEMENTS", refinements)
    monkeypatch.setattr(simplex, "_GREEDY_PIVOTS", greedy_pivots)
    rng, seen = random.Random(1), set()
    for _ in range(200):
        objective, rows = random_programme(rng, rng.randint(0, 5), rng.randint(0, 5))
        found = maximise(objective, rows, free={0})
        seen.add(found.status)
        weighted = [(weight, rows[i]) for i, weight in found.dual.items()]
        if found.status == "infeasible":
            assert is_contradiction(weighted, {0})
            continue
        assert is_feasible(found.primal, rows, {0})
        if found.status == "optimal":
            assert upper_bound(objective, weighted, {0}) == found.value
        else:
            assert sum(objective[j] * step for j, step in found.ray.items()) > 0
            assert is_feasible(found.ray, [row._replace(bound=0) for row in rows], {0})
    assert seen == {"optimal", "infeasible", "unbounded"}


def test_a_gap_that_floats_cannot_see_is_decided():
    rows = [Constraint({"x": 1}, "<=", 1), Constraint({"x": -1}, "<=", -1 - TINY)]
    assert maximise({}, rows).status == "infeasible"


def test_constraints_can_be_switched_off_and_on():
    programme = Programme({"x": 1}, [Constraint({"x": 1}, "<=", b) for b in (TINY, 2)])
    values = []
    for off in ([], [0], [0, 1], [1]):
        programme.switch_off(off)
        values.append(programme.solve().value)
    assert values == [TINY, 2, None, TINY]


def test_the_checks_reject_what_does_not_follow():
    at_most, below = Constraint({"x": 1}, "<=", 0), Constraint({"x": 1}, "<", 0)
    assert is_contradiction([(1, below)])
    assert not is_contradiction([(1, at_most)])
    assert not is_contradiction([(0, below), (1, at_most)])
    assert not is_contradiction([(1, below)], free={"x"})
    assert not is_contradiction([(-1, Constraint({"x": -1}, "<=", 1))])
    assert is_contradiction([(-1, Constraint({"x": -1}, "==", 1))])
    assert upper_bound({"x": 2}, [(1, at_most)]) is None
    assert not is_feasible({"x": -1}, [at_most])
    assert not is_feasible({}, [below])
    assert not is_feasible({"x": 1}, [Constraint({"x": 1}, "==", 2)])
