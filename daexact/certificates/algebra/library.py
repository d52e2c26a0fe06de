"""The classical lemmas that ship, which a proof may take as given."""

import re
from functools import cache
from importlib.resources import files

from daexact._language.claim import Claim
from daexact._language.core import Builtin, Op, walk
from daexact._language.printer import to_text
from daexact.certificates.conjecture import Conjecture

_THEOREM = re.compile(r"^theorem (\S+): +# for ([^:]+):.*\n((?: .*\n)+)", re.MULTILINE)


@cache
def _theorems() -> list[tuple[str, str, str]]:
    text = files(__package__).joinpath("classical.txt").read_text(encoding="utf-8")
    return _THEOREM.findall(text)


@cache
def classical() -> dict[str, str]:
    """Return the claim of each lemma, by its name."""
    return {name: re.sub(r"(?m)^ +", "", body) for name, _, body in _theorems()}


@cache
def _read(name: str) -> Conjecture:
    return Conjecture.read(classical()[name], None)


def classical_for(claim: Claim) -> dict[str, Conjecture]:
    """Return the lemmas about the terms that a claim has."""
    conditions = [each.goal for each in claim.obligations]
    conditions += [premise.condition for premise in claim.reach.premises]
    parts = walk(*conditions, opaque=("disc", "dh"))  # The risks in these are not the claim's own.
    uses = {each.name for each in parts if isinstance(each, Builtin | Op)}
    # A law leaves no primitive of its own, so look for it in the claim as it is printed.
    uses |= {"law"} if any("law(" in to_text(each) for each in claim.statements) else set()
    return {name: _read(name) for name, needs, _ in _theorems() if uses.issuperset(needs.split())}
