"""Ranking the catalogue's bounds on one case, with the evaluator alone."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

from daexact import limits
from daexact._budget import counted_off
from daexact._claims import tree
from daexact._claims.evaluator import Bindings, Bound, Evaluator
from daexact._claims.parser import parse
from daexact._claims.printing import to_text
from daexact._display.blocks import Block, Heading, Paragraph, Sheet
from daexact._display.numbers import number_text, short_text
from daexact._display.result import Result
from daexact._exact.rationals import fraction_text, to_fraction
from daexact._exact.reals import Real, enclosure
from daexact._exact.reprs import ExactRepr
from daexact._model.case import Case, require_case
from daexact._quantities.risks import least_weighted_risk
from daexact.catalogue.entries import FOLDER, Evidence, Given, entries
from daexact.classes import Hypothesis
from daexact.errors import InvalidInput, TooLarge, Undefined

_THIRD = Fraction(1, 3)
_POINTS_PER_STEP = 4_000


class Group(NamedTuple):
    """Bounds on one quantity at one hypothesis, which minimises this mixture of risks."""

    quantity: str
    minimised: str
    mixture: Mapping[int, Fraction | int]
    constants: Mapping[str, object]


GROUPS = {
    "risk": Group("Upper bounds on R0(h)", "R1", {1: 1}, {"beta": 1}),
    "excess": Group("Upper bounds on E0(h)", "R1", {1: 1}, {"beta": 1}),
    "weighted": Group("Upper bounds on E0(h)", "(R0 + R1)/2", {0: 1, 1: 1}, {"a": "1/2"}),
    "two-sources": Group(
        "Upper bounds on E0(h)",
        "(R0 + R1 + R2)/3",
        dict.fromkeys(range(3), _THIRD),
        {"a1": "1/3", "a2": "1/3"},
    ),
    "joint": Group("Lower bounds on R0(h) + R1(h)", "R1", {1: 1}, {}),
}


@dataclass(frozen=True)
class Ranked(ExactRepr):
    """A bound's two sides at its group's hypothesis.

    `hypotheses` has that one as h, and each other minimiser that the bound names. `minimised`
    says what each of those others minimises.
    """

    id: str
    group: str
    claim: str
    formula: str
    hypotheses: Mapping[str, Hypothesis]
    actual: Real
    bound: Real
    slack: Real
    minimised: Mapping[str, str]

    def fields(self) -> dict[str, object]:
        keys = ("id", "group", "claim", "formula", "actual", "bound", "slack")
        # Rules only: predictions at every point, for every bound, would swamp a large case.
        rules = {name: str(h) for name, h in self.hypotheses.items()}
        return {key: getattr(self, key) for key in keys} | {"witnesses": rules}


@dataclass(frozen=True)
class Ranking(Result):
    """The bounds that apply, by group and tightest first, and why each other one does not."""

    bounds: Sequence[Ranked]
    skipped: Mapping[str, str]

    def fields(self) -> dict[str, object]:
        skipped = [{"id": id, "reason": reason} for id, reason in self.skipped.items()]
        return {"bounds": self.bounds, "skipped_bounds": skipped}

    def blocks(self) -> Iterator[Block]:
        for name, members in groupby(self.bounds, key=lambda each: each.group):
            group, ranked = GROUPS[name], list(members)
            yield Heading(f"{group.quantity}, where h minimises {group.minimised}")
            named = dict.fromkeys(text for each in ranked for text in _hypotheses_text(each))
            yield Paragraph(
                f"Here {'; '.join(named)}. "
                f"The true value is {number_text(ranked[0].actual)}. Tightest first:"
            )
            rows = [(each.id, each.bound, each.slack, each.formula) for each in ranked]
            yield Sheet(("id", "bound", "slack", "formula"), rows)
        if self.bounds:
            yield Paragraph("`daexact lectures ID` defines a bound's terms and proves it.")
        for reason in dict.fromkeys(self.skipped.values()):
            ids = ", ".join(id for id, why in self.skipped.items() if why == reason)
            yield Paragraph(f"Not ranked, as {reason}: {ids}.")

    def in_brief(self) -> Iterator[Block]:
        """Show only the tightest bound on the target risk."""
        if best := next((each for each in self.bounds if each.group == "risk"), None):
            yield Paragraph(
                f"Where h minimises R1, R0(h) is {number_text(best.actual)}, and the tightest "
                f"known bound is {number_text(best.bound)} ({best.id}). Check this file alone to "
                "rank them all."
            )


def _hypotheses_text(bound: Ranked) -> Iterator[str]:
    for name, h in bound.hypotheses.items():
        which = f", which minimises {bound.minimised[name]}," if name in bound.minimised else ""
        yield f"{name}{which} is {h}"


def rank_bounds(case: Case) -> Ranking:
    """Evaluate each of the catalogue's true bounds that applies to a case, tightest first.

    Bounds are compared only with others on the same quantity, at the same hypothesis.
    """
    evaluator = _QuickEvaluator(require_case(case))
    chosen: dict[str, Hypothesis] = {}
    bounds, skipped, listed = [], {}, list(_bounds(case))
    for id, evidence, values in counted_off(listed, len(listed), "Ranking bounds"):
        try:
            claim = parse(_with_values(evidence, values))
            _require_suitable(case, evidence, claim)
            group = GROUPS[evidence.rank]
            if group.minimised not in chosen:
                chosen[group.minimised] = least_weighted_risk(case, group.mixture).witness
            h = chosen[group.minimised]
            bounds.append(_ranked(evaluator, id, evidence.rank, claim, h, values))
        except TooLarge:
            skipped[id] = "the case is too large to evaluate them quickly"
        except InvalidInput as reason:
            skipped[id] = str(reason).rstrip(".")
    bounds.sort(key=lambda each: (list(GROUPS).index(each.group), enclosure(each.slack).low))
    return Ranking(bounds, skipped)


def tight_bounds() -> dict[str, str]:
    """Return, by id, the claim of each true bound that some case attains, with constants set."""
    return {id: _with_values(each, values) for id, each, values in _bounds() if each.tight}


def _bounds(case: Case | None = None) -> Iterator[tuple[str, Evidence, Given]]:
    fitted = {} if case is None else _fitted(case)
    for entry in entries(FOLDER).values():
        for evidence in entry.evidence:
            if evidence.rank and not evidence.lender:
                given = {**evidence.given[0], **GROUPS[evidence.rank].constants, **fitted}
                name = entry.id + (" (corrected)" if evidence.role == "corrected" else "")
                yield (
                    name,
                    evidence,
                    {k: to_fraction(v) for k, v in evidence.constants(given).items()},
                )


def _with_values(evidence: Evidence, values: Given) -> str:
    return "".join(f"{k} = {fraction_text(v)}\n" for k, v in values.items()) + evidence.subject


def _fitted(case: Case) -> dict[str, Fraction]:
    """Propose the case's own density ratio B and mixture weight. The premises then test them."""
    masses, fitted = [domain.masses for domain in case.domains[:3]], {}
    if len(masses) > 1:
        ratio = Fraction(1)
        while (over := masses[0] - masses[1] * ratio)[x := int(over.numerators.argmax())] > 0:
            if not masses[1][x]:
                break
            ratio = masses[0][x] / masses[1][x]
        fitted["B"] = ratio
    if len(masses) > 2 and masses[1] != masses[2]:
        apart = masses[1] - masses[2]
        weight = (masses[0] - masses[2]).dot(apart) / apart.dot(apart)
        fitted["weight"] = min(max(weight, Fraction(0)), Fraction(1))
    return fitted


def _require_suitable(case: Case, evidence: Evidence, claim: tree.Claim) -> None:
    if claim.domain_count > len(case.domains):
        raise Undefined(f"they need {'a source' if len(case.domains) == 1 else 'two sources'}")
    is_metric = any("beta" in given for given in evidence.given)
    if not (case.loss.is_zero_one or (is_metric and case.loss.is_metric)):
        raise Undefined(f"they are not proved for {case.loss} loss")
    # These two go through the class without the evaluator's loops.
    if not case.family.is_binary and tree.Divergence("disc") in tree.walk(claim):
        _require_quick(case, case.family.size() ** 2 // 2)
    elif not (case.family.is_binary and case.loss.is_rational):
        _require_quick(case, case.family.size())


def _require_quick(case: Case, evaluations: int) -> None:
    is_big = any(domain.masses.numerators.dtype == object for domain in case.domains)
    slowness = 500 if not case.loss.is_rational else 30 if is_big else 1
    steps = 1 + slowness * len(case.points) // _POINTS_PER_STEP
    limits.RANKING_STEPS.enforce(evaluations * steps, "The bound")


class _QuickEvaluator(Evaluator):
    """Refuses to go through a large class, where its structure gives no shortcut."""

    def bind(
        self,
        variable: tree.Variable,
        bindings: Bindings,
        repeats: int,
        choices: Iterable[Hypothesis] | None = None,
        count: int = 0,
    ) -> Iterator[Bindings]:
        if choices is None or repeats > 1:
            _require_quick(self.case, repeats * (count or self.case.family.size()))
        return super().bind(variable, bindings, repeats, choices, count)


def _ranked(
    evaluator: Evaluator, id: str, group: str, claim: tree.Claim, h: Hypothesis, values: Given
) -> Ranked:
    bindings = {tree.Variable("h"): Bound(h)}
    minimised = {}
    for step in claim.statements:
        if isinstance(step, tree.Pick) and step.variable not in bindings:
            bindings[step.variable] = Bound(_one_tie(evaluator, step.among, bindings))
            minimised[step.variable.name] = to_text(step.among.body)
        elif isinstance(step, tree.Assume) and not evaluator.truth(step.condition, bindings):
            raise Undefined("the case does not meet their premises")
    last = claim.statements[-1]
    assert isinstance(last, tree.Require) and isinstance(last.condition, tree.Comparison)
    sides = last.condition.left, last.condition.right
    actual, bound = (evaluator.value(side, bindings) for side in sides)
    slack = bound - actual if last.condition.relation == "<=" else actual - bound
    named = {variable.name: bound_to.hypothesis for variable, bound_to in bindings.items()}
    formula = ", ".join([to_text(sides[1]), *(f"{k} = {short_text(v)}" for k, v in values.items())])
    return Ranked(id, group, claim.text, formula, named, actual, bound, slack, minimised)


def _one_tie(evaluator: Evaluator, among: tree.Extremum, bindings: Bindings) -> Hypothesis:
    """A bound holds for every tie, so one will do, and there may be too many to list."""
    if (objective := evaluator.objective(among, bindings)) is not None:
        return evaluator.case.family.best(objective.numerators)[1]
    return next(iter(evaluator.ties(among, bindings)[0]))
