"""The GitHub action's one step: check the plans, try a patch, and keep the pull request's comment current."""

import glob
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from command import TFGUARD, enabled, given
from comment import keep_comment
from history import fetch_base, fetch_history
from patches import add_to_summary, make_patches, takes_artifacts

NOT_JUDGED = "## tfguard: blocked\n\nThe plan could not be judged. The job's log names the cause.\n"
WITH_FLAGS = "\nThese commands plan again, so give them the workflow's `plan-flags` after `--`.\n"
"""The flags themselves may hold a secret."""
FILES = {"json": "report.json", "markdown": "report.md", "sarif": "report.sarif"}


def main() -> int:
    # The token is for the comment alone: providers and data sources that `fix` starts must not see it.
    token = os.environ.pop("INPUT_GITHUB_TOKEN", "")
    if bool(given("PLAN")) == bool(given("REPORTS")):
        print("::error title=tfguard::Give either the input plan or the input reports.")
        return 2
    folder = Path(tempfile.mkdtemp(prefix="tfguard-", dir=os.environ["RUNNER_TEMP"]))
    status = check(folder) if given("PLAN") else combine(folder)
    set_output("blocked", "true" if status else "false")
    judged = status in (0, 1) and (folder / "report.json").exists()
    body, news = NOT_JUDGED, True
    if judged:
        set_output("reports", str(folder))
        report = json.loads((folder / "report.json").read_bytes())
        body, news = (folder / "report.md").read_text(encoding="utf-8"), is_news(report)
        if report["blocked"] and given("PLAN_FLAGS"):
            body += WITH_FLAGS
        if given("PLAN") and enabled("PATCH") and make_patches(report, folder / "patches"):
            body += offer_patches(folder / "patches")
    if enabled("COMMENT"):
        keep_comment(token, given("NAME"), body, create=news)
    if not judged:
        return 2
    return status if enabled("FAIL_ON_BLOCK") else 0


def check(folder: Path) -> int:
    if enabled("FETCH_HISTORY"):
        fetch_history()
    fetch_base(given("BASE"))
    options = [f"--{name}={value}" for name in ("workspace", "base") if (value := given(name.upper()))]
    return run_tfguard(["check", *options, "--", *paths("PLAN")], folder)


def combine(folder: Path) -> int:
    return run_tfguard(["report", "--", *paths("REPORTS")], folder)


def run_tfguard(arguments: list[str], folder: Path) -> int:
    files = ",".join(f"{format}:{folder / name}" for format, name in FILES.items())
    environment = os.environ | {"TFGUARD_REPORT": files}
    return subprocess.run([*TFGUARD, *arguments], env=environment, stdin=subprocess.DEVNULL).returncode


def paths(name: str) -> list[str]:
    """A pattern that matches nothing is passed on as it is, and refused by name."""
    patterns = filter(None, map(str.strip, given(name).splitlines()))
    return [path for pattern in patterns for path in sorted(glob.glob(pattern, recursive=True)) or [pattern]]


def is_news(report: Any) -> bool:
    """Whether a reviewer should hear of it: a block, an exception, a destroy that loses something, or a notice."""
    findings = report["findings"]
    return bool(
        report["blocked"]
        or any(plan["loosened"] or plan["notices"] for plan in report["plans"])
        or any(finding["decision"]["basis"] == "allowed" for finding in findings)
        or any(finding["action"] == "destroy" and finding["loss"] != "nothing" for finding in findings)
    )


def offer_patches(folder: Path) -> str:
    set_output("patches", str(folder))
    if takes_artifacts():
        set_output("upload", "true")
        where = "among this run's artifacts"
    else:
        add_to_summary(folder)
        where = "in this run's summary"
    return f"\nA verified patch is {where}. Run `git apply` on it in the repository's root.\n"


def set_output(name: str, value: str) -> None:
    with open(os.environ["GITHUB_OUTPUT"], "a", encoding="utf-8") as file:
        file.write(f"{name}={value}\n")


if __name__ == "__main__":
    sys.exit(main())
