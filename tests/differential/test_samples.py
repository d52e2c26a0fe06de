"""`check --n` against the twin, which lists every sample."""

import random
from fractions import Fraction

import pytest

import daexact as dx
from tests.differential import twin
from tests.differential.grammar import random_instance, random_sampled_claim
from tests.differential.plain import PlainCase
from tests.differential.reading import read
from tests.differential.trial import case_of

MASSES, LABELS, ROWS = [["1/4", "3/4"], [1, 0]], [[0, 1], ["1/3", 1]], [[0, 0], [1, 1]]


@pytest.mark.parametrize(
    ("text", "n", "verdict", "failure", "undefined"),
    [
        ("Rhat0(0) > 0", (2, 0), "refuted", "1/16", 0),
        ("Rhat0(h) > 0", (2, 0), "refuted", "5/8", 0),
        ("s = argmin(Rhat0(g) for g in H); E0(s) == 0", (2, 0), "refuted", "7/16", 0),
        ("Rhat1(f0, f1) != 1/2", (0, 2), "refuted", "4/9", 0),
        ("Rhat1(f1) == 0 and n0 == 3*n1", (3, 1), "holds", 0, 0),
        ("Rhat0(f0, f1) != 1/3", (1, 0), "refuted", "1/4", 0),
        ("1/Rhat0(0) > 0", (2, 0), "unknown", 0, "1/16"),
        ("0*Rhat1(h) == 0", (2, 0), "unknown", 0, 1),
        ("assume(Rhat0(0) > 1); tv < 0", (2, 0), "inapplicable", 0, 0),
        ("assume(Rhat0(0) == 0); tv < 0", (2, 0), "refuted", "1/16", 0),
    ],
)
def test_the_twin_on_samples_worked_by_hand(text, n, verdict, failure, undefined):
    expected = (verdict, Fraction(failure), Fraction(undefined))
    assert twin.sampled(text, PlainCase(MASSES, LABELS, ROWS), n) == expected


@pytest.mark.parametrize("nonlinear", [False, True])
def test_random_claims_fail_as_often_as_the_twin_finds(nonlinear):
    verdicts, chances = set(), set()
    for seed in range(150):
        rng = random.Random(seed)
        sources = rng.choice((0, 1, 1, 1, 2))
        text = random_sampled_claim(seed, sources=sources, nested=seed % 2, nonlinear=nonlinear)
        instance = random_instance(rng, sources + 1, most_points=3)
        n = [rng.choice((0, *[1, 2, 2, 4 - sources] * 3)) for _ in range(sources + 1)]
        n[0] += not any(n)
        delta = rng.choice((0, 0, "1/4", "1/2"))
        result = dx.check(text, case_of(*instance), n=n, delta=delta)
        found = (result.verdict, result.failure_probability, result.undefined_probability)
        assert found == twin.sampled(text, PlainCase(*instance), n, delta), (
            seed,
            text,
            instance,
            n,
        )
        verdicts.add(result.verdict)
        chances.add(result.failure_probability)
    assert verdicts == {"holds", "refuted", "inapplicable", "unknown"}
    assert len(chances) > 10


def test_each_hypothesis_alone_fails_as_often_as_the_twin_finds():
    lower = 0
    for seed in range(120):
        rng, text = random.Random(seed), random_sampled_claim(seed + 500, sources=1)
        if not read(text).free:
            continue
        instance, n = random_instance(rng, 2, most_points=3), (rng.randint(1, 2), 2)
        alone, together = (
            dx.check(text, case_of(*instance), n=n, delta="1/4", each=each)
            for each in (True, False)
        )
        expected = twin.sampled(text, PlainCase(*instance), n, "1/4", each=True)
        assert (alone.verdict, alone.failure_probability) == expected[:2], (seed, text, instance, n)
        lower += alone.failure_probability < together.failure_probability
    assert lower > 0


@pytest.mark.parametrize("seed", range(12))
def test_erm_on_thresholds_fails_as_often_as_the_twin_finds(seed):
    """A nested class and one weighted ERM, which have a method of their own."""
    rng = random.Random(seed)
    masses = [[Fraction(weight, 7) for weight in rng.sample((1, 2, 4), 3)] for _ in range(2)]
    labels = [rng.choices((0, 1, 0, 1, Fraction(1, 3)), k=3) for _ in range(2)]
    rows = [[int(x < cut) for x in range(3)] for cut in range(4)]
    weight, n = rng.choice(("1/4", "1/2", "n0/(n0 + n1)")), (rng.randint(1, 3), rng.randint(2, 4))
    text = f"a = {weight}; h = argmin(a*Rhat0(g) + (1 - a)*Rhat1(g) for g in H); E0(h) <= 1/7"
    result = dx.check(text, case_of(masses, labels, rows).replace(hypotheses="thresholds"), n=n)
    assert result.failure_probability == twin.sampled(text, PlainCase(masses, labels, rows), n)[1]
