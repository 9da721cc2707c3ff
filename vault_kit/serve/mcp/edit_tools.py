"""The tools that change notes. A docstring here is what the agent is told of its tool."""

from typing import Annotated, Literal

from pydantic import Field

from indexer.errors import VaultError
from vault_kit.serve.mcp.messages import Name, Note, Words, reply
from vault_kit.serve.mcp.served import Served
from vault_kit.service import ProposalKind, propose

Body = Annotated[str, Field(max_length=200_000)]
Action = Literal["append", "prepend", "section", "replace", "set", "unset", "task"]
# For each action, the arguments that it needs and those that it may have.
_ARGUMENTS: dict[Action, tuple[set[str], set[str]]] = {
    "append": ({"text"}, {"heading"}),
    "prepend": ({"text"}, {"heading"}),
    "section": ({"text"}, {"heading"}),
    "replace": ({"old"}, {"text", "heading"}),
    "set": ({"key"}, {"text"}),
    "unset": ({"key"}, set()),
    "task": ({"line"}, {"text"}),
}


class EditTools:
    def __init__(self, served: Served, agent: str) -> None:
        self._served, self._author = served, agent or "mcp"

    def create(
        self, path: Annotated[Words, Field(description="From the top of the vault.")], text: Body
    ) -> str:
        """Make a new note from Markdown. Outside the machine zone it waits for the person to accept it."""
        return self._request("create", path=path, text=text)

    def edit(
        self,
        note: Note,
        action: Action,
        text: Annotated[
            Body, Field(description="The new text, a property's value, or a task's status.")
        ] = "",
        heading: Annotated[
            str, Field(max_length=1000, description="`Heading`, `Parent#Heading` or `^id`.")
        ] = "",
        old: Annotated[Body, Field(description="For `replace`: exact text that stands once.")] = "",
        key: Annotated[Name, Field(description="For `set` and `unset`: the property.")] = "",
        line: Annotated[int, Field(ge=0, description="For `task`: its line, from `tasks`.")] = 0,
    ) -> str:
        """Change one place in a note, and get the diff. Outside the machine zone it waits for the person.

        `append` and `prepend` add to the note or under `heading`; `section` replaces what is under it.
        `task` ticks a task, with its done date and next recurrence.
        """
        values = {"text": text, "heading": heading, "old": old, "key": key, "line": line}
        given, (needed, optional) = {name for name in values if values[name]}, _ARGUMENTS[action]
        with self._served.vault() as vault:
            if not needed <= given <= needed | optional:
                raise VaultError(
                    f"`{action}` needs {min(needed)}, and takes only: {', '.join(sorted(needed | optional))}."
                )
            path, part = vault.find_part(note)
            day, place = str(vault.today), "#".join(filter(None, [path, heading.lstrip("# ") or part]))
        if action == "task":
            return self._request(action, place=f"{path}:{line}", status=text or "x", day=day)
        if action == "replace":
            return self._request(action, note=place, old=old, new=text)
        if key:
            return self._request(action, note=path, key=key, **({"value": text} if action == "set" else {}))
        return self._request(action, note=place, text=text)

    def move(
        self, old: Note, new: Annotated[Words, Field(description="A path, or a folder ending in /.")]
    ) -> str:
        """Move or rename a file or folder, and mend the links. Outside the machine zone it waits."""
        return self._request("move", old=old, new=new)

    def _request(self, operation: ProposalKind, **arguments: str) -> str:
        with self._served.vault() as vault:
            return reply(propose(vault, operation, arguments, self._author))
