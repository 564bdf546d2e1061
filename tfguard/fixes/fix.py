"""From a judged plan to a patch, with what it does and what it leaves."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from tfguard.findings.finding import Finding
from tfguard.fixes.edit.diff import patch_base, render_diff
from tfguard.fixes.edit.operations import IgnoreInSettings, Operations, Splice, place_of
from tfguard.fixes.edit.patch import Patch, patch_of
from tfguard.fixes.edit.secret_lines import Exposure
from tfguard.fixes.remedies.candidates import Need, state_address
from tfguard.fixes.remedies.hardening import hardening
from tfguard.fixes.search import Search
from tfguard.fixes.verify.scratch_plan import ScratchPlanner
from tfguard.plan.address import parse_address
from tfguard.review import Review
from tfguard.workdir.repository import base_folder, relative


class Fix(Struct, frozen=True):
    """One edit, and the objects that it is made for."""

    addresses: tuple[str, ...]
    summary: str
    masking: bool
    place: str
    reach: str = ""
    """Who else gets the edit."""


class Left(Struct, frozen=True):
    finding: Finding
    why: str


class Cure(Struct, frozen=True):
    patch: Patch
    base: Path
    diff: bytes | None
    """None if it would show a secret."""
    fixes: tuple[Fix, ...]
    cured: int
    """How many blocked replacements the patch ends, followers included."""
    left: tuple[Left, ...]
    verified: bool


_WHY_NOT = {
    "genuine": "the configuration asks for a new object, and no patch should hide that",
    "requested": "it follows a replacement that -replace asked for",
    "unproven": "it may be a real change, and no edit would settle that without hiding it",
}
WITHHELD = "its patch would show a secret that stands next to the edit; `tfguard fix --write` makes the edit unseen"


def cure(
    review: Review, planner: ScratchPlanner | None, *, writing: bool, automatic: bool = False, harden: bool = False
) -> Cure:
    """Without a planner nothing is verified. Unless `writing`, an edit is left out if its diff would show a secret."""
    search, exposure = Search(review, automatic), Exposure(review)
    if planner:
        search.verify(planner)
    if harden:
        search.add_extras(hardening(review, _cured(search, planner)))
        if planner and search.extras:
            search.verify(planner)

    def diff_of(patch: Patch) -> bytes | None:
        return render_diff(patch, patch_base(patch, base_folder(review.directory)), exposure.shows_secret)

    while (diff := diff_of(patch := patch_of(review, search.operations))) is None and not writing:
        bundles = {need.options[0].operations for need in search.chosen}
        showing = {bundle for bundle in bundles if diff_of(patch_of(review, bundle)) is None} or bundles
        search.withdraw([need for need in search.chosen if need.options[0].operations in showing], WITHHELD)
        if planner:
            search.verify(planner)

    cured = _cured(search, planner)
    blocked = [(item.assessment, item.finding) for item in review.judged if item.finding.blocked]
    left = tuple(
        Left(finding, _why(finding, search.given_up.get(state_address(item))))
        for item, finding in blocked
        if finding.deposed or state_address(item) not in cured
    )
    base = patch_base(patch, base_folder(review.directory))
    return Cure(
        patch, base, diff, tuple(_fixes(review, search.chosen, base)), len(blocked) - len(left), left, bool(planner)
    )


def _cured(search: Search, planner: ScratchPlanner | None) -> set[str]:
    review = search.baseline
    if not search.operations:
        return set()
    if planner and search.trial:
        blocked = {state_address(item.assessment) for item in search.trial.judged if item.finding.blocked}
        return set(map(state_address, review.assessments)) - blocked
    roots = {item.change.address for item in review.assessments if search.needs.get(state_address(item))}
    return {
        address
        for item in review.assessments
        if (address := state_address(item)) in search.needs and item.root in roots
    }


def _why(finding: Finding, failure: str | None) -> str:
    if failure:
        return failure
    if finding.action == "destroy":
        return "a protect block forbids destroying it"
    if finding.root != finding.address and finding.verdict != "requested":
        return f"it follows {finding.root}"
    return _WHY_NOT.get(finding.verdict, "tfguard has no edit for this cause")


def _fixes(review: Review, needs: list[Need], base: Path) -> Iterator[Fix]:
    groups: dict[Operations, list[Need]] = {}
    for need in needs:
        if need.options[0].operations:
            groups.setdefault(need.options[0].operations, []).append(need)
    instances = Counter(change.parsed.block for change in review.plan.current.values())
    calls = Counter(module.folder for _, module in review.configuration.walk())
    for operations, group in groups.items():
        option, addresses = group[0].options[0], tuple(dict.fromkeys(need.address for need in group))
        spans = [span for span in map(place_of, operations) if span and span.file.home]
        block = parse_address(addresses[0]).block
        declaration = review.configuration.declaration(block)
        own = declaration.span if declaration else None
        reach = []
        in_block = not spans or any(
            own and span.file is own.file and own.start <= span.start < own.end for span in spans
        )
        if in_block and group[0].path and (others := instances[block] - len(addresses)) > 0:
            reach.append(f"also reaches {others} other instance{'s' * (others > 1)} of this block")
        if (
            folders := {span.file.path.parent for span in spans if span.file.path.parent != review.directory}
            & calls.keys()
        ):
            more = max(calls[folder] for folder in folders) - 1
            here = f"{more} other call{'s' * (more > 1)} here and " * bool(more)
            reach.append(f"is in a module, so it reaches {here}any other stack that calls it")
            if any(isinstance(item, Splice) and item.text.startswith("for_each") for item in operations):
                reach.append("such a stack needs moved blocks of its own")
        if isinstance(operations[0], IgnoreInSettings):
            reach.append("is laid over a downloaded module, which plain Terraform would not see")
        first = max(spans, key=lambda span: span.end > span.start) if spans else None
        place = f"{relative(first.file.home, base)}:{first.line}" if first and first.file.home else ".tfguard.hcl"
        yield Fix(addresses, review.secrets.scrub(option.summary), option.masking, place, "; ".join(reach))
