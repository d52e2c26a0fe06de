"""Instances large enough for the pruning of stumps and tables to act."""

from itertools import combinations_with_replacement

import numpy as np
import pytest

from daexact import _jit
from daexact._exact.points import Points
from daexact._exact.vectors import narrowed
from daexact.classes import Stumps, Table, line, table_pairs, wide


def big(values):
    return np.array([int(value) for value in values], dtype=object)


def with_mass(rng, count, mass):
    """Weights of mixed sign whose sizes add up to exactly `mass`."""
    sizes = big([mass // count] * (count - 1) + [mass // count + mass % count])
    return sizes * big(rng.choice([-1, 1], count))


WEIGHTS = {
    "two samples": lambda rng, n: np.where(np.arange(n) < n // 2, 1, -1),
    "unequal samples": lambda rng, n: np.where(np.arange(n) < n // 3, n - n // 3, -(n // 3)),
    "normal": lambda rng, n: big(rng.normal(size=n) * 1e6),
    "positive": lambda rng, n: rng.integers(0, 50, n),
    "mostly zero": lambda rng, n: rng.integers(-9, 10, n) * (rng.random(n) < 0.05),
    "skewed": lambda rng, n: big(rng.lognormal(20, 8, n) * rng.choice([-1, 1], n)),
    "200 bits": lambda rng, n: big(rng.normal(size=n) * 1e15) * 3**95 + big(rng.integers(0, 9, n)),
    "low bits decide": lambda rng, n: (
        (big(rng.integers(-1, 2, n)) << 200) + big(rng.integers(-9, 9, n))
    ),
    "rounding decides": lambda rng, n: (
        (big(rng.choice([-1, 1], n)) << 100) + (big(rng.integers(-99, 99, n)) << 43)
    ),
    "giants that cancel": lambda rng, n: (
        big([2**200, -(2**200), 2**100, *[0] * n][:n]) + big(rng.integers(-9_999, 9_999, n))
    ),
    "int64 giants": lambda rng, n: rng.integers(-9, 9, n) << 45 * (np.arange(n) < 7),
    "wide giants": lambda rng, n: big(rng.integers(-9, 9, n)) << big(90 + 90 * (np.arange(n) < 9)),
    "one giant": lambda rng, n: big([2**200, *rng.integers(-99, 99, n - 1)]),
    **{
        f"mass 2^{bits}{change:+}": lambda rng, n, mass=2**bits + change: with_mass(rng, n, mass)
        for bits in (58, 59)
        for change in (-1, 1)
    },
    "int64's last": lambda rng, n: big(rng.choice([-1, 1], n)) * (2**62 // n - 1),
    "all int64's last": lambda rng, n: big([1 - 2**62 // n] * n),
    "past int64": lambda rng, n: big(rng.choice([-1, 1], n)) * (2**62 // n + 1),
}


def gap(h, g, weights):
    return abs(sum(weights[h.values.numerators != g.values.numerators].tolist()))


def widest_stump_gap(rows, weights):
    widest, total = 0, sum(weights.tolist())
    ranks = [np.unique(column, return_inverse=True)[1] + 1 for column in rows.T]
    for first, second in combinations_with_replacement(ranks, 2):
        grid = np.zeros((first.max() + 1, second.max() + 1), dtype=object)
        np.add.at(grid, (first, second), big(weights))
        both = grid.cumsum(axis=0).cumsum(axis=1)
        differ = both[:, -1:] + both[-1:, :] - 2 * both
        widest = max(widest, abs(differ).max(), abs(total - differ).max())
    return widest


FEATURES = {
    "distinct": lambda rng, n: rng.normal(size=(n, 3)),
    "tied": lambda rng, n: np.maximum(rng.normal(size=(n, 4)), 0).round(1),
    "repeated rows": lambda rng, n: rng.normal(size=(n // 2, 3))[rng.integers(0, n // 2, n)],
    "shifted": lambda rng, n: rng.normal(size=(n, 3)) + np.outer(np.arange(n) / n, [0, 3, 0]),
}


@pytest.mark.usefixtures("either_mode")
@pytest.mark.parametrize("features", FEATURES)
@pytest.mark.parametrize("kind", WEIGHTS)
def test_stumps_find_the_widest_pair(features, kind):
    rng = np.random.default_rng(list((features + kind).encode()))
    rows, weights = FEATURES[features](rng, 120), narrowed(WEIGHTS[kind](rng, 120))
    width, h, g = Stumps().on(Points.of(rows)).best_pair(weights)
    assert width == widest_stump_gap(rows, weights) == gap(h, g, weights)


@pytest.mark.usefixtures("either_mode")
@pytest.mark.parametrize("largest", [2**7 - 1, 2**7, 2**31 - 1, 2**31])
@pytest.mark.parametrize("features", ["distinct", "repeated rows"])
def test_stumps_are_exact_at_the_bounds_of_narrow_weights(largest, features, monkeypatch):
    monkeypatch.setattr(line, "_ROWS_IN_CACHE", 7)
    rng = np.random.default_rng(0)
    rows, weights = FEATURES[features](rng, 60), rng.choice([-largest, largest, 1], 60)
    family = Stumps().on(Points.of(rows))
    width, h, g = family.best_pair(weights)
    assert width == widest_stump_gap(rows, weights) == gap(h, g, weights)
    assert family.best(weights)[0] == max(h.values.numerators @ weights for h in family.members())


@pytest.mark.usefixtures("either_mode")
@pytest.mark.parametrize("count", [2, 3, 17, 40, 61])
@pytest.mark.parametrize("kind", ["two samples", "unequal samples", "positive", "mostly zero"])
def test_wide_samples_lose_no_pair_to_their_rough_bounds(kind, count, monkeypatch):
    monkeypatch.setattr(wide, "_MANY_FEATURES", 2)
    rng = np.random.default_rng(count)
    rows, weights = rng.normal(size=(count, 11)).round(1), narrowed(WEIGHTS[kind](rng, count))
    points = Points.of(rows)
    width, h, g = Stumps().on(points).best_pair(weights)
    assert width == widest_stump_gap(rows, weights) == gap(h, g, weights)
    signs = [np.where(column < np.append(column, 9)[:, None], -1, 1) for column in rows.T]
    lines = [line.Line(points, feature) for feature in range(11)]
    few = wide.FewCuts(lines, weights)
    tried = [np.where(np.argsort(each.rows) < few._tried[:, None], -1, 1) for each in lines]
    for first in range(11):
        bounds = few.bounds(first, first, 11)
        found = [abs(tried[first] * weights @ other.T).max() for other in tried[first:]]
        assert (bounds - few._slack).tolist() == found
        exact = [abs(signs[first] * weights @ other.T).max() for other in signs[first:]]
        assert (bounds >= exact).all()


TABLES = {
    "random": lambda rng, m, n: rng.random((m, n)) < 0.5,
    "alike": lambda rng, m, n: (rng.random((m, n)) < 0.03) ^ (rng.random(n) < 0.5),
    "repeated": lambda rng, m, n: (rng.random((9, n)) < 0.5)[rng.integers(0, 9, m)],
    "nested": lambda rng, m, n: np.arange(n) < rng.integers(0, n, (m, 1)),
}


@pytest.mark.usefixtures("either_mode")
@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("kind", WEIGHTS)
def test_tables_find_the_best_row_and_the_widest_pair(table, kind, monkeypatch):
    monkeypatch.setattr(table_pairs, "_TILE_ROWS", 32)
    rng = np.random.default_rng(list((table + kind).encode()))
    rows, weights = TABLES[table](rng, 70, 200), narrowed(WEIGHTS[kind](rng, 200))
    family = Table(rows).on(Points.numbered(200))
    width, h, g = family.best_pair(weights)
    gaps = (weights[a != b].sum() for a, b in combinations_with_replacement(rows, 2))
    assert width == max(map(abs, gaps)) == gap(h, g, weights)
    assert list(h) == rows[h.parameters["row"]].tolist()
    assert family.best(weights)[0] == max(weights[row].sum() for row in rows)


def test_a_table_with_no_weight_on_its_differences_has_no_gap(monkeypatch):
    monkeypatch.setattr(_jit, "COMPILE_AFTER_STEPS", 0)
    rows = np.hstack([np.eye(40, dtype=int), np.ones((40, 1), dtype=int)])
    width, h, g = Table(rows).on(Points.numbered(41)).best_pair(np.array([0] * 40 + [7]))
    assert (width, h) == (0, g)


@pytest.mark.parametrize("kind", ["two samples", "low bits decide"])
def test_the_witness_does_not_depend_on_threads(kind, monkeypatch):
    monkeypatch.setattr(_jit, "COMPILE_AFTER_STEPS", 0)
    monkeypatch.setattr(_jit, "_STEPS_WORTH_THREADS", 0)
    monkeypatch.setattr(table_pairs, "_TILE_ROWS", 16)
    rng = np.random.default_rng(1)
    weights, rows = narrowed(WEIGHTS[kind](rng, 14)), rng.integers(0, 6, (300, 14))
    families = [Stumps().on(Points.of(rows[:25].T)), Table(rows % 2).on(Points.numbered(14))]
    answers = set()
    for cores in (1, 2, 5):
        monkeypatch.setattr(_jit, "core_count", lambda cores=cores: cores)
        answers.add(repr([family.best_pair(weights) for family in families]))
    assert len(answers) == 1
