"""A linear programme in floats, solved by HiGHS. Nothing that it returns is trusted."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from daexact._budget import checkpoint
from daexact._exact.constraints import Constraint, Rational, Vector, magnitude
from daexact._exact.simplex import Answer, Basis, Errors, Sparse

_SLICE_SECONDS = 0.4
_HUGE, _FAR = 10**12, 10**5
_OPTIONS = {
    "output_flag": False,
    "threads": 1,  # This leaves no pool behind to hang a forked child.
    "solver": "simplex",
    "presolve": "off",  # Without it there is always a basis.
}


class FloatSolver:
    """Maximises over `size` numbered variables. Each row is divided by a scale of its own."""

    def __init__(
        self, objective: Sparse, rows: Sequence[Constraint], size: int, free: Collection[int]
    ) -> None:
        self._size, self._free = size, list(free)
        self._objective_scale = _scale(objective)
        self._scales = [_scale(row.terms) for row in rows]
        self._is_equality = np.array([row.relation == "==" for row in rows], dtype=bool)
        self._starts, self._indices, self._entries = [0], list[int](), list[float]()
        self._bounds: list[float] = []
        for row, scale in zip(rows, self._scales, strict=True):
            checkpoint()
            self._indices += row.terms
            self._entries += _floats(row.terms.values(), scale)
            self._starts.append(len(self._indices))
            self._bounds.append(_clipped(row.bound, scale, _HUGE))
        costs = np.zeros(size)
        costs[list(objective)] = _floats(objective.values(), self._objective_scale)
        self.off: set[int] = set()
        self._highs = self._loaded(costs, np.zeros(size), np.array(self._bounds))
        self._status: str | None = None

    def switch_off(self, rows: set[int]) -> None:
        for row in sorted(rows ^ self.off):
            upper = np.inf if row in rows else self._bounds[row]
            lower = upper if self._is_equality[row] and row not in rows else -np.inf
            self._highs.changeRowBounds(row, lower, upper)
            self._status = None
        self.off = rows

    @property
    def status(self) -> str:
        if self._status is None:
            self._status = self._run(self._highs)
        return self._status

    def point(self) -> list[float] | None:
        return self._highs.getSolution().col_value if self.status == "kOptimal" else None

    def rounded(self) -> Answer | None:
        """Return the float answer with each number replaced by a small fraction near it."""
        if self.status == "kOptimal":
            found = self._highs.getSolution()
            dual = self._row_weights(found.row_dual, self._objective_scale)
            return Answer("optimal", _rounded(found.col_value), dual, {})
        if self.status == "kInfeasible":
            _, exists, ray = self._highs.getDualRay()
            _release_threads(self._highs)
            if exists and (largest := np.abs(ray).max()) > 0:
                return Answer("infeasible", {}, self._row_weights(ray / largest, 1), {})
        return None

    def basis(self) -> Basis:
        return _basis(self._highs)

    def refined(self, errors: Errors) -> Basis:
        """Solve again around a nearly optimal basis, magnified until floats can see its errors."""
        size, scales = self._size, [1] * self._size + self._scales
        # A slack of the scaled row is smaller by that scale, and its cost is greater.
        values = {v: Fraction(value, scales[v]) for v, value in errors.values.items() if value}
        costs = {v: cost * scales[v] for v, cost in errors.costs.items() if cost}
        room = _magnified(values, errors.misplaced, len(scales))
        gains = _magnified(costs, errors.gaining, len(scales))
        by_entry = np.repeat(gains[size:], np.diff(self._starts)) * self._entries
        through_slacks = np.bincount(self._indices, by_entry, size) if self._indices else 0
        highs = self._loaded(gains[:size] - through_slacks, -room[:size], room[size:])
        highs.setBasis(self._highs.getBasis())
        self._run(highs)
        self._highs.setBasis(highs.getBasis())
        self._status = None
        return _basis(highs)

    def _row_weights(self, duals: Any, scale: Rational) -> Sparse:
        """Undo the scaling of the rows, and the change of sign that minimising brought."""
        return {i: Fraction(-y * scale, self._scales[i]) for i, y in _rounded(duals).items()}

    def _run(self, highs: Any) -> str:
        """Solve in slices of time, between which Ctrl-C and a time limit are heard."""
        seconds = _SLICE_SECONDS
        while True:
            checkpoint()
            highs.setOptionValue("time_limit", highs.getRunTime() + seconds)
            if highs.run().name == "kError" and highs.getModelStatus().name == "kNotset":
                # HiGHS refuses one thread once its other users have started a pool of several.
                highs.setOptionValue("threads", 0)
                highs.run()
            _release_threads(highs)
            if (status := str(highs.getModelStatus().name)) != "kTimeLimit":
                return status
            if highs.getInfo().simplex_iteration_count < 10:
                seconds *= 2  # A very large programme can spend a whole slice on resuming.

    def _loaded(self, costs: Any, floor: Any, bounds: Any) -> Any:
        import highspy

        highs, model = highspy.Highs(), highspy.HighsLp()
        for option, value in _OPTIONS.items():
            highs.setOptionValue(option, value)
        lower = np.where(self._is_equality, bounds, -np.inf)
        floor[self._free] = lower[list(self.off)] = -np.inf
        bounds[list(self.off)] = np.inf
        model.num_col_, model.num_row_ = self._size, len(bounds)
        model.col_cost_, model.col_lower_ = -costs, floor
        model.col_upper_ = np.full(self._size, np.inf)
        model.row_lower_, model.row_upper_ = lower, bounds
        matrix = model.a_matrix_
        matrix.format_ = highspy.MatrixFormat.kRowwise
        matrix.start_, matrix.index_, matrix.value_ = self._starts, self._indices, self._entries
        highs.passModel(model)
        return highs


def _release_threads(highs: Any) -> None:
    """HiGHS keeps the first count of threads that it meets, and would refuse the caller's own."""
    if highs.getOptionValue("threads")[1] == 1:
        highs.resetGlobalScheduler(False)


def _basis(highs: Any) -> Basis:
    basis = highs.getBasis()
    return Basis(
        {v for v, state in enumerate(basis.col_status) if state.name == "kBasic"},
        {i for i, state in enumerate(basis.row_status) if state.name != "kBasic"},
    )


def _magnified(numbers: Vector, wrong: Iterable[int], size: int) -> Any:
    """Return the numbers in units of the largest wrong one."""
    unit = max((magnitude(numbers[v]) for v in wrong), default=0) or _scale(numbers)
    array = np.zeros(size)
    array[list(numbers)] = [_clipped(number, unit, _FAR) for number in numbers.values()]
    return array


def _scale(terms: Vector) -> Rational:
    """Return a divisor that brings a row's largest entry into the range where floats do well."""
    largest = max(map(magnitude, terms.values()), default=1)
    return 1 if largest <= 100 and 100 * largest >= 1 else largest


def _floats(values: Iterable[Rational], scale: Rational) -> list[float]:
    return list(map(float, values if scale == 1 else (Fraction(v, scale) for v in values)))


def _clipped(value: Rational, scale: Rational, most: int) -> float:
    return _floats([max(-most * scale, min(value, most * scale))], scale)[0]


def _rounded(values: Any) -> Sparse:
    array = np.asarray(values, dtype=float)
    kept = np.flatnonzero(np.isfinite(array) & (np.abs(array) > 1e-9))
    return dict(zip(kept.tolist(), map(_simplest, array[kept].tolist()), strict=True))


@lru_cache(maxsize=4096)
def _simplest(value: float) -> Fraction:
    return Fraction(value).limit_denominator(100_000)
