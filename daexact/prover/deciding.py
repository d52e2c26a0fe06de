"""Deciding whether one event can happen, on any case at all."""

from typing import NamedTuple

from daexact.certificates.format import Exclusion
from daexact.certificates.goals import Goal
from daexact.errors import TooLarge
from daexact.prover.branching import Impossible, Model, Search
from daexact.prover.theories import Theories

READABLE_CASES = 12


class Possible(NamedTuple):
    """A model of a goal's formula. Under a general loss it need not come from any case."""

    search: Search
    model: Model


def decide(goal: Goal, *, readable: bool = False) -> Exclusion | Possible:
    """Try the facts that read best first. If `readable`, work for a proof with few steps."""
    theories = Theories(goal)
    try:
        for theory in theories.readable():
            search = Search(goal, theory)
            if isinstance(found := search.run(), Impossible):
                return search.exclusion(found, shortest=readable and found.size <= READABLE_CASES)
        if goal.beta is not None:
            assert isinstance(found, Model)
            return Possible(search, found)
    except TooLarge:
        if goal.beta is not None:
            raise
    search = Search(goal, theories.complete(theories.groups))
    if isinstance(found := search.run(), Impossible):
        return search.exclusion(found, shortest=False)
    return Possible(search, found)
