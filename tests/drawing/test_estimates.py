"""The batches' values, in floats and in fractions, against the reference evaluator."""

import random
from fractions import Fraction

import numpy as np
import pytest

from daexact._check.choices import Chosen
from daexact._check.evaluator import Evaluator
from daexact._drawing.batches import Batch
from daexact._drawing.estimates import Estimates
from daexact._drawing.needs import kinds, noisy
from daexact._drawing.recipes import CaseRecipe
from daexact._exact.reals import enclosure
from daexact._language import core
from daexact._language.claim import parse
from daexact._model.loss import ZERO_ONE
from tests.differential.field import BOUNDS, theorems

THEOREMS = {
    name: claim
    for name, expected, claim in theorems(BOUNDS.read_text(encoding="utf-8"))
    if expected != "unknown"
} | {"capacity": "vc <= 2", "many-points": "w1 <= w1(0, 2)"}


def as_float(value):
    return value if isinstance(value, float) else float(enclosure(value).low)


@pytest.mark.parametrize("name", THEOREMS)
def test_each_side_of_a_bound_has_the_evaluators_value(name):
    claim, pick = parse(THEOREMS[name]), random.Random(name).randrange
    every = kinds(claim, [{}], CaseRecipe(0, 1, 5, 5, None, ZERO_ONE))
    sides = [
        core.bind(reducer, each.binders, [core.H] * len(each.binders), side)
        for each in claim.obligations
        if not each.is_guard
        for side in ([s.value for s in each.sides[1:]] if each.sides else [each.goal])
        for reducer in (("min", "max") if each.sides else ("all",))
    ]
    for index in range(8):
        needs = every[index % len(every)]
        drawn = noisy(pick, needs.recipe.free(pick, may_name=False)[0])
        small = needs.fitted(needs.furnished(pick, drawn))
        case = small.case()
        evaluator, held = Evaluator(case, case.sample_sizes), {core.SAMPLE: Chosen(case.empirical)}
        for side in sides:
            at_values = claim.changed(lambda _, side=side: side).at(small.setting).reach.goal
            exact = evaluator.value(at_values, held)
            with np.errstate(all="ignore"):
                batches = (Batch.of([small, small], is_exact=e) for e in (False, True))
                rough, fine = (Estimates(batch).value(side)[1] for batch in batches)
            if isinstance(exact, bool):
                assert rough == exact
                continue
            assert [rough, fine] == pytest.approx([as_float(exact)] * 2, abs=1e-7)
            assert not isinstance(fine, Fraction) or fine == exact
