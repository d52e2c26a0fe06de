import random
from dataclasses import replace
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

import daexact as dx
from tests.differential import twin
from tests.differential.grammar import random_claim
from tests.differential.reading import read
from tests.differential.soak import soak
from tests.differential.trial import Trial, judge, run_trial
from tests.differential.wide_trial import run_wide_trial, wide_scope_faults

MASSES, LABELS, ROWS = [["1/4", "3/4"], [1, 0]], [[0, 1], ["1/3", 1]], [[0, 0], [1, 1]]


@pytest.mark.parametrize("seed", range(50))
def test_every_reader_of_a_claim_agrees(seed):
    assert run_trial(seed).disagreements == []


@pytest.mark.parametrize("seed", range(40))
def test_a_verdict_in_the_wider_forms_is_right_across_its_scope(seed):
    assert run_wide_trial(seed, timeout=0.3, cases=4).disagreements == []


@pytest.mark.parametrize(
    ("text", "verdict", "scope", "is_too_wide"),
    [
        ("t = real(0, tv)\nt <= 1", "proved", "for every t in its declared range, two labels", 0),
        ("t = real(0, tv)\nt <= 1", "proved", "for every t ≥ 0, two labels", 1),
        ("setting(sources=2)\nK == 2", "proved", "with 2 sources, two labels", 0),
        ("setting(sources=2)\nK == 2", "proved", "two labels", 1),
        ("R0(h) <= R0(g) + R0(g, h)", "proved", "every metric loss", 0),
        ("R0(h) <= R0(g) + R0(g, h)", "proved", "the 2-triangle inequality", 1),
        ("hdh >= 0", "proved", "every metric loss", 1),
        ("assume(tv > 0)\ntv >= 0", "inapplicable", "two labels", 1),
        ("1/tv > 2", "unknown", "never false where it has a value, two labels", 1),
    ],
)
def test_a_scope_that_says_too_much_is_noticed(text, verdict, scope, is_too_wide):
    result = SimpleNamespace(verdict=verdict, scope=scope)
    assert any(wide_scope_faults(text, {}, result, random.Random(0), 30)) == is_too_wide


def test_random_claims_are_valid_and_reach_the_whole_language():
    texts = [random_claim(seed, nested=True, nonlinear=seed % 2) for seed in range(300)]
    assert texts == [random_claim(seed, nested=True, nonlinear=seed % 2) for seed in range(300)]
    assert {read(text).domain_count for text in texts} == {1, 2, 3}
    forms = (
        "argmin",
        "argmax",
        "all(",
        "any(",
        " if ",
        "assume(P",
        "f0 == f1",
        " not in H",
        "d0 =",
    )
    forms += (" or ", " and ", " != ", " < ", "sqrt", "log", "exp", "**", "disc", "E0", ", 0)")
    assert [form for form in forms if not any(form in text for text in texts)] == []


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("tv == 3/4 and hdh == dh == 0 and vc == 1 and lambda_star == 11/12", "holds"),
        ("R1(f0, f1) == 1/3 and R0(f0, 0) == 3/4 and f0 not in H and 1 in H", "holds"),
        ("E0(h) == 0", "refuted"),
        ("s = argmin(R0(g, g) for g in H); R0(s) < 1/2", "refuted"),
        ("s = argmin(R0(g) for g in H); R0(s) == 1/4", "holds"),
        ("min(R0(g) for g in H if R0(g) > 1) > 0", "unknown"),
        ("hdh == 0 or 1/hdh > 0", "holds"),
        ("any(1/R0(g, 1) > 0 for g in H)", "unknown"),
        ("assume(P0 <= 9*P1); tv < 0", "inapplicable"),
        ("sqrt(tv)**2 == tv", "holds"),
    ],
)
def test_the_twin_on_a_case_worked_by_hand(text, verdict):
    assert twin.verdict(text, MASSES, LABELS, ROWS) == verdict


@pytest.mark.parametrize(
    ("text", "changes", "seen", "complaint"),
    [
        ("hdh <= tv", {}, "refuted", "prove says proved"),
        ("hdh <= tv", {}, "unknown", "prove says proved"),
        ("hdh <= tv", {"verdict": "inapplicable"}, "holds", "prove says inapplicable"),
        ("hdh <= tv", {"verdict": "unknown"}, "holds", "prove says unknown"),
        ("tv <= hdh", {}, "refuted", "has fewer"),
    ],
)
def test_a_wrong_decision_is_noticed(text, changes, seen, complaint):
    trial = Trial(0, text, is_decidable=True)
    judge(trial, replace(dx.prove(text), **changes), [(seen, 1, "a case")])
    [found] = trial.disagreements
    assert complaint in found


def test_the_soak_counts_its_trials():
    done = CliRunner().invoke(soak, ["--seed", "50", "--trials", "2"])
    assert done.exit_code == 0
    assert "8 claims from seed 50; 0 with a disagreement." in done.stdout
