"""Keeps a stored value that may be somebody's credential out of the files that are committed."""

from functools import cache
from pathlib import Path

from tfguard.findings.public_text import PublicText, holds_anything
from tfguard.fixes.edit.operations import Operations, place_of
from tfguard.judge.assessment import Cause
from tfguard.plan.credentials import looks_generated, suspects_in
from tfguard.plan.values import AttributePath, Value, leaves, value_text
from tfguard.policy import SetValue
from tfguard.trace.terms import Reference, Term, within
from tfguard.workdir.git import Git, GitError
from tfguard.workdir.repository import VARIABLE_SUFFIXES, relative, repository_root


def may_be_private(edit: SetValue, cause: Cause, term: Term, directory: Path) -> bool:
    """Whether the value that the edit states may be a credential which the repository has never held.

    Nobody marked it, but somebody kept it in a flag, the environment or an ignored file, or had a provider draw it.
    """
    values = [(path, value) for path, value in leaves(edit.value, edit.path) if isinstance(value, str)]
    if (cause.from_outside or any(within(term, Reference))) and any(looks_generated(value) for _, value in values):
        return True
    if not cause.from_outside:
        return False
    public = PublicText([value_text(cause.planned)])
    unknown = [value for path, value in values if _is_free_text(path, value) and not public.holds(value)]
    # With no repository, nothing shows where a value came from, and nothing is committed either.
    return bool(unknown) if repository_root(directory) else any(any(suspects_in(value)) for value in unknown)


def stays_out_of_the_repository(operations: Operations) -> bool:
    """Whether the edit touches only variable files that are not committed."""
    homes = [span.file.home if span else None for span in map(place_of, operations)]
    return all(home and home.name.endswith(VARIABLE_SUFFIXES) and not _is_committed(home) for home in homes)


def _is_free_text(path: AttributePath, value: Value) -> bool:
    """A provider knows what each of its own arguments is for, but not what a map, a list or a script holds."""
    is_argument = isinstance(path[-1], str) and (len(path) == 1 or isinstance(path[-2], int))
    return not is_argument or holds_anything(str(path[-1])) or len(str(value).split()) > 1


@cache
def _is_committed(file: Path) -> bool:
    root = repository_root(file.parent)
    try:
        return root is not None and Git(root).read("HEAD", relative(file, root)) is not None
    except GitError:
        return True
