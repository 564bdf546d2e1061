"""Tells which recorded runs are of one stack. One folder may be several, and none may hide another's block."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from tfguard.report.outcome import Outcome, StackName

Place = tuple[str, str]
"""A folder and a workspace."""
Store = tuple[Place, str | None]
"""A place and its backend."""


def with_names(outcomes: Sequence[Outcome], files: Sequence[str]) -> list[Outcome]:
    """The outcomes are in the order of time, each from its file. A name holds only what tells its stack from others."""
    lineages = _lineages(outcomes)
    plan_files: defaultdict[Place, set[str]] = defaultdict(set)
    backends: defaultdict[Place, set[str | None]] = defaultdict(set)
    states: defaultdict[Store, set[str | None]] = defaultdict(set)
    for outcome, lineage in zip(outcomes, lineages, strict=True):
        plan_files[_place(outcome)].add(outcome.report.name)
        if _is_placed(outcome):
            backends[_place(outcome)].add(_stack(outcome).backend)
        states[_store(outcome)].add(lineage)

    names = []
    for outcome, lineage in zip(outcomes, lineages, strict=True):
        details = []
        if len(plan_files[_place(outcome)]) > 1:
            details.append(outcome.report.name)
        if len(backends[_place(outcome)]) > 1 and (backend := _stack(outcome).backend):
            details.append(f"backend {backend}")
        if len(states[_store(outcome)]) > 1 and lineage:
            details.append(f"state {lineage}")
        names.append(_name(outcome, details))

    uses, named = Counter(names), []
    for outcome, name, file in zip(outcomes, names, files, strict=True):
        # With no time of its own, a report neither gives way to another nor stands for one.
        unique = f"{name} in {file}" if outcome.run is None and uses[name] > 1 else name
        named.append(replace(outcome, report=replace(outcome.report, name=unique)))
    return named


def latest(outcomes: Sequence[Outcome]) -> list[Outcome]:
    """The last run of each stack, by name. One that was not judged gives way to any later run on its backend."""
    last_in_place = {_place(outcome): outcome for outcome in outcomes}
    last_in_store = {_store(outcome): outcome for outcome in outcomes}
    by_name = {}
    for outcome in outcomes:
        last = last_in_store[_store(outcome)] if _is_placed(outcome) else last_in_place[_place(outcome)]
        if not outcome.unjudged or last is outcome:
            by_name[outcome.report.name] = outcome
    return [by_name[name] for name in sorted(by_name)]


def _lineages(outcomes: Sequence[Outcome]) -> list[str | None]:
    """A run that names no state, as a stack's first does, counts for the next one in its store that does."""
    last = {_store(outcome): lineage for outcome in outcomes if (lineage := _stack(outcome).lineage)}
    following: dict[Store, str] = {}
    found = []
    for outcome in reversed(outcomes):
        store = _store(outcome)
        if lineage := _stack(outcome).lineage:
            following[store] = lineage
        # A run that was not judged passes nothing, so it may also stand for an earlier one.
        found.append(following.get(store) or (last.get(store) if outcome.unjudged else None))
    return found[::-1]


def _is_placed(outcome: Outcome) -> bool:
    """A run that failed for lack of `init` could not tell its backend."""
    return not outcome.unjudged or _stack(outcome).backend is not None


def _stack(outcome: Outcome) -> StackName:
    return outcome.stack or StackName(outcome.folder)


def _place(outcome: Outcome) -> Place:
    return outcome.folder, _stack(outcome).workspace or "default"


def _store(outcome: Outcome) -> Store:
    return _place(outcome), _stack(outcome).backend


def _name(outcome: Outcome, more: list[str]) -> str:
    stack = _stack(outcome)
    details = [*stack.var_files, *more]
    if stack.workspace not in (None, "default"):
        details.insert(0, f"workspace {stack.workspace}")
    path = outcome.folder if Path(stack.path).is_absolute() else stack.path
    return f"{path} ({', '.join(details)})" if details else path
