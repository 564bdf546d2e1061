"""Where a host's token is found. Every token here is made up."""

import json

import pytest

from tests.support.stand_ins import script
from tfguard.errors import TfguardError
from tfguard.terraform.cli_config import CliConfig

HOST = "tfe.my-corp.example"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in ("TF_CLI_CONFIG_FILE", "XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path


def block(token):
    return f'credentials "{HOST}" {{\n  token = "{token}"\n}}\n'


def logged_in(folder, token):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "credentials.tfrc.json").write_text(json.dumps({"credentials": {HOST: {"token": token}}}))


def token(program="terraform"):
    return CliConfig(program).token(HOST)


def test_each_source_beats_the_one_before(home, monkeypatch):
    assert token() is None
    helper = 'credentials_helper "vault" {\n  args = ["--team"]\n}\n'
    (home / ".terraformrc").write_text(helper)
    script(home / ".terraform.d/plugins/terraform-credentials-vault", """echo "{\\"token\\": \\"$*\\"}" """)
    assert token() == f"--team get {HOST}"
    (home / ".terraformrc").write_text(helper + block("block"))
    assert token() == "block"
    logged_in(home / ".terraform.d", "login")
    assert token() == "login"
    monkeypatch.setenv("TF_TOKEN_tfe_my__corp_example", "variable")
    assert token() == "variable"
    assert CliConfig("terraform").token("other.example") == "--team get other.example"


def test_a_named_file_is_the_only_one_read(home, monkeypatch):
    logged_in(home / ".terraform.d", "login")
    (home / "named").write_bytes(b"\xef\xbb\xbf" + block("named").replace("\n", "\r\n").encode())
    monkeypatch.setenv("TF_CLI_CONFIG_FILE", str(home / "named"))
    assert token() == "named"


def test_opentofu_has_places_of_its_own(home, monkeypatch):
    (home / ".terraformrc").write_text(block("terraformrc"))
    (home / ".tofurc").write_text(block("tofurc"))
    assert (token(), token("tofu")) == ("terraformrc", "tofurc")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home / "xdg"))
    logged_in(home / "xdg/opentofu", "xdg")
    assert (token(), token("tofu")) == ("terraformrc", "xdg")


def test_what_a_failing_helper_prints_is_not_shown(home):
    (home / ".terraformrc").write_text('credentials_helper "vault" {}\n')
    script(home / ".terraform.d/plugins/terraform-credentials-vault_v1.0.0", "echo made-up-secret; exit 1")
    with pytest.raises(TfguardError, match=rf"^the credentials helper 'vault' gave no token for {HOST}$"):
        token()


@pytest.mark.parametrize(
    "text",
    [
        'provider_installation {\n  dev_overrides {\n    "acme/box" = "/src"\n  }\n  direct {}\n}\n' + block("right"),
        'plugin_cache_dir = "${HOME}/a\\"b" // c\ndisable_checkpoint = true\n/* } */ # {\n' + block("right"),
        f'credentials = {{ "{HOST}" = {{ "token" = "right", }} }}',
        f'credentials {{\n  "{HOST}" {{ token = "right" }}\n}}',
        block("other").replace(HOST, "other.example") + block("right"),
        'note = <<-END\n  { "\n  END\nlist = [1, ["a"],]\n' + block("right"),
    ],
    ids=range(6),
)
def test_the_file_is_read_as_hcl_1(home, text):
    (home / ".terraformrc").write_text(text)
    assert token() == "right"


@pytest.mark.parametrize("fault", ["a {", "a = ]", 'a = "b', "a = ["])
def test_a_file_with_a_syntax_error_counts_as_empty(home, fault):
    (home / ".terraformrc").write_text(block("unread") + fault)
    assert token() is None
