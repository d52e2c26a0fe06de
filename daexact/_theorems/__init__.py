"""Theorem files: a paper's definitions and theorems, each with its expected verdict."""
