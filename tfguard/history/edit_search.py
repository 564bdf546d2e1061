"""What the history of the sources says about a forcing argument: the edit that asked for it, or that none did."""

import re
from contextlib import suppress
from functools import cached_property

from msgspec import Struct

from tfguard.hcl.syntax import Span
from tfguard.history.commits import Commit
from tfguard.history.lines import Line, changed_line, first_changed_line, line_at
from tfguard.history.past import Past, Step, TooLong
from tfguard.history.readings import Argument, Reading, Sources
from tfguard.history.variable_files import VariableFiles
from tfguard.history.versions import locked_version
from tfguard.plan.address import Address
from tfguard.plan.values import is_known
from tfguard.workdir.git import Git, GitError
from tfguard.workdir.repository import repository_root


class Edit(Struct, frozen=True):
    commit: Commit | None
    """None if it is not committed."""
    line: Line | None


class Upgrade(Struct, frozen=True):
    name: str
    """`module.db`, or a provider's address."""
    old: str
    new: str
    edit: Edit


class Record(Struct):
    """What the search found. An empty one is no evidence either way."""

    edit: Edit | None = None
    """It changed the argument away from the stored value."""
    from_own_text: bool = False
    """Before `edit`, the stored value came from the repository alone: from no other object, and from no flag."""
    last_edit: Edit | None = None
    """It gave the argument what it asks for today, whatever that was before."""
    dropped: frozenset[tuple[Address, str]] = frozenset()
    """The arguments that `last_edit` took out of data sources. In the state they look like results."""
    kept_its_form: bool = False
    """`last_edit` changed a date format for one whose results look the same."""
    upgrade: Upgrade | None = None
    """The latest of a downloaded module that the value passes through, unless `last_edit` came later."""
    latest: bool = False
    """Nothing has touched the value's files since `last_edit` or `upgrade`."""
    tracked: bool = False
    """The repository holds all the text and all the variables that the value passes through."""
    complete: bool = False
    """It is tracked, every revision was read and worked out exactly, and none gives the stored value."""
    pinned: bool = True
    """The downloaded modules that it passes through cannot have changed without an edit."""

    @property
    def unedited(self) -> bool:
        return self.complete and self.pinned and not self.last_edit and not self.upgrade


class History:
    """Searches the stack's repository. With no repository, or a git that fails, every record is empty."""

    def __init__(self, today: Sources, files: VariableFiles, program: str, forcing: list[Argument]) -> None:
        self._today = today
        self._files = files
        self._program = program
        self._forcing = forcing
        self._past: Past | None = None
        self._records: dict[Argument, Record] = {}
        self._upgrades: dict[str, tuple[Upgrade, Sources] | None] = {}

    def close(self) -> None:
        """Ends git's process. What was not searched by now has an empty record."""
        if self._past:
            self._past.store.close()
        self._past = self._git = None

    def record(self, argument: Argument) -> Record:
        if argument not in self._records:
            record = self._records[argument] = Record()
            try:
                if (past := self._open()) and (today := self._today.read(argument)) and today.files:
                    _Search(past, today, record).run()
            except (TooLong, RecursionError):
                pass
            except GitError:
                self.close()
        return self._records[argument]

    def provider_upgrade(self, argument: Argument) -> Upgrade | None:
        """The latest in the lock file, if the object was declared before it and the provider blocks are as then."""
        provider = argument.change.provider_name or ""
        if provider not in self._upgrades:
            self._upgrades[provider] = None
            with suppress(TooLong, GitError):
                self._upgrades[provider] = _provider_upgrade(self._past, provider) if self._past else None
        with suppress(GitError):
            if self._past and (found := self._upgrades[provider]) and found[1].read(argument):
                return found[0]
        return None

    @cached_property
    def _git(self) -> Git | None:
        root = repository_root(self._today.tracer.configuration.directory)
        return Git(root) if root else None

    def _open(self) -> Past | None:
        if self._git and not self._past:
            self._past = Past(self._git, self._today, self._files, self._program, self._forcing)
        return self._past


class _Search:
    """Goes back through one argument's history, and fills in its record as it goes."""

    def __init__(self, past: Past, today: Reading, record: Record) -> None:
        self._past = past
        self._today = today
        self._record = record

    def run(self) -> None:
        today, record, exact = self._today, self._record, True
        record.pinned = all(release.pinned for release in today.releases.values())
        committed = self._has_committed_files()
        record.tracked = (
            committed and not today.reads_workspace and self._past.written_variables.issuperset(today.variables)
        )
        for step in self._past.steps(today.argument):
            before = self._past.sources(step.before).read(today.argument)
            if before is None:
                continue
            # An argument that was omitted had the provider's default, which may be what is stored.
            exact = exact and is_known(before.value) and (today.omitted or not before.omitted)
            # A merge is to blame only if no commit that it brings in is.
            merge = step.commit is not None and len(step.commit.parents) > 1
            if committed and not (merge or record.last_edit or record.upgrade):
                self._note_change(step, before)
                record.latest = step.latest and bool(record.last_edit or record.upgrade)
            if today.gives_stored:
                if record.last_edit or not committed:
                    return
            elif before.gives_stored and (after := self._after(step)) and not after.gives_stored:
                record.edit = self._edit(step, before, after)
                given = today.tracer.plan.variables.keys() - self._past.written_variables
                record.from_own_text = not before.references and given.isdisjoint(before.variables)
                if not merge:
                    return
        exact = exact and self._is_comparable()
        record.complete = exact and not record.edit and record.tracked and not self._past.is_shallow

    def _is_comparable(self) -> bool:
        """A provider may plan its own form of a value, such as a digest. Then no past value compares with the state."""
        today = self._today
        if today.omitted or today.references or today.gives_planned:
            return True
        return not self._record.last_edit and not today.gives_stored

    def _after(self, step: Step) -> Reading | None:
        return self._past.sources(step.after).read(self._today.argument)

    def _note_change(self, step: Step, before: Reading) -> None:
        today = self._today
        for calls, release in today.releases.items():
            old = before.releases.get(calls)
            if old and old.differs_from(release):
                name = ".".join(f"module.{call}" for call in calls)
                edit = Edit(step.commit, _line(release.span))
                self._record.upgrade = Upgrade(name, old.version, release.version, edit)
                return
        if before.meaning != today.meaning and (after := self._after(step)) and after.meaning == today.meaning:
            self._record.last_edit = self._edit(step, before, after)
            self._record.kept_its_form = _look_alike(before.date_formats, after.date_formats)
            self._record.dropped = before.data_source_arguments - after.data_source_arguments

    def _edit(self, step: Step, before: Reading, after: Reading) -> Edit:
        line = changed_line(before, after, self._today) or self._changed_data_file(step, before)
        return Edit(step.commit, line or _line(self._today.declared_at))

    def _changed_data_file(self, step: Step, before: Reading) -> Line | None:
        old_files, new_files = (
            self._past.sources(end).tracer.configuration.reader for end in (step.before, step.after)
        )
        for path in sorted(self._past.data_files(before, step.before)):
            old, new = old_files.read(path), new_files.read(path)
            if old is not None and new is not None and old != new:
                return Line(path, first_changed_line(old, new))
        return None

    def _has_committed_files(self) -> bool:
        """A generated or ignored file has no history, and its absence from a commit is no edit."""
        past = self._past
        if not (committed := past.sources(past.head).read(self._today.argument)):
            return False
        files = self._today.files | past.data_files(committed, past.head)
        return all(past.revision(past.head.commit).read(path) is not None for path in files)


def _provider_upgrade(past: Past, provider: str) -> tuple[Upgrade, Sources] | None:
    """With the sources as they were before it."""
    today = past.sources(None)
    if not (locked := locked_version(today.tracer.configuration.reader, past.lock_file, provider)):
        return None
    version, span = locked
    for step in past.lock_steps():
        old = locked_version(past.revision(step.before.commit), past.lock_file, provider)
        if old and old[0] != version:
            before = past.sources(step.before)
            if _provider_blocks(before) != _provider_blocks(today):
                return None
            return Upgrade(provider, old[0], version, Edit(step.commit, _line(span))), before
    return None


def _provider_blocks(sources: Sources) -> list[list[str]]:
    module = sources.tracer.configuration.module(())
    blocks = module.blocks if module else []
    return sorted(block.span.text.split() for block in blocks if block.type == "provider" and block.span)


def _look_alike(old: list[str], new: list[str]) -> bool:
    """Whether two lists of date formats differ, and give the same number of digits in each place."""
    was, now = (re.sub("[YMDhHms]", "0", " ".join(formats)) for formats in (old, new))
    return old != new and was == now


def _line(span: Span | None) -> Line | None:
    return line_at(span) if span else None
