import subprocess
import sys
from datetime import date

import pytest
from msgspec.structs import replace

from tfguard.errors import TfguardError
from tfguard.settings.load import load_settings
from tfguard.settings.model import Allow, Settings

EVERY_BLOCK = r"""# Données de l'équipe
protect "module.db.*" {
  reason = "customer data" // why
}
allow "aws_instance.worker[\"a\"]" {
  reason     = <<-EOT
    rebuilt from
    each image
  EOT
  attributes = [
    "ami", # the image
  ]
  expires = "2027-06-30"
}
disposable "acme_route" { reason = "costs $${little}" }
equivalent "acme_widget" {
  attribute = "name"
  ignoring  = ["case"]
}
ignore_changes "module.vm.aws_instance.this" {
  attributes = ["ami", "tags[\"a b\"]", "disk[0].size"]
  reason     = "rolled by hand"
}
provider_warnings { types = ["azurerm_*"] }"""


@pytest.fixture
def repository(tmp_path):
    root = tmp_path / "repository"
    (root / ".git").mkdir(parents=True)
    for stack in ("prod", "dev"):
        (root / "stacks" / stack).mkdir(parents=True)
        (root / "stacks" / stack / "main.tf").touch()
    return root


def save(folder, text):
    (folder / ".tfguard.hcl").write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def test_every_block_is_read(repository):
    settings = load_settings(save(repository, EVERY_BLOCK), None)
    file = repository / ".tfguard.hcl"
    assert settings.allows == (
        Allow('aws_instance.worker["a"]', "rebuilt from\neach image", file, 5, ("ami",), date(2027, 6, 30)),
    )
    assert [(block.address, block.line) for block in settings.protects] == [("module.db.*", 2)]
    assert settings.disposables[0].reason == "costs ${little}"
    assert settings.equivalents[0].ignoring == ("case",)
    assert settings.ignore_changes[0].attributes == ("ami", 'tags["a b"]', "disk[0].size")
    assert settings.provider_warning_types == ("azurerm_*",)


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_a_byte_order_mark_and_other_line_ends_change_nothing(repository, line_end):
    clean = load_settings(save(repository, EVERY_BLOCK), None)
    assert load_settings(save(repository, "\ufeff" + EVERY_BLOCK.replace("\n", line_end)), None) == clean


@pytest.mark.parametrize("text", ["", "\n\n", "# nothing yet"])
def test_an_empty_file_is_no_settings(repository, text):
    assert replace(load_settings(save(repository, text), None), scope=None) == Settings()


def test_with_no_file_the_parser_is_not_imported(repository):
    script = (
        "import pathlib, sys; from tfguard.settings.load import load_settings; "
        "load_settings(pathlib.Path(), None); print({'tree_sitter', 'subprocess'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], cwd=repository, text=True) == "set()\n"


@pytest.mark.parametrize("below", ["", ".terragrunt-cache/a/b"])
def test_every_file_from_the_stack_up_to_the_root_applies_once(repository, below):
    directory = repository / "stacks/prod" / below
    directory.mkdir(parents=True, exist_ok=True)
    for folder in (directory, repository / "stacks/prod", repository / "stacks/dev", repository, repository.parent):
        save(folder, f'protect "a.b" {{ reason = "{folder.name}" }}')
    assert [block.reason for block in load_settings(directory, None).protects] == ["prod", "repository"]


@pytest.mark.parametrize(
    ("limit", "stack", "workspace", "protects", "allows"),
    [
        ('workspaces = ["prod*"]', "stacks/dev", "production", True, True),
        ('workspaces = ["prod*"]', "stacks/dev", "default", False, False),
        ('workspaces = ["prod*"]', "stacks/dev", None, True, False),
        ('stacks = ["./stacks/prod/"]', "stacks/prod", None, True, True),
        ('stacks = ["stacks/p*"]', "stacks/dev", None, False, False),
        ('stacks = ["stacks/prod"]', ".", None, True, False),
        ('stacks = ["stacks/prod"]\nworkspaces = ["a"]', "stacks/dev", None, False, False),
    ],
)
def test_doubt_closes_the_gate(repository, limit, stack, workspace, protects, allows):
    save(repository, "".join(f'{kind} "a.b" {{\nreason = "r"\n{limit}\n}}\n' for kind in ("protect", "allow")))
    settings = load_settings(repository / stack, workspace)
    assert (bool(settings.protects), bool(settings.allows)) == (protects, allows)


@pytest.mark.parametrize("path", ["prod", "stacks/prod"])
def test_a_protection_names_its_stack_from_its_file_or_from_the_root(repository, path):
    save(repository / "stacks", f'protect "a.b" {{\nreason = "r"\nstacks = ["{path}"]\n}}')
    assert load_settings(repository / "stacks/prod", None).protects
    assert not load_settings(repository / "stacks/dev", None).protects


def block(header, *lines):
    return "\n".join([f"{header} {{", 'reason = "r"', *lines, "}"])


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("\n" + block('protetc "a.b"'), 2, 'Did you mean "protect"?'),
        ('allow "a.b" {\nreasn = "r"\n}', 2, 'Did you mean "reason"?'),
        (block('protect "a.b"', 'workspace = ["a"]'), 3, 'Did you mean "workspaces"?'),
        (block('protect "a.b"', 'zzz = "a"'), 3, "Valid names: reason, stacks, workspaces."),
        ('protect "a.b" {}', 1, 'needs the argument "reason"'),
        ('protect "a.b" { reason = " " }', 1, "must not be empty"),
        (block('protect "a.b"', 'reason = "again"'), 3, "already set on line 2"),
        (block('protect "a.b"', 'stacks = "prod"'), 3, "must be a list"),
        (block('protect "a.b"', "stacks = []"), 3, "at least one"),
        (block('protect "a.b"', "stacks = [var.stack]"), 3, "text in quotes"),
        (block('protect "a.b"', 'stacks = ["${var.stack}"]'), 3, "no variables"),
        (block('protect "a.b"', "limit {}"), 3, "do not nest"),
        (block('protect "a" "b"'), 1, "one label"),
        (block('protect "a.b["k"]"'), 1, "write a quote inside it as"),
        (block('protect "aws_db_instance"'), 1, "is not an address"),
        (block('protect "a.b[k]"'), 1, "is not an address"),
        (block('protect "a.(b|c)*"'), 1, "the only wildcard"),
        (block('disposable "a.b"'), 1, "is not a resource type"),
        (block('allow "a.b"', "attributes = []"), 3, "at least one"),
        (block('allow "a.b"', 'expires = "01/02/2027"'), 3, "is not a date"),
        (block('allow "a.b"', "expires = 2027-01-02"), 3, "text in quotes"),
        (block('allow "a.b"', 'pin = "abc"'), 3, "is not a pin"),
        (block('allow "a.b"', 'state = "abc:1"'), 1, "has no pin"),
        (block('equivalent "a"', 'attribute = "n"', 'ignoring = ["cases"]'), 4, 'Did you mean "case"?'),
        (block('ignore_changes "a.b"', r'attributes = ["a]\nprevent_destroy = [b"]'), 3, "is not an attribute"),
        (block('ignore_changes "a.b"', r'attributes = ["tags[\"$${file(1)}\"]"]'), 3, "is not an attribute"),
        (block('ignore_changes "a.b"', 'attributes = ["disk[*]"]'), 3, "is not an attribute"),
        ('reason = "r"', 1, "outside any block"),
        ('protect "a.b" {\nreason = "r"\n', 2, "still open"),
        ("\nprotect 'a.b' {}", 2, "not valid HCL"),
        (b"\n# caf\xe9", 2, "UTF-8"),
        (block('protect "a.b"').encode("utf-16"), 1, "UTF-8"),
        (block('protect "a.b"', "stacks = " + "[" * 2000 + "]" * 2000), 3, "text in quotes"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_mistake_is_named_with_its_file_and_line(repository, text, line, words):
    with pytest.raises(TfguardError) as raised:
        load_settings(save(repository, text), None)
    assert str(raised.value).startswith(f"{repository / '.tfguard.hcl'}:{line}: ")
    assert words in str(raised.value)


def test_a_broken_link_is_not_taken_for_no_settings(repository):
    (repository / ".tfguard.hcl").symlink_to("gone")
    with pytest.raises(TfguardError, match="cannot be read"):
        load_settings(repository, None)


def test_a_huge_file_is_refused(repository):
    with pytest.raises(TfguardError, match="1 MiB"):
        load_settings(save(repository, "#\n" * 600_000), None)
