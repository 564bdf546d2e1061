"""A diff's context is raw source, which may hold credentials that no plan has."""

import pytest

from tests.gate.plans import plan_of, replacement
from tfguard.fixes.edit.secret_lines import Exposure
from tfguard.review import review
from tfguard.terraform.stack import stack_of_json

SOURCE = """\
locals {
  db_url              = "postgres://admin:Canary@db/prod"
  db_pass             = "Canary"
  client_secret_value = "Q8~Canary"
  datadog             = "Canary7xQ2mZ9pL4vB8nR3"
  hosts               = ["a.example.com"]
  url                 = "postgres://admin:${var.db_password}@db/prod"
  environment = [{
    name  = "API_TOKEN"
    value = "Canary"
  }]
  users = {
    passwords = {
      alice = "Canary"
    }
  }
  signing = <<-EOT
    -----BEGIN PRIVATE KEY-----
    Canary
    -----END PRIVATE KEY-----
  EOT
}
variable "db_password" {
  type    = string
  default = "Canary"
}
resource "acme_box" "a" {
  name     = "new"
  image    = "ubuntu2204lts"
  password = var.db_password
}
"""


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_the_lines_with_a_credential_are_told_from_the_others(tmp_path, ending):
    (tmp_path / "main.tf").write_bytes(SOURCE.replace("\n", ending).encode())
    judged = review(plan_of(replacement()), stack_of_json(tmp_path))
    file = judged.configuration.declaration(judged.plan.changes[0].parsed).span.file
    exposure = Exposure(judged)
    lines = [line for line in file.data.splitlines(keepends=True) if b"PRIVATE KEY" not in line]
    assert [line for line in lines if exposure.shows_secret(file, line)] == [
        line for line in lines if b"Canary" in line
    ]


@pytest.mark.parametrize(
    ("line", "secret"),
    [
        ('keepers = { key = "otherwise-plain", name = "web" }', True),
        (r'script = "run\nkey=otherwise-plain\n"', True),
        ('name = lower("web") # login Summer2024x', True),
        ('subnets = sort(["subnet-0123456789abcdef0", "subnet-0fedcba9876543210"])', False),
        ('user_data = base64encode("${filebase64sha256(each.key)}")', False),
        ('json = jsonencode({ image = "v1", env = [{ name = "VENDOR", value = "otherwise-plain" }] })', True),
        ('jdbc = "jdbc:oracle:thin:scott/bluehorse@db:1521/x"', True),
        ('args = ["redis-server", "--requirepass", "bluehorse"]', True),
        ('args = ["mysql", "-u", "root", "-p", "bluehorse"]', True),
        ('headers = [["X-Api-Key", "bluehorse"]]', True),
        ('name = "web" # the password is bluehorse', True),
        ('name = "web" # as the portal spells it', False),
        ('zones = ["north", "bluehorse"]', False),
        ('family = "postgres16"', False),
        ('  image     = "ubuntu2204lts"', False),
        ("key = each.value.key", False),
        ("ignore_changes = [user_data_base64]", False),
    ],
)
def test_an_edited_line_with_a_possible_credential_is_not_shown(tmp_path, line, secret):
    (tmp_path / "main.tf").write_text(f"{SOURCE}locals {{\n{line}\n}}\n")
    judged = review(plan_of(replacement()), stack_of_json(tmp_path))
    file = judged.configuration.declaration(judged.plan.changes[0].parsed).span.file
    assert Exposure(judged).shows_secret(file, line.encode()) is secret
