"""The `transfer` command."""

from typing import Any

import click

from daexact._display.result import Result
from daexact._model.case import Case
from daexact._quantities.exponents import transfer
from daexact.cli.common import on_case


@click.command("transfer")
@click.option("--rho", metavar="R", help="Find the best constant for this exponent.")
@click.option("--gamma", metavar="G", help="The same as --signal --rho G.")
@click.option("--constant", metavar="C", help="Find the least exponent for this constant.")
@click.option("--signal", is_flag=True, help="Use the relative signal exponent γ.")
@click.option(
    "--source", metavar="K", default=1, show_default=True, help="The source to transfer from."
)
@on_case(plots=True)
def command(case: Case, **options: Any) -> Result:
    """Find the best constant or exponent in E0(h)**rho <= C*E1(h)."""
    return transfer(case, **options)
