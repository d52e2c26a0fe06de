"""What a named check returns."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from daexact._display.blocks import Block, Cell, Paragraph, Sheet
from daexact._display.result import Result
from daexact._verdicts.verdict import Verdict


@dataclass(frozen=True)
class Outcome(Result):
    """Whether `question` is true on `scope`. `shown` and `data` add to the text and the JSON."""

    question: str
    is_true: bool
    scope: str
    numbers: Mapping[str, Cell] = field(default_factory=dict)
    shown: Sequence[Block] = field(default=(), repr=False)
    data: Mapping[str, object] = field(default_factory=dict, repr=False)

    @property
    def verdict(self) -> Verdict:
        return Verdict.HOLDS if self.is_true else Verdict.REFUTED

    def fields(self) -> dict[str, object]:
        head = {"verdict": self.verdict, "question": self.question, "scope": self.scope}
        return {**head, **self.numbers, **self.data}

    def blocks(self) -> Iterator[Block]:
        yield Paragraph(f"{self.question}\n{self.verdict}: {self.scope}.")
        if self.numbers:
            yield Sheet([n.replace("_", " ") for n in self.numbers], [list(self.numbers.values())])
        yield from self.shown
