"""Feeds damaged cases, claims and theorem files to daexact, for a result or InvalidInput.

For a long run: python -m tests.fuzz.mutations cases|claims|wide|theorems MINUTES [SEED]
"""

import itertools
import json
import random
import re
import sys
import tempfile
import time
import traceback
from collections import Counter
from pathlib import Path

import daexact as dx
from daexact._language.claim import parse
from daexact._language.outline import formulas
from daexact._theorems.reader import read_theorems
from tests.conftest import SIX_POINTS
from tests.differential.field import BOUNDS, theorems
from tests.differential.fitting import fitting_case
from tests.differential.grammar import random_claim
from tests.differential.wide_grammar import random_wide_claim

GRID = """\
grid = {range = [0, 2], cells = 4}
loss = "root"
target.density = {edges = [0, 1], weights = [1]}
target.labels = {edges = [0, 0.5, 2], values = [1, 0]}
source = {weights = [1, 2, 3, 4], labels = [0, 1, 2, 3]}
hypotheses = {class = "intervals", count = 2, cuts = [0, 1, 1.5]}
"""
FEATURES = SIX_POINTS.replace("thresholds", "stumps").replace(
    "title", "points = [[0, 1], [1, 0.5], [2, 0], [3, 3], [4, 1], [5, '1/3']]\ntitle"
)
CASES = [
    SIX_POINTS + "range = [0, 3.5]\n",
    GRID,
    FEATURES,
    (Path(__file__).parents[1] / "files" / "format_1.toml").read_text(),
    (Path(__file__).parents[1] / "files" / "format_2.toml").read_text(),
]
ODD_NUMBERS = """
    0 -1 1 2 0.5 -0.0 1e400 1e-400 1e9999 1e999999999 nan inf 0x10 1_000 007 True true 1j
    9223372036854775807 9223372036854775808 4611686018427387904 -9223372036854775808
""".split()
CASE_PIECES = """
    [] [[]] [1] [[1]] [1,[2]] {} {q=0} {q=1e-9} {q=999999} '' '?' '1/0' 'all' 'table' 'squared'
    1979-05-27 07:32:00 probs weights labels density points rows cuts range count source edges , [ ]
    label_count distances sample values [0,1,0] [[0,0,1]] [0.5,0.5] [[0,1],[1,0]]
""".split()
CLAIM_PIECES = """
    ( ) , ; = == != <= ** * / - + not and or if else for in H h g f0 f9 P0 P1 R0 E1 Rhat0 n0 vc tv
    hdh min max all any abs sqrt log exp argmin assume [ ] : . @ % // is None await yield := \\ é \0
""".split()
WIDE_PIECES = """
    X Y K domains sources inf -inf x y k a w D0 D1 P[k] R[k] f[k] n[k] a[k] P0(x) h(x) (x,y) () kl
    js w1 chi2 renyi hellinger lipschitz bayes drift loss dist sum mean law real weights function
    setting labels "any" theorem using law(x) real() weights(H) weights(X) sum(P0(x)) P0-P1 0*P0
""".split()
PAPER = """\
gap(g) = R0(g) - R1(g)
a = real(0, 1)

theorem first:
    gap(h) <= lambda_star + hdh

theorem second is refuted:
    using(first)
    setting(labels=3); assume(kl < inf)
    a*gap(h) <= mean(loss(h(x), y) for x, y in D1)
"""
KNOWN_BOUNDS = [claim for _, _, claim in theorems(BOUNDS.read_text())]
TOKEN = re.compile(r"""\s+|"[^"\n]*"|[\w.]+|.""")
LIST = re.compile(r"\[[^\[\]\n]*,[^\[\]\n]*\]|\{[^{}\n]*\}")
NAME = re.compile(r"\w+")
NUMBER = re.compile(r"(?<![\w/])\d[\d.]*(?![\w/])")


def damaged(text, pieces, rng):
    pieces = [*pieces, *ODD_NUMBERS]
    for _ in range(rng.choice([1, 1, 2, 4])):
        pattern, choices = rng.choice([(TOKEN, pieces), (LIST, pieces), (NUMBER, ODD_NUMBERS)])
        spans = [match.span() for match in pattern.finditer(text)] or [(0, 0)]
        start, stop = rng.choice(spans)
        piece, other = rng.choice(choices), text[slice(*rng.choice(spans))]
        new = rng.choice([piece, piece, other, "", f"{text[start:stop]} {piece} "])
        text = text[:start] + new + text[stop:]
    return text


def damaged_case(rng):
    return damaged(rng.choice(CASES), CASE_PIECES, rng)


def damaged_claim(rng):
    claim = random_claim(rng.random(), sources=1, nested=True, nonlinear=rng.random() < 0.5)
    return damaged(claim, CLAIM_PIECES, rng)


def damaged_wide_claim(rng):
    """Return a claim in the newer forms, and a case that fitted it before the damage."""
    claim = rng.choice([rng.choice(KNOWN_BOUNDS), random_wide_claim(rng.random())])
    case = fitting_case(rng, claim, tries=1).to_toml()
    if rng.random() < 0.5:  # Swapping whole names keeps the syntax, so it reaches the sorts.
        start, stop = rng.choice([match.span() for match in NAME.finditer(claim)])
        return claim[:start] + rng.choice(WIDE_PIECES + NAME.findall(claim)) + claim[stop:], case
    return damaged(claim, CLAIM_PIECES + WIDE_PIECES, rng), case


def damaged_theorems(rng):
    return damaged(PAPER, [*CLAIM_PIECES, *WIDE_PIECES, "\n", "\n  ", "is", "#"], rng)


def use_case(text):
    case = dx.loads(text)
    assert dx.loads(case.to_toml()) == case
    assert case.empirical is None or dx.loads(case.empirical.to_toml()) == case.empirical
    return dx.measure(case)


def use_claim(text):
    return dx.check(text, dx.loads(SIX_POINTS))


def use_wide_claim(given):
    claim, case = given
    result = dx.check(claim, dx.loads(case))
    assert result.to_latex()
    return result


def use_theorems(text):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "paper.claims")).write_text(text, encoding="utf-8")
        for theorem in read_theorems(path):
            assert list(formulas(parse(theorem.claim)))


READERS = {
    "cases": (damaged_case, use_case),
    "claims": (damaged_claim, use_claim),
    "wide": (damaged_wide_claim, use_wide_claim),
    "theorems": (damaged_theorems, use_theorems),
}


def outcome(use, text):
    try:
        result = use(text)
    except dx.InvalidInput:
        return "refused"
    assert result is None or (str(result) and json.dumps(result.to_json()))
    return "result"


def main(kind, minutes, first_seed=0):
    make, use = READERS[kind]
    counts, deadline = Counter(), time.monotonic() + 60 * float(minutes)
    for seed in itertools.count(int(first_seed)):
        if (started := time.monotonic()) > deadline:
            break
        text = make(random.Random(seed))
        try:
            counts[outcome(use, text)] += 1
        except Exception:
            counts["FAULT"] += 1
            print(f"FAULT {seed} {text!r}\n{traceback.format_exc(limit=-2)}", flush=True)
        if time.monotonic() - started > 2:
            print(f"SLOW {seed} {time.monotonic() - started:.0f} s {text!r}", flush=True)
    print(dict(counts))
    return counts["FAULT"] > 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
