"""Rechecking a certificate of any format. Only one of format 1 loads the prover."""

from collections.abc import Mapping
from os import PathLike

from daexact.certificates.format import FORMAT, Certificate
from daexact.certificates.rechecking import Recheck, accept, judged
from daexact.certificates.rejected import Rejected


def recheck(
    certificate: Certificate | str | PathLike[str],
    claim: str | None = None,
    *,
    constants: Mapping[str, object] | None = None,
) -> Recheck:
    """Check a certificate, or the file that holds one, in rationals and with no solver.

    With `claim` or `constants`, it must also be the certificate of that claim, at those values.
    The claim of a format 1 certificate is proved afresh, and the result says so.
    """
    return judged(certificate, claim, constants, _accepted)


def _accepted(certificate: Certificate) -> Recheck:
    if certificate.format == FORMAT:
        return accept(certificate)
    from daexact.prover import prove

    found = prove(certificate.claim, constants=certificate.constants, beta=certificate.beta)
    if not found:
        why = f": {found.reason}" if found.reason else ""
        raise Rejected(f"it has format 1, and proving its claim afresh gives {found.verdict}{why}")
    return Recheck(found.verdict, found.coverage, proved_afresh=True, lemmas=found.lemmas)
