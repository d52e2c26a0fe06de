"""Deciding an encoding's formula by splitting cases, with a linear programme for each."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from math import gcd, lcm
from typing import NamedTuple

from daexact import limits
from daexact._budget import checkpoint
from daexact._exact.constraints import Constraint, Rational, Vector, consequence, dot, magnitude
from daexact._exact.linear import Programme, maximise
from daexact.certificates.facts import fact
from daexact.certificates.format import Argument, Exclusion, Split, Step, WeightedSum
from daexact.certificates.formulas import Both, Either, GivenConstraint, Name, Proposition, asserted
from daexact.certificates.goals import Encoding
from daexact.prover.fact_sets import FactSet

_MARGIN = ("value", "#margin")
_TOLERANCE = 1e-8
_DROPPING_A_TERM = Fraction(-1, 2)  # It is easier to follow than any other step, which costs 1.


class _Values:
    """The variables that may be negative."""

    def __contains__(self, variable: object) -> bool:
        return isinstance(variable, tuple) and variable[0] == "value"


FREE = _Values()


class Model(NamedTuple):
    """An exact point that satisfies the formula, and atoms of it that are enough for that."""

    point: Mapping[Name, Fraction]
    atoms: Sequence[Constraint]


class Impossible(NamedTuple):
    """A weight for each row, or a split; `needs` holds the rows and alternatives it rests on."""

    needs: frozenset[int | Either]
    weights: Mapping[int, Rational]
    split: Either | None = None
    cases: Sequence[Impossible] = ()

    @property
    def size(self) -> int:
        return sum(case.size for case in self.cases) or 1


class Brancher:
    """The rows are the `optional` constraints, then the encoding's atoms, then the chosen facts."""

    def __init__(
        self, encoding: Encoding, fact_set: FactSet, optional: Sequence[Constraint] = ()
    ) -> None:
        self.encoding, self.fact_set = encoding, fact_set
        self.rows = list(optional)
        self._names: list[Name] = [()] * len(optional)
        self._row_of: dict[Proposition, int] = {}
        for number, node in enumerate(encoding.nodes):
            if isinstance(node, GivenConstraint):
                self._row_of[node] = len(self.rows)
                self.rows.append(node.constraint)
                self._names.append(("claim", number))
        self._first_fact = len(self.rows)
        for name in fact_set.facts:
            checkpoint()
            found = fact(name, encoding, fact_set.frames)
            assert found is not None
            self.rows.append(found)
            self._names.append(name)
        # Strict rows can be met together exactly if they can with a positive margin.
        rows = [*map(_with_margin, self.rows), Constraint({_MARGIN: 1}, "<=", 1)]
        self._programme = Programme({_MARGIN: 1}, rows, free=FREE)
        self._learnt: list[Impossible] = []

    @property
    def facts(self) -> Sequence[Constraint]:
        return self.rows[self._first_fact :]

    def run(self, optional: Collection[int] = ()) -> Model | Impossible:
        """Decide the formula together with the optional constraints at these positions."""
        return self._explore(self.encoding.formula, frozenset(optional), [], 0)

    def exclusion(self, found: Impossible, *, shortest: bool) -> Exclusion:
        """Write an impossibility as a certificate does, if asked with the least weight of steps."""
        numbers = {node: number for number, node in enumerate(self.encoding.nodes)}

        def written(part: Impossible, case: Proposition, before: frozenset[int]) -> Argument:
            known = before.union(
                self._row_of[n] for n in asserted(case) if isinstance(n, GivenConstraint)
            )
            if part.split is None:
                return self._sum(self._lightest(known) if shortest else part.weights)
            cases = zip(part.cases, part.split.parts, strict=True)
            return Split(numbers[part.split], [written(*pair, known) for pair in cases])

        return Exclusion(written(found, self.encoding.formula, frozenset()), self.fact_set.frames)

    def _explore(
        self, case: Proposition, before: frozenset[int | Either], pending: list[Either], depth: int
    ) -> Model | Impossible:
        limits.PROOF_DEPTH.enforce(depth, "The proof")
        checkpoint()
        stated = asserted(case)
        known = before.union(n if isinstance(n, Either) else self._row_of[n] for n in stated)
        pending = [n for n in stated if isinstance(n, Either) and n not in before] + pending
        split = self._examine(known, pending)
        if not isinstance(split, Either):
            return split
        cases, rest = [], [other for other in pending if other is not split]
        for part in split.parts:
            found = self._explore(part, known, rest, depth + 1)
            if isinstance(found, Model) or found.needs <= known:  # The split played no part.
                return found
            cases.append(found)
        needs = frozenset({split}).union(*(found.needs & known for found in cases))
        self._learnt.append(Impossible(needs, {}, split, cases))
        return self._learnt[-1]

    def _examine(
        self, known: frozenset[int | Either], pending: list[Either]
    ) -> Model | Impossible | Either:
        """Settle the rows known so far, or return an alternative that their solution misses."""
        for earlier in reversed(self._learnt):
            if earlier.needs <= known:
                return earlier
        if empty := next((either for either in pending if not either.parts), None):
            return empty
        self._programme.switch_off(row for row in range(self._first_fact) if row not in known)
        guess = self._programme.estimate() if pending else None
        if guess and guess.get(_MARGIN, 0) > 10 * _TOLERANCE:
            point = {v: Fraction(round(x * 2**40), 2**40) for v, x in guess.items()}
            if missed := _TruthAtPoint(point, _TOLERANCE).missed(pending):
                return missed
        solution = self._programme.solve()
        if solution.value is None or solution.value <= 0:
            weights = {row: w for row, w in solution.dual.items() if row < len(self.rows)}
            needs = frozenset(row for row in weights if row < self._first_fact)
            self._learnt.append(Impossible(needs, weights))
            return self._learnt[-1]
        reading = _TruthAtPoint(solution.primal, 0)
        return reading.missed(pending) or Model(
            solution.primal, reading.atoms(self.encoding.formula)
        )

    def _lightest(self, atoms: Collection[int]) -> Mapping[int, Rational]:
        """Find the contradiction with the least total weight, which has few steps."""
        rows = [*sorted(atoms), *range(self._first_fact, len(self.rows))]
        cancelling: dict[Name, dict[object, Rational]] = {}
        bounds, falsity, costs = {}, {}, dict[object, Rational]()
        for row in rows:
            terms, relation, bound = self.rows[row]
            for sign in (1, -1) if relation == "==" else (1,):
                costs[row, sign], bounds[row, sign] = -1, sign * bound
                falsity[row, sign] = (relation == "<") - sign * bound
                for variable, coefficient in terms.items():
                    cancelling.setdefault(variable, {})[row, sign] = sign * coefficient
        for variable, column in cancelling.items():
            if variable not in FREE:
                column[variable], costs[variable] = -1, _DROPPING_A_TERM
        constraints = [Constraint(bounds, "<=", 0), Constraint(falsity, "==", 1)]
        constraints += [Constraint(column, "==", 0) for column in cancelling.values()]
        best = maximise(costs, constraints).primal
        return {row: w for row in rows if (w := best.get((row, 1), 0) - best.get((row, -1), 0))}

    def _sum(self, weights: Mapping[int, Rational]) -> WeightedSum:
        total = consequence((weight, self.rows[row]) for row, weight in weights.items())
        assert total is not None
        named = [(weight, self._names[row]) for row, weight in weights.items()]
        named += [(left, ("nonnegative", *variable)) for variable, left in total.terms.items()]
        scale = Fraction(
            lcm(*(w.denominator for w, _ in named)), gcd(*(w.numerator for w, _ in named))
        )
        return WeightedSum([Step(weight * scale, name) for weight, name in named])


class _TruthAtPoint:
    """The truth of formulas at a point. With a tolerance it is a guess."""

    def __init__(self, point: Vector, tolerance: float) -> None:
        self._scale = lcm(*(value.denominator for value in point.values()))
        self._point = {v: int(value * self._scale) for v, value in point.items()}
        self._tolerance = int(Fraction(tolerance) * self._scale)
        self._truths: dict[Proposition, bool] = {}

    def missed(self, pending: Sequence[Either]) -> Either | None:
        unmet = (either for either in pending if not self._is_true(either))
        return next(unmet, None)

    def atoms(self, formula: Proposition) -> list[Constraint]:
        """Return true atoms that imply a true formula."""
        nodes = dict.fromkeys(pending := asserted(formula))
        while pending:
            if isinstance(node := pending.pop(), Either):
                stated = asserted(next(filter(self._is_true, node.parts)))
                pending += [part for part in stated if part not in nodes]
                nodes |= dict.fromkeys(stated)
        return [node.constraint for node in nodes if isinstance(node, GivenConstraint)]

    def _is_true(self, formula: Proposition) -> bool:
        if formula not in self._truths:
            if isinstance(formula, GivenConstraint):
                terms, relation, bound = formula.constraint
                slack = bound * self._scale - dot(terms, self._point)
                truth = slack > self._tolerance if relation == "<" else slack >= -self._tolerance
            else:
                join = all if isinstance(formula, Both) else any
                truth = join(map(self._is_true, formula.parts))
            self._truths[formula] = truth
        return self._truths[formula]


def _with_margin(row: Constraint) -> Constraint:
    if row.relation != "<":
        return row
    return Constraint(
        {**row.terms, _MARGIN: max(map(magnitude, row.terms.values()))}, "<=", row.bound
    )
