"""No global setting of NumPy's or of `decimal`'s changes a value."""

import decimal
import subprocess
import sys
from contextlib import contextmanager
from fractions import Fraction

import numpy as np
import pytest

import daexact as dx

NEAR = np.array([1, 1 + 1e-13])
NARROW = np.float32([0.1, 1 + 2**-23, 2**-20, 1e-30, 16777216])


@contextmanager
def strict_decimals():
    traps = [decimal.FloatOperation, decimal.Inexact, decimal.Rounded, decimal.InvalidOperation]
    with decimal.localcontext(decimal.Context(1, decimal.ROUND_UP, -2, 2, 0, 1, traps=traps)):
        yield


SETTINGS = {
    "legacy printing": lambda: np.printoptions(legacy="1.13", precision=1, floatmode="fixed"),
    "raised float errors": lambda: np.errstate(all="raise"),
    "strict decimals": strict_decimals,
    "silent decimals": lambda: decimal.localcontext(decimal.Context(prec=1, traps=[])),
}


def results(path):
    weighted = [dx.Distribution([0, 1], weights=each) for each in (NEAR, np.float32(NARROW[:2]))]
    case = dx.Case(target=weighted[0], sources=[[0, 1]], hypotheses=dx.Thresholds(cuts=NEAR))
    mixed = [Fraction(1, 3), decimal.Decimal("1.0000000000001"), np.float64(NEAR[1]), np.inf]
    found = [
        dx.tv(*weighted),
        dx.check("tv == 0", case),
        dx.check("sqrt(tv) < log(2)", case),
        dx.hdh(NARROW, np.float64([0.1, 1.0000001, 9.536743e-07]), dx.Intervals()),
        dx.hdh(NARROW, np.float64([0.1, 1.0000001, 5e-324]), dx.Thresholds()),
        dx.hdh(NARROW, mixed, dx.Stumps()),
        dx.hdh(np.longdouble(NEAR), np.float16([1, 0.1]), dx.Stumps()),
        dx.compare(target=NARROW, source=mixed),
        dx.compare(target=path, source={"x": mixed}, hypotheses="intervals"),
        dx.compare(target=path, source={"x": NEAR}, hypotheses="thresholds"),
    ]
    return [case.to_toml(), *((str(each), each.to_json()) for each in found)]


@pytest.mark.parametrize("setting", SETTINGS)
def test_results_are_the_same_under(setting, tmp_path):
    (path := tmp_path / "t.csv").write_text("x\n0.1000000000000000056\n0.5\n0\n")
    expected = results(path)
    with SETTINGS[setting]():
        assert results(path) == expected


def test_decimals_default_context_is_not_inherited():
    script = (
        "import decimal; decimal.DefaultContext.rounding = decimal.ROUND_DOWN\n"
        "decimal.DefaultContext.traps[decimal.Inexact] = True\n"
        "import daexact as dx; print(dx.tv([1, 2, 3], [1]))"
    )
    assert "2/3 ≈ 0.666667" in subprocess.check_output([sys.executable, "-c", script], text=True)
