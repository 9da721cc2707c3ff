import re

import pytest

from tests.support import PAGES, REPOSITORY, SAMPLE, vk_json
from vault_kit.cli._reference import with_reference


def prose(page):
    return re.sub(r"(?ms)^(`{3,}).*?^\1|`[^`\n]*`", "", page.read_text(encoding="utf-8"))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_arrive(page):
    for address in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(page)):
        name, _, anchor = address.partition("#")
        target = page.parent / name if name else page
        assert target.exists() and (not anchor or anchor in anchors(target)), address


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in prose(PAGES[0])] == []


def test_the_command_reference_is_current():
    page = (REPOSITORY / "docs/commands.md").read_text(encoding="utf-8")
    assert page == with_reference(page), "run `make docs`"


def test_the_sample_vault_has_the_faults_that_its_readme_lists():
    assert vk_json(SAMPLE, "lint")["counts"] == {
        "ambiguous-link": 1,
        "broken-heading": 1,
        "broken-link": 2,
        "contradiction": 2,
        "legacy-property": 1,
        "one-way-link": 1,
        "orphan": 1,
    }
