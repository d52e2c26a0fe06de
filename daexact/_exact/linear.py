"""Linear programmes with rational data: HiGHS proposes, and exact arithmetic decides.

The float solution is first rounded to small fractions. If that fails its check, its basis is solved
exactly, and improved in floats with the errors magnified. The exact simplex method does whatever is
left. No answer is returned before it has been rechecked.
"""

from collections.abc import Container, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from daexact._budget import checkpoint
from daexact._exact.constraints import (
    Constraint,
    Vector,
    dot,
    is_contradiction,
    is_feasible,
    upper_bound,
)
from daexact._exact.floating import FloatSolver
from daexact._exact.simplex import Answer, Simplex, Sparse, Status

__all__ = ["Constraint", "Programme", "Solution", "maximise"]

_REFINEMENTS = 4


@dataclass(frozen=True)
class Solution:
    """An answer with its certificate. Variables and weights that are absent are 0.

    `dual` weighs the constraints, by position. If the status is "optimal", their weighted sum
    bounds the objective by `value`, which `primal` attains. If it is "infeasible", their sum is a
    contradiction. If it is "unbounded", the objective grows without end from `primal` along `ray`.
    """

    status: Status
    value: Fraction | None
    primal: dict[Any, Fraction]
    dual: dict[int, Fraction]
    ray: dict[Any, Fraction]


def maximise(
    objective: Vector, constraints: Sequence[Constraint], *, free: Container[Hashable] = ()
) -> Solution:
    """Maximise exactly. Variables are at least 0 unless `free`, and relations are <= or ==.

    >>> best = maximise({"x": 1, "y": 1}, [Constraint({"x": 3, "y": 6}, "<=", 1)])
    >>> best.value, best.primal, best.dual
    (Fraction(1, 3), {'x': Fraction(1, 3)}, {0: Fraction(1, 3)})
    """
    return Programme(objective, constraints, free=free).solve()


class Programme:
    """A programme that can be solved again and again with some constraints switched off."""

    def __init__(
        self,
        objective: Vector,
        constraints: Sequence[Constraint],
        *,
        free: Container[Hashable] = (),
    ) -> None:
        columns: dict[Hashable, int] = {}

        def numbered(terms: Vector) -> Sparse:
            checkpoint()
            return {columns.setdefault(k, len(columns)): v for k, v in terms.items() if v}

        if any(constraint.relation not in ("<=", "==") for constraint in constraints):
            raise ValueError("A linear programme takes only <= and ==.")
        self._objective = numbered(objective)
        self._rows = [row._replace(terms=numbered(row.terms)) for row in constraints]
        self._names = list(columns)
        self._free = {column for name, column in columns.items() if name in free}
        self._floats = FloatSolver(self._objective, self._rows, len(columns), self._free)

    def switch_off(self, positions: Iterable[int]) -> None:
        """Leave out these constraints, and no others, from now on."""
        self._floats.switch_off(set(positions))

    def estimate(self) -> dict[Any, float] | None:
        """Return the float solver's optimal point if it has one. It may guide but not decide."""
        if (values := self._floats.point()) is None:
            return None
        return {name: value for name, value in zip(self._names, values, strict=True) if value}

    def solve(self) -> Solution:
        rows = {index: row for index, row in enumerate(self._rows) if index not in self._floats.off}
        for answer in self._proposals(rows):
            if answer is not None and self._is_certified(answer, rows):
                status, primal, dual, ray = answer
                return Solution(
                    status,
                    Fraction(dot(self._objective, primal)) if status == "optimal" else None,
                    {self._names[v]: Fraction(x) for v, x in sorted(primal.items()) if x},
                    {row: Fraction(y) for row, y in sorted(dual.items()) if y},
                    {self._names[v]: Fraction(x) for v, x in sorted(ray.items()) if x},
                )
        raise AssertionError("The exact simplex method gave an answer that failed its check.")

    def _is_certified(self, answer: Answer, rows: dict[int, Constraint]) -> bool:
        if not answer.dual.keys() <= rows.keys():
            return False
        weighted = [(weight, rows[index]) for index, weight in answer.dual.items()]
        if answer.status == "infeasible":
            return is_contradiction(weighted, self._free)
        if answer.status == "optimal":
            bound = upper_bound(self._objective, weighted, self._free)
            is_best = bound == dot(self._objective, answer.primal)
        else:
            cone = (row._replace(bound=0) for row in rows.values())
            grows = dot(self._objective, answer.ray) > 0
            is_best = grows and is_feasible(answer.ray, cone, self._free)
        return is_best and is_feasible(answer.primal, rows.values(), self._free)

    def _proposals(self, rows: dict[int, Constraint]) -> Iterator[Answer | None]:
        """Yield answers, the cheapest first. The last is always right."""
        yield self._floats.rounded()
        may_be_feasible = self._floats.status != "kInfeasible"
        basis = self._floats.basis()
        for refinements_left in range(_REFINEMENTS, -1, -1):
            simplex = Simplex(rows, len(self._names), self._free, basis)
            errors = simplex.errors(self._objective)
            if errors.misplaced and (refinements_left < _REFINEMENTS or not may_be_feasible):
                yield simplex.contradiction()
            if not (refinements_left and (errors.misplaced or errors.gaining)):
                break
            basis = self._floats.refined(errors)
        yield simplex.maximise(self._objective)
