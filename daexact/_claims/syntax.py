"""From a claim's text to Python's syntax tree, with hints for likely slips. Nothing is run."""

import ast
import re
import threading
import warnings

from daexact import limits
from daexact.errors import InvalidInput, quoted

_TYPESET = str.maketrans(
    {"≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "×": "*", "·": "*", "\xa0": " "}
)
_SLIPS = {
    r"\^": "Write a power with **, as in x**2.",
    r"λ|\blambda\b": "Write the joint risk as lambda_star.",
    r"\|": "Write an absolute value as abs(…), and alternatives with `or`.",
    r"&": "Join conditions with `and`.",
    r"=<|=>": "Write comparisons as <= and >=, and a premise as assume(…).",
    r"[\"'′]": "Quotes and primes have no meaning in a claim; name a second hypothesis g or h2.",
}
_LONG_INTEGER = re.compile(r"(?<![\w.])[0-9][0-9_]{600,}+(?![\w.])")
_warnings_lock = threading.Lock()


def python_statements(text: str) -> tuple[list[ast.stmt], list[bytes]]:
    """Return a claim's statements, and the lines that their positions refer to."""
    limits.CLAIM_CHARACTERS.enforce(len(text), "The claim")
    lines = [line.partition("#")[0].strip() for line in text.translate(_TYPESET).splitlines()]
    # Python refuses a long integer but not a long decimal, and a number is read from its text.
    source = _LONG_INTEGER.sub(r"\g<0>.", "\n".join(lines))
    for pattern, hint in _SLIPS.items():
        if slip := re.search(pattern, source):
            raise InvalidInput(f"The claim {quoted(source)} has {slip.group()!r}. {hint}")
    try:
        # Python warns of `1if`, which is harmless here; the warning filters are process-wide.
        with _warnings_lock, warnings.catch_warnings(action="ignore"):
            return ast.parse(source).body, source.encode().split(b"\n")
    except SyntaxError as error:
        raise InvalidInput(_syntax_message(error, source)) from None
    except (RecursionError, MemoryError):
        raise InvalidInput("The claim is nested too deeply, or has too long a chain.") from None
    except ValueError:
        raise InvalidInput("The claim has a character that is not text.") from None


def _syntax_message(error: SyntaxError, source: str) -> str:
    hint = ""
    if re.search(r"\b\d+\.?\d*\s*[A-DF-Za-df-z(]", re.sub(r"\b(and|or|for|if|in)\b", ",", source)):
        hint = " Write a product with *, as in 2*tv."
    place = f"line {error.lineno}, column {error.offset}"
    return f"The claim cannot be read at {place} of {quoted(source)}: {error.msg}.{hint}"
