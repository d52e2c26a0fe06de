"""Writing a claim's tree as text that parses back."""

import re
from collections.abc import Collection
from decimal import Decimal
from enum import IntEnum
from fractions import Fraction

from daexact._exact.rationals import decimal_text, fraction_text
from daexact._language import tree
from daexact._language.tree import Node
from daexact.errors import InvalidInput, quoted

_SIGNS = {"kl": "KL", "chi2": "χ²", "js": "JS"}
_LETTERS = {"alpha": "α", "beta": "β", "gamma": "γ", "pi": "π", "rho": "ρ", "mu": "μ"}


class Binding(IntEnum):
    """How tightly a form holds together."""

    IF, OR, AND, NOT, COMPARE, SUM, PRODUCT, SIGN, POWER, ATOM = range(10)


def to_text(node: Node, context: int = Binding.IF) -> str:
    """Write a node in the claim language, in brackets if it binds less tightly than `context`."""
    text = _text(node)
    is_fraction = isinstance(node, tree.Number) and "/" in text
    return f"({text})" if (Binding.PRODUCT if is_fraction else binding(node)) < context else text


def invalid(node: Node, complaint: str) -> InvalidInput:
    return InvalidInput(f"In the claim, {quoted(to_text(node))} {complaint}")


def to_paper_text(node: Node, own: Collection[str] = ()) -> str:
    """Write a node for a terminal, with a paper's signs. `own` are the names that it defines.

    >>> from daexact._language.syntax import read
    >>> to_paper_text(*read("sum(alpha[k]*kl(0, k) for k in sources) < inf"))
    'Σ_{k ∈ sources}(α_k*KL(P0‖P_k)) < ∞'
    """

    def masses(part: Node) -> str:
        text = _text(part)
        if isinstance(part, tree.Number) or text in domains:
            return f"P{text}" if text.isdigit() else f"P_{text}"
        return text

    def change(part: Node) -> Node:
        match part:
            case tree.Index(name, index):
                below = _text(index) if binding(index) == Binding.ATOM else f"{{{_text(index)}}}"
                return tree.Name(f"{_LETTERS.get(name, name)}_{below}")
            case tree.Call(tree.Name(name), (p, q)) if name in signs:
                return tree.Name(f"{signs[name]}({masses(p)}‖{masses(q)})")
            case tree.Name("inf") if "inf" not in own:
                return tree.Name("∞")
            case tree.Loop("sum" | "mean" as kind, body, clauses):
                sets = ", ".join(
                    f"{', '.join(c.names)} {'∈' if kind == 'sum' else '~'} {_text(c.over)}"
                    for c in clauses
                )
                tests = "".join(f", {_text(test)}" for c in clauses for test in c.tests)
                if kind == "sum":
                    return tree.Name(f"Σ_{{{sets}{tests}}}({_text(body)})")
                return tree.Name(f"𝔼_{{{sets}}}[{_text(body)}{tests.replace(',', ' |', 1)}]")
        return part

    signs = {name: sign for name, sign in _SIGNS.items() if name not in own}
    domains = domain_names(node)
    return _text(tree.rewrite(node, change))


def domain_names(node: Node) -> set[str]:
    """Return the names that a node gives to domains."""
    loops = (part for part in tree.walk(node) if isinstance(part, tree.For))
    return {c.names[0] for c in loops if c.over in (tree.Name("domains"), tree.Name("sources"))}


def binding(node: Node) -> Binding:
    match node:
        case tree.Conditional():
            return Binding.IF
        case tree.Connective(kind, _, False):
            return Binding.AND if kind == "and" else Binding.OR
        case tree.Not():
            return Binding.NOT
        case tree.Relating() | tree.Connective():
            return Binding.COMPARE
        case tree.Addition():
            return Binding.SUM
        case tree.Operation(operator):
            return Binding.POWER if operator == "**" else Binding.PRODUCT
        case tree.Negative():
            return Binding.SIGN
        case tree.Number(value) if value < 0:
            return Binding.SIGN
    return Binding.ATOM


def scientific(value: Fraction) -> tuple[str, str]:
    """Return a number's digits and, where that saves a long run of zeros, its power of ten."""
    plain = (value.denominator > 1 and decimal_text(value)) or fraction_text(value)
    if "/" in plain or not re.search(r"^-?0\.0{12}|0{12}$", plain):
        return plain, ""
    digits, _, power = f"{Decimal(plain):e}".partition("e")
    return digits.rstrip("0").rstrip("."), power.lstrip("+")


def signed(term: Node) -> tuple[str, Node]:
    return ("-", term.term) if isinstance(term, tree.Negative) else ("+", term)


def links(node: tree.Relating | tree.Connective) -> list[tree.Relating]:
    """Return the comparisons of a chain, which may have just one."""
    parts = node.parts if isinstance(node, tree.Connective) else (node,)
    return [part for part in parts if isinstance(part, tree.Relating)]


def _text(node: Node) -> str:
    match node:
        case tree.Name(name):
            return name
        case tree.Number(value):
            return "e".join(filter(None, scientific(value)))
        case tree.Word(text):
            return f'"{text}"'
        case tree.Tuple(parts):
            return f"({_listed(parts)})"
        case tree.Index(name, index):
            return f"{name}[{_text(index)}]"
        case tree.Call(function, arguments):
            return f"{_text(function)}({_listed(arguments)})"
        case tree.Addition((first, *rest)):
            later = (
                f" {sign} {to_text(term, Binding.PRODUCT)}" for sign, term in map(signed, rest)
            )
            return to_text(first, Binding.SUM) + "".join(later)
        case tree.Negative(term):
            return f"-{to_text(term, Binding.SIGN)}"
        case tree.Operation("**", left, right):
            return f"{to_text(left, Binding.ATOM)}**{to_text(right, Binding.SIGN)}"
        case tree.Operation(operator, left, right):
            return f"{to_text(left, Binding.PRODUCT)}{operator}{to_text(right, Binding.SIGN)}"
        case tree.Relating() | tree.Connective(is_chain=True):
            chain = links(node)
            later = (f" {link.relation} {to_text(link.right, Binding.SUM)}" for link in chain)
            return to_text(chain[0].left, Binding.SUM) + "".join(later)
        case tree.Connective(kind, parts):
            return f" {kind} ".join(to_text(part, binding(node) + 1) for part in parts)
        case tree.Not(condition):
            return f"not {to_text(condition, Binding.NOT)}"
        case tree.Conditional(test, then, otherwise):
            chosen, condition_text = (to_text(part, Binding.OR) for part in (then, test))
            return f"{chosen} if {condition_text} else {_text(otherwise)}"
        case tree.For(names, over, tests):
            filters = "".join(f" if {to_text(test, Binding.OR)}" for test in tests)
            return f"for {', '.join(names)} in {to_text(over, Binding.OR)}{filters}"
        case tree.Loop(kind, body, clauses):
            return f"{kind}({_text(body)} {' '.join(map(_text, clauses))})"
        case tree.Define(name, value, parameters):
            return name + f"({', '.join(parameters)})" * bool(parameters) + f" = {_text(value)}"
        case tree.Assume(condition):
            return f"assume({_text(condition)})"
        case tree.Require(condition):
            return _text(condition)
        case tree.State(keys, values):
            pairs = (f"{key}={_text(value)}" for key, value in zip(keys, values, strict=True))
            return f"setting({', '.join(pairs)})"
    raise TypeError(node)


def _listed(nodes: tuple[Node, ...]) -> str:
    return ", ".join(map(_text, nodes))
