import io
import json

import pytest

from tests.gate.plans import plan_of, replacement
from tfguard.errors import TfguardError
from tfguard.report.publish import publish, publish_empty
from tfguard.review import review
from tfguard.terraform.stack import stack_of_json


def published(directory, *changes, blocking="apply"):
    stream = io.StringIO()
    judged = review(plan_of(*changes), stack_of_json(directory))
    publish(judged, stream=stream, color=None, blocking=blocking, command="apply", mode="enforce")
    return stream.getvalue()


def test_stdout_is_left_alone_and_nothing_to_report_prints_nothing(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    assert published(tmp_path) == ""
    assert "Apply blocked: 1 replacement is not justified." in published(tmp_path, replacement())
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize(("blocking", "level"), [("apply", "error"), ("plan", "error"), (None, "warning")])
def test_an_annotation_is_an_error_only_when_something_is_stopped(tmp_path, monkeypatch, blocking, level):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    assert published(tmp_path, replacement(), blocking=blocking).splitlines()[-1].startswith(f"::{level} ")


def test_report_files_land_in_the_unit_and_never_go_stale(tmp_path, monkeypatch):
    directory = tmp_path / ".terragrunt-cache/a/b"
    directory.mkdir(parents=True)
    monkeypatch.setenv("TFGUARD_REPORT", f"json:out/a:b.json, markdown:{tmp_path}/report.md")
    published(directory, replacement())
    assert json.loads((tmp_path / "out/a:b.json").read_text())["blocked"]
    publish_empty(stack_of_json(directory), command="plan", mode="enforce")
    assert json.loads((tmp_path / "out/a:b.json").read_text())["findings"] == []
    assert "passed" in (tmp_path / "report.md").read_text()


@pytest.mark.parametrize(
    ("value", "words"),
    [
        ("report.json", "FORMAT:PATH"),
        ("jsn:a", 'mean "json"'),
        ("json:.", "cannot be written"),
        ("sarif:a/", "holds JSON"),
    ],
)
def test_a_bad_report_variable_is_named(tmp_path, monkeypatch, value, words):
    monkeypatch.setenv("TFGUARD_REPORT", value)
    with pytest.raises(TfguardError, match=f"TFGUARD_REPORT.*{words}"):
        publish_empty(stack_of_json(tmp_path), command="plan", mode="enforce")
