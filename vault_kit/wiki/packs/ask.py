"""The pack that turns passages into an answer, and files it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal

from msgspec import Meta, Struct, field

from indexer.files import digest_of
from indexer.language import split_sentences
from vault_kit.changes import inline, one_line, redact
from vault_kit.review import (
    Candidate,
    Decision,
    Grounding,
    Kind,
    Pack,
    Quotable,
    Run,
    cut,
    estimate,
    unsupported,
)
from vault_kit.wiki.answers import NOT_FOUND, CitedAnswer, answering, citation_of, with_other_sides
from vault_kit.wiki.decisions import Quote, Title, Words
from vault_kit.wiki.retrieval import PassageMatch

if TYPE_CHECKING:
    from vault_kit.snapshot import Snapshot

_PASSAGES = 8
_MOST_POINTS = 12
_PASSAGE_TOKENS = 400

INSTRUCTIONS = """
The candidate's title is a question, and its text holds numbered passages from the vault.
Answer from those passages alone, in a few points that read as one short answer, the direct answer first.
Each point names its passage and quotes the words that show it. Write plain text: citations are added.
Say so if a passage that you use is marked superseded or stale. Where passages are marked disputed,
give each side and pick none.
If the passages do not answer the question, set found to false and give no points.
"""


class Point(Struct, kw_only=True, forbid_unknown_fields=True):
    passage: Annotated[int, Meta(description="The number of the passage that is quoted.")]
    quote: Quote
    text: Annotated[Words, Meta(description="One sentence of the answer.")] = ""


class Answered(Decision, kw_only=True, forbid_unknown_fields=True):
    found: bool
    points: Annotated[list[Point], Meta(max_length=_MOST_POINTS)] = field(default_factory=list)
    title: Annotated[Title, Meta(description="For the page, if it is filed; empty uses the question.")] = ""
    type: Literal["synthesis", "comparison", ""] = ""


class AskKind(Kind[Answered]):
    name = "wiki-ask"
    decision = Answered
    instructions = INSTRUCTIONS
    is_shared = True

    def sources(self, candidate: Candidate) -> list[str]:
        return [passage["path"] for passage in candidate.data["passages"]]

    def check(self, ground: Grounding, decision: Answered) -> None:
        texts = passage_texts(ground.candidate)
        if decision.found != bool(decision.points):
            ground.reject("points", "an answer that is found has points, and one that is not has none")
        ground.prose("title", decision.title)
        for number, point in enumerate(decision.points):
            if not 1 <= point.passage <= len(texts):
                ground.reject(f"points[{number}].passage", f"there is no passage {point.passage}")
            elif point.quote not in Quotable(texts[point.passage - 1]):
                ground.reject(
                    f"points[{number}].quote", f"is not in passage {point.passage}; copy it word for word"
                )
            else:
                about = ground.candidate.data["passages"][point.passage - 1]
                known = Quotable("\n\n".join([texts[point.passage - 1], about["path"], about["heading"]]))
                for what in dict.fromkeys(unsupported(point.text, known)):
                    ground.reject(f"points[{number}].text", f"{what} is not in passage {point.passage}")

    def rules(self, run: Run, pack: Pack) -> list[Answered]:
        decisions = []
        for candidate in pack.candidates:
            passages = zip(candidate.data["passages"], passage_texts(candidate), strict=True)
            points = [
                Point(passage=number, quote=line)
                for number, (about, text) in enumerate(passages, 1)
                for line in _gist(about.get("best", ""))
                if line in Quotable(text)
            ]
            decisions.append(
                Answered(candidate_id=candidate.id, found=bool(points), points=points[:_MOST_POINTS])
            )
        return decisions

    def apply(self, run: Run, pack: Pack, judged: list[tuple[Candidate, Answered]]) -> None:
        from vault_kit.wiki.saved_answers import file_answer

        for candidate, decision in judged:
            file_answer(run, candidate, decision)


KIND = AskKind()


def _gist(quote: str) -> list[str]:
    """The sentences of its first block, or of a few where that only leads up to them.

    Each is a claim of its own, so that one which leaves its source takes no other with it.
    """
    lines = quote.split("\n")
    is_label = len(lines[0]) < 40 and not lines[0].endswith((".", "。"))
    blocks = lines[:4] if is_label or lines[0].endswith(":") else lines[:1]
    return [sentence for block in blocks for sentence in split_sentences(block)]


def shown_to_reviewer(run: Run, matches: list[PassageMatch]) -> list[PassageMatch]:
    best = answering(matches)
    shown = [*best, *(match for match in matches if match not in best)][: max(_PASSAGES, len(best))]
    while (
        len(shown) > 1
        and sum(min(estimate(m.text), _PASSAGE_TOKENS) for m in shown) > run.reviewer.part_tokens
    ):
        shown.pop()
    return shown


def candidate_of(question: str, shown: list[PassageMatch], best: list[PassageMatch]) -> Candidate:
    texts, passages = [], []
    for number, match in enumerate(shown, 1):
        passage = match.passage
        text = cut(match.text, _PASSAGE_TOKENS)
        text = text if match.quote in text else cut(match.quote, _PASSAGE_TOKENS)
        texts.append(f"[{number}] {redact(text)[0].strip()}")
        about = {
            "path": passage.path,
            "heading": passage.heading,
            "zone": passage.zone,
            "marks": [*match.marks, "disputed"] if match.disputes else match.marks,
        }
        passages.append({**about, "best": redact(match.quote)[0][:1000]} if match in best else about)
    id = digest_of(question.casefold().encode())[:8]
    return Candidate(id, question, "\n\n".join(texts), data={"passages": passages})


def passage_texts(candidate: Candidate) -> list[str]:
    """The passages of a candidate, which empty lines separate."""
    return [text.partition("] ")[2] for text in candidate.text.split("\n\n")] if candidate.text else []


def prose_answer(vault: Snapshot, question: str, matches: list[PassageMatch]) -> CitedAnswer | None:
    """The model's answer; None, after a warning, when it gave none that holds."""
    run = Run(vault, "ask", "llm", writes=False)
    if run.reviewer.is_remote:
        if withheld := vault.privacy.withheld(match.passage.path for match in answering(matches)):
            vault.observer.warn(f"{next(iter(withheld))} is private, so {run.reviewer.label} was not asked")
            return None
        matches = [match for match in matches if not vault.privacy.lost(match.passage.path)]
    shown = shown_to_reviewer(run, matches)
    if not shown:
        return None
    decision = run.consult(KIND, candidate_of(question, shown, []))
    return answer_from(run, question, shown, decision) if decision else None


def answer_from(run: Run, question: str, shown: list[PassageMatch], decision: Answered) -> CitedAnswer:
    citations = [citation_of(run.vault, shown[p.passage - 1], one_line(p.quote)) for p in decision.points]
    sentences = (
        f"{inline(p.text or p.quote)} {c.marked_link}"
        for p, c in zip(decision.points, citations, strict=True)
    )
    used = [shown[point.passage - 1] for point in decision.points]
    others = [citation_of(run.vault, side) for side in with_other_sides(used, shown) if side not in used]
    text = " ".join([*sentences, *(f"{inline(side.text)} {side.marked_link}" for side in others)])
    return CitedAnswer(question, decision.found, text or NOT_FOUND, citations + others, run.reviewer.label)
