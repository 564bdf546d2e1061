"""What reports show. No secret is in here, but all of it is the user's text: a renderer must escape it."""

import shlex
from typing import Any

from msgspec import Struct

from tfguard.gate.decision import Decision
from tfguard.judge.assessment import Action
from tfguard.policy import Verdict
from tfguard.providers.loss import UNKNOWN_LOSS, Loss


class Location(Struct, frozen=True):
    """A line of the user's files."""

    file: str
    """Relative to the repository's root, or to the stack's folder outside a repository."""
    line: int


class ShownAsked(Struct, frozen=True):
    """Who asked for a change."""

    because: str
    commit: str | None = None
    subject: str | None = None
    location: Location | None = None


class ShownCause(Struct, frozen=True):
    """One reason why an object is replaced."""

    path: str
    """Empty for a cause that is no attribute. Otherwise the explanation continues it as a sentence."""
    policy: str
    explanation: str
    verdict: Verdict
    stored: str | None = None
    planned: str | None = None
    """Both as text: a string as it is, anything else as JSON, and `…` for keys, elements and lines that are the same
    in both. None where there is nothing to compare."""
    sensitive: bool = False
    origin: str | None = None
    """Where the planned value starts, if not in the argument itself: `data.azurerm_route_table.egress.id`."""
    origin_location: Location | None = None
    asked: ShownAsked | None = None
    mistake: str | None = None
    """Findings with the same sentence here have one slip behind them."""


class ShownRemedy(Struct, frozen=True):
    """A remedy, as reports show it."""

    summary: str
    masking: bool
    patchable: bool = False
    """`tfguard fix` can try it."""
    words: tuple[str, ...] = ()
    """A command for the user to run."""

    @property
    def command(self) -> str | None:
        """Quoted for a POSIX shell."""
        return shlex.join(self.words) or None


class Finding(Struct, frozen=True):
    """One object that a plan replaces or destroys, with its verdict, its loss and the gate's decision."""

    address: str
    type: str
    action: Action
    verdict: Verdict
    decision: Decision
    root: str
    """Its own address, unless another change reaches it. That one has a finding only if it is replaced too."""
    location: Location | None = None
    causes: tuple[ShownCause, ...] = ()
    remedies: tuple[ShownRemedy, ...] = ()
    new_address: str | None = None
    deposed: str | None = None
    normalisation: tuple[dict[str, Any], ...] = ()
    """RFC 6902 operations on the whole plan JSON."""
    normalisation_withheld: bool = False
    """Some were left out because they would show a secret."""
    loss: Loss = UNKNOWN_LOSS
    recurs: bool = False
    """The same replacement is likely to come again, and a standing allow could cover it."""

    @property
    def blocked(self) -> bool:
        return self.decision.blocked

    @property
    def deciding(self) -> tuple[ShownCause, ...]:
        """The causes that give it its verdict."""
        return tuple(cause for cause in self.causes if cause.verdict is self.verdict) or self.causes

    @property
    def mistake(self) -> str | None:
        """The one slip that accounts for its verdict, if there is one."""
        return next((cause.mistake for cause in self.deciding if cause.mistake), None)


class Report(Struct, frozen=True):
    """The outcome for one plan."""

    name: str
    findings: tuple[Finding, ...] = ()
    """In the plan's order."""
    notices: tuple[str, ...] = ()
    errored: bool = False
    """The plan failed, so its findings are incomplete and it never passes."""
    loosened: tuple[str, ...] = ()
    """One sentence for each way in which the settings are looser than those of the base revision."""

    @property
    def blocked(self) -> bool:
        return self.errored or any(finding.blocked for finding in self.findings)
