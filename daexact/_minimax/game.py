"""The game between a learner and the world, and the check of its solution. No solver is used."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from operator import mul
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from daexact._budget import counted_off
from daexact._exact.vectors import Ints

Mixture: TypeAlias = Mapping[int, Fraction]
"""The chance of each option that is ever taken."""


class Game(NamedTuple):
    """`chances[observation, world]` and `costs[part, option, world]`, as Python integers."""

    chances: Ints
    chance_scale: int
    costs: Ints
    cost_scale: int

    @property
    def scale(self) -> int:
        return self.chance_scale * self.cost_scale


class Equilibrium(NamedTuple):
    """On observation o, the learner draws its option for part p from `mixtures[rules[o, p]]`."""

    rules: NDArray[np.int64]
    mixtures: Sequence[Mixture]
    prior: Sequence[Fraction]


def certified_costs(game: Game, solution: Equilibrium) -> list[Fraction]:
    """Return the learner's expected cost in each world, having shown that the largest is the value.

    No learner does better in its worst world than the best learner for the prior does on average.
    So the value is pinned when this learner's worst world meets that average.
    """
    laws = [solution.prior, *(list(mixture.values()) for mixture in solution.mixtures)]
    if any(sum(law) != 1 or min(law) < 0 for law in laws):
        raise AssertionError("The learner or the prior is not a probability distribution.")
    if any(total != game.chance_scale for total in game.chances.sum(axis=0)):
        raise AssertionError("The chances of the observations do not sum to 1.")
    costs = _expected_costs(game, solution)
    if max(costs) != _bayes_cost(game, solution.prior):
        raise AssertionError("The learner and the prior do not certify the same value.")
    return costs


def _expected_costs(game: Game, solution: Equilibrium) -> list[Fraction]:
    scale = math.lcm(*(p.denominator for mixture in solution.mixtures for p in mixture.values()))
    totals = np.zeros(game.chances.shape[1], dtype=object)
    for costs, rules in zip(game.costs, solution.rules.T, strict=True):
        for rule in np.unique(rules).tolist():
            reached = game.chances[rules == rule].sum(axis=0)
            for option, chance in solution.mixtures[rule].items():
                totals += reached * costs[option] * int(chance * scale)
    return [Fraction(total, scale * game.scale) for total in totals]


def _bayes_cost(game: Game, prior: Sequence[Fraction]) -> Fraction:
    scale = math.lcm(*(weight.denominator for weight in prior))
    weights = [int(weight * scale) for weight in prior]
    parts, total = game.costs.tolist(), 0
    for chances in counted_off(game.chances.tolist(), len(game.chances), "Rechecking"):
        joint = list(map(mul, weights, chances))
        total += sum(min(sum(map(mul, joint, costs)) for costs in part) for part in parts)
    return Fraction(total, scale * game.scale)
