"""Reading and writing single rational numbers, of any length."""

import numbers
import re
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from typing import Any, SupportsFloat, TypeAlias

import numpy as np

from daexact import limits
from daexact.errors import InvalidInput, quoted

NumberLike: TypeAlias = SupportsFloat | str

_DECIMAL = r"[-+]?(?:\d[\d_]*\.?[\d_]*|\.\d[\d_]*)(?:[eE][-+]?\d+)?"
_RATIO = re.compile(rf"({_DECIMAL})(?:\s*/\s*({_DECIMAL}))?".replace("]*", "]*+"), re.ASCII)


def to_fraction(value: object, name: str = "value") -> Fraction:
    """Return the exact rational that `value` stands for; a float is the decimal it prints as.

    >>> to_fraction(0.1), to_fraction("1/3"), to_fraction("1e-3")
    (Fraction(1, 10), Fraction(1, 3), Fraction(1, 1000))
    """
    if isinstance(value, str):
        return _parse(value, name)
    if isinstance(value, float | np.floating):
        value = Decimal(float_text(value))
    if isinstance(value, Decimal):
        return Fraction(checked_decimal(value, name))
    if isinstance(value, numbers.Rational) and not isinstance(value, bool):
        # int() matters: a Fraction of NumPy integers overflows silently.
        return Fraction(int(value.numerator), int(value.denominator))
    raise InvalidInput(f"{name} is {quoted(value)}, which is not a rational number.")


def float_text(value: float | np.floating[Any]) -> str:
    """Write the shortest decimal that gives this float back, whatever NumPy's print options are."""
    if isinstance(value, float):
        return float.__repr__(value)
    text = np.format_float_scientific(value, unique=True)
    # Python prints a narrow float's few digits unchanged, and with no needless exponent.
    return repr(float(text)) if value.itemsize < 8 else text


def to_count(value: object, name: str, *, least: int = 0) -> int:
    """Return `value` as a whole number of at least `least`."""
    number = to_fraction(value, name)
    if number.denominator != 1 or number < least:
        raise InvalidInput(
            f"{name} is {quoted(value)}; it must be a whole number, {least} or more."
        )
    return number.numerator


def checked_decimal(value: Decimal, name: str) -> Decimal:
    """Refuse a decimal that is not finite, or whose exponent would fill the memory."""
    if not value.is_finite():
        raise InvalidInput(f"{name} is {value}, which is not a finite number.")
    _, digits, exponent = value.as_tuple()
    limits.NUMBER_DIGITS.enforce(len(digits), name)
    padding = max(int(exponent), -int(exponent) - len(digits))
    if padding > limits.DECIMAL_EXPONENT.most:
        limits.DECIMAL_EXPONENT.enforce(padding, f"{name} is {quoted(value)}, which")
    return value


def read_decimal(text: str, name: str = "a number") -> Decimal:
    """Read digits as a decimal, with no rounding."""
    try:
        return Decimal(text)
    except InvalidOperation:
        raise InvalidInput(f"{name} is {quoted(text)}, whose exponent is too large.") from None


def fraction_text(value: Fraction | int) -> str:
    """Write a rational in full, such as "1/3". Unlike str(), this has no limit on length."""
    numerator = format(Decimal(value.numerator), "f")
    return numerator if value.denominator == 1 else f"{numerator}/{Decimal(value.denominator):f}"


def decimal_text(value: Fraction) -> str | None:
    """Write a rational as a decimal, or return None if no finite decimal equals it."""
    denominator = value.denominator
    if pow(10, denominator.bit_length(), denominator):
        return None
    places = denominator.bit_length()
    sign, digits, _ = Decimal(value.numerator * 10**places // denominator).as_tuple()
    return format(Decimal((sign, digits, -places)), "f").rstrip("0").rstrip(".")


def _parse(text: str, name: str) -> Fraction:
    match = _RATIO.fullmatch(text.strip().replace("−", "-"))
    if match is None:
        raise InvalidInput(
            f'{name} is {quoted(text)}, which is not a number. Write it like 3, 0.25 or "1/3".'
        )
    top, bottom = (
        Fraction(checked_decimal(read_decimal(part, name), name)) for part in match.groups("1")
    )
    if bottom == 0:
        raise InvalidInput(f"{name} is {quoted(text)}, which divides by zero.")
    return top / bottom
