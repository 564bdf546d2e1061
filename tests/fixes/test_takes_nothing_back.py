"""Over generated configurations: applying the patched one gives every other object what the user's own would.

The oracle is a real apply of each, which also shows the values that no plan does.
"""

import random

import pytest

from tests.support.stories import CASE_BLIND, Story, pet, staged

SOURCES = [
    ('locals {\n team = "Core"\n}\n', "local.team"),
    ('variable "team" {\n default = "Core"\n}\n', "var.team"),
    ('locals {\n all = { team = "Core", other = "x" }\n}\n', "local.all.team"),
    ('locals {\n teams = ["Core", "x"]\n}\n', "local.teams[0]"),
]
STEPS = [
    '"a-${%s}"',
    "strrev(%s)",
    '(substr(sha1(%s), 0, 3) == "688" ? "" : "on")',
    'join("-", [for part in [%s] : part])',
    "{ key = %s }.key",
    '"${%s}${substr(timestamp(), 0, 0)}"',
]
READERS = [
    'resource "terraform_data" "reader" {\n input = %s\n}\n',
    'resource "terraform_data" "reader" {\n input = { inner = [%s, substr(uuid(), 0, 0)] }\n}\n',
    'resource "terraform_data" "reader" {\n count = length(regexall("[A-Z]", %s))\n}\n',
    'module "inner" {\n source = "./inner"\n value = %s\n}\n',
]
INNER = {"inner/main.tf": 'variable "value" {}\nresource "terraform_data" "reader" {\n input = var.value\n}\n'}


def generated(chance):
    """A respelling that would replace one object, in text that something else reads too."""
    text, value = chance.choice(SOURCES)
    reader = chance.choice(READERS)
    text += pet("feared", f"prefix = {value}")
    for number in range(chance.randrange(3)):
        # The number of instances must be known in a plan.
        step = chance.choice(STEPS[:-1] if "count" in reader else STEPS)
        text += f"locals {{\n step{number} = {step % value}\n}}\n"
        value = f"local.step{number}"
    return Story(text + reader % value, {"Core": "core"}, None, INNER)


def readers(project):
    return {address: values["input"] for address, values in project.state().items() if ".reader" in address}


@pytest.mark.parametrize(("seed", "options"), [(1, ()), (2, ("--keep=*.feared",))])
def test_every_other_change_is_still_made(tmp_path, seed, options):
    chance = random.Random(seed)
    project = staged(tmp_path / "stack", {f"case{number}": generated(chance) for number in range(12)})
    state, before = project.read("terraform.tfstate"), project.state()
    wanted = readers(project.apply())

    result = project.write({"terraform.tfstate": state}).tfguard("fix", "--write", *options)
    after = project.apply().state()
    assert readers(project) == wanted, result.stderr
    assert [address for address in before if ".feared" in address and after[address] != before[address]] == []


def test_each_instance_keeps_the_partner_and_the_empty_value_that_the_user_gave_it(tmp_path):
    lists = 'locals {\n names = ["a", "b"]\n weights = [1, 2]\n}\n'
    pets = lists + pet("a", "count = length(local.names)", "prefix = local.names[count.index]")
    grown = {'["a"': '["z", "a"', "[1": "[9, 1"}
    pair = "random_pet.a[count.index].prefix, local.weights[count.index]"
    chosen = 'variable "live" { default = 0 }\n' + READERS[0] % "random_pet.a[var.live].prefix"
    emptied = SOURCES[0][0] + pet("a", "prefix = local.team") + READERS[0] % 'local.team == "core" ? "" : null'
    stories = {
        "paired": Story(pets + READERS[0] % f"[{pair}]\n count = length(local.weights)", grown, None),
        "chosen": Story(pets.replace('"b"', '"c"') + chosen, grown, None),
        "emptied": Story(emptied, {'"Core"': '"core"'}, None),
    }
    project = staged(tmp_path / "stack", stories)
    project.tfguard("fix", "--write", check=True)
    inputs = {address: stored and stored["value"] for address, stored in readers(project.apply()).items()}
    assert list(inputs.values()) == ["z", "", ["z", 9], ["a", 1], ["b", 2]]


@pytest.mark.parametrize("options", [(), ("--keep=*",)])
def test_whatever_lists_the_instances_keeps_the_new_order(tmp_path, options):
    pets = 'locals {\n names = ["a", "b"]\n}\n' + pet(
        "a", "count = length(local.names)", "prefix = local.names[count.index]"
    )
    readers_of_order = [
        'join(",", random_pet.a[*].prefix)',
        'join(",", [for it in random_pet.a : substr(it.id, 0, 1)])',
    ]
    stories = {
        f"case{number}": Story(pets + READERS[0] % value, {'"a", "b"]': '"b", "a"]'}, None)
        for number, value in enumerate(readers_of_order)
    }
    project = staged(tmp_path / "stack", stories)
    names = {values["id"] for address, values in project.state().items() if "random_pet" in address}
    project.tfguard("fix", "--write", *options, check=True)
    assert [stored["value"] for stored in readers(project.apply()).values()] == ["b,a", "b,a"]
    assert names <= {values["id"] for values in project.state().values()}


def test_the_old_order_is_refused_or_named_where_no_keys_can_be_given(project):
    pets = pet("a", "count = 2", "prefix = local.names[count.index]")
    output = 'output "order" { value = random_pet.a[*].prefix }\n'
    project.write({"main.tf": f'locals {{ names = ["a", "b"] }}\n{pets}{output}'}).init().apply()
    project.edit("main.tf", '"a", "b"]', '"b", "a"]')
    assert project.tfguard("fix").stdout == ""
    result = project.tfguard("fix", "--keep=random_pet.a[*]", check=True)
    assert "also the order of the instances for output.order" in " ".join(result.stderr.split())
    assert "may hide or undo a real change" in result.stdout


def test_text_that_is_read_outside_a_target_is_left_alone(tmp_path):
    text = SOURCES[0][0] + pet("feared", "prefix = local.team") + READERS[0] % "local.team"
    project = staged(tmp_path / "stack", {"one": Story(text, {"Core": "core"}, None)})
    project.tfguard("fix", "--write", "--", "-target=module.one.random_pet.feared", check=True)
    assert 'team = "core"' in project.read("one/main.tf")


@pytest.mark.parametrize("reader", ["local.hosts[0]", "tls_cert_request.c.dns_names[0]"])
def test_an_order_that_an_output_reads_is_not_put_back(project, reader):
    main = f"""
    locals {{ hosts = ["blue.example.com", "green.example.com"] }}
    resource "tls_private_key" "k" {{ algorithm = "ED25519" }}
    resource "tls_cert_request" "c" {{
      private_key_pem = tls_private_key.k.private_key_pem
      dns_names       = local.hosts
    }}
    output "live" {{ value = {reader} }}
    """
    project.write({"main.tf": main}).init().apply()
    project.edit("main.tf", '"blue.example.com", "green.example.com"', '"green.example.com", "blue.example.com"')
    project.tfguard("fix", "--write")
    assert (
        '"blue.example.com" -> "green.example.com"'
        in project.terraform("plan", "-no-color").stdout.partition("Outputs:")[2]
    )


def test_a_module_that_another_stack_calls_gets_no_value_and_no_unasked_edit(tmp_path):
    project = staged(tmp_path / "dev", {"shared": Story(pet("a", 'prefix = "Core"'), {"Core": "core"}, None)})
    project.write({"../.git/HEAD": "", "../prod/main.tf": 'module "m" {\n  source = "../dev/shared"\n}\n'})
    edited = project.read("shared/main.tf")
    assert project.tfguard("apply", "-auto-approve", env={"TFGUARD_AUTOFIX": "1"}).returncode == 1
    assert project.read("shared/main.tf") == edited
    result = project.tfguard("fix", check=True)
    assert "Core" not in result.stdout
    assert "also read by prod" in " ".join(result.stderr.split())
    assert "# No plan has checked it for prod.\n" in result.stdout
    project.run("git", "apply", input=result.stdout, cwd="..", check=True)
    assert project.read("shared/main.tf") != edited


@pytest.mark.parametrize(
    ("reader", "change"),
    [
        ('resource "terraform_data" "firewall" { input = var.on }', "terraform_data.firewall will be updated"),
        ('output "on" { value = var.on }', "true -> false"),
    ],
)
def test_a_flag_that_something_else_reads_is_not_turned_on_again(project, reader, change):
    source = 'variable "on" { default = true }\nresource "random_pet" "a" { count = var.on ? 1 : 0 }\n'
    project.write({"main.tf": f"{source}{reader}\n"}).init().apply().edit("main.tf", "true", "false")
    project.tfguard("fix", "--write", "--keep", "random_pet.a[0]")
    assert change in project.terraform("plan", "-no-color", check=True).stdout


def test_no_comment_is_lost_or_goes_to_another_item(tmp_path):
    counted = pet("a", "count = length(local.names)", "prefix = local.names[count.index]")
    listed = 'locals {\n  names = [\n    "b", # admin\n    "c", /* guest */\n  ]\n}\n'
    joined = 'locals { v = "1" }\n' + pet("a", 'prefix = join("-", [', '"a", # see ADR-7', "local.v,", "])")
    stories = {
        "listed": Story(listed + counted, {"[\n": '[\n    "a", # contractor\n'}, None),
        "joined": Story(joined + READERS[0] % "local.v", {'"1"': '"2"'}, None),
    }
    project = staged(tmp_path / "stack", stories)
    project.tfguard("fix", "--write", "--keep=*", check=True)
    assert '"b", # admin "c", /* guest */ "a", # contractor ]' in " ".join(project.read("listed/main.tf").split())
    assert "see ADR-7" in project.read("joined/main.tf")


@pytest.mark.parametrize("dormant", ["lifecycle { ignore_changes = [prefix] }", "count = 0"])
def test_text_that_another_object_reads_when_it_is_next_created_is_left_alone(project, dormant):
    main = 'locals { image = "v1" }\n' + pet("a", "prefix = local.image") + pet("b", "prefix = local.image", dormant)
    project.write({"main.tf": main}).init().apply().edit("main.tf", "v1", "v2")
    project.tfguard("fix", "--write", "--keep=random_pet.a", check=True)
    assert 'locals { image = "v2" }' in project.read("main.tf")


def test_the_other_parts_of_a_string_keep_their_types_and_their_text(tmp_path):
    values = 'locals {\n name = "Shop"\n port = 443\n tls = true\n}\n'
    named = values + pet("a", 'prefix = "${local.name}-${local.port}-${local.tls}"')
    script = values + pet("a", "prefix = <<-EOT", "  one ${local.port}", "  end", "EOT")
    stories = {
        "respelled": Story(named, {"Shop": "shop"}, None),
        "renumbered": Story(named, {"443": "8443"}, None),
        "scripted": Story(script, {"    end\n": "    two\n    end\n    three\n"}, None),
        "flagged": Story(values + pet("a", 'prefix = local.tls ? "on" : "off"'), {"true": "false"}, None),
    }
    project = staged(tmp_path / "stack", stories)
    result = project.tfguard("fix", "--write", "--keep=*", check=True)
    for name, story in stories.items():
        assert project.read(f"{name}/main.tf").split() == story.before.split(), result.stderr
    assert "\n    end\n  EOT\n" in project.read("scripted/main.tf")


def test_autofix_leaves_a_module_outside_the_stack_alone(project):
    module = pet("a", 'prefix = "Core"')
    project.write(
        {"app/main.tf": 'module "m" { source = "../m" }', "m/main.tf": module, "app/.tfguard.hcl": CASE_BLIND}
    )
    for command in (["init"], ["apply", "-auto-approve"]):
        project.terraform(*command, cwd="app", check=True)
    project.edit("m/main.tf", "Core", "core")
    assert project.tfguard("apply", "-auto-approve", cwd="app", env={"TFGUARD_AUTOFIX": "1"}).returncode == 1
    assert project.read("m/main.tf") == module.replace("Core", "core")


def test_a_priority_from_the_index_goes_with_the_new_order(tmp_path):
    text = 'locals {\n names = ["allow", "deny"]\n}\n' + pet(
        "a", "count = length(local.names)", "prefix = local.names[count.index]"
    )
    ranked = READERS[0] % "{ name = local.names[count.index], rank = count.index }\n count = length(local.names)"
    paired = (
        READERS[0]
        % '"${local.names[count.index]}:${substr(random_pet.a[count.index].id, 0, 1)}"\n count = length(local.names)'
    )
    stories = {
        "ranked": Story(text + ranked, {'"allow", "deny"': '"deny", "allow"'}, None),
        "shortened": Story(text + paired, {'"allow", ': ""}, None),
    }
    project = staged(tmp_path / "stack", stories)
    before = project.state()
    result = project.tfguard("fix", "--write")
    inputs = [stored["value"] for stored in readers(project.apply()).values()]
    assert inputs == [{"name": "deny", "rank": 0}, {"name": "allow", "rank": 1}, "deny:d"], result.stderr
    for name in stories:
        assert project.state()[f'module.{name}.random_pet.a["deny"]'] == before[f"module.{name}.random_pet.a[1]"]


@pytest.mark.parametrize(("edit", "options"), [("Core", ()), ("edge", ("--keep=*.random_pet.a",))])
def test_an_object_that_follows_a_kept_one_still_gets_the_text_that_it_reads_itself(tmp_path, edit, options):
    text = 'locals { team = "core" }\n' + pet("a", "prefix = local.team")
    text += 'resource "terraform_data" "t" { triggers_replace = "${local.team} ${random_pet.a.id}" }\n'
    project = staged(tmp_path / "stack", {"one": Story(text, {"core": edit}, None)})
    name = project.state()["module.one.random_pet.a"]["id"]
    project.tfguard("fix", "--write", *options)
    assert project.apply().state()["module.one.terraform_data.t"]["triggers_replace"]["value"] == f"{edit} {name}"


def test_a_move_between_two_variants_of_a_module_stays_in_the_stack(tmp_path):
    variants = "locals { guarded = false }\n" + pet("plain", "count = local.guarded ? 0 : 1", 'prefix = "db"')
    variants += pet("guarded", "count = local.guarded ? 1 : 0", 'prefix = "db"')
    project = staged(tmp_path / "stack", {"one": Story(variants, {"false": "true"}, None)})
    project.tfguard("fix", "--write", check=True)
    assert ("moved" in project.read("main.tf"), "moved" in project.read("one/main.tf")) == (True, False)


def test_a_module_keeps_the_index_and_the_partner_that_the_new_order_gives_it(tmp_path):
    inner = {
        "inner/main.tf": 'variable "name" {}\nvariable "rank" {}\n'
        + pet("a", "prefix = var.name")
        + READERS[0] % "var.rank"
    }
    call = 'locals {\n names = ["x", "y"]\n ranks = [0, 1]\n}\nmodule "m" {\n source = "./inner"\n'
    call += " count = length(local.names)\n name = local.names[count.index]\n rank = %s\n}\n"
    ranks = {"indexed": "count.index", "paired": "local.ranks[count.index]"}
    stories = {name: Story(call % rank, {'"x", "y"': '"y", "x"'}, None, inner) for name, rank in ranks.items()}
    project = staged(tmp_path / "stack", stories)
    assert project.tfguard("fix").stdout == ""
    summary = " ".join(project.tfguard("fix", "--keep=*", check=True).stderr.split())
    assert summary.count("also the order of the instances for") == len(ranks)
