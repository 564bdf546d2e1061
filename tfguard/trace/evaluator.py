"""Works out the value of a term, and picks terms apart without losing where each piece is written."""

from collections.abc import Callable

from tfguard.plan.values import UNKNOWN, Step, Value, at, is_known
from tfguard.trace.functions import FAILURES, FUNCTIONS, number, text
from tfguard.trace.terms import (
    Apply,
    Concat,
    Entries,
    Given,
    Items,
    Known,
    Lazy,
    Omitted,
    Opaque,
    Reference,
    Term,
    Via,
    bare,
)

PICK = "[]"
"""The name of indexing, as a function."""


class Evaluator:
    """Values as the plan has them. UNKNOWN stands for whatever cannot be worked out, too."""

    def __init__(self, resolve: Callable[[Reference], Value]) -> None:
        self._resolve = resolve
        self._values: dict[Term, Value] = {}

    def value(self, term: Term) -> Value:
        if term not in self._values:
            self._values[term] = self._work_out(term)
        return self._values[term]

    def call(self, function: str, arguments: list[Value]) -> Value:
        if function == PICK and is_known(arguments[1]):
            return at(arguments[0], (arguments[1],))
        if function == "length" and arguments and isinstance(arguments[0], list | dict):
            return len(arguments[0])
        if function in FUNCTIONS and is_known(arguments):
            return FUNCTIONS[function](*arguments)
        return UNKNOWN

    def concat(self, parts: list[Value]) -> Value:
        return "".join(map(text, parts)) if is_known(parts) else UNKNOWN

    def children(self, term: Term) -> dict[Step, Term] | None:
        """The elements of a list by position, or of a map by sorted key. None if they cannot be told."""
        inner = bare(term)
        if isinstance(inner, Lazy):
            keys: list[Step] = [*sorted(inner.names())]
        else:
            whole = inner.items if isinstance(inner, Items) else getattr(inner, "entries", None)
            whole = self.value(inner) if whole is None else whole
            if not isinstance(whole, tuple | list | dict):
                return None
            keys = sorted(whole) if isinstance(whole, dict) else list(range(len(whole)))
        return {key: select(term, key) for key in keys}

    def _work_out(self, term: Term) -> Value:
        try:
            match term:
                case Via():
                    return self.value(term.inner)
                case Known() | Given():
                    return term.value
                case Reference():
                    return self._resolve(term)
                case Concat():
                    return self.concat([self.value(part) for part in term.parts])
                case Items():
                    return [self.value(item) for item in term.items]
                case Entries():
                    return {key: self.value(item) for key, item in term.entries.items()}
                case Lazy():
                    return {name: self.value(term.attribute(name)) for name in term.names()}
                case Apply():
                    return self.call(term.function, [self.value(argument) for argument in term.arguments])
        except FAILURES:
            pass
        return UNKNOWN


MISSING = Opaque()
"""What selecting gives where there is certainly nothing."""


def select(term: Term, key: Step) -> Term:
    match term:
        case Via():
            inner = select(term.inner, key)
            return Via(inner, None, term.name, term.where) if term.name and inner is not MISSING else inner
        case Items() if str(key).isdecimal():
            return term.items[int(key)] if int(key) < len(term.items) else MISSING
        case Entries() if str(key) in term.entries or key != 0:
            return term.entries.get(str(key), MISSING)
        case Entries():
            return term  # The JSON form writes a single nested block as an object.
        case Lazy():
            return term.attribute(str(key))
        case Reference():
            return Reference(term.address, (*term.path, key))
        case Omitted():
            return Omitted(term.block, term.name, nested=True)
        case Opaque():
            return term
        case Known() | Given():
            try:
                part = term.value[number(key) if isinstance(term.value, list) else str(key)]
            except FAILURES:
                return MISSING
            return (
                Given(part, tuple(select(place, key) for place in term.places))
                if isinstance(term, Given)
                else Known(part)
            )
    return Apply(PICK, (term, Known(key)))
