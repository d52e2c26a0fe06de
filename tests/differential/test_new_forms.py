"""Values, sets, sums, distributions, divergences and settings: `check` against the twin."""

import random
from dataclasses import replace
from fractions import Fraction

import pytest

import daexact as dx
from tests.differential import twin
from tests.differential.arithmetic import INF, NoOpinion, is_rational
from tests.differential.by_hand import CASES, OTHER_VERDICTS, TRUE_BY_HAND
from tests.differential.field import BOUNDS, disagreement, theorems, trials
from tests.differential.fitting import fitting_case
from tests.differential.reading import read
from tests.differential.wide_grammar import random_wide_claim, random_wide_term


def assert_agreed(claim, case, expected):
    complaint = disagreement(claim, case, expected)
    assert complaint is None, complaint


@pytest.mark.parametrize(("case", "text"), TRUE_BY_HAND)
def test_values_worked_by_hand(case, text):
    assert_agreed(text, CASES[case], "holds")


@pytest.mark.parametrize(
    ("case", "text", "verdict"), [row for row in OTHER_VERDICTS if row[2] not in twin.NO_OPINION]
)
def test_other_verdicts_worked_by_hand(case, text, verdict):
    assert_agreed(text, CASES[case], verdict)


@pytest.mark.parametrize(
    "claim", [pytest.param(claim, id=name) for name, _, claim in theorems(BOUNDS.read_text())]
)
def test_bounds_get_the_twins_verdict(claim):
    for case, expected in trials(claim, 0, 8):
        assert_agreed(claim, case, expected)


@pytest.mark.parametrize("seed", range(200))
def test_random_claims_get_the_twins_verdict(seed):
    claim = random_wide_claim(seed, sampled=seed % 4 == 0)
    for case, expected in trials(claim, seed, 2):
        assert_agreed(claim, case, expected)


@pytest.mark.parametrize("seed", range(300))
def test_random_terms_have_the_twins_value(seed):
    """A verdict on a random comparison would hide most errors in a value."""
    text = random_wide_term(seed)
    case = fitting_case(random.Random(seed), text)
    *before, term = text.splitlines()
    claim = "\n".join([*before, pinned(term, text, case)])
    expected = twin.check(claim, case)
    assert expected != "refuted"
    assert_agreed(claim, case, expected)


def pinned(term, text, case):
    """Return a condition that only the twin's value of the term meets, to 12 digits or exactly."""
    try:
        value = twin.value_of(text, case)
    except (ArithmeticError, NoOpinion):
        return f"({term}) == 0"
    if is_rational(value) or value in (INF, -INF):
        return f"({term}) == {value if is_rational(value) else float(value)}"
    near = Fraction(float(value))
    return f"abs(({term}) - ({near})) <= (1 + abs({near}))/10**12"


@pytest.mark.parametrize("each", [False, True])
@pytest.mark.parametrize("seed", range(40))
def test_random_claims_fail_on_samples_as_often_as_the_twin_finds(seed, each):
    rng, claim = random.Random(seed), random_wide_claim(seed + 1000, sampled=True)
    case = replace(fitting_case(rng, claim, most_points=2, most_rows=3), samples=None)
    n, delta = [rng.randint(1, 2), rng.randint(1, 2), *[1] * (len(case.masses) - 2)], "1/5"
    expected = twin.sampled(claim, case, n, delta, each=each)
    options = {"each": True} if each and "g" in read(claim).free else {}
    result = dx.check(claim, dx.loads(case.to_toml()), n=n, delta=delta, **options)
    if expected[0] not in twin.NO_OPINION:
        assert (result.verdict, result.failure_probability) == expected[:2], (claim, case)
        assert each or result.undefined_probability == expected[2], (claim, case)
