"""The figure of a transfer or signal exponent: target against source, under the binding curve."""

from fractions import Fraction
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from daexact._display.numbers import short_text
from daexact._quantities.exponents import Exponent
from daexact.report import canvas
from daexact.report.floats import Unit, log10, middle

_MOST_MARKS = 2_000
_STEEPEST = Fraction(10**12)


def draw(result: Exponent) -> Figure:
    (axes,) = canvas.panels(_title(result), [3.0])
    pairs = list(result.frontier[:: -(-len(result.frontier) // _MOST_MARKS)])
    binding = [] if result.at_witness is None else [result.at_witness]
    if result.signal:  # Mirrored so that the target's signal is positive, as the frontier has it.
        binding = [(abs(a), b if a >= 0 else -b) for a, b in binding]
        pairs = [(a, b) for a, b in pairs if b or all(other >= 0 for _, other in binding)]
    up, across = (Unit.fitting(pair[side] for pair in pairs + binding) for side in (0, 1))
    x, y = across.floats(b for _, b in pairs + binding), up.floats(a for a, _ in pairs + binding)
    right, top = (1.15 * values.max() if values.max() > 0 else 0.5 for values in (x, y))
    _curve(axes, result, across, up, right)
    kind = "points" if result.signal else "hypotheses"
    marks: dict[str, Any] = {"zorder": 3, "clip_on": False, "linestyle": "none", "marker": "o"}
    axes.plot(
        x[: len(pairs)],
        y[: len(pairs)],
        color=canvas.BLUE,
        markersize=5 if len(pairs) < 100 else 1.5,
        label=f"the {kind} that could bind",
        **marks,
    )
    if binding:
        role = "forbids it" if result.value is None else "binds"
        name = f"{canvas.clipped(str(result.witness), 28)} {role}"
        axes.plot(x[-1], y[-1], color=canvas.RED, markersize=11, mfc="none", label=name, **marks)
    names = ("signal |η1 − 1/2|", "signal |η0 − 1/2|")
    if not result.signal:
        names = ("excess risk E1(h)", "excess risk E0(h)")
    elif x.min() < 0:
        names = ("signal, negative where it opposes the target's", names[1])
    axes.set(xlim=(1.15 * min(x.min(), 0), right), xlabel=across.label(f"source's {names[0]}"))
    axes.set(ylim=(0, top), ylabel=up.label(f"target's {names[1]}"))
    canvas.legend_below(axes)
    return canvas.finished(axes)


def _title(result: Exponent) -> str:
    letter = "γ" if result.signal else "ρ"
    law = "|η1 − 1/2| ≥ C·|η0 − 1/2|^γ" if result.signal else "E0(h)^ρ ≤ C·E1(h)"
    if result.sought == "constant":
        given, best, name = canvas.equation(letter, result.rho or 0), "least", "C"
        best = "greatest" if result.signal else best
    else:
        given, best, name = canvas.equation("C", result.constant or 0), "least", letter
    if result.unbounded:
        found = "every C works"
    elif result.value is None:
        found = f"no {name} works"
    elif result.sought == "rho" and result.witness is None:
        found = f"every small {name} > 0 works"
    else:
        found = f"the {best} {name} is {short_text(result.value)}"
    return f"{law}\nWith {given}, {found}"


def _curve(axes: Axes, result: Exponent, across: Unit, up: Unit, right: float) -> None:
    """Draw target = (C·source)**(1/ρ), in logarithms since C and ρ may be of any size."""
    if result.rho is None or result.constant is None:
        return
    rho, constant = middle(result.rho), middle(result.constant)
    if rho <= 0 or constant <= 0:
        return
    x = right * np.linspace(1e-6, 1, 400) ** 2
    heights = np.log10(x) + across.power + (-1 if result.signal else 1) * log10(constant)
    y = 10 ** np.clip(heights * float(min(1 / rho, _STEEPEST)) - up.power, -100, 35)
    axes.fill_between(x, y, color=canvas.SHADE, linewidth=0, label="where the inequality holds")
    axes.plot(x, y, color=canvas.INK, linewidth=1.2)
