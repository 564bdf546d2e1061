"""The commit and the line that changed a value, or that none did."""

import pytest

from tests.gate.plans import replacement
from tests.history.repositories import Repository, box, replaced, state_with, unchanged
from tfguard.plan.address import parse_address
from tfguard.plan.model import Snapshot

OLD, NEW = box('name = "old"'), box('name = "new"')
RENAME = replaced("old", "new")


def through_local(name, suffix):
    return f'locals {{\n  name = "{name}"\n}}\n' + box(f'name = "${{local.name}}-{suffix}"')


@pytest.mark.parametrize(("name", "suffix", "line"), [("shop", "backend", 6), ("store", "api", 3)])
def test_the_commit_and_the_line_are_those_that_changed_the_value(repo, name, suffix, line):
    repo.commit({"main.tf": through_local("shop", "api")})
    guilty = repo.commit({"main.tf": through_local(name, suffix)}, "Rename <b>it</b> %s")
    repo.commit({"main.tf": "# The shop.\n" + through_local(name, suffix)})
    cause = repo.cause(replaced("shop-api", f"{name}-{suffix}"))
    assert repo.blame(cause) == ("genuine", guilty, f"main.tf:{line}")
    assert cause.asked.subject == "Rename <b>it</b> %s"


@pytest.mark.parametrize(
    ("expression", "old", "new"),
    [
        ('local.pick ? "old" : "new"', "true", "false"),
        ('{ x = "old", y = "new" }[local.pick]', '"x"', '"y"'),
        ('[for name in ["old", "new"] : name if name != local.pick][0]', '"new"', '"old"'),
    ],
)
def test_an_edit_to_what_only_decides_the_value_is_found(repo, expression, old, new):
    repo.commit({"main.tf": box(f"name = {expression}"), "pick.tf": f"locals {{\n  pick = {old}\n}}\n"})
    guilty = repo.commit({"pick.tf": f"locals {{\n  pick = {new}\n}}\n"})
    assert repo.blame(repo.cause(RENAME)) == ("genuine", guilty, "pick.tf:2")


def test_a_line_that_now_reads_like_another_of_its_file_is_found(repo):
    other = box('name = "new"', name="b")
    repo.commit({"main.tf": other + OLD})
    guilty = repo.commit({"main.tf": other + NEW})
    assert repo.blame(repo.cause(RENAME)) == ("genuine", guilty, "main.tf:5")


def test_a_default_that_comes_into_use_is_not_blamed(repo):
    call = 'module "db" {\n  source = "./db"\n  name   = "old"\n}\n'
    repo.commit({"main.tf": call, "db/main.tf": MODULE})
    guilty = repo.commit({"main.tf": call.replace('  name   = "old"\n', "")})
    assert repo.blame(repo.cause(IN_MODULE)) == ("genuine", guilty, "main.tf:3")


def test_an_uncommitted_edit_has_no_commit(repo):
    repo.commit({"main.tf": OLD})
    repo.write({"main.tf": "\ufeff" + NEW.replace("\n", "\r\n")})
    assert repo.blame(repo.cause(RENAME)) == ("genuine", None, "main.tf:2")


def test_an_edit_is_found_behind_renamed_files_and_folders(repo):
    other = box('name = "other"', 'size = "large"', name="b") * 3
    repo.commit({"old/main.tf": OLD + other})
    guilty = repo.commit({"old/main.tf": NEW + other})
    repo.commit({"old/main.tf": other, "old/boxes.tf": NEW})
    repo.git("mv", "old", "prod")
    repo.commit({})
    assert repo.blame(repo.cause(RENAME, folder="prod")) == ("genuine", guilty, "prod/boxes.tf:2")


def test_an_edit_in_a_local_module_is_found_behind_a_moved_block(repo):
    call = 'module "m" {\n  source = "../m"\n}\n'
    repo.commit({"prod/main.tf": call, "m/main.tf": OLD})
    guilty = repo.commit({"m/main.tf": box('name = "new"', name="b")})
    change = replaced("old", "new", "module.m.acme_box.b", previous_address="module.m.acme_box.a")
    assert repo.blame(repo.cause(change, folder="prod")) == ("genuine", guilty, "m/main.tf:2")


def test_a_merge_is_not_blamed_for_the_commit_that_it_brings_in(repo):
    padding = "\n# one\n# two\n# three\n"
    repo.commit({"main.tf": OLD + padding})
    repo.git("checkout", "-qb", "topic")
    guilty = repo.commit({"main.tf": NEW + padding})
    repo.git("checkout", "-q", "main")
    repo.commit({"main.tf": OLD + padding + "# four\n"})
    repo.git("merge", "-q", "--no-edit", "topic")
    assert repo.blame(repo.cause(RENAME)) == ("genuine", guilty, "main.tf:2")


@pytest.mark.parametrize(
    ("file", "var_files"),
    [("terraform.tfvars", ()), ("vars/prod.tfvars", ()), ("vars/prod.tfvars", ["vars/prod.tfvars"])],
)
def test_an_edit_to_a_variable_file_is_found_whether_or_not_the_flag_is_known(repo, file, var_files):
    repo.commit({"main.tf": 'variable "name" {}\n' + box("name = var.name"), file: '\nname = "old"\n'})
    guilty = repo.commit({file: '\nname = "new"\n'})
    cause = repo.cause(RENAME, variables={"name": "new"}, var_files=var_files)
    assert repo.blame(cause) == ("genuine", guilty, f"{file}:2")


def test_an_edit_to_a_template_is_found(repo):
    repo.commit({"main.tf": box('name = templatefile("boot.sh", { a = 1 })'), "boot.sh": "up ${a}\nold\n"})
    guilty = repo.commit({"boot.sh": "up ${a}\nnew\n"})
    assert repo.blame(repo.cause(replaced("up 1\nold\n", "up 1\nnew\n"))) == ("genuine", guilty, "boot.sh:2")


def test_the_line_inside_a_heredoc_is_named(repo):
    repo.commit({"main.tf": box("name = <<-EOT", "  up", "  old", "EOT")})
    guilty = repo.commit({"main.tf": box("name = <<-EOT", "  up", "  new", "EOT")})
    assert repo.blame(repo.cause(replaced("up\nold\n", "up\nnew\n"))) == ("genuine", guilty, "main.tf:4")


def test_an_argument_that_was_taken_out_was_asked_for(repo):
    repo.commit({"main.tf": OLD})
    guilty = repo.commit({"main.tf": box()})
    cause = repo.cause(replaced("old", None))
    assert repo.blame(cause) == ("genuine", guilty, "main.tf:2")
    assert "took out name" in cause.asked.because


@pytest.mark.parametrize("stored", [None, "the-default"])
def test_an_argument_that_was_added_was_asked_for(repo, stored):
    repo.commit({"main.tf": box()})
    guilty = repo.commit({"main.tf": NEW})
    assert repo.blame(repo.cause(replaced(stored, "new"))) == ("genuine", guilty, "main.tf:2")


def test_a_reordering_is_genuine_only_if_someone_made_it(repo):
    change = replaced(["a", "b"], ["b", "a"])
    repo.commit({"main.tf": box('name = ["b", "a"]')})
    assert repo.cause(change).verdict == "unproven"
    repo.commit({"main.tf": box('name = ["a", "b"]')})
    guilty = repo.commit({"main.tf": box('name = ["b", "a"]')})
    assert repo.blame(repo.cause(change)) == ("genuine", guilty, "main.tf:2")


def test_no_commit_ever_asked_for_the_stored_value(repo):
    repo.commit({"main.tf": NEW})
    cause = repo.cause(RENAME)
    assert cause.verdict == "unproven"
    assert "no commit ever asked for the stored value" in cause.explanation


def test_a_value_that_the_provider_plans_as_a_digest_is_doubted_only_if_it_was_never_edited(repo):
    change = replaced("3f9a1c", "07be53")
    repo.commit({"main.tf": OLD})
    assert repo.cause(change).verdict == "unproven"
    guilty = repo.commit({"main.tf": NEW})
    assert repo.blame(repo.cause(change)) == ("genuine", guilty, "main.tf:2")


def test_no_repository_a_shallow_clone_and_a_missing_git_are_no_evidence(repo, tmp_path, monkeypatch):
    repo.write({"main.tf": NEW})
    causes = [repo.cause(RENAME)]
    repo.commit({"main.tf": OLD})
    repo.commit({"main.tf": NEW})
    repo.git("clone", "-q", "--depth=1", repo.root.as_uri(), str(tmp_path / "shallow"))
    causes.append(Repository(tmp_path / "shallow").cause(RENAME))
    monkeypatch.setenv("PATH", "")
    causes.append(repo.cause(RENAME))
    assert [(cause.verdict, cause.asked) for cause in causes] == [("genuine", None)] * 3


@pytest.mark.parametrize(
    ("text", "files"),
    [
        ("var.name", {}),
        ("var.name", {"terraform.tfvars": 'name = "new"\n'}),
        ('var.name == "new" ? "new" : "other"', {}),
        ('file("built.txt")', {"built.txt": "new"}),
    ],
)
def test_a_value_from_outside_the_repository_is_not_doubted(repo, text, files):
    repo.commit({"main.tf": 'variable "name" {}\n' + box(f"name = {text}")})
    repo.write(files)
    cause = repo.cause(RENAME, variables={"name": "new"})
    assert cause.verdict == "genuine"
    assert not cause.asked or "edit" not in cause.asked.because


@pytest.mark.parametrize(("stored", "blocked"), [("sg-1", False), ("account/SG-2", True)])
def test_an_everyday_object_may_catch_up_with_what_it_refers_to(repo, stored, blocked):
    repo.commit({"main.tf": box("name = acme_box.b.id", type="aws_security_group_rule") + box(name="b")})
    changes = replaced(stored, "sg-2", "aws_security_group_rule.a"), unchanged("acme_box.b", {"id": "sg-2"})
    assert repo.review(*changes).report.findings[0].blocked is blocked


def test_an_edit_to_an_everyday_object_passes_although_the_provider_stores_another_form(repo):
    repo.commit({"main.tf": box('protocol = "6"', type="aws_security_group_rule")})
    repo.commit({"main.tf": box('protocol = "udp"', type="aws_security_group_rule")})
    change = replaced("a form of its own", "udp", "aws_security_group_rule.a", "protocol")
    assert not repo.review(change).report.findings[0].blocked


def test_a_literal_swapped_for_timestamp_is_an_edit(repo):
    change = replacement(before={"id": "1", "name": "2026-01-05T10:00:00Z"}, after={})
    repo.commit({"main.tf": box("name = timestamp()")})
    assert repo.cause(change).verdict == "avoidable"
    repo.commit({"main.tf": box('name = "2026-01-05T10:00:00Z"')})
    guilty = repo.commit({"main.tf": box("name = timestamp()")})
    cause = repo.cause(change)
    assert repo.blame(cause) == ("genuine", guilty, "main.tf:2")
    assert not any(remedy.edits for remedy in cause.remedies)


def test_a_date_format_that_still_fits_the_stored_value_is_an_edit_while_it_is_uncommitted(repo):
    change = replacement("acme_box.a", {"id": "box-1", "name": "20260105"}, {})
    repo.commit({"main.tf": box('name = formatdate("YYYYMMDD", timestamp())')})
    assert repo.cause(change).verdict == "avoidable"
    repo.write({"main.tf": box('name = formatdate("YYYYDDMM", timestamp())')})
    assert repo.blame(repo.cause(change)) == ("genuine", None, "main.tf:2")
    commit = repo.commit({})
    assert repo.blame(repo.cause(change)) == ("unproven", commit, "main.tf:2")


def reading(type, query="base"):
    return box(f"name = data.{type}.x.value") + f'data "{type}" "x" {{\n  query = "{query}"\n}}\n'


def result(type, query="base", **values):
    return state_with(f"data.{type}.x", {"query": query, "value": "new"} | values)


def test_a_literal_swapped_for_a_search_of_the_newest_is_an_edit(repo):
    repo.commit({"main.tf": OLD})
    guilty = repo.commit({"main.tf": reading("acme_image")})
    cause = repo.cause(RENAME, prior_state=result("acme_image", most_recent=True))
    assert repo.blame(cause) == ("genuine", guilty, "main.tf:2")


def test_history_shows_whether_a_data_source_was_edited(repo):
    repo.write({"main.tf": reading("acme_parameter")})
    assert repo.cause(RENAME, prior_state=result("acme_parameter")).verdict == "genuine"
    repo.commit({})
    cause = repo.cause(RENAME, prior_state=result("acme_parameter"))
    assert (cause.verdict, cause.routine) == ("avoidable", True)
    guilty = repo.commit({"main.tf": reading("acme_parameter", "next")})
    cause = repo.cause(RENAME, prior_state=result("acme_parameter", "next"))
    assert repo.blame(cause) == ("genuine", guilty, "main.tf:5")


@pytest.mark.parametrize(
    ("type", "last", "verdict"),
    [
        ("acme_parameter", {}, "avoidable"),
        ("acme_parameter", {"query": "earlier"}, "genuine"),
        ("acme_parameter", {"region": "west"}, "genuine"),
        ("acme_parameter", {"value": "new", "other_result": "old"}, "genuine"),
        ("acme_parameter", {"stage": "previous"}, "genuine"),
        ("archive_file", {}, "genuine"),
        ("aws_iam_policy_document", {}, "genuine"),
    ],
)
def test_a_saved_plan_shows_a_new_result_from_outside(repo, type, last, verdict):
    repo.write({"main.tf": reading(type)})
    stored = {parse_address(f"data.{type}.x"): {"query": "base", "value": "old"} | last}
    snapshot = Snapshot("lineage", 1, stored, {}, {}, {})
    assert repo.cause(RENAME, prior_state=result(type), snapshot=snapshot).verdict == verdict


@pytest.mark.parametrize(("stage", "verdict"), [("previous", "genuine"), ("current", "avoidable")])
def test_an_argument_taken_out_of_a_data_source_is_an_edit_until_it_is_applied(repo, stage, verdict):
    edited = reading("acme_parameter")
    repo.commit({"main.tf": edited.replace("  query", '  stage = "previous"\n  query')})
    repo.commit({"main.tf": edited})
    stored = {parse_address("data.acme_parameter.x"): {"query": "base", "value": "old", "stage": stage}}
    snapshot = Snapshot("lineage", 1, stored, {}, {}, {})
    cause = repo.cause(RENAME, prior_state=result("acme_parameter", stage="current"), snapshot=snapshot)
    assert cause.verdict == verdict


TEAM = unchanged("acme_team.t", {"id": "7410", "slug": "core", "parent_id": "12", "host": "w", "reader_host": "r"})


def referring(attribute):
    return {"main.tf": box(f"name = acme_team.t.{attribute}") + box(name="t", type="acme_team")}


def test_another_identifier_of_the_same_object_is_avoidable_unless_someone_chose_it(repo):
    change = replaced("7410", "core")
    repo.write(referring("slug"))
    assert repo.cause(change, TEAM).verdict == "unproven"
    repo.commit({})
    cause = repo.cause(change, TEAM)
    assert (cause.verdict, cause.remedies[0].edits[0].attribute) == ("avoidable", "id")
    repo.commit(referring("id"))
    repo.commit(referring("slug"))
    assert repo.cause(change, TEAM).verdict == "genuine"


def test_the_object_referred_to_settles_what_a_policy_only_doubts(repo):
    link, own_id = "https://www.googleapis.com/compute/v1/projects/shop/global/networks/a", "projects/730114826590"
    values = {"id": f"{own_id}/global/networks/a", "self_link": link}
    subnet = box("network = google_compute_network.a.id", type="google_compute_subnetwork")
    changes = (
        replaced(link, values["id"], "google_compute_subnetwork.a", "network"),
        unchanged("google_compute_network.a", values),
    )
    repo.write({"main.tf": subnet + box(type="google_compute_network")})
    assert repo.cause(*changes).verdict == "unproven"
    repo.commit({})
    cause = repo.cause(*changes)
    assert (cause.verdict, cause.remedies[0].edits[0].attribute) == ("avoidable", "self_link")


@pytest.mark.parametrize(("attribute", "stored", "planned"), [("reader_host", "w", "r"), ("id", "12", "7410")])
def test_another_attribute_that_is_no_identifier_of_the_object_is_not_avoidable(repo, attribute, stored, planned):
    repo.write(referring(attribute))
    assert repo.cause(replaced(stored, planned), TEAM).verdict == "genuine"
    repo.commit({})
    assert repo.cause(replaced(stored, planned), TEAM).verdict == "unproven"


@pytest.mark.parametrize(("stored", "blocked"), [("12", True), ("5500", False)])
def test_a_disposable_object_is_in_doubt_if_what_it_refers_to_still_has_the_stored_value(repo, stored, blocked):
    member = box("team_id = acme_team.t.id", type="github_team_membership")
    repo.commit({"main.tf": member + box(name="t", type="acme_team")})
    change = replaced(stored, "7410", "github_team_membership.a", "team_id")
    assert repo.review(change, TEAM).report.blocked is blocked


def call(version):
    return {"main.tf": f'module "db" {{\n  source  = "acme/db/acme"\n  version = "{version}"\n}}\n'}


MODULE = 'variable "name" {\n  default = "new"\n}\n' + box("name = var.name")
IN_MODULE = replaced("old", "new", "module.db.acme_box.a")


def test_a_modules_upgrade_is_named_with_both_versions(repo):
    repo.download("db", MODULE)
    repo.commit(call("6.13.1"))
    guilty = repo.commit(call("7.2.0"))
    cause = repo.cause(IN_MODULE)
    assert repo.blame(cause) == ("genuine", guilty, "main.tf:3")
    assert cause.asked.because == "module.db went from 6.13.1 to 7.2.0, and the value is its default for var.name"


@pytest.mark.parametrize(("version", "verdict"), [("7.2.0", "unproven"), ("~> 7.0", "genuine")])
def test_only_a_pinned_module_is_tracked_text(repo, version, verdict):
    repo.download("db", MODULE)
    repo.commit(call(version))
    assert repo.cause(IN_MODULE).verdict == verdict


PROVIDER = "registry.terraform.io/acme/acme"


def lock(version):
    return {".terraform.lock.hcl": f'provider "{PROVIDER}" {{\n  version = "{version}"\n}}\n'}


def test_a_providers_upgrade_alone_is_avoidable(repo):
    repo.commit({"main.tf": box()} | lock("4.1.0"))
    guilty = repo.commit(lock("5.0.0"))
    change = replaced("basic", "standard", provider_name=PROVIDER)
    cause = repo.cause(change)
    assert repo.blame(cause) == ("avoidable", guilty, ".terraform.lock.hcl:2")
    assert cause.asked.because == f"{PROVIDER} went from 4.1.0 to 5.0.0"
    repo.write({"provider.tf": 'provider "acme" {\n  tier = "standard"\n}\n'})
    assert repo.cause(change).verdict == "unproven"


def test_an_upgrade_from_before_the_object_was_declared_is_not_blamed(repo):
    repo.commit({"main.tf": ""} | lock("4.1.0"))
    repo.commit(lock("5.0.0"))
    repo.commit({"main.tf": NEW})
    assert repo.cause(replaced("old", "new", provider_name=PROVIDER)).verdict == "unproven"


def test_another_provider_alias_on_a_data_source_is_an_edit(repo):
    text = reading("acme_parameter")
    repo.commit({"main.tf": text})
    guilty = repo.commit({"main.tf": text.replace("  query", "  provider = acme.other\n  query")})
    assert repo.blame(repo.cause(RENAME, prior_state=result("acme_parameter"))) == ("genuine", guilty, "main.tf:5")


def test_an_edit_beside_a_providers_upgrade_is_genuine(repo):
    repo.commit({"main.tf": OLD} | lock("4.1.0"))
    guilty = repo.commit({"main.tf": NEW} | lock("5.0.0"))
    assert repo.blame(repo.cause(replaced("old", "new", provider_name=PROVIDER))) == ("genuine", guilty, "main.tf:2")


def test_a_file_that_is_linked_into_the_stack_is_followed(repo):
    repo.write({"shared/boxes.tf": OLD, "prod/main.tf": ""})
    (repo.root / "prod/boxes.tf").symlink_to("../shared/boxes.tf")
    repo.commit({})
    guilty = repo.commit({"shared/boxes.tf": NEW})
    assert repo.blame(repo.cause(RENAME, folder="prod")) == ("genuine", guilty, "shared/boxes.tf:2")


@pytest.mark.parametrize(
    ("file", "text"), [("a_override.tf", OLD), ("terraform.tfvars", 'name = "old"'), ("a.auto.tfvars", 'name = "old"')]
)
def test_deleting_a_file_that_had_the_last_word_is_an_edit(repo, file, text):
    repo.commit({"prod/main.tf": MODULE, f"prod/{file}": text})
    guilty = repo.commit({f"prod/{file}": None})
    cause = repo.cause(RENAME, folder="prod", variables={"name": "new"})
    assert (cause.verdict, cause.asked.commit) == ("genuine", guilty)


def test_a_repository_with_no_commit_is_no_evidence(repo):
    repo.git("init", "-q")
    repo.write({"main.tf": NEW})
    assert repo.cause(RENAME).verdict == "genuine"


def test_nothing_that_the_repository_configures_is_run(repo, tmp_path):
    repo.commit({"main.tf": OLD, ".gitattributes": "*.tf diff=mine filter=mine\n"})
    guilty = repo.commit({"main.tf": NEW})
    marker = tmp_path / "ran"
    for key in ("core.fsmonitor", "core.pager", "diff.external", "diff.mine.textconv", "filter.mine.clean"):
        repo.git("config", key, f"touch {marker}")
    assert repo.cause(RENAME).asked.commit == guilty
    assert not marker.exists()


def test_a_partial_clone_fetches_nothing_and_is_no_evidence(repo, tmp_path):
    repo.commit({"main.tf": OLD})
    repo.commit({"main.tf": NEW})
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "-q", "--filter=blob:none", repo.root.as_uri(), str(tmp_path / "partial"))
    cause = Repository(tmp_path / "partial").cause(RENAME)
    assert (cause.verdict, cause.asked) == ("genuine", None)


def test_a_data_source_keeps_its_last_result_when_its_module_moves(repo):
    repo.write({"main.tf": 'module "new" { source = "./m" }\n', "m/main.tf": reading("acme_parameter")})
    change = replaced("old", "new", "module.new.acme_box.a", previous_address="module.old.acme_box.a")
    last = {parse_address("module.old.data.acme_parameter.x"): {"query": "base", "value": "old"}}
    state = state_with("module.new.data.acme_parameter.x", {"query": "base", "value": "new"})
    cause = repo.cause(change, prior_state=state, snapshot=Snapshot("", 1, last, {}, {}, {}))
    assert (cause.verdict, cause.policy) == ("avoidable", "new-result")
