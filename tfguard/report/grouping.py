"""The order for people: blocked first, a root cause before its cascade, like instances together."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable

from msgspec import Struct

from tfguard.findings.finding import Finding, Report

_KEY = re.compile(r'\[(?:\d+|"(?:[^"\\]|\\.)*")\]')


class Group(Struct, frozen=True):
    """Instances of one block that fare alike, for the same causes."""

    members: tuple[Finding, ...]
    followers: tuple["Group", ...] = ()

    @property
    def first(self) -> Finding:
        return self.members[0]

    @property
    def label(self) -> str:
        """The address, with `[*]` for each key that differs among the members."""
        columns = zip(*(_KEY.findall(member.address) for member in self.members), strict=True)
        keys = (column[0] if len(set(column)) == 1 else "[*]" for column in columns)
        return _KEY.sub(lambda _: next(keys), self.first.address)

    @property
    def blocked(self) -> bool:
        return self.first.blocked or any(group.blocked for group in self.followers)

    @property
    def size(self) -> int:
        return len(self.members) + sum(group.size for group in self.followers)


def groups_of(report: Report) -> list[Group]:
    roots = {item.address: item for item in report.findings if item.root == item.address and not item.deposed}
    leaders, followers = [], defaultdict(list)
    for finding in report.findings:
        if _only_follows(finding, roots.get(finding.root)):
            followers[finding.root].append(finding)
        else:
            leaders.append(finding)
    groups = []
    for members in _alike(leaders):
        cascade = [item for member in members if not member.deposed for item in followers.pop(member.address, ())]
        groups.append(Group(members, _blocked_first(map(Group, _alike(cascade)))))
    return list(_blocked_first(groups))


def _only_follows(finding: Finding, root: Finding | None) -> bool:
    """A follower with a cause of its own to cure is told in full."""
    if root is None or finding.address == root.address or finding.verdict != root.verdict:
        return False
    return not any(remedy.patchable for remedy in finding.remedies)


def _alike(findings: Iterable[Finding]) -> list[tuple[Finding, ...]]:
    groups: defaultdict[Hashable, list[Finding]] = defaultdict(list)
    for finding in findings:
        causes = tuple((cause.path, cause.policy) for cause in finding.causes)
        block = _KEY.sub("[]", finding.address)
        groups[block, finding.deposed, finding.action, finding.verdict, finding.decision, causes].append(finding)
    return [tuple(members) for members in groups.values()]


def _blocked_first(groups: Iterable[Group]) -> tuple[Group, ...]:
    return tuple(sorted(groups, key=lambda group: (not group.blocked, group.first.decision.basis != "protected")))
