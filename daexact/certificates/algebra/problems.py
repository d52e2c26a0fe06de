"""An obligation as an algebraic proof sees it: finite conditions, and the lemmas it may cite."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

from daexact._language import core, tree
from daexact._language.claim import Claim, Setting
from daexact._language.core import Builtin, Const, Expr, Op, Sort, Var, op
from daexact._language.obligations import Obligation
from daexact.certificates.algebra.finite import finite
from daexact.certificates.algebra.polynomials import digest
from daexact.certificates.algebra.world import World
from daexact.certificates.conjecture import Conjecture
from daexact.certificates.linear_forms import Outside
from daexact.certificates.unrolling import unrolled

EARLIER = "#earlier"
"""The name under which a claim's earlier conditions are cited."""


class Lemma(NamedTuple):
    """A condition that holds for all members and real numbers in place of its variables."""

    variables: tuple[Var, ...]
    condition: Expr
    statement: tree.Sentence

    def at(self, terms: Sequence[Expr]) -> Expr:
        return core.substitute(self.condition, dict(zip(self.variables, terms, strict=True)))


@dataclass(frozen=True)
class Problem:
    """On every case of the world, the premises imply the goal.

    Each premise has the statements that it comes from. Those in `built_in` have been used already.
    """

    world: World
    premises: Mapping[Expr, Sequence[tree.Sentence]]
    goal: Expr
    lemmas: Mapping[tuple[str, int], Lemma]
    built_in: Sequence[tree.Sentence] = ()

    @cached_property
    def variables(self) -> frozenset[Var]:
        """Whatever a premise, a lemma or a law may say something particular about."""
        own = [*self.premises, self.goal, self.world.factor or core.ONE, core.SAMPLE]
        kept = (each.condition.free.difference(each.variables) for each in self.lemmas.values())
        return frozenset[Var]().union(*(each.free for each in own), *kept)


class Posed:
    """A claim at one setting. The `cited` conjectures, by name, are taken to be true."""

    def __init__(
        self, conjecture: Conjecture, setting: Setting, cited: Mapping[str, Conjecture]
    ) -> None:
        self.claim = _settled(conjecture.claim, setting, conjecture.sources)
        self.world = _world(conjecture, self.claim)
        self._sources, self._cited = conjecture.sources, cited

    @property
    def cited_expressions(self) -> list[Expr]:
        return [each.goal for _, _, each in self._lemmas(0)]

    def problem(self, place: int) -> Problem:
        """Return one obligation. It may cite those before it, so they must be proved as well.

        After the last comes that nothing meets the premises.
        """
        obligation = (*self.claim.obligations, self.claim.reach)[place]
        twins, built_in = _equal_labelings(obligation)

        def plain(condition: Expr) -> Expr:
            found = finite(condition, self.world.truths)
            return core.rewrite(found, lambda part: twins.get(part, part), frozenset({"labeling"}))

        premises: dict[Expr, list[tree.Sentence]] = {}
        for premise in obligation.premises:
            with suppress(Outside):  # To leave out a premise is safe.
                own = [] if premise.is_guard else [premise.statement]
                premises.setdefault(plain(premise.condition), []).extend(own)
        lemmas = {}
        for name, part, each in self._lemmas(place):
            with suppress(Outside):
                tests = [p.condition for p in each.premises if not p.is_guard]
                whole = plain(op("or", *(op("not", test) for test in tests), each.goal))
                fixed = (self.world.factor or core.ONE).free
                loose = (v for v in whole.free - fixed if v.sort in (Sort.MEMBER, Sort.REAL))
                lemmas[name, part] = Lemma(tuple(sorted(loose, key=digest)), whole, each.statement)
        return Problem(self.world, premises, plain(obligation.goal), lemmas, built_in)

    def _lemmas(self, place: int) -> Iterator[tuple[str, int, Obligation]]:
        lists = {EARLIER: self.claim.obligations[:place]}
        for name, other in self._cited.items():
            vectors = {n: over for n, over in other.claim.unknowns.items() if over is not None}
            if (
                name != EARLIER
                and not other.claim.constants
                and other.claim.is_sampled <= self.claim.is_sampled
                and vectors.items() <= self.claim.unknowns.items()
                and _world(other, other.claim).covers(self.world)
            ):
                lists[name] = _settled(other.claim, {}, self._sources).obligations
        for name, obligations in lists.items():
            yield from ((name, *pair) for pair in enumerate(obligations) if not pair[1].is_guard)


def _settled(claim: Claim, setting: Setting, sources: int | None) -> Claim:
    """Put in values and the number of sources. Even a guard that says nothing keeps its place."""
    stated = tuple(each._replace(is_guard=False) for each in claim.obligations)
    found = replace(claim, obligations=stated).at(setting)
    found = found if sources is None else found.changed(partial(unrolled, sources=sources))
    pairs = zip(found.obligations, claim.obligations, strict=True)
    return replace(found, obligations=tuple(a._replace(is_guard=b.is_guard) for a, b in pairs))


def _world(conjecture: Conjecture, claim: Claim) -> World:
    universe = replace(claim.universe, sources=conjecture.sources)
    if universe.has_triangle:
        [stated] = claim.reach.premises[0].condition.parts
        return World(universe, claim.domain_count, finite(stated, {}))
    if (beta := conjecture.theory.beta) is not None:
        return World(replace(universe, has_triangle=True), claim.domain_count, Const(beta))
    return World(universe, claim.domain_count)


def _equal_labelings(obligation: Obligation) -> tuple[dict[Expr, Expr], list[tree.Sentence]]:
    """Return a labeling to write for each that is assumed to equal it, and those premises."""
    twins: dict[Expr, Expr] = {}
    statements = []
    for premise in obligation.premises:
        match premise.condition:
            case Builtin(
                "equal", (Op("labeling", (Const(),)) as a, Op("labeling", (Const(),)) as b)
            ):
                kept, gone = twins.get(a, a), twins.get(b, b)
                twins = {old: kept if new is gone else new for old, new in twins.items()}
                twins[gone] = kept
                statements.append(premise.statement)
    return twins, statements
