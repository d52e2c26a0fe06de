"""Reading a claim's terms as linear in their risks, extrema, and calls of abs, min and max."""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from daexact._claims import tree
from daexact._claims.builtins import combine, constant_value, definition
from daexact._claims.printing import to_text
from daexact._claims.tree import Extremum, Node, Term
from daexact._exact.reals import Real
from daexact.errors import Undecided, Undefined, quoted


class Outside(Exception):
    """The claim is outside the fragment that can be decided. The message says why."""


class Linear(NamedTuple):
    """constant + Σ coefficient·part.

    It has a value if it is not `broken`, as by a zero divisor, and each of `needs` has one.
    """

    parts: dict[Term, Fraction]
    constant: Fraction = Fraction(0)
    needs: tuple[Extremum, ...] = ()
    broken: bool = False


_BROKEN = Linear({}, broken=True)


class Terms:
    """Remembers what it has read. Keeping each node keeps its id from being reused."""

    def __init__(self) -> None:
        self._linear: dict[int, tuple[Node, Linear]] = {}
        self._total: dict[int, tuple[Node, bool]] = {}
        self._standard: dict[Extremum, Extremum] = {}
        self.labels: dict[int, Term] = {}
        """How to show an extremum, by its id: by its name, or else as it was written."""

    def linear(self, term: Term) -> Linear:
        if id(term) not in self._linear:
            self._linear[id(term)] = (term, self._read(term))
        return self._linear[id(term)][1]

    def is_total(self, node: Node) -> bool:
        """Say whether a term or a condition has a value on every case, by its form alone."""
        if id(node) not in self._total:
            if isinstance(node, Term):
                form = self.linear(node)
                inner = (e.filter is None and self.is_total(e.body) for e in form.needs)
                answer = not form.broken and all(inner)
            else:
                answer = all(map(self.is_total, node.children()))
            self._total[id(node)] = (node, answer)
        return self._total[id(node)][1]

    def standard(self, extremum: Extremum, label: Term | None = None) -> Extremum:
        """Return one object for extrema that differ only in their variables' names."""
        require_closed(extremum)
        renamed = extremum
        if sum(isinstance(n, Extremum | tree.Quantifier) for n in tree.walk(extremum)) == 1:
            names: dict[Node, Node] = {
                old: tree.Variable(f"#{index}", 1) for index, old in enumerate(extremum.variables)
            }
            renamed = tree.rewrite(extremum, lambda node: names.get(node, node))
        found = self._standard.setdefault(renamed, extremum)
        self.labels.setdefault(id(found), label or extremum)
        return found

    def _read(self, term: Term) -> Linear:
        try:
            if (value := constant_value(term)) is not None:
                return Linear({}, _rational(value, term))
            return self._read_varying(term)
        except Undecided as reason:
            raise Outside(str(reason)) from None
        except Undefined:
            return _BROKEN

    def _read_varying(self, term: Term) -> Linear:
        match term:
            case tree.Risk(empirical=False) | tree.Divergence("tv") | tree.Parameter():
                return Linear({term: Fraction(1)})
            case tree.Excess(domain):
                own, least = tree.operands(definition(term))  # type: ignore[arg-type]
                label = tree.Parameter(f"min R{domain}")
                best = self._extremum(least.term, label)  # type: ignore[union-attr]
                return _mixture([(1, self.linear(own)), (-1, best)])
            case tree.Divergence(_, first, second):
                ordered = replace(term, first=min(first, second), second=max(first, second))
                return self._extremum(definition(ordered), term)
            case (Extremum() as extremum) | tree.Named(_, Extremum() as extremum):
                return self._extremum(extremum, term)
            case tree.Named() | tree.Sum() | tree.Negative() | tree.Operation() | tree.Call():
                return self._arithmetic(term)
        raise Outside(f"{to_text(term)} is not a function of the risks")

    def _extremum(self, term: Term, label: Term) -> Linear:
        assert isinstance(term, Extremum)
        found = self.standard(term, label)
        return Linear({found: Fraction(1)}, needs=(found,))

    def _arithmetic(
        self, term: tree.Named | tree.Sum | tree.Negative | tree.Operation | tree.Call
    ) -> Linear:
        forms = [self.linear(operand) for operand in tree.operands(term)]
        if any(form.broken for form in forms):
            return _BROKEN
        needs = tuple({id(e): e for form in forms for e in form.needs}.values())
        if not any(form.parts for form in forms):
            return Linear({}, _rational(combine(term, [f.constant for f in forms]), term), needs)
        first, last = forms[0], forms[-1]
        weighted: list[tuple[Fraction | int, Linear]]
        match term:
            case tree.Call("abs" | "min" | "max"):
                return Linear({term: Fraction(1)}, needs=needs)
            case tree.Named() | tree.Sum():
                weighted = [(1, form) for form in forms]
            case tree.Negative():
                weighted = [(-1, first)]
            case tree.Operation("*") if not first.parts:
                weighted = [(first.constant, last)]
            case tree.Operation("*") if not last.parts:
                weighted = [(last.constant, first)]
            case tree.Operation("/") if not last.parts:
                if not last.constant:
                    return _BROKEN
                weighted = [(1 / last.constant, first)]
            case _:
                raise Outside(f"{quoted(to_text(term))} is not piecewise linear in the risks")
        return _mixture(weighted)._replace(needs=needs)


def require_closed(node: Extremum | tree.Quantifier) -> None:
    for variable in sorted(tree.open_variables(node), key=lambda variable: variable.name):
        if variable.depth:
            raise Outside(
                f"{quoted(to_text(node))} uses {variable.name}, the variable of an enclosing loop"
            )


def _mixture(weighted: Iterable[tuple[Fraction | int, Linear]]) -> Linear:
    parts: dict[Term, Fraction] = {}
    constant, needs = Fraction(0), list[Extremum]()
    for weight, form in weighted:
        constant += weight * form.constant
        needs += form.needs
        for part, coefficient in form.parts.items():
            parts[part] = parts.get(part, 0) + weight * coefficient
    return Linear({part: c for part, c in parts.items() if c}, constant, tuple(needs))


def _rational(value: Real, term: Term) -> Fraction:
    if not isinstance(value, Fraction):
        raise Outside(f"the constant {quoted(to_text(term))} is not known to be rational")
    return value
