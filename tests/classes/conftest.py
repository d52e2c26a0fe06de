import math

import pytest

from daexact import _jit


@pytest.fixture(scope="module", params=[math.inf, 0], ids=["interpreted", "compiled"])
def either_mode(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_jit, "COMPILE_AFTER_STEPS", request.param)
        yield
