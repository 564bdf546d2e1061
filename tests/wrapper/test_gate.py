"""Every route to a replacement is judged, and what cannot be judged is not applied."""

import json
import shlex

import pytest

from tests.support.stand_ins import script

NEW = "-var=prefix=new"
PROTECT = {".tfguard.hcl": 'protect "random_pet.db" {\n  reason = "customer data"\n}\n'}


def assert_blocked(project, result, cause="Apply blocked"):
    assert (result.returncode, project.state()["random_pet.db"]["prefix"]) == (1, "old"), result.stderr
    assert cause in result.stderr
    assert "Traceback" not in result.stderr


@pytest.mark.parametrize(
    ("line", "env"),
    [
        (f"apply -auto-approve {NEW}", {}),
        (f"apply {NEW}", {}),
        (f"'' apply -auto-approve {NEW}", {}),
        ("apply", {"TF_CLI_ARGS_apply": f"-auto-approve {NEW}"}),
        ("", {"TF_CLI_ARGS": f"apply -auto-approve {NEW}"}),
        ("apply saved", {}),
        ("apply -target=null_resource.other -- saved", {}),
        ("apply", {"TF_CLI_ARGS_apply": "saved"}),
    ],
)
def test_every_route_is_judged(each_pet, line, env):
    if "saved" in line + str(env):
        each_pet.terraform("plan", NEW, "-out=saved", check=True)
    result = each_pet.tfguard(*shlex.split(line), env=env, input="yes\n")
    assert_blocked(each_pet, result)
    assert "random_pet.db" in result.stderr
    assert "Enter a value" not in result.stdout
    assert "tfguard-" not in result.stdout


def test_the_words_that_are_passed_through_unjudged_apply_nothing(each_pet):
    for word in ("-v", "-version", "--version", "-h", "-help", "--help"):
        each_pet.tfguard("apply", "-auto-approve", NEW, word, check=True)
    assert each_pet.state()["random_pet.db"]["prefix"] == "old"


def test_piped_answers_justify_nothing(pet):
    assert_blocked(pet, pet.tfguard("apply", NEW, input="allow\nrandom_pet.db\nyes\n"))


def test_a_requested_replacement_passes(pet):
    before = pet.state()
    assert pet.tfguard("apply", "-auto-approve", "-replace=random_pet.db", NEW).returncode == 0
    assert pet.state() != before


@pytest.mark.parametrize("line", ["destroy -auto-approve", "apply -destroy -auto-approve", "apply saved"])
def test_protect_stops_every_destroy(pet, line):
    pet.write(PROTECT).terraform("plan", "-destroy", "-out=saved", check=True)
    assert_blocked(pet, pet.tfguard(*line.split()), "customer data")


def test_a_deposed_object_is_judged(pet):
    state = json.loads(pet.read("terraform.tfstate"))
    instances = state["resources"][0]["instances"]
    instances.append({**instances[0], "deposed": "0a1b2c3d"})
    pet.write(PROTECT | {"terraform.tfstate": json.dumps(state)})
    assert_blocked(pet, pet.tfguard("apply", "-auto-approve"), "customer data")
    assert "0a1b2c3d" in pet.read("terraform.tfstate")


@pytest.mark.parametrize("actions", ['"create","forget"', '"forget","create"', '"transmute"'])
def test_actions_of_newer_releases_are_blocked(pet, tmp_path, actions):
    newer = f"""
        case " $* " in *" show "*) "$REAL" "$@" | sed 's/"delete","create"/{actions}/g'; exit;; esac
        exec "$REAL" "$@"
    """
    env = {"TFGUARD_TERRAFORM": script(tmp_path / "newer", newer), "REAL": pet.binary}
    assert_blocked(pet, pet.tfguard("apply", "-auto-approve", NEW, env=env))


@pytest.mark.parametrize(("mode", "status"), [("enforce", 2), ("warn", 2), ("strict", 1)])
def test_only_strict_mode_fails_a_plan(pet, mode, status):
    result = pet.tfguard("plan", "-detailed-exitcode", NEW, env={"TFGUARD_MODE": mode})
    assert result.returncode == status
    assert "random_pet.db would be replaced" in result.stderr
    assert "would be replaced" not in result.stdout


@pytest.mark.parametrize("mode", ["warn", "off"])
def test_the_ways_round_say_so(pet, mode):
    result = pet.tfguard("apply", "-auto-approve", NEW, env={"TFGUARD_MODE": mode})
    assert (result.returncode, pet.state()["random_pet.db"]["prefix"]) == (0, "new")
    assert f"TFGUARD_MODE={mode}" in result.stderr


def test_a_mistyped_mode_is_no_way_round(pet):
    assert_blocked(pet, pet.tfguard("apply", "-auto-approve", NEW, env={"TFGUARD_MODE": "of"}), "TFGUARD_MODE is 'of'")


def test_a_run_with_nothing_to_report_prints_nothing(each_pet):
    result = each_pet.tfguard("apply", "-auto-approve")
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize("saved", [False, True])
def test_a_block_is_a_diagnostic_in_the_json_stream(each_pet, saved):
    each_pet.terraform("plan", NEW, "-out=saved", check=True)
    result = each_pet.tfguard("apply", "-json", *(["saved"] if saved else ["-auto-approve", NEW]))
    events = [json.loads(line) for line in result.stdout.splitlines()]
    assert_blocked(each_pet, result)
    assert [event["type"] == "version" for event in events] == [True] + [False] * (len(events) - 1)
    assert (events[-1]["@level"], events[-1]["diagnostic"]["severity"]) == ("error", "error")
    assert "random_pet.db" in events[-1]["diagnostic"]["detail"]


def test_bad_settings_stop_even_a_harmless_apply(pet):
    pet.write({".tfguard.hcl": 'protct "x.y" {\n}\n', "more.tf": 'resource "random_pet" "more" {}'})
    result = pet.tfguard("apply", "-auto-approve")
    assert_blocked(pet, result, ".tfguard.hcl:1")
    assert "TFGUARD_MODE=warn" in result.stderr
    assert "random_pet.more" not in pet.state()

    planned = pet.tfguard("plan")
    assert (planned.returncode, "an apply would be refused" in planned.stderr) == (0, True)
    warned = pet.tfguard("apply", "-auto-approve", env={"TFGUARD_MODE": "warn"})
    assert (warned.returncode, "unchecked" in warned.stderr, "random_pet.more" in pet.state()) == (0, True, True)


def test_a_crashing_policy_stops_the_apply_and_shows_no_value(pet):
    pet.write({"rules/boom.py": '"""Fails."""\ndef explain(difference):\n    raise KeyError(difference.planned)\n'})
    pet.edit("main.tf", '{ default = "old" }', "{ sensitive = true }")
    result = pet.tfguard("apply", "-auto-approve", "-var=prefix=hunter2", env={"TFGUARD_POLICY_DIR": "rules"})
    assert_blocked(pet, result, "boom")
    assert "hunter2" not in result.stdout + result.stderr


def test_an_unreadable_plan_is_not_applied(pet):
    pet.write({"saved": "not a plan"})
    result = pet.tfguard("apply", "saved")
    assert_blocked(pet, result, "cannot read the plan")
    assert "tfguard-" not in result.stderr


def test_the_file_that_was_judged_is_the_file_that_is_applied(pet, tmp_path):
    pet.terraform("plan", NEW, "-out=replacing", check=True)
    pet.terraform("plan", "-out=saved", check=True)
    swap = 'case " $* " in *" apply "*) cp replacing saved;; esac\nexec "$REAL" "$@"'
    env = {"TFGUARD_TERRAFORM": script(tmp_path / "swap", swap), "REAL": pet.binary}
    assert pet.tfguard("apply", "saved", env=env).returncode == 0
    assert pet.state()["random_pet.db"]["prefix"] == "old"


def test_a_plan_that_fails_on_prevent_destroy_has_findings(each_pet):
    each_pet.edit("main.tf", "var.prefix\n", "var.prefix\n  lifecycle { prevent_destroy = true }\n")
    result = each_pet.tfguard("apply", "-auto-approve", NEW)
    assert_blocked(each_pet, result, "cannot be destroyed")
    # Older releases leave the refused change out of the failed plan.
    assert ("random_pet.db would be replaced" in result.stderr) == (each_pet.version >= (1, 6))


def test_an_earlier_plan_file_is_not_taken_for_a_failed_plan(pet):
    pet.terraform("plan", NEW, "-out=saved", check=True)
    result = pet.write({"broken.tf": "resource {"}).tfguard("plan", "-out=saved")
    assert (result.returncode, "would be replaced" in result.stderr) == (1, False)


def test_reports_are_written_for_harmless_and_for_blocked_plans(pet):
    for flags, blocked in (([NEW], True), ([], False)):
        pet.tfguard("plan", *flags, env={"TFGUARD_REPORT": "json:report.json"}, check=True)
        assert json.loads(pet.read("report.json"))["blocked"] is blocked
    pet.write({"broken.tf": "resource {"}).tfguard("plan", env={"TFGUARD_REPORT": "json:report.json"})
    assert not (pet.directory / "report.json").exists()


def test_variables_from_a_pipe_last_until_the_apply(each_pet):
    if each_pet.version < (1, 11):
        pytest.skip("this binary has no ephemeral variables")
    each_pet.write({"more.tf": 'variable "token" { ephemeral = true }\nresource "random_pet" "more" {}'})
    each_pet.run("bash", "-c", """tfguard apply -auto-approve -var-file=<(echo 'token = "t"')""", check=True)
    assert "random_pet.more" in each_pet.state()


@pytest.mark.parametrize(("command", "status"), [("plan", 0), ("apply", 1)])
def test_a_bad_report_request_is_named_once(pet, command, status):
    result = pet.tfguard(command, env={"TFGUARD_REPORT": "bad"})
    assert (result.returncode, result.stderr.count("FORMAT:PATH")) == (status, 1)


def test_a_plan_that_is_thrown_away_is_judged(each_pet):
    assert "random_pet.db would be replaced" in each_pet.tfguard("plan", NEW, "-out=/dev/null", check=True).stderr


def test_a_destroy_flag_beside_a_saved_plan_asks_for_nothing(pet):
    pet.terraform("plan", "-out=saved", NEW, check=True)
    assert_blocked(pet, pet.tfguard("apply", "-destroy", "-replace=random_pet.db", "saved"))


def test_a_run_says_that_provider_actions_are_not_judged(project):
    if project.program != "terraform" or project.version < (1, 14):
        pytest.skip("actions came with Terraform 1.14")
    project.write({"main.tf": 'action "local_command" "greet" {\n  config {\n    command = "true"\n  }\n}\n'}).init()
    result = project.tfguard("plan", "-invoke=action.local_command.greet", check=True)
    assert "1 provider action, which tfguard does not judge" in " ".join(result.stderr.split())
