"""From a judged plan to a patch, with what it does and what it leaves."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from tfguard.findings.finding import Finding
from tfguard.fixes.edit.diff import patch_base, render_diff
from tfguard.fixes.edit.operations import IgnoreInSettings, Operations, Splice, Surround, place_of
from tfguard.fixes.edit.patch import Patch, patch_of
from tfguard.fixes.edit.secret_lines import Exposure
from tfguard.fixes.remedies.candidate import Choice
from tfguard.fixes.remedies.hardening import hardening
from tfguard.fixes.remedies.keeping import objects_to_keep
from tfguard.fixes.search import Search
from tfguard.fixes.verify.both_ways import state_address
from tfguard.fixes.verify.scratch_plan import ScratchPlanner
from tfguard.fixes.verify.screening import listed
from tfguard.fixes.verify.undone import undone_changes
from tfguard.hcl.syntax import Span
from tfguard.judge.assessment import Assessment
from tfguard.plan.address import parse_address
from tfguard.review import Review
from tfguard.workdir.git import is_left_out
from tfguard.workdir.repository import base_folder, relative


class ShownEdit(Struct, frozen=True):
    """One edit of the patch, and the objects that it is made for."""

    addresses: tuple[str, ...]
    summary: str
    masking: bool
    place: str
    reach: str = ""
    """Who else gets the edit."""
    others: tuple[str, ...] = ()
    """The other stacks and workspaces that read it, for which no plan was made."""
    unmanages: bool = False
    """Terraform no longer manages the objects afterwards."""
    unorders: bool = False
    """Something no longer waits for another change."""
    updates: tuple[str, ...] = ()
    """The objects that it declares again, with other values than they have."""


class Unpatched(Struct, frozen=True):
    """An object that is blocked or was to be kept, and that the patched configuration still removes."""

    address: str
    verdict: str
    why: str
    finding: Finding | None
    can_try_keep: bool


class PatchReport(Struct, frozen=True):
    """A patch, and all that the user is told about it."""

    patch: Patch
    base: Path
    diff: bytes | None
    """None if it may show a secret."""
    edits: tuple[ShownEdit, ...]
    kept: int
    """How many objects it saves from removal, followers included."""
    unpatched: tuple[Unpatched, ...]
    verified: bool
    undone: tuple[str, ...]
    """The other objects and outputs that lose a change, since it came from the removal of an object that is kept."""
    aligned: bool
    """False if the lines next to an edit are left out of line, since the diff may not show them."""


_WHY_NOT = {
    "genuine": "it looks like a real change, and no patch hides that unless you say so",
    "requested": "it follows a replacement that was asked for",
    "unproven": "it may be a real change, and no edit would settle that without hiding it",
}
WITHHELD = (
    "its diff would show text that Terraform's plan does not print, which may be a secret; "
    "with --write, tfguard makes the edit and does not show it"
)


def find_patch(
    review: Review,
    planner: ScratchPlanner | None,
    *,
    writing: bool,
    keep: Sequence[str] = (),
    automatic: bool = False,
    harden: bool = False,
) -> PatchReport:
    """Without a planner nothing is verified. Only a person who is `writing` gets edits whose diff may show a secret."""
    named = objects_to_keep(review, keep) if keep else None
    search = Search(review, planner, named, automatic=automatic)
    search.verify()
    if harden:
        search.hardening = list(hardening(review, _saved(review, search)))
        if search.hardening:
            search.verify()
    patch, diff, aligned = _showable(review, search, writing, may_hide=writing and not automatic)

    saved, base = _saved(review, search), patch_base(patch, base_folder(review.directory))
    findings = {item.assessment.change: item.finding for item in review.judged}
    at_stake = {item.assessment.change: item.assessment for item in review.judged if item.finding.blocked}
    at_stake |= {item.change: item for item in named or ()}
    to_keep = {item.change for item in named or ()}
    if search.verified:
        # The patch may turn a blocked replacement into a plain destroy that passes, as when an item leaves a list.
        blocked = {state_address(item.assessment.change) for item in search.verified.judged if item.finding.blocked}
        open_or_kept = blocked | saved | set(map(state_address, to_keep))
        at_stake = {change: item for change, item in at_stake.items() if state_address(change) in open_or_kept}
    was_removed = {change.address for change in review.plan.changes if not change.keeps_object}
    unpatched = tuple(
        _unpatched(
            item,
            findings.get(change),
            search.given_up.get(state_address(change)),
            named=change in to_keep,
            keeping=bool(keep),
            follows=item.root != change.address and item.root not in was_removed & saved,
        )
        for change, item in at_stake.items()
        if change.deposed or state_address(change) not in saved
    )
    edits = tuple(_shown_edits(review, search, base))
    own = {choice.address for choice in search.chosen}.union(*(it.current.takes_back for it in search.chosen))
    undone = undone_changes(review.plan, search.verified.plan, own) if search.verified else ()
    kept = len(at_stake) - len(unpatched)
    return PatchReport(patch, base, diff, edits, kept, unpatched, planner is not None, undone, aligned)


def _showable(review: Review, search: Search, writing: bool, may_hide: bool) -> tuple[Patch, bytes | None, bool]:
    """The patch, its diff, and whether it is aligned."""
    exposure = Exposure(review)

    def diff_of(patch: Patch) -> bytes | None:
        return render_diff(patch, patch_base(patch, base_folder(review.directory)), exposure.may_show_secret)

    while True:
        patch = patch_of(review, search.operations)
        if (diff := diff_of(patch)) is not None:
            return patch, diff, True
        unaligned = patch_of(review, search.operations, aligned=False)
        diff = diff_of(unaligned)
        if writing and (may_hide or diff is not None):
            return patch, diff, True  # Its diff is only to be read, and may leave the alignment out.
        if diff is not None:
            return unaligned, diff, False
        edits = {choice.current.operations for choice in search.chosen}
        showing = {edit for edit in edits if exposure.rewrites_hidden_line(edit)}  # This needs no diff for each.
        showing = showing or {edit for edit in edits if diff_of(patch_of(review, edit, aligned=False)) is None} or edits
        search.withdraw([choice for choice in search.chosen if choice.current.operations in showing], WITHHELD)
        search.verify()


def _saved(review: Review, search: Search) -> set[str]:
    """The state addresses of the objects that the patch no longer lets the plan remove."""
    if not search.operations:
        return set()
    if search.verified:
        changes = search.verified.plan.current.values()
        return {state_address(change) for change in changes if change.keeps_object} | search.choices.keys()
    patched = {address for address, choices in search.choices.items() if choices}
    roots = {item.change.address for item in review.assessments if state_address(item.change) in patched}
    followers = {state_address(item.change) for item in review.assessments if item.root in roots}
    return patched | (followers & search.choices.keys())


def _unpatched(
    item: Assessment, finding: Finding | None, failure: str | None, *, named: bool, keeping: bool, follows: bool
) -> Unpatched:
    if failure:
        why = failure
    elif follows and item.verdict != "requested":
        why = f"it follows {item.root}"
    elif named:
        why = "tfguard has no edit that would keep it"
    elif keeping:
        why = "--keep does not name it"
    elif item.action == "destroy":
        why = "the configuration no longer declares it"
    else:
        why = _WHY_NOT.get(item.verdict, "tfguard has no edit for this cause")
    can_try_keep = not named and not follows and not item.change.deposed and why != WITHHELD
    if item.action == "move" and item.verdict == "spurious" and not keeping:
        can_try_keep = False  # --keep has the same candidates for a proven move.
    return Unpatched(item.change.address, item.verdict, why, finding, can_try_keep)


def _shown_edits(review: Review, search: Search, base: Path) -> Iterator[ShownEdit]:
    groups: dict[Operations, list[Choice]] = {}
    for choice in search.chosen:
        if choice.current.operations:
            groups.setdefault(choice.current.operations, []).append(choice)
    reach = _Reach(review)
    patched = search.verified.plan.current.values() if search.verified else ()
    updated = {change.address for change in patched if change.actions == ("update",) and not change.previous_address}
    for operations, group in groups.items():
        candidate, addresses = group[0].current, tuple(dict.fromkeys(choice.address for choice in group))
        spans = [span for span in map(place_of, operations) if span and span.file.home]
        first = max(spans, key=lambda span: span.end > span.start, default=None)
        place = f"{relative(first.file.home, base)}:{first.line}" if first and first.file.home else ".tfguard.hcl"
        others = search.screening.others(candidate)
        notes = "; ".join(reach.notes(group[0], len(addresses), spans, others))
        unmanages = candidate.forgets and not candidate.keeps_values  # One that keeps values imports the object again.
        summary = review.secrets.scrub(candidate.summary)
        updates = tuple(sorted(updated & candidate.takes_back))
        yield ShownEdit(
            addresses, summary, candidate.masking, place, notes, others, unmanages, candidate.unorders, updates
        )


class _Reach:
    """Says what else gets an edit."""

    def __init__(self, review: Review) -> None:
        self._review = review
        self._instances = Counter(change.parsed.block for change in review.plan.current.values())
        self._calls = Counter(module.folder for calls, module in review.configuration.walk() if calls)

    def notes(self, choice: Choice, objects: int, spans: list[Span], stacks: tuple[str, ...]) -> Iterator[str]:
        """Each completes "the edit …"."""
        block, operations = parse_address(choice.address).block, choice.current.operations
        declaration = self._review.configuration.declaration(block)
        own = declaration.span if declaration else None
        in_block = any(own and span.file is own.file and own.start <= span.start < own.end for span in spans)
        conditional = any(isinstance(item, Surround) and item.before.endswith(" : ") for item in operations)
        others = self._instances[block] - objects
        if (in_block or not spans) and choice.path and others > 0 and not conditional:
            yield f"also reaches {counted(others, 'other instance')} of this block"
        if stacks:
            yield f"is in text that is also read by {listed(stacks)}, so plan there too before you merge it"
        elif calls := max((self._calls[span.file.path.parent] for span in spans), default=0):
            here = f"{counted(calls - 1, 'other call')} here and " if calls > 1 else ""
            yield f"is in a module, so it reaches {here}any other stack that calls it"
            if any(isinstance(item, Splice) and item.text.startswith("for_each") for item in operations):
                yield "such a stack needs moved blocks of its own"
        if any(span.file.home and span.file.data and is_left_out(span.file.home) for span in spans):
            yield "is in a file that is not committed, and is lost if that is generated"
        if isinstance(operations[0], IgnoreInSettings):
            yield "is laid over a downloaded module, which plain Terraform would not see"


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"
