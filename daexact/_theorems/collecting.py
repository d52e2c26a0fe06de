"""A theorem file as pytest's tests, one for each theorem."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from daexact._theorems.reader import Theorem, read_theorems
from daexact.errors import InvalidInput


class TheoremFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        try:
            theorems = read_theorems(self.path)
        except InvalidInput as error:
            raise self.CollectError(str(error)) from None
        for theorem in theorems:
            yield TheoremTest.from_parent(self, name=theorem.name, theorem=theorem)


class TheoremTest(pytest.Item):
    def __init__(self, *, theorem: Theorem, **options: Any) -> None:
        super().__init__(**options)
        self.theorem = theorem

    def runtest(self) -> None:
        from daexact._theorems.proving import judged

        if not (found := judged(self.theorem)).is_as_expected:
            pytest.fail(f"{self.name} is {found.summary}.\n\n{found.decision}", pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.theorem.line - 1, f"theorem {self.name}"
