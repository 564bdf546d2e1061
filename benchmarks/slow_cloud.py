"""`fix --plan` beside one plan with refresh, on 1,000 objects behind a stand-in that answers in 150 ms."""

import json
import threading
import time
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from measuring import Job, in_turn, output

OBJECTS = 1000
SECONDS_TO_ANSWER = 0.15

SOURCE = """
provider "aws" {
  region                      = "us-east-1"
  skip_credentials_validation = true
  skip_metadata_api_check     = true
  skip_requesting_account_id  = true
  endpoints { ssm = "ENDPOINT" }
}

resource "aws_ssm_parameter" "setting" {
  count = OBJECTS
  name  = "/shop/${count.index}"
  type  = "String"
  value = "on"
}

resource "random_pet" "web" {
  keepers = { at = timestamp() }
}
"""


class ParameterStore(BaseHTTPRequestHandler):
    """Has every parameter that it is asked about."""

    protocol_version = "HTTP/1.1"
    delay = 0.0

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        name = request.get("Name") or request.get("ParameterFilters", [{}])[0].get("Values", [""])[0]
        parameter = {
            "Name": name,
            "Type": "String",
            "Value": "on",
            "Version": 1,
            "Tier": "Standard",
            "DataType": "text",
        }
        body = json.dumps({"Parameter": parameter, "Parameters": [parameter], "TagList": [], "Version": 1}).encode()
        time.sleep(self.delay)
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *arguments: object) -> None:
        pass


def fixing_in_a_slow_cloud(tfguard: Path, root: Path) -> Iterator[str]:
    folder = root / "slow-cloud"
    folder.mkdir()
    with ThreadingHTTPServer(("127.0.0.1", 0), ParameterStore) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        source = SOURCE.replace("ENDPOINT", f"http://127.0.0.1:{server.server_port}").replace("OBJECTS", str(OBJECTS))
        (folder / "main.tf").write_text(source)
        for words in (["init"], ["apply", "-auto-approve"], ["plan", "-out=tfplan"]):
            output(["terraform", *words], folder)
        ParameterStore.delay = SECONDS_TO_ANSWER
        jobs = [Job([tfguard, "fix", "--plan", "tfplan"], folder), Job(["terraform", "plan"], folder)]
        ours, theirs = in_turn(jobs, 1)
        server.shutdown()
    yield "| Behind a slow cloud | tfguard | One `terraform plan` | Ratio |\n|---|---|---|---|"
    figures = f"{ours.seconds:.3g} s | {theirs.seconds:.3g} s | {ours.seconds / theirs.seconds:.2f}"
    yield f"| `fix --plan`, {OBJECTS:,} objects, 150 ms a call | {figures} |"
