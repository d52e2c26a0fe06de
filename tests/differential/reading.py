"""What the twin learns from a claim's text before it has a case."""

import ast
import re
from fractions import Fraction
from functools import lru_cache
from itertools import compress

DIVERGENCES = "tv dh hdh disc lambda_star drift kl chi2 hellinger js w1".split()
DECLARATIONS = ("real", "weights", "function")
NUMBERED = re.compile(r"(Rhat|[REPDfn])(\d+)")
_BUILT_IN = {
    *DIVERGENCES,
    *DECLARATIONS,
    *"X Y H K domains sources inf vc Rhat R E P D f n loss dist lipschitz".split(),
    *"bayes min_risk renyi".split(),
    *"abs sqrt log exp min max sum all any mean law argmin argmax assume setting".split(),
}
# Python reads `gap(g) = …` once the parameters are in square brackets.
_DEFINITION = re.compile(r"(^|;)(\s*\w+)\(([\w, ]+)\)(\s*=(?!=))", re.MULTILINE)


@lru_cache(maxsize=64)
def read(text):
    return Reading(text)


def called(node):
    """Return the name that a node calls, if it is such a call."""
    return getattr(node.func, "id", None) if isinstance(node, ast.Call) else None


def names_in(target):
    return [node.id for node in ast.walk(target) if isinstance(node, ast.Name)]


class Reading:
    """`free` lists the names that nothing binds: hypotheses, unless they are set as constants."""

    def __init__(self, text):
        text = _DEFINITION.sub(r"\1\2[\3]\4", text)
        tree = ast.parse(text)
        for node in ast.walk(tree):
            if isinstance(node, ast.Constant) and not isinstance(node.value, str):
                node.value = Fraction(ast.get_source_segment(text, node))
        self.statements = tree.body
        self.unbound, self.hypotheses, self.domains = set(), set(), {0}
        self.indices, self.takes_domains = set(), {}
        defined = set()
        for statement in self.statements:
            name, *parameters = (
                names_in(statement.targets[0]) if isinstance(statement, ast.Assign) else [None]
            )
            self.visit(statement.value, defined | set(parameters))
            self.takes_domains[name] = [each in self.indices for each in parameters]
            self.indices.clear()
            defined.add(name)
        known = {name for name in self.unbound if name in _BUILT_IN or NUMBERED.fullmatch(name)}
        self.built_ins = known - self.hypotheses
        self.free = sorted(self.unbound - self.built_ins)
        numbered = [found for name in self.built_ins if (found := NUMBERED.fullmatch(name))]
        self.domains |= {int(found[2]) for found in numbered}
        families = self.built_ins | {found[1] for found in numbered}
        self.needs_samples = bool(families & {"Rhat", "n"})
        self.has_any_sources = bool(self.built_ins & {"K", "domains", "sources"})
        self.domain_count = 1 + max(*self.domains, self.has_any_sources)

    def visit(self, node, bound):
        children = list(ast.iter_child_nodes(node))
        match node:
            case ast.Name(name) if name not in bound:
                self.unbound.add(name)
                self.domains |= {1} if name in DIVERGENCES else set()
            case ast.GeneratorExp(body, clauses):
                for clause in clauses:
                    self.visit(clause.iter, bound)
                    bound = bound | set(names_in(clause.target))
                children = [body, *(test for clause in clauses for test in clause.ifs)]
            case ast.Call(ast.Name(name), arguments) if name not in bound and name in (
                *DIVERGENCES, "renyi", "bayes", "min_risk",
            ):  # fmt: skip
                self.unbound.add(name)
                children = arguments
                self.note_domains(arguments[name == "renyi" :] or [ast.Constant(1)])
            case ast.Call(ast.Name(name), arguments) if name in self.takes_domains:
                self.note_domains(list(compress(arguments, self.takes_domains[name])))
            case ast.Subscript(_, index):
                self.note_domains([index])
            case ast.Call(ast.Name(name) | ast.Subscript(ast.Name(name)), arguments):
                if name not in bound and re.fullmatch(r"(Rhat|R|E)\d*", name):
                    self.note_hypotheses(arguments, bound)
            case ast.Compare(left, _, rest):
                sides = [left, *rest]
                if any(re.fullmatch(r"H|f\d+", getattr(side, "id", "")) for side in sides):
                    self.note_hypotheses(sides, bound)
        for child in children:
            self.visit(child, bound)

    def note_domains(self, nodes):
        self.indices |= {node.id for node in nodes if isinstance(node, ast.Name)}
        self.domains |= {int(node.value) for node in nodes if isinstance(node, ast.Constant)}

    def note_hypotheses(self, nodes, bound):
        names = {node.id for node in nodes if isinstance(node, ast.Name)} - bound
        self.hypotheses |= {name for name in names if not re.fullmatch(r"H|f\d+", name)}
