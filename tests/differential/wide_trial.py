"""One random claim in the wider language, put to `prove` and then tried across its whole scope.

The scope is taken from its words, as a reader would take it.
"""

import random
import re
import tomllib
from fractions import Fraction

import daexact as dx
from tests.differential import twin
from tests.differential.fitting import fitting_case
from tests.differential.linear_grammar import random_linear_claim
from tests.differential.plain import PlainCase
from tests.differential.trial import Trial

_SPAN = re.compile(r"for every (\w+)(?: ≥ ([-\d/]+))?(?: and)?(?: ≤ ([-\d/]+))?,")


def run_wide_trial(seed, *, timeout=1, cases=12):
    text, constants = random_linear_claim(seed)
    trial = Trial(seed, text, is_decidable=False)
    least = "C" if "C" in text else None
    decision = dx.prove(text, constants=constants, least=least, timeout=timeout)
    trial.outcome = f"{decision.verdict} (wider forms)"
    if "triangle" in text:
        text = re.sub(r"\bhdh\b", "disc", text)
    if (check := decision.check) is not None:
        sought = {least: check.setting[least]} if least else {}
        found = twin.check(text, plain_case(check.case), constants | sought)
        agreed = found in (check.verdict, *twin.NO_OPINION)
        trial.require(agreed, f"prove says {check.verdict}, and the twin {found} on its case")
    rng = random.Random(f"wide trial {seed}")
    if least and not decision:
        return trial
    if least:
        step = Fraction(rng.choice(("1/1000", "1/4", 100, *[0] * bool(decision.attained))))
        constants[least] = -step if decision.least is None else decision.least + step
    elif decision:
        saved = dx.Certificate.from_json(decision.certificate.to_json())
        again = dx.recheck(saved, trial.text, constants=constants)
        trial.require(again.scope == decision.scope, f"recheck has the scope {again.scope!r}")
    for fault in wide_scope_faults(text, constants, decision, rng, cases):
        trial.require(False, fault)
    return trial


def wide_scope_faults(text, constants, result, rng, cases):
    """Yield a complaint for each part of the scope in which the twin finds what it rules out."""
    scope = str(result.scope)
    ruled_out = {
        "proved": ("refuted", "unknown"),
        "inapplicable": ("refuted", "unknown", "holds"),
        "unknown": ("refuted",) * ("never false" in scope),
    }.get(result.verdict)
    for claim, loss in _as_scoped(text, scope) if ruled_out else ():
        for _ in range(cases):
            case = fitting_case(rng, claim, loss=loss, tries=3, most_points=3, values=constants)
            if (found := twin.check(claim, case, constants)) in ruled_out:
                yield f"the scope is {scope!r}, but {claim!r} is {found} on {case}"
                break


def _as_scoped(text, scope):
    """Yield the claim with the scope's ranges and settings for its own, and a loss to try."""
    text = re.sub(r"setting\(.*\)\n", "", text)
    for name, low, high in _SPAN.findall(scope):
        declared = f"{name} = real({low or '-inf'}, {high or 'inf'})"
        text = re.sub(rf"\b{name} = real\(.*", declared, text)
    if stated := re.search(r"with (\d+) source", scope):
        text = f"setting(sources={stated[1]})\n{text}"
    if "two labels" in scope:
        yield text, "zero-one"
    if "every metric loss" in scope or "2-triangle" in scope:
        text = re.sub(r"\bhdh\b", "disc", text) if "disc for hdh" in scope else text
        yield f'setting(labels="any")\n{text}', "zero-one"
        yield text, "absolute"
        yield text, "squared" if "2-triangle" in scope else "root"


def plain_case(case):
    """Read a case back from its file, as the twin's lists."""
    table = tomllib.loads(case.to_toml())
    domains = [table["target"], *table.get("source", ())]
    samples = [
        [(x, Fraction(y)) for x, y, count in each.get("sample", ()) for _ in range(count)]
        for each in domains
    ]
    return PlainCase(
        [list(domain.masses) for domain in case.domains],
        [each["labels"] for each in domains],
        table["hypotheses"]["rows"],
        table.get("loss", "zero-one"),
        table.get("label_count", 2),
        samples=samples if any(samples) else None,
        values=table.get("values", {}),
    )
