"""Long integers as their residues modulo several primes."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Words = NDArray[np.int64]


def prime_bits(draws: int) -> int:
    """Return how long a prime may be, if draws + 2 products of residues must add up in int64."""
    return (63 - (draws + 2).bit_length()) // 2


class Residues:
    """Enough primes to recover any integer from 0 to `bound`. Each is greater than `draws`."""

    def __init__(self, bound: int, draws: int) -> None:
        primes: list[int] = []
        candidate, self._modulus = (1 << prime_bits(draws)) + 1, 1
        divisors = np.arange(3, math.isqrt(candidate) + 1, 2)
        while self._modulus <= bound:
            candidate -= 2
            assert candidate > max(draws, divisors[-1]), "the limit on work leaves primes enough"
            if (candidate % divisors).all():
                primes.append(candidate)
                self._modulus *= candidate
        self.primes: Words = np.array(primes)
        self._units = [(rest := self._modulus // p) * pow(rest, -1, p) for p in primes]
        factorial = math.factorial(draws)
        self._inverse_factorials = np.empty((draws + 1, len(primes)), dtype=np.int64)
        row = np.array([pow(factorial, -1, prime) for prime in primes])
        for count in range(draws, -1, -1):
            self._inverse_factorials[count] = row
            row = row * count % self.primes

    def of(self, number: int) -> Words:
        return np.array([number % prime for prime in self.primes.tolist()])

    def exponential_terms(self, mass: int, draws: int) -> Words:
        """Return mass**j / j! for each j up to `draws`, one row for each."""
        powers, step = np.ones((1, len(self.primes)), dtype=np.int64), self.of(mass)
        while len(powers) <= draws:
            powers = np.concatenate([powers, powers * step % self.primes])
            step = step * step % self.primes
        return powers[: draws + 1] * self._inverse_factorials[: draws + 1] % self.primes

    def recovered(self, residues: Words, factorials: Sequence[int]) -> int:
        """Return the integer that is these residues times the factorials of some counts."""
        residues = residues * self.of(math.prod(map(math.factorial, factorials))) % self.primes
        parts = zip(residues.tolist(), self._units, strict=True)
        return int(sum(residue * unit for residue, unit in parts) % self._modulus)
