"""A traced value: an expression with its names resolved, down to literals and other objects' attributes."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from msgspec import Struct

from tfguard.hcl.syntax import Block, Expr
from tfguard.plan.address import Address
from tfguard.plan.values import AttributePath, Value


class Term(Struct, frozen=True, eq=False):
    def inputs(self) -> tuple["Term", ...]:
        return ()


class Known(Term, frozen=True):
    """A literal, a run of text in a string, or a value with no place in the source."""

    value: Value
    expr: Expr | None = None


class Concat(Term, frozen=True):
    parts: tuple[Term, ...]

    def inputs(self) -> tuple[Term, ...]:
        return self.parts


class Items(Term, frozen=True):
    items: tuple[Term, ...]

    def inputs(self) -> tuple[Term, ...]:
        return self.items


class Entries(Term, frozen=True):
    entries: dict[str, Term]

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

    def inputs(self) -> tuple[Term, ...]:
        return (self.inner,)


class Given(Term, frozen=True):
    """A root variable or a default, or part of one. It may be written, as a literal, in any of these places."""

    value: Value
    places: tuple[Term, ...]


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


Kind = TypeVar("Kind", bound=Term)


def bare(term: Term) -> Term:
    while isinstance(term, Via):
        term = term.inner
    return term


def way(term: Term) -> Iterator[Via]:
    """From the point of use towards the source."""
    while isinstance(term, Via):
        yield term
        term = term.inner


def within(term: Term, kind: type[Kind]) -> Iterator[Kind]:
    """Each term of a kind that this one is made from, once, from left to right."""
    stack, seen = [term], set[Term]()
    while stack:
        if (current := stack.pop()) not in seen:
            seen.add(current)
            if isinstance(current, kind):
                yield current
            stack += reversed(current.inputs())
