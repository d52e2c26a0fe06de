"""Deciding whether one event can happen, on any case at all."""

from typing import NamedTuple

from daexact.certificates.format import Exclusion
from daexact.certificates.goals import Goal
from daexact.errors import TooLarge
from daexact.prover.branch import Brancher, Impossible, Model
from daexact.prover.fact_sets import FactSets

READABLE_CASES = 12


class Possible(NamedTuple):
    """A model of a goal's formula. Under a general loss it need not come from any case."""

    brancher: Brancher
    model: Model


def decide(goal: Goal, *, readable: bool = False) -> Exclusion | Possible:
    """Try the facts that read best first. If `readable`, work for a proof with few steps."""
    fact_sets = FactSets(goal)
    try:
        for fact_set in fact_sets.readable():
            brancher = Brancher(goal, fact_set)
            if isinstance(found := brancher.run(), Impossible):
                return brancher.exclusion(found, shortest=readable and found.size <= READABLE_CASES)
        if not goal.theory.is_binary:
            assert isinstance(found, Model)
            return Possible(brancher, found)
    except TooLarge:
        if not goal.theory.is_binary:
            raise
    brancher = Brancher(goal, fact_sets.complete(fact_sets.groups))
    if isinstance(found := brancher.run(), Impossible):
        return brancher.exclusion(found, shortest=False)
    return Possible(brancher, found)
