"""The entries that people read: one for a mistake, for like instances or for a cause that several stacks share."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from tfguard.findings.finding import Finding, Report
from tfguard.policy import Verdict
from tfguard.providers.loss import LossKind
from tfguard.report.outcome import Outcome

_KEY = re.compile(r'\[(?:\d+|"(?:[^"\\]|\\.)*")\]')
_CALLS = re.compile(r"^(?:module\.[^.]+\.)+")
_WORST_FIRST = {kind: rank for rank, kind in enumerate(reversed(LossKind))}

Kind = Literal["instances", "mistake", "requested"]
"""Instances of one block that fare alike; the objects that one mistake reaches; the destroys that were asked for."""


class Group(Struct, frozen=True):
    """One entry of a report, with the objects that are replaced only because its members are."""

    members: tuple[Finding, ...]
    """Blocked ones first, and then those that lose most."""
    followers: tuple["Group", ...] = ()
    kind: Kind = "instances"
    other_labels: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """Where plans share the entry and call its module by other names: each other label, with its plans."""

    @property
    def first(self) -> Finding:
        return self.members[0]

    @property
    def label(self) -> str:
        """For instances: the address, with `[*]` for each key that differs among them."""
        columns = zip(*(_KEY.findall(member.address) for member in self.members), strict=True)
        keys = (column[0] if len(set(column)) == 1 else "[*]" for column in columns)
        return _KEY.sub(lambda _: next(keys), self.first.address)

    @property
    def blocked(self) -> bool:
        return self.first.blocked or any(group.blocked for group in self.followers)

    @property
    def size(self) -> int:
        return len(self.members) + sum(group.size for group in self.followers)

    def findings(self) -> Iterator[Finding]:
        yield from self.members
        for group in self.followers:
            yield from group.members

    def parts(self) -> list["Group"]:
        """The members, with like instances together."""
        return like_instances(self.members)


class Section(Struct, frozen=True):
    """The entries of one plan, or those that several have in common."""

    plans: tuple[str, ...]
    groups: tuple[Group, ...]
    """Blocked ones first. Where plans share them, they are as the first plan has them."""
    outcome: Outcome | None = None
    """None for a section that plans share."""


def sections_of(outcomes: Sequence[Outcome]) -> list[Section]:
    """What several plans share comes first, and is left out of their own sections."""
    sharers: defaultdict[Hashable, list[tuple[int, Group]]] = defaultdict(list)
    for index, outcome in enumerate(outcomes):
        groups = groups_of(outcome.report)
        causes = _shared_causes(groups, outcome) if len(outcomes) > 1 else [None] * len(groups)
        for group, cause in zip(groups, causes, strict=True):
            sharers[cause or id(group)].append((index, group))
    by_plans: defaultdict[tuple[int, ...], list[Group]] = defaultdict(list)
    for found in sharers.values():
        plans = tuple(dict.fromkeys(index for index, _ in found))
        by_plans[plans] += [_with_labels(group, found, outcomes) for index, group in found if index == plans[0]]
    sections = [
        Section(tuple(outcomes[index].report.name for index in plans), _blocked_first(groups))
        for plans, groups in by_plans.items()
        if len(plans) > 1
    ]
    for index, outcome in enumerate(outcomes):
        sections.append(Section((outcome.report.name,), _blocked_first(by_plans[(index,)]), outcome))
    return sections


def groups_of(report: Report) -> list[Group]:
    roots = {item.address: item for item in report.findings if item.root == item.address and not item.deposed}
    leaders: defaultdict[tuple[Kind, Hashable], list[Finding]] = defaultdict(list)
    followers: defaultdict[str, list[Finding]] = defaultdict(list)
    for finding in report.findings:
        if _only_follows(finding, roots.get(finding.root)):
            followers[finding.root].append(finding)
        else:
            leaders[_entry_of(finding)].append(finding)
    groups = []
    for (kind, _), members in leaders.items():
        cascade = [item for member in members if not member.deposed for item in followers.pop(member.address, ())]
        if kind == "mistake" and len(members) == 1:
            kind = "instances"
        groups.append(Group(_worst_first(members), _blocked_first(like_instances(_worst_first(cascade))), kind))
    return list(_blocked_first(groups))


def like_instances(findings: Iterable[Finding]) -> list[Group]:
    alike: defaultdict[Hashable, list[Finding]] = defaultdict(list)
    for finding in findings:
        alike[_likeness(finding)].append(finding)
    return [Group(tuple(members)) for members in alike.values()]


def without_keys(address: str) -> str:
    return _KEY.sub("[*]", address)


def _only_follows(finding: Finding, root: Finding | None) -> bool:
    """A follower with a cause of its own to mend is told in full."""
    if root is None or finding.address == root.address or finding.verdict != root.verdict:
        return False
    return not any(remedy.patchable for remedy in finding.remedies)


def _entry_of(finding: Finding) -> tuple[Kind, Hashable]:
    """A reason that someone wrote for one object is never lost among others."""
    if finding.action == "destroy" and finding.verdict is Verdict.REQUESTED and finding.decision.basis == "requested":
        return "requested", None
    if finding.mistake:
        return "mistake", (finding.mistake, finding.decision.reason)
    return "instances", _likeness(finding)


def _likeness(finding: Finding) -> Hashable:
    return without_keys(finding.address), finding.deposed, _fate(finding)


def _fate(finding: Finding) -> Hashable:
    causes = tuple((cause.path, cause.policy, cause.asked) for cause in finding.deciding)
    return finding.action, finding.verdict, finding.decision, finding.loss, causes


def _shared_causes(groups: list[Group], outcome: Outcome) -> list[Hashable]:
    """Stacks may call one module by different names. Several calls in one stack stay apart, each by its address."""
    causes = [_cause_in_module(group, outcome) for group in groups]
    uses = Counter(causes)
    return [
        cause if cause and uses[cause] == 1 else _shared_cause(group, outcome)
        for group, cause in zip(groups, causes, strict=True)
    ]


def _cause_in_module(group: Group, outcome: Outcome) -> Hashable:
    """The cause of a blocked resource with no cascade, whichever calls lead to it."""
    first = group.first
    if group.kind != "instances" or group.followers or not first.blocked:
        return None
    return _shared_cause(group, outcome, _likeness_in_module)


def _likeness_in_module(finding: Finding) -> Hashable:
    return _CALLS.sub("", without_keys(finding.address)), finding.deposed, _fate(finding)


def _with_labels(group: Group, sharers: list[tuple[int, Group]], outcomes: Sequence[Outcome]) -> Group:
    plans: defaultdict[str, list[str]] = defaultdict(list)
    for index, other in sharers:
        if group.kind == "instances" and without_keys(other.first.address) != without_keys(group.first.address):
            plans[other.label].append(outcomes[index].report.name)
    return replace(group, other_labels=tuple((label, tuple(names)) for label, names in plans.items()))


def _shared_cause(group: Group, outcome: Outcome, likeness_of: Callable[[Finding], Hashable] = _likeness) -> Hashable:
    """The same for two entries if one line of a module that both stacks call, or one commit, is behind both."""
    first = group.first
    if group.kind == "requested":
        return None
    likeness = first.mistake, frozenset(map(likeness_of, group.findings()))
    if any(cause.asked and cause.asked.commit for cause in first.deciding):
        return likeness
    if first.location:
        return likeness, posixpath.normpath(posixpath.join(outcome.base, first.location.file)), first.location.line
    return None


def _worst_first(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    return tuple(sorted(findings, key=lambda finding: (not finding.blocked, _WORST_FIRST[finding.loss.kind])))


def _blocked_first(groups: Iterable[Group]) -> tuple[Group, ...]:
    def rank(group: Group) -> tuple[bool, bool, bool]:
        first = group.first
        return not group.blocked, first.decision.basis != "protected", first.loss.kind is not LossKind.DATA

    return tuple(sorted(groups, key=rank))
