"""A variable's `type`: the conversion that it asks for, and the defaults of its `optional` attributes."""

from collections.abc import Callable

from tfguard.hcl.syntax import Call, Expr, Name, Object, Tuple, constant
from tfguard.trace.rearranging import Rearranger, rewrapped
from tfguard.trace.terms import Entries, Given, Items, Opaque, Term, unconverted
from tfguard.trace.typed_values import Null
from tfguard.trace.types import ANY, BOOL, COLLECTIONS, MAPPINGS, NUMBER, STRING, Inexact, Type, list_of, map_of

_KEYWORDS = {"string": STRING, "number": NUMBER, "bool": BOOL, "any": ANY, "list": list_of(ANY), "map": map_of(ANY)}


class Constraint:
    """One type expression, with a Constraint for each type inside it. Raises Inexact if it is no type."""

    def __init__(self, expr: Expr, trace: Callable[[Expr], Term], rearranger: Rearranger) -> None:
        self._rearranger = rearranger
        self._typed = rearranger.typed
        self._members: dict[str | int, Constraint] = {}
        self._defaults: dict[str, Term] = {}
        self._filled: dict[Term, Term] = {}
        self.type = self._read(expr, trace)
        self._has_defaults: bool = bool(self._defaults) or any(item._has_defaults for item in self._members.values())

    def applied(self, term: Term) -> Term:
        if term not in self._filled:
            self._filled[term] = self._rearranger.converted(self._with_defaults(term), self.type)
        return self._filled[term]

    def _read(self, expr: Expr, trace: Callable[[Expr], Term]) -> Type:
        def member(key: str | int, inner: Expr) -> Type:
            self._members[key] = Constraint(inner, trace, self._rearranger)
            return self._members[key].type

        match expr:
            case Name(name=keyword) if keyword in _KEYWORDS:
                return _KEYWORDS[keyword]
            case Call(name=kind, arguments=[element]) if kind in COLLECTIONS:
                return Type(kind, (member(0, element),))
            case Call(name="tuple", arguments=[Tuple(items=items)]):
                return Type("tuple", tuple(member(position, item) for position, item in enumerate(items)))
            case Call(name="object", arguments=[Object(items=items)]):
                attributes = dict(sorted(((str(constant(key)), inner) for key, inner in items), key=lambda it: it[0]))
                optional = {
                    name: it for name, it in attributes.items() if isinstance(it, Call) and it.name == "optional"
                }
                attributes |= {name: call.arguments[0] for name, call in optional.items()}
                members = tuple(member(name, inner) for name, inner in attributes.items())
                for name, call in optional.items():
                    if len(call.arguments) > 1:
                        default = self._members[name].applied(trace(call.arguments[1]))
                        self._defaults[name] = Given(self._typed(default), (default,))
                return Type("object", members, tuple(attributes), frozenset(optional))
        raise Inexact

    def _with_defaults(self, term: Term) -> Term:
        """A default stands in for an attribute that is absent or null."""
        if not self._has_defaults or isinstance(self._typed(term), Null):
            return term
        inner, children = unconverted(term), self._rearranger.evaluator.children(term)
        if children is None:
            return Opaque((term,))
        parts = self._rearranger.parts(inner)
        if self._rearranger.evaluator.kind(term) not in MAPPINGS:
            filled: Term = Items(tuple(self._in_member(key, part) for key, part in parts.items()))
        else:
            entries = {str(key): self._in_member(key, part) for key, part in parts.items()}
            filled = Entries(entries | {name: self._or_default(name, entries.get(name)) for name in self._defaults})
        if isinstance(inner, Given):
            filled = Given(self._typed(filled), tuple(map(self._with_defaults, inner.places)))
        return rewrapped(term, filled)

    def _in_member(self, key: str | int, part: Term) -> Term:
        member = self._members.get(0 if self.type.kind in COLLECTIONS else key)
        return member._with_defaults(part) if member else part

    def _or_default(self, name: str, given: Term | None) -> Term:
        return self._defaults[name] if given is None or isinstance(self._typed(given), Null) else given
