import numba
import numpy as np
import pytest
from numba.core.compiler import run_frontend
from numba.core.typed_passes import type_inference_stage

import daexact as dx
from daexact import _jit
from daexact.classes import bits, buckets, stump_pairs, table_pairs, tallies, wide


def float_variables(compiled):
    """Infer the types afresh, since a kernel read from the cache has forgotten them."""
    for signature in compiled.signatures:
        contexts = compiled.typingctx, compiled.targetctx
        inferred = type_inference_stage(*contexts, run_frontend(compiled.py_func), signature, None)
        if not any(
            isinstance(getattr(kind, "dtype", kind), numba.types.Float) for kind in signature
        ):
            for name, kind in inferred.typemap.items():
                if isinstance(getattr(kind, "dtype", kind), numba.types.Float):
                    yield name


@pytest.mark.skipif(numba.config.DISABLE_JIT, reason="Interpreted kernels have no types.")
def test_a_kernel_given_no_float_has_none(monkeypatch):
    monkeypatch.setattr(_jit, "COMPILE_AFTER_STEPS", 0)
    monkeypatch.setattr("daexact.classes.samples._FEW_ROWS", 0)
    rng = np.random.default_rng(0)
    for top in (9, 2**63 - 1, 2**64):
        kind = np.uint64 if top == 2**64 else np.int64
        samples = rng.integers(0, top, (2, 2_000), dtype=kind)
        dx.hdh(*samples, dx.Intervals())
        dx.hdh(*np.maximum(samples, top // 9), dx.Intervals())
    dx.hdh(*rng.normal(size=(2, 2_000)), dx.Thresholds())
    dx.hdh(*rng.integers(0, 99, (2, 50, 3)), dx.Stumps())
    dx.hdh(*rng.integers(0, 99, (2, 20, 200)), dx.Stumps())
    dx.hdh(range(50), range(50, 99), dx.Table(rng.integers(0, 2, (40, 99))))
    for module in (bits, buckets, stump_pairs, table_pairs, tallies, wide):
        kernels = [each for each in vars(module).values() if isinstance(each, _jit.Kernel)]
        versions = [kernel._version(compiled=True) for kernel in kernels]
        for version in versions:  # Typing a kernel also loads those that it calls.
            assert list(float_variables(version)) == [], version
        for version in versions:
            assert version.signatures, version
            assert list(float_variables(version)) == [], version
