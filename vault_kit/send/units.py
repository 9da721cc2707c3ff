"""The services count a text's length as JavaScript does: an emoji is two."""


def length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def head(text: str, limit: int) -> str:
    """The longest start of `text` that fits."""
    return text[:limit].encode("utf-16-le", "replace")[: 2 * limit].decode("utf-16-le", "ignore")


def shortened(text: str, limit: int) -> str:
    return text if length(text) <= limit else head(text, limit - 1).rstrip() + "…"
