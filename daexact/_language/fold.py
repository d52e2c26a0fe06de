"""The one walk over the core. A back end is this with its own tables of operations."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any, Generic, TypeVar

from daexact._language.core import Bind, Builtin, Const, Expr, Op, Var

Held = TypeVar("Held")


class Unsupported(Exception):
    """A back end has no entry for the primitive of this name."""


class Fold(Generic[Held]):
    """Gives an expression its meaning, where each of its free variables holds something.

    An entry of `operations` is given its arguments' meanings. One of `forms` is given the fold,
    the node and the variables, and may return NotImplemented to leave a built-in to its body.
    """

    operations: Mapping[str, Callable[..., Any]]
    forms: Mapping[str, Callable[[Any, Any, Mapping[Var, Held]], Any]] = {}

    def of(self, node: Expr, held: Mapping[Var, Held]) -> Any:
        """Return a node's meaning. A back end overrides this to remember it."""
        match node:
            case Op(name, args):
                if (form := self.forms.get(name)) is not None:
                    return form(self, node, held)
                if (operation := self.operations.get(name)) is None:
                    raise Unsupported(name)
                return operation(*[self.of(argument, held) for argument in args])
            case Const(value):
                return self.constant(value)
            case Var():
                return self.variable(held[node])
            case Builtin(name, _, body):
                form = self.forms.get(name)
                found = NotImplemented if form is None else form(self, node, held)
                return self.of(body, held) if found is NotImplemented else found
        assert isinstance(node, Bind)
        return self.loop(node, held)

    def constant(self, value: Fraction) -> Any:
        raise Unsupported("a number")

    def variable(self, held: Held) -> Any:
        raise Unsupported("a variable")

    def loop(self, node: Bind, held: Mapping[Var, Held]) -> Any:
        raise Unsupported("a loop")
