"""Writing integers over a coprime basis: by primes up to 64 bits, and by gcds past that."""

import math
from collections.abc import Callable
from itertools import count

from flint import fmpz

_WORD_BITS = 64
_BLOCK = 32
_ROOTED_BITS = 20_000
"""Past this, flint takes too long to say whether an integer is a power."""
Factors = list[tuple[int, int]]


def exact_root(whole: int, degree: int) -> int | None:
    """Return the root of a positive integer, if it is an integer."""
    if whole == 1 or degree >= whole.bit_length():
        return 1 if whole == 1 else None
    root = fmpz(whole).root(degree)
    return int(root) if root**degree == whole else None


class Factoring:
    """Factors that are always right, and that are pairwise coprime once `refine` has run."""

    def __init__(self) -> None:
        self._factors: dict[int, Factors] = {}
        self._is_coprime = True
        self.revisions = 0
        """How often factors that were given out have been split further."""

    def __call__(self, whole: int) -> Factors:
        """Return the factors of a positive integer, each with its multiplicity."""
        if (factors := self._factors.get(whole)) is None:
            factors = self._factors[whole] = _plain_factors(whole)
            self._is_coprime = False
        return factors

    def refine(self, spend: Callable[[int], None]) -> None:
        """Split the large integers seen so far by what they share."""
        large = sorted(whole for whole in self._factors if whole >> _WORD_BITS)
        if self._is_coprime or not large:
            return
        basis = _CoprimeBasis(spend)
        for prime in {p for each in self._factors.values() for p, _ in each if not p >> _WORD_BITS}:
            basis.append(prime)
        for whole in large:
            basis.absorb(whole)
        split = {
            whole: sorted((m, _divided(whole, m)[1]) for m in basis.sharing(whole))
            for whole in large
        }
        self.revisions += any(self._factors[whole] != split[whole] for whole in large)
        self._factors |= split
        self._is_coprime = True


class _CoprimeBasis:
    """Pairwise coprime integers, none a power. One gcd rules out a whole block of them."""

    def __init__(self, spend: Callable[[int], None]) -> None:
        self._spend = spend
        self._blocks: list[list[int]] = []
        self._products: list[fmpz] = []
        self._places: dict[int, int] = {}
        self._bits = 0

    def append(self, member: int) -> None:
        if not self._blocks or len(self._blocks[-1]) == _BLOCK:
            self._blocks.append([])
            self._products.append(fmpz(1))
        self._blocks[-1].append(member)
        self._products[-1] *= member
        self._places[member] = len(self._blocks) - 1
        self._bits += member.bit_length()

    def sharing(self, whole: int) -> list[int]:
        """Return the members that have a factor in common with an integer."""
        bits, number = whole.bit_length(), fmpz(whole)
        self._spend(1 + len(self._blocks) // 16 + (bits + self._bits) * math.isqrt(bits) // 200_000)
        found = []
        for block, product in zip(self._blocks, self._products, strict=True):
            if (common := number.gcd(product)) != 1:
                found += [member for member in block if common.gcd(member) != 1]
        return found

    def absorb(self, whole: int) -> None:
        """Split and add members until the integer is a product of them."""
        pending = [whole]
        while pending:
            whole = pending.pop()
            if not (members := self.sharing(whole)):
                for member, _ in _plain_factors(self._least_root(whole)):
                    self.append(member)
                continue
            for member in members:
                common = int(fmpz(whole).gcd(member))
                whole = _divided(whole, common)[0]
                if common != member:
                    place = self._places.pop(member)
                    self._blocks[place].remove(member)
                    self._products[place] //= member
                    pending += [_divided(member, common)[0], common]
            if whole > 1:
                pending.append(whole)

    def _least_root(self, whole: int) -> int:
        self._spend(min(whole.bit_length(), _ROOTED_BITS) ** 2 // 100_000)
        while _WORD_BITS < whole.bit_length() <= _ROOTED_BITS and fmpz(whole).is_perfect_power():
            for degree in count(2):
                self._spend(1 + whole.bit_length() // 500)
                if root := exact_root(whole, degree):
                    whole = root
                    break
        return whole


def _plain_factors(whole: int) -> Factors:
    if whole >> _WORD_BITS:
        return [(whole, 1)]
    return [(int(prime), times) for prime, times in fmpz(whole).factor()]


def _divided(whole: int, divisor: int) -> tuple[int, int]:
    """Divide as often as possible. Return what is left, and how often that was."""
    quotient, remainder = divmod(fmpz(whole), divisor)
    if remainder:
        return whole, 0
    rest, pairs = _divided(int(quotient), int(fmpz(divisor) ** 2))
    quotient, remainder = divmod(fmpz(rest), divisor)
    return (rest, 2 * pairs + 1) if remainder else (int(quotient), 2 * pairs + 2)
