"""Rechecking a whole certificate, and saying what it covers."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from os import PathLike

from daexact._budget import counted_off
from daexact._claims.evaluator import Evaluator
from daexact._claims.outcomes import verdict_on
from daexact._claims.outline import outline
from daexact._claims.settings import settings, with_setting
from daexact._display.blocks import Block, Paragraph
from daexact._model.case_reader import loads
from daexact._verdicts.judgement import Judgement
from daexact._verdicts.reach import EveryCase
from daexact._verdicts.scope import Scope
from daexact._verdicts.verdict import Verdict
from daexact.certificates.checker import Checker, Rejected
from daexact.certificates.format import Certificate
from daexact.certificates.terms import Outside
from daexact.certificates.theories import theory_for
from daexact.errors import located, quoted


@dataclass(frozen=True)
class Recheck(Judgement):
    """The verdict is `proved`, or `unknown` if the certificate is rejected for `reason`."""

    reason: str = ""

    @property
    def every_metric_loss(self) -> bool:
        reach = self.coverage.reach
        return isinstance(reach, EveryCase) and reach.triangle is not None

    def fields(self) -> dict[str, object]:
        return {
            **super().fields(),
            "accepted": bool(self),
            "reason": self.reason or None,
            "every_metric_loss": self.every_metric_loss,
        }

    def blocks(self) -> Iterator[Block]:
        yield from super().blocks()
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
    """
    place = "The certificate" if isinstance(certificate, Certificate) else certificate
    if not isinstance(certificate, Certificate):
        certificate = Certificate.load(certificate)
    with located(place):
        own_settings = settings(certificate.constants)
        theory = theory_for(certificate.beta)
        own = theory.parse(certificate.claim, own_settings[0])
    wanted_settings = settings(constants) if constants else own_settings
    wanted = own
    if claim is not None:
        words = re.findall(r"\w+", claim) if isinstance(claim, str) else []
        names = [name for name in wanted_settings[0] if constants or name in words]
        wanted = theory.parse(claim, names)
    try:
        if wanted.statements != own.statements:
            raise Rejected(f"it is for another claim, {quoted(own.text)}")
        if {frozenset(s.items()) for s in wanted_settings} != {
            frozenset(s.items()) for s in own_settings
        }:
            raise Rejected("it is for other values of the constants")
        with located(place):
            return accept(certificate)
    except (Rejected, Outside) as reason:
        return Recheck(Verdict.UNKNOWN, Scope(outline(wanted)), str(reason))


def accept(certificate: Certificate) -> Recheck:
    """Return what a certificate proves, or raise `Rejected`."""
    combinations = settings(certificate.constants)
    theory = theory_for(certificate.beta)
    claim = theory.parse(certificate.claim, combinations[0])
    if len(combinations) != len(certificate.proofs):
        raise Rejected("it does not have one proof for each setting of the constants")
    checker = Checker(theory)
    proofs = zip(combinations, certificate.proofs, strict=True)
    for setting, exclusions in counted_off(proofs, len(combinations), "Rechecking"):
        checker.check_claim(with_setting(claim, setting), exclusions)
    with located("example"):
        example = loads(certificate.example)
    if not 0 <= certificate.example_setting < len(combinations):
        raise Rejected("its example is for none of the settings")
    at_example = with_setting(claim, combinations[certificate.example_setting])
    if not theory.reach().covers(example.loss):
        raise Rejected("its example has a loss that the proof does not cover")
    if verdict_on(Evaluator(example), at_example) != Verdict.HOLDS:
        raise Rejected("its example does not meet the premises")
    reach = theory.reach(is_for_any_loss=checker.is_for_any_loss)
    return Recheck(Verdict.PROVED, Scope(outline(claim), reach, combinations))
