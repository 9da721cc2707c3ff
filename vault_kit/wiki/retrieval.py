"""The passages that answer a question, and how to tell that none does.

Search always returns something. What sets an answer apart is that one statement is about what the question
names and holds the rest of its rare words, so each passage is measured by its best statement.
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import pairwise, takewhile
from typing import TYPE_CHECKING, NamedTuple

from indexer.markdown import Note
from vault_kit.search import PassageHit, best_mode, judge_for, passages
from vault_kit.wiki.confidence import Mark, marks_of
from vault_kit.wiki.evidence import Sentence, sentences_of
from vault_kit.wiki.facts import as_written, facts_of, joined
from vault_kit.wiki.page import is_superseded, status_of
from vault_kit.wiki.question import Question
from vault_kit.wiki.statements import read_statements

if TYPE_CHECKING:
    from indexer.search import Judge
    from lint.claims import Side
    from vault_kit.snapshot import Snapshot

NEARLY = 0.6  # of the coverage that an answer needs, what a passage needs to be cited beside one
_SEARCHED = 30
_NEARBY = 0.75  # credit for a word that is in the passage but not in the statement on the subject
_ELSEWHERE = 0.5  # the same for one that is only in the note
_OF_A_NAME = 0.45  # of a name's weight, what stands for it, as a surname does
_OFF_SUBJECT = 0.2  # what is left of the coverage of a statement that is about something else
_NO_FIGURE = 0.25  # the same, where a figure is asked for and there is none
_OF_ASKED = 0.8  # of the coverage, what goes by the words beside the names alone
_ABOUT_A_LINK = re.compile(r"[\s>|*_+-]*\[\[")
_GUESS = 0.5  # what is left of the rank of properties that have no word of the question
_TOGETHER = 40  # words
_DISPUTES_FOR = 10  # passages
_WHAT_IS = re.compile(
    r"(?i)(?:(?:what|who)(?: is| are| was|'s)|how (?:does|do)(?=.* work\??$)|explain|tell me about)"
    r" (?:an? |the )?(.+?)(?: work)?[?.]?"
)
_SINKING = {"superseded": 0.5, "stale": 0.75}
_QUOTE_CHARACTERS = 420
_READ_CHARACTERS = 650  # of a passage, for the models
_OF_WORDS = 0.3  # the power to which a passage's rank by words still counts beside their verdict
_LEVELLED = 0.7  # a power that draws ranks together, since several notes may tell a way or a reason
_EACH_WORD = 0.1  # what is gained with each word that a passage shares, since many rarely meet by chance
_USUAL_WORDS, _MANY_WORDS = 2, 6
_AS_FITTING = 0.6  # of the best claim's fit, what the next claim of a page needs to be quoted with it
_OF_INSTRUCTIONS = 0.9  # of the question, what a passage of the rules for agents must cover


class PassageMatch(NamedTuple):
    passage: PassageHit
    coverage: float  # 1 is enough for an answer
    line: int
    quote: str  # plain text
    written: str  # the same, as it stands in the file
    text: str  # the whole passage as plain text
    marks: tuple[Mark, ...]
    rank: float
    in_wiki: bool
    disputes: frozenset[int] = frozenset()  # the sides of one recorded conflict share a number
    sentences: tuple[Sentence, ...] = ()  # the quote with what stands around it


def retrieve(
    vault: Snapshot, question: str, is_outdated: Callable[[str], bool], leave_out: Iterable[str] = ()
) -> list[PassageMatch]:
    """The likeliest passages, best first, whether or not they cover enough.

    `is_outdated` tells whether a text says what a superseded memory said.
    """
    asked = Question(vault, question)
    if not asked.weights:
        return []
    search = partial(passages, vault, mode=best_mode(vault))
    # The question's own wording comes last, so that its score stands for a passage that both find.
    found = [p for wording in reversed(asked.wordings()) for p in search(wording, limit=_SEARCHED)]
    if vault.config.paths.wiki and not all(vault.config.is_wiki_page(p.path) for p in found):
        found += search(asked.text, limit=_SEARCHED // 3, within=vault.config.is_wiki_page)
    if own := asked.notes:
        found += search(asked.text, limit=_SEARCHED // 2, per_note=_SEARCHED // 2, within=own.__contains__)
    found += _defining(vault, question, max((passage.score for passage in found), default=1))
    notes = {note.path: note for note in vault.catalog.notes({passage.path for passage in found})}
    found += list(_property_passages(found, notes))
    unique = {
        (p.path, p.line): p for p in found if p.path not in leave_out and _may_answer(vault, notes[p.path])
    }
    best = max((passage.score for passage in unique.values()), default=0) or 1
    reader = _Reader(vault, asked, is_outdated)
    measured = (reader.measure(notes[passage.path], passage, best) for passage in unique.values())
    matches = sorted(filter(None, measured), key=lambda match: -match.rank)
    if matches and (judge := judge_for(vault, " ".join([question, *(m.quote for m in matches[:3])]))):
        matches = _judged(judge, asked, matches, notes)
    if any(match.coverage >= 1 for match in matches):
        _add_other_sides(vault, matches, notes)
    return [match for match in matches if match.passage.path not in leave_out]


def _property_passages(found: list[PassageHit], notes: dict[str, Note]) -> Iterator[PassageHit]:
    """The properties of each note as a passage of their own, with the score of its best one."""
    for passage in {p.path: p for p in sorted(found, key=lambda p: p.score)}.values():
        note = notes[passage.path]
        if note.properties:
            end = note.body_line - 1
            yield passage._replace(heading="", line=1, end=end, text="\n".join(note.lines()[:end]))


def _judged(
    judge: Judge, question: Question, matches: list[PassageMatch], notes: dict[str, Note]
) -> list[PassageMatch]:
    """The likeliest as the models rank them, each quoted where the answer is; the rest are no answers."""
    from vault_kit.wiki.judgement import SHORTLIST, verdicts

    ordered = sorted(matches, key=lambda match: -match.rank * (0.5 + match.coverage))
    shortlist, judged = ordered[:SHORTLIST], []
    for match, (strength, at) in zip(shortlist, verdicts(judge, question, shortlist), strict=True):
        rank = strength * match.rank**_OF_WORDS * math.prod(_SINKING[mark] for mark in match.marks)
        if at is not None and ((answer := match.sentences[at]).is_claim or answer.text not in match.quote):
            quoted = [answer, *takewhile(lambda s: not s.is_claim, match.sentences[at + 1 :])]
            while quoted[1:] and len(joined(quoted)) > _QUOTE_CHARACTERS:
                quoted.pop()
            written = as_written(notes[match.passage.path], quoted)
            match = match._replace(line=answer.line, quote=joined(quoted), written=written)
        judged.append(
            match._replace(coverage=strength, rank=rank if question.wants_phrase else rank**_LEVELLED)
        )
    rest = [match._replace(coverage=0, rank=0) for match in ordered[SHORTLIST:]]
    return sorted(judged, key=lambda match: -match.rank) + rest


def _add_other_sides(vault: Snapshot, matches: list[PassageMatch], notes: dict[str, Note]) -> None:
    """Number the likeliest matches that are a side of a recorded conflict, and add its other sides."""
    from vault_kit.wiki.conflicts import conflict_callouts, recorded_conflicts, repeats

    likeliest = [at for at, match in enumerate(matches) if match.coverage >= NEARLY][:_DISPUTES_FOR]
    recorded = list(recorded_conflicts(vault, {matches[at].passage.path for at in likeliest}))
    numbers: dict[tuple[Side, ...], int] = {}
    for at in likeliest:
        match, note = matches[at], notes[matches[at].passage.path]
        # A page's claim is disputed if the quote that it rests on is.
        quotes = (s.quoted for s in read_statements(note.text) if s.words and s.words in match.quote)
        said = "\n".join([match.quote, match.written, *quotes])
        own = [sides for sides in recorded if len(sides) > 1 and any(repeats(said, side) for side in sides)]
        own += [(callout,) for callout in conflict_callouts(note, match.line)]
        for sides in own:
            if sides not in numbers:
                numbers[sides] = len(numbers)
                matches.extend(m for side in sides for m in _side_match(vault, side, numbers[sides]))
        matches[at] = match._replace(disputes=frozenset(numbers[sides] for sides in own))


def _side_match(vault: Snapshot, side: Side, dispute: int) -> Iterator[PassageMatch]:
    """One side of a conflict as a match. Its coverage is 0, so it is cited only beside another side."""
    path, line, quote = side.path, side.line, side.quote
    if note := vault.catalog.note(path):
        heading = next((s.heading for s in note.sections() if s.line <= line <= s.end), "")
        passage = PassageHit(path, note.title, heading, line, line, quote, 0, vault.config.zone(path))
        written = (
            quote if quote in note.text else "\n".join(note.lines()[line - 1 : line + quote.count("\n")])
        )
        marks, in_wiki = marks_of(vault, path, note.properties), vault.config.is_wiki_page(path)
        yield PassageMatch(passage, 0, line, quote, written, quote, marks, 0, in_wiki, frozenset([dispute]))


def _defining(vault: Snapshot, question: str, best_score: float) -> Iterator[PassageHit]:
    """ "What is X?" is answered by the opening of the note called X, however often others repeat the name."""
    subject = _WHAT_IS.fullmatch(question)
    for note in vault.catalog.notes(vault.catalog.named(subject[1])[:3] if subject else ()):
        prose = (s for s in sentences_of(note) if s.kind == "paragraph" and s.text.endswith((".", "。")))
        opening = next(prose, None)
        if opening and not vault.is_hidden(note.path):
            zone, line = vault.config.zone(note.path), opening.line
            score = best_score * (1 if zone == "evidence" else 2)
            yield PassageHit(note.path, note.title, "", line, line, opening.written, score, zone)


def _may_answer(vault: Snapshot, note: Note) -> bool:
    """Listings repeat what pages say, and the log and a gap's stub repeat the very question."""
    is_gap = "question" in note.properties and status_of(note.properties) == "stub"
    is_listing = vault.conventions.is_listing(note.path)
    return not (is_gap or is_listing or vault.conventions.is_template(note.path))


class _Reader:
    """Measures passages against one question."""

    def __init__(self, vault: Snapshot, question: Question, is_outdated: Callable[[str], bool]) -> None:
        self._vault, self._question, self._is_outdated = vault, question, is_outdated
        self._terms, self._share = question.terms, question.share
        self._enough = _enough_for(vault.text_index.passages.searcher.num_docs)
        self._in_notes: dict[str, set[str]] = {}
        # They are in every vault, and speak in passing of reading, keeping, sources and much else.
        paths = vault.config.paths
        self._instructions = {paths.policy, paths.wiki_schema, paths.system_prompt, *paths.pointers}

    def measure(self, note: Note, passage: PassageHit, best_score: float) -> PassageMatch | None:
        sentences = self._current(note, facts_of(note, passage.line, passage.end))
        if not sentences:
            return None
        trail = next((s.trail for s in note.sections() if s.line <= passage.line <= s.end), ())
        around = self._terms(" ".join([note.title, *note.aliases, *trail, passage.heading]))
        text = joined(sentences)
        is_properties = passage.line < note.body_line
        near = around | self._terms(text if is_properties else f"{passage.text} {text}")
        # A person's properties of the question's subject may answer it without any of its other words.
        is_guess = is_properties and near == around
        if is_guess and not (note.path in self._question.notes and passage.zone == "human"):
            return None
        if note.path in self._instructions and self._share(near) < _OF_INSTRUCTIONS:
            return None
        if note.path not in self._in_notes:
            self._in_notes[note.path] = self._terms(f"{note.path} {note.text}")
        in_note = near if is_properties else self._in_notes[note.path]
        credit = dict.fromkeys(in_note, _ELSEWHERE) | dict.fromkeys(near, _NEARBY)
        held = [self._held_together(sentence, around) for sentence in sentences]
        covered = [self._coverage(credit, sentences, held, at, around, near) for at in range(len(sentences))]
        coverage = max(covered)
        if len(near) == 1 < len(self._question.weights) and not around:  # one word in passing is chance
            coverage = min(coverage, self._share(near) ** 2)
        shared = min(len(near & self._question.telling), _MANY_WORDS)
        coverage *= 1 + _EACH_WORD * (shared - _USUAL_WORDS)
        marks = marks_of(self._vault, note.path, note.properties)
        whole = self._share(near) + _ELSEWHERE * self._share(in_note - near)
        rank = (0.5 + whole) * passage.score / best_score * (_GUESS if is_guess else 1)
        for mark in marks:
            rank *= _SINKING[mark]
        quoted = self._best_stretch(sentences, held, covered, around)
        if is_guess:
            quoted = list(_around(sentences, sentences[:1]))
        return PassageMatch(
            passage=passage,
            coverage=coverage / self._enough,
            line=quoted[0].line,
            quote=joined(quoted),
            written=as_written(note, quoted),
            text=text,
            sentences=_around(sentences, quoted),
            marks=marks,
            rank=rank,
            in_wiki=self._vault.config.is_wiki_page(note.path),
        )

    def _held_together(self, sentence: Sentence, around: set[str]) -> set[str]:
        """Of a sentence that runs on, as a list of names does, only what its best stretch has."""
        words = sentence.text.split()
        starts = range(0, max(len(words) - _TOGETHER // 2, 1), _TOGETHER // 2)
        stretches = (self._terms(" ".join(words[at : at + _TOGETHER])) for at in starts)
        return max(stretches, key=lambda terms: self._share(terms | around))

    def _coverage(
        self,
        credit: dict[str, float],
        sentences: list[Sentence],
        held: list[set[str]],
        at: int,
        around: set[str],
        near: set[str],
    ) -> float:
        """How much of the question one sentence covers, read with its headings and what leads up to it."""
        question, sentence = self._question, sentences[at]
        own = held[at].union(*(held[before] for before in _leading(sentences, at)))
        about = own if _is_aside(sentence) else own | around
        credit = credit | dict.fromkeys(own | around if question.subject else near, 1.0)

        def share(terms: set[str]) -> float:
            return sum(question.weights[term] * credit.get(term, 0) for term in terms) / question.weight(
                terms
            )

        coverage = share(set(question.weights))
        if question.subject and question.asked:  # a rare name must not make up for all that is asked of it
            coverage = min(coverage, (1 - _OF_ASKED) * coverage + _OF_ASKED * share(question.asked))
        for name in question.names.values():
            versions = {term for term in name if term[0].isdigit()}
            if not versions <= about or question.weight(name & about) < _OF_A_NAME * question.weight(name):
                is_beside = name != question.subject or any(
                    n <= around for n in question.names.values() if n != name
                )
                is_known = is_beside and name <= credit.keys() and not versions
                coverage *= 1 if is_known else _OFF_SUBJECT
        following = " ".join(s.text for s in sentences[at : at + 2] if not _is_aside(s) or s is sentence)
        return coverage * (_NO_FIGURE if question.lacks_figure(following) else 1)

    def _current(self, note: Note, sentences: list[Sentence]) -> list[Sentence]:
        """Without what a superseded memory said. The person's own notes are quoted as they are."""
        config = self._vault.config
        if not config.paths.memory or config.zone(note.path) == "human":
            return sentences
        if "memory_type" in note.properties:
            is_gone = is_superseded(note.properties)
            sentences = [s for s in sentences if not (is_gone or s.heading == "History")]
        gone = {n for n, s in enumerate(sentences) if self._is_outdated(s.text)}
        for n, pair in enumerate(pairwise(sentences)):  # a memory may be two sentences
            if not gone & {n, n + 1} and self._is_outdated(f"{pair[0].text} {pair[1].text}"):
                gone |= {n, n + 1}
        return [s for n, s in enumerate(sentences) if n not in gone]

    def _best_stretch(
        self, sentences: list[Sentence], held: list[set[str]], covered: list[float], around: set[str]
    ) -> list[Sentence]:
        """The sentence that fits best, with what follows it while there is room."""
        fits = []
        for sentence, terms, coverage in zip(sentences, held, covered, strict=True):
            # A property that repeats the note's name, as its cover's does, says nothing by that.
            is_property = sentence.is_claim and sentence.kind == "row"
            fit = self._share(terms - around) + (0 if is_property else 0.4) * self._share(terms & around)
            fits.append((fit + 0.01) * coverage * (0.8 if sentence.kind == "code" else 1))
        start = fits.index(max(fits))
        end = start + 1
        while end < len(sentences) and len(joined(sentences[start : end + 1])) <= _QUOTE_CHARACTERS:
            if sentences[end].is_claim and fits[end] < _AS_FITTING * fits[start]:
                break
            end += 1
        while (
            start and sentences[start].place and len(joined(sentences[start - 1 : end])) <= _QUOTE_CHARACTERS
        ):
            start -= 1
        return sentences[start:end]


def _around(sentences: list[Sentence], quoted: list[Sentence]) -> tuple[Sentence, ...]:
    """The quoted sentences, and as many on both sides as a model has time to read."""
    start = sentences.index(quoted[0])
    end, room = start + len(quoted), _READ_CHARACTERS - len(joined(quoted))
    for _ in sentences:
        if start and len(sentences[start - 1].text) <= room:
            start -= 1
            room -= len(sentences[start].text)
        if end < len(sentences) and len(sentences[end].text) <= room:
            room -= len(sentences[end].text)
            end += 1
    return tuple(sentences[start:end])


def _leading(sentences: list[Sentence], at: int) -> Iterator[int]:
    """The sentences that one is read with: the one before it in its block, and what introduces its list."""
    start = at - sentences[at].place
    if sentences[at].place and at:
        yield from (at - 1, max(start, 0))
    if sentences[at].kind != "paragraph" and not sentences[at].is_claim:
        depth = _depth(sentences[at])
        for before in range(start - 1, -1, -1):
            if sentences[before].kind == "paragraph" or _depth(sentences[before]) < depth:
                yield before
                return


def _is_aside(sentence: Sentence) -> bool:
    """An entry that opens with a link is about what it links to, whichever note it is in."""
    return sentence.kind in ("item", "row") and bool(_ABOUT_A_LINK.match(sentence.written))


def _depth(sentence: Sentence) -> int:
    return len(sentence.written) - len(sentence.written.lstrip())


def _enough_for(passages: int) -> float:
    """The share of a question that an answer must cover.

    A small vault lacks many ordinary words, while in a large one any few words meet somewhere by chance.
    """
    return min(max(0.1 + 0.14 * math.log10(passages + 1), 0.4), 0.75)
