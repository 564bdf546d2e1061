"""No layout of a repository makes a protection lapse in silence."""

import json

import pytest

from tests.gate.plans import plan_text, replacement
from tests.support.tools import require
from tfguard.workdir.repository import terragrunt_source

PET = "random_pet.db"
PROTECT = f'protect "{PET}" {{\n  reason = "customer data"\n}}\n'
DECLARES_PET = 'resource "random_pet" "other" {}\n'
OTHER_PET = {"root_module": {"resources": [{"mode": "managed", "type": "random_pet", "name": "other"}]}}


def destroys(address=PET, **fields):
    return plan_text(replacement(address, actions=["delete"], paths=()), **fields)


@pytest.fixture
def write(tmp_path):
    def write(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)

    return write


def notices(result):
    return " ".join(json.loads(result.out)["plans"][0]["notices"])


def moved(source, target):
    return f"moved {{\n  from = {source}\n  to   = {target}\n}}\n"


@pytest.mark.parametrize(
    ("protected", "blocks", "address", "held"),
    [
        (PET, moved(PET, "random_pet.b") + moved("random_pet.b", "random_pet.c"), "random_pet.c", True),
        (PET, moved(PET, "random_pet.b"), "random_pet.b[2]", True),
        (PET, moved(PET, "random_pet.b"), "random_pet.bb", False),
        (PET, moved(PET, 'module.m["a.b"].random_pet.b'), 'module.m["a.b"].random_pet.b', True),
        (PET, moved(PET, 'module.m["a"].random_pet.b'), 'module.m["b"].random_pet.b', False),
        (f"{PET}[0]", moved(f"{PET}[0]", f'{PET}["eu"]'), f'{PET}["eu"]', True),
        (f"{PET}[0]", moved(f"{PET}[0]", f'{PET}["eu"]'), f'{PET}["us"]', False),
        ("module.old", moved("module.old", "module.m"), "module.m[1].random_pet.x", True),
        (f"module.old.{PET}", moved("module.old", "module.m"), "module.m.random_pet.inner", True),
        ("random_pet.z", moved("module.m.module.n", "module.m"), "module.m.random_pet.x", False),
    ],
    ids=range(10),
)
def test_it_follows_moved_blocks_that_were_applied_long_ago(tfguard, write, protected, blocks, address, held):
    write({"main.tf": f'module "m" {{ source = "./m" }}\n{blocks}', "m/main.tf": moved(PET, "random_pet.inner")})
    write({".tfguard.hcl": PROTECT.replace(PET, protected), "plan.json": destroys(address)})
    result = tfguard("check", "plan.json", "--format", "json")
    assert ("as long as a moved block stays" in notices(result)) == held
    assert result.status == 1 or not held


@pytest.mark.parametrize(
    ("settings", "why"),
    [
        ({".tfguard.hcl": PROTECT.replace("}", 'stacks = ["old"]\n}')}, "limited to old, where no stack is"),
        ({".tfguard.hcl": PROTECT.replace("}", 'stacks = ["old/*"]\n}')}, "limited to old/*, where no stack is"),
        ({".tfguard.hcl": PROTECT.replace("}", 'stacks = ["other"]\n}')}, None),
        ({"app/.tfguard.hcl": PROTECT.replace(".db", ".former")}, "random_pet.former is gone"),
        ({".tfguard.hcl": PROTECT.replace(PET, "module.m.random_pet.former")}, "random_pet.former is gone"),
        ({".tfguard.hcl": PROTECT.replace(".db", ".former")}, None),
        ({"app/.tfguard.hcl": PROTECT.replace(".db", ".other")}, None),
        ({"app/.tfguard.hcl": PROTECT.replace(PET, "random_id.former")}, None),
    ],
)
def test_one_whose_stack_or_resource_is_gone_holds_for_whatever_that_may_have_become(tfguard, write, settings, why):
    main = DECLARES_PET + 'module "m" { source = "./m" }\n'
    write({"app/main.tf": main, "app/m/main.tf": "", "other/main.tf": "", "app/plan.json": destroys(), **settings})
    result = tfguard("check", "app/plan.json", "--dir", "app", "--format", "json")
    assert result.status == (1 if why else 0)
    assert (why or "") in result.out


def test_it_follows_a_moved_block_in_json(tfguard, write):
    write({"main.tf.json": json.dumps({"moved": [{"from": PET, "to": 'random_pet.b["x"]'}]})})
    write({".tfguard.hcl": PROTECT, "plan.json": destroys('random_pet.b["x"]')})
    assert tfguard("check", "plan.json").status == 1


@pytest.mark.parametrize("way", ["shell", "--dir", "real path"])
def test_it_holds_through_a_linked_folder_and_can_be_lifted(tfguard, write, tmp_path, monkeypatch, way):
    write({"stacks/db/main.tf": "", "stacks/db/plan.json": destroys(), "envs/prod/.tfguard.hcl": PROTECT})
    (tmp_path / "envs/prod/db").symlink_to("../../stacks/db")
    check = ["check", "plan.json", *(["--dir", str(tmp_path / "envs/prod/db")] if way == "--dir" else [])]
    monkeypatch.chdir(tmp_path / "stacks/db")
    monkeypatch.setenv("PWD", str(tmp_path / ("envs/prod/db" if way == "shell" else "stacks/db")))
    assert tfguard(*check).status == 1
    tfguard("allow", PET, "--reason", "wanted", "--plan", "plan.json")
    assert '= ["db"]' in (tmp_path / "envs/prod/.tfguard.hcl").read_text()
    assert tfguard(*check).status == 0


@pytest.mark.parametrize("is_submodule", [True, False])
def test_it_holds_past_the_root_of_a_submodule_only(tfguard, write, is_submodule):
    write({".tfguard.hcl": PROTECT, "sub/.git": "gitdir: x", "sub/db/main.tf": "", "sub/db/plan.json": destroys()})
    write({".gitmodules": '[submodule "sub"]\r\n\tpath = sub\r\n'} if is_submodule else {})
    result = tfguard("check", "sub/db/plan.json", "--format", "json")
    assert (result.status == 1, "../.tfguard.hcl is not read" in notices(result)) == (is_submodule, not is_submodule)


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"app/tfguard.hcl": PROTECT}, "app/tfguard.hcl is not read"),
        ({"app/.tfguard.HCL": PROTECT}, "app/.tfguard.HCL is not read"),
        ({".tfguard.hcl.txt": PROTECT}, ".tfguard.hcl.txt is not read"),
        ({".tfgaurd.hcl": PROTECT}, ".tfgaurd.hcl is not read"),
        ({".github/.tfguard.hcl": PROTECT}, ".github/.tfguard.hcl is not read"),
        ({"modules/db/.tfguard.hcl": PROTECT}, "modules/db/.tfguard.hcl is not read"),
        ({"app/.tfguard.hcl": PROTECT.replace(PET, "a.b")}, 'protect "a.b" at app/.tfguard.hcl:1 matches nothing'),
        ({".tfguard.hcl": PROTECT.replace(PET, "module.storage.random_pet.*")}, "matches nothing"),
        ({".tfguard.hcl": PROTECT.replace(".db", ".DB")}, f"did you mean {PET}?"),
        ({".tfguard.hcl": PROTECT.replace("}", 'stacks = ["oth*"]\n}')}, None),
        ({".tfguard.hcl": PROTECT.replace(PET, "aws_db_instance.*")}, None),
        ({"other/.tfguard.hcl": PROTECT}, None),
        ({"app/tfguard.md": 'allow "a.b" {}', "app/.tfguard.hcl": "", "app/.tfguard.hcl~": PROTECT}, None),
    ],
)
def test_a_run_that_removes_something_names_what_has_no_effect(tfguard, write, files, words):
    calls = {"root_module": {"module_calls": {"db": {"source": "../modules/db"}}}}
    write({"app/main.tf": "", "other/main.tf": "", "modules/db/main.tf": "", **files})
    write({"app/plan.json": destroys(configuration=calls), "app/quiet.json": plan_text(configuration=calls)})
    said = notices(tfguard("check", "app/plan.json", "--dir", "app", "--format", "json"))
    assert words in said if words else not said
    assert not notices(tfguard("check", "app/quiet.json", "--format", "json"))


@pytest.mark.parametrize("root", [{}, {".tfguard.hcl": ""}, {"main.tf": 'variable "x" {}'}], ids=range(3))
@pytest.mark.parametrize(
    ("prod", "dev", "status"),
    [(DECLARES_PET, "", 1), ("", DECLARES_PET, 0), (DECLARES_PET, DECLARES_PET, 2)],
    ids=["prod's", "dev's", "either's"],
)
def test_a_plan_in_the_root_is_judged_in_its_stack_or_not_at_all(tfguard, write, root, prod, dev, status):
    write({"prod/main.tf": prod, "prod/.tfguard.hcl": PROTECT, "dev/main.tf": dev, **root})
    write({"plan.json": destroys(configuration=OTHER_PET)})
    result = tfguard("check", "plan.json")
    assert (result.status, "--dir" in result.err) == (status, status == 2)


@pytest.mark.parametrize(("address", "status"), [(PET, 2), ("random_pet.cache", 0)])
def test_a_plan_of_no_known_stack_is_refused_only_if_a_protection_might_apply(tfguard, write, address, status):
    write({"prod/main.tf": "", "prod/.tfguard.hcl": PROTECT, "plan.json": destroys(address, configuration=OTHER_PET)})
    assert tfguard("check", "plan.json").status == status


@pytest.mark.parametrize(
    ("started_in", "plan", "status"),
    [
        (".", "out/live/prod/db", 1),
        (".", "out/live/dev/db", 0),
        ("live/prod", "out/db", 1),
        ("live/dev", "out/db", 0),
        (".", "out/db", 2),
    ],
)
def test_terragrunt_s_folder_of_plans_names_the_unit(tfguard, write, tmp_path, monkeypatch, started_in, plan, status):
    write({"terragrunt.hcl": "", "live/prod/db/terragrunt.hcl": "", "live/dev/db/terragrunt.hcl": ""})
    write({"live/prod/db/.tfguard.hcl": PROTECT, "mod/main.tf": DECLARES_PET})
    write({f"{plan}/tfplan.json": destroys(configuration=OTHER_PET)})
    monkeypatch.chdir(tmp_path / started_in)
    assert tfguard("check", str(tmp_path / plan / "tfplan.json")).status == status


def test_a_plan_file_in_the_root_is_found_by_its_sources(project):
    project.write({".git/HEAD": "", "dev/main.tf": "# dev", "prod/.tfguard.hcl": PROTECT})
    project.write({"prod/main.tf": 'resource "random_pet" "db" {}'})
    for command in (["init"], ["apply", "-auto-approve"], ["plan", "-destroy", "-out=../tfplan"]):
        project.terraform("-chdir=prod", *command, check=True)
    result = project.tfguard("check", "tfplan")
    assert (result.returncode, "customer data" in result.stdout) == (1, True)


@pytest.mark.parametrize("name", ["job@2", "a b@2", "x(1)+y"])
def test_terragrunt_s_source_is_found_under_any_path(project, name):
    project.write({f"{name}/.git/HEAD": "", f"{name}/mod/main.tf": "terraform {}"})
    project.write({f"{name}/unit/terragrunt.hcl": 'terraform { source = "../mod" }'})
    project.run(require("terragrunt"), "init", cwd=f"{name}/unit", env={"TG_TF_PATH": project.binary}, check=True)
    [copy] = (project.directory / name).glob("unit/.terragrunt-cache/*/*")
    assert terragrunt_source(copy) == project.directory / name / "mod"


def test_a_link_that_leads_back_up_spreads_no_protection(tfguard, write, tmp_path):
    write({"prod/main.tf": "", "prod/.tfguard.hcl": PROTECT, "dev/main.tf": "", "dev/plan.json": destroys()})
    (tmp_path / "prod/root").symlink_to("..")
    assert tfguard("check", "dev/plan.json").status == 0


@pytest.mark.parametrize(
    ("limit", "workspace", "address", "said"),
    [
        ('"prd"', "prod", PET, "limited to the workspace prd, and this is prod"),
        ('"blue", "Prod"', "prod", PET, "limited to the workspace Prod, and this is prod"),
        ('"prod"', "default", PET, "limited to the workspace prod, and this is default"),
        ('"bl*"', "prod", PET, None),
        ('"prd"', "prod", "random_pet.cache", None),
    ],
)
def test_a_limit_to_a_workspace_that_may_be_mistyped_is_named(tfguard, write, limit, workspace, address, said):
    write({"main.tf": "", "plan.json": destroys(address), "terraform.tfstate.d/blue/terraform.tfstate": ""})
    write({".tfguard.hcl": PROTECT.replace("}", f"workspaces = [{limit}]\n}}")})
    found = notices(tfguard("check", "plan.json", "--workspace", workspace, "--format", "json"))
    assert said in found if said else not found
