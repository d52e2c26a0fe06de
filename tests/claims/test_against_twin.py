"""Random claims on random cases: the evaluator, with and without its shortcuts, and the twin."""

import random

import pytest

import daexact as dx
from daexact._check import loops, readings
from daexact._language.claim import parse
from daexact._language.printer import to_text
from tests.differential import grammar, twin

SEEDS = 120


@pytest.mark.parametrize("nonlinear", [False, True])
def test_shortcuts_change_neither_verdict_nor_slack(nonlinear, monkeypatch):
    seen = set()
    for seed in range(SEEDS):
        claim = grammar.random_claim(seed, nested=seed % 2, nonlinear=nonlinear)
        masses, labels, rows = grammar.random_instance(random.Random(seed), 3, most_rows=6)
        points = range(len(rows[0]))
        target, *sources = (
            dx.Distribution(points, probs, labels=each)
            for probs, each in zip(masses, labels, strict=True)
        )
        case = dx.Case(target=target, sources=sources, hypotheses=dx.Table(rows))
        monkeypatch.undo()
        listed = dx.check(claim, case)
        monkeypatch.setattr(loops, "FEW_MEMBERS", 0)
        monkeypatch.setattr(readings, "FEW_PREDICTIONS", 0)
        direct = dx.check("; ".join(map(to_text, parse(claim).statements)), case)
        assert listed.verdict == direct.verdict == twin.verdict(claim, masses, labels, rows), claim
        if listed.verdict == "holds":
            assert (listed.slack, listed.trivial) == (direct.slack, direct.trivial), claim
        seen.add(listed.verdict)
    assert seen == {"holds", "refuted", "inapplicable", "unknown"}
