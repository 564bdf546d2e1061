"""Text that may be shown, because Terraform's plan prints it or because its form leaves no room for a credential.

Nothing tells a credential that nobody marked from other text. So text that the plan does not print is private, unless
it is shown here to be public.
"""

import re
from collections.abc import Iterable

from tfguard.findings.excerpt import GAP
from tfguard.plan.credentials import is_secret_name, is_suspect_name

LONGEST_LABEL = len("dev")
STAGES = frozenset({"development", "test", "stage", "staging", "preprod", "prod", "production", "sandbox"})

_WORD = re.compile(r"[^\W_]+")
_PUBLIC_FORM = re.compile(
    r"""(?x) (?<![\w.-]) (?:
        v?\d{1,3}(?:\.\d{1,3}){1,3}(?:/\d\d?)?                      # a version, an IP address or a range of them
      | (?:ami|snap|vpc|subnet|sg)-[0-9a-f]{8}(?:[0-9a-f]{9})?
      | (?:af|ap|ca|eu|il|me|mx|sa|us)(?:-gov)?-(?:north|south|central)?(?:east|west)?-?\d(?:-?[a-f])?
      | (?:africa|asia|australia|europe|(?:north|south)america)-(?:north|south|central)?(?:east|west)?\d\d?(?:-[a-f])?
    ) (?![\w-]|\.\w)"""
)
_TOKEN = re.compile(r"""[^\s()\[\]<>"'`,;]+""")
_PLAIN_WORD = re.compile(
    r"[A-Z]?[^\W\d_A-Z]{1,13}|[^!-~]+|[A-Z]{1,5}s?|[A-Z]{2,8}-(?!(?:19|20)\d\d)\d{1,4}|#\d+|20\d\d(?:-\d\d-\d\d)?"
)
"""A word of a sentence in any script, an acronym, a ticket or a date."""
_PUNCTUATION = ".:!?*/"
_SPEAKS_OF_A_PASSWORD = re.compile(
    r"(?i)\w / \w|kennwort|passwort|contraseña|senha|mot de passe|wachtwoord|hasło|heslo|lösenord"
    r"|пароль|密码|パスワード|비밀번호"
)
"""As a name and its password, or in another language."""
_HOLDS_ANYTHING = re.compile(r"(?:^|_)(?:body|content|data|input|key|replace|text|value)(?:_base64)?$")
_ACCOUNT_WORDS = frozenset(
    {"account", "admin", "cred", "log", "login", "logon", "root", "sign", "ssh", "sudo", "unlock", "user", "username"}
)


class PublicText:
    """Knows the words of some texts that are shown in any case, and those that a `wider` one knows."""

    def __init__(self, shown: Iterable[str], wider: "PublicText | None" = None) -> None:
        self._wider = wider
        self._words = {word for text in shown for word in _WORD.findall(text.casefold())} | STAGES
        self._joined = " ".join(self._words)

    def holds(self, value: str) -> bool:
        """Whether a value has no more than a label's length of words that are not public."""
        words = _WORD.findall(_PUBLIC_FORM.sub(" ", value).casefold())
        return sum(len(word) for word in words if self._lacks(word)) <= LONGEST_LABEL

    def of_prose(self, text: str) -> str | None:
        """A comment or a commit's subject, with a gap for each word that is neither public nor a plain word.

        None if it speaks of a credential or an account, as any of its words may then be a password.
        """
        if self.holds(text):
            return text
        if _SPEAKS_OF_A_PASSWORD.search(text) or any(map(names_a_credential, _TOKEN.findall(text))):
            return None
        return _TOKEN.sub(lambda token: token[0] if self._is_plain(token[0]) else GAP, text)

    def _is_plain(self, token: str) -> bool:
        return bool(_PLAIN_WORD.fullmatch(token.strip(_PUNCTUATION))) or self.holds(token.strip(_PUNCTUATION))

    def _lacks(self, word: str) -> bool:
        """A literal may be only a part of the word that the plan prints, as in `"${var.stage}storage"`."""
        known = word in self._words or (len(word) > LONGEST_LABEL and word in self._joined)
        return not known and (self._wider is None or self._wider._lacks(word))


def names_a_credential(word: str) -> bool:
    return is_secret_name(word) or is_suspect_name(word) or word.strip(_PUNCTUATION).casefold() in _ACCOUNT_WORDS


def holds_anything(argument: str) -> bool:
    """Whether a resource's argument of this name takes whatever its user likes, so that no provider would mark it."""
    return bool(_HOLDS_ANYTHING.search(argument))
