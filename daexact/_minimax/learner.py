"""An optimal learner, which can be shown and run on samples."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from daexact._display.blocks import Block, Cell, Paragraph, Sheet
from daexact._display.cases import counted
from daexact._display.numbers import short_text
from daexact._display.result import Result
from daexact._exact.points import Points
from daexact._exact.rationals import to_fraction
from daexact._exact.vectors import as_list
from daexact._minimax.game import Equilibrium
from daexact._minimax.observations import Channel, Observation
from daexact._minimax.outputs import Outputs
from daexact._minimax.worlds import ByWorld, Label, direction
from daexact.classes import Hypothesis
from daexact.errors import InvalidInput, quoted

_SHOWN = 8
_POINTS_SHOWN = 24
_PREDICTIONS_IN_JSON = 100_000


class Output(NamedTuple):
    probability: Fraction
    hypothesis: Hypothesis


@dataclass(frozen=True, repr=False, eq=False)
class Learner(Result):
    """A randomised learner. Its hypotheses predict at `points`, the points of all the worlds.

    `sizes` has the size of each domain's sample, or None where the learner ignores that sample.
    """

    points: Points
    sizes: Sequence[int | None]
    channels: Mapping[int, Channel]
    observations: Sequence[Observation]
    outputs: Outputs
    solution: Equilibrium

    def __call__(self, *samples: object) -> list[Output]:
        """Return each output with its probability, given one sample from each domain.

        The target's comes first. A labelled sample lists (point, label) pairs, and any other lists
        points.
        """
        if len(samples) != len(self.sizes):
            raise InvalidInput(
                f"The learner takes {len(self.sizes)} samples, the target's first, "
                f"but got {len(samples)}."
            )
        chances = [1] * len(self.solution.prior)
        for domain, (sample, size) in enumerate(zip(samples, self.sizes, strict=True)):
            draws = as_list(sample, f"sample {domain}")
            if size is None:
                continue
            if len(draws) != size:
                raise InvalidInput(
                    f"sample {domain} has {len(draws)} draws, but n{domain} is {size}."
                )
            for kind, times in Counter(self._kind(domain, draw) for draw in draws).items():
                each = self.channels[domain].chances[kind]
                chances = [old * new**times for old, new in zip(chances, each, strict=True)]
        if not any(chances):
            raise InvalidInput("No world can give these samples, so the learner has no rule there.")
        return self._law(self._index[direction(chances)])

    def __repr__(self) -> str:
        return f"<learner with {counted(len(self.observations), 'observation')}>"

    def fields(self) -> dict[str, object]:
        listed = min(len(self.observations), max(1, _PREDICTIONS_IN_JSON // len(self.points) // 16))
        rules = [
            {
                "samples": [
                    [{"point": self.points[x], "label": y, "count": n} for x, y, n in sample]
                    for sample in self._example(index)
                ],
                "outputs": [output._asdict() for output in self._law(index)],
            }
            for index in range(listed)
        ]
        points = [self.points[x] for x in range(len(self.points))]
        return {"points": points, "observations": len(self.observations), "rules": rules}

    def blocks(self) -> Iterator[Block]:
        rows: list[Sequence[Cell]] = []
        for index in range(min(len(self.observations), _SHOWN)):
            seen = self._example_text(index)
            for line, (probability, hypothesis) in enumerate(self._law(index)):
                rows.append(("" if line else seen, str(hypothesis), short_text(probability)))
        yield Sheet(("on samples such as", "the learner outputs", "with probability"), rows)
        if len(self.observations) > _SHOWN:
            more = counted(len(self.observations) - _SHOWN, "more kind")
            yield Paragraph(f"… and {more} of sample.")
        if any(str(output).startswith("[") for _, output, _ in rows):
            listed = [self.points.text(x) for x in range(min(len(self.points), _POINTS_SHOWN))]
            rest = ", …" if len(self.points) > _POINTS_SHOWN else "."
            yield Paragraph(f"A list has the predictions at the points {', '.join(listed)}{rest}")

    def _law(self, observation: int) -> list[Output]:
        """Draw every part's option with one uniform number, so the outputs are few."""
        rules = self.solution.rules[observation].tolist()
        ends = {
            rule: list(zip(accumulate(mixture.values()), mixture, strict=True))
            for rule in set(rules)
            for mixture in [self.solution.mixtures[rule]]
        }
        cuts = sorted({Fraction(0), *(end for each in ends.values() for end, _ in each)})
        law: dict[Hypothesis, Fraction] = {}
        for low, high in pairwise(cuts):
            taken = {r: next(o for end, o in each if end >= high) for r, each in ends.items()}
            hypothesis = self.outputs.function([taken[rule] for rule in rules])
            law[hypothesis] = law.get(hypothesis, 0) + high - low
        return [Output(probability, hypothesis) for hypothesis, probability in law.items()]

    def _example(self, observation: int) -> list[list[tuple[int, Label, int]]]:
        """Return one sample from each domain, as (point, label, count)."""
        return [
            [
                (points[0], label, times)
                for kind, times in counts
                for points, label in self.channels[domain].draws[kind][:1]
            ]
            for domain, counts in enumerate(self.observations[observation].example)
        ]

    def _example_text(self, observation: int) -> str:
        def draw_text(point: int, label: Label, times: int) -> str:
            text = self.points.text(point) + ("" if label is None else f"→{short_text(label)}")
            return text if times == 1 else f"{text} ×{times}"

        parts = [
            f"{f'source {domain}' if domain else 'target'}: "
            + ", ".join(draw_text(*draw) for draw in sample)
            for domain, sample in enumerate(self._example(observation))
            if sample
        ]
        return "; ".join(parts) or "any"

    def _kind(self, domain: int, draw: Any) -> int:
        point, label = draw, None
        if self.channels[domain].labelled:
            if len(pair := as_list(draw, f"A draw of sample {domain}")) != 2:
                raise InvalidInput(
                    f"sample {domain} has {quoted(draw)}; give (point, label) pairs."
                )
            point, label = pair[0], to_fraction(pair[1], "label")
        if (kind := self._kinds.get((domain, Points.of([point])[0], label))) is None:
            raise InvalidInput(f"sample {domain} has {quoted(draw)}, which no world can give.")
        return kind

    @cached_property
    def _kinds(self) -> dict[tuple[int, object, Label], int]:
        return {
            (domain, self.points[point], label): kind
            for domain, channel in self.channels.items()
            for kind, draws in enumerate(channel.draws)
            for points, label in draws
            for point in points
        }

    @cached_property
    def _index(self) -> dict[ByWorld, int]:
        return {direction(each.chances): index for index, each in enumerate(self.observations)}
