"""The search for algebraic proofs, and their explanation. Nothing here is trusted."""
