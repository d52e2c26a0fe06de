"""Searching every instance of a finite scope."""

from daexact._search.result import Search, SearchInterrupted
from daexact._search.searching import search

__all__ = ["Search", "SearchInterrupted", "search"]
