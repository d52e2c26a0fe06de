"""A Dask cluster, as an executor."""

import hashlib
import pickle
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

from daexact.errors import InvalidInput, quoted

PATIENCE_SECONDS = 10


class _OtherCode(Exception):
    """A worker's daexact is not the client's. The message is the worker's address."""


@cache
def code_digest(package: Path = Path(__file__).parents[1]) -> str:
    """Return a digest of the source, since two checkouts may share a version number."""
    digest = hashlib.sha256()
    for name in sorted(file.relative_to(package).as_posix() for file in package.rglob("[!.]*.py")):
        digest.update(repr((name, (package / name).read_bytes().splitlines())).encode())
    return digest.hexdigest()


def _run_on_same_code(digest: str, task: bytes) -> Any:
    """Every task checks, as a worker may join late. Other code might not even unpickle it."""
    if digest != code_digest():
        from distributed import get_worker

        raise _OtherCode(get_worker().address)
    return pickle.loads(task)()


class _Remote(Future[Any]):
    """A task on the cluster. Dask's own executor would wait for ever on a cluster that has gone."""

    def __init__(self, client: Any, task: Any) -> None:
        super().__init__()
        self._client, self._task = client, task

    def result(self, timeout: float | None = None) -> Any:
        while True:
            with suppress(TimeoutError):
                return self._task.result(timeout=PATIENCE_SECONDS)
            self._client.wait_for_workers(1, timeout=PATIENCE_SECONDS)

    def cancel(self) -> bool:
        self._task.release()
        return True


class _Cluster(Executor):
    def __init__(self, client: Any) -> None:
        self._client = client

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        task = pickle.dumps(partial(function, *args, **kwargs))
        sent = self._client.submit(_run_on_same_code, code_digest(), task, pure=False)
        return _Remote(self._client, sent)


@contextmanager
def cluster_at(address: object) -> Iterator[tuple[Executor, int]]:
    """Give an executor on the scheduler's workers, and how many threads they have."""
    if not isinstance(address, str) or not address.strip():
        raise InvalidInput(
            f"scheduler is {quoted(address)}; give its address, such as tcp://127.0.0.1:8786."
        )
    try:
        from distributed import Client, KilledWorker
        from distributed.client import ClosedClientError
    except ImportError:
        raise InvalidInput(
            "--scheduler needs Dask. In a clone of daexact, run: pip install '.[cluster]'"
        ) from None
    place = f"The Dask scheduler at {quoted(address)}"
    try:
        client = Client(address, timeout=PATIENCE_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InvalidInput(
            f"{place} cannot be reached: {error}. Check the address, or leave out --scheduler."
        ) from None
    with client:
        try:
            client.wait_for_workers(1, timeout=PATIENCE_SECONDS)
        except TimeoutError:
            raise InvalidInput(f"{place} has no workers. Start one with `dask worker`.") from None
        try:
            yield _Cluster(client), sum(client.nthreads().values())
        except _OtherCode as worker:
            raise InvalidInput(
                f"The Dask worker at {quoted(str(worker))} runs other code than this daexact. "
                "Install the same daexact on every worker, and restart them."
            ) from None
        except (KilledWorker, CancelledError, ClosedClientError, OSError, ImportError) as error:
            raise InvalidInput(
                f"{place} did not finish the search ({type(error).__name__}: {error}). "
                "It and its workers must stay up, and have this version of daexact."
            ) from None
