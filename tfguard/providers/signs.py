"""What suggests that an object holds data, where no row says so: its type's name, and its own attributes."""

import re

from tfguard.plan.values import Value, leaves

_DATA_NOUN = re.compile(
    r"""(?x) (?:^|_)(?:
        databases? | db | db_system | schema | table | keyspace | collection | dataset | index | ledger | warehouse
      | cluster | instance | server | droplet | vm | virtual_machine | volume | disk | snapshot | backup
      | bucket | storage | storage_account | \w*storage_container | file_?system | file_share | (?!restore)\w*store
      | queue | topic | stream | vhost | log_group | mailbox
      | repo | repository | registry | project | namespace | workspace | realm | user_pool | dns_zone
      | vault | secret | (?:kms|crypto|encryption|private)_key
      | pg | postgres | postgresql | mysql | mariadb | mongodb | cassandra | clickhouse | influxdb
      | redis | valkey | kafka | rabbitmq | elasticsearch | opensearch
    )$"""
)
_LOOK_ALIKE = re.compile(
    r"""(?x) (?:^|_)(?:
        (?:route|routing)_table | (?:auth|authorization|dns|ldap|ntp|radius|smtp)_server | trust_?store
      | (?:user|group|base)_schema | (?:logging|integration|connection)_(?:kafka|elasticsearch|postgres\w*|mysql)
    )$"""
)
_GUARD = re.compile(
    r"force_destroy|(?:skip_)?final_(?:snapshot|backup)\w*|\w*(?:delet|terminat)(?:e|ion)_protect\w*|purge_protect\w*"
)
"""Providers add these to types whose delete cannot be undone, so they count whatever their value."""
_STORAGE = re.compile(
    r"""(?x) (?:(?:data|boot|root|os)_?)?(?:disks?|volume_size|disk_size\w*) | rootfs
    | (?:\w+_)?storage_(?:size|capacity|space|gb|mb)\w* | allocated_storage | size_(?:in_)?[gt]i?bs?
    | backup_(?:retention|policy|schedule|window|config)\w* | point_in_time\w*
    | (?:data_|message_)?retention_(?:in_)?days | elasticsearch | private_key(?:_pem)?"""
)
"""These count if they are set, at any depth."""
_USERS_KEYS = frozenset({"tags", "labels", "annotations", "triggers", "keepers", "environment", "env", "variables"})


def sign_of_data(type: str, values: Value) -> str | None:
    """The subject of "… suggests data"."""
    if not isinstance(values, dict):
        values = {}
    if guard := next(filter(_GUARD.fullmatch, values), None):
        return str(guard)
    if _is_named_for_data(type):
        return "its name"
    for path, value in leaves(values):
        if value and path and path[0] not in _USERS_KEYS:
            names = (_snake_case(step) for step in path if isinstance(step, str))
            if name := next(filter(_STORAGE.fullmatch, names), None):
                return name
    return None


def _is_named_for_data(type: str) -> bool:
    name = re.sub(r"_v\d+$", "", type).partition("_")[2]
    return bool(_DATA_NOUN.search(name)) and not _LOOK_ALIKE.search(name)


def _snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()
