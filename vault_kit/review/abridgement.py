"""A note that is too long for a pack, cut to the sections that bear most on the task."""

from indexer.language import STOP_WORDS, singular, split_words
from indexer.markdown import parse_note
from vault_kit.review.tokens import cut, estimate

_SHORT = 150  # tokens; so that a bare heading is not worth more than a section


def abridged(path: str, text: str, tokens: int, task: str) -> str:
    """Whole sections, in their order, by how many of the task's words they have. It names those left out."""
    if estimate(text) <= tokens:
        return text
    note, wanted = parse_note(path, text), _words(task)
    lines = note.lines()
    sections = [(s.heading, "\n".join(lines[s.line - 1 : s.end]).strip()) for s in note.sections()]

    def worth(at: int) -> float:
        return len(wanted & _words(sections[at][1])) / (estimate(sections[at][1]) + _SHORT)

    room, kept = tokens * 9 // 10, {}
    filled = [at for at, (heading, body) in enumerate(sections) if len(_words(body)) > len(_words(heading))]
    opening = [at for at in filled[:1] if estimate(sections[at][1]) < room // 5]  # what it is about
    for at in dict.fromkeys([*opening, *sorted(filled, key=worth, reverse=True)]):
        body = sections[at][1]
        if estimate(body) <= room:
            kept[at], room = body, room - estimate(body)
    long = [at for at in range(len(sections)) if at not in kept]
    if room > tokens // 4 and (rest_of := [at for at in long if at in filled]):
        best = max(rest_of, key=worth)
        kept[best] = cut(sections[best][1], room).strip() + " …"
    shown = "\n\n".join(kept[at] for at in sorted(kept))
    headings = cut("; ".join(filter(None, (sections[at][0] for at in long))), tokens // 10)
    rest = estimate(text) - estimate(shown)
    return f"{shown}\n[cut here; {path} has {rest:,} more tokens{headings and ': '}{headings}]"


def _words(text: str) -> set[str]:
    return {singular(word) for word in split_words(text.lower()) if word not in STOP_WORDS}
