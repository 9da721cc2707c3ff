"""Formulas in the words that the wiki writes."""

import re

from vault_kit.changes import inline, unescape

MATHS = re.compile(r"(?<![\\\w$])\\\$(?![\s\d])((?:(?!\\\$).){1,400}?)(?<![\s\\])\\\$(?![\w$]|\\\$)")
_NO_MATHS = re.compile(r"\[[\[^]|\]\(|<[A-Za-z/!?%]|[`#%$]|::|\\(?:href|url|[ge]?def|let|\w*command|require)")


def with_maths(text: str) -> str:
    """Escaped as `inline` does, but for its formulas."""
    return MATHS.sub(_formula, inline(text))


def _formula(span: re.Match[str]) -> str:
    """TeX stays TeX, unless it holds what would be active outside a formula."""
    tex = unescape(span[1])
    return span[0] if _NO_MATHS.search(tex) else f"${tex}$"
