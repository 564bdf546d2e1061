"""The evaluator is exact or unknown: the real binary says what is exact."""

import json
from pathlib import Path

import pytest

from tests.support.project import Project
from tests.support.tools import RECORDING, ROOT
from tests.trace import generated, oracle
from tfguard.trace.files import FILE_FUNCTIONS
from tfguard.trace.functions import FUNCTIONS, VOLATILE

CASES = Path(__file__).with_name("expressions.txt").read_text().removesuffix("\n").split("\n")
RECORDED = ROOT / "tests/recordings/expressions.json"

OF_OPENTOFU = [
    'base64gunzip("H4sIAAAAAAAAA0tMSgYAwkEkNQMAAAA=")',
    'base64gunzip("YWJj")',
    'cidrcontains("10.0.0.0/8", "10.1.0.0/16")',
    'cidrcontains("10.0.0.0/16", "10.0.0.0/8")',
    'cidrcontains("10.0.0.0/8", "11.0.0.1")',
    'cidrcontains("fd00::/8", "fd00::1")',
    'cidrcontains("fd00::/8", "10.0.0.1")',
    'urldecode("a+b%C3%A9%2F")',
    'urldecode("100%")',
]
NOT_EXACT = {"length([1]) / length([1, 2, 3])", 'coalescelist(null, ["a"])', '"$$${a}"'}
TRACED_AS_SYNTAX = {"convert", "templatefile", "templatestring"}
NEVER_KNOWN = {"abspath", "base64gzip", "ephemeralasnull", "issensitive", "pathexpand", "rsadecrypt"}


def wrong(cases, real, traced):
    return [row for row in zip(cases, real, traced, strict=True) if row[2] not in (None, row[1])]


def test_the_recording_is_fresh(project):
    if project.program != "terraform" or project.version < (1, 15):
        pytest.skip("the table has functions of Terraform 1.15")
    live = dict(zip(CASES, oracle.real_answers(project, CASES), strict=True))
    if RECORDING:
        RECORDED.write_text(json.dumps(live, indent=0, ensure_ascii=False) + "\n")
    assert json.loads(RECORDED.read_text()) == live, "run `make record`"


def test_each_recorded_expression_is_exact(tmp_path):
    recorded, traced = json.loads(RECORDED.read_text()), oracle.traced_answers(tmp_path, CASES)
    assert wrong(CASES, [recorded[case] for case in CASES], traced) == []
    assert {case for case, answer in zip(CASES, traced, strict=True) if answer is None} == NOT_EXACT


def test_generated_expressions_are_exact_or_unknown(each_project, tmp_path):
    if each_project.version < ((1, 12) if each_project.program == "terraform" else (1, 10)):
        pytest.skip("older releases report errors in the operand that `&&` and `||` do not need")
    cases = generated.expressions(seed=len(each_project.program), count=1500)
    traced = oracle.traced_answers(tmp_path / "traced", cases)
    assert wrong(cases, oracle.real_answers(each_project, cases), traced) == []
    assert traced.count(None) < len(cases) * 0.05


def test_the_functions_that_only_opentofu_has(tmp_path):
    real = oracle.real_answers(Project(tmp_path / "real", "tofu"), OF_OPENTOFU)
    assert oracle.traced_answers(tmp_path / "traced", OF_OPENTOFU) == real


def test_every_function_of_the_binary_is_accounted_for(each_project):
    if each_project.version < (1, 4):
        pytest.skip("it cannot list its functions")
    listed = json.loads(each_project.terraform("metadata", "functions", "-json", check=True).stdout)
    names = {name for name in listed["function_signatures"] if "::" not in name}
    assert names - {*FUNCTIONS, *FILE_FUNCTIONS, *VOLATILE, *TRACED_AS_SYNTAX} <= NEVER_KNOWN
