from itertools import product

import numpy as np
import pytest

import daexact as dx
from daexact._search.states import DomainStates, distributions_before
from daexact._search.symmetry import unrepeated
from tests.search.brute import distributions
from tests.search.parts import job_for, route_for

KINDS = [(1, 1), (2, 1), (2, 2)]
THRESHOLDS = np.tri(4, 3, -1, dtype=bool)
PAIR = np.array([[0, 0, 0], [1, 0, 0]], bool)
EVERYTHING = np.array(list(product((False, True), repeat=3)))


def symmetries(text, rows, **options):
    return route_for(text, dx.Table(rows.astype(int)), 3, 1, **options).symmetries


def listed(states):
    return states.at(np.arange(states.count))


@pytest.mark.parametrize(("with_mass", "without_mass"), [*KINDS, (3, 1), (3, 3)])
@pytest.mark.parametrize(("points", "mass"), [(1, 1), (1, 5), (2, 3), (4, 1), (4, 5)])
def test_states_are_numbered_in_dictionary_order(points, mass, with_mass, without_mass):
    expected = [
        [*(int(p * mass) for p in masses), *labels]
        for masses in distributions(points, mass)
        for labels in product(*(range(with_mass if p else without_mass) for p in masses))
    ]
    assert listed(DomainStates(points, mass, with_mass, without_mass)).T.tolist() == expected


def test_numbering_is_exact_in_a_huge_scope():
    states = DomainStates(12, 60, 2, 1)
    assert states.count > 2**48
    assert states.at(np.array([states.count - 1])).T.tolist() == [[0] * 11 + [60] + [0] * 11 + [1]]


def test_distributions_are_ranked():
    ranks = [distributions_before([int(5 * p) for p in each]) for each in distributions(4, 5)]
    assert ranks == list(range(56))


@pytest.mark.parametrize(
    ("text", "target", "source"),
    [
        ("hdh <= tv", (4, 1, 1), (4, 1, 1)),
        ("lambda_star <= 1", (4, 2, 1), (4, 2, 1)),
        ("R1(f0, f1) <= 1", (0, 2, 2), (4, 2, 1)),
        ("f1 in H or E0(f0) <= 0", (4, 2, 1), (0, 2, 2)),
        ("sum(P1(x)**2 for x in X) <= 1", (0, 1, 1), (4, 1, 1)),
        ("w1 <= tv(D1, D1)", (4, 1, 1), (4, 2, 1)),
        ("sum(P1(x)*f0(x) + P1(x)*f1(x) for x in X) <= 2", (0, 2, 2), (4, 2, 1)),
        ("sum(P0(x)*f0(z) for x in X for z in X) <= R1(h, 0)", (4, 2, 2), (4, 1, 1)),
        ("max(R[k](h) for k in domains) <= 1", (4, 2, 1), (4, 2, 1)),
        ("max(R[k](f[1 - k]) for k in domains) <= 1", (4, 2, 2), (4, 2, 2)),
        ('setting(loss="absolute"); max(y for y in Y) <= tv', (4, 3, 3), (4, 3, 3)),
        ("assume(P0 <= P1); f0 == h", (4, 2, 2), (4, 1, 1)),
    ],
)
def test_only_what_the_claim_cannot_read_is_left_out(text, target, source):
    assert job_for(text, dx.Table(PAIR.astype(int)), 3, 4).grid.states == (
        DomainStates(3, *target),
        DomainStates(3, *source),
    )


@pytest.mark.parametrize(
    ("text", "rows", "found"),
    [
        ("R0(h) <= hdh", THRESHOLDS, [([2, 1, 0], [1, 1, 1])]),
        ("R0(h) <= dh", THRESHOLDS, [([2, 1, 0], [1, 1, 1])]),
        ("R0(h, 0) <= hdh", THRESHOLDS, []),
        ("R0(h) <= hdh", PAIR, [([0, 2, 1], [0, 0, 0]), ([0, 1, 2], [1, 0, 0])]),
        ("R0(h) <= w1", PAIR, [([0, 1, 2], [1, 0, 0])]),
        ("R0(h) <= max(dist(x, z) for x in X for z in X)", THRESHOLDS, []),
        ("R0(h) <= dh(P0/2, P1)", THRESHOLDS, []),
        ("R0(h) <= mean(h(x) for x in P1)", PAIR, [([0, 2, 1], [0, 0, 0])]),
        ("R0(h) <= dh", PAIR, [([0, 2, 1], [0, 0, 0])]),
    ],
)
def test_symmetries_respect_the_class_and_the_claim(text, rows, found):
    assert [(order, flips.tolist()) for order, flips in symmetries(text, rows)] == found


@pytest.mark.parametrize(("with_mass", "without_mass"), KINDS)
@pytest.mark.parametrize("rows", [THRESHOLDS, EVERYTHING])
def test_a_state_is_skipped_only_for_an_earlier_image(rows, with_mass, without_mass):
    states = DomainStates(3, 4, with_mass, without_mass)
    known = symmetries("R0(h) <= 1", rows)
    every = listed(states).T.tolist()

    def image(state, order, flips):
        masses = [state[x] for x in order]
        labels = [state[3 + x] ^ int(flip) for x, flip in zip(order, flips, strict=True)]
        seen = [(with_mass if mass else without_mass) > 1 for mass in masses]
        return every.index(masses + [a * b for a, b in zip(labels, seen, strict=True)])

    expected = [n for n, state in enumerate(every) if all(image(state, *s) >= n for s in known)]
    assert unrepeated(states, listed(states), known).tolist() == expected
    assert len(expected) < 0.61 * len(every)
