"""Walks back through the commits that touched the files of a value, across renamed files and folders."""

import glob
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from tfguard.hcl.modules import Configuration
from tfguard.hcl.reader import Reader
from tfguard.history.commits import MOST_COMMITS, Commit, commits_touching, renames
from tfguard.history.readings import Argument, Reading, Sources, is_written_as
from tfguard.history.revisions import PastConfiguration, Revision, Store
from tfguard.history.variable_files import VariableFiles
from tfguard.history.versions import LOCK_FILE
from tfguard.trace.tracer import Tracer
from tfguard.workdir.git import Git
from tfguard.workdir.repository import CONFIGURATION_SUFFIXES, UNIT_FILE, terragrunt_copy, unit_folder

# The limits count work and not time, so that a slow machine gives the same verdicts.
_MOST_LOGS = 6
_MOST_REVISIONS = 120
_MOST_PARSED_BYTES = 700_000
_COST_OF_A_READING = 20
"""In commits that are passed over."""
_SPARE_WORK = 15_000
_WORK_FOR_EACH_ARGUMENT = 100
_MAY_CHANGE_ANY_VALUE = ("*.auto.tfvars*", "terraform.tfvars*", "*override.t*")


class TooLong(Exception):
    """The rest of the history is more than tfguard reads."""


class Point(Struct, frozen=True):
    """A commit, and where the stack lay in it."""

    commit: str
    directory: Path
    var_files: tuple[Path, ...]

    def at(self, commit: str) -> "Point":
        return Point(commit, self.directory, self.var_files)


class Step(Struct, frozen=True):
    """From a commit to its child."""

    before: Point
    after: Point | None = None
    commit: Commit | None = None
    """Both are None for the step from the last commit to the files as they were planned."""
    latest: bool = True
    """No later commit touched the value's files."""


class Log(Struct, frozen=True):
    files: frozenset[str]
    commits: list[Commit]
    positions: dict[str, list[int]]
    """Of the commits that touched each file."""


class Past:
    """A stack's repository. One `git rev-list` serves all the forcing arguments, and each revision is built once."""

    def __init__(self, git: Git, today: Sources, files: VariableFiles, program: str, forcing: list[Argument]) -> None:
        self._git = git
        self._today = today
        self._program = program
        self._forcing = forcing
        self.head = Point(git.commit("HEAD"), home_folder(today.tracer.configuration), files.passed)
        self.store = Store(git, self.head.commit)
        self.lock_file = unit_folder(today.tracer.configuration.directory) / LOCK_FILE
        self._lock_name = self.store.name_of(self.lock_file)
        self._work_left = _SPARE_WORK + _WORK_FOR_EACH_ARGUMENT * len(forcing)
        self._logs: dict[str, Log] = {}
        self._logs_left = _MOST_LOGS
        self._sources: dict[Point, Sources] = {}
        self._revisions: dict[str, Revision] = {}
        self._renames: dict[tuple[str, str], dict[str, str]] = {}

    @cached_property
    def is_shallow(self) -> bool:
        return self._git.is_shallow()

    @cached_property
    def written_variables(self) -> set[str]:
        """The root variables whose values in this plan come from tracked files. The others have no history."""
        configuration = self._today.tracer.configuration
        disk = PastConfiguration(configuration, self._program, _Tracked(self), self.head.directory, self.head.var_files)
        given = self._today.tracer.plan.variables
        written = Tracer(self._today.tracer.plan, disk).variables_from_files()
        return {name for name, value in written.items() if name in given and is_written_as(given[name], value)}

    def revision(self, commit: str) -> Revision:
        if commit not in self._revisions:
            self._revisions[commit] = Revision(self.store, commit)
        return self._revisions[commit]

    def sources(self, point: Point | None) -> Sources:
        if point is None:
            return self._today
        if point not in self._sources:
            if len(self._sources) >= _MOST_REVISIONS or self.store.parsed_bytes > _MOST_PARSED_BYTES:
                raise TooLong
            today, plan = self._today.tracer.configuration, self._today.tracer.plan
            revision = self.revision(point.commit)
            past = PastConfiguration(today, self._program, revision, point.directory, point.var_files)
            flags = {name: value for name, value in plan.variables.items() if name not in self.written_variables}
            self._sources[point] = self._today.like(
                Tracer(plan, past, Tracer(plan, past).variables_from_files() | flags)
            )
        return self._sources[point]

    def steps(self, argument: Argument) -> Iterator[Step]:
        """Newest first. Raises TooLong where there may be more."""
        yield Step(self.head)
        files = self._files(argument, None) | self._files(argument, self.head)
        yield from self._steps_from(self.head, files, argument, set())

    def lock_steps(self) -> Iterator[Step]:
        yield Step(self.head)
        for commit in self._commits(self.head, self._names({self.lock_file})):
            if len(commit.parents) == 1:
                yield Step(self.head.at(commit.parents[0]), self.head.at(commit.id), commit)

    def data_files(self, reading: Reading, point: Point) -> set[Path]:
        """Those that the value reads through a function: the ones that it names, or else any."""
        texts = [text for definition in reading.definitions for text in definition.file_calls]
        read = self.revision(point.commit).data_files if texts else set()
        return {path for path in read if any(path.name in text for text in texts)} or read

    def _steps_from(self, start: Point, files: set[str], argument: Argument, seen: set[str]) -> Iterator[Step]:
        passages = self._passages(argument, start)
        for commit in self._commits(start, files):
            if commit.id in seen:
                continue
            seen.add(commit.id)
            self._spend(1)
            if passages and self._leaves_alone(commit, passages):
                continue
            for parent in commit.parents:
                self._spend(_COST_OF_A_READING)
                before = self._before_renames(start.at(parent), commit)
                yield Step(before, start.at(commit.id), commit, latest=len(seen) == 1)
                passages = self._passages(argument, before) or passages
                if not (older := self._files(argument, before)) <= files:
                    yield from self._steps_from(before, older, argument, seen)

    def _spend(self, work: int) -> None:
        self._work_left -= work
        if self._work_left < 0:
            raise TooLong

    def _passages(self, argument: Argument, point: Point) -> list[tuple[str, bytes]]:
        reading = self.sources(point).read(argument)
        return [(self.store.name_of(path) or "", text) for path, text in reading.passages] if reading else []

    def _leaves_alone(self, commit: Commit, passages: list[tuple[str, bytes]]) -> bool:
        """Most commits to a file change other blocks of it, and that shows with no parsing."""
        if not all(_is_configuration(name) and "override." not in name for name in commit.touched - {self._lock_name}):
            return False
        versions = (commit.id, *commit.parents)
        return all(text in (self.store.read(version, name) or b"") for version in versions for name, text in passages)

    def _commits(self, start: Point, files: set[str]) -> Iterator[Commit]:
        log = self._log(start, files)
        general = [name for name in log.positions if name not in log.files]
        positions = {position for name in (*files, *general) for position in log.positions.get(name, ())}
        yield from (log.commits[position] for position in sorted(positions))
        if len(log.commits) == MOST_COMMITS:
            raise TooLong

    def _log(self, start: Point, files: set[str]) -> Log:
        log = self._logs.get(start.commit)
        if log and files <= log.files:
            return log
        self._logs_left -= 1
        if self._logs_left < 0:
            raise TooLong
        points = [None, start] if start == self.head else [start]
        wanted = files.union(*(self._files(argument, point) for argument in self._forcing for point in points))
        wanted |= self._names({self.lock_file}) | (log.files if log else set())
        folder = glob.escape(self.store.name_of(start.directory) or "")
        patterns = [f"{folder}/{pattern}".removeprefix("/") for pattern in _MAY_CHANGE_ANY_VALUE]
        commits = commits_touching(self._git, start.commit, wanted, patterns)
        positions: dict[str, list[int]] = {}
        for position, commit in enumerate(commits):
            for name in commit.touched:
                positions.setdefault(name, []).append(position)
        self._logs[start.commit] = Log(frozenset(wanted), commits, positions)
        return self._logs[start.commit]

    def _files(self, argument: Argument, point: Point | None) -> set[str]:
        reading = self.sources(point).read(argument)
        if reading is None:
            return set()
        point = point or self.head
        var_files = point.var_files if reading.variables else ()
        return self._names({*reading.files, *self.data_files(reading, point), *var_files})

    def _names(self, paths: set[Path]) -> set[str]:
        return {name for path in paths if (name := self.store.name_of(path))}

    def _before_renames(self, point: Point, commit: Commit) -> Point:
        """Files that move within the stack need no help, as the trace finds them. Its folder and -var-files do."""
        revision = self.revision(point.commit)
        has_stack = any(map(_is_configuration, revision.names(point.directory)))
        if has_stack and all(path.name in revision.names(path.parent) for path in point.var_files):
            return point
        key = (point.commit, commit.id)
        if key not in self._renames:
            self._renames[key] = renames(self._git, *key)
        root = self.store.root
        old = {root / new: root / name for new, name in self._renames[key].items()}
        folders = Counter(
            path.parent for new, path in old.items() if new.parent == point.directory and _is_configuration(new.name)
        )
        directory = folders.most_common(1)[0][0] if folders and not has_stack else point.directory
        return Point(point.commit, directory, tuple(old.get(path, path) for path in point.var_files))


class _Tracked(Reader):
    """The disk, without the variable files that the repository does not hold."""

    def __init__(self, past: Past) -> None:
        self._head = past.revision(past.head.commit)

    def read(self, path: Path) -> bytes | None:
        untracked = (".tfvars" in path.name or path.name == UNIT_FILE) and self._head.read(path) is None
        return None if untracked else super().read(path)


def home_folder(configuration: Configuration) -> Path:
    """Under Terragrunt, the folder that the stack's configuration was copied from."""
    module = configuration.module(())
    if not module or not terragrunt_copy(configuration.directory):
        return configuration.directory
    homes = Counter(file.home.parent for file in module.files if file.home)
    return homes.most_common(1)[0][0] if homes else configuration.directory


def _is_configuration(name: str) -> bool:
    return name.endswith(CONFIGURATION_SUFFIXES)
