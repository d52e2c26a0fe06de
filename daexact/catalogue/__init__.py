"""The lecture's statements and the literature's bounds, each with a computed verdict."""

from daexact.catalogue.constructions import construct, constructions, worlds
from daexact.catalogue.examined import Examined
from daexact.catalogue.ranking import Ranking, rank_bounds, tight_bounds
from daexact.catalogue.results import Lectures, Statement
from daexact.catalogue.selecting import lectures
from daexact.catalogue.trials import Trial

__all__ = [
    "Examined",
    "Lectures",
    "Ranking",
    "Statement",
    "Trial",
    "construct",
    "constructions",
    "lectures",
    "rank_bounds",
    "tight_bounds",
    "worlds",
]
