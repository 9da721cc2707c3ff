"""What a reader sees of a note in Chromium, and where they land. One server serves all these tests."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browsing import serving
from tests.support import write_files

TOKEN = "a-token-for-tests-only"
FILLER = "Filler.\n\n" * 60
BASE = """\
filters: file.inFolder("Hives")
views:
  - {type: table, name: All, order: [file.name, frames]}
  - {type: table, name: Strong, filters: frames > 9, order: [file.name]}
"""
CARDS = [
    {"type": "text", "text": "# Plan\nFeed *first*.\n\n- Syrup\n\n|a|\n|-|\n|b|\n\n<script>ran = 1</script>"},
    {"type": "link", "url": "https://example.org/bees"},
    {"type": "file", "file": "Hives/Ash.md"},
]
NODES = [{"id": str(n), "x": n * 400, "y": 0, "width": 300, "height": 400, **c} for n, c in enumerate(CARDS)]
EDGES = [{"fromNode": "0", "toNode": "1", "label": "<then>"}, {"fromNode": "0", "toNode": "gone"}, 7]
NOTES = {
    "Hives/Ash.md": "---\nframes: 10\n---\nBy the gate. #hive",
    "Hives/Elm.md": "---\nframes: 9\n---\n#hive/weak [[Ash]]",
    "Hives/Oak.md": "---\nframes: 11\n---\n#hive/strong [[Ash]]",
    "Hives.base": BASE,
    "Apiary.md": FILLER + "![[Hives.base]]\n\n" + FILLER,
    "Figures.md": "$\\frac{1}{2}$\n\n```mermaid\ngraph LR\nEgg-->Larva\n```\n",
    "Plan.canvas": json.dumps({"nodes": NODES, "edges": EDGES}),
    "Media.md": '<img src="Att/line.svg">\n\n![[line.svg|800x400]]\n\n![[Guide.pdf#page=2]]\n\n'
    '<iframe src="https://example.org/film"></iframe>\n\n打开**“设置”**。\n\n![[Parts#^list]]',
    "Parts.md": "- Smoker ^list\n\t- Fuel\n- Veil",
    "Att/line.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="80" height="40"/>',
    "Att/Guide.pdf": b"%PDF-1.4",
    "Long.md": f"# Long\nSee[^1]\n\n[^1]: A footnote.\n\n## Early\n"
    f"{FILLER}[[#Late]]\n\n{FILLER}## Late\n{FILLER}",
    "Flat.md": FILLER + "Propolis is sticky.\n\n" + FILLER,
    "Folded.md": "> [!tip]- More\n> Hidden.\n",
    **{f"Many/Comb {n}.md": "Wax." for n in range(30)},
}  # fmt: skip


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reading")
    root = write_files(folder / "vault", NOTES)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("VK_CACHE_DIR", str(folder / "cache"))
        with serving(root, token=TOKEN) as site:
            yield root, site.base_url


@pytest.fixture
def visit(served, page):
    page.request.get(f"{served[1]}/?token={TOKEN}", max_redirects=0)
    return lambda address: page.goto(f"{served[1]}/{address}")


def scrolled(page):
    return page.evaluate("scrollY")


def test_a_base_has_tabs_and_columns_that_sort(visit, page):
    visit("note/Apiary.md")
    names = page.locator(".query td:first-child")
    page.locator(".query").scroll_into_view_if_needed()
    place = scrolled(page)
    for order in (["Elm", "Ash", "Oak"], ["Oak", "Ash", "Elm"]):
        page.get_by_role("link", name="frames").click()
        expect(names).to_have_text(order)
    page.get_by_role("link", name="Strong").click()
    expect(names).to_have_text(["Ash", "Oak"])
    assert scrolled(page) == place > 0
    page.reload()
    expect(page.locator(".query [aria-current]")).to_have_text("Strong")


def test_maths_and_mermaid_are_drawn(visit, page):
    visit("note/Figures.md")
    above, below = (page.locator("mfrac mn").nth(n).bounding_box() for n in (0, 1))
    assert above["y"] < below["y"]
    image = page.get_by_alt_text("Mermaid diagram")
    expect(image).not_to_have_js_property("naturalWidth", 0)
    drawing = page.request.get(image.evaluate("it => it.src"))
    assert "Larva" in drawing.text() and "sandbox" in drawing.headers["content-security-policy"]


def test_a_canvas_is_drawn(visit, page):
    visit("note/Plan.canvas")
    cards = page.locator(".card")
    expect(cards.first.locator("h1, em, li, td")).to_have_text(["Plan", "first", "Syrup", "b"])
    expect(cards.nth(1).get_by_role("link")).to_have_attribute("href", "https://example.org/bees")
    expect(cards.last).to_contain_text("By the gate.")
    expect(page.locator(".canvas polygon + text")).to_have_text(["<then>"])
    before = cards.first.bounding_box()
    assert before["x"] + before["width"] < cards.nth(1).bounding_box()["x"]
    page.get_by_label("Zoom in").click()
    assert cards.first.bounding_box()["width"] == pytest.approx(before["width"] * 1.5, 0.01)
    assert page.evaluate("window.ran") is None


def test_media_and_embeds_on_a_phone_in_the_dark(visit, page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.emulate_media(color_scheme="dark")
    visit("note/Media.md")
    for image in page.locator(".prose img").all():
        expect(image).to_have_js_property("naturalWidth", 80)
        expect(image).to_have_css("background-color", "rgb(213, 214, 220)")
        assert image.bounding_box()["width"] == 2 * image.bounding_box()["height"]
    expect(page.locator("iframe")).to_have_attribute("src", "/file/Att/Guide.pdf#page=2")
    expect(page.get_by_role("link", name="example.org/film")).to_be_visible()
    expect(page.locator(".prose strong")).to_have_text("“设置”")
    expect(page.locator(".embed").last).to_have_text(re.compile(r"^Parts\s+Smoker\s+Fuel\s*$"))
    page.get_by_role("link", name="Guide.pdf").click()
    expect(page.locator("iframe")).to_have_attribute("src", re.compile("Guide.pdf#page=2$"))


def test_links_within_a_page_and_the_way_back(visit, page):
    visit("note/Long.md")
    page.locator(".outline").get_by_text("Early").click()
    expect(page.locator(".arrived")).to_have_text("Early")
    link = page.locator(".prose").get_by_role("link", name="Late")
    link.scroll_into_view_if_needed()
    place = scrolled(page)
    link.click()
    expect(page.get_by_role("heading", name="Late")).to_be_in_viewport()
    page.go_back()
    expect(link).to_be_in_viewport()
    assert scrolled(page) == place


def test_a_choice_lands_on_the_match_and_closes_the_suggestions(visit, page):
    visit("note/Flat.md")
    page.fill("#q", "propolis")
    page.locator("#suggestions li a").click()
    expect(page.locator(".prose").get_by_text("Propolis")).to_be_in_viewport()
    expect(page.locator("#suggestions")).to_be_hidden()


def test_signing_in_keeps_the_query_and_the_results_keep_the_place(served, page):
    page.goto(f"{served[1]}/search?q=wax")
    page.get_by_label("needs a token").fill(TOKEN)
    page.keyboard.press("Enter")
    hits = page.locator("#results li a")
    expect(hits).to_have_count(20)
    page.wait_for_load_state()
    for hit in hits.all()[:2]:
        page.keyboard.press("ArrowDown")
        expect(hit).to_be_focused()
    page.get_by_text("Show more").click()
    expect(hits).to_have_count(30)
    expect(hits.nth(19)).to_be_in_viewport()


def test_a_tag_counts_what_it_lists(visit, page):
    visit("tags")
    page.get_by_role("link", name="#hive 3").click()
    expect(page.locator("#results li")).to_have_count(3)


def test_lint_says_that_it_is_working_and_names_an_unknown_rule(visit, page):
    assert "Checking" in visit("lint").text()
    expect(page.locator("section.rule").first).to_be_visible()
    assert visit("lint?rule=orphans").status == 404
    expect(page.locator("main")).to_contain_text("no rule 'orphans'. Did you mean 'orphan'?")


def test_an_edit_keeps_callouts_open_and_broken_settings_are_told(served, visit, page):
    root = served[0]
    visit("note/Folded.md")
    page.get_by_text("More").click()
    (root / "vault-kit.toml").write_text("exclude = [")
    expect(page.get_by_role("alert")).to_contain_text("vault-kit.toml")
    (root / "Folded.md").write_text("> [!note]- New\n> Shut.\n\n" + NOTES["Folded.md"])
    (root / "vault-kit.toml").unlink()
    expect(page.locator("summary")).to_have_text(["New", "More"])
    expect(page.get_by_text("Hidden.")).to_be_visible()
    expect(page.get_by_text("Shut.")).to_be_hidden()
    expect(page.get_by_role("alert")).to_be_hidden()


def test_the_graph_keeps_its_filter_and_a_double_click_opens_the_note(served, visit, page):
    visit("graph")
    page.wait_for_selector("body[data-ready]", state="attached")
    page.locator("#legend").get_by_text("Unlinked").click()
    counts = page.locator("#counts").inner_text()
    (served[0] / "New.md").write_text("")
    expect(page.locator("#counts")).not_to_have_text(counts)
    expect(page.locator("#legend [aria-pressed=true]")).to_contain_text("Unlinked")
    assert page.evaluate("[...model.filter].some(node => node.id === 'New.md')")

    page.evaluate("""() => {
        const node = model.nodes.find(node => node.id === 'Hives/Ash.md');
        view.cooldownTicks(0).zoom(3).centerAt(node.x - 450 / 3, node.y + 340 / 3);
    }""")
    page.mouse.dblclick(1050, 60)  # where the card opens
    expect(page).to_have_url(re.compile("/note/Hives/Ash.md$"))
