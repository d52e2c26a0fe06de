"""Finite samples, exactly: laws of weighted ERM, failure probabilities, Rademacher complexity."""

from daexact.sampling._alpha import AlphaChoice, choose_alpha
from daexact.sampling._check import check_sampled
from daexact.sampling._erm import ErmLaws, erm
from daexact.sampling._progressive import Progression, progressive
from daexact.sampling._rademacher import Complexity, rademacher
from daexact.sampling.check_result import SampledCheck
from daexact.sampling.optimum import bound_optimum, derived_optimum

__all__ = [
    "AlphaChoice",
    "Complexity",
    "ErmLaws",
    "Progression",
    "SampledCheck",
    "bound_optimum",
    "check_sampled",
    "choose_alpha",
    "derived_optimum",
    "erm",
    "progressive",
    "rademacher",
]
