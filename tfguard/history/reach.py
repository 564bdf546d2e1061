"""All the text that may have a say in an argument, found from the names in it.

A trace keeps only what a value is made of. An edit to a condition, an index or a `for_each` changes the value too.
"""

from collections.abc import Iterator
from functools import cached_property

from msgspec import Struct

from tfguard.hcl.modules import Configuration
from tfguard.hcl.syntax import Block, Call, Expr, Span, traversal
from tfguard.plan.values import Value

Calls = tuple[str, ...]


class Definition(Struct, frozen=True, eq=False, dict=True):
    """An argument, a local, a variable, an output or a data source, in one module."""

    name: str
    """As the module refers to it. Empty for a resource's own argument."""
    calls: Calls
    """The module in which its expressions are worked out."""
    expressions: tuple[Expr, ...]
    block: Block | None = None
    root_variable: str | None = None

    @cached_property
    def names(self) -> list[tuple[Value, ...]]:
        """What its expressions refer to, as far as that tells which definition is meant."""
        return list(dict.fromkeys(steps[:3] for expr in self.expressions for steps in _traversals(expr)))

    @cached_property
    def file_calls(self) -> list[str]:
        """The text of each call of file(), templatefile() or another of their family."""
        calls = (node for expr in self.expressions for node in expr.walk() if isinstance(node, Call))
        return [call.span.text for call in calls if "file" in call.name and call.span]

    @property
    def spans(self) -> list[Span]:
        return [part.span for part in (*self.expressions, self.block) if part and part.span]


class Reach:
    """Follows names through one configuration. The result is the same for every instance of a block."""

    def __init__(self, configuration: Configuration) -> None:
        self._configuration = configuration
        self._named: dict[tuple[Calls, tuple[Value, ...]], list[Definition]] = {}
        self._reached: dict[tuple[Calls, Block, str], list[Definition]] = {}

    def of(self, calls: Calls, block: Block, argument: str) -> list[Definition]:
        if (calls, block, argument) not in self._reached:
            found = [Definition("", calls, _argument(block, argument), block)]
            seen = set(found)
            for definition in found:
                named = [item for name in definition.names for item in self._definitions(definition.calls, name)]
                found += [item for item in dict.fromkeys(named) if item not in seen]
                seen.update(named)
            self._reached[calls, block, argument] = found
        return self._reached[calls, block, argument]

    def _definitions(self, calls: Calls, name: tuple[Value, ...]) -> list[Definition]:
        key = (calls, name[:2] if name[0] in ("var", "local") else name)
        if key not in self._named:
            self._named[key] = list(self._find(*key))
        return self._named[key]

    def _find(self, calls: Calls, name: tuple[Value, ...]) -> Iterator[Definition]:
        module = self._configuration.module(calls)
        match name:
            case ("local", str(own)) if module and own in module.locals:
                yield Definition(f"local.{own}", calls, (module.locals[own].expr,))
            case ("var", str(own)):
                yield from self._variable(calls, own)
            case ("data", str(type), str(own)) if block := self._configuration.block(calls, "data", type, own):
                yield Definition(f"data.{type}.{own}", calls, tuple(block.expressions()), block)
            case ("module", str(own), *rest) if block := self._configuration.block(calls, "module", own):
                yield Definition(f"module.{own}", calls, _repetition(block), block)
                yield from self._outputs((*calls, own), rest[0] if rest else None)

    def _variable(self, calls: Calls, name: str) -> Iterator[Definition]:
        if declaration := self._configuration.block(calls, "variable", name):
            written = (declaration.expr("default"), declaration.expr("type"))
            yield Definition(f"var.{name}", calls, tuple(filter(None, written)), declaration, None if calls else name)
        if not calls:
            bodies = self._configuration.variable_files
            given = tuple(body.attributes[name].expr for body in bodies if name in body.attributes)
            yield Definition(f"var.{name}", calls, given)
        elif call := self._configuration.block(calls[:-1], "module", calls[-1]):
            yield Definition(f"var.{name}", calls[:-1], _argument(call, name), call)

    def _outputs(self, calls: Calls, wanted: Value) -> Iterator[Definition]:
        """All of them, unless the reference names one."""
        module = self._configuration.module(calls)
        blocks = module.named if module else {}
        one = ("output", wanted)
        for identity in [one] if one in blocks else [identity for identity in blocks if identity[0] == "output"]:
            name = f"module.{calls[-1]}.{identity[1]}"
            yield Definition(name, calls, _argument(blocks[identity], "value"), blocks[identity])


def _argument(block: Block, name: str) -> tuple[Expr, ...]:
    """With the block's `for_each`, if it uses that."""
    dynamic = (nested for nested in block.nested("dynamic") if nested.labels == (name,))
    found = [expr for nested in (*block.nested(name), *dynamic) for expr in nested.expressions()]
    if own := block.expr(name):
        found.append(own)
    if any(steps[0] == "each" and steps[1:2] != ("key",) for expr in found for steps in _traversals(expr)):
        found += _repetition(block)
    return tuple(found)


def _repetition(block: Block) -> tuple[Expr, ...]:
    return tuple(filter(None, (block.expr("count"), block.expr("for_each"))))


def _traversals(expr: Expr) -> Iterator[tuple[Value, ...]]:
    """The longest in each chain of accesses. `a.b[c]` gives ("a", "b", None), and whatever `c` refers to."""
    stack = [(expr, False)]
    while stack:
        node, is_target = stack.pop()
        steps = traversal(node)
        if steps and not is_target:
            yield steps
        stack += [(child, bool(steps) and index == 0) for index, child in enumerate(node.children())]
