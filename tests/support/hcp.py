"""A stand-in for HCP Terraform on loopback, with one workspace. It plans and applies uploads with the real binary.

The statuses follow the API's documentation. Nothing here has been compared with the real service.
"""

import io
import json
import re
import tarfile
import threading
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

from tests.support.project import Project

TOKEN = "made-up.atlasv1.token"
CLOUD_FILE = "cloud.tf"


@dataclass
class Run:
    id: str
    speculative: bool
    status: str
    has_changes: bool
    plan_log: str
    plan_json: str
    apply_log: str = ""


class Hcp:
    """The workspace acme/app. `worker` is the project in which its runs execute, and which holds its state."""

    def __init__(self, worker: Project):
        self.worker = worker
        self.host = ""
        self.runs = {}
        self.execution_mode = "remote"
        self.vcs = False
        self.denied = set()
        """Of `admin`, `apply` and `discard`. The last stands for a right that is taken away during a run."""
        self.moved_to = None
        """Where requests to discard are redirected."""
        self.planning = threading.Event()
        """While it is set, a new run stays in the status `planning`."""
        self.requests = []
        """The method, path and Authorization header of each."""
        self._speculative = False

    @property
    def statuses(self):
        return [run.status for run in self.runs.values()]

    def connect(self, project, block=""):
        """Gives the project a `cloud` block, and a CLI configuration that leads here with no TLS."""
        config = project.directory.parent / "terraformrc"
        services = dict.fromkeys(("tfe.v2", "tfe.v2.1"), f"http://{self.host}/api/v2/")
        listed = "".join(f'    "{name}" = "{url}"\n' for name, url in services.items())
        config.write_text(
            f'host "{self.host}" {{\n  services = {{\n{listed}  }}\n}}\n'
            f'credentials "{self.host}" {{\n  token = "{TOKEN}"\n}}\n'
        )
        project.env["TF_CLI_CONFIG_FILE"] = str(config)
        cloud = f'hostname = "{self.host}"\norganization = "acme"\n{block}\nworkspaces {{ name = "app" }}'
        return project.write({CLOUD_FILE: f"terraform {{\ncloud {{\n{cloud}\n}}\n}}\n"}).init()

    def answer(self, method, url, authorization, body):
        """A status and a body. The body of a redirect is its target."""
        parts = urlsplit(url)
        self.requests.append((method, parts.path, authorization))
        if parts.path.startswith("/api/") and authorization != f"Bearer {TOKEN}":
            return 401, {}
        routes = {
            "GET /api/v2/ping": lambda: (204, b""),
            "GET /api/v2/organizations/acme/entitlement-set": self._entitlements,
            "GET /api/v2/(?:organizations/acme/workspaces/app|workspaces/ws-1)": self._workspace,
            "GET /api/v2/organizations/acme/workspaces": lambda: (200, {"data": [self._workspace()[1]["data"]]}),
            "POST /api/v2/workspaces/ws-1/actions/(?:un)?lock": self._workspace,
            "GET /api/v2/workspaces/ws-1/current-state-version": self._state_version,
            "GET /storage/state": lambda: (200, self.worker.read("terraform.tfstate")),
            "POST /api/v2/workspaces/ws-1/configuration-versions": lambda: self._new_version(json.loads(body)),
            "GET /api/v2/configuration-versions/cv-1": self._version,
            "PUT /storage/upload": lambda: self._unpack(body),
            "POST /api/v2/runs": lambda: self._plan(json.loads(body)["data"]["attributes"]),
            r"GET /api/v2/runs/run-(\d+)": self._run,
            r"GET /api/v2/runs/run-\d+/run-events": lambda: (200, {"data": []}),
            r"POST /api/v2/runs/run-(\d+)/actions/(apply|discard|cancel)": self._act,
            r"GET /api/v2/(plan|appl)(?:s|ies)/\w+-(\d+)": lambda kind, n: (200, {"data": self._phase(kind, n)}),
            r"GET /api/v2/plans/plan-(\d+)/json-output": self._json_output,
            r"GET /storage/json/(\d+)": lambda number: (200, self.runs[number].plan_json),
            r"GET /storage/log/(plan|appl)/(\d+)": lambda kind, n: self._log(kind, n, parse_qs(parts.query)),
        }
        for pattern, handler in routes.items():
            if found := re.fullmatch(pattern, f"{method} {parts.path}"):
                return handler(*found.groups())
        return 404, {}

    def _entitlements(self):
        return 200, {"data": _object("entitlement-sets", "org-1", {"operations": True})}

    def _workspace(self):
        attributes = {
            "name": "app",
            "execution-mode": self.execution_mode,
            "operations": self.execution_mode != "local",
            "terraform-version": "latest",
            "permissions": {
                "can-queue-run": True,
                "can-queue-apply": "apply" not in self.denied,
                "can-update": "admin" not in self.denied,
            },
            "vcs-repo": {"identifier": "acme/app"} if self.vcs else None,
        }
        organization = {"organization": {"data": {"id": "acme", "type": "organizations"}}}
        return 200, {"data": _object("workspaces", "ws-1", attributes) | {"relationships": organization}}

    def _state_version(self):
        if not (self.worker.directory / "terraform.tfstate").exists():
            return 404, {}
        attributes = {"hosted-state-download-url": f"http://{self.host}/storage/state"}
        return 200, {"data": _object("state-versions", "sv-1", attributes)}

    def _new_version(self, request):
        self._speculative = request["data"]["attributes"]["speculative"]
        return self._version()

    def _version(self):
        attributes = {"status": "uploaded", "upload-url": f"http://{self.host}/storage/upload"}
        return 200, {"data": _object("configuration-versions", "cv-1", attributes)}

    def _unpack(self, archive):
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            for member in files:
                if re.fullmatch(r"\w+\.tf", member.name) and member.name != CLOUD_FILE:
                    self.worker.write({member.name: files.extractfile(member).read()})
        return 200, b""

    def _plan(self, attributes):
        number = str(len(self.runs) + 1)
        flags = ["-destroy"] if attributes.get("is-destroy") else []
        values = "".join(f"{item['key']} = {item['value']}\n" for item in attributes.get("variables") or ())
        self.worker.write({"run.auto.tfvars": values})
        planned = self.worker.terraform("plan", "-no-color", "-detailed-exitcode", f"-out={number}.tfplan", *flags)
        shown = self.worker.terraform("show", "-json", f"{number}.tfplan")
        status = {0: "planned_and_finished", 1: "errored", 2: "planned_and_saved"}[planned.returncode]
        if self._speculative and status == "planned_and_saved":
            status = "planned_and_finished"
        if self.planning.is_set():
            status = "planning"
        log = planned.stdout.partition("─")[0] + planned.stderr
        self.runs[number] = Run(f"run-{number}", self._speculative, status, planned.returncode == 2, log, shown.stdout)
        return 201, self._run(number)[1]

    def _run(self, number):
        run = self.runs[number]
        waiting = run.status == "planned_and_saved"
        actions = {"is-confirmable": waiting, "is-discardable": waiting, "is-cancelable": run.status == "planning"}
        attributes = {"status": run.status, "has-changes": run.has_changes, "actions": actions, "permissions": {}}
        included = [self._workspace()[1]["data"], self._phase("plan", number), self._phase("appl", number)]
        related = {
            name: {"data": {"id": item["id"], "type": item["type"]}}
            for name, item in zip(("workspace", "plan", "apply"), included, strict=True)
        }
        return 200, {"data": _object("runs", run.id, attributes) | {"relationships": related}, "included": included}

    def _phase(self, kind, number):
        run = self.runs[number]
        attributes = {
            "status": {"errored": "errored", "planning": "running"}.get(run.status, "finished"),
            "has-changes": run.has_changes,
            "log-read-url": f"http://{self.host}/storage/log/{kind}/{number}",
        }
        if kind == "plan":
            return _object("plans", f"plan-{number}", attributes)
        return _object("applies", f"apply-{number}", attributes)

    def _act(self, number, action):
        run = self.runs[number]
        if action == "discard" and self.moved_to:
            return 307, self.moved_to
        if self.denied & {"apply", action}:
            return 404, {}
        if run.status != ("planning" if action == "cancel" else "planned_and_saved"):
            return 409, {}
        if action == "apply":
            # The CLI skips the first three lines of an apply's log.
            run.apply_log = (
                "\n\n\n" + self.worker.terraform("apply", "-no-color", f"{number}.tfplan", check=True).stdout
            )
        run.status = {"apply": "applied", "discard": "discarded", "cancel": "canceled"}[action]
        return 202, b""

    def _json_output(self, number):
        if "admin" in self.denied:
            return 404, {}
        return 307, f"http://localhost:{self.host.partition(':')[2]}/storage/json/{number}"

    def _log(self, kind, number, query):
        run = self.runs[number]
        text = run.plan_log if kind == "plan" else run.apply_log
        log = b"" if run.status == "planning" else f"\x02{text}\x03".encode()
        offset = int(query["offset"][0])
        return 200, log[offset : offset + int(query["limit"][0])]


def _object(kind, name, attributes):
    return {"id": name, "type": kind, "attributes": attributes}


@contextmanager
def serve_hcp(worker):
    hcp = Hcp(worker)

    class Handler(BaseHTTPRequestHandler):
        def respond(self):
            status, answer = hcp.answer(self.command, self.path, self.headers["Authorization"], self.read_body())
            self.send_response(status)
            self.send_header("TFP-API-Version", "2.6")
            self.send_header("TFP-AppName", "HCP Terraform")
            if status == 307:
                self.send_header("Location", answer)
            self.end_headers()
            text = json.dumps(answer) if isinstance(answer, dict) else answer
            self.wfile.write(text.encode() if isinstance(text, str) else text)

        do_GET = do_POST = do_PUT = respond

        def read_body(self):
            return self.rfile.read(int(self.headers["Content-Length"] or 0))

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        hcp.host = f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield hcp
        finally:
            server.shutdown()
