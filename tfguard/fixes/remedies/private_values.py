"""Keeps a stored value that may be somebody's credential out of the files that are committed.

Nobody marked it, but somebody kept it in a flag, the environment, an ignored file or a store of secrets.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path

from tfguard.findings.public_text import PublicText, holds_anything
from tfguard.fixes.edit.operations import AddArgument, AddBlock, AddItem, Operation, Splice, Surround, place_of
from tfguard.fixes.remedies.candidate import Candidate
from tfguard.hcl.syntax import File
from tfguard.judge.assessment import Cause
from tfguard.plan.credentials import looks_generated, suspects_in
from tfguard.plan.quoting import unescape
from tfguard.plan.values import leaves
from tfguard.providers.resource_types import ONLY_IN_THE_STATE
from tfguard.trace.terms import Derived, Given, Known, Reference, Term, way, within
from tfguard.trace.tracer import Tracer
from tfguard.workdir.git import is_committed, stays_out
from tfguard.workdir.repository import VARIABLE_SUFFIXES, repository_root

_READS_ANYTHING = re.compile(r"^(?:external$|http$|local_|sops_|vault_|tfe_)|secret|ssm_|remote_state")
"""The types of data source that run a program, or read a file, another state or a store of secrets."""
_CLOUD_ID = re.compile(r"(?i)arn:|/subscriptions/|/providers/|projects/|https://www\.googleapis\.com/")
_NAME = re.compile(r"[\w ,.:/@*()'-]*")
"""A name, a size, a place or a description."""
_SCRIPT_OR_DOCUMENT = re.compile(r"[\n={]")
_SET_IN_THE_CLOUD = frozenset({"drift", "import", "import-gap"})
_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*)"')


def discreet(
    candidates: Iterable[Candidate], type: str, cause: Cause, term: Term, tracer: Tracer
) -> Iterator[Candidate]:
    """Those that commit no private value of the argument with this term."""
    if _may_be_private(type, cause, term, tracer):
        return (it for it in candidates if not _adds_words(it, _is_private_variable_file))
    if not all(map(is_committed, _homes(term))):  # Such as the locals of an ignored secrets.tf.
        return (it for it in candidates if not _adds_words(it, lambda home: not is_committed(home)))
    return iter(candidates)


def is_from_outside(term: Term, tracer: Tracer) -> bool:
    """Whether a value comes from a flag, the environment, a data source, or a file that stays out of the repository."""
    places = [tracer.written(given) for given in within(term, Given)]
    if None in places or any(within(term, Reference)):
        return True
    homes = _homes(term).union(*map(_homes, filter(None, places)))
    root = tracer.configuration.directory
    for derived in within(term, Derived):
        named = (tracer.evaluator.value(argument) for argument in derived.arguments[:1])
        homes |= {root / name for name in named if isinstance(name, str)}
    return repository_root(root) is not None and any(map(stays_out, homes))


def _homes(term: Term) -> set[Path]:
    """The user's files in which its literals are written."""
    spans = (known.expr.span for known in within(term, Known) if known.expr)
    return {span.file.home for span in spans if span and span.file.home}


def _may_be_private(type: str, cause: Cause, term: Term, tracer: Tracer) -> bool:
    """Whether the stored value may be a credential that the repository has never held."""
    references = list(within(term, Reference))
    texts = [value for _, value in leaves(cause.stored) if isinstance(value, str)]
    if cause.policy in _SET_IN_THE_CLOUD or (cause.in_history and not references) or all(map(_CLOUD_ID.match, texts)):
        return False
    read = [reference.address.type for reference in references if reference.address.mode == "data"]
    if any(within(term, Derived)) or any(map(_READS_ANYTHING.search, read)):
        return True
    from_variable = not all(_is_a_modules_default(given, tracer) for given in within(term, Given))
    free_texts = list(_free_texts(cause))
    looks_private = any(map(looks_generated, texts)) or any(any(suspects_in(text)) for text in free_texts)
    if repository_root(tracer.configuration.directory) is None:
        # Nothing shows where a value came from, and nothing is committed either.
        return bool(free_texts and read) or (looks_private and (from_variable or bool(references)))
    # What the argument reads today need not be what gave the stored value.
    is_cloud_name = not (free_texts or type.startswith(ONLY_IN_THE_STATE)) and all(map(_NAME.fullmatch, texts))
    return from_variable or cause.in_history is False or looks_private or not is_cloud_name


def _is_a_modules_default(given: Given, tracer: Tracer) -> bool:
    """Unlike a root variable, which any run may give another value."""
    place = tracer.written(given)
    paths = [via.expr.span.file.path for via in (way(place) if place else ()) if via.expr and via.expr.span]
    root = tracer.configuration.directory
    return bool(paths) and not any(path.parent == root or path.name.endswith(VARIABLE_SUFFIXES) for path in paths)


def _adds_words(candidate: Candidate, is_exempt: Callable[[Path], bool]) -> bool:
    """Whether it writes words of the state into a file that does not have them yet."""
    for operation in candidate.operations if candidate.from_state else ():
        span = place_of(operation)
        if not (span and span.file.home) or is_exempt(span.file.home):
            continue
        if not all(map(_words_of(span.file).holds, _added_texts(operation))):
            return True
    return False


def _free_texts(cause: Cause) -> Iterator[str]:
    """A provider knows what each of its own arguments is for, but not what a map, a list or a script holds."""
    for path, value in leaves(cause.stored, cause.path):
        name = next(step for step in reversed(path) if isinstance(step, str))
        in_a_map = len(path) > 1 and isinstance(path[-1], str) and isinstance(path[-2], str)
        if isinstance(value, str) and (in_a_map or holds_anything(name) or _SCRIPT_OR_DOCUMENT.search(value)):
            yield value


def _added_texts(operation: Operation) -> list[str]:
    match operation:
        case Surround(_, before, after):
            return list(map(unescape, _QUOTED.findall(before + after)))
        case Splice() | AddArgument() | AddItem() | AddBlock():
            return [] if operation.text in ("true", "false", "null") else [unescape(operation.text)]
    return []


@cache
def _words_of(file: File) -> PublicText:
    return PublicText([file.data.decode(errors="replace")])


def _is_private_variable_file(file: Path) -> bool:
    return file.name.endswith(VARIABLE_SUFFIXES) and stays_out(file)
