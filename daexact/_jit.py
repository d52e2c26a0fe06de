"""Kernels, compiled on demand, and the threads that run them."""

from __future__ import annotations

import os
import sys
import threading
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import cached_property, update_wrapper
from types import FunctionType
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np

from daexact._budget import carried

P = ParamSpec("P")
T = TypeVar("T")
Task = TypeVar("Task")

COMPILE_AFTER_STEPS = 200_000
"""A kernel is interpreted until it has done about as much work as loading Numba would cost."""

_NEGLIGIBLE_STEPS = 5_000
"""Smaller calls never add up to a compilation, which would stall one small case among many."""

_namespaces: dict[tuple[str, bool], dict[str, Any]] = {}
_steps: Counter[str] = Counter()
_lock = threading.Lock()
_held_for_fork = ExitStack()
_STEPS_WORTH_THREADS = 400_000


class Kernel(Generic[P, T]):
    """A function on plain arrays that Numba can compile and that also runs as it is written.

    A kernel, the kernels it calls and its constants must share one file, because Numba's cache
    notices changes to that file alone.
    """

    def __init__(self, function: Callable[P, T]) -> None:
        self.function = function
        update_wrapper(self, function)

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> T:
        """Run compiled, unless an array holds Python integers."""
        big = any(isinstance(arg, np.ndarray) and arg.dtype == object for arg in args)
        return self._version(compiled=not big)(*args, **kwargs)

    def costing(self, steps: int) -> Callable[P, T]:
        """Return the quickest way to run about `steps` inner-loop steps, start-up included."""
        return self if self.pays_off(steps) else self._version(compiled=False)

    def pays_off(self, steps: int) -> bool:
        """Count work worth `steps` interpreted steps, and say whether to run compiled by now."""
        # One file's kernels share a count: once one has paid for loading Numba, all gain by it.
        if steps >= _NEGLIGIBLE_STEPS:
            _steps[self.function.__module__] += steps
        return _steps[self.function.__module__] >= COMPILE_AFTER_STEPS

    def _version(self, *, compiled: bool) -> Callable[P, T]:
        key = (self.function.__module__, compiled)
        if key not in _namespaces:
            with _lock:
                if key not in _namespaces:
                    _namespaces[key] = _rebound(self.function.__globals__, compiled)
        version: Callable[P, T] = _namespaces[key][self.function.__name__]
        return version


def kernel(function: Callable[P, T]) -> Kernel[P, T]:
    """Mark a top-level function as a kernel. Numba is not imported until one runs compiled."""
    return Kernel(function)


def _rebound(module: dict[str, Any], compiled: bool) -> dict[str, Any]:
    """Copy a module's names, so that its kernels call one another all compiled or all not."""
    namespace = dict(module)
    for name, value in module.items():
        if isinstance(value, Kernel):
            source = value.function
            copy = FunctionType(source.__code__, namespace, name, source.__defaults__)
            namespace[name] = _compile(copy) if compiled else copy
    return namespace


def _compile(function: FunctionType) -> Any:
    import numba
    import numpy.ma  # noqa: F401  Numba would import this later, where a fork could split it.
    from numba.core.caching import FunctionCache

    class OptionalCache(FunctionCache):  # type: ignore[misc]
        """A cache only saves time, so whatever is wrong with it means compiling again."""

        def load_overload(self, *key: Any) -> Any:
            try:
                return super().load_overload(*key)
            except Exception:
                with suppress(OSError):
                    self.flush()  # This replaces a damaged index, so that saving can mend it.
                return None

        def save_overload(self, *entry: Any) -> None:
            with suppress(Exception):
                super().save_overload(*entry)

    compiled = numba.njit(nogil=True)(function)
    with suppress(RuntimeError):  # No folder is writable, so there is nowhere to keep a cache.
        compiled._cache = OptionalCache(function)
    return compiled


def _before_fork() -> None:
    """Wait for any compilation, whose locks would stay held for ever in the child."""
    _lock.acquire()
    _held_for_fork.callback(_lock.release)
    if any(compiled for _, compiled in _namespaces):
        from numba.core.compiler_lock import global_compiler_lock

        _held_for_fork.enter_context(global_compiler_lock)


def _after_fork_in_parent() -> None:
    _held_for_fork.pop_all().close()


def _after_fork_in_child() -> None:
    _held_for_fork.close()
    if sys.version_info < (3, 12):  # A cached property has one lock, for all its instances.
        modules = [module for name, module in sys.modules.items() if name.startswith("daexact.")]
        for kind in (v for module in modules for v in vars(module).values() if isinstance(v, type)):
            for member in vars(kind).values():
                if isinstance(member, cached_property):
                    vars(member)["lock"] = threading.RLock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_before_fork,
        after_in_parent=_after_fork_in_parent,
        after_in_child=_after_fork_in_child,
    )


def core_count() -> int:
    """Return how many cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def workers_for(steps: int) -> int:
    """Return how many threads are worth starting for about `steps` compiled steps."""
    return core_count() if steps >= _STEPS_WORTH_THREADS else 1


def on_both(work: Callable[[Task], T], pair: Iterable[Task], steps: int) -> list[T]:
    """Return the results of two tasks, in two threads if their `steps` are worth it."""
    return list(map_in_order(work, pair, workers=min(2, workers_for(steps))))


def map_in_order(
    function: Callable[[Task], T],
    tasks: Iterable[Task],
    *,
    workers: int | None = None,
    executor: Executor | None = None,
) -> Iterator[T]:
    """Yield each task's result in the tasks' order, computing only a few ahead.

    Without an executor the threads share the caller's budget, and last for this call alone,
    which keeps a later fork safe.
    Ctrl-C waits for the tasks that have started, so keep each near 0.1 s or less, or have it
    call `checkpoint` that often.
    """
    workers = workers or core_count()
    if workers == 1 and executor is None:
        yield from map(function, tasks)
        return
    abandoned = threading.Event()
    pending: deque[Future[T]] = deque()
    with ExitStack() as stack:
        if executor is None:
            executor = stack.enter_context(ThreadPoolExecutor(workers))
            function = carried(function, abandoned)
        try:
            for task in tasks:
                pending.append(executor.submit(function, task))
                if len(pending) > 2 * workers:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            abandoned.set()
            for future in pending:
                future.cancel()
