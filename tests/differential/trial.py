"""One random claim, put to `prove`, `search`, `check` and the twin."""

import random
from dataclasses import dataclass, field
from itertools import product

import daexact as dx
from tests.differential import twin
from tests.differential.grammar import random_claim, random_instance
from tests.differential.reading import read
from tests.differential.scopes import scope_faults

_ORDER = ("inapplicable", "holds", "unknown", "refuted")
_WORST_ALLOWED = {"proved": "holds", "inapplicable": "inapplicable"}


@dataclass
class Trial:
    """`outcome` is the verdict of `prove`, and for `unknown` its cause."""

    seed: object
    text: str
    is_decidable: bool
    outcome: str = ""
    disagreements: list[str] = field(default_factory=list)

    def require(self, agreed, complaint):
        if not agreed:
            self.disagreements.append(f"seed {self.seed}: {self.text!r}: {complaint}")


def run_trial(seed, *, timeout=20, instances=12):
    """Claims outside the decidable fragment get little time, since they would use all of it."""
    rng = random.Random(f"trial {seed}")
    nested, nonlinear = rng.random() < 0.1, rng.random() < 0.1
    text = random_claim(seed, nested=nested, nonlinear=nonlinear)
    trial = Trial(seed, text, is_decidable=not (nested or nonlinear))
    decision = dx.prove(text, timeout=timeout if trial.is_decidable else 0.3)
    seen = [*_sampled(trial, rng, instances), *_searched(trial, rng)]
    judge(trial, decision, seen)
    for fault in scope_faults(text, decision, rng, cases=instances // 2):
        trial.require(False, fault)
    return trial


def judge(trial, decision, seen):
    """Hold a decision against what was seen: triples of a verdict, a point count and a place."""
    trial.outcome = verdict = str(decision.verdict)
    for found, points, place in seen:
        allowed = _ORDER.index(found) <= _ORDER.index(_WORST_ALLOWED.get(verdict, "refuted"))
        trial.require(allowed, f"prove says {verdict}, but it is {found} on {place}")
        if found == "refuted" and verdict == "unknown" and _is_settled(trial, decision):
            trial.require(False, f"prove says unknown, but it is refuted on {place}")
        if (
            found == verdict == "refuted"
            and (decision.is_smallest or trial.is_decidable)
            and points
        ):
            least = len(decision.counterexample.points)
            trial.require(least <= points, f"prove needs {least} points, but {place} has fewer")
    if verdict == "refuted":
        found = twin_on(trial.text, decision.counterexample)
        trial.require(found == "refuted", f"the twin finds {found} on prove's counterexample")
        if trial.is_decidable and not decision.is_smallest:
            trial.outcome += " (not shown smallest)"
    elif verdict == "proved":
        trial.require(dx.recheck(decision.certificate, trial.text), "the certificate is rejected")
    elif verdict == "unknown" and decision.undefined is not None:
        trial.outcome += " (undefined)"
        found = twin_on(trial.text, decision.undefined)
        trial.require(found == "unknown", f"the twin finds {found} where prove finds no value")
    elif verdict == "unknown":
        trial.outcome += " (no cause)" if trial.is_decidable else " (outside the fragment)"
        trial.require(not trial.is_decidable, f"prove says unknown: {decision.reason}")


def case_of(masses, labels, rows):
    target, *sources = (
        dx.Distribution(range(len(p)), p, labels=f) for p, f in zip(masses, labels, strict=True)
    )
    return dx.Case(target=target, sources=sources, hypotheses=dx.Table(rows))


def twin_on(text, case):
    masses = [list(domain.masses) for domain in case.domains]
    labels = [list(domain.labels) for domain in case.domains]
    return twin.verdict(text, masses, labels, [list(h) for h in case.family.members()])


def _is_settled(trial, decision):
    return trial.is_decidable and decision.undefined is not None


def _sampled(trial, rng, count):
    """Yield the twin's verdict on random instances. One with noisy labels has no point count."""
    for number in range(count):
        masses, labels, rows = random_instance(rng, read(trial.text).domain_count)
        found = twin.verdict(trial.text, masses, labels, rows)
        place = f"masses {_shown(masses)}, labels {_shown(labels)}, rows {rows}"
        if number % 3 == 0:
            checked = dx.check(trial.text, case_of(masses, labels, rows)).verdict
            trial.require(checked == found, f"check says {checked}, the twin {found}, on {place}")
        is_noisy = any(label not in (0, 1) for each in labels for label in each)
        yield found, None if is_noisy else len(rows[0]), place


def _searched(trial, rng):
    """Yield the verdicts of searches on one to four points, each held against the twin."""
    domains = read(trial.text).domain_count
    for points in (1, 1, 2, 2, 2, 3, 3, 4):
        denominator = rng.choice((2, 3, 4, 6) if points * domains <= 6 else (1, 2))
        functions = list(product((0, 1), repeat=points))
        rows = rng.sample(functions, rng.randint(1, min(4, len(functions))))
        result = dx.search(trial.text, dx.Table(rows), points=points, denominator=denominator)
        verdict, place = str(result.verdict), f"rows {rows} with denominator {denominator}"
        if result.check is not None:
            found = twin_on(trial.text, result.check.case)
            trial.require(found == verdict, f"search says {verdict}, the twin {found}, on {place}")
        for _ in range(3):
            draws = [rng.choices(range(points), k=denominator) for _ in range(domains)]
            masses = [[f"{d.count(x)}/{denominator}" for x in range(points)] for d in draws]
            labels = rng.choices(functions, k=domains)
            found = twin.verdict(trial.text, masses, labels, rows)
            trial.require(
                _ORDER.index(found) <= _ORDER.index(verdict),
                f"search says {verdict} on {place}, but it is {found} at {masses}, {labels}",
            )
        yield verdict, points, place


def _shown(lists):
    return [[str(value) for value in each] for each in lists]
