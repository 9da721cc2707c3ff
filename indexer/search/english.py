"""What the Snowball stemmer does not know about English."""

import re

# Left out of a query that has other words. "may" is not here, since it is also a month.
_STOP = """
a about above after again all also am an and any anybody anyone anything are as at be because been before
being below between both but by can cannot cant could couldnt d did didnt do does doesnt doing dont during
each else ever few for from further had has have having he her here hers herself him himself his how i if in
into is isnt it its itself just ll m me might more most much must my myself no nor not of on once only or
other ought our ours ourselves own please re s same shall she should so some somebody someone something such
t than that the their theirs them themselves then there these they this those through to too until upon us
ve very was wasnt we were what whats when where whether which while who whom whose why will with wont would
you your yours yourself
"""
STOP_WORDS = frozenset(_STOP.split())

# Each word, then its irregular forms. Forms that are also other words (left, saw, rose) are not here.
_IRREGULAR = """
analysis analyses, appendix appendices, become became, begin began begun, break broke broken, bring brought,
build built, buy bought, catch caught, child children, choose chose chosen, come came, criterion criteria,
dig dug, draw drew drawn, drink drank, drive drove driven, eat ate eaten, feed fed, feel felt, fight fought,
find found, fly flew flown, foot feet, forget forgot forgotten, freeze froze frozen, get got gotten,
give gave given, go went gone goes, goose geese, grow grew grown, half halves, hang hung, hear heard,
hide hid hidden, hold held, hypothesis hypotheses, index indices, keep kept, knife knives, know knew known,
learn learnt, lend lent, lose lost, make made, man men, matrix matrices, mean meant, meet met, mouse mice,
pay paid, phenomenon phenomena, ride rode ridden, run ran, say said, see seen, seek sought, sell sold,
send sent, shelf shelves, show shown, sing sang sung, sit sat, sleep slept, speak spoke spoken, spend spent,
stand stood, steal stole stolen, swim swam, take took taken, teach taught, tell told, think thought,
throw threw thrown, tooth teeth, understand understood, vertex vertices, vortex vortices, wake woke woken,
wear wore worn, wife wives, win won, wolf wolves, woman women, write wrote written
"""
BASE_FORMS = {form: base for base, *forms in map(str.split, _IRREGULAR.split(",")) for form in forms}


_BRITISH = r"(?<=\w{3}[dglmnrt])is(?=(?:e|ed|es|ers?|ing|ations?|able)$)|(?<=\w{3}l)ys(?=(?:e|ed|ers?|ing)$)"
_OUR = r"\b(arm|behavi|col|endeav|fav|flav|harb|hon|hum|lab|neighb|od|rum|vap)our"


def base_form(word: str) -> str:
    """The regular form and the American spelling of a folded word."""
    if word in BASE_FORMS:
        return BASE_FORMS[word]
    if "is" in word[4:] or "lys" in word:
        word = re.sub(_BRITISH, lambda ending: f"{ending[0][0]}z", word)
    return re.sub(_OUR, r"\1or", word) if "our" in word[2:] else word
