"""The `recheck` command."""

import click

from daexact._recheck import recheck
from daexact.cli.common import claim_text, finish, json_option, set_option


@click.command("recheck")
@click.argument("file")
@click.argument("claim", required=False)
@set_option
@json_option
def command(file: str, claim: str | None, constants: dict[str, str], as_json: bool) -> None:
    """Recheck a saved proof in rationals, with no solver.

    With CLAIM or --set, it must be the proof of that claim, at those values.
    """
    result = recheck(file, None if claim is None else claim_text(claim), constants=constants)
    finish(result, as_json, result.verdict.exit_status)
