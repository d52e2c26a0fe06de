"""What a route is, and the choice of the cheapest."""

from typing import Generic, Literal, Protocol, TypeVar

from daexact.sampling.sizes import Sizes

T_co = TypeVar("T_co", covariant=True)

RouteName = Literal["walk", "blocks", "single", "envelope", "points"]


class Route(Protocol[T_co]):
    """One way to answer a question at any sample sizes. Every route gives the same answer."""

    @property
    def name(self) -> RouteName: ...

    def planning_cost(self, sizes: Sizes) -> int:
        """Return, at once, the cost below which another route is taken without asking this one.

        `applies` and `cost` may themselves take long, as they do if they must list the class.
        """
        return 0

    def applies(self) -> bool:
        return True

    def cost(self, sizes: Sizes) -> int:
        """Estimate the operations that `run` takes. Ask only if the route applies."""

    def run(self, sizes: Sizes) -> T_co: ...


class NoRoute(LookupError):
    """None of a chooser's routes applies."""


class Chooser(Generic[T_co]):
    """Takes the cheapest route that applies. Give those first that are quickest to plan."""

    def __init__(self, *routes: Route[T_co]) -> None:
        self.routes = routes

    def cheapest(self, sizes: Sizes) -> tuple[int, Route[T_co]]:
        best: tuple[int, Route[T_co]] | None = None
        for route in self.routes:
            if (best is None or best[0] > route.planning_cost(sizes)) and route.applies():
                cost = route.cost(sizes)
                if best is None or cost < best[0]:
                    best = cost, route
        if best is None:
            raise NoRoute(", ".join(route.name for route in self.routes))
        return best

    def cost(self, sizes: Sizes) -> int:
        return self.cheapest(sizes)[0]

    def run(self, sizes: Sizes) -> tuple[T_co, RouteName]:
        """Return the answer, and the name of the route that gave it."""
        _, route = self.cheapest(sizes)
        return route.run(sizes), route.name
