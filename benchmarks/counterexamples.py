"""The search for counterexamples beside Hypothesis with `cases(claim=…)`, on just-false bounds."""

import time
from contextlib import suppress
from pathlib import Path
from statistics import median

from hypothesis import HealthCheck, find, settings
from hypothesis.errors import NoSuchExample

import daexact as dx
from benchmarks.harness import Row, timed
from daexact._drawing.hunting import refuting_case
from daexact._language.claim import parse
from daexact.strategies import cases
from tests.differential.field import theorems

_TEXT = Path(__file__).with_name("false_bounds.txt").read_text(encoding="utf-8")
FALSE_BOUNDS = {name: claim for name, _, claim in theorems(_TEXT)}
EXAMPLES = 1_000


def by_hypothesis(claim):
    """Find and shrink a counterexample as a user's test would, or give up and return None."""
    options = settings(
        max_examples=EXAMPLES,
        derandomize=True,
        database=None,
        suppress_health_check=list(HealthCheck),
    )

    def refutes(case):
        return dx.check(claim, case).verdict == "refuted"

    with suppress(NoSuchExample):
        return find(cases(claim=claim), refutes, settings=options)
    return None


def rows():
    times = []
    for name, claim in FALSE_BOUNDS.items():
        seconds, found = timed(lambda claim=claim: refuting_case(parse(claim)), most=1)
        if found is None or dx.check(claim, found[0]).verdict != "refuted":
            raise AssertionError(f"The search does not refute {name}.")
        times.append(seconds)
    started = time.perf_counter()
    count = sum(by_hypothesis(claim) is not None for claim in FALSE_BOUNDS.values())
    yield Row(
        f"{len(times)} just-false bounds, all refuted and shrunk",
        sum(times),
        f"Hypothesis, which refutes {count} in up to {EXAMPLES:,} examples each",
        time.perf_counter() - started,
        target_ratio=10,
    )
    yield Row("one of them", median(times), target_seconds=0.1, note="median")
    yield Row("one of them", max(times), target_seconds=10, note="worst")
    seconds, _ = timed(lambda: refuting_case(parse("tv**2 <= kl/2")), most=1)
    yield Row("the whole search, on Pinsker's inequality", seconds, target_seconds=2)
