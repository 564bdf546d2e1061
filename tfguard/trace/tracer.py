"""Follows a planned value back to where it starts."""

from collections.abc import Mapping
from itertools import islice

from tfguard.hcl.modules import Configuration
from tfguard.hcl.syntax import Span
from tfguard.plan.address import Address, ModulePath
from tfguard.plan.model import Plan
from tfguard.plan.values import UNKNOWN, AttributePath, Step, Value, at, equal, leaves
from tfguard.trace.evaluator import Evaluator, select
from tfguard.trace.scope import Scope, Shared
from tfguard.trace.terms import (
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
    way,
    within,
)


class Tracer:
    """Gives the term behind each argument of a plan's objects. `variables` stand in for the plan's root variables."""

    def __init__(self, plan: Plan, configuration: Configuration, variables: Mapping[str, Value] | None = None) -> None:
        self.plan = plan
        self.configuration = configuration
        self.evaluator = Evaluator(self._planned)
        self._root = Scope(Shared(plan, configuration, self.evaluator, variables))
        self._objects: dict[Address, Value] = {}
        self._elements: dict[tuple[Term, int, int], tuple[Value, Term]] = {}

    def scope(self, path: ModulePath) -> Scope:
        scope = self._root
        for call in path:
            scope = scope.child(call)
        return scope

    def arguments(self, address: Address) -> Term:
        block = self.configuration.declaration(address)
        return self.scope(address.module).arguments(block, address.key) if block else Opaque()

    def argument_names(self, address: Address) -> list[str] | None:
        """Those that the block sets; None if it is not at hand."""
        arguments = bare(self.arguments(address))
        if not isinstance(arguments, Lazy):
            return None
        return [name for name in arguments.names() if not self.is_omitted(self.argument(address, (name,), None))]

    def is_omitted(self, term: Term) -> bool:
        """Whether an argument is not set, or is set to null, which Terraform takes for the same."""
        try:
            inner = bare(term)
            if isinstance(inner, Omitted | Items | Entries | Lazy):
                return isinstance(inner, Omitted)
            return self.evaluator.value(term) is None
        except RecursionError:
            return False

    def variables_from_files(self) -> dict[str, Value]:
        """The root variables as the variable files and the defaults give them, with no flag and no environment."""
        module = self.configuration.module(())
        names = [identity[1] for identity in module.named if identity[0] == "variable"] if module else []
        places = {name: self._root.variable_places(name) for name in names}
        return {name: self.evaluator.value(found[0]) for name, found in places.items() if found}

    def argument(self, address: Address, path: AttributePath, planned: Value) -> Term:
        """The term behind one path of a planned object. A set's elements are not planned in their written order."""
        try:
            term = self.arguments(address)
            for depth, step in enumerate(path):
                if depth and not isinstance(term, Omitted) and self.is_omitted(term):
                    return term  # All that lies inside a null argument is omitted with it.
                value = at(planned, path[: depth + 1])
                term = self._step(term, step, value)
                if isinstance(term, Omitted) and not term.block.body.complete and isinstance(value, list):
                    return Opaque()  # It may be a dynamic block, which plan JSON leaves out.
            return term
        except RecursionError:
            return Opaque()

    def written(self, given: Given) -> Term | None:
        """Where a root variable's value is written, unless it came from a flag or the environment."""
        return next((place for place in given.places if equal(self.evaluator.value(place), given.value)), None)

    def start(self, term: Term) -> tuple[str, Span | None] | None:
        """The name and place at which a value starts; None if that is the argument itself."""
        if reference := next(within(term, Reference), None):
            block = self.configuration.declaration(reference.address)
            steps = "".join(f".{step}" if isinstance(step, str) else f"[{step}]" for step in reference.path[:1])
            return f"{reference.address}{steps}", block.span if block else None
        names = [via for via in way(term) if via.name] or list(
            islice((via for via in within(term, Via) if via.name), 1)
        )
        if not names or not names[-1].name:
            return None
        last, inner = names[-1], bare(names[-1])
        place = (self.written(inner) or Known(None)) if isinstance(inner, Given) else last
        exprs = [via.expr for via in way(place) if via.expr]
        where = exprs[-1] if exprs else None if isinstance(inner, Given) else last.where
        return str(last.name), where.span if where else None

    def _step(self, term: Term, step: Step, planned: Value) -> Term:
        inner = bare(term)
        if isinstance(step, int) and isinstance(inner, Items | Given):
            # The entry holds the planned value, so no other value can take its id.
            if (key := (term, step, id(planned))) not in self._elements:
                self._elements[key] = planned, self._element(term, step, planned)
            return self._elements[key][1]
        if step == 0 and isinstance(inner, Entries):
            return term  # The JSON form writes a single nested block as an object.
        if isinstance(inner, Items) and len(inner.items) == 1:
            return select(inner.items[0], step)  # The plan has a block that cannot repeat as an object.
        return select(term, step)

    def _element(self, term: Term, position: int, planned: Value) -> Term:
        children = self.evaluator.children(term) or self.evaluator.children(bare(term)) or {}
        if len(children) == 1 and position == 0:
            return children[0]
        if position in children and planned is not UNKNOWN and equal(self.evaluator.value(children[position]), planned):
            return children[position]
        likeness = {key: self._likeness(child, planned) for key, child in children.items()}
        best = max(likeness.values(), default=0)
        closest = [key for key in children if likeness[key] == best]
        if position in closest:
            return children[position]
        return children[closest[0]] if len(closest) == 1 else Opaque(tuple(children.values()))

    def _likeness(self, term: Term, planned: Value) -> int:
        written = self.evaluator.value(term)
        if not isinstance(bare(term), Lazy) and not isinstance(written, dict | list):
            return int(written == planned)
        return sum(1 if value == at(planned, path) else -1 for path, value in leaves(written) if value is not None)

    def _planned(self, reference: Reference) -> Value:
        if reference.address not in self._objects:
            self._objects[reference.address] = self.plan.planned(reference.address)
        whole = self._objects[reference.address]
        return UNKNOWN if whole is None else at(whole, reference.path)
