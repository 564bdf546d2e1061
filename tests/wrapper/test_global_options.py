"""Options before the command, in the spellings that a newer parser accepts."""

import pytest

from tests.support.stand_ins import script

REPLACING = ("apply", "-auto-approve", "-var=prefix=new")


def test_chdir_with_a_space_is_guarded(pet):
    before = pet.state()
    result = pet.tfguard("-chdir", "stack", *REPLACING, cwd="..")
    assert (result.returncode, pet.state()) == (1, before)
    assert "Apply blocked" in result.stderr


@pytest.mark.parametrize(
    "words",
    [
        ("-profile", "prod", *REPLACING),
        ("-chdir", ".", "-chdir", ".", *REPLACING),
        ("-auto-approve", "apply"),
        (*REPLACING, "-chdir=other"),
        (*REPLACING, "--chdir", "other"),
    ],
)
def test_an_unknown_spelling_never_reaches_a_binary_that_would_accept_it(project, tmp_path, words):
    lenient = script(tmp_path / "bin/tofu", f"touch {tmp_path}/started")
    result = project.tfguard(*words, env={"TFGUARD_TERRAFORM": lenient})
    assert (result.returncode, (tmp_path / "started").exists()) == (1, False)
    assert result.stderr.startswith("tfguard: ")
