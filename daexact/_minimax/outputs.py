"""What a learner may output, and what that costs it in each world."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, pairwise
from operator import mul
from typing import NamedTuple

import numpy as np

from daexact import limits
from daexact._budget import counted_off
from daexact._display.numbers import short_text
from daexact._exact.reals import Real
from daexact._exact.vectors import Ints, Rationals, narrowed, sized_for
from daexact._minimax.worlds import ByWorld, Worlds
from daexact._quantities.enumeration import require_affordable
from daexact._quantities.risks import min_risk
from daexact.classes import AllFunctions, Family, Hypothesis
from daexact.errors import InvalidInput

_PREDICTIONS_SHOWN = 16


class Outputs(NamedTuple):
    """An output takes one option in each part, and costs the sum of theirs.

    `costs[part, option, world]` is an integer over `scale`. `function` turns one option for
    each part into the output itself, and `text` says what may be output.
    """

    costs: Ints
    scale: int
    function: Callable[[Sequence[int]], Hypothesis]
    text: str


class _TriedTogether(NamedTuple):
    """Points that are alike in every world, and the predictions to try there."""

    points: list[int]
    options: list[Fraction]


def outputs_for(worlds: Worlds, objective: str, *, proper: bool) -> Outputs:
    if proper and not all(isinstance(case.hypotheses, AllFunctions) for case in worlds.cases):
        risks = _members(worlds)
    else:
        risks = _point_by_point(
            worlds, binary=proper or worlds.loss.label_set.count == 2, objective=objective
        )
    if objective == "failure":
        return _failures(risks)
    return _less_least_risks(risks, worlds) if objective == "excess" else risks


def _members(worlds: Worlds) -> Outputs:
    """List the risk of every member of the class."""
    family = worlds.shared_family()
    limits.OUTPUTS.enforce(family.size() * len(worlds), "A proper learner", "Use a smaller class.")
    risks, scale = (_binary_risks if family.is_binary else _listed_risks)(worlds, family)
    text = f"a member of the class {worlds.cases[0].hypotheses.name}"
    return Outputs(risks[None], scale, lambda options: family.member(options[0]), text)


def _binary_risks(worlds: Worlds, family: Family) -> tuple[Ints, int]:
    """A binary function's risk is linear in its predictions, so the class can add it up."""
    groups, costs, scale = _point_costs(worlds, binary=True)
    slopes = np.zeros((len(worlds), len(worlds.points)), dtype=object)
    at_zero = np.zeros(len(worlds), dtype=object)
    for group, (zero, one) in zip(groups, costs, strict=True):
        slopes[:, group.points] = (one - zero)[:, None]
        at_zero += zero * len(group.points)
    totals = [family.totals(narrowed(each)).astype(object) for each in slopes]
    return np.stack(totals, axis=1) + at_zero, scale


def _listed_risks(worlds: Worlds, family: Family) -> tuple[Ints, int]:
    require_affordable(worlds.cases[0], family.size() * len(worlds), "A proper learner")
    members = counted_off(family.members(), family.size(), "Finding each risk")
    risks = _rationals(risk for member in members for risk in worlds.risks(member.values))
    return risks.numerators.astype(object).reshape(-1, len(worlds)), risks.denominator


def _point_costs(worlds: Worlds, *, binary: bool) -> tuple[list[_TriedTogether], Ints, int]:
    """Group the target's points, and give the risk that each prediction adds at one of a group."""
    columns = worlds.columns(0, labelled=True)
    groups = []
    for points, _, chances in columns.groups:
        # A loss that is concave between the labels is least, on average, at one of them.
        options = [Fraction(0), Fraction(1)] if binary else [y for y in chances if y is not None]
        groups.append(_TriedTogether(points, options))
    width = max(len(group.options) for group in groups)
    limits.OUTPUTS.enforce(len(groups) * width * len(worlds), "The learner", "Use fewer points.")
    between = cache(worlds.loss.between)
    for group in groups:
        group.options.extend(group.options[-1:] * (width - len(group.options)))
    seen = [(g, y) for g, alike in enumerate(columns.groups) for y in alike.chances]
    losses = _rationals(between(option, y) for g, y in seen for option in groups[g].options)
    by_label = losses.numerators.astype(object).reshape(len(seen), width, 1)
    costs = np.zeros((len(groups), width, len(worlds)), dtype=object)
    for (g, y), loss in zip(seen, by_label, strict=True):
        _, masses, chances = columns.groups[g]
        costs[g] += loss * np.array(list(map(mul, masses, chances[y])), dtype=object)
    return groups, costs, losses.denominator * columns.scale


def _point_by_point(worlds: Worlds, *, binary: bool, objective: str) -> Outputs:
    """Let the learner choose its prediction at each point, which is enough for an expected risk."""
    count = 2 if binary else worlds.loss.label_set.count
    if count is None and (objective == "failure" or not worlds.loss.is_metric):
        goal = "the chance of failure" if objective == "failure" else "the expected risk"
        raise InvalidInput(
            f"Under {worlds.loss} loss the real prediction that minimises {goal} is not among "
            "finitely many, so there is no exact answer for improper learners. List the "
            "functions to allow in a table, and add --proper."
        )
    groups, costs, scale = _point_costs(worlds, binary=binary)
    onto = "{0, 1}" if binary else f"the {count:,} labels" if count else "the real numbers"
    text = f"any function from the points to {onto}"
    if objective == "failure":
        return _tallies(groups, costs, scale, len(worlds.points), text)

    def function(options: Sequence[int]) -> Hypothesis:
        chosen = Rationals.of([g.options[i] for g, i in zip(groups, options, strict=True)])
        values = np.zeros(len(worlds.points), dtype=chosen.numerators.dtype)
        for group, value in zip(groups, chosen.numerators, strict=True):
            values[group.points] = value
        return _tabulated(Rationals(values, chosen.denominator))

    sizes = np.array([len(group.points) for group in groups], dtype=object)
    return Outputs(costs * sizes[:, None, None], scale, function, text)


def _tallies(
    groups: list[_TriedTogether], costs: Ints, scale: int, size: int, text: str
) -> Outputs:
    """List functions by how many points make each change, where changes have the same effect."""
    start = np.zeros(size, dtype=np.int64)
    risks = np.zeros((1, costs.shape[2]), dtype=object)
    changing: dict[tuple[ByWorld, ...], list[tuple[int, list[int]]]] = {}
    for group, rows in zip(groups, costs, strict=True):
        first, *others = _undominated(rows)
        start[group.points] = int(group.options[first])
        risks += rows[first] * len(group.points)
        if others:
            labels = [int(group.options[option]) for option in others]
            changes = tuple(tuple(rows[option] - rows[first]) for option in others)
            changing.setdefault(changes, []).extend((point, labels) for point in group.points)
    shape = [math.comb(len(points) + len(each), len(each)) for each, points in changing.items()]
    limits.OUTPUTS.enforce(
        math.prod(shape) * risks.size,
        "The chance of failure for improper learners",
        "Use fewer points, or add --proper.",
    )
    bound = int(costs.max()) * size + 2 * scale
    risks, stops = sized_for(risks, bound), []
    for changes, points in changing.items():
        # The points up to the first stop make the first change, and so on; the last make none.
        stops.append(
            np.array(list(combinations_with_replacement(range(len(points) + 1), len(changes))))
        )
        counts = sized_for(np.diff(stops[-1], prepend=0), bound)
        steps = counts @ sized_for(np.array(changes, dtype=object), bound)
        risks = (risks[:, None] + steps).reshape(-1, risks.shape[1])

    def function(options: Sequence[int]) -> Hypothesis:
        values = start.copy()
        taken = np.unravel_index(options[0], shape)
        for points, listed, index in zip(changing.values(), stops, taken, strict=True):
            for change, (low, high) in enumerate(pairwise([0, *listed[index]])):
                for point, labels in points[low:high]:
                    values[point] = labels[change]
        return _tabulated(Rationals(values))

    return Outputs(risks[None], scale, function, text)


def _undominated(costs: Ints) -> list[int]:
    """Return options, least first, such that no other is of use in any world."""
    kept: list[int] = []
    for option in sorted(range(len(costs)), key=lambda each: tuple(costs[each])):
        if all((costs[option] < costs[other]).any() for other in kept):
            kept.append(option)
    return kept


def _failures(risks: Outputs) -> Outputs:
    """Charge 1 for a risk of 1/2 or more, and keep one output for each set of failed worlds."""
    fails = risks.costs[0] >= (risks.scale + 1) // 2
    packed = np.ascontiguousarray(np.packbits(fails, axis=1))
    kept = np.unique(packed.view(f"V{packed.shape[1]}").ravel(), return_index=True)[1]
    costs = fails[kept].astype(np.int64).astype(object)[None]
    return Outputs(costs, 1, lambda options: risks.function([int(kept[options[0]])]), risks.text)


def _less_least_risks(risks: Outputs, worlds: Worlds) -> Outputs:
    least = _rationals(worlds.each(lambda case: min_risk(case).value))
    scale = math.lcm(risks.scale, least.denominator)
    costs = risks.costs * (scale // risks.scale)
    costs[0] -= least.over(scale).astype(object)
    return risks._replace(costs=costs, scale=scale)


def _rationals(values: Iterable[Real]) -> Rationals:
    listed = list(values)
    if not all(isinstance(value, Fraction) for value in listed):
        raise InvalidInput(
            "Some losses here are irrational, and a minimax value is found only for rational ones. "
            "Choose a loss with a whole power, such as absolute or squared."
        )
    return Rationals.of(listed)


def _tabulated(values: Rationals) -> Hypothesis:
    shown = [short_text(values[x]) for x in range(min(len(values), _PREDICTIONS_SHOWN))]
    return Hypothesis.fixed(f"[{', '.join(shown + ['…'] * (len(values) > len(shown)))}]", values)
