"""The profile, the context files and the index of skills."""

import json

import pytest

from indexer.errors import VaultError
from tests.support import json_in_process, snapshot, vk_in_process, write_files
from vault_kit import Vault
from vault_kit.agents import context
from vault_kit.agents.known import all_agents
from vault_kit.agents.packs.skills import KIND, candidate_of
from vault_kit.agents.skills.routes import current_routes, skills_page
from vault_kit.changes.changeset import Changeset
from vault_kit.review.run import Run
from vault_kit.review.tokens import estimate
from vault_kit.settings.device import device_id, save_settings


def memory(summary, stage):
    return f"---\nmemory_type: semantic\nsummary: {summary}\nstage: {stage}\ncreated: 2026-05-02\n---\n"


MEMORIES = {
    "memory/semantic/Tea.md": memory("The user prefers green tea", "S1"),
    "memory/semantic/Tabs.md": memory("The user prefers tabs", "S3"),
}


def test_the_profile_weighs_its_claims_and_links_each(vault, home):
    user = "# About\n- **Name:** Anna\n- **Pronouns:** _(optional)_\n- Prefers short answers\n"
    write_files(home, {".openclaw/workspace/USER.md": user, ".codex/AGENTS.md": "Never push to main.\n"})
    write_files(vault.root, MEMORIES)
    found = json_in_process(vault.root, "agents", "profile", "--today", "2026-05-03")
    assert [(claim["text"], claim["weight"]) for claim in found["claims"]] == [
        ("Name: Anna", 3),
        ("Prefers short answers", 3),
        ("The user prefers tabs", 2),
        ("The user prefers green tea", 1),
        ("Never push to main.", 3),
    ]
    links = Vault(vault.root, today=vault.today).links(found["path"]).outgoing
    assert [link.target for link in links] == [claim["evidence"][0] for claim in found["claims"]]
    (home / ".codex/AGENTS.md").unlink()
    assert len(json_in_process(vault.root, "agents", "profile", "--today", "2026-05-03")["claims"]) == 4


def test_context_leaves_out_s1_and_the_state_and_knows_when_it_is_stale(vault):
    write_files(vault.root, {**MEMORIES, "SESSION-STATE.md": "## Current Task\n- A passing task\n"})

    def states(*options, expect=0):
        found = json_in_process(
            vault.root, "agents", "context", "codex", "--today", "2026-05-03", *options, expect=expect
        )
        return [page["state"] for page in found["context"]]

    before = snapshot(vault.root)
    assert states("--check", expect=1) == ["missing", "missing"] and snapshot(vault.root) == before
    states()
    assert states("--check") == ["current", "current"]
    for name in ("agent_brief", "codex"):
        text = (vault.root / f"Context/{name}.md").read_text(encoding="utf-8")
        assert "prefers tabs" in text and "vk search" in text
        assert "green tea" not in text and "passing task" not in text
    assert "~/.codex/AGENTS.md" in text
    write_files(vault.root, {"memory/semantic/Vim.md": memory("The user prefers Vim", "S4")})
    assert states("--check", expect=1) == ["stale", "stale"]


def test_context_keeps_its_budget_and_a_contributor_its_own_folders(vault):
    write_files(vault.root, {f"memory/semantic/M{n}.md": memory(f"Hive {n} 很重", "S4") for n in range(200)})
    save_settings({"role": "contributor"})
    vault.refresh()
    for budget in (200, 500, 2000):
        changeset = Changeset(vault.root, "")
        context.write_context_pages(
            vault, changeset, context.context_pages(vault, changeset, all_agents(), budget)
        )
        assert len(changeset.changed_paths()) == 8
        for path in changeset.changed_paths():
            assert budget * 0.6 < estimate(changeset.read(path)) <= budget and f"/{device_id()}/" in path
    with pytest.raises(VaultError, match="too small"):
        context.context_pages(vault, changeset, (), 20)


def skill(name, description):
    return f"---\nname: {name}\ndescription: {description}\n---\nDo it well.\n"


PDF = 'Fill in PDF forms. Use when the user says "fill this form" or sends a PDF.'
SKILLS = {
    ".claude/skills/pdf/SKILL.md": skill("pdf", PDF),
    ".agents/skills/pdf/SKILL.md": "\ufeff" + skill("pdf", PDF).replace("\n", "\r\n"),
    ".agents/skills/office/forms/SKILL.md": skill(
        "forms", 'Answer web surveys when asked to "fill this form".'
    ),
    ".agents/skills/colon/SKILL.md": skill("colon", "Deploys: ship the [[site]] | to the production server"),
    ".codex/config.toml": "",
}


def test_confirmed_routing_lasts_while_the_hash_does(vault, home):
    write_files(home, SKILLS)

    def routed(reviewer=None):
        run = Run(vault, "agents skills", reviewer)
        if reviewer:
            waiting = [r for r in current_routes(vault, run.changeset) if r.status != "confirmed"]
            run.review(KIND, [candidate_of(route) for route in waiting])
            run.finish()
        return {route.skill.name: route for route in current_routes(vault, run.changeset)}

    def statuses(reviewer=None):
        return [route.status for route in routed(reviewer).values()]

    found = routed()
    assert found["pdf"].skill.agents == ["claude", "codex"] and found["forms"].category == "office"
    assert not found["colon"].skill.valid and found["colon"].skill.summary.startswith("Deploys: ship")
    assert 'forms, pdf: each is triggered by "fill this form"' in skills_page(list(found.values()), "Skills")
    assert statuses() == ["needs_review", "pending_review", "pending_review"]
    assert statuses("rules") == statuses() == ["needs_review", "confirmed", "confirmed"]
    write_files(
        home,
        {".agents/skills/office/forms/SKILL.md": skill("forms", "Answer web surveys on the user's behalf.")},
    )
    assert statuses() == ["needs_review", "needs_review", "confirmed"]
    assert Vault(vault.root, today=vault.today).links("Dashboard/Agent Skills.md").outgoing == []


def test_an_agent_reviews_skills(vault, home):
    write_files(home, {".claude/skills/pdf/SKILL.md": skill("pdf", PDF)})
    (listed,) = json_in_process(vault.root, "agents", "skills")["skills"]
    assert (listed["level"], listed["valid"], listed["status"]) == ("user", True, "pending_review")
    (pack,) = json_in_process(vault.root, "agents", "skills", "--reviewer", "agent", expect=3)["pending"]
    decision = {"candidate_id": f"pdf@{listed['hash']}", "confirm": True, "category": "paperwork"}
    decision |= {"use_when": "a PDF has fields to fill", "quote": "Fill in PDF forms."}
    vk_in_process(vault.root, "review", "apply", pack["id"], "-", stdin=json.dumps({"decisions": [decision]}))
    page = (vault.root / "Personal/Agent Knowledge/claude/Agent Skills.md").read_text(encoding="utf-8")
    assert "- **pdf**: a PDF has fields to fill." in page and "confirmed by agent" in page


def test_the_memory_directory_follows_each_new_page(vault):
    write_files(vault.root, MEMORIES)
    for command, page in (
        ("context", "agent_brief"),
        ("profile", "User Profile"),
        ("skills", "Agent Skills"),
    ):
        vk_in_process(vault.root, "agents", command)
        assert page in (vault.root / "Dashboard/Memory Directory.md").read_text(encoding="utf-8")
