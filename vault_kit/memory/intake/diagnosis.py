"""`diagnose`: what would happen to a text, and why. The real steps run, and nothing is applied."""

from typing import TYPE_CHECKING, NamedTuple

from vault_kit.changes import Changeset
from vault_kit.memory.intake.admission import as_memory
from vault_kit.memory.intake.filters import Sifted, sift
from vault_kit.memory.intake.rules_reviewer import worth
from vault_kit.memory.intake.rulings import Item, Ruling
from vault_kit.memory.records import addition
from vault_kit.memory.records.model import NewMemory, Outcome
from vault_kit.memory.records.projects import project_named
from vault_kit.memory.records.store import Store
from vault_kit.memory.retrieval.recall import triggers
from vault_kit.memory.wording.evidence import Evidence, Speaker
from vault_kit.memory.wording.keywords import strong_keywords
from vault_kit.memory.wording.reasons import reason_in_words
from vault_kit.memory.wording.routes import Route, scoped

if TYPE_CHECKING:
    from vault_kit.snapshot import Snapshot


class Diagnosis(NamedTuple):
    text: str
    filter: Sifted
    kept: bool  # by a sync with the rules reviewer
    reason: str
    stage: str  # at which a sync would start it; "" for a fact, which has a lifetime instead
    route: Route  # of `add`
    add: Outcome
    strong_keywords: list[str]
    triggers: list[str]
    secrets: int

    def lines(self) -> list[str]:
        sifted, way = self.filter, self.route
        layer = "no layer applies" if sifted.layer == "none" else f"layer '{sifted.layer}'"
        matched = f", on “{sifted.words}”" if sifted.words else ""
        start = f"as a note at {self.stage}" if self.stage else "as a fact"
        sort = f"of the topic {way.topic}" if way.form == "fact" else way.kind or way.type
        unlike = "" if self.add.reason == way.why else f" ({self.add.reason})"
        filtered, judged = reason_in_words(sifted.reason), reason_in_words(self.reason)
        return [
            f"Filter: {'passes' if sifted.passes else 'dropped'} ({layer}: {filtered}{matched})",
            f"Sync, by rules: {f'kept {start}' if self.kept else 'discarded'} ({judged})",
            f"Route: {way.form}, {sort} ({way.why})",
            f"Add: {self.add.action}, {self.add.path}{unlike}",
            f"Strong keywords: {', '.join(self.strong_keywords) or 'none'}",
            f"Trigger words: {', '.join(self.triggers) or 'none'}",
            *([f"Secrets redacted: {self.secrets}"] if self.secrets else []),
        ]


def diagnose(vault: "Snapshot", text: str, *, project: str = "", speaker: Speaker = "") -> Diagnosis:
    changes, project = Changeset(vault.root, "memory diagnose"), project_named(project)
    store = Store.of(vault, changes)
    new = addition.checked(store, NewMemory(text, project=project))
    secrets, evidence = changes.redactions, Evidence(new.text, project=project, speaker=speaker)
    sifted = sift(evidence, store.settings)
    kept, reason = worth(store, evidence, store.current()) if sifted.passes else (False, sifted.reason)
    harvest, destination = as_memory(
        store, Item("", "evidence", "", evidence, {}), Ruling(candidate_id=""), ""
    )
    stage = f"S{harvest.stage}" if kept and destination.form == "note" else ""
    new = scoped(new)
    way, match = addition.plan(store, new)
    outcome = addition.place(store, new, way, match)
    keywords = strong_keywords(new.text, store.settings, project)
    return Diagnosis(
        new.text, sifted, kept, reason, stage, way, outcome, keywords, triggers(vault, text), secrets
    )
