import math

import pytest

from daexact import _jit


@pytest.fixture(scope="module", params=[math.inf, 0], ids=["interpreted", "compiled"])
def either_mode(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_jit, "COMPILE_AFTER_STEPS", request.param)
        patch.setattr("daexact.classes.samples._FEW_ROWS", min(request.param, 1_000))
        yield
