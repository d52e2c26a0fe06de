"""Risks, divergences, exponents and dimensions, each with its witness."""
