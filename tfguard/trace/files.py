"""`file` and its family. A saved plan does not hold these files, so they count only if they cannot have changed."""

import os
import re
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import cache, cached_property, partial
from pathlib import Path

from tfguard.hcl.modules import Configuration
from tfguard.hcl.native import parse_template
from tfguard.hcl.syntax import Expr
from tfguard.trace import encoding_functions as encodings
from tfguard.trace.conversion import text
from tfguard.trace.typed_values import Typed, make_set, normal_text
from tfguard.trace.types import STRING, Inexact, Invalid

_OF_CONTENT: dict[str, Callable[[bytes], str]] = {
    "file": lambda data: normal_text(encodings.utf8(data)),
    "filebase64": encodings.to_base64,
    "filebase64sha256": partial(encodings.base64_digest, "sha256"),
    "filebase64sha512": partial(encodings.base64_digest, "sha512"),
    "filemd5": partial(encodings.hex_digest, "md5"),
    "filesha1": partial(encodings.hex_digest, "sha1"),
    "filesha256": partial(encodings.hex_digest, "sha256"),
    "filesha512": partial(encodings.hex_digest, "sha512"),
}
FILE_FUNCTIONS = frozenset({*_OF_CONTENT, "fileexists", "fileset"})

_MOST_ENTRIES = 50_000


class Files:
    """The files beside one configuration. Each method raises Inexact where they may not be what the plan read."""

    def __init__(self, configuration: Configuration) -> None:
        self._configuration = configuration
        self._reader = configuration.reader
        self._call = cache(self._work_out)
        self.parsed = cache(parse_template)

    def call(self, function: str, arguments: list[Typed]) -> Typed:
        return self._call(function, *map(text, arguments))

    def template(self, name: Typed) -> Expr:
        return self.parsed(self.call("file", [name]))

    def _work_out(self, function: str, name: str, *pattern: str) -> Typed:
        if name.startswith("~") or not self._is_the_planned_checkout:
            raise Inexact
        path = self._configuration.directory / name
        if function == "fileset":
            return self._fileset(path, *pattern)
        if pattern:
            raise Invalid
        data = self._read(path)
        if function == "fileexists":
            return data is not None
        if data is None:
            raise Invalid
        return _OF_CONTENT[function](data)

    def _read(self, path: Path) -> bytes | None:
        """None if there certainly was no such file."""
        data = self._reader.read(path)
        if data is not None:
            self._check_unchanged(path)
        elif path.name in self._reader.names(path.parent) or not self._inside_checkout(path):
            raise Inexact
        else:
            self._check_unchanged(next(folder for folder in path.parents if self._reader.names(folder)))
        return data

    def _fileset(self, folder: Path, pattern: str) -> Typed:
        steps = pattern.split("/")
        if re.search(r"[\[\\]|\{[^}]*[/{*?]", pattern) or not {"", ".", ".."}.isdisjoint(steps):
            raise Inexact
        if not self._reader.names(folder):
            raise Inexact
        found = []
        for count, name in enumerate(self._matching(folder, steps)):
            if count > _MOST_ENTRIES:
                raise Inexact
            found.append(normal_text(name))
        return make_set(found, STRING)

    def _matching(self, folder: Path, steps: list[str]) -> Iterator[str]:
        names, (step, *rest) = self._reader.names(folder), steps
        if names:
            self._check_unchanged(folder)
        if step == "**":
            yield from self._matching(folder, rest or ["*"])
            rest, step = steps, "*"
        for name in filter(_glob(step).fullmatch, names):
            if self._reader.is_link(folder / name):
                raise Inexact
            if rest:
                yield from (f"{name}/{inner}" for inner in self._matching(folder / name, rest))
            elif self._reader.read(folder / name) is not None:
                yield name

    def _check_unchanged(self, path: Path) -> None:
        changed, planned = self._reader.changed_at(path), self._configuration.planned_at
        if changed is None or planned is None or _normal(path).is_relative_to(self._configuration.data_dir / "modules"):
            return
        # The plan gives its time to the second, rounded down.
        if not planned or changed >= datetime.fromisoformat(planned).timestamp() + 1:
            raise Inexact

    def _inside_checkout(self, path: Path) -> bool:
        """A path elsewhere may have existed on the machine that made the plan."""
        return _normal(path).is_relative_to(self._configuration.directory)

    @cached_property
    def _is_the_planned_checkout(self) -> bool:
        root = self._configuration.module(())
        return bool(root and root.files and all(self._reader.read(file.path) is not None for file in root.files))


def _normal(path: Path) -> Path:
    return Path(os.path.normpath(path))


def _glob(step: str) -> re.Pattern[str]:
    """One step of a `fileset` pattern, with `*`, `?` and `{a,b}`."""

    def translate(token: re.Match[str]) -> str:
        if token[1] is not None:
            return "(?:" + "|".join(map(re.escape, token[1].split(","))) + ")"
        return ".*" if token[0].startswith("*") else "." if token[0] == "?" else re.escape(token[0])

    return re.compile(re.sub(r"\{([^}]*)\}|\*+|.", translate, step), re.DOTALL)
