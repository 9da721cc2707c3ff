"""What the prompt hook adds: the few memories that match the prompt well, or nothing."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from vault_kit.memory.records.model import Memory
from vault_kit.memory.records.projects import Scope
from vault_kit.memory.retrieval.prompt_screen import is_question
from vault_kit.memory.retrieval.recall import Lookup, Recalled, head_of, newest_first, triggers
from vault_kit.memory.wording.keywords import is_generic
from vault_kit.settings import MemorySettings

if TYPE_CHECKING:
    from vault_kit.snapshot import Snapshot

MOST = 3  # memories, before the later ones that dispute them
_GENERIC = 0.5  # the weight of a word such as "test", against one such as "invoice"
_ENOUGH_ALONE = 0.5  # of the prompt, for one word
_ENOUGH_TOGETHER, _ENOUGH_IF_ASKED = 0.4, 0.33  # of the prompt, for several
_ENOUGH_OF_MEMORY = 0.5  # for a prompt that is about much else too
_NEAR_BEST = 0.8


class _Fit:
    """How well a text matches the prompt: the weight of the words that they share, or 0 if too little."""

    def __init__(self, vault: "Snapshot", prompt: str, words: str, scope: Scope) -> None:
        self._analyzer, self._settings = vault.text_index.analyzer, vault.config.get(MemorySettings)
        self._own = set(self._analyzer.terms(" ".join(scope.names)))  # all its memories are about that
        self._prompt = self._weighed(words)
        self._triggers = self._weighed(prompt).keys() - self._prompt.keys()
        self._is_question, self.is_triggered = is_question(prompt), bool(triggers(vault, prompt))

    def __call__(self, text: str, labels: str = "") -> float:
        held = set(self._analyzer.terms(f"{text} {labels}"))
        shared = {term: weight for term, weight in self._prompt.items() if term in held}
        if not (weight := sum(shared.values())):
            return 0
        is_asked, part = self._is_question or self.is_triggered, weight / sum(self._prompt.values())
        if len(shared) == 1:  # a common word will do only as what a question is about: "Which database…?"
            is_subject = self._is_question and next(iter(self._prompt)) in shared
            return weight if is_asked and part >= _ENOUGH_ALONE and (weight == 1 or is_subject) else 0
        is_named = weight >= max(_ENOUGH_OF_MEMORY * sum(self._weighed(text).values()), 2)
        return weight if is_named or part >= (_ENOUGH_IF_ASKED if is_asked else _ENOUGH_TOGETHER) else 0

    def is_echo(self, text: str) -> bool:
        """Whether it only says what the prompt says, as when that was asked before."""
        return self._weighed(text).keys() <= self._prompt.keys() | self._triggers

    def _weighed(self, text: str) -> dict[str, float]:
        words = (word for word in self._analyzer.words(text) if not self._analyzer.is_stop_word(word))
        return {
            term: _GENERIC if is_generic(word.text, self._settings) else 1
            for word in words
            for term in word.sought
            if term not in self._own
        }


def memories_for_prompt(
    vault: "Snapshot", prompt: str, scope: Scope, unindexed: Sequence[str] = ()
) -> list[Recalled]:
    """Newest first. A raw line of a conversation comes only on a trigger word, where no memory matches."""
    lookup = Lookup(vault, prompt, scope, unindexed)
    fit, store = _Fit(vault, prompt, lookup.query.text, scope), lookup.store
    fitting: list[tuple[float, float, Memory]] = []
    for score, memory in lookup.memories():
        is_served = store.is_live(memory) or (fit.is_triggered and memory.status != "superseded")
        if is_served and (weight := fit(memory.text, head_of(memory))):
            fitting.append((weight, score, memory))
    fitting.sort(key=lambda found: found[:2], reverse=True)
    best = [(score, memory) for weight, score, memory in fitting if weight >= _NEAR_BEST * fitting[0][0]]
    if best or not fit.is_triggered:
        # What may have reversed a memory always comes with it. What it may have reversed comes if it fits.
        ids, found = {memory.id for _, _, memory in fitting}, lookup.results(best[:MOST])
        since = min((memory.stated for _, memory in best[:MOST]), default=vault.today)
        return newest_first(r for r in found if r.id in ids or (r.date and r.date >= since))
    said = [line for line in lookup.records() if line.status == "active" and not is_question(line.text)]
    said.sort(key=lambda line: -line.score)
    return newest_first([line for line in said if fit(line.text) > 1 and not fit.is_echo(line.text)][:MOST])
