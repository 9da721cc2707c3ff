"""The site, in Chromium."""

from playwright.sync_api import expect

from tests.browsing import serving

NOTES = {
    "Queens.md": "# Queens\n" + "Filler.\n\n" * 80 + "## Marking\nA dab of blue paint.\n",
    "Hive.md": "See [[Queens#Marking]].\n\n![[map.svg]]\n\n> [!tip]- More\n> Folded.\n\n"
    + "|a|b|\n|-|-|\n|" + "wide" * 40 + "|x|\n\n```\n" + "long " * 60 + "\n```\n\n" + "word" * 60
    + "\n\n<script>document.title = 'ran'</script><img src='/file/no' onerror=\"document.title = 'ran'\">",
    "map.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="900" height="9">'
    "<script>window.ran = 1</script></svg>",
}  # fmt: skip


def test_search_as_you_type_by_keyboard(make_vault, page):
    with serving(make_vault(NOTES)) as site:
        page.goto(f"{site.base_url}/")
        page.keyboard.type("/blue pai")
        expect(page.locator("#suggestions mark")).to_have_text(["blue", "paint"])
        page.keyboard.press("ArrowDown")
        page.keyboard.press("Enter")
        expect(page.locator(".prose").get_by_text("A dab of blue")).to_be_in_viewport()
        page.keyboard.type("/folded\n")
        expect(page.locator("#results li")).to_have_count(1)
        page.fill("#q", "zzzzzz")
        expect(page.locator("#results")).to_contain_text("No note matches")


def test_a_note_at_phone_width_in_both_themes(make_vault, page):
    page.set_viewport_size({"width": 360, "height": 700})
    with serving(make_vault(NOTES)) as site:
        for address in ("", "lint", "search?q=wide", "note/Hive.md"):
            page.goto(f"{site.base_url}/{address}")
            assert page.evaluate("document.documentElement.scrollWidth") == 360, address
        expect(page.get_by_alt_text("map.svg")).to_have_js_property("naturalWidth", 900)
        assert page.title() == "Hive · vault"
        expect(page.get_by_text("Folded.")).to_be_hidden()
        page.get_by_text("More").click()
        expect(page.get_by_text("Folded.")).to_be_visible()

        page.get_by_role("button", name="Light or dark").click()
        page.get_by_text("Queens › Marking").click()
        expect(page.get_by_role("heading", name="Marking")).to_be_in_viewport()
        expect(page.locator("body")).to_have_css("background-color", "rgb(20, 21, 26)")
        expect(page.locator("#backlinks strong")).to_have_text(["Hive"])
        page.goto(f"{site.base_url}/file/map.svg")
        assert page.evaluate("window.ran") is None


def test_pages_follow_edits_behind_a_token(make_vault, page):
    root, token = make_vault(NOTES), "a-token-for-tests-only"
    with serving(root, token=token) as site:
        page.goto(f"{site.base_url}/note/Hive.md")
        page.get_by_label("needs a token").fill(token)
        page.keyboard.press("Enter")
        expect(page).to_have_url(f"{site.base_url}/note/Hive.md")
        (root / "Hive.md").write_text("Requeened. [[Queens]]")
        expect(page.locator(".prose")).to_contain_text("Requeened.")

        page.get_by_text("In the graph").click()
        expect(page.locator("#card .name")).to_have_text(["Queens"])
        (root / "Swarm.md").write_text("[[Hive]]")
        expect(page.locator("#card .name")).to_have_text(["Queens", "Swarm"])
        page.get_by_role("link", name="Read").click()
        expect(page.locator("#backlinks strong")).to_have_text(["Swarm"])
