"""Claims inside the fragment that are close to one outside it. They only propose cases."""

from collections.abc import Iterator
from functools import partial

from daexact._exact.reals import Irrational, enclosure
from daexact._language import core
from daexact._language.claim import Claim, Setting
from daexact._language.core import Const, Expr, Op
from daexact.certificates.conjecture import Conjecture

_MORE_SOURCES = 3
_CHANGED = frozenset({"sqrt", "log", "exp", "**", "admitted"})


def nearby_claims(conjecture: Conjecture, setting: Setting) -> Iterator[Claim]:
    """Yield the claim with irrational constants rounded, two labels, and each of a few K."""
    is_for_every_k = conjecture.sources is None and conjecture.claim.is_about_any_sources
    fewest = conjecture.claim.domain_count - 1
    counts = range(fewest, fewest + _MORE_SOURCES)
    for each in map(conjecture.with_sources, counts) if is_for_every_k else [conjecture]:
        plain = each.plain(setting)
        nearby = plain.changed(partial(core.rewrite, change=_simpler, names=_CHANGED))
        if is_for_every_k or nearby.expressions != plain.expressions:
            yield nearby


def _simpler(part: Expr) -> Expr:
    if isinstance(part.value, Irrational):
        return Const(enclosure(part.value).low.limit_denominator(10**15))
    return core.TRUE if isinstance(part, Op) and part.name == "admitted" else part
