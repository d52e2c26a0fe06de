"""Defining the divergences wherever a result is typeset.

Papers use the same symbols at other scales, so a page that travels alone would be misread.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from daexact._display.blocks import Block, Formula, Heading, Paragraph, Sheet


class _Definition(NamedTuple):
    """`spellings` is a pattern for its names. `is_halved` is against Ben-David et al."""

    name: str
    spellings: str
    text: str
    symbol: str
    latex: str
    is_halved: bool = False


_DEFINITIONS = (
    _Definition(
        "tv",
        "tv|total variation",
        "max over sets A of |P0(A) - P1(A)|",
        r"d_{\mathrm{TV}}",
        r"\max_{A} \left|P_{0}(A) - P_{1}(A)\right|",
        is_halved=True,
    ),
    _Definition(
        "dh",
        "dh|H-divergence",
        "max over h in H of |P0(h = 1) - P1(h = 1)|",
        r"d_{\mathcal{H}}",
        r"\max_{h \in \mathcal{H}} \left|P_{0}(h = 1) - P_{1}(h = 1)\right|",
        is_halved=True,
    ),
    _Definition(
        "hdh",
        "hdh|HΔH",
        "max over h, g in H of |P0(h != g) - P1(h != g)|",
        r"d_{\mathcal{H}\Delta\mathcal{H}}",
        r"\max_{h, g \in \mathcal{H}} \left|P_{0}(h \ne g) - P_{1}(h \ne g)\right|",
        is_halved=True,
    ),
    _Definition(
        "disc",
        "disc",
        "max over h, g in H of |R0(h, g) - R1(h, g)|",
        r"\mathrm{disc}",
        r"\max_{h, g \in \mathcal{H}} \left|R_{0}(h, g) - R_{1}(h, g)\right|",
    ),
    _Definition(
        "lambda_star",
        r"lambda_star|λ\*",
        "min over h in H of R0(h) + R1(h)",
        r"\lambda^{*}",
        r"\min_{h \in \mathcal{H}} \left(R_{0}(h) + R_{1}(h)\right)",
    ),
)
SYMBOLS = {each.name: each.symbol for each in _DEFINITIONS}
"""The LaTeX for each divergence."""


def with_notation(blocks: Iterable[Block]) -> list[Block]:
    """Define every divergence that is named, at the end of the section that first names one."""
    shown = list(blocks)
    named = [_named_in(block) for block in shown]
    first = next((place for place, names in enumerate(named) if names), len(shown))
    headings = (p for p in range(first + 1, len(shown)) if isinstance(shown[p], Heading))
    end = next(headings, len(shown))
    return [*shown[:end], *notation(set().union(*named)), *shown[end:]]


def notation(names: Iterable[str] = SYMBOLS) -> Iterator[Block]:
    """Define some divergences or, by default, all of them."""
    wanted = set(names)
    if used := [each for each in _DEFINITIONS if each.name in wanted]:
        yield Paragraph("Notation. Domain 0 is the target and domain 1 a source.")
    for each in used:
        yield Formula(f"{each.name} = {each.text}", f"{each.symbol} = {each.latex}")
    if halved := [each.name for each in used if each.is_halved]:
        yield Paragraph(
            f"Ben-David et al. (2010) have a factor 2 in the definition of {', '.join(halved)}: "
            "their value is twice this one, so what they write with 1/2 is written here without."
        )


def _named_in(block: Block) -> set[str]:
    if isinstance(block, Sheet):
        cells = (cell for row in (block.header, *block.rows) for cell in row)
        text = " ".join(cell for cell in cells if isinstance(cell, str))
    else:
        text = block.text
    patterns = {each.name: rf"(?<!\w)(?:{each.spellings})(?!\w)" for each in _DEFINITIONS}
    return {name for name, pattern in patterns.items() if re.search(pattern, text)}
