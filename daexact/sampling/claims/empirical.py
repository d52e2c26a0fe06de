"""The empirical risks that a claim names, on every sample."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from daexact._check.choices import Chosen, Held
from daexact._check.evaluator import Evaluator
from daexact._check.natives import NATIVES
from daexact._check.readings import NeedsSingles
from daexact._exact import arrays
from daexact._exact.ratios import Ratios
from daexact._exact.vectors import magnitude
from daexact._language import core
from daexact._language.core import SAMPLE, Builtin, Expr, Sort, Var, op
from daexact.classes import Hypothesis
from daexact.errors import Undecided
from daexact.limits import LOSS_TABLE
from daexact.sampling import costs
from daexact.sampling.claims.domains import SampledDomains
from daexact.sampling.claims.needs import CellCounts
from daexact.sampling.draws.cells import Scaled, table_size
from daexact.sampling.draws.gains import Draws
from daexact.sampling.draws.tables import SampleTable
from daexact.sampling.sizes import Sizes

_POINT, _LABEL = Var("#point", Sort.POINT, 0), Var("#label", Sort.REAL, 0)
_DRAWN_LABEL = op("rule", core.bind("lambda", [_POINT], [core.X], _LABEL))


class SampleBlock(NamedTuple):
    """What SAMPLE holds for many samples at once: some columns of each domain's table."""

    risks: "EmpiricalRisks"
    columns: tuple[slice, ...]

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(part.stop - part.start for part in self.columns)

    def sample(self, place: int) -> CellCounts:
        offsets = zip(self.columns, np.unravel_index(place, self.shape), strict=True)
        return self.risks.sample([part.start + int(offset) for part, offset in offsets])


def read_risk(evaluator: Evaluator, risk: Builtin, held: Held) -> Any:
    """The evaluator's form for a risk, which looks an empirical one up if a block is held."""
    if is_empirical_risk(risk) and isinstance(block := held[SAMPLE].value, SampleBlock):
        return block.risks.values(risk, held, block.columns)
    return NATIVES["risk"](evaluator, risk, held)


def is_empirical_risk(node: Expr) -> bool:
    return isinstance(node, Builtin) and node.name == "risk" and "drawn" in node.args[0].uses


class _Renamed(NamedTuple):
    """A risk with standard names in the place of its `variables`, and those names."""

    risk: Expr
    variables: tuple[Var, ...]
    standard: tuple[Var, ...]


@lru_cache(maxsize=4096)
def _renamed(risk: Expr, fixed: frozenset[Var]) -> _Renamed:
    """Risks that differ only in their variables' names share a table."""
    ranging = risk.free - fixed - {SAMPLE}
    parts = core.walk(risk, opaque=["risk"])
    variables = tuple(part for part in parts if isinstance(part, Var) and part in ranging)
    standard = tuple(Var(f"#{at}", variable.sort, 0) for at, variable in enumerate(variables))
    renamed = core.substitute(risk, dict(zip(variables, standard, strict=True)))
    return _Renamed(renamed, variables, standard)


class _RiskRows(NamedTuple):
    """Where a risk's sums begin among its domain's, one row for each choice of its variables."""

    domain: int
    start: int
    scale: int
    largest: int


class EmpiricalRisks:
    """Each empirical risk as a sum over the draws, if `are_sums`.

    They are not if a loss is irrational, or the class is too large to be worth tabulating.
    """

    def __init__(
        self, risks: Sequence[Expr], evaluator: Evaluator, sampled: SampledDomains, fixed: Held
    ) -> None:
        self._evaluator, self._sampled, self._fixed = evaluator, sampled, fixed
        self._sizes, self._family = sampled.sizes, sampled.case.family
        self._rows: dict[Expr, _RiskRows] = {}
        self.draws: dict[int, Draws] = {}
        is_worthwhile = costs.tabulating(sampled.case) < 10 * sampled.cost(self._sizes)
        fits = table_size(sampled.case) <= LOSS_TABLE.most
        self.are_sums = is_worthwhile and fits and bool(sampled.cells) and self._tabulate(risks)

    def _tabulate(self, risks: Sequence[Expr]) -> bool:
        cells = self._sampled.cells
        gains = {domain: [np.zeros((0, len(own.masses)), int)] for domain, own in cells.items()}
        renamed = (_renamed(risk, frozenset(self._fixed)) for risk in risks)
        for risk, variables in {each.risk: each.standard for each in renamed}.items():
            assert isinstance(risk, Builtin)
            domain = core.domain_of(risk.args[0], "drawn")
            if domain not in cells or (table := self._losses(risk, domain, variables)) is None:
                return False
            start = sum(map(len, gains[domain]))
            gains[domain].append(table.entries)
            self._rows[risk] = _RiskRows(domain, start, table.scale, magnitude(table.entries))
        draws = {k: Draws.merged(cells[k].masses, Scaled(np.concatenate(gains[k]))) for k in cells}
        # The domain with the most samples comes last, where arrays run fastest.
        order = sorted(draws, key=lambda k: draws[k].rows(self._sizes[k]))
        self.draws = {k: draws[k] for k in order}
        return True

    def _losses(self, risk: Builtin, domain: int, variables: Sequence[Var]) -> Scaled | None:
        """Return the loss on each cell, or None if that is irrational, too long or no such sum."""
        drawn, own = self._sampled.cells[domain], drawn_labels(domain)
        loss = op("apart", *(_DRAWN_LABEL if f is own else f for f in risk.args[1:]), _POINT)
        shape = (*[self._family.size()] * len(variables), len(drawn.masses))
        are_members = all(variable.sort is Sort.MEMBER for variable in variables)
        if SAMPLE in loss.free or not are_members or math.prod(shape) > LOSS_TABLE.most:
            return None
        *places, each_cell = np.ix_(*map(np.arange, shape))
        held = {v: Chosen(each) for v, each in zip(variables, places, strict=True)}
        held[_POINT] = Chosen(drawn.points)
        held[_LABEL] = Chosen(arrays.gathered(drawn.labels, each_cell.ravel()))
        try:
            values = self._evaluator.value(loss, {**self._fixed, **held})
        except (Undecided, NeedsSingles):
            return None
        flat = arrays.reshaped(values, lambda entries: np.broadcast_to(entries, shape).ravel())
        if (found := arrays.as_vector(flat, math.prod(shape))) is None:
            return None
        table = Scaled.of(found.reduced())
        table = table._replace(entries=table.entries.reshape(-1, shape[-1]))
        # The distance from the labels drawn at a point to a fraction is not a sum over them.
        noisy = table.entries[:, np.bincount(drawn.points)[drawn.points] > 1]
        is_sum = own not in risk.args or ((noisy == 0) | (noisy == table.scale)).all()
        return table if is_sum else None

    def count(self, sizes: Sizes) -> int:
        return math.prod(draws.rows(sizes[domain]) for domain, draws in self.draws.items())

    def value_count(self, risk: Expr, sizes: Sizes) -> int:
        rows = self._rows[_renamed(risk, frozenset(self._fixed)).risk]
        return rows.largest * sizes[rows.domain] + 1

    def cost(self, sizes: Sizes, further: int) -> int:
        sized = [(draws, sizes[domain]) for domain, draws in self.draws.items()]
        each = costs.CLAIM_SAMPLE + costs.CLAIM_LIMB * (costs.limb_count(sized) - 1)
        return costs.listing([[one] for one in sized], further + self.count(sizes) * each)

    @cached_property
    def samples(self) -> dict[int, SampleTable]:
        return {k: SampleTable.of(draws, self._sizes[k]) for k, draws in self.draws.items()}

    def release(self) -> None:
        """Free the tables. They are listed again, in the same order, if they are needed."""
        vars(self).pop("samples", None)

    def sample(self, columns: Sequence[int]) -> CellCounts:
        """Return the sample that takes these columns of the domains' tables."""
        sample = {}
        for (domain, table), column in zip(self.samples.items(), columns, strict=True):
            counts = table.counts(column, self._sizes[domain])
            sample[domain] = list(zip(self.draws[domain].origins, counts, strict=True))
        return sample

    def values(self, risk: Expr, held: Held, columns: Sequence[slice]) -> Ratios:
        """Return a risk on a block of samples, for the members that its variables hold."""
        renamed, variables, _ = _renamed(risk, frozenset(self._fixed))
        domain, start, scale, largest = self._rows[renamed]
        rows: Any = 0
        for choice in (held[variable].value for variable in variables):
            place = self._places[choice] if isinstance(choice, Hypothesis) else choice
            rows = rows * self._family.size() + place
        axis, size = list(self.draws).index(domain), self._sizes[domain]
        sums = self.samples[domain].sums[start:, columns[axis]][np.ravel(rows)]
        lengths = (-1 if at == axis else 1 for at in range(len(columns)))
        shape = (*np.shape(rows)[: -len(columns)], *lengths)
        return Ratios.over(sums.reshape(shape), size * scale, largest * size)

    @cached_property
    def _places(self) -> Mapping[Hypothesis, int]:
        return {member: place for place, member in enumerate(self._family.members())}


def drawn_labels(domain: int) -> Expr:
    return op("seen", core.const(domain), core.const(domain), SAMPLE)
