"""The services count a text's length as JavaScript does: an emoji is two."""


def length_of(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def cut_to(text: str, limit: int) -> str:
    """The longest start of `text` that fits."""
    return text[:limit].encode("utf-16-le", "replace")[: 2 * limit].decode("utf-16-le", "ignore")


def shortened(text: str, limit: int) -> str:
    return text if length_of(text) <= limit else cut_to(text, limit - 1).rstrip() + "…"
