import gzip
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest

from indexer.errors import VaultError
from tests.documents import PNG, pdf
from tests.support import vk_in_process
from tests.vault_kit.wiki.bench import HERON
from vault_kit.wiki import fetcher as fetching
from vault_kit.wiki import material as extraction
from vault_kit.wiki.loader import load_sources

SENTENCES = (
    "Wax melts at 64 degrees in a café boiler. Old comb is darker than new comb and yields less wax. " * 4
)
ARTICLE = f"""<html><head><title>Rendering wax</title><meta name="author" content="Apiary Desk"></head><body>
<nav><a href="/">Menu</a></nav><article><h1>Rendering wax</h1><p>{SENTENCES}</p></article></body></html>"""
PAGES = {
    "/article": (200, {"Content-Type": "text/html; charset=iso-8859-1"}, ARTICLE.encode("latin-1")),
    "/moved": (302, {"Location": "/article"}, b""),
    "/members": (302, {"Location": "/account/login?next=members"}, b""),
    "/account/login?next=members": (200, {"Content-Type": "text/html"}, b"<html>Welcome</html>"),
    "/form": (200, {"Content-Type": "text/html"}, b"<html><p>Sign in</p><input type='password'></html>"),
    "/locked": (401, {}, b""),
    "/gone": (404, {}, b""),
    "/loop": (302, {"Location": "/loop"}, b""),
    "/bomb": (200, {"Content-Encoding": "gzip"}, gzip.compress(b" " * 3_000_000)),
    "/sheet": (200, {"Content-Type": "application/zip"}, b"PK\3\4\0\0\0\x08\0\xff\xfe\0\1"),
}


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    done = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            if self.path == "/slow":
                done.wait()
                return
            status, headers, body = PAGES[self.path]
            self.send_response(status)
            for name, value in {**headers, "Content-Length": len(body)}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        done.set()
        server.shutdown()


def test_a_web_page_is_filed_with_its_attribution(wiki, site):
    wiki.ingest(site.url.replace("//", "//me:hunter2@") + "/moved")
    raw = "wiki/raw/web-clips/Rendering wax (2026-05-01).md"
    assert (wiki.properties(raw)["source"], wiki.properties(raw)["author"]) == (
        f"{site.url}/article",
        "Apiary Desk",
    )
    assert "café boiler" in wiki.read(raw) and "Menu" not in wiki.read(raw)
    assert (wiki.root / raw).with_suffix(".html").read_bytes() == ARTICLE.encode("latin-1")
    assert not wiki.ingest(wiki.source("saved.html", ARTICLE)).applied.changed


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("/members", "asks for a login"),
        ("/locked", "asks for a login"),
        ("/form", "is a login page"),
        ("/gone", "answered 404"),
        ("/loop", "redirects more than"),
        ("/bomb", "over the limit of 2 MB"),
        ("/sheet", "A source is Markdown"),
        ("/slow", "timed out"),
    ],
)
def test_what_cannot_be_fetched_says_why(wiki, site, monkeypatch, path, message):
    monkeypatch.setattr(fetching, "MAX_BYTES", 2 * 2**20)
    monkeypatch.setattr(fetching, "TIMEOUT", 0.2 if path == "/slow" else 60)
    with pytest.raises(VaultError, match=message):
        load_sources(wiki.vault, site.url + path, trusted=True)


def test_an_untrusted_caller_cannot_reach_this_machine(wiki, site):
    with pytest.raises(VaultError, match="private address"):
        load_sources(wiki.vault, f"{site.url}/article")
    assert site.asked == []


def guarded(address, names, redirects=()):
    """Fetch through a made-up network, and return what it was asked for."""
    asked = []

    def answer(request):
        asked.append((request.url.host, request.headers["Host"], request.extensions["sni_hostname"]))
        place = dict(redirects).get(request.headers["Host"])
        return httpx.Response(302, headers={"Location": place}) if place else httpx.Response(200, text="ok")

    fetching.fetch(
        address, trusted=False, resolve=lambda host, _: names[host], transport=httpx.MockTransport(answer)
    )
    return asked


def test_the_checked_address_is_the_one_connected_to():
    assert guarded("https://a.test/x", {"a.test": ["8.8.8.8"]}) == [("8.8.8.8", "a.test", "a.test")]


@pytest.mark.parametrize(
    "private",
    ["127.0.0.1", "10.1.2.3", "169.254.1.1", "100.64.0.1", "0.0.0.0", "::1", "fd00::1", "fe80::1%1",
     "::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::", "224.0.0.1"],
)  # fmt: skip
def test_a_redirect_or_a_name_cannot_lead_to_a_private_address(private):
    names = {"a.test": ["8.8.8.8"], "b.test": ["8.8.8.8", private]}
    with pytest.raises(VaultError, match="private address"):
        guarded("http://a.test/", names, {"a.test": "http://b.test/"})


def test_a_redirect_cannot_leave_the_web():
    with pytest.raises(VaultError, match="http or https"):
        guarded("http://a.test/", {"a.test": ["8.8.8.8"]}, {"a.test": "ftp://b.test/x"})


def test_an_untrusted_caller_reads_only_the_vaults_own_files(wiki):
    source = wiki.source("heron.md", HERON)
    wiki.write({".private/key.md": "hidden", "Notes/a.md": "mine"})
    for name in (
        source,
        str(wiki.outside),
        "../outside/heron.md",
        "../outside",
        ".private/key.md",
        ".private",
    ):
        with pytest.raises(VaultError, match="no note"):
            load_sources(wiki.vault, name)
    assert [material.path for material in load_sources(wiki.vault, "Notes")] == ["Notes/a.md"]


def test_a_pdf_is_kept_beside_its_text_and_cited_by_page(wiki):
    data = pdf("Wax is the material that combs are built from.", "Wax melts at 64 degrees in a water bath.")
    wiki.ingest(wiki.source("Wax.pdf", data))
    assert (wiki.root / "wiki/raw/documents/Wax (2026-05-01).pdf").read_bytes() == data
    assert "water bath.” ([[Wax (2026-05-01)#Page 2|Wax]])" in wiki.read("wiki/sources/Wax (summary).md")
    assert wiki.findings() == [] and not wiki.sync().phases[5].counts


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("scan.pdf", pdf("", "2"), "scanned PDF"),
        ("locked.pdf", pdf("Words", password="x"), "password"),
        ("cut.pdf", pdf("Words")[:200], "damaged PDF"),
        ("sheet.xlsx", b"PK\3\4\0\0\0\x08\0\xff\xfe\0\1", "A source is Markdown"),
        ("long.txt", "word " * 300, "over the limit of 1,000 characters"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_what_cannot_be_read_says_why(wiki, monkeypatch, name, content, message):
    monkeypatch.setattr("indexer.files.extractors.source.MAX_CHARACTERS", 1000)
    with pytest.raises(VaultError, match=f"cannot ingest .*{name}: .*{message}"):
        load_sources(wiki.vault, wiki.source(name, content), trusted=True)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("note.txt", r"{\rtf1\ansi Wax melts.}", "rich text"),
        (
            "page.mhtml",
            "From: <Saved>\r\nSubject: Wax\r\nContent-Type: multipart/related;\r\n",
            "web archive",
        ),
    ],
)
def test_markup_that_is_not_read_is_refused_with_the_way_out(wiki, name, content, message):
    with pytest.raises(VaultError, match=f"{message}.*Save"):
        load_sources(wiki.vault, wiki.source(name, content), trusted=True)


@pytest.mark.parametrize(
    ("name", "title"), [("2301.07041v2.pdf", "Rendering wax"), ("Candles.pdf", "Candles")]
)
def test_a_pdf_whose_name_says_nothing_is_titled_by_its_first_line(name, title):
    assert extraction.extract(pdf("Rendering wax", SENTENCES.replace("é", "e")), name).title == title


def test_a_source_is_known_again_with_its_accents_decomposed(wiki):
    wiki.ingest(wiki.source("wax.md", SENTENCES))
    assert not wiki.ingest(wiki.source("again.md", SENTENCES.replace("é", "e\u0301"))).applied.changed


def test_a_title_keeps_its_leading_number(wiki):
    wiki.ingest(wiki.source("wax.md", f"# 3. Rendering wax\n\n{SENTENCES}"))
    assert "3. Rendering wax" in wiki.read("wiki/index.md")


def test_a_terminals_colour_codes_are_left_out():
    assert extraction.extract(b"\x1b[1;32mAll 12 hives\x1b[0m are well.", "").text == "All 12 hives are well."


def test_a_note_with_decomposed_accents_links_to_the_page_that_it_names(wiki):
    wiki.write(
        {"wiki/concepts/Crème.md": "# Crème\n", "a.md": "Cre\u0300me is a honey that is stirred cold."}
    )
    wiki.ingest("a")
    assert "[[a (summary)]]" in wiki.read("wiki/concepts/Crème.md")


def test_an_address_without_its_scheme_is_not_fetched_and_is_told_so(wiki):
    wiki.vault.refresh()
    with pytest.raises(VaultError, match="start it with https://"):
        load_sources(wiki.vault, "example.org/post", trusted=True)


def test_a_private_passage_of_a_pdf_is_left_out_to_its_end():
    text = extraction.extract(
        pdf(f"{'Wax melts. ' * 9}<private>Ann", "owes rent</private> Bees hum."), ""
    ).text
    assert "REDACTED Bees hum." in text
    assert "Ann" not in text and "rent" not in text


def test_an_original_that_cannot_be_redacted_is_not_kept():
    material = extraction.extract(pdf("Wax melts. <private>Ann owes rent</private>"), "")
    assert material.original == b"" and "not kept" in material.gaps


def test_the_pages_without_text_are_named(wiki):
    source = wiki.source("Lease.pdf", pdf("The tenant pays the rent.", *[""] * 48, "Signed.", ""))
    told = vk_in_process(wiki.root, "wiki", "ingest", source, "--no-input").stderr
    (raw,) = wiki.root.glob("wiki/raw/documents/*.md")
    assert "49 of its 51 pages have no text: 2-49, 51" in told
    assert "2-49, 51" in raw.read_text()


def test_a_filed_original_is_not_found_beside_its_text(wiki):
    wiki.ingest(wiki.source("wax.html", ARTICLE))
    vk_in_process(wiki.root, "index")
    assert ".html" not in vk_in_process(wiki.root, "search", "boiler").stdout


def test_an_image_waits_for_an_agent_whose_description_is_then_compiled(wiki):
    def vk(*arguments, **options):
        return json.loads(vk_in_process(wiki.root, *arguments, "--json", **options).stdout)

    source = wiki.source("Yield chart.png", PNG)
    assert vk("wiki", "ingest", source)["sources"][0]["status"] == "pending review"
    (waiting,) = vk("wiki", "ingest", source, "--reviewer", "agent", expect=3)["pending"]
    (candidate,) = vk("review", "prepare", waiting["id"])["candidates"]
    assert (wiki.root / candidate["data"]["image"]).read_bytes() == PNG
    assert len(list(wiki.root.glob("wiki/raw/documents/Yield*"))) == 2
    answer = {"decisions": [{"candidate_id": candidate["id"], "description": "Hive 4 gave 31 kg."}]}
    done = vk("review", "apply", waiting["id"], wiki.source("answer.json", json.dumps(answer)), expect=None)
    assert "Hive 4 gave 31 kg." in wiki.read(candidate["path"])
    (compiling,) = vk("review", "prepare", done["pending"][0]["id"])["candidates"]
    assert "Hive 4 gave 31 kg." in compiling["text"]
    assert all("changed" not in str(finding) for finding in wiki.findings())
