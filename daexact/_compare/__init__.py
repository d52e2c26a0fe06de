"""Exact divergences between samples of real data."""

from daexact._compare.comparison import compare
from daexact._compare.results import Comparison
from daexact._compare.source_results import SourceComparisons

__all__ = ["Comparison", "SourceComparisons", "compare"]
