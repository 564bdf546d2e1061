"""What ties a one-off allow to one change of one object.

A pin is a digest of the object's identity and of the values that force the change. It is made from the plan's JSON
alone and from no verdict, so every command finds the same one.
"""

import hashlib
import re
from collections.abc import Sequence
from functools import lru_cache

from tfguard.plan.address import parse_address
from tfguard.plan.model import Change
from tfguard.plan.secrets import Secrets
from tfguard.plan.values import IDENTIFIER, UNKNOWN, Value, at, parse_dotted, value_text

FAST, SLOW = "sha256", "scrypt"

_BIRTH_TIME = re.compile(r"creat(e|ed|ion)_(at|on|date|time|timestamp)|(date|time)_created")
_IDENTITY = re.compile(
    r"id|arn|uid|uuid|guid|(unique|virtual_machine|dbi_resource|cluster_resource)_id|resource_guid|"
    + _BIRTH_TIME.pattern
)
"""Attributes that are set when an object is made, and that no refresh changes."""

_GENERATED = re.compile(r"[a-z-]+-[0-9a-f]{17}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\d{15,}|(\w+-)?[A-Z0-9]{20,}")
"""Identifiers that a server draws at random: EC2's, UUIDs, Google's numbers, IAM's and RDS's."""

_DRAWN_TYPES = frozenset(
    {"random_bytes", "random_id", "random_password", "random_pet", "random_string", "random_uuid", "tls_private_key"}
)
"""Their provider draws a new value for each object, and never refreshes it."""
_DRAWN_SECRETS = ("result", "hex")
"""Where that value is when the `id` is not made from it."""


def scheme_for(change: Change, secrets: Secrets) -> str:
    """A digest of a secret lets anyone test guesses, so those get one that is slow and takes much memory."""
    paths = (*change.forcing_paths, *((name,) for name in _identity(change.type, change.before)))
    return SLOW if any(secrets.hides(change, path) for path in paths) else FAST


def scheme_of(pin: str) -> str:
    return pin.partition(":")[0]


def pin_of(change: Change, scheme: str, *, first_release: bool = False) -> str:
    """The pins of the first release do not tell a destroy plan from a plan that drops the object."""
    material = {
        "object": [change.address, change.deposed, _identity(change.type, change.before)],
        "change": [sorted(change.actions), change.action_reason if change.replaces else None],
        "forcing": [[list(path), at(change.before, path), at(change.after, path)] for path in change.forcing_paths],
    }
    if not change.replaces and not first_release:
        material["dropped"] = [is_dropped(change)]
    return f"{scheme}:{_digest(material, change.address, scheme)}"


def object_of(change: Change, scheme: str) -> str:
    """A digest of the object before the change, then the paths whose stored values are in it."""
    paths = () if is_distinct(change) else change.forcing_paths
    if scheme == SLOW:  # A key may be the secret.
        paths = tuple(path[:1] for path in paths)
    plain = (path for path in paths if all(isinstance(step, int) or IDENTIFIER.fullmatch(step) for step in path))
    names = sorted({".".join(map(str, path)) for path in plain})
    return " ".join([object_digest(change.address, change.deposed, change.before, names, scheme), *names])


def object_digest(address: str, deposed: str | None, values: Value, names: Sequence[str], scheme: str) -> str:
    identity = _identity(parse_address(address).type, values)
    stored = [at(values, parse_dotted(name)) for name in names]
    return _digest([address, deposed, identity, stored], address, scheme)[:16]


def is_dropped(change: Change) -> bool:
    """Whether the configuration no longer has the object. A destroy plan gives no reason for its deletes."""
    return not change.replaces and change.action_reason is not None


def is_distinct(change: Change) -> bool:
    """Whether the object's successor is sure to have another pin. An ID that is made of names comes back the same."""
    if change.deposed or change.type in _DRAWN_TYPES:
        return True
    identity = _identity(change.type, change.before)
    # Many objects take the ID of the one that they configure, which outlives them.
    borrowed = [value for name, value in _attributes(change.before).items() if name not in identity]
    return any(
        isinstance(value, str)
        and (_GENERATED.fullmatch(value) or (_BIRTH_TIME.fullmatch(name) and ":" in value))
        and value not in borrowed
        and (change.after is None or at(change.after, (name,)) is UNKNOWN)
        for name, value in identity.items()
    )


def _digest(material: Value, address: str, scheme: str) -> str:
    return _digest_of(value_text(material).encode(errors="surrogatepass"), address, scheme)


@lru_cache(maxsize=8)
def _digest_of(data: bytes, address: str, scheme: str) -> str:
    """Cached, since an object may have many entries and the slow digest takes a fifth of a second."""
    if scheme == SLOW:
        salt = f"tfguard pin {address}".encode()
        return hashlib.scrypt(data, salt=salt, n=1 << 16, r=8, p=1, maxmem=1 << 27, dklen=16).hex()
    return hashlib.sha256(data).hexdigest()[:32]


def _identity(type: str, values: Value) -> dict[str, Value]:
    drawn = _DRAWN_SECRETS if type in _DRAWN_TYPES else ()
    attributes = _attributes(values).items()
    return {name: value for name, value in attributes if value and (name in drawn or _IDENTITY.fullmatch(name))}


def _attributes(values: Value) -> dict[str, Value]:
    return values if isinstance(values, dict) else {}
