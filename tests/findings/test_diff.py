"""A diff shows no free text around an edit, and git still takes it."""

import random
import subprocess

import pytest

from tfguard.fixes.edit.diff import render_diff
from tfguard.fixes.edit.patch import Patch
from tfguard.hcl.syntax import File

SOURCE = b"""\
# admin / canary
locals {
  word = "canary"
  digits = 739145
  other = var.other
}
resource "acme_box" "a" {
  location = "westeurope"
  size = var.size # canary
  /*
  old = canary
  */
  user_data = <<-EOT
    key=canary
    word = canary
  EOT
  labels = {
    word = "canary"
  }
  value = "canary"
  command = "login canary"
}
last = "canary"
"""


def diff_of(folder, edits):
    files = {}
    for name, (old, new) in edits.items():
        (folder / name).write_bytes(old)
        files[File(folder / name, old, folder / name)] = new
    return render_diff(Patch(files, None), folder, lambda file, index: False)


@pytest.mark.parametrize("old", [SOURCE, SOURCE.replace(b"\n", b"\r\n"), SOURCE.rstrip(), b'only = "canary"\n'])
def test_git_applies_any_edit_exactly_and_no_context_holds_free_text(tmp_path, old):
    chance, edits = random.Random(1), {}
    for number in range(150):
        lines = old.splitlines(keepends=True)
        for _ in range(chance.randint(1, 4)):
            start = chance.randint(0, len(lines))
            lines[start : start + chance.randint(0, 2)] = [b"new = %d\n" % number] * chance.randint(0, 2)
        if b"".join(lines) not in (old, b""):
            edits[f"{number}.tf"] = old, b"".join(lines)
    diff = diff_of(tmp_path, edits)
    subprocess.run(["git", "apply", "--whitespace=nowarn"], input=diff, cwd=tmp_path, check=True)
    assert {name: (old, (tmp_path / name).read_bytes()) for name in edits} == edits
    context = b"".join(line for line in diff.splitlines() if line.startswith(b" "))
    assert b"canary" not in context
    assert b"739145" not in context


def test_headers_and_ordinary_arguments_stay_as_context(tmp_path):
    diff = diff_of(tmp_path, {"main.tf": (SOURCE, SOURCE.replace(b"  size =", b"  new = 1\n  size ="))})
    assert b' }\n resource "acme_box" "a" {\n   location = "westeurope"\n+  new = 1\n' in diff


def test_a_hunk_names_the_block_that_its_context_does_not_reach(tmp_path):
    diff = diff_of(tmp_path, {"main.tf": (SOURCE, SOURCE.replace(b"login", b"logout"))})
    assert b' @@ resource "acme_box" "a" {\n-  command' in diff
