"""Many cases as one stack with a written state, so that a provider starts only a few times for all of them."""

import copy
import json
from dataclasses import dataclass, field

OMITTED = object()


@dataclass(frozen=True)
class Case:
    """An object whose state holds `stored` at `path` while its configuration says `planned`."""

    type: str
    path: str
    stored: object
    planned: object
    verdict: str
    policy: str = "changed"
    state: dict = field(default_factory=dict)
    """Further stored values, by dotted path."""
    config: dict = field(default_factory=dict)
    """Further arguments, by dotted path."""
    cure: str = ""
    """What `tfguard fix` must do where the verdict does not say: "edit", "ignore" or "none"."""

    @property
    def label(self):
        return f"{self.type}.{self.path}-{self.verdict}"

    @property
    def expected_cure(self):
        return self.cure or {"spurious": "edit", "avoidable": "ignore"}.get(self.verdict, "none")


def addresses(cases):
    return [f"{case.type}.case{index}" for index, case in enumerate(cases)]


def build(project, cloud, schemas):
    """Write each case's configuration to its own file, and the state that the provider would have left."""
    files = {"main.tf": cloud.PROVIDER}
    for address, case in zip(addresses(cloud.CASES), cloud.CASES, strict=True):
        arguments = _with(cloud.ARGUMENTS[case.type], {**case.config, case.path: case.planned})
        body = _body(arguments, schemas[case.type]["block"], "  ")
        files[f"{address}.tf"] = 'resource "{}" "{}" {{\n'.format(*address.split(".")) + body + "}\n"
    project.write({name: text.encode() for name, text in files.items()}).init()

    # A plan from nothing gives every default, which a real state would hold too.
    created = {change["address"]: change for change in json.loads(project.plan_json())["resource_changes"]}
    resources = []
    for address, case in zip(addresses(cloud.CASES), cloud.CASES, strict=True):
        change, schema = created[address], schemas[case.type]
        values = _filled(change["change"]["after"], change["change"]["after_unknown"], schema["block"])
        known = {name: value for name, value in cloud.stored(case.type).items() if name in values}
        instance = {
            "schema_version": schema["version"],
            "attributes": _with(values, {**known, **case.state, case.path: case.stored}),
        }
        identity = {key: change[key] for key in ("mode", "type", "name")}
        resources.append({**identity, "provider": f'provider["{change["provider_name"]}"]', "instances": [instance]})
    state = {"version": 4, "terraform_version": "1.5.0", "serial": 1, "lineage": "cases", "resources": resources}
    project.write({"terraform.tfstate": json.dumps(state)})


def _with(values, changes):
    values = copy.deepcopy(values)
    for path, value in changes.items():
        *steps, last = (int(step) if step.isdigit() else step for step in path.split("."))
        holder = values
        for step in steps:
            if isinstance(step, str) and not holder.get(step):
                holder[step] = [{}]
            holder = holder[step]
        if value is OMITTED:
            holder.pop(last, None)
        else:
            holder[last] = copy.deepcopy(value)
    return values


def _filled(values, unknown, block):
    """With an empty value wherever the cloud would have supplied one."""
    values = dict(values)
    for name, attribute in block.get("attributes", {}).items():
        if unknown.get(name) is True:
            kind = attribute.get("type", ["object"])
            empty = {"string": "", "number": 0, "bool": False, "list": [], "set": [], "map": {}}
            values[name] = empty.get(kind if isinstance(kind, str) else kind[0])
    for name, nested in block.get("block_types", {}).items():
        if unknown.get(name) is True:
            values[name] = []
        elif isinstance(values.get(name), list):
            masks = unknown.get(name) or [{}] * len(values[name])
            values[name] = [_filled(*pair, nested["block"]) for pair in zip(values[name], masks, strict=True)]
    return values


def _body(arguments, block, indent):
    lines = []
    for name, value in arguments.items():
        if nested := block.get("block_types", {}).get(name):
            lines += [f"{indent}{name} {{\n{_body(item, nested['block'], indent + '  ')}{indent}}}\n" for item in value]
        else:
            lines.append(f"{indent}{name} = {json.dumps(value)}\n")
    return "".join(lines)
