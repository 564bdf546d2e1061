"""Verdicts and roots on real plans. Each harmless story has a look-alike in which the change is real."""

import json

import pytest

from tests.support.recorded import Recording
from tests.support.stories import Story, pet

CLOCK = 'keepers = { at = "blue-${timestamp()}" }'
SOURCE = pet("source", 'prefix = "Core"')
FOLLOWER = pet("follower", 'keepers = { of = "x-${random_pet.source.id}" }')
RENAME = {'"source"': '"origin"', ".source": ".origin"}
USERS = 'locals { users = ["ann", "bob", "cy"] }\n'
COUNTED = pet("user", "count = length(local.users)", "prefix = local.users[count.index]")
READ = """
resource "terraform_data" "release" { input = "v1" }
data "local_file" "name" {
  filename   = "${path.module}/a.txt"
  depends_on = [terraform_data.release]
}
""" + pet("reader", 'prefix = "x-${data.local_file.name.content}"')
TEMPLATED = pet("a", 'keepers = { of = templatefile("${path.module}/a.tpl", { id = random_pet.source.id }) }')
TEMPLATE = {"a.tpl": "join ${id}\n", "b.tpl": "leave ${id}\n"}
TEXTS = {"a.txt": "one", "b.txt": "two"}
INNER = {
    "inner/main.tf": 'variable "name" {}\n'
    + pet("this", "prefix = var.name")
    + 'output "id" { value = random_pet.this.id }'
}
CALL = 'module "a" {\n source = "./inner"\n name = "db"\n}\n'


def clock(expression, edits, verdict):
    return Story(pet("a", f"keepers = {{ at = {expression} }}"), edits, {"a": verdict})


STORIES = {
    "clock": Story(pet("a", CLOCK), {}, {"a": "avoidable"}),
    "clock_edited": Story(pet("a", CLOCK), {"blue": "green"}, {"a": "genuine"}),
    "clock_shortened": Story(pet("a", CLOCK), {"blue-": "blue"}, {"a": "genuine"}),
    "clock_beside_edit": Story(pet("a", 'keepers = { at = uuid(), n = "1" }'), {'"1"': '"2"'}, {"a": "genuine"}),
    "clock_beside_forcing": Story(pet("a", CLOCK, "length = 2"), {"= 2": "= 3"}, {"a": "genuine"}),
    "clock_newly_added": clock('"fixed"', {'"fixed"': "timestamp()"}, "genuine"),
    "date": clock('formatdate("YYYY-MMM-D", timestamp())', {}, "avoidable"),
    "duration_hides_edit": clock('timeadd(timestamp(), "24h")', {"24h": "48h"}, "unproven"),
    "not_digits": clock(r'replace(timestamp(), "/\\D/", "")', {}, "avoidable"),
    "uuid_part": clock('element(split("-", uuid()), 0)', {}, "avoidable"),
    "date_other_format": clock('formatdate("YYYYMMDD", timestamp())', {"YYYYMMDD": "YYYYMMDDhh"}, "genuine"),
    "stripped": clock('lower(replace(timestamp(), "/[-:TZ]/", ""))', {}, "avoidable"),
    "digits_only": clock('replace(timestamp(), "/[^0-9]/", "")', {}, "avoidable"),
    "short_uuid": clock('format("web-%s", substr(uuid(), 0, 8))', {}, "avoidable"),
    "digest": clock("md5(timestamp())", {}, "avoidable"),
    "digest_hides_edit": clock('md5("blue${timestamp()}")', {"blue": "green"}, "unproven"),
    "clock_in_local": Story(
        'locals {\n tags = merge({ a = "1" }, { at = uuid() })\n}\n' + pet("a", "keepers = local.tags"),
        {},
        {"a": "avoidable"},
    ),
    "cascade": Story(SOURCE + FOLLOWER, {"Core": "core"}, {"source": "spurious", "follower": "spurious < source"}),
    "cascade_real": Story(SOURCE + FOLLOWER, {"Core": "edge"}, {"source": "genuine", "follower": "genuine < source"}),
    "cascade_edited": Story(
        SOURCE + FOLLOWER, {"Core": "core", '"x-': '"y-'}, {"source": "spurious", "follower": "genuine < source"}
    ),
    "cascade_repointed": Story(
        SOURCE + pet("other", 'prefix = "Edge"') + FOLLOWER,
        {"Edge": "edge", "random_pet.source.id": "random_pet.other.id"},
        {"other": "spurious", "follower": "genuine < other"},
    ),
    "cascade_opaque": Story(
        SOURCE + pet("follower", "keepers = { of = base64gzip(random_pet.source.id) }"),
        {"Core": "core"},
        {"source": "spurious", "follower": "unproven < source"},
    ),
    "cascade_through_collections": Story(
        pet("source", 'for_each = { a = "Core", b = "edge" }', "prefix = each.value")
        + 'locals {\n ids = { for key, it in random_pet.source : key => it.id if key != "c" }\n}\n'
        + pet("follower", "for_each = local.ids", 'keepers = { of = try(lookup(local.ids, each.key), "") }'),
        {"Core": "core"},
        {'source["a"]': "spurious", 'follower["a"]': 'spurious < source["a"]'},
    ),
    "cascade_through_template": Story(
        SOURCE + TEMPLATED, {"Core": "core"}, {"source": "spurious", "a": "spurious < source"}, TEMPLATE
    ),
    "cascade_template_edited": Story(
        SOURCE + TEMPLATED,
        {"Core": "core", "a.tpl": "b.tpl"},
        {"source": "spurious", "a": "genuine < source"},
        TEMPLATE,
    ),
    "untouched_part": Story(
        'resource "terraform_data" "v" { input = { a = "1", b = "2" } }\n'
        + pet("a", "prefix = terraform_data.v.output.b"),
        {'"1"': '"3"'},
        {"a": "avoidable < terraform_data.v"},
    ),
    "key_rotation": Story(
        pet("key", 'for_each = toset(["2026"])', 'keepers = { of = "rotating" }'),
        {"2026": "2027"},
        {'key["2026"]': "unproven"},
    ),
    "rename_seen_by_its_user": Story(
        pet("a", "length = 5") + pet("user", "prefix = random_pet.a.id"),
        {'"a"': '"b"', ".a.": ".b."},
        {"a": "spurious", "user": "spurious < a"},
    ),
    "deferred_behind_its_writer": Story(
        """
        resource "local_file" "it" {
          filename = "${path.module}/it.txt"
          content  = "v1"
        }
        data "local_file" "it" {
          filename   = "${path.module}/it.txt"
          depends_on = [local_file.it]
        }
        """
        + pet("reader", "prefix = data.local_file.it.content"),
        {"v1": "v2"},
        {"local_file.it": "genuine", "reader": "unproven"},
    ),
    "new_upstream": Story(
        SOURCE + FOLLOWER + "# more",
        {"# more": pet("fresh"), "random_pet.source.id": "random_pet.fresh.id"},
        {"follower": "genuine < fresh"},
    ),
    "updated_upstream": Story(
        'resource "terraform_data" "v" { input = "1" }\n' + pet("a", "keepers = { v = terraform_data.v.output }"),
        {'"1"': '"2"'},
        {"a": "genuine < terraform_data.v"},
    ),
    "trigger": Story(
        SOURCE + pet("a", "lifecycle { replace_triggered_by = [random_pet.source] }"),
        {"Core": "core"},
        {"source": "spurious", "a": "spurious < source"},
    ),
    "trigger_by_update": Story(
        'resource "terraform_data" "v" { input = "1" }\n'
        + pet("a", "lifecycle { replace_triggered_by = [terraform_data.v] }"),
        {'"1"': '"2"'},
        {"a": "genuine < terraform_data.v"},
    ),
    "argument_taken_out": Story(pet("a", 'prefix = "web"'), {'prefix = "web"': ""}, {"a": "genuine"}),
    "deferred": Story(READ, {"v1": "v2"}, {"reader": "avoidable"}, TEXTS),
    "deferred_other_lookup": Story(READ, {"v1": "v2", "a.txt": "b.txt"}, {"reader": "unproven"}, TEXTS),
    "deferred_chain_edited": Story(
        READ.replace("local_file.name.content", "local_file.next.content")
        + 'data "local_file" "next" { filename = "${path.module}/${data.local_file.name.content}.txt" }',
        {"v1": "v2", "a.txt": "b.txt"},
        {"reader": "unproven"},
        TEXTS | {"one.txt": "1", "two.txt": "2"},
    ),
    "deferred_edited": Story(READ, {"v1": "v2", '"x-': '"y-'}, {"reader": "genuine"}, TEXTS),
    "rename": Story(SOURCE + FOLLOWER, RENAME, {"source": "spurious", "follower": "spurious < source"}),
    "rename_chain": Story(
        SOURCE + FOLLOWER, RENAME | {"follower": "next"}, {"source": "spurious", "follower": "spurious"}
    ),
    "rename_loses_argument": Story(
        pet("a", 'prefix = "lose"', 'keepers = { a = "1" }'),
        {'"a" {': '"b" {', 'keepers = { a = "1" }': ""},
        {"a": "unproven"},
    ),
    "rename_without_identity": Story(pet("a", "length = 7"), {'"a"': '"b"'}, {"a": "unproven"}),
    "rename_twins": Story(
        pet("a", 'prefix = "twin"') + pet("b", 'prefix = "twin"'),
        {'"a"': '"c"', '"b"': '"d"'},
        {"a": "unproven", "b": "unproven"},
    ),
    "one_leaves_one_joins": Story(
        pet("user", 'for_each = toset(["ann", "bob"])', 'prefix = "staff"'), {"bob": "cy"}, {'user["bob"]': "unproven"}
    ),
    "key_changed": Story(
        pet("user", 'for_each = { a = "kim", b = "lou" }', "prefix = each.value"),
        {"b =": "c ="},
        {'user["b"]': "spurious"},
    ),
    "resources_trade_values": Story(
        pet("a", 'prefix = "left"') + pet("b", 'prefix = "right"'),
        {"left": "x", "right": "left", '"x"': '"right"'},
        {"a": "genuine", "b": "genuine"},
    ),
    "shuffle": Story(
        USERS
        + COUNTED
        + pet("badge", "count = length(local.users)", "keepers = { of = random_pet.user[count.index].id }"),
        {'"ann", "bob"': '"bob", "ann"'},
        dict.fromkeys(("user[0]", "user[1]", "badge[0]", "badge[1]"), "spurious"),
    ),
    "shift_under_fixed_index": Story(
        USERS + COUNTED + pet("admin", "keepers = { of = random_pet.user[0].id }"),
        {'"ann", ': ""},
        {"user[0]": "genuine", "user[1]": "spurious", "user[2]": "spurious", "admin": "genuine < user[1]"},
    ),
    "module_renamed": Story(CALL, {'"a"': '"b"'}, {"module.a.random_pet.this": "spurious"}, INNER),
    "override": Story(
        pet("a", 'prefix = "ignored"'), {}, {"a": "avoidable"}, {"override.tf": pet("a", "prefix = uuid()")}
    ),
    "json_form": Story(
        "",
        {},
        {"a": "avoidable", "b": "avoidable < a"},
        {
            "main.tf.json": json.dumps(
                {
                    "locals": {"day": 'on-${formatdate("YYYY", timestamp())}'},
                    "resource": {
                        "random_pet": {"a": {"prefix": "${local.day}"}, "b": [{"prefix": "${random_pet.a.id}"}]}
                    },
                }
            )
        },
    ),
    "dynamic_block": Story(
        """
        resource "tls_private_key" "key" { algorithm = "ED25519" }
        resource "tls_cert_request" "a" {
          private_key_pem = tls_private_key.key.private_key_pem
          dynamic "subject" {
            for_each = ["web-${uuid()}"]
            iterator = it
            content { common_name = it.value }
          }
        }
        """,
        {},
        {"tls_cert_request.a": "avoidable"},
    ),
}


RECORDING = Recording("causes", STORIES)


@pytest.fixture(scope="module")
def planned(tmp_path_factory):
    return RECORDING.replay(tmp_path_factory.mktemp("causes"))


def findings(project, *arguments):
    return json.loads(project.tfguard("check", "--format", "json", *arguments).stdout)["findings"]


def by_story(review):
    stories = {name: {} for name in STORIES}
    for finding in review.report.findings:
        _, name, address = finding.address.split(".", 2)
        root = finding.root.split(".", 2)[2].removeprefix("random_pet.")
        follows = "" if finding.root == finding.address else f" < {root}"
        stories[name][address.removeprefix("random_pet.")] = finding.verdict + follows
    return stories


def test_the_recording_is_fresh(tmp_path):
    RECORDING.check_fresh(tmp_path)


def test_verdicts_and_roots_from_a_saved_plan(planned):
    assert by_story(planned.review()) == {name: story.expect for name, story in STORIES.items()}


def test_json_alone_cannot_vouch_for_a_deferred_read(planned):
    expected = {name: story.expect for name, story in STORIES.items()} | {"deferred": {"reader": "unproven"}}
    assert by_story(planned.review(saved=False)) == expected


def test_without_sources_nothing_real_is_called_harmless(planned, tmp_path):
    found = by_story(planned.review(saved=False, directory=tmp_path))
    for name, story in STORIES.items():
        for address, expected in story.expect.items():
            if expected.startswith(("genuine", "unproven")):
                assert found[name][address].startswith(("genuine", "unproven")), (name, address)
    assert found["cascade_real"]["follower"] == "genuine < source"


def test_a_deferred_read_names_the_pending_change_and_the_origin(planned):
    finding = next(it for it in planned.review().report.findings if it.address == "module.deferred.random_pet.reader")
    assert "module.deferred.terraform_data.release" in finding.causes[0].explanation
    assert finding.location.file == "deferred/main.tf"


def test_a_taint_is_avoidable_unless_an_argument_changed_too(project):
    project.write({"main.tf": pet("a", 'prefix = "web"')}).init().apply()
    project.terraform("taint", "random_pet.a", check=True)
    [tainted] = findings(project.write({"plan.json": project.plan_json()}), "plan.json")
    assert (tainted["verdict"], tainted["blocked"]) == ("avoidable", True)

    project.edit("main.tf", "web", "api")
    [edited] = findings(project.write({"plan.json": project.plan_json()}), "plan.json")
    assert edited["verdict"] == "unproven"


def test_sources_that_are_not_the_planned_ones_are_not_trusted(project):
    project.write(
        {"main.tf": 'variable "v" { default = "a" }\n' + pet("a", 'prefix = "${var.v}${uuid()}"')}
    ).init().apply()
    project.write({"plan.json": project.plan_json("-var=v=b"), "main.tf": pet("a", 'prefix = "a${uuid()}"')})
    assert findings(project, "plan.json")[0]["verdict"] == "unproven"


def test_an_ignore_changes_that_misses_is_named(project):
    source = pet("a", 'prefix = "web"', "length = 2", "lifecycle { ignore_changes = [prefix] }")
    project.write({"main.tf": source}).init().apply().edit("main.tf", "web", "api").edit("main.tf", "= 2", "= 3")
    [cause] = findings(project.write({"plan.json": project.plan_json()}), "plan.json")[0]["causes"]
    assert cause["path"] == "length"
    assert "ignore_changes lists prefix" in cause["explanation"]


def test_a_tainted_object_that_is_also_pointed_elsewhere_is_unproven(project):
    project.write({"main.tf": pet("a", 'prefix = "web"')}).init().apply().terraform("taint", "random_pet.a", check=True)
    project.write({"main.tf": pet("a", "prefix = random_pet.new.id") + pet("new")})
    assert findings(project.write({"plan.json": project.plan_json()}), "plan.json")[0]["verdict"] == "unproven"
