"""The few calls to HCP Terraform or Terraform Enterprise that the binary has no command for.

A plan's JSON is not among them. The client would send the token on to the storage that the API redirects to, so the
binary reads it. The client takes half a second to import, so the workspace, which every plan asks for, is read without.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING
from urllib.parse import quote, urljoin

import httpx
import msgspec
from msgspec import Struct

from tfguard.errors import TfguardError
from tfguard.terraform.cli_config import CliConfig

if TYPE_CHECKING:
    from pytfe import TFEClient

_API_PATH = "api/v2"
_SECONDS = 30
_RETRIES = 3
_BUSY = (429, 502, 503, 504)
_COMMENT = "Started by tfguard, and not applied."
_NOT_IN_THAT_STATE = 409
_DENIED = (401, 403, 404)
"""The API answers 404 for what a token may not touch."""


class Permissions(Struct, frozen=True, rename="kebab"):
    can_queue_apply: bool = False
    can_update: bool = False


class Workspace(Struct, frozen=True, rename="kebab"):
    """What tfguard needs of a workspace's attributes."""

    execution_mode: str | None = None
    permissions: Permissions | None = None


class Hcp:
    """One host, with the token that the binary uses for it."""

    def __init__(self, host: str, token: str | None, program: str) -> None:
        config = CliConfig(program)
        token = token or config.token(host)
        if not token:
            raise TfguardError(f"no token for {host} was found. Run `{program} login {host}`")
        self._host = host
        self._token = token
        self._address = _address(host, config)

    def workspace(self, organization: str, name: str) -> Workspace | None:
        """None if the host does not give it. No redirect is followed."""
        path = f"organizations/{quote(organization, safe='')}/workspaces/{quote(name, safe='')}"
        headers = {"Authorization": f"Bearer {self._token}", "Accept": "application/vnd.api+json"}
        try:
            for retry in range(_RETRIES + 1):
                time.sleep(retry)
                answer = httpx.get(f"{self._address}{_API_PATH}/{path}", headers=headers, timeout=_SECONDS)
                if answer.status_code not in _BUSY:
                    break
            return msgspec.convert(answer.raise_for_status().json()["data"]["attributes"], Workspace)
        except (httpx.HTTPError, msgspec.ValidationError, ValueError, LookupError, TypeError):
            return None

    def discard(self, run_id: str) -> bool:
        """False if the run does not wait for anyone: it has ended, or is still under way."""
        from pytfe.models import RunDiscardOptions

        with self._client() as client:
            client.runs.discard(run_id, RunDiscardOptions(comment=_COMMENT))
            return True
        return False

    def cancel(self, run_id: str) -> bool:
        """False if the run is not under way."""
        from pytfe.models import RunCancelOptions

        with self._client() as client:
            client.runs.cancel(run_id, RunCancelOptions(comment=_COMMENT))
            return True
        return False

    @contextmanager
    def _client(self) -> Iterator["TFEClient"]:
        """A call that the run's state rules out ends the block with no error."""
        from pydantic import ValidationError
        from pytfe import TFEClient, TFEConfig
        from pytfe.errors import TFEError

        config = TFEConfig(
            address=self._address, token=self._token, verify_tls=True, timeout=_SECONDS, max_retries=_RETRIES
        )
        try:
            with TFEClient(config) as client:
                yield client
        except ValidationError:
            raise TfguardError(f"{self._host} gave an answer that its client does not understand") from None
        except TFEError as error:
            if error.status in _DENIED:
                raise TfguardError('the token lacks the "Apply runs" permission on the workspace') from None
            if error.status != _NOT_IN_THAT_STATE:
                answer = f"answered with status {error.status}" if error.status else "cannot be reached"
                raise TfguardError(f"{self._host} {answer}") from None


def _address(host: str, config: CliConfig) -> str:
    """Where the API is, without the path that the client adds."""
    document = f"https://{host}/.well-known/terraform.json"
    services = config.services(host)
    if services is None:
        try:
            answer = httpx.get(document, follow_redirects=True, timeout=_SECONDS).raise_for_status()
            document, services = str(answer.url), dict(answer.json())
        except (httpx.HTTPError, ValueError, TypeError):
            raise TfguardError(f"{document} cannot be read") from None
    api = urljoin(document, str(services.get("tfe.v2") or "")).rstrip("/")
    if api != urljoin(api, f"/{_API_PATH}"):
        raise TfguardError(f"{host} does not offer the service tfe.v2 at /{_API_PATH}")
    return api.removesuffix(_API_PATH)
