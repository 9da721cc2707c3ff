"""Every command that writes, with something for it to do in the `World`."""

import json
import shlex
from typing import NamedTuple


class Command(NamedTuple):
    line: str  # {world}, {finding}, {pack}, {proposal} and {change} are filled in
    vault: str = "vault"
    journalled: bool = True  # whether `vk undo` covers all that it writes
    stdin: str = ""

    @property
    def name(self) -> str:
        return " ".join(
            word for word in shlex.split(self.line)[:3] if word.strip("-").replace("-", "").islower()
        )


def _hook(event: str) -> Command:
    """`--background` is the part that a hook hands to another process, and that writes."""
    call = {
        "session_id": "s1",
        "cwd": "{world}",
        "transcript_path": "{world}/home/.claude/projects/p/s1.jsonl",
    }
    return Command(f"hook {event} --agent claude --background", stdin=json.dumps(call))


COMMANDS = [
    Command("move Varroa 'Pests/Varroa mite' --allow '**'"),
    Command("move Seasons Year/Seasons --allow '**'"),
    Command("rename tag health care --allow '**'"),
    Command("rename property queen-mark mark --allow '**'"),
    Command("rename heading Queens#Marking Painting --allow '**'"),
    Command("merge Forage Queens --allow '**'"),
    Command("trash Forage Seasons --allow '**'"),
    Command("edit append Queens 'Blue is next.' --allow '**'"),
    Command("edit prepend Queens#Marking 'Blue is next.' --allow '**'"),
    Command("edit section Queens#Marking 'We no longer mark them.' --allow '**'"),
    Command("edit replace Budget 'the hall' 'the barn' --all --allow '**'"),
    Command("edit set --where path:Hives checked true --allow '**'"),
    Command("edit unset --where path:Guides tags --allow '**'"),
    Command("edit task Budget:27 --allow '**'"),
    Command("edit link --allow '**'"),
    Command("daily 'Fed the nucleus'"),
    Command("lint --fix --allow '**'"),
    Command("lint --dismiss {finding}"),
    Command("lint --report --select links"),
    Command("contradictions Shed --reviewer llm --yes"),
    Command("undo {change}"),
    Command("init --yes", vault="plain"),
    Command("new concept 'Brood pattern'"),
    Command("capture 'Order more frames'"),
    Command("capture --file {world}/sources/Meeting.txt"),
    Command("ask 'How far do drones fly from Lisbon?' --save"),
    Command("wiki ingest {world}/sources/Plover.md"),
    Command("wiki index"),
    Command("wiki sync"),
    Command("wiki supersede 'Heron (summary)' 'Ibis (summary)'"),
    Command("wiki log observation 'Checked the pages'"),
    Command("wiki dream"),
    Command("review apply {pack} --reviewer rules"),
    Command("review apply {proposal} --allow '**'"),
    Command("memory add 'We chose SQLite for the queue because it needs no server'"),
    Command("memory state --decision 'Use the blue paint' --flush"),
    Command("memory recall 'Postgres pgbouncer' --hit"),
    Command("memory learn 'Moved the queue to SQLite.' --next 'Load test'"),
    Command("memory retro"),
    Command("memory sync"),
    Command("memory dream"),
    Command("agents scan claude --all"),
    Command("agents handoff claude 'The parser is done.' --project {world}"),
    Command("agents context"),
    Command("agents profile"),
    Command("agents skills"),
    Command("graph export --format canvas --around Home -o {world}/vault/Machine/Map.canvas"),
    Command("graph export --format graphml -o {world}/sources/graph.graphml", journalled=False),
    Command("setup obsidian"),
    Command("setup agents claude codex --yes", journalled=False),
    Command("setup schedule --scheduler cron --yes", journalled=False),
    Command("git sync --push", journalled=False),
    _hook("stop"),
    _hook("end"),
]
