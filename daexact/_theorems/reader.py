"""Reading a theorem file into claims that each stand alone."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike

from daexact import limits
from daexact._language import tree
from daexact._language.claim import parse
from daexact._language.printer import to_text
from daexact._language.syntax import read
from daexact._storage import read_text
from daexact._verdicts.verdict import Verdict
from daexact.errors import InvalidInput, located, quoted, suggestion

_KEYWORD = r"(?i:theorem|lemma|corollary|proposition)"
_OPENS = re.compile(rf"\s*{_KEYWORD}(\s+[^\s=(]|\s*:)")
_HEADER = re.compile(rf"\s*{_KEYWORD}\s+([^\s:(),;]+)(?:\s+is\s+(\w+))?\s*:(.*)")
_USING = re.compile(r"(?:^|(?<=;))\s*using\s*\(([^()]*)\)\s*(?:;|$)")
_EXPECTED = ("proved", "refuted", "inapplicable", "unknown")


@dataclass(frozen=True)
class Theorem:
    """`claim` is its text, after the shared statements that it needs. `using` are its lemmas."""

    name: str
    expected: Verdict
    claim: str
    path: str
    line: int
    using: tuple["Theorem", ...] = field(default=(), repr=False)


def read_theorems(path: str | PathLike[str]) -> list[Theorem]:
    """Return a file's theorems. Every one is parsed, so a slip is found before any is proved."""
    text = read_text(path, limits.THEOREM_FILE_BYTES)
    lines = [line.partition("#")[0].rstrip() for line in text.splitlines()]
    starts = [number for number, line in enumerate(lines) if _OPENS.match(line)]
    limits.THEOREMS.enforce(len(starts), str(path))
    if not starts:
        raise InvalidInput(f"{path}: has no theorem. Open each with a line `theorem NAME:`.")
    with located(path):
        shared = [(each, _open_names(each)) for each in _shared("\n".join(lines[: starts[0]]))]
    theorems: dict[str, Theorem] = {}
    for start, stop in zip(starts, [*starts[1:], len(lines)], strict=True):
        with located(f"{path}, line {start + 1}"):
            name, expected, body = _section(lines[start:stop])
            if name in theorems:
                raise InvalidInput(f"{name} is also the name at line {theorems[name].line}.")
        with located(f"{path}, line {start + 1}, {name}"):
            using = tuple(_lemmas(body, theorems))
            own = "\n".join(filter(None, (_USING.sub("", line) for line in body)))
            claim = "\n".join([*map(to_text, _needed(shared, read(own))), own])
            parse(claim)
        theorems[name] = Theorem(name, expected, claim, str(path), start + 1, using)
    return list(theorems.values())


def _shared(text: str) -> Sequence[tree.Sentence]:
    statements = read(text)
    for statement in statements:
        if isinstance(statement, tree.Require):
            raise InvalidInput(
                f"the condition {quoted(to_text(statement))} is before the first theorem. Put it "
                "under a line `theorem NAME:`, or in assume(…) for a premise of them all."
            )
    return statements


def _section(lines: Sequence[str]) -> tuple[str, Verdict, list[str]]:
    if (header := _HEADER.fullmatch(lines[0])) is None:
        raise InvalidInput(
            f"{quoted(lines[0])} must read `theorem NAME:` or `theorem NAME is refuted:`, with no "
            "space in the name."
        )
    if (expected := (header[2] or "proved").lower()) not in _EXPECTED:
        raise InvalidInput(f"{quoted(header[2])} is no verdict. {suggestion(expected, _EXPECTED)}")
    body = [line for line in lines[1:] if line]
    is_indented, depth = bool(header[3] or (body and body[0][0].isspace())), 0
    for line in body:
        if is_indented and not depth and not line[0].isspace():
            raise InvalidInput(
                f"{quoted(line)} is not indented like the theorem above it. Indent it or, to share "
                "it, move it before the first theorem."
            )
        depth += sum(map(line.count, "([")) - sum(map(line.count, ")]"))
    return header[1], Verdict(expected), [line.strip() for line in (header[3], *body) if line]


def _lemmas(body: Sequence[str], earlier: Mapping[str, Theorem]) -> Iterator[Theorem]:
    lists = (found[1] for line in body for found in _USING.finditer(line))
    for name in (part.strip() for listed in lists for part in listed.split(",")):
        if name not in earlier:
            hint = f" {suggestion(name, earlier)}" if earlier else ""
            raise InvalidInput(f"it uses {quoted(name)}, which is no earlier theorem.{hint}")
        if earlier[name].expected != Verdict.PROVED:
            raise InvalidInput(f"it uses {name}, which is marked {earlier[name].expected}.")
        yield earlier[name]


def _needed(
    shared: Sequence[tuple[tree.Sentence, set[str]]], own: Sequence[tree.Sentence]
) -> list[tree.Sentence]:
    """Return the shared premises, and the shared definitions that anything kept uses."""
    wanted = set[str]().union(*map(_open_names, own))
    wanted -= {statement.name for statement in own if isinstance(statement, tree.Define)}
    # A definition that comes too late is kept too, or its name would pass for a free hypothesis.
    while True:
        kept = [(s, n) for s, n in shared if not isinstance(s, tree.Define) or s.name in wanted]
        if (more := wanted.union(*(names for _, names in kept))) == wanted:
            return [statement for statement, _ in kept]
        wanted = more


def _open_names(node: tree.Node, local: Collection[str] = ()) -> set[str]:
    if isinstance(node, tree.Loop):
        local = {*local, *(name for clause in node.clauses for name in clause.names)}
    elif isinstance(node, tree.Define):
        local = node.parameters
    own = {node.name}.difference(local) if isinstance(node, tree.Name | tree.Index) else set()
    return own.union(*(_open_names(child, local) for child in node.children()))
