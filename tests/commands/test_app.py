import subprocess
import sys

import pytest

from tests.gate.plans import replacement, save_stack
from tests.support.tools import ROOT
from tfguard.judge.registry import described_causes


@pytest.mark.parametrize("command", ["check", "allow", "policies"])
def test_help_has_examples(tfguard, command):
    result = tfguard(command, "-help")
    assert result.status == 0
    assert f"\n    tfguard {command}" in result.out


def test_an_unexpected_error_is_status_2_and_shows_no_value(tfguard, tmp_path, monkeypatch):
    def crash(*arguments, **options):
        raise KeyError("hunter2")

    save_stack(tmp_path, replacement())
    monkeypatch.setattr("tfguard.cli.saved_plans.review", crash)
    result = tfguard("check", "plan.json")
    assert result.status == 2
    assert "KeyError" in result.err
    assert "hunter2" not in result.err


def test_check_imports_nothing_heavy(tmp_path):
    save_stack(tmp_path, replacement())
    script = (
        "import sys; from tfguard.cli.app import main; main(['check', 'plan.json']); "
        "print({'rich', 'pydantic', 'google.protobuf'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True).endswith("\nset()\n")


def test_every_policy_is_listed_and_explained(tfguard):
    names = [line.split()[0] for line in tfguard("policies").out.splitlines()]
    assert names == [policy.name for policy in described_causes()]
    assert all(tfguard("policies", name).out.startswith(f"{name}\n\n  ") for name in names)
    assert "Did you mean cascade?" in tfguard("policies", "cascad").err


def test_the_policy_reference_is_current(tfguard):
    expected = tfguard("policies", "--markdown").out
    assert (ROOT / "docs/policies.md").read_text() == expected, "run `tfguard policies --markdown > docs/policies.md`"
