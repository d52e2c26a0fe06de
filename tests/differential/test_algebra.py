"""Nothing that algebra proves is refuted by the twin or by the search for a counterexample."""

import random

import pytest

from tests.differential.algebra_trial import faults, run_algebra_trial


def test_what_algebra_proves_is_true():
    trials = [run_algebra_trial(seed, timeout=0.15, cases=4) for seed in range(60)]
    assert [complaint for trial in trials for complaint in trial.disagreements] == []
    assert any(trial.outcome == "proved by algebra" for trial in trials)


@pytest.mark.parametrize("text", ["t = real(0, 1)\nt*R0(h) <= t*R1(h)", "1/tv > 0"])
def test_the_search_and_the_twin_each_notice_a_wrong_proof(text):
    assert len(list(faults(text, random.Random(0), 20, 50))) == 2
