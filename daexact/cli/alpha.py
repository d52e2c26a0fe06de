"""The `alpha` command."""

from typing import Any

import click

from daexact._model.case_reader import load
from daexact.cli.common import draw, finish, force_option, json_option, plot_option
from daexact.cli.erm import sizes_option, ties_option
from daexact.errors import InvalidInput, located
from daexact.sampling import choose_alpha, progressive


@click.command("alpha")
@click.argument("path", metavar="CASE")
@sizes_option
@ties_option
@click.option("--constant", metavar="C", help="The bound's constant; by default 1.")
@click.option("--threshold", metavar="C′", help="The two-choice rule's constant; by default 1.")
@click.option("--progressive", "by_source", is_flag=True, help="Pool the sources one by one.")
@plot_option
@force_option
@json_option
def command(
    path: str, by_source: bool, plot: str | None, force: bool, as_json: bool, **options: Any
) -> None:
    """Find the best weight for the target, beside what the lecture's rules pick."""
    given = {name: value for name, value in options.items() if value is not None}
    if by_source and "threshold" in given:
        raise InvalidInput("--threshold is for the two-choice rule, which --progressive lacks.")
    case = load(path)
    with located(path):
        result = progressive(case, **given) if by_source else choose_alpha(case, **given)
    draw(result, plot, force)
    finish(result, as_json)
