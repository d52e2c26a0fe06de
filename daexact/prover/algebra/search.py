"""Looking for an argument: columns first, then squares, a lemma at one point, and case splits."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from daexact._exact.constraints import Rational
from daexact._language.core import TRUE, ZERO, Expr, Op, Sort, bind, op
from daexact.certificates.algebra import steps
from daexact.certificates.algebra.kernel import ProofKernel
from daexact.certificates.algebra.library import classical
from daexact.certificates.algebra.logic import is_comparison, parts_of
from daexact.certificates.algebra.polynomials import Poly, combined, expression
from daexact.certificates.algebra.problems import Problem
from daexact.prover.algebra import weights
from daexact.prover.algebra.columns import CandidatePool, Recipe
from daexact.prover.algebra.facts import Alternatives, origin_of
from daexact.prover.algebra.terms import GENERIC, generic_in, is_elementary, views_of


class Effort(NamedTuple):
    """How many columns a branch may have, and how many branches there may be."""

    columns: int
    branches: int
    lemmas: int = 2
    """How deep lemmas may lie within lemmas."""
    is_thorough: bool = False
    halves: bool = False
    """Whether to begin by splitting a parameter's range at its middle."""
    cites: bool = True
    """Whether the classical lemmas are at hand."""
    by_values: bool = False
    """Whether to work out each loss from its two values, with no triangle inequality."""


EFFORTS = (
    Effort(80, 12),
    Effort(1000, 1),
    Effort(200, 60, is_thorough=True),
    Effort(1500, 1, halves=True),
    Effort(3000, 1),
    Effort(600, 12, is_thorough=True),
)
GLANCE, UNAIDED = Effort(40, 6, lemmas=0), Effort(80, 12, lemmas=1, cites=False)
"""Classical lemmas bring in many terms, so first see whether one does it all, or none is needed."""
_BY_LABELS = Effort(60, 400, lemmas=0, is_thorough=True, by_values=True)
"""For a statement about a few members at one point, which a list of their labels settles."""
_SMALL = {False: Effort(25, 3), True: Effort(80, 6)}
_FAILURES = (0, 3, 20)
"""How many lemmas may fail, by how deep they may lie."""
_FOR_TWO_WEIGHTS = 400
"""The columns that a case needs where two sets of weights multiply each other."""
_FIRST_COLUMNS, _CUTS, _DEEPEST_SPLIT = 25, 12, 20


class ProofSearch:
    """Looks for proofs of one problem. The lemmas that it finds are kept between tries."""

    def __init__(self, problem: Problem) -> None:
        self.kernel = ProofKernel(problem)
        self.has_classical = any(name in classical() for name, _ in problem.lemmas)
        self._denial = op("not", problem.goal)
        self.lemmas: dict[Expr, steps.Source] = {}
        self._tried: dict[tuple[Expr, bool], int] = {}
        self.refutations: dict[tuple[Expr, ...], steps.Argument] = {}
        """The branches that are done with, by all that they assume."""

    def argument(self, effort: Effort, *, from_premises: bool = False) -> steps.Argument | None:
        """Chain backwards from the goal or, to show that they conflict, from the premises."""
        premises = list(self.kernel.problem.premises)
        return _Tree(self, effort, premises).refuted(premises if from_premises else [self._denial])

    def has_tried(self, condition: Expr, effort: Effort) -> bool:
        return self._tried.get((condition, effort.cites), 0) >= effort.columns

    def shown(self, condition: Expr, effort: Effort) -> steps.Source | None:
        """Try to prove a condition, at all values of the generic variables in it."""
        if condition not in self.lemmas and not self.has_tried(condition, effort):
            self._tried[condition, effort.cites] = effort.columns
            variables = tuple(each for each in GENERIC if each in condition.free)
            whole = bind("all", variables, [GENERIC[v] for v in variables], condition)
            tree = _Tree(self, effort, [*self.kernel.problem.premises, self._denial])
            denial = op("not", whole)
            if (argument := tree.refuted([denial])) and _assumes(argument, denial):
                source = steps.Shown(whole, argument)
                self.lemmas[condition] = steps.Instance(source, variables) if variables else source
        return self.lemmas.get(condition)


class _Tree:
    def __init__(self, search: ProofSearch, effort: Effort, given: Sequence[Expr]) -> None:
        self.search, self.effort, self.given = search, effort, given
        self.normaliser = search.kernel.normaliser
        self._branches, self._failures = effort.branches, 0

    def _show(self, condition: Expr) -> steps.Source | None:
        """Try a lemma with little effort, unless too many have failed."""
        lemmas, is_thorough = self.effort.lemmas, self.effort.is_thorough
        if self._failures >= _FAILURES[lemmas]:
            return self.search.lemmas.get(condition)
        cites = self.effort.cites and not is_elementary(condition)
        effort = _SMALL[is_thorough]._replace(lemmas=lemmas - 1, cites=cites)
        if cites and self.search.has_classical and not is_thorough:
            effort = GLANCE
        if self.search.has_tried(condition, effort):
            return self.search.lemmas.get(condition)
        found = self.search.shown(condition, effort)
        self._failures += found is None
        return found

    def refuted(self, goals: Sequence[Expr]) -> steps.Argument | None:
        effort = self.effort
        columns = CandidatePool(
            self.search.kernel,
            self._show,
            is_thorough=effort.is_thorough,
            by_values=effort.by_values,
        )
        columns.begin(self.given, goals, cites=effort.cites)
        if effort.halves and len(goals) == 1:
            columns.grow(_FIRST_COLUMNS)
            tries = (self._split(each, goals) for each in columns.knowledge.middles())
            return next(filter(None, tries), None)
        if effort.is_thorough and effort.lemmas > 1 and len(goals) == 1:
            columns.grow(1)
            if (found := self._pointwise(columns, goals)) is not None:
                return found
            for pair in columns.knowledge.ordered_squares(goals[0]):
                columns.add(Recipe(pair), 0)
        if not (urgent := self._open(columns, goals, None)):
            self._branches -= 1
        most = effort.columns
        if goals[1:] and columns.totals[1:] and effort.lemmas > 1:
            most = max(most, _FOR_TWO_WEIGHTS)
        found = self._combined(columns, min(_FIRST_COLUMNS, most) if urgent else most)
        if found is not None:
            return found
        if (point := weights.point_within(columns.found)) is None:
            return None
        if not urgent and (found := self._squared(columns, point)) is not None:
            return found
        choices = self._open(columns, goals, None) or self._open(columns, goals, point)
        if not choices or len(goals) > _DEEPEST_SPLIT or (self._branches <= 0 and not urgent):
            return None
        return self._split(choices[0], goals)

    def _split(self, choice: Alternatives, goals: Sequence[Expr]) -> steps.Argument | None:
        arguments = []
        for case in choice.cases:
            done, key = self.search.refutations, (*self.given, *goals, case)
            if (inner := done.get(key) or self.refuted([*goals, case])) is not None:
                done[key] = inner
            if inner is None or not _assumes(inner, case):
                return inner
            arguments.append(inner)
        return steps.Cases(choice.source, tuple(arguments))

    def _combined(self, columns: CandidatePool, most: int) -> steps.Combination | None:
        size = len(columns.found) + _FIRST_COLUMNS
        while True:
            has_more = columns.grow(min(size, most))
            usable = weights.usable(columns.found)
            is_stuck = usable and weights.point_within(usable) is None
            if is_stuck and (found := weights.combination(usable)) is not None:
                return found
            if not has_more or size >= most:
                return None
            size *= 2

    def _squared(
        self, columns: CandidatePool, point: weights.Point | None
    ) -> steps.Combination | None:
        """Add the squares that are negative at the programme's point, for as long as that helps."""
        roots = [root for root in columns.knowledge.roots if not any(map(generic_in, root))]
        for _ in range(_CUTS if roots else 0):
            assert point is not None
            size = len(columns.found)
            for base in weights.broken_squares(roots, point, self.normaliser):
                if (fact := columns.knowledge.shown_square(base)) is not None:
                    columns.add(Recipe((fact,)), 0)
            if len(columns.found) == size:
                break
            if (point := weights.point_within(columns.found)) is None:
                return weights.combination(weights.usable(columns.found))
        return None

    def _pointwise(self, columns: CandidatePool, goals: Sequence[Expr]) -> steps.Combination | None:
        """Where the goal compares sums over the points, try to prove it at each point."""
        goal = next((c for c in columns.found[:1] if not c.recipe.variables), None)
        if goal is None or (integrand := self._integrand(goal.poly)) is None:
            return None
        condition = op("<=", expression(integrand), ZERO)
        world = self.search.kernel.world
        by_values = world.power is not None and "rule" in condition.uses
        effort = self.effort._replace(lemmas=1, by_values=by_values)
        if world.labels and world.power is None and "labeling" not in condition.uses:
            effort = _BY_LABELS
        if condition is TRUE or (source := self.search.shown(condition, effort)) is None:
            return None
        columns = CandidatePool(self.search.kernel, self._show, is_thorough=False)
        columns.begin(self.given, goals, cites=False)
        columns.knowledge.learn(source, condition)
        return self._combined(columns, effort.columns)

    def _integrand(self, poly: Poly) -> Poly | None:
        """Return what is summed over the points, less any mass that weights all of it."""
        parts: list[tuple[Rational, Poly]] = []
        for term in filter(None, poly):
            views = views_of(term, self.normaliser)
            own = [v for v in views if [each.sort for each in v.variables] == [Sort.POINT]]
            if not own:
                return None
            parts.append((poly[term], {own[0].factors: own[0].sign}))
        whole = combined(parts)
        for atom in next(iter(whole), ()):
            is_mass = isinstance(atom, Op) and atom.name in ("mass", "drawn") and generic_in(atom)
            if is_mass and all(term.count(atom) == 1 for term in whole):
                rest = {tuple(a for a in term if a is not atom): c for term, c in whole.items()}
                return combined([(1, rest), (poly.get((), 0), {(): 1})])
        return None if () in poly else whole

    def _open(
        self, columns: CandidatePool, goals: Sequence[Expr], point: weights.Point | None
    ) -> list[Alternatives]:
        """Return the goal's alternatives or, given a point, those worth a split, best first."""
        known = columns.knowledge.sources
        left = [a for a in columns.knowledge.alternatives if not any(c in known for c in a.cases)]
        if point is None and self.effort is _BY_LABELS:
            # The indicators go first, then the labels. Each order of them is then plain.
            laws = [each for each in left if isinstance(each.source, steps.Axiom)]
            if laws:
                return sorted(laws, key=lambda each: "if" not in each.cases[0].uses)
        if point is None:
            return sorted((each for each in left if each.is_urgent), key=lambda a: len(a.cases))
        ranks = {key: rank for rank, key in enumerate(columns.wanted)}
        atoms: dict[Expr, int] = {}
        for (term, _), rank in ranks.items():
            atoms |= {atom: rank for atom in term if atom not in atoms}
        ranked = []
        for place, each in enumerate(left):
            polys = [[*self._comparisons(case)] for case in each.cases]
            is_met = any(own and all(_holds(*pair, point) for pair in own) for own in polys)
            match origin_of(each.source):
                case steps.Axiom("attained", (Op("if" | "at") as atom,)):
                    # Its products need the split, even where the point has it at 0 or 1.
                    own = [atoms[atom] - len(ranks) * (atom.name == "if")] if atom in atoms else []
                case _ if is_met:
                    own = []
                case steps.Axiom("attained", (Op("abs" | "max" | "min" as name) as atom,)):
                    sign = 1 if name == "min" else -1
                    own = [r for (t, s), r in ranks.items() if atom in t and (t[1:] or s == sign)]
                case steps.Axiom(_, (atom, *_)):
                    own = [atoms[atom] + 1] if atom in atoms else []
                case _:
                    terms = (term for own in polys for _, poly in own for term in poly)
                    own = [atoms[a] for term in terms for a in term if a in atoms] or [len(ranks)]
            ranked += [(min(own), place)] if own else []
        return [left[place] for _, place in sorted(ranked)]

    def _comparisons(self, condition: Expr) -> Iterator[tuple[str, Poly]]:
        parts = [condition] if is_comparison(condition) else parts_of(condition, "and")
        return map(self.search.kernel.comparison, filter(is_comparison, parts))


def _holds(relation: str, poly: Poly, point: weights.Point) -> bool:
    if not poly.keys() <= point.keys():
        return False
    value = sum(float(coefficient) * point[term] for term, coefficient in poly.items())
    if relation == "==":
        return abs(value) < weights.TOLERANCE
    return value > (weights.TOLERANCE if relation == "<" else -weights.TOLERANCE)


def _assumes(argument: steps.Argument, condition: Expr) -> bool:
    return steps.Given(condition) in steps.walk(argument)
