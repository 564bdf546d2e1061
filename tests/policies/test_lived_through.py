"""Causes that need a real history: an apply, a change behind Terraform's back, an import."""

import json
from urllib.request import Request, urlopen

import pytest

from tests.policies.aws_cases import PROVIDER


def findings(project):
    result = project.tfguard("check", "-", "--format", "json", input=project.plan_json())
    return {
        finding["address"]: (finding["verdict"], *sorted({cause["policy"] for cause in finding["causes"]}))
        for finding in json.loads(result.stdout)["findings"]
    }


def call(moto, service, **parameters):
    credential = f"AWS4-HMAC-SHA256 Credential=test/20260101/eu-west-1/{service}/aws4_request, Signature=0"
    body = "&".join(f"{name}={value}" for name, value in parameters.items()).encode()
    urlopen(Request(moto["AWS_ENDPOINT_URL"], body, {"Authorization": credential})).close()


def test_drift_and_import_on_aws(project, moto):
    roles = "".join(
        f"""
        resource "aws_iam_role" "{name}" {{
          name               = "{name}"
          path               = "/{name}/"
          assume_role_policy = jsonencode({{ Version = "2012-10-17", Statement = [] }})
        }}"""
        for name in ("moved", "edited")
    )
    project.write({"provider.tf": PROVIDER, "roles.tf": roles + "\n"}).init().apply()

    for name in ("moved", "edited"):
        call(moto, "iam", Action="DeleteRole", RoleName=name)
        policy = json.dumps({"Version": "2012-10-17", "Statement": []})
        call(moto, "iam", Action="CreateRole", RoleName=name, Path="/by-hand/", AssumeRolePolicyDocument=policy)
    project.edit("roles.tf", '"/edited/"', '"/wanted/"')
    call(moto, "ec2", Action="CreateKeyPair", KeyName="ops", Version="2016-11-15")
    imported = """
        import {
          to = aws_key_pair.ops
          id = "ops"
        }
        resource "aws_key_pair" "ops" {
          key_name   = "ops"
          public_key = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIExample ops"
        }
    """
    project.write({"imported.tf": imported})

    assert findings(project) == {
        "aws_iam_role.moved": ("avoidable", "drift"),
        "aws_iam_role.edited": ("genuine", "changed"),
        "aws_key_pair.ops": ("avoidable", "import-gap"),
    }


@pytest.mark.parametrize(("length", "causes"), [(12, ["import-gap"]), (16, ["import", "import-gap"])])
def test_an_imported_password_of_another_length_has_a_mismatch_beside_the_gap(project, length, causes):
    source = f"""
        import {{
          to = random_password.db
          id = "madeUpValue1"
        }}
        resource "random_password" "db" {{
          length  = {length}
          special = false
        }}
    """
    found = findings(project.write({"main.tf": source}).init())["random_password.db"]
    assert found == ("avoidable", *causes)


def test_certificates(project):
    def certificate(name, early, names):
        return f"""
        resource "tls_self_signed_cert" "{name}" {{
          private_key_pem       = tls_private_key.ca.private_key_pem
          validity_period_hours = 24
          early_renewal_hours   = {early}
          allowed_uses          = ["server_auth"]
          dns_names             = {json.dumps(names)}
        }}
        """

    key = 'resource "tls_private_key" "ca" {\n  algorithm = "ED25519"\n}\n'
    files = {
        "key.tf": key,
        "restless.tf": certificate("restless", 48, ["a.example"]),
        "sorted.tf": certificate("sorted", 1, ["b.example", "a.example"]),
        "extended.tf": certificate("extended", 1, ["a.example"]),
    }
    project.write(files).init().apply()
    project.write(
        {
            "sorted.tf": certificate("sorted", 1, ["a.example", "b.example"]),
            "extended.tf": certificate("extended", 1, ["a.example", "b.example"]),
        }
    )

    assert findings(project) == {
        "tls_self_signed_cert.restless": ("avoidable", "tls-renewal"),
        "tls_self_signed_cert.sorted": ("spurious", "list-order"),
        "tls_self_signed_cert.extended": ("genuine", "changed"),
    }
