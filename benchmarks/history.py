"""What reading the history adds to a blocked run, in a repository of 10,000 commits."""

import json
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from measuring import Job, in_turn, output

COMMITS = 10_000
BLOCKS_IN_A_FILE = 20


def history(tfguard: Path, root: Path) -> Iterator[str]:
    yield "| `check`, 10,000 commits | With history | Without | Added |\n|---|---|---|---|"
    for title, findings, edit in (
        ("1 finding, edited 50 commits ago", 1, COMMITS - 50),
        ("1 finding that no commit asked for", 1, 0),
        ("100 findings, edited 50 commits ago", 100, COMMITS - 50),
        ("100 findings that no commit asked for", 100, 0),
    ):
        stack = repository(root / f"history-{findings}-{edit}", findings, edit)
        bare = shutil.copytree(stack, root / f"no-history-{findings}-{edit}")
        ours, without = in_turn([Job([tfguard, "check", "plan.json"], folder, 1) for folder in (stack, bare)], 5)
        yield f"| {title} | {ours.seconds:.3g} s | {without.seconds:.3g} s | {ours.seconds - without.seconds:.2f} s |"


def repository(folder: Path, findings: int, edit: int) -> Path:
    """The stack's folder. One commit in ten touches it, and one in two hundred each of its configuration files."""
    folder.mkdir()
    output(["git", "init", "-q", "-b", "main"], folder)
    stream = "".join(_commit(number, findings, edit) for number in range(COMMITS))
    subprocess.run(["git", "fast-import", "--quiet"], cwd=folder, input=stream.encode(), check=True)
    output(["git", "checkout", "-q", "main"], folder)
    changes = [_replacement(number) for number in range(findings)]
    plan = {"format_version": "1.2", "planned_values": {}, "resource_changes": changes}
    (folder / "envs/prod/plan.json").write_text(json.dumps(plan))
    return folder / "envs/prod"


def _commit(number: int, findings: int, edit: int) -> str:
    files = {f"services/s{number % 40}/f{number % 7}.txt": f"{number}\n"}
    if number % 10 == 0:
        files["envs/prod/notes.md"] = f"{number}\n"
    if number % 200 == 0 or number == edit:
        name = "new" if number >= edit else "old"
        for first in range(0, findings, BLOCKS_IN_A_FILE):
            blocks = (_block(index, name) for index in range(first, first + BLOCKS_IN_A_FILE))
            files[f"envs/prod/pets{first}.tf"] = f"# Revision {number}\n{''.join(blocks)}"
    head = (
        f"commit refs/heads/main\ncommitter Example <team@example.com> {1_600_000_000 + number} +0000\ndata 6\nChange\n"
    )
    return head + "".join(f"M 100644 inline {path}\ndata {len(text)}\n{text}\n" for path, text in files.items())


def _block(number: int, name: str) -> str:
    return f'resource "random_pet" "p{number}" {{\n  prefix = "{name}{number}"\n}}\n'


def _replacement(number: int) -> dict[str, object]:
    values = {"before": {"prefix": f"old{number}"}, "after": {"prefix": f"new{number}"}}
    detail = {"actions": ["delete", "create"], "replace_paths": [["prefix"]], **values}
    return {"address": f"random_pet.p{number}", "change": detail}
