"""Which values are secret. Plan JSON redacts nothing, and a mark is lost wherever a provider copies a value."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from functools import cache
from typing import Any
from urllib.parse import quote_plus

import msgspec

from tfguard.plan.credentials import credential_spans, credentials_in, is_secret_name, unpacked
from tfguard.plan.model import Change, Plan, decode
from tfguard.plan.values import AttributePath, Value, any_marked, at

HIDDEN = "(sensitive value)"

_SHORTEST = 4
"""A shorter secret is recognised only as a whole value: inside other text it would match everywhere."""
_EC2_ID = re.compile(r"(ami|snap|vpc|subnet|sg)-[0-9a-f]{8}([0-9a-f]{9})?")
"""The provider marks every SSM parameter, also one that holds only such an ID. Unmarked copies of it may be shown."""


class Secrets:
    """The one judge of what must stay hidden: a plan's secrets wherever they turn up, and credentials by their form.

    Its time does not grow with the number of secrets.
    """

    def __init__(self, values: Iterable[str] = ()) -> None:
        self._values = {value for value in values if value.strip() and not _EC2_ID.fullmatch(value)}
        # A multi-line secret also shows a line at a time: in a heredoc, a diff or a log.
        lines = (line.strip() for value in self._values if "\n" in value for line in value.splitlines())
        self._values |= {line for line in lines if len(line) >= 2 * _SHORTEST}
        self._values |= {form for value in self._values if not value.isalnum() for form in _escaped(value)}
        self._scrubbed: dict[str, str] = {}
        self._lengths: dict[str, set[int]] = {}
        for value in self._values:
            if len(value) >= _SHORTEST:
                self._lengths.setdefault(value[:_SHORTEST], set()).add(len(value))

    def __bool__(self) -> bool:
        return bool(self._values)

    def hides(self, change: Change, path: AttributePath) -> bool:
        """Whether the value at the path is or holds a secret on either side: marked, named so, a copy, or by form."""
        values = [at(change.before, path), at(change.after, path)]
        if marked_depth(change, path) is not None or self.within([*path[1:], *values]):
            return True
        return any(credentials_in(values, named=has_secret_name(change, path)))

    def within(self, value: Value) -> bool:
        """Whether the value shows a known secret or a credential."""
        return self.copied_into(value) or any(credentials_in(value))

    def copied_into(self, value: Value) -> bool:
        """Whether any string, number or key inside the value shows a known secret."""
        if not self._values:
            return False
        if isinstance(value, dict):
            return any(self.copied_into(key) or self.copied_into(item) for key, item in value.items())
        if isinstance(value, list | tuple):
            return any(map(self.copied_into, value))
        text = _text(value)
        if text is None:
            return False
        return text in self._values or any(self._spans(text)) or self.copied_into(unpacked(text))

    def scrub(self, text: str) -> str:
        if text not in self._scrubbed:  # The instances of a block mostly get the same sentences.
            self._scrubbed[text] = self._scrub(text)
        return self._scrubbed[text]

    def _scrub(self, text: str) -> str:
        parts, position = [], 0
        for start, end in sorted([*self._spans(text), *credential_spans(text)]):
            if start >= position:
                parts += [text[position:start], HIDDEN]
            position = max(position, end)
        return "".join(parts) + text[position:]

    def _spans(self, text: str) -> Iterator[tuple[int, int]]:
        if self._lengths:
            for start in range(len(text) - _SHORTEST + 1):
                for length in self._lengths.get(text[start : start + _SHORTEST], ()):
                    if start + length <= len(text) and text[start : start + length] in self._values:
                        yield start, start + length


def secrets_of(plan: Plan) -> Secrets:
    """Every value that the plan marks anywhere, on either side of the change that marks it."""
    document, found = plan.document, list[Value]()
    details = [change.change for change in (*plan.changes, *plan.drift.values())]
    for detail in (*details, *(document.output_changes or {}).values()):
        for mask in {bytes(detail.before_sensitive), bytes(detail.after_sensitive)}:
            if pick := _picker(mask):
                found.append(pick(detail.before))
                if detail.after != detail.before:
                    found.append(pick(detail.after))
    for address, resource in plan.state.items():
        if address not in plan.current and (pick := _picker(bytes(resource.sensitive_values))):
            found.append(pick(resource.values))
    if document.prior_state:
        outputs = (document.prior_state.values.outputs or {}).values()
        found += [decode(output.value) for output in outputs if output.sensitive]
    found += [value for name, value in plan.variables.items() if isinstance(value, str) and is_secret_name(name)]
    # A short one, such as the password `postgres`, is too often a plain word elsewhere.
    found += [text for text in credentials_in(plan.variables) if len(text) > 2 * _SHORTEST]
    found += _sensitive_variables(plan.configuration, plan.variables)
    return Secrets(_texts(found))


def has_secret_name(change: Change, path: AttributePath) -> bool:
    """Whether a step of the path is named as a secret, or it ends at the `value` beside such a `name`."""
    names = list(path)
    if path[-1:] == ("value",):
        names += [at(side, (*path[:-1], key)) for side in (change.before, change.after) for key in ("name", "key")]
    return any(isinstance(name, str) and is_secret_name(name) for name in names)


def marked_depth(change: Change, path: AttributePath) -> int | None:
    """None if nothing at, above or below the path is marked on either side; else how many of its steps may be shown."""
    for depth in range(len(path) + 1):
        if any(at(mask, path[:depth]) is True for mask in change.sensitive_marks):
            return depth
    # The two sides of a set are not in the same order, so a mark on any element counts for all.
    return len(path) if any(_marked_at(mask, path) for mask in change.sensitive_marks) else None


def _marked_at(mask: Value, path: AttributePath) -> bool:
    if mask is True or not path:
        return any_marked(mask)
    if isinstance(mask, list):
        return any(_marked_at(item, path[1:]) for item in mask)
    return isinstance(mask, dict) and _marked_at(mask.get(path[0]), path[1:])


def _sensitive_variables(module: Value, given: dict[str, Value]) -> Iterator[Value]:
    for name, variable in (module.get("variables") or {}).items():
        if variable.get("sensitive"):
            yield [given.get(name), variable.get("default")]
    for call in (module.get("module_calls") or {}).values():
        constants = {name: at(item, ("constant_value",)) for name, item in (call.get("expressions") or {}).items()}
        yield from _sensitive_variables(call.get("module") or {}, constants)


@cache
def _picker(mask_json: bytes) -> Callable[[msgspec.Raw], Value] | None:
    """Decode only the marked attributes: a large plan has thousands of objects with the same mask."""
    if b"true" not in mask_json:
        return None
    mask = decode(mask_json)
    marked = {key: inner for key, inner in mask.items() if any_marked(inner)} if isinstance(mask, dict) else {}
    fields = {f"field{number}": key for number, key in enumerate(marked)}
    if not marked or not all(key.isidentifier() for key in marked):
        return lambda raw: _select(decode(raw), mask)
    shape = msgspec.defstruct("Marked", [(field, Any, None) for field in fields], rename=fields)
    decoder = msgspec.json.Decoder(shape | list | str | int | float | bool | None, float_hook=Decimal)

    def pick(raw: msgspec.Raw) -> Value:
        value = decoder.decode(raw)
        if not isinstance(value, msgspec.Struct):
            return value
        return list(map(_select, msgspec.structs.astuple(value), marked.values()))

    return pick


def _escaped(secret: str) -> tuple[str, ...]:
    """As it stands inside a JSON document, whether Go or anything else wrote that, or inside a URL."""
    plain = json.dumps(secret, ensure_ascii=False)[1:-1]
    by_go = plain.replace("&", "\\u0026").replace("<", "\\u003c").replace(">", "\\u003e")
    return plain, by_go, quote_plus(secret, errors="replace")


def _select(value: Value, mask: Value) -> Value:
    if isinstance(mask, dict) and isinstance(value, dict):
        return [_select(value.get(key), inner) for key, inner in mask.items()]
    if isinstance(mask, list) and isinstance(value, list):
        return list(map(_select, value, mask))
    return value if any_marked(mask) else None


def _texts(values: list[Value]) -> Iterator[str]:
    for value in values:
        if isinstance(value, str):
            yield value
        elif isinstance(value, list | dict):
            yield from _texts(value if isinstance(value, list) else list(value.values()))
        elif (text := _text(value)) and len(text) >= _SHORTEST:
            yield text


def _text(value: Value) -> str | None:
    if isinstance(value, str):
        return value
    return str(value) if isinstance(value, int | Decimal) and not isinstance(value, bool) else None
