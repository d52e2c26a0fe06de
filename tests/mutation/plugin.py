"""Mutation testing, in which each mutant meets only the tests that reach its line.

    pytest -p tests.mutation.plugin -s tests/claims --mutate daexact/_check/shortcuts.py

A mutant that survives needs a test or, in reasons/*.toml, the reason why it changes no result.
Kernels run interpreted, which also catches an index out of bounds.
"""

import gc
import multiprocessing
import os
import pkgutil
import resource
import signal
import sys
import threading
import time
import tomllib
from collections import Counter
from importlib import import_module
from pathlib import Path
from types import FunctionType

import pytest
from _pytest.runner import runtestprotocol
from hypothesis import Phase, settings

from tests.mutation.mutants import mutants

os.environ["NUMBA_DISABLE_JIT"] = "1"


def pytest_addoption(parser):
    parser.addoption("--mutate", action="append", default=[], help="A source file to mutate.")
    parser.addoption("--kernels-only", action="store_true", help="Mutate only @kernel functions.")
    parser.addoption("--mutant", default="", help="Run only mutants with this text in their names.")
    parser.addoption("--only", help="Run only the mutants named in this earlier output.")
    parser.addoption("--patience", type=float, default=8, help="Leave out tests slower than this.")


@pytest.hookimpl(tryfirst=True)
def pytest_runtestloop(session):
    option = session.config.option
    paths = [Path(name).resolve() for name in option.mutate]
    functions = _warm_up(session.items)
    reach = {}
    for item in session.items:
        if found := _in_fork(_trace, item, set(map(str, paths)), seconds=option.patience):
            reach[item] = found
    print(f"\n{len(reach)} of {len(session.items)} tests pass in time, and are used.", flush=True)
    reasons = {}
    for path in Path(__file__).with_name("reasons").glob("*.toml"):
        for entry in tomllib.loads(path.read_text())["equivalent"]:
            reasons |= dict.fromkeys(entry["mutants"], entry["reason"])
    earlier = Path(option.only).read_text() if option.only else None
    counts, kills = Counter(), Counter()
    for mutant in (m for path in paths for m in mutants(path, kernels_only=option.kernels_only)):
        if option.mutant not in mutant.name or (earlier and f"{mutant.name}\n" not in earlier):
            continue
        if mutant.name in reasons:
            counts["equivalent"] += 1
            continue
        tests = [item for item, (_, lines) in reach.items() if (mutant.path, mutant.line) in lines]
        tests.sort(key=lambda item: reach[item][0] / (1 + 9 * kills[mutant.function, item]))
        killer = _in_fork(
            _first_failure, mutant, functions, [(item, reach[item][0]) for item in tests]
        )
        if killer == len(tests):
            print(
                f"{'SURVIVED' if tests else 'UNREACHED'} line {mutant.line} {mutant.name}",
                flush=True,
            )
        elif killer is not None:
            kills[mutant.function, tests[killer]] += 1
        counts["survived" if killer == len(tests) else "killed"] += 1
    print(dict(counts))
    session.testsfailed = counts["survived"]
    return True


def _warm_up(items):
    """Pay for imports once, before any fork, and never shrink a failure."""
    package = import_module("daexact")
    for module in pkgutil.walk_packages(package.__path__, "daexact."):
        import_module(module.name)
    for name in ("numba", "sympy", "highspy", "rich.console", "rich.table", "rich.markup"):
        import_module(name)
    for item in items:
        function = getattr(item, "function", None)
        if own := getattr(function, "_hypothesis_internal_use_settings", None):
            function._hypothesis_internal_use_settings = settings(
                own, phases=[Phase.explicit, Phase.generate]
            )
    functions = [item for item in gc.get_objects() if type(item) is FunctionType]
    gc.freeze()  # A fork that never scans the heap does not have to copy it.
    return [function for function in functions if "daexact" in function.__code__.co_filename]


def _passes(item):
    return not any(report.failed for report in runtestprotocol(item, log=False))


def _trace(item, paths):
    lines = set()

    def on_line(frame, event, argument):
        lines.add((frame.f_code.co_filename, frame.f_lineno))
        return on_line

    def on_call(frame, event, argument):
        return on_line if frame.f_code.co_filename in paths else None

    started = time.process_time()
    threading.settrace(on_call)
    sys.settrace(on_call)
    passed = _passes(item)
    sys.settrace(None)
    return (time.process_time() - started, lines) if passed else None


def _first_failure(mutant, functions, tests):
    try:
        mutant.plant(functions)
    except Exception:  # One that cannot be planted must not count as killed.
        return len(tests)
    for index, (item, seconds) in enumerate(tests):
        signal.setitimer(signal.ITIMER_PROF, 2 + 2 * seconds)  # An endless loop is a failure.
        if not _passes(item):
            return index
    return len(tests)


def _in_fork(function, *arguments, seconds=0):
    """Return what a function gives in a copy of this process, or None if that dies."""
    receiver, sender = multiprocessing.Pipe(duplex=False)
    if (child := os.fork()) == 0:
        try:
            silence = os.open(os.devnull, os.O_WRONLY)
            os.dup2(silence, 1)
            os.dup2(silence, 2)
            resource.setrlimit(resource.RLIMIT_AS, (6 * 2**30, 6 * 2**30))
            signal.setitimer(signal.ITIMER_PROF, seconds)
            signal.alarm(600)
            sender.send(function(*arguments))
        finally:
            os._exit(0)
    sender.close()
    try:
        return receiver.recv()
    except EOFError:
        return None
    finally:
        os.waitpid(child, 0)
