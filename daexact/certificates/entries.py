"""Reading the entries of a certificate's file, which is not trusted."""

import re
from fractions import Fraction
from typing import Any, TypeVar

from daexact._exact.rationals import to_fraction
from daexact.errors import InvalidInput, quoted

_JSON_NAMES = {dict: "an object", list: "a list", str: "text", int: "a whole number"}
_PLAIN_NUMBER = re.compile(r"-?[0-9]+(/[0-9]+)?")
T = TypeVar("T")


def number(value: object, name: str) -> Fraction:
    # With exponents, a small file could spell more digits than memory holds.
    if not _PLAIN_NUMBER.fullmatch(typed(value, str, name)):
        raise InvalidInput(f"{name} is {quoted(value)}; write it in full, as in 3 or -1/2.")
    return to_fraction(value, name)


def entry(table: dict[str, Any], key: str, kind: type[T]) -> T:
    if key not in table:
        raise InvalidInput(f"{key} is missing.")
    return typed(table[key], kind, key)


def typed(value: object, kind: type[T], name: str) -> T:
    if type(value) is not kind:
        raise InvalidInput(f"{name} has {quoted(value)} where {_JSON_NAMES[kind]} belongs.")
    return value
