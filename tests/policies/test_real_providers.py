"""The real providers plan each case's replacement; tfguard must judge it rightly, and cure what can be cured."""

import json
import os
from unittest import mock

import pytest

from examples import fake_arm
from tests.policies import aws_cases, azure_cases, google_cases
from tests.policies.stacks import addresses, build
from tests.support.project import Project

CLOUDS = {"aws": aws_cases, "azure": azure_cases, "google": google_cases}
LOSE_NOTHING = {
    "aws_cloudwatch_event_rule",
    "aws_db_parameter_group",
    "aws_dms_replication_subnet_group",
    "aws_ecs_task_definition",
    "aws_emr_security_configuration",
    "aws_lambda_permission",
    "aws_route53_record",
    "aws_secretsmanager_secret_version",
    "aws_security_group_rule",
    "azurerm_role_assignment",
    "google_compute_instance_template",
    "google_project_iam_member",
}
"""Of the cases whose replacement is genuine, those that the gate must let through."""


@pytest.fixture(scope="module", params=CLOUDS)
def stack(request, schemas, tmp_path_factory):
    cloud, project = CLOUDS[request.param], Project(tmp_path_factory.mktemp(request.param))
    with fake_arm.serve(fake_arm.Store()) as variables, mock.patch.dict(os.environ, variables):
        build(project, cloud, schemas)
        yield project, dict(zip(addresses(cloud.CASES), cloud.CASES, strict=True))


def test_verdicts(stack):
    project, cases = stack
    result = project.tfguard("check", "-", "--format", "json", input=project.plan_json("-refresh=false"))
    findings = {finding["address"]: finding for finding in json.loads(result.stdout)["findings"]}

    wrong = []
    for address, case in cases.items():
        finding = findings.get(address, {"verdict": "not replaced", "blocked": None, "causes": []})
        causes = [(cause["path"], cause["policy"]) for cause in finding["causes"]]
        passes = case.verdict == "genuine" and case.type in LOSE_NOTHING
        is_right = (finding["verdict"], finding["blocked"]) == (case.verdict, not passes)
        if not is_right or case.policy not in (policy for _, policy in causes):
            wrong.append(f"{address} ({case.label}): {finding['verdict']}, blocked={finding['blocked']}, by {causes}")
    assert not wrong, "\n".join(wrong)


def test_cures(stack):
    project, cases = stack
    before = {address: project.read(f"{address}.tf") for address in cases}
    result = project.tfguard("fix", "--write", "--", "-refresh=false")
    assert result.returncode == 1, result.stderr
    events = map(json.loads, project.terraform("plan", "-json", "-refresh=false", check=True).stdout.splitlines())
    changes = [event["change"] for event in events if event["type"] == "planned_change"]
    replaced = {change["resource"]["addr"] for change in changes if change["action"] == "replace"}

    wrong = []
    for address, case in cases.items():
        source = project.read(f"{address}.tf")
        cure = "none" if source == before[address] else "ignore" if "ignore_changes" in source else "edit"
        if cure != case.expected_cure or (address in replaced) != (cure == "none"):
            wrong.append(f"{address} ({case.label}): {cure}, expected {case.expected_cure}")
    assert not wrong, "\n".join(wrong)
