"""A real repository with a stack in it, and a plan of that stack that replaces something."""

import json
import subprocess

from msgspec.structs import replace

from tests.gate.plans import plan_text, replacement
from tfguard.plan.read import parse_plan
from tfguard.review import review
from tfguard.terraform.stack import stack_of_json


def box(*lines, name="a", type="acme_box"):
    return f'resource "{type}" "{name}" {{\n' + "".join(f"  {line}\n" for line in lines) + "}\n"


def replaced(stored, planned, address="acme_box.a", path="name", **fields):
    return replacement(address, {"id": "box-1", path: stored}, {path: planned}, [[path]], **fields)


def unchanged(address, values):
    return replacement(address, values, values, None, ["no-op"])


def state_with(address, values):
    resource = {"address": address, "mode": "data", "values": values}
    return {"values": {"root_module": {"resources": [resource]}}}


class Repository:
    def __init__(self, root):
        self.root = root
        root.mkdir(exist_ok=True)

    def git(self, *words):
        settings = ["-c", "user.name=Example", "-c", "user.email=team@example.com", "-c", "commit.gpgsign=false"]
        done = subprocess.run(["git", *settings, *words], cwd=self.root, check=True, capture_output=True, text=True)
        return done.stdout.strip()

    def write(self, files):
        """None deletes a file."""
        for name, text in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if text is None:
                path.unlink()
            else:
                path.write_bytes(text.encode())

    def commit(self, files, subject="Change something"):
        if not (self.root / ".git").exists():
            self.git("init", "-q", "-b", "main")
        self.write(files)
        self.git("add", "-A")
        self.git("commit", "-qm", subject)
        return self.git("rev-parse", "HEAD")[:7]

    def download(self, key, text):
        manifest = {"Modules": [{"Key": key, "Dir": f".terraform/modules/{key}"}]}
        files = {f".terraform/modules/{key}/main.tf": text, ".terraform/modules/modules.json": json.dumps(manifest)}
        self.write(files | {".gitignore": ".terraform/\n"})

    def review(self, *changes, folder=".", variables=None, workspace="default", snapshot=None, var_files=(), **fields):
        given = {name: {"value": value} for name, value in (variables or {}).items()}
        plan = parse_plan(plan_text(*changes, variables=given, **fields).encode(), "plan", snapshot)
        stack = stack_of_json(self.root / folder, workspace)
        return review(plan, replace(stack, var_files=tuple(self.root / name for name in var_files)))

    def cause(self, *changes, **options):
        [cause] = self.review(*changes, **options).assessments[0].causes
        return cause

    def blame(self, cause):
        """The verdict, the commit, and the place."""
        asked = cause.asked
        assert asked, cause
        return cause.verdict, asked.commit, f"{asked.file.relative_to(self.root)}:{asked.line}"
