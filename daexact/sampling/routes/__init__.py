"""The ways to answer each command."""
