"""The rule that a patched plan is held to, on plans that are written out."""

import pytest

from tests.gate.plans import plan_text
from tfguard.fixes.verify.both_ways import BothWays, Intent
from tfguard.plan.read import parse_plan

LATER = "(known after apply)"
REPLACE, UPDATE, SAME, CREATE, DELETE = ["delete", "create"], ["update"], ["no-op"], ["create"], ["delete"]


def detail(actions, before, after):
    unknown = {key: True for key, value in (after or {}).items() if value == LATER}
    known = after and {key: value for key, value in after.items() if key not in unknown}
    return {"actions": actions, "before": before, "after": known, "after_unknown": unknown}


def box(name, actions, before, after, **fields):
    """Each side is the value of its one argument, or None where there is no object."""
    sides = (None if side is None else {"v": side} for side in (before, after))
    return {"address": f"acme_box.{name}", "change": detail(actions, *sides), **fields}


def plan(*changes, **outputs):
    details = {name: {"actions": UPDATE, "before": old, "after": new} for name, (old, new) in outputs.items()}
    return parse_plan(plan_text(*changes, output_changes=details).encode(), "plan")


FEARED, KEPT = box("a", REPLACE, "x", "X"), box("a", SAME, "x", "x")
FOR_A = {"kept": {"acme_box.a"}, "claimed": {"acme_box.a": {("v",)}}}
READS = {"edited": {"acme_box.b": {("v",)}}}
FOLLOWS = {"followers": {"acme_box.b"}}

# What the user's plan and the patched one do to a second object, what is known of it, and whether that is harm.
CASES = {
    "an update stays": (box("b", UPDATE, "1", "2"), box("b", UPDATE, "1", "2"), READS, False),
    "an update is taken back": (box("b", UPDATE, "1", "2"), box("b", SAME, "1", "1"), READS, True),
    "even where no reader is known": (box("b", UPDATE, "1", "2"), box("b", SAME, "1", "1"), {}, True),
    "an update is altered": (box("b", UPDATE, "1", "2"), box("b", UPDATE, "1", "3"), {}, True),
    "an emptied value comes back": (box("b", UPDATE, "1", ""), box("b", SAME, "1", "1"), READS, True),
    "one empty value turns into another": (box("b", UPDATE, None, ""), box("b", UPDATE, None, []), READS, True),
    "a list is put back in order": (box("b", UPDATE, [1, 2], [2, 1]), box("b", SAME, [1, 2], [1, 2]), {}, True),
    "an update is added": (box("b", SAME, "1", "1"), box("b", UPDATE, "1", "2"), FOLLOWS, True),
    "a replacement is added": (box("b", UPDATE, "1", "2"), box("b", REPLACE, "1", "2"), FOLLOWS, True),
    "a replacement is taken back": (box("b", REPLACE, "1", "2"), box("b", SAME, "1", "1"), READS, True),
    "a replacement is reordered": (box("b", REPLACE, "1", "2"), box("b", REPLACE[::-1], "1", "2"), {}, True),
    "as --harden asks": (
        box("b", REPLACE, "1", "2"),
        box("b", REPLACE[::-1], "1", "2"),
        {"created_first": {"acme_box.b"}},
        False,
    ),
    "an unknown value is silenced": (box("b", REPLACE, "1", LATER), box("b", SAME, "1", "1"), READS, True),
    "an unknown value becomes known": (box("b", UPDATE, "1", LATER), box("b", SAME, "1", "1"), FOLLOWS, False),
    "a known value becomes unknown": (box("b", UPDATE, "1", "2"), box("b", UPDATE, "1", LATER), {}, True),
    "a value follows the kept object": (box("b", UPDATE, "x", "X"), box("b", SAME, "x", "x"), FOLLOWS, False),
    "unless it reads the edit too": (box("b", UPDATE, "x", "X"), box("b", SAME, "x", "x"), FOLLOWS | READS, True),
    "a new object is lost": (box("b", CREATE, None, "1"), None, {}, True),
    "a new object is altered": (box("b", CREATE, None, "X"), box("b", CREATE, None, "x"), READS, True),
    "an object is added": (None, box("b", CREATE, None, "1"), {}, True),
    "a destroy stays": (box("b", DELETE, "1", None), box("b", DELETE, "1", None), {}, False),
    "a destroy is taken back": (box("b", DELETE, "1", None), box("b", SAME, "1", "1"), {}, True),
    "a replacement becomes a destroy": (box("b", REPLACE, "1", "2"), box("b", DELETE, "1", None), {}, True),
    "an object drops out of the plan": (box("b", DELETE, "1", None), None, {}, True),
}


@pytest.mark.parametrize("name", CASES)
def test_another_object(name):
    own, patched, known, harmful = CASES[name]
    comparison = BothWays(plan(FEARED, *filter(None, [own])))
    faults = comparison.faults(plan(KEPT, *filter(None, [patched])), Intent(**FOR_A, **known))
    assert {fault.address for fault in faults} == ({"acme_box.b"} if harmful else set())


@pytest.mark.parametrize(("patched", "harmful"), [("green", False), ("blue", True), (None, True)])
def test_an_output(patched, harmful):
    comparison = BothWays(plan(FEARED, live=("blue", "green")))
    assert bool(comparison.faults(plan(KEPT, live=("green", patched)), Intent(**FOR_A))) == harmful


def test_the_kept_object_gets_no_third_value():
    assert BothWays(plan(FEARED)).faults(plan(box("a", UPDATE, "x", "y")), Intent(**FOR_A))


@pytest.mark.parametrize(("last", "harmful"), [("new", False), ("other", True)])
def test_instances_may_trade_indexes_and_none_may_go_missing(last, harmful):
    own = plan(box("a[0]", REPLACE, "old", "new"), box("a[1]", CREATE, None, "old"))
    patched = plan(box("a[0]", SAME, "old", "old"), box("a[1]", CREATE, None, last))
    intent = Intent(
        {"acme_box.a[0]"}, {}, {"acme_box.a": {("v",)}}, set(), {"acme_box.a"}, {"acme_box.a[0]": "acme_box.a[1]"}
    )
    assert bool(BothWays(own).faults(patched, intent)) == harmful


@pytest.mark.parametrize(("known", "harmful"), [({}, False), (READS, True)])
def test_a_value_that_is_new_in_every_plan_is_excused_unless_it_reads_the_edit(known, harmful):
    first, second, third = (box("b", UPDATE, "0", str(number)) for number in (1, 2, 3))
    comparison = BothWays(plan(FEARED, second), plan(FEARED, first))
    assert bool(comparison.faults(plan(KEPT, third), Intent(**FOR_A, **known))) == harmful
