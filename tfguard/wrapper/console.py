"""tfguard's own voice in wrapper mode: stderr, and on stdout only what Terraform itself would print."""

import os
import re
import sys
from datetime import datetime

import msgspec

from tfguard.report.escaping import printable
from tfguard.terraform.process import write_through
from tfguard.terraform.release import Release

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


class Console:
    """Writes for people, or as events where the user asked for -json."""

    def __init__(self, *, json: bool, color: bool) -> None:
        self.json = json
        self.color = color
        self.release: Release | None = None
        self.stream_begun = False
        """The -json stream has had its `version` event, of which there is one, and first."""

    def as_terraform(self, text: str) -> None:
        """Terraform colours its output even for a pipe, unless told -no-color."""
        write_through(1, os.fsencode(text if self.color else _COLOUR.sub("", text)))

    def say(self, *lines: str) -> None:
        self.write("".join(f"{printable(part)}\n" for line in lines for part in line.split("\n")))

    def write(self, text: str) -> None:
        sys.stderr.flush()
        write_through(2, text.encode(sys.stderr.encoding, "backslashreplace"))

    def fail(self, summary: str, detail: str) -> None:
        """Whoever reads a -json stream looks there for the cause of exit 1."""
        if not self.json:
            return
        if self.release and not self.stream_begun:
            version = ".".join(map(str, self.release.version))
            fields = {self.release.program: version, "ui": "1.0"}
            self._event("info", f"{self.release.title} {version}", "version", fields)
            self.stream_begun = True
        diagnostic = {"severity": "error", "summary": summary, "detail": detail}
        self._event("error", f"Error: {summary}", "diagnostic", {"diagnostic": diagnostic})

    def _event(self, level: str, message: str, type: str, fields: dict[str, str] | dict[str, dict[str, str]]) -> None:
        module = f"{self.release.program if self.release else 'terraform'}.ui"
        now = datetime.now().astimezone().isoformat(timespec="microseconds")
        event = {"@level": level, "@message": message, "@module": module, "@timestamp": now, **fields, "type": type}
        write_through(1, msgspec.json.encode(event) + b"\n")
