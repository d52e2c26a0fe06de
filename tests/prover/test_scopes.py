"""A scope says what was shown and no more, and its limits come first."""

from fractions import Fraction
from itertools import product

import pytest

import daexact as dx
from daexact._verdicts.values import Span

NEAR = [Fraction(1, 100), Fraction(1, 4), 1, 50]


def one_point(target_label, source_label, loss):
    target, source = (dx.Distribution([0], [1], labels=[y]) for y in (target_label, source_label))
    return dx.Case(target=target, sources=[source], hypotheses=dx.Table([[0]]), loss=loss)


def cases_in(reach):
    for loss in ("zero-one", "absolute", {"q": "1/2"}, "squared"):
        labels = (0, "1/2", 1) if loss == "zero-one" else (0, 1, 10)
        cases = (one_point(*pair, loss) for pair in product(labels, repeat=2))
        yield from (case for case in cases if reach.covers(case.loss))


@pytest.mark.parametrize(
    ("claim", "span", "is_metric"),
    [
        ("R0(h) < c*(R1(h) + lambda_star + hdh) + 1/2", Span("c", 0.5, includes_low=False), False),
        ("R0(h) <= c*(R1(h) + lambda_star + hdh)", Span("c", 1), True),
        ("0 < c + R0(h)", Span("c", 0, includes_low=False), True),
        # The proof at 0 is metric, but the factor is negative under a large loss.
        ("0 <= R1(h) + c*(1 - R0(h))", Span("c", 0), False),
        # The proof at 0 is metric, but a negative c needs a bounded loss.
        ("assume(R0(h) > 1 or R0(h) == 0); 0 <= c*R0(h)", Span("c", includes_low=False), False),
    ],
)
def test_the_scope_of_a_least_value_holds_across_its_range(claim, span, is_metric):
    result = dx.prove(claim, least="c")
    assert list(result.coverage.spans) == [span]
    assert result.scope.startswith("for every c")
    assert ("every metric loss" in result.scope) == is_metric == result.proof.every_metric_loss
    values = [(result.least or 0) + sign * step for step in (0, *NEAR) for sign in (1, -1)]
    constants = {"c": list(filter(span.holds, values))}
    for case in cases_in(result.coverage.reach):
        assert dx.check(claim, case, constants=constants).verdict in ("holds", "inapplicable")


def test_a_proof_that_needs_two_labels_says_so():
    result = dx.prove("assume(R0(h) == 1 and R0(g) == 1); R0(h, g) == 0")
    assert result.scope.startswith("under its premises, with two labels")
    assert (result.coverage.reach.labels, result.coverage.reach.triangle) == (2, None)
    assert "two labels" in dx.prove("assume(R0(h) > 1); 0 < 1").scope


def test_a_conclusion_stands_under_the_premises_before_it():
    text = str(dx.prove("0 <= tv; assume(f0 == f1); assume(P0 <= 2*P1); R0(h) <= 2*R1(h)"))
    assert "This is true:\n\n    0 <= tv" in text
    assert "Under the premises, this is true:\n\n    R0(h) <= 2*R1(h)" in text
    assert "always" not in text


def test_a_grid_opens_every_verdict(six_points, tmp_path):
    claim = "assume(f0 == f1 and P0 <= B*P1); R0(h) <= (B*B - 2*B + 2)*R1(h)"
    grid = {"constants": {"B": "1:10:1"}}
    case = six_points.replace(sources=[six_points.target])
    for name in "ab":
        case.save(tmp_path / f"{name}.toml")
    proved = dx.prove(claim, **grid)
    for result in [
        proved,
        dx.recheck(proved.certificate),
        dx.prove(claim + " + c", least="c", **grid),
        dx.check(claim, case, **grid),
        dx.check(claim, case, n=(0, 1), **grid),
        dx.check_cases(tmp_path, claim, **grid),
        dx.search(claim, "thresholds", points=2, denominator=2, **grid),
    ]:
        assert result and isinstance(result, dx.Judgement)
        assert result.scope.startswith("only for these 10 values (B in {1, 2, 3,")
        assert f"{result.verdict}: only for these 10 values" in str(result)
        assert [setting["B"] for setting in result.coverage.values] == list(range(1, 11))
        assert result.to_json().keys() >= {"verdict", "claim", "scope", "free"}
        assert result.to_json()["scope"] == result.scope


def test_a_refutation_claims_no_more_than_one_value_and_one_hypothesis(six_points):
    scope = dx.check("R0(h) <= c", six_points, constants={"c": "0:1:1/100"}).scope
    assert scope.startswith("for at least one of these 101 values (c in {0, 1/100, …, 1})")
    assert scope.endswith("as a claim for every h in H")


def test_a_sampled_claim_is_about_every_hypothesis_at_once(six_points):
    result = dx.check("R1(h) <= Rhat1(h) + 1/3", six_points, n=(0, 4), delta="1/10")
    assert "every h in H at once" in result.scope


def test_the_smallest_counterexample_is_among_certain_labels():
    found = dx.prove("R0(h) != 1/2").to_json()
    assert found["smallest"] and "with certain labels" in found["smallest_among"]
    assert dx.check("R0(h) != 1/2", one_point("1/2", 0, "zero-one")).verdict == "refuted"
    assert dx.prove("hdh <= tv").to_json()["smallest_among"] is None
