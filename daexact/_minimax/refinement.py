"""Solving the game by refining a partition.

A decision is one part of the output on one observation. Decisions in a bundle share one mixture
of a few options, which keeps the linear programme small. Its dual is a prior, and bundles whose
decisions are not all best for that prior are split, until the learner meets the best prior so far.
"""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from daexact._budget import counted_off, progress
from daexact._exact.linear import Constraint, maximise
from daexact._exact.vectors import Ints, Rationals, magnitude, sized_for
from daexact._minimax.game import Equilibrium, Game, Mixture

_PRODUCTS_PER_SLICE = 100_000
_BUNDLES_PER_WORLD = 8


class _Bundle(NamedTuple):
    decisions: NDArray[np.int64]
    options: frozenset[int]


def solve(game: Game) -> Equilibrium:
    observations, (parts, _, worlds) = len(game.chances), game.costs.shape
    # Where the worlds are symmetric, the uniform prior is a hardest one and one round is enough.
    hardest = [Fraction(1, worlds)] * worlds
    lower, is_best = _respond(game, hardest)
    bundles = list(_split(_Bundle(np.arange(observations * parts), frozenset()), is_best, worlds))
    upper, first_gap, share = None, Fraction(0), 0.0
    with progress("Improving the learner", 100) as advance:
        while True:
            value, mixtures, prior = _solve_bundled(game, bundles)
            if value > lower:
                average, is_best = _respond(game, prior)
                if average > lower:
                    lower, hardest = average, prior
            if value == lower:
                break
            # Coarsening only after a strict gain cannot cycle.
            if len(bundles) > _BUNDLES_PER_WORLD * worlds and (upper is None or value < upper):
                bundles, mixtures = _coarsened(bundles, mixtures)
            upper = value
            bundles = [
                piece
                for bundle, mixture in zip(bundles, mixtures, strict=True)
                for piece in (
                    [bundle]
                    if is_best[bundle.decisions[:, None], list(mixture)].all()
                    else _split(bundle, is_best, worlds)
                )
            ]
            first_gap = first_gap or value - lower
            before, share = share, _share_done(first_gap / (value - lower))
            advance(100 * (share - before))
    bundles, mixtures = _coarsened(bundles, mixtures)
    rules = np.empty(observations * parts, dtype=np.int64)
    for index, bundle in enumerate(bundles):
        rules[bundle.decisions] = index
    return Equilibrium(rules.reshape(observations, parts), mixtures, hardest)


def _share_done(narrowing: Fraction) -> float:
    """Estimate the work done from the factor by which the bounds have closed in.

    They gain digits at a fairly even pace, and in practice meet soon after the sixth.
    """
    digits = math.log10(narrowing.numerator) - math.log10(narrowing.denominator)
    return max(0, min(digits / 6, 1 - 1 / max(digits, 6) / 2))


def _respond(game: Game, prior: list[Fraction]) -> tuple[Fraction, NDArray[np.bool_]]:
    """Return the least average cost under a prior, and each decision's best options."""
    weights = Rationals.of(prior)
    _, options, worlds = game.costs.shape
    bound = game.chance_scale * weights.denominator * max(1, magnitude(game.costs))
    costs = sized_for(game.costs.reshape(-1, worlds).T, bound)
    total, is_best = 0, []
    step = max(1, _PRODUCTS_PER_SLICE // costs.size)
    starts = range(0, len(game.chances), step)
    for start in counted_off(starts, len(starts), "Answering a prior"):
        joint = game.chances[start : start + step] * weights.numerators.astype(object)
        scores = (sized_for(joint, bound) @ costs).reshape(-1, options)
        least = scores.min(axis=1, keepdims=True)
        total += sum(least.ravel().tolist())
        is_best.append(scores == least)
    return Fraction(total, weights.denominator * game.scale), np.concatenate(is_best)


def _split(bundle: _Bundle, is_best: NDArray[np.bool_], most: int) -> Iterator[_Bundle]:
    """Part a bundle by its decisions' best options, and allow each piece up to `most` of those."""
    pieces: dict[bytes, list[int]] = {}
    keys = np.packbits(is_best[bundle.decisions], axis=1)
    for decision, key in zip(bundle.decisions.tolist(), keys, strict=True):
        pieces.setdefault(key.tobytes(), []).append(decision)
    for decisions in pieces.values():
        best = np.flatnonzero(is_best[decisions[0]])
        spread = np.linspace(0, len(best) - 1, min(most, len(best))).astype(np.int64)
        yield _Bundle(np.array(decisions), bundle.options | set(best[spread].tolist()))


def _coarsened(
    bundles: list[_Bundle], mixtures: list[Mixture]
) -> tuple[list[_Bundle], list[Mixture]]:
    """Join the bundles that play the same mixture, and forget the options they do not use."""
    alike: dict[tuple[tuple[int, Fraction], ...], list[NDArray[np.int64]]] = {}
    for bundle, mixture in zip(bundles, mixtures, strict=True):
        alike.setdefault(tuple(sorted(mixture.items())), []).append(bundle.decisions)
    joined = [_Bundle(np.concatenate(each), frozenset(dict(key))) for key, each in alike.items()]
    return joined, [dict(key) for key in alike]


def _solve_bundled(
    game: Game, bundles: list[_Bundle]
) -> tuple[Fraction, list[Mixture], list[Fraction]]:
    """Return the least worst-case cost with these bundles, their mixtures, and a hardest prior."""
    parts, _, worlds = game.costs.shape
    rows: list[dict[Any, int]] = [{"worst": -game.scale} for _ in range(worlds)]
    wholes = []
    for index, bundle in counted_off(enumerate(bundles), len(bundles), "Costing the rules"):
        seen, part = np.divmod(bundle.decisions, parts)
        chances: Ints = game.chances[seen]
        if parts == 1:
            chances, part = chances.sum(axis=0, keepdims=True), part[:1]
        for option in sorted(bundle.options):
            for row, cost in zip(
                rows, (chances * game.costs[part, option]).sum(axis=0), strict=True
            ):
                row[index, option] = cost
        wholes.append(
            Constraint({(index, option): 1 for option in sorted(bundle.options)}, "==", 1)
        )
    best = maximise({"worst": -1}, [Constraint(r, "<=", 0) for r in rows] + wholes, free={"worst"})
    mixtures: list[Mixture] = [
        {option: p for option in sorted(bundle.options) if (p := best.primal.get((index, option)))}
        for index, bundle in enumerate(bundles)
    ]
    prior = [best.dual.get(world, Fraction(0)) * game.scale for world in range(worlds)]
    return best.primal.get("worst", Fraction(0)), mixtures, prior
