"""The copy that patches are planned in: it reads no object again, and never reaches the user's backend."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from tests.support.hcp import serve_hcp
from tests.support.project import Project
from tests.support.stories import CASE_BLIND, pet
from tfguard.fixes.verify.no_backend import without_backend, without_encryption

CORE = pet("a", 'prefix = "Core"')
KEYS = """
key_provider "pbkdf2" "key" { passphrase = "a passphrase for a test" }
method "aes_gcm" "main" { keys = key_provider.pbkdf2.key }
state { method = method.aes_gcm.main }
plan { method = method.aes_gcm.main }
"""


@pytest.fixture
def backend():
    """An `http` backend on loopback: its address, and the method of each request."""
    requests, state = [], [b""]

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            requests.append(self.command)
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            if self.command == "POST":
                state[0] = body
            self.send_response(200)
            self.end_headers()
            self.wfile.write(state[0] if self.command == "GET" else b"")

        do_GET = do_POST = do_LOCK = do_UNLOCK = answer

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/state", requests
        server.shutdown()


def respelled(project, settings=""):
    files = {"main.tf": CORE, "settings.tf": f"terraform {{\n{settings}\n}}\n", ".tfguard.hcl": CASE_BLIND}
    return project.write(files).init().apply().edit("main.tf", "Core", "core")


def test_a_remote_state_is_only_ever_read(each_project, backend):
    address, requests = backend
    names = "".join(f'{name} = "{address}"\n' for name in ("address", "lock_address", "unlock_address"))
    project = respelled(each_project, f'backend "http" {{\n{names}}}')
    project.write({"plan.json": project.plan_json()})
    for plan in ("saved.tfplan", "plan.json"):
        requests.clear()
        assert '+  prefix = "Core"' in project.tfguard("fix", f"--plan={plan}", check=True).stdout
        assert set(requests) <= {"GET"}


def test_in_hcp_terraform_only_the_first_plan_is_a_run(project, tmp_path):
    main = 'resource "terraform_data" "db" {\n  triggers_replace = "%s"\n}\n'
    worker = Project(tmp_path / "worker", project.program).write({"main.tf": main % "old"}).apply()
    state = worker.read("terraform.tfstate")
    with serve_hcp(worker) as hcp:
        hcp.connect(project.write({"main.tf": main % "new"}))
        result = project.tfguard("fix", "--write", "--keep=terraform_data.db")
    assert (result.returncode, project.read("main.tf")) == (0, main % "old"), result.stderr
    assert [run.speculative for run in hcp.runs.values()] == [True]
    assert worker.read("terraform.tfstate") == state


@pytest.mark.parametrize("plan", ["saved.tfplan", "plan.json"])
def test_what_changes_in_the_cloud_after_the_first_plan_is_not_seen(project, tmp_path, plan):
    notes = [tmp_path / "early.txt", tmp_path / "late.txt"]
    files = "".join(
        f'resource "local_file" "{note.stem}" {{\n filename = "{note}"\n content = "x"\n}}\n' for note in notes
    )
    respelled(project.write({"notes.tf": files}))
    notes[0].unlink()
    project.write({"plan.json": project.plan_json()})
    notes[1].unlink()
    result = project.tfguard("fix", f"--plan={plan}", check=True)
    assert (result.stderr.count("…"), '+  prefix = "Core"' in result.stdout) == (1, True)


@pytest.mark.parametrize("given_in", ["file", "environment"])
def test_an_encrypted_state_and_plan(tmp_path, given_in):
    project = Project(tmp_path / "stack", "tofu")
    if given_in == "environment":
        project.env["TF_ENCRYPTION"] = KEYS
    respelled(project, f"encryption {{{KEYS}}}" if given_in == "file" else "")
    state = project.read("terraform.tfstate")
    project.tfguard("fix", "--write", check=True)
    assert (project.read("main.tf"), project.read("terraform.tfstate")) == (CORE, state)
    assert "encrypted_data" in state


@pytest.mark.parametrize(
    ("name", "text", "left"),
    [
        (
            "a.tf",
            'terraform {\n backend "s3" {\n key = "k"\n }\n required_version = "1"\n}',
            'terraform { required_version = "1" }',
        ),
        (
            "a.tf",
            "\ufeffterraform {\r\n cloud {}\r\n}\r\nlocals { cloud = 1 }",
            "\ufeffterraform { } locals { cloud = 1 }",
        ),
        (
            "a.tf.json",
            '{"terraform": [{"backend": {"s3": {}}}], "locals": {"n": 1.10}}',
            '{"terraform":[{}],"locals":{"n":1.10}}',
        ),
        ("a.tf.json", '{"locals": {"backend": 1}}', '{"locals": {"backend": 1}}'),
    ],
)
def test_only_the_backend_is_taken_out_of_a_file(name, text, left):
    assert " ".join(without_backend(Path(name), text.encode()).decode().split()) == left


def test_keys_stay_for_the_states_that_data_sources_read():
    assert json.loads(without_encryption('{"key_provider": {}, "state": {}, "plan": {}}')) == {"key_provider": {}}


def test_a_module_behind_a_linked_folder_is_patched_in_the_copy(project):
    project.write(
        {"modules/m/main.tf": pet("a", 'prefix = "old"'), "dev/main.tf": 'module "m" { source = "./modules/m" }'}
    )
    (project.directory / "dev/modules").symlink_to("../modules")
    for command in (["init"], ["apply", "-auto-approve"]):
        project.terraform(*command, cwd="dev", check=True)
    project.edit("modules/m/main.tf", "old", "new").tfguard("fix", "--write", "--keep=*", cwd="dev", check=True)
    assert '"old"' in project.read("modules/m/main.tf")


def test_a_saved_plan_that_lacks_a_file_is_refused(project):
    project.write({"main.tf": pet("a", 'prefix = "old"')}).init().apply().edit("main.tf", "old", "new").plan_json()
    result = project.write({"outputs.tf": 'output "o" { value = 1 }'}).tfguard("fix", "--plan=saved.tfplan")
    assert (result.returncode, "outputs.tf was added" in result.stderr) == (2, True)
