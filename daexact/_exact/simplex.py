"""The simplex method in rationals, which finishes from a basis that a float solver proposed.

With n variables, variable n + i is the slack of row i. Every variable outside the basis is 0.
"""

from collections.abc import Collection, Mapping
from fractions import Fraction
from heapq import heapify, heappop, heappush
from typing import Literal, NamedTuple, TypeAlias

from daexact._budget import checkpoint
from daexact._exact.constraints import Constraint, Rational, dot, magnitude

Sparse: TypeAlias = dict[int, Rational]
Status: TypeAlias = Literal["optimal", "infeasible", "unbounded"]
_GREEDY_PIVOTS = 100  # After these comes Bland's rule, which is slower but cannot cycle.


class Answer(NamedTuple):
    status: Status
    primal: Sparse
    dual: Sparse
    ray: Sparse


class Basis(NamedTuple):
    """The variables that may differ from 0, and as many rows that hold with equality."""

    columns: set[int]
    rows: set[int]


class Errors(NamedTuple):
    """A basis's values and reduced costs, and the variables at which each has the wrong sign."""

    values: Sparse
    costs: Sparse
    misplaced: Collection[int]
    gaining: Collection[int]


class _Pivot(NamedTuple):
    row: int
    column: int
    entries: Sparse
    multiples: Sparse


class _Factors:
    """Gaussian elimination of a sparse matrix. Its pivots span a largest regular submatrix."""

    def __init__(self, rows: dict[int, Sparse]) -> None:
        self.steps: list[_Pivot] = []
        holders: dict[int, set[int]] = {}
        for row, entries in rows.items():
            for column in entries:
                holders.setdefault(column, set()).add(row)
        queue = [(len(entries), row) for row, entries in rows.items()]
        heapify(queue)
        while queue:
            length, row = heappop(queue)
            if not length or len(rows.get(row, ())) != length:
                continue
            entries = rows.pop(row)
            for column in entries:
                holders[column].remove(row)
            pivot = min(entries, key=lambda column: len(holders[column]))
            multiples: Sparse = {}
            for other in list(holders[pivot]):
                checkpoint()
                changed = rows[other]
                multiples[other] = factor = _quotient(changed[pivot], entries[pivot])
                for column, value in entries.items():
                    if rest := changed.get(column, 0) - factor * value:
                        changed[column] = rest
                        holders[column].add(other)
                    else:
                        del changed[column]
                        holders[column].remove(other)
                heappush(queue, (len(changed), other))
            self.steps.append(_Pivot(row, pivot, entries, multiples))

    def solve(self, by_row: Sparse) -> Sparse:
        rest, solution = dict(by_row), Sparse()
        for step in self.steps:
            _subtract(rest, rest.get(step.row, 0), step.multiples)
        for row, column, entries, _ in reversed(self.steps):
            if value := rest.get(row, 0) - dot(entries, solution):
                solution[column] = _quotient(value, entries[column])
        return solution

    def solve_transposed(self, by_column: Sparse) -> Sparse:
        rest, solution = dict(by_column), Sparse()
        for row, column, entries, _ in self.steps:
            if value := rest.get(column, 0):
                solution[row] = _quotient(value, entries[column])
                _subtract(rest, solution[row], entries)
        for step in reversed(self.steps):
            if value := dot(step.multiples, solution):
                solution[step.row] = solution.get(step.row, 0) - value
        return solution


class Simplex:
    """Maximises over `rows`, from a basis that need not be feasible or even regular."""

    def __init__(
        self, rows: Mapping[int, Constraint], size: int, free: Collection[int], start: Basis
    ) -> None:
        self.rows, self.size, self.free = rows, size, free
        self.basic, self.tight = start[0], start[1] & rows.keys()
        self.bounds = {index: row.bound for index, row in rows.items()}
        self.pivots = 0
        self._factorise()

    def errors(self, objective: Sparse) -> Errors:
        values, costs = self._values(self.bounds), self._prices(objective)[1]
        return Errors(values, costs, self._misplaced(values), self._gains(costs))

    def contradiction(self) -> Answer | None:
        """Return a proof of infeasibility if this basis shows one, with no pivot."""
        for variable, value in self._misplaced(self._values(self.bounds)).items():
            weights, rates = self._prices({variable: 1 if value < 0 else -1})
            if not self._gains(rates):
                return Answer("infeasible", {}, weights, {})
        return None

    def maximise(self, objective: Sparse) -> Answer:
        # Lowering the costs that tempt makes the basis optimal, so the dual method can start.
        shifted = dict(objective)
        _subtract(shifted, 1, self._gains(self._prices(objective)[1]))
        while wrong := self._misplaced(values := self._values(self.bounds)):
            leaving = self._choose(wrong)
            weights, rates = self._prices({leaving: 1 if values[leaving] < 0 else -1})
            if not (helpful := self._gains(rates)):
                return Answer("infeasible", {}, weights, {})
            costs = self._prices(shifted)[1]
            ratios = ((abs(_quotient(costs.get(v, 0), rate)), v) for v, rate in helpful.items())
            self._exchange(min(ratios)[1], leaving)
        while True:
            weights, costs = self._prices(objective)
            if not (gains := self._gains(costs)):
                return Answer("optimal", self._structural(values), weights, {})
            entering = self._choose(gains)
            sign = 1 if gains[entering] > 0 else -1
            ray = self._values({i: -sign * entry for i, entry in self._column(entering).items()})
            if not (blocking := self._misplaced(ray)):
                ray[entering] = sign
                return Answer("unbounded", self._structural(values), {}, self._structural(ray))
            ratios = ((abs(_quotient(values.get(v, 0), rate)), v) for v, rate in blocking.items())
            self._exchange(entering, min(ratios)[1])
            values = self._values(self.bounds)

    def _allows(self, variable: int, value: Rational) -> bool:
        if variable < self.size:
            return value > 0 or variable in self.free
        return value > 0 and self.rows[variable - self.size].relation != "=="

    def _gains(self, rates: Sparse) -> Sparse:
        return {v: rate for v, rate in rates.items() if rate and self._allows(v, rate)}

    def _misplaced(self, values: Sparse) -> Sparse:
        return {v: value for v, value in values.items() if value and not self._allows(v, value)}

    def _choose(self, candidates: Sparse) -> int:
        if self.pivots < _GREEDY_PIVOTS:
            return max(candidates, key=lambda variable: magnitude(candidates[variable]))
        return min(candidates)

    def _structural(self, values: Sparse) -> Sparse:
        return {variable: value for variable, value in values.items() if variable < self.size}

    def _column(self, variable: int) -> Sparse:
        if variable >= self.size:
            return {variable - self.size: 1}
        return {i: row.terms[variable] for i, row in self.rows.items() if variable in row.terms}

    def _values(self, bounds: Sparse) -> Sparse:
        """Return the basic variables at which each row, with its slack, equals its bound."""
        values, slacks = self.factors.solve(bounds), Sparse()
        for index in self.rows.keys() - self.tight:
            checkpoint()
            slacks[self.size + index] = bounds.get(index, 0) - dot(self.rows[index].terms, values)
        return values | slacks

    def _prices(self, costs: Sparse) -> tuple[Sparse, Sparse]:
        """Return a weight for each row, and what a unit of each other variable adds to the cost."""
        loose = {
            variable - self.size: cost
            for variable, cost in costs.items()
            if variable >= self.size and variable - self.size not in self.tight
        }
        rates = dict(costs)

        def charge(weights: Sparse) -> Sparse:
            for index, weight in weights.items():
                checkpoint()
                _subtract(rates, weight, {**self.rows[index].terms, self.size + index: 1})
            return weights

        return charge(loose) | charge(self.factors.solve_transposed(rates)), rates

    def _exchange(self, entering: int, leaving: int) -> None:
        for variable in (entering, leaving):
            if variable < self.size:
                self.basic ^= {variable}
            else:
                self.tight ^= {variable - self.size}
        self.pivots += 1
        self._factorise()

    def _factorise(self) -> None:
        rows = {
            index: {v: entry for v, entry in self.rows[index].terms.items() if v in self.basic}
            for index in sorted(self.tight)
        }
        self.factors = _Factors(rows)
        # A basis that is regular in floats may be singular in fact; keep its regular part.
        self.basic = {step.column for step in self.factors.steps}
        self.tight = {step.row for step in self.factors.steps}
        if rows:
            self._factorise()


def _quotient(top: Rational, bottom: Rational) -> Rational:
    value = Fraction(top, bottom)
    return value.numerator if value.denominator == 1 else value


def _subtract(target: Sparse, factor: Rational, vector: Sparse) -> None:
    if factor:
        for key, value in vector.items():
            target[key] = target.get(key, 0) - factor * value
