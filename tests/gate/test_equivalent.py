from pathlib import Path

import pytest

from tfguard.judge.causes.equivalent import equivalent_policy
from tfguard.policy import UNKNOWN, Difference, Ignore, Origin, SetValue, Verdict
from tfguard.settings.model import Equivalent, Settings


def explain(ignoring, stored, planned, type="acme_widget", attribute="name"):
    block = Equivalent("acme_*", "name", tuple(ignoring.split()), Path(".tfguard.hcl"), 1)
    before, after = {attribute: stored}, {attribute: planned}
    difference = Difference(
        f"{type}.a", type, (attribute,), before, after, stored, planned, attribute, lambda path: Origin()
    )
    return equivalent_policy(Settings(equivalents=(block,))).explain(difference)


@pytest.mark.parametrize(
    ("ignoring", "stored", "same", "other"),
    [
        ("case", "Web", "WEB", "Web "),
        ("case", "straße", "STRAßE", "strasse"),
        ("whitespace", "a b", " a\r\n b\n", "ab"),
        ("order", ["a", "b"], ["b", "a"], ["b", "a", "a"]),
        ("trailing_slash", "a/b", "a/b/", "/a/b"),
        ("trailing_dot", "a.b.", "a.b", "ab."),
        ("json_layout", '{"a":1,"b":[1,2]}', '{ "b": [1, 2], "a": 1 }', '{"a":1,"b":[2,1]}'),
        ("json_layout", '{"a":1}', '{"a": 1}', '{"a":true}'),
        ("json_layout order", "[1,2]", "[2, 1]", "[2, 1"),
        ("case order", ["A", "b"], ["B", "a"], ["B", UNKNOWN]),
    ],
)
def test_only_what_the_block_names_is_ignored(ignoring, stored, same, other):
    answer = explain(ignoring, stored, same)
    assert answer.verdict is Verdict.SPURIOUS
    assert answer.patch == ({"op": "replace", "path": "/name", "value": stored},)
    assert [remedy.edits for remedy in answer.remedies] == [(SetValue(("name",), stored),), (Ignore(("name",)),)]
    assert explain(ignoring, stored, other) is None


def test_other_types_and_attributes_are_left_alone():
    assert explain("case", "a", "A", type="other_widget") is None
    assert explain("case", "a", "A", attribute="password") is None
