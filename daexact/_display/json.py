"""Turning exact values into what JSON can hold."""

import math
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from daexact._exact.rationals import fraction_text
from daexact._exact.reals import Enclosure
from daexact._exact.vectors import Rationals
from daexact._model.case import Case
from daexact.classes import Hypothesis

_MOST_COUNT_BITS = 14_000  # Python neither writes nor reads a JSON integer much longer.


def jsonable(value: object) -> Any:
    """Write a rational as a string and an irrational as {low, high}; counts stay integers."""
    match value:
        case int() if value.bit_length() > _MOST_COUNT_BITS:
            return fraction_text(value)
        case None | str() | int():
            return value
        case Fraction():
            return fraction_text(value)
        case float() if math.isinf(value):
            return str(value)
        case Enclosure():
            return {"low": fraction_text(value.low), "high": fraction_text(value.high)}
        case Hypothesis():
            parts = {"rule": str(value), **value.parameters, "predictions": value.values}
            return jsonable(parts)
        case Rationals() if value.is_binary:
            return ["1" if top else "0" for top in value.numerators.tolist()]
        case Case():
            return value.to_table()
        case Mapping():
            return {str(key): jsonable(entry) for key, entry in value.items()}
        case _ if hasattr(value, "fields"):
            return jsonable(value.fields())
        case Iterable():
            return [jsonable(entry) for entry in value]
    raise TypeError(f"{type(value).__name__} has no exact JSON form")
