"""The `rules` reviewer of the intake. It keeps what the person plainly stated, in their words."""

import re
from collections.abc import Sequence

from indexer.language import BASE_FORMS, word_list
from vault_kit.memory.intake import threads
from vault_kit.memory.intake.admission import is_noted
from vault_kit.memory.intake.filters import sift
from vault_kit.memory.intake.rulings import Item, Ruling
from vault_kit.memory.records.model import KINDS, TYPES, Memory, NewMemory
from vault_kit.memory.records.store import Store
from vault_kit.memory.wording import vocabulary as said
from vault_kit.memory.wording.comparison import rivals_of
from vault_kit.memory.wording.evidence import Evidence
from vault_kit.memory.wording.keywords import is_generic, is_specific, words
from vault_kit.memory.wording.routes import GENERAL, has, is_personal, is_rule, route, signal_of

_REASONS = {"failure": "lesson", "recovery": "lesson", "change": "state_change", "": "knowledge"}


def by_rules(store: Store, items: list[Item]) -> list[Ruling]:
    found, known = [], store.current()
    for item in items:
        if item.is_work:
            found.append(_of_work(store, item))
            continue
        keep, reason = (True, "") if item.origin == "memory" else worth(store, item.evidence, known)
        found.append(Ruling(candidate_id=item.id, keep=keep, reason=reason))
        if keep:  # a later statement of the same pack may reverse it
            day, given = item.date or store.today, {"project": item.project}
            known.append(Memory(item.id, "fact", "", 0, "", item.text, "semantic", "active", day, day, given))
    return found


def may_keep(store: Store, evidence: Evidence) -> bool:
    """Whether it is worth keeping, or would be if it reversed something."""
    return has(said.REVISING, evidence.text) or worth(store, evidence, store.current())[0]


def is_idea(text: str) -> bool:
    return (has(said.HEDGE, text) or has(said.IDEA, text)) and not has(said.STANDING, text)


def worth(store: Store, evidence: Evidence, known: Sequence[Memory] = ()) -> tuple[bool, str]:
    """Whether to keep a statement of a sync that has passed the filters, and why."""
    text = evidence.text
    signal = "decision" if is_noted(evidence, "Decision") else signal_of(text)
    if (
        evidence.curated
        or is_noted(evidence, "Decision")
        or sift(evidence, store.settings).reason == "configured"
    ):
        is_kept = True
    elif evidence.speaker == "assistant":
        return False, "not_the_persons_words"
    elif text.rstrip().endswith(("?", "？", ":", "：")) or is_idea(text):
        return False, "no_plain_statement"
    elif is_noted(evidence, "Task", "Done", "Action", "Blocker"):
        is_kept = is_rule(text) and has(said.STANDING, text) and evidence.heading != "Done"
    elif evidence.speaker == "user":
        is_kept = _is_stated(store, evidence, signal, known)
    elif evidence.speaker:  # an agent's own notes
        is_kept = signal in ("decision", "correction", "user_rule", "recovery", "change") or is_personal(text)
    else:
        is_kept = signal != "todo" and (bool(signal) or has(said.LEARNING, text) or not has(said.STORY, text))
    return (True, _REASONS.get(signal, signal)) if is_kept else (False, "no_future_value")


def _is_stated(store: Store, evidence: Evidence, signal: str, known: Sequence[Memory]) -> bool:
    """Whether a sentence of a prompt holds beyond the task in hand."""
    text = re.sub(said.LEAD_IN, "", evidence.text.replace("’", "'"), flags=re.IGNORECASE)
    if all(is_generic(word, store.settings) for word in words(text)):
        return False
    if is_rule(text) and has(said.STANDING, text):
        return True
    if evidence.in_long_turn and not has(r"^(?:i|we|my|our|let's)\b|^我", text):
        return False
    is_technical = has(said.INFRA, text) or not said.TOOLS.isdisjoint(words(text.lower()))
    if has(said.CHATTER, text) and not (is_technical and (signal or has(said.REVISING, text))):
        return False
    # What may reverse a memory is kept however it is worded, or the older would be served alone.
    if (has(said.REVISING, evidence.text) or not is_rule(text)) and rivals_of(text, evidence.project, known):
        return signal not in ("todo", "failure") and not has(said.REQUEST, text)
    if has(said.IN_HAND, text.partition(". ")[0]) or is_rule(text):
        return False
    if (
        signal == "decision"
        or is_personal(text)
        or (has(said.LEARNING, text) and any(map(_is_concrete, text.split(". "))))
    ):
        return True
    if signal in ("todo", "failure") or has(said.REQUEST, text) or has(said.UNDER_WAY, text):
        return False
    if not text.isascii() and (signal or has(said.INFRA, text)):
        return True
    return _is_assertion(text, signal)


def _is_assertion(text: str, signal: str) -> bool:
    """Whether it has a subject and a verb of the present, and says something concrete."""
    first, second, *rest = [*words(text), "", ""]
    if first.isdigit() or re.search("[,:]", "".join(text.split()[:2])):  # "(1) …", "Nice, …", "Step 2: …"
        return False
    verbs = word_list("verbs")
    if first.lower() in verbs and second not in ("is", "are"):  # an order
        return False
    if signal == "change":
        return _is_concrete(text)
    if has(said.STORY, text) or has(r"\b(?:was|were|had)\b|^(?:i|we)'ve\b", text):
        return False
    if has(r"^(?:i(?:'m| am| have) an?(?: \S+)?|\w+ is the(?: \S+){1,3}) \S+$", text):  # who someone is
        return first.lower() != "i" or words(text)[-1] not in said.GENERIC
    stems = (BASE_FORMS.get(word, word.removesuffix("s")) for word in (second, *rest))
    has_verb = not verbs.isdisjoint(stems) or second.endswith("s") or has(r"\b(?:is|are|has|have)\b", text)
    return has_verb and (signal == "correction" or _is_concrete(text))


def _is_concrete(text: str) -> bool:
    """Whether its first sentence names a tool, a person or a place, or gives a value."""
    first, second, *rest = [*words(text.partition(". ")[0]), "", ""]
    is_named = first.lower() in said.TOOLS or any(map(is_specific, (second, *rest)))
    return is_named or any(map(str.isdigit, "".join(rest))) or has(said.INFRA, text)


def _of_work(store: Store, item: Item) -> Ruling:
    """A line of the inbox or of a summary was written on purpose, so it is kept in one form or another."""
    text, stated, is_captured = item.text, item.evidence.type, item.origin == "inbox"
    kept = Ruling(candidate_id=item.id, keep=True)
    sifted = sift(Evidence(text), store.settings)
    is_meant = (stated and sifted.reason == "routine_status") or (
        is_captured and sifted.reason == "no_future_value"
    )
    if item.origin == "dead end":
        kept.dead_end = True
    elif not sifted.passes and not is_meant:
        return Ruling(candidate_id=item.id, keep=False, reason=sifted.reason)
    elif threads.is_task(store, item):
        kept.route = "action"
    elif stated not in (*TYPES, *KINDS) and (stated == "idea" or is_idea(text) or text.endswith(("?", "？"))):
        kept.route = "note" if is_captured and threads.has_place(store.vault, item, False) else None
        kept.tentative = not kept.route
    else:
        way, signal = route(NewMemory(text), store.topics.values()), signal_of(text)
        is_story = way.form == "fact" and has(said.STORY, text) and (way.topic == GENERAL or bool(signal))
        is_event = way.type == "episodic" and not (is_captured and way.lifetime)
        if stated == "episodic" or (not stated and (is_event or (is_story and not is_captured))):
            kept.memory_type, kept.dead_end = "episodic", signal == "failure"
            kept.tentative = kept.dead_end and not stated and not has(said.VALUABLE, text)
        elif (stated or way.type) == "procedural" and has(said.OFTEN, text):
            kept.reuse = "often"
    return kept
