"""What is to be proved: a claim, at some settings, on the cases of a theory."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial

from daexact import limits
from daexact._exact.vectors import Rationals
from daexact._language import core, tree
from daexact._language.claim import Claim, Setting
from daexact._language.core import TRUE, Const, Expr, Op, Sort, Var
from daexact._language.outline import outline
from daexact._language.settings import read_claim
from daexact._language.universe import Universe
from daexact._verdicts.reach import EveryCase, Reach
from daexact._verdicts.scope import Scope
from daexact._verdicts.values import Span
from daexact.certificates.linear_forms import Outside
from daexact.certificates.theories import Theory, theory_for
from daexact.certificates.unrolling import unrolled
from daexact.errors import InvalidInput

_FOR_ANY_LOSS = frozenset(
    "+ * / ** abs min max sqrt < <= == not and or if guard X H domains sources K vector entry "
    "admitted labeling rule mass apart known discrete "
    "risk equal in_class E min_risk drift lambda_star disc hdh".split()
)
"""The names that the encoding reads in a way that is true under every metric loss."""
_FIRST_DOMAIN: dict[Expr | None, int] = {core.DOMAINS: 0, core.SOURCES: 1}


@dataclass(frozen=True)
class Conjecture:
    """`sources` is their number, where a setting or the length of some weights fixes it."""

    claim: Claim
    settings: Sequence[Setting]
    theory: Theory
    sources: int | None = None

    @classmethod
    def read(
        cls,
        text: str,
        constants: Mapping[str, object] | None,
        beta: Fraction | None = None,
        sought: Collection[str] = (),
    ) -> Conjecture:
        claim, settings = read_claim(text, constants, sought)
        stated = replace(claim.universe, sources=None)
        if beta is not None and stated != Universe():
            raise InvalidInput("beta and the claim's setting both say what the loss is. Keep one.")
        if stated == Universe(has_triangle=True):
            factors = {claim.at(each).reach.premises[0].condition.parts[0] for each in settings}
            if len(factors) == 1 and isinstance(factor := factors.pop(), Const):
                beta = factor.value
        theory = theory_for(beta)
        if not theory.is_binary and "hdh" in claim.builtins:
            claim = claim.derived([tree.rewrite(each, _as_disc) for each in claim.statements])
        conjecture = cls(claim, settings, theory)
        sources = _sources(claim, settings[0])
        return conjecture if sources is None else conjecture.with_sources(sources)

    def with_sources(self, sources: int) -> Conjecture:
        return replace(self, claim=replace(self.claim, domain_count=sources + 1), sources=sources)

    @property
    def constants(self) -> dict[str, list[Fraction]]:
        """Each name's values or entries, from which `read` makes the settings again."""
        found: dict[str, list[Fraction]] = {}
        for name, first in self.settings[0].items():
            values = (s[name] for s in self.settings)
            numbers = dict.fromkeys(value for value in values if isinstance(value, Fraction))
            found[name] = list(first if isinstance(first, Rationals) else numbers)
        return found

    @property
    def open_numbers(self) -> list[str]:
        """The declared reals that have no value."""
        names = (name for name, over in self.claim.unknowns.items() if over is None)
        return [name for name in names if name not in self.claim.constants]

    def plain(self, setting: Setting) -> Claim:
        """Return the claim to encode: at a setting, and without what is so on every case here."""
        for name, over in self.claim.unknowns.items():
            if over is not None and over not in _FIRST_DOMAIN:
                raise Outside(f"{name} has an entry for each point or hypothesis")
            if over is not None and name not in setting:
                raise Outside(f"the weights {name} have no values, which --set would give")
        claim = self.claim.given(self.theory.granted).at(setting)
        if self.sources is not None:
            claim = claim.changed(partial(unrolled, sources=self.sources))
        if names := claim.uses & {"admitted", "size"}:
            claim = claim.changed(partial(core.rewrite, change=self._granted, names=names))
        return claim

    def reach(self, *, is_for_any_loss: bool = False) -> EveryCase:
        """Return the cases that a proof covers, given whether all its steps hold for any loss."""
        claim = self.claim
        is_general = claim.uses | claim.builtins <= _FOR_ANY_LOSS and claim.universe.labels is None
        reach = self.theory.reach(is_for_any_loss=is_for_any_loss and is_general)
        return replace(reach, sources=self.sources)

    def scope(self, reach: Reach, *spans: Span) -> Scope:
        if not reach.is_exhaustive:  # What was only tried may have stopped short of some settings.
            return Scope(outline(self.claim), reach)
        shown, ranges = outline(self.claim), list(map(self._range, self.open_numbers))
        if len(ranges) < len(self.claim.unknowns):  # A value may be outside what was declared.
            shown = replace(shown, has_premises=True)
        return Scope(shown, reach, self.settings, [*ranges, *spans])

    def _range(self, name: str) -> Span:
        """Return the range that a real is declared with."""
        own, span = Var(name, Sort.REAL, 0), Span(name)
        for premise in self.claim.reach.premises:
            if premise.is_guard or getattr(premise.statement, "name", None) != name:
                continue
            for test in core.conjuncts(premise.condition):
                match test:
                    case Op("<=", (Const(low), variable)) if variable is own:
                        span = span._replace(low=low)
                    case Op("<=", (variable, Const(high))) if variable is own:
                        span = span._replace(high=high)
                    case _:
                        span = span._replace(has_other_ends=True)
        return span

    def _granted(self, part: Expr) -> Expr:
        match part:
            case Op("<", (core.ZERO, Op("size"))):
                return TRUE
            case Op("admitted", factor, Universe(loss=None, labels=labels)):
                beta = self.theory.beta
                if labels in (None, 2) and not factor:
                    return TRUE
                if labels is None and beta is not None and factor == (Const(beta),):
                    return TRUE
        return part


def _as_disc(node: tree.Node) -> tree.Node:
    return tree.Name("disc") if node == tree.Name("hdh") else node


def _sources(claim: Claim, setting: Setting) -> int | None:
    sources = claim.universe.sources
    for name, over in claim.unknowns.items():
        if over in _FIRST_DOMAIN and isinstance(weights := setting.get(name), Rationals):
            own = len(weights) - 1 + _FIRST_DOMAIN[over]
            limits.DOMAINS.enforce(own + 1, name)
            if own != (sources or max(own, claim.domain_count - 1)):
                noun = "source" if over is core.SOURCES else "domain, the target first"
                raise InvalidInput(f"{name} has {len(weights)} entries, not one for each {noun}.")
            sources = own
    return sources
