"""A repr that Python's limit on the digits of an integer does not stop."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from fractions import Fraction
from typing import Any

from daexact._exact.rationals import fraction_text


class ExactRepr:
    """Gives each dataclass below it the usual repr, for numbers of any length."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        # `dataclass` writes a repr of its own unless the class itself has one.
        if "__repr__" not in vars(cls) and cls.__repr__ in (object.__repr__, _fields_repr):
            cls.__repr__ = _fields_repr  # type: ignore[method-assign]


def _fields_repr(value: Any) -> str:
    if not is_dataclass(value):
        return object.__repr__(value)
    return call_repr(value, {f.name: getattr(value, f.name) for f in fields(value) if f.repr})


def call_repr(value: object, parts: Mapping[str, object]) -> str:
    """Write a value as a call of its class with these keywords."""
    listed = ", ".join(f"{name}={exact_repr(part)}" for name, part in parts.items())
    return f"{type(value).__qualname__}({listed})"


def exact_repr(value: Any) -> str:
    """Return what `repr` would, were there no limit on digits."""
    try:
        return repr(value)
    except ValueError:
        match value:
            case int():
                return fraction_text(value)
            case Fraction():
                return f"Fraction({exact_repr(value.numerator)}, {exact_repr(value.denominator)})"
            case Mapping():
                pairs = (": ".join(map(exact_repr, pair)) for pair in value.items())
                return f"{{{', '.join(pairs)}}}"
            case tuple() if hasattr(value, "_asdict"):
                return call_repr(value, value._asdict())
            case tuple():
                return f"({', '.join(map(exact_repr, value))}{',' * (len(value) == 1)})"
            case list():
                return f"[{', '.join(map(exact_repr, value))}]"
        return _fields_repr(value)
