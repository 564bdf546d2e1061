"""What the text shows of a `source`, or of a state's place, that Terragrunt or OpenTofu works out."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from tfguard.terraform.backend import LOCATING

_SOURCE = re.compile(r"(?m)\bsource\s*=\s*(.*)")
_ONE_STRING = re.compile(r'"((?:\$\{(?:[^{}]|\{[^{}]*\})*\}|[^"])*)"\s*(?:\}\s*)?(?:(?:#|//).*)?')
_LOCATING = re.compile(rf"\b(?:{'|'.join(LOCATING)}|address)\s*=(.*)")
_NAMED = re.compile(r"\blocals?\.([\w-]+)")
_FROM_OUTSIDE = re.compile(r"\b(?:get_env|run_cmd)\(|\bfeature\.")
_HCL_FILE = re.compile(r"[\w.-]+\.hcl")
_OWN_FOLDER = re.compile(r"^\$\{get_(original_)?terragrunt_dir\(\)\}")


class ComputedSource:
    """Reads the unit's own text, and that of each HCL file whose name it mentions, however indirectly.

    `beside` is text in which no source stands, but the values that one is made of may.
    """

    def __init__(
        self, unit: Path, top: Path, text: str, other_files: Mapping[str, list[str]], beside: str = ""
    ) -> None:
        self._unit = unit
        self._top = top
        texts, seen = [text], set[str]()
        for each in texts:
            names = set(_HCL_FILE.findall(each)) - seen
            seen |= names
            texts += [other for name in sorted(names) for other in other_files.get(name, ())]
        self._sources = _SOURCE.findall(text) or [source for each in texts for source in _SOURCE.findall(each)]
        self._texts = [*texts, beside]

    def may_be(self, module: Path) -> bool:
        return any(self._leads_to(source, module) for source in self._sources)

    def has_varying_state(self) -> bool:
        """Whether the settings that say where its state lies come, through any locals, from outside its files."""
        whole = "\n".join(self._texts)
        values, seen = _LOCATING.findall(whole), set[str]()
        for value in values:
            names = set(_NAMED.findall(value)) - seen
            seen |= names
            values += [other for name in names for other in re.findall(rf"(?m)\b{re.escape(name)}\s*=(.*)", whole)]
        return any(map(_FROM_OUTSIDE.search, values))

    def _leads_to(self, source: str, module: Path) -> bool:
        """One that is built from functions is matched by the end that is written out, or else by any mention."""
        written = _ONE_STRING.fullmatch(source)
        path = _OWN_FOLDER.sub(".", written[1].partition("?")[0]) if written else "${}"
        if "${" in path:
            tail = tuple(part for part in path.rpartition("}")[2].split("/") if part not in ("", ".", ".."))
            whole = path.rpartition("}")[2].startswith("/")
            return (
                module.parts[-len(tail) :] == tail
                if tail and whole
                else (module.name in self._unit.parts or self.mentions(module.name))
            )
        if "://" in path or path.startswith(("git@", "github.com/")):
            return self._top / path.rpartition("//")[2] == module
        return Path(os.path.normpath(self._unit / path)) == module

    def mentions(self, name: str) -> bool:
        word = re.compile(rf"(?<![\w-]){re.escape(name)}(?![\w-])")
        return any(map(word.search, self._texts))
