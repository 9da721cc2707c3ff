"""A vault with a wiki, and short ways to work it."""

from indexer.markdown.properties import split_note
from tests.support import snapshot, write_files
from vault_kit import Vault
from vault_kit.review import agent_reviewer, pending
from vault_kit.review.run import Run
from vault_kit.snapshot.snapshot import Snapshot
from vault_kit.wiki.dream import dream_phases
from vault_kit.wiki.intake import ingest
from vault_kit.wiki.loader import load_sources
from vault_kit.wiki.sync import sync_phases

TODAY = "2026-05-01"
HERON = """# Heron

Heron is a small database for sensor readings. It was written for one apiary.

## Storage

Heron keeps every reading for 30 days by default. Older readings are folded into hourly averages.
A full year of averages fits in 40 MB of disk. Writes are batched once a minute to spare the card.

## Network

Heron listens on port 5432. Clients must present a certificate before they can write.
The gateway is the only client that writes readings. Backups are copied to the shed every night.
"""
FIELD_REPORT = """# Notes from the north field

We moved three colonies to the north field in April. The wind there loosens the hive straps.
Heron survived two power cuts without losing a reading. The solar panel needs cleaning each month.
"""


class Bench:
    def __init__(self, folder, settings='layout = "default"\n'):
        self.root = write_files(folder / "vault", {"vault-kit.toml": settings})
        self.outside = write_files(folder / "outside", {})
        self.today = TODAY

    @property
    def api(self):
        return Vault(self.root, today=self.today)

    @property
    def vault(self):
        return Snapshot(self.root, today=self.today)

    def write(self, files):
        write_files(self.root, files)

    def read(self, path):
        return (self.root / path).read_text(encoding="utf-8")

    def edit(self, path, old, new):
        assert old in self.read(path)
        self.write({path: self.read(path).replace(old, new)})

    def properties(self, path):
        return split_note(self.read(path)).properties

    def files(self):
        return snapshot(self.root)

    def source(self, name, content):
        return str(write_files(self.outside, {name: content}) / name)

    def ingest(self, *sources, reviewer="rules", **options):
        run = Run(self.vault, "wiki ingest", reviewer)
        materials = [
            material for source in sources for material in load_sources(run.vault, source, trusted=True)
        ]
        self.results = ingest(run, materials, **options)
        return run.finish()

    def judged(self, source, *pages, recompile=False, **decision):
        """Ingest as the agent, with one decision."""
        self.ingest(source, reviewer="agent", recompile=recompile)
        return self.answer(pages=list(pages), **decision)

    def pack(self):
        return agent_reviewer.prepare(self.vault)

    def answer(self, **decision):
        pack = self.pack()
        decisions = [{"candidate_id": candidate.id, **decision} for candidate in pack.candidates]
        return agent_reviewer.answer(self.vault, pack.id, {"decisions": decisions}).finish()

    def waiting(self):
        return pending.waiting(self.root)

    def sync(self, reviewer="rules", **options):
        return self._run("wiki sync", reviewer, sync_phases(**options))

    def dream(self, reviewer="rules"):
        return self._run("wiki dream", reviewer, dream_phases())

    def findings(self, *select):
        """What lint finds, but for mere remarks."""
        return [(f.rule, f.path) for f in self.api.lint(select=select) if f.severity != "info"]

    def _run(self, command, reviewer, phases):
        run = Run(self.vault, command, reviewer)
        run.phases(phases)
        return run.finish()


def patch(*quotes, title="Heron", supports=True, **more):
    claims = [quote if isinstance(quote, dict) else {"quote": quote} for quote in quotes]
    return {"title": title, "supports": supports, "claims": claims, **more}


def notes_of(outcome):
    return "\n".join(note for phase in outcome.phases for note in phase.notes)
