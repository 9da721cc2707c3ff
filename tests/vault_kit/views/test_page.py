"""The graph page, in Chromium, from a file."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support import snapshot, vk_in_process
from vault_kit.snapshot.snapshot import Snapshot
from vault_kit.views.graph_page import graph_page
from vault_kit.views.graph_selection import Selection

MARKUP = '</script><img src=x onerror="document.title=1"> "a" <b> & =c'
NOTES = {
    "Hives/Ann's hive #1.md": "[[Queens]] [[Odd]] #bees",
    "Queens.md": "---\ntype: guide\n---\n[[Café]]",
    "Café.md": "[[Queens]]",
    "Odd.md": f"---\ntitle: {json.dumps(MARKUP)}\n---\n",
}


def show(page, file):
    page.goto(Path(file).as_uri())
    page.wait_for_selector("body[data-ready]", state="attached")


def written(root, folder, **filters):
    with Snapshot(root) as vault:
        (folder / "graph.html").write_bytes(
            graph_page(Selection(**filters).network(vault), root.name).encode()
        )
    return folder / "graph.html"


def click_node(page, name):
    where = "id => { const n = model.nodes.find(n => n.id === id); return view.graph2ScreenCoords(n.x, n.y) }"
    page.mouse.click(**page.evaluate(where, name))


def test_it_works_offline_and_leaves_the_vault_alone(make_vault, page):
    root = make_vault(NOTES, "Ann's Notes & Co")
    before, requests = snapshot(root), []
    page.on("request", lambda request: requests.append(request.url))
    file = Path(vk_in_process(root, "graph", "view").stdout.strip())
    show(page, file)
    assert requests == [file.as_uri()] and snapshot(root) == before
    expect(page.locator("#counts")).to_have_text("4 notes · 4 links")

    click_node(page, "Queens.md")
    expect(page.locator("#card .name")).to_have_text(["Café", "Café", "Ann's hive #1"])
    page.locator("#card").get_by_text("Ann's hive #1").click()
    expect(page.get_by_text("Open in Obsidian")).to_have_attribute(
        "href", "obsidian://open?vault=Ann's%20Notes%20%26%20Co&file=Hives%2FAnn's%20hive%20%231.md"
    )
    page.reload()
    expect(page.locator("#card h2")).to_have_text("Ann's hive #1")


def test_find_zoom_and_colour_by_keyboard(make_vault, tmp_path, page):
    show(page, written(make_vault(NOTES), tmp_path, include=("tags",)))
    page.keyboard.type("/cafe\n")
    expect(page.locator("#card h2")).to_have_text("Café")
    page.keyboard.press("Escape")
    expect(page.locator("#card")).to_be_hidden()
    zoom = page.evaluate("view.zoom()")
    page.keyboard.press("-")
    assert page.evaluate("view.zoom()") < zoom
    page.get_by_role("button", name="Zone").press("Enter")
    expect(page.locator("#legend .name")).to_have_text(["human", "no zone"])
    page.get_by_role("button", name="Type").press("Enter")
    expect(page.locator("#legend .name")).to_have_text(["note", "guide", "tag"])
    radii = page.evaluate("Object.fromEntries(model.nodes.map(n => [n.id, n.radius]))")
    assert radii["Queens.md"] > radii["Café.md"] > radii["Hives/Ann's hive #1.md"]


def test_find_knows_aliases_and_tells_twins_apart(make_vault, tmp_path, page):
    notes = {"2025/Log.md": "---\naliases: [Diary]\n---\n", "2026/Log.md": ""}
    show(page, written(make_vault(notes), tmp_path))
    page.fill("#find", "log")
    expect(page.locator("#found small")).to_have_text(["2025", "2026"])
    page.fill("#find", "diary")
    expect(page.locator("#found small")).to_have_text(["2025"])


def test_titles_stay_text_in_a_page_saved_in_the_vault(make_vault, page):
    root = make_vault(NOTES)
    for _ in range(2):
        vk_in_process(root, "graph", "view", "--output", root / "graph.html")
    show(page, root / "graph.html")
    page.keyboard.type("/script\n")
    expect(page.locator("#card h2")).to_have_text(MARKUP)
    assert page.title() == "vault · graph" and page.locator("img").count() == 0


@pytest.mark.parametrize("size", [0, 1100])
def test_an_empty_and_a_large_graph(make_vault, tmp_path, page, size):
    show(
        page, written(make_vault({f"n{n}.md": f"[[n{n % 5}]] [[n{n // 2}]]" for n in range(size)}), tmp_path)
    )
    expect(page.locator("#counts")).to_contain_text(f"{size:,} notes")
    if size:
        click_node(page, "n700.md")
        expect(page.locator("#card .name")).to_have_text(["n0", "n350"])
