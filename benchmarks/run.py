"""`make bench`: prints the tables of docs/speed.md. It times an installed wheel, with its bytecode compiled.

python run.py [TABLE...]
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from history import history
from inputs import AWS, SIZES, pet
from many_stacks import joining_reports
from measuring import Job, in_turn, output
from shapes import PER_INSTANCE
from slow_cloud import fixing_in_a_slow_cloud

HERE = Path(__file__).resolve().parent
DENY_REPLACEMENTS = """package main

deny contains change.address if {
	some change in input.resource_changes
	"delete" in change.change.actions
	"create" in change.change.actions
}
"""
SETTINGS = 'equivalent "random_pet" {\n  attribute = "prefix"\n  ignoring  = ["case"]\n}\n'
FORMATS = ("text", "json", "json-patch", "markdown", "sarif", "github", "gitlab", "azure-devops")


def main() -> None:
    in_order = (
        against_conftest,
        against_terraform,
        fixing,
        fixing_in_a_slow_cloud,
        growth,
        formats,
        joining_reports,
        history,
    )
    tables = {table.__name__: table for table in in_order}
    chosen = sys.argv[1:] or list(tables)
    if not set(chosen) <= tables.keys():
        raise SystemExit(f"The tables are: {', '.join(tables)}.")
    for name in [
        name for name in os.environ if name == "CI" or name.startswith(("TFGUARD_", "TF_CLI_ARGS", "GITHUB_"))
    ]:
        del os.environ[name]
    with tempfile.TemporaryDirectory() as scratch, moto(Path(scratch)):
        root = Path(scratch)
        tfguard = install(root)
        for name in chosen:
            for line in tables[name](tfguard, root):
                print(line, flush=True)
            print()


@cache
def write_inputs(root: Path, which: str) -> None:
    output([sys.executable, HERE / "inputs.py", root, which], root)


def install(root: Path) -> Path:
    unwanted = shutil.ignore_patterns(".*", "build", "*.egg-info", "__pycache__")
    shutil.copytree(HERE.parent, root / "checkout", ignore=unwanted)
    output([sys.executable, "-m", "venv", "venv"], root)
    output([root / "venv/bin/pip", "install", "--compile", "./checkout"], root)
    return root / "venv/bin/tfguard"


@contextmanager
def moto(root: Path) -> Iterator[None]:
    log, command = root / "moto.log", ["moto_server", "-H", "127.0.0.1", "-p", "0"]
    with log.open("wb") as stream, subprocess.Popen(command, stdout=stream, stderr=stream) as server:
        try:
            while not (address := re.search(r"http://127\.0\.0\.1:\d+(?=\s)", log.read_text())):
                if server.poll() is not None:
                    raise SystemExit(log.read_text())
                time.sleep(0.1)
            os.environ["AWS_ENDPOINT_URL"] = address[0]
            yield
        finally:
            server.terminate()


def header(*titles: str) -> str:
    return f"| {' | '.join(titles)} |\n|{'---|' * len(titles)}"


def applied(folder: Path, source: str) -> Path:
    folder.mkdir()
    (folder / "main.tf").write_text(source)
    output(["terraform", "init"], folder)
    output(["terraform", "apply", "-auto-approve"], folder)
    return folder


def against_conftest(tfguard: Path, root: Path) -> Iterator[str]:
    write_inputs(root, "fleets")
    (root / "deny.rego").write_text(DENY_REPLACEMENTS)
    yield header("`check`", "tfguard", "conftest", "Times faster", "Share of its memory")
    for name, title in (
        ("resources-5000", "5,000 machines"),
        ("resources-1000", "1,000 machines"),
        ("small", "2 machines"),
    ):
        peer = Job(["conftest", "test", "--policy", root / "deny.rego", "plan.json"], root / name, 1)
        ours, theirs = in_turn([Job([tfguard, "check", "plan.json"], root / name, 1), peer], 5)
        size = (root / name / "plan.json").stat().st_size / 1e6
        ratios = f"{theirs.seconds / ours.seconds:.1f} | {ours.megabytes / theirs.megabytes:.2f}"
        yield f"| {title}, {size:.2g} MB | {ours} | {theirs} | {ratios} |"


def against_terraform(tfguard: Path, root: Path) -> Iterator[str]:
    aws = applied(root / "aws", AWS + 'resource "aws_cloudwatch_log_group" "a" {\n  name = "a"\n}\n')
    with_settings = shutil.copytree(aws, root / "settings", symlinks=True)
    (with_settings / ".tfguard.hcl").write_text(SETTINGS)
    tiny = applied(root / "tiny", pet("a", '"a"'))
    works = (
        ("`plan` that destroys nothing, aws", aws, ["plan"], 9),
        ("the same, with a settings file", with_settings, ["plan"], 9),
        ("`apply` that destroys nothing, aws", aws, ["apply", "-auto-approve"], 5),
        ("`plan` with a replacement, aws", aws, ["plan", "-replace=aws_cloudwatch_log_group.a"], 5),
        ("`plan` that destroys nothing, random", tiny, ["plan"], 21),
        ("`version`", tiny, ["version"], 51),
    )
    yield header("Wrapper", "tfguard", "Terraform", "Ratio")
    for title, folder, words, rounds in works:
        ours, theirs = in_turn([Job([tfguard, *words], folder), Job(["terraform", *words], folder)], rounds)
        yield f"| {title} | {ours.seconds:.3g} s | {theirs.seconds:.3g} s | {ours.seconds / theirs.seconds:.2f} |"


def fixing(tfguard: Path, root: Path) -> Iterator[str]:
    yield header("On the random provider", "tfguard", "One `terraform plan`", "Ratio", "Plans beside the first")
    for command, count in (("fix", 1), ("fix", 200), ("audit", 200)):
        extra = "\n  lifecycle { ignore_changes = [prefix] }" * (command == "audit")
        source = "".join(pet(f"p{number}", f'"Core{number}"{extra}') for number in range(count))
        folder = applied(root / f"{command}-{count}", source)
        (folder / "main.tf").write_text(source.replace("Core", "core"))
        (folder / ".tfguard.hcl").write_text(SETTINGS)
        steps = subprocess.run([tfguard, command], cwd=folder, capture_output=True, text=True).stderr
        ours, theirs = in_turn([Job([tfguard, command], folder), Job(["terraform", "plan"], folder)], 5)
        figures = f"{ours.seconds:.3g} s | {theirs.seconds:.3g} s | {ours.seconds / theirs.seconds:.1f}"
        title = f"`{command}`, {count} {'entries' if command == 'audit' else 'finding' + 's' * (count > 1)}"
        yield f"| {title} | {figures} | {steps.count('…') - 1} |"


def growth(tfguard: Path, root: Path) -> Iterator[str]:
    write_inputs(root, "fleets")
    write_inputs(root, "growing")
    yield header("`check`, ten times the", *(f"{size:,}" for size in SIZES), "Times the time", "Times the memory")
    kinds = ("resources", "findings", "modules", "cascade depth", "move candidates", *PER_INSTANCE)
    for kind in (*kinds, "instances that splat all others", "calls of a registry-style module"):
        few, many = in_turn([Job([tfguard, "check", "plan.json"], root / f"{kind}-{size}", 1) for size in SIZES], 3)
        yield f"| {kind} | {few} | {many} | {many.seconds / few.seconds:.1f} | {many.megabytes / few.megabytes:.1f} |"


def formats(tfguard: Path, root: Path) -> Iterator[str]:
    write_inputs(root, "fleets")
    yield header("`check --format`, 5,000 machines", "tfguard", "Against `text`")
    jobs = [Job([tfguard, "check", "plan.json", "--format", name], root / "resources-5000", 1) for name in FORMATS]
    costs = in_turn(jobs, 3)
    for name, cost in zip(FORMATS, costs, strict=True):
        yield f"| `{name}` | {cost} | {cost.seconds / costs[0].seconds:.2f} |"


if __name__ == "__main__":
    main()
