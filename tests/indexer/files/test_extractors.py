import random
import shutil
from contextlib import suppress

import pytest

from indexer.errors import UnreadableError
from indexer.files.extraction import extract_text
from indexer.markdown.parser import parse_note
from tests.documents import docx, epub, pdf

PROSE = "<p>The valley orchard keeps twelve rows of pear trees, and the growers record every harvest.</p>"
ROLLING = """WEBVTT

NOTE made by a machine

00:01.000 --> 00:03.000 align:start
We<00:00:01.500><c> planted</c> quince

00:03.000 --> 00:03.010
We planted quince

second
00:03.010 --> 00:05.000
We planted quince
in spring &amp; summer.

01:10.000 --> 01:11.000
<v Host>No.

01:15.000 --> 01:16.000
No.
"""


def article(html, **options):
    page = f"<html><body><nav><a href='/'>Home</a></nav><article>{PROSE}{html}{PROSE.replace('pear', 'plum')}"
    return extract_text(page.encode(), "page.html", **options).text


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        (
            "<section id='related-work' class='related'><h2>Related</h2>By weight.</section>",
            "## Related\n\nBy weight.",
        ),
        ("<p>On <time datetime='2024-09-03'>3 September</time> at dawn.</p>", "On 3 September at dawn."),
        (
            "<figure><img src='a.png' alt='Rows'><figcaption>North</figcaption></figure>",
            "![Rows](https://a.test/a.png)\n\nNorth",
        ),
        ("<p>In 1984<a href='#note'>2</a> it froze.", "In 1984<sup>2</sup> it froze."),
        pytest.param("<div>" * 500 + "Frost came late.", "Frost came late.", id="unclosed"),
        ("<p><private>Ann<p>owes</private> it.", "<private>Ann\n\nowes</private> it."),
        ("<table><thead><th>A<th>B</thead><tr><td>1<td>2</table>", "| A | B |\n| --- | --- |\n| 1 | 2 |"),
        ("<aside>Frost came late.</aside>", "Frost came late."),
        (
            "<table><tr><th>A<th>B<tr><td>a|b<td><ul><li>bosc<li>comice</ul></table>",
            r"| a\|b | - bosc<br>- comice |",
        ),
        ("<table><tr><th>A<th>B<tr><td rowspan=2>a<td>b<tr><td>c</table>", "| a | b |\n| a | c |"),
        (
            "<table><tr><th>A<th>B<tr><td><svg><title>No</title></svg><td><i aria-label='Yes'></i></table>",
            "| No | Yes |",
        ),
        ("<ul><li><input type=checkbox checked>Prune<li><input type=checkbox>Pick</ul>", "☑ Prune\n- ☐ Pick"),
        (
            "<table><tr><th>A<th>B<tr><td><u title=Z><img alt=Rotor></u><td><svg title=C><text>4 kg</table>",
            "| Rotor | 4 kg |",
        ),
        ("<ol reversed><li>Bosc<li>Comice</ol>", "- (2) Bosc\n- (1) Comice"),
        (
            "<p>Is <math><mfrac><mi>y</mi><mn>7</mn></mfrac></math>, <script type='math/tex'>l_1</script>.",
            r"Is $\frac{y}{7}$, $l_1$.",
        ),
        (r"<p>So \(a_1 * b\) is 10<sup>6</sup>.", "So $a_1 * b$ is 10<sup>6</sup>."),
        (
            "<pre class='language-py'><span class=lineno>1</span>a = 1<br><div>```</div>b</pre>",
            "````py\na = 1\n```\nb\n````",
        ),
    ],
)
def test_what_an_article_holds_is_kept(html, markdown):
    text = article(html, address="https://a.test/post")
    assert markdown in text and "Home" not in text


def test_a_pages_words_add_no_link_or_tag_and_its_clutter_goes():
    text = article(
        "<p>[[Hives]] #bees %% &lt;b&gt;</p><div class='share'><a href='https://a.test'>Tweet</a></div>"
    )
    note = parse_note("a.md", text)
    assert (note.links, note.tags) == ([], []) and "Tweet" not in text and "%%" not in text


def test_split_words_are_mended_as_the_document_spells_them():
    lines = (
        "It plants the frost-\nresistant pear, and frost-resistant stock, viel grö-\nßer, in Baden-\nBaden."
    )
    text = extract_text(pdf(lines), "a.pdf").text
    assert "frost-resistant pear" in text and "größer" in text and "Baden-Baden" in text


def test_a_pdfs_lines_neither_make_nor_hide_a_heading():
    text = extract_text(pdf("# comment\n```\n%%\n<!-- a\nTitle\n---", "Second"), "a.pdf").text
    assert [heading.text for heading in parse_note("a.md", text).headings] == ["Page 1", "Page 2"]


@pytest.mark.skipif(not shutil.which("tesseract"), reason="tesseract is not installed")
@pytest.mark.parametrize(
    ("rotation", "footer"), [(0, ""), (90, ""), (0, "Scanned with a telephone, page one")]
)
def test_a_scanned_page_is_read_on_request(rotation, footer):
    import io

    import pypdfium2

    printed = pypdfium2.PdfDocument(pdf("The tenant pays the rent on the first day\n" * 4))[0]
    drawn = printed.render(scale=3, crop=(0, 630, 2700, 70))
    scan = pypdfium2.PdfDocument(pdf(footer))
    page, image = scan[0], pypdfium2.PdfImage.new(scan)
    page.set_mediabox(0, 560, 300, 720)
    page.set_rotation(rotation)
    image.set_bitmap(drawn)
    image.set_matrix(pypdfium2.PdfMatrix().scale(300, 100).translate(0, 570))
    page.insert_obj(image)
    page.gen_content()
    scan.save(data := io.BytesIO())
    text = extract_text(data.getvalue(), "a.pdf", ocr="eng").text
    assert "tenant pays the rent" in text and text.count("telephone") == bool(footer)


def test_a_pdfs_title_and_author_count_only_if_its_pages_show_them():
    page = "PEAR GRAFTING\nby Ann Lee, for the orchard course"
    shown = extract_text(pdf(page, Title="Pear Grafting", Author="Lee, Ann"), "Lecture 3.pdf")
    filled_in = extract_text(pdf(page, Title="Slide Show", Author="Office User"), "Lecture 3.pdf")
    assert (shown.title, shown.author) == ("Pear Grafting", "Lee, Ann")
    assert (filled_in.title, filled_in.author) == ("Lecture 3", "")


def test_a_word_document_and_a_book_come_with_their_authors():
    assert extract_text(docx("One.", "Two."), "a.docx")[:5] == (
        "One.\n\nTwo.",
        ".docx",
        "Minutes",
        "Clerk",
        "2024-03-05",
    )
    book = extract_text(epub("<h1>Pears</h1>", "<p>Poiré</p>"), "a.epub")
    assert book[:5] == ("# Pears\n\nPoiré", ".epub", "Orchards", "Grower", "1911")


def test_a_book_under_drm_says_so():
    lock = {"META-INF/encryption.xml": "<e><CipherReference URI='book/part%200.xhtml'/></e>"}
    with pytest.raises(UnreadableError, match="DRM"):
        extract_text(epub("x", **lock), "a.epub")


@pytest.mark.parametrize("name", ["talk.vtt", ""])
def test_rolling_captions_are_said_once(name):
    said = "**0:00:01** We planted quince in spring & summer.\n\n**0:01:10** Host: No. No."
    assert extract_text(ROLLING.encode(), name).text == said


def test_subrip_loses_its_numbers_and_keeps_the_spoken_ones():
    data = "1\r\n00:00:01,000 --> 00:00:02,000\r\n<i>In</i>\r\n1984\r\n\r\n"
    data += "2\r\n00:00:03,000 --> 00:00:04,000\r\nit froze."
    assert extract_text(data.encode("utf-16"), "a.srt").text == "**0:00:01** In 1984 it froze."


@pytest.mark.parametrize(
    ("name", "data"),
    [("a.docx", docx("One.")), ("a.epub", epub("One.")), ("a.vtt", ROLLING.encode())],
    ids=len,
)
def test_damage_gives_text_or_a_reason(name, data):
    chance = random.Random(1)
    for _ in range(40):
        at = chance.randrange(len(data))
        with suppress(UnreadableError):
            assert isinstance(extract_text(data[:at] + data[at + chance.randrange(60) :], name).text, str)


def test_an_article_in_a_layout_table_keeps_its_paragraphs():
    menu = "<td>" + "<a href='/'>Home page</a>" * 9
    page = f"<table><tr>{menu}<td><table><tr><td>{PROSE}{PROSE.replace('pear', 'plum')}</table>{menu}</table>"
    text = extract_text(page.encode(), "page.html").text
    assert "harvest.\n\nThe valley" in text and "|" not in text


def test_replies_are_kept_in_a_thread_and_named_as_missing_under_an_article():
    replies = "<div class='comments'>" + "<p>Quince did better for us last year.<button>Like</button>" * 20
    thread = extract_text(f"<main>{PROSE * 9}{replies}</div></main>".encode(), "page.html")
    assert "Quince did better" in thread.text and not thread.gaps
    page = f"<div><p>By <b>Ann Lee</b></div><main><article>{PROSE * 9}</article>{replies}</div></main>"
    post = extract_text(page.encode(), "page.html")
    assert "Quince" not in post.text and "comments" in post.gaps and post.author == "Ann Lee"


def test_subtitles_that_do_not_roll_keep_their_repeats_and_each_voice():
    cues = ["The code is", "7", "7", "3", "<v Ann>Now?</v> <v Bob>Not yet.</v>"]
    file = "".join(f"\n\n00:0{n}.000 --> 00:0{n + 1}.000\n{cue}" for n, cue in enumerate(cues))
    text = extract_text(f"WEBVTT{file}\n".encode(), "a.vtt").text
    assert "The code is 7 7 3" in text and "Ann: Now?" in text and "Bob: Not yet." in text
