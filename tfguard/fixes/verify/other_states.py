"""Signs that a stack's folder is also run on other states than those of its workspaces."""

import re
from pathlib import Path

from tfguard.fixes.verify.tree import Tree, assigned_in, text_of
from tfguard.hcl.modules import Configuration
from tfguard.hcl.syntax import Block, constant
from tfguard.terraform.backend import LOCATING, backend_in, state_location
from tfguard.terraform.flags import parse_flags
from tfguard.terraform.stack import Stack
from tfguard.workdir.git import is_left_out
from tfguard.workdir.repository import UNIT_FILE, base_folder, relative, terragrunt_copy

_BACKEND_FILE = re.compile(r"\.tfbackend$|backend.*\.(hcl|conf|config|tfvars)$")
_NAMES_THE_STATE = {"key", "prefix", "path", "address", "conn_str", "schema_name", "secret_suffix"}
"""Each built-in backend has one of these settings, or a `workspaces` block."""
_DEFAULT_STATE = "terraform.tfstate"


def other_states(stack: Stack, configuration: Configuration, tree: Tree, nearby: list[Path], own: Path) -> list[str]:
    """Names the runs. `nearby` are the files in and below the stack's `own` folder."""
    given = parse_flags(stack.flags).last("state")
    state = stack.directory / (given or _DEFAULT_STATE)
    own_states = {state, stack.directory / state_location(backend_in(stack.data_dir)).get("path", state)}
    if states := [file for file in sorted(state.parent.glob("*.tfstate")) if file not in own_states]:
        return [f"runs with {file.name}" for file in states]
    if state != stack.directory / _DEFAULT_STATE:
        return ["any run with another -state"]
    files = _backend_files(nearby, own)
    if len(files) > 1:
        return [f"runs with another of {' and '.join(relative(file, own) for file in files)}"]
    # Terragrunt gives each unit its backend's settings, and the units are found by their sources.
    if terragrunt_copy(stack.directory) or (own / UNIT_FILE).exists():
        return ["any run in another environment"] if tree.unit_asks_the_environment(own) else []
    block = _backend_block(configuration)
    if block and block.span and _is_swapped(block.span.file.path, tree):
        return [f"any run with another {block.span.file.path.name}"]
    if block and files and any(block.expr(name) for name in assigned_in(files[0]) & {*LOCATING, *_NAMES_THE_STATE}):
        return [f"the other of the runs with and without {relative(files[0], own)}"]
    if block and _is_completed_by_flags(block, stack, "".join(map(text_of, files))):
        return ["any run that gives the backend other settings"]
    return [f"a run in {relative(script, base_folder(own))}" for script in tree.scripts_choosing_a_state(own)]


def _is_swapped(file: Path, tree: Tree) -> bool:
    """Whether a script may copy, link or render the file anew for each environment."""
    return file.is_symlink() or is_left_out(file) or tree.is_written_by_a_script(file)


def count_states(nearby: list[Path], own: Path) -> int:
    """How many the stack's files show."""
    return max(len(_backend_files(nearby, own)), sum(file.suffix == ".tfstate" for file in nearby))


def _backend_files(nearby: list[Path], own: Path) -> list[Path]:
    return sorted(file for file in nearby if _BACKEND_FILE.search(relative(file, own)))


def _backend_block(configuration: Configuration) -> Block | None:
    root = configuration.module(())
    settings = [block for block in root.blocks if block.type == "terraform"] if root else []
    found = [inner for block in settings for inner in block.body.blocks if inner.type in ("backend", "cloud")]
    return found[-1] if found else None


def _is_completed_by_flags(block: Block, stack: Stack, only_file: str) -> bool:
    """Whether a flag, a variable or the environment chooses the state. A single backend file leaves no choice."""
    recorded = state_location(backend_in(stack.data_dir))
    for name, value in recorded.items():
        if isinstance(value, str) and value != constant(block.expr(name)) and f'"{value}"' not in only_file:
            return True
    written = [expr for name in _NAMES_THE_STATE if (expr := block.expr(name))]
    if written or block.nested("workspaces"):
        return any(constant(expr) is None for expr in written)
    return not _NAMES_THE_STATE.union(["workspaces"]).intersection(re.findall(r"(?m)^\s*(\w+)", only_file))
