"""The pytest plug-in. It stands outside the package, so that only a theorem file loads daexact."""

from pathlib import Path

import pytest


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix.lower() != ".claims" or file_path.name.startswith((".#", "._")):
        return None
    from daexact._theorems.collecting import TheoremFile

    return TheoremFile.from_parent(parent, path=file_path)
