"""Links and tags in a run of inline Markdown, with their exact places.

markdown-it's inline tokens have no position and cost seconds a megabyte, so this reads the raw text in one
linear pass, stepping over code, maths and HTML. The tests hold it to markdown-it's full parse.
"""

import re
from array import array
from bisect import bisect_right
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from indexer.errors import UnreadableError
from indexer.markdown import limits
from indexer.markdown.model import Link
from indexer.paths import normalise

TAG = r"""[^\s!"#$%&'()*+,.:;<=>?@\[\\\]^`{|}~\u2000-\u206f\u2e00-\u2e7f]+"""
_PUNCTUATION = r"[!-/:-@\[-`{-~]"
WIKILINK = r"\[\[(?P<inside>(?:[^\[\]\n]++|\[(?!\[)|\](?!\]))++)\]\]"
_ATTRIBUTE = r"""\s++[A-Za-z_:][\w:.-]*+(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s"'=<>`]++))?+"""
_HTML = rf"<(?:[A-Za-z][\w-]*+(?:{_ATTRIBUTE})*+\s*+/?|[A-Za-z][\w+.-]{{1,31}}:[^\s<>]*+)>"
# Every branch starts with a plain character, so that the search skips other text at C speed.
_TOKEN = re.compile(rf"\\{_PUNCTUATION}|``*+|\$\$?|<!--|{_HTML}|{WIKILINK}|\[|\]|%%|#{TAG}")
_BARE = r"[^\s()\\]++|\\."
_NESTED = rf"\((?:{_BARE}|\((?:{_BARE}|\((?:{_BARE})*+\))*+\))*+\)"
_TITLE = r""""(?:[^"\\]++|\\.)*+"|'(?:[^'\\]++|\\.)*+'|\((?:[^()\\]++|\\.)*+\)"""
_DESTINATION = re.compile(
    rf"\(\s*+(?:<(?P<angled>(?:[^<>\n\\]++|\\.)*+)>|(?!<)(?P<bare>(?:{_BARE}|{_NESTED})*+))"
    rf"(?:\s++(?:{_TITLE}))?+\s*+\)"
)
# Prices are not maths: no space may stand just inside either sign, and no digit after the second.
REST_OF_MATH = re.compile(r"(?!\s)(?:[^$\\]++|\\.)++(?<!\s)\$(?!\d)", re.DOTALL)
_CLOSERS = {"$$": "$$", "<!--": "-->"}
_BACKTICKS = re.compile("`+")
_ESCAPE = re.compile(rf"\\({_PUNCTUATION})|&#?\w{{1,32}};")
_RESERVED_ESCAPE = re.compile(r"%(?=2[346BCFbcf]|3[ABDFabdf]|40)")
_BAD_ESCAPE = re.compile(r"%(?![0-9A-Fa-f]{2})")
_DEEPEST = 8  # images within images; each keeps all its text, so without a bound they take quadratic room


class LinksAndTags(NamedTuple):
    links: list[tuple[int, Link, bool]]  # each with its offset and whether it is in a comment; in order
    tags: list[str]
    commented: bool = False  # whether a %% comment is still open at the end


def scan(text: str, start: int, end: int, commented: bool = False) -> LinksAndTags:
    """The links and tags of `text[start:end]`, which is one paragraph, heading or table cell."""
    return _InlineScanner(text, start, end, commented).run()


def follows_quote_marks(text: str, at: int) -> bool:
    """Whether only the marks of a quote stand before `at`, on a line that is not the first."""
    while at and text[at - 1] in "> \t":
        at -= 1
    return text[at - 1 : at] == "\n"


def check_count(links: int) -> None:
    if links > limits.NOTE_LINKS:
        raise UnreadableError(f"it is over the limit of {limits.NOTE_LINKS:,} links")


def whole_link(value: str) -> Link | None:
    """The link that a property's value is, if it is one link and nothing else."""
    links = scan(value, 0, len(value)).links
    return links[0][1] if links and links[0][1].raw == value else None


@lru_cache(1024)  # a vault links to the same notes again and again
def wikilink(raw: str) -> Link:
    """Read `[[path#subpath|display]]`, with or without a leading `!`."""
    embed = raw.startswith("!")
    inside = raw[2 + embed : -2].strip()
    target, display = inside, ""
    if (pipe := inside.find("|")) > 0:
        target, display = inside[:pipe].strip(), inside[pipe + 1 :].strip()
    path, _, subpath = normalise(target.removesuffix("\\")).partition("#")
    return Link(raw, path.strip(), subpath, display, "embed" if embed else "link", "wiki", 0, 0)


def markdown_link(raw: str, display: str, destination: str) -> Link | None:
    if not destination or (":" in destination and not destination.startswith(("./", "../"))):
        return None
    import html  # its table is slow to import, and most notes have only wikilinks and addresses

    embed = raw.startswith("!")
    destination = _ESCAPE.sub(lambda match: match[1] or html.unescape(match[0]), destination)
    decoded = _decode_uri(destination)
    if decoded is None and not embed:
        return None
    path, _, subpath = normalise(decoded or destination).partition("#")
    return Link(raw, path.strip(), subpath, display, "embed" if embed else "link", "markdown", 0, 0)


def _decode_uri(destination: str) -> str | None:
    """JavaScript's decodeURI: escapes of reserved characters stay, and a malformed one fails."""
    if _BAD_ESCAPE.search(destination):
        return None
    try:
        return unquote(_RESERVED_ESCAPE.sub("%25", destination), errors="strict")
    except UnicodeDecodeError:
        return None


class _InlineScanner:
    def __init__(self, text: str, start: int, end: int, commented: bool) -> None:
        self._text, self._start, self._end = text, start, end
        self._links: list[tuple[int, Link, bool]] = []
        self._tags: list[str] = []
        self._openers = array("q")
        self._last_link = -1  # where it opened: a link may hold an image, but not another link
        self._unclosed: set[str] = set()  # what has no closer from here on is not searched for twice
        self._backticks: dict[int, array[int]] | None = None  # where the runs of each length end
        self._commented = commented
        self._escaped = -1  # the offset of the last character that followed a backslash

    def run(self) -> LinksAndTags:
        position = self._start
        while match := _TOKEN.search(self._text, position, self._end):
            token, at, position = match.group(), match.start(), match.end()
            first = token[0]
            if first == "[":
                if token == "[":
                    self._openers.append(at)
                else:
                    at = self._with_bang(at)
                    self._add(at, wikilink(self._text[at:position]))
            elif first == "]":
                position = self._close_bracket(position)
            elif first == "#":
                self._tag(at, token[1:])
            elif first == "%":
                self._commented = not self._commented
            elif first == "\\":
                self._escaped = at + 1
            else:
                position = self._step_over(token, position)
        self._links.sort()
        return LinksAndTags(self._links, self._tags, self._commented)

    def _add(self, at: int, link: Link) -> None:
        self._links.append((at, link, self._commented))
        check_count(len(self._links))

    def _with_bang(self, at: int) -> int:
        return at - 1 if at > self._start and self._text[at - 1] == "!" and self._escaped != at - 1 else at

    def _close_bracket(self, position: int) -> int:
        if not self._openers:
            return position
        opener = self._openers.pop()
        match = _DESTINATION.match(self._text, position, self._end)
        if match is None:
            return position
        at = self._with_bang(opener)
        if at == opener:
            if opener < self._last_link:
                return position
            self._last_link = opener
        del self._openers[:-_DEEPEST]
        raw, display = self._text[at : match.end()], self._text[opener + 1 : position - 1]
        if link := markdown_link(raw, display, match["angled"] or match["bare"] or ""):
            self._add(at, link)
        return match.end()

    def _tag(self, at: int, tag: str) -> None:
        before = self._text[max(self._start, at - 4) : at]
        opened = before.rstrip("*_~=")  # **#tag** starts the text within the emphasis
        starts_text = not opened or opened[-1].isspace() or self._escaped == at - 1
        starts_text = starts_text or follows_quote_marks(self._text, at - len(before) + len(opened))
        if starts_text and not tag.isdigit():
            self._tags.append(tag.rstrip("_") if before.endswith("_") else tag)

    def _step_over(self, token: str, position: int) -> int:
        """The position after the code, maths or comment that `token` opens."""
        if token[0] == "`":
            return self._after_code(len(token), position)
        if token == "$":
            math = REST_OF_MATH.match(self._text, position, self._end)
            return math.end() if math else position
        if token in _CLOSERS and token not in self._unclosed:
            if (found := self._text.find(_CLOSERS[token], position, self._end)) >= 0:
                return found + len(_CLOSERS[token])
            self._unclosed.add(token)
        return position

    def _after_code(self, length: int, position: int) -> int:
        if self._backticks is None:
            self._backticks = defaultdict(lambda: array("q"))
            for run in _BACKTICKS.finditer(self._text, position, self._end):
                self._backticks[len(run.group())].append(run.end())
        ends = self._backticks[length]
        closer = bisect_right(ends, position)
        return ends[closer] if closer < len(ends) else position
