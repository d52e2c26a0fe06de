"""The compiled claim gives the twin's verdict on each single instance, by either machine."""

import random
from fractions import Fraction

import numpy as np
import pytest

import daexact as dx
from daexact._search.machine import starts_of_runs
from tests.differential import twin
from tests.differential.grammar import random_claim
from tests.search.brute import ORDER
from tests.search.parts import route_for

HARD = [
    "R0(h) <= R1(h) + lambda_star + 0.999999999999*hdh",
    "R0(h) <= R1(h) + lambda_star + (1 - 1e-40)*hdh",
    "1e40*R0(h) + tv <= 1e40*R1(h) + 1e-40*hdh + dh",
    "abs(1e30*tv - 1e30*hdh - dh) > 0",
    "(1e10*R0(h) + tv)*(1e10*R1(h) - dh)*(1e10*hdh + 1) != 0",
    "max(1e25*R0(g) - R1(g) for g in H if R1(g) < 1/2) <= 1e25*tv",
    "s = argmin(R0(g) + 1e-30*R1(g) for g in H); R1(s) <= 1/2",
    "s = argmax(sqrt(R0(g)) + log(1 + R1(g)) for g in H if R1(g) < 1); R1(s) >= R0(s)",
    "sqrt(tv)*sqrt(tv) == tv + 0*R0(h)",
    "sqrt(sqrt(tv) - sqrt(hdh)) <= R0(h)",
    "log(sqrt(2)*tv - sqrt(2*hdh)) < 0",
    "1/(sqrt(R0(h)) - sqrt(R1(h))) < 3",
    "1/(sqrt(2)*R0(h) - R1(h) - 1e-9) < 2",
    "tv == 0 or R0(h)/tv <= 1 + R1(h)/tv",
    "exp(-1/sqrt(tv)) < R0(h) + 1/3",
    "exp(200*R0(h)) >= exp(200*R1(h)) - tv",
    "(R0(h) - R1(h))**3 <= tv**20",
    "(R0(h) - R1(h))**-21 <= 1",
    "(R0(h) - R1(h))**18 <= hdh**17",
    "(R0(h) - R1(h))**(2*tv) <= 1/2",
    "(-2)**(3*tv) >= 0**(R0(h) - R1(h))",
    "(1/2)**R0(h) >= tv**(1/3)",
    "(1/tv)**0 == 1 + 0*R0(h)",
    "d = 1/R0(h); tv > 0 or d > 1",
    "any(1/R0(g) > 2 for g in H if 1/R1(g) > 1)",
    "assume(P0 <= sqrt(2)*P1); R0(h) <= R1(h, f0)",
    "assume(P0 <= P1/0); tv > 0",
    "assume(P0 == P1/2 + P2/2); R2(h) < 1",
    "R0(h) <= R1(h) + vc/3",
    "R0(h, g) + R0(g, k) <= R1(h, k) + R1(k) + 1",
    "max(min(R0(a, b) - R1(b, h) for b in H if b != a) for a in H) < tv",
    "R0(f1) + R1(f0, 1) <= 1 or 0 in H and f1 not in H",
]


def agree_on_some_instances(text, seed, *, kernel):
    rng = random.Random(seed)
    points, denominator = rng.choice(((2, 4), (3, 3), (3, 6)))
    members = tuple(rng.sample(range(2**points), rng.randint(2, 3)))
    rows = [[member >> x & 1 for x in range(points)] for member in members]
    route = route_for(text, dx.Table(rows), points, denominator)
    grid, machine = route.work.grid, route.machine
    some_rows, some_lanes = (
        range(first := rng.randrange(max(1, size - 150)), min(size, first + 150))
        for size in (grid.rows, grid.lanes)
    )
    inputs = grid.row_inputs(some_rows)
    by_row = machine.row_table(inputs)
    by_lane = machine.lane_table(grid.lane_inputs(some_lanes))
    severities = machine.severities(by_row, by_lane)
    for severity in np.unique(severities):
        places = np.argwhere(severities == severity).tolist()
        for row, lane in rng.sample(places, min(len(places), 6)):
            weights, labels = zip(*grid.instance(some_rows[row], some_lanes[lane]), strict=True)
            masses = [[Fraction(w, sum(each)) for w in each] for each in weights]
            assert twin.verdict(text, masses, labels, rows) == ORDER[severity], (
                text,
                weights,
                labels,
            )
    if kernel:
        masses = inputs.reshape(-1, 2, points, len(some_rows))[:, 0].reshape(-1, len(some_rows))
        for lane in rng.sample(range(len(some_lanes)), min(len(some_lanes), 3)):
            # One lane, repeated, shows single instances and still runs the vectorised loops.
            alone = np.repeat(by_lane[:, lane : lane + 1], 70, axis=1)
            worst = machine.worst_by_kernel(by_row, starts_of_runs(masses), alone)
            assert worst.tolist() == severities[:, lane].tolist(), text
        worst = machine.worst_by_kernel(by_row, starts_of_runs(masses), by_lane)
        assert worst.tolist() == severities.max(axis=1).tolist(), text


@pytest.mark.parametrize("text", HARD)
def test_hard_claims(text):
    for seed in range(2):
        agree_on_some_instances(text, f"{seed}{text}", kernel=True)


@pytest.mark.parametrize("nonlinear", [False, True])
def test_random_claims(nonlinear):
    for seed in range(40):
        text = random_claim(seed, nested=seed % 2, nonlinear=nonlinear)
        agree_on_some_instances(text, seed, kernel=True)
