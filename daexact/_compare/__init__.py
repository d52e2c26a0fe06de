"""Exact divergences between two samples of real data."""

from daexact._compare.comparison import compare
from daexact._compare.results import Comparison

__all__ = ["Comparison", "compare"]
