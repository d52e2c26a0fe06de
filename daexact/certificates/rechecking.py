"""Rechecking a whole certificate, and saying what it covers."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from os import PathLike

from daexact._budget import counted_off
from daexact._check.check import checked
from daexact._display.blocks import Block, Paragraph
from daexact._language.claim import Claim
from daexact._language.names import is_builtin
from daexact._model.case_reader import loads
from daexact._verdicts.judgement import Judgement
from daexact._verdicts.reach import EveryCase, NoCase
from daexact._verdicts.verdict import Verdict
from daexact.certificates.checker import Checker, Rejected
from daexact.certificates.conjecture import Conjecture
from daexact.certificates.format import FORMAT, Certificate
from daexact.certificates.linear_forms import Outside
from daexact.errors import located, quoted


@dataclass(frozen=True)
class Recheck(Judgement):
    """The verdict is `proved`, or `unknown` if the certificate is rejected for `reason`.

    If `proved_afresh`, the certificate has format 1, and it was its claim that was proved again.
    """

    reason: str = ""
    proved_afresh: bool = False

    @property
    def every_metric_loss(self) -> bool:
        reach = self.coverage.reach
        return isinstance(reach, EveryCase) and reach.triangle is not None

    def fields(self) -> dict[str, object]:
        return {
            **super().fields(),
            "accepted": bool(self),
            "proved_afresh": self.proved_afresh,
            "reason": self.reason or None,
            "every_metric_loss": self.every_metric_loss,
        }

    def blocks(self) -> Iterator[Block]:
        yield from super().blocks()
        if self.proved_afresh:
            yield Paragraph(
                "The certificate has format 1, so its own steps were not checked. Its claim was "
                "proved afresh, and that proof is accepted."
            )
        else:
            verdict = "accepted" if self else f"rejected: {self.reason}"
            yield Paragraph(f"The certificate is {verdict}.")


def recheck(
    certificate: Certificate | str | PathLike[str],
    claim: str | None = None,
    *,
    constants: Mapping[str, object] | None = None,
) -> Recheck:
    """Check a certificate, or the file that holds one, in rationals and with no solver.

    With `claim` or `constants`, it must also be the certificate of that claim, at those values.
    One of format 1 needs the prover, and so `daexact.recheck`.
    """
    return judged(certificate, claim, constants, accept)


def judged(
    certificate: Certificate | str | PathLike[str],
    claim: str | None,
    constants: Mapping[str, object] | None,
    judge: Callable[[Certificate], Recheck],
) -> Recheck:
    """Hold a certificate to a claim and constants, and then leave it to a judge."""
    place = "The certificate" if isinstance(certificate, Certificate) else certificate
    if not isinstance(certificate, Certificate):
        certificate = Certificate.load(certificate)
    with located(place):
        wanted = own = Conjecture.read(certificate.claim, certificate.constants, certificate.beta)
    if claim is not None or constants:
        text = certificate.claim if claim is None else claim
        words = re.findall(r"\w+", text) if isinstance(text, str) else []
        stored = {name: values for name, values in certificate.constants.items() if name in words}
        wanted = Conjecture.read(text, constants or stored, certificate.beta)
    try:
        if _meaning(wanted.claim) != _meaning(own.claim):
            raise Rejected(f"it is for another claim, {quoted(own.claim.text)}")
        if {frozenset(s.items()) for s in wanted.settings} != {
            frozenset(s.items()) for s in own.settings
        }:
            raise Rejected("it is for other values of the constants")
        if claim is not None and not constants:
            _require_no_narrower(wanted)
        with located(place):
            return judge(certificate)
    except (Rejected, Outside) as reason:
        return Recheck(Verdict.UNKNOWN, wanted.scope(NoCase()), str(reason))


def _require_no_narrower(wanted: Conjecture) -> None:
    """A certificate may supply the constants that a claim lacks, but not fix what has a meaning."""
    for name in wanted.claim.constants:
        if name in wanted.claim.unknowns or is_builtin(name):
            raise Rejected(
                f"it gives {name} a value, and the claim does not. If that is meant, add --set"
            )


def _meaning(claim: Claim) -> object:
    return [(each.is_guard, each.expressions) for each in (*claim.obligations, claim.reach)]


def accept(certificate: Certificate) -> Recheck:
    """Return what a certificate proves, or raise `Rejected`."""
    if certificate.format != FORMAT:
        raise Rejected("it has format 1, whose claim `daexact.recheck` proves afresh")
    conjecture = Conjecture.read(certificate.claim, certificate.constants, certificate.beta)
    settings = conjecture.settings
    if len(settings) != len(certificate.proofs):
        raise Rejected("it does not have one proof for each setting of the constants")
    checker = Checker(conjecture.theory)
    proofs = zip(settings, certificate.proofs, strict=True)
    for setting, exclusions in counted_off(proofs, len(settings), "Rechecking"):
        checker.check_claim(conjecture.plain(setting), exclusions)
    with located("example"):
        example = loads(certificate.example)
    if not 0 <= certificate.example_setting < len(settings):
        raise Rejected("its example is for none of the settings")
    if not conjecture.reach().covers(example.loss):
        raise Rejected("its example has a loss that the proof does not cover")
    at_example = [settings[certificate.example_setting]]
    if checked(example, conjecture.claim, at_example).verdict != Verdict.HOLDS:
        raise Rejected("its example does not meet the premises")
    reach = conjecture.reach(is_for_any_loss=checker.is_for_any_loss)
    return Recheck(Verdict.PROVED, conjecture.scope(reach))
