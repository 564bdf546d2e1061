"""What each `ignore_changes` entry hides today: a plan without them, beside the plan with them."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from tfguard.errors import TfguardError
from tfguard.fixes.edit.operations import Splice
from tfguard.fixes.edit.splicing import apply_operations
from tfguard.fixes.verify.baseline import summaries
from tfguard.fixes.verify.scratch_plan import ScratchPlanner
from tfguard.hcl.native import parse_expression
from tfguard.hcl.syntax import Expr, Tuple, constant, elements, traversal
from tfguard.judge.causes.comparison import same_value
from tfguard.overrides.overlay import FILE_NAME, entries_of, override_files, resources
from tfguard.plan.model import Change
from tfguard.plan.values import UNKNOWN, AttributePath, at, equal, is_empty, is_inside, leaves
from tfguard.review import Review, review
from tfguard.settings.patterns import matches_address
from tfguard.trace.terms import Omitted, Reference, bare, within
from tfguard.workdir.repository import base_folder, relative


class Entry(Struct, frozen=True):
    block: str
    text: str
    place: str
    hides: Literal["change", "spelling", "nothing"]
    instances: tuple[str, ...] = ()
    replaces: bool = False
    """Without the entry, one of those would be replaced."""


def audit(baseline: Review, planner: ScratchPlanner) -> list[Entry]:
    configuration, base = baseline.configuration, base_folder(baseline.directory)
    listed: list[tuple[str, str, AttributePath, str]] = []
    emptied = []
    for address, _, block in resources(configuration):
        attribute = block.lifecycle("ignore_changes")
        if attribute and (span := attribute.expr.span) and span.file.home:
            emptied.append(Splice(span, "[]"))
            for item in elements(attribute.expr) if isinstance(attribute.expr, Tuple) else (attribute.expr,):
                if item.span:
                    place = f"{relative(span.file.home, base)}:{item.span.line}"
                    listed.append((address, item.span.text.strip('"'), _path(item), place))
        for own in baseline.settings.ignore_changes if block.span and not block.span.file.home else ():
            if matches_address(own.address, address):
                place = f"{relative(own.file, base)}:{own.line}"
                listed += [(address, text, _path(parse_expression(text)), place) for text in own.attributes]
    if not listed:
        return []

    files = {file.path: data for file, data in apply_operations(emptied).items()}
    laid = override_files(configuration, entries_of(baseline.settings))[0]
    planner.lift_prevent_destroy()
    run = planner.plan(
        files | {path.with_name(FILE_NAME): b"" for path in laid}, "Planning a copy without ignore_changes"
    )
    if run.errors or not run.plan:
        raise TfguardError(f"the plan without ignore_changes fails: {summaries(run.errors)}")
    trial = review(run.plan, baseline.stack, configuration=configuration)
    changes = defaultdict(list)
    for change in run.plan.current.values():
        if change.actions == ("update",) or change.replaces:
            changes[str(change.parsed.block)].append(change)

    entries = []
    for address, text, path, place in listed:
        hidden = {
            change: paths for change in changes[address] if (paths := list(_hidden(baseline, trial, change, path)))
        }
        real = [change for change, paths in hidden.items() if not all(_same(trial, change, path) for path in paths)]
        shown = real or list(hidden)
        forced = any(is_inside(path, forcing) for c in shown for path in hidden[c] for forcing in c.forcing_paths)
        kind: Literal["change", "spelling", "nothing"] = "change" if real else "spelling" if hidden else "nothing"
        entries.append(
            Entry(address, baseline.secrets.scrub(text), place, kind, tuple(c.address for c in shown), forced)
        )
    return entries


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
            if isinstance(bare(term), Omitted) or any(other and other.keeps_object for other in unmasked):
                continue
        yield inner


def _same(trial: Review, change: Change, path: AttributePath) -> bool:
    return any(same_value(change, change.before, change.after, part, trial.policies) for part in (path[:1], path))
