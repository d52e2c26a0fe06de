"""Hold each theorem of a file against the twin: python -m tests.differential.field FILE.

On random cases that fit the theorem, `check` must give the twin's verdict, and the twin must find
nothing against a theorem that is expected to be proved.
"""

import random
import re
import sys
from collections import Counter
from pathlib import Path
from textwrap import dedent

import click

import daexact as dx
from tests.differential import twin
from tests.differential.fitting import fitting_case

BOUNDS = Path(__file__).with_name("bounds.txt")
_HEADING = re.compile(r"^theorem ([\w-]+)(?: is (\w+))?:", re.MULTILINE)


def theorems(text):
    """Yield each theorem's name, expected verdict and claim, with the shared lines it needs."""
    shared, *parts = _HEADING.split(re.sub(r"#.*|\busing\(.*", "", text))
    for name, expected, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        lines = [line for line in dedent(body).splitlines() if line.strip()]
        for line in reversed(shared.splitlines()):
            defined = re.match(r"(\w+)(\([\w, ]+\))? *=", line)
            if re.search(rf"\b{defined[1]}\b", " ".join(lines)) if defined else line.strip():
                lines.insert(0, line)
        yield name, expected or "proved", "\n".join(lines)


def trials(claim, seed, count):
    """Yield cases that fit the claim, each with the twin's verdict."""
    rng = random.Random(seed)
    for _ in range(count):
        case = fitting_case(rng, claim)
        yield case, twin.check(claim, case)


def disagreement(claim, case, expected):
    """Return a complaint if `check` does not give the twin's verdict."""
    try:
        found = dx.check(claim, dx.loads(case.to_toml())).verdict
    except dx.InvalidInput as error:
        found = f"invalid ({error})"
    if found == expected or (expected in twin.NO_OPINION and not found.startswith("invalid")):
        return None
    return f"check says {found}, the twin {expected}, of\n{claim}\non\n{case.to_toml()}"


@click.command()
@click.argument("file", type=click.File(encoding="utf-8"))
@click.option("--cases", default=50, help="Random cases for each theorem.")
@click.option("--seed", default=0)
@click.option("--only", default="", help="Just the theorems whose names contain this.")
@click.option("--twin-only", is_flag=True, help="Do not call daexact.")
def field(file, cases, seed, only, twin_only):
    faulty = 0
    for name, expected, claim in theorems(file.read()):
        if only not in name:
            continue
        seen, complaint = Counter(), None
        for case, found in trials(claim, f"{name} {seed}", cases):
            seen[found] += 1
            if expected == "proved" and found in ("refuted", "unknown"):
                complaint = f"the twin finds it {found} on\n{case.to_toml()}"
            elif not twin_only:
                complaint = complaint or disagreement(claim, case, found)
        counts = ", ".join(f"{times} {found}" for found, times in seen.most_common())
        print(f"{name} (expected {expected}): {counts}", flush=True)
        if complaint:
            faulty += 1
            print(complaint, flush=True)
    print(f"{faulty} theorems with a disagreement.")
    sys.exit(bool(faulty))


if __name__ == "__main__":
    field()
