"""Secrets that no plan marks any more: in text from history, beside a secret variable, and in a commit's subject."""

import pytest

from tests.history.repositories import Repository, box, replaced
from tfguard.fixes.edit.secret_lines import Exposure


@pytest.mark.parametrize(
    ("line", "hidden"),
    [
        ('  admin = "sunflower-gate"', True),
        ('    command = "sqlcmd -U sa -P Sunflower-Gate"', True),
        ("    login sunflower", True),
        ("  size = 2 # was sunflower", True),
        ('  name = "${sha1(coalesce(var.db_password, "fallback"))}"', True),
        ('  name = "former-name"', False),
        ('  name = "${var.environment}-later"', False),
        ('  source = "./modules/database"', False),
        ("  subnet = aws_subnet.private.id", False),
    ],
)
def test_a_changed_line_shows_only_words_that_the_file_or_the_plan_has(tmp_path, line, hidden):
    repo = Repository(tmp_path)
    repo.write({"main.tf": box('name = "later-name"', 'zone = "fallback"')})
    review = repo.review(replaced("former-name", "later-name"))
    [file] = review.configuration.module(()).files
    assert Exposure(review).shows_secret(file, line.encode()) is hidden


def test_text_that_a_module_exports_as_sensitive_is_hidden_where_it_is_written(tmp_path):
    repo, given = Repository(tmp_path), '  c = { n = "new", d = "plum tree" }'
    output = 'output "o" {\n  value = var.c.d\n  sensitive = true\n}\n'
    repo.write({"main.tf": f'module "m" {{\n  source = "./m"\n{given}\n}}\n'})
    for exported, hidden in ((output, True), (output.replace("true", "false"), False)):
        repo.write({"m/main.tf": 'variable "c" {}\n' + box("name = var.c.n") + exported})
        review = repo.review(replaced("old", "new", "module.m.acme_box.a"))
        [file] = review.configuration.module(()).files
        assert Exposure(review).shows_secret(file, given.encode()) is hidden


def test_a_subject_that_quotes_a_secret_may_quote_the_one_before_it(tmp_path):
    repo = Repository(tmp_path)
    repo.commit({"main.tf": box('name = "old"')})
    commit = repo.commit({"main.tf": box('name = "new"')}, "Rename, and rotate from Marigold-Old to Sunflower-New")
    review = repo.review(replaced("old", "new"), variables={"db_password": "Sunflower-New"})
    asked = review.report.findings[0].causes[0].asked
    assert (asked.commit, asked.subject) == (commit, None)
