import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.report.samples import finding, follower, outcome
from tfguard.gate.decision import Decision
from tfguard.policy import Verdict
from tfguard.report.contrast import contrast
from tfguard.report.formats.text import plain, render
from tfguard.report.terminal import Terminal

STORY = outcome(
    finding("acme_job.run", verdict=Verdict.GENUINE, decision=Decision(False, "allowed", "new image"), causes=()),
    follower("acme_rule.in[0]"),
    follower("acme_rule.in[1]"),
    finding(),
    notices=("acme_db.old holds data and would be destroyed",),
)


def test_a_blocked_apply():
    assert render([STORY], Terminal(width=90), "apply") == (
        """\
✗ acme_link.db would be replaced: spurious                                  net/main.tf:26
    loses its traffic, meanwhile
    route_table_id differs only in letter case
      state   …/resourceGroups/harbor-net/providers/Microsoft.Network/routeTables/rt
      config  …/resourceGroups/Harbor-Net/providers/Microsoft.Network/routeTables/rt
                               ^      ^
    from data.acme_table.egress.id
    remedy: write it as the state spells it
    replaced with it (2):
      ✗ acme_rule.in[*] (2 instances)  loses its traffic, meanwhile

✓ acme_job.run would be replaced: genuine                                   net/main.tf:26
    allowed: new image
    loses its traffic, meanwhile

! acme_db.old holds data and would be destroyed

Apply blocked: 3 replacements are not justified. Nothing was changed.
  tfguard fix
      keep it: a patch, checked by a new plan
  tfguard allow acme_link.db --cascade --reason "…"
      replace them, this once
"""
    )


def test_colour_marks_the_differing_letters_and_changes_no_word():
    coloured = render([STORY], Terminal(color=True))
    assert "\x1b[1;7mH\x1b[0marbor-\x1b[1;7mN\x1b[0met" in coloured
    assert re.sub(r"\x1b\[[\d;]+m", "", coloured) == re.sub(r"(?m)^[ ^]+\n", "", render([STORY]))


@pytest.mark.parametrize("width", [40, 60, 80])
def test_it_fits_a_narrow_terminal(width):
    lines = render([STORY], Terminal(width=width), "apply").splitlines()
    assert max(len(line) for line in lines if not line.startswith("  tfguard ")) <= width
    assert any("Harbor-Net" in line for line in lines)


def test_nothing_to_report_prints_nothing_except_from_check():
    assert render([outcome()], blocking="apply") == plain(outcome().report) == ""
    assert render([outcome()]) == "Passed: no replacements.\n"


def test_a_run_that_only_reports_claims_no_block():
    assert "blocked" not in render([outcome(finding())], blocking=None)


def test_like_instances_share_one_explanation():
    text = render([outcome(*(finding(f'module.m["{number}"].acme_link.db[0]') for number in range(500)))])
    assert "module.m[*].acme_link.db[0] (500 instances)" in text
    assert len(text.splitlines()) < 30


def test_many_different_findings_are_all_named_but_not_all_explained():
    text = render([outcome(*(finding(f"acme_link.n{number}") for number in range(500)))])
    assert len(re.findall(r"(?m)^✗ acme_link\.n\d+ ", text)) == 500
    assert text.count("differs only") == 20


def test_routine_passes_are_cut_short_and_allowed_ones_are_not():
    decisions = [Decision(False, "disposable"), Decision(False, "allowed", "wanted")] * 50
    text = render([outcome(*(finding(f"acme_link.n{n}", decision=item) for n, item in enumerate(decisions)))])
    assert (text.count("(passes)"), text.count("allowed: wanted")) == (8, 50)
    assert "… and 42 more" in text


def test_a_blocked_follower_shows_under_a_root_that_passes():
    root = finding(verdict=Verdict.REQUESTED, decision=Decision(False, "requested"))
    text = render([outcome(root, follower("acme_disk.data", verdict=Verdict.REQUESTED))])
    assert "✓ acme_link.db" in text
    assert "✗ acme_disk.data" in text
    assert "tfguard allow acme_disk.data --reason" in text
    assert "tfguard fix --keep acme_disk.data" in text


def test_a_follower_with_a_verdict_of_its_own_is_told_in_full():
    text = render([outcome(finding(), follower("acme_disk.data", verdict=Verdict.GENUINE))])
    assert "✗ acme_disk.data would be replaced: genuine" in text


@settings(derandomize=True, max_examples=200)
@given(st.text("abAB/-.", min_size=1, max_size=200), st.text("abAB/-.", min_size=1, max_size=200))
def test_a_contrast_keeps_both_values_and_fits_its_width(stored, planned):
    assert ["".join(side) for side in zip(*contrast(stored, planned, 200), strict=True)] == [stored, planned]
    assert all(len("".join(side)) <= 30 for side in zip(*contrast(stored, planned, 30), strict=True))


@pytest.mark.parametrize(
    ("stored", "planned"), [("a", "a "), ("a\n" * 999, "a\r\n" * 999), ("x" * 999 + "1", "x" * 999 + "2")], ids=len
)
def test_a_difference_stays_in_sight(stored, planned):
    left, right = ("".join(side) for side in zip(*contrast(stored, planned, 40), strict=True))
    assert left.strip() != right.strip()
