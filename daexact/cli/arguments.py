"""Sorting a command's words into options and arguments, where click would lose or misread some."""

import re
from collections.abc import Sequence

import click

_OPTION_LIKE = re.compile(r"--?[\w-]+(=(?!=).*)?", re.DOTALL)


def options_first(command: click.Command, ctx: click.Context, words: Sequence[str]) -> list[str]:
    """Return the options, then `--`, then the arguments, so that a claim may start with a minus.

    An option that takes one value is refused if it comes twice, since click keeps only the last.
    """
    known = {
        name: option
        for option in command.get_params(ctx)
        if isinstance(option, click.Option)
        for name in (*option.opts, *option.secondary_opts)
    }
    options: list[str] = []
    arguments: list[str] = []
    seen: dict[click.Option, str] = {}
    rest = iter(words)
    for word in rest:
        name, has_value, _ = word.partition("=")
        if word == "--":
            arguments += rest
        elif (option := known.get(name)) is None:  # A mistyped option is left for click to name.
            (options if _OPTION_LIKE.fullmatch(word) else arguments).append(word)
        elif option in seen and not option.multiple:
            given = f"{name} is given twice"
            if seen[option] != name:
                given = f"{seen[option]} and {name} are both given"
            raise click.UsageError(f"{given}; keep one of them.", ctx)
        else:
            seen[option] = name
            options.append(word)
            if not (option.is_flag or has_value):
                if (value := next(rest, None)) is None or value.partition("=")[0] in known:
                    raise click.UsageError(f"{name} needs a value.", ctx)
                options.append(value)
    return [*options, "--", *arguments]
