"""Reads HCL 1, the language of the CLI configuration, as the objects of its JSON form.

A parser for today's HCL refuses what such files often hold, such as the quoted names in `dev_overrides`.
"""

import json
import re
import textwrap
from collections import deque
from typing import Any

_TOKEN = re.compile(
    r"""
      \s+ | (?:\#|//)[^\n]* | /\*.*?\*/
    | (?P<token>
          "(?:\$\{[^}\n]*\}|[^"\\\n]|\\.)*+"
        | <<-?(?P<marker>\w+)\n.*?^[ \t]*(?P=marker)$
        | [\w.+-]+
        | .
      )
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_PUNCTUATION = ("{", "}", "[", "]", "=", ",", '"')


def parse(text: str) -> dict[str, Any]:
    """Raises ValueError for a syntax error. Numbers and bools stay text."""
    tokens = deque(match["token"] for match in _TOKEN.finditer(text) if match["token"])
    tokens.append("}")
    try:
        return _object(tokens)
    except IndexError:
        raise ValueError("a brace or bracket is still open at the end") from None


def _object(tokens: deque[str]) -> dict[str, Any]:
    """A name that is repeated gets the list of its values."""
    found: dict[str, list[Any]] = {}
    while (token := tokens.popleft()) != "}":
        if token != ",":
            found.setdefault(_text(token), []).append(_after_name(tokens))
    return {name: values[0] if len(values) == 1 else values for name, values in found.items()}


def _after_name(tokens: deque[str]) -> Any:
    """`a "b" { … }` is the same as `a = { b = { … } }`."""
    if tokens[0] == "=":
        tokens.popleft()
    elif tokens[0] != "{":
        return {_text(tokens.popleft()): _after_name(tokens)}
    return _value(tokens)


def _value(tokens: deque[str]) -> Any:
    token = tokens.popleft()
    if token == "{":
        return _object(tokens)
    if token != "[":
        return _text(token)
    items = []
    while tokens[0] != "]":
        items.append(_value(tokens))
        if tokens[0] == ",":
            tokens.popleft()
    tokens.popleft()
    return items


def _text(token: str) -> str:
    if token in _PUNCTUATION:
        raise ValueError(f"{token} is out of place")
    if token.startswith("<<"):
        lines = token[token.index("\n") + 1 : token.rindex("\n") + 1]
        return textwrap.dedent(lines) if token.startswith("<<-") else lines
    if not token.startswith('"'):
        return token
    try:
        return str(json.loads(token, strict=False))
    except ValueError:  # Quotes inside `${…}`, or an escape that only Go has. No token or address holds either.
        return token[1:-1]
