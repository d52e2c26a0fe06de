"""The empirical risks that a claim names, on every sample."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from daexact._claims import tree
from daexact._claims.tree import Variable
from daexact._exact.vectors import magnitude
from daexact.classes import Hypothesis
from daexact.errors import Undefined
from daexact.limits import LOSS_TABLE
from daexact.sampling import costs
from daexact.sampling.claims.coded import CodedArray
from daexact.sampling.claims.domains import SampledDomains
from daexact.sampling.claims.needs import CellCounts
from daexact.sampling.draws.arrays import distinct
from daexact.sampling.draws.cells import Scaled, losses, predictions, table_size
from daexact.sampling.draws.gains import Draws
from daexact.sampling.draws.tables import SampleTable
from daexact.sampling.sizes import Sizes


class _RiskRows(NamedTuple):
    """Where a risk's sums lie among its domain's, one row for each choice of its variables."""

    rows: slice
    scale: int
    largest: int


class EmpiricalRisks:
    """Each empirical risk as a sum over the draws, if `are_sums`.

    They are not if a loss is irrational, or the class is too large to be worth tabulating.
    """

    def __init__(
        self, sampled: SampledDomains, sizes: Sizes, fixed: Mapping[Variable, Hypothesis]
    ) -> None:
        self.sampled, self.sizes, self.case = sampled, sizes, sampled.case
        self.fixed = fixed
        self.draws: dict[int, Draws] = {}
        self._rows: dict[tree.Risk, _RiskRows] = {}
        is_worthwhile = costs.tabulating(self.case) < 10 * sampled.cost(sizes)
        self.are_sums = (
            is_worthwhile and bool(sampled.cells) and table_size(self.case) <= LOSS_TABLE.most
        )
        gains = {domain: [np.zeros((0, len(c.masses)), int)] for domain, c in sampled.cells.items()}
        for risk in dict.fromkeys(map(self._renamed, sampled.risks)):
            if not self.are_sums or risk.domain not in gains:
                continue
            try:
                table = self._losses(risk)
            except Undefined:
                continue
            if table is None:
                self.are_sums = False
                continue
            start = sum(map(len, gains[risk.domain]))
            gains[risk.domain].append(table.entries.reshape(-1, table.entries.shape[-1]))
            rows = slice(start, start + len(gains[risk.domain][-1]))
            self._rows[risk] = _RiskRows(rows, table.scale, magnitude(table.entries))
        # The domain with the most samples comes last, where arrays run fastest.
        draws = {
            k: Draws.merged(c.masses, Scaled(np.concatenate(gains[k])))
            for k, c in sampled.cells.items()
        }
        self.draws = dict(sorted(draws.items(), key=lambda item: item[1].rows(sizes[item[0]])))

    def count(self, sizes: Sizes) -> int:
        return math.prod(draws.rows(sizes[domain]) for domain, draws in self.draws.items())

    def value_count(self, risk: tree.Risk, sizes: Sizes) -> int:
        found = self._rows.get(self._renamed(risk))
        return 1 if found is None else found.largest * sizes[risk.domain] + 1

    def cost(self, sizes: Sizes, further: int) -> int:
        sized = [(draws, sizes[domain]) for domain, draws in self.draws.items()]
        each = costs.CLAIM_SAMPLE + costs.CLAIM_LIMB * (costs.limb_count(sized) - 1)
        return costs.listing([[one] for one in sized], further + self.count(sizes) * each)

    @cached_property
    def samples(self) -> dict[int, SampleTable]:
        return {
            domain: SampleTable.of(draws, self.sizes[domain])
            for domain, draws in self.draws.items()
        }

    def release(self) -> None:
        """Free the tables. They are listed again, in the same order, if they are needed."""
        vars(self).pop("samples", None)
        vars(self).pop("_members", None)

    def sample(self, columns: Sequence[int]) -> CellCounts:
        """Return the sample that takes these columns of the domains' tables."""
        sample = {}
        for (domain, table), column in zip(self.samples.items(), columns, strict=True):
            counts = table.counts(column, self.sizes[domain])
            sample[domain] = list(zip(self.draws[domain].origins, counts, strict=True))
        return sample

    def coded(
        self, risk: tree.Risk, axes: Mapping[Variable, int], block: Sequence[slice]
    ) -> CodedArray:
        """Return a risk's values on a block of samples, each variable along its own axis."""
        shape = [1] * (len(axes) + len(block))
        if (found := self._rows.get(self._renamed(risk))) is None:
            return CodedArray(np.zeros(shape, dtype=np.int64), [None])
        place, size = list(self.draws).index(risk.domain), self.sizes[risk.domain]
        sums = self.samples[risk.domain].sums[found.rows, block[place]]
        tops, codes = distinct(sums, found.largest * size + 1)
        # The loss is symmetric, so it does not matter which of two variables comes first.
        for variable in tree.open_variables(risk).difference(self.fixed):
            shape[axes[variable]] = self.case.family.size()
        shape[len(axes) + place] = sums.shape[1]
        return CodedArray(
            codes.reshape(shape), [Fraction(t, size * found.scale) for t in tops.tolist()]
        )

    @cached_property
    def _members(self) -> Scaled:
        return predictions(self.case)

    def _losses(self, risk: tree.Risk) -> Scaled | None:
        """Return the loss on each cell, or None if that is irrational, too long or no such sum."""
        drawn, own = self.sampled.cells[risk.domain], tree.Labeling(risk.domain)
        rows = self.case.family.size() ** len(tree.open_variables(risk).difference(self.fixed))
        if rows * len(drawn.masses) > LOSS_TABLE.most:
            return None
        sides = []
        for function in (risk.first, risk.second):
            if isinstance(function, Variable) and function in self.fixed:
                sides.append(Scaled.of(self.fixed[function].values.take(drawn.points)))
            elif isinstance(function, Variable):
                entries = self._members.entries[:, drawn.points]
                sides.append(
                    self._members._replace(entries=entries[:, None] if function.depth else entries)
                )
            elif isinstance(function, tree.Constant):
                sides.append(Scaled(np.full(len(drawn.masses), function.value)))
            else:
                labels = self.case.labels(function.domain, on=risk.domain).take(drawn.points)
                is_noisy = len(set(drawn.points.tolist())) < len(drawn.points)
                if (
                    function != own
                    and own in (risk.first, risk.second)
                    and is_noisy
                    and not labels.is_binary
                ):
                    return None  # The distance from a mean label to a fraction is not a sum.
                sides.append(Scaled.of(drawn.labels if function == own else labels))
        table = losses(self.case, *sides)
        return table if table.is_rational else None

    def _renamed(self, risk: tree.Risk) -> tree.Risk:
        """Give the variables standard names, so that risks which differ only so share a table."""
        sides = (f for f in (risk.first, risk.second) if isinstance(f, Variable))
        names = dict.fromkeys(variable for variable in sides if variable not in self.fixed)
        standard = {variable: Variable("", depth) for depth, variable in enumerate(names)}
        return tree.rewrite(risk, lambda node: standard.get(node, node))
