"""Writing an algebraic proof as a paper would: lemmas, cases, and a few weighted steps."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from daexact._display.blocks import Block, Formula, Paragraph
from daexact._display.cases import counted
from daexact._display.latex_text import latex_text
from daexact._language import core, tree
from daexact._language.core import Bind, Expr, Op, Sort, Var, op
from daexact._language.latex import formula
from daexact._language.printer import to_text
from daexact.certificates.algebra import steps
from daexact.certificates.algebra.kernel import ProofKernel
from daexact.certificates.algebra.logic import parts_of
from daexact.certificates.algebra.polynomials import Poly, combined, constant, digest, number
from daexact.certificates.algebra.problems import EARLIER, Posed
from daexact.prover.algebra.facts import origin_of
from daexact.prover.algebra.spelling import Speller

_MOST_STEPS, _PLAIN_STEPS = 80, 6
_LAWS = {
    "triangle": "triangle inequality",
    "perimeter": "three binary values are never all different",
    "loss": "definition of the loss",
    "square": "a square",
    "range": "its range",
    "total": "chances sum to 1",
    "root": "definition of a root",
    "tangent": "a tangent",
    "monotone": "monotonicity",
    "below": "its value",
    "above": "its value",
    "term": "one term of a sum",
    "cases": "by halves",
    "factor": "the setting",
    "inverse": "an inverse",
}
_PLAIN_LAWS = ("range", "total", "factor")


class _ProofLine(NamedTuple):
    """A comparison that is summed over some variables, and why it holds."""

    variables: tuple[tuple[Var, Expr], ...]
    relation: str
    poly: frozenset[tuple[tuple[Expr, ...], Fraction | int]]
    reason: str


def explained(posed: Posed, kernel: ProofKernel, argument: steps.Argument) -> list[Block]:
    parts = list(steps.walk(argument))
    size = sum(isinstance(part, steps.Summand) for part in parts)
    if size > _MOST_STEPS:
        sums = counted(sum(isinstance(part, steps.Combination) for part in parts), "sum")
        return [
            Paragraph(f"It has {size:,} weighted steps in {sums}, which the certificate lists.")
        ]
    return _AlgebraWriter(posed, kernel, parts).blocks(argument)


class _AlgebraWriter:
    def __init__(self, posed: Posed, kernel: ProofKernel, parts: list[steps.Step]) -> None:
        self.posed, self.kernel, self.normaliser = posed, kernel, kernel.normaliser
        self._known = frozenset(part.condition for part in parts if isinstance(part, steps.Given))
        terms = (term for part in parts for term in getattr(part, "terms", ()))
        found = (
            each for each in core.walk(*terms) if isinstance(each, Op) and each.name == "witness"
        )
        domains = [each for each in found if each.args[0].variables[each.datum].sort is Sort.DOMAIN]  # type: ignore[attr-defined]
        numbers = map(core.const, range(min(posed.world.domains, 4)))
        self.speller = Speller(posed, self.normaliser, [*numbers, *domains[:4]])
        lemmas = [p for p in parts if isinstance(p, steps.Shown) and not _is_plain(p.argument)]
        self._lemmas = {lemma: place for place, lemma in enumerate(lemmas, 1)}
        self._denials = {op("not", each.condition) for each in lemmas}
        self._denials.add(op("not", kernel.problem.goal))

    def blocks(self, argument: steps.Argument) -> list[Block]:
        lines: list[Block] = []
        if equal := "; ".join(to_text(each) for each in self.kernel.problem.built_in):
            lines.append(Paragraph(f"Equal labelings are written as one, by {equal}."))
        opening = "Suppose that the claim is false. "
        if self._lemmas:
            lines.append(Paragraph(opening.strip()))
        for lemma, place in self._lemmas.items():
            lines += [
                Paragraph(f"Lemma {place}."),
                self._formula(self.speller.node(lemma.condition)),
            ]
            lines += self._argued(lemma.argument, "Suppose not. ", "")
        lines += self._argued(argument, "Now for the claim. " if self._lemmas else opening, "")
        return [*self._introductions(), *lines]

    def _formula(self, node: tree.Node) -> Formula:
        return formula(node, self.posed.claim.own_names)

    def _introductions(self) -> Iterator[Block]:
        speller, done = self.speller, set[Expr]()
        lines: list[Block] = []
        while left := [each for each in speller.witnesses if each.args[0] not in done]:
            chooser = left[0].args[0]
            assert isinstance(chooser, Bind)
            done.add(chooser)
            own, clauses = speller.opened(chooser, len(chooser.variables))
            body, test = (core.substitute(part, own) for part in (chooser.body, chooser.filter))
            if test is not core.TRUE:
                clauses[-1] = tree.For(clauses[-1].names, clauses[-1].over, (speller.node(test),))
            poly = self.normaliser.poly(body)
            is_least = bool(poly) and all(coefficient < 0 for coefficient in poly.values())
            objective = speller.sum(combined([(-1 if is_least else 1, poly)]))
            chosen = [op("witness", chooser, datum=at) for at in range(len(chooser.variables))]
            named = tuple(speller._atom(each) for each in chosen)
            left_side = self._formula(tree.Tuple(named) if named[1:] else named[0])
            sets = " and ".join(
                f"{clause.names[0]} in {to_text(clause.over)}" for clause in clauses
            )
            aim = f"makes this {'least' if is_least else 'greatest'}" if poly else ""
            tests = [self._formula(each) for each in clauses[-1].tests]
            passes = (
                f"meets the {'first ' * bool(poly)}condition below, if any does" if tests else ""
            )
            wish = ", and then ".join(filter(None, (passes, aim)))
            lines += [
                Paragraph(
                    f"Let {left_side.text} be a choice of {sets}{f' that {wish}:' if wish else '.'}"
                )
            ]
            lines += [*tests, *([self._formula(objective)] if poly else [])]
        yield from lines

    def _argued(self, argument: steps.Argument, opening: str, label: str) -> Iterator[Block]:
        if isinstance(argument, steps.Combination):
            yield from self._summed(argument, opening)
            return
        cases = parts_of(self._condition(argument.source, {}), "or")
        if not cases:
            yield Paragraph(f"{opening}That is impossible as it stands.")
            return
        yield Paragraph(f"{opening}There are {len(cases)} cases ({self._reason(argument.source)}).")
        for place, (case, inner) in enumerate(zip(cases, argument.arguments, strict=True), 1):
            yield Paragraph(f"Case {label}{place}:")
            yield self._formula(self.speller.node(case))
            yield from self._argued(inner, "", f"{label}{place}.")

    def _summed(self, combination: steps.Combination, opening: str) -> Iterator[Block]:
        weights: dict[_ProofLine, Poly] = {}
        for summand in combination.summands:
            line, weight = self._line(summand)
            if line.poly or line.relation == "<":
                weights[line] = combined([(1, weights.get(line, {})), (1, weight)])
        first = next((c for w in weights.values() if (c := constant(w))), 1)
        yield Paragraph(f"{opening}With these weights, the following add up to a contradiction:")
        for line, weight in weights.items():
            if not weight:
                continue
            compared = self._formula(
                self.speller.comparison(line.relation, dict(sorted(line.poly, key=_by_digest)))
            )
            scaled = combined([(1 / abs(Fraction(first)), self.speller.plain(weight))])
            factor = self._formula(self.speller.sum(scaled))
            text, latex = f"{factor.text} × ", rf"{factor.latex} \times "
            if len(scaled) > 1:
                text, latex = f"({factor.text}) × ", rf"\left({factor.latex}\right) \times "
            elif scaled == number(1):
                text = latex = ""
            for variable, over in line.variables:
                own = self._formula(
                    tree.Relating("in", self.speller.node(variable), self.speller.node(over))
                )
                text, latex = f"Σ({own.text}) {text}", rf"\sum_{{{own.latex}}} {latex}"
            if text:
                compared = Formula(f"[{compared.text}]", rf"\bigl[{compared.latex}\bigr]")
            yield Formula(
                f"{text}{compared.text}    ({line.reason})",
                rf"{latex}{compared.latex} \quad \text{{({latex_text(line.reason)})}}",
            )

    def _line(self, summand: steps.Summand) -> tuple[_ProofLine, Poly]:
        """Take the sum over the points into the first factor, and leave the rest as its weight."""
        normaliser, ranges = (
            self.normaliser,
            dict(zip(summand.variables, summand.over, strict=True)),
        )
        conditions = [self._condition(each, ranges) for each in summand.factors]
        (relation, inner), *others = map(self.kernel.comparison, conditions)
        points = [variable for variable in ranges if variable.sort is Sort.POINT]
        weight = number(summand.weight)
        for factor in [*_factors(normaliser.poly(summand.multiplier)), *(p for _, p in others)]:
            if any(not atom.free.isdisjoint(points) for term in factor for atom in term):
                inner = normaliser.times(inner, factor)
            else:
                weight = normaliser.times(weight, factor)
        for point in points:
            inner = normaliser.summed(inner, point, ranges.pop(point))
        if relation == "==" and summand.weight < 0:
            inner, weight = combined([(-1, inner)]), combined([(-1, weight)])
        relation = "<=" if points and relation == "<" else relation
        poly = frozenset(self.speller.plain(inner).items())
        return _ProofLine(
            tuple(ranges.items()), relation, poly, self._reason(summand.factors[0])
        ), weight

    def _condition(self, source: steps.Source, ranges: dict[Var, Expr]) -> Expr:
        return self.kernel.derived(source, self._known, ranges)

    def _reason(self, source: steps.Source) -> str:
        match origin_of(source):
            case steps.Given(condition) if condition in self._denials:
                return "by supposition"
            case steps.Given(condition) if condition in self.kernel.problem.premises:
                match self.kernel.problem.premises[condition]:
                    case [tree.Define(name, value), *_]:
                        return f"{'choice' if isinstance(value, tree.Loop) else 'range'} of {name}"
                    case []:
                        return "it has a value"
                return "premise"
            case steps.Given():
                return "this case"
            case steps.Cited(name):
                return "an earlier condition" if name == EARLIER else name
            case steps.Shown() as lemma:
                return f"lemma {self._lemmas[lemma]}" if lemma in self._lemmas else "its range"
            case steps.Axiom("bound" | "attained", (atom,)):
                node = self.speller.node(atom)
                match node:
                    case tree.Name(name) | tree.Call(tree.Name(name)) | tree.Loop(name):
                        return f"definition of {name}"
                return "definition of the condition"
            case steps.Axiom(name):
                return _LAWS.get(name, f"{name} law")
        raise AssertionError(source)


def _factors(poly: Poly) -> list[Poly]:
    match list(poly.items()):
        case [(term, 1)]:
            return [{(atom,): 1} for atom in term]
    return [poly]


def _by_digest(pair: tuple[tuple[Expr, ...], object]) -> list[bytes]:
    return list(map(digest, pair[0]))


def _is_plain(argument: steps.Argument) -> bool:
    """Say whether a lemma needs only ranges and definitions, and so goes without saying."""
    names = (*_PLAIN_LAWS, "bound", "attained", "inverse", "square")
    parts = list(steps.walk(argument))
    is_short = sum(isinstance(part, steps.Summand) for part in parts) <= _PLAIN_STEPS
    return is_short and all(
        part.name in names if isinstance(part, steps.Axiom) else not isinstance(part, steps.Cited)
        for part in parts
    )
