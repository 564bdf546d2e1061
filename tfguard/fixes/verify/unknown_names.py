"""What is known of a name that a new object only gets during the apply."""

from tfguard.plan.model import Change
from tfguard.plan.values import UNKNOWN, at
from tfguard.providers.resource_types import name_of, name_paths
from tfguard.settings.patterns import matches
from tfguard.trace.terms import Concat, Reference, bare, within
from tfguard.trace.tracer import Tracer


class UnknownNames:
    """Makes a pattern of each, with `*` for the parts that are unknown."""

    def __init__(self, tracer: Tracer) -> None:
        self._tracer = tracer
        self._patterns: dict[Change, str | None] = {}

    def may_take(self, new: Change, old: Change) -> bool:
        if new not in self._patterns:
            self._patterns[new] = self._pattern(new)
        pattern = self._patterns[new]
        return pattern is not None and matches(pattern, name_of(old.type, old.before) or "")

    def _pattern(self, new: Change) -> str | None:
        """None for a name that is drawn: by the provider, or by a resource of the random provider."""
        for path in (path for path in name_paths(new.type) if at(new.after, path) is UNKNOWN):
            term = self._tracer.argument(new.parsed, path, new.after)
            if self._tracer.is_omitted(term) or any(map(self._is_drawn, within(term, Reference))):
                continue
            whole = bare(term)
            values = map(self._tracer.evaluator.value, whole.parts if isinstance(whole, Concat) else [term])
            return "".join(value if isinstance(value, str) else "*" for value in values)
        return None

    def _is_drawn(self, reference: Reference) -> bool:
        return reference.address.type.startswith("random_") and self._tracer.evaluator.value(reference) is UNKNOWN
