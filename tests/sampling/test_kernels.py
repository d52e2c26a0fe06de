"""The two kernels against their definitions, on tiny inputs and at the edge of int64."""

import random
from collections import defaultdict
from fractions import Fraction as F
from itertools import pairwise

import numpy as np
import pytest

from daexact.sampling.draws.tables import SampleTable
from daexact.sampling.engines import envelope, walks
from daexact.sampling.engines.residues import Residues, prime_bits


def test_spreading_adds_up_each_line():
    rng, primes = random.Random(0), np.array([101, 103])

    def residues(rows):
        return np.array([[rng.randrange(p) for p in primes] for _ in range(rows)], dtype=np.int32)

    counts, inputs = np.array([0, 2, 3, 1, 2]), np.array([0, 3, 5])
    slots = [(1, 1, 2), (0, 0, 0), (0, 1, -1), (0, 2, 1), (0, 3, 0), (1, 3, 1)]
    old, terms, new = residues(5), residues(4), residues(3)
    expected = new.astype(object)
    for line, reached, target in slots:
        for state in range(*inputs[line : line + 2]):
            if target >= 0 and counts[state] <= reached:
                expected[target] += old[state] * terms[reached - counts[state]]
    walks._spread(old, counts, inputs, *np.array(slots).T.copy(), terms, primes, new)
    assert new.tolist() == (expected % primes).tolist()


@pytest.mark.parametrize("draws", [5, 6, 29, 30, 125, 126])
def test_spreading_the_largest_residues(draws):
    """A prime loses a bit between each two of these sizes."""
    prime = int(Residues(1, draws).primes[0])
    assert prime.bit_length() == prime_bits(draws)
    full = np.full((draws + 1, 1), prime - 1, dtype=np.int32)
    new, zero = full[:1].copy(), np.zeros(1, dtype=np.int64)
    line = np.arange(draws + 1), np.array([0, draws + 1])
    walks._spread(full, *line, zero, zero + draws, zero, full, np.array([prime]), new)
    assert new.item() == ((draws + 1) * (prime - 1) ** 2 + prime - 1) % prime


def jumps_by_definition(us, vs, weights, orders, risks):
    """Try every crossing of two lines, and a point between each crossing and the next."""
    found = defaultdict(lambda: np.zeros((len(orders), 2), dtype=object))
    for v, weight in zip(vs, weights, strict=True):
        lines = list(zip(us, v, strict=True))
        crossings = {F(b - d, c - a) for a, b in lines for c, d in lines if a != c}
        ts = sorted({F(0), *(t for t in crossings if t > 0)})
        for rule, order in enumerate(orders):
            before = 0
            for t, later in pairwise([*ts, ts[-1] + 1]):
                at, after = (
                    risks[min(order, key=lambda h, s=s, v=v: s * us[h] + v[h])]
                    for s in (t, (t + later) / 2)
                )
                found[t][rule] += [weight * (at - before), weight * (after - before)]
                before = after
    return found


def assert_jumps_are_right(us, vs, weights, orders, risks):
    target = SampleTable(np.array([us], dtype=object).T, np.ones(1, dtype=object))
    source = SampleTable(np.array(vs, dtype=object).T, np.array(weights, dtype=object))
    found, expected = (
        {t: gains.tolist() for t, gains in each.items() if gains.any()}
        for each in (
            envelope.jumps(target, source, np.array(orders), np.array(risks, dtype=object)),
            jumps_by_definition(us, vs, weights, orders, risks),
        )
    )
    assert found == expected


def test_turns_follow_the_lower_envelope():
    for seed in range(60):
        rng = random.Random(seed)
        width, spread = rng.randint(1, 6), rng.choice((1, 2, 9))
        us, *vs = ([rng.randint(-spread, spread) for _ in range(width)] for _ in range(5))
        orders = [rng.sample(range(width), width) for _ in range(2)]
        weights = [rng.randrange(1, 2**40) for _ in vs]
        assert_jumps_are_right(us, vs, weights, orders, rng.sample(range(1, 99), width))


def test_turns_that_share_a_slot_are_kept_apart():
    """The table has few slots here, so some probes pass its end."""
    for seed in range(40):
        rng = random.Random(seed)
        us = [0, -rng.randint(1, 40), -rng.randint(41, 80)]
        vs = [[0, rng.randint(1, 4), rng.randint(200, 203)] for _ in range(2)]
        assert_jumps_are_right(us, vs, [1, 1000], [[0, 1, 2]], [1, 10, 100])


@pytest.mark.parametrize(
    ("run", "rise", "risk", "dtype"),
    [
        (2**30 - 1, 2**30 - 1, 1, np.int64),
        (2**30, 2**30, 1, object),
        (1, 2**61 // 8_000 - 1, 1, np.int64),
        (1, 2**61 // 8_000 + 1, 1, object),
        (1, 1, 2**28 - 2, np.int64),
        (1, 1, 2**44 - 2, np.int64),
        (1, 1, 2**44 - 1, object),
    ],
)
def test_turns_on_both_sides_of_each_bound(run, rise, risk, dtype, monkeypatch):
    types = []

    def compiled(*arrays):
        types.append(arrays[0].dtype)
        envelope._trace(*arrays)

    monkeypatch.setattr(envelope._trace, "costing", lambda steps: compiled)
    vs = [[-rise, 0, rise], [-rise, 1 - rise, rise]]
    assert_jumps_are_right([run, 1 - run, -run], vs, [2**64 - 1] * 2, [[2, 0, 1]], [risk, 0, risk])
    assert set(types) == {np.dtype(dtype)}
