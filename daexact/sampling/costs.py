"""What each piece of work costs, in operations of about a nanosecond of one core.

The figures only choose a route and refuse what is out of reach. No answer depends on them.
"""

import math
from collections.abc import Sequence

from daexact._exact.vectors import INT64_ROOM
from daexact._model.case import Case
from daexact.limits import SAMPLING_WORK
from daexact.sampling.draws.arrays import LIMB_BITS
from daexact.sampling.draws.cells import table_size
from daexact.sampling.draws.gains import Draws

MOST_BYTES = 1_500_000_000

# How many times slower than int64 it is to compute in other numbers.
LONG_INTEGERS = 40
IRRATIONALS = 100_000

# Listing a class, and a domain's samples. A limb is 32 bits of a sample's weight.
TABLE_ENTRY = 200
LISTED_SAMPLE = 400
LISTED_SUM = 15
LISTED_LIMB = 30
LIMB_PRODUCTS_PER_OPERATION = 8
DOMINANCE_AT_MOST = 100_000_000

# Pairs of samples, in blocks. A total is one label's weight in one row of a block.
PAIR = 2
BLOCK_TOTAL = 100
BLOCK_TOTAL_LIMB = 40
PYTHON_INTEGER = 10

# The walk. A residue is one state's value modulo one prime.
PLANNING_A_WALK = 3_000_000
WALK_MOVE = 200_000
WALK_STATE = 60
WALK_LONG_HEIGHTS = 20
WALK_RESIDUE = 2
WALK_PRODUCTS_PER_OPERATION = 6
JOINED_RESIDUE = 10
PAIR_OF_PRIMES = 1_000
LONG_WALK = 300_000_000
"""Past this, walks run compiled and on every core, however small each move is."""

# The envelope in α.
ENVELOPE_TARGET_SAMPLE = 30_000
ENVELOPE_LINE = 12
ENVELOPE_LIMB = 10
ENVELOPE_UNCOMPILED = 100
TURN = 1_500
TURN_LIMB = 500

# Asking a class for its best member.
ASKING_THE_CLASS = 150_000
ASKING_PER_POINT = 300

# A claim, by the reference evaluator.
PLANNING_A_CLAIM = 50_000_000
JUDGED_SAMPLE = 300_000
JUDGED_VALUE = 40_000
JUDGED_ENTRY = 6

# A claim, in blocks.
CLAIM_SAMPLE = 10
CLAIM_LIMB = 2
CLAIM_ENTRY = 3
CLAIM_VALUE = 8_000
CLAIM_IRRATIONAL_VALUE = 20
CLAIM_BLOCK = 500_000
CLAIM_NODE = 50_000
CHOICE_OF_HYPOTHESES = 5_000_000
"""Setting up the routes anew, when each free hypothesis is judged on its own."""

Sized = Sequence[tuple[Draws, int]]
"""Some domains' draws, each with the size of its sample."""


def tabulating(case: Case) -> int:
    """Return the cost of listing each member's predictions."""
    return table_size(case) * TABLE_ENTRY


def listing(groups: Sequence[Sized], further: int) -> int:
    """Return the cost of listing each group's samples, and of `further` operations after that."""
    work = memory = 0
    for group in groups:
        rows, limbs = sample_count(group), limb_count(group)
        sums = max((len(draws.gains.entries) for draws, _ in group), default=0)
        width = max((len(d.gains.entries) * slowness(d, size) for d, size in group), default=0)
        weighing = LISTED_LIMB * limbs + limbs**2 // LIMB_PRODUCTS_PER_OPERATION
        work += rows * (LISTED_SAMPLE + LISTED_SUM * width + weighing)
        memory += rows * (100 + 24 * min(width, 10 * sums) + 30 * limbs)
    return with_memory(work + further, memory)


def one_by_one(sized: Sized, each: int) -> int:
    """Return the cost of so many operations on every combination of whole count vectors."""
    limbs, cells = limb_count(sized) - 1, sum(len(draws.masses) for draws, _ in sized)
    memory = sum(draws.rows(size) for draws, size in sized) * (200 + 8 * cells + 4 * limbs)
    work = sample_count(sized) * (each + limbs**2 // LIMB_PRODUCTS_PER_OPERATION)
    return with_memory(work, memory)


def sample_count(sized: Sized) -> int:
    return math.prod(draws.rows(size) for draws, size in sized)


def limb_count(sized: Sized) -> int:
    return sum(draws.bits(size) for draws, size in sized) // LIMB_BITS + 1


def slowness(draws: Draws, factor: int) -> int:
    """Return how many times slower than int64 it is to compute with these gains times `factor`."""
    if not draws.gains.is_rational:
        return IRRATIONALS
    return 1 if draws.largest * factor < INT64_ROOM else LONG_INTEGERS


def with_memory(work: int, peak_bytes: int) -> int:
    """Return the cost of some work, raised past the limit if it would not fit in memory."""
    if peak_bytes <= MOST_BYTES:
        return work
    return max(work, SAMPLING_WORK.most * peak_bytes // MOST_BYTES)
