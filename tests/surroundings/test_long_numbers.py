"""Python's limit of 4,300 digits shows nowhere, and is left as it is."""

import dataclasses
import sys
from contextlib import contextmanager
from fractions import Fraction

import pytest

import daexact as dx
from daexact._exact.reals import sqrt
from daexact._exact.reprs import ExactRepr

HUGE = 10**5000 + 1


@contextmanager
def no_limit():
    before = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)
    try:
        yield
    finally:
        sys.set_int_max_str_digits(before)


def skewed(weight):
    target = dx.Distribution([0, 1], weights=[1, weight], labels=[0, 1])
    source = dx.Distribution([0, 1], weights=[weight, 2], labels=[1, 0])
    return dx.Case(target=target, sources=[source], hypotheses="thresholds")


def parts(value):
    """Yield a result, and the results and dataclasses that it shows."""
    if isinstance(value, list | tuple):
        for entry in value:
            yield from parts(entry)
    elif dataclasses.is_dataclass(value):
        yield value
        yield from parts([getattr(value, f.name) for f in dataclasses.fields(value) if f.repr])


@pytest.mark.parametrize(
    "compute",
    [
        lambda case: dx.erm(skewed(999), n=(0, 1500), alpha=0),
        lambda case: dx.measure(case),
        lambda case: dx.hdh(case),
        lambda case: dx.transfer(case, rho=1),
        lambda case: dx.check("R0(h) <= c*hdh", case, constants={"c": Fraction(1, HUGE)}),
        lambda case: dx.check("Rhat0(h) <= R0(h) + c", case, n=(1, 1), least="c"),
        lambda case: dx.choose_alpha(case, n=(1, 1)),
        lambda case: dx.progressive(case, n=(1, 1)),
        lambda case: dx.rademacher(case, n=2),
        lambda case: dx.minimax([case, skewed(2)], n=(1, 1)),
        lambda case: dx.rank_bounds(case),
        lambda case: dx.prove("hdh <= c*tv/1e5000", least="c"),
    ],
)
def test_a_repr_is_the_one_python_would_write_with_no_limit(compute):
    limit = sys.get_int_max_str_digits()
    result = compute(skewed(HUGE))
    shown = [repr(part) for part in parts(result)]
    assert "set_int_max_str_digits" not in str(result) + result.to_latex()
    assert sys.get_int_max_str_digits() == limit
    with no_limit():
        assert shown == [repr(part) for part in parts(result)]


def test_the_repr_is_a_dataclasses_own():
    fields = ["shown", ("hidden", int, dataclasses.field(repr=False))]
    shown = {1: [(HUGE,), (Fraction(1, HUGE), "a")]}
    ours = repr(dataclasses.make_dataclass("A", fields, bases=(ExactRepr,))(shown, 0))
    with no_limit():
        assert ours == repr(dataclasses.make_dataclass("A", fields)(shown, 0))


@pytest.mark.parametrize("value", ["1e5000", "3" * 4400 + "/7"], ids=["power", "fraction"])
@pytest.mark.parametrize(
    "command", [["prove"], ["search", "--class", "all", "--points", 2, "--denominator", 2]]
)
def test_a_counterexample_with_a_long_constant_is_checked_again(run, tmp_path, command, value):
    path = tmp_path / "found.toml"
    assert run(*command, "hdh >= c*tv", "--set", f"c={value}", "--save", path).exit_code == 1
    assert "1 of 1 stored claims got the expected verdict" in run("check", path).stdout


def test_a_long_integer_in_a_claim_is_exact(six_points):
    assert dx.check(f"1{'0' * 4999}1 == 10**5000 + 1", six_points).verdict == "holds"


def test_a_long_count_is_text_in_json(run_json, six_points_file):
    assert run_json("minimax", six_points_file, "--n", "1e5000,2")["n"] == ["1" + "0" * 5000, 2]


def test_long_masses_and_enclosures_have_a_repr():
    assert f"1{'0' * 4999}1" in repr(skewed(HUGE).masses(0))
    assert "0" * 4300 in repr(sqrt(Fraction(2)) / 10**5000)
