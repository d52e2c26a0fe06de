"""The `transfer` command."""

from typing import Any

import click

from daexact._model.case_reader import load
from daexact._quantities.exponents import transfer
from daexact.cli.common import draw, finish, force_option, json_option, plot_option
from daexact.errors import located


@click.command("transfer")
@click.argument("path", metavar="CASE")
@click.option("--rho", metavar="R", help="Find the best constant for this exponent.")
@click.option("--gamma", metavar="G", help="The same as --signal --rho G.")
@click.option("--constant", metavar="C", help="Find the least exponent for this constant.")
@click.option("--signal", is_flag=True, help="Use the relative signal exponent γ.")
@click.option(
    "--source", metavar="K", default=1, show_default=True, help="The source to transfer from."
)
@plot_option
@force_option
@json_option
def command(path: str, plot: str | None, force: bool, as_json: bool, **options: Any) -> None:
    """Find the best constant or exponent in E0(h)**rho <= C*E1(h)."""
    case = load(path)
    with located(path):
        result = transfer(case, **options)
    draw(result, plot, force)
    finish(result, as_json)
