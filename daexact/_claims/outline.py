"""Gathering what results and scopes need to know about a claim."""

from functools import partial

from daexact._claims import tree
from daexact._claims.printing import formulas
from daexact._verdicts.outline import Outline


def outline(claim: tree.Claim) -> Outline:
    return Outline(
        text=claim.text,
        free=tuple(variable.name for variable in claim.free),
        has_picks=bool(claim.picks),
        has_premises=any(isinstance(step, tree.Assume) for step in claim.statements),
        is_sampled=claim.is_sampled,
        sources=claim.domain_count - 1,
        builtins=frozenset(n.name for n in tree.walk(claim) if isinstance(n, tree.Divergence)),
        formulas=partial(formulas, claim),
    )
