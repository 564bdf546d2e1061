import pytest

from tfguard.overrides.path_module import with_lasting_path


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tf", 'a = file("${HERE}/x") # path.module\r\nb = [HERE, "path.module", "$${path.module}"]\r\n'),
        ("a.tf", "\ufeffa = <<-EOT\n  é path.module ${ HERE }\n  EOT\nb = var.path.module\nc = path.root\n"),
        ("a.tf", 'a = true ? HERE : "x"\nb = "x" == HERE\nc = { for k in [HERE] : k => !(HERE != k) }\nd = !HERE\n'),
        ("a.tf.json", '{"locals": {"a": "${file(\\"${HERE}/x\\")}", "b": "path.module"}}'),
    ],
)
def test_only_references_are_rewritten(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.replace("HERE", "path.module").encode())
    assert with_lasting_path(tmp_path / name) == text.replace("HERE", "local.tfguard_path_module").encode()
