"""Writing any text in ASCII that LaTeX prints and never obeys."""

import re
import unicodedata

from daexact._display.text import inert

_TEXT = {sign: f"\\{sign}" for sign in "#$%&_{}"} | {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\texttt{\char34}",
    "[": "{[}", "]": "{]}", "`": "{`}", "\t": " ", "\n": " ", "\xa0": "~",
    "…": r"\dots{}", "–": r"\textendash{}", "—": r"\textemdash{}", "─": "-",
    "‘": "{`}", "’": "{'}", "“": "{``}",
    "”": "{''}", "§": r"\S{}", "ß": r"\ss{}", "ø": r"\o{}", "Ø": r"\O{}", "ł": r"\l{}",
    "Ł": r"\L{}", "æ": r"\ae{}", "Æ": r"\AE{}", "œ": r"\oe{}", "Œ": r"\OE{}", "ı": r"\i{}",
}  # fmt: skip
_COMMANDS = (
    "≤le ≥ge ≠ne ≈approx ≡equiv ∼sim ≲lesssim ≳gtrsim ≪ll ≫gg ≰nleq ≱ngeq ∝propto ±pm ×times "
    "÷div ·cdot ⋅cdot •bullet ∘circ ∗ast ⊕oplus ∈in ∉notin ⊂subset ⊆subseteq ⊃supset ⊇supseteq "
    "∪cup ∩cap ∖setminus ∅emptyset ∀forall ∃exists ¬neg ∧wedge ∨vee →to ←leftarrow ↦mapsto "
    "↔leftrightarrow ⇒Rightarrow ⇐Leftarrow ⇔Leftrightarrow ∞infty √surd ∑sum ∏prod ∫int "
    "∂partial ∇nabla ℓell ⌈lceil ⌉rceil ⌊lfloor ⌋rfloor ⟨langle ⟩rangle ‖Vert ✓checkmark "
    "∎blacksquare αalpha βbeta γgamma δdelta εvarepsilon ϵepsilon ζzeta ηeta θtheta ιiota κkappa "
    "λlambda μmu µmu νnu ξxi πpi ρrho σsigma ςvarsigma τtau υupsilon φvarphi ϕphi χchi ψpsi "
    "ωomega ΓGamma ΔDelta ∆Delta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi ΩOmega"
)
_MATH = (
    {entry[0]: f"\\{entry[1:]}" for entry in _COMMANDS.split()}
    | {a: rf"\mathrm{{{b}}}" for a, b in zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True)}
    | {a: rf"\mathbb{{{b}}}" for a, b in zip("ℕℤℚℝℙ𝔼", "NZQRPE", strict=True)}
    | {a: rf"\mathcal{{{b}}}" for a, b in zip("ℋℰℛ", "HER", strict=True)}
    | {a: f"{{}}^{{{b}}}" for a, b in zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ", "0123456789+-n", strict=True)}
    | {a: f"{{}}_{{{b}}}" for a, b in zip("₀₁₂₃₄₅₆₇₈₉ᵢⱼₖ", "0123456789ijk", strict=True)}
    | {"−": "-", "′": "{}'", "″": "{}''", "½": r"\tfrac12", "°": r"{}^\circ"}
)
_ACCENTS = {
    chr(0x300 + offset): accent
    for offset, accent in zip(
        (0, 1, 2, 3, 4, 6, 7, 8, 10, 11, 12, 39), "`'^~=u.\"rHvc", strict=True
    )
}
_WITH_ITS_ACCENTS = re.compile(r".[\u0300-\u036f]*", re.DOTALL)


def latex_text(text: str) -> str:
    r"""Escape text. A character that plain LaTeX has no glyph for is written as its code point.

    >>> print(latex_text(r"\input{x} ≤ λ* é 中"))
    \textbackslash{}input\{x\} $\le$ $\lambda$* \'{e} {[}U+4E2D{]}\allowbreak{}
    """
    letters = _WITH_ITS_ACCENTS.findall(unicodedata.normalize("NFC", inert(text)))
    return re.sub("-(?=-)", "-{}", "".join(map(_letter, letters)))  # Two would make a dash.


def _letter(letter: str) -> str:
    if letter in _TEXT:
        return _TEXT[letter]
    if letter in _MATH:
        return f"${_MATH[letter]}$"
    if letter.isascii():
        return letter
    parts = unicodedata.normalize("NFD", letter)
    base, mark = parts[0], parts[1:]
    if base in _MATH and mark == "\u0302":
        return f"$\\hat{{{_MATH[base]}}}$"
    if mark in _ACCENTS and base.isascii() and base.isalpha():
        return f"\\{_ACCENTS[mark]}{{{base}}}"
    return "".join(rf"{{[}}U+{ord(part):04X}{{]}}\allowbreak{{}}" for part in letter)
