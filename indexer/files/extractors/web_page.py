"""A web page's article. trafilatura says where it is; all that stands there is kept, but for clutter."""

import logging
import re
import warnings
from collections import Counter

from bs4 import BeautifulSoup, Tag

from indexer.errors import UnreadableError
from indexer.files.extractors.markup import markdown_of, parsed
from indexer.files.extractors.source import Extracted, RawFile, tidied
from indexer.files.text import readable

with warnings.catch_warnings(action="ignore"):  # it looks for a proxy library that is not used here
    import trafilatura

MAX_HTML_BYTES = 10 * 1024 * 1024
_LOGIN_WORDS = 150  # a page with a password field and more words than this is an article all the same
_CONTROLS = (
    "nav, dialog, button, textarea, [role=navigation], [role=dialog], [role=alertdialog], [role=banner],"
    " [role=contentinfo], [role=search], [role=menu], [role=toolbar], [role=tooltip]"
)
_NOTES = "[class*=footnote i], [id*=footnote i], [role=doc-endnotes], [role=doc-footnote]"
_HIDDEN = re.compile(r"display:\s*none|visibility:\s*hidden")
_HIDING_CLASSES = {"hidden", "invisible", "sr-only", "visually-hidden", "screen-reader-text"}
# Words in the class of what surrounds an article. An id is not asked: it is often made from a heading.
_SURROUNDINGS = re.compile(
    r"(?i)(?:^|[\s_-])(?:ads?|advert\w*|breadcrumbs?|comments|consent|cookies?|menu|navbar|newsletter|pagination"
    r"|promo|recommended|related|share|sharing|sidebar|social|subscribe)(?:$|[\s_-])"
)
_COMMENTS = re.compile(r"(?i)(?:^|[_-])comments(?:$|[_-])")
_LONG_THREAD = 100  # words; fewer may be only the form for a reply
_SENTENCE = 25  # letters; a shorter piece of text may be anywhere, and tells nothing of the article's place
_MOST = 0.95


def extract(source: RawFile) -> Extracted:
    if len(source.data) > MAX_HTML_BYTES:
        raise UnreadableError(f"it is over the limit of {MAX_HTML_BYTES // 2**20} MB for a web page")
    logging.getLogger("trafilatura").setLevel(logging.CRITICAL)
    decoded = source.decoded(is_html=True)
    html = readable(decoded.text)
    about = trafilatura.extract_metadata(html, extensive=False)
    saved_from = re.search(r"saved from url=\(\d+\)(http\S+)", html[:1000])
    address = source.address or (saved_from[1] if saved_from else about.url or "")
    gist = trafilatura.extract(html, include_comments=False, favor_recall=True) or ""
    page = parsed(html)
    author = about.author or _byline(page)
    comments = [box.get_text(" ") for box in page(["div", "section", "ol"], class_=_COMMENTS)][:1]
    text = markdown_of(_article(page, _letters(gist)), address)
    if re.search(r"(?i)<input[^>]{1,500}type=[\"']?password", html) and len(text.split()) < _LOGIN_WORDS:
        raise UnreadableError(
            "it is a login page. Log in with your browser, save the page, and ingest that file"
        )
    if not text or (len(text) < 200 and re.search(r"(?i)enable javascript", text)):
        raise UnreadableError("it has no readable text; it may need a browser. Save it from one as a file")
    title, date = tidied(about.title or ""), about.date or ""
    return Extracted(
        text, ".html", title, author, date, source.doubt(decoded), address, _gaps(comments, text)
    )


def _byline(page: BeautifulSoup) -> str:
    """A line that is only "By Ann Lee", wherever it stands. A page with several lists other articles."""
    starts = page(string=re.compile(r"^\s*[Bb]y\s"))
    lines = (" ".join(start.parent.get_text().split()) for start in starts if start.parent)
    names = {
        line[3:]
        for line in lines
        if line[3:].istitle() and re.fullmatch(r"(?i)by(?: [^\W\d][\w.'’-]*){2,4}", line)
    }
    return names.pop() if len(names) == 1 else ""


def _gaps(comments: list[str], text: str) -> str:
    lacked = Counter(re.findall(r"\w+", " ".join(comments))) - Counter(re.findall(r"\w+", text))
    return "its readers' comments are left out" if lacked.total() > _LONG_THREAD else ""


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text)


def _article(page: BeautifulSoup, gist: str) -> Tag:
    body = page.body or page
    shares: Counter[int] = Counter()  # how much of the gist each element holds
    for piece in body.strings:
        if len(letters := _letters(piece)) >= _SENTENCE and letters in gist:
            shares.update({id(parent): len(letters) for parent in piece.parents})
    total = shares[id(body)]
    size, controls = _length(body), set(map(id, body.select(_CONTROLS)))
    for part in body(True):
        if id(part) in controls or _is_clutter(part, is_in_gist=bool(shares[id(part)])):
            # A page may wrap its very article in a menu, or hide it until a script has run.
            is_article = shares[id(part)] > total / 2 if total else _length(part) > size / 2
            if not is_article:
                part.extract()
    holders = [part for part in body(True) if total and shares[id(part)] >= _MOST * total]
    marked = [part for part in holders if part.name in ("article", "main") or part.get("role") == "main"]
    article = marked[-1] if marked else _widened(holders[-1], body) if holders else body.find("main") or body
    for listing in article(["ul", "div", "section", "aside", "header", "footer"]):
        if not shares[id(listing)] and _is_menu(listing, is_inside=bool(marked)):
            listing.extract()
    around = {id(article), *map(id, article.parents)}
    for notes in body.select(_NOTES):  # they may stand after the article
        if id(notes) not in around and not any(parent is article for parent in notes.parents):
            article.append(notes)
    return article


def _is_clutter(part: Tag, is_in_gist: bool) -> bool:
    classes = part.get_attribute_list("class")
    is_hidden_by_class = _HIDING_CLASSES.intersection(classes) and ":" not in "".join(classes)  # md:block
    if is_hidden_by_class or part.has_attr("hidden") or _HIDDEN.search(str(part.get("style", ""))):
        # a folded callout, another tab or a footnote is a click away
        return not re.search(r"(?i)note|content|tab|until-found", str(part.attrs))
    if part.name == "a":
        return part.get_text().strip() in ("#", "¶", "§", "🔗", "↩", "↩︎", "↑")
    is_box = part.name in ("div", "aside", "section", "ul", "form", "footer", "header")
    if not (is_box and _SURROUNDINGS.search(" ".join(classes))) or part.find_parent("pre"):
        return False
    # A name alone is no proof: "related-work" is prose, and "related-posts" is links.
    has_controls = part.find(["input", "button", "iframe"]) and not _is_thread(part)
    is_prose = _linked(part) <= _length(part) / 4 and not has_controls
    return not (is_prose and (is_in_gist or part.find_parent(["article", "main"])))


def _is_thread(part: Tag) -> bool:
    """Replies on a page that has no article of its own to set them apart from, as in a forum or a tracker."""
    main = part.find_parent("main")
    return bool(main and not main.article and any(map(_COMMENTS.search, part.get_attribute_list("class"))))


def _widened(part: Tag, body: Tag) -> Tag:
    """The gist may lack the title and whole sections, so take in what is around it unless that is links."""
    for parent in part.parents:
        added, linked = _length(parent) - _length(part), _linked(parent) - _linked(part)
        if part is body or (linked > added / 2 and part.name not in ("p", "span", "li", "td", "ul", "font")):
            break
        part = parent
    return part


def _is_menu(part: Tag, is_inside: bool) -> bool:
    """The site's own header or footer, or a table of contents."""
    if part.name in ("header", "footer") and not is_inside:
        return not part.find("h1") and not re.search("(?i)footnote", str(part))
    links = part("a", href=True)
    is_local = len(links) > 2 and all(str(link["href"]).startswith("#") for link in links)
    return is_local and _linked(part) > 0.8 * _length(part)


def _length(part: Tag) -> int:
    return len(_letters(part.get_text()))


def _linked(part: Tag) -> int:
    return sum(map(_length, part("a")))
