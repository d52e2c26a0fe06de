"""Hostile conditions must give neither a wrong value nor a traceback."""

import json
import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import daexact as dx
from daexact.classes import Hypothesis
from tests.conftest import SIX_POINTS

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's limits and signals")

DAEXACT = [sys.executable, "-m", "daexact"]
BOUND = "R0(h) <= R1(h) + lambda_star + hdh"
COMPILED_JOB = """
import sys, numpy as np, daexact as dx, daexact._jit
daexact._jit.COMPILE_AFTER_STEPS = 0
found = dx.hdh([0, 1], [2, 3], dx.Table(np.eye(4, dtype=int)))
print(found.value, "numba" in sys.modules, dx.__file__)
"""


def start(command, **options):
    return subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options
    )


def test_eight_processes_on_one_cold_cache(tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    jobs = [start([sys.executable, "-c", COMPILED_JOB], env=environment) for _ in range(8)]
    assert {job.communicate() for job in jobs} == {(f"1 True {dx.__file__}\n", "")}
    assert list(tmp_path.rglob("*.nbi"))


def test_nowhere_to_keep_a_cache(tmp_path):
    """A file stands where each cache folder would go, which stops even root from writing."""
    package = tmp_path / "daexact"
    shutil.copytree(Path(dx.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))
    for marker in package.rglob("__init__.py"):
        marker.with_name("__pycache__").touch()
    job = start([sys.executable, "-c", COMPILED_JOB], env={"HOME": os.devnull}, cwd=tmp_path)
    assert job.communicate() == (f"1 True {package / '__init__.py'}\n", "")


def mixed_work(seed):
    case, rng = dx.loads(SIX_POINTS), np.random.default_rng(seed)
    return (
        dx.hdh(rng.normal(size=(300, 3)), rng.normal(size=(200, 3)), dx.Stumps()).value,
        dx.check(f"R0(h) <= sqrt(tv)*{seed + 1}", case).verdict,
        dx.prove(f"{BOUND}*{seed}/2").verdict,
        dx.search(f"{BOUND}*{seed}/2", "thresholds", points=3, denominator=4).verdict,
        dx.erm(case, n=(2, 2 + seed), alpha="1/2").worst.expected_risk,
    )


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_threads_and_forks_agree():
    with ThreadPoolExecutor(4) as pool:
        threaded = list(pool.map(mixed_work, range(4)))
    with multiprocessing.get_context("fork").Pool(2) as pool:
        forked = pool.map_async(mixed_work, range(4)).get(timeout=300)
    assert threaded == forked == [mixed_work(seed) for seed in range(4)]
    assert [row[2] for row in forked] == ["refuted", "refuted", "proved", "proved"]


def test_a_full_disk(six_points_file):
    with open("/dev/full", "w") as full:
        job = subprocess.run(
            [*DAEXACT, "check", six_points_file, "tv > 1"], stdout=full, stderr=subprocess.PIPE
        )
    assert job.returncode == 4
    assert b"No space left" in job.stderr and b"Traceback" not in job.stderr


def test_ctrl_c_in_a_long_check(tmp_path):
    path = tmp_path / "long.toml"
    os.mkfifo(path)  # Writing to it returns only once the command is running.
    job = start([*DAEXACT, "check", path, "R0(a)*R1(a, b)**2 <= 1", "--json"])
    domain = dx.Distribution(range(50), labels=[0] * 50)
    path.write_text(dx.Case(target=domain, sources=[domain], hypotheses=dx.Intervals()).to_toml())
    time.sleep(0.2)
    job.send_signal(signal.SIGINT)
    assert job.communicate() == ("", "daexact: interrupted.\n")
    assert job.returncode == 130


@pytest.mark.parametrize(
    ("header", "claim"),
    [
        ("", "tv <= 9**9**9"),
        ("", "tv <= 1e999999999"),
        ("", "(" * 10_000 + "tv" + ")" * 10_000 + " <= 1"),
        ("grid = {range = [0, 1], cells = 1_000_000_000_000}\n", "tv <= 1"),
    ],
    ids=["power", "exponent", "brackets", "grid"],
)
def test_absurd_sizes_are_refused_in_two_gigabytes(header, claim, tmp_path):
    (tmp_path / "case.toml").write_text(header + SIX_POINTS)
    capped = ["sh", "-c", 'ulimit -v 2000000; exec "$@"', "sh", *DAEXACT]
    job = start([*capped, "check", tmp_path / "case.toml", claim])
    output, message = job.communicate()
    assert (job.returncode, output, message.count("\n")) == (2, "", 1)


def test_output_does_not_depend_on_the_locale(six_points_file):
    environment = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    for arguments in (["measure", six_points_file], ["measure", "--help"]):
        assert start([*DAEXACT, *arguments], env=environment).communicate()[1] == ""
    output, _ = start(
        [*DAEXACT, "measure", six_points_file, "--json"], env=environment
    ).communicate()
    assert json.loads(output)["min_risk"] == ["0", "0"]


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_damaged_cache_is_passed_over_and_mended(tmp_path, suffix):
    def outcome():
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
        return start([sys.executable, "-c", COMPILED_JOB], env=environment).communicate()

    expected = outcome()
    files = list(tmp_path.rglob(f"*.{suffix}"))
    for file in files:
        file.write_bytes(b"")
    assert files and outcome() == expected == (f"1 True {dx.__file__}\n", "")
    assert any(file.stat().st_size for file in files)


def test_a_cache_that_takes_no_more_bytes(tmp_path):
    capped = ["sh", "-c", 'ulimit -f 0; exec "$@"', "sh", sys.executable, "-Bc", COMPILED_JOB]
    job = start(capped, env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)})
    assert job.communicate() == (f"1 True {dx.__file__}\n", "")


FORKING_JOB = """
import os, signal, sys, threading, time, daexact as dx, daexact._jit
daexact._jit.COMPILE_AFTER_STEPS = 0
hdh = dx.hdh

def work():
    return hdh([0, 1], [2, 3], dx.Table([[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 0, 1]])).value

thread = threading.Thread(target=work)
thread.start()
while thread.is_alive() and not ({moment}):
    time.sleep(0.001)
print(thread.is_alive(), end=" ", flush=True)
if not (child := os.fork()):
    signal.alarm(120)
    os._exit(0 if work() == 1 else 1)
print(os.waitpid(child, 0)[1])
"""


@pytest.mark.parametrize(
    "moment",
    [
        "'numba' in sys.modules",
        "'numba.cpython.builtins' in sys.modules and time.sleep(0.2) is None",
    ],
    ids=["importing", "compiling"],
)
def test_a_fork_while_another_thread_compiles(tmp_path, moment):
    command = [sys.executable, "-Wignore", "-c", FORKING_JOB.format(moment=moment)]
    job = start(command, env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)})
    assert job.communicate() == ("True 0\n", "")


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_fork_while_another_thread_fills_a_cached_property():
    entered, leave = threading.Event(), threading.Event()
    slow = Hypothesis(str, lambda: entered.set() or leave.wait())
    with ThreadPoolExecutor(1) as pool:
        pool.submit(lambda: slow.values)
        entered.wait()
        child = multiprocessing.get_context("fork").Process(
            target=lambda: Hypothesis(str, list).values, daemon=True
        )
        child.start()
        child.join(60)
        leave.set()
    assert child.exitcode == 0


HIGHS_JOB = """
import daexact as dx, highspy

def own():
    highs = highspy.Highs()
    highs.silent()
    highs.setOptionValue("threads", 2)
    x = highs.addVariable(ub=3)
    highs.maximize(x)
    return highs.getModelStatus().name

print(dx.prove("hdh <= tv").verdict, own(), dx.prove("tv <= hdh").verdict, own())
"""


def test_the_callers_own_highs_model_keeps_its_threads():
    job = start([sys.executable, "-c", HIGHS_JOB])
    assert job.communicate() == ("proved kOptimal refuted kOptimal\n", "")
