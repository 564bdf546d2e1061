"""`tfguard report` on the files of many stacks."""

import json
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

from measuring import Job, in_turn

STACKS = 500
NAMES = ("web", "api", "jobs")


def joining_reports(tfguard: Path, root: Path) -> Iterator[str]:
    folder = root / "many-stacks"
    plans = [_save_stack(folder / f"stack-{number}") for number in range(STACKS)]
    variables = os.environ | {"TFGUARD_REPORT": "json:reports/"}
    subprocess.run([tfguard, "check", *plans], cwd=folder, env=variables, stdout=subprocess.DEVNULL, check=False)
    yield f"| `report` on {STACKS} stacks, each with {len(NAMES)} blocked replacements | tfguard |\n|---|---|"
    for name in ("text", "markdown", "json", "sarif"):
        (cost,) = in_turn([Job([tfguard, "report", "reports", "--format", name], folder, 1)], 3)
        yield f"| `{name}` | {cost} |"


def _save_stack(stack: Path) -> Path:
    change = {
        "actions": ["delete", "create"],
        "before": {"id": "old-cat", "prefix": "old"},
        "after": {"prefix": "new"},
        "after_unknown": {"id": True},
        "replace_paths": [["prefix"]],
    }
    changes = [{"address": f"random_pet.{name}", "change": change} for name in NAMES]
    stack.mkdir(parents=True)
    (stack / "main.tf").write_text("".join(f'resource "random_pet" "{name}" {{ prefix = "new" }}\n' for name in NAMES))
    plan = stack / "plan.json"
    plan.write_text(json.dumps({"format_version": "1.2", "planned_values": {}, "resource_changes": changes}))
    return plan
