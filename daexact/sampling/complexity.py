"""The exact Rademacher complexity of a class, or of its losses."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

import numpy as np

from daexact._budget import counted_off, progress
from daexact._display.blocks import Block, Paragraph
from daexact._display.cases import case_summary
from daexact._display.numbers import number_text, short_text
from daexact._display.result import Result
from daexact._exact.rationals import to_count
from daexact._exact.reals import Real, total
from daexact._model.case import Case, require_case
from daexact._model.masses import domain_weights
from daexact.classes import AllFunctions
from daexact.errors import InvalidInput
from daexact.limits import POINT_KINDS, SAMPLING_WORK
from daexact.sampling.cells import Cells, Scaled, cells, member_losses, predictions
from daexact.sampling.minimisers import require_samples
from daexact.sampling.needs import identity
from daexact.sampling.pairs import BLOCK, Pairs, Term
from daexact.sampling.routes import Chain, Effort, Route
from daexact.sampling.sizes import Sizes, require_affordable, sample_sizes, sizes_text
from daexact.sampling.tables import Draws, blocks, whole_factors
from daexact.sampling.walks import Walks


@dataclass(frozen=True)
class Complexity(Result):
    value: Real
    case: Case = field(repr=False)
    n: Sizes
    alpha: tuple[Fraction, ...]
    of: str
    """The class whose complexity this is, in words."""

    def fields(self) -> dict[str, object]:
        return {"rademacher": self.value, "of": self.of, "n": self.n, "alpha": self.alpha}

    def blocks(self) -> Iterator[Block]:
        weights = ", ".join(map(short_text, self.alpha))
        yield Paragraph(
            f"The Rademacher complexity of {self.of}, without absolute value, with "
            f"{sizes_text(self.n)} and α = ({weights}), on {case_summary(self.case)}:"
        )
        yield Paragraph(number_text(self.value))


def rademacher(
    case: Case,
    *,
    n: object,
    alpha: object = None,
    domain: int | None = None,
    loss: bool = False,
    against: int | None = None,
) -> Complexity:
    """Return E max over h of Σk (αk/nk) Σi σi·h(xi), over samples and fair signs σ.

    `n` has a size for each domain, or is the one size of `domain`, by default the target. The
    weights default to nk/N. With `loss`, h(xi) gives way to its loss against the domain's own
    labels or, given `against`, against that domain's labeling.

    >>> from daexact import AllFunctions, Case, Distribution
    >>> case = Case(target=Distribution([0, 1, 2], weights=[1, 1, 1]), hypotheses=AllFunctions())
    >>> rademacher(case, n=2).value
    Fraction(5, 12)
    """
    sizes = _sizes(require_case(case), n, domain)
    pooled = [Fraction(size, sum(sizes)) for size in sizes]
    weights = domain_weights(pooled if alpha is None else alpha, len(sizes))
    require_samples(weights, sizes)
    if against is not None:
        against, loss = to_count(against, "against"), True
    domains = [k for k, weight in enumerate(weights) if weight]
    drawn = [cells(case, k, (k if against is None else against) if loss else None) for k in domains]
    parts = [
        (_Maximum(d, domains, weights), times) for d, times in _signed_parts(case, drawn, loss)
    ]
    require_affordable(
        SAMPLING_WORK,
        lambda smaller: sum(part.cost(smaller) for part, _ in parts),
        sizes,
        "The Rademacher complexity",
    )
    each = counted_off(parts, len(parts), "Going through the points") if len(parts) > 1 else parts
    value = total(part.mean(sizes) * times for part, times in each)
    labels = "each domain's labels" if against is None else f"f{against}"
    of = f"the losses of H against {labels}" if loss else "H"
    return Complexity(value, case, sizes, weights, of)


def _sizes(case: Case, n: object, domain: int | None) -> Sizes:
    count = len(case.domains)
    if domain is not None or np.size(np.array(n, dtype=object)) == 1:
        case.domain(chosen := to_count(domain or 0, "domain"))
        if np.size(np.array(n, dtype=object)) != 1:
            raise InvalidInput("domain is given, so n must be the one size of its sample.")
        n = [sample_sizes(n, 1)[0] if k == chosen else 0 for k in range(count)]
    if not any(sizes := sample_sizes(n, count)):
        raise InvalidInput("n is 0 in every domain; the complexity needs one draw at least.")
    return sizes


def _signed_parts(
    case: Case, drawn: Sequence[Cells], loss: bool
) -> Iterator[tuple[list[Draws], int]]:
    """Yield the signed draws of each part that is maximised on its own, and how often it occurs."""

    def gains(members: Scaled, each: Cells) -> Scaled:
        if loss:
            return member_losses(case, members, each)
        return members._replace(entries=members.entries[:, each.points])

    def signed(masses: list[int], table: Scaled) -> Draws:
        # The first member's signed sum has mean 0, so taking it off changes nothing.
        relative = table.entries - table.entries[0]
        return Draws.merged(masses * 2, table._replace(entries=np.hstack([relative, -relative])))

    if not isinstance(case.hypotheses, AllFunctions):
        members = predictions(case)
        yield [signed(each.masses, gains(members, each)) for each in drawn], 1
        return
    # Each point's prediction is free of the others', so each point is a class of two members.
    constants = Scaled(np.repeat([[0], [1]], len(case.points), axis=1))
    tables = [gains(constants, each) for each in drawn]
    wholes = [sum(each.masses) for each in drawn]
    traits: list[list[object]] = [[] for _ in range(len(case.points))]
    for index, (each, table) in enumerate(zip(drawn, tables, strict=True)):
        slopes = (table.entries[1] - table.entries[0]).tolist()
        for point, mass, slope in zip(each.points.tolist(), each.masses, slopes, strict=True):
            traits[point].append((index, mass, identity(slope)))
    kinds = list(map(tuple, traits))
    counts = Counter(kinds)
    POINT_KINDS.enforce(len(counts), "The Rademacher complexity", "Use fewer points.")
    for kind, point in {kind: point for point, kind in enumerate(kinds)}.items():
        part = []
        for each, table, whole in zip(drawn, tables, wholes, strict=True):
            low, high = np.searchsorted(each.points, [point, point + 1])
            masses, entries = each.masses[low:high], table.entries[:, low:high]
            if elsewhere := whole - sum(masses):
                masses, entries = [*masses, elsewhere], np.pad(entries, ((0, 0), (0, 1)))
            part.append(signed(masses, table._replace(entries=entries)))
        yield part, counts[kind]


class _Maximum:
    """The mean of the greatest weighted sum over the members."""

    def __init__(self, draws: list[Draws], domains: list[int], weights: Sequence[Fraction]) -> None:
        self.draws, self.domains = draws, domains
        self.weights = [weights[domain] for domain in domains]

    def cost(self, sizes: Sizes) -> int:
        return min(self._costs(self._terms(sizes)[0]))

    def mean(self, sizes: Sizes) -> Real:
        terms, unit = self._terms(sizes)
        listing, *walking = self._costs(terms)
        whole = math.prod(sum(term.draws.masses) ** term.size for term in terms)
        summed = self.walked(terms) if walking and walking[0] < listing else self.listed(terms)
        return summed * (unit / whole)

    def listed(self, terms: list[Term]) -> Real | int:
        pairs = Pairs(terms)
        outer, inner = pairs.listed()
        sums = []
        most = max(1, BLOCK // (1 if pairs.is_rational else 200 * pairs.width))
        with progress("Going through the samples", pairs.count) as advance:
            for rows, columns in blocks((len(outer), len(inner)), most):
                greatest = outer.sums[0, rows, None] + inner.sums[0, columns]
                for here, there in zip(outer.sums[1:], inner.sums[1:], strict=True):
                    np.maximum(greatest, here[rows, None] + there[columns], out=greatest)
                sums.append(
                    outer.weights[rows] @ (greatest.astype(object) @ inner.weights[columns])
                )
                advance(greatest.size)
        return total(sums)

    def walked(self, terms: list[Term]) -> int:
        """By symmetry the greatest sum is the deepest fall: the number of starts that it sinks."""
        assert self._route is not None
        walks = Walks(terms, starts := Pairs(terms).reach + 1)
        return starts * walks.total - walks.weights([((), self._route)], 0)[0]

    def _terms(self, sizes: Sizes) -> tuple[list[Term], Fraction]:
        used = [sizes[domain] for domain in self.domains]
        factors, unit = whole_factors(self.draws, self.weights, used)
        return list(map(Term, self.draws, used, factors)), unit

    def _costs(self, terms: list[Term]) -> list[int]:
        pairs = Pairs(terms)
        listing = pairs.cost(1, 10, 1)
        if self._route is None:
            return [listing]
        return [listing, Effort([self._route], len(terms)).cost(terms, pairs.reach + 1)]

    @cached_property
    def _route(self) -> Route | None:
        chain = Chain.of(self.draws)
        return None if chain is None else chain.whole_route()
