"""Each kernel by itself, on tiny inputs and at its 64-bit bound, against a plain definition."""

from bisect import bisect_right
from collections import Counter
from itertools import accumulate, combinations_with_replacement, pairwise
from random import Random

import numpy as np
import pytest

from daexact import _jit
from daexact._exact.points import Points
from daexact.classes import bits, buckets, peaks, stump_pairs, table_pairs, tallies
from daexact.classes.line import Line

seeds = pytest.mark.parametrize("seed", range(2))


@pytest.fixture(autouse=True)
def compiled(monkeypatch):
    monkeypatch.setattr(_jit, "COMPILE_AFTER_STEPS", 0)


def ints(values):
    return np.array(values, dtype=np.int64)


def draws(random, count, low, high):
    return [random.randint(low, high) for _ in range(count)]


def stretched(weights, mass):
    """The weights' largest multiple whose sizes sum to `mass` or less."""
    factor = mass // max(1, sum(map(abs, weights)))
    return [weight * factor for weight in weights]


@pytest.mark.parametrize("shape", [(1, 1), (64, 64), (70, 130)])
def test_transposing_swaps_rows_and_entries(shape):
    ones = np.random.default_rng(0).integers(0, 2, shape)
    expected = np.pad(ones, [(0, -length % 64) for length in shape]).T
    assert bits.transposed(bits.packed(ones)).tolist() == bits.packed(expected).tolist()


@pytest.mark.parametrize("count", [1, 127, 130])
@pytest.mark.parametrize("sign", [1, -1])
def test_weighing_is_exact_on_both_sides_of_each_bound(count, sign):
    ones = np.random.default_rng(0).integers(0, 2, (3, count))
    ones[0], ones[1, :64] = 1, 0
    piece = 2 ** (62 - count.bit_length())
    edges = [(2**62 - 1) // count, piece - 1, piece + count, 2**63, piece**2 - 1, piece**2 + count]
    for edge, kind in zip(edges, [np.int64] + [object] * 5, strict=True):
        weights = [sign * (edge - place) for place in range(count)]
        totals = bits.Scales(np.array(weights, dtype=kind)).weigh(bits.packed(ones))
        assert totals.tolist() == [sum(map(int.__mul__, row, weights)) for row in ones.tolist()]


@pytest.mark.filterwarnings("ignore:overflow")
@pytest.mark.parametrize(
    ("values", "centre", "spread", "expected"),
    [
        ([-1e308, -11, -5, -2, 0.5, 1, 4, 7, 1e308], 1, 3, [0, 1, 2, 4, 6, 8, 12, 14, 16]),
        ([-1.7e308, 0.0, 1.7e308], 1.7e308, 1e300, [0, 0, 8]),
        ([-1.0, -5e-324, -0.0, 0.0, 5e-324, 1.0], 0, 5e-324, [0, 4, 8, 8, 12, 16]),
        ([-(2**63), 2**62, 2**62 + 1, 2**63 - 1], 2**62, 1, [0, 8, 8, 16]),
        ([2**63, 2**64 - 1], 2**63, 2**63, [8, 12]),
    ],
)  # fmt: skip
def test_buckets_rise_with_the_values(values, centre, spread, expected):
    places, counts = np.empty(len(values), dtype=np.uint32), ints([0] * 17)
    buckets._count(np.array(values), float(centre), float(spread), 8, places, counts)
    assert places.tolist() == expected
    assert counts.tolist() == [expected.count(bucket) for bucket in range(17)]


def test_gathering_keeps_the_rows_of_kept_buckets():
    rng = np.random.default_rng(0)
    values, places = rng.normal(size=600), rng.integers(0, 3, 600, dtype=np.uint32)
    for kept in np.array([[True, False, True], [True] * 3]):
        chosen = np.zeros(kept[places].sum() + 1)
        buckets._gather(values, places, kept, chosen)
        assert chosen[:-1].tolist() == values[kept[places]].tolist()


def test_a_run_ends_at_the_first_higher_value():
    for length in (0, 1, 2, 15, 16, 17, 33, 1023, 1024, 1025, 1041):
        for start, after in ((0, 0), (3, 0), (3, 1), (0, 20)):
            values = np.repeat([0.0, 1.0, 2.0], [start, length, after])
            assert buckets._past(values, start, 1.0) == start + length


def sorted_samples(random, top=12):
    return [sorted(draws(random, random.randint(1, 9), 0, top)) for _ in "ts"]


def promising(rises, falls, ends):
    """The blocks that hold an end of some choice which, at its luckiest, is as good as any."""
    after = list(accumulate(map(int.__sub__, rises, falls)))
    attained, hopes = 0, [0] * len(after)
    for blocks in combinations_with_replacement(range(len(after)), ends):
        for first in (1, -1):
            signed = [(first * (-1) ** end, block) for end, block in enumerate(blocks)]
            sure = sum(sign * after[block] for sign, block in signed)
            luck = sum((falls if sign > 0 else rises)[block] for sign, block in signed)
            attained = max(attained, sure)
            for block in blocks:
                hopes[block] = max(hopes[block], sure + luck)
    return [hope >= attained for hope in hopes]


@pytest.mark.parametrize("ends", [1, 2, 3, 4])
def test_just_the_promising_blocks_are_kept(ends):
    random = Random(ends)
    for trial in range(40):
        count = random.randint(1, 7)
        sides = [random.choices([0, 0, 0, 1, 1, 2, 9][: 6 + trial % 2], k=count) for _ in "ts"]
        if trial % 3 == 0:  # A zigzag between level stretches, which rules out many blocks.
            steps = [step for _ in range(4) for step in (random.randint(-9, 9), 0)]
            sides, count = [[max(sign * step, 0) for step in steps] for sign in (1, -1)], 8
        if trial % 4 == 0:
            sides = [stretched(side, (2**62 - 1) // ends) for side in sides]
        kept = buckets._can_hold_an_end(*map(ints, sides), ends)
        assert kept.tolist() == promising(*sides, ends)


def turning_points(walk):
    """Keep the first (value, height), the last, and the far end of each rise or fall."""
    moves = [(*now, now[1] > before[1]) for before, now in pairwise(walk) if now[1] != before[1]]
    turns = [move[:2] for move, onward in pairwise([*moves, [None]]) if move[2] != onward[-1]]
    return sorted({walk[0], *turns, walk[-1]})


@seeds
def test_merging_records_where_the_walk_turns(seed):
    random = Random(seed)
    for trial in range(50):
        xs, ys = samples = sorted_samples(random, 11)
        up, down = draws(random, 2, 1, 3)
        if trial % 5 == 0:
            up, down = (2**62 - 1) // len(xs), (2**62 - 1) // len(ys)
        kept = [block == min(xs + ys) // 2 or random.random() < 0.7 for block in range(6)]
        counts = [[sum(x // 2 == block for x in each) for block in range(6)] for each in samples]
        given = [[x for x in each if kept[x // 2]] for each in samples]
        seen = sorted({x for x in xs + ys if kept[x // 2]})
        walk = [(x, up * bisect_right(xs, x) - down * bisect_right(ys, x)) for x in seen]
        levels, steps = ints([-1] * len(seen)), ints([7] * len(seen))
        found = buckets._merge(*map(ints, given + counts), np.array(kept), up, down, levels, steps)
        recorded = zip(levels.tolist(), accumulate(steps.tolist()), strict=True)
        assert list(recorded)[:found] == turning_points(walk)


@seeds
def test_hashing_counts_each_word_or_gives_up(seed):
    random, outcomes = Random(seed), set()
    for _ in range(60):
        pool, most = [0, 2**64 - 1, *draws(random, 3, 0, 2**64 - 1)], random.randint(2, 5)
        words, slots, detours = random.choices(pool, k=random.randint(1, 9)), {}, 0
        for word in words:
            slot = word * 0x9E3779B97F4A7C15 % 2**64 >> 63
            while slots.setdefault(slot, word) != word:
                slot, detours = slot + 1, detours + 1
        keys, counts = np.full(2 + most, pool[1], dtype=np.uint64), ints([0] * (2 + most))
        done = tallies._count_words(np.array(words, np.uint64), np.uint64(63), most, keys, counts)
        assert done == (len(slots) <= most and detours <= len(words))
        if done:
            tally = {slot: (keys[slot], counts[slot]) for slot in np.flatnonzero(counts)}
            assert tally == {slot: (word, Counter(words)[word]) for slot, word in slots.items()}
        outcomes.add(done)
    assert outcomes == {False, True}


def crossing_instances(seed, trials, mass, longest=9):
    """Yield two features, their lines, and weights that now and then have just about this mass."""
    random = Random(seed)
    for trial in range(trials):
        count = random.randint(1, longest)
        columns = [draws(random, count, 0, random.choice([3, 20])) for _ in "xy"]
        weights = draws(random, count, -4, 0 if trial % 8 == 0 else 4)
        points = Points(list(map(ints, columns)))
        lines = [Line(points, 0), Line(points, 1)]
        yield random, columns, lines, stretched(weights, mass) if trial % 4 == 0 else weights


def agreements(columns, weights):
    """The agreement of each cut on the first feature with each cut on the second."""
    firsts, seconds = (
        [[1 if x > cut else -1 for x in column] for cut in [-1, *sorted(set(column))]]
        for column in columns
    )
    return [
        [abs(sum(a * b * w for a, b, w in zip(h, g, weights, strict=True))) for g in seconds]
        for h in firsts
    ]


def strips_of(column, weights, quota):
    """Each strip's last cut, points passed, total, mass and slack, filling strips greedily."""
    strips, last = [], []
    for level in sorted(set(column)):
        here = [w for x, w in zip(column, weights, strict=True) if x == level]
        if not strips or sum(abs(w) for each in [*last, here] for w in each) > quota:
            strips.append(last := [])
        last.append(here)
    facts, cut, passed = [], 0, 0
    for strip in strips:
        inside = [w for each in strip for w in each]
        cut, passed, mass = cut + len(strip), passed + len(inside), sum(map(abs, inside))
        facts.append([cut, passed, sum(inside), mass, mass if len(strip) > 1 else 0])
    return facts


@seeds
def test_strips_are_filled_up_to_the_quota(seed):
    for random, columns, (line, _), weights in crossing_instances(seed, 40, 2**59):
        quota = sum(map(abs, weights)) // random.randint(1, 4) + 1
        expected = strips_of(columns[0], weights, quota)
        facts = np.zeros((5, len(expected)), dtype=np.int64)
        count = stump_pairs._divide(line.passed, ints(weights)[line.rows], quota, *facts)
        assert (count, facts.T.tolist()) == (len(expected), expected)


def test_the_peak_is_the_greatest_imbalance():
    random = Random(0)
    for trial in range(100):
        signed = draws(random, random.randint(1, 7), -3, 3)
        signed = signed if trial % 4 else stretched(signed, 2**59)
        gaps = (sum(signed[:place]) - sum(signed[place:]) for place in range(len(signed) + 1))
        assert stump_pairs._peak(ints(signed)) == max(map(abs, gaps))


@seeds
def test_a_strip_is_bounded_by_its_edges_and_its_mass(seed):
    for random, columns, (line, other), weights in crossing_instances(seed, 40, 2**59):
        whole, scores = sum(map(abs, weights)), agreements(columns, weights)
        own, rival = (strips_of(column, weights, whole // 3) for column in columns)
        edges, loose = [0, *(strip[0] for strip in rival)], max(strip[4] for strip in rival)
        given, margin = random.randint(0, 2 * whole), random.randint(0, 2)
        expected, floor, start = [], given, 0
        peak = max(scores[0][edge] for edge in edges)
        for cut, _, _, mass, slack in own:
            before, peak = peak, peak + 2 * mass
            if peak + loose >= floor:
                peak = max(scores[cut][edge] for edge in edges)
                floor = max(floor, peak - margin)
            expected.append(max(peak, (before + peak) // 2 + slack if slack else 0) + loose)
            assert expected[-1] >= max(map(max, scores[start + 1 : cut + 1]))
            start = cut
        (_, passed, _, masses, slacks), (_, ends, totals, *_) = (
            ints(strips).T.copy() for strips in (own, rival)
        )
        of_point = ends.searchsorted(other.rows.argsort(), side="right").astype(np.uint16)
        bounds = np.zeros((1, len(own)), dtype=np.int64)
        assert floor == stump_pairs._bound_strips(
            line.rows, ints(weights)[line.rows], passed, masses, slacks, ints([len(rival)]),
            of_point[None], totals[None], ints([loose]), given, margin, bounds,
        )  # fmt: skip
        assert bounds.tolist() == [expected]


@pytest.mark.parametrize(("mass", "kind"), [(2**62 - 1, np.int64), (2**64, object)])
def test_the_sweep_scores_each_cut_against_its_rivals(mass, kind, monkeypatch):
    monkeypatch.setattr(stump_pairs, "_CUTS_PER_CALL", 3)
    for random, columns, lines, weights in crossing_instances(0, 30, mass, longest=12):
        cuts, rivals = (
            [cut for cut in range(1, len(line)) if random.random() < 0.8] or [1] for line in lines
        )
        scores = agreements(columns, weights)
        in_order = np.array(weights, kind)[lines[0].rows]
        found = stump_pairs._agreements(*lines, ints(cuts), ints(rivals), in_order)
        assert found.tolist() == [max(scores[cut][at] for at in [0, *rivals]) for cut in cuts]


def test_counting_ones_sees_every_bit():
    for word in (0, 1, 2, 3, 2**63, 2**64 - 1, 0x0123456789ABCDEF):
        assert table_pairs._count_ones(np.uint64(word)) == word.bit_count()


@pytest.mark.parametrize("scale", ["small", "32 bits", "58 bits"])
@pytest.mark.parametrize("giants", [0, 1, 2])
def test_sifting_lists_each_pair_that_may_beat_those_before_it(scale, giants):
    random = Random(f"{scale} {giants}")
    for _ in range(15):
        rows = [[random.getrandbits(3) << 61 for _ in range(2)] for _ in range(6)]
        typical = draws(random, 2, *((-3, 3) if scale == "small" else (-(2**30), 2**30)))
        shifts = draws(random, 2, 0, 1) if scale != "58 bits" else [25, 25]
        errors, patterns = draws(random, 6, 0, 3), draws(random, 6, 0, 2**giants - 1)
        half_gains = [0, *draws(random, 2**giants - 1, -3, 3)]

        def weight(row, typical=typical, shifts=shifts):
            return sum(w.bit_count() * t << s for w, t, s in zip(row, typical, shifts, strict=True))

        start, offset, given = random.randint(0, 1), random.randint(0, 2), random.randint(0, 4)
        expected, floor = [], given
        for first in range(start, 6):
            for second in range(max(first + 1, offset), offset + 4):
                differ = map(int.__xor__, rows[first], rows[second])
                estimate = abs(weight(differ) + 2 * half_gains[patterns[first] ^ patterns[second]])
                if estimate + (error := min(errors[first], errors[second])) > floor:
                    expected.append([first, second, estimate + error])
                    floor = max(floor, estimate - error)
        words, survivors = np.array(rows, dtype=np.uint64), np.zeros((24, 3), dtype=np.int64)
        assert (len(expected), floor) == table_pairs._sift(
            words, start, 6, words[offset : offset + 4].T.copy(), offset, np.int32(typical),
            *map(ints, (shifts, list(map(weight, rows)), errors, patterns, half_gains)),
            given, survivors,
        )  # fmt: skip
        assert survivors[: len(expected)].tolist() == expected


@seeds
def test_leads_are_the_walks_extremes(seed, monkeypatch):
    random = Random(seed)
    for trial in range(30):
        monkeypatch.setattr(peaks, "_WORTH_BOUNDING", 10**6 * (trial % 2))
        top = random.choice([2, 40, 10**6])
        xs, ys = (sorted(draws(random, random.choice([1, 5, 257, 700]), 0, top)) for _ in "ts")
        up, down = len(ys), len(xs)
        walk = [0, *(up * bisect_right(xs, x) - down * bisect_right(ys, x) for x in xs + ys)]
        assert peaks.leads(ints(xs), ints(ys), up, down) == (max(walk), -min(walk))
        assert buckets._lead(ints(xs), ints(ys), up, down) == max(walk)
        heights = peaks.peak_steps([ints(xs), ints(ys)], up, down)[1].cumsum()
        assert (heights.max(), heights.min(), heights[-1]) == (max(walk), min(walk), 0)
