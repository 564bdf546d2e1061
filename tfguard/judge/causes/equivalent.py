"""The user's `equivalent` blocks, as a policy."""

import json
from collections.abc import Callable
from decimal import Decimal

from tfguard.plan.values import Value, equal, is_known, value_text
from tfguard.policy import Answer, Difference, Policy
from tfguard.settings.model import Equivalent, Settings
from tfguard.settings.patterns import matches, matches_path

DESCRIPTION = """The value differs only in a way that an `equivalent` block in .tfguard.hcl declares meaningless.

The block names a resource type, an attribute and what to ignore in it. tfguard takes the team's word for it."""

_WORDS = {
    "case": "letter case",
    "whitespace": "whitespace",
    "order": "order",
    "trailing_slash": "a trailing slash",
    "trailing_dot": "a trailing dot",
    "json_layout": "JSON layout",
}
_TEXT_FORMS: dict[str, Callable[[str], str]] = {
    "whitespace": lambda text: " ".join(text.split()),
    "trailing_slash": lambda text: text.removesuffix("/"),
    "trailing_dot": lambda text: text.removesuffix("."),
    "case": str.lower,
}


def equivalent_policy(settings: Settings) -> Policy:
    def explain(difference: Difference) -> Answer | None:
        blocks = [block for block in settings.equivalents if _applies(block, difference)]
        stored, planned = difference.stored, difference.planned
        if not blocks or not is_known(planned) or equal(stored, planned):
            return None
        ignoring = [name for name in _WORDS if any(name in block.ignoring for block in blocks)]
        if not equal(_canonical(stored, ignoring), _canonical(planned, ignoring)):
            return None
        what = " or ".join(_WORDS[name] for name in ignoring)
        explanation = f"differs only in {what}, which {blocks[0].file.name} declares equivalent"
        return difference.same(explanation, difference.respell(), difference.ignore())

    return Policy("equivalent", DESCRIPTION, explain, builtin=True)


def _applies(block: Equivalent, difference: Difference) -> bool:
    return matches(block.type, difference.type) and (
        matches(block.attribute, difference.attribute) or matches_path(block.attribute, difference.path)
    )


def _canonical(value: Value, ignoring: list[str]) -> Value:
    if isinstance(value, dict):
        return {key: _canonical(item, ignoring) for key, item in value.items()}
    if isinstance(value, list):
        items = [_canonical(item, ignoring) for item in value]
        return sorted(items, key=value_text) if "order" in ignoring else items
    if not isinstance(value, str):
        return value
    if "json_layout" in ignoring and (document := _document(value)) is not None:
        return value_text(_canonical(document, [name for name in ignoring if name != "json_layout"]))
    for name, form in _TEXT_FORMS.items():
        if name in ignoring:
            value = form(value)
    return value


def _document(text: str) -> Value:
    try:
        return json.loads(text, parse_float=Decimal) if text.lstrip().startswith(("{", "[")) else None
    except ValueError:
        return None
