"""One-off allows: what a new one says, whether one covers a change, and whether it has been used."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from functools import cached_property

from tfguard.gate import pin
from tfguard.judge.assessment import Assessment
from tfguard.plan.model import Change, Plan, decode
from tfguard.plan.values import Value, at, equal, is_known
from tfguard.policy import Verdict
from tfguard.settings.model import Allow


class OneOffs:
    """The one-off allows of a stack, held against one plan."""

    def __init__(self, allows: Iterable[Allow], plan: Plan) -> None:
        self._plan = plan
        self._lineage = plan.snapshot.lineage[:8] if plan.snapshot else None
        self._serial = str(plan.snapshot.serial) if plan.snapshot else None
        self._by_address: defaultdict[str, list[Allow]] = defaultdict(list)
        for allow in allows:
            if allow.pin:
                self._by_address[allow.address].append(allow)

    def arguments(self, assessment: Assessment, scheme: str) -> dict[str, str]:
        """Those of a new entry, beside its reason."""
        change = assessment.change
        arguments = {"pin": pin.pin_of(change, scheme), "object": pin.object_of(change, scheme)}
        if self._lineage:
            arguments["state"] = f"{self._lineage}:{self._serial}" if may_come_again(assessment) else self._lineage
        if successor := self._successor(assessment):
            arguments["replaced_by"] = successor
        return arguments

    def about(self, change: Change) -> list[Allow]:
        """Those made for this very change, then those that wait for another change of this object."""
        allows = self._by_address.get(change.address, [])
        fitting = [allow for allow in allows if _fits(allow, change)]
        waiting = [allow for allow in allows if allow.object and allow not in fitting and self._is_ours(allow)]
        return [*reversed(fitting), *(allow for allow in waiting if not self.is_used(allow))]

    def fault(self, allow: Allow, change: Change) -> str | None:
        """Completes "the allow …"; None if it covers the change."""
        if not _fits(allow, change):
            return "was made for another change"
        if allow.spent or self._is_superseded(allow):
            return "was used by an earlier apply"
        if not self._is_ours(allow):
            return "was made for another state, such as another workspace's"
        if self._is_outdated(allow):
            return "was made for another version of the state"
        if allow.replaced_by:
            successor = self._plan.current.get(allow.replaced_by)
            if not successor or not ("create" in successor.actions or successor.importing):
                return f"was made for a plan that creates the object again as {allow.replaced_by}"
        return None

    def fits_a_change(self, allow: Allow) -> bool:
        return any(_fits(allow, change) for change in self._changes.get(allow.address, ()))

    def is_used(self, allow: Allow) -> bool:
        """Whether something shows that the entry has had its turn, in the state that it was made for."""
        if not self._is_ours(allow):
            return False
        if allow.spent or self._is_outdated(allow) or self._is_superseded(allow):
            return True
        if not allow.pin or not allow.object:
            return False
        digest, *names = allow.object.split()
        scheme = pin.scheme_of(allow.pin)
        return all(
            pin.object_digest(allow.address, deposed, values, names, scheme) != digest
            for deposed, values in self._stored(allow.address)
        )

    def _is_ours(self, allow: Allow) -> bool:
        return not allow.state or not self._lineage or allow.state.partition(":")[0] == self._lineage

    def _is_outdated(self, allow: Allow) -> bool:
        serial = (allow.state or "").partition(":")[2]
        return bool(serial and self._serial) and serial != self._serial

    def _is_superseded(self, allow: Allow) -> bool:
        """A later entry that found other values in the same paths shows that the change was made, even if undone."""
        digest, _, names = (allow.object or "").partition(" ")
        if not names or not allow.state or not allow.pin:
            return False
        return any(
            (later.file, later.state, later.stacks) == (allow.file, allow.state, allow.stacks)
            and (later.expires or date.max, later.line) > (allow.expires or date.max, allow.line)
            and (later.pin or "").startswith(pin.scheme_of(allow.pin))
            and (later.object or "").partition(" ")[2] == names
            and not (later.object or "").startswith(digest)
            for later in self._by_address[allow.address]
        )

    def _stored(self, address: str) -> list[tuple[str | None, Value]]:
        """Each object at the address, with its deposed key. A plan with -target lists others only in its state."""
        if changes := self._changes.get(address):
            return [(change.deposed, change.before) for change in changes if change.before is not None]
        resource = self._plan.state.get(address)
        return [(None, decode(resource.values))] if resource else []

    def _successor(self, assessment: Assessment) -> str | None:
        """Where the plan creates the object again: by the judge's pair, or as the only new one of its type."""
        change = assessment.change
        if not pin.is_dropped(change):
            return None
        if assessment.successor:
            return assessment.successor.address
        created = self._created.get(change.type, [])
        return created[0] if len(created) == 1 else None

    @cached_property
    def _changes(self) -> dict[str, list[Change]]:
        found = defaultdict(list)
        for change in self._plan.changes:
            if change.address in self._by_address:
                found[change.address].append(change)
        return found

    @cached_property
    def _created(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for change in self._plan.changes:
            if change.actions == ("create",):
                found[change.type].append(change.address)
        return found


def may_come_again(assessment: Assessment) -> bool:
    """Whether a later plan could have the very same pin with no edit undone in between.

    It cannot once the object has a new identifier, or holds the value that someone asked for.
    """
    change = assessment.change
    if pin.is_distinct(change) or pin.is_dropped(change):
        return False
    if assessment.verdict is not Verdict.GENUINE or not change.forcing_paths:
        return True
    if assessment.root != change.address:  # It comes again only with its root, which has a pin of its own.
        return False
    pairs = ((at(change.before, path), at(change.after, path)) for path in change.forcing_paths)
    return not any(is_known(planned) and not equal(stored, planned) for stored, planned in pairs)


def _fits(allow: Allow, change: Change) -> bool:
    scheme = pin.scheme_of(allow.pin or "")
    return allow.pin == pin.pin_of(change, scheme, first_release=allow.object is None)
