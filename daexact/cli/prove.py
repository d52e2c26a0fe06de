"""The `prove` command."""

import os
from typing import Any

import click

from daexact._storage import require_writable
from daexact.cli.common import claim_text, finish, force_option, json_option, save_found, set_option
from daexact.errors import InvalidInput
from daexact.prover.prove import DEFAULT_TIMEOUT, prove


@click.command("prove")
@click.argument("claim")
@set_option
@click.option("--least", metavar="NAME", help="Find the least value of this constant.")
@click.option("--beta", metavar="B", help="Prove it for every symmetric B-triangle loss.")
@click.option(
    "--timeout",
    metavar="SECONDS",
    default=str(DEFAULT_TIMEOUT),
    show_default=True,
    help="Answer `unknown` after this long.",
)
@click.option("--save", metavar="CASE", help="Write the counterexample as a case file.")
@click.option("--certificate", metavar="FILE", help="Write the proof, for `daexact recheck`.")
@click.option("--latex", "as_latex", is_flag=True, help="Write the result as LaTeX.")
@force_option
@json_option
def command(
    claim: str,
    save: str | None,
    certificate: str | None,
    force: bool,
    as_json: bool,
    as_latex: bool,
    **options: Any,
) -> None:
    """Prove a claim for every finite class and distribution, or refute it.

    CLAIM is the claim's text, or a file that holds it.
    """
    paths = [path for path in (save, certificate) if path is not None]
    for output in paths:
        require_writable(output, overwrite=force)
    if len(set(map(os.path.realpath, paths))) < len(paths):
        raise InvalidInput("--save and --certificate name one file. Give each its own.")
    if as_json and as_latex:
        raise InvalidInput("--json and --latex are both given; keep one of them.")
    result = prove(claim_text(claim), **options)
    save_found(result.counterexample or result.undefined, "case", save, force)
    save_found(result.certificate, "proof", certificate, force)
    if as_latex:
        click.echo(result.to_latex())
        raise click.exceptions.Exit(result.verdict.exit_status)
    finish(result, as_json, result.verdict.exit_status)
