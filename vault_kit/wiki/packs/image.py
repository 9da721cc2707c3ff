"""The pack in which a reviewer says what an image shows. The description is then compiled as its text."""

from dataclasses import replace
from typing import Annotated

from msgspec import Meta

from indexer.files import digest_of, is_image
from indexer.markdown import page_names, split_note
from indexer.messages import counted
from indexer.paths import name_of
from vault_kit.changes import inline
from vault_kit.review import Candidate, Decision, Grounding, Kind, Pack, Run
from vault_kit.wiki.material import Material
from vault_kit.wiki.workspace import Wiki, wiki_of

_HEADING = "## Description"
INSTRUCTIONS = """
Open the image at each candidate's data.image, a path from the vault's folder, and describe it. Copy its text
word for word, give a chart's or a table's figures with their labels, and say what else it shows. Add nothing
that cannot be seen in it. Write plain paragraphs. If you cannot open it, leave `description` empty.
"""


class Described(Decision, kw_only=True, forbid_unknown_fields=True):
    description: Annotated[str, Meta(max_length=20_000)]


class ImageKind(Kind[Described]):
    name = "wiki-image"
    decision = Described
    instructions = INSTRUCTIONS
    is_shared = True

    def sources(self, candidate: Candidate) -> list[str]:
        return [candidate.path, candidate.data["image"]]

    def check(self, ground: Grounding, decision: Described) -> None:
        """Code cannot hold words against a picture, so the note says whose words they are."""

    def rules(self, run: Run, pack: Pack) -> list[Described]:
        return [Described(candidate_id=candidate.id, description="") for candidate in pack.candidates]

    def apply(self, run: Run, pack: Pack, judged: list[tuple[Candidate, Described]]) -> None:
        from vault_kit.wiki.intake import file_hash, ingest  # which asks for these packs

        wiki, described = wiki_of(run), []
        for candidate, decision in judged:
            path = candidate.path
            lines = [inline(line) for line in decision.description.split("\n") if line.strip()]
            if lines and undescribed_image(wiki, path) and (row := wiki.register.get(path)):
                heading = f"\n{_HEADING} by {inline(run.reviewer.label)}"
                run.changeset.append(path, "\n\n".join([heading, *lines]))
                wiki.notice([path])
                wiki.enter(path, replace(row, source=path, hash=file_hash(wiki, path)))
                described.append(Material(candidate.title, run.changeset.read(path) or "", path, row.type))
        run.count("described", len(described))
        ingest(run, described)


def image_of(wiki: Wiki, path: str) -> str:
    """The image that the note at `path` was filed for, if any."""
    names = page_names(split_note(wiki.changeset.read(path) or "").properties.get("original"))
    return next((wiki.resolve(name, path) or "" for name in names if is_image(name)), "")


def undescribed_image(wiki: Wiki, path: str) -> str:
    return "" if f"\n{_HEADING}" in (wiki.changeset.read(path) or "") else image_of(wiki, path)


def request_descriptions(wiki: Wiki, images: dict[str, str]) -> set[str]:
    """Only an agent can open an image. Returns the notes that wait, which are all of them."""
    run = wiki.run
    if images and run.reviewer.name != "agent":
        ways = f"run `vk wiki sync --reviewer agent`, or write one under '{_HEADING}' in its note"
        run.note(f"{counted(len(images), 'image')} filed without a description: {ways}")
    elif images:
        texts = {path: run.changeset.read(path) or "" for path in images}
        titles = {
            path: str(split_note(texts[path]).properties.get("title") or name_of(path)) for path in images
        }
        candidates = [
            Candidate(digest_of(path.encode())[:6], titles[path], texts[path], path, data={"image": image})
            for path, image in images.items()
        ]
        run.review(KIND, candidates)
    return set(images)


KIND = ImageKind()
