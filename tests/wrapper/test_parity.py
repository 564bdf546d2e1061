"""Where nothing is blocked, tfguard and the bare binary give the same exit status, stdout and state."""

import json
import re
import shlex

import pytest

from tests.support.project import Project
from tests.support.tools import TFGUARD

MAIN = """
variable "size" { default = "small" }

resource "TYPE" "a" {
  TRIGGERS = { size = var.size }
}

output "size" { value = var.size }
"""
FILES = {"big.tfvars": 'size = "big"\n'}
ASKS = {"asks.tf": 'variable "owner" {}\noutput "owner" { value = var.owner }\n'}
EPHEMERAL = {"token.tf": 'variable "token" {\n  description = "For the API"\n  ephemeral = true\n}\n'}
TYPED = {
    "typed.tf": 'variable "typed" { type = object({ n = number, s = set(string), o = optional(bool) }) }\n'
    'output "typed" { value = var.typed }\n'
}
EXTRA = {"extra.tf": 'resource "TYPE" "b" {\n  depends_on = [TYPE.a]\n}\n'}
PROVISIONER = {
    "runs.tf": 'resource "TYPE" "b" {\n  provisioner "local-exec" { command = "echo $TF_CLI_ARGS_init" }\n}\n'
}
IMPORT = {"main.tf": 'import {\n  to = terraform_data.found\n  id = "found"\n}\n'}
ENCRYPTED = {
    "encryption.tf": """
        variable "passphrase" { sensitive = true }
        terraform {
          encryption {
            key_provider "pbkdf2" "main" {
              passphrase = var.passphrase
              iterations = 200000
            }
            method "aes_gcm" "main" { keys = key_provider.pbkdf2.main }
            plan { method = method.aes_gcm.main }
          }
        }
    """
}


def case(*lines, files=None, input="", since=None, **env):
    """Each line runs in turn. `since` gives the first version of each program that has the feature."""
    name = " && ".join(lines) + "".join(f" {key}={value}" for key, value in env.items())
    name += "".join(f" +{file}" for file in files or ()) + (f" <{input!r}" if input else "")
    return pytest.param(lines, files or {}, input, since, env, id=name)


CASES = [
    case("-version", "output", "state list", "no-such-command", "plan -help", "apply -v"),
    case("plan", "plan -detailed-exitcode"),
    case("plan -var size=big", "plan --var-file=big.tfvars -detailed-exitcode -no-color"),
    case("plan -var=size=big -detailed-exitcode -detailed-exitcode=0", TF_IN_AUTOMATION="1"),
    case("plan -json -var-file big.tfvars"),
    case("plan -destroy -lock=false -lock-timeout 1s -parallelism=2 -refresh=false -compact-warnings"),
    case("plan -var size=big -out saved", "apply saved -no-color", "apply saved"),
    case("plan -var size=big -out=saved", "apply -json saved"),
    case("plan -var size=big -out=saved", "apply", TF_CLI_ARGS_apply="saved"),
    case(
        "plan -generate-config-out=new.tf",
        files=IMPORT,
        since={"terraform": (1, 5), "tofu": (1, 6)},
        TF_WORKSPACE="empty",
    ),
    case("apply"),
    case("apply -var size=big", input="yes\n"),
    case("apply -input=false -no-color", files=EXTRA, input="yes \r\n"),
    case("apply -var size=big", input="YES\n"),
    case("apply -var size=big", input="yes"),
    case("'' apply -auto-approve -var size=big"),
    case("apply --auto-approve -replace TYPE.a"),
    case("apply -target=TYPE.b", files=EXTRA, input="yes\n"),
    case("apply -auto-approve -json -var size=big"),
    case("""apply -auto-approve -var 'typed={n="1",s=["b","a","b"]}'""", files=TYPED, TF_VAR_typed="{n=2,s=[]}"),
    case("apply -refresh-only -var size=big", input="yes\n"),
    case("apply -destroy", input="yes\n"),
    case("destroy", input="no\n", TF_CLI_ARGS_apply="-auto-approve"),
    case("destroy -auto-approve"),
    case("apply -auto-approve -var size=big ''", "plan ''", "destroy -auto-approve ''"),
    case("plan -out=/dev/null", "plan -out /dev/null -var size=big -detailed-exitcode"),
    case("apply -auto-approve", files=PROVISIONER, TF_CLI_ARGS_init="-upgrade", TF_CLI_ARGS_plan="-lock=false"),
    case("destroy -auto-approve -json"),
    case("apply -auto-approve=false -var size=big", TF_CLI_ARGS_apply="-auto-approve"),
    case("apply", TF_CLI_ARGS_apply="-auto-approve -var-file=big.tfvars", TF_CLI_ARGS_plan="-destroy"),
    case("apply -auto-approve", TF_CLI_ARGS="-input=false -var 'size=a b'", TF_CLI_ARGS_apply="-var size=lost"),
    case("", TF_CLI_ARGS="apply -auto-approve -var size=big"),
    case("-chdir=../stack apply -auto-approve -var-file=big.tfvars"),
    case("workspace new blue", "apply", "destroy", input="yes\n"),
    case("apply -auto-approve", TF_WORKSPACE="green"),
    case("apply -state=other.tfstate -backup=- -no-color", input="yes\n"),
    case("apply -state-out other.tfstate -var size=big", input="yes\n"),
    case("apply -auto-approve", files=ASKS, input="ann\n"),
    case("apply", "plan -input=false", files=ASKS, input="ann\nyes\n"),
    case(
        "apply -auto-approve -var size=big -var token=t", files=EPHEMERAL, since={"terraform": (1, 10), "tofu": (1, 11)}
    ),
    case("apply -auto-approve", files=EPHEMERAL | ASKS, input="ann\n", since={"terraform": (1, 10), "tofu": (1, 11)}),
    case(
        "apply -auto-approve -var size=big", files=EPHEMERAL, input="t\n", since={"terraform": (1, 10), "tofu": (1, 11)}
    ),
    case(
        "apply -auto-approve -var size=big -var passphrase=sixteen-letters-or-more",
        files=ENCRYPTED,
        since={"tofu": (1, 8)},
    ),
    case(
        "apply -auto-approve -var size=big",
        files=ENCRYPTED,
        TF_VAR_passphrase="sixteen-letters-or-more",
        since={"tofu": (1, 8)},
    ),
    case("apply -exclude=TYPE.b -var size=big -concise", input="yes\n", files=EXTRA, since={"tofu": (1, 9)}),
    case("plan", "apply -auto-approve", files={"broken.tf": 'output "x" { value = var.undeclared }\n'}),
    case(
        "apply -json -var size=big",
        "apply -auto-approve -var size=big -out=saved",
        "apply -auto-approve -var size=big -no-such-flag",
        "apply -auto-approve=yes -var size=big",
        "apply -auto-approve -refresh false -var size=big",
        "apply -auto-approve -state",
        "apply -auto-approve --no-color",
        "apply no-such-plan",
        "destroy -auto-approve -refresh-only",
        "destroy -auto-approve -destroy",
        "plan -auto-approve",
        "-no-color apply -auto-approve -var size=big",
        "-chdir=nowhere apply",
    ),
]


@pytest.mark.parametrize(("lines", "files", "input", "since", "env"), CASES)
def test_same_as_the_bare_binary(tmp_path, binary, template, lines, files, input, since, env):
    outcomes = []
    for side in ("bare", "guarded"):
        project = Project(tmp_path / side / "stack", binary)
        if since and project.version < since.get(project.program, (99,)):
            pytest.skip("this binary lacks the feature")
        template(project, spelled(MAIN, project))
        project.write({name: spelled(text, project) for name, text in (FILES | files).items()})
        program = TFGUARD if side == "guarded" else project.binary
        results = [project.run(program, *shlex.split(spelled(line, project)), input=input, env=env) for line in lines]
        outcomes.append(([(result.returncode, steady(result.stdout)) for result in results], states(project)))
    (bare_runs, bare_states), (guarded_runs, guarded_states) = outcomes
    for line, bare, guarded in zip(lines, bare_runs, guarded_runs, strict=True):
        assert guarded[1] == bare[1], line
        assert guarded[0] == bare[0], line
    assert guarded_states == bare_states


@pytest.mark.parametrize("flags", [[], ["-no-color"], ["-state-out=other.tfstate"]])
def test_a_destroy_that_leaves_outputs_ends_as_the_bare_binary_s(tmp_path, binary, template, flags):
    """Only the end is compared, since the warning about -target comes earlier than it does there."""
    endings = []
    for side in ("bare", "guarded"):
        project = Project(tmp_path / side, binary)
        template(project, spelled(MAIN, project))
        run = project.tfguard if side == "guarded" else project.terraform
        output = run("destroy", "-auto-approve", spelled("-target=TYPE.a", project), *flags, check=True).stdout
        endings.append(output[output.index("Destroy complete!") :])
    assert endings[0] == endings[1]


def spelled(text, project):
    """The built-in type needs no provider to be started, which halves the time."""
    type, triggers = (
        ("terraform_data", "triggers_replace") if project.version >= (1, 4) else ("null_resource", "triggers")
    )
    return text.replace("TYPE", type).replace("TRIGGERS", triggers)


def steady(text):
    """Without what differs between any two runs: IDs, times and durations."""
    # The one known difference: Terraform warns of this flag for the plan and again for the apply.
    text = re.sub(r"\nWarning: Deprecated flag: -state\n\n.*\n.*\n", "", text)
    text = re.sub(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\d{12,}", "ID", text)
    return re.sub(r'"@timestamp":"[^"]*"|after \d+s|"elapsed_seconds":\d+', "", text)


def states(project):
    found = {}
    for file in project.directory.rglob("*.tfstate"):
        state = json.loads(steady_state(file.read_text()) or "{}")
        found[file.relative_to(project.directory)] = state.get("resources"), state.get("outputs")
    return found


def steady_state(text):
    return re.sub(r'"id": ?"[^"]*"', '"id":"ID"', text)
