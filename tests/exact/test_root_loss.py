import random
from fractions import Fraction as F

import mpmath
import pytest

import daexact as dx
from daexact._model.loss import Loss


def case_of(labels, weights, hypotheses, loss="root"):
    target, source = (
        dx.Distribution(range(len(w)), weights=w, labels=y)
        for w, y in zip(weights, labels, strict=True)
    )
    return dx.Case(target=target, sources=[source], hypotheses=hypotheses, loss=loss)


@pytest.mark.parametrize("seed", range(30))
def test_least_risks_against_every_member(seed):
    rng = random.Random(seed)
    # Mirrored labels tie, and the last two differ from a tie by less than rounding shows.
    pool = [F(1, 3), F(2, 3), F(1, 2), F(-1), F(2), F(1, 2) + F(1, 10**15), F(1, 3) - F(1, 10**15)]
    labels = [rng.choices(pool, k=6) for _ in range(2)]
    weights = [rng.choices([1, 1, 2], k=6) for _ in range(2)]
    hypotheses = rng.choice([dx.Thresholds(), dx.Intervals(), dx.AllFunctions()])
    q = rng.choice([F(1, 2), F(4, 3)])
    case = case_of(labels, weights, hypotheses, {"q": q})

    def risk(h, k):
        terms = zip(h, labels[k], weights[k], strict=True)
        return sum(
            w
            * mpmath.root(
                mpmath.mpf((abs(p - y) ** q.numerator).numerator)
                / (abs(p - y) ** q.numerator).denominator,
                q.denominator,
            )
            for p, y, w in terms
        ) / sum(weights[k])

    def least(score):
        scores = [(h, score(h)) for h in case.family.members()]
        return [h for h, each in scores if each - min(s for _, s in scores) < 1e-70]

    with mpmath.workdps(90):
        assert dx.minimisers(case) == least(lambda h: risk(h, 0))
        assert dx.lambda_star(case).witness == least(lambda h: risk(h, 0) + risk(h, 1))[0]


@pytest.mark.parametrize("label", [lambda i: F(i * i % 1009, 1009), lambda i: F(1 + i % 2, 3)])
def test_measure_takes_about_one_loss_for_each_point(label, monkeypatch):
    size, seen, mean = 1000, [], Loss.mean
    monkeypatch.setattr(Loss, "mean", lambda *args: seen.append(len(args[1])) or mean(*args))
    labels = [label(i) for i in range(size)]
    dx.measure(case_of([labels, labels[::-1]], [[1] * size] * 2, dx.Thresholds()))
    assert size < sum(seen) < 20 * size
