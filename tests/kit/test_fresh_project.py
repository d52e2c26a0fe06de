"""The manual's example, run as a new user would: default settings and a cold Numba cache."""

import os
import re
import subprocess
import sys
from pathlib import Path

PAGE = (Path(__file__).parents[2] / "docs" / "testing.md").read_text(encoding="utf-8")
EXAMPLE = re.search(r"```python.*?\n(.*?)```", PAGE, re.S)[1]

NO_SLOW_START = """
import sys
from hypothesis import given, settings
import daexact as dx
from daexact import _jit
from daexact.strategies import cases
from daexact.testing import assert_holds

def test_nothing_slow_is_loaded_mid_run(monkeypatch):
    monkeypatch.setattr(_jit, "COMPILE_AFTER_STEPS", 1)  # As if examples had run for ever.
    before = set(sys.modules)

    @settings(deadline=None)
    @given(cases() | cases(hypotheses=dx.Stumps()))
    def check(case):
        assert_holds("dh <= tv and hdh <= tv and log(15) <= log(3) + log(5) + 0*vc", case)

    check()
    loaded = {name.split(".")[0] for name in set(sys.modules) - before}
    assert not loaded & {"numba", "sympy", "z3", "highspy", "rich", "daexact"}
"""


def test_the_example_passes_and_fails_readably_once_false(tmp_path):
    assert len(EXAMPLE.splitlines()) <= 10
    (tmp_path / "test_a_default.py").write_text(EXAMPLE.replace("@settings(deadline=None)\n", ""))
    (tmp_path / "test_b_quiet.py").write_text(NO_SLOW_START)
    (tmp_path / "test_c_false.py").write_text(EXAMPLE.replace("+ hdh", "+ hdh/2"))
    # Hypothesis drops its deadline where it sees a CI service, and pytest cuts less output.
    kept = {
        name: value for name, value in os.environ.items() if name.startswith(("PATH", "PYTHON"))
    }
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-rp", "--hypothesis-seed=0"],
        cwd=tmp_path,
        env={**kept, "NUMBA_CACHE_DIR": str(tmp_path / "cache"), "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    )
    assert "1 failed, 2 passed" in done.stdout, done.stdout
    assert "PASSED test_a_default.py" in done.stdout and "PASSED test_b_quiet.py" in done.stdout
    for shown in ("The claim is refuted.", "(2 points", "left side", "right side", "[hypotheses]"):
        assert shown in done.stdout
    assert not list(tmp_path.glob("cache/**/*.nbi"))
