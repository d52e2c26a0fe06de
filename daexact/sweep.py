"""Where programs find the exception that an interrupted `search` raises."""

from daexact._search import SearchInterrupted

__all__ = ["SearchInterrupted"]
