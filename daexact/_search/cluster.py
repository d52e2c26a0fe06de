"""A Dask cluster, as an executor."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import contextmanager, suppress
from typing import Any

from daexact.errors import InvalidInput, quoted

PATIENCE_SECONDS = 10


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
        return _Remote(self._client, self._client.submit(function, *args, pure=False, **kwargs))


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
        except (KilledWorker, CancelledError, ClosedClientError, OSError, ImportError) as error:
            raise InvalidInput(
                f"{place} did not finish the search ({type(error).__name__}: {error}). "
                "It and its workers must stay up, and have this version of daexact."
            ) from None
