"""Interrupts, kills, a full disk and two runs at once: the state stays whole and nothing is left behind."""

import json
import os
import resource
import signal
import subprocess
import time

import pytest

from tests.support.faulty_provider import use_faulty_provider
from tests.support.stand_ins import script
from tests.support.terminal import finish, spawn
from tests.support.tools import TFGUARD

MORE = {"more.tf": 'resource "random_pet" "more" {}'}


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def start(project, *arguments, env=None):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    environment = project.environment(env)
    return subprocess.Popen(
        [TFGUARD, *arguments], cwd=project.directory, env=environment, text=True, start_new_session=True, **pipes
    )


def read_until(child, text):
    while text not in (line := child.stdout.readline()):
        assert line


@pytest.fixture
def slow(each_project):
    """Its create goes on until the file `finish` exists."""
    return use_faulty_provider(each_project, 'resource "faulty_thing" "slow" {\n  fault = "slow"\n}\n')


def assert_stopped_gracefully(project, status, output):
    # Whether a run whose last create finished counts as a success differs between releases.
    assert (status in (0, 1), "Two interrupts" in output) == (True, False)
    assert "faulty_thing.slow" in project.state()
    assert not list(project.directory.glob(".terraform.tfstate.lock*"))


def finish_create(project):
    # Long enough for a second, wrongly forwarded signal to arrive while the create is still running.
    time.sleep(0.6)
    (project.directory / "finish").touch()


def test_ctrl_c_in_the_middle_of_a_create_reaches_terraform_once(slow):
    child = spawn(slow, "apply", "-auto-approve")
    wait_for((slow.directory / "started").exists)
    child.sendintr()
    child.expect("Interrupt received")
    finish_create(slow)
    assert_stopped_gracefully(slow, *finish(child))


@pytest.mark.parametrize(
    ("number", "senders"),
    [
        (signal.SIGTERM, [os.kill]),
        (signal.SIGINT, [os.kill]),
        (signal.SIGINT, [os.killpg]),
        (signal.SIGTERM, [os.killpg]),
        (signal.SIGTERM, [os.kill, os.killpg]),
    ],
    ids=["TERM", "INT", "INT to the group", "TERM to the group", "as timeout sends it"],
)
def test_a_signal_reaches_terraform_once_whoever_it_is_sent_to(project, number, senders):
    use_faulty_provider(project, 'resource "faulty_thing" "slow" {\n  fault = "slow"\n}\n')
    with start(project, "apply", "-auto-approve") as child:
        wait_for((project.directory / "started").exists)
        for send in senders:
            send(child.pid, number)
        read_until(child, "Interrupt received")
        finish_create(project)
        output = child.stdout.read()
    assert_stopped_gracefully(project, child.returncode, output)


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM, signal.SIGHUP])
@pytest.mark.parametrize("point", ["before -version", "before plan", "after plan", "after show", "before apply"])
def test_a_kill_between_steps_applies_nothing_and_leaves_nothing(pet, tmp_path, private, point, number):
    pause = f"""
        stop() {{ [ "$1" != "{point}" ] || {{ touch {tmp_path}/paused; exec sleep 600; }}; }}
        stop "before $1"; {pet.binary} "$@"; status=$?; stop "after $1"; exit $status
    """
    state, env = pet.read("terraform.tfstate"), {"TFGUARD_TERRAFORM": script(tmp_path / "pausing", pause)}
    with start(pet, "apply", "-auto-approve", "-replace=random_pet.db", env=env) as child:
        wait_for((tmp_path / "paused").exists)
        os.killpg(child.pid, number)
        output = child.stdout.read()
    assert (child.returncode != 0, "Traceback" in output, pet.read("terraform.tfstate")) == (True, False, state)
    wait_for(lambda: not list(private.glob("tfguard-*")))


@pytest.mark.parametrize("flags", [[], ["-json"]])
def test_an_apply_outlives_a_kill_of_tfguard_alone(project, private, flags):
    use_faulty_provider(project, 'resource "faulty_thing" "slow" {\n  fault = "slow"\n}\n')
    with start(project, "apply", "-auto-approve", *flags) as child:
        wait_for((project.directory / "started").exists)
        child.kill()
        wait_for(lambda: not list(private.glob("tfguard-*")))
        (project.directory / "finish").touch()
        assert "Apply complete!" in child.stdout.read()
    assert "faulty_thing.slow" in project.state()
    assert not list(project.directory.glob(".terraform.tfstate.lock*"))


def test_a_reader_that_goes_away_does_not_stop_a_json_apply(pet):
    with start(pet.write(MORE), "apply", "-auto-approve", "-json") as child:
        child.stdout.close()
    assert (child.returncode, "random_pet.more" in pet.state()) == (0, True)


@pytest.mark.parametrize("arguments", [["-auto-approve"], ["saved"]])
@pytest.mark.parametrize("room", [0, 600])
def test_with_no_room_for_the_plan_nothing_is_applied(pet, room, arguments):
    pet.write(MORE).terraform("plan", "-out=saved", check=True)
    state = pet.read("terraform.tfstate")
    result = pet.tfguard(
        "apply", *arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
    )
    assert (result.returncode, "Traceback" in result.stderr, pet.read("terraform.tfstate")) == (1, False, state)


def test_of_two_runs_at_once_the_slower_finds_its_plan_stale(each_pet):
    with start(each_pet.write(MORE), "apply") as slower:
        read_until(slower, "Only 'yes'")
        each_pet.tfguard("apply", "-auto-approve", check=True)
        state = json.loads(each_pet.read("terraform.tfstate"))
        output, _ = slower.communicate("yes\n")
    assert (slower.returncode, "stale" in output) == (1, True)
    assert json.loads(each_pet.read("terraform.tfstate")) == state
