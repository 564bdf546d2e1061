"""A traced value: an expression with its names resolved, down to literals and other objects' attributes."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TypeVar

from msgspec import Struct

from tfguard.hcl.syntax import Block, Expr
from tfguard.plan.address import Address
from tfguard.plan.values import AttributePath, Value
from tfguard.trace.typed_values import Typed, plain
from tfguard.trace.types import ANY, Type

_WIDE = 16
"""A container with more parts than this remembers what `within` found in it."""


class Term(Struct, frozen=True, eq=False):
    def inputs(self) -> tuple["Term", ...]:
        return ()


Bindings = dict[str, Term]
"""`each`, `count`, and the variables of enclosing `for` expressions and dynamic blocks."""


class _Container(Term, frozen=True, dict=True):
    @cached_property
    def found(self) -> dict[type, tuple[Term, ...]]:
        return {}


class Known(Term, frozen=True):
    """A literal, a run of text in a string, or a value with no place in the source."""

    value: Value
    expr: Expr | None = None


class Concat(Term, frozen=True):
    parts: tuple[Term, ...]

    def inputs(self) -> tuple[Term, ...]:
        return self.parts


class Items(_Container, frozen=True):
    items: tuple[Term, ...]
    kind: str = "tuple"
    element: Type = ANY
    """Of a list or a set."""

    def inputs(self) -> tuple[Term, ...]:
        return self.items


class Entries(_Container, frozen=True):
    entries: dict[str, Term]
    kind: str = "object"
    element: Type = ANY
    """Of a map."""

    def inputs(self) -> tuple[Term, ...]:
        return tuple(self.entries.values())


class Lazy(Term, frozen=True):
    """An object whose attributes are traced one at a time: a module's outputs, or a block's arguments."""

    names: Callable[[], list[str]]
    attribute: Callable[[str], Term]
    block: Block | None = None

    def inputs(self) -> tuple[Term, ...]:
        return tuple(map(self.attribute, self.names()))


class Reference(Term, frozen=True):
    """An attribute of one instance of a resource or data source."""

    address: Address
    path: AttributePath = ()


class Apply(Term, frozen=True):
    function: str
    arguments: tuple[Term, ...]

    def inputs(self) -> tuple[Term, ...]:
        return self.arguments


class Via(Term, frozen=True):
    """A place on the way from the argument to where its value starts."""

    inner: Term
    expr: Expr | None = None
    """An expression that has exactly this value."""
    name: str | None = None
    """`var.x`, `local.x` or `module.x.output`."""
    where: Expr | None = None
    """What the name is defined as."""
    type: Type | None = None
    """The value is converted to this type here."""

    def inputs(self) -> tuple[Term, ...]:
        return (self.inner,)


class Given(Term, frozen=True):
    """A root variable or a default, or part of one. It may be written, as a literal, in any of these places."""

    typed: Typed
    places: tuple[Term, ...]

    @property
    def value(self) -> Value:
        return plain(self.typed)


class Derived(Term, frozen=True):
    """What `file` or one of its family gave for these arguments."""

    typed: Typed
    arguments: tuple[Term, ...]

    def inputs(self) -> tuple[Term, ...]:
        return self.arguments


class Omitted(Term, frozen=True):
    """An argument that a block does not set."""

    block: Block
    name: str
    nested: bool = False
    """The path goes on inside it."""


class Opaque(Term, frozen=True):
    """Made from these in a way that the trace cannot follow."""

    sources: tuple[Term, ...] = ()

    def inputs(self) -> tuple[Term, ...]:
        return self.sources


MISSING = Opaque()
"""An error, such as a part that certainly is not there."""

Kind = TypeVar("Kind", bound=Term)


def bare(term: Term) -> Term:
    while isinstance(term, Via):
        term = term.inner
    return term


def unconverted(term: Term) -> Term:
    """The term nearest to the source that has the very same value: `bare`, but it stops at a conversion."""
    while isinstance(term, Via) and not term.type:
        term = term.inner
    return term


def way(term: Term) -> Iterator[Via]:
    """From the point of use towards the source."""
    while isinstance(term, Via):
        yield term
        term = term.inner


def within(term: Term, kind: type[Kind]) -> Iterator[Kind]:
    """Each term of a kind that this one is made from, once, from left to right."""
    return _search([term], kind)


def _search(stack: list[Term], kind: type[Kind]) -> Iterator[Kind]:
    seen = set[Term]()
    while stack:
        if (current := stack.pop()) in seen:
            continue
        seen.add(current)
        if isinstance(current, kind):
            yield current
        if not (isinstance(current, Items | Entries) and _is_wide(current)):
            stack += current.inputs()[::-1]
            continue
        if kind not in current.found:
            current.found[kind] = ()  # What a cycle comes back to.
            current.found[kind] = tuple(_search([*reversed(current.inputs())], kind))
        for inner in current.found[kind]:
            if inner not in seen and isinstance(inner, kind):
                seen.add(inner)
                yield inner


def _is_wide(term: Items | Entries) -> bool:
    return len(term.items if isinstance(term, Items) else term.entries) > _WIDE
