import pytest

from daexact._search import routes


@pytest.fixture
def small_tiles(monkeypatch):
    """Cut even a small scope into many tiles, and run them on threads."""
    monkeypatch.setattr(routes, "_TILE_STEPS", 300_000)
    monkeypatch.setattr(routes, "_FIRST_ROWS", 2)
    monkeypatch.setattr(routes, "_STEPS_WORTH_THREADS", 0)
