"""Small plans in Terraform's JSON shape."""

import json

from tfguard.plan.read import parse_plan
from tfguard.review import review
from tfguard.terraform.stack import stack_of_json


def replacement(address="acme_box.a", before=None, after=None, paths=(("name",),), actions=None, **fields):
    """One entry of `resource_changes`. What `after` lacks of `before` is unknown."""
    before = {"id": "box-1", "name": "old"} if before is None else before
    after = {"name": "new"} if after is None else after
    marks = dict.fromkeys(fields.pop("sensitive", ()), True)
    detail = {
        "actions": actions or ["delete", "create"],
        "before": before,
        "after": None if actions in (["delete"], ["forget"]) else after,
        "after_unknown": {} if actions in (["delete"], ["forget"]) else dict.fromkeys(before.keys() - after, True),
        "before_sensitive": marks,
        "after_sensitive": marks,
        "replace_paths": paths,
    }
    return {"address": address, "change": detail, **fields}


def plan_text(*changes, **fields):
    return json.dumps({"format_version": "1.2", "planned_values": {}, "resource_changes": changes, **fields})


def plan_of(*changes, snapshot=None):
    return parse_plan(plan_text(*changes).encode(), "plan", snapshot)


def change_of(*arguments, **fields):
    return plan_of(replacement(*arguments, **fields)).changes[0]


def save_stack(folder, *changes, settings=None, **fields):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "main.tf").write_text('\nresource "acme_box" "a" {\n  name = "new"\n}\n')
    (folder / "plan.json").write_text(plan_text(*changes, **fields))
    if settings is not None:
        (folder / ".tfguard.hcl").write_bytes(settings.encode())


def deletion(address, before=None, reason="delete_because_no_resource_config", **fields):
    return replacement(address, before, actions=["delete"], paths=None, action_reason=reason, **fields)


def creation(address, after=None, unknown=()):
    detail = {"actions": ["create"], "after": after or {}, "after_unknown": dict.fromkeys(unknown, True)}
    return {"address": address, "change": detail}


def unchanged(address, values, importing=False):
    detail = {"actions": ["no-op"], "before": values, "after": values}
    return {"address": address, "change": detail | ({"importing": {"id": values["id"]}} if importing else {})}


def findings_of(folder, *changes, source="", settings=None, **fields):
    """The findings for these changes, by address, with `source` as the stack's main.tf."""
    (folder / "main.tf").write_text(source)
    if settings:
        (folder / ".tfguard.hcl").write_text(settings)
    plan = parse_plan(plan_text(*changes, **fields).encode(), "plan", None)
    return {finding.address: finding for finding in review(plan, stack_of_json(folder)).report.findings}
