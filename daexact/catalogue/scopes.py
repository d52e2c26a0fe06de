"""Saying what a piece of evidence covered, and no more."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import TYPE_CHECKING

from daexact._claims.parser import parse
from daexact._display.cases import counted
from daexact._verdicts.verdict import Verdict
from daexact.catalogue.entries import Evidence, Given

if TYPE_CHECKING:
    from daexact.catalogue.results import Statement, Trial


def statement_scope(statement: Statement) -> str:
    """Join the scopes of the evidence that decides a statement."""
    entry, printed = statement.entry, statement.in_role("printed")
    if not printed:
        return entry.informal.rstrip(".")
    if statement.verdict == Verdict.REFUTED:
        return "; ".join(dict.fromkeys(e.scope for e in printed if e.verdict == Verdict.REFUTED))
    is_sampled = entry.kind == "high-probability"
    is_all_proved = all(each.verdict == Verdict.PROVED for each in printed)
    opening = "population core proved " if is_sampled else "" if is_all_proved else "partly proved "
    parts = [
        f"that of {each.evidence.lender}"
        if each.evidence.lender
        else (opening if each.verdict == Verdict.PROVED else "") + each.scope
        for each in printed
    ]
    parts += ["not proved for other cases or sample sizes"] if is_sampled else []
    parts += [f"read under the correction of {id}" for id in entry.read_under]
    return "; ".join(dict.fromkeys(parts))


def scope_of(evidence: Evidence, trials: Sequence[Trial]) -> str:
    """Describe the cases, the given values and the kind of computation."""
    own = [str(getattr(trial.result, "scope", "")) for trial in trials]
    values = given_text(evidence.given)
    if evidence.method == "prove" and all(trial.verdict == Verdict.PROVED for trial in trials):
        return _proved(evidence)
    if evidence.method in ("prove", "search"):
        return "; ".join(dict.fromkeys(own))
    place = f"on {' and '.join(evidence.on)}{values}"
    if unmet := sum(trial.verdict == Verdict.INAPPLICABLE for trial in trials):
        place += f", less {unmet} outside the premises"
    if evidence.method == "run":
        return f"{own[0]} {place}" if evidence.on else own[0] + values
    law = f"exact law {place}, at δ = {evidence.delta or 0} under the worst ties"
    if evidence.least is not None:
        family = "" if evidence.growth is None else "a growing family, by its "
        return f"{family}{law}: {_constant_text(evidence, {trial.verdict for trial in trials})}"
    if "failure_probability" in trials[0].numbers:
        return law
    minimax = [d for trial in trials for d in trial.details if hasattr(d, "for_all_sizes")]
    if not minimax:
        return place
    proper = " that answers from H" if any(given.get("proper") for given in evidence.given) else ""
    sizes = " and all sample sizes" if all(each.for_all_sizes for each in minimax) else ""
    return f"{place}, for every learner{proper}{sizes}"


def _constant_text(evidence: Evidence, verdicts: set[Verdict]) -> str:
    least = f"the least {evidence.least}"
    if evidence.growth is not None:
        members = "each" if verdicts == {Verdict.REFUTED} else "not all"
        return f"{least} is at least ({evidence.growth})·√n on {members} of these members"
    if Verdict.REFUTED in verdicts:
        return f"no {evidence.least} works"
    return f"{least} is {'' if verdicts == {Verdict.HOLDS} else 'not '}at most {evidence.at_most}"


def _proved(evidence: Evidence) -> str:
    first, rows = evidence.given[0], list(evidence.given)
    loss = "every β-triangle loss" if "beta" in first else "zero-one loss"
    if all(given.get("beta") == 1 for given in rows):
        loss = "every metric loss"
        rows = [{name: given[name] for name in given if name != "beta"} for given in rows]
    count = parse(evidence.subject, evidence.constants(first)).domain_count
    domains = f" on {counted(count, 'domain')}" if count > 2 else ""
    return f"for every finite class and distribution{domains}, under {loss}{given_text(rows)}"


def given_text(combinations: Sequence[Given]) -> str:
    """List the values by name where every combination is taken, and else one by one."""
    rows = [
        {name.replace("_", " "): value_text(v) for name, v in given.items() if name != "value"}
        for given in combinations
    ]
    columns = {name: list(dict.fromkeys(row[name] for row in rows)) for name in rows[0]}
    if not columns:
        return ""
    if prod(map(len, columns.values())) > len(rows):
        listed = ", ".join(f"({', '.join(row.values())})" for row in rows)
        return f" with ({', '.join(columns)}) in {{{listed}}}"
    parts = (
        f"{name} = {values[0]}" if len(values) == 1 else f"{name} in {{{', '.join(values)}}}"
        for name, values in columns.items()
    )
    return f" with {', '.join(parts)}"


def value_text(value: object) -> str:
    text = ("yes" if value else "no") if isinstance(value, bool) else str(value)
    return f"({text.replace(',', ', ')})" if "," in text else text
