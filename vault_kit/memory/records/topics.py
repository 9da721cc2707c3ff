"""Writing facts: topic files that stay within their cap, their archives, and proposed rules."""

from collections.abc import Callable, Sequence

from indexer.paths import name_of
from vault_kit.changes import ConflictError, inline, slug
from vault_kit.memory.records import places, router
from vault_kit.memory.records.facts import extent, fact_line, labelled, read_facts, struck_out, without_marks
from vault_kit.memory.records.model import Memory, NewMemory
from vault_kit.memory.records.projects import same_project
from vault_kit.memory.records.store import Store

_PROPOSALS = "# Proposed rules\n\nCopy a rule that you accept into `{}`, then tick it here.\n\n"


def add_fact(store: Store, new: NewMemory, topic: str, lifetime: str) -> Memory:
    path = file_with_room(store, topic)
    line = fact_line(new.text, new.date or store.today, lifetime, _links(new.sources))
    return _append(store, path, labelled(line, _labels(topic, new.project, new.origin, new.rivals)))


def propose_rule(store: Store, new: NewMemory) -> Memory:
    line = fact_line(new.text, new.date or store.today, "", _links(new.sources))
    line = labelled(f"- [ ]{line[1:]}", _labels("", new.project, new.origin, new.rivals))
    header = _PROPOSALS.format(store.config.paths.policy or "AGENTS.md")
    return _append(store, places.proposals(store.config), line, header)


def set_rivals(store: Store, fact: Memory, rivals: Sequence[str]) -> None:
    labels = {"compare": ", ".join(rivals)}
    _edit(store, fact.path, [fact], lambda item: [labelled(item[0], labels), *item[1:]])


def restate(store: Store, fact: Memory, new: NewMemory, *, reword: bool) -> Memory:
    """Renew a fact's date and add the sources. Its earlier wording, if it gets a new one, is archived."""
    text = new.text if reword else fact.text
    day = max(new.date or store.today, fact.updated)
    links = _links([*fact.sources, *new.sources])
    line = fact_line(text, day, fact.lifetime, links[:1] + links[1:][-4:])
    line = labelled(line, _labels(fact.get("topic"), fact.project, fact.origin, fact.rivals))
    line = f"- [ ]{line[1:]}" if fact.lesson else line
    line = f"{line} {fact.get('block')}".rstrip()
    ((before, *_),) = _edit(store, fact.path, [fact], lambda item: [line, *item[1:]])
    if text != fact.text and fact.path in store.private:
        store.changes.append(fact.path, struck_out(before, store.today))
        store.reload(fact.path)
    elif text != fact.text:
        _shelve(store, fact.get("topic"), [struck_out(before, store.today)])
    restated = next(memory for memory in store.files[fact.path] if memory.line == fact.line)
    store.note_fact(restated)
    return restated


def supersede(store: Store, fact: Memory) -> None:
    _edit(store, fact.path, [fact], lambda item: [struck_out(item[0], store.today), *item[1:]])


def archive(store: Store, facts: Sequence[Memory]) -> None:
    for path, leaving in _by_file(facts).items():
        taken = take(store, path, leaving)
        lines = [
            line for first, *rest in taken for line in (f"{first.rstrip()} [archived {store.today}]", *rest)
        ]
        _shelve(store, leaving[0].get("topic"), lines)


def move(store: Store, facts: Sequence[Memory], topic: str = "") -> None:
    """Put facts in a file of their topic, or of `topic`, that has room: not the one that they leave."""
    for path, leaving in _by_file(facts).items():
        for fact, (first, *rest) in zip(leaving, take(store, path, leaving), strict=True):
            target = file_with_room(store, topic or fact.get("topic"), other_than=path)
            store.changes.append(target, "\n".join([without_marks(first), *rest]))
            store.reload(target)


def take(store: Store, path: str, facts: Sequence[Memory]) -> list[list[str]]:
    return _edit(store, path, facts, lambda item: [])


def file_with_room(store: Store, topic: str, other_than: str = "") -> str:
    cap = store.config.caps.topic_facts
    parts = sorted((path for path, name in store.topics.items() if same_project(name, topic)), key=name_of)
    for path in parts:
        is_full = cap and sum(fact.is_current for fact in store.files[path]) >= cap
        if path != other_than and (
            path in store.private or not is_full
        ):  # a second part would not be private
            return path
    name = slug(topic)
    folder = store.config.require("topics")
    # The person, or the wiki, may well have a note that is named after the project.
    taken = not parts and store.vault.catalog.files_named(name)
    path = store.changes.new_path(
        folder, f"{name}-{len(parts) + 1}" if parts else f"{name}-facts" if taken else name
    )
    store.changes.create(path, f"# {inline(topic)}\n\n", {"topic": store.topics[parts[0]] if parts else name})
    store.reload(path)
    router.point_to(store, path)
    return path


def _append(store: Store, path: str, line: str, header: str = "") -> Memory:
    store.changes.append(path, line, header=header)
    store.reload(path)
    fact = store.files[path][-1]
    store.note_fact(fact)
    return fact


def _shelve(store: Store, topic: str, lines: list[str]) -> None:
    name = slug(topic or "general")
    path = f"{store.config.require('archive')}/{name}-archive.md"
    if not store.changes.exists(path):
        store.changes.create(path, f"# {inline(topic or name)}: archived facts\n\n", {"topic": name})
    store.changes.append(path, "\n".join(lines))
    store.reload(path)


def _edit(
    store: Store, path: str, facts: Sequence[Memory], change: Callable[[list[str]], list[str]]
) -> list[list[str]]:
    """Replace each fact's lines, and return them as they were."""
    text = store.changes.read(path) or ""
    lines = text.split("\n")
    found = {(fact.id, fact.line) for fact in read_facts(path, text, "", store.today)}
    if any((fact.id, fact.line) not in found for fact in facts):
        raise ConflictError(path)
    before = {}
    for line in sorted((fact.line for fact in facts), reverse=True):
        span = slice(line - 1, extent(lines, line))
        before[line] = lines[span]
        lines[span] = change(before[line])
    store.changes.rewrite(path, "\n".join(lines))
    store.reload(path)
    return [before[fact.line] for fact in facts]


def _by_file(facts: Sequence[Memory]) -> dict[str, list[Memory]]:
    grouped: dict[str, list[Memory]] = {}
    for fact in facts:
        grouped.setdefault(fact.path, []).append(fact)
    return grouped


def _labels(topic: str, project: str, origin: str, rivals: Sequence[str]) -> dict[str, str]:
    """What a fact's line must say because its file does not."""
    return {
        "project": "" if same_project(topic, project) else project,
        "from": "" if project else origin,
        "compare": ", ".join(rivals),
    }


def _links(sources: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(places.source_link(source) for source in sources if places.is_linkable(source)))
