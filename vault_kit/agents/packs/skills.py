"""Confirm how a new, changed or weak skill is routed."""

from collections.abc import Collection
from typing import Annotated

from msgspec import Meta

from vault_kit.agents.skills.routes import (
    SkillRoute,
    current_routes,
    routing_ledger,
    skills_index_path,
    write_skills_index,
)
from vault_kit.changes import one_line
from vault_kit.memory import follow_new_pages
from vault_kit.review import Candidate, Decision, Grounding, Kind, Pack, Run, cut

_TOKENS = 500  # of each skill: its description and the start of its instructions


class Routing(Decision, kw_only=True):
    confirm: Annotated[bool, Meta(description="False when the skill is too unclear to route.")]
    category: Annotated[str, Meta(description="One or two words.", max_length=40)] = ""
    use_when: Annotated[str, Meta(description="The situation that calls for it.", max_length=200)] = ""
    triggers: Annotated[list[str], Meta(description="Phrases that a user would say.", max_length=8)] = []  # noqa: RUF012
    quote: Annotated[str, Meta(description="The skill's own words that support use_when.")] = ""


class Skills(Kind[Routing]):
    name = "agents-skills"
    decision = Routing
    instructions = (
        "Each candidate is the start of an agent's skill. Say when an agent should use it, in words that set "
        "it apart from the others, and reuse categories where they fit. `data` holds a guess to improve on."
    )

    def check(self, ground: Grounding, decision: Routing) -> None:
        if decision.confirm:
            for field in ("category", "use_when"):
                if not getattr(decision, field).strip():
                    ground.reject(field, "is needed to confirm a skill")
            ground.quote("quote", decision.quote)
            ground.prose("use_when", decision.use_when)

    def rules(self, run: Run, pack: Pack) -> list[Routing]:
        """A sound skill is taken at its word. A weak one needs its author, or a reviewer who can read."""
        return [
            Routing(
                candidate_id=candidate.id,
                confirm=not candidate.data["problems"],
                quote=candidate.text.partition("\n")[0],
                **{key: candidate.data[key] for key in ("category", "use_when", "triggers")},
            )
            for candidate in pack.candidates
        ]

    def apply(self, run: Run, pack: Pack, judged: list[tuple[Candidate, Routing]]) -> None:
        for candidate, routing in judged:
            run.count("confirmed" if routing.confirm else "not confirmed")
            if routing.confirm:
                record = {
                    "name": candidate.title,
                    "hash": candidate.data["hash"],
                    "category": one_line(routing.category).lower(),
                    "use_when": one_line(routing.use_when),
                    "triggers": [one_line(trigger, 60) for trigger in routing.triggers],
                    "reviewer": run.reviewer.label,
                }
                routing_ledger(run.vault).add(run.changeset, record)
        run.last("index", lambda run: write_skills_index(run.vault, run.changeset))


def candidate_of(route: SkillRoute) -> Candidate:
    skill = route.skill
    guess = {"category": route.category, "use_when": route.use_when, "triggers": route.triggers}
    data = {"hash": skill.hash, "status": route.status, "problems": skill.problems, **guess}
    text = f"{skill.summary}\n\n{cut(skill.text, _TOKENS)}"
    return Candidate(f"{skill.name}@{skill.hash}", skill.name, text, data=data)


KIND = Skills()


def index_skills(run: Run, agents: Collection[str], *, is_reviewed: bool) -> tuple[str, list[SkillRoute]]:
    """Write the index, and give its path and those agents' routes. Unconfirmed ones are reviewed first."""

    def routes() -> list[SkillRoute]:
        found = current_routes(run.vault, run.changeset)
        return [route for route in found if any(name in agents for name in route.skill.agents)]

    if is_reviewed:
        with run.phase("review"):
            run.review(KIND, [candidate_of(route) for route in routes() if route.status != "confirmed"])
    write_skills_index(run.vault, run.changeset)
    follow_new_pages(run.vault, run.changeset)
    return skills_index_path(run.vault), routes()
