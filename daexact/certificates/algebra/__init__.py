"""The checker of algebraic proofs. It is trusted, and uses no solver. See docs/algebra.md."""
