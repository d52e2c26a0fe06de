"""Every way through the evaluator gives what the definitions give, one choice at a time.

For a long run: python -m tests.claims.test_routes FIRST_SEED COUNT
"""

import random
import sys
import tomllib
from contextlib import ExitStack
from dataclasses import replace
from fractions import Fraction
from unittest import mock

import pytest
import tomli_w

import daexact as dx
from daexact._check import evaluator, loops, natives, readings
from tests.differential.fitting import fitting_case
from tests.differential.grammar import random_claim
from tests.differential.wide_grammar import random_wide_claim, random_wide_term

AS_DEFINED = {
    (evaluator, "NATIVES"): {"transport": natives.NATIVES["transport"]},
    (loops, "FEW_MEMBERS"): 10**9,
    (readings, "FEW_PREDICTIONS"): 10**9,
}
AS_IF_LARGE = {
    (loops, "FEW_MEMBERS"): 0,
    (loops, "_WORTH_BOUNDING"): 0,
    (readings, "FEW_PREDICTIONS"): 0,
}
ROUTES = [
    {},
    AS_IF_LARGE,
    {(loops, "BLOCK_ENTRIES"): 5},
    {**AS_IF_LARGE, (loops, "BLOCK_ENTRIES"): 3},
]


def random_text(seed):
    if seed % 3 == 0:
        return random_claim(seed, sources=1, nested=True, nonlinear=seed % 2 == 0)
    return (
        random_wide_claim(seed, sampled=seed % 4 == 0)
        if seed % 3 == 1
        else f"{random_wide_term(seed)} <= 0"
    )


def varied_case(seed, claim):
    """Return a case that fits the claim, perhaps with a class, huge weights or a label absent."""
    rng = random.Random(seed)
    loss = rng.choice(["zero-one", "zero-one", "absolute", "squared", "root"])
    loss = "zero-one" if "labels=" in claim else loss
    plain = fitting_case(rng, claim, loss=loss, tries=3, most_points=5)
    if rng.random() < 0.3:
        scale = rng.choice([10**4, 2**31, 2**62])
        weights = [
            [int(p * scale * 99) + bool(p) * rng.randrange(1, 9) for p in own]
            for own in plain.masses
        ]
        plain = replace(plain, masses=[[Fraction(w, sum(own)) for w in own] for own in weights])
    table = tomllib.loads(plain.to_toml())
    if "weights(H)" not in claim and plain.label_count == 2:
        names = ["stumps", "all"] + ["thresholds", "intervals"] * (plain.points is None)
        table["hypotheses"] = {"class": rng.choice(names)}
    if rng.random() < 0.3 and not plain.samples:
        pairs = zip(plain.masses[0], table["target"]["labels"], strict=True)
        table["target"]["labels"] = [label if mass else "?" for mass, label in pairs]
    return dx.loads(tomli_w.dumps(table))


def found_by(route, claim, case):
    with ExitStack() as stack:
        for (module, name), value in route.items():
            stack.enter_context(mock.patch.object(module, name, value))
        check = dx.check(claim, case)
    return check.verdict, check.trivial, check.slack


@pytest.mark.parametrize("seed", [*range(90), 2040])
def test_every_route_gives_the_same_verdict_and_slack(seed):
    claim = random_text(seed)
    case = varied_case(seed, claim)
    expected = found_by(AS_DEFINED, claim, case)
    for route in ROUTES:
        assert found_by(route, claim, case) == expected, (claim, case.to_toml(), route)


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    for seed in range(first, first + count):
        try:
            test_every_route_gives_the_same_verdict_and_slack(seed)
        except Exception as error:
            print(seed, repr(error), flush=True)
