"""Checking the keys of a table that a user wrote."""

from collections.abc import Mapping, Sequence
from typing import Any

from daexact.errors import InvalidInput, quoted, suggestion


def checked_table(
    value: object, name: str, *, required: Sequence[str] = (), optional: Sequence[str] = ()
) -> dict[str, Any]:
    """Return a table with its keys in lower case, and refuse unknown or missing ones."""
    if not isinstance(value, Mapping):
        raise InvalidInput(f"{name} is {quoted(value)}; it must be a table of keys.")
    prefix = f"{name}." if name else ""
    table: dict[str, Any] = {}
    for written, entry in value.items():
        key = str(written).lower()
        if key not in (*required, *optional):
            raise InvalidInput(
                f"{prefix}{written} is not a known key (its value is {quoted(entry)}). "
                f"{suggestion(key, (*required, *optional))}"
            )
        if key in table:
            raise InvalidInput(f"{prefix}{key} is given twice.")
        table[key] = entry
    for key in required:
        if key not in table:
            raise InvalidInput(f"{prefix}{key} is missing.")
    return table
