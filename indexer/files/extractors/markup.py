"""HTML as Markdown, with nothing left out: markdownify, and what it needs for code, maths and tables."""

import re
import warnings
from contextlib import suppress
from unicodedata import normalize
from urllib.parse import unquote, urljoin, urlsplit

from bs4 import BeautifulSoup, ProcessingInstruction, Tag
from markdownify import MarkdownConverter

from indexer.files.extractors.source import as_markdown, tidied
from indexer.files.text import readable

_UNSEEN = ["head", "title", "script", "style", "template", "noscript", "svg", "canvas", "select", "rp"]
_BLOCKS = [
    "address", "aside", "center", "details", "fieldset", "figure", "footer", "form", "header", "legend",
    "main", "nav", "summary",
]  # fmt: skip
_TABLE_PARTS = ("tbody", "tr", "td", "th")
_DRAWN_MATHS = re.compile(r"^(?:katex(?:-display)?|MathJax\w*|mwe-math-element)$")
_LINE_NUMBERS = re.compile(r"(?i)^(?:lnt?|gutter|.*line-?(?:nos?|nums?|numbers?)(?:-rows)?)$")
_RAW_TEX = re.compile(
    r"(\$\$[^$]+\$\$|\\\((?:(?!\\\().)+?\\\)|\\\[(?:(?!\\\[).)+?\\\]|\$[^\s$\d][^$]*(?<! )\$(?!\d))"
)
_LONGEST_LABEL = 60  # characters
_DEEPEST = 120  # unclosed tags nest without end, and the converter recurses
# How each element of MathML is written in TeX, by its children.
_TEX = {
    "mfrac": r"\frac{{{}}}{{{}}}", "mroot": r"\sqrt[{1}]{{{0}}}", "msup": "{}^{{{}}}", "msub": "{}_{{{}}}",
    "msubsup": "{}_{{{}}}^{{{}}}", "munderover": "{}_{{{}}}^{{{}}}", "munder": "{}_{{{}}}",
    "mover": r"\overset{{{1}}}{{{0}}}",
}  # fmt: skip
_TEX_LISTS = {
    "msqrt": (r"\sqrt{", " ", "}"), "mtable": (r"\begin{matrix}", r" \\ ", r"\end{matrix}"),
    "mtr": ("", " & ", ""), "mfenced": ("(", ", ", ")"),
}  # fmt: skip


def parsed(html: str) -> BeautifulSoup:
    """The page, with each formula as a `tex` element, and without what a browser never shows."""
    # An EPUB's <title/> or <script/> would swallow the chapter.
    html = re.sub(r"<(title|script|style|a)(\s[^<>]*)?(?<=[\s\"'\w])/>", r"<\1\2></\1>", html)
    html = re.sub(r"(?i)<(?=/?private[\s>])", "&lt;", html)  # the mark must outlast the parser
    with warnings.catch_warnings(action="ignore"):  # of XHTML, and of text that looks like a file's name
        page = BeautifulSoup(html, "lxml")
    for declaration in page.find_all(string=lambda text: isinstance(text, ProcessingInstruction)):
        declaration.extract()  # such as <?xml?>, which only newer builds of lxml take for a comment
    level: list[Tag] = [page]
    for _ in range(_DEEPEST):
        level = [child for part in level for child in part.contents if isinstance(child, Tag)]
    for part in level:
        part.string = part.get_text(" ")
    _write_maths(page)
    for fallback in page.select("noscript:has(img)"):
        fallback.unwrap()
    _name_signs(page)
    for drawing in page.select("svg:has(text)"):
        drawing.replace_with(f" {' '.join(label.get_text() for label in drawing('text'))} ")
    for unseen in page(_UNSEEN):
        unseen.extract()
    return page


def markdown_of(article: Tag, address: str = "") -> str:
    """Relative links are made whole with `address`. Without one, only their words stay."""
    _plain_code(article)
    _plain_tables(article)
    for block in article(_BLOCKS):
        block.name = "div"
    for link in article("a"):
        is_note_mark = str(link.get("href")).startswith("#") and link.get_text().isdecimal()
        if is_note_mark and not (link.sup or link.find_parent("sup")):
            link.name = "sup"
        link.attrs = {"href": _whole(address, link.get("href"))}
    for media in article(["img", "video", "source", "iframe"]):
        source = _whole(address, media.get("data-src") or media.get("src"))
        media.attrs = {"src": source, "alt": " ".join(str(media.get("alt") or "").split())}
    converter = _Converter(
        heading_style="atx", bullets="-", table_infer_header=True, wrap=True, wrap_width=None, autolinks=False
    )
    return tidied(readable(converter.convert_soup(article))).strip()


def _name_signs(page: BeautifulSoup) -> None:
    """A list's ticks and unusual numbers, and the icon that is all of a table's cell, become words."""
    for box in page.select("li input[type=checkbox]:not(nav *)"):
        box.replace_with("☑ " if box.has_attr("checked") else "☐ ")
    for cell in page.select("td:not(:has(td, img, text, [hidden]))"):
        is_wordless = not any(
            text.strip() for text in cell.strings if text.parent and text.parent.name != "title"
        )
        if is_wordless and (icon := cell.select_one("[aria-label], [title], svg:has(> title)")):
            cell.string = str(icon.get("aria-label") or icon.get("title") or icon.get_text())
    for countdown in page.select("ol[reversed]"):
        items = countdown("li", recursive=False)
        first = int(start) if (start := str(countdown.get("start"))[:6]).isdecimal() else len(items)
        for before, item in enumerate(items):
            item.insert(0, f"({first - before}) ")
        countdown.name = "ul"


def _whole(address: str, target: object) -> str:
    with suppress(ValueError):
        if isinstance(target, str) and not target.startswith("#"):
            whole = urljoin(address, target.strip())
            if urlsplit(whole).scheme in ("http", "https", "mailto"):
                return re.sub(r"[\s()<>|]", lambda sign: f"%{ord(sign[0]) & 0xFF:02X}", whole)
    return ""


def _write_maths(page: BeautifulSoup) -> None:
    """A formula is often there twice, as its source and as it is drawn. The source is kept."""

    def write(drawn: Tag, tex: str, is_block: bool) -> None:
        formula = page.new_tag("tex", attrs={"sign": "$$" if is_block else "$"}, string=" ".join(tex.split()))
        drawn.replace_with(formula)

    for script in page("script", type=re.compile("^math/tex")):
        while (drawn := script.find_previous_sibling()) and "MathJax" in str(drawn.get("class")):
            drawn.extract()
        write(script, script.get_text(), "display" in str(script["type"]))
    for holder in page.select("[data-latex], [data-tex], [data-math]"):
        tex = str(holder.get("data-latex") or holder.get("data-tex") or holder.get("data-math") or "")
        if tex and holder.parent and not holder.find_parent(["math", "mjx-container"]):
            write(holder, tex, holder.name == "div" or holder.get("display") in ("block", "true"))
    for math in page("math"):
        stated = math.find("annotation", encoding=re.compile("(?i)tex"))
        tex = (
            stated.get_text() if stated else str(math.get("alttext") or math.get("data-latex") or _tex(math))
        )
        drawn = math.find_parent(class_=_DRAWN_MATHS) or math.find_parent("mjx-container") or math
        if drawn.parent:
            write(drawn, tex, math.get("display") == "block")
    for drawn in page("mjx-container"):
        stated = drawn.find(None, {"data-latex": True})
        write(
            drawn, str(stated["data-latex"]) if stated else _tex(_as_mathml(drawn)), drawn.has_attr("display")
        )
    for picture in page("img"):  # services that draw the TeX in an address
        parts = [str(picture.get("alt") or ""), *map(unquote, re.split("[?&/]", str(picture.get("src"))))]
        if tex := next((part for part in parts if re.search(r"(?<![\w:])\\[a-z]{2,}[{_^ +]", part)), ""):
            write(picture, re.sub(r"^[a-z]{3,}=", "", tex), False)


def _as_mathml(drawn: Tag) -> Tag:
    """MathJax draws MathML's elements under a prefix, in boxes, and from the top down."""
    for part in drawn(True)[::-1]:
        name = part.name.removeprefix("mjx-")
        if code := re.search(r"mjx-c([0-9A-F]{2,5})", str(part.get("class"))):  # a style sheet draws it
            part.string = normalize("NFKC", chr(int(code[1], 16)))
        if name == "surd":
            part.extract()
        elif name[0] != "m" or (name == "munder" and part.parent and part.parent.name == "mjx-box"):
            part.unwrap()
        else:
            part.name, inner = name, part(True, recursive=False)
            order = {"munderover": (1, 2, 0), "msubsup": (0, 2, 1), "mover": (1, 0)}.get(name, ())
            part.extend([inner[place] for place in order if len(inner) == len(order)])
    return drawn


def _tex(element: Tag) -> str:
    parts = [_tex(part) for part in element(True, recursive=False) if not part.name.startswith("annotation")]
    if (form := _TEX.get(element.name)) and len(parts) == len(re.findall(r"\{\d?\}", form)):
        return form.format(*parts)
    opening, between, closing = _TEX_LISTS.get(element.name, ("", " ", ""))
    return opening + between.join(parts) + closing if parts else element.get_text().strip()


def _plain_code(article: Tag) -> None:
    """A highlighter's line numbers go, and the lines that it made of elements stay lines."""
    for part in [*article(class_=_LINE_NUMBERS), *article(style=re.compile(r"user-select:\s*none"))]:
        if re.fullmatch(r"[\d\s]*", part.get_text()) and (part.find_parent("pre") or part.find("pre")):
            part.extract()
    for code in article.select("pre:not(pre pre)"):
        marks = [part.attrs for part in (code, code.code, code.parent) if part]
        language = re.search(r"\blang(?:uage)?(?:-|': ')([\w+#-]+)", str(marks))
        for end in code("br"):
            end.replace_with("\n")
        for line in code.select("div, p, li, tr, span.line, [data-line]")[::-1]:
            following = line.next_sibling.get_text() if line.next_sibling else ""
            if not (line.get_text().endswith("\n") or following.startswith("\n")):
                line.append("\n")
        code.string, code.attrs = code.get_text(), {"language": language[1] if language else ""}


def _plain_tables(article: Tag) -> None:
    """A table that only lays the page out becomes paragraphs. In the others, each cell keeps its column."""
    for part in article.select("tr, td, th") if article.name in _TABLE_PARTS else ():
        if part.find_parent("table") is article.find_parent("table"):
            part.name = "div"  # of a table that lays out the page around the article
    if article.name in _TABLE_PARTS:
        article.name = "div"
    for table in [*([article] if article.name == "table" else []), *article("table")]:
        for cell in table.select("thead > :is(td, th), tbody > :is(td, th), :scope > :is(td, th)"):
            before = cell.find_previous_sibling()  # a browser makes the row that the page left out
            if before and before.has_attr("implied"):
                before.append(cell)
            else:
                cell.wrap(Tag(name="tr", attrs={"implied": ""}))
        rows = [row for row in table("tr") if row.find_parent("table") is table]
        cells = [row(["td", "th"], recursive=False) for row in rows]
        if len(rows) < 2 or max(map(len, cells)) < 2 or table.find(["table", "pre", "h1", "h2"]):
            for part in (table, *rows, *(cell for row in cells for cell in row)):
                part.name = "div"
            continue
        spans: dict[int, int] = {}  # for a column, the last row that a cell from above covers
        labels: dict[int, str] = {}  # and that cell's words, without which a row cannot be read alone
        for number, row in enumerate(cells):
            column = 0
            for cell in row:
                while spans.get(column, -1) >= number:
                    cell.insert_before(covered := Tag(name="td"))
                    covered.string = labels[column] if len(labels[column]) <= _LONGEST_LABEL else ""
                    column += 1
                for part_number in range(_span(cell, "colspan")):
                    labels[column] = "" if part_number else cell.get_text(" ", strip=True)
                    spans[column] = number + _span(cell, "rowspan") - 1
                    column += 1
        width = max(spans) + 1  # a cell beyond the header's width would not be shown
        rows[0].extend([Tag(name="th") for _ in range(width - sum(_span(c, "colspan") for c in cells[0]))])
        table.extend([*table("caption"), *rows])
        for part in table(["thead", "tbody", "tfoot", "colgroup"]):
            part.extract()


def _span(cell: Tag, way: str) -> int:
    stated = str(cell.get(way))
    return min(max(int(stated), 1), 100) if stated.isdecimal() and len(stated) < 9 else 1


class _Converter(MarkdownConverter):
    def escape(self, text: str, parent_tags: set[str]) -> str:
        """TeX that the page leaves for the browser to draw stays TeX."""
        parts = _RAW_TEX.split(text)
        for n, part in enumerate(parts):
            if n % 2 == 0:
                parts[n] = as_markdown(re.sub(r"[*`]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", part))
            elif part[0] == "\\":
                sign = "$" if part[1] == "(" else "$$"
                parts[n] = sign + part[2:-2].strip() + sign
        return "".join(parts)

    def convert_tex(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        formula = f"{el['sign']}{el.get_text()}{el['sign']}" if el.get_text() else ""
        return f"\n\n{formula}\n\n" if el["sign"] == "$$" and "_inline" not in parent_tags else formula

    def convert_pre(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
        code = text.strip("\n").rstrip()
        return f"\n\n{fence}{el.get('language', '')}\n{code}\n{fence}\n\n" if code else ""

    def convert_img(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        alt = as_markdown(re.sub(r"[\[\]]", "", str(el["alt"])))
        return f"![{alt}]({el['src']})" if el["src"] else alt and f" {alt} "

    def convert_iframe(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return f"\n\n[Embedded]({el['src']})\n\n" if el["src"] else ""

    def convert_sup(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        """Or 10 to the 6 would read 106, and a note's number would join the figure before it."""
        return f"<{el.name}>{text.strip()}</{el.name}>" if text.strip() else text

    convert_sub = convert_sup

    def convert_td(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        cell = re.sub(r"\s*\n\s*", "<br>", text.strip()).replace("|", r"\|")
        return f" {cell}{' |' * _span(el, 'colspan')}"

    convert_th = convert_td
