"""How much of a model's context a text takes, without a tokenizer."""

_BYTES_PER_TOKEN = 4


def estimate(text: str) -> int:
    """Four ASCII characters count as a token, as do two of most alphabets, or one Chinese character."""
    size = len(text.encode(errors="replace"))
    extra = size - len(text)
    return -(-(size + extra // 2) // _BYTES_PER_TOKEN)


def cut(text: str, tokens: int) -> str:
    """The start of the text that fits, ending with a whole line where one fits."""
    if estimate(text) <= tokens:
        return text
    head = text[: max(tokens, 1) * _BYTES_PER_TOKEN]
    while len(head) > 1 and estimate(head) > tokens:
        head = head[: len(head) * 9 // 10]
    for boundary in ("\n\n", "\n", ". ", "。", " "):
        if (end := head.rfind(boundary)) >= len(head) // 2:
            return head[: end + len(boundary)]
    return head


def parts(text: str, tokens: int) -> list[tuple[int, str]]:
    """The whole text in pieces that fit, each with the number of its first line."""
    pieces: list[tuple[int, str]] = []
    start, line, window = 0, 1, (tokens + 1) * _BYTES_PER_TOKEN
    while start < len(text):
        piece = cut(text[start : start + window], tokens)
        pieces.append((line, piece))
        start, line = start + len(piece), line + piece.count("\n")
    return pieces
