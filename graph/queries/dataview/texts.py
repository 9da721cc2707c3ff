"""Dataview's functions on text: regexes, padding, money and hashes."""

import math
import re

from graph.queries.dataview.operators import Environment
from graph.queries.javascript import as_index, code_units, fixed, from_units
from graph.queries.limits import Regex, check_rows, check_text

_SYMBOLS = {"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹", "KRW": "₩", "ILS": "₪", "VND": "₫"}
_SYMBOLS |= {"CAD": "CA$", "AUD": "A$", "NZD": "NZ$", "HKD": "HK$", "MXN": "MX$", "BRL": "R$", "TWD": "NT$"}
_SYMBOLS |= {"CNY": "CN¥", "PHP": "₱"}
_DECIMALS = dict.fromkeys(("JPY", "KRW", "VND", "CLP", "ISK", "PYG", "UGX"), 0)
_DECIMALS |= dict.fromkeys(("BHD", "JOD", "KWD", "LYD", "OMR", "TND"), 3)
# Each with what is kept of it. None can scan past the start of another, so they take linear time.
_MARKUP = (
    (r"\[\[(?:[^\[\]|]*+\|)?([^\[\]]*+)\]\]", r"\1"),
    (r"!?\[([^\[\]]*+)\]\([^()]*+\)", r"\1"),
    (r"<[^<>]*+>|(?m:^[ \t]*+(?:#{1,6} ++|> ?|(?:[-*+]|\d++\.) ++))", ""),
    (r"(\*{1,3})([^*\s][^*]*+)\1", r"\2"),
    (r"(?<!\w)(_{1,3})([^_\s][^_]*+)\1(?!\w)", r"\2"),
    (r"`([^`]++)`|~~([^~]++)~~", r"\1\2"),
)


def _regex(context: Environment, pattern: str, flags: str = "") -> Regex:
    """JavaScript's word characters and digits are those of ASCII."""
    return context.budget.regex(f"(?a){pattern}" if re.search(r"\\[wWbBdD]", pattern) else pattern, flags)


def matches_part(context: Environment, pattern: str, text: str) -> bool:
    return _regex(context, pattern).search(text) is not None


def matches_whole(context: Environment, pattern: str, text: str) -> bool:
    """The anchors are only written around the pattern, so `yes|no` matches "yesterday"."""
    return matches_part(
        context, pattern if pattern[:1] == "^" or pattern[-1:] == "$" else f"^{pattern}$", text
    )


def has_word(context: Environment, text: str, word: str) -> bool:
    return re.search(rf"(?a:\b){re.escape(word)}(?a:\b)", text, re.IGNORECASE) is not None


def replace_matches(context: Environment, text: str, pattern: str, replacement: str) -> str:
    return _regex(context, pattern).replace(text, replacement)


def split(context: Environment, text: str, pattern: str, limit: float = -1) -> list[str]:
    """An empty match at either end makes no piece."""
    regex = _regex(context, pattern)
    parts = [part or "" for part in regex.split(text)]
    check_rows(len(parts))
    if (first := regex.search(text)) and not first.end():
        parts = parts[1 + len(first.groups()) :]
    if parts[-1:] == [""] and (empty := regex.fullmatch("")):
        parts = parts[: -1 - len(empty.groups())]
    return parts if limit < 0 else parts[: as_index(limit)]


def padding(text: str, length: float, filler: str = " ") -> str:
    check_text(length)
    missing, filler = max(0, as_index(length) - len(code_units(text))), code_units(filler)
    return (filler * (missing // len(filler) + 1))[:missing] if filler else ""


def substring(context: Environment, text: str, start: float, end: float = math.inf) -> str:
    first, last = sorted((max(0, as_index(start)), max(0, as_index(end))))
    return from_units(code_units(text)[first:last])


def truncate(context: Environment, text: str, length: float, suffix: str = "...") -> str:
    room = length - len(code_units(suffix))
    return substring(context, text, 0, room) + suffix if len(code_units(text)) > room else text


def without_markup(text: str) -> str:
    for pattern, kept in _MARKUP:
        text = re.sub(pattern, kept, text)
    return text


def money(context: Environment, amount: float, currency: str = "USD") -> str:
    if not re.fullmatch("[A-Z]{3}", code := currency.upper()):
        raise ValueError(f'"{currency}" is not the code of a currency')
    units, point, cents = fixed(repr(abs(amount)), _DECIMALS.get(code, 2)).partition(".")
    return "-" * (amount < 0) + _SYMBOLS.get(code, f"{code}\u00a0") + f"{int(units):,}{point}{cents}"


def hashed(context: Environment, seed: str, text: str, variant: float = 0) -> float:
    """The public-domain hash cyrb53, which Dataview uses for a stable random order."""
    mask = 2**32 - 1
    low, high = ((start ^ as_index(variant)) & mask for start in (0xDEADBEEF, 0x41C6CE57))
    for code in map(ord, code_units(seed + text)):
        low, high = (low ^ code) * 2654435761 & mask, (high ^ code) * 1597334677 & mask

    def mixed(a: int, b: int) -> int:
        return ((a ^ a >> 16) * 2246822507 ^ (b ^ b >> 13) * 3266489909) & mask

    low = mixed(low, high)
    return float((mixed(high, low) & 2**21 - 1) << 32 | low)
