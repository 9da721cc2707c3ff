"""Files that tell an agent what the vault knows and how to ask it: one for all, and one for each agent."""

from collections.abc import Collection, Iterable
from typing import Literal, NamedTuple

from indexer.errors import VaultError
from indexer.markdown import split_note
from vault_kit.agents import profile
from vault_kit.agents.agent import Agent
from vault_kit.agents.handoff import Handoff
from vault_kit.agents.known import all_agents
from vault_kit.agents.privacy import portable
from vault_kit.agents.skills.routes import skills_index_path
from vault_kit.changes import Changeset, inline
from vault_kit.devices import SHARED_AGENT, page_path
from vault_kit.memory import Store, brief, follow_new_pages, source_link
from vault_kit.review import cut, estimate
from vault_kit.settings import AgentsSettings
from vault_kit.snapshot import Snapshot, left_out

SHARED_NAME = "agent_brief.md"
_KIND = "agent-context"
_PROPERTY_TOKENS = 15
_PROFILE_SHARE = 0.25
_MIN_STAGE = 2
_HANDOFF_TOKENS = 1500  # of its context, and again of the brief
_ASKING = """## How to query the vault
- `vk memory recall --hit "TOPIC"`: what is remembered, with sources
- `vk search "WORDS"`, then `vk show NOTE`: any note or past conversation
- `vk ask "QUESTION"`: a cited answer
- `vk memory add "FACT"`: keep something"""


class ContextPage(NamedTuple):
    agent: str
    path: str
    text: str
    tokens: int
    state: Literal["current", "stale", "missing"]  # of the file that is in the vault


def context_pages(
    vault: Snapshot, changeset: Changeset, agents: Iterable[Agent] | None, budget: int | None = None
) -> list[ContextPage]:
    """The shared brief first. Each page stands alone, since an agent is given only one.

    Without `agents`, those that are in use get a page.
    """
    budget = budget or vault.config.get(AgentsSettings).context_tokens
    readers, paths = (None, *(_in_use(vault) if agents is None else agents)), vault.config.paths
    targets = [_path(vault, agent) for agent in readers]
    claims = profile.claims(vault, changeset, *targets, min_stage=_MIN_STAGE)
    claims.sort(key=lambda claim: -claim.weight)
    sources = {
        *Store(vault).files,
        *filter(changeset.exists, filter(None, (paths.seed, paths.router, paths.wiki_index))),
    }
    withheld = vault.privacy.withheld(sources, *targets)
    changeset.warnings += [line for line in left_out(withheld) if line not in changeset.warnings]
    found = []
    for agent in readers:
        title = f"Context for {agent.title}" if agent else "Brief for every agent"
        text = _filled(
            vault, f"# {title}\n\n{orientation(vault, changeset, agent)}", claims, budget, withheld
        )
        name, path = agent.name if agent else SHARED_AGENT, _path(vault, agent)
        current = changeset.read(path)
        is_current = current is not None and split_note(current).body.strip() == text.strip()
        state: Literal["current", "stale", "missing"] = "current" if is_current else "stale"
        found.append(
            ContextPage(name, path, text, estimate(text) + _PROPERTY_TOKENS, state if current else "missing")
        )
    return found


def _in_use(vault: Snapshot) -> list[Agent]:
    """The agents that are installed here, or have their file already."""
    return [a for a in all_agents() if a.is_installed() or (vault.root / _path(vault, a)).exists()]


def write_context_pages(vault: Snapshot, changeset: Changeset, found: Iterable[ContextPage]) -> None:
    for page in found:
        changeset.write_generated(page.path, page.text, _KIND)
    follow_new_pages(vault, changeset)


def orientation(vault: Snapshot, changeset: Changeset, agent: Agent | None) -> str:
    """How to query the vault, and where the agent's rules are."""
    config = vault.config
    rules = (
        [f"- This vault: {source_link(config.paths.policy)}"] if changeset.exists(config.paths.policy) else []
    )
    if agent:
        files = [agent.wiring().instructions, *(file for file in agent.rule_files() if file.is_file())]
        named = dict.fromkeys(portable(str(file)).replace("\\", "/") for file in files if file)
        rules.append(f"- Everywhere: {', '.join(f'`{name}`' for name in list(named)[:6])}")
        rules.append(f"- In a project: {', '.join(f'`{name}`' for name in agent.project_rules)}")
    else:
        rules.append(
            f"- Each agent's own: see its file beside this one, and `{config.paths.agent_knowledge}/`"
        )
    if changeset.exists(skills := skills_index_path(vault, agent.name if agent else "")):
        rules.append(f"- Which skill to use: {source_link(skills)}")
    return "\n".join([_ASKING, "", "## Where the rules are", *rules])


def handed_over(vault: Snapshot, left: Handoff, author: Agent, successor: Agent) -> str:
    """What the successor needs in order to go on."""
    summary = inline(left.summary)
    context = cut(left.context.strip().removeprefix(f"{summary}\n\n"), _HANDOFF_TOKENS)
    parts = [
        f"# Handoff from {author.title} to {successor.title}",
        f"{summary} ({source_link(left.path)})",
        "" if context == summary else f"## Original context\n{context}",
        brief(vault, budget=_HANDOFF_TOKENS, project=left.project).text,
        orientation(vault, Changeset(vault.root, ""), successor),
    ]
    return "\n\n".join(filter(None, parts))


def _path(vault: Snapshot, agent: Agent | None) -> str:
    folder = vault.config.require("context")
    if agent is None:
        return page_path(vault.config, f"{folder}/{SHARED_NAME}")
    return page_path(vault.config, f"{folder}/{agent.name}.md", agent.name, f"{agent.name} context.md")


def _filled(
    vault: Snapshot, head: str, claims: list[profile.ProfileClaim], budget: int, withheld: Collection[str]
) -> str:
    room = budget - _PROPERTY_TOKENS - estimate(head) - 2
    if room < 0:
        raise VaultError(
            f"a budget of {budget} tokens is too small for a context file. Give {budget - room} or more."
        )
    about = ["## The user"]
    for claim in claims:
        # The brief lists memories, so only what is written elsewhere is added here.
        line = profile.line(claim, links=1)
        if claim.weight == profile.EXPLICIT and estimate("\n".join([*about, line])) < room * _PROFILE_SHARE:
            about.append(line)
    user = "\n".join(about) if about[1:] else ""
    room -= estimate(user) + 1
    known = (
        brief(vault, budget=room, min_stage=_MIN_STAGE, lasting=True, withheld=withheld).text
        if room > 0
        else ""
    )
    return "\n\n".join(filter(None, (head, user, known))) + "\n"
