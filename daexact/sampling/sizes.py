"""Reading sample sizes and their weights, and refusing sizes that cost too much."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction

from daexact._exact.rationals import fraction_text, to_count, to_fraction
from daexact._exact.vectors import as_list
from daexact._model.case import domain_name
from daexact.errors import InvalidInput, quoted
from daexact.limits import SAMPLE_SIZE, Limit

Sizes = tuple[int, ...]


def sample_sizes(n: object, domains: int) -> Sizes:
    """Read one size for each domain, the target's first.

    >>> sample_sizes([0, "12"], 2)
    (0, 12)
    """
    given = as_list(n, "n") if isinstance(n, Iterable) and not isinstance(n, str) else [n]
    if len(given) != domains:
        raise InvalidInput(
            f"n has {len(given)} {'entry' if len(given) == 1 else 'entries'}, but the case has "
            f"{domains} domain{'' if domains == 1 else 's'}. Give one size for each, the "
            "target's first, and 0 where there is no sample."
        )
    sizes = tuple(to_count(size, f"n{domain}") for domain, size in enumerate(given))
    for domain, size in enumerate(sizes):
        SAMPLE_SIZE.enforce(size, f"n{domain}")
    return sizes


def sizes_text(sizes: Sequence[int]) -> str:
    return f"n = ({', '.join(map(str, sizes))})"


def require_affordable(
    limit: Limit, cost: Callable[[Sizes], int], sizes: Sizes, subject: str
) -> None:
    """Refuse sizes that cost too much, and name the largest in the same proportions that do not."""
    if (needed := cost(sizes)) <= limit.most:
        return

    def shrunk(largest: int) -> Sizes:
        return tuple(size and max(1, size * largest // max(sizes)) for size in sizes)

    fits, too_large = 0, max(sizes)
    while too_large - fits > 1:
        middle = (fits + too_large) // 2
        if cost(shrunk(middle)) <= limit.most:
            fits = middle
        else:
            too_large = middle
    advice = (
        f"The largest sizes in these proportions that would work are {sizes_text(shrunk(fits))}."
        if fits
        else "No sample size would work; use fewer points or a smaller class."
    )
    limit.enforce(needed, f"{subject} at {sizes_text(sizes)}", advice)


def require_samples(weights: Sequence[Fraction], sizes: Sizes) -> None:
    for domain, (weight, size) in enumerate(zip(weights, sizes, strict=True)):
        if weight and not size:
            raise InvalidInput(
                f"alpha gives {domain_name(domain)} the weight {fraction_text(weight)}, but "
                f"n{domain} is 0. An empty sample has no risk: give it weight 0, or draw from it."
            )


def positive(value: object, name: str) -> Fraction:
    if (number := to_fraction(value, name)) <= 0:
        raise InvalidInput(f"{name} is {quoted(value)}; it must be positive.")
    return number
