"""Tool calls and their results, cut down to what a reader of the conversation needs."""

import json
import re

from vault_kit.agents.conversation import Event
from vault_kit.agents.records import parse, string, text_of

INPUT_CHARS = 300  # of each argument
OUTPUT_CHARS = 400
_ARGUMENTS = 8
_MARGIN = 200


def call(id: str, time: float | None, name: object, arguments: object) -> Event:
    """`arguments` is an object, the JSON text of one, or plain text."""
    if isinstance(arguments, str) and arguments.startswith("{"):
        arguments = parse(arguments) or arguments
    if isinstance(arguments, dict):
        text = "\n".join(_argument(key, value) for key, value in list(arguments.items())[:_ARGUMENTS])
    else:
        text = _shortened(_as_text(arguments), INPUT_CHARS)
    return Event(id, time, "tool", text, string(name)[:80])


def result(id: str, time: float | None, output: object, failed: object = False) -> Event:
    text = text_of(output) if isinstance(output, list) else _as_text(output)
    return Event(id, time, "result", _shortened(text, OUTPUT_CHARS), failed=bool(failed))


def _argument(key: str, value: object) -> str:
    text = _shortened(_as_text(value), INPUT_CHARS)
    is_plain = isinstance(value, str) and '"' not in text and "\n" not in text
    return f'{key[:80]}="{text}"' if is_plain else f"{key[:80]}: {text}"


def _as_text(value: object) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False, default=str)


def _shortened(text: str, limit: int) -> str:
    """Half a secret is no longer recognised as one, so secrets go first and no word is cut in two."""
    if len(text) <= limit:
        return text
    from vault_kit.changes.redaction import redact

    head = redact(_whole_words(text, limit + _MARGIN))[0]
    return f"{_whole_words(head, limit)} … ({len(text):,} characters)".lstrip()


def _whole_words(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    head = text[:limit]
    last = re.match(r"[!#-&(-+\--~]*", head[::-1])  # backwards, to a space, quote, comma or other script
    return head[: limit - (last.end() if last else 0)].rstrip()
