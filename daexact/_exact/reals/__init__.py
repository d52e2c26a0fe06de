"""Irrational numbers, kept as exact formulas. docs/irrationals.md describes the method."""

from daexact._exact.reals.arithmetic import (
    Enclosure,
    Irrational,
    Real,
    enclosure,
    exp,
    inverse,
    log,
    nearest_whole,
    power,
    sign,
    sqrt,
    total,
)
from daexact._exact.reals.sums import sum_of_logs, sum_of_powers

__all__ = [
    "Enclosure",
    "Irrational",
    "Real",
    "enclosure",
    "exp",
    "inverse",
    "log",
    "nearest_whole",
    "power",
    "sign",
    "sqrt",
    "sum_of_logs",
    "sum_of_powers",
    "total",
]
