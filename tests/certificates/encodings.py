from daexact.certificates.conjecture import Conjecture
from daexact.certificates.goals import Encoding


def plain(text, beta=None):
    return Conjecture.read(text, None, beta).plain({})


def encoded(text, beta=None):
    """Return the encoding of a claim's last obligation."""
    conjecture = Conjecture.read(text, None, beta)
    claim = conjecture.plain({})
    return Encoding(claim, claim.obligations[-1], conjecture.theory)
