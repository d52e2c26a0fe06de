"""Values for a claim's named constants, one each or a grid of them."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import product
from math import prod
from typing import TypeAlias

from daexact import limits
from daexact._claims.tree import Claim, Node, Number, Parameter, rewrite
from daexact._exact.rationals import to_fraction
from daexact.errors import InvalidInput, quoted

Setting: TypeAlias = Mapping[str, Fraction]


def settings(constants: Mapping[str, object] | None) -> list[Setting]:
    """Return every combination. A constant is a number, a list, or "start:stop:step"."""
    grids = {name: _values(name, given) for name, given in (constants or {}).items()}
    limits.PARAMETER_SETTINGS.enforce(prod(map(len, grids.values())), "The claim")
    return [dict(zip(grids, values, strict=True)) for values in product(*grids.values())]


def with_setting(claim: Claim, setting: Setting) -> Claim:
    """Put values in the place of named constants."""

    def change(node: Node) -> Node:
        is_set = isinstance(node, Parameter) and node.name in setting
        return Number(setting[node.name]) if is_set else node  # type: ignore[attr-defined]

    return rewrite(claim, change) if setting else claim


def _values(name: str, given: object) -> list[Fraction]:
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
    return values
