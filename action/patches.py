"""Verified patches for the blocked plans, and how they reach the pull request's author."""

import html
import os
import shlex
import subprocess
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from command import TFGUARD, given


def make_patches(report: Any, folder: Path) -> bool:
    """One file for each stack, since two stacks may patch the same module."""
    curable = {
        finding["plan"]
        for finding in report["findings"]
        if finding["blocked"] and any(remedy["patchable"] for remedy in finding["remedies"])
    }
    stacks = sorted({plan["folder"] for plan in report["plans"] if plan["name"] in curable})
    try:
        command = [*TFGUARD, "fix", "--", *shlex.split(given("PLAN_FLAGS"))]
    except ValueError as error:
        print(f"::warning title=tfguard::No patch can be made, since plan-flags cannot be read: {error}.", flush=True)
        return False
    environment = os.environ | ({"TF_WORKSPACE": name} if (name := given("WORKSPACE")) else {})
    for number, stack in enumerate(stacks, 1):
        result = subprocess.run(command, cwd=stack, env=environment, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE)
        if result.returncode not in (0, 1):
            print("::warning title=tfguard::No patch was made. The log names the cause.", flush=True)
        elif result.stdout:
            folder.mkdir(exist_ok=True)
            (folder / ("tfguard.patch" if len(stacks) == 1 else f"tfguard-{number}.patch")).write_bytes(result.stdout)
    return folder.exists()


def takes_artifacts() -> bool:
    """upload-artifact refuses GitHub Enterprise Server, and naming its retired v3 would fail every job elsewhere."""
    host = urlsplit(os.environ["GITHUB_SERVER_URL"]).hostname or ""
    return host == "github.com" or host.endswith(".ghe.com")


def add_to_summary(folder: Path) -> None:
    with open(os.environ["GITHUB_STEP_SUMMARY"], "a", encoding="utf-8") as summary:
        for patch in sorted(folder.iterdir()):
            text = html.escape(patch.read_bytes().decode(errors="replace"))
            summary.write(f"\n### {patch.name}\n\n<pre>\n{text}</pre>\n")
