"""What comes before the command. Every passed-through command pays for this module, so it imports nothing."""

GUARDED = ("plan", "apply", "destroy")
_CHDIR = ("-chdir", "--chdir")


def split_chdir(arguments: list[str]) -> tuple[str | None, list[str]]:
    """The folder of the first `-chdir`, and the other words.

    Terraform takes only `-chdir=DIR`. OpenTofu's newer parser also takes a space, and two dashes.
    """
    for position, word in enumerate(arguments):
        if not word.startswith("-"):
            break
        name, equals, folder = word.partition("=")
        before, after = arguments[:position], arguments[position + 1 :]
        if name in _CHDIR and folder:
            return folder, [*before, *after]
        if name in _CHDIR and not equals and after:
            return after[0], [*before, *after[1:]]
    return None, list(arguments)


def command_in(words: list[str]) -> str:
    """The first word that is no option, or an empty string.

    An option that tfguard does not know may take that word as its value, so then a guarded command further on counts.
    """
    candidates = [word for word in words if word and not word.startswith("-")]
    if not candidates:
        return ""
    options = words[: words.index(candidates[0])]
    if any(option and "=" not in option for option in options):
        return next((word for word in candidates if word in GUARDED), candidates[0])
    return candidates[0]
