"""What ties a one-off allow to one change of one object.

A pin is a digest of the object's identity and of the values that force the change. It is made from the plan's JSON
alone and from no verdict, so every command finds the same one.
"""

import hashlib
import re

from tfguard.plan.model import Change, Plan
from tfguard.plan.secrets import SECRET_NAME, Secrets, marked_depth
from tfguard.plan.values import UNKNOWN, AttributePath, Value, at, leaves, value_text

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
    for path in (*change.forcing_paths, *((name,) for name in _identity(change))):
        values = [at(change.before, path), at(change.after, path)]
        names = {step for inner, _ in leaves(values, path) for step in inner if isinstance(step, str)}
        if marked_depth(change, path) is not None or any(map(SECRET_NAME.search, names)) or secrets.within(values):
            return SLOW
    return FAST


def pin_of(change: Change, scheme: str) -> str:
    material = value_text(_material(change)).encode(errors="surrogatepass")
    if scheme == SLOW:
        salt = f"tfguard pin {change.address}".encode()
        return f"{SLOW}:{hashlib.scrypt(material, salt=salt, n=1 << 16, r=8, p=1, maxmem=1 << 27, dklen=16).hex()}"
    return f"{FAST}:{hashlib.sha256(material).hexdigest()[:32]}"


def fits(pin: str, change: Change) -> bool:
    return pin == pin_of(change, pin.partition(":")[0])


def state_version(plan: Plan) -> str | None:
    """Names the state that a saved plan was made from. Plan JSON does not say."""
    return f"{plan.snapshot.lineage[:8]}:{plan.snapshot.serial}" if plan.snapshot else None


def is_distinct(change: Change) -> bool:
    """Whether the object's successor is sure to have another pin. An ID that is made of names comes back the same."""
    if change.deposed or change.type in _DRAWN_TYPES:
        return True
    identity = _identity(change)
    # Many objects take the ID of the one that they configure, which outlives them.
    borrowed = [value for name, value in _attributes(change).items() if name not in identity]
    return any(
        isinstance(value, str)
        and (_GENERATED.fullmatch(value) or (_BIRTH_TIME.fullmatch(name) and ":" in value))
        and value not in borrowed
        and (change.after is None or at(change.after, (name,)) is UNKNOWN)
        for name, value in identity.items()
    )


def _material(change: Change) -> Value:
    def difference(path: AttributePath) -> Value:
        return [list(path), at(change.before, path), at(change.after, path)]

    return {
        "object": [change.address, change.deposed, _identity(change)],
        "change": [sorted(change.actions), change.action_reason if change.replaces else None],
        "forcing": [difference(path) for path in change.forcing_paths],
    }


def _identity(change: Change) -> dict[str, Value]:
    drawn = _DRAWN_SECRETS if change.type in _DRAWN_TYPES else ()
    attributes = _attributes(change).items()
    return {name: value for name, value in attributes if value and (name in drawn or _IDENTITY.fullmatch(name))}


def _attributes(change: Change) -> dict[str, Value]:
    return change.before if isinstance(change.before, dict) else {}
