"""`vk review`."""

from collections.abc import Iterator

import click

from vault_kit.cli._commands import CommandGroup, vk_command
from vault_kit.cli._options import encoding_option
from vault_kit.cli._reviews import finish
from vault_kit.cli._session import NO_MATCH, Session

command = CommandGroup(
    __name__, help="Answer what is waiting: material to judge, and edits that agents ask for in your notes."
)


@command.member
@vk_command("list", reports=True, example="vk review list")
def list_waiting(session: Session) -> None:
    """List what is waiting, oldest first: material for a review, and edits that agents ask for."""
    from indexer.messages import abridged, printable
    from vault_kit.changes import inline
    from vault_kit.service import waiting_packs, waiting_proposals

    changes, packs = waiting_proposals(session.snapshot), waiting_packs(session.snapshot, warn=True)

    def lines(bullet: str) -> Iterator[str]:
        for pack in packs:
            size = f"{pack.candidates} to judge, {pack.tokens:,} tokens"
            problem = f" ({inline(pack.problem) if bullet else pack.problem})" if pack.problem else ""
            yield f"{bullet}{pack.id}  {pack.kind}  {size}, since {pack.created[:10]}{problem}"
        if packs or not changes:
            yield f"Next: {packs[0].next_command}" if packs else "No pack is waiting for review."
        for change in changes:
            files = abridged(change.files, 3)
            what = f"{change.operation} by {change.author}, since {change.created[:10]}: {files}"
            yield f"{bullet}{change.id}  {inline(what) if bullet else printable(what)}"
        if changes:
            yield "`vk review apply ID` shows a change's diff and asks; `vk review drop ID` turns it down."

    fields = ("id", "created", "author", "operation", "files", "diff")
    data = {
        "packs": packs,
        "changes": [{name: getattr(change, name) for name in fields} for change in changes],
    }
    session.report(data, lambda: lines(""), lambda: lines("- "))


@command.member
@vk_command("prepare", reports=True, formats=("json",), example="vk review prepare > pack.json")
@click.argument("pack_id", metavar="[ID]", required=False)
def prepare(session: Session, pack_id: str | None) -> None:
    """Print the material for a review (a pack) as JSON: the oldest, unless you name one.

    It holds the texts to judge, related notes, instructions, and the JSON Schema of the answer. Give your
    answer to `vk review apply`.
    """
    from vault_kit.service import prepare_pack
    from vault_kit.system import dumps

    if (pack := prepare_pack(session.snapshot, pack_id)) is None:
        session.note("No pack is waiting for review.")
        session.exit(NO_MATCH)
    # One field to a line: indenting the schema would cost its reader hundreds of tokens.
    fields = (f"{dumps(key)}: {dumps(value)}" for key, value in pack.as_json().items() if key != "rejected")
    session.print("{" + ",\n".join(fields) + "}")
    session.note(f"Next: write the answer to a file, then run: vk review apply {pack.id} FILE")


@command.member
@vk_command(
    "apply",
    reports=True,
    writes=True,
    example="vk review apply ID decisions.json\nvk review apply --reviewer rules",
)
@click.argument("pack_id", metavar="[ID]", required=False)
@click.argument("file", metavar="[FILE]", required=False)
@click.option(
    "--reviewer",
    type=click.Choice(["rules", "llm"]),
    help="Let this reviewer decide instead: the named pack, or all that wait.",
)
@encoding_option
def apply_answer(session: Session, pack_id: str | None, file: str | None, reviewer: str | None) -> None:
    """Apply your answer to a review that is waiting, or accept an edit that an agent asked for.

    For a review, ID names the pack of material that `vk review prepare` printed, and FILE (`-` for stdin)
    holds your decisions as JSON. If the material does not support one of them, nothing is written and the
    pack goes on waiting. Your next FILE then needs only the corrections.

    For an agent's edit, give its ID from `vk review list`. You see the diff before it is made.
    """
    from pathlib import Path

    from vault_kit.service import answer_pack, hand_over_packs, waiting_packs

    vault = session.snapshot
    if pack_id and pack_id.startswith("change-") and not (file or reviewer):
        from vault_kit.service import apply_proposal

        apply_proposal(session.refreshed(), pack_id, lambda changes: session.write(changes, report=True))
        return
    if reviewer and not file:
        run = hand_over_packs(vault, pack_id, reviewer)
    elif pack_id and file and not reviewer:
        decisions = session.text_argument([file]) if file == "-" else Path(file)
        run = answer_pack(vault, pack_id, decisions, encoding=session.encoding, dry_run=session.dry_run)
    else:
        raise click.UsageError("Give a pack's ID and the FILE of decisions, or else --reviewer.")
    others = [pack for pack in waiting_packs(vault) if pack_id and pack.id != pack_id]
    finish(session, run, data={"next": others[0].next_command} if others else {})
    if others:
        session.note(f"{len(others)} more waiting. Next: {others[0].next_command}")


@command.member
@vk_command("drop", reports=True, writes=True, example="vk review drop --all")
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--all", "every", is_flag=True, help="Every change that waits.")
def drop(session: Session, ids: tuple[str, ...], every: bool) -> None:
    """Turn down a change that an agent asked for in your notes."""
    from vault_kit.service import drop_proposals

    if bool(ids) == every:
        raise click.UsageError("Give the ID of a change from `vk review list`, or --all.")
    chosen = drop_proposals(session.snapshot, ids, dry_run=session.dry_run)
    verb = "Would drop" if session.dry_run else "Dropped"
    session.report(
        {"dropped": chosen}, lambda: [f"{verb} {id}." for id in chosen] or ["No change is waiting."]
    )
