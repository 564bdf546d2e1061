"""A provider that crashed or stopped answering: which one, on what, and the way on."""

import re
from collections.abc import Collection, Iterator, Sequence

from tfguard.faults.note import Note
from tfguard.findings.commands import Commands
from tfguard.hcl.modules import Configuration
from tfguard.plan.address import Address, Call, parse_address
from tfguard.plan.model import Plan
from tfguard.plan.values import Value, at, is_known
from tfguard.terraform.diagnostics import Diagnostic
from tfguard.terraform.stack import Stack
from tfguard.terraform.state import read_taints
from tfguard.trace.terms import Reference, within
from tfguard.trace.tracer import Tracer

_NO_ANSWER = ("Plugin did not respond", "Request cancelled")
_CRASHED = re.compile(r"The (?:terraform-provider-)?([^\s_]+)\S* plugin crashed!")
_MOST_NAMED = 3


def is_crash(error: Diagnostic) -> bool:
    return error.summary in _NO_ANSWER or bool(_CRASHED.match(error.summary))


def crash_note(errors: Sequence[Diagnostic], stack: Stack, plan: Plan | None, *, applying: bool) -> Note:
    """`errors` are those that `is_crash` accepts."""
    crashed = {crash[1] for error in errors if (crash := _CRASHED.match(error.summary))}
    named = sorted({error.address for error in errors if error.address})
    addresses = [parse_address(text) for text in named]
    lines = ["Nothing was applied."]
    if applying:
        lines = ["What it was creating may exist outside the state. Look before you apply again, and import it."]
    if plan:
        tracer = Tracer(plan, Configuration(plan, stack.directory, stack.data_dir, stack.program, stack.var_files))
        # Providers on protocol 6 crash with no address, so the place where the run stopped stands in for it.
        addresses = addresses or _stopped_at(
            tracer, read_taints(stack) if applying else plan.current, crashed, applying
        )
        if not applying and (awaited := _awaited(tracer, addresses)):
            lines.append(
                f"It was given a value that is not known until {', '.join(awaited)} exists. Create that first:"
            )
            lines.append(f"  {Commands(stack, plan).apply(*(f'-target={address}' for address in awaited))}")

    providers = ", ".join(sorted(crashed or set(map(_provider, addresses)))) or "in use"
    shown = ", ".join(map(str, addresses[:_MOST_NAMED])) + (" or others" if len(addresses) > _MOST_NAMED else "")
    where = shown and (f" on {shown}" if named else f", probably on {shown}")
    return Note(
        f"The provider {providers} {'crashed' if crashed else 'stopped answering'}{where}",
        (*lines, "Try another version of the provider, and report the fault to its authors."),
    )


def _provider(address: Address) -> str:
    return address.type.partition("_")[0]


def _stopped_at(tracer: Tracer, done: Collection[str], crashed: set[str], applying: bool) -> list[Address]:
    """What was not done, though everything that it refers to was."""
    plan = tracer.plan
    if applying:
        due = [change.parsed for change in plan.current.values() if "create" in change.actions]
    else:
        due = [parse_address(text) for text, resource in plan.state.items() if resource.mode == "managed"]
        seen = {address.block for address in (*due, *map(parse_address, done))}
        due += [block for block in _declared(plan.configuration, ()) if block not in seen and _is_wanted(tracer, block)]
    return [
        address
        for address in due
        if str(address) not in done
        and (not crashed or any(name.startswith(_provider(address)) for name in crashed))
        and all(item.address.mode != "managed" or str(item.address) in done for item in _references(tracer, address))
    ]


def _declared(module: Value, path: tuple[Call, ...]) -> Iterator[Address]:
    for resource in module.get("resources") or ():
        if resource["mode"] == "managed":
            yield Address(path, "managed", resource["type"], resource["name"])
    for name, call in (module.get("module_calls") or {}).items():
        yield from _declared(call.get("module") or {}, (*path, Call(name)))


def _is_wanted(tracer: Tracer, address: Address) -> bool:
    """False where `count` or `for_each` is known to make no instance."""
    block = tracer.configuration.declaration(address)
    repetition = block and (block.expr("count") or block.expr("for_each"))
    return not repetition or tracer.evaluator.value(tracer.scope(address.module).term(repetition, {})) not in (
        0,
        [],
        {},
    )


def _references(tracer: Tracer, address: Address) -> Iterator[Reference]:
    return within(tracer.arguments(address), Reference)


def _awaited(tracer: Tracer, addresses: Sequence[Address]) -> list[str]:
    """The objects yet to be created, whose unknown attributes these refer to."""
    found = set()
    for reference in (reference for address in addresses for reference in _references(tracer, address)):
        change = tracer.plan.current.get(str(reference.address))
        if change and "create" in change.actions and not is_known(at(change.after, reference.path)):
            found.add(change.address)
    return sorted(found)
