"""A scope is a claim too: each loss and each value of a constant that it names is tried."""

import random
from fractions import Fraction
from functools import cache
from types import SimpleNamespace

import pytest

import daexact as dx
from tests.differential import twin
from tests.differential.grammar import random_claim, random_instance, random_least_claim
from tests.differential.plain import PlainCase
from tests.differential.scopes import scope_faults
from tests.differential.trial import case_of

METRIC = "under every metric loss"
JOINT = "R1(h) + lambda_star + hdh"


def faults(text, result, **options):
    return list(scope_faults(text, result, random.Random(text), **options))


def test_random_proofs_hold_under_the_losses_that_they_name():
    metric = 0
    for seed in range(100, 150):
        text = random_claim(seed, sources=1)
        result = dx.prove(text)
        if result.verdict == "proved":
            assert result.proof.every_metric_loss == ("every metric loss" in str(result.scope))
            assert faults(text, result, cases=10) == []
            metric += result.proof.every_metric_loss
    assert metric >= 10


@cache
def least_proofs():
    results = {text: dx.prove(text, least="C") for text in map(random_least_claim, range(40))}
    return {text: result for text, result in results.items() if result.verdict == "proved"}


@pytest.mark.parametrize("attained", [True, False])
def test_random_least_constants_hold_across_their_range(attained):
    chosen = {
        t: result for t, result in least_proofs().items() if bool(result.attained) == attained
    }
    assert len(chosen) >= 5
    for text, result in chosen.items():
        assert faults(text, result, least="C", cases=5) == []


@pytest.mark.parametrize(
    "text",
    [
        f"R0(h) <= c*({JOINT})",
        f"R0(h) <= c*({JOINT}) + 1/2",
        f"R0(h) < {JOINT} + c",
        "h = argmin(R1(g) for g in H); E0(h) <= c*lambda_star + hdh",
        "assume(P0 <= 3*P1); tv <= c",
        "assume(R0(h) > c); R0(h) > 1/3",
        "0 <= R0(h) + 0*c",
        f"R0(h) < c*({JOINT}) + 1/2",
    ],
)
def test_a_least_constant_holds_across_its_range(text):
    result = dx.prove(text, least="c")
    assert result.verdict == "proved"
    assert faults(text, result, least="c", cases=15) == []


@pytest.mark.parametrize(
    ("text", "scope", "flag", "least", "attained", "place"),
    [
        ("R0(h) <= 1", METRIC, False, None, None, "loss='absolute'"),
        ("R0(h) <= 1", "", True, None, None, "loss='root'"),
        (
            "assume(R0(h, 0) == 0); R0(h, 1) + R0(g, 0) == 1 + R0(g, h)",
            METRIC,
            True,
            None,
            None,
            None,
        ),
        ("R0(h) <= c", "", False, "0.99", False, "c = 991/1000"),
        ("R0(h) < c", "", False, 1, True, "c = 1;"),
        ("R0(h) <= c*(2 - c)", "", False, 1, True, "c = 101"),
        (f"R0(h) < c*({JOINT}) + 1/2", "", False, "1/2", False, None),
        (f"R0(h) < c*({JOINT}) + 1/2", METRIC, True, "1/2", False, "c = 3/4"),
    ],
)
def test_a_scope_is_faulted_just_where_it_says_too_much(text, scope, flag, least, attained, place):
    result = SimpleNamespace(
        verdict="proved",
        scope=scope,
        proof=SimpleNamespace(every_metric_loss=flag),
        least=least and Fraction(least),
        attained=attained,
        unbounded_below=False,
    )
    found = faults(text, result, least=least and "c", cases=30)
    assert any(place in fault for fault in found) if place else found == []


def test_the_least_constant_over_samples_is_where_the_twin_changes_its_verdict():
    positive = 0
    for seed in range(60):
        rng, text = random.Random(seed), random_least_claim(seed, sampled=True)
        instance, delta = random_instance(rng, 2, most_points=3), rng.choice((0, "1/4"))
        result = dx.check(text, case_of(*instance), n=(1, 2), delta=delta, least="C")

        def is_refuted(value, text=text, instance=instance, delta=delta):
            found = twin.sampled(text, PlainCase(*instance), (1, 2), delta, {"C": value})
            return found[0] == "refuted"

        if result.verdict == "refuted":
            assert is_refuted(0) and is_refuted(10**6), text
        elif result.verdict == "holds":
            least, step = result.least, Fraction(1, 10**9)
            assert is_refuted(least) != result.attained, text
            assert not is_refuted(least + step) and not is_refuted(least + 100), text
            assert least == 0 or is_refuted(least - step), text
            positive += least > 0
    assert positive >= 10
