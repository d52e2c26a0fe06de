"""The exact law of the target risk of weighted ERM."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

from daexact._display.blocks import Block, Cell, Paragraph, Sheet
from daexact._display.cases import case_summary
from daexact._display.numbers import short_text
from daexact._display.result import Result
from daexact._exact.reals import Real
from daexact._model.case import Case, require_case
from daexact._model.masses import domain_weights
from daexact._quantities.risks import min_risk
from daexact.limits import LOSS_TABLE, SAMPLING_WORK, SIDE_WORK
from daexact.sampling.cells import Scaled, predictions, table_size, tabulating_cost, target_risks
from daexact.sampling.costs import left_out
from daexact.sampling.laws import QUANTILES, ByTies, Law
from daexact.sampling.minimisers import (
    Minimisers,
    preference,
    ranked,
    require_samples,
    tie_rules,
)
from daexact.sampling.pairs import Pairs, winner_weights
from daexact.sampling.sizes import Sizes, require_affordable, sample_sizes, sizes_text
from daexact.sampling.tables import Indices
from daexact.sampling.unlisted import UnlistedMinimisers

_SHOWN_RISKS = 30


@dataclass(frozen=True)
class ErmLaws(ByTies[Law], Result):
    """The law of the target risk, as `best` and `worst`, or as `first`."""

    case: Case = field(repr=False)
    n: Sizes
    alpha: tuple[Fraction, ...]
    min_risk: Real
    reason: str = field(default="", repr=False)
    """Why the chance of doing worse than target-only ERM is unknown, if it is."""

    def fields(self) -> dict[str, object]:
        return {
            "n": self.n,
            "alpha": self.alpha,
            "min_risk": self.min_risk,
            **self.by_ties,
            "reason": self.reason or None,
            "witnesses": {rule: law.hypotheses for rule, law in self.by_ties.items()},
        }

    def blocks(self) -> Iterator[Block]:
        yield Paragraph(
            f"The target risk of weighted ERM with {sizes_text(self.n)} and "
            f"α = ({', '.join(map(short_text, self.alpha))}), on {case_summary(self.case)}. "
            f"The least risk in the class is {short_text(self.min_risk)}."
        )
        laws, header = list(self.by_ties.values()), [f"{rule} ties" for rule in self.by_ties]
        rows: list[Sequence[Cell]] = [("expected risk", *(law.expected_risk for law in laws))]
        rows += [(f"{100 * q}% quantile", *(law.quantile(q) for law in laws)) for q in QUANTILES]
        rows += [("P(worse than target only)", *(law.worse_than_target_only for law in laws))]
        yield Sheet(("", *header), rows)
        if self.reason:
            yield Paragraph(self.reason)
        risks, places = ranked([atom.risk for law in laws for atom in law.law])
        table: list[list[Cell]] = [[risk, *[0] * len(laws)] for risk in risks]
        atoms = ((column, atom) for column, law in enumerate(laws, 1) for atom in law.law)
        for place, (column, atom) in zip(places, atoms, strict=True):
            table[place][column] = atom.probability
        yield Sheet(("risk", *(f"probability, {each}" for each in header)), table[:_SHOWN_RISKS])
        if len(table) > _SHOWN_RISKS:
            yield Paragraph(f"… and {len(table) - _SHOWN_RISKS} greater risks; --json has all.")


def erm(case: Case, *, n: object, alpha: object, ties: str | None = None) -> ErmLaws:
    """Return the exact law of R0(h), where h minimises Σ αk·Rhatk over the class.

    `n` and `alpha` have one entry for each domain; with one source, the target's weight will do.
    Every way of breaking ties lies between `best` and `worst`. With ties="first" a tie goes to
    the lowest threshold or row.

    >>> from daexact import Case, Distribution, Table
    >>> coin = Distribution([0, 1], ["3/4", "1/4"], labels=[0, 0])
    >>> case = Case(target=coin, hypotheses=Table([[0, 0], [0, 1]]))
    >>> erm(case, n=[3], alpha=[1]).worst.law[-1]
    Atom(risk=Fraction(1, 4), probability=Fraction(27, 64))
    """
    domains = len(require_case(case).domains)
    sizes, weights = sample_sizes(n, domains), domain_weights(alpha, domains)
    require_samples(weights, sizes)
    learner = WeightedErm(case, weights, tie_rules(ties))
    require_affordable(SAMPLING_WORK, learner.cost, sizes, "The law of ERM")
    laws, reason = learner.laws(sizes, compared=True)
    return ErmLaws(laws, case, sizes, weights, min_risk(case).value, reason)


class WeightedErm:
    """Weighted ERM with fixed weights, at any sizes."""

    def __init__(self, case: Case, weights: Sequence[Fraction], rules: Sequence[str]) -> None:
        self.case, self.weights, self.rules = case, weights, rules
        self._unlisted = UnlistedMinimisers(case, weights, rules)
        self._is_listed = table_size(case) <= LOSS_TABLE.most or not self._unlisted.applies

    def cost(self, sizes: Sizes) -> int:
        return self._unlisted.cost(sizes) if self._asks_class(sizes) else self._listed.cost(sizes)

    def laws(self, sizes: Sizes, *, compared: bool = False) -> tuple[dict[str, Law], str]:
        """Return each rule's law, and why it is not compared with target-only ERM, if it is not."""
        if not self._asks_class(sizes):
            return self._listed_laws(sizes, compared)
        found = zip(self.rules, self._unlisted.laws(sizes), strict=True)
        if self.weights[0]:
            return {rule: Law.of(law, worse) for rule, (law, worse) in found}, ""
        return self._independent(
            {rule: Law.of(law, None) for rule, (law, _) in found}, sizes, compared
        )

    def _asks_class(self, sizes: Sizes) -> bool:
        if not self._is_listed or not self._unlisted.applies:
            return not self._is_listed
        cost = self._unlisted.cost(sizes)
        return cost < tabulating_cost(self.case) or cost < self._listed.cost(sizes)

    @cached_property
    def _members(self) -> Scaled:
        return predictions(self.case)

    @cached_property
    def _ranking(self) -> tuple[list[Real], Indices]:
        """The distinct target risks, and each member's place among them."""
        return ranked(target_risks(self.case, self._members))

    @cached_property
    def _listed(self) -> Minimisers:
        orders = [preference(rule, self._ranking[1]) for rule in self.rules]
        return Minimisers(self.case, self._members, self.weights, orders)

    def _listed_laws(self, sizes: Sizes, compared: bool) -> tuple[dict[str, Law], str]:
        listed, reason = self._listed, ""
        if compared and 0 < self.weights[0] < 1:
            cost = listed.listing_cost(sizes, first_apart=True)
            if cost <= max(SIDE_WORK.most, min(2 * listed.cost(sizes), SAMPLING_WORK.most)):
                pairs = Pairs(listed.terms(sizes), first_apart=True)
                found = winner_weights(pairs, listed.orders, self._ranking[1])
                laws = [self._law(list(weights), worse) for weights, worse in found]
                return dict(zip(self.rules, laws, strict=True)), ""
            reason = left_out("Comparing with target-only ERM", cost)
        worse = 0 if self.weights[0] == 1 else None
        laws = [self._law(weights, worse) for weights in listed.chances(sizes)]
        by_rule = dict(zip(self.rules, laws, strict=True))
        return (by_rule, reason) if self.weights[0] else self._independent(by_rule, sizes, compared)

    def _law(self, weights: Sequence[int], worse: int | None) -> Law:
        risks, levels = self._ranking
        totals, members = [0] * len(risks), dict[int, int]()
        for member, (level, weight) in enumerate(zip(levels.tolist(), weights, strict=True)):
            if weight:
                totals[level] += weight
                members.setdefault(level, member)
        member_at = self.case.family.member
        return Law.of(
            ((risks[k], member_at(members[k]), totals[k]) for k in sorted(members)), worse
        )

    def _independent(
        self, laws: dict[str, Law], sizes: Sizes, compared: bool
    ) -> tuple[dict[str, Law], str]:
        """Compare with target-only ERM where the target has no weight, so shares no sample."""
        if not compared or not sizes[0]:
            return laws, "There is no target sample, and so no target-only ERM to compare with."
        alone = WeightedErm(self.case, [Fraction(k == 0) for k in range(len(sizes))], self.rules)
        if (cost := alone.cost(sizes)) > SIDE_WORK.most:
            return laws, left_out("Comparing with target-only ERM", cost)
        baselines, _ = alone.laws(sizes)
        for rule, law in laws.items():
            worse = sum(
                (p * q for r, p in law.law for s, q in baselines[rule].law if r > s), Fraction(0)
            )
            laws[rule] = Law(law.law, law.hypotheses, worse)
        return laws, ""
