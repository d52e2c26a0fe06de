"""Run differential trials for a while: python -m tests.differential.soak --minutes M --seed S.

Each seed gives a claim in the plain forms, and one in the wider forms for `prove` and for `search`,
and a nearly true one for algebra. `--bounds FILE` runs only the last, with that file's theorems.
Round n has the seed S + n, so `--seed` with `--trials 1` repeats any one of them.
"""

import sys
import time
import traceback
from collections import Counter
from functools import partial
from itertools import count, islice
from pathlib import Path

import click
import pytest

from tests.differential.algebra_trial import run_algebra_trial
from tests.differential.nearly_true import true_bounds
from tests.differential.trial import Trial, run_trial
from tests.differential.wide_grammar import random_wide_claim
from tests.differential.wide_trial import run_wide_trial
from tests.search.test_new_forms import agree_both_ways, agree_on_a_value


def run_search_trial(seed):
    """A disagreement is a failed assertion, and so counts as a crash."""
    text = random_wide_claim(seed)
    agree_both_ways(text, seed, pytest.MonkeyPatch())
    agree_on_a_value(seed)
    return Trial(seed, text, is_decidable=False, outcome="searched (wider forms)")


_KINDS = (run_trial, run_wide_trial, run_search_trial, run_algebra_trial)


@click.command()
@click.option("--minutes", type=float, default=1.0, help="Start no trial after this long.")
@click.option("--seed", type=int, default=0, help="The first seed.")
@click.option("--trials", type=int, help="Stop after this many seeds.")
@click.option("--bounds", type=Path, help="Try only algebra, on slips in these theorems.")
def soak(minutes, seed, trials, bounds):
    kinds = [partial(run_algebra_trial, bounds=true_bounds(bounds))] if bounds else _KINDS
    deadline, outcomes, faulty = time.monotonic() + 60 * minutes, Counter(), 0
    for number, run in ((n, run) for n in islice(count(seed), trials) for run in kinds):
        try:
            trial = run(number)
            outcome, complaints = trial.outcome, trial.disagreements
        except KeyboardInterrupt:
            break
        except Exception:
            outcome, complaints = "crashed", [f"seed {number}: {traceback.format_exc()}"]
        outcomes[outcome] += 1
        faulty += bool(complaints)
        for complaint in complaints:
            print(complaint, flush=True)
        if time.monotonic() > deadline:
            break
    for outcome, times in outcomes.most_common():
        print(f"{times:8,} {outcome}")
    print(f"{outcomes.total():,} claims from seed {seed}; {faulty:,} with a disagreement.")
    sys.exit(bool(faulty))


if __name__ == "__main__":
    soak()
