"""What every hypothesis class provides."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import cached_property, partial
from itertools import islice
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from daexact._exact.points import Points
from daexact._exact.rationals import fraction_text
from daexact._exact.vectors import Ints, Rationals, narrowed
from daexact.classes.samples import Contrast, tallied


class Hypothesis:
    """A function on a list of points. It iterates over its predictions, and prints as its rule.

    Two hypotheses are equal when their predictions are. Functions given here are called only
    when needed, so listing a class is cheap. `parameters` says which member this is, such as
    {"threshold": Fraction(2)} or {"row": 3}.
    """

    def __init__(
        self,
        rule: Callable[[], str],
        predict: Callable[[], Rationals],
        parameters: Mapping[str, object] | Callable[[], Mapping[str, object]] | None = None,
    ) -> None:
        self._rule = rule
        self._predict = predict
        self._parameters = parameters or {}

    @classmethod
    def fixed(cls, rule: str, values: Rationals) -> Hypothesis:
        """Return a function that is known by its values, such as a labeling."""
        return cls(lambda: rule, lambda: values)

    @classmethod
    def deferred(cls, find: Callable[[], Hypothesis]) -> Hypothesis:
        """Return the function that `find` gives, which is called whenever more is asked of it."""
        return cls(lambda: repr(find()), lambda: find().values, lambda: find().parameters)

    @cached_property
    def values(self) -> Rationals:
        return self._predict()

    @cached_property
    def parameters(self) -> Mapping[str, object]:
        return self._parameters() if callable(self._parameters) else self._parameters

    def at(self, indices: Callable[[], NDArray[Any]]) -> Hypothesis:
        """Return the same rule on a selection of the points, which is made only if needed."""
        return Hypothesis(self._rule, lambda: self.values.take(indices()), self._parameters)

    def __reduce__(self) -> tuple[Any, ...]:
        # The functions given to the constructor are mostly closures, which do not pickle.
        rule, predict = partial(str, repr(self)), partial(Rationals.of, self.values)
        return Hypothesis, (rule, predict, self.parameters)

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, index: int) -> Fraction:
        return self.values[index]

    def __iter__(self) -> Iterator[Fraction]:
        return iter(self.values)

    def __eq__(self, other: object) -> bool:
        return self.values == other.values if isinstance(other, Hypothesis) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.values)

    def __repr__(self) -> str:
        return self._rule()


def indicator(ones: NDArray[Any]) -> Rationals:
    """Return the predictions that are 1 where `ones` is true, and 0 elsewhere."""
    return Rationals(ones.astype(np.int64))


def totals_by(weights: Ints, groups: NDArray[Any], length: int) -> Ints:
    """Return the total weight in each of `length` groups, in the weights' own type."""
    return Rationals(weights).summed_by(groups, length).numerators.astype(weights.dtype, copy=False)


class Family(ABC):
    """A hypothesis class on one list of points: its distinct members, one at least.

    Weights are signed integers, one for each point, typed as `Ints` describes. The questions about
    weights are asked only of a binary family.
    """

    is_binary: bool = True

    @abstractmethod
    def size(self) -> int:
        """Return how many distinct members there are, without listing them."""

    @abstractmethod
    def members(self) -> Iterator[Hypothesis]:
        """Yield each distinct member once, lowest threshold or row first."""

    @abstractmethod
    def best(self, weights: Ints) -> tuple[int, Hypothesis]:
        """Return the greatest Σ w(x)·h(x), and a member h that attains it."""

    @abstractmethod
    def all_best(self, weights: Ints) -> Iterator[Hypothesis]:
        """Yield every member that attains `best`, lazily, in the order of `members`."""

    @abstractmethod
    def best_pair(self, weights: Ints) -> tuple[int, Hypothesis, Hypothesis]:
        """Return the greatest |Σ w(x)·(h(x) xor g(x))|, and members h and g that attain it."""

    @abstractmethod
    def shattered(self) -> tuple[int, ...]:
        """Return the indices of a largest set of points that the members label in every way."""

    def best_then(self, weights: Ints, then: Ints) -> Hypothesis:
        """Return, of the members that are best for `weights`, one that is best for `then`."""
        first, second = Rationals(narrowed(weights)), Rationals(narrowed(then))
        # One unit of the first outweighs any difference that the second can make.
        return self.best(narrowed((first * (abs(second).sum() + 1) + second).numerators))[1]

    def member(self, index: int) -> Hypothesis:
        """Return the member at this place in `members`, counting from 0."""
        return next(islice(self.members(), index, None))

    def totals(self, weights: Ints) -> Ints:
        """Return Σ w(x)·h(x) for every member in turn. Check `size` first."""
        sums = [member.values.numerators @ weights for member in self.members()]
        return np.array(sums, dtype=weights.dtype)

    def contains(self, values: Rationals) -> bool:
        """Say whether some member has exactly these predictions."""
        if not self.is_binary:
            return any(member.values == values for member in self.members())
        if not values.is_binary:
            return False
        ones = values.numerators != 0
        return self.best(2 * ones.astype("int64") - 1)[0] == int(ones.sum())


class HypothesisClass(ABC):
    """A kind of hypotheses, such as thresholds, before any points are given."""

    name: ClassVar[str]
    """The value of `class` in a case file."""

    columns: int | None = None
    """For a class defined on the points 0..m-1 alone, that m. `on` then goes by position."""

    @abstractmethod
    def on(self, points: Points) -> Family:
        """Restrict the class to these points. Equal points get equal predictions."""

    def on_samples(self, target: Points, source: Points, *, pairs: bool) -> tuple[Family, Contrast]:
        """Reduce two samples to weighted points, and restrict the class to those.

        A class may merge rows, so long as that changes neither the best pair, if `pairs` is set,
        nor otherwise the larger of the best weights for the gap and for its negative.
        """
        contrast = tallied(target, source)
        return self.on(contrast.points), contrast

    @abstractmethod
    def options(self) -> dict[str, Any]:
        """Return the constructor's keywords that rebuild this class, as a case file holds them."""

    def __repr__(self) -> str:
        settings = ", ".join(f"{key}={_written(value)}" for key, value in self.options().items())
        return f"{type(self).__name__}({settings})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, HypothesisClass):
            return NotImplemented
        return type(self) is type(other) and self.options() == other.options()

    def __hash__(self) -> int:
        return hash((self.name, self.columns))


def plain(value: Fraction) -> int | Fraction:
    """Return a whole number as an int, and any other as it is."""
    return value.numerator if value.denominator == 1 else value


def _written(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_written, value))}]"
    if isinstance(value, bool) or not isinstance(value, Fraction | int):
        return repr(value)
    text = fraction_text(value)
    return repr(text) if "/" in text else text
