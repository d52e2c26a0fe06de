"""The domains that a claim samples."""

import copy
import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from typing import TypeGuard

import numpy as np

from daexact._claims import tree
from daexact._exact.vectors import Rationals
from daexact._model.case import Case
from daexact._model.distribution import Distribution
from daexact.sampling import costs
from daexact.sampling.claims.needs import CellCounts
from daexact.sampling.draws.cells import Cells, Scaled, cells
from daexact.sampling.draws.gains import Draws
from daexact.sampling.draws.tables import each_sample
from daexact.sampling.sizes import Sizes


class SampledDomains:
    """The domains that a claim samples, and the cells of each."""

    def __init__(self, claim: tree.Claim, case: Case, sizes: Sizes) -> None:
        self.case = case
        self.risks = list(dict.fromkeys(filter(is_empirical, tree.walk(claim))))
        self.cells: dict[int, Cells] = {}
        self.labelled: set[int] = set()
        for domain in sorted({risk.domain for risk in self.risks if sizes[risk.domain]}):
            own = tree.Labeling(domain)
            used = any(r.domain == domain and own in (r.first, r.second) for r in self.risks)
            if used and case.domain(domain).labels is not None:
                self.labelled.add(domain)
            self.cells[domain] = cells(case, domain, domain if domain in self.labelled else None)

    def count(self, sizes: Sizes) -> int:
        return costs.sample_count(self._sized(sizes))

    def cost(self, sizes: Sizes, each: int = costs.JUDGED_SAMPLE) -> int:
        """Return the cost of judging every sample in turn, by default the least it can be."""
        return costs.one_by_one(self._sized(sizes), each)

    def _sized(self, sizes: Sizes) -> list[tuple[Draws, int]]:
        return [(Draws(c.masses, Scaled.of(c.labels), ()), sizes[k]) for k, c in self.cells.items()]

    def as_case(self, sample: CellCounts) -> Case:
        """Return the case with each sampled domain's empirical masses and mean labels."""
        domains, size = list(self.case.domains), len(self.case.points)
        for domain, draws in sample.items():
            drawn = self.cells[domain]
            used, times = np.array([pair for pair in draws if pair[1]]).T
            points = drawn.points[used]
            counts = Rationals(times).summed_by(points, size)
            labels = None
            if domain in self.labelled:
                shares = Rationals.of(
                    list(map(Fraction, times.tolist(), counts.numerators[points].tolist()))
                )
                labels = (shares * drawn.labels.take(used)).summed_by(points, size)
            domains[domain] = Distribution(self.case.points, weights=counts, labels=labels)
        empirical = copy.copy(self.case)
        empirical.domains = tuple(domains)
        return empirical

    def spread(self, sizes: Sizes) -> CellCounts:
        """Return a sample that is as even as can be."""
        sample = {}
        for domain, drawn in self.cells.items():
            each, more = divmod(sizes[domain], len(drawn.masses))
            sample[domain] = [(cell, each + (cell < more)) for cell in range(len(drawn.masses))]
        return sample

    def all(self, sizes: Sizes) -> Iterator[tuple[CellCounts, int]]:
        lists = (each_sample(drawn.masses, sizes[k]) for k, drawn in self.cells.items())
        for parts in product(*lists):
            draws = (list(enumerate(counts)) for counts, _ in parts)
            yield dict(zip(self.cells, draws, strict=True)), math.prod(w for _, w in parts)


def is_empirical(node: tree.Node) -> TypeGuard[tree.Risk]:
    return isinstance(node, tree.Risk) and node.empirical


def is_sample_free(node: tree.Node) -> bool:
    return not any(map(is_empirical, tree.walk(node)))
