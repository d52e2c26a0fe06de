"""The small cases that a claim and the models of its encodings give."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from math import ceil, lcm

from daexact._drawing.small_cases import Line, Rows, SmallCase, Value
from daexact._language.claim import Claim
from daexact._language.obligations import Obligation
from daexact.certificates.facts import differs
from daexact.certificates.goals import Encoding
from daexact.prover.branch import Model


def with_only(claim: Claim, obligation: Obligation) -> Claim:
    """Return the claim that is refuted exactly where this obligation fails."""
    return replace(claim, obligations=(obligation,), reach=claim.reach._replace(premises=()))


def plainest(claim: Claim) -> SmallCase:
    """Return the case of one point and one hypothesis that has all that a claim speaks of."""
    count, names = claim.domain_count, (n for n in claim.unknowns if n not in claim.constants)
    return SmallCase(
        ((1,),) * count,
        ((0,),) * count,
        ((0,),),
        counts=(((1, 0),),) * count * claim.is_sampled,
        values=tuple(Value(name, None, (0,)) for name in names),
    )


def realised(encoding: Encoding, frames: Sequence[Sequence[str]], model: Model) -> SmallCase:
    """Return the case with a point for each pattern that has mass, and the members as its class."""
    found = {v[1:]: mass for v, mass in model.point.items() if v[0] == "mass"}
    points, plain = sorted({(f, pattern) for f, _, pattern in found}), plainest(encoding.claim)

    def values(name: str) -> tuple[int, ...]:
        return tuple(
            differs(pattern, frames[f].index(name)) if name in frames[f] else 0
            for f, pattern in points
        )

    def number(name: str) -> Fraction:
        return Fraction(model.point.get(("value", name), 0))

    def masses(k: int) -> Line:
        own = tuple(found.get((f, k, p), Fraction(0)) for f, p in points)
        return own if any(own) or not k else masses(0)

    def sample(k: int) -> Rows:
        """The encoding has each sample as one more domain, and a least number of draws."""
        shares = masses(len(domains) + k)
        unit = lcm(*(share.denominator for share in shares))
        size = unit * max(1, ceil(number(f"n{k}") / unit))
        drawn = zip(shares, values(f"f{k}"), strict=True)
        return tuple((size * share * (1 - y), size * share * y) for share, y in drawn)

    domains = range(len(plain.masses))
    members = (name for name, is_member in encoding.functions.items() if is_member)
    return SmallCase(
        tuple(map(masses, domains)),
        tuple(values(f"f{k}") for k in domains),
        tuple(sorted(set(map(values, members)))),
        counts=tuple(map(sample, range(len(plain.counts)))),
        values=tuple(value._replace(entries=(number(value.name),)) for value in plain.values),
    )
