import shutil
from datetime import date
from pathlib import Path

import pytest

from tfguard.audit.allows import prune, unneeded_allows
from tfguard.gate.gate import Gate
from tfguard.plan.archive import read_snapshot
from tfguard.plan.read import parse_plan
from tfguard.review import review
from tfguard.terraform.stack import stack_of_json

STORED = Path(__file__).with_name("0.1.0")


@pytest.fixture
def stack(tmp_path, monkeypatch):
    """On the day when the entries were written."""
    monkeypatch.setattr(Gate, "is_expired", lambda _, allow: (allow.expires or date.max) < date(2027, 1, 4))
    (tmp_path / ".git").mkdir()
    return Path(shutil.copytree(STORED / "allows", tmp_path / "stack"))


def reviewed(folder, name="plan.json", snapshot=None):
    return review(parse_plan((folder / name).read_bytes(), name, snapshot), stack_of_json(folder, "default"))


@pytest.mark.parametrize("from_file", [False, True])
def test_pins_of_both_digests_and_a_standing_allow_still_count(stack, from_file):
    result = reviewed(stack, snapshot=read_snapshot(stack / "saved.tfplan") if from_file else None)
    assert {allow.pin[:6] for allow in result.settings.allows if allow.pin} == {"sha256", "scrypt"}
    assert {finding.address: finding.decision.reason for finding in result.report.findings} == {
        "local_file.notes": "release 2",
        "random_id.plain": "release 2",
        "random_id.worker[0]": "rebuilt from\neach image",
        "random_password.secret": "release 2",
        "random_pet.retired[0]": "release 2",
    }
    assert not result.report.blocked


def test_the_record_of_spent_allows_still_ends_an_entry(stack):
    shutil.copytree(stack / "tfguard-spent", stack / ".terraform/tfguard-spent")
    [blocked] = [finding for finding in reviewed(stack).report.findings if finding.blocked]
    assert blocked.address == "local_file.notes"
    assert "used by an earlier apply" in blocked.decision.reason


def test_pruning_after_the_apply_leaves_what_was_written_by_hand(stack):
    shutil.copytree(stack / "tfguard-spent", stack / ".terraform/tfguard-spent")
    before = (stack / ".tfguard.hcl").read_text()
    prune(allow for allow, standing in unneeded_allows(reviewed(stack, "applied.json")) if standing == "used")
    assert (stack / ".tfguard.hcl").read_text() == before[: before.index('["azurerm_*"]')] + '["azurerm_*"]\n}\n'


def test_the_record_of_failed_creates_still_explains_a_taint(tmp_path):
    folder = Path(shutil.copytree(STORED / "failed-create", tmp_path / "stack"))
    (folder / ".terraform").mkdir()
    shutil.copy(folder / "tfguard-failed-creates.json", folder / ".terraform")
    [finding] = reviewed(folder).report.findings
    assert "unexpected state 'provisioning'" in finding.causes[0].explanation
