"""Values as source text, in HCL's native syntax or its JSON form."""

import json

from tfguard.hcl.syntax import File, Text
from tfguard.plan.quoting import escape, quote
from tfguard.plan.values import IDENTIFIER, Value, value_text

_KEYWORDS = frozenset({"for", "true", "false", "null"})


def literal(value: Value, file: File | None = None) -> str:
    if file and file.is_json:
        return _as_template(value_text(value), file)
    if isinstance(value, dict):
        return "{ " + ", ".join(entry(key, item) for key, item in value.items()) + " }" if value else "{}"
    if isinstance(value, list):
        return "[" + ", ".join(map(literal, value)) + "]"
    return quote(value) if isinstance(value, str) else value_text(value)


def entry(key: str, value: Value, file: File | None = None) -> str:
    if file and file.is_json:
        return f"{literal(key, file)}: {literal(value, file)}"
    return f"{key if IDENTIFIER.fullmatch(key) and key not in _KEYWORDS else quote(key)} = {literal(value)}"


def run_of_text(value: str, like: Text, file: File) -> str:
    """Text to stand inside a string, in place of a run of that style."""
    if like.style == "quoted" and not file.is_json:
        return escape(value)
    return _as_template(json.dumps(value, ensure_ascii=False)[1:-1] if file.is_json else value, file)


def code(expression: str, file: File) -> str:
    """Part of an expression. In the JSON form that stands inside a string."""
    return json.dumps(expression, ensure_ascii=False)[1:-1] if file.is_json else expression


def _as_template(text: str, file: File) -> str:
    return text if file.path.name.endswith(".tfvars.json") else text.replace("${", "$${").replace("%{", "%%{")
