"""What each `ignore_changes` entry hides today: a plan without them, beside the plan with them."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

from msgspec import Struct

from tfguard.errors import TfguardError
from tfguard.fixes.edit.operations import Splice, editable
from tfguard.fixes.edit.splicing import apply_operations
from tfguard.fixes.verify.baseline import summaries
from tfguard.fixes.verify.scratch_plan import ScratchPlanner
from tfguard.hcl.native import parse_expression
from tfguard.hcl.syntax import Block, Expr, Tuple, constant, elements, traversal
from tfguard.judge.causes.comparison import same_value
from tfguard.overrides.overlay import Overrides, resources
from tfguard.plan.model import Change
from tfguard.plan.values import UNKNOWN, AttributePath, at, equal, is_empty, is_inside, leaves
from tfguard.review import Review, review
from tfguard.settings.patterns import matches_address
from tfguard.trace.terms import Reference, within
from tfguard.workdir.repository import base_folder, relative


class Entry(Struct, frozen=True):
    """One entry of an `ignore_changes` list, and what it hides."""

    block: str
    text: str
    place: str
    hides: Literal["change", "spelling", "nothing"]
    instances: tuple[str, ...] = ()
    replaces: bool = False
    """Without the entry, one of those would be replaced."""


class _Written(NamedTuple):
    block: str
    text: str
    path: AttributePath
    place: str


def audit(baseline: Review, planner: ScratchPlanner) -> list[Entry]:
    lists = {address: expr for address, _, block in resources(baseline.configuration) if (expr := _own_list(block))}
    written = [*_in_sources(baseline, lists), *_in_settings(baseline)]
    if not written:
        return []

    emptied = apply_operations(Splice(expr.span, "[]") for expr in lists.values() if expr.span)
    files = {file.path: data for file, data in emptied.items()}
    planner.lift_prevent_destroy()
    run = planner.plan(files, "Planning a copy without ignore_changes", Overrides())
    if run.errors or not run.plan:
        raise TfguardError(f"the plan without ignore_changes fails: {summaries(run.errors)}")
    trial = review(run.plan, baseline.stack, configuration=baseline.configuration)
    changes = defaultdict(list)
    for change in run.plan.current.values():
        if change.actions == ("update",) or change.replaces:
            changes[str(change.parsed.block)].append(change)
    return [_judged(entry, changes[entry.block], baseline, trial) for entry in written]


def _own_list(block: Block) -> Expr | None:
    attribute = block.lifecycle("ignore_changes")
    return attribute.expr if attribute and editable(attribute.expr) else None


def _in_sources(baseline: Review, lists: dict[str, Expr]) -> Iterator[_Written]:
    base = base_folder(baseline.directory)
    for address, expr in lists.items():
        items = elements(expr) if isinstance(expr, Tuple) else (expr,)
        for item in items:
            if item.span and item.span.file.home:
                place = f"{relative(item.span.file.home, base)}:{item.span.line}"
                yield _Written(address, item.span.text.strip('"'), _path(item), place)


def _in_settings(baseline: Review) -> Iterator[_Written]:
    base = base_folder(baseline.directory)
    downloaded = [address for address, _, block in resources(baseline.configuration) if not editable(block)]
    for own in baseline.settings.ignore_changes:
        place = f"{relative(own.file, base)}:{own.line}"
        for address in (address for address in downloaded if matches_address(own.address, address)):
            yield from (_Written(address, text, _path(parse_expression(text)), place) for text in own.attributes)


def _judged(entry: _Written, changes: list[Change], baseline: Review, trial: Review) -> Entry:
    hidden = {change: paths for change in changes if (paths := list(_hidden(baseline, trial, change, entry.path)))}
    real = [change for change, paths in hidden.items() if not all(_same(trial, change, path) for path in paths)]
    shown = real or list(hidden)
    forced = any(is_inside(path, forcing) for it in shown for path in hidden[it] for forcing in it.forcing_paths)
    kind: Literal["change", "spelling", "nothing"] = "change" if real else "spelling" if hidden else "nothing"
    addresses = tuple(change.address for change in shown)
    return Entry(entry.block, baseline.secrets.scrub(entry.text), entry.place, kind, addresses, forced)


def _path(item: Expr) -> AttributePath:
    """Empty for `all`."""
    steps = traversal(parse_expression(text) if isinstance(text := constant(item), str) else item)
    return () if steps == ("all",) else steps


def _hidden(baseline: Review, trial: Review, change: Change, path: AttributePath) -> Iterator[AttributePath]:
    """The places under the path that differ only once the entry is gone."""
    with_entry = baseline.plan.current.get(change.address)
    places = {inner for side in (change.before, change.after) for inner, _ in leaves(at(side, path), path)}
    for inner in sorted(places, key=str):
        stored, planned = at(change.before, inner), at(change.after, inner)
        if equal(stored, planned) or not (stored or planned) or (is_empty(planned) and stored is False):
            continue
        if with_entry and not with_entry.replaces and not equal(stored, at(with_entry.after, inner)):
            continue
        if planned is UNKNOWN:
            # What a new object leaves to the provider, or takes from another new object, is hidden by no entry.
            term = trial.tracer.argument(change.parsed, inner, change.after)
            upstream = (trial.plan.current.get(str(reference.address)) for reference in within(term, Reference))
            unmasked = (baseline.plan.current.get(other.address) for other in upstream if other and other.replaces)
            if trial.tracer.is_omitted(term) or any(other and other.keeps_object for other in unmasked):
                continue
        yield inner


def _same(trial: Review, change: Change, path: AttributePath) -> bool:
    return any(same_value(change, change.before, change.after, part, trial.policies) for part in (path[:1], path))
