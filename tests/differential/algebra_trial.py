"""One nearly true claim, put to algebra alone: in `prove`, a counterexample would come first."""

import random
from contextlib import suppress

import daexact as dx
from daexact._budget import OutOfTime, time_limit
from daexact.certificates.algebraic import checked
from daexact.certificates.conjecture import Conjecture
from daexact.prover.algebra.proving import Algebra
from daexact.prover.counterexamples import hunt_for
from tests.differential import twin
from tests.differential.fitting import fitting_case
from tests.differential.nearly_true import nearly_true_claim, true_bounds
from tests.differential.trial import Trial

_LEVELS = 3


def run_algebra_trial(seed, *, bounds=None, timeout=0.4, cases=10):
    text = nearly_true_claim(seed, bounds or true_bounds())
    trial = Trial(seed, text, is_decidable=False, outcome="not proved by algebra")
    try:
        conjecture = Conjecture.read(text, None)
    except dx.InvalidInput:
        trial.outcome = "invalid after a slip"
        return trial
    algebra = Algebra(conjecture, {})
    with time_limit(timeout, "Proving"):
        if not algebra.proves(_LEVELS):
            return trial
    trial.outcome = "proved by algebra"
    for premise in checked(conjecture, algebra.proofs, {}).unused:
        if "2" not in premise:  # To name domain 2 is to ask for two sources.
            text = text.replace(f"assume({premise})", "assume(0 <= 1)")
    for fault in faults(text, random.Random(seed), timeout, cases):
        trial.require(False, fault)
    return trial


def faults(text, rng, timeout, cases):
    """Yield what the search and the twin have against a claim that was proved."""
    try:
        conjecture = Conjecture.read(text, None)
    except dx.InvalidInput:  # A definition was used only by a premise that was not needed.
        return
    hunt = hunt_for(conjecture)
    with suppress(OutOfTime), time_limit(timeout, "Searching"):
        if hunt.run(share=0.3) or hunt.has_seen("unknown"):
            yield f"the search finds {text!r} false or undefined"
    text = text if conjecture.theory.is_binary else text.replace("hdh", "disc")
    for _ in range(cases):
        case = fitting_case(rng, text, tries=3, most_points=3)
        if (found := twin.check(text, case)) in ("refuted", "unknown"):
            yield f"the twin finds {text!r} {found} on {case}"
            return
