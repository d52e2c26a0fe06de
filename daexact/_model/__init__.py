"""Distributions, losses, grids and cases."""
