"""Report folders, and `tfguard report`."""

import io
import json
import subprocess
import zipfile

import jsonschema
import pytest
from msgspec.structs import replace

from tests.gate.plans import plan_of, plan_text, replacement
from tests.gate.snapshots import snapshot_of
from tests.support.tools import ROOT
from tfguard.cli.app import main
from tfguard.report import folder
from tfguard.report.publish import begin, publish, publish_empty
from tfguard.review import review
from tfguard.terraform.stack import stack_of_json

SHARED = replacement("module.app.acme_box.a")


@pytest.fixture
def repository(tmp_path, monkeypatch):
    (tmp_path / "app").mkdir()
    (tmp_path / "app/main.tf").write_text('resource "acme_box" "a" {\n  name = "new"\n}\n')
    for name in ("dev", "prod"):
        (tmp_path / name).mkdir()
        source = 'module "app" {\n  source = "../app"\n}\nresource "acme_box" "a" {\n  name = "new"\n}\n'
        (tmp_path / name / "main.tf").write_text(source)
    git = ["git", "-c", "user.name=A", "-c", "user.email=a@example.com"]
    subprocess.run([*git, "init", "-q"], cwd=tmp_path, check=True)
    subprocess.run([*git, "commit", "-qm", "Start", "--allow-empty"], cwd=tmp_path, check=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TFGUARD_REPORT", f"json:{tmp_path}/reports/")
    return tmp_path


def run(directory, *changes, mode="warn", workspace="default", judged=True, flags=(), lineage=""):
    """What the wrapper does in one process."""
    folder._process_name.cache_clear()
    begin(directory, command="apply", mode=mode, flags=flags)
    stack = replace(stack_of_json(directory, workspace), flags=flags)
    if changes:
        blocking = None if mode == "warn" else "apply"
        plan = plan_of(*changes)
        plan.snapshot = snapshot_of(lineage, 1) if lineage else None
        judged = review(plan, stack)
        publish(judged, stream=io.StringIO(), color=False, blocking=blocking, command="apply", mode=mode)
    elif judged:
        with zipfile.ZipFile(directory / "tfplan", "w") as file:
            file.writestr("tfstate", json.dumps({"lineage": lineage}))
        publish_empty(stack, command="apply", mode=mode, plan_file=directory / "tfplan")


def report(capsys, *arguments):
    status = main(["report", *(arguments or ["reports"])])
    printed = capsys.readouterr()
    return status, printed.out + printed.err


def test_each_run_leaves_one_file_with_its_time_commit_mode_and_outcome(repository):
    run(repository / "dev", SHARED)
    run(repository / "dev", SHARED, mode="enforce")
    run(repository / "prod")
    documents = [json.loads(file.read_text()) for file in (repository / "reports").iterdir()]
    plans = sorted((document["plans"][0] for document in documents), key=lambda plan: plan["run"]["time"])
    assert [(plan["stack"]["path"], plan["run"]["mode"], plan["run"]["outcome"]) for plan in plans] == [
        ("dev", "warn", "warned"),
        ("dev", "enforce", "blocked"),
        ("prod", "warn", "passed"),
    ]
    head = subprocess.run(["git", "rev-parse", "HEAD"], capture_output=True, text=True, check=True).stdout.strip()
    assert {plan["run"]["commit"] for plan in plans} == {head}
    jsonschema.validate(documents[0], json.loads((ROOT / "docs/report.schema.json").read_text()))


@pytest.mark.parametrize("format", ["text", "markdown", "github", "sarif"])
def test_a_cause_in_a_shared_module_is_stated_once(repository, capsys, format):
    for name in ("dev", "prod"):
        run(repository / name, SHARED, mode="enforce")
    status, said = report(capsys, "reports", "--format", format)
    assert (status, said.count("would be replaced")) == (1, 1)
    assert "dev, prod" in said.replace("`", "")


def test_like_blocks_in_two_stacks_are_two_causes(repository, capsys):
    for name in ("dev", "prod"):
        run(repository / name, replacement(), mode="enforce")
    assert report(capsys)[1].count("would be replaced") == 2


def test_the_latest_run_counts_and_the_earlier_ones_are_summed_up(repository, capsys):
    for changes in ([SHARED], [SHARED], []):
        run(repository / "dev", *changes)
    status, said = report(capsys)
    assert status == 0
    assert "2 would have been blocked, 1 passed." in said
    assert "2 runs, module.app.acme_box.a in dev" in said


def test_the_standing_allow_that_is_suggested_quietens_the_next_run(repository, capsys):
    for name in ("one", "two"):
        run(repository / "dev", replacement(after={"name": name}))
    block = report(capsys)[1].partition("To let it pass from now on, add to dev/.tfguard.hcl:")[2]
    (repository / "dev/.tfguard.hcl").write_text(block.replace("TODO: say why this is wanted", "renamed each release"))
    run(repository / "dev", replacement(after={"name": "three"}))
    assert report(capsys)[0] == 0


def test_no_standing_allow_is_suggested_for_a_loss_of_data(repository, capsys):
    run(repository / "dev", replacement("aws_dynamodb_table.orders"))
    said = report(capsys)[1]
    assert ("1 would have been blocked" in said, "from now on" in said) == (True, False)


def test_a_workspace_that_passes_does_not_hide_one_that_is_blocked(repository, capsys):
    run(repository / "dev", SHARED, workspace="blue")
    run(repository / "dev", workspace="green")
    status, said = report(capsys)
    assert (status, "dev (workspace blue)" in said) == (1, True)


def init(directory, **config):
    (directory / ".terraform").mkdir(exist_ok=True)
    (directory / ".terraform/terraform.tfstate").write_text(json.dumps({"backend": {"type": "s3", "config": config}}))


@pytest.mark.parametrize("judged", [True, False])
def test_a_backend_that_passes_hides_no_other_and_a_new_credential_is_no_new_stack(repository, capsys, judged):
    init(repository / "dev", key="blue", secret_key="made-up-1")
    run(repository / "dev", *([SHARED] if judged else []), judged=judged)
    init(repository / "dev", key="green", secret_key="made-up-1")
    run(repository / "dev")
    assert report(capsys)[0] == (1 if judged else 2)
    init(repository / "dev", key="blue", secret_key="made-up-2")
    run(repository / "dev")
    status, said = report(capsys)
    assert (status, "3 runs of 2 stacks" in said) == (0, True)
    assert not any("made-up" in file.read_text() for file in (repository / "reports").iterdir())


@pytest.mark.parametrize(
    ("blue", "green"),
    [
        ({"lineage": "aaaa"}, {"lineage": "bbbb"}),
        ({"lineage": "aaaa"}, {"lineage": ""}),
        ({"flags": ("-state=blue",)}, {"flags": ("-state=green",)}),
    ],
)
def test_a_state_that_passes_hides_no_other(repository, capsys, blue, green):
    run(repository / "dev", SHARED, **blue)
    run(repository / "dev", **green)
    assert report(capsys)[0] == 1
    run(repository / "dev", **blue)
    assert report(capsys)[0] == 0


def test_a_stack_s_first_run_and_other_variables_on_one_state_are_one_stack(repository, capsys):
    run(repository / "dev")
    run(repository / "dev", SHARED, lineage="aaaa", flags=("-var=release=2",))
    run(repository / "dev", lineage="aaaa", flags=("-var=release=1",))
    status, said = report(capsys)
    assert (status, "3 runs of 1 stack" in said) == (0, True)


def test_a_module_that_stacks_call_by_other_names_is_one_cause(repository, capsys):
    (repository / "prod/main.tf").write_text('module "web" {\n  source = "../app"\n}\n')
    run(repository / "dev", SHARED, mode="enforce")
    run(repository / "prod", replacement("module.web.acme_box.a"), mode="enforce")
    said = report(capsys)[1]
    assert (said.count("would be replaced"), "it is module.web.acme_box.a in prod" in said) == (1, True)


def test_edits_that_were_applied_once_take_one_line_and_get_no_allow(repository, capsys):
    for name in ("dev", "prod"):
        run(repository / name, SHARED)
    said = report(capsys)[1]
    assert ("2 runs, module.app.acme_box.a in dev, prod" in said, "allow " in said) == (True, False)
    assert "Would have been blocked: 2 replacements" in said


def test_a_run_that_was_not_judged_never_passes(repository, capsys):
    run(repository / "dev")
    run(repository / "dev", judged=False)
    status, said = report(capsys)
    assert (status, "could not be judged" in said) == (2, True)
    run(repository / "dev")
    assert report(capsys)[0] == 0


def test_the_plain_reports_of_a_matrix_are_joined(repository, capsys, monkeypatch):
    for job, (name, changes) in enumerate([("dev", [SHARED]), ("dev", []), ("prod", [])]):
        monkeypatch.chdir(repository / name)
        monkeypatch.setenv("TFGUARD_REPORT", f"json:../jobs/{job}/report.json")
        (repository / name / "plan.json").write_text(plan_text(*changes))
        main(["check", "plan.json"])
    capsys.readouterr()
    monkeypatch.chdir(repository)
    monkeypatch.setenv("TFGUARD_REPORT", "json:all.json")
    assert report(capsys, "jobs")[0] == 1
    plans = json.loads((repository / "all.json").read_text())["plans"]
    assert [(plan["folder"], plan["blocked"]) for plan in plans] == [("dev", True), ("dev", False), ("prod", False)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_report_reads_the_same_however_it_was_saved(repository, capsys, encoding):
    run(repository / "dev", SHARED)
    before = report(capsys)
    (file,) = (repository / "reports").iterdir()
    file.write_bytes(file.read_text().replace("\n", "\r\n").encode(encoding))
    assert report(capsys) == before


@pytest.mark.parametrize(
    ("path", "words"),
    [("nowhere", "cannot be read"), ("app", "holds no report"), ("plan.json", "not one of tfguard's")],
)
def test_what_is_no_report_is_named(repository, capsys, path, words):
    (repository / "plan.json").write_text(plan_text())
    status, said = report(capsys, path)
    assert (status, f"{path} " in said, words in said) == (2, True, True)
