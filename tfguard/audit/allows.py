"""Sorts the allows that a plan does not need, and prunes those that can never count again."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from tfguard.errors import TfguardError
from tfguard.review import Review
from tfguard.settings.blocks import blocks_in
from tfguard.settings.edit import without_allows
from tfguard.settings.model import Allow
from tfguard.settings.parse import read_file
from tfguard.terraform.backend import backend_in
from tfguard.terraform.flags import SELECTING, parse_flags
from tfguard.workdir.repository import unit_folder
from tfguard.workdir.writes import write_all

Standing = Literal["expired", "used", "waiting", "idle"]
"""`waiting`: a one-off for a change that may be yet to come. `idle`: a standing allow that this plan does not need."""


def unneeded_allows(review: Review) -> list[tuple[Allow, Standing]]:
    return [(allow, _standing(review, allow)) for allow in review.gate.unneeded()]


def prune(allows: Iterable[Allow]) -> None:
    by_file: defaultdict[Path, list[Allow]] = defaultdict(list)
    for allow in allows:
        by_file[allow.file].append(allow)
    before = {file: read_file(file) for file in by_file}
    pruned = {}
    for file, dead in by_file.items():
        # The plans took time, in which the file may have been edited.
        present = {
            (block.line, block.label, block.values.get("pin"), block.values.get("expires"))
            for block in blocks_in(file, before[file])
        }
        if any((allow.line, allow.address, allow.pin, allow.expires) not in present for allow in dead):
            raise TfguardError(f"{file} changed since it was read. Nothing was written; run the command again.")
        pruned[file] = without_allows(file, before[file], {allow.line for allow in dead})
    write_all(pruned, before)


def _standing(review: Review, allow: Allow) -> Standing:
    if review.gate.is_expired(allow):
        return "expired"
    if not allow.pin:
        return "idle"
    one_offs = review.gate.one_offs
    if allow.state and review.plan.snapshot:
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
    shared = not own or allow.file.is_symlink()
    if shared:
        return False
    backend = backend_in(review.data_dir)
    if backend.type == "cloud":  # A block that names its workspace can select no other.
        return bool(((backend.config or {}).get("workspaces") or {}).get("name"))
    return not (review.stack.workspace != "default" or _has_workspaces(review) or review.stack.var_files)


def _has_workspaces(review: Review) -> bool:
    """Only local workspaces, and remote ones that were selected here, leave a trace."""
    return (review.directory / "terraform.tfstate.d").is_dir() or (review.data_dir / "environment").exists()
