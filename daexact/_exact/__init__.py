"""Exact numbers: rationals, vectors of them, irrationals and linear programmes."""
