"""What a claim cannot tell apart: masses and labels that it never reads, and renamings.

Each shortcut rests on a trait that every primitive in the claim must declare.
"""

from collections.abc import Iterator, Sequence
from math import lcm
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from daexact._language import core
from daexact._language.claim import Claim
from daexact._language.core import Builtin, Const, Expr, Op
from daexact._language.primitives import PRIMITIVES, Trait
from daexact._search.space import SearchSpace
from daexact._search.states import DomainStates


def visible_states(claim: Claim, space: SearchSpace) -> tuple[DomainStates, ...]:
    """Return each domain's states, as far as the claim can tell them apart."""
    every = range(space.domains)
    weighed, labelled, labelled_everywhere = set[int](), set[int](), set[int]()
    # These read the labels only to find their range, or under a real-valued loss.
    fixed = {"admitted"} if space.first.label_set.is_real else {"admitted", "Y"}
    for part, is_weighted in _primitives(claim):
        traits, read = PRIMITIVES[part.name].traits, every
        match part:
            case Op("mass" | "labeling", (Const(k), *_)) if k in every:
                read = range(int(k), int(k) + 1)
        if Trait.IGNORES_MASSES not in traits:
            weighed.update(read)
        if Trait.IGNORES_LABELINGS not in traits and part.name not in fixed:
            labelled.update(read)
            labelled_everywhere.update(() if is_weighted else read)
    return tuple(
        DomainStates(
            space.points,
            space.denominator * (k in weighed),
            *(len(space.labels) if k in seen else 1 for seen in (labelled, labelled_everywhere)),
        )
        for k in every
    )


def _primitives(claim: Claim) -> Iterator[tuple[Op, bool]]:
    """Yield each primitive, and whether it is a label that is multiplied by its own mass."""
    seen, pending = set(), list(claim.expressions)
    while pending:
        if (part := pending.pop()) in seen:
            continue
        seen.add(part)
        if isinstance(part, Op):
            yield part, False
        if not (isinstance(part, Op) and part.name == "*"):
            pending += part.parts
            continue
        for factor in part.args:
            match factor:
                case Op("apart", (_, _, x)) | Op("at" | "chance", (_, x, *_)):
                    yield factor, False
                    for each in factor.args:
                        if isinstance(each, Op) and _is_weighted(each, x, part.args):
                            yield each, True
                        else:
                            pending.append(each)
                case _:
                    pending.append(factor)


def _is_weighted(function: Op, x: Expr, factors: Sequence[Expr]) -> bool:
    return function.name == "labeling" and core.op("mass", *function.args, x) in factors


class Symmetry(NamedTuple):
    """Point x takes the place of point order[x], and then has its labels swapped if flips[x]."""

    order: list[int]
    flips: NDArray[np.bool_]


def symmetries(claim: Claim, space: SearchSpace) -> list[Symmetry]:
    """Return those among reversal, swaps of neighbours and swaps of labels that are symmetries."""

    def allows(trait: Trait) -> bool:
        return all(core.has_trait(part, trait) for part in claim.expressions)

    points = list(range(space.points))
    orders, flips = [points], [np.zeros(len(points), dtype=np.bool_)]
    if allows(Trait.IGNORES_POINT_NAMES):
        orders += [points[::-1], *([*points[:x], x + 1, x, *points[x + 2 :]] for x in points[:-1])]
    flips_each = space.is_binary and allows(Trait.IGNORES_LABEL_NAMES)
    if flips_each or (space.is_binary and _allows_swapping_all(claim)):
        flips.append(~flips[0])
    candidates = [Symmetry(order, flip) for order in orders for flip in flips][1:]
    if flips_each:
        candidates += [Symmetry(points, flip) for flip in np.eye(len(points), dtype=np.bool_)]
    members = [member.values for member in space.first.family.members()]
    scale = lcm(*(values.denominator for values in members))
    rows = np.array([values.over(scale) for values in members])
    known = set(map(tuple, rows.tolist()))
    return [
        symmetry
        for symmetry in candidates
        if all(tuple((row[symmetry.order] ^ symmetry.flips).tolist()) in known for row in rows)
    ]


def _allows_swapping_all(claim: Claim) -> bool:
    """Between two domains, dh is the same for a set of points as for its complement."""
    return all(
        None not in map(core.domain_of, part.args)
        if isinstance(part, Builtin) and part.name == "dh"
        else not isinstance(part, Op) or Trait.IGNORES_LABEL_NAMES in PRIMITIVES[part.name].traits
        for part in core.walk(*claim.expressions, opaque=["dh"])
    )


def unrepeated(
    states: DomainStates, columns: NDArray[Any], known: Sequence[Symmetry]
) -> NDArray[np.intp]:
    """Return the columns that no symmetry maps to an earlier state. The first of a kind stays."""
    kept = np.arange(columns.shape[1])
    for order, flips in known:
        masses, labels = np.split(columns[:, kept], 2)
        moved = masses[order]
        relabelled = (labels[order] ^ flips[:, None]) * states.is_labelled(moved)
        lead = np.zeros(len(kept), dtype=columns.dtype)
        for gap in (*(moved - masses), *(labels - relabelled)):
            lead = np.where(lead == 0, gap, lead)
        kept = kept[lead <= 0]
    return kept
