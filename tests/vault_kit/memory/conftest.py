"""A vault with a layout, driven through the same functions as the commands."""

import datetime

import pytest

from tests.support import write_files
from tests.vault_kit.writing import reinforce, writing
from vault_kit import Vault
from vault_kit.memory.captures.capture import capture
from vault_kit.memory.captures.state import WorkState
from vault_kit.memory.intake.lessons import FinishedWork, learn
from vault_kit.memory.intake.retro import retro
from vault_kit.memory.intake.sync import sync_phases
from vault_kit.memory.records import addition
from vault_kit.memory.records.model import NewMemory
from vault_kit.memory.records.store import Store
from vault_kit.memory.retrieval.brief import brief
from vault_kit.memory.retrieval.recall import recall
from vault_kit.memory.upkeep.dream import dream_phases
from vault_kit.memory.wording.evidence import Document, Source
from vault_kit.review.run import Run
from vault_kit.snapshot.snapshot import Snapshot

START = datetime.date(2026, 3, 16)
CHAT = "Sources/codex/conversations/laptop/chat.md"


class Mind:
    def __init__(self, root, layout, settings):
        self.root = write_files(root, {"vault-kit.toml": f'layout = "{layout}"\n{settings}'})
        self.today = START
        self._open = None

    @property
    def api(self):
        return Vault(self.root, today=self.today)

    @property
    def vault(self):
        if self._open is None or self._open.today != self.today:
            self.close()
            self._open = Snapshot(self.root, today=self.today)
        return self._open

    @property
    def fresh(self):
        self.vault.refresh()
        return self.vault

    @property
    def store(self):
        return Store(self.fresh)

    def close(self):
        if self._open:
            self._open.close()

    def wait(self, days):
        self.today += datetime.timedelta(days=days)

    def write(self, files):
        write_files(self.root, files)

    def read(self, path):
        return (self.root / path).read_text(encoding="utf-8")

    def everything(self):
        notes = (path for path in self.root.rglob("*.md") if ".vault-kit" not in path.parts)
        return "\n".join(path.read_text(encoding="utf-8") for path in notes)

    def change(self, function, *arguments, **options):
        with writing(self.vault, "test") as changes:
            return function(self.vault, changes, *arguments, **options)

    def run(self, step, reviewer="rules"):
        run = Run(self.vault, "test", reviewer)
        step(run)
        return run.finish()

    def add(self, text, **choices):
        self.vault.refresh()
        return self.change(addition.add, NewMemory(text, **choices))

    def capture(self, text, **options):
        return self.change(capture, text, **options)

    def in_state(self, method, *arguments, **options):
        with writing(self.vault, "test") as changes:
            return method(WorkState(self.vault, changes), *arguments, **options)

    def state(self, project=None):
        return "\n".join(line.shown for line in WorkState(self.vault).lines(project))

    def note(self, project="", **sections):
        self.in_state(WorkState.update, {key: [text] for key, text in sections.items()}, project)

    def sync(self, *said, reviewer="rules"):
        """`said` is the evidence of one conversation."""
        sources = []
        if said:
            chat = CHAT.replace("Sources", self.vault.config.paths.sources)
            before = self.read(chat) if (self.root / chat).exists() else ""
            self.write({chat: before + "".join(f"{evidence.text}\n\n" for evidence in said)})
            sources = [Source("chats", lambda *_: [Document(chat, str(len(self.read(chat))), lambda: said)])]
        return self.run(lambda run: run.phases(sync_phases(sources)), reviewer)

    def dream(self):
        return self.run(lambda run: run.phases(dream_phases()))

    def learn(self, summary="", reviewer="rules", **work):
        return self.run(lambda run: learn(run, FinishedWork(summary, **work)), reviewer)

    def retro(self, reviewer="rules"):
        return self.run(retro, reviewer)

    def recall(self, query, **options):
        return recall(self.fresh, query, **options)

    def hit(self, query, **options):
        return self.change(reinforce, self.recall(query, **options))

    def brief(self, **options):
        return brief(self.fresh, **options)

    def live(self):
        return sorted(memory.text for memory in self.store.live())

    def memory(self, words):
        (found,) = [memory for memory in self.store.all() if words in memory.text]
        return found

    def faults(self, *rules):
        return [(f.rule, f.path, f.line) for f in self.api.lint(select=rules)]

    @staticmethod
    def counts(outcome):
        return {what: n for phase in outcome.phases for what, n in phase.counts.items()}


@pytest.fixture
def make_mind(tmp_path):
    made = []

    def make(layout="default", settings=""):
        made.append(Mind(tmp_path / f"vault{len(made)}", layout, settings))
        return made[-1]

    yield make
    for mind in made:
        mind.close()


@pytest.fixture
def mind(make_mind):
    return make_mind()
