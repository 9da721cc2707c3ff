from tests.support import json_in_process, snapshot, vk_in_process

PAGES = {
    "Bees.md": "---\ntype: concept\nsummary: Insects that make [[Honey]] for #fun\n---\n[[Honey]] [[Club]]",
    "Honey.md": "---\ntype: concept\n---\n# Honey\n\nWhat bees store for winter. It is sweet.\n\n[[Bees]]",
    "Club.md": "---\ntype: entity\n---\nWe meet on Mondays at the shed. [[Honey]]",
    "alone.md": "",
}


def entries(path):
    return [line for line in path.read_text(encoding="utf-8").splitlines() if line.startswith(("- ", "## "))]


def test_pages_are_ranked_and_grouped_and_a_second_run_changes_nothing(make_vault):
    root = make_vault(PAGES)
    ranks = json_in_process(root, "graph", "rank")["notes"]
    vk_in_process(root, "wiki", "index")
    listed = entries(root / "index.md")
    assert listed[:2] == ["## Concept", "- [[Honey]] — What bees store for winter. (concept)"]
    assert listed[2].startswith("- [[Bees]] — Insects that make Honey for ")
    assert listed[3:] == [
        "## Entity",
        "- [[Club]] — We meet on Mondays at the shed. (entity)",
        "## Pages",
        "- [[alone]]",
    ]
    before = snapshot(root)
    assert "up to date" in vk_in_process(root, "wiki", "index").stdout
    assert snapshot(root) == before
    assert [n for n in json_in_process(root, "graph", "rank")["notes"] if n["path"] != "index.md"] == ranks
    assert json_in_process(root, "tags")["tags"] == []
    assert [f["path"] for f in json_in_process(root, "lint", "--select", "orphan")["findings"]] == [
        "alone.md"
    ]


def test_the_persons_text_stays_around_the_block(make_vault):
    root = make_vault(PAGES | {"index.md": b"\xef\xbb\xbfMine above\r\n"})
    vk_in_process(root, "wiki", "index")
    (root / "index.md").write_bytes((root / "index.md").read_bytes() + b"Mine below")
    vk_in_process(root, "wiki", "index", "--limit", "1")
    data = (root / "index.md").read_bytes()
    assert data.startswith(b"\xef\xbb\xbfMine above\r\n") and data.endswith(b"\r\nMine below")
    assert data.count(b"- [[") == 1


def test_it_covers_the_wiki_folder_or_the_one_named(make_vault):
    root = make_vault({"wiki/a.md": "", "Other/b.md": "", "c.md": ""})
    before = snapshot(root)
    assert "+- [[a]]" in vk_in_process(root, "wiki", "index", "--dry-run").stdout
    assert snapshot(root) == before
    vk_in_process(root, "wiki", "index")
    vk_in_process(root, "wiki", "index", "--folder", "Other/")
    assert entries(root / "wiki/index.md")[1:] == ["- [[a]]"]
    assert entries(root / "Other/index.md")[1:] == ["- [[b]]"]
    assert "no folder" in vk_in_process(root, "wiki", "index", "--folder", "nope", expect=2).stderr
    assert "outside" in vk_in_process(root, "wiki", "index", "--folder", "..", expect=2).stderr


def indexed(root):
    return entries(root / json_in_process(root, "wiki", "index")["path"])


def test_pages_without_a_type_are_grouped_by_the_first_folder_in_which_they_differ(make_vault):
    files = {"Notes/Bees/Kinds/Queen.md": "", "Notes/Bees/Drone.md": "[[Lime]]", "Notes/Trees/Lime.md": ""}
    root = make_vault(files | {"Notes/Plan.md": "", "Sketch.md": "---\nexcalidraw-plugin: parsed\n---\n"})
    assert [line.partition(" —")[0] for line in indexed(root)] == [
        *("## Trees", "- [[Lime]]", "## Bees", "- [[Drone]]", "- [[Queen]]", "## Notes", "- [[Plan]]")
    ]


def test_in_one_folder_they_are_grouped_by_cluster(make_vault):
    files = {"Hive.md": "", "Queen.md": "[[Hive]]", "Drone.md": "[[Hive]]", "Oak.md": "", "Elm.md": "[[Oak]]"}
    assert [line.partition(" —")[0] for line in indexed(make_vault(files | {"Tax.md": ""}))] == [
        *("## Around Hive", "- [[Hive]]", "- [[Drone]]", "- [[Queen]]"),
        *("## Around Oak", "- [[Oak]]", "- [[Elm]]", "## Other pages", "- [[Tax]]"),
    ]


def test_a_summary_that_says_nothing_is_left_out(make_vault):
    files = {"queen-bee.md": "Queen Bee.", "a.md": "- [ ] Feed them", "b.md": "GitHub: someone"}
    files |= {f"t{n}.md": "Write a description here." for n in range(5)}
    listed = indexed(make_vault(files | {"z.md": "---\ntitle: Zander frames\n---\n"}))
    assert [line for line in listed if "—" in line] == ["- [[z]] — Zander frames"]


def test_a_persons_own_wiki_folder_is_one_folder_among_others(make_vault):
    root = make_vault({"Wiki/a.md": "", "Diary/b.md": ""})
    assert indexed(root) == ["## Wiki", "- [[a]]", "## Diary", "- [[b]]"]
    assert not (root / "Wiki/index.md").exists()
