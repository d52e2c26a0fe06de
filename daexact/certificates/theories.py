"""The losses that a proof is about: which facts it may use, and which cases it then reaches."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar

from daexact._display.numbers import short_text
from daexact._language.primitives import WELL_LABELLED
from daexact._model.loss import Loss
from daexact._verdicts.reach import EveryCase
from daexact.errors import InvalidInput

FOR_ANY_LOSS = frozenset({"claim", "nonnegative", "triangle", "premise", "premise total"})
"""The kinds of step that need neither binary functions nor zero-one loss."""

_GREATEST_POWER = 64


class Theory(ABC):
    is_binary: ClassVar[bool]
    """Whether every function may be taken to be 0 or 1. Patterns then decide the fragment."""
    granted: ClassVar[frozenset[str]]
    """The primitives that are true on every case that it is about."""

    @property
    @abstractmethod
    def beta(self) -> Fraction | None:
        """What stands for this theory in a certificate."""

    @property
    def triangle_factor(self) -> Fraction | int:
        return self.beta or 1

    @abstractmethod
    def allows(self, kind: str) -> bool:
        """Say whether steps of this kind are true here."""

    @abstractmethod
    def reach(self, *, is_for_any_loss: bool = False) -> EveryCase:
        """Return the cases that a proof covers, given whether all its steps hold for any loss."""

    def other_losses(self) -> list[Loss]:
        """Return losses beside zero-one loss, under which to look for a counterexample."""
        return []


@dataclass(frozen=True)
class TwoLabels(Theory):
    """Zero-one loss on two labels, which may be noisy."""

    is_binary = True
    granted = WELL_LABELLED

    @property
    def beta(self) -> None:
        return None

    def allows(self, kind: str) -> bool:
        return True

    def reach(self, *, is_for_any_loss: bool = False) -> EveryCase:
        return EveryCase(labels=2, triangle=Fraction(1) if is_for_any_loss else None)


@dataclass(frozen=True)
class TriangleLosses(Theory):
    """Every symmetric loss that has the triangle inequality with this factor."""

    factor: Fraction
    is_binary = False
    granted = frozenset({"known"})

    @property
    def beta(self) -> Fraction:
        return self.factor

    def allows(self, kind: str) -> bool:
        return kind in FOR_ANY_LOSS

    def reach(self, *, is_for_any_loss: bool = False) -> EveryCase:
        return EveryCase(labels=None, triangle=self.factor)

    def other_losses(self) -> list[Loss]:
        """Return absolute loss, and the greatest power in halves that is covered."""
        halves = min(2 + (int(self.factor**2).bit_length() - 1), 2 * _GREATEST_POWER)
        greatest = Loss.of({2: "absolute", 4: "squared"}.get(halves, {"q": Fraction(halves, 2)}))
        assert self.reach().covers(greatest)
        return list(dict.fromkeys([Loss.of("absolute"), greatest]))


TWO_LABELS = TwoLabels()


def theory_for(beta: Fraction | None) -> Theory:
    if beta is not None and beta < 1:
        raise InvalidInput(f"beta is {short_text(beta)}, but no loss has a factor below 1.")
    return TWO_LABELS if beta is None else TriangleLosses(beta)
