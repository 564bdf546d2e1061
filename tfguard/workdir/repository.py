"""Where a folder lies in the user's repository, also when it is Terragrunt's copy of a unit.

Terragrunt runs in DOWNLOAD_DIR/UNIT/SOURCE[/subfolder], where UNIT is a digest of the unit's absolute path and SOURCE
one of the source's URL. Nothing else tells its child which unit that is.
"""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import islice, takewhile
from pathlib import Path

from tfguard.errors import TfguardError

CONFIGURATION_SUFFIXES = (".tf", ".tf.json", ".tofu", ".tofu.json")
VARIABLE_SUFFIXES = (".tfvars", ".tfvars.json")
UNIT_FILE = "terragrunt.hcl"

_CACHE = ".terragrunt-cache"
_DIGEST = re.compile(r"[\w-]{27}")
NOT_SEARCHED = frozenset({".git", ".terraform", _CACHE, ".venv", "node_modules"})
_MOST_FOLDERS = 100_000


def terragrunt_copy(directory: Path) -> Path | None:
    """The top of the copy that the folder lies in."""
    parts = directory.parts
    for end in range(len(parts), 2, -1):
        if _DIGEST.fullmatch(parts[end - 1]) and _DIGEST.fullmatch(parts[end - 2]):
            copy = Path(*parts[:end])
            if (copy / ".terragrunt-source-version").exists() or (directory / ".terragrunt-module-manifest").exists():
                return copy
    return Path(*parts[: parts.index(_CACHE) + 3]) if _CACHE in parts else None


def unit_folder(directory: Path) -> Path:
    """The folder that the user thinks of as the stack: under Terragrunt, the unit and not its copy."""
    copy = terragrunt_copy(directory)
    return _unit_of(copy, directory) if copy else directory


def repository_root(directory: Path) -> Path | None:
    return _root_above(unit_folder(directory))


def repository_roots(folder: Path) -> list[Path]:
    """The folder's repository; and if that is a submodule, each repository around it."""
    roots = []
    root = _root_above(folder)
    while root:
        roots.append(root)
        holder = _root_above(root.parent) if root.parent != root else None
        # A link into another repository is followed like a submodule.
        inside = holder and (root != root.resolve() or relative(root, holder) in _submodules(holder))
        root = holder if inside else None
    return roots


def outermost_root(folder: Path) -> Path | None:
    roots = repository_roots(folder)
    return roots[-1] if roots else None


def base_folder(directory: Path) -> Path:
    """What paths in reports and patches are relative to."""
    return repository_root(directory) or unit_folder(directory)


def data_folder(directory: Path) -> Path:
    return directory / (os.environ.get("TF_DATA_DIR") or ".terraform")


def relative(path: Path, base: Path) -> str:
    return Path(os.path.relpath(path, base)).as_posix()


def shared_ending(one: Path, other: Path) -> int:
    """How many names the two paths have in common at their ends."""
    pairs = zip(reversed(one.parts), reversed(other.parts), strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))


def terragrunt_digest(text: str) -> str:
    import base64
    import hashlib

    return base64.urlsafe_b64encode(hashlib.sha1(os.fsencode(text), usedforsecurity=False).digest()).decode()[:27]


def terragrunt_source(directory: Path) -> Path | None:
    """The local folder that a Terragrunt copy was made from, however terragrunt.hcl builds its `source`."""
    copy = terragrunt_copy(directory)
    if copy is None:
        return None
    unit = unit_folder(directory)
    folders = folders_below(repository_root(unit) or unit.parent.parent)
    return next((folder for folder in folders if terragrunt_digest(_file_url(folder)) == copy.name), None)


def folders_below(top: Path) -> Iterator[Path]:
    for folder, below, _ in islice(os.walk(top), _MOST_FOLDERS):
        below[:] = [name for name in below if name not in NOT_SEARCHED]
        yield Path(folder)
        yield from (Path(folder, name) for name in below if os.path.islink(os.path.join(folder, name)))


def callers_folders() -> list[Path]:
    """Where Terragrunt may have been started, the likeliest first."""
    names, process = [], os.getppid()
    # A script may stand between it and tfguard. Only Linux has these files.
    with suppress(OSError):
        for _ in range(4):
            names.append(os.readlink(f"/proc/{process}/cwd"))
            process = int(Path(f"/proc/{process}/stat").read_bytes().rpartition(b")")[2].split()[1])
    names += [os.environ.get(name, "") for name in ("PWD", "OLDPWD")]
    return [Path(name) for name in dict.fromkeys(names) if os.path.isabs(name) and not terragrunt_copy(Path(name))]


@cache
def _unit_of(copy: Path, directory: Path) -> Path:
    holder = Path(*copy.parts[: copy.parts.index(_CACHE)]) if _CACHE in copy.parts else None
    if holder and not _DIGEST.fullmatch(copy.parent.name):
        return holder
    # The folder's name proves nothing: many units may share a download folder that is called .terragrunt-cache.
    for candidate in _candidates(holder):
        if terragrunt_digest(str(candidate)) == copy.parent.name:
            return candidate.resolve()
    # A unit that was reached through a link has a digest of that path. Its copy holds its terragrunt.hcl.
    with suppress(OSError):
        if holder and (holder / UNIT_FILE).read_bytes() == (directory / UNIT_FILE).read_bytes():
            return holder
    raise TfguardError(
        f"{directory} is Terragrunt's copy of a unit that tfguard cannot find, so the unit's .tfguard.hcl cannot be "
        "read. Start Terragrunt in the unit's folder, or set TG_WORKING_DIR to that folder's absolute path."
    )


def _candidates(holder: Path | None) -> Iterator[Path]:
    yield from [holder] if holder else ()
    given = os.environ.get("TG_WORKING_DIR") or os.environ.get("TERRAGRUNT_WORKING_DIR") or ""
    callers = callers_folders()
    starts = [Path(given)] if os.path.isabs(given) else [folder / given for folder in callers]
    starts = [Path(os.path.normpath(folder)) for folder in (*starts, *callers)]
    yield from starts
    for top in dict.fromkeys([*starts[:1], *filter(None, map(_root_above, starts)), *starts]):
        yield from folders_below(top)


def _root_above(folder: Path) -> Path | None:
    return next((above for above in (folder, *folder.parents) if os.path.exists(above / ".git")), None)


def _submodules(root: Path) -> list[str]:
    try:
        text = (root / ".gitmodules").read_text(encoding="utf-8", errors="replace")
    except OSError:
        return []
    return re.findall(r'(?m)^\s*path\s*=\s*"?(.*?)/?"?\s*$', text)


def _file_url(folder: Path) -> str:
    """As Go writes it: a path that is valid in a URL stays as it is, and any other keeps only some punctuation."""
    from urllib.parse import quote

    if re.fullmatch(r"[\w/.~!$&'()*+,;=:@\[\]-]*", str(folder), re.ASCII):
        return f"file://{folder}"
    return "file://" + quote(os.fsencode(folder), safe="/$&+,:;=@")
