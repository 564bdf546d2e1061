"""Patterns in settings. `*` stands for any text, and every other character for itself."""

import re
from functools import lru_cache

from tfguard.plan.address import parse_address
from tfguard.plan.values import AttributePath, path_text

_PLAIN_KEY = re.compile(r'\["([^\W\d][\w-]*)"\]')
_DOTTED_INDEX = re.compile(r'("(?:[^"\\]|\\.)*")|\.(\d+)')
_KEY_PATTERN = re.compile(r'\[(?:"(?:[^"\\]|\\.)*"|[^\]"]|"[^"\]]*\*(?=\]|$))*(?:\]|$)')
"""A wildcard may also stand for the end of a key, with its quote and bracket."""
_MOST_SPELLINGS = 256
"""They double with each keyed module, so past the eighth only the bare name counts."""


def matches(pattern: str, text: str) -> bool:
    if "*" not in pattern:
        return pattern == text
    first, *middle, last = pattern.split("*")
    position, end = len(first), len(text) - len(last)
    if position > end or not text.startswith(first) or not text.endswith(last):
        return False
    # The earliest place for each part leaves the most room for the rest, so nothing is ever tried twice.
    for part in middle:
        found = text.find(part, position, end)
        if found < 0:
            return False
        position = found + len(part)
    return True


def matches_address(pattern: str, address: str) -> bool:
    """As wide as `-target`: a name without keys takes in every instance, and a module everything inside it."""
    patterns = {pattern, pattern.replace("[*]", "")}
    return matches(pattern, address) or any(matches(one, name) for one in patterns for name in _enclosing(address))


def names_resource(pattern: str, address: str) -> bool:
    """Whether the pattern spells out the address's resource, with wildcards in instance keys alone."""
    return _KEY_PATTERN.sub("", pattern) == str(parse_address(address).block)


def matches_path(pattern: str, path: AttributePath) -> bool:
    """Whether the pattern names this very path, in any of the spellings that HCL has for it."""
    pattern = _DOTTED_INDEX.sub(lambda match: match[1] or f"[{match[2]}]", _PLAIN_KEY.sub(r".\1", pattern))
    return matches(pattern, path_text(path))


@lru_cache(maxsize=16)
def _enclosing(text: str) -> set[str]:
    """The address and each module around it, with and without each key."""
    address = parse_address(text)
    steps = [(str(call), str(call._replace(key=None))) for call in address.module]
    steps.append((str(address._replace(module=())), str(address._replace(module=(), key=None))))
    names: set[str] = set()
    level = {""}
    for keyed, bare in steps:
        spellings = (keyed, bare) if len(level) < _MOST_SPELLINGS else (bare,)
        level = {f"{name}.{spelling}".removeprefix(".") for name in level for spelling in spellings}
        names |= level
    return names
