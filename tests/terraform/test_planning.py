import stat

import pytest

from tfguard.errors import TfguardError
from tfguard.terraform.planning import private_folder, quiet_plan, read_saved_plan
from tfguard.terraform.stack import stack_for

PET = """
variable "prefix" { default = "a" }
resource "random_pet" "db" {
  prefix = var.prefix
}
"""


@pytest.fixture
def applied(each_project, monkeypatch):
    monkeypatch.setenv("TFGUARD_TERRAFORM", each_project.binary)
    monkeypatch.chdir(each_project.directory.parent)
    return each_project.write({"main.tf": PET}).init().apply()


def test_a_stack_holds_what_terraform_would_see(applied, monkeypatch):
    applied.terraform("workspace", "new", "prod", check=True)
    monkeypatch.setenv("TF_CLI_ARGS_plan", "-var-file=a.tfvars -out=x")
    monkeypatch.setenv("TF_CLI_ARGS", "-json -var 'prefix=b c'")
    stack = stack_for(["-chdir=stack", "--var-file", "../b.tfvars", "-detailed-exitcode", "-auto-approve"])
    assert stack.flags == ("-var-file=a.tfvars", "-var", "prefix=b c", "--var-file", "../b.tfvars")
    assert stack.var_files == (applied.directory / "a.tfvars", applied.directory.parent / "b.tfvars")
    assert (stack.directory, stack.data_dir) == (applied.directory, applied.directory / ".terraform")
    assert (stack.workspace, stack.program) == ("prod", applied.program)


def test_a_quiet_plan_prints_nothing_and_leaves_the_state(applied, capfd):
    state = applied.read("terraform.tfstate")
    with private_folder() as folder:
        assert stat.S_IMODE(folder.stat().st_mode) == 0o700
        run = quiet_plan(stack_for(["-var=prefix=b"], applied.directory), folder)
    assert (run.errors, run.plan.current["random_pet.db"].actions) == ((), ("delete", "create"))
    assert run.plan.snapshot.sources[""]["main.tf"] == applied.read("main.tf").encode()
    assert (capfd.readouterr(), applied.read("terraform.tfstate"), folder.exists()) == (("", ""), state, False)


def test_a_failed_plan_comes_with_its_errors(applied):
    applied.edit("main.tf", "var.prefix", '"b"\n  lifecycle { prevent_destroy = true }')
    with private_folder() as folder:
        run = quiet_plan(stack_for([], applied.directory), folder)
    assert [(error.file, error.line) for error in run.errors] == [("main.tf", 2)]
    assert "cannot be destroyed" in run.errors[0].summary
    assert run.plan.errored if applied.version >= (1, 4) else run.plan is None


def test_what_is_no_plan_is_refused(applied):
    with pytest.raises(TfguardError, match="cannot read the plan"):
        read_saved_plan(stack_for([], applied.directory), applied.directory / "main.tf")
