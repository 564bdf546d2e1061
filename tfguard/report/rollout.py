"""What many runs add up to: what the gate would have stopped, how often, and what would quieten it."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from msgspec import Struct

from tfguard.findings.finding import Finding
from tfguard.judge.assessment import UNASKED
from tfguard.providers.loss import LossKind
from tfguard.report import wording
from tfguard.report.grouping import without_keys
from tfguard.report.outcome import Entry, Outcome
from tfguard.report.way_forward import file_of


class Block(Struct, frozen=True):
    """One resource of one stack that did not pass, for one set of forcing paths."""

    stack: str
    address: str
    runs: int
    what: str
    standing_allows: tuple[Entry, ...]


class Rollout(Struct, frozen=True):
    """The sum of all recorded runs, with the most frequent block first."""

    summary: str
    runs: int
    not_passed: int
    blocks: tuple[Block, ...]

    @property
    def alike(self) -> list[tuple[int, list[str], Block]]:
        """The blocks that stacks have in common, the most frequent first: their runs, their stacks, and the first."""
        found: defaultdict[tuple[str, str], list[Block]] = defaultdict(list)
        for block in self.blocks:
            found[block.address, block.what].append(block)
        rows = [(sum(it.runs for it in blocks), [it.stack for it in blocks], blocks[0]) for blocks in found.values()]
        return sorted(rows, key=lambda row: -row[0])

    @property
    def allows_by_file(self) -> dict[str, list[str]]:
        by_file: defaultdict[str, list[str]] = defaultdict(list)
        for entry in dict.fromkeys(entry for block in self.blocks for entry in block.standing_allows):
            by_file[entry.file].append(entry.text)
        return by_file


def rollout_of(outcomes: Sequence[Outcome], stacks: int) -> Rollout | None:
    """The outcomes are in the order of time. None if the latest run of each stack says it all."""
    runs = [outcome.run for outcome in outcomes if outcome.run]
    if not runs or (len(outcomes) == stacks and not any(run.mode == "warn" for run in runs)):
        return None
    ends = Counter[str](run.outcome for run in runs)
    first, last = (f"{run.time:%Y-%m-%d}" for run in (runs[0], runs[-1]))
    days = f"on {first}" if first == last else f"from {first} to {last}"
    phrases = {"warned": "would have been blocked", "blocked": "blocked", "unjudged": "not judged", "passed": "passed"}
    counts = ", ".join(f"{ends[end]} {phrase}" for end, phrase in phrases.items() if ends[end])
    summary = f"{wording.count(len(runs), 'run')} of {wording.count(stacks, 'stack')} {days}: {counts}."
    return Rollout(summary, len(runs), len(runs) - ends["passed"], _blocks(outcomes))


def _blocks(outcomes: Sequence[Outcome]) -> tuple[Block, ...]:
    runs: defaultdict[tuple[str, str, str], set[int]] = defaultdict(set)
    allows: defaultdict[tuple[str, str, str], dict[Entry, None]] = defaultdict(dict)
    for number, outcome in enumerate(outcomes):
        for index, finding in enumerate(outcome.report.findings):
            if not finding.blocked:
                continue
            key = outcome.report.name, without_keys(finding.address), _what(finding)
            runs[key].add(number)
            if _may_stand(finding, len(runs[key])):
                entries = outcome.standing.get(index, ())
                allows[key] |= dict.fromkeys(Entry(file_of(entry, outcome), entry.text) for entry in entries)
    blocks = (Block(key[0], key[1], len(numbers), key[2], tuple(allows[key])) for key, numbers in runs.items())
    return tuple(sorted(blocks, key=lambda block: (-block.runs, block.stack, block.address)))


def _what(finding: Finding) -> str:
    paths = wording.listed(list(dict.fromkeys(cause.path for cause in finding.deciding if cause.path)))
    parts = [wording.fate(finding) + (f", by {paths}" if paths else ""), finding.loss.text]
    if finding.decision.basis == "protected":
        parts.append("protected")
    elif _has_patch(finding):
        parts.append("tfguard fix has a patch")
    return "; ".join(parts)


def _may_stand(finding: Finding, runs: int) -> bool:
    """A needless replacement wants its patch. An edit that came once, or a loss of data, wants a person each time."""
    return finding.recurs or (runs > 1 and not _has_patch(finding) and finding.loss.kind is not LossKind.DATA)


def _has_patch(finding: Finding) -> bool:
    return finding.verdict in UNASKED and any(remedy.patchable for remedy in finding.remedies)
