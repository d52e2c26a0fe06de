"""Rechecking a whole certificate, and saying what it covers."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from os import PathLike

from daexact._budget import counted_off
from daexact._claims import tree
from daexact._claims.checking import quantified_text
from daexact._claims.evaluator import Evaluator
from daexact._claims.outcomes import verdict_on
from daexact._claims.parser import parse
from daexact._claims.printing import formulas
from daexact._claims.settings import settings, with_setting
from daexact._display.blocks import Block, Paragraph
from daexact._display.numbers import short_text
from daexact._display.result import Result
from daexact._exact.reals import power
from daexact._model.case_reader import loads
from daexact._model.loss import Loss
from daexact._verdicts.verdict import Verdict
from daexact.certificates.checker import Checker, Rejected
from daexact.certificates.format import Certificate
from daexact.certificates.terms import Outside
from daexact.errors import InvalidInput, located, quoted

_ZERO_ONE_SCOPE = (
    "for every finite class, domain and distribution, under zero-one loss, noisy labels included"
)


@dataclass(frozen=True)
class Recheck(Result):
    """The verdict is `proved`, or `unknown` if the certificate is rejected for `reason`."""

    verdict: Verdict
    claim: tree.Claim = field(repr=False)
    scope: str
    reason: str = ""
    every_metric_loss: bool = False

    def __bool__(self) -> bool:
        return self.verdict == Verdict.PROVED

    def fields(self) -> dict[str, object]:
        return {
            "verdict": self.verdict,
            "claim": self.claim.text,
            "scope": self.scope,
            "accepted": bool(self),
            "reason": self.reason or None,
            "every_metric_loss": self.every_metric_loss,
        }

    def blocks(self) -> Iterator[Block]:
        yield from formulas(self.claim)
        yield Paragraph(f"{self.verdict}: {self.scope}.")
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
        own = parse_for_loss(certificate.claim, own_settings[0], certificate.beta)
    wanted_settings = settings(constants) if constants else own_settings
    wanted = own
    if claim is not None:
        words = re.findall(r"\w+", claim) if isinstance(claim, str) else []
        names = [name for name in wanted_settings[0] if constants or name in words]
        wanted = parse_for_loss(claim, names, certificate.beta)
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
        return Recheck(Verdict.UNKNOWN, wanted, "nothing is shown", str(reason))


def accept(certificate: Certificate) -> Recheck:
    """Return what a certificate proves, or raise `Rejected`."""
    combinations = settings(certificate.constants)
    beta = certificate.beta
    claim = parse_for_loss(certificate.claim, combinations[0], beta)
    if len(combinations) != len(certificate.proofs):
        raise Rejected("it does not have one proof for each setting of the constants")
    checker = Checker(beta)
    proofs = zip(combinations, certificate.proofs, strict=True)
    for setting, exclusions in counted_off(proofs, len(combinations), "Rechecking"):
        checker.check_claim(with_setting(claim, setting), exclusions)
    with located("example"):
        example = loads(certificate.example)
    if not 0 <= certificate.example_setting < len(combinations):
        raise Rejected("its example is for none of the settings")
    at_example = with_setting(claim, combinations[certificate.example_setting])
    if not covers(beta, example.loss):
        raise Rejected("its example has a loss that the proof does not cover")
    if verdict_on(Evaluator(example), at_example) != Verdict.HOLDS:
        raise Rejected("its example does not meet the premises")
    is_metric = checker.is_for_any_loss or beta is not None
    scope = loss_scope(claim, beta, is_metric) + quantified_text(claim, combinations)
    return Recheck(Verdict.PROVED, claim, scope, every_metric_loss=is_metric)


def loss_scope(claim: tree.Claim, beta: Fraction | None, is_metric: bool = False) -> str:
    """Say which cases a proof covers."""
    if beta is not None:
        return (
            "for every finite class, domain and distribution, under every symmetric loss that is 0 "
            f"exactly on equal values and has the {short_text(beta)}-triangle inequality"
        )
    has_hdh = any(isinstance(n, tree.Divergence) and n.name == "hdh" for n in tree.walk(claim))
    reading = " with disc for hdh" if has_hdh else ""
    return _ZERO_ONE_SCOPE + (f", and under every metric loss{reading}" if is_metric else "")


def parse_for_loss(text: str, constants: Collection[str], beta: Fraction | None) -> tree.Claim:
    """Parse a claim. Under a β-triangle loss, hdh is read as disc."""
    claim = parse(text, constants)
    if beta is None:
        return claim
    if beta < 1:
        raise InvalidInput(f"beta is {short_text(beta)}, but no loss has a factor below 1.")
    return parse(re.sub(r"\bhdh\b", "disc", text), constants)


def covers(beta: Fraction | None, loss: Loss) -> bool:
    """Say whether a loss is in scope. |y - y'|^q has the triangle factor 2^(q - 1), or 1."""
    if beta is None or loss.is_zero_one:
        return loss.is_zero_one
    return power(Fraction(2), loss.exponent - 1) <= beta
