"""Judges one plan: gathers its settings, policies and sources, and gives the report."""

from datetime import UTC, datetime
from functools import cached_property

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from tfguard.errors import TfguardError
from tfguard.faults.record import earlier_errors
from tfguard.findings.commands import Commands
from tfguard.findings.finding import Finding, Report
from tfguard.findings.redact import Redactor
from tfguard.gate.decision import Decision
from tfguard.gate.gate import Gate
from tfguard.gate.table import Table
from tfguard.hcl.modules import Configuration
from tfguard.judge.assess import Judge
from tfguard.judge.assessment import Assessment
from tfguard.judge.causes.data_sources import DataSources
from tfguard.judge.causes.equivalent import equivalent_policy
from tfguard.judge.destroys import Destroys, as_protected
from tfguard.judge.registry import load_policies
from tfguard.plan.model import Plan
from tfguard.plan.read import TOO_DEEP
from tfguard.plan.secrets import Secrets, secrets_of
from tfguard.policy import Policy
from tfguard.providers.loss import LossKind
from tfguard.settings.load import load_settings
from tfguard.settings.model import Settings
from tfguard.terraform.stack import Stack
from tfguard.trace.tracer import Tracer
from tfguard.workdir.repository import base_folder


class Judged(Struct, frozen=True):
    """One object: its raw values for tfguard's own use, and the record that may be shown."""

    assessment: Assessment
    finding: Finding


class Review:
    """One plan, judged and decided, with everything that went into that."""

    def __init__(
        self, plan: Plan, stack: Stack, name: str, settings: Settings | None, configuration: Configuration | None
    ) -> None:
        self.plan = plan
        self.stack = stack
        self.directory = stack.directory.resolve()
        self.data_dir = (self.directory / stack.data_dir).resolve()
        self.settings = settings or load_settings(stack.directory, stack.workspace)
        self.program = "tofu" if stack.program == "tofu" or _made_by_tofu(plan) else "terraform"
        self.configuration = configuration or Configuration(
            plan, self.directory, self.data_dir, self.program, stack.var_files, workspace=stack.workspace
        )
        self.tracer = Tracer(plan, self.configuration)

        assessments = self._assess()
        table = Table(self.settings, self.tracer, assessments, self.program)
        self.gate = Gate(self.settings, plan, table, datetime.now(UTC).date(), self.configuration)
        decided = [(assessment, self.gate.decide(assessment)) for assessment in assessments]
        notices = [
            f"{change.address} is deferred: a later plan may replace it, and will be judged then"
            for change in plan.deferred_replacements
        ]
        if actions := len(plan.document.action_invocations or ()):
            noun = "action" if actions == 1 else "actions"
            notices.append(f"this plan invokes {actions} provider {noun}, which tfguard does not judge")
        self.judged = tuple(
            self._judged(item, decision) for item, decision in decided if self._is_finding(item, decision)
        )
        """In the order of the report's findings."""
        findings = tuple(item.finding for item in self.judged)
        self.report = Report(name, findings, (*notices, *self.gate.notices()), plan.errored, self.settings.loosened)

    @property
    def assessments(self) -> list[Assessment]:
        return [item.assessment for item in self.judged]

    @cached_property
    def policies(self) -> list[Policy]:
        own = [equivalent_policy(self.settings)] if self.settings.equivalents else []
        return [*own, *load_policies()]

    @cached_property
    def data_sources(self) -> DataSources:
        return DataSources(self.tracer)

    @cached_property
    def judge(self) -> Judge:
        errors = earlier_errors(self.data_dir)
        return Judge(self.stack, self.tracer, self.policies, self.data_sources, self.secrets, errors)

    @cached_property
    def secrets(self) -> Secrets:
        return secrets_of(self.plan)

    @cached_property
    def redactor(self) -> Redactor:
        return Redactor(self.tracer, self.secrets, base_folder(self.directory), self.program)

    @cached_property
    def _commands(self) -> Commands:
        return Commands(self.stack, self.plan, self.secrets)

    def _assess(self) -> list[Assessment]:
        if all(change.keeps_object for change in self.plan.changes):
            return []
        destroys = Destroys(self.stack, self.plan, self.configuration)
        return [self.judge.with_mistake(destroys.explain(assessment)) for assessment in self.judge.assessments()]

    def _is_finding(self, assessment: Assessment, decision: Decision) -> bool:
        """All are, but for a destroy that loses nothing and that no `protect` block names."""
        if assessment.action != "destroy" or decision.basis in ("protected", "allowed"):
            return True
        return self.gate.table.loss(assessment).kind is not LossKind.NOTHING

    def _judged(self, assessment: Assessment, decision: Decision) -> Judged:
        if decision.basis == "protected":
            assessment = as_protected(assessment)
        finding = replace(
            self.redactor.finding(assessment, decision),
            loss=self.gate.table.loss(assessment),
            recurs=self.gate.recurs(assessment),
        )
        return Judged(assessment, finding if self.stack.from_json else self._commands.completing(finding))


def review(
    plan: Plan,
    stack: Stack,
    name: str = "plan",
    *,
    settings: Settings | None = None,
    configuration: Configuration | None = None,
) -> Review:
    """`settings` stand in for the stack's own, and `configuration` for the plan's own sources."""
    try:
        return Review(plan, stack, name, settings, configuration)
    except RecursionError:
        raise TfguardError(f"{name} cannot be judged: {TOO_DEEP}") from None
    except (msgspec.DecodeError, UnicodeError) as error:
        raise TfguardError(f"{name} cannot be judged: it holds a value that is not valid JSON ({error})") from None


def _made_by_tofu(plan: Plan) -> bool:
    """Its JSON differs from Terraform's only in where providers come from."""
    return any(".opentofu." in (change.provider_name or "") for change in plan.changes[:100])
