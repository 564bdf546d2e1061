"""What an expression would have given at the last apply, with placeholders for what cannot be known.

`"blue-${timestamp()}"` becomes `blue-DDDD-DD-DDTDD:DD:DDZ`. If that does not fit the stored value, the expression
was edited, although the plan shows only an unknown.
"""

import re
from collections.abc import Callable, Iterable

from tfguard.plan.values import UNKNOWN, Value, equal, is_empty, leaves
from tfguard.trace import regular_expressions
from tfguard.trace.conversion import text
from tfguard.trace.evaluator import Evaluator
from tfguard.trace.functions import PICK
from tfguard.trace.string_functions import is_pattern
from tfguard.trace.terms import Reference
from tfguard.trace.time_functions import DATE_FIELD, quoted_text
from tfguard.trace.typed_values import Container, Failure, Typed

DIGIT, HEX, LETTER, WORD, ANY, DOUBT = map(chr, range(0xF0000, 0xF0006))
"""Private-use characters. ANY is the result of a data source; DOUBT is text that could not be worked out."""

_PATTERNS = {DIGIT: r"\d", HEX: "[0-9a-fA-F]", LETTER: "[a-zA-Z]", WORD: "[a-zA-Z0-9]+", ANY: ".*", DOUBT: ".*"}
_ANY_LENGTH = (WORD, ANY, DOUBT)
_TIME = "DDDD-DD-DDTDD:DD:DDZ".replace("D", DIGIT)
_GENERATED = {"timestamp": _TIME, "plantimestamp": _TIME, "uuid": "-".join(HEX * n for n in (8, 4, 4, 4, 12))}
_DIGESTS = {"md5": 32, "sha1": 40, "sha256": 64, "sha512": 128}
_DATE_FIELDS = {"YYYY": DIGIT * 4, "MMM": LETTER * 3, "EEE": LETTER * 3, "AA": LETTER * 2, "aa": LETTER * 2}
_DATE_FIELDS |= dict.fromkeys(("YY", "MM", "DD", "hh", "HH", "mm", "ss"), DIGIT * 2)
_DATE_FIELDS |= {"Z": "Z", "ZZZ": "UTC", "ZZZZ": "+0000", "ZZZZZ": "+00:00"}
_KEEP_TEXT = {"jsonencode", "join", "lower", "upper", "tostring", "tolist", "tomap", "sensitive", "nonsensitive"}
_KEEP_TEXT |= {"concat", "flatten", "merge", "reverse", "keys", "values", "one", "coalescelist", "try", "can"}
"""These treat a placeholder as they would treat the text that it stands for."""
_CHOOSE_BY = {"?": slice(0, 1), PICK: slice(1, 2), "element": slice(1, 2), "lookup": slice(1, 2), "slice": slice(1, 3)}
_CHOOSE_BY |= {"zipmap": slice(0, 1)}
"""So do these, but for the arguments by which they choose."""
_DROP_EMPTY = {"coalesce", "compact"}
_BY_POSITION = {"basename", "chomp", "length", "replace", "substr", "trimspace"}
_CUT_AT_TEXT = {"split": 0, "trim": 1, "trimprefix": 1, "trimsuffix": 1}
"""With the position of the text that each looks for."""


class Former(Evaluator):
    """An evaluator that gives placeholders for what changes with each run, and carries them where that is sound."""

    def __init__(self, resolve: Callable[[Reference], Value]) -> None:
        super().__init__(resolve)
        self._marks: dict[int, tuple[Container, frozenset[str]]] = {}

    def concat(self, parts: list[Typed]) -> Typed:
        return super().concat([DOUBT if part is UNKNOWN else part for part in parts])

    def call(self, function: str, arguments: list[Typed]) -> Typed:
        if function in _GENERATED:
            return _GENERATED[function]
        if not self._marks_in(arguments):
            return super().call(function, arguments)
        if function == "formatdate" and arguments[1] == _TIME:
            return DATE_FIELD.sub(_date_field, arguments[0])
        if function in _DIGESTS and arguments[0] in _GENERATED.values():
            return HEX * _DIGESTS[function]  # With anything else mixed in, a digest would hide an edit to it.
        if not self._carries_placeholders(function, arguments):
            return UNKNOWN
        if function == "replace":
            return self._replace(*arguments)
        result = super().call(function, arguments)
        # The text that a placeholder stands for might not have failed.
        return UNKNOWN if isinstance(result, Failure) else result

    def _carries_placeholders(self, function: str, arguments: list[Typed]) -> bool:
        if function in ("try", "can") and DOUBT in self._marks_in(arguments):
            return False
        if function in ("format", "formatlist"):
            return not re.search(r"%[^sv%]", arguments[0].replace("%%", "")) or self._has_fixed_length(arguments)
        if function in _CHOOSE_BY:
            return not self._marks_in(arguments[_CHOOSE_BY[function]])
        if function in _KEEP_TEXT or (function == "length" and isinstance(arguments[0], Container)):
            return True
        if function in _DROP_EMPTY:
            return DOUBT not in self._marks_in(arguments)
        if function in _CUT_AT_TEXT:
            return self._has_fixed_length(arguments) and not _could_match(arguments[_CUT_AT_TEXT[function]], arguments)
        return function in _BY_POSITION and self._has_fixed_length(arguments)

    def _has_fixed_length(self, arguments: list[Typed]) -> bool:
        return self._marks_in(arguments).isdisjoint(_ANY_LENGTH)

    def _marks_in(self, values: Iterable[Typed]) -> frozenset[str]:
        """The placeholders in these values. Every instance may pass the same long list, which is searched once."""
        found: set[str] = set()
        for value in values:
            if isinstance(value, Container):
                if id(value) not in self._marks:
                    self._marks[id(value)] = value, self._marks_in(value.parts())
                found |= self._marks[id(value)][1]
            elif isinstance(value, str) and not value.isascii():
                found.update(mark for mark in _PATTERNS if mark in value)
        return frozenset(found)

    def _replace(self, shape: str, old: str, new: str) -> Value:
        """Sound only if the pattern treats every character that a placeholder stands for alike, and leaves it be."""
        samples = "".join(("0123456789" if DIGIT in shape or HEX in shape else "", "abcdef" if HEX in shape else ""))
        if LETTER in shape or super().call("replace", [samples, old, "?"]) != samples:
            return UNKNOWN
        if not is_pattern(old):
            return shape.replace(old, new)
        if "$" in new or not re.sub(f"[{DIGIT}{HEX}]", "", shape).isascii():
            return UNKNOWN
        matches = regular_expressions.matches(old[1:-1], shape.replace(DIGIT, "0").replace(HEX, "a"))
        bounds = [0, *(end for match in matches for end in match.span()), len(shape)]
        kept = [shape[start:end] for start, end in zip(bounds[::2], bounds[1::2], strict=True)]
        whole = all("".join(kept).count(mark) == shape.count(mark) for mark in (DIGIT, HEX))
        return new.join(kept) if whole else UNKNOWN


def fits(stored: Value, former: Value, same: Callable[[Value, Value], bool]) -> bool | None:
    """None when unsure. `same` tells two spellings of one value."""
    if former is UNKNOWN:
        return None
    if isinstance(former, dict) and isinstance(stored, dict):
        return _all(fits(stored.get(key), former.get(key), same) for key in stored | former)
    if isinstance(former, list) and isinstance(stored, list) and len(former) == len(stored):
        results = [
            _all(fits(*pair, same) for pair in zip(stored, order, strict=True)) for order in _orders(stored, former)
        ]
        # A block's stored form has attributes that its written form lacks.
        return any(results) or (None if None in results or any(isinstance(item, dict) for item in former) else False)
    if _holds(former, (DOUBT, ANY)) and not isinstance(stored, str):
        return True if former == ANY else None
    if isinstance(former, list | dict) or isinstance(stored, list | dict) or former is None or stored is None:
        return is_empty(former) and is_empty(stored)
    return _text_fits(text(stored), text(former), same)


def has_placeholder(value: Value) -> bool:
    return _holds(value, _PATTERNS)


def _text_fits(stored: str, former: str, same: Callable[[Value, Value], bool]) -> bool | None:
    if not _holds(former, _PATTERNS):
        if equal(stored, former) or same(stored, former):
            return True
        # Providers store their own form of some values, such as a link for a name; that is no sign of an edit.
        left, right = (re.sub(r"[^a-z0-9]", "", side.lower()) for side in (stored, former))
        return None if left == right or (min(len(left), len(right)) > 3 and _is_qualified(stored, former)) else False
    if sum(map(former.count, _ANY_LENGTH)) > 4:
        return None  # Matching would take too long, and say too little.
    pattern = "".join(_PATTERNS.get(character) or re.escape(character) for character in former)
    if re.fullmatch(pattern, stored, re.DOTALL):
        return None if DOUBT in former else True
    return None if re.fullmatch(pattern, stored, re.DOTALL | re.IGNORECASE) else False


def _could_match(searched: str, arguments: list[Typed]) -> bool:
    """Whether a placeholder among the arguments may stand for a character of the text."""
    return any(_holds(arguments, [mark]) and re.search(_PATTERNS[mark], searched) for mark in (DIGIT, HEX, LETTER))


def _is_qualified(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    return long.endswith((f"/{short}", f":{short}"))


def _orders(stored: list[Value], former: list[Value]) -> list[list[Value]]:
    """A stored list in sorted order may be a set, whatever order it was written in."""
    strings = all(isinstance(item, str) for item in (*stored, *former))
    return [former, sorted(former)] if strings and stored == sorted(stored) else [former]


def _all(results: Iterable[bool | None]) -> bool | None:
    seen = set(results)
    return False if False in seen else None if None in seen else True


def _holds(value: Value, placeholders: Iterable[str]) -> bool:
    return any(isinstance(leaf, str) and mark in leaf for _, leaf in leaves(value) for mark in placeholders)


def _date_field(match: re.Match[str]) -> str:
    if match[1] is not None:
        return quoted_text(match)
    return "T" if match[0] == "T" else _DATE_FIELDS.get(match[0], WORD)
