"""The `remote` backend cannot save a plan. The server here knows just enough for the real binary to say so."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

WORKSPACE = {
    "name": "app",
    "operations": True,
    "execution-mode": "remote",
    "terraform-version": "latest",
    "permissions": {"can-queue-run": True, "can-queue-apply": True, "can-update": True},
}
ANSWERS = {
    "/ping": {},
    "/entitlement-set": {"data": {"id": "org-1", "type": "entitlement-sets", "attributes": {"operations": True}}},
    "/workspaces/app": {"data": {"id": "ws-1", "type": "workspaces", "attributes": WORKSPACE}},
}


@pytest.fixture
def remote(each_project, tmp_path):
    """The project, and the paths that something was posted to: a remote run starts with one."""
    posted = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            answer = next((body for end, body in ANSWERS.items() if self.path.partition("?")[0].endswith(end)), None)
            self.send_response(404 if answer is None else 200)
            self.send_header("TFP-API-Version", "2.5")
            self.end_headers()
            self.wfile.write(json.dumps(answer).encode())

        def do_POST(self):
            posted.append(self.path)
            self.send_error(404)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        host = f"127.0.0.1:{server.server_port}"
        config = tmp_path / "terraformrc"
        config.write_text(f'host "{host}" {{\n  services = {{ "tfe.v2.1" = "http://{host}/api/v2/" }}\n}}\n')
        each_project.env["TF_CLI_CONFIG_FILE"] = str(config)
        backend = f'hostname = "{host}"\norganization = "acme"\ntoken = "test"\nworkspaces {{ name = "app" }}'
        yield each_project.write({"main.tf": f'terraform {{\nbackend "remote" {{\n{backend}\n}}\n}}\n'}).init(), posted
        server.shutdown()


def test_an_apply_is_refused_unless_the_mode_is_warn_and_a_plan_goes_ahead(remote):
    project, posted = remote
    refused = project.tfguard("apply", "-auto-approve")
    assert (refused.returncode, posted) == (1, [])
    assert "cannot save them" in refused.stderr
    assert "TFGUARD_MODE=warn" in refused.stderr

    assert "not judged" in project.tfguard("plan").stderr
    assert "unchecked" in project.tfguard("apply", "-auto-approve", env={"TFGUARD_MODE": "warn"}).stderr
    assert posted == ["/api/v2/workspaces/ws-1/configuration-versions"] * 2
