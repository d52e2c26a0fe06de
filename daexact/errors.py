"""The exceptions that daexact raises."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class InvalidInput(ValueError):
    """Something the user gave cannot be used. The message says what, and the way out."""


class TooLarge(InvalidInput):
    """The request is past a stated limit, and the message gives its size."""


class Undefined(InvalidInput):
    """A value does not exist: a zero divisor, an empty filter, a label that is absent."""


class Undecided(Undefined):
    """Neither enclosures nor a normal form settle a comparison of irrationals."""


@contextmanager
def located(place: object, joint: str = ": ") -> Iterator[None]:
    """Put `place`, such as a file's name, before the message of any bad input raised inside."""
    try:
        yield
    except InvalidInput as error:
        raise type(error)(f"{place}{joint}{error}") from None


def quoted(value: object) -> str:
    """Show a user's value in a message, cut to a readable length."""
    try:
        text = repr(value) if isinstance(value, str) else str(value)
    except (ValueError, RecursionError):  # str() refuses very long integers and deep nesting.
        return "a value too long to show"
    return text if len(text) <= 80 else f"{text[:60]}…{text[-12:]}"


def suggestion(word: str, choices: Iterable[str]) -> str:
    """Return a sentence that names the choice nearest to a mistyped word, or lists them all."""
    from difflib import get_close_matches

    names = list(choices)
    close = get_close_matches(word.lower(), names, n=1)
    return f"Did you mean {close[0]!r}?" if close else f"Choose from: {', '.join(names)}."
