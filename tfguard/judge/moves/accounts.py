"""Whether a new object would be created in another account or subscription than the one that a like object is in."""

import re
from collections import defaultdict
from functools import cached_property

import msgspec

from tfguard.hcl.modules import calls_of
from tfguard.plan.address import Address, parse_address
from tfguard.plan.model import Change, Plan
from tfguard.plan.values import Value, at

_ACCOUNT = re.compile(r"arn:[^:]*:[^:]*:[^:]*:(\d+):|/subscriptions/([^/]+)/")


class _Resource(msgspec.Struct):
    mode: str
    type: str
    name: str
    module: str = ""
    provider: str = ""


class _State(msgspec.Struct):
    resources: list[_Resource] = []


class Accounts:
    """No argument names the account: it comes from the provider configuration that a resource uses."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan

    def may_differ(self, old: Change, new: Change) -> bool:
        provider = self._planned_providers.get(_block(new.parsed))
        if provider is None:
            return False
        stored_alias = self._stored_aliases.get(_block(old.parsed))
        if stored_alias == provider.rpartition(":")[2].partition(".")[2]:
            return False
        account = _account(old.before)
        if account and (known := self._accounts.get(provider)):
            return account not in known
        return stored_alias is not None

    @cached_property
    def _planned_providers(self) -> dict[tuple[str, ...], str]:
        """The key of each resource block's provider configuration, such as `aws.audit`."""
        found = {}
        waiting: list[tuple[tuple[str, ...], Value]] = [((), self._plan.configuration)]
        while waiting:
            calls, module = waiting.pop()
            for resource in module.get("resources") or ():
                # Before Terraform 1.2, the key of a module's resource does not say which configuration it was passed.
                if (key := resource.get("provider_config_key")) and ":" not in key:
                    found[(*calls, resource.get("address"))] = key
            for name, call in (module.get("module_calls") or {}).items():
                waiting.append(((*calls, name), call.get("module") or {}))
        return found

    @cached_property
    def _stored_aliases(self) -> dict[tuple[str, ...], str]:
        """Only a saved plan file has them. The default configuration's is empty."""
        if not self._plan.snapshot or not self._plan.snapshot.state:
            return {}
        found = {}
        for resource in msgspec.json.decode(self._plan.snapshot.state, type=_State).resources:
            if resource.mode == "managed":
                address = parse_address(f"{resource.module}.{resource.type}.{resource.name}".removeprefix("."))
                found[_block(address)] = re.sub(r'^.*?provider\[".*?"\]\.?([\w-]*).*', r"\1", resource.provider)
        return found

    @cached_property
    def _accounts(self) -> dict[str, set[str]]:
        """By provider configuration, those of the objects that it keeps."""
        found = defaultdict(set)
        for change in self._plan.changes:
            provider = self._planned_providers.get(_block(change.parsed))
            if provider and change.actions in (("no-op",), ("update",)) and (account := _account(change.before)):
                found[provider].add(account)
        return found


def _block(address: Address) -> tuple[str, ...]:
    return (*calls_of(address.module), f"{address.type}.{address.name}")


def _account(values: Value) -> str | None:
    found = _ACCOUNT.match(str(at(values, ("arn",)) or at(values, ("id",))))
    return (found[1] or found[2].lower()) if found else None
