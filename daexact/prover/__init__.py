"""Proving and refuting claims for every finite class and every distribution."""

from daexact.prover.equality import equality_case
from daexact.prover.prove import prove
from daexact.prover.result import Decision, Proof

__all__ = ["Decision", "Proof", "equality_case", "prove"]
