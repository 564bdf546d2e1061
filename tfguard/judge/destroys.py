"""Why an object is destroyed: someone asked for it in so many words, another may take its place, or it was dropped."""

from collections import defaultdict
from functools import cached_property

from msgspec.structs import replace

from tfguard.hcl.modules import Configuration, calls_of
from tfguard.hcl.syntax import Block, constant
from tfguard.judge.assessment import Assessment, Cause
from tfguard.judge.ignored_paths import path_in
from tfguard.plan.address import Address
from tfguard.plan.model import Change, Plan
from tfguard.plan.values import AttributePath
from tfguard.policy import Remedy, Verdict
from tfguard.providers.resource_types import kind_of
from tfguard.terraform.stack import Stack

_REASONS = {
    "delete_because_no_resource_config": "its resource block is no longer in the configuration",
    "delete_because_no_module": "its module instance is no longer in the configuration",
    "delete_because_count_index": "count no longer reaches its index",
    "delete_because_each_key": "for_each no longer has its key",
    "delete_because_wrong_repetition": "its block gained or lost count or for_each",
    "delete_because_no_move_target": "a moved block sends it to an address that the configuration does not declare",
    "delete_because_enabled_false": "its block is no longer enabled",
}
_NO_BLOCK = (None, "delete_because_no_resource_config", "delete_because_no_module")
_FORMATS_WITHOUT_REASONS = ("0.1", "0.2", "1.0")
_ADD_REMOVED_BLOCK = Remedy(
    "add a removed block: destroy = false in its lifecycle keeps the object, and destroy = true deletes it"
)


class Destroys:
    """Gives a cause and a verdict to each object that a plan deletes or forgets."""

    def __init__(self, stack: Stack, plan: Plan, configuration: Configuration) -> None:
        self._stack = stack
        self._plan = plan
        self._configuration = configuration
        self._removed: dict[tuple[str, ...], set[AttributePath]] = {}

    def explain(self, assessment: Assessment) -> Assessment:
        change = assessment.change
        if change.actions == ("forget",):
            return _destroy(change, Cause("destroy", Verdict.GENUINE, "it is only dropped from the state"))
        if change.actions != ("delete",):
            return assessment
        if self._is_destroy_plan:
            text = "this is a destroy plan"
            return _destroy(change, Cause("requested", Verdict.REQUESTED, text))
        if self._is_removed(change):
            text = "a removed block with destroy = true names it"
            return _destroy(change, Cause("requested", Verdict.REQUESTED, text))
        if assessment.action != "destroy":
            return assessment
        reason = _REASONS.get(change.action_reason or "", "the configuration no longer declares it")
        if arrivals := self._arrivals.get(kind_of(change.type)):
            arrival = arrivals.get(change.parsed.block) or next(iter(arrivals.values()))
            how = "imported" if arrival.importing else "created"
            text = f"{reason}, and {arrival.address} is {how}: the plan does not show whether that takes its place"
            advice = Remedy("if it only has a new address, add a moved block", masking=True)
            return _destroy(change, Cause("destroy", Verdict.UNPROVEN, text, remedies=(advice, *self._advice(change))))
        return _destroy(change, Cause("destroy", Verdict.GENUINE, reason, remedies=self._advice(change)))

    def _advice(self, change: Change) -> tuple[Remedy, ...]:
        """Terraform accepts a removed block only for a whole resource or module whose own block is gone."""
        if change.action_reason not in _NO_BLOCK or self._configuration.declaration(change.parsed):
            return ()
        return (_ADD_REMOVED_BLOCK,)

    @cached_property
    def _arrivals(self) -> dict[str, dict[Address, Change]]:
        """The objects that are created or imported: by kind, then one for each block."""
        found: dict[str, dict[Address, Change]] = defaultdict(dict)
        for change in self._plan.changes:
            if change.actions == ("create",) or change.importing:
                found[kind_of(change.type)].setdefault(change.parsed.block, change)
        return found

    @cached_property
    def _is_destroy_plan(self) -> bool:
        """Plan JSON does not name its mode, and a flag says nothing of a saved plan, so the changes must show it."""
        managed = [change for change in self._plan.current.values() if change.parsed.mode == "managed"]
        deletes = [change for change in managed if change.actions == ("delete",)]
        if not deletes or any(change.action_reason for change in deletes):
            return False
        if any(change.after is not None for change in managed):
            return False
        if self._stack.destroying:
            return True
        # Any other plan gives a reason for deleting an object whose block is still there.
        gives_reasons = self._plan.document.format_version not in _FORMATS_WITHOUT_REASONS
        return gives_reasons and any(map(self._was_planned_with_block, deletes))

    def _was_planned_with_block(self, change: Change) -> bool:
        module = self._plan.configuration
        for name in calls_of(change.parsed.module):
            module = ((module.get("module_calls") or {}).get(name) or {}).get("module") or {}
        address = f"{change.type}.{change.parsed.name}"
        return any(resource.get("address") == address for resource in module.get("resources") or ())

    def _is_removed(self, change: Change) -> bool:
        """Whether a removed block names the resource or a module around it, in any module on the way down to it."""
        if change.action_reason not in _NO_BLOCK:
            return False
        calls = calls_of(change.parsed.module)
        for depth in range(len(calls) + 1):
            steps = (*(step for name in calls[depth:] for step in ("module", name)), change.type, change.parsed.name)
            removed = self._removed_in(calls[:depth])
            if any(steps[:length] in removed for length in range(2, len(steps) + 1, 2)):
                return True
        return False

    def _removed_in(self, calls: tuple[str, ...]) -> set[AttributePath]:
        if calls not in self._removed:
            module = self._configuration.module(calls)
            sources = [block.expr("from") for block in module.blocks if _asks_to_destroy(block)] if module else []
            self._removed[calls] = {path_in(source) for source in sources if source}
        return self._removed[calls]


def as_protected(assessment: Assessment) -> Assessment:
    """Without the advice to add a removed block, which does not get past a `protect` block."""
    causes = (
        replace(cause, remedies=tuple(remedy for remedy in cause.remedies if remedy != _ADD_REMOVED_BLOCK))
        for cause in assessment.causes
    )
    return replace(assessment, causes=tuple(causes))


def _asks_to_destroy(block: Block) -> bool:
    """A downloaded module's author cannot ask for that on the user's behalf."""
    if block.type != "removed" or not block.span or not block.span.file.home:
        return False
    destroy = block.lifecycle("destroy")
    return destroy is not None and constant(destroy.expr) is True


def _destroy(change: Change, cause: Cause) -> Assessment:
    return Assessment(change, "destroy", cause.verdict, change.address, (cause,))
