"""Writing a checked proof as a paper would: a few weighted steps, in text and in LaTeX."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

from daexact._budget import OutOfTime, checkpoint
from daexact._claims import tree
from daexact._claims.printing import formula, latex_number, to_latex, to_text
from daexact._claims.settings import Setting
from daexact._display.blocks import Block, Formula, Paragraph
from daexact._display.cases import counted
from daexact._display.latex_text import latex_name
from daexact._display.notation import SYMBOLS
from daexact._display.numbers import short_text
from daexact._exact.constraints import Constraint, Rational, magnitude
from daexact._verdicts.values import values_text
from daexact.certificates.facts import fact
from daexact.certificates.format import Argument, Exclusion, Split, Step, Sum
from daexact.certificates.formulas import EVERYWHERE, Atom, Either, Name, Reason, asserted
from daexact.certificates.goals import Goal, statements
from daexact.prover.decide import READABLE_CASES

_READABLE_STEPS = 120
_PLAIN = re.compile("[A-Za-z0-9,]+")
_FACTS = {
    "triangle": "triangle inequality",
    "nonnegative": "never negative",
    "premise": "premise on the masses",
    "premise total": "premise on the masses, summed",
    "at most one": "a probability",
    "perimeter": "three binary values are never all different",
    "constants": "0 and 1 differ everywhere",
    "tv": "definition of tv",
    "tv at most one": "definition of tv",
}


class _Line(NamedTuple):
    weight: Fraction
    constraint: Constraint
    reason: str
    is_denial: bool = False


def sums(argument: Argument) -> list[Sum]:
    if isinstance(argument, Sum):
        return [argument]
    return [each for case in argument.cases for each in sums(case)]


def is_readable(exclusion: Exclusion) -> bool:
    parts = sums(exclusion.argument)
    is_short = len(parts) <= READABLE_CASES and all(len(p.steps) <= _READABLE_STEPS for p in parts)
    return is_short and not exclusion.frames


def method(exclusions: Sequence[Exclusion]) -> str:
    if any(exclusion.frames for exclusion in exclusions):
        return "patterns"
    return "steps" if all(map(is_readable, exclusions)) else "cases"


def proof_lines(excluded: Sequence[tuple[Goal, Exclusion]], one_of: Setting | None) -> list[Block]:
    """Write out why each way of failing is impossible, at `one_of` several settings if given."""
    lines: list[Block] = []
    if one_of is not None:
        at = values_text([one_of])
        lines.append(Paragraph(f"This is for {at}. Each other setting has a proof of its own."))
    try:
        for goal, exclusion in excluded:
            if goal.event.kind == "undefined" or len(excluded) > 1:
                lines += [_conclusion(goal), formula(goal.statement)]
            checkpoint()
            lines += _explained(goal, exclusion)
    except OutOfTime:
        return [Paragraph("The proof was rechecked, but no time was left to write it out.")]
    return [*lines, Paragraph("Every step was rechecked in rationals.")]


def _conclusion(goal: Goal) -> Paragraph:
    """Head a statement, which stands only under the premises that come before it."""
    before = statements(goal.claim)[: goal.event.position]
    has_premises = any(isinstance(step, tree.Assume) for step in before)
    subject = "Under the premises, this" if has_premises else "This"
    return Paragraph(f"{subject} {'has a value' if goal.event.kind == 'undefined' else 'is true'}:")


def _explained(goal: Goal, exclusion: Exclusion) -> Iterator[Block]:
    """Show why a goal cannot be met, or say how large the argument is if nobody would read it."""
    if is_readable(exclusion):
        yield from _Writer(goal).blocks(exclusion.argument)
        return
    parts = sums(exclusion.argument)
    steps = counted(sum(len(part.steps) for part in parts), "weighted step")
    size = f"{steps} in {counted(len(parts), 'case')}"
    if not exclusion.frames:
        yield Paragraph(f"Triangle inequalities, definitions and premises give {size}.")
        return
    names = ", ".join(dict.fromkeys(name for frame in exclusion.frames for name in frame))
    yield from _Writer(goal).introduction(set(goal.functions))
    yield Paragraph(
        "Triangle inequalities are not enough here. Every quantity is linear in the masses of "
        f"the patterns that {names} take at a point, and no masses make the claim fail: {size}."
    )


class _Writer:
    def __init__(self, goal: Goal) -> None:
        self.goal = goal

    def blocks(self, argument: Argument) -> Iterator[Block]:
        lines = [self._line(step) for part in sums(argument) for step in part.steps]
        variables = {variable for line in lines for variable in line.constraint.terms}
        names = {name for v in variables if v[0] == "risk" for name in v[2:]}
        names.update(n for v in variables for n in self.goal.meanings.get(v, (0, {}))[1].values())
        yield from self.introduction(names)
        if any(v[:2] == ("risk", EVERYWHERE) for v in variables):
            yield Paragraph("R* is the risk under a distribution with mass at every point.")
        if isinstance(argument, Split) and argument.cases:
            yield Paragraph("Suppose that it fails. Each case then leads to a contradiction.")
        yield from self._argument(argument, "")

    def introduction(self, used: set[str]) -> Iterator[Block]:
        picked = {pick.variable.name for pick in self.goal.claim.picks}
        sentences = []
        for key, (node, names) in self.goal.witnesses.items():
            if used.isdisjoint(names) or picked.issuperset(names):
                continue
            listed, subject = ", ".join(names), self._subject(node)
            if isinstance(node, tree.InClass):
                sentences.append(
                    f"Let {listed} be the member of H equal to {to_text(node.function)}."
                )
            elif isinstance(node, tree.Divergence):
                sentences.append(f"Let {listed} indicate a set that attains {subject}.")
            elif isinstance(node, tree.Extremum) and isinstance(key, int):
                sentences.append(f"Let {listed} attain {subject}.")
            else:
                sentences.append(f"Let {listed} in H settle {subject}.")
        if sentences:
            yield Paragraph(" ".join(sentences))

    def _argument(self, argument: Argument, place: str) -> Iterator[Block]:
        if isinstance(argument, Sum):
            yield from self._sum(argument, may_be_direct=not place)
            return
        if not argument.cases:
            yield Paragraph("This is immediate from the definitions.")
        alternative = self.goal.nodes[argument.alternative]
        assert isinstance(alternative, Either)
        for number, (part, case) in enumerate(zip(alternative.parts, argument.cases, strict=True)):
            label = f"{place}{number + 1}"
            first = asserted(part)[0]
            if isinstance(first, Atom):
                yield Paragraph(f"Case {label}:")
                yield Formula(*self._written(first.constraint))
            else:
                yield Paragraph(f"Case {label}, which divides again.")
            yield from self._argument(case, f"{label}.")

    def _sum(self, argument: Sum, may_be_direct: bool) -> Iterator[Block]:
        lines = _chained([self._line(step) for step in argument.steps])
        unit = abs(lines[0].weight)
        if may_be_direct and sum(line.is_denial for line in lines) == 1 and len(lines) > 1:
            yield Paragraph("Add these, each with its weight:")
            yield self._table(lines[1:], unit)
            terms, relation, bound = lines[0].constraint
            opposite = {variable: -coefficient for variable, coefficient in terms.items()}
            denied = Constraint(opposite, "<=" if relation == "<" else "<", -bound)
            has_slack = sum(line.weight * line.constraint.bound for line in lines) < 0
            yield Paragraph("The sum implies" if has_slack else "The sum is")
            yield Formula(*self._written(denied))
            return
        yield Paragraph("These, each with its weight, add up to a contradiction:")
        yield self._table(lines, unit)

    def _table(self, lines: Sequence[_Line], unit: Fraction) -> Formula:
        weights = [line.weight / unit for line in lines]
        written = [self._written(line.constraint) for line in lines]
        weight_width = max(len(short_text(weight)) for weight in weights)
        width = min(60, max(len(text) for text, _ in written))
        texts, rows = [], []
        for weight, (text, latex), line in zip(weights, written, lines, strict=True):
            texts.append(f"{short_text(weight):>{weight_width}} ×  {text:<{width}}   {line.reason}")
            rows.append(rf"{latex_number(weight)} \times & {latex} & {_latex_words(line.reason)}")
        body = r" \\ ".join(rows)
        return Formula("\n".join(texts), rf"\begin{{array}}{{rll}} {body} \end{{array}}")

    def _line(self, step: Step) -> _Line:
        if step.name[0] == "claim":
            atom = self.goal.nodes[step.name[1]]
            assert isinstance(atom, Atom)
            is_denial = atom.reason.kind == "denial"
            return _Line(step.weight, atom.constraint, self._reason(atom.reason), is_denial)
        constraint = fact(step.name, self.goal, ())
        assert constraint is not None
        return _Line(step.weight, constraint, _FACTS[step.name[0]])

    def _reason(self, reason: Reason) -> str:
        match reason:
            case ("pick", tree.Pick(variable)):
                return f"choice of {variable.name}"
            case ("attained" | "definition" as kind, tree.Node() as node):
                name = self._subject(node).partition("(")[0]
                return f"{name} is attained" if kind == "attained" else f"definition of {name}"
        return "the claim is false" if reason.kind == "denial" else "premise"

    def _subject(self, node: tree.Node) -> str:
        return to_text(self.goal.terms.labels.get(id(node), node))

    def _written(self, constraint: Constraint) -> tuple[str, str]:
        """Write a constraint with a positive coefficient on every term."""
        sides: list[list[tuple[Rational, tuple[str, str] | None]]] = [[], []]
        for variable, coefficient in constraint.terms.items():
            sides[coefficient < 0].append((magnitude(coefficient), self._variable(variable)))
        if constraint.bound:
            sides[constraint.bound > 0].append((magnitude(constraint.bound), None))
        texts, latexes = [], []
        for side in sides:
            parts = [_product(Fraction(factor), term) for factor, term in side] or [("0", "0")]
            texts.append(" + ".join(text for text, _ in parts))
            latexes.append(" + ".join(latex for _, latex in parts))
        sign = {"<": "<", "<=": r"\le", "==": "="}[constraint.relation]
        return f" {constraint.relation} ".join(texts), f" {sign} ".join(latexes)

    def _variable(self, variable: Name) -> tuple[str, str]:
        node: tree.Node
        match variable:
            case ("risk", domain, *names):
                first, second = sorted(names, key=lambda n: not self.goal.functions.get(n))
                node = tree.Risk(domain, _function(first), _function(second))
                if domain == EVERYWHERE:
                    text, latex = to_text(node), to_latex(node)
                    return text.replace("R-1", "R*", 1), latex.replace("{-1}", "{*}", 1)
            case ("tv", first, second):
                node = tree.Divergence("tv", first, second)
            case _:
                term, slots = self.goal.meanings[variable]
                renamed = {old: tree.Variable(name) for old, name in slots.items()}
                node = self.goal.terms.labels.get(id(term)) or tree.rewrite(
                    term, lambda part: renamed.get(part, part)
                )
                if isinstance(node, tree.Parameter):  # The least risk, as in E0.
                    return node.name, rf"\min_{{\mathcal{{H}}}} R_{{{node.name[5:]}}}"
        shown = formula(node)
        is_open = isinstance(node, tree.Extremum)
        return shown.text, rf"\left({shown.latex}\right)" if is_open else shown.latex


def _function(name: str) -> tree.Function:
    if name in ("0", "1"):
        return tree.Constant(int(name))
    labeling = re.fullmatch(r"f(0|[1-9][0-9]{0,2})", name)
    return tree.Labeling(int(labeling[1])) if labeling else tree.Variable(name)


def _product(factor: Fraction, term: tuple[str, str] | None) -> tuple[str, str]:
    number = to_text(tree.Number(factor)), latex_number(factor)
    if term is None or factor == 1:
        return term or number
    return f"{number[0]}*{term[0]}", rf"{number[1]}\,{term[1]}"


def _latex_words(words: str) -> str:
    """Typeset a step's reason, in which anything but plain words is a name."""
    parts = []
    for is_plain, run in groupby(words.split(), key=lambda word: bool(_PLAIN.fullmatch(word))):
        if is_plain:
            parts.append(rf"\text{{{' '.join(run)}}}")
        else:
            parts += [SYMBOLS.get(name) or latex_name(name) for name in run]
    return r"\ ".join(parts)


def _chained(lines: list[_Line]) -> list[_Line]:
    """Put the denied claim first, and then each step after one whose term it bounds."""
    ordered = [min(lines, key=lambda line: not line.is_denial)]
    rest = [line for line in lines if line is not ordered[0]]
    while rest:
        checkpoint()
        owed = (v for line in reversed(ordered) for v, c in line.constraint.terms.items() if c < 0)
        bounding = (line for v in owed for line in rest if line.constraint.terms.get(v, 0) > 0)
        ordered.append(next(bounding, rest[0]))
        rest = [line for line in rest if line is not ordered[-1]]
    return ordered
