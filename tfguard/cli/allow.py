"""`tfguard allow`."""

from itertools import takewhile
from pathlib import Path

import click

from tfguard.cli.allowing import record
from tfguard.cli.saved_plans import review_saved
from tfguard.errors import TfguardError
from tfguard.fixes.verify.baseline import plan_and_review
from tfguard.review import Review, review
from tfguard.settings.load import load_settings
from tfguard.settings.model import NO_REASONS
from tfguard.terraform.planning import private_folder
from tfguard.terraform.stack import Stack, stack_for


@click.command()
@click.argument("arguments", nargs=-1, required=True, metavar="ADDRESS... [-- PLAN-FLAGS]")
@click.option("--reason", required=True, metavar="TEXT", help="Why, for whoever reviews the entry.")
@click.option(
    "--cascade/--no-cascade", default=None, help="Also allow what is replaced with them. Default: ask at a terminal."
)
@click.option("--always", is_flag=True, help="Write a standing allow, for this resource and these attributes.")
@click.option("--plan", metavar="FILE", help="Read this saved plan or its JSON instead of planning.")
@click.option("--base", metavar="REF", help="Also lift the protections of this revision. Default: TFGUARD_BASE.")
def allow(
    arguments: tuple[str, ...], reason: str, cascade: bool | None, always: bool, plan: str | None, base: str | None
) -> None:
    """Justify the replacement or the destruction of an object.

    Plans, then adds an entry to .tfguard.hcl that is pinned to this object and this change. Commit it with the change
    that it justifies. With --always, the entry covers every replacement that the same attributes force. Exits 0, or 2
    on an error.

    In an address, * takes in many objects, but never a protected one. Flags after -- go to the plan.

    \b
    Examples:
      tfguard allow aws_instance.web --reason "new base image"
      tfguard allow 'aws_instance.app[*]' --reason "new subnet" --cascade
      tfguard allow random_password.api --always --reason "rotated with each release"
      tfguard allow aws_db_instance.main --reason "restore" -- -var-file=prod.tfvars
    """
    addresses = list(takewhile(lambda argument: not argument.startswith("-"), arguments))
    flags = arguments[len(addresses) :]
    if not addresses:
        raise TfguardError("Name the address to allow.")
    if reason.strip() in ("", *NO_REASONS):
        raise TfguardError("--reason must say why.")
    if plan and flags:
        raise TfguardError("--plan reads a plan that is already made, so it takes no plan flags.")
    reviewed = review_saved(plan, Path.cwd(), None, base=base) if plan else _planned(stack_for(flags), base)
    record(reviewed, addresses, reason.strip(), cascade, always=always)


def _planned(stack: Stack, base: str | None) -> Review:
    settings = load_settings(stack.directory, stack.workspace, base)
    with private_folder() as folder:
        planned = plan_and_review(stack, folder)
    return review(planned.plan, stack, settings=settings, configuration=planned.configuration) if base else planned
