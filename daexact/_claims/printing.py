"""Writing a claim's tree as text that parses back, and as LaTeX."""

import re
from collections.abc import Iterator
from fractions import Fraction

from daexact._claims import tree
from daexact._claims.tree import Node
from daexact._display.blocks import Formula
from daexact._display.latex_text import latex_name
from daexact._display.notation import SYMBOLS
from daexact._exact.rationals import decimal_text, fraction_text

_OR, _AND, _NOT, _COMPARE, _SUM, _PRODUCT, _SIGN, _POWER, _ATOM = range(9)
_LATEX_RELATIONS = {"<": "<", "<=": r"\le", "==": "=", "!=": r"\ne", ">=": r"\ge", ">": ">"}


def formulas(claim: tree.Claim) -> Iterator[Formula]:
    """Yield a claim's statements, ready to show."""
    return map(formula, claim.statements)


def formula(node: Node) -> Formula:
    return Formula(to_text(node), to_latex(node))


def to_text(node: Node, context: int = _OR) -> str:
    """Write a node in the claim language, in brackets if it binds less tightly than `context`."""
    text = _text(node)
    return f"({text})" if _binding(node) < context else text


def to_latex(node: Node, context: int = _OR) -> str:
    """Write a node as LaTeX mathematics. Names are escaped, so they cannot carry commands."""
    is_fraction = isinstance(node, tree.Operation) and node.operator == "/"
    is_fraction |= isinstance(node, tree.Number) and node.value > 0 and node.value.denominator > 1
    binding = _POWER if is_fraction else _binding(node)
    return rf"\left({_latex(node)}\right)" if binding < context else _latex(node)


def latex_number(value: Fraction) -> str:
    top, _, bottom = fraction_text(abs(value)).partition("/")
    return "-" * (value < 0) + (rf"\frac{{{top}}}{{{bottom}}}" if bottom else top)


def _binding(node: Node) -> int:
    match node:
        case tree.Connective(kind, _, ""):
            return _AND if kind == "and" else _OR
        case tree.Not():
            return _NOT
        case tree.Comparison() | tree.SameFunction() | tree.InClass() | tree.MassRelation():
            return _COMPARE
        case tree.Sum():
            return _SUM
        case tree.Operation(operator):
            return _POWER if operator == "**" else _PRODUCT
        case tree.Number(value) if value.denominator > 1:
            return _PRODUCT
        case tree.Negative():
            return _SIGN
        case tree.Number(value) if value < 0:
            return _SIGN
    return _ATOM


def _text(node: Node) -> str:
    match node:
        case tree.Variable(name) | tree.Parameter(name) | tree.Named(name):
            return name
        case tree.Labeling(domain):
            return f"f{domain}"
        case tree.Constant(value):
            return str(value)
        case tree.Number(value):
            return min(filter(None, (fraction_text(value), decimal_text(value))), key=len)
        case tree.Risk(domain, _, _, empirical):
            return f"{'Rhat' if empirical else 'R'}{domain}({', '.join(map(_text, _shown(node)))})"
        case tree.Excess(domain, function):
            return f"E{domain}({_text(function)})"
        case tree.Divergence(name, first, second):
            return name if (first, second) == (0, 1) else f"{name}({first}, {second})"
        case tree.SampleSize(domain):
            return f"n{domain}"
        case tree.VcDimension():
            return "vc"
        case tree.Sum((first, *rest)):
            signed = (f" {sign} {to_text(term, _PRODUCT)}" for sign, term in map(_signed, rest))
            return to_text(first, _SUM) + "".join(signed)
        case tree.Negative(term):
            return f"-{to_text(term, _SIGN)}"
        case tree.Operation("**", left, right):
            return f"{to_text(left, _ATOM)}**{to_text(right, _SIGN)}"
        case tree.Operation(operator, left, right):
            return f"{to_text(left, _PRODUCT)}{operator}{to_text(right, _SIGN)}"
        case tree.Call(function, arguments):
            return f"{function}({', '.join(map(_text, arguments))})"
        case tree.Extremum() | tree.Quantifier():
            loops = "".join(f" for {variable.name} in H" for variable in node.variables)
            test = "" if node.filter is None else f" if {_text(node.filter)}"
            return f"{node.kind}({_text(node.body)}{loops}{test})"
        case tree.Comparison(relation, left, right):
            return f"{_text(left)} {relation} {_text(right)}"
        case tree.Connective(kind, parts, name):
            return name or f" {kind} ".join(to_text(part, _binding(node) + 1) for part in parts)
        case tree.Not(tree.SameFunction(first, second)):
            return f"{_text(first)} != {_text(second)}"
        case tree.Not(condition):
            return f"not {to_text(condition, _NOT)}"
        case tree.SameFunction(first, second):
            return f"{_text(first)} == {_text(second)}"
        case tree.InClass(function):
            return f"{_text(function)} in H"
        case tree.MassRelation():
            return _text(_as_comparison(node))
        case tree.Define(name, value):
            return f"{name} = {_text(value)}"
        case tree.Pick(variable, among):
            return f"{variable.name} = arg{_text(among)}"
        case tree.Assume(condition):
            return f"assume({_text(condition)})"
        case tree.Require(condition):
            return _text(condition)
        case tree.Claim(statements):
            return "; ".join(map(_text, statements))
    raise TypeError(node)


def _latex(node: Node) -> str:
    match node:
        case tree.Variable(name) | tree.Parameter(name) | tree.Named(name):
            return latex_name(name)
        case tree.Labeling(domain):
            return f"f_{{{domain}}}"
        case tree.Constant(value):
            return rf"\mathbf{{{value}}}"
        case tree.Number(value):
            return latex_number(value)
        case tree.Risk(domain, _, _, empirical):
            letter = r"\hat{R}" if empirical else "R"
            return f"{letter}_{{{domain}}}({', '.join(map(_latex, _shown(node)))})"
        case tree.Excess(domain, function):
            return rf"\mathcal{{E}}_{{{domain}}}({_latex(function)})"
        case tree.Divergence(name, first, second):
            between = "" if (first, second) == (0, 1) else f"({first}, {second})"
            return SYMBOLS[name] + between
        case tree.SampleSize(domain):
            return f"n_{{{domain}}}"
        case tree.VcDimension():
            return r"\mathrm{VC}(\mathcal{H})"
        case tree.Sum((first, *rest)):
            signed = (f" {sign} {to_latex(term, _PRODUCT)}" for sign, term in map(_signed, rest))
            return to_latex(first, _SUM) + "".join(signed)
        case tree.Negative(term):
            return f"-{to_latex(term, _SIGN)}"
        case tree.Operation("**", left, right):
            base = to_latex(left, _ATOM)
            return (f"{{{base}}}" if "^" in base or "'" in base else base) + f"^{{{_latex(right)}}}"
        case tree.Operation("/", left, right):
            return rf"\frac{{{_latex(left)}}}{{{_latex(right)}}}"
        case tree.Operation(_, left, right):
            factor = to_latex(right, _POWER)
            gap = r" \cdot " if re.match(r"\{*(\d|\\frac)", factor) else r"\,"
            return to_latex(left, _PRODUCT) + gap + factor
        case tree.Call("abs", (argument,)):
            return rf"\left|{_latex(argument)}\right|"
        case tree.Call("sqrt", (argument,)):
            return rf"\sqrt{{{_latex(argument)}}}"
        case tree.Call(function, arguments):
            return rf"\{function}\left({', '.join(map(_latex, arguments))}\right)"
        case tree.Extremum(kind, _, body):
            return rf"\{kind}_{{{_latex_range(node)}}} {to_latex(body, _PRODUCT)}"
        case tree.Quantifier(kind, _, body):
            symbol = r"\forall" if kind == "all" else r"\exists"
            return rf"\left({symbol}\, {_latex_range(node)} :\ {_latex(body)}\right)"
        case tree.Comparison(relation, left, right):
            return f"{_latex(left)} {_LATEX_RELATIONS[relation]} {_latex(right)}"
        case tree.Connective(_, _, name) if name:
            return latex_name(name)
        case tree.Connective(kind, parts):
            return rf"\ \text{{{kind}}}\ ".join(to_latex(p, _binding(node) + 1) for p in parts)
        case tree.Not(tree.SameFunction(first, second)):
            return rf"{_latex(first)} \ne {_latex(second)}"
        case tree.Not(condition):
            return rf"\neg {to_latex(condition, _ATOM)}"
        case tree.SameFunction(first, second):
            return f"{_latex(first)} = {_latex(second)}"
        case tree.InClass(function):
            return rf"{_latex(function)} \in \mathcal{{H}}"
        case tree.MassRelation():
            return _latex(_as_comparison(node))
        case tree.Define(name, value):
            return f"{latex_name(name)} := {_latex(value)}"
        case tree.Pick(variable, among):
            return rf"{_latex(variable)} \in \arg{_latex(among)}"
        case tree.Assume(condition):
            return rf"\text{{assume}}\ {_latex(condition)}"
        case tree.Require(condition):
            return _latex(condition)
        case tree.Claim(statements):
            return r";\quad ".join(map(_latex, statements))
    raise TypeError(node)


def _shown(risk: tree.Risk) -> tuple[tree.Function, ...]:
    is_plain = risk.second == tree.Labeling(risk.domain) and not isinstance(
        risk.first, tree.Labeling
    )
    return (risk.first,) if is_plain else (risk.first, risk.second)


def _signed(term: tree.Term) -> tuple[str, tree.Term]:
    return ("-", term.term) if isinstance(term, tree.Negative) else ("+", term)


def _as_comparison(node: tree.MassRelation) -> tree.Comparison:
    sides: dict[str, list[tree.Term]] = {"+": [], "-": []}
    for domain, coefficient in zip(node.domains, node.coefficients, strict=True):
        sign, factor = _signed(coefficient)
        mass = tree.Parameter(f"P{domain}")
        is_one = factor == tree.Number(Fraction(1))
        sides[sign].append(mass if is_one else tree.Operation("*", factor, mass))
    left, right = (tree.Sum(tuple(s)) if s else tree.Number(Fraction(0)) for s in sides.values())
    return tree.Comparison(node.relation, left, right)


def _latex_range(node: tree.Extremum | tree.Quantifier) -> str:
    test = "" if node.filter is None else rf",\ {_latex(node.filter)}"
    return rf"{', '.join(map(_latex, node.variables))} \in \mathcal{{H}}{test}"
