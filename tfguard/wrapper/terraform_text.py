"""What Terraform prints around a plan that it does not save. A plan that tfguard saves privately must read the same."""

import os
import re
import textwrap

from tfguard.terraform.diagnostics import read_event
from tfguard.wrapper.run import Run

_PIPE_WIDTH = 78
_APPLIED = re.compile(rb"Apply complete! Resources: 0 added, 0 changed, (\d+ destroyed(?:, \d+ forgotten)?\.)")
_BLANK = re.compile(rb"(?:\x1b\[\d+m)*\n")


def plan_footer(run: Run) -> str:
    width = ((os.get_terminal_size(1).columns if os.isatty(1) else 0) or _PIPE_WIDTH) - 1
    title, program, paragraphs = run.release.title, run.release.program, []
    generated = run.flags.last("generate-config-out")
    if generated and (run.stack.directory / generated).exists():
        paragraphs.append(
            f"{title} has generated configuration and written it to {generated}. Please review the configuration "
            "and edit it as necessary before adding it to version control."
        )
    if not (out := run.flags.last("out")):
        paragraphs.append(
            f"Note: You didn't use the -out option to save this plan, so {title} can't guarantee to take exactly these "
            f'actions if you run "{program} apply" now.'
        )
    wrapped = [textwrap.fill(text, width or 1, break_long_words=False, break_on_hyphens=False) for text in paragraphs]
    if out:
        wrapped += [
            f"Saved the plan to: {out}",
            f'To perform exactly these actions, run the following command to apply:\n    {program} apply "{out}"',
        ]
    return f"\x1b[90m\n{'─' * width}\x1b[0m\n" + "".join(f"\n{text}\n" for text in wrapped)


def approval_question(run: Run) -> tuple[str, str]:
    """The question, and the text under it."""
    title, workspace = run.release.title, run.stack.workspace
    named = f' "{workspace}"' if workspace not in (None, "default") else ""
    within, whose = named and f" in workspace{named}", named and f" for{named}"
    final = "There is no undo. Only 'yes' will be accepted to confirm."
    if run.destroying:
        return (
            f"\nDo you really want to destroy all resources{within}?",
            f"{title} will destroy all your managed infrastructure, as shown above.\n{final}",
        )
    if run.flags.on("refresh-only"):
        return (
            f"\nWould you like to update the {title} state{whose} to reflect these detected changes?",
            f"{title} will write these changes to the state without modifying any real infrastructure.\n{final}",
        )
    return (
        f"\nDo you want to perform these actions{within}?",
        f"{title} will perform the actions described above.\nOnly 'yes' will be accepted to approve.",
    )


def prompt(question: str, description: str) -> str:
    described = "".join(f"  {line}\n" for line in description.splitlines()) + "\n" if description else ""
    return f"\x1b[0m\x1b[1m{question}\x1b[0m\n{described}  \x1b[1mEnter a value:\x1b[0m \x1b[0m"


class AsOneRun:
    """Each line from applying the private plan, as it reads when the same command makes the plan and applies it."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._destroyed = self._in_outputs = False
        self._held = b""

    def __call__(self, line: bytes) -> bytes:
        if not self._destroyed:
            self._destroyed = not self._run.console.json and bool(_APPLIED.match(line))
            return _reworded(self._run, line)
        # `apply` ends with a blank line and the outputs that are left, and `destroy` does not.
        if self._in_outputs:
            return b""
        held, self._held = self._held, line if _BLANK.fullmatch(line) else b""
        if line == b"Outputs:\n":
            self._in_outputs = True
            return held.removesuffix(b"\n").removesuffix(b"\x1b[0m\x1b[1m\x1b[32m")
        return held if self._held else held + line


def _reworded(run: Run, line: bytes) -> bytes:
    kind = read_event(line).type if run.console.json else ""
    if kind == "planned_change" or (kind == "outputs" and run.command == "destroy"):
        return b""
    if run.command != "destroy" or kind not in ("", "change_summary"):
        return line
    line = _APPLIED.sub(rb"Destroy complete! Resources: \1", line)
    return line.replace(b'"operation":"apply"', b'"operation":"destroy"') if kind else line
