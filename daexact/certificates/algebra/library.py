"""The classical lemmas that ship, which a proof may take as given."""

import re
from functools import cache
from importlib.resources import files

from daexact._language.claim import Claim
from daexact.certificates.conjecture import Conjecture

_THEOREM = re.compile(r"^theorem (\S+):.*\n((?: .*\n)+)", re.MULTILINE)
_COMMON = frozenset({"tv", "lipschitz"})


@cache
def classical() -> dict[str, str]:
    """Return the claim of each lemma, by its name."""
    text = files(__package__).joinpath("classical.txt").read_text(encoding="utf-8")
    return {name: re.sub(r"(?m)^ +", "", body) for name, body in _THEOREM.findall(text)}


def classical_for(claim: Claim) -> dict[str, Conjecture]:
    """Return the lemmas about the divergences that a claim has."""
    wanted = claim.builtins - _COMMON
    return {
        name: Conjecture.read(text, None)
        for name, text in classical().items()
        if any(f"{builtin}(" in text for builtin in wanted)
    }
