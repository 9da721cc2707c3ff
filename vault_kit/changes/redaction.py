"""Find credentials in text, and take them out of what the tool brings into a vault.

Chat logs run to gigabytes, so nothing here tries a pattern at every position. Each search starts from a
literal or from a long unbroken run, and looks a bounded distance from there.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

# A bare word means nothing to YAML, JSON, Markdown or a URL, so it is safe wherever the secret stood.
PLACEHOLDER = "REDACTED"


class Secret(NamedTuple):
    kind: str  # "API key", "password", "private key" or "token"
    start: int
    end: int


def redact(text: str, known: str = "") -> tuple[str, int]:
    """The text without its secrets, and how many there were. Those that `known` holds too are left in."""
    secrets = find_secrets(text)
    if not secrets:
        return text, 0
    kept = {known[start:end] for _, start, end in find_secrets(known)}
    parts, position = [], 0
    for _, start, end in secrets:
        if text[start:end] not in kept:
            parts.append(text[position:start])
            position = end
    return PLACEHOLDER.join([*parts, text[position:]]), len(parts)


def find_secrets(text: str) -> list[Secret]:
    """The secrets in `text`, in order and without overlaps."""
    data = text.encode("ascii", "replace")  # one byte for each character, so offsets carry over
    lower = data.lower()
    found = [*_private_keys(data), *_issued_keys(data), *_assignments(text, lower), *_in_context(text, lower)]
    secrets: list[Secret] = []
    for secret in sorted(found, key=lambda secret: (secret.start, -secret.end)):
        if not secrets or secret.start >= secrets[-1].end:
            secrets.append(secret)
        elif secret.end > secrets[-1].end:
            secrets[-1] = secrets[-1]._replace(end=secret.end)
    return secrets


def _after(literal: bytes, pattern: bytes, data: bytes) -> list[re.Match[bytes]]:
    """The matches of `pattern` just after `literal`, which `find` reaches several times faster than `re`."""
    at = data.find(literal)
    if at < 0:
        return []
    matches, match_at = [], re.compile(pattern).match
    while at >= 0:
        at += len(literal)
        if match := match_at(data, at):
            matches.append(match)
            at = match.end()
        at = data.find(literal, at)
    return matches


# Keys that their issuer marks with a prefix.
_ISSUED = rb"""(?x) (?: (?<![A-Za-z0-9]) | (?<=\\[nrt]) | (?<=%[23][0-9A-D]) ) (?:
    sk-(?:ant|proj|svcacct|admin|or|live|test)-[\w-]{16,} | sk-[A-Za-z0-9]{20,}[\w-]*
  | [sr]k_(?:live|test)_\w{16,} | whsec_[A-Za-z0-9]{24,}
  | gh[pousr]_[A-Za-z0-9]{20,} | github_pat_\w{22,} | gl(?:pat|rt|dt)-[\w-]{20,}
  | xox[abeprs]-[A-Za-z0-9-]{15,} | xapp-\d-[A-Za-z0-9-]{15,}
  | (?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Za-z0-9]) | AIza[\w-]{30,} | GOCSPX-[\w-]{20,} | ya29\.[\w.-]{20,}[\w-]
  | (?:hf|npm|gsk|ntn|r8|lin_api|shp(?:at|ss|ca)|do[por]_v1)_[A-Za-z0-9]{30,} | secret_[A-Za-z0-9]{40,}
  | (?:xai|pplx|tvly)-[A-Za-z0-9]{30,} | pypi-AgE[\w-]{30,} | AGE-SECRET-KEY-1[A-Z0-9]{50,}
  | SG\.[\w-]{20,24}\.[\w-]{39,} | \d{8,10}:AA[\w-]{33}
  | (?P<jwt> eyJ[\w-]{8,2000}+\.ey[\w-]{8,8000}+\.[\w-]{8,} )
)"""
_KEY_BYTES = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.:"
_RUNS = bytes(ord("x") if byte in _KEY_BYTES else ord(" ") for byte in range(256))
_SHORTEST_KEY = b"x" * 20
_PREFIXES = (  # a quick test that every issued key passes
    rb"sk[-_]|rk_|_[A-Za-z0-9]{20}|-[A-Za-z0-9]{20}|_pat_|gl[prd]|xox|xapp|AKIA|ASIA|AIza|GOC|ya29|pypi"
    rb"|SG\.|:AA|eyJ"
)


def _issued_keys(data: bytes) -> Iterator[Secret]:
    runs = data.translate(_RUNS) + b" "
    start = runs.find(_SHORTEST_KEY)
    if start < 0:
        return
    has_prefix = re.compile(_PREFIXES).search
    while start >= 0:
        end = runs.find(b" ", start)
        if has_prefix(data, start, end):
            for match in re.compile(_ISSUED).finditer(data, start, end):
                if b"xxxxxxxx" not in match[0][-12:].lower():  # how manuals write a key
                    yield Secret("token" if match["jwt"] else "API key", *match.span())
        start = runs.find(_SHORTEST_KEY, end)


def _private_keys(data: bytes) -> Iterator[Secret]:
    if b"-----BEGIN " not in data:
        return
    for begin in re.finditer(rb"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----", data):
        stop = data.find(b"-----", begin.end())
        end = re.compile(rb"-----END [A-Z0-9 ]{0,40}-----").match(data, stop) if stop > 0 else None
        if end:
            body = data[begin.end() : stop]
            if 2 * sum(map(len, re.findall(rb"[A-Za-z0-9+/=]{16,}", body))) > len(body):
                yield Secret("private key", begin.start(), end.end())
                continue
        # Output that was cut short has no end line.
        lines = rb"(?:(?:[\s>]|\\[nr]){1,20}+(?:[A-Za-z0-9+/=]{16,}+|(?:Proc-Type|DEK-Info): [\w,-]+))++"
        if cut := re.compile(lines).match(data, begin.end()):
            yield Secret("private key", begin.start(), cut.end())


# What follows a name: its closing quote or bold marks, then `=`, `:` or, after a flag, a space.
_SIGN = rb"""(?:(?:\\?["']\]?|\*\*|`)?[ \t]{0,20}(?::=|=>|=(?!=)|:(?!:))(?:\*\*(?= ))?[ \t]{0,20})"""
_FLAG = rb"(?:(?<=--password)|(?<=--token)|(?<=--api-key)|(?<=--secret)) (?!-)"
_NAMES = ((b"pass", rb"(?:word|wd|phrase)?"), (b"pwd", b""), (b"secret", b""), (b"token", b""), (b"key", b""))
_SIGNS = [(start, b"%b()(?:%b|%b)" % (rest, _SIGN, _FLAG)) for start, rest in _NAMES]
_KEY_NAME = r"(?i:(?:api|access|secret|private|auth|account|signing|encryption|master|license|app)[ _-]?key)$"
_QUOTED = r"""(\\?["'`])((?:(?!\1)[^\n\\]|(?!\1)\\[^\n]){1,500}+)\1"""
_BARE = r"""[^\s"'`\\<>|]{1,4000}+"""
_STAND_IN = (
    r"(?i)^[<{\[(~/]|^\.\.?/|^\$[{(]|^%\w+%$|^%[s(]|^(?-i:\$[A-Z_][A-Z0-9_]*|\$[a-z_:]+)$|^\w+://|^[\W_x]+$"
    r"|xxxx|\*\*\*|\.\.\.|…|\{\{|\$\{|redacted|your[ _-]|[_-]here$|placeholder"
)
_CODE = r"[A-Za-z_][\w.]*[(\[]|[A-Za-z_]+(?:\??\.[A-Za-z_]+)+!?$|[A-Z]+(?:_[A-Z]+)+$"
_PLAIN_WORDS = (
    r"(?i)(?:true|false|none|null|nil|undefined|str|string|text|bytes|secretstr|bool|boolean|required|optional"
    r"|hidden|unknown|unchanged|changed|forgotten|encrypted|disabled|enabled|incorrect|invalid|missing"
    r"|[a-z_]*(?:password|passwd|passphrase|pwd|secret|token|key))$"
)


def _assignments(text: str, lower: bytes) -> Iterator[Secret]:
    """Values given to a name that says they are secret: `DB_PASSWORD=…`, `"api_key": "…"`, `--token …`."""
    covered = 0
    signs = [match for name, rest in _SIGNS for match in _after(name, rest, lower)]
    for sign in sorted(signs, key=re.Match.end):
        if sign.end() >= covered and (secret := _assigned(text, sign.start(1), sign.end())):
            covered = secret.end
            yield secret


def _assigned(text: str, name_end: int, start: int) -> Secret | None:
    before = text[max(0, name_end - 48) : name_end]
    name = re.split(r"[^\w-]", before, flags=re.ASCII)[-1]
    kind = _kind_of(name, before)
    if not kind:
        return None
    if quoted := re.compile(_QUOTED).match(text, start):
        (begin, end), value = quoted.span(2), quoted[2]
        if re.search(r"""^[,:}\]]|"[,:}\]]""", value):  # the quotes belong to two strings of JSON
            return None
    elif bare := re.compile(_BARE, re.ASCII).match(text, start):
        lead = before[: -len(name)][-1:]
        value = re.split("[&#]" if lead in ("?", "&") else r";(?=\w+=)|[，。；]", bare[0])[0].rstrip(
            ".,;:)]}"
        )
        begin, end = start, start + len(value)
        is_json = text[name_end] in '"\\'  # where a bare value is a number or a constant
        if is_json or re.match(_CODE, value):
            return None
    else:
        return None
    if len(value) < 4 or re.search(_STAND_IN, value) or re.match(_PLAIN_WORDS, value):
        return None
    if kind != "password":
        return Secret(kind, begin, end) if _looks_random(value, name) else None
    if quoted:
        is_label = " " in value and re.search(r"(?i)pass(?:word|phrase)", value)
        return None if is_label else Secret(kind, begin, end)
    alone = not name.istitle() and text[end : end + 1] in ("", "\r", "\n") and _starts_line(before, name)
    is_word = re.fullmatch(r"[^\W\d_]+(?:-[^\W\d_]+)?[!?]?|[*_]+\w+[*_]*|\d+[-+]\w*", value)
    if text[name_end:start] == "=" or not is_word or (alone and len(value) >= 6 and value.isascii()):
        return Secret(kind, begin, end) if value.isascii() or re.search(r"[0-9]", value) else None
    return None


def _starts_line(before: str, name: str) -> bool:
    return not before[: -len(name)].rpartition("\n")[2].strip(" \t-")


def _kind_of(name: str, before: str) -> str:
    folded = name.lower()
    if folded.endswith("key"):
        is_variable = name.isupper() and name.endswith("_KEY") and "PUBLIC" not in name
        return "API key" if is_variable or re.search(_KEY_NAME, before[-16:]) else ""
    if folded.endswith("token"):
        return "" if re.search(r"(?:page|next|continuation|sync)[_-]?token", folded) else "token"
    if folded.endswith("secret"):
        return "API key"
    if folded.endswith("pass"):  # not `compass`, nor "first pass: …"
        return "password" if folded.endswith("_pass") and name.isupper() else ""
    return "password"


def _looks_random(value: str, name: str) -> bool:
    if not value.isascii() or " " in value or len(value) < 8:
        return False
    if name.isupper() and "_" in name:
        return True
    mixed = re.search("[0-9]", value) and re.search("[A-Za-z]", value)
    return bool(mixed) or (len(value) >= 20 and value.isalnum())


# In a sentence, a password is told from a word by having both letters and digits: not `sha256` or `8-digit`.
_SAID = r"""["'`]?(?!sha|md5|base|argon|utf|aes|pbkdf|\d+-)(?=[!-~]{0,64}?\d)(?=[!-~]{0,64}?[a-z])"""
_SAID += r"""([!#-&(-\[\]-_a-~]{6,128}?)(?=[.,;)]?(?![!#-&(-\[\]-_a-~]))"""
_SAID_KEY = rb"""["'`]?(?=[\w-]{0,64}?\d)([\w-]{20,256})"""
_SAME_COMMAND = rb"(?:[^\n%b]|(?<=\\)\n|(?<=\\\r)\n){0,200}?"  # it goes on after a backslash
_MYSQL = rb"(?:dump|admin)? " + _SAME_COMMAND % b'|;&"' + rb"(?<= )-p(?![\d:]+\b)"
_ARGUMENT = rb"""["']?([^\s"'\\]{4,256})"""

# A literal, and a pattern for what follows it whose group is the secret.
_CONTEXTS = (
    ("password", b"://", rb"""[^\s/:@"'<>\\]{0,128}+:([^\s/"'<>\\]{1,256})@(?=[\w\[])"""),
    ("token", b"://", rb"([a-z0-9_-]{32,256}+)@"),
    ("token", b"bearer ", rb"([\w.~+/-]{15,}[\w+/]=*)"),
    ("token", b"authorization", rb"""\\?["']?: ?\\?["']?(?:basic|token) ([\w+/-]{8,}=*)"""),
    ("token", b"hooks", rb"(?:\.slack\.com/services|(?<=discord\.com/api/webhooks))/([\w/-]{20,})"),
    ("password", b"curl ", _SAME_COMMAND % b"" + rb"""(?:-u|--user) ["']?[\w.@-]{1,64}:([^\s"'\\]{4,256})"""),
    ("password", b"mysql", _MYSQL + _ARGUMENT),
    ("password", b"sshpass -p", b" ?" + _ARGUMENT),
    ("password", b"password is ", _SAID.encode()),
    ("API key", b"api key is ", _SAID_KEY),
    ("token", b"token is ", _SAID_KEY),
)


def _in_context(text: str, lower: bytes) -> Iterator[Secret]:
    """Secrets that their place gives away: in a URL, a header, a command or a sentence."""
    for said in re.finditer(f"(?i)密码(?:是|为|：|:) ?{_SAID}", text) if "密码" in text else ():
        yield Secret("password", *said.span(1))
    for kind, literal, pattern in _CONTEXTS:
        for match in _after(literal, pattern, lower):
            value = text[match.start(1) : match.end(1)]
            is_words = literal == b"bearer " and re.fullmatch(r"[a-z_-]+|[A-Z_]+", value)
            if not is_words and not re.search(_STAND_IN, value) and value.lower() not in ("password", "pass"):
                yield Secret(kind, *match.span(1))
