"""Finding the API through the host's discovery document, which the stand-in's `host` block skips."""

import httpx
import pytest

from tests.support.hcp import TOKEN, serve_hcp
from tfguard.errors import TfguardError
from tfguard.terraform.hcp import Hcp


@pytest.fixture
def discovered(monkeypatch, tmp_path):
    """The stand-in and its discovery document. It has no certificate, so the document is handed over in process."""
    monkeypatch.setenv("TF_CLI_CONFIG_FILE", str(tmp_path / "none"))
    with serve_hcp(None) as hcp:
        document = {"tfe.v2": "/api/v2/"}

        def get(url, get=httpx.get, **options):
            if url.startswith(f"http://{hcp.host}/api/v2/"):
                return get(url, **options)
            assert url == f"https://{hcp.host}/.well-known/terraform.json"
            return httpx.Response(200, json=document, request=httpx.Request("GET", url.replace("https", "http")))

        monkeypatch.setattr(httpx, "get", get)
        yield hcp, document


def test_a_relative_service_is_resolved_against_the_document(discovered):
    hcp, _ = discovered
    assert Hcp(hcp.host, TOKEN, "terraform").workspace("acme", "app").execution_mode == "remote"


def test_a_host_without_the_service_is_named(discovered):
    hcp, document = discovered
    document.clear()
    with pytest.raises(TfguardError, match="does not offer the service tfe"):
        Hcp(hcp.host, TOKEN, "terraform")
