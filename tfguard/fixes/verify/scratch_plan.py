"""Plans variants of the configuration in a scratch copy, beside a baseline that is comparable with them."""

import json
import os
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path

from tfguard.errors import TfguardError
from tfguard.fixes.verify.baseline import PREVENTED, reviewed, summaries
from tfguard.fixes.verify.mirror import Mirror
from tfguard.hcl.modules import Configuration
from tfguard.overrides.overlay import lifecycle_override, resources
from tfguard.plan.model import Plan
from tfguard.review import Review
from tfguard.terraform.planning import PlanRun, quiet_plan
from tfguard.terraform.stack import Stack

Progress = Callable[[str], None]

_LIFT = "zz_tfguard_lift_override.tf"


class ScratchPlanner:
    def __init__(self, stack: Stack, folder: Path, progress: Progress) -> None:
        self.stack = stack
        self.plans = 0
        """How many were run in the copy."""
        self._folder = folder
        self._progress = progress
        self._lifted: dict[Path, bytes] = {}
        self._sources = Configuration(None, stack.directory.resolve(), stack.data_dir.resolve(), stack.program)

    def baseline(self, given: Review | None = None) -> Review:
        if given:
            _require_fresh(given)
            if not given.plan.errored:
                return given
        else:
            self._progress("Planning")
            run = quiet_plan(self.stack, self._folder)
            if not run.errors or not all(error.summary.startswith(PREVENTED) for error in run.errors):
                return reviewed(self.stack, run)
        # A plan that stops at prevent_destroy lacks everything downstream, so the copy is planned without that guard.
        self.lift_prevent_destroy()
        complete = reviewed(self.stack, self.plan({}, "Planning a copy without prevent_destroy"))
        if complete.plan.errored:
            raise TfguardError("the plan fails on a prevent_destroy that tfguard cannot find in the sources")
        return complete

    def control(self) -> Plan:
        """The plan of an unpatched copy, which tells what is no patch's doing."""
        run = self.plan({}, "Planning an unpatched copy")
        if run.errors or not run.plan:
            raise TfguardError(f"no patch can be verified, as an unpatched copy fails to plan: {summaries(run.errors)}")
        return run.plan

    def lift_prevent_destroy(self) -> None:
        guarded = {block: module for _, module, block in resources(self._sources) if block.lifecycle("prevent_destroy")}
        self._lifted = {}
        for block, module in guarded.items():
            text = lifecycle_override(block, "prevent_destroy = false")
            self._lifted[module.folder / _LIFT] = self._lifted.get(module.folder / _LIFT, b"") + text.encode()

    def plan(self, files: Mapping[Path, bytes], purpose: str) -> PlanRun:
        self._progress(purpose)
        self.plans += 1
        # One file may be linked into several modules.
        by_target = {path.resolve(): data for path, data in files.items()}
        aliases = {path: by_target[target] for path, target in self._links.items() if target in by_target}
        files = {**self._lifted, **aliases, **files}
        data_dir, copied = self._sources.data_dir, None
        if os.path.isabs(os.environ.get("TF_DATA_DIR", "")) and any(path.is_relative_to(data_dir) for path in files):
            # The list of downloaded modules then holds absolute paths, which would lead back out of the copy.
            manifest, copied = data_dir / "modules" / "modules.json", self._mirror.path(data_dir)
            old, new = (json.dumps(f"{folder}/", ensure_ascii=False)[:-1] for folder in (self.stack.data_dir, copied))
            files[manifest] = manifest.read_bytes().replace(old.encode(), new.encode())
        self._mirror.patch(files)
        return quiet_plan(self.stack, self._folder, mirror=self._in_copy, data_dir=copied)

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


def _require_fresh(review: Review) -> None:
    for _, module in review.configuration.walk() if review.plan.snapshot else ():
        for file in module.files:
            if file.home and (not file.path.is_file() or file.path.read_bytes() != file.data):
                raise TfguardError(f"{file.path.name} changed since the plan was saved. Plan again.")
