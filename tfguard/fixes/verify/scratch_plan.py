"""Plans variants of the configuration in a scratch copy, on the state that the first plan refreshed."""

import json
import os
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from tfguard.errors import TfguardError
from tfguard.fixes.verify.baseline import PREVENTED, own_overrides, plan_with, reviewed, summaries
from tfguard.fixes.verify.mirror import Mirror
from tfguard.fixes.verify.no_backend import without_backend, without_encryption
from tfguard.fixes.verify.refreshed_state import encode, refreshed_state
from tfguard.hcl.modules import Configuration
from tfguard.overrides.overlay import Overrides, lifecycle_override, resources
from tfguard.plan.model import Change, Plan
from tfguard.plan.values import UNKNOWN, equal
from tfguard.review import Review
from tfguard.terraform.flags import parse_flags
from tfguard.terraform.planning import PlanRun, variable_set
from tfguard.terraform.stack import Stack

Progress = Callable[[str], None]

_LIFT = "zz_tfguard_lift_override.tf"
_STATE_FLAGS = ("state", "state-out", "backup")


class ScratchPlanner:
    """Makes or takes the user's own plan, and then plans copies that have no backend and refresh nothing."""

    def __init__(self, stack: Stack, folder: Path, progress: Progress) -> None:
        self.stack = stack
        self.plans = 0
        """How many were run in the copy."""
        self.overrides = own_overrides(stack)
        self._folder = folder
        self._progress = progress
        self._sources = Configuration(None, stack.directory.resolve(), stack.data_dir.resolve(), stack.program)
        self._lifted: dict[Path, bytes] = {}
        self._first: Plan | None = None
        self._state: bytes | None = None
        self._variable_flags: list[str] = []

    def baseline(self, given: Review | None = None) -> Review:
        """The user's own plan, which every copy is held against."""
        if given:
            _require_fresh(given, self._sources)
            self._start_from(given)
            if not given.plan.errored:
                return given
        else:
            self._progress("Planning")
            run = plan_with(self.overrides, self.stack, self._folder)
            if not run.errors or not all(error.summary.startswith(PREVENTED) for error in run.errors):
                return self._start_from(reviewed(self.stack, run))
            self._first = run.plan
        return self._past_prevent_destroy()

    def control(self) -> Plan:
        """The plan of an unpatched copy, which tells what is no patch's doing."""
        run = self.plan({}, "Planning an unpatched copy")
        if run.errors or not run.plan:
            raise TfguardError(
                f"no patch can be verified, as an unpatched copy fails to plan here: {summaries(run.errors)}. "
                "`tfguard fix --no-verify` gives the patch unchecked."
            )
        return run.plan

    def lift_prevent_destroy(self) -> None:
        guarded = {block: module for _, module, block in resources(self._sources) if block.lifecycle("prevent_destroy")}
        self._lifted = {}
        for block, module in guarded.items():
            text = lifecycle_override(block, "prevent_destroy = false")
            self._lifted[module.folder / _LIFT] = self._lifted.get(module.folder / _LIFT, b"") + text.encode()

    def plan(self, files: Mapping[Path, bytes], purpose: str, overrides: Overrides | None = None) -> PlanRun:
        """Of a copy in which these files have these contents. `overrides` stand in for those of the settings."""
        run = self._plan_copy(files, purpose, ["-refresh=false"], overrides or self.overrides)
        return replace(run, plan=_with_findings_of(self._first, run.plan)) if run.plan and self._first else run

    def _start_from(self, first: Review) -> Review:
        self._first, self._state = first.plan, None
        if not first.plan.snapshot:
            # A remote run takes variables from its workspace, and of plan JSON the flags may not have been repeated.
            written = first.tracer.variables_from_files()
            given = {
                name: value
                for name, value in first.plan.variables.items()
                if value is not None and not equal(value, written.get(name, UNKNOWN))
            }
            file = self._folder / "given.tfvars.json"
            file.write_bytes(encode(given))
            self._variable_flags = [f"-var-file={file}"]
        return first

    def _past_prevent_destroy(self) -> Review:
        """A plan that stops at prevent_destroy lacks all that lies downstream, and has not refreshed that either."""
        self.lift_prevent_destroy()
        run = self._plan_copy({}, "Planning a copy without prevent_destroy", [], self.overrides)
        if run.errors and run.plan and all(error.summary.startswith(PREVENTED) for error in run.errors):
            raise TfguardError("the plan fails on a prevent_destroy that tfguard cannot find in the sources")
        state = refreshed_state(self.stack, run.plan) if run.plan and not run.errors else None
        if run.plan and self._first:
            run = replace(run, plan=_with_findings_of(self._first, run.plan))
        complete = reviewed(self.stack, run)
        self._first, self._state = complete.plan, state
        return complete

    def _plan_copy(self, files: Mapping[Path, bytes], purpose: str, flags: list[str], overrides: Overrides) -> PlanRun:
        self._progress(purpose)
        self.plans += 1
        # One file may be linked into several modules, and Terraform reads a linked folder by its real path.
        by_target = {path.resolve(): data for path, data in (self._lifted | dict(files)).items()}
        aliases = {path: by_target[target] for path, target in self._links.items() if target in by_target}
        patched = {**self._lifted, **by_target, **aliases, **files}
        self._mirror.patch({**patched, **self._manifest(patched), **dict(self._on_local_state(patched))})

        data_dir = self._mirror.path(self._sources.data_dir)
        flags = [*self._flags(), *self._variable_flags, *flags]
        copy = replace(self.stack, directory=self._in_copy(self.stack.directory), flags=tuple(flags), data_dir=data_dir)
        encryption = os.environ.get("TF_ENCRYPTION")
        with (
            variable_set("TF_DATA_DIR", str(data_dir)),
            variable_set("TF_ENCRYPTION", encryption and without_encryption(encryption)),
        ):
            return plan_with(overrides, copy, self._folder)

    def _on_local_state(self, patched: Mapping[Path, bytes]) -> Iterator[tuple[Path, bytes | None]]:
        root = self._sources.module(())
        assert root
        for file in root.files:
            data = patched.get(file.path, file.data)
            if (local := without_backend(file.path, data)) != data:
                yield file.path, local
        yield self._sources.data_dir / "terraform.tfstate", None

        if self._state is None:
            self._state = refreshed_state(self.stack, self._first)
        folder = self._sources.directory
        if self.stack.workspace not in (None, "default"):
            folder = folder / "terraform.tfstate.d" / str(self.stack.workspace)
        yield folder / "terraform.tfstate", self._state

    def _manifest(self, patched: Mapping[Path, bytes]) -> dict[Path, bytes]:
        """Under an absolute TF_DATA_DIR, the list of downloaded modules would lead back out of the copy."""
        data_dir = self._sources.data_dir
        if not any(path.is_relative_to(data_dir) for path in patched):
            return {}
        manifest, folders = data_dir / "modules" / "modules.json", (self.stack.data_dir, self._mirror.path(data_dir))
        old, new = (json.dumps(f"{folder}/", ensure_ascii=False)[:-1].encode() for folder in folders)
        return {manifest: manifest.read_bytes().replace(old, new)}

    def _flags(self) -> Iterator[str]:
        for flag in parse_flags(self.stack.flags).items:
            if flag.name == "var-file" and flag.value and Path(flag.value).is_absolute():
                yield f"-var-file={self._in_copy(Path(flag.value))}"
            elif flag.name not in _STATE_FLAGS:
                yield from flag.words

    def _in_copy(self, path: Path) -> Path:
        return self._mirror.path(path.resolve() if path.is_dir() else path.parent.resolve() / path.name)

    @cached_property
    def _links(self) -> dict[Path, Path]:
        return {file.path: file.path.resolve() for _, module in self._sources.walk() for file in module.files}

    @cached_property
    def _mirror(self) -> Mirror:
        downloads = self._sources.data_dir
        folders = (module.folder for _, module in self._sources.walk() if not module.folder.is_relative_to(downloads))
        return Mirror(self._folder / "copy", dict.fromkeys(folders))


def _with_findings_of(first: Plan, copy: Plan) -> Plan:
    """A copy starts from the first plan's result. Only that plan knows what drifted, was imported or changed type."""

    def restored(change: Change) -> Change:
        known = first.current.get(change.previous_address or change.address)
        if known is None or change.before is None:
            return change
        detail = replace(change.change, importing=known.change.importing) if known.importing else change.change
        former = known.previous_address or change.previous_address
        return replace(change, change=detail, previous_address=former)

    drift = list((copy.drift | first.drift).values())
    document = replace(copy.document, resource_changes=list(map(restored, copy.changes)), resource_drift=drift)
    plan = Plan(document, first.snapshot)
    plan.errored = copy.errored
    return plan


def _require_fresh(review: Review, today: Configuration) -> None:
    if not review.plan.snapshot:
        return
    planned = {file.path.resolve() for _, module in review.configuration.walk() for file in module.files}
    for file in (file for _, module in today.walk() for file in module.files):
        if file.home and file.path.resolve() not in planned:
            raise TfguardError(f"{file.path.name} was added since the plan was saved. Plan again.")
    for _, module in review.configuration.walk():
        for file in module.files:
            if file.home and (not file.path.is_file() or file.path.read_bytes() != file.data):
                raise TfguardError(f"{file.path.name} changed since the plan was saved. Plan again.")
