"""Real plans, kept in tests/recordings, so that judging them needs no binary.

A test module replays its stories with `Recording(name, stories).replay(folder)`, and has one test named
`test_the_recording_is_fresh` that calls `check_fresh`. `make record` writes the recordings anew.
"""

import hashlib
import json
import re
import time
import zipfile
from pathlib import Path
from typing import NamedTuple

from tests.support.stories import staged
from tests.support.tools import RECORDING, ROOT
from tfguard.plan.archive import read_snapshot
from tfguard.plan.read import parse_plan
from tfguard.review import review
from tfguard.terraform.stack import stack_of_json

_STALE = "the recording does not match its stories; run `make record`"
_NOT_RECORDED = (".terraform", "terraform.tfstate", "saved.tfplan")


class Replay(NamedTuple):
    """A stack as it was when it was planned, with plan.json and saved.tfplan in it."""

    directory: Path

    def plan(self, saved=True):
        """Without `saved`, only the plan's JSON is at hand."""
        snapshot = read_snapshot(self.directory / "saved.tfplan") if saved else None
        return parse_plan((self.directory / "plan.json").read_bytes(), "plan", snapshot)

    def review(self, saved=True, directory=None):
        return review(self.plan(saved), stack_of_json(directory or self.directory))


class Recording:
    def __init__(self, name, stories):
        self._file = ROOT / "tests/recordings" / f"{name}.json"
        self._stories = stories
        inputs = [(name, story.before, story.edits, dict(story.files)) for name, story in stories.items()]
        self._digest = hashlib.sha256(repr(inputs).encode()).hexdigest()

    def replay(self, directory):
        recorded = self._read()
        for name, text in recorded["files"].items():
            (directory / name).parent.mkdir(parents=True, exist_ok=True)
            (directory / name).write_bytes(text.encode())
        # A file that is newer than the plan is no evidence, so the plan is as if made now.
        now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
        (directory / "plan.json").write_text(re.sub(r'"timestamp":"[^"]*"', f'"timestamp":"{now}"', recorded["plan"]))
        with zipfile.ZipFile(directory / "saved.tfplan", "w") as archive:
            for name, text in recorded["archive"].items():
                archive.writestr(name, text)
        return Replay(directory)

    def check_fresh(self, directory):
        """The real binary still plans the same actions, for the same causes."""
        live = self._plan(directory)
        if RECORDING:
            self._file.parent.mkdir(exist_ok=True)
            self._file.write_text(json.dumps(live, indent=0) + "\n")
        assert _outline(self._read()["plan"]) == _outline(live["plan"]), _STALE

    def _read(self):
        recorded = json.loads(self._file.read_text())
        assert recorded["digest"] == self._digest, _STALE
        return recorded

    def _plan(self, directory):
        plan = staged(directory, self._stories).plan_json()
        with zipfile.ZipFile(directory / "saved.tfplan") as archive:
            names = [name for name in archive.namelist() if name.startswith(("tfstate", "tfconfig/"))]
            entries = {name: archive.read(name).decode() for name in sorted(names)}
        paths = sorted(path.relative_to(directory) for path in directory.rglob("*") if path.is_file())
        kept = [path for path in paths if not str(path).startswith(_NOT_RECORDED)]
        files = {str(path): (directory / path).read_bytes().decode() for path in kept}
        return {"digest": self._digest, "files": files, "plan": plan, "archive": entries}


def _outline(plan_json):
    plan = parse_plan(plan_json.encode(), "plan")
    return [(change.address, change.actions, change.action_reason, change.forcing_paths) for change in plan.changes]
