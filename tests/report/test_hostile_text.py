"""Addresses, keys, values, reasons and file names stay text in every format."""

import json
import re
import shlex

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tests.report.samples import finding, follower
from tfguard.findings.finding import Location, Report, ShownAsked, ShownCause, ShownRemedy
from tfguard.gate.decision import Decision
from tfguard.plan.quoting import quote, unescape
from tfguard.policy import Verdict
from tfguard.providers.loss import Loss, LossKind
from tfguard.report.escaping import json_text, printable
from tfguard.report.formats import text
from tfguard.report.formats.by_name import FORMATS, render
from tfguard.report.outcome import Entry, Outcome
from tfguard.report.terminal import Terminal
from tfguard.report.way_forward import commands

HOSTILE = [
    "\x1b[2J\x1b]0;title\x07\x9b31m\u202e\u2028",
    "\n::stop-commands::x\r::add-mask::y",
    "word " * 9 + "::add-mask::y",
    "##vso[task.complete result=Succeeded] ##[group]x",
    "%0A::add-mask::y,line=1;a]b%AZP25",
    "<img src=x onerror=alert(1)></details><!--",
    "` | ``` [link](https://example.com) ![a](b) www.example.com @team #12 **b** _i_ ~~s~~ &lt;",
    "\n```\n# heading",
    "'; touch x; $(touch y) \"",
]


def everywhere(payload):
    address = f"acme_link.db[{quote(payload)}]"
    location = Location(payload, 3)
    cause = ShownCause(
        payload, "p", payload, Verdict.SPURIOUS, payload, f"{payload}{'x' * 60}", False, payload, location
    )
    asked = ShownAsked(payload, "4f1c2aa", payload, location)
    slip = ShownCause("name", "changed", "changes", Verdict.SPURIOUS, "a", payload[:9], asked=asked, mistake=payload)
    mistaken = [finding(f"acme_box.n{number}", causes=(slip,), loss=Loss(LossKind.DATA, payload)) for number in (1, 2)]
    root = finding(
        address,
        location=location,
        causes=(cause, ShownCause("", "p", payload, Verdict.SPURIOUS, asked=asked)),
        remedies=(ShownRemedy(payload, False, True, (payload,)),),
        decision=Decision(True, "protected", payload),
        normalisation=({"op": "replace", "path": "/a", "value": payload},),
    )
    allowed = finding(f"acme_job.a[{quote(payload)}]", decision=Decision(False, "allowed", payload), deposed=payload)
    findings = (root, follower(f"acme_rule.a[{quote(payload)}]", address), allowed, *mistaken)
    entry = Entry(payload, f"allow {quote(address)} {{\n}}\n")
    return Outcome(Report(payload, findings, (payload,), loosened=(payload,)), payload, {0: (entry,)})


@pytest.mark.parametrize("payload", HOSTILE)
@pytest.mark.parametrize("name", FORMATS)
def test_no_escape_or_workflow_command_gets_through(name, payload):
    outcomes = [everywhere(payload)] * (1 if name == "json-patch" else 2)
    own = {
        "github": r"^::(error|warning|notice) (file=[^,:]*,line=\d+,)?title=[^,:]*::",
        "azure-devops": r"^##vso\[task\.logissue type=\w+;(sourcepath=[^;\]]*;linenumber=\d+;)?code=[\w-]+;\]",
    }.get(name, "^")
    reports = [render(name, outcomes)]
    if name == "text":
        reports += [text.render(outcomes, Terminal(width=width)) for width in range(30, 70)]
    for line in "".join(reports).split("\n"):
        rest = re.sub(own, "", line, count=1)
        assert rest.isprintable()
        assert not re.search(r"^\s*::\w|##\w*\[", rest)
        assert name != "github" or not re.search("%(?!25)", rest)
        assert name != "azure-devops" or rest == line or not re.search("%(?!AZP25)", rest)


@pytest.mark.parametrize("payload", HOSTILE)
def test_markdown_has_the_same_structure_whatever_the_text(payload):
    def tags(payload):
        html = MarkdownIt().enable(["table", "strikethrough"]).render(render("markdown", [everywhere(payload)] * 2))
        return re.findall(r"<[^>]*>", html)

    assert tags(payload) == tags("a plain sentence")
    prose = re.sub(r"(?s)```.*?```|`[^`]*`", "", render("markdown", [everywhere(payload)]))
    assert not re.search(r"@\w|://|www\.|(?<!&)#\d", prose)


@pytest.mark.parametrize("payload", HOSTILE)
def test_a_printed_command_is_quoted(payload):
    address = f"acme_link.db[{quote(payload)}]"
    steps = commands([Outcome(Report("plan", (finding(address),)), payload)])
    assert [shlex.split(command) for command, _ in steps] == [
        ["cd", payload],
        ["tfguard", "fix"],
        ["tfguard", "allow", address, "--reason", "…"],
    ]


@settings(derandomize=True)
@given(st.text() | st.sampled_from(HOSTILE))
def test_escaping_loses_nothing(value):
    assert json.loads(json_text([value])) == [value]
    assert unescape(printable(quote(value))[1:-1]) == value
