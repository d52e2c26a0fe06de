"""The checker rejects each way of cheating, and files that have been tampered with."""

import copy
import random
from dataclasses import replace
from fractions import Fraction

import pytest

import daexact as dx
from daexact._language import core
from daexact._language.core import ONE, ZERO, Sort, Var, op
from daexact._language.universe import Universe
from daexact.certificates.algebra import steps
from daexact.certificates.algebra.kernel import check
from daexact.certificates.algebra.problems import Problem
from daexact.certificates.algebra.world import World
from daexact.certificates.rejected import Rejected
from daexact.errors import TooLarge

A, G = Var("a", Sort.REAL, 0), Var("g", Sort.MEMBER, 0)
K, X = Var("k", Sort.DOMAIN, 0), Var("x", Sort.POINT, 0)
WORLD = World(Universe(), 2)
POSITIVE, SIGNED = op("<", ZERO, A), op("<=", ZERO, A)
DENIED = steps.Given(op("<=", A, ZERO))
SOME = op("==", op("mass", K, X), ZERO)
SOURCES = core.bind("all", [K], [core.SOURCES], op("<", K, A))


def summand(*factors, weight=1, variables=(), over=(), multiplier=ONE):
    return steps.Summand(Fraction(weight), variables, over, multiplier, factors)


def total(*summands):
    return steps.Combination(summands)


def checks(argument, *premises):
    """Check an argument that a > 0."""
    check(Problem(WORLD, dict.fromkeys(premises, ()), POSITIVE, {}), argument)


def test_honest_arguments_pass():
    checks(total(summand(DENIED), summand(steps.Given(POSITIVE))), POSITIVE)
    at_one = steps.Instance(steps.Given(SOURCES), (ONE,))
    checks(total(summand(DENIED), summand(at_one)), SOURCES)


CHEATS = {
    "nothing": (total(),),
    "no premise": (total(summand(DENIED), summand(steps.Given(POSITIVE))),),
    "nothing strict": (total(summand(DENIED), summand(steps.Given(SIGNED))), SIGNED),
    "terms are left": (total(summand(DENIED)),),
    "a negative weight": (total(summand(weight=-1)),),
    "a weight of 0": (total(summand(weight=0)),),
    "a multiplier": (total(summand(multiplier=core.MINUS_ONE)),),
    "no source": (
        total(summand(DENIED), summand(steps.Instance(steps.Given(SOURCES), (ZERO,)))),
        SOURCES,
    ),
    "past the sources": (
        total(summand(DENIED), summand(steps.Instance(steps.Given(SOURCES), (core.const(2),)))),
        SOURCES,
    ),
    "a case is missing": (
        steps.Cases(
            steps.Axiom("cases", (POSITIVE,)),
            (total(summand(DENIED), summand(steps.Given(POSITIVE))),),
        ),
    ),
    "no denial": (
        total(
            summand(DENIED),
            summand(steps.Detached(steps.Axiom("cases", (DENIED.condition,)), DENIED)),
        ),
    ),
    "no such law": (total(summand(steps.Axiom("false", ()))),),
    "no such lemma": (total(summand(steps.Cited("pinsker", 0, ()))),),
    "an unproved lemma": (total(summand(DENIED), summand(steps.Shown(POSITIVE, total()))),),
}


@pytest.mark.parametrize("cheat", CHEATS)
def test_a_cheat_is_rejected(cheat):
    with pytest.raises(Rejected):
        checks(*CHEATS[cheat])


def test_a_sum_is_over_no_variable_that_something_is_assumed_of():
    with pytest.raises(Rejected, match="not its own"):
        checks(total(summand(variables=(A,), over=(core.Y,))))
    with pytest.raises(Rejected, match="not the claim's"):
        checks(steps.Cases(steps.Axiom("cases", (SOME,)), (total(), total())))


def test_a_term_must_be_well_sorted():
    with pytest.raises(Rejected, match="wrong kinds"):
        checks(total(summand(steps.Axiom("range", (op("mass", G, X),)))))


@pytest.fixture(scope="module")
def proved():
    return dx.prove("a = real(0, 1); a*R0(h) <= a*(R1(h) + lambda_star + sqrt(hdh))").certificate


@pytest.mark.parametrize(("old", "new"), [("real(0, 1)", "real(-1, 1)"), ("sqrt(hdh)", "hdh**2")])
def test_a_proof_does_not_serve_another_claim(proved, old, new):
    assert dx.recheck(proved) and not dx.recheck(
        replace(proved, claim=proved.claim.replace(old, new))
    )


def test_a_tampered_file_is_refused_or_rejected_and_proves_nothing_false(proved):
    rng, rejected = random.Random(0), 0
    stored = proved.to_json()
    for _ in range(150):
        changed = copy.deepcopy(stored)
        row = rng.choice(changed["proofs"][0][-1]["algebra"])
        others = [None, "x", "-1", "7/2", [], [0], [[0]], {}, True, -1, rng.randrange(40), "Op"]
        row[rng.randrange(len(row))] = rng.choice(others)
        try:
            rejected += not dx.recheck(dx.Certificate.from_json(changed))
            changed["claim"] = changed["claim"].replace("sqrt(hdh)", "sqrt(hdh)/2")
            assert not dx.recheck(dx.Certificate.from_json(changed))
        except dx.InvalidInput:
            rejected += 1
    assert rejected > 120


def test_a_small_file_cannot_spell_a_huge_expression(proved):
    stored = proved.to_json()
    doubling = [["Op", "+", [place, place], None] for place in range(60)]
    stored["proofs"][0][-1]["algebra"] = [["Var", "a", "real", 0], *doubling]
    with pytest.raises(TooLarge):
        dx.Certificate.from_json(stored)


def test_a_cited_theorem_is_rechecked_too():
    first = dx.prove("R0(h) <= R1(h) + lambda_star + hdh").certificate
    text = "a = real(0, 1); a*R0(g) <= a*(R1(g) + lambda_star + hdh)"
    second = dx.prove(text, using={"first": first}).certificate
    halved = {"first": replace(first, claim=first.claim + "/2")}
    assert dx.recheck(second)
    assert not dx.recheck(replace(second, claim=text.replace("hdh", "hdh/2"), using=halved))
    assert not dx.recheck(replace(second, using={}))
