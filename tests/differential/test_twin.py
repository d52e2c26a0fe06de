"""The twin itself, against values worked by hand and against SciPy."""

import ast
import random
import tomllib
from dataclasses import replace
from fractions import Fraction
from math import log

import numpy as np
import pytest
from click.testing import CliRunner
from scipy.optimize import linprog
from scipy.spatial.distance import jensenshannon
from scipy.stats import entropy, wasserstein_distance

import daexact as dx
from tests.differential import twin
from tests.differential.by_hand import CASES, OTHER_VERDICTS, REAL, THREE, TRUE_BY_HAND, TWO
from tests.differential.field import BOUNDS, field, theorems, trials
from tests.differential.fitting import fitting_case, random_chances
from tests.differential.plain import PlainCase
from tests.differential.reading import read
from tests.differential.wide_grammar import random_wide_claim, random_wide_term


@pytest.mark.parametrize(("case", "text"), TRUE_BY_HAND)
def test_values_worked_by_hand(case, text):
    assert twin.check(text, CASES[case]) == "holds"


@pytest.mark.parametrize(("case", "text", "verdict"), OTHER_VERDICTS)
def test_other_verdicts_worked_by_hand(case, text, verdict):
    assert twin.check(text, CASES[case]) == verdict


def test_a_constant_hides_a_built_in_and_overrides_a_value():
    assert twin.check("t = real(0, 1); t == kl", TWO, {"t": "1/2", "kl": "1/2"}) == "holds"


def test_each_hypothesis_may_be_judged_alone():
    case = PlainCase([["1/4", "3/4"]], [[0, 1]], [[0, 0], [1, 1]])
    assert twin.sampled("Rhat0(h) > 0", case, [2], "0.6") == ("refuted", Fraction(5, 8), 0)
    assert twin.sampled("Rhat0(h) > 0", case, [2], "0.6", each=True) == (
        "holds",
        Fraction(9, 16),
        0,
    )


@pytest.mark.parametrize("seed", range(30))
def test_divergences_agree_with_scipy(seed):
    rng, size = random.Random(seed), 2 + seed % 5
    masses = [random_chances(rng, size) for _ in range(2)]
    plane = np.array([divmod(cell, 5) for cell in rng.sample(range(25), size)])
    line = rng.sample(range(-9, 9), size)
    case = PlainCase(masses, [[0] * size] * 2, [[0] * size], points=[[x] for x in line])
    p, q = np.array(masses, dtype=float)
    expected = {
        "kl": entropy(p, q),
        "js": jensenshannon(p, q) ** 2,
        "w1": wasserstein_distance(line, line, p, q),
        "hellinger": np.linalg.norm(np.sqrt(p) - np.sqrt(q)) / np.sqrt(2),
        "tv": abs(p - q).sum() / 2,
        "renyi(2, P0, (P0 + P1)/2)": log((2 * p[p > 0] ** 2 / (p + q)[p > 0]).sum()),
    }
    assert {text: float(twin.value_of(text, case)) for text in expected} == pytest.approx(expected)
    costs = abs(plane[:, None] - plane).sum(axis=2).ravel()
    margins = np.vstack([np.repeat(np.eye(size), size, axis=1), np.tile(np.eye(size), size)])
    coupling = linprog(costs, A_eq=margins, b_eq=[*p, *q])
    found = twin.value_of("w1", replace(case, points=plane.tolist()))
    assert float(found) == pytest.approx(coupling.fun, abs=1e-6)


def test_a_case_is_written_in_the_oldest_format_that_holds_it():
    assert dx.check("R0(0) == 5/2 and disc == 15/8", dx.loads(REAL.to_toml())).verdict == "holds"
    plane = replace(TWO, samples=None, values={})
    assert dx.check("R1(f0) == 7/12", dx.loads(plane.to_toml())).verdict == "holds"
    table = tomllib.loads(THREE.to_toml())
    assert (table["format"], table["label_count"], table["distances"][0]) == (2, 3, [0, 2])
    assert table["target"]["labels"] == [2, ["1/4", "3/4", 0]]
    assert table["target"]["sample"] == [[1, 0, 1], [1, 1, 2], [0, 2, 1]]
    assert tomllib.loads(TWO.to_toml())["values"]["Q"] == ["3/4", "1/4"]


@pytest.mark.parametrize(
    "premise",
    [
        "z = real(0, 1); assume(P0 == z*P1 + (1 - z)*P2 and f0 == f1 and f2 == f1)",
        "setting(labels=3); a = weights(sources); assume(D0 == sum(a[k]*D[k] for k in sources))",
        "assume(all(P[k] == P0 and f[k] in H for k in sources))",
        "setting(loss='squared', range=(3, 4)); setting(sources=3); w = function(1, 2)",
        "risk(k) = Rhat[k](0); assume(risk(2) >= 0)",
    ],
)
def test_a_fitting_case_meets_equalities_at_the_first_try(premise):
    rng, text = random.Random(0), f"{premise}; 0 < 1"
    assert {twin.check(text, fitting_case(rng, text, tries=1)) for _ in range(30)} == {"holds"}


@pytest.mark.parametrize(
    ("name", "expected", "claim"),
    [pytest.param(*theorem, id=theorem[0]) for theorem in theorems(BOUNDS.read_text())],
)
def test_each_bound_gets_its_verdict(name, expected, claim):
    seen = {found for _, found in trials(claim, name, 40)} - {"inapplicable"}
    assert seen == {"holds"} if expected == "proved" else seen - {"holds"} == {expected}


def test_the_bounds_and_the_random_claims_each_use_every_form():
    forms = set(
        """real weights function X Y H domains sources K inf sum min max all any mean law loss dist
        R E Rhat P D f n bayes drift tv dh hdh disc kl chi2 renyi hellinger js w1 lipschitz setting
        labels range triangle argmin argmax assume""".split()
    )
    bounds = [claim for _, _, claim in theorems(BOUNDS.read_text())]
    for texts in (bounds, [random_wide_claim(seed, sampled=seed % 4 == 0) for seed in range(400)]):
        nodes = [node for text in texts for s in read(text).statements for node in ast.walk(s)]
        used = {name for text in texts for name in read(text).built_ins}
        assert forms - used - {node.arg for node in nodes if isinstance(node, ast.keyword)} == set()
        assert any(isinstance(node, ast.IfExp) for node in nodes)


def test_random_claims_get_every_verdict_and_the_twin_seldom_lacks_one():
    texts = [random_wide_claim(seed, sampled=seed % 4 == 0) for seed in range(200)]
    texts += [f"{random_wide_term(seed)} >= 1/2" for seed in range(100)]
    seen = [found for text in texts for _, found in trials(text, 0, 1)]
    assert {"holds", "refuted", "unknown", "inapplicable"} <= set(seen)
    assert seen.count("holds") + seen.count("refuted") >= 0.7 * len(seen)


@pytest.mark.parametrize(("verdict", "status"), [("", 1), (" is refuted", 0)])
def test_the_script_notices_a_false_theorem(verdict, status, tmp_path):
    path = tmp_path / "two.claims"
    path.write_text(
        f"gap = tv - hdh  # shared\nidle = 1\n\ntheorem a:\n    gap >= 0\n\n"
        f"theorem b{verdict}:\n    using(a)\n    gap <= 0\n"
    )
    done = CliRunner().invoke(field, [str(path), "--cases", "20"])
    assert (done.exit_code, "a (expected proved): 20 holds" in done.stdout) == (status, True)
