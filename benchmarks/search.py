"""`search` of the λ* bound beside NumPy broadcasting on int8, written by hand for that claim."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from itertools import combinations, product

import numpy as np

import daexact as dx
from benchmarks.harness import Row, print_table, run_command, timed, versus
from daexact._jit import core_count

BOUND = "R0(h) <= R1(h) + lambda_star + hdh"
POINTS, DENOMINATOR = 5, 14


@cache
def tables():
    """Return risks[h, labeling, distribution], and each distribution's mass up to each cut."""
    bars = np.array(list(combinations(range(DENOMINATOR + POINTS - 1), POINTS - 1)))
    masses = np.diff(bars, prepend=-1, append=DENOMINATOR + POINTS - 1).T - 1
    members = np.tri(POINTS + 1, POINTS, -1, dtype=np.int64)
    labelings = np.array(list(product((0, 1), repeat=POINTS)))
    risks = (members[:, None] ^ labelings) @ masses
    return risks.astype(np.int8), (members @ masses).astype(np.int8)


def numpy_part(part, parts):
    """Return the least slack and the instances seen, over one share of the target's masses.

    Each operation works in place on arrays that stay in the cache, and hdh, which for thresholds
    is a range of prefix sums, is worked out once for each pair of distributions.
    """
    risks, prefixes = tables()
    joint, gap, scratch = np.empty((3, *risks.shape[1:]), dtype=np.int8)
    least, seen = 0, 0
    for target in range(part, risks.shape[2], parts):
        hdh = np.tile(np.ptp(prefixes - prefixes[:, target, None], axis=0), (len(joint), 1))
        for own in risks[:, :, target].T:
            np.add(risks[0], own[0], out=joint)
            np.subtract(risks[0], own[0], out=gap)
            for h in range(1, POINTS + 1):
                np.minimum(joint, np.add(risks[h], own[h], out=scratch), out=joint)
                np.minimum(gap, np.subtract(risks[h], own[h], out=scratch), out=gap)
            np.add(np.add(joint, gap, out=joint), hdh, out=joint)
            least, seen = min(least, joint.min()), seen + joint.size
    return least, seen


def numpy_search(pool, parts):
    slacks, counts = zip(*pool.map(partial(numpy_part, parts=parts), range(parts)), strict=True)
    return "holds" if min(slacks) >= 0 else "refuted", sum(counts)


def searched(claim, kind="thresholds", points=POINTS, denominator=DENOMINATOR):
    result = dx.search(claim, kind, points=points, denominator=denominator)
    return result.verdict, result.instances


def rows():
    cores = core_count()
    # The peer gets a process on each core, so that it never waits for the interpreter's lock.
    with ProcessPoolExecutor(cores, multiprocessing.get_context("spawn")) as pool:
        yield versus(
            "`search` of the λ* bound: thresholds, 5 points, denominator 14",
            partial(searched, BOUND),
            f"NumPy broadcasting on `int8`, by hand, in {cores} processes",
            partial(numpy_search, pool, cores),
            agree=lambda ours, theirs: ours == theirs == ("holds", 9_588_326_400),
            target=2,
        )
    scope = ("--class", "thresholds", "--points", POINTS, "--denominator", DENOMINATOR)
    yield Row("the same, as a command", timed(partial(run_command, "search", BOUND, *scope))[0])
    pinsker = "R0(h) <= R1(h) + sqrt(kl(D0, D1)/2)"
    rooted = "sqrt(R0(h)) <= sqrt(R1(h)) + sqrt(lambda_star) + sqrt(hdh)"
    laws = "tv(law(h(x) for x in P0), law(h(x) for x in P1)) <= tv"
    for work, claim, kind, points, denominator in (
        ("that bound under square roots", rooted, "intervals", 4, 8),
        ("Pinsker's bound on risks, where `kl` may be infinite", pinsker, "thresholds", 4, 6),
        ("a bound on laws, by the evaluator", laws, "thresholds", 3, 4),
    ):
        seconds, (verdict, instances) = timed(partial(searched, claim, kind, points, denominator))
        work = f"`search` of {work}: {kind}, {points} points, denominator {denominator}"
        yield Row(work, seconds, note=f"{verdict} on {instances:,} instances")


if __name__ == "__main__":
    print_table(rows())
