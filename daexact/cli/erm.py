"""The `erm` command."""

from typing import Any

import click

from daexact._model.case_reader import load
from daexact.cli.common import comma_list, draw, finish, force_option, json_option, plot_option
from daexact.errors import located
from daexact.sampling import erm

sizes_option = click.option(
    "--n", metavar="N0,N1,…", required=True, callback=comma_list, help="Sample sizes, by domain."
)
ties_option = click.option(
    "--ties",
    type=click.Choice(["first", "best", "worst"], case_sensitive=False),
    help="Give one rule for ties; first is the lowest threshold or row. By default best and worst.",
)


@click.command("erm")
@click.argument("path", metavar="CASE")
@sizes_option
@click.option(
    "--alpha",
    metavar="A0[,A1,…]",
    required=True,
    callback=comma_list,
    help="Weights, by domain. With one source, the target's alone will do.",
)
@ties_option
@plot_option
@force_option
@json_option
def command(path: str, plot: str | None, force: bool, as_json: bool, **options: Any) -> None:
    """Compute the exact law of the target risk of weighted ERM."""
    case = load(path)
    with located(path):
        result = erm(case, **options)
    draw(result, plot, force)
    finish(result, as_json)
