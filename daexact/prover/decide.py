"""Deciding whether one obligation can fail, on any case at all."""

from typing import NamedTuple

from daexact._language import core
from daexact._language.core import Expr, Op, Sort, Var, op
from daexact._language.obligations import Obligation, Premise
from daexact.certificates.format import Exclusion
from daexact.certificates.goals import Encoding
from daexact.certificates.theories import TWO_LABELS
from daexact.errors import TooLarge
from daexact.prover.branch import Brancher, Impossible, Model
from daexact.prover.fact_sets import FactSets

READABLE_CASES = 12
_OVERDRAWN = (4, 1000)


class Possible(NamedTuple):
    """A model of an encoding's formula. Unless that `is_exact`, it need not come from any case."""

    brancher: Brancher
    model: Model


def decide(encoding: Encoding, *, readable: bool = False) -> Exclusion | Possible:
    """Try the facts that read best first. If `readable`, work for a proof with few steps."""
    fact_sets = FactSets(encoding)
    try:
        for fact_set in fact_sets.readable():
            brancher = Brancher(encoding, fact_set)
            if isinstance(found := brancher.run(), Impossible):
                return brancher.exclusion(found, shortest=readable and found.size <= READABLE_CASES)
        if not encoding.theory.is_binary:
            assert isinstance(found, Model)
            return Possible(brancher, found)
    except TooLarge:
        if not encoding.theory.is_binary:
            raise
    brancher = Brancher(encoding, fact_sets.complete(fact_sets.groups))
    if isinstance(found := brancher.run(), Impossible):
        return brancher.exclusion(found, shortest=False)
    return Possible(brancher, found)


def is_exact(encoding: Encoding) -> bool:
    """Say whether every model of a formula comes from a case."""
    return encoding.theory.is_binary and not encoding.claim.is_sampled


def realistic(possible: Possible) -> Possible | None:
    """Look for a model under zero-one loss, in which each sample is one that can be drawn."""
    encoding = possible.brancher.encoding
    if is_exact(encoding):
        return possible
    claim, obligation = encoding.claim, encoding.obligation
    # A sample that is close to its domain gives a case with small numbers.
    drawable = (_drawable(obligation, claim.domain_count, factor) for factor in _OVERDRAWN)
    for each in drawable if claim.is_sampled else [obligation]:
        if isinstance(found := decide(Encoding(claim, each, TWO_LABELS)), Possible):
            return found
    return None


def _drawable(obligation: Obligation, domains: int, factor: int) -> Obligation:
    """Give each sample its domain's labels, and at most `factor` times its masses."""
    x, names, premises = Var("", Sort.POINT, 1), frozenset({"seen"}), []
    for k in map(core.const, range(domains)):
        most = op("*", core.const(factor), op("mass", k, x))
        within = core.bind("all", [x], [core.X], op("<=", op("drawn", k, x, core.SAMPLE), most))
        premises.append(Premise(within, obligation.statement))
    labelled = obligation.changed(lambda part: core.rewrite(part, _as_labelled, names))
    return labelled._replace(premises=(*labelled.premises, *premises))


def _as_labelled(part: Expr) -> Expr:
    return op("labeling", part.args[1]) if isinstance(part, Op) and part.name == "seen" else part
