"""The arguments in the user's own files that an expression takes its value from, by the references that are written."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from tfguard.fixes.edit.operations import editable
from tfguard.hcl.modules import Configuration
from tfguard.hcl.syntax import Attribute, Block, Body, Expr, File, traversal

Identity = tuple[str, ...]
"""Names a block or an argument within its folder, in any commit: `("module", "db", "name")`, `("locals", "zones")`."""


class WrittenArgument(Struct, frozen=True):
    """An argument of a block, a local, a default, or an entry of a variable file."""

    identity: Identity
    file: File
    expr: Expr | None
    """None for an input that a module call leaves out."""
    block: Block | None = None


def identities(file: File, body: Body) -> Iterator[tuple[Identity, Attribute]]:
    """Of each argument in a file, but for those of nested blocks."""
    yield from (((file.path.name, name), attribute) for name, attribute in body.attributes.items())
    for block in body.blocks:
        yield from (((block.type, *block.labels, name), item) for name, item in block.body.attributes.items())


def written_arguments(
    configuration: Configuration, calls: tuple[str, ...], block: Block, names: Iterable[str]
) -> list[WrittenArgument]:
    """These arguments of the block and all that they read, the nearest first. None is in the JSON form."""
    walk = _Walk(configuration)
    for name in names:
        walk.argument(calls, block, name)
    return walk.found


class _Walk:
    """Follows `var`, `local` and `each`."""

    def __init__(self, configuration: Configuration) -> None:
        self.found: list[WrittenArgument] = []
        self._configuration = configuration
        self._seen: set[tuple[tuple[str, ...], Identity]] = set()

    def argument(self, calls: tuple[str, ...], block: Block, name: str) -> None:
        self._visit(calls, (block.type, *block.labels, name), block.body.attributes.get(name), block)

    def _visit(
        self, calls: tuple[str, ...], identity: Identity, attribute: Attribute | None, block: Block | None = None
    ) -> None:
        if (calls, identity) in self._seen:
            return
        self._seen.add((calls, identity))
        if (span := editable(attribute or block)) and not span.file.is_json:
            self.found.append(WrittenArgument(identity, span.file, attribute.expr if attribute else None, block))
        if attribute is None:
            return
        for node in attribute.expr.walk():
            self._reference(calls, block, node)

    def _reference(self, calls: tuple[str, ...], block: Block | None, node: Expr) -> None:
        module = self._configuration.module(calls)
        match traversal(node):
            case ("each", _) if block:
                self.argument(calls, block, "for_each")
            case ("local", str(name)) if module:
                self._visit(calls, ("locals", name), module.locals.get(name))
            case ("var", str(name)):
                self._variable(calls, name)

    def _variable(self, calls: tuple[str, ...], name: str) -> None:
        if calls and (call := self._configuration.block(calls[:-1], "module", calls[-1])):
            self.argument(calls[:-1], call, name)
            if call.expr(name):
                return
        elif not calls:
            given = (body.attributes.get(name) for body in self._configuration.variable_files)
            if (attribute := next(filter(None, given), None)) and attribute.span:
                self._visit((), (attribute.span.file.path.name, name), attribute)
                return
        if (variable := self._configuration.block(calls, "variable", name)) and variable.expr("default"):
            self.argument(calls, variable, "default")
