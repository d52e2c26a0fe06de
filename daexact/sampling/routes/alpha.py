"""The routes to the expected risk for every α, and under rules that choose α on each sample."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from daexact._model.case import Case
from daexact.errors import InvalidInput
from daexact.limits import ALPHA_CURVE_TABLE, ALPHA_CURVE_WORK, LOSS_TABLE
from daexact.sampling.choose import Chooser, Route, RouteName
from daexact.sampling.curves import RiskCurve
from daexact.sampling.draws.cells import table_size
from daexact.sampling.engines.blending import AlphaRule, Blend
from daexact.sampling.sizes import Sizes

NoCurve = Literal["one_sample", "not_pooled", "too_large", "irrational"]


@dataclass(frozen=True)
class CurvesByEnvelope(Route[list[RiskCurve]]):
    """A curve for each rule for ties. It can be costed at any sizes, and run at the blend's."""

    blend: Blend
    name: RouteName = "envelope"

    def cost(self, sizes: Sizes) -> int:
        return self.blend.cost(sizes)

    def run(self, sizes: Sizes) -> list[RiskCurve]:
        assert sizes == self.blend.sizes
        return self.blend.curves()


@dataclass(frozen=True)
class RulesInBlocks(Route[list[list[Fraction]]]):
    """Each rule's expected risk under each rule for ties."""

    blend: Blend
    rules: Sequence[AlphaRule]
    name: RouteName = "blocks"

    def applies(self) -> bool:
        """A sample's hdh needs a table of the pairs of members."""
        return self.blend.width**2 * len(self.blend.case.points) <= LOSS_TABLE.most

    def cost(self, sizes: Sizes) -> int:
        return self.blend.cost_of_rules(len(self.rules), sizes)

    def run(self, sizes: Sizes) -> list[list[Fraction]]:
        assert sizes == self.blend.sizes
        return self.blend.follow(self.rules)


def curves_through(
    case: Case, sizes: Sizes, weights: Sequence[Fraction], rules: Sequence[str]
) -> dict[str, RiskCurve] | NoCurve:
    """Return the curves in α on which some weights lie, if there are any and they are cheap."""
    pooled = sum(sizes[1:])
    if not sizes[0] or not pooled:
        return "one_sample"
    if list(weights[1:]) != [(1 - weights[0]) * Fraction(size, pooled) for size in sizes[1:]]:
        return "not_pooled"
    if table_size(case) > ALPHA_CURVE_TABLE.most:
        return "too_large"
    try:
        routes = Chooser(CurvesByEnvelope(Blend(case, sizes, rules)))
    except InvalidInput:
        return "irrational"
    if routes.cost(sizes) > ALPHA_CURVE_WORK.most:
        return "too_large"
    return dict(zip(rules, routes.run(sizes)[0], strict=True))
