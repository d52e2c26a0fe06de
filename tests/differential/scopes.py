"""Try what `prove` says that it proved, under each loss and across each range that it names."""

import re
from fractions import Fraction

from tests.differential import twin
from tests.differential.fitting import fitting_case

_METRIC_LOSSES = ("absolute", "root")
_STEPS = [Fraction(step) for step in ("1/1000", "1/10", "1/4", "1", "100")]


def scope_faults(text, result, rng, *, least=None, cases=20):
    """Yield a complaint for each loss and constant in the scope at which the twin finds a fault."""
    if result.verdict != "proved":
        return
    for loss, constants in _in_scope(result, least):
        claim = text if loss == "zero-one" else re.sub(r"\bhdh\b", "disc", text)
        shown = "".join(f"{name} = {value}; " for name, value in constants.items()) + claim
        for _ in range(cases):
            case = fitting_case(rng, shown, loss=loss, tries=5)
            if (found := twin.check(shown, case)) in ("refuted", "unknown"):
                yield f"the scope is {result.scope!r}, but {shown!r} is {found} on {case}"
                break


def _in_scope(result, least):
    is_metric = "every metric loss" in str(result.scope)
    if least is None:
        settings = [{}]
        is_metric |= result.proof.every_metric_loss
    elif result.unbounded_below:
        settings = [{least: side * step} for step in _STEPS[2:] for side in (-1, 1)]
    else:
        steps = [0, *_STEPS] if result.attained else _STEPS
        settings = [{least: result.least + step} for step in steps]
    losses = ("zero-one", *_METRIC_LOSSES) if is_metric else ("zero-one",)
    return [(loss, setting) for loss in losses for setting in settings]
