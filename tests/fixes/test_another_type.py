"""A provider that cannot move an object to another type: `removed` with `import`, against a stand-in cluster."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

MAIN = """
provider "kubernetes" {
  host = "%s"
}

resource "%s" "team" {
  for_each = toset(%s)
  metadata {
    name = each.key
  }
}
"""
IMPORT = 'import {\n  to = kubernetes_namespace.team["%s"]\n  id = "%s"\n}\n'


class Namespaces(BaseHTTPRequestHandler):
    """Every namespace exists."""

    def do_GET(self):
        metadata = {"name": self.path.partition("?")[0].rpartition("/")[2], "uid": "1", "resourceVersion": "1"}
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"kind": "Namespace", "apiVersion": "v1", "metadata": metadata}).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def cluster():
    with ThreadingHTTPServer(("127.0.0.1", 0), Namespaces) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize(("names", "fate_of_b"), [('["a", "b"]', "forget"), ('["a"]', "delete")])
def test_what_gets_the_new_type_is_imported_and_nothing_else_is_forgotten(project, cluster, names, fate_of_b):
    imports = "".join(IMPORT % (name, name) for name in "ab")
    project.write({"main.tf": MAIN % (cluster, "kubernetes_namespace", '["a", "b"]') + imports}).init().apply()
    project.write({"main.tf": MAIN % (cluster, "kubernetes_namespace_v1", names)})
    result = project.tfguard("fix", "--write", '--keep=kubernetes_namespace.team["a"]')
    assert result.stderr.count("Checking the patch") == 1, result.stderr
    changes = json.loads(project.plan_json())["resource_changes"]
    actions = {it.get("previous_address", it["address"]): it["change"]["actions"] for it in changes}
    assert actions.pop('kubernetes_namespace.team["a"]') == ["forget"]
    assert actions.pop('kubernetes_namespace.team["b"]') == [fate_of_b]
    assert actions == {f'kubernetes_namespace_v1.team["{name}"]': ["no-op"] for name in json.loads(names)}
