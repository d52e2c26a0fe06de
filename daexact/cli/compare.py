"""The `compare` command."""

import csv
import signal
import sys
from functools import partial
from typing import Any

import click

from daexact._compare import compare
from daexact.classes import CLASSES, class_named
from daexact.cli.common import draw, finish, force_option, json_option, plot_option


def _names(ctx: click.Context, option: click.Parameter, given: str | None) -> list[str] | None:
    """Split at commas, but for those inside double quotes, as in a file's header."""
    if given is None:
        return None
    return next(csv.reader([" ".join(given.splitlines())], skipinitialspace=True))


@click.command("compare")
@click.option("--target", metavar="FILE", required=True, help="The target sample: CSV or Parquet.")
@click.option("--source", metavar="FILE", required=True, help="The source sample.")
@click.option(
    "--columns", metavar="A,B", callback=_names, help="Names, or positions from 1. Default: all."
)
@click.option("--label", metavar="COL", help="The label's column. Adds risks and lambda_star.")
@click.option("--positive", metavar="RULE", help="Which labels are positive: '>=6', or a,b.")
@click.option(
    "--class",
    "class_name",
    metavar="NAME",
    default="stumps",
    help=f"One of {', '.join(CLASSES)}. Default: stumps. "
    "Under table, each column is a model's predictions.",
)
@click.option("--count", metavar="K", help="With --class intervals: unions of up to K.")
@click.option("--confidence", metavar="C", default="0.95", help="Of each interval. Default: 0.95.")
@click.option("--header/--no-header", default=None, help="Whether the first row holds names.")
@click.option("--separator", metavar="CHAR", help="What separates values, such as ';' or tab.")
@click.option("--decimal", metavar="MARK", help="'.' or ','. The other may then group thousands.")
@click.option("--encoding", metavar="NAME", help="The text encoding, such as windows-1252.")
@plot_option
@force_option
@json_option
def command(
    class_name: str,
    count: str | None,
    separator: str | None,
    plot: str | None,
    force: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Compute the exact divergences of two samples, and the rule that separates them."""
    if plot is not None:
        from daexact.report.figures import figure_format

        figure_format(plot, overwrite=force)
    # Left to its default, a job scheduler's SIGTERM would leave the copies of the files behind.
    before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    click.get_current_context().call_on_close(partial(signal.signal, signal.SIGTERM, before))
    result = compare(
        hypotheses=class_name if count is None else class_named(class_name, {"count": count}),
        separator="\t" if separator in ("tab", "\\t") else separator,
        **options,
    )
    draw(result, plot, force)
    finish(result, as_json)
