"""The `measure` command."""

import click

from daexact._model.case_reader import load
from daexact._quantities.measurement import measure
from daexact.cli.common import comma_list, draw, finish, force_option, json_option, plot_option
from daexact.errors import located


@click.command("measure")
@click.argument("path", metavar="CASE")
@click.option(
    "--alpha",
    metavar="A0,A1,…",
    callback=comma_list,
    help="Add the combined divergence and joint risk for these weights.",
)
@plot_option
@force_option
@json_option
def command(
    path: str, alpha: list[str] | None, plot: str | None, force: bool, as_json: bool
) -> None:
    """Compute a case's divergences and least risks, each with its witness."""
    case = load(path)
    with located(path):
        result = measure(case, alpha=alpha)
    draw(result, plot, force)
    finish(result, as_json)
