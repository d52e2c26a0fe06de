from fractions import Fraction as F

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import daexact as dx
from tests.sampling import twins
from tests.sampling.forcing import only
from tests.sampling.twins import T2, T4, case_of


@pytest.mark.parametrize(
    ("points", "n", "value"), [(2, 2, "3/8"), (3, 2, "5/12"), (4, 2, "7/16"), (4, 3, "25/64")]
)
def test_all_functions_on_uniform_points(points, n, value):
    case = case_of(([1] * points, "0" * points), hypotheses=dx.AllFunctions())
    listed = case.replace(hypotheses=dx.Table(twins.members(case)))
    assert dx.rademacher(case, n=n).value == dx.rademacher(listed, n=n, loss=True).value == F(value)


def test_two_constants():
    assert dx.rademacher(T2, n=4).value == dx.rademacher(T2, n=4, loss=True).value == F(3, 16)


@settings(max_examples=60)
@given(twins.cases(sources=(0, 1)), st.booleans(), st.sampled_from([None, 0]), st.data())
def test_it_is_the_mean_over_ordered_samples_and_signs(case, loss, against, data):
    n, alpha = data.draw(twins.designs(case, draws_in_all=3))
    found = dx.rademacher(case, n=n, alpha=alpha, loss=loss, against=against).value
    assert found == twins.rademacher(case, n, alpha, loss or against is not None, against)


@settings(max_examples=40)
@given(twins.cases(chain=True, sources=(0, 1), points=(1, 4)), st.data())
def test_the_walk_agrees_with_listing(case, data):
    n, alpha = data.draw(twins.designs(case, draws_in_all=5))
    values = []
    for route in ("walk", "blocks"):
        with only(route):
            values.append(dx.rademacher(case, n=n, alpha=alpha, loss=True).value)
    assert values[0] == values[1]


@pytest.mark.parametrize("hypotheses", [dx.Table([[0, 0], [2, 2], [1, 4]]), dx.AllFunctions()])
def test_an_irrational_loss(hypotheses):
    case = case_of(([1, 2], [0, 3]), hypotheses=hypotheses, loss="root")
    assert dx.rademacher(case, n=2, loss=True).value == twins.rademacher(case, [2], [F(1)], True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n": (0, 0)}, "one draw at least"),
        ({"n": (1, 1), "domain": 1}, "the one size"),
        ({"n": 1, "domain": 2}, "There is no domain 2"),
        ({"n": 1, "against": 5}, "There is no domain 5"),
        ({"n": (0, 1), "alpha": "1/2"}, "n0 is 0"),
        ({"n": (10**5, 10**5)}, "The largest sizes"),
    ],
)
def test_bad_requests(options, message):
    with pytest.raises(dx.InvalidInput, match=message):
        dx.rademacher(T4, **options)


def test_the_command(run, run_json, six_points, six_points_file):
    expected = str(twins.rademacher(six_points, (0, 2), (0, F(1)), False))
    assert run_json("rademacher", six_points_file, "--n", "0,2")["rademacher"] == expected
    assert expected in run("rademacher", six_points_file, "--n", "2", "--domain", "1").stdout
