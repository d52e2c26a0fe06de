"""Minimax values, at given sample sizes or at all of them."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from daexact import limits
from daexact._display.cases import counted, loss_text
from daexact._exact.rationals import to_count
from daexact._exact.vectors import magnitude
from daexact._minimax.game import Game, certified_costs
from daexact._minimax.learner import Learner
from daexact._minimax.observations import Channel, observe
from daexact._minimax.outputs import Outputs, outputs_for
from daexact._minimax.refinement import solve
from daexact._minimax.result import OBJECTIVES, Minimax
from daexact._minimax.worlds import Worlds
from daexact._model.case import Case, domain_name
from daexact.errors import InvalidInput, TooLarge, Undefined, quoted, suggestion
from daexact.sampling.sizes import Sizes, require_affordable, sample_sizes, sizes_text


def minimax(
    cases: Iterable[Case],
    *,
    n: object,
    target_labels: bool = False,
    proper: bool = False,
    objective: str = "risk",
    names: Sequence[str] | None = None,
) -> Minimax:
    """Return the least worst-case value of any randomised learner, each case being one world.

    The learner sees `n[k]` independent draws from domain k, labelled but for the target's unless
    `target_labels` is set. A proper learner outputs a member of the class. The objective is the
    expected target "risk", its "excess" over the least in the world's class, or the chance of
    "failure", a risk of 1/2 or more. `names` are what the result and errors call the worlds.

    >>> from daexact import AllFunctions, Distribution
    >>> domains = [Distribution([0], [1], labels=[label]) for label in ("1/4", "3/4")]
    >>> worlds = [Case(target=d, sources=[d], hypotheses=AllFunctions()) for d in domains]
    >>> minimax(worlds, n=(0, 1)).value
    Fraction(3, 8)
    """
    worlds = Worlds(cases, names)
    return _minimax(worlds, _sizes(n, worlds.domain_count), target_labels, proper, objective)


def minimax_for_all_sizes(
    cases: Iterable[Case],
    *,
    target_labels: bool = False,
    proper: bool = False,
    objective: str = "risk",
    names: Sequence[str] | None = None,
) -> Minimax:
    """Return the one value that `minimax` has at every `n`, where all worlds give the same data.

    The samples then say nothing about the world, so they are worth no more than the learner's own
    coin. Raises `InvalidInput` if the worlds give different data.
    """
    return _minimax(Worlds(cases, names), None, target_labels, proper, objective)


def _sizes(n: object, domains: int) -> Sizes:
    given = list(n) if isinstance(n, Iterator) else n
    try:
        return sample_sizes(given, domains)
    except TooLarge:  # A sample that says nothing costs nothing, so the cost alone decides.
        return tuple(to_count(size, "n") for size in np.array(given, dtype=object, ndmin=1))


def _minimax(
    worlds: Worlds, n: Sizes | None, target_labels: bool, proper: bool, objective: str
) -> Minimax:
    if not isinstance(objective, str) or objective not in OBJECTIVES:
        hint = suggestion(str(objective), OBJECTIVES)
        raise InvalidInput(f"objective is {quoted(objective)}. {hint}")
    channels = _channels(worlds, n, target_labels)
    blind = [domain for domain, channel in channels.items() if channel.is_blind]
    telling = [domain for domain in range(worlds.domain_count) if domain not in blind]
    if n is None and telling:
        raise InvalidInput(
            f"Draws from {domain_name(telling[0])} do not have the same law in every world, so the "
            "value may depend on the sample sizes. Give them with --n."
        )
    outputs = outputs_for(worlds, objective, proper=proper)
    given = n or (0,) * worlds.domain_count
    _require_affordable(channels, given, blind, outputs)
    sizes = tuple(0 if domain in blind else size for domain, size in enumerate(given))
    observations = observe(channels, sizes, len(worlds))
    game = Game(
        np.array([observation.chances for observation in observations], dtype=object),
        math.prod(channels[domain].scale ** size for domain, size in enumerate(sizes) if size),
        outputs.costs,
        outputs.scale,
    )
    solution = solve(game)
    by_world = certified_costs(game, solution)
    taken = [None if domain in blind else size for domain, size in enumerate(sizes)]
    scope = (
        f"{counted(len(worlds), 'world')}, {loss_text(worlds.loss)}; every randomised learner that "
        f"outputs {outputs.text}; the target's sample {'' if target_labels else 'un'}labelled; "
        f"{_sizes_text(given, blind)}"
    )
    return Minimax(
        value=max(by_world),
        objective=objective,
        prior=tuple(solution.prior),
        by_world=tuple(by_world),
        learner=Learner(worlds.points, taken, channels, observations, outputs, solution),
        names=tuple(worlds.names),
        n=n,
        for_all_sizes=not telling,
        scope=scope,
    )


def _channels(worlds: Worlds, n: Sizes | None, target_labels: bool) -> dict[int, Channel]:
    """Describe a draw from each domain. One that gives no sample need not have labels."""
    channels = {}
    for domain in range(worlds.domain_count):
        try:
            channels[domain] = Channel(worlds, domain, labelled=domain > 0 or target_labels)
        except Undefined:
            if n is None or n[domain]:
                raise
    return channels


def _require_affordable(
    channels: Mapping[int, Channel], n: Sizes, blind: Sequence[int], outputs: Outputs
) -> None:
    worlds: int = outputs.costs.shape[2]
    cost_bits = magnitude(outputs.costs).bit_length()

    def steps(sizes: Sizes) -> int:
        sampled = [(channels[k], size) for k, size in enumerate(sizes) if size and k not in blind]
        observations = math.prod(channel.count(size) for channel, size in sampled)
        bits = cost_bits + sum(size * each.scale.bit_length() for each, size in sampled)
        return observations * (outputs.costs.size + 20 * worlds) * (1 + (bits // 1000) ** 2)

    require_affordable(limits.MINIMAX_STEPS, steps, n, "The minimax value")


def _sizes_text(n: Sizes, blind: Sequence[int]) -> str:
    if len(blind) == len(n):
        return "all sample sizes at once, since every world gives the same data"
    free = " and ".join(f"n{domain}" for domain in blind)
    return sizes_text(n) + (
        f", and any other {free}, since such draws have the same law in every world" if free else ""
    )
