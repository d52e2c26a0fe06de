"""Showing results as text, JSON, HTML and LaTeX."""
