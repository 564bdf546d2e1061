import json
import re
import sys

import jsonpatch
import pytest

from tests.gate.plans import plan_text, replacement, save_stack
from tests.support.project import Project
from tests.support.tools import require
from tfguard.report.formats.by_name import FORMATS
from tfguard.settings.model import PLACEHOLDER

PROTECT = 'protect "acme_box.a" { reason = "data" }'
ALLOW = 'allow "acme_box.a" { reason = "fine" }'
IGNORE_CASE = 'equivalent "acme_box" {\nattribute = "name"\nignoring = ["case"]\n}'


@pytest.mark.parametrize("format", FORMATS)
def test_the_exit_status_is_the_same_in_every_format(tfguard, tmp_path, format):
    for changes, status in (([replacement()], 1), ([], 0)):
        save_stack(tmp_path, *changes)
        assert tfguard("check", "plan.json", "--format", format).status == status
    assert tfguard("check", "main.tf", "--format", format).status == 2


@pytest.mark.parametrize("format", FORMATS)
def test_no_format_shows_a_secret(tfguard, tmp_path, format):
    change = replacement(before={"name": "Hunter-Two"}, after={"name": "hunter-two"}, sensitive=["name"])
    save_stack(tmp_path, change, settings=IGNORE_CASE)
    result = tfguard("check", "plan.json", "--format", format)
    assert "acme_box.a" in result.out + result.err
    assert "hunter" not in (result.out + result.err).lower()


def test_the_json_patch_applies_to_the_plan(tfguard, tmp_path):
    save_stack(tmp_path, replacement("acme_box.b"), replacement(after={"name": "OLD"}), settings=IGNORE_CASE)
    patch = json.loads(tfguard("check", "plan.json", "--format", "json-patch").out)
    patched = jsonpatch.apply_patch(json.loads((tmp_path / "plan.json").read_text()), patch)
    assert [item["change"]["after"]["name"] for item in patched["resource_changes"]] == ["new", "old"]


def test_standard_input(tfguard, monkeypatch, tmp_path):
    (tmp_path / "piped").write_text(plan_text(replacement()))
    with (tmp_path / "piped").open() as stream:
        monkeypatch.setattr(sys, "stdin", stream)
        assert "✗ acme_box.a" in tfguard("check", "-").out


def test_many_plans_keep_their_own_sources_and_settings(tfguard, tmp_path):
    save_stack(tmp_path / "a", replacement(), settings=PROTECT)
    save_stack(tmp_path / "b", replacement(), settings=ALLOW)

    def judged(*arguments):
        findings = json.loads(tfguard("check", *arguments, "--format", "json").out)["findings"]
        return [(item["location"]["file"], item["location"]["line"], item["decision"]["basis"]) for item in findings]

    expected = [("a/main.tf", 3, "protected"), ("b/main.tf", 3, "allowed")]
    assert judged("a/plan.json", "b/plan.json") == expected
    assert judged("a/plan.json", "b/plan.json", "--dir", "b", "--dir", "a") == expected[::-1]
    assert judged("a/plan.json") == expected[:1]


def test_the_workspace_is_known_only_when_given(tfguard, tmp_path):
    save_stack(tmp_path, replacement(), settings='allow "acme_box.a" {\nreason = "r"\nworkspaces = ["dev"]\n}')
    assert tfguard("check", "plan.json").status == 1
    assert tfguard("check", "plan.json", "--workspace", "dev").status == 0


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["gone.json"], "gone.json cannot be read"),
        (["plan.json", "main.tf"], "main.tf is not a plan"),
        (["plan.json", "--dir", "gone"], "gone is not a folder"),
        (["plan.json", "--dir", ".", "--dir", "."], "once for each"),
        (["plan.json", "--format", "sariff"], 'Did you mean "sarif"?'),
        (["plan.json", "plan.json", "--format", "json-patch"], "one plan"),
        ([], "Missing argument"),
    ],
)
def test_what_cannot_be_judged_is_named(tfguard, tmp_path, arguments, words):
    save_stack(tmp_path)
    result = tfguard("check", *arguments)
    assert (result.status, result.out) == (2, "")
    assert words in result.err


@pytest.mark.parametrize("format", ["text", "markdown"])
@pytest.mark.parametrize("settings", ["", 'protect "*" { reason = "data" }\n'])
def test_a_printed_entry_works_as_pasted(tfguard, tmp_path, format, settings):
    save_stack(tmp_path / "stack", replacement('acme_box.a["<`##[$${x \\"*"]'))
    (tmp_path / ".tfguard.hcl").write_text(settings)
    report = tfguard("check", "stack/plan.json", "--format", format).out
    file, entry = re.search(r"(?s)dd to `?([\w/.]+)`?:\n.*?(allow \".*?\n}\n)", report).groups()
    assert file == (".tfguard.hcl" if settings else "stack/.tfguard.hcl")
    (tmp_path / file).write_text(settings + entry.replace(PLACEHOLDER, "wanted"))
    assert tfguard("check", "stack/plan.json").status == 0


@pytest.mark.parametrize(
    ("variables", "flags", "coloured"),
    [
        ({}, [], False),
        ({"FORCE_COLOR": "1"}, [], True),
        ({"FORCE_COLOR": "1"}, ["-no-color"], False),
        ({"FORCE_COLOR": "1", "NO_COLOR": "1"}, [], False),
    ],
)
def test_colour(tfguard, tmp_path, monkeypatch, variables, flags, coloured):
    save_stack(tmp_path, replacement())
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert ("\x1b[" in tfguard("check", "plan.json", *flags).out) == coloured


def test_github_gets_annotations_and_a_summary_while_stdout_stays_the_report(tfguard, tmp_path, monkeypatch):
    save_stack(tmp_path, replacement())
    summary = tmp_path / "summary"
    summary.write_text("earlier\n")
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(summary))
    result = tfguard("check", "plan.json", "--format", "json")
    assert json.loads(result.out)["blocked"]
    assert result.err.startswith("::error file=main.tf,line=3,")
    assert summary.read_text().startswith("earlier\n## tfguard: blocked")
    assert tfguard("check", "plan.json", "--format", "github").err == ""


def test_azure_gets_issues_and_a_summary(tfguard, tmp_path, monkeypatch):
    save_stack(tmp_path, replacement())
    monkeypatch.setenv("TF_BUILD", "True")
    monkeypatch.setenv("AGENT_TEMPDIRECTORY", str(tmp_path))
    issue, upload = tfguard("check", "plan.json").err.splitlines()
    assert issue.startswith("##vso[task.logissue type=error;sourcepath=main.tf;linenumber=3;")
    assert "acme_box.a" in (tmp_path / upload.removeprefix("##vso[task.uploadsummary]")).read_text()


def test_a_plan_file_is_read_through_the_binary(each_project):
    project = each_project.write({"main.tf": 'resource "random_id" "a" { byte_length = 4 }'}).init().apply()
    project.edit("main.tf", "4", "8").plan_json()
    result = project.tfguard("check", "stack/saved.tfplan", "--dir", "stack", cwd="..")
    assert result.returncode == 1
    assert "random_id.a would be replaced: genuine  main.tf:1" in result.stdout


@pytest.mark.parametrize("protected", ["a", "b"])
@pytest.mark.parametrize(("here", "there"), [("a", "b"), ("a", "a/b"), ("a/b", "a")], ids=["beside", "below", "above"])
def test_a_plan_in_another_stack_keeps_the_protections_of_both(tfguard, tmp_path, monkeypatch, here, there, protected):
    for folder in (here, there):
        settings = 'protect "*" {\nreason = "data"\nstacks = ["."]\n}\n' if folder.endswith(protected) else None
        save_stack(tmp_path / folder, replacement(actions=["delete"]), settings=settings)
    monkeypatch.chdir(tmp_path / here)
    plan = str(tmp_path / there / "plan.json")
    assert (tfguard("check", plan).status, tfguard("check", plan, plan).status) == (1, 1)
    assert tfguard("check", plan, "--dir", str(tmp_path / there)).status == there.endswith(protected)

    home = next(folder for folder in (here, there) if folder.endswith(protected))
    monkeypatch.chdir(tmp_path / home)
    assert tfguard("allow", "acme_box.a", "--reason", "wanted", "--plan", plan).status == 0
    monkeypatch.chdir(tmp_path / here)
    assert tfguard("check", plan).status == 0


def test_a_plan_in_a_folder_of_a_stack_is_that_stack_s(tfguard, tmp_path):
    save_stack(tmp_path / "a", replacement(actions=["delete"]), settings=PROTECT)
    (tmp_path / "a/out").mkdir()
    (tmp_path / "a/plan.json").rename(tmp_path / "a/out/plan.json")
    assert tfguard("check", "a/out/plan.json").status == 1


def test_an_empty_workspace_is_unknown(tfguard, tmp_path):
    settings = 'protect "*" {\nreason = "r"\nworkspaces = ["prod"]\n}'
    save_stack(tmp_path, replacement(actions=["delete"]), settings=settings)
    assert [tfguard("check", "plan.json", "--workspace", name).status for name in ("", " ", "dev")] == [1, 1, 0]


@pytest.mark.parametrize(("plan", "more"), [("gone.json", ""), ("plan.json", ",bad")])
def test_a_check_that_cannot_judge_leaves_no_old_report(tfguard, tmp_path, monkeypatch, plan, more):
    save_stack(tmp_path)
    (tmp_path / "report.json").write_text("passed")
    monkeypatch.setenv("TFGUARD_REPORT", f"json:report.json{more}")
    assert (tfguard("check", plan).status, (tmp_path / "report.json").exists()) == (2, False)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (plan_text(replacement("no address")), "not the address of a resource"),
        (plan_text(replacement(previous_address="a.b[")), "not the address of a resource"),
        (plan_text(replacement(paths=[[]])), "replace_paths[0]"),
        (plan_text(replacement(), configuration=[1]), "$.configuration"),
        (plan_text(replacement(), configuration={"root_module": {"resources": 1}}), "$.configuration.root_module"),
        ("PK\x03\x04tfplan", "cut off"),
    ],
    ids=range(6),
)
def test_a_damaged_plan_is_refused_by_name(tfguard, tmp_path, text, words):
    (tmp_path / "damaged").write_text(text)
    result = tfguard("check", "damaged")
    assert (result.status, "damaged is not a plan" in result.err, words in result.err) == (2, True, True)


def test_a_deferred_replacement_gets_a_notice(tfguard, tmp_path):
    save_stack(tmp_path, deferred_changes=[{"reason": "absent_prereq", "resource_change": replacement()}])
    result = tfguard("check", "plan.json")
    assert (result.status, "! acme_box.a is deferred" in result.out) == (0, True)


def test_running_out_of_memory_is_said_plainly(tfguard, tmp_path, monkeypatch):
    save_stack(tmp_path)
    monkeypatch.setattr("tfguard.cli.saved_plans.parse_plan", lambda *_: bytes(1 << 60))
    result = tfguard("check", "plan.json")
    assert (result.status, "out of memory" in result.err) == (2, True)


def test_a_plan_file_of_the_other_program_gets_a_hint(tmp_path):
    project = Project(tmp_path, "tofu").write({"main.tf": 'resource "random_id" "a" { byte_length = 4 }'})
    project.init().plan_json()
    result = project.tfguard("check", "saved.tfplan", env={"TFGUARD_TERRAFORM": require("terraform")})
    assert (result.returncode, "TFGUARD_TERRAFORM=tofu" in result.stderr) == (2, True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_large_plan_gives_the_same_report_as_a_small_one(tfguard, tmp_path, encoding):
    save_stack(tmp_path, replacement())
    small, plan = tfguard("check", "plan.json"), tmp_path / "plan.json"
    plan.write_text(plan.read_text() + " " * (5 << 20), encoding=encoding)
    assert small.status == 1
    assert tfguard("check", "plan.json") == small
