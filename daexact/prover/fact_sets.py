"""Choosing the facts that a search may use, from the few that read well to all of them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, islice
from math import comb
from typing import NamedTuple

from daexact import limits
from daexact.certificates.facts import patterns
from daexact.certificates.formulas import GivenConstraint, Name
from daexact.certificates.goals import Encoding

_MANY_TRIANGLES = 1_000


class FactSet(NamedTuple):
    facts: Sequence[Name]
    frames: Sequence[Sequence[str]] = ()


class TiedDomains(NamedTuple):
    """Domains that tv or a premise ties together, and the functions whose risks matter there."""

    domains: Sequence[int]
    functions: Sequence[str]


class FactSets:
    def __init__(self, encoding: Encoding) -> None:
        self.encoding = encoding
        atoms = (node for node in encoding.nodes if isinstance(node, GivenConstraint))
        variables = dict.fromkeys(v for atom in atoms for v in atom.constraint.terms)
        self.risks = [v[1:] for v in variables if v[0] == "risk"]
        self.tvs = [v[1:] for v in variables if v[0] == "tv"]
        tied = [{k} for k, _, _ in self.risks]
        tied += [set(pair) for pair in self.tvs] + [set(p.terms) for p in encoding.premises]
        sets: list[set[int]] = [{0}]
        for domains in filter(None, tied):
            joined = domains.union(*(other for other in sets if other & domains))
            sets = [other for other in sets if not other & domains] + [joined]
        self.groups = [self._group(domains) for domains in sorted(map(sorted, sets))]
        self.whole = self._group(sorted(set().union(*sets)))

    def readable(self) -> Iterator[FactSet]:
        """Yield sets of the facts that a paper would use, the small and the general first."""
        size = sum(3 * len(g.domains) * comb(len(g.functions), 3) for g in self.groups)
        # Most proofs take every triangle through the domain's labeling, and those are few.
        for is_sparse in (True, False) if size > _MANY_TRIANGLES else (False,):
            facts = list(islice(self._metric(is_sparse), limits.TRIANGLES.most + 1))
            limits.TRIANGLES.enforce(len(facts), "The claim")
            is_binary = self.encoding.theory.is_binary
            if not (is_binary and self.tvs):  # A proof about tv is never metric.
                yield FactSet(facts)
            if is_binary:
                yield FactSet([*facts, *self._binary(is_sparse)])

    def _metric(self, is_sparse: bool) -> Iterator[Name]:
        for group in self.groups:
            for k in group.domains:
                for a, b, c in _triples(k, group.functions, is_sparse):
                    yield from (("triangle", k, *way) for way in ((a, b, c), (b, c, a), (c, a, b)))
            for n in self._premises(group):
                yield from (("premise", n, a, b) for a, b in combinations(group.functions, 2))
                yield ("premise total", n)

    def _binary(self, is_sparse: bool) -> Iterator[Name]:
        for domains, functions in self.groups:
            pairs = list(combinations(functions, 2))
            for k in domains:
                yield from (("at most one", k, *pair) for pair in pairs)
                yield from (("perimeter", k, *t) for t in _triples(k, functions, is_sparse))
                if "1" in functions:
                    yield ("constants", k)
            for i, j in (pair for pair in self.tvs if pair[0] in domains):
                yield from (("tv", *ends, *pair) for ends in ((i, j), (j, i)) for pair in pairs)
                yield ("tv at most one", i, j)

    def complete(self, groups: Sequence[TiedDomains]) -> FactSet:
        """The facts about the mass of each pattern. Whatever meets them is a real case."""
        size = 0
        for group in groups:
            limits.FRAME_FUNCTIONS.enforce(len(group.functions), "The claim")
            rows = sum(k in group.domains for k, _, _ in self.risks) // 2 + len(group.domains)
            rows += 10 * (len(self.tvs) + len(self.encoding.premises))
            size += rows * len(patterns(group.functions))
        limits.PATTERN_TERMS.enforce(size, "The claim")
        facts = [("patterns", f, *name) for f, g in enumerate(groups) for name in self._patterns(g)]
        facts += [("constants", k) for g in groups if "1" in g.functions for k in g.domains]
        return FactSet(facts, [group.functions for group in groups])

    def _patterns(self, group: TiedDomains) -> Iterator[Name]:
        every = patterns(group.functions)
        for k in group.domains:
            yield ("total", k)
            if "1" in group.functions:
                yield ("risk", k, "0", "1")
        yield from (("risk", *risk) for risk in self.risks if risk[0] in group.domains)
        yield from (("premise", n, p) for n in self._premises(group) for p in every)
        for i, j in (pair for pair in self.tvs if pair[0] in group.domains):
            yield from (("surplus", i, j, p) for p in every)
            yield ("tv", i, j)

    def _premises(self, group: TiedDomains) -> list[int]:
        return [
            n for n, p in enumerate(self.encoding.premises) if p.terms.keys() & set(group.domains)
        ]

    def _group(self, domains: Sequence[int]) -> TiedDomains:
        used = {name for k, *pair in self.risks if k in domains for name in pair}
        # With the constant 0 first, a pattern's bits are the functions' own values.
        first = ["0"] if used & {"0", "1"} else []
        others = [name for name in self.encoding.functions if name in used and name != "0"]
        return TiedDomains(
            domains, first + sorted(others, key=self.encoding.functions.__getitem__)[::-1]
        )


def _triples(domain: int, functions: Sequence[str], is_sparse: bool) -> Iterable[tuple[str, ...]]:
    if not is_sparse:
        return combinations(functions, 3)
    labeling = f"f{domain}"
    others = [name for name in functions if name != labeling] if labeling in functions else []
    return ((*pair, labeling) for pair in combinations(others, 2))
