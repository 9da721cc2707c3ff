"""What English words mean for a claim. They stand in their plain form; `vocabulary` inflects them.

The lists are in data/, and each one's first line says what it holds.
"""

from indexer.language import word_list, word_pattern, word_rows


def _words(name: str) -> frozenset[str]:
    return word_list(name, __file__)


def _rows(name: str) -> list[list[str]]:
    return word_rows(name, __file__)


def _groups(name: str) -> dict[str, str]:
    """Each word of a list, with the first word of its line."""
    return {word: row[0] for row in _rows(name) for word in row}


def any_phrase(name: str) -> str:
    """A pattern for the phrases of a list."""
    return word_pattern(name, __file__)


def _families(name: str) -> dict[str, tuple[str, str]]:
    """Each word of a list, with the family that its line names and the first word after that."""
    return {word: (family, words[0]) for family, *words in _rows(name) for word in words}


DASHES = ("-", "–", "—")
DETERMINERS = word_list("determiners")
PRONOUNS = word_list("pronouns")
COPULAS = word_list("copulas")
AUXILIARIES = COPULAS | word_list("auxiliaries")
PREPOSITIONS = word_list("prepositions")
NEGATIONS = word_list("negations")
FILLERS = word_list("fillers")
JOINERS = word_list("joiners")
OPENERS = _words("openers")
GENERAL = _words("general")
VAGUE = _words("vague")
REMINDERS = _words("reminders")
NAME_GLUE = _words("name_glue")
NO_VALUES = _words("no_values")
TITLES = _words("titles")
HEDGES = _words("hedges")
FORMERLY = _words("formerly")
SUMS = _words("sums")
TIMED = _words("timed")
REPORTING = _words("reporting")
QUOTING_CALLOUTS = _words("quoting_callouts")
CIRCUMSTANCES = _words("circumstances")
RETIRED = tuple(_words("retired"))

PHRASES = {tuple(phrase.split("+")): word for word, *phrases in _rows("phrases") for phrase in phrases}

SYNONYMS = _groups("synonyms")
ATTRIBUTES = frozenset(SYNONYMS.values()) | _words("attributes")
LIGHT = _words("light")
IMPLIED = {family: frozenset(words) for family, *words in _rows("implied")}
SINGLE = _words("single")
GROUPINGS = _words("groupings")
AGENT_VERBS = _words("agent_verbs")
MANY = _words("many")
STATIVE = _words("stative")
PHASES = _words("phases")
ONCE = _words("once")
COVERS = {word: frozenset(others) for word, *others in _rows("covers")}
NICKNAMES = _groups("nicknames")
CHANGES = _words("changes")

OPPOSITES = {row[0]: row[1] for row in _rows("opposites")}
DENIABLE = _words("deniable")
PRESENCE = _words("presence")

STATES = _families("states")
CHOICES = _families("choices")
SHADES = _words("shades")
SCOPES = {word: ":".join(scope) for word, scope in _families("scopes").items()}


# Everyday words. One that is in none of the lists is more likely to name one particular thing.
VERBS = word_list("verbs")
NOUNS = word_list("nouns")
TERRITORIES = word_list("territories")
CATEGORIES = _words("categories")
PLAIN_HEADINGS = _words("plain_headings")
