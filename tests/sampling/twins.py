"""The definitions, on ordered samples and in Fractions. None of it uses daexact.sampling."""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import prod

from hypothesis import strategies as st

import daexact as dx
from daexact._check.choices import Chosen
from daexact._check.evaluator import Evaluator
from daexact._check.outcomes import verdict_on
from daexact._language.claim import parse
from daexact._language.core import SAMPLE


def draws(case, domain, labeling=None):
    """Every (point, label, probability) of one draw."""
    labels = case.labels(domain if labeling is None else labeling)
    for x, (mass, label) in enumerate(zip(case.masses(domain), labels, strict=True)):
        outcomes = [(0, 1 - label), (1, label)] if case.loss.is_zero_one else [(label, 1)]
        yield from ((x, y, mass * chance) for y, chance in outcomes if mass * chance)


def ordered_samples(case, n, labeling=None):
    """Every sequence of draws from each domain, with its probability."""
    each = [product(list(draws(case, k, labeling)), repeat=size) for k, size in enumerate(n)]
    for sample in product(*each):
        yield sample, prod((p for part in sample for _, _, p in part), start=Fraction(1))


def members(case):
    return [list(h) for h in case.family.members()]


def risk(case, h):
    return sum(p * case.loss.between(h[x], y) for x, y, p in draws(case, 0))


def mean_loss(case, h, part):
    return sum(case.loss.between(h[x], y) for x, y, _ in part) / len(part)


def erm_risk(case, sample, alpha, ties):
    def objective(h):
        return sum(a * mean_loss(case, h, part) for a, part in zip(alpha, sample, strict=True) if a)

    scored = [(objective(h), h) for h in members(case)]
    least = min(score for score, _ in scored)
    tied = [risk(case, h) for score, h in scored if score == least]
    return {"best": min(tied), "worst": max(tied), "first": tied[0]}[ties]


def erm_law(case, n, alpha, ties):
    """The law of a rational risk, and the chance that it is above target-only ERM's."""
    law, worse = Counter(), 0
    for sample, chance in ordered_samples(case, n):
        found = erm_risk(case, sample, alpha, ties)
        law[found] += chance
        if n[0] and found > erm_risk(case, sample[:1], [1], ties):
            worse += chance
    return sorted(law.items()), worse if n[0] else None


def expected_risk(case, n, alpha_of, ties):
    """`alpha_of` gives the target's weight on a sample; the sources are pooled."""
    total = 0
    for (target, *sources), chance in ordered_samples(case, n):
        pair = target, sum(sources, ())
        alpha = alpha_of(pair)
        total += chance * erm_risk(case, pair, (alpha, 1 - alpha), ties)
    return total


def estimated_shift(case, pair):
    def apart(part, h, g):
        return Fraction(sum(h[x] != g[x] for x, _, _ in part), len(part))

    rows = members(case)
    divergence = max(abs(apart(pair[0], h, g) - apart(pair[1], h, g)) for h in rows for g in rows)
    return divergence + min(sum(mean_loss(case, h, part) for part in pair) for h in rows)


def rademacher(case, n, alpha, loss, against=None):
    total = 0
    for sample, chance in ordered_samples(case, n, against):
        flat = [(a / len(s), x, y) for a, s in zip(alpha, sample, strict=True) for x, y, _ in s]
        table = [
            [w * (case.loss.between(h[x], y) if loss else h[x]) for w, x, y in flat]
            for h in members(case)
        ]
        for signs in product((1, -1), repeat=len(flat)):
            best = max(sum(s * v for s, v in zip(signs, row, strict=True)) for row in table)
            total += best * chance / 2 ** len(flat)
    return total


def verdict_law(text, case, n, constants=None):
    """The chance of each verdict, by the reference evaluator on every ordered sample."""
    claim = parse(text, constants or ()).at(constants or {})
    law, seen = Counter(), {}
    for sample, chance in ordered_samples(case, n):
        if (key := tuple(tuple(sorted(part)) for part in sample)) not in seen:
            seen[key] = verdict_at(claim, case, n, [[(x, y) for x, y, _ in s] for s in sample])
        law[seen[key]] += chance
    return law


def verdict_at(claim, case, n, sample):
    domains = []
    for domain, part in zip(case.domains, sample, strict=True):
        labels = [[Fraction(y) for x, y in part if x == i] for i in range(len(case.points))]
        means = [sum(ys) / len(ys) if ys else 0 for ys in labels]
        counts = list(map(len, labels))
        domains.append(
            dx.Distribution(case.points, weights=counts, labels=means) if part else domain
        )
    drawn = Chosen(case.replace(target=domains[0], sources=domains[1:]))
    return verdict_on(Evaluator(case, n), claim, {SAMPLE: drawn})


def case_of(*domains, rows=None, hypotheses=None, loss="zero-one"):
    """Build a case from (weights, labels) pairs; rows such as "010" make a table."""
    built = [
        dx.Distribution(range(len(weights)), weights=weights, labels=list(labels))
        for weights, labels in domains
    ]
    hypotheses = hypotheses or (dx.Table(list(map(list, rows))) if rows else dx.Thresholds())
    return dx.Case(target=built[0], sources=built[1:], hypotheses=hypotheses, loss=loss)


@st.composite
def cases(draw, *, sources=(0, 2), points=(1, 3), binary=False, chain=False):
    size = draw(st.integers(*points))

    def vector(values):
        return st.lists(st.sampled_from(values), min_size=size, max_size=size)

    loss = draw(st.sampled_from(["zero-one"] if binary else ["zero-one", "zero-one", "squared"]))
    labels = [0, 1, 0, 1, "1/3"] if loss == "zero-one" else [0, 1, "1/2", -2]
    domain = st.tuples(vector([1, 2, 3, 0]).filter(any), vector(labels))
    domains = draw(st.lists(domain, min_size=sources[0] + 1, max_size=sources[1] + 1))
    rows = st.lists(vector([0, 1] if loss == "zero-one" else [0, 1, "3/2"]), min_size=1, max_size=4)
    classes = st.sampled_from([dx.Thresholds(), dx.Intervals(), dx.AllFunctions()]) | rows.map(
        dx.Table
    )
    return case_of(*domains, hypotheses=dx.Thresholds() if chain else draw(classes), loss=loss)


@st.composite
def designs(draw, case, *, draws_in_all=4):
    """Sizes, and weights that are 0 wherever the size is."""
    count = len(case.domains)
    sizes = st.lists(st.integers(0, draws_in_all // count + 1), min_size=count, max_size=count)
    n = draw(sizes.filter(lambda n: 0 < sum(n) <= draws_in_all))
    weights = draw(st.tuples(*(st.sampled_from([1, 2, 5, 0] if k else [0]) for k in n)).filter(any))
    return n, [Fraction(weight, sum(weights)) for weight in weights]


T1 = case_of(([3, 1], "00"), rows=["00", "01"])
T2 = case_of(([2, 1], "01"), rows=["00", "11"])
T3 = case_of(([3, 2, 1], "100"), rows=["000", "100", "110", "111"])
T4 = case_of(([1, 1], "00"), ([3, 1], "01"), rows=["00", "01"])
