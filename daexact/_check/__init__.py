"""The reference evaluator, and `check` on one case."""
