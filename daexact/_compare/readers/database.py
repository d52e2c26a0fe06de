"""A private DuckDB database and scratch folder, whose queries show progress and hear Ctrl-C."""

from __future__ import annotations

import glob
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from numpy.typing import NDArray

from daexact._budget import progress
from daexact._jit import core_count

_POLL_SECONDS = 0.1
_CELLS_AT_ONCE = 200_000


class Database:
    """DuckDB sees only files that daexact named, so a user's path is never a glob or a URL."""

    def __init__(self, connection: Any, folder: Path) -> None:
        self._connection = connection
        self.folder = folder

    def path(self, name: str) -> str:
        """Return a scratch file's path as an SQL string."""
        return literal(glob.escape(str(self.folder / name)))

    def rows(self, query: str) -> list[tuple[Any, ...]]:
        """Return the rows of a query that is quick, such as one about a file's columns."""
        return list(self._connection.execute(query).fetchall())

    def arrays(self, query: str, doing: str) -> list[NDArray[Any]]:
        """Return a query's columns. One that holds NULL is a masked array."""
        connection = self._connection
        with progress(doing, None) as advance, ThreadPoolExecutor(1) as pool:
            answer = pool.submit(lambda: connection.execute(query).fetchnumpy())
            try:
                while not wait([answer], _POLL_SECONDS).done:
                    advance(1)
            finally:
                while not answer.done():
                    connection.interrupt()
                    wait([answer], _POLL_SECONDS)
        return list(answer.result().values())

    def batches(self, query: str, width: int, doing: str) -> Iterator[Sequence[tuple[Any, ...]]]:
        """Yield a query's rows, a few at a time."""
        cursor = self._connection.execute(query)
        with progress(doing, None) as advance:
            while rows := cursor.fetchmany(1 + _CELLS_AT_ONCE // width):
                yield rows
                advance(1)


@contextmanager
def database() -> Iterator[Database]:
    import duckdb

    with TemporaryDirectory(prefix="daexact-") as folder:
        settings: dict[str, Any] = {
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "python_enable_replacements": False,
            "preserve_insertion_order": True,
            "temp_directory": folder,
            "threads": core_count(),
        }
        with duckdb.connect(config=settings) as connection:
            connection.execute("SET enable_progress_bar = false")
            yield Database(connection, Path(folder))


def literal(text: str) -> str:
    """Write text as an SQL string. Bound parameters would make DuckDB import pandas."""
    return "'" + text.replace("'", "''") + "'"
