"""The flags of plan, apply and destroy, read as Go's flag package reads them."""

from collections.abc import Callable, Iterable, Sequence

from msgspec import Struct

VARIABLES = frozenset({"var", "var-file"})
SELECTING = frozenset({"target", "replace", "invoke", "exclude", "target-file", "exclude-file"})
MODES = frozenset({"destroy", "refresh-only", "refresh", "allow-deferral", "minimal-refresh"})
PLAN_ONLY = frozenset({"out", "generate-config-out", "detailed-exitcode"})
APPLY_ONLY = frozenset({"auto-approve", "suppress-forget-errors"})

_TAKE_A_VALUE = VARIABLES | SELECTING | {"out", "generate-config-out", "lock-timeout", "parallelism", "policies"}
_TAKE_A_VALUE |= {"state", "state-out", "backup", "deprecation", "json-into"}
_SWITCHES = MODES | APPLY_ONLY | {"detailed-exitcode", "lock", "input", "json", "show-sensitive"}
_VIEW = frozenset(
    {"-no-color", "-compact-warnings", "-concise"}
    | {f"-consolidate-{kind}{value}" for kind in ("warnings", "errors") for value in ("", "=true", "=false")}
)
"""Terraform takes these exact words out of any position before it reads the rest."""

_TRUE = ("1", "t", "T", "true", "TRUE", "True")
_FALSE = ("0", "f", "F", "false", "FALSE", "False")


class Flag(Struct, frozen=True):
    name: str
    value: str | None
    words: tuple[str, ...]
    """As the user spelled it."""

    @property
    def malformed(self) -> bool:
        if self.name in _SWITCHES:
            return self.value not in (None, *_TRUE, *_FALSE)
        return self.name in _TAKE_A_VALUE and self.value is None


class Flags(Struct, frozen=True):
    items: tuple[Flag, ...] = ()
    operands: tuple[str, ...] = ()
    """Everything from the first word that is no flag."""

    def values(self, name: str) -> list[str]:
        return [flag.value for flag in self.items if flag.name == name and flag.value is not None]

    def last(self, name: str) -> str | None:
        return next(reversed(self.values(name)), None)

    def on(self, name: str, default: bool = False) -> bool:
        return next((flag.value not in _FALSE for flag in reversed(self.items) if flag.name == name), default)

    def only(self, names: Iterable[str]) -> list[str]:
        return [word for flag in self.items if flag.name in names for word in flag.words]

    def without(self, names: Iterable[str] = ()) -> list[str]:
        return [word for flag in self.items if flag.name not in names for word in flag.words]


def awaits_value(word: str) -> bool:
    """Whether this is a known flag that takes the next word as its value."""
    return word.startswith("-") and word[1:].removeprefix("-") in _TAKE_A_VALUE


def parse_flags(words: Sequence[str], is_plan_file: Callable[[str], bool] = lambda _: False) -> Flags:
    """A flag that tfguard does not know is kept, with the next word as its value unless that is a flag or a plan."""
    items = [Flag(word[1:], None, (word,)) for word in words if word in _VIEW]
    rest = [word for word in words if word not in _VIEW]
    while rest and rest[0].startswith("-") and rest[0] != "-":
        word = rest.pop(0)
        if word == "--":
            break
        name, equals, value = word[1:].removeprefix("-").partition("=")
        if equals:
            items.append(Flag(name, value, (word,)))
        elif rest and (name in _TAKE_A_VALUE or not (name in _SWITCHES or rest[0][:1] == "-" or is_plan_file(rest[0]))):
            items.append(Flag(name, rest[0], (word, rest.pop(0))))
        else:
            items.append(Flag(name, None, (word,)))
    return Flags(tuple(items), tuple(rest))
