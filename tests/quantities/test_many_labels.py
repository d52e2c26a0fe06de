"""Cases with more than two labels, against their definitions on plain lists."""

import json
import random
from collections import Counter
from fractions import Fraction as F
from itertools import product
from math import prod

import pytest

import daexact as dx
from tests.minimax import twin


def shares(rng, size):
    weights = [rng.choice([0, 1, 1, 2, 3]) for _ in range(size)]
    weights[rng.randrange(size)] += 1
    return [F(weight, sum(weights)) for weight in weights]


def drawn_domain(rng, size, count):
    """Return masses, and the chance of each label at each point."""
    noise = rng.choice([0, 0.5, 1])
    certain = [[F(y == label) for y in range(count)] for label in range(count)]
    laws = [
        shares(rng, count) if rng.random() < noise else rng.choice(certain) for _ in range(size)
    ]
    return shares(rng, size), laws


def drawn_rows(rng, size, count):
    top = rng.choice([2, count, count])
    return [[rng.randrange(top) for _ in range(size)] for _ in range(rng.randint(1, 5))]


def case_of(domains, rows, count):
    target, *sources = (
        dx.Distribution(
            range(len(masses)), masses, labels=[law.index(1) if 1 in law else law for law in laws]
        )
        for masses, laws in domains
    )
    return dx.Case(target=target, sources=sources, hypotheses=dx.Table(rows), label_count=count)


def drawn(seed, most_points=4):
    rng = random.Random(seed)
    size, count = rng.randint(1, most_points), rng.choice([3, 3, 4])
    domains = [drawn_domain(rng, size, count) for _ in range(2)]
    rows = drawn_rows(rng, size, count)
    return case_of(domains, rows, count), domains, rows


def risk(row, domain):
    return sum(mass * (1 - law[int(y)]) for y, mass, law in zip(row, *domain, strict=True))


@pytest.mark.parametrize("seed", range(60))
def test_measure(seed):
    case, (target, source), rows = drawn(seed)
    result = dx.measure(case, alpha="1/3")
    found = result.sources[0]

    def width(h, g):
        return abs(
            sum(p - q for a, b, p, q in zip(h, g, target[0], source[0], strict=True) if a != b)
        )

    widest = max(width(h, g) for h in rows for g in rows)
    for entry in (found["hdh"], found["disc"], dx.hdh(case), dx.disc(case)):
        assert entry.value == widest == width(*entry.witness)
    assert result.overall["combined_divergence"].value == widest * F(2, 3)
    joint = min(risk(h, target) + risk(h, source) for h in rows)
    assert found["lambda_star"].value == joint
    assert result.overall["joint_risk"].value == joint * F(2, 3)
    assert found["drift"].value == sum(
        mass * (1 - sum(map(min, first, second)))
        for first, mass, second in zip(target[1], *source, strict=True)
    )
    functions = list(product(range(case.label_set.count), repeat=len(case.points)))
    for k, domain in enumerate((target, source)):
        for entry, allowed in ((result.min_risk[k], rows), (result.bayes_risk[k], functions)):
            assert (
                entry.value == min(risk(h, domain) for h in allowed) == risk(entry.witness, domain)
            )
        best = {tuple(h) for h in rows if risk(h, domain) == result.min_risk[k].value}
        assert set(map(tuple, dx.minimisers(case, domain=k))) == best
        assert dx.risk(functions[-2], case, domain=k) == risk(functions[-2], domain)
    assert (found["dh"].value, result.overall["vc"].value) == (None, None)
    assert result.overall["beta"].value == 1
    assert json.dumps(result.to_json())


def test_bayes_risk_with_two_labels_and_with_real_ones():
    noisy = dx.Distribution([0, 1, 2], weights=[1, 1, 2], labels=["1/3", "2/3", "1/2"])
    case = dx.Case(target=noisy, hypotheses="thresholds")
    assert (dx.bayes_risk(case).value, list(dx.bayes_risk(case).witness)) == (F(5, 12), [0, 1, 0])
    assert dx.bayes_risk(case.replace(loss="squared")).value == 0


@pytest.mark.parametrize("seed", range(40))
def test_transfer(seed):
    case, domains, rows = drawn(seed)
    excesses = [[risk(h, d) - min(risk(g, d) for g in rows) for d in domains] for h in rows]
    needed = [(first**2, second) for first, second in excesses if first]
    expected = max((a / b for a, b in needed), default=0) if all(b for _, b in needed) else None
    assert dx.transfer(case, rho=2).constant == expected


@pytest.mark.parametrize("seed", range(50))
def test_erm(seed):
    case, domains, rows = drawn(seed, most_points=3)
    n, alpha = [(1, 2), (2, 1), (1, 1)][seed % 3], F(seed % 4, 3)
    draws = [
        {(x, y): m * c for x, m in enumerate(masses) for y, c in enumerate(laws[x]) if m * c}
        for masses, laws in domains
    ]
    laws = {rule: Counter() for rule in ("best", "worst", "first")}
    for samples in product(*(product(d, repeat=size) for d, size in zip(draws, n, strict=True))):
        parts = list(zip(samples, draws, (alpha, 1 - alpha), strict=True))
        chance = prod(d[draw] for sample, d, _ in parts for draw in sample)
        scores = [sum(w * (h[x] != y) / len(s) for s, _, w in parts for x, y in s) for h in rows]
        tied = [risk(h, domains[0]) for h, s in zip(rows, scores, strict=True) if s == min(scores)]
        for rule, value in zip(laws, (min(tied), max(tied), tied[0]), strict=True):
            laws[rule][value] += chance
    for ties in (None, "first"):
        result = dx.erm(case, n=n, alpha=alpha, ties=ties)
        for rule, law in result.by_ties.items():
            assert {atom.risk: atom.probability for atom in law.law} == laws[rule]
            assert result.curves[rule](alpha) == law.expected_risk


@pytest.mark.parametrize("seed", range(48))
def test_minimax(seed):
    rng = random.Random(seed)
    size, proper, objective = (
        rng.randint(1, 3),
        seed % 4 == 0,
        ("risk", "excess", "failure")[seed % 3],
    )
    rows, n, labelled = drawn_rows(rng, size, 3), rng.choice([(0, 1), (1, 1), (0, 2)]), seed % 5 < 2
    worlds = [[drawn_domain(rng, size, 3) for _ in range(2)] for _ in range(rng.randint(2, 3))]
    if seed % 2:  # Points that are alike are listed by their number.
        worlds = [[([F(1, size)] * size, laws[:1] * size) for _, laws in each] for each in worlds]
    cases = [case_of(each, rows, 3) for each in worlds]
    outputs = twin.members(cases[0]) if proper else twin.functions(cases, range(3))
    found = dx.minimax(cases, n=n, proper=proper, objective=objective, target_labels=labelled)
    problem = (outputs, n, labelled, objective)
    assert found.value == twin.bayes_value(cases, found.prior, *problem)
    assert found.by_world == twin.learner_values(cases, found.learner, *problem)
    assert found.value == max(found.by_world)
    assert "3 labels" in found.scope


def test_worlds_need_the_same_labels():
    domain = dx.Distribution([0], labels=[1])
    cases = [dx.Case(target=domain, hypotheses=dx.Table([[0]]), label_count=k) for k in (2, 3)]
    with pytest.raises(dx.InvalidInput, match="number of labels is 2 in world 1 but 3"):
        dx.minimax(cases, n=[1])


@pytest.mark.parametrize(
    "call",
    [
        lambda case: dx.rademacher(case, n=2),
        lambda case: dx.choose_alpha(case, n=[1, 1]),
        lambda case: dx.progressive(case, n=[1, 1]),
        lambda case: dx.transfer(case, gamma=1),
        lambda case: dx.plot(dx.measure(case)),
        dx.vc_dimension,
        dx.dh,
    ],
)
def test_what_needs_two_labels_says_so_even_if_the_class_is_binary(call):
    case = drawn(0)[0].replace(hypotheses="thresholds")
    with pytest.raises(dx.InvalidInput, match="two labels"):
        call(case)


def test_no_bound_for_two_labels_is_ranked():
    ranking = dx.rank_bounds(drawn(0)[0].replace(hypotheses="thresholds"))
    assert not ranking.bounds and "they are proved for two labels" in ranking.skipped.values()


def test_a_prediction_must_be_a_label():
    case = drawn(0)[0]
    with pytest.raises(dx.InvalidInput, match=r"hypothesis\[0\] is 1/2"):
        dx.risk(["1/2"] * len(case.points), case)
