"""Making the choosers take one route."""

from contextlib import contextmanager

import pytest

from daexact.sampling.choose import Chooser


@contextmanager
def only(*names):
    """Leave each chooser these routes alone, so that it raises `NoRoute` if none applies."""

    def keep(self, *routes):
        self.routes = [route for route in routes if route.name in names]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Chooser, "__init__", keep)
        yield
