"""Fetches what a checkout lacks: by default it has one commit, and so neither the base nor any history."""

import subprocess


def fetch_base(base: str) -> None:
    """If this fails, `tfguard check` says that it cannot read the base."""
    if base and not _git("rev-parse", "--verify", "--end-of-options", f"{base}^{{commit}}"):
        _git("fetch", "--no-tags", *(["--depth=1"] if _is_shallow() else []), "--end-of-options", "origin", base)


def fetch_history() -> None:
    head = _git("rev-parse", "HEAD")
    if head and _is_shallow() and _git("fetch", "--no-tags", "--unshallow", "origin", head) is None:
        print(
            "::notice title=tfguard::The history could not be fetched, so findings name no commits. "
            "Check out with fetch-depth: 0.",
            flush=True,
        )


def _is_shallow() -> bool:
    return _git("rev-parse", "--is-shallow-repository") == "true"


def _git(*arguments: str) -> str | None:
    """What it prints; None if it fails."""
    try:
        result = subprocess.run(["git", *arguments], stdin=subprocess.DEVNULL, capture_output=True, text=True)
    except FileNotFoundError:
        return None
    return None if result.returncode else result.stdout.strip()
