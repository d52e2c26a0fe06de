"""However a claim is spelt, every command gives it the same verdict by the same route."""

import random
from fractions import Fraction
from functools import cache
from typing import NamedTuple

import pytest

import daexact as dx
from tests.differential import twin
from tests.differential.grammar import (
    random_claim,
    random_instance,
    random_least_claim,
    random_sampled_claim,
)
from tests.differential.plain import PlainCase
from tests.differential.respelling import WAYS, respell
from tests.differential.trial import case_of

SEEDS = 40


class Answer(NamedTuple):
    verdict: object
    route: object = None


REFUSED = Answer("refused")


def checked(text, instance):
    return Answer(dx.check(text, case_of(*instance)).verdict)


def sampled(text, instance, **options):
    result = dx.check(text, case_of(*instance), n=(2, 3), delta="1/10", **options)
    chances = (result.failure_probability, result.undefined_probability)
    return Answer((result.verdict, result.least, result.attained, chances), result.route)


def searched(text, instance):
    rows = instance[2]
    return Answer(dx.search(text, dx.Table(rows), points=len(rows[0]), denominator=3).verdict)


def proved(text, instance, **options):
    result = dx.prove(text, **options)
    if options and result.verdict == "unknown":
        return REFUSED
    return Answer(
        (result.verdict, result.least, result.attained), result.proof and result.proof.method
    )


COMMANDS = {
    "check": (
        lambda seed: random_claim(seed, sources=1, nested=seed % 2, nonlinear=seed % 3 == 0),
        checked,
        {},
    ),
    "check --n": (
        lambda seed: random_sampled_claim(seed, sources=1, nonlinear=seed % 3 == 0),
        sampled,
        {},
    ),
    "check --n --least": (
        lambda seed: random_least_claim(seed, sampled=True),
        sampled,
        {"least": "C"},
    ),
    "search": (
        lambda seed: random_claim(seed + 100, sources=1, nonlinear=seed % 3 == 0),
        searched,
        {},
    ),
    "prove": (lambda seed: random_claim(seed + 200, sources=1), proved, {}),
    "prove --least": (random_least_claim, proved, {"least": "C"}),
}

PROVING = ("prove", "prove --least")


@cache
def answers(command):
    """Return pairs of spellings, each with the command's two answers."""
    write, run, options = COMMANDS[command]

    def answer(text, instance):
        try:
            return run(text, instance, **options)
        except dx.InvalidInput:
            return REFUSED

    found = []
    for seed in range(SEEDS):
        instance = random_instance(random.Random(seed), 2, most_points=3)
        texts = write(seed), respell(write(seed), seed, chance=0.3)
        found.append((texts, *(answer(text, instance) for text in texts)))
    return found


@pytest.mark.parametrize("way", WAYS)
def test_the_respeller_changes_the_text_and_not_what_the_twin_finds(way):
    changed = 0
    for seed in range(60):
        write = random_sampled_claim if seed % 4 == 0 else random_claim
        text = write(seed, sources=1, nested=seed % 2, nonlinear=seed % 3 == 0)
        respelt, rng = respell(text, seed, [way], chance=0.8), random.Random(seed)
        changed += respelt != respell(text, seed, [way], chance=0)
        for _ in range(2):
            case = PlainCase(*random_instance(rng, 2, most_rows=3), samples=[[(0, 1)], [(0, 0)]])
            assert twin.check(text, case) == twin.check(respelt, case), (text, respelt)
    assert changed >= 20


@pytest.mark.parametrize("command", COMMANDS)
def test_every_spelling_gets_the_same_verdict(command):
    answered = [each for each in answers(command) if REFUSED not in each]
    assert [(t, a, b) for t, a, b in answered if a.verdict != b.verdict] == []
    assert len(answered) >= SEEDS / 2
    assert len({first.verdict for _, first, _ in answered}) > 1


@pytest.mark.parametrize("command", COMMANDS)
def test_no_spelling_is_refused(command):
    assert [texts for texts, a, b in answers(command) if (a == REFUSED) != (b == REFUSED)] == []


@pytest.mark.parametrize("command", [*PROVING, "check --n", "check --n --least"])
def test_every_spelling_takes_the_same_route(command):
    answered = [each for each in answers(command) if REFUSED not in each]
    assert [(t, a.route, b.route) for t, a, b in answered if a.route != b.route] == []
    assert any(first.route for _, first, _ in answered)


@pytest.mark.parametrize(
    "erm",
    [
        "argmin(Rhat0(g)/4 + Rhat1(g) - Rhat1(g)/4 for g in H)",
        "argmax(-Rhat0(g)/4 - 3*Rhat1(g)/4 for g in H)",
        "argmin((Rhat0(g, f0) + 3*Rhat1(f1, g))/4 for g in H)",
        "argmin(1 + Rhat0(g) + 3*(Rhat1(g) - Rhat1(f0)) + tv for g in H)",
    ],
)
def test_an_erm_on_large_samples_is_answered_however_it_is_spelt(erm, six_points):
    plain = "argmin(Rhat0(g)/4 + 3*Rhat1(g)/4 for g in H)"
    found, expected = (
        dx.check(f"h = {each}; R0(h) <= 1/6", six_points, n=(20, 200)) for each in (erm, plain)
    )
    assert found.failure_probability == expected.failure_probability > 0
    assert found.route == expected.route == "walk"


@pytest.mark.parametrize("way", WAYS)
def test_a_respelt_erm_keeps_its_route_where_the_routes_differ(way, six_points):
    """On tiny samples one route wins whatever the claim, so these sizes leave only the walk."""
    text = "h = argmin((Rhat0(g) + 3*Rhat1(g))/4 for g in H); E0(h) <= (hdh + lambda_star)/2"
    expected = dx.check(text, six_points, n=(12, 60))
    for seed, chance in enumerate((1, 0.5)):
        found = dx.check(respell(text, seed, [way], chance), six_points, n=(12, 60))
        assert found.route == expected.route
        assert found.failure_probability == expected.failure_probability > 0


CAPPED = "R0(h) <= min(1, R1(h) + lambda_star + c*hdh)", 1
IN_A_PREMISE = "assume(R0(h) > c); R0(h) > 1/3", Fraction(1, 3)
ROOTED = "R0(h) <= R1(h) + lambda_star + sqrt(c)*hdh/2", 4


@pytest.mark.parametrize(
    ("command", "text", "least"),
    [
        ("prove", *CAPPED),
        ("prove", *IN_A_PREMISE),
        ("prove", *ROOTED),
        ("check --n", *CAPPED),
        ("check --n", *IN_A_PREMISE),
        ("check --n", *ROOTED),
        *(
            (command, f"c = real(0, inf); {CAPPED[0]}", CAPPED[1])
            for command in ("prove", "check --n")
        ),
    ],
)
def test_least_takes_the_same_claims_in_both_commands(command, text, least):
    masses, rows = [["1/3", "2/3", 0], [0, 0, 1]], [[0, 0, 0], [1, 0, 0], [1, 1, 0]]
    tight = case_of(masses, [[0, 0, 0]] * 2, rows)
    if command == "prove":
        assert dx.prove(text, least="c").least == least
    else:
        assert dx.check(text, tight, n=(1, 1), least="c").least == least
