"""`vk agents skills`."""

import click

from indexer.messages import counted
from vault_kit.cli._commands import vk_command
from vault_kit.cli._reviews import finish, reviewer_option
from vault_kit.cli._session import Session


@vk_command(
    "skills", reports=True, writes=True, example="vk agents skills\nvk agents skills --reviewer agent"
)
@click.argument("agent", default="all", metavar="[AGENT|all]")
@reviewer_option
def command(session: Session, agent: str, reviewer: str | None) -> None:
    """List your agents' installed skills, and write an index of which to use when.

    The reviewer decides when to use a skill that is new, changed or thinly described. Without a reviewer,
    that is guessed from the skill's description and marked unconfirmed; `--reviewer rules` accepts the
    guesses.
    """
    from vault_kit.agents import route_conflicts
    from vault_kit.service import update_skills

    run, path, routes, is_reviewed = update_skills(session.snapshot, agent, reviewer)
    skills = [{**route.skill._asdict(), **route._asdict()} for route in routes]
    lines = [
        f"{r.skill.name:<28} {r.skill.level:<9} {r.skill.hash} {'valid' if r.skill.valid else 'INVALID':<7} "
        f"{r.status:<14} {r.skill.summary[:60]}"
        for r in routes
    ]
    if session.format == "markdown":
        from vault_kit.agents import skills_page

        lines = [skills_page(routes, "Agent skills")]
    data = {
        "skills": [{key: value for key, value in s.items() if key not in ("skill", "text")} for s in skills],
        "conflicts": list(route_conflicts(routes)),
        "path": path,
    }
    lines.append(f"{counted(len(routes), 'skill')}; the index is {path}.")
    if not is_reviewed and any(route.status != "confirmed" for route in routes):
        lines.append("Unconfirmed routes are guesses: `--reviewer rules` accepts them, `agent` reviews them.")
    finish(session, run, data=data, lines=lines)
