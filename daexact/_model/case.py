"""A case: one target, its sources, a loss and a hypothesis class, on one list of points."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

from daexact import limits
from daexact._exact.points import Points
from daexact._exact.rationals import fraction_text
from daexact._exact.vectors import Rationals
from daexact._model.case_writer import file_contents, toml_text
from daexact._model.distribution import Distribution, require_distinct
from daexact._model.loss import Loss
from daexact._storage import write_file
from daexact.classes import CLASSES, Family, HypothesisClass, class_named
from daexact.errors import InvalidInput, Undefined, quoted, suggestion

_EXPECTATIONS = ("holds", "refuted", "inapplicable", "unknown")


@dataclass(frozen=True)
class StoredClaim:
    """A claim kept with a case, and the verdict it should get there."""

    text: str
    expect: str = "holds"

    def __post_init__(self) -> None:
        if not isinstance(self.text, str):
            raise InvalidInput(f"text is {quoted(self.text)}; it must be a claim in quotes.")
        if self.expect not in _EXPECTATIONS:
            hint = suggestion(str(self.expect), _EXPECTATIONS)
            raise InvalidInput(f"expect is {quoted(self.expect)}. {hint}")


class Case:
    """One target and any number of sources. Domain 0 is the target.

    The domains are placed on one list of points: `points` if that is given, else 0..m-1 for a
    table, else their own points in order of appearance. A table's columns follow that list.
    Where a sample repeats a point with both labels, the label there is their mean.
    """

    def __init__(
        self,
        *,
        target: object,
        sources: object = (),
        hypotheses: HypothesisClass | str,
        loss: object = "zero-one",
        points: object = None,
        title: str = "",
        claims: Iterable[StoredClaim | str] = (),
    ) -> None:
        hypotheses = as_class(hypotheses)
        if not isinstance(title, str):
            raise InvalidInput(f"title is {quoted(title)}; it must be text in quotes.")
        listed = sources if isinstance(sources, list | tuple) else [sources]
        given = [as_distribution(domain) for domain in (target, *listed)]
        limits.DOMAINS.enforce(len(given), "The case")
        self.hypotheses = hypotheses
        self.loss = Loss.of(loss)
        self.title = title
        self.claims = tuple(StoredClaim(c) if isinstance(c, str) else c for c in claims)
        for index, domain in enumerate(given):
            self._check_labels(domain, index)
        self.points, places = place(
            given, hypotheses, None if points is None else Points.of(points)
        )
        self.domains = tuple(
            self._moved(domain, where) for domain, where in zip(given, places, strict=True)
        )
        self.family: Family = hypotheses.on(self.points)
        if self.loss.is_zero_one and not self.family.is_binary:
            raise InvalidInput(
                "hypotheses.rows has values other than 0 and 1, which zero-one loss does not "
                'allow. Choose another loss, such as loss = "absolute".'
            )

    @property
    def target(self) -> Distribution:
        return self.domains[0]

    @property
    def sources(self) -> tuple[Distribution, ...]:
        return self.domains[1:]

    def domain(self, index: int) -> Distribution:
        if not isinstance(index, int | np.integer) or not 0 <= index < len(self.domains):
            raise InvalidInput(
                f"There is no domain {quoted(index)}: the case has a target, domain 0, "
                f"and {len(self.sources)} source{'' if len(self.sources) == 1 else 's'}."
            )
        return self.domains[index]

    def masses(self, domain: int) -> Rationals:
        return self.domain(domain).masses

    def labels(self, domain: int, *, on: int | None = None) -> Rationals:
        """Return a domain's labeling, which must be known everywhere, or where `on` has mass."""
        labelled = self.domain(domain)
        if labelled.labels is None:
            raise Undefined(f"{domain_name(domain)} has no labels")
        if (needed := labelled.unlabelled) is not None:
            if on is not None:
                needed = needed & (self.masses(on).numerators > 0)
            if needed.any():
                point = self.points.text(int(np.argmax(needed)))
                raise Undefined(f"{domain_name(domain)} has no label at {point}")
        return labelled.labels

    def replace(self, **changes: Any) -> Case:
        """Return a copy with some of the constructor's keywords changed."""
        return Case(**(self._keywords() | changes))

    def to_table(self) -> dict[str, Any]:
        """Return the contents of this case's file, as plain lists, integers and strings."""
        claims = list(map(asdict, self.claims))
        return file_contents(
            self.title, self.points, self.loss, self.domains, self.hypotheses, claims
        )

    def to_toml(self) -> str:
        """Return the text of this case's file."""
        return toml_text(self.to_table())

    def save(self, path: str | PathLike[str], *, overwrite: bool = False) -> None:
        """Write this case's file. One that exists is kept unless `overwrite` is set."""
        write_file(path, self.to_toml(), overwrite=overwrite)

    def __eq__(self, other: object) -> bool:
        return self.to_toml() == other.to_toml() if isinstance(other, Case) else NotImplemented

    def __hash__(self) -> int:
        return hash(tuple(domain.masses for domain in self.domains))

    def __copy__(self) -> Case:
        twin = object.__new__(Case)  # Without this, copying would build the case again.
        vars(twin).update(vars(self))
        return twin

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Case, **self._keywords()), ()  # A family need not pickle.

    def __repr__(self) -> str:
        if len(self.points) > 50:
            return f"<case on {len(self.points)} points with {len(self.domains)} domains>"
        return f"daexact.loads('''\n{self.to_toml()}''')"

    def _keywords(self) -> dict[str, Any]:
        names = ("target", "sources", "hypotheses", "loss", "points", "title", "claims")
        return {name: getattr(self, name) for name in names}

    def _check_labels(self, domain: Distribution, index: int) -> None:
        if self.loss.is_zero_one and (labels := domain.labels) is not None:
            tops = labels.numerators
            if len(outside := np.flatnonzero((tops < 0) | (tops > labels.denominator))):
                raise InvalidInput(
                    f"{domain_key(index)}.labels[{outside[0]}] is "
                    f"{fraction_text(labels[int(outside[0])])}, but under zero-one loss a label "
                    "lies in [0, 1]. Write two classes as 0 and 1, or choose another loss."
                )

    def _moved(self, domain: Distribution, places: NDArray[np.int64]) -> Distribution:
        """Return the domain on this case's points."""
        if domain.points is self.points and not domain.is_sample:
            return domain
        size = len(self.points)
        masses = domain.masses.summed_by(places, size)
        if domain.labels is None:
            return Distribution(self.points, weights=masses)
        known = (
            np.arange(len(places))
            if domain.unlabelled is None
            else np.flatnonzero(~domain.unlabelled)
        )
        labels, places = domain.labels.take(known), places[known]
        counts = np.bincount(places, minlength=size).tolist()
        sums = labels.summed_by(places, size)
        means = [part / count if count else None for part, count in zip(sums, counts, strict=True)]
        if not self.loss.is_zero_one:
            for label, where in zip(labels, places.tolist(), strict=True):
                if label != means[where]:
                    raise InvalidInput(
                        f"The point {self.points.text(where)} has two different labels, "
                        "which only zero-one loss allows."
                    )
        return Distribution(self.points, weights=masses, labels=means)


def require_case(case: object) -> Case:
    if not isinstance(case, Case):
        raise InvalidInput(f"case is {quoted(case)}; give a Case, such as load(path) returns.")
    return case


def as_class(value: object) -> HypothesisClass:
    """Return a hypothesis class as it is, and build one that is given by its name or its type."""
    if isinstance(value, HypothesisClass):
        return value
    if isinstance(value, str):
        return class_named(value)
    for name, kind in CLASSES.items():
        if value is kind:
            return class_named(name)
    raise InvalidInput(
        f"hypotheses is {quoted(value)}; give a class, such as Thresholds() or Table(rows), "
        "or its name."
    )


def as_distribution(value: object) -> Distribution:
    """Return a distribution as it is, and an array as its sample."""
    return value if isinstance(value, Distribution) else Distribution(value)


def place(
    domains: Sequence[Distribution],
    hypotheses: HypothesisClass | None,
    points: Points | None = None,
) -> tuple[Points, list[NDArray[np.int64]]]:
    """Return one list of distinct points, and where each domain's points lie in it."""
    columns = None if hypotheses is None else hypotheses.columns
    first = domains[0].points
    if points is None and columns is not None:
        require_columns(domains, columns)
        points = Points.numbered(columns)
    elif points is None and all(d.points is first and not d.is_sample for d in domains):
        points = first
    if points is not None:
        require_distinct(points)
        if all(domain.points is points for domain in domains):
            return points, [np.arange(len(points))] * len(domains)
    parts = [domain.points for domain in domains]
    joined = Points.joined(parts if points is None else [points, *parts])
    firsts, group_of = joined.groups
    skipped = 0 if points is None else len(points)
    if points is not None and len(firsts) > skipped:
        stray = joined.text(int(firsts[skipped]))
        if columns is not None:
            raise InvalidInput(
                f"The table's rows have {columns} entries, one for each point, but a domain on "
                f"{max(map(len, parts))} points has {stray}, which is not one of them."
            )
        raise InvalidInput(f"A domain has the point {stray}, which is not in `points`.")
    places = np.split(group_of[skipped:], np.cumsum([len(part) for part in parts[:-1]]))
    return joined.take(firsts) if points is None else points, places


def require_columns(domains: Sequence[Distribution], columns: int) -> None:
    """Refuse masses on 0..k-1 for a wider table. Samples, and points picked out, may miss some."""
    if any(domain.is_sample or len(domain.points) >= columns for domain in domains):
        return
    listed = max(len(domain.points) for domain in domains)
    joined = Points.joined([Points.numbered(listed), *(domain.points for domain in domains)])
    if len(joined.groups[0]) == listed:
        raise InvalidInput(
            f"The table's rows have {columns} entries, one for each point, but the domains list "
            f"only {listed}. List every point, with mass 0 where it has none."
        )


def domain_name(index: int) -> str:
    return f"source {index}" if index else "the target"


def domain_key(index: int) -> str:
    """Name a domain as a case file's key, counting sources from 1."""
    return f"source[{index}]" if index else "target"
