import json

from tests.history.repositories import Repository
from tests.support.tools import TFGUARD, require

MODULE = 'variable "release" {}\nresource "random_pet" "web" { prefix = "web-${var.release}" }\n'
UNIT = 'terraform {\n  source = "../../modules//web"\n}\ninputs = {\n  release = "%s"\n}\n'


def test_an_edit_to_a_units_inputs_is_named(project):
    def terragrunt(*words):
        variables = {"TG_TF_PATH": TFGUARD, "TFGUARD_REPORT": "json:report.json"}
        project.run(require("terragrunt"), "run", "--", *words, cwd="live/prod", env=variables, check=True)
        return json.loads(project.read("live/prod/report.json"))["findings"]

    repo = Repository(project.directory)
    ignored = ".terra*\nreport.json\n"
    repo.commit({".gitignore": ignored, "modules/web/main.tf": MODULE, "live/prod/terragrunt.hcl": UNIT % 1})
    terragrunt("apply", "-auto-approve")
    guilty = repo.commit({"live/prod/terragrunt.hcl": UNIT % 2})

    [finding] = terragrunt("plan")
    [cause] = finding["causes"]
    assert (cause["asked"]["commit"], cause["mistake"]) == (guilty, None)
    assert cause["asked"]["location"] == {"file": "live/prod/terragrunt.hcl", "line": 5}
