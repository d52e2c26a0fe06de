"""Weighted ERM on the target and the pooled sources, for all α at once or an α for each sample."""

import math
from bisect import bisect_left
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, cached_property

import numpy as np

from daexact._budget import progress
from daexact._exact.coded import distinct
from daexact._exact.reals import Real
from daexact._exact.vectors import INT64_ROOM, Ints, Rationals, narrowest, sized_for
from daexact._model.case import Case
from daexact.errors import InvalidInput
from daexact.sampling import costs
from daexact.sampling.curves import RiskCurve
from daexact.sampling.draws.arrays import blocks, ranked
from daexact.sampling.draws.cells import Scaled, cells, member_losses, predictions, target_risks
from daexact.sampling.draws.gains import Draws
from daexact.sampling.draws.tables import SampleTable, joined
from daexact.sampling.engines.dominance import with_decisive_cells
from daexact.sampling.engines.envelope import jumps
from daexact.sampling.engines.pairs import BLOCK
from daexact.sampling.sizes import Sizes
from daexact.sampling.ties import preference

AlphaRule = Callable[[Fraction], Real]
"""Gives α from a sample's estimate of hdh + lambda_star."""


class Blend:
    """The target has the weight α, and the sources share the rest in proportion to their sizes."""

    def __init__(self, case: Case, sizes: Sizes, rules: Sequence[str]) -> None:
        self.case, self.sizes, self.members = case, sizes, predictions(case)
        self.domains = [domain for domain, size in enumerate(sizes) if size]
        self.cells = [cells(case, domain, domain) for domain in self.domains]
        tables = [member_losses(case, self.members, drawn) for drawn in self.cells]
        if not all(table.is_rational for table in tables):
            raise InvalidInput(
                f"The {case.loss} loss is irrational here, and so are the breakpoints in α. "
                "Use `daexact erm` at the weights that interest you."
            )
        self.scale = math.lcm(*(table.scale for table in tables))
        self.losses = [table.over(self.scale) for table in tables]
        risks = target_risks(case, self.members)
        self.risks, self.width = Rationals.of(risks), len(risks)
        self.orders = [preference(rule, ranked(risks)[1]) for rule in rules]
        self._relative = with_decisive_cells(self._draws([t - t[0] for t in self.losses]))

    def cost(self, sizes: Sizes) -> int:
        """Return what `curves` costs."""
        target, source = self._groups(self._relative, sizes)
        rows, columns = map(costs.sample_count, (target, source))
        runs, rises = (2 * sum(d.largest * n for d, n in group) + 1 for group in (target, source))
        limbs = costs.limb_count(source)
        is_big = runs * rises * 8_000 >= INT64_ROOM or self.risks.magnitude >= 2**26
        each = costs.ENVELOPE_LINE * self.width + costs.ENVELOPE_LIMB * limbs * len(self.orders)
        each *= costs.ENVELOPE_UNCOMPILED if is_big else 1
        turns = min(columns * self.width, runs * rises // 4) * (
            costs.TURN + costs.TURN_LIMB * limbs
        )
        work = rows * (columns * each + turns + costs.ENVELOPE_TARGET_SAMPLE)
        return costs.listing([target, source], work)

    def curves(self) -> list[RiskCurve]:
        """Return the expected risk under each order, as a function of α."""
        target, source = self._relative_samples
        whole = target.weights.sum() * source.weights.sum() * self.risks.denominator
        curves = []
        for index, order in enumerate(self.orders):
            level, at, between = 0, [], []
            for gains in self._jumps.values():
                at.append(Fraction(level + gains[index, 0], whole))
                between.append(Fraction(level := level + gains[index, 1], whole))
            alone = self.risks.numerators.astype(object)[order[target.sums[order].argmin(axis=0)]]
            at.append(
                Fraction(target.weights @ alone, target.weights.sum() * self.risks.denominator)
            )
            curves.append(RiskCurve.of(self._points, at, between))
        return curves

    def cost_of_rules(self, rules: int, sizes: Sizes) -> int:
        """Return what `follow` costs."""
        groups = self._groups(self._estimating, sizes)
        pairs = math.prod(map(costs.sample_count, groups))
        columns = len(self._estimating[0].gains.entries)
        each = columns + rules * len(self.orders) * (self.width + costs.PYTHON_INTEGER)
        return costs.listing(groups, pairs * each)

    def follow(self, rules: Sequence[AlphaRule]) -> list[list[Fraction]]:
        """Return each rule's expected risk under each order. The class must be binary."""
        n0, n1 = self.sizes[0], sum(self.sizes[1:])
        shift = (self.width - 1).bit_length()
        target, source = self._samples(self._estimating)
        reach = max(self.scale, *(draws.largest for draws in self._estimating)) * (n0 + n1)
        # A turn's rise and run are at most 2·reach, and a mediant adds two of them.
        dtype = narrowest((8 * reach**2 + 1) << shift)
        us, vs = target.typed(dtype).sums, source.typed(dtype).sums
        totals = np.zeros((len(rules), len(self.orders)), dtype=object)
        risks = self.risks.numerators.astype(object)

        @cache
        def slopes(estimate: int) -> list[tuple[int, int]]:
            return [self._slope(rule(Fraction(estimate, n0 * n1 * self.scale))) for rule in rules]

        with progress("Following the rules", len(target) * len(source)) as advance:
            for rows, columns in blocks((len(target), len(source)), max(1, 4 * BLOCK // len(us))):
                u, v = us[:, rows, None], vs[:, None, columns]
                divergence = abs(n1 * u[self.width :] - n0 * v[self.width :]).max(axis=0)
                u, v = u[: self.width], v[: self.width]
                joint = (n1 * u + n0 * v).min(axis=0)
                estimates, places = distinct(divergence * self.scale + joint, 2 * reach * (n0 + n1))
                chosen: Ints = np.array([slopes(each) for each in estimates.tolist()], dtype=dtype)
                for rule, row in enumerate(totals):
                    keys = (
                        chosen[:, rule, 0][places] * u + chosen[:, rule, 1][places] * v
                    ) << shift
                    for index, order in enumerate(self.orders):
                        ranks: Ints = np.argsort(order).astype(dtype)[:, None, None]
                        winners = ((keys + ranks).min(axis=0) & ((1 << shift) - 1)).astype(np.int64)
                        found, labels, weights = source.weigh(winners, self.width, columns.start)
                        row[index] += (weights * target.weights[rows][found]) @ risks[order[labels]]
                advance(places.size)
        whole = target.weights.sum() * source.weights.sum() * self.risks.denominator
        return [[Fraction(each, whole) for each in row] for row in totals]

    def _slope(self, alpha: Real) -> tuple[int, int]:
        """Return small (p, q) such that p·u + q·v has the minimisers of α on every sample."""
        ratios = self._ratios
        index = bisect_left(self._points, alpha)
        if self._points[index] == alpha:
            return ratios[index]
        return ratios[index - 1][0] + ratios[index][0], ratios[index - 1][1] + ratios[index][1]

    @cached_property
    def _ratios(self) -> list[tuple[int, int]]:
        """Every turn as (p, q), rising, and then the target alone."""
        return [turn.as_integer_ratio() for turn in self._jumps] + [(1, 0)]

    @cached_property
    def _points(self) -> list[Fraction]:
        n0, n1 = self.sizes[0], sum(self.sizes[1:])
        return [Fraction(p * n0, p * n0 + q * n1) for p, q in self._ratios]

    @cached_property
    def _relative_samples(self) -> list[SampleTable]:
        return self._samples(self._relative)

    @cached_property
    def _jumps(self) -> dict[Fraction, Ints]:
        target, source = self._relative_samples
        found = jumps(target, source, self.orders, self.risks.numerators)
        return {turn: found[turn] for turn in sorted(found)}

    @cached_property
    def _estimating(self) -> list[Draws]:
        """The draws, with each member's loss and then each way for two members to disagree."""
        bits = self.members.entries != 0
        first, second = np.triu_indices(self.width)
        differing = np.unique(bits[first] ^ bits[second], axis=0).astype(np.int64)
        parts = zip(self.losses, self.cells, strict=True)
        return self._draws([np.vstack([table, differing[:, c.points]]) for table, c in parts])

    def _draws(self, tables: Sequence[Ints]) -> list[Draws]:
        return [Draws.merged(c.masses, Scaled(t)) for c, t in zip(self.cells, tables, strict=True)]

    def _groups(self, draws: Sequence[Draws], sizes: Sizes) -> list[list[tuple[Draws, int]]]:
        sized = [(each, sizes[domain]) for each, domain in zip(draws, self.domains, strict=True)]
        return [sized[:1], sized[1:]]

    def _samples(self, draws: Sequence[Draws]) -> list[SampleTable]:
        groups = self._groups(draws, self.sizes)
        reach = sum(each.largest * size for group in groups for each, size in group)
        dtype, width = sized_for(np.zeros(0), reach).dtype, len(draws[0].gains.entries)
        return [joined([SampleTable.of(*part) for part in group], width, dtype) for group in groups]
