"""Searching every instance of a finite scope."""

from daexact._search.job import search, searched
from daexact._search.result import Search, SearchInterrupted

__all__ = ["Search", "SearchInterrupted", "search", "searched"]
