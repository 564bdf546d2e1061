"""Plan JSON's `configuration` as blocks: the stand-in for sources that are missing, and the test of those at hand."""

import re
from collections.abc import Iterator
from functools import partial

from tfguard.hcl.native import parse_expression
from tfguard.hcl.syntax import Attribute, Block, Body, Expr, Literal, Tuple, Unread, traversal
from tfguard.plan.values import Value, value_text

Identity = tuple[str, ...]
"""A top-level block's type and labels."""

META_ARGUMENTS = frozenset({"count", "for_each", "depends_on", "provider", "providers", "source", "version"})


def summarise(module: Value) -> dict[Identity, Block]:
    entries: dict[Identity, Value] = {}
    for resource in module.get("resources") or ():
        kind = {"managed": "resource"}.get(resource.get("mode"), resource.get("mode"))
        entries[kind, resource.get("type"), resource.get("name")] = resource
    for name, call in (module.get("module_calls") or {}).items():
        entries["module", name] = call
    for name, output in (module.get("outputs") or {}).items():
        entries["output", name] = {"expressions": {"value": output.get("expression") or {}}}
    return {key: Block(key[0], key[1:], None, None, partial(_top, entry)) for key, entry in entries.items()}


def agrees(source: Block, summary: Block) -> bool:
    """False if the source is plainly not what was planned: an argument or a reference came or went."""
    written = source.body.attributes
    nested = {block.type for block in source.body.blocks}
    for name, attribute in summary.body.attributes.items():
        if name not in written:
            if name not in nested:
                return False
        elif not _roots(attribute.expr) <= _roots(written[name].expr) or (
            isinstance(attribute.expr, Literal) and _roots(written[name].expr) & _SCOPED
        ):
            return False
    known = {*summary.body.attributes, *(block.type for block in summary.body.blocks), *META_ARGUMENTS}
    return source.type == "output" or all(name in known for name in written)


_SCOPED = {("var",), ("local",), ("module",), ("data",)}


def _roots(expr: Expr) -> set[tuple[Value, ...]]:
    return {steps[:2] for node in expr.walk() if (steps := traversal(node))}


def _top(entry: Value) -> Body:
    expressions = dict(entry.get("expressions") or {})
    expressions |= {
        name: entry[f"{name}_expression"] for name in ("count", "for_each") if f"{name}_expression" in entry
    }
    body = _body(expressions)
    if dependencies := entry.get("depends_on"):
        read = partial(Tuple, None, tuple(map(parse_expression, dependencies)))
        body.attributes["depends_on"] = Attribute("depends_on", None, read)
    return body


def _body(expressions: Value) -> Body:
    attributes, blocks = {}, list[Block]()
    for name, item in expressions.items():
        if isinstance(item, dict) and item.keys() <= {"constant_value", "references"}:
            attributes[name] = Attribute(name, None, partial(_expression, item))
        else:
            bodies = item if isinstance(item, list) else [item]
            blocks += (Block(name, (), None, None, partial(_body, body)) for body in bodies if isinstance(body, dict))
    return Body(attributes, tuple(blocks), complete=False)


def _expression(item: Value) -> Expr:
    # For the JSON form, Terraform gives a template's own text as its constant value.
    if "constant_value" in item and not re.search(r"[$%]\{", value_text(item["constant_value"])):
        return Literal(None, item["constant_value"])
    return Unread(None, tuple(map(parse_expression, _longest(item.get("references") or []))))


def _longest(references: list[str]) -> Iterator[str]:
    """Each reference is followed by its own prefixes."""
    previous = ""
    for reference in references:
        if not re.match(re.escape(reference) + r"[.\[]", previous):
            yield reference
        previous = reference
