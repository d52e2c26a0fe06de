"""Constraints that hold on every case, each built from its name.

Any text may name a function and any number a domain: one that the claim does not have can stand
for an arbitrary function or distribution, of which each fact is just as true.
"""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

from daexact._exact.constraints import Constraint, Rational
from daexact.certificates.formulas import Name, gathered, risk, total_variation
from daexact.certificates.goals import Encoding

PatternTable: TypeAlias = Sequence[str]
"""Some functions. Bit t of a pattern says whether function t + 1 differs from function 0."""


def fact(name: Name, encoding: Encoding, frames: Sequence[PatternTable]) -> Constraint | None:
    """Return the fact with this name, or None if there is none."""
    premises = dict(enumerate(encoding.premises))
    if not encoding.theory.allows(name[0]):
        return None
    match name:
        case ("nonnegative", "risk" | "tv" | "mass" | "surplus", *_):
            return _at_most([(name[1:], -1)], 0)
        case ("triangle", int(k), str(a), str(b), str(c)):
            beta = encoding.theory.triangle_factor
            detour = [(risk(k, a, b), -beta), (risk(k, b, c), -beta)]
            return _at_most([(risk(k, a, c), 1), *detour], 0)
        case ("premise", int(n), str(a), str(b)) if n in premises:
            terms = gathered((risk(k, a, b), c) for k, c in premises[n].terms.items())
            return premises[n]._replace(terms=terms)
        case ("premise total", int(n)) if n in premises:
            return Constraint({}, premises[n].relation, -sum(premises[n].terms.values()))
        case ("at most one", int(k), str(a), str(b)):
            return _at_most([(risk(k, a, b), 1)], 1)
        case ("perimeter", int(k), str(a), str(b), str(c)):
            return _at_most([(risk(k, a, b), 1), (risk(k, b, c), 1), (risk(k, a, c), 1)], 2)
        case ("constants", int(k)):
            return Constraint({risk(k, "0", "1"): 1}, "==", 1)
        case ("tv", int(i), int(j), str(a), str(b)):
            gap = [(risk(i, a, b), 1), (risk(j, a, b), -1)]
            return _at_most([*gap, (total_variation(i, j), -1)], 0)
        case ("tv at most one", int(i), int(j)):
            return _at_most([(total_variation(i, j), 1)], 1)
        case ("patterns", int(f), *rest) if 0 <= f < len(frames):
            return _pattern_fact(tuple(rest), f, frames[f], premises)
    return None


def patterns(frame: PatternTable) -> range:
    return range(1 << max(len(frame) - 1, 0))


def differs(pattern: int, position: int) -> int:
    """Say whether the function at this position of a frame differs from the frame's first."""
    return pattern << 1 >> position & 1


def _pattern_fact(
    name: Name, f: int, frame: PatternTable, premises: dict[int, Constraint]
) -> Constraint | None:
    """`mass` is a domain's mass on a pattern; `surplus` is how far one exceeds another, or 0."""
    match name:
        case ("total", int(k)):
            return Constraint({("mass", f, k, p): 1 for p in patterns(frame)}, "==", 1)
        case ("risk", int(k), str(a), str(b)) if a != b and a in frame and b in frame:
            s, t = frame.index(a), frame.index(b)
            apart = (p for p in patterns(frame) if differs(p, s) != differs(p, t))
            return Constraint({risk(k, a, b): -1, **{("mass", f, k, p): 1 for p in apart}}, "==", 0)
        case ("premise", int(n), int(p)) if n in premises:
            terms = {("mass", f, k, p): c for k, c in premises[n].terms.items()}
            return premises[n]._replace(terms=terms)
        case ("surplus", int(i), int(j), int(p)):
            gap = [(("mass", f, i, p), 1), (("mass", f, j, p), -1)]
            return _at_most([*gap, (("surplus", f, i, j, p), -1)], 0)
        case ("tv", int(i), int(j)):
            surpluses = [(("surplus", f, i, j, p), 1) for p in patterns(frame)]
            return _at_most([*surpluses, (total_variation(i, j), -1)], 0)
    return None


def _at_most(terms: Iterable[tuple[Name | None, Rational]], bound: Rational) -> Constraint:
    return Constraint(gathered(terms), "<=", bound)
