"""Spell a claim another way, keeping its meaning and the places where it has no value."""

import ast
import random
import re
from itertools import count

WAYS = ("reorder", "negate", "expand", "subtract", "mirror", "write out", "rename")

_FLIPPED = {"<": ">", "<=": ">=", "==": "==", "!=": "!=", ">=": "<=", ">": "<"}
_OPPOSITE = {"<": ">=", "<=": ">", "==": "!=", "!=": "==", ">=": "<", ">": "<="}
_SIGNS = {ast.Lt: "<", ast.LtE: "<=", ast.Eq: "==", ast.NotEq: "!=", ast.GtE: ">=", ast.Gt: ">"}
_MIRRORS = {
    "argmin": "argmax(-({body}) {loops})",
    "argmax": "argmin(-({body}) {loops})",
    "min": "-max(-({body}) {loops})",
    "max": "-min(-({body}) {loops})",
    "all": "not any(not ({body}) {loops})",
    "any": "not all(not ({body}) {loops})",
}
_DISCREPANCY = "max(abs(R{i}({u}, {v}) - R{j}({u}, {v})) for {u} in H for {v} in H)"
_DEFINITIONS = {
    "hdh": _DISCREPANCY,
    "disc": _DISCREPANCY,
    "dh": "max(abs(R{i}({u}, 0) - R{j}({u}, 0)) for {u} in H)",
    "lambda_star": "min(R{i}({u}) + R{j}({u}) for {u} in H)",
}


def respell(text, seed, ways=WAYS, chance=0.5):
    """Return a claim about two labels, respelt. No sample that it reads may be empty."""
    rng, fresh = random.Random(seed), (f"z{number}" for number in count())
    for way in rng.sample(ways, len(ways)):
        respeller = _Respeller(way, rng, chance, fresh)
        text = ast.unparse(respeller.visit(ast.parse(text)))
    return text


def _text(node):
    return f"({ast.unparse(node)})"


def _is_about_masses(node):
    return isinstance(node, ast.Compare) and re.search(r"\bP\d", ast.unparse(node))


def _is_function(node):
    """Random claims call their numbers d0, d1, …, and have these names for functions."""
    return isinstance(node, ast.Name) and re.fullmatch(r"[fsz]\d+|[abcghuvw]", node.id)


def _has_a_value(node):
    """Say so only where that is plain to see."""
    return not re.search(r"sqrt|log|\*\*| if |/ (?![1-9])", ast.unparse(node))


def _summands(node):
    match node:
        case ast.BinOp(left, ast.Add(), right):
            return _summands(left) + _summands(right)
        case ast.BinOp(left, ast.Sub(), right):
            return [*_summands(left), f"- {_text(right)}"]
    return [f"+ {_text(node)}"]


class _Respeller(ast.NodeTransformer):
    """Each way returns a node's new text, or None where it does not apply."""

    def __init__(self, way, rng, chance, fresh):
        self.way = getattr(self, way.replace(" ", "_"))
        self.rng, self.chance, self.fresh = rng, chance, fresh

    def visit(self, node):
        is_divergence = isinstance(node, ast.Call) and node.func.id in _DEFINITIONS
        if not is_divergence and not _is_about_masses(node):
            self.generic_visit(node)
        text = self.way(node) if self.rng.random() < self.chance else None
        return ast.parse(text, mode="eval").body if text else node

    def reorder(self, node):
        match node:
            case ast.BinOp(_, ast.Add() | ast.Sub(), _):
                parts = _summands(node)
                return " ".join(self.rng.sample(parts, len(parts))).removeprefix("+ ")
            case ast.BinOp(left, ast.Mult(), right):
                return f"{_text(right)}*{_text(left)}"
            case ast.BoolOp(word, parts) if _has_a_value(node):
                return f" {type(word).__name__.lower()} ".join(map(_text, parts[::-1]))
            case ast.Compare(left, [relation], [right]) if type(relation) in _SIGNS:
                return f"{_text(right)} {_FLIPPED[_SIGNS[type(relation)]]} {_text(left)}"
            case ast.Call(ast.Name("min" | "max" as name), [first, second]):
                return f"{name}({_text(second)}, {_text(first)})"

    def negate(self, node):
        match node:
            case ast.Compare(left, [relation], [right]) if type(relation) in _SIGNS:
                if _is_about_masses(node):  # These hold at every point, so `not` would differ.
                    return None
                sign, a, b = _SIGNS[type(relation)], _text(left), _text(right)
                if _is_function(left) or _is_function(right) or self.rng.random() < 0.5:
                    return f"not {a} {_OPPOSITE[sign]} {b}"
                return f"-{a} {_FLIPPED[sign]} -{b}"
            case ast.BoolOp(word, parts) if not re.search(r"\bP\d", ast.unparse(node)):
                other = " or " if isinstance(word, ast.And) else " and "
                return f"not ({other.join(f'not {_text(part)}' for part in parts)})"

    def expand(self, node):
        match node:
            case ast.BinOp(ast.BinOp(k, ast.Mult(), x), ast.Add(), ast.BinOp(m, ast.Mult(), y)) if (
                _text(k) == _text(m)
            ):
                return f"{_text(k)}*({_text(x)} + {_text(y)})"
            case ast.BinOp(ast.BinOp(ast.Constant(k), ast.Mult(), x), ast.Add(), y) if k:
                return f"{k}*({_text(x)} + {_text(y)}/{k})"
            case ast.BinOp(factor, ast.Mult(), ast.BinOp(_, ast.Add() | ast.Sub(), _) as terms):
                return " ".join(f"{part}*{_text(factor)}" for part in _summands(terms))[2:]
            case ast.BinOp(ast.BinOp(_, ast.Add() | ast.Sub(), _) as terms, ast.Div(), divisor):
                return " ".join(f"{part}/{_text(divisor)}" for part in _summands(terms))[2:]

    def subtract(self, node):
        match node:
            case ast.BinOp(left, ast.Add(), right):
                a, b = _text(left), _text(right)
                return self.rng.choice((f"{a} - -{b}", f"{a} + 2*{b} - {b}"))
            case ast.BinOp(left, ast.Sub(), right):
                return f"{_text(left)} + -1*{_text(right)}"
            case ast.Compare(left, [ast.Lt() | ast.LtE() as relation], [right]):
                if not _is_about_masses(node):
                    return f"{_text(left)} - {_text(right)} {_SIGNS[type(relation)]} 0"

    def mirror(self, node):
        match node:
            case ast.Call(ast.Name(name), [ast.GeneratorExp(body, clauses)]):
                return _MIRRORS[name].format(
                    body=ast.unparse(body), loops="".join(map(ast.unparse, clauses))
                )
            case ast.Call(ast.Name("min" | "max" as name), [first, second]):
                return f"-{'max' if name == 'min' else 'min'}(-{_text(first)}, -{_text(second)})"

    def write_out(self, node):
        match node:
            case ast.Name(name) if name in _DEFINITIONS:
                return self.defined(name, 0, 1)
            case ast.Call(ast.Name(name), [i, j]) if name in _DEFINITIONS:
                return self.defined(name, i.value, j.value)
            case ast.Call(ast.Name("abs"), [inner]):
                return f"max({_text(inner)}, -{_text(inner)})"
            case ast.Call(ast.Name(name), [h]) if found := re.fullmatch(r"(R|Rhat|E)(\d)", name):
                if found[1] != "E":
                    return f"{name}({_text(h)}, f{found[2]})"
                u = next(self.fresh)
                return f"R{found[2]}({_text(h)}) - min(R{found[2]}({u}) for {u} in H)"

    def defined(self, name, i, j):
        return _DEFINITIONS[name].format(i=i, j=j, u=next(self.fresh), v=next(self.fresh))

    def rename(self, node):
        if not isinstance(node, ast.GeneratorExp):
            return None
        text = ast.unparse(node)
        for clause in node.generators:
            text = re.sub(rf"\b{clause.target.id}\b", next(self.fresh), text)
        return text
