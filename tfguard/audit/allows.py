"""Sorts the allows that a plan does not need, and prunes those that can never count again."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from tfguard.review import Review
from tfguard.settings.edit import without_allows
from tfguard.settings.model import Allow
from tfguard.terraform.flags import SELECTING, parse_flags
from tfguard.workdir.repository import unit_folder
from tfguard.workdir.writes import write_all

Standing = Literal["expired", "used", "waiting", "idle"]
"""`waiting`: a one-off for a change that may be yet to come. `idle`: a standing allow that this plan does not need."""


def unneeded_allows(review: Review) -> list[tuple[Allow, Standing]]:
    return [(allow, _standing(review, allow)) for allow in review.gate.unneeded()]


def prune(allows: Iterable[Allow]) -> None:
    lines: defaultdict[Path, set[int]] = defaultdict(set)
    for allow in allows:
        lines[allow.file].add(allow.line)
    before = {file: file.read_bytes() for file in lines}
    write_all({file: without_allows(file, before[file], lines[file]) for file in lines}, before)


def _standing(review: Review, allow: Allow) -> Standing:
    if review.gate.is_expired(allow):
        return "expired"
    if not allow.pin:
        return "idle"
    one_offs = review.gate.one_offs
    if allow.state:
        return "used" if one_offs.is_used(allow) else "waiting"
    # An entry that names no state may be meant for another one, where this plan shows nothing.
    if not _has_one_state(review, allow):
        return "waiting"
    if allow.object:
        return "used" if one_offs.is_used(allow) else "waiting"
    # The first release recorded only the pin. An entry of its that no change of a whole plan fits has had its turn.
    flags = parse_flags(review.stack.flags)
    whole = not flags.only(SELECTING) and not flags.on("refresh-only") and not flags.on("destroy")
    return "used" if allow.spent or (whole and not one_offs.fits_a_change(allow)) else "waiting"


def _has_one_state(review: Review, allow: Allow) -> bool:
    """Whether nothing suggests that the entry serves other stacks, workspaces or backends too."""
    own_file = allow.file.parent == unit_folder(review.directory)
    own = own_file or (len(allow.stacks) == 1 and "*" not in allow.stacks[0])
    return own and review.stack.workspace == "default" and not _has_workspaces(review) and not review.stack.var_files


def _has_workspaces(review: Review) -> bool:
    """Only local workspaces, and remote ones that were selected here, leave a trace."""
    return (review.directory / "terraform.tfstate.d").is_dir() or (review.data_dir / "environment").exists()
