"""What `rules` decides about a source: the sentences that stand alone and say the most."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property, partial

from indexer.language import word_pattern
from indexer.markdown import parse_note
from indexer.search import Analyzer
from vault_kit.changes import one_line
from vault_kit.review import Candidate, Quotable, estimate
from vault_kit.wiki.citations import CODE_WITH_MARKUP
from vault_kit.wiki.decisions import Compiled, Patch, PatchClaim, Takeaway
from vault_kit.wiki.evidence import Sentence, is_paged, sentences_of
from vault_kit.wiki.page import KEY_POINTS

_any = partial(word_pattern, beside=__file__)
# These know English. In another language they match nothing, and position and wording decide alone.
_LEANS_BACK = re.compile(
    rf"(?:{_any('leaning_back')}|No(?=,)|(?:\w+,? ){{1,2}}(?:{_any('pointing_back')}))\b"
)
# These lean back only when a sentence comes before them in the paragraph.
_MAY_LEAN_BACK = re.compile(rf"(?:\S+ ){{0,5}}(?:{_any('maybe_leaning_back')})\b|If you want")
_POINTS_AWAY = re.compile(rf"(?i)\b(?:{_any('pointing_away')}|more info\w*)\b")
_INSTRUCTS = re.compile(
    rf"(?i)(?:(?:{_any('instruction_leads')}) [^,]{{3,90}}, )?(?:{_any('instructions')}) "
)
_LINK_ITEM = re.compile(r"\s*[-*+] [*_]*\[")  # an entry in a table of contents
_DEFINES = re.compile(rf"(?:With (?:the )?)?(?:\S+ ){{1,6}}?(?:{_any('defining')})\b")
_MATTERS = re.compile(rf"(?i)\b(?:{_any('mattering')})\b")
_HANDLING = re.compile(rf"(?i)\b(?:{_any('handling')})")
_FIGURE = re.compile(r"\b\d")
_WEIGHTS = {"paragraph": 1.0, "item": 0.8, "aside": 0.85}
_SAME = 0.5  # of their terms, two sentences that share more say one thing


class RankedSource:
    """A source's sentences, scored so that the best can be picked."""

    def __init__(self, title: str, text: str, analyzer: Analyzer, emphasis: str = "") -> None:
        self.title = title
        self.note = parse_note("source.md", f"\n{text}")
        self._is_paged = is_paged(self.note)
        self._analyzer = analyzer
        self._evidence = Quotable(text)
        self._emphasis = self.terms(emphasis)
        self._title_terms = self.terms(title)
        unique: dict[str, Sentence] = {}
        for sentence in sentences_of(self.note):
            if sentence.kind != "code":
                unique.setdefault(sentence.text, sentence)
        self.all = list(unique.values())
        self._terms = {sentence.text: self.terms(sentence.text) for sentence in self.all}

    def terms(self, text: str) -> set[str]:
        words = (word for word in self._analyzer.words(text) if not self._analyzer.is_stop_word(word))
        return {term for word in words for term in ([word.term] if word.term else word.pairs)}

    @cached_property
    def sound(self) -> list[Sentence]:
        """Whole sentences that make sense away from their neighbours."""
        return [sentence for sentence in self.all if _stands_alone(sentence)]

    @cached_property
    def usable(self) -> list[Sentence]:
        """The sound sentences or, in a source of jottings, whatever lines it has.

        A PDF's short lines are no jottings, but the labels of its figures.
        """
        if len(self.sound) >= 3 or self._is_paged:
            return self.sound
        kinds = ("item",) if self.sound else tuple(_WEIGHTS)
        chosen = [s for s in self.all if s in self.sound or (s.kind in kinds and _is_jotting(s))]
        return chosen or [s for s in self.all if s.text and " | " not in s.text][:50]

    @cached_property
    def opening(self) -> Sentence | None:
        """The sentence that best says what the source is about."""
        early = [s for s in self.usable[:3] if not self._is_paged or s.heading == self.note.headings[0].text]
        ranked = sorted(early, key=lambda s: -(defines(s) + bool(self._title_terms & self._terms[s.text])))
        return next(filter(self.is_quotable, ranked), None)

    def score(self, sentence: Sentence) -> float:
        terms = self._terms[sentence.text]
        central = sum(math.log1p(self._spread[term] - 1) for term in terms) / math.sqrt(len(terms) + 6)
        boost = 1 + 0.5 * (sentence.text in self._section_openers) + 0.3 * defines(sentence)
        boost += 0.3 * bool(_MATTERS.search(sentence.text)) + 0.5 * bool(_FIGURE.search(sentence.text))
        boost -= 0.15 * min(sentence.place, 2)
        boost += 3 * len(self._emphasis & terms) / (len(self._emphasis) or 1)
        weight = _WEIGHTS.get(sentence.kind, 0.5) * (0.6 if _HANDLING.search(sentence.text) else 1)
        return (1 + central) * boost * weight

    def best(
        self, among: Iterable[Sentence], most: int, *, unlike: Iterable[Sentence] = ()
    ) -> list[Sentence]:
        """The best of these, from different sections where it can, without repeats, in their own order."""
        scores = {sentence: self.score(sentence) for sentence in among}
        chosen: list[Sentence] = []
        said = [self._terms[sentence.text] for sentence in unlike]
        while scores and len(chosen) < most:
            used = Counter(sentence.heading for sentence in chosen)
            sentence = max(scores, key=lambda s: scores[s] * 0.65 ** used[s.heading])
            del scores[sentence]
            terms = self._terms[sentence.text]
            if all(len(terms & t) <= _SAME * len(terms | t) for t in said) and self.is_quotable(sentence):
                chosen.append(sentence)
                said.append(terms)
        return sorted(chosen, key=lambda sentence: (sentence.line, sentence.place))

    def is_quotable(self, sentence: Sentence) -> bool:
        return len(sentence.text) <= 600 and sentence.text in self._evidence

    @cached_property
    def _spread(self) -> Counter[str]:
        return Counter(term for terms in self._terms.values() for term in terms)

    @cached_property
    def _section_openers(self) -> set[str]:
        return {sentence.text for sentence in {s.heading: s for s in reversed(self.all)}.values()}


def _is_jotting(sentence: Sentence) -> bool:
    text = sentence.text
    is_label = text.isascii() and len(text.split()) < 3 and not _FIGURE.search(text)
    is_signpost = text.endswith(":") or " | " in text or _POINTS_AWAY.search(text)
    return 3 <= estimate(text) <= 120 and not (is_label or is_signpost)


def defines(sentence: Sentence) -> bool:
    return _DEFINES.match(sentence.text) is not None


def _stands_alone(sentence: Sentence) -> bool:
    text = sentence.text
    return (
        sentence.kind in _WEIGHTS
        and 6 <= estimate(text) <= 85
        and text.rstrip('"”’)').endswith((".", "。"))
        and not text[0].islower()
        and text.count("(") == text.count(")")
        and not any(test(text) for test in (_LEANS_BACK.match, _POINTS_AWAY.search, _INSTRUCTS.match))
        and not (sentence.place and _MAY_LEAN_BACK.match(text))
        and not _LINK_ITEM.match(sentence.written)
        and not CODE_WITH_MARKUP.search(sentence.written)
        and not re.search(r"!\[| [.,]|\(\s*\)", text)  # a picture stood there
    )


_TAKEAWAYS = 5
_FROM_A_NOTE = {"project": 7, "high": 3, "map": 0}  # sentences, by its role in a cluster; else one


def extracts_of(candidate: Candidate, analyzer: Analyzer, emphasis: str = "") -> Compiled:
    reading = RankedSource(candidate.title, candidate.text, analyzer, emphasis)
    if "pages" in candidate.data:
        return _for_cluster(candidate, reading)
    described: str = candidate.data.get("description", "")
    opening = None if described else reading.opening
    takeaways = reading.best(reading.usable, _TAKEAWAYS, unlike=[opening] if opening else [])
    return Compiled(
        candidate_id=candidate.id,
        summary=opening.text if opening else described,
        takeaways=[Takeaway(quote=sentence.text) for sentence in takeaways],
    )


def _for_cluster(candidate: Candidate, reading: RankedSource) -> Compiled:
    """A note gives its gist to the page whose title fits it best. A map of content gives the lead."""
    titles: list[str] = candidate.data["pages"]
    words = reading.terms(f"{candidate.title} {candidate.text}")
    named = reading.terms(candidate.title)
    title = max(titles, key=lambda t: 3 * len(reading.terms(t) & named) + len(reading.terms(t) & words))
    role, opening = candidate.data["role"], reading.opening
    unlike = [opening] if opening else []
    most = _FROM_A_NOTE.get(role, 1)
    chosen = reading.best(
        (sentence for sentence in reading.usable if sentence != opening), most, unlike=unlike
    )
    leads = role == "project" or (role == "map" and opening in reading.sound)
    section = KEY_POINTS if role == "project" else one_line(candidate.title, 100).rstrip("…")
    patch = Patch(
        title=title,
        type="project" if role == "project" else "concept",
        summary=opening.text if opening and leads else "",
        supports=True,
        claims=[
            PatchClaim(quote=s.text, section=section)
            for s in ([] if role in ("map", "project") else unlike) + chosen
        ],
    )
    return Compiled(candidate_id=candidate.id, pages=[patch] if patch.claims or patch.summary else [])
