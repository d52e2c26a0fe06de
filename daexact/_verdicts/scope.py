"""What a verdict covers, and the one sentence that says so."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from daexact._display.numbers import short_text
from daexact._verdicts.outline import Outline
from daexact._verdicts.reach import NoCase, Reach
from daexact._verdicts.values import Span, Values, values_text
from daexact._verdicts.verdict import Verdict


class AllSamples(NamedTuple):
    """Every sample of these sizes, by domain, of which a share `delta` may fail.

    A sample fails if any free hypothesis does, unless `each` is judged on its own.
    """

    sizes: Sequence[int]
    delta: Fraction
    each: bool = False


@dataclass(frozen=True)
class Scope:
    """A claim on the cases in `reach`, at each of the `values` and across the `spans`."""

    claim: Outline
    reach: Reach = field(default_factory=NoCase)
    values: Values = ({},)
    spans: Sequence[Span] = ()
    samples: AllSamples | None = None

    def text(self, verdict: Verdict) -> str:
        """Word this to follow "verdict:". The limits come first, since readers stop early."""
        parts = [*self._limits(verdict), self.reach.phrase(self.claim, verdict)]
        if self.samples is not None:
            sizes = ", ".join(map(short_text, self.samples.sizes))
            parts.append(f"over all samples of n = ({sizes})")
        if self.reach.is_exhaustive and (ranges := " and ".join(self._ranges())):
            # "Refuted for every h" would say that each h fails.
            parts.append(f"{'as a claim ' if verdict == Verdict.REFUTED else ''}for {ranges}")
        if self.samples is not None:
            parts.append(f"allowing a chance of failure of {short_text(self.samples.delta)}")
        return ", ".join(parts)

    def _limits(self, verdict: Verdict) -> Iterator[str]:
        count = len({tuple(setting.items()) for setting in self.values})
        if count > 1:
            lead = "for at least one of" if verdict == Verdict.REFUTED else "only for"
            yield f"{lead} these {count:,} values ({values_text(self.values)})"
        elif self.values[0]:
            yield f"for {values_text(self.values)}"
        yield from (f"for {span}" for span in self.spans)
        if self.claim.has_premises and verdict in (Verdict.PROVED, Verdict.HOLDS):
            yield "under its premises"

    def _ranges(self) -> Iterator[str]:
        if names := ", ".join(self.claim.free):
            if self.samples is None:
                yield f"every {names} in H"
            elif self.samples.each:
                yield f"each {names} in H on its own"
            else:
                yield f"every {names} in H at once"
        if self.claim.has_picks:
            yield "every tie"
