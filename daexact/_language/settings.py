"""Values for a claim's constants and declared names: one each, or a grid of them."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any

import numpy as np

from daexact import limits
from daexact._exact.rationals import fraction_text, to_fraction
from daexact._exact.vectors import Rationals
from daexact._language import core
from daexact._language.claim import Claim, Setting, parse
from daexact._model.case import Case, StoredClaim
from daexact._verdicts.verdict import Verdict
from daexact.errors import InvalidInput, quoted


def read_claim(
    text: str, constants: Mapping[str, object] | None = None, sought: Collection[str] = ()
) -> tuple[Claim, list[Setting]]:
    """Parse a claim, and list each combination of its constants' values once.

    A constant is a number, a list of them or "start:stop:step". Weights and functions take a list,
    or "1/4,3/4". The `sought` constants get no value.
    """
    if not isinstance(constants, Mapping | None):
        raise InvalidInput(f"constants is {quoted(constants)}; give a dictionary, by name.")
    claim = parse(text, [*(constants or {}), *sought])
    grids: dict[str, Sequence[Fraction | Rationals]] = {
        name: _vector(name, given) if claim.unknowns.get(name) else numbers_in(name, given)
        for name, given in (constants or {}).items()
    }
    limits.PARAMETER_SETTINGS.enforce(prod(map(len, grids.values())), "The claim")
    return claim, [dict(zip(grids, values, strict=True)) for values in product(*grids.values())]


def _vector(name: str, given: object) -> list[Fraction | Rationals]:
    return [
        Rationals.of(given.strip("[]() ").split(",") if isinstance(given, str) else given, name)
    ]


def numbers_in(name: str, given: object) -> list[Fraction]:
    """Read a number, a list of them, or a grid "start:stop:step"."""
    if isinstance(given, str) and ":" in given:
        ends = [to_fraction(part, name) for part in given.split(":")]
        if len(ends) != 3 or ends[2] <= 0 or ends[0] > ends[1]:
            raise InvalidInput(
                f"{name} is {quoted(given)}; a grid is start:stop:step, rising, as in 0:1:1/10."
            )
        start, stop, step = ends
        count = (stop - start) // step + 1
        limits.PARAMETER_SETTINGS.enforce(count, f"{name}={given}")
        return [start + index * step for index in range(count)]
    listed = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not (values := [to_fraction(value, name) for value in listed]):
        raise InvalidInput(f"{name} is given no value.")
    return list(dict.fromkeys(values))


def completed(claim: Claim, setting: Setting, case: Case) -> Setting:
    """Add the case's values for the declared names that have none, and name any still missing."""
    wanted = [name for name in claim.unknowns if name not in (*setting, *claim.constants)]
    if missing := [name for name in wanted if name not in case.values]:
        raise InvalidInput(
            f"The claim declares {', '.join(missing)}, and a check needs a value for each. Give "
            f"--set {missing[0]}=VALUE, or put it under [values] in the case. `prove` needs none."
        )
    return {**setting, **{name: case.values[name] for name in wanted}}


def settled(claim: Claim, setting: Setting, case: Case) -> Claim:
    """Put values into a claim, once each has the shape that it needs on this case."""
    values = dict(setting)
    for name, over in claim.unknowns.items():
        if name not in setting:
            continue
        if isinstance(value := setting[name], Rationals) != (over is not None):
            raise InvalidInput(f"{name} needs {'one number' if over is None else 'a list'}.")
        if isinstance(value, Rationals):
            values[name] = _for_each(name, value, over, case)
    return claim.at(values)


def _for_each(name: str, value: Rationals, over: object, case: Case) -> Rationals:
    rows = case.hypotheses.options().get("rows") if over is core.H else None
    counts: dict[object, tuple[int, str]] = {
        core.X: (len(case.points), "point"),
        core.H: (len(rows), "row of the table") if rows else (case.family.size(), "member of H"),
        core.DOMAINS: (len(case.domains), "domain, the target first"),
        core.SOURCES: (len(case.sources), "source"),
    }
    if len(value) != counts[over][0]:
        count, noun = counts[over]
        raise InvalidInput(
            f"{name} has {len(value)} entries, not {limits.rough(count)}: one for each {noun}."
        )
    if not rows or len(rows) == case.family.size():
        return value
    places: dict[Rationals, int] = {}  # Equal rows are one member, which takes all their weight.
    groups = [places.setdefault(Rationals.of(row), len(places)) for row in rows]
    is_negative = value.numerators.min() < 0
    return (-abs(value) if is_negative else value).summed_by(np.array(groups), len(places))


def holding(case: Case, claim: Claim, setting: Setting, verdict: Verdict) -> Case:
    """Return a case that stores a claim, its values and its verdict, for `check` to read."""
    values = {name: value for name, value in setting.items() if name in claim.unknowns}
    text = with_definitions(claim.text, {n: v for n, v in setting.items() if n not in values})
    return case.replace(claims=[StoredClaim(text, verdict.value)], values=values)


def with_definitions(text: str, constants: Mapping[str, Any]) -> str:
    """Return a claim's text with its constants defined, so that it can be stored or shown alone."""
    return "".join(f"{name} = {fraction_text(value)}; " for name, value in constants.items()) + text
