"""A sentence's clauses, each with its subject and verb. Word lists and position decide."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import takewhile

from lint.claims import lexicon
from lint.claims.grammar.tokens import Token, word_token

_BREAKS = lexicon.JOINERS | {",", ";", ":", "or", *lexicon.DASHES}
_FRESH_STARTS = (";", "but", "because")  # a hedge does not reach past these
_BEFORE_NOUNS = lexicon.DETERMINERS | lexicon.PREPOSITIONS | {"'s", "no"}
_ADVERBS = lexicon.FILLERS | lexicon.FORMERLY | {"not", "never"}
_BEFORE_ADVERBS = lexicon.AUXILIARIES | {"not"}
_SUBORDINATORS = ("before", "after", "until", "as", "once")
_TO = word_token("to")


@dataclass
class ParsedClause:
    subject: list[Token]
    verb: list[Token]  # auxiliaries, negations and adverbs, then the main verb if there is one
    rest: list[Token]
    front: list[Token] = field(default_factory=list)  # "On Android, …", and asides
    is_listed: bool = False  # its object is one of several
    is_conditional: bool = False  # it holds only "while" something else does
    is_field: bool = False  # the subject is a key, and the rest its value

    @property
    def tokens(self) -> list[Token]:
        return [*self.front, *self.subject, *self.verb, *self.rest]

    @property
    def main_verb(self) -> Token | None:
        return self.verb[-1] if self.verb and self.verb[-1].kind == "word" else None

    def has(self, words: frozenset[str] | set[str]) -> bool:
        """Whether one of these auxiliaries stands before the verb."""
        return any(token.lower in words for token in self.verb)


def clauses_of(tokens: list[Token]) -> list[ParsedClause]:
    """The clauses that are asserted: not those in or after a condition, a doubt or a report."""
    tokens, asides = _without_asides(_with_ranges(tokens))
    found: list[ParsedClause] = []
    waiting: list[list[Token]] = []  # pieces before the first verb
    before: list[Token] = []
    for joiner, piece in _pieces(tokens):
        verb = find_verb(piece, has_subject=bool(waiting or found))
        if joiner == "while" and found:
            found[-1].is_conditional = True
        if verb is not None:
            found.append(_finite(piece, verb, joiner, before, waiting, found))
            found[-1].is_conditional = joiner == "while"
            found[-1:-1] = _in_passing(waiting, found[-1])
            waiting = []
        elif found and joiner not in (";", ":"):
            found += _continuation(piece, joiner, found[-1])
        elif waiting and joiner in ("and", "or") and not any(token.value for token in piece):
            waiting[-1] += piece
        else:
            waiting.append(piece)
        before = piece
    if waiting and (waiting[0][0].lower in lexicon.PREPOSITIONS or is_hedged(tokens)):
        waiting = []  # what is left of a sentence that was not understood
    names = [token for piece in waiting[:1] for token in piece if token.kind == "name"][:1]
    found += [ParsedClause(names if number else [], [], piece) for number, piece in enumerate(waiting)]
    return found + [clause for anchor, aside in asides for clause in _aside(anchor, aside, found)]


def field_clauses(key: list[Token], value: list[Token]) -> list[ParsedClause]:
    """`key: value` as "key is value"."""
    key = [token for token in key if token.kind != "mark"]
    value, asides = _without_asides(_with_ranges(value))
    pieces = list(_pieces(value))
    if not pieces or is_hedged(key):
        return []
    found = [ParsedClause(key, [], pieces[0][1], is_field=True)]
    for joiner, piece in pieces[1:]:
        more = _continuation(piece, joiner, found[0])
        found += [clause for clause in more if any(token.value for token in clause.rest)]
        found[0].is_listed |= not any(token.value for token in pieces[0][1]) and piece[0].is_content
    for anchor, aside in asides:
        _aside(anchor, aside, found)
    return found


def is_hedged(tokens: list[Token]) -> bool:
    return any(token.word.among(lexicon.HEDGES) and token.text not in ("asking", "let") for token in tokens)


def find_verb(piece: list[Token], *, has_subject: bool = False) -> int | None:
    """Where the verb starts: at an auxiliary, else at the likeliest word."""
    best: tuple[int, int] | None = None
    for index, token in enumerate(piece):
        if token.lower in lexicon.AUXILIARIES and not (
            index and piece[index - 1].lower in ("a", "the", "to")
        ):
            return best[1] if best and best[0] >= 4 else index
        opens_clause = token.lower in lexicon.PRONOUNS and index and piece[index - 1].lower in _SUBORDINATORS
        if best and (token.lower == "that" or opens_clause):
            break
        if token.kind == "word":
            rank = _verb_rank(piece, index, has_subject)
            if rank > (best[0] if best else 0):
                best = (rank, index)
    return best[1] if best else None


def _verb_rank(piece: list[Token], index: int, has_subject: bool) -> int:
    word = piece[index].word
    before = next((t for t in reversed(piece[:index]) if t.lower not in lexicon.FILLERS), None)
    after = piece[index + 1] if index + 1 < len(piece) else None
    if before and before.target and after and word.ending != "ing" and word.is_verb:
        return 0 if after.lower in lexicon.AUXILIARIES else 3  # a link ends its noun phrase
    if not index and not word.ending and after and after.target:
        return 1  # a command
    follows_numbered_name = index > 1 and piece[index - 2].kind == "name" and piece[index - 1].value
    if follows_numbered_name and word.is_verb and word.ending == "s" and after:
        return 3  # "Stoat 2.0 requires …"
    return _rank_by_neighbours(piece[index], before, after, has_subject)


def _rank_by_neighbours(token: Token, before: Token | None, after: Token | None, has_subject: bool) -> int:
    word = token.word
    if word.ending == "ing" or (
        before and (before.lower in _BEFORE_NOUNS or (before.value and before.value.kind == "amount"))
    ):
        return 0
    if after and (after.lower in lexicon.AUXILIARIES or after.lower == "of"):
        return 2 if word.among(frozenset({"consist", "die"})) else 0
    if before and before.lower in lexicon.PRONOUNS:
        return 4
    if not word.is_verb:
        takes_object = after is not None and (
            after.kind != "word" or (before is not None and before.kind == "name")
        )
        is_inflected = word.ending == "past" or (
            word.ending == "s" and takes_object and (not word.is_common or bool(after and after.value))
        )
        return int(is_inflected and (before is not None or has_subject or word.ending == "past"))
    if word.ending or (token.lower == "cost" and after and after.value):
        return 3 if before or has_subject else 2
    if before is None:
        return 2 if after and after.kind != "word" else 1  # a command
    return (
        3 if before.word.ending == "s" and after and after.kind != "word" else int(before.word.ending == "s")
    )


def _with_ranges(tokens: list[Token]) -> list[Token]:
    """Reads "9:00–17:00" as "from 9:00 to 17:00"."""
    found: list[Token] = []
    for index, token in enumerate(tokens):
        is_between = 0 < index < len(tokens) - 1 and tokens[index - 1].value and tokens[index + 1].value
        if is_between and token.lower in ("→", "->"):
            found.pop()
        else:
            found.append(_TO if is_between and token.lower in lexicon.DASHES else token)
    return found


def _without_asides(tokens: list[Token]) -> tuple[list[Token], list[tuple[list[Token], list[Token]]]]:
    """The tokens outside brackets, and each bracket's tokens with those before it."""
    outside: list[Token] = []
    asides: list[tuple[list[Token], list[Token]]] = []
    depth = 0
    for token in tokens:
        if token.lower == "(" and (depth := depth + 1) == 1:
            asides.append((outside[-4:], []))
        elif token.lower == ")":
            if depth == 1 and outside and _is_part_of_name(outside[-1], asides[-1][1]):
                outside[-1] = outside[-1]._replace(text=f"{outside[-1].text} {asides.pop()[1][0].text}")
            depth = max(depth - 1, 0)
        elif token.lower != "(":
            (asides[-1][1] if depth else outside).append(token)
    return outside, asides


def _is_part_of_name(name: Token, aside: list[Token]) -> bool:
    """The "(Live Version)" after an album's name, but not an abbreviation."""
    return name.kind == "name" and len(aside) == 1 and aside[0].kind == "name" and not aside[0].text.isupper()


def _pieces(tokens: list[Token]) -> Iterator[tuple[str, list[Token]]]:
    """The stretches between commas and conjunctions, each with what joins it to the one before."""
    pieces: list[tuple[str, list[Token]]] = [("", [])]
    for index, token in enumerate(tokens):
        is_date = token.lower == "since" and index + 1 < len(tokens) and tokens[index + 1].value
        if token.lower in ("since", "yet") and index and tokens[index - 1].lower in _BEFORE_ADVERBS:
            continue  # "has since moved", "has not yet moved"
        if token.lower not in _BREAKS or is_date:
            pieces[-1][1].append(token)
        elif pieces[-1][1]:
            pieces.append((token.lower, []))
        else:
            pieces[-1] = (token.lower, [])
    hedged = False
    for joiner, piece in pieces:
        hedged = is_hedged(piece) or (hedged and joiner not in _FRESH_STARTS)
        if piece and not hedged:
            yield joiner, _without_reminder(piece)


def _without_reminder(piece: list[Token]) -> list[Token]:
    """Here "remember that …" asserts what follows."""
    for index, token in enumerate(piece[:4]):
        if token.word.among(lexicon.REMINDERS) and index + 2 < len(piece):
            if piece[index + 1].lower == "that":
                return piece[index + 2 :]
            if token.lower in ("forget", "remember") and piece[index + 1].lower != "to":
                return piece[index + 1 :]
    return piece


def _finite(
    piece: list[Token],
    start: int,
    joiner: str,
    before: list[Token],
    waiting: list[list[Token]],
    found: list[ParsedClause],
) -> ParsedClause:
    while start and piece[start - 1].lower in _ADVERBS:
        start -= 1
    end = _end_of_verb(piece, start)
    clause = ParsedClause(piece[:start], piece[start:end], piece[end:])
    clause.is_listed = any(token.lower in ("also", "too", "another", "additionally") for token in piece)
    if opening := length_of_opening(clause.subject):
        waiting = [*waiting, piece[:opening]]
        clause.subject = piece[opening:start]
    phrases = [part for part in waiting if not _is_adjunct(part)]
    clause.front = [token for part in waiting if _is_adjunct(part) for token in part]
    if found and [token.lower for token in clause.subject] == ["it"]:
        clause.subject = _topic_of(found[-1]) or clause.subject
    elif joiner in ("which", "who") and not clause.subject:
        clause.subject = last_phrase(before)
    elif joiner in ("and", "or") and phrases and clause.subject:
        clause.subject = [*phrases[-1], *clause.subject]
    elif not clause.subject and (phrases or found):
        clause.subject = phrases[0] if phrases else found[-1].subject
        if found and not phrases:
            clause.front += found[-1].front
            if found[-1].has(lexicon.COPULAS) and clause.verb[0].word.ending == "past":
                clause.verb = [
                    token for token in found[-1].verb if token.lower in lexicon.COPULAS
                ] + clause.verb
    opening_verb = found[0].verb[0] if found and found[0].verb and not found[0].subject else None
    if joiner == "," and opening_verb and opening_verb.word.ending == "past" and clause.subject:
        found[0].subject = clause.subject  # "Built in 1841, the mill …"
        if not any(token.value for token in found[0].rest):
            clause.front += [opening_verb, *found[0].rest]  # "Made with oil, it is vegan" holds only then
    return clause


def length_of_opening(subject: list[Token]) -> int:
    """The "On my laptop" of "On my laptop it runs …", which no comma sets off."""
    if len(subject) < 3 or subject[0].lower not in lexicon.PREPOSITIONS:
        return 0
    for index, token in enumerate(subject[2:], 2):
        if token.lower in lexicon.DETERMINERS and subject[index - 1].kind != "small":
            return index
    return len(subject) - 1 if subject[-1].kind != "word" else 0


def _in_passing(waiting: list[list[Token]], clause: ParsedClause) -> list[ParsedClause]:
    """What stands before the subject may assert too: "At 5 m, the kayak …"."""
    if len(waiting) == 1 and len(waiting[0]) > 1:
        preposition, amount, *rest = waiting[0]
        if preposition.lower in ("at", "with") and amount.value:
            return [ParsedClause(clause.subject, [], [amount, *rest])]
    return []


def _topic_of(clause: ParsedClause) -> list[Token]:
    """What an "it" later in the sentence means: the subject if that is named, else a named object."""
    objects = list(takewhile(lambda token: token.lower not in lexicon.PREPOSITIONS, clause.rest))
    return next((part for part in (clause.subject, objects) if any(t.kind == "name" for t in part)), [])


def _end_of_verb(piece: list[Token], start: int) -> int:
    end, auxiliary = start, ""
    while end < len(piece):
        token = piece[end]
        if token.lower in lexicon.AUXILIARIES:
            auxiliary = token.lower
        elif token.kind == "word":
            needs_participle = auxiliary in lexicon.COPULAS or auxiliary in ("has", "have", "had")
            is_verb = token.word.ending == "past" or (token.word.is_verb and token.word.ending == "ing")
            is_verb |= auxiliary in lexicon.COPULAS and token.lower in ("set", "run", "put", "cut", "shut")
            return (
                end + 1
                if not needs_participle or is_verb or (token.word.is_verb and " " in token.text)
                else end
            )
        elif token.lower not in _ADVERBS:
            break
        end += 1
    return end


def _is_adjunct(piece: list[Token]) -> bool:
    first = piece[0]
    is_adverb = len(piece) <= 2 and (piece[-1].lower in lexicon.SCOPES or piece[-1].lower in lexicon.FORMERLY)
    return (
        first.lower in lexicon.PREPOSITIONS
        or first.lower in ("last", "since", "next")
        or is_adverb
        or bool(first.value)
    )


def last_phrase(tokens: list[Token]) -> list[Token]:
    start = len(tokens)
    while start and tokens[start - 1].is_content:
        start -= 1
        if tokens[start].kind == "name":
            break
    return tokens[start:]


def _continuation(piece: list[Token], joiner: str, last: ParsedClause) -> list[ParsedClause]:
    """A piece with no verb: the next item of a list, a further fact about the subject, or a circumstance."""
    has_value = any(token.value for token in piece)
    if _is_adjunct(piece) and not has_value:
        last.front = last.front + [token for token in piece if token.lower in lexicon.SCOPES]
        return []
    if not last.rest or joiner not in (",", "and", "or") or piece[0].lower == "not":
        return []
    first, previous = piece[-1].value, last.rest[-1].value
    if first and previous and (first.kind, first.unit) == (previous.kind, previous.unit) and len(piece) == 1:
        last.is_listed = True
        return []
    if has_value:
        shares_verb = bool(piece[0].value) or piece[0].lower in lexicon.PREPOSITIONS or not last.main_verb
        return [replace(last, verb=last.verb if shares_verb else last.verb[:-1], rest=piece, is_listed=False)]
    if len(piece) > 3 or previous:
        return []
    last.is_listed |= joiner != "," and piece[0].kind == "name" and last.rest[-1].kind == "name"
    return (
        [replace(last, rest=piece, is_listed=True)] if last.rest[0].lower not in lexicon.PREPOSITIONS else []
    )


def _aside(anchor: list[Token], aside: list[Token], found: list[ParsedClause]) -> list[ParsedClause]:
    """What stands in brackets: a clause about the name before it, or a circumstance."""
    subject = last_phrase(anchor)
    if (
        subject
        and subject[0].kind == "name"
        and aside
        and (aside[0].word.ending == "past" or len(aside) == 2)
    ):
        return clauses_of([*subject, *aside])
    for clause in found:
        if anchor and any(token is anchor[-1] for token in clause.tokens) and len(aside) <= 3:
            clause.front = clause.front + [
                t
                for t in aside
                if t.lower in lexicon.SCOPES or t.lower in lexicon.FORMERLY or (t.value and t.value.as_year())
            ]
    return []
