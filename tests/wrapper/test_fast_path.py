"""A plan that removes nothing must not pay for the code that judges and explains."""

HEAVY = ("tfguard.review", "tfguard.hcl.modules", "tfguard.judge.assess", "hcl2", "httpx", "pydantic", "pytfe", "rich")


def test_a_harmless_apply_loads_nothing_heavy(pet):
    pet.write({"more.tf": 'resource "random_pet" "more" {}\n'})
    result = pet.tfguard("apply", "-auto-approve", env={"PYTHONPROFILEIMPORTTIME": "1"}, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "tfguard.wrapper.guarded" in loaded
    assert not loaded.intersection(HEAVY)
