import pytest

from daexact._search import plan, searching


@pytest.fixture
def small_tiles(monkeypatch):
    """Cut even a small scope into many tiles, and run them on threads."""
    monkeypatch.setattr(plan, "_TILE_STEPS", 300_000)
    monkeypatch.setattr(plan, "_FIRST_ROWS", 2)
    monkeypatch.setattr(searching, "_STEPS_WORTH_THREADS", 0)
