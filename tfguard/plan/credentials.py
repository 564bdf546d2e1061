"""Credentials that nobody marked, recognised by name or form. Reports, commands and patches all ask here."""

import base64
import re
import zlib
from collections.abc import Callable, Iterator
from functools import lru_cache

import msgspec

from tfguard.plan.model import decode
from tfguard.plan.values import Value

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_QUALIFIERS = (
    "value|values|string|text|data|json|pem|openssh|pkcs|hex|b|base|hash|raw|plain|plaintext|content|contents"
    "|prod|production|stage|staging|dev|test|old|new|primary|secondary|v"
)
_KEY_KINDS = (
    "api|app|application|access|account|admin|auth|client|encryption|hmac|licen[cs]e|master|preshared|primary|private"
    "|root|secondary|secret|shared|signing|subscription"
)
_SECRET_NAME = re.compile(
    rf"(?:(?:password|passwd|passphrase)s?|secret|token|credentials?|connection_?string|(?:{_KEY_KINDS})_?key"
    r"|(?:^|_)(?:pass|requirepass|pwd|pw|psk|pat|creds|conn_?str|dsn|salt|auth|authorization|sig|signature)|_wo)"
    rf"(?:_(?:{_QUALIFIERS}))*$"
    # `password_for_reports` holds one, and `password_length` only describes one.
    r"|(?:password|passwd|passphrase)_(?!.*(?:age|algorithm|arn|auth|enabled|encryption|file|id|key|length|method|mode"
    r"|name|path|policy|ref|required|reset|rotation|type|uri|url|version))"
)

_QUOTE = r"""\\{0,3}["']"""
_QUOTED = r"""\\{0,3}"(?P<double>(?:[^"\\\n]|\\++[^"\\\n])*+)|'(?P<single>[^'\n]*+)"""
_VALUE = re.compile(rf"""{_QUOTED}|(?P<bare>[^\s"',;\\]+)""")
_NAME = r"(?P<name>[A-Za-z_][\w.-]{0,80})"
_IS = rf"(?:{_QUOTE})?\s*[=:][ \t]*"
_NEXT = rf"(?:{_QUOTE})?[\s,]+(?:{_QUOTE})?"
_BEFORE_A_VALUE = (
    # password = "x", PASSWORD=x, "password": "x" and password: x
    re.compile(rf"(?<![\w.-])-{{0,2}}{_NAME}(?:{_QUOTE}\]?[ \t]*(?:=>?|:)|[ \t]*=>?|:(?=[ \t\"']))(?!=)[ \t]*"),
    re.compile(rf"(?:(?<![\w-])--?|\b(?:ENV|set|setx) ){_NAME}[ \t]+(?![-=])"),
    re.compile(rf"<{_NAME}>"),
    # An entry of a list of environment variables, in JSON, HCL or YAML.
    re.compile(rf"(?i)\b(?:name|key){_IS}(?:{_QUOTE})?{_NAME}{_NEXT}value{_IS}"),
)
_VALUE_BEFORE_ITS_NAME = re.compile(rf"(?i)\bvalue{_IS}(?:{_QUOTED}){_NEXT}name{_IS}(?:{_QUOTE})?{_NAME}")
_IN_CONNECTION_STRING = re.compile(rf"""(?<=;){_NAME}=(?P<value>[^;\s"']++ [^;\n"']*+)""")
"""There a value may hold spaces, and ends only at the next semicolon."""
_BLOCK_SCALAR = re.compile(rf"(?m)^(?P<indent> *+){_NAME}: [|>][+-]?\r?$")
_SEPARATOR = re.compile(r"[\s=:>]")
_FORMS = re.compile(
    r"""(?x)
      -----BEGIN[ A-Z0-9]*PRIVATE\ KEY[ A-Z]*-----((?s:.*?))(?:-----END|\Z)
    | ://[^\s:/@"']{0,200}:(?!\d+/)([^\s"']{1,200})@        # a URL's password
    | \bjdbc:oracle:\w+:\w+/([^\s"'@]{1,200})@
    | ://(\w{20,200})@                                      # a token in place of its user
    | (?<![\w.-])[\w.-]{1,80}:([^\s"']{1,200})@(?:tcp|unix)\(
    | \b(?:Bearer|bearer|Basic)\ (?![A-Za-z][a-z]*\b)([\w.~+/=-]{8,})
    | (?:\ -u|--user)[ =]["']?[\w.@-]{1,80}:(?!\d+\b)([^\s"']+)
    | \b(?:mysql\w*|mariadb|sshpass|login)\b[^\n]{0,200}?\ -p\ ?["']?([^\s"']+)
    | \bredis-cli\b[^\n]{0,200}?\ -a\ ["']?([^\s"']+)
    | \becho\ ["']?[\w.-]{1,80}:([^\s"']+)["']?\ *\|\ *(?:sudo\ )?chpasswd
    | \becho\ (?:-n\ )?["']?([^\s"']+)["']?\ *\|[^\n]{0,200}?(?:--password-stdin|passwd\ --stdin)
    | (?i:\b(?:identified\ by|password)\ ')([^'\n]+)
    | (?i:\b(?:password|token|secret)\ (?:is|was):?\ )["']?([^\s"'\d]{0,80}\d[^\s"']*)
    | (?:hooks\.slack\.com/\w+|discord(?:app)?\.com/api/webhooks|webhook\.office\.com/webhookb2)/([\w/@-]{8,})
    | (?<![\w-])(                                           # tokens that name their issuer
        (?:gh[pousr]_|github_pat_|gl(?:pat|rt|dt|ptt)-|xox[abeprs]-|xapp-|[sr]k_(?:live|test)_|whsec_|sk-(?:ant|proj)-
          |hv[sbr]\.|AIza|ya29\.|GOCSPX-|dckr_pat_|do[opr]_v1_|tskey-|glsa_|pypi-AgE|SG\.|\w{14}\.atlasv1\.)[\w.-]{16,}
        | (?:npm_|hf_|dapi|sk-)[A-Za-z0-9]{30,}
        | eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*
        | [\w~.]{3}\dQ~[\w~.-]{30,}
        | \$(?:2[aby]|[156y]|argon2id?)\$[\w./$=,+]{20,}
      )
    """
)
_NO_CREDENTIAL = re.compile(
    r"\$*\$[{(]|%\{|\{\{|\$[A-Z_][A-Z0-9_]*$|%[sv]$|(?i:null|true|false|none|yes|no)$|\(sensitive|\(known after|…"
    r"|VALUE\.?$|arn:|/subscriptions/|projects/"
)
"""What stands for a value, or names the object that holds it."""
_EXPRESSION = re.compile(r"[\[{(|>]|<<|[a-z_][\w-]*(?:\.[a-z_]|[(\[])|(?:string|number|bool|any)\b")
_WORD_BEFORE = re.compile(r"(?<=[\w:,] )")
_PROSE = re.compile(r": [A-Za-z]+ [A-Za-z]")
_BASE64 = re.compile(r"(?:[A-Za-z0-9+/]{4}){2,}(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?")
_MOST_UNPACKED = 1 << 20
_TOKEN = re.compile(r"[0-9a-f]{32}|[0-9a-f]{40}|(?=.*\d)(?=.*[a-z])(?=.*[A-Z])[\w+/=~!@#%^&*-]{16,200}")
_DECIDING_LENGTH = 200
_SUSPECT_WORDS = frozenset({"key", "code", "pin", "cvv", "otp", "seed", "licence", "license"})
_SHORTEST_SUSPECT = 6
_LONG_WORD = re.compile(r"(?<![\w.\\])[A-Za-z0-9]{10,}+(?![\w(]|\.\w| +=)")
"""One that is no function, no argument and no part of a reference or a host name."""
_ORDINARY_WORD = re.compile(r"[A-Za-z]+|[0-9a-f]+|[a-z]+\d\d?")
"""Letters alone, an ID, or a numbered name such as `postgres16`."""
_RUN = re.compile(r"[A-Z]?[a-z]+|[A-Z]+|\d+")


@lru_cache(maxsize=4096)
def is_secret_name(name: str) -> bool:
    """Whether an argument, variable or key of this name holds a secret, in whichever case it is written."""
    return bool(_SECRET_NAME.search("_".join(_WORD.findall(name[-100:])).lower()))


def credentials_in(value: Value, *, named: bool = False) -> Iterator[str]:
    """Each credential in a value, also inside JSON and base64. `named`: the value itself has a secret's name."""
    if isinstance(value, dict):
        label = value.get("name") or value.get("Name") or value.get("key")
        labelled = isinstance(label, str) and is_secret_name(label)
        for key, item in value.items():
            yield from credentials_in(item, named=named or is_secret_name(key) or (labelled and key.lower() == "value"))
    elif isinstance(value, list | tuple):
        for before, item in zip((None, *value), value, strict=False):
            follows_flag = isinstance(before, str) and before.startswith("-") and is_secret_name(before)
            yield from credentials_in(item, named=named or follows_flag)
    elif isinstance(value, str):
        yield from [value] if named and _is_literal(value) else _in_text(value)


def credential_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where credentials stand in a script, a document, a command line or HCL. In no order, and they may overlap."""
    for match in _FORMS.finditer(text):
        if _is_literal(match[match.lastindex or 0]):
            yield match.span(match.lastindex or 0)
    if not _SEPARATOR.search(text):  # As in most names and IDs.
        return
    for match in _VALUE_BEFORE_ITS_NAME.finditer(text):
        quoting = "single" if match["double"] is None else "double"
        if is_secret_name(match["name"]) and _is_literal(match[quoting]):
            yield match.span(quoting)
    for match in _IN_CONNECTION_STRING.finditer(text):
        if is_secret_name(match["name"]) and _is_literal(match["value"]):
            yield match.span("value")
    yield from _block_scalars(text)
    for pattern in _BEFORE_A_VALUE:
        yield from _values_after(pattern, text, is_secret_name)


def _block_scalars(text: str) -> Iterator[tuple[int, int]]:
    """In YAML, the lines below `password: |` that are indented further."""
    covered = 0
    for head in _BLOCK_SCALAR.finditer(text):
        if head.start() < covered or not is_secret_name(head["name"]):
            continue
        if body := re.compile(rf"(?:\n{head['indent']} [^\n]*+)++").match(text, head.end()):
            covered, start = body.end(), body.end() - len(body[0].lstrip())
            if _is_literal(text[start:covered]):
                yield start, covered


def suspects_in(text: str) -> Iterator[str]:
    """What may as well be a credential as not: the value of a plain `key`, or a long word of letters and digits.

    A report shows it where it is the part that changes, as Terraform does. Nothing else may bring it to light.
    """
    for pattern in _BEFORE_A_VALUE:
        spans = _values_after(pattern, text, is_suspect_name)
        yield from (text[start:end] for start, end in spans if end - start >= _SHORTEST_SUSPECT)
    yield from (word for word in _LONG_WORD.findall(text) if not _ORDINARY_WORD.fullmatch(word))


def is_suspect_name(name: str) -> bool:
    """Whether it names a credential as often as something else."""
    words = _WORD.findall(name)
    return bool(words) and words[-1].lower() in _SUSPECT_WORDS


def _values_after(pattern: re.Pattern[str], text: str, is_wanted: Callable[[str], bool]) -> Iterator[tuple[int, int]]:
    covered = 0
    for lead in pattern.finditer(text):
        if lead.end() < covered or not is_wanted(lead["name"]):
            continue
        # Its start decides. To read each rejected value to its end would take quadratic time.
        start = _VALUE.match(text, lead.end(), lead.end() + _DECIDING_LENGTH)
        if not start or not start.lastgroup or not _is_literal(start[start.lastgroup]):
            continue
        if start.lastgroup != "bare" or not _is_code_or_prose(text, lead):
            value = _VALUE.match(text, lead.end()) or start
            covered = value.end()
            yield value.span(start.lastgroup)


def _is_code_or_prose(text: str, lead: re.Match[str]) -> bool:
    """Whether the unquoted value after a name is an expression of HCL, or the next word of a sentence."""
    if lead[0].endswith(("=", ">")):  # HCL sets a value off with a space.
        return False
    in_sentence = _WORD_BEFORE.match(text, lead.start()) and _PROSE.match(text, lead.end("name"))
    return bool(in_sentence or _EXPRESSION.match(text, lead.end()))


def looks_generated(text: str) -> bool:
    """Whether the whole text could be a key drawn at random. So could an ID, so it is only for what no plan prints."""
    return bool(_TOKEN.fullmatch(text)) and len(_RUN.findall(text)) * 4 > len(text)


def document_in(text: str) -> Value:
    """The object or array that a JSON string holds, or None."""
    if not text.lstrip("\ufeff \t\r\n").startswith(("{", "[")):
        return None
    try:
        return decode(msgspec.Raw(text.lstrip("\ufeff").encode()))
    except (msgspec.DecodeError, UnicodeError):
        return None


def unpacked(text: str) -> str | None:
    """The text that `base64encode` or `base64gzip` made this one from."""
    if not _BASE64.fullmatch(text):
        return None
    data = base64.b64decode(text)
    try:
        if data.startswith(b"\x1f\x8b"):
            data = zlib.decompressobj(wbits=31).decompress(data, _MOST_UNPACKED)
        return data.decode()
    except (zlib.error, UnicodeError):
        return None


@lru_cache(maxsize=1024)
def _in_text(text: str) -> tuple[str, ...]:
    if (document := document_in(text)) is not None:
        return tuple(credentials_in(document))
    if inner := unpacked(text):
        return (text,) if _in_text(inner) else ()
    return tuple(text[start:end] for start, end in credential_spans(text))


def _is_literal(text: str) -> bool:
    return bool(text.strip()) and not _NO_CREDENTIAL.match(text)
