"""How a plan file shows that a downloaded module was planned from a private copy, and how to see past that."""

from typing import TYPE_CHECKING

import msgspec
from msgspec.structs import replace

if TYPE_CHECKING:
    from tfguard.plan.model import Snapshot

OVERRIDE_FILE = "zz_tfguard_override.tf"
"""Override files apply in the order of their names."""
ORIGIN_FILE = "tfguard_origin.tf.json"
PATH_MODULE = b"local.tfguard_path_module"
"""Stands in the copy wherever the module says `path.module`, which must go on naming the download folder."""


def origin_file(folder: str) -> bytes:
    """Defines PATH_MODULE, and names the download folder in a comment."""
    literal = folder.replace("${", "$${").replace("%{", "%%{")
    return msgspec.json.encode({"//": folder, "locals": {PATH_MODULE.decode().removeprefix("local."): literal}})


def as_downloaded(snapshot: "Snapshot") -> "Snapshot":
    """With the downloaded module in the place of each copy, so that findings point at files that the user can open."""
    sources, folders = dict(snapshot.sources), dict(snapshot.module_folders)
    for key, files in snapshot.sources.items():
        if ORIGIN_FILE in files:
            folders[key] = msgspec.json.decode(files[ORIGIN_FILE])["//"]
            sources[key] = {
                name: data.replace(PATH_MODULE, b"path.module")
                for name, data in files.items()
                if name not in (ORIGIN_FILE, OVERRIDE_FILE)
            }
    return replace(snapshot, sources=sources, module_folders=folders)
