"""The divergences of masses and `w1`, against SciPy, POT and their definitions."""

import math
import pickle
import random
from fractions import Fraction as F
from itertools import permutations, product

import mpmath
import numpy as np
import ot
import pytest
from scipy.spatial.distance import jensenshannon
from scipy.stats import entropy, wasserstein_distance

import daexact as dx
from daexact._exact.reals import enclosure
from daexact._exact.vectors import Rationals
from daexact._quantities.information import chi2_of, kl_of, renyi_of
from daexact._quantities.transport import lipschitz_of, transport
from daexact.errors import TooLarge, Undefined

ORDERS = [F(0), F(1, 3), F(3, 2), F(2), F(3), F(7)]


def drawn_weights(rng, size, *, top=None, zeros=True):
    top = top or rng.choice([3, 1000, 2**45, 2**70])
    weights = [rng.randint(1, top) * (not zeros or rng.random() < 0.8) for _ in range(size)]
    weights[rng.randrange(size)] += 1
    return weights


def case_of(points, first, second, **keywords):
    target, source = (dx.Distribution(points, weights=each) for each in (first, second))
    return dx.Case(target=target, sources=source, hypotheses="all", **keywords)


def floats(case):
    return [np.array([float(mass) for mass in case.masses(k)]) for k in (0, 1)]


def by_definition(case):
    """Every divergence of masses, term by term in mpmath."""
    p, q = ([mpmath.mpf(m.numerator) / m.denominator for m in case.masses(k)] for k in (0, 1))
    pairs = list(zip(p, q, strict=True))
    covered = all(b for a, b in pairs if a)

    def renyi(order):
        order = mpmath.mpf(order.numerator) / order.denominator
        moment = sum(a**order * b ** (1 - order) for a, b in pairs if a and b)
        return mpmath.log(moment) / (order - 1) if moment and (covered or order < 1) else math.inf

    halves = [m * mpmath.log(2 * m / (a + b)) for a, b in pairs for m in (a, b) if m]
    return {
        "kl": sum(a * mpmath.log(a / b) for a, b in pairs if a) if covered else math.inf,
        "chi2": sum((a - b) ** 2 / b for a, b in pairs if b) if covered else math.inf,
        "hellinger": mpmath.sqrt(sum((a**0.5 - b**0.5) ** 2 for a, b in pairs) / 2),
        "js": sum(halves) / 2,
    } | {order: renyi(order) for order in ORDERS}


@pytest.mark.parametrize("seed", range(60))
def test_divergences_of_masses_enclose_their_definitions(seed):
    rng = random.Random(seed)
    size = rng.choice([1, 2, 3, 6, 90, 400])
    first = drawn_weights(rng, size)
    second = first if seed % 10 == 0 else drawn_weights(rng, size, zeros=seed % 3 == 0)
    case = case_of(range(size), first, second)
    with mpmath.workdps(80):
        for name, expected in by_definition(case).items():
            found = dx.renyi(case, order=name) if name in ORDERS else getattr(dx, name)(case)
            if expected == math.inf:
                assert found.value == math.inf
                assert list(found.witness) == [x for x in range(size) if first[x] and not second[x]]
                continue
            ends = enclosure(found.value)
            low, high = (
                mpmath.mpf(end.numerator) / end.denominator for end in (ends.low, ends.high)
            )
            assert low - 1e-50 <= expected <= high + 1e-50, name
            assert high - low <= 1e-20 * max(1, expected)
    p, q = floats(case)
    assert float(dx.kl(case).value) == pytest.approx(entropy(p, q))
    assert float(dx.js(case).value) == pytest.approx(jensenshannon(p, q) ** 2)


def test_samples_and_distributions_on_other_points_are_placed_together():
    assert dx.chi2([0, 0, 1, 1], dx.Distribution([2, 1, 0], weights=[1, 2, 1])).value == F(1, 2)
    assert dx.hellinger([[0, 1]], [[1, 0]]).value == 1
    assert dx.kl([2, 0], [0.0, 2.0]).value == 0


def test_masses_need_not_sum_to_one():
    p, q = Rationals.of([2, 0, 1]), Rationals.of([1, 3, 1])
    assert chi2_of(p, q) == 4
    assert float(kl_of(p, q)) == pytest.approx(2 * math.log(2))
    assert float(renyi_of(F(2), p, q)) == pytest.approx(math.log(5))
    assert kl_of(Rationals.of([0, 0, 0]), q) == 0


def test_infinity_is_shown_everywhere():
    found = dx.kl([0, 1], [1])
    assert found.to_json() == {"kl": "inf", "witnesses": {"kl": ["0"]}}
    assert all("inf" in shown for shown in (str(found), found.to_latex(), found._repr_html_()))


@pytest.mark.parametrize("order", [1, -1, "x"])
def test_a_bad_order_is_refused(order):
    with pytest.raises(dx.InvalidInput, match="order is"):
        dx.renyi([0], [0], order=order)


def manhattan(x, z):
    return (
        sum(abs(a - b) for a, b in zip(x, z, strict=True)) if isinstance(x, tuple) else abs(x - z)
    )


def require_certified(found, first, second, distance=manhattan):
    """The coupling has the right margins and cost, and the function shows that none is cheaper."""
    value, plan = found
    for side, masses in enumerate((first, second)):
        for point, mass in masses.items():
            assert sum(m for pair, m in plan.coupling.items() if pair[side] == point) == mass
    assert min(plan.coupling.values()) > 0
    assert sum(plan.coupling.values()) == 1
    assert sum(mass * distance(*pair) for pair, mass in plan.coupling.items()) == value
    height = plan.potential
    assert all(height[x] - height[z] <= distance(x, z) for x, z in product(height, repeat=2))
    assert sum(height[x] * (first.get(x, 0) - second.get(x, 0)) for x in height) == value


def drawn_points(rng, size, features):
    unit = rng.choice([1, 1, F(1, 7), 2**40 + 1, 2**70])
    cells = rng.sample(range(50**features), size)
    rows = [tuple((cell // 50**j % 50 - 20) * unit for j in range(features)) for cell in cells]
    return [row[0] for row in rows] if features == 1 else rows


@pytest.mark.parametrize("seed", range(90))
def test_w1_on_a_case_is_certified_and_agrees_with_pot(seed):
    rng = random.Random(seed)
    size, features = rng.choice([1, 2, 5, 12, 40]), 1 + seed % 3
    points = drawn_points(rng, size, features)
    first = drawn_weights(rng, size)
    case = case_of(points, first, first if seed % 10 == 0 else drawn_weights(rng, size))
    found = dx.w1(case)
    require_certified(found, *(dict(zip(points, case.masses(k), strict=True)) for k in (0, 1)))
    costs = np.array([[float(manhattan(x, z)) for z in points] for x in points])
    close = pytest.approx(float(found.value), abs=1e-9 * costs.max())
    assert ot.emd2(*floats(case), costs) == close
    if features == 1:
        line = np.array(points, dtype=float)
        assert wasserstein_distance(line, line, *floats(case)) == close
    values = [F(rng.randint(-9, 9), 4) for _ in points]
    slopes = [
        (values[x] - values[z]) / manhattan(points[x], points[z])
        for x, z in permutations(range(size), 2)
    ]
    assert lipschitz_of(case, Rationals.of(values)) == max(slopes, default=0)


@pytest.mark.parametrize("seed", range(40))
def test_w1_between_samples_is_the_cheapest_matching(seed):
    rng = random.Random(seed)
    pool = drawn_points(rng, 6, 1 + seed % 2)
    first, second = (rng.choices(pool, k=5) for _ in range(2))
    found = dx.w1(first, second)
    cheapest = min(sum(map(manhattan, first, order)) for order in permutations(second))
    assert found.value == F(cheapest, 5)
    require_certified(found, *({x: F(s.count(x), 5) for x in s} for s in (first, second)))


@pytest.mark.parametrize("seed", range(20))
def test_w1_reads_a_case_s_distances(seed):
    rng, size = random.Random(seed), 7
    table = [[F(0)] * size for _ in range(size)]
    for x, z in permutations(range(size), 2):
        table[x][z] = table[z][x] = F(rng.randint(10, 20), 3)
    case = case_of(range(size), *(drawn_weights(rng, size) for _ in range(2)), distances=table)
    masses = (dict(enumerate(case.masses(k))) for k in (0, 1))
    require_certified(dx.w1(case), *masses, lambda x, z: table[int(x)][int(z)])
    assert lipschitz_of(case, Rationals.of(table[0])) == 1


def test_running_sums_that_floats_cannot_part_are_compared_exactly():
    large = 2**58
    case = case_of([0, 1, 3], [large, 1, large], [large + 1, 0, large + 1])
    assert dx.w1(case).value == F(3, 2 * (2 * large + 1))


def test_w1_refuses_what_it_cannot_do():
    case = case_of([0, 1], [1, 1], [1, 2])
    with pytest.raises(Undefined, match="no coupling"):
        transport(case, case.masses(0), case.masses(1) * 2)
    rows = np.arange(4004).reshape(-1, 2)
    with pytest.raises(TooLarge, match="from 1,001 points to 1,001"):
        dx.w1(rows[:1001], rows[1001:])


def test_masses_given_as_bare_lists_are_not_read_as_samples():
    with pytest.raises(dx.InvalidInput, match="may be masses"):
        dx.kl([0.5, 0.5], [0.25, 0.75])


def test_w1_takes_floats_as_they_print_and_refuses_infinity():
    assert dx.w1(np.array([0.1, 2.5]), np.array([0.3], dtype=np.float32)).value == F(6, 5)
    with pytest.raises(dx.InvalidInput, match="infinite"):
        dx.w1(np.array([0, np.inf]), [1.5])


def test_chi2_is_enclosed_where_its_fraction_would_be_enormous():
    rng = random.Random(0)
    first, second = (drawn_weights(rng, 2000, top=2**45, zeros=False) for _ in range(2))
    case = case_of(range(2000), first, second)
    value, (p, q) = dx.chi2(case).value, floats(case)
    assert isinstance(value, dx.Enclosure)
    assert value.high - value.low < 1e-20
    assert float(value) == pytest.approx(((p - q) ** 2 / q).sum())


def test_measure_has_the_divergences():
    case = case_of([0, 2, 3], [1, 1, 0], [0, 1, 1])
    result = dx.measure(case, order="1/2")
    found = result.to_json()["sources"][0]
    assert (found["kl"], found["chi2"], found["w1"]) == ("inf", "inf", "3/2")
    assert found["witnesses"]["w1"]["coupling"] == [["0", "2", "1/2"], ["2", "3", "1/2"]]
    assert float(result.sources[0]["renyi"].value) == pytest.approx(math.log(4))
    assert F(found["js"]["low"]) == pytest.approx(math.log(2) / 2)
    assert result.sources[0]["hellinger"].value * result.sources[0]["hellinger"].value == F(1, 2)
    assert pickle.loads(pickle.dumps(dx.measure(case))).sources[0]["w1"].value == F(3, 2)


def test_measure_shows_what_is_past_its_limits_as_unknown():
    size = 10_001
    case = case_of(np.arange(2 * size).reshape(-1, 2), range(1, size + 1), range(size))
    found = dx.measure(case).sources[0]
    assert (found["kl"].value, found["js"].value, found["w1"].value) == (math.inf, None, None)
    assert "dx.js takes more" in found["js"].witness_text
    assert found["tv"].value > 0
