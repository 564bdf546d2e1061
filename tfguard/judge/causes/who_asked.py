"""Looks for who asked for a difference, in the history of the sources and in the inputs, and amends its cause."""

from contextlib import suppress

from msgspec.structs import replace

from tfguard.errors import TfguardError
from tfguard.hcl.syntax import constant
from tfguard.history.edit_search import History, Record
from tfguard.history.inputs import Input, Inputs
from tfguard.history.readings import Argument, Reading, Today
from tfguard.history.variable_files import VariableFiles
from tfguard.judge.assessment import Asked, Cause
from tfguard.judge.causes import asked_text, references
from tfguard.judge.causes.comparison import CHANGED, same_value
from tfguard.judge.causes.origins import Origins
from tfguard.plan.address import Address
from tfguard.plan.credentials import is_secret_name
from tfguard.plan.model import Change
from tfguard.plan.secrets import Secrets
from tfguard.plan.values import UNKNOWN, AttributePath, Value, at, equal, is_empty, is_known, path_text, put
from tfguard.policy import Refer, Remedy, Verdict, ignoring, pinning
from tfguard.providers.loss import LossKind
from tfguard.providers.resource_types import row_of
from tfguard.terraform.stack import Stack
from tfguard.trace.terms import Given, Reference, bare, way

_SETTLED = frozenset({"drift", "import", "import-gap", "no-difference"})
"""Causes that no edit overrules."""
_UNEXPLAINED = frozenset({"changed", "omitted", "order", "own-id"})
_DEFAULTS = frozenset({"omitted-argument", "empty-form"})
"""Avoidable in any case, and often the work of an upgrade."""
_MADE_WITH = frozenset({"made-with", "restored-from"})
"""Editing how an object was made does not show a wish for a new one."""
_FROM_THE_PROVIDER_BLOCK = frozenset({"project", "region", "zone", "location", "tags_all", "effective_labels"})


class WhoAsked:
    """History and inputs may explain a cause, add doubt, or show that someone did ask. They never prove sameness."""

    def __init__(self, stack: Stack, origins: Origins, secrets: Secrets) -> None:
        self._secrets = secrets
        self._origins = origins
        self._plan = origins.plan
        self._tracer = origins.tracer
        self._today = Today(self._tracer, self._as_stored, self._same)
        replaced = (change for change in self._plan.changes if change.replaces)
        forcing = [Argument(change, path) for change in replaced for path in change.forcing_paths]
        files = VariableFiles(stack, self._tracer)
        self._history = History(self._today, files, stack.program, forcing)
        self._inputs = Inputs(self._today, files, forcing)

    def close(self) -> None:
        self._history.close()

    def amend(self, change: Change, cause: Cause) -> Cause:
        argument = Argument(change, cause.path)
        follows = cause.root is not None and cause.policy != "new-upstream"
        if not cause.path or cause.patch or follows or cause.policy in _SETTLED or argument.planned != cause.planned:
            return cause
        try:
            if not (reading := self._today.read(argument)):
                return cause
            record = self._history.record(argument)
            in_history = record.tracked and (record.from_own_text or bool(record.upgrade))
            edited = bool(record.edit or record.upgrade or record.last_edit)
            return replace(self._amended(cause, reading, record), in_history=in_history if edited else None)
        except RecursionError:
            return cause

    def mistake_behind_destroy(self, change: Change) -> str:
        """The variable file under which `count` and `for_each` would keep the instance, if there is one."""
        other = self._inputs.file_that_keeps(change)
        return self._mistake(other, hidden=False) if other else ""

    def _amended(self, cause: Cause, reading: Reading, record: Record) -> Cause:
        # An unknown value may well come out as the stored one, unless it is new in every plan.
        comparable = is_known(cause.planned) or reading.omitted or cause.policy == "clock"
        if comparable and (other := self._file_that_fits(reading, record)):
            return self._by_input(cause, reading, other)
        if record.edit and (comparable or cause.verdict is Verdict.GENUINE):
            asked = asked_text.of_edit(record.edit, path_text(cause.path), from_stored=True)
            return replace(cause, asked=asked) if cause.policy in _MADE_WITH else _genuine(cause, asked)
        # Two date formats can give text of one form, so only the edit shows. A committed one may have been applied.
        if cause.policy == "clock" and record.last_edit and not record.last_edit.commit:
            return _genuine(cause, asked_text.of_edit(record.last_edit, path_text(cause.path), from_stored=False))
        if cause.policy == "clock" and cause.verdict is Verdict.AVOIDABLE and record.last_edit and record.kept_its_form:
            asked = asked_text.of_edit(record.last_edit, path_text(cause.path), from_stored=False)
            text = "is new in every plan, and its date format was edited in a way that the stored value does not show"
            return _own(cause, "clock", Verdict.UNPROVEN, text, asked)
        if reading.references and (amended := self._by_reference(cause, reading, record)):
            return amended
        if cause.policy == "changed" and (other := self._value_that_fits(reading, record)):
            return self._by_input(cause, reading, other)
        return self._by_upgrade(cause, reading, record) or _by_record(cause, reading, record)

    def _value_that_fits(self, reading: Reading, record: Record) -> Input | None:
        """Some value of a variable gives nearly any stored value, so each likelier account comes first."""
        uncommitted = record.last_edit and not record.last_edit.commit
        if uncommitted or (record.upgrade and record.latest) or (record.complete and reading.resembles_stored):
            return None
        return None if is_empty(reading.argument.stored) else self._inputs.value_that_fits(reading.argument)

    def _file_that_fits(self, reading: Reading, record: Record) -> Input | None:
        """An edit comes first, unless it is an old one that only shows once the file is left out."""
        return None if record.edit and record.latest else self._inputs.file_that_fits(reading.argument)

    def _by_input(self, cause: Cause, reading: Reading, other: Input) -> Cause:
        hidden = (
            self._secrets.hides(reading.argument.change, cause.path)
            or self._secrets.within(list(other.variables.values()))
            or any(map(self._is_secret, reading.variables))
        )
        names = [f"var.{name}" for name in reading.variables if name in other.variables] or ["terraform.workspace"]
        asked = Asked(f"this plan has another value for {' and '.join(names)} than the state was made with")
        return replace(_genuine(cause, asked), mistake=self._mistake(other, hidden))

    def _by_reference(self, cause: Cause, reading: Reading, record: Record) -> Cause | None:
        unexplained = cause.policy in ("changed", "newest-lookup", "own-id")
        # The object that is referred to may settle what a policy could only doubt.
        doubted = cause.verdict is Verdict.UNPROVEN and is_known(cause.planned) and record.complete
        found = None if reading.gives_stored else references.other_identifier(self._plan, reading)
        if found and (unexplained or doubted):
            return _other_identifier(cause, *found, certain=record.complete)
        if not unexplained:
            return None
        read = (reference.address for reference in reading.references if reference.address.mode == "data")
        edited = {address: self._origins.data_sources.edited(address) for address in read}
        # The state does not show every edit, such as another provider alias. A committed one may have been applied.
        if edited and (edit := record.last_edit):
            unapplied = record.latest and (None in edited.values() or not edit.commit)
            if unapplied or references.still_holds_dropped(self._plan, record):
                return _genuine(cause, asked_text.of_edit(edit, path_text(cause.path), from_stored=False))
        sources = references.new_results(self._plan, reading, record, edited)
        return _new_result(cause, sources) if sources else None

    def _by_upgrade(self, cause: Cause, reading: Reading, record: Record) -> Cause | None:
        if cause.policy not in _UNEXPLAINED | _DEFAULTS and cause.verdict is not Verdict.GENUINE:
            return None
        if record.upgrade and (record.latest or record.tracked):
            return replace(cause, asked=asked_text.of_upgrade(record.upgrade, _default_used(reading)))
        if cause.policy not in _UNEXPLAINED | _DEFAULTS or not record.unedited or reading.references:
            return None
        upgrade = self._history.provider_upgrade(reading.argument)
        if not upgrade or not self._is_left_to_provider(reading):
            return None
        if cause.verdict is Verdict.AVOIDABLE:
            return replace(cause, asked=asked_text.of_upgrade(upgrade))
        text = "differs, although nobody edited it"
        return _own(cause, "provider-upgrade", Verdict.AVOIDABLE, text, asked_text.of_upgrade(upgrade))

    def _is_left_to_provider(self, reading: Reading) -> bool:
        """An omitted argument may also follow the provider's settings, or another argument that changes."""
        if not reading.omitted:
            return True
        change, own = reading.argument.change, reading.argument.path[0]
        others = (name for name in self._tracer.argument_names(change.parsed) or [] if name != own)
        plain = (name for name in others if isinstance(change.after.get(name), str | int))
        return own not in _FROM_THE_PROVIDER_BLOCK and all(
            equal(change.before.get(name), change.after[name]) for name in plain
        )

    def _mistake(self, other: Input, hidden: bool) -> str:
        configuration = self._tracer.configuration
        return asked_text.of_input(other, configuration.directory, configuration.workspace, hidden)

    def _is_secret(self, variable: str) -> bool:
        declaration = self._tracer.configuration.block((), "variable", variable)
        marked = declaration is not None and constant(declaration.expr("sensitive")) not in (None, False)
        return marked or is_secret_name(variable)

    def _as_stored(self, reference: Reference) -> Value:
        if reference.address.mode == "managed":
            change = self._plan.current.get(str(reference.address))
            whole = self._origins.stored.stored_as(change) if change else self._plan.planned(reference.address)
            value = at(whole, reference.path)
        else:
            value = references.stored_result(self._plan, reference)
        return UNKNOWN if value is None else value

    def _same(self, change: Change, path: AttributePath, value: Value) -> bool:
        # That the planned value is no other spelling of the stored one is already known.
        if equal(value, at(change.after, path)):
            return False
        # A policy may fail on a value as it is written, with no conversion and no defaults. That is no evidence.
        with suppress(TfguardError):
            return same_value(change, change.before, put(change.before, path, value), path, self._origins.policies)
        return False


def _by_record(cause: Cause, reading: Reading, record: Record) -> Cause:
    """No revision gives the stored value, as far as history was read."""
    if cause.policy in _UNEXPLAINED and _was_never_asked(reading, record):
        if cause.policy != "changed":
            return replace(cause, asked=Asked(asked_text.NEVER))
        text = f"differs, but {asked_text.NEVER}: it may come from an import, the cloud or the provider"
        return _own(cause, "never-asked", Verdict.UNPROVEN, text, None)
    if cause.verdict is Verdict.GENUINE and record.last_edit and (record.tracked or not record.last_edit.commit):
        return replace(cause, asked=asked_text.of_edit(record.last_edit, path_text(cause.path), from_stored=False))
    return cause


def _was_never_asked(reading: Reading, record: Record) -> bool:
    read = [item.address for item in reading.references if item.address.mode != "managed"]
    if not (record.complete and record.pinned):
        return False
    # What a data source gave under other arguments cannot be worked out.
    if read and not (record.unedited and all(map(references.only_formats, read))):
        return False
    if not _is_everyday(reading.argument.change):
        return True
    # Routine work must not stop because a provider stores its own form of an edited value, or because an earlier
    # apply replaced the object that this one refers to.
    same_object = reading.resembles_stored or references.still_hold_stored(reading)
    return not record.last_edit and (not reading.references or same_object)


def _genuine(cause: Cause, asked: Asked) -> Cause:
    if cause.verdict is Verdict.GENUINE:
        return replace(cause, asked=asked)
    return replace(
        cause, policy="changed", verdict=Verdict.GENUINE, explanation=CHANGED, plain="", remedies=(), asked=asked
    )


def _own(cause: Cause, name: str, verdict: Verdict, text: str, asked: Asked | None) -> Cause:
    pin = () if cause.stored is None else (pinning(cause.path, cause.stored),)
    remedies = (*pin, ignoring(cause.path))
    return replace(cause, policy=name, verdict=verdict, explanation=text, plain="", remedies=remedies, asked=asked)


def _other_identifier(cause: Cause, reference: Reference, name: str, certain: bool) -> Cause:
    """Without the whole history, someone may have changed the reference on purpose."""
    text = f"is the {reference.path[0]} of {reference.address}, while the state holds the {name} of that same object"
    remedy = Remedy(f"refer to its {name}", (Refer(cause.path, name),), masking=not certain)
    return replace(
        cause,
        policy="other-identifier",
        verdict=Verdict.AVOIDABLE if certain else Verdict.UNPROVEN,
        explanation=text,
        plain="",
        remedies=(remedy, ignoring(cause.path)),
        asked=Asked(asked_text.NEVER) if certain else None,
    )


def _new_result(cause: Cause, sources: list[Address]) -> Cause:
    if cause.verdict is Verdict.AVOIDABLE and cause.remedies:
        return cause
    text = f"comes from {', '.join(map(str, sources))}, which nobody edited and which has read a new result"
    remedies = (ignoring(cause.path),)
    return replace(cause, policy="new-result", verdict=Verdict.AVOIDABLE, explanation=text, plain="", remedies=remedies)


def _default_used(reading: Reading) -> str | None:
    """The variable of a downloaded module whose default the value is."""
    last = next((via for via in reversed(list(way(reading.term))) if via.name), None)
    if last and isinstance(bare(last), Given) and last.where and last.where.span and not last.where.span.file.home:
        return last.name
    return None


def _is_everyday(change: Change) -> bool:
    row = row_of(change.type)
    return row is not None and (row.loss in (LossKind.NOTHING, LossKind.DOWNTIME) or bool(row.paths_with("content")))
