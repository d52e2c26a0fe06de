"""The verdicts that a claim can get."""

from collections.abc import Iterable
from enum import StrEnum


class Verdict(StrEnum):
    """Each equals its own name as a string."""

    PROVED = "proved"
    HOLDS = "holds"
    REFUTED = "refuted"
    INAPPLICABLE = "inapplicable"
    UNKNOWN = "unknown"
    INFORMAL = "informal"

    def __repr__(self) -> str:
        return repr(self.value)

    @property
    def exit_status(self) -> int:
        return {"refuted": 1, "inapplicable": 3, "unknown": 3}.get(self, 0)


def overall(verdicts: Iterable[Verdict]) -> Verdict:
    """Return one claim's verdict over several cases or settings.

    A refutation outweighs everything, and an unknown is never passed over. The claim is
    inapplicable only if it is so everywhere.
    """
    found = set(verdicts)
    order = (Verdict.REFUTED, Verdict.UNKNOWN, Verdict.HOLDS, Verdict.PROVED)
    return next((verdict for verdict in order if verdict in found), Verdict.INAPPLICABLE)
