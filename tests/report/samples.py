"""Findings for the renderers."""

from msgspec.structs import replace

from tfguard.findings.finding import Finding, Location, Report, ShownCause, ShownRemedy
from tfguard.gate.decision import Decision
from tfguard.policy import Verdict
from tfguard.providers.loss import Loss, LossKind
from tfguard.report.outcome import Outcome

DOWNTIME = Loss(LossKind.DOWNTIME, "loses its traffic, meanwhile")
DATA = Loss(LossKind.DATA, "loses its data, with no final snapshot")
ID = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/{}/providers/Microsoft.Network/routeTables/rt"
CASE = ShownCause(
    "route_table_id",
    "azure-id",
    "differs only in letter case",
    Verdict.SPURIOUS,
    ID.format("harbor-net"),
    ID.format("Harbor-Net"),
    origin="data.acme_table.egress.id",
)


def finding(address="acme_link.db", **fields):
    remedies = (ShownRemedy("write it as the state spells it", masking=False, patchable=True),)
    decision, location = Decision(True, "unjustified"), Location("net/main.tf", 26)
    base = Finding(address, "acme_link", "replace", Verdict.SPURIOUS, decision, address, location, (CASE,), remedies)
    return replace(base, **{"loss": DOWNTIME} | fields)


def follower(address, root="acme_link.db", **fields):
    cause = ShownCause("link_id", "cascade", f"follows {root}", Verdict.SPURIOUS)
    return finding(address, **{"root": root, "causes": (cause,), "remedies": ()} | fields)


def outcome(*findings, name="plan.json", **fields):
    return Outcome(Report(name, findings, **fields))
