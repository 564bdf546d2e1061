"""`tfguard policies`."""

import sys
from difflib import get_close_matches

import click

from tfguard.errors import TfguardError
from tfguard.judge.registry import described_causes
from tfguard.report import policy_reference
from tfguard.report.terminal import terminal_of


@click.command()
@click.argument("name", required=False)
@click.option("--markdown", is_flag=True, help="Print the whole reference as Markdown.")
def policies(name: str | None, markdown: bool) -> None:
    """List the policies, or explain one.

    The list includes your own, from TFGUARD_POLICY_DIR. A JSON report names the policy behind each cause.

    \b
    Examples:
      tfguard policies
      tfguard policies azure-id
    """
    known = sorted(described_causes(), key=lambda policy: policy.name)
    chosen = [policy for policy in known if name is None or policy.name == name.replace("_", "-")]
    if name is not None and not chosen:
        close = get_close_matches(name, [policy.name for policy in known], n=1)
        hint = f"Did you mean {close[0]}?" if close else "`tfguard policies` lists them."
        raise TfguardError(f"There is no policy {name}. {hint}")
    if markdown:
        sys.stdout.write(policy_reference.markdown(chosen))
    elif name is None:
        sys.stdout.write(policy_reference.listing(chosen, terminal_of(sys.stdout)))
    else:
        sys.stdout.write(policy_reference.explanation(chosen[0], terminal_of(sys.stdout)))
