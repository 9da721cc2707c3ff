"""The words that tell which attribute a value belongs to. Each group is named by its first word."""

from collections.abc import Mapping

from lint.contradictions.english.lexicon import groups_of, word_set
from lint.contradictions.english.vocabulary import Word

_CUES = {
    "date": """
        birth born birthday birthdate dob, death die drown assassinate execute murder perish kill, found
        founded founding foundation establish establishment form formation create creation, incorporate
        incorporation, build built construct construction erect complete completion, open opening inaugurate
        inauguration, launch release publish publication premiere issue air debut appear screening ship,
        close closure dissolve dissolution disband suppression abolish cease, demolish demolition destroy
        raze, sign signing, ratify, marry wed wedding marriage, sink sank sunk sinking wreck, discover
        discovery unearth, buy purchase acquire acquisition takeover, install fit installation, plant, join
        hire, graduate graduation, retire retirement, rename, commission, consecrate consecration, happen
        occur fight fought location, deadline due cutoff, expire expiry expiration lapse, renew renewal,
        start begin began commence, end finish conclude, arrive arrival, depart departure leave, record,
        invent invention, crown coronation, knight knighthood, maiden, divorce, independence independent,
        emigrate emigration, describe description, merge merger
    """,
    "time": """
        start begin commence kickoff leave depart departure, end finish conclude close closing shut, open
        opening, arrive arrival land, checkin, checkout, deadline due cutoff, pickup collect collection
    """,
    "weekday": "close closed shut, deadline due, collect collection pickup, deliver delivery",
    "money": """
        price cost fee charge sell retail fare pay payment bill admission entry subscription premium, rent
        rental let, salary wage earn, budget allocate earmark, deposit, excess deductible, revenue turnover
        sale, gross, spend spent, profit, worth value valuation, buy purchase acquire, raise, fine, discount,
        save saving, balance owe, bonus, refund, wholesale, allowance, delivery shipping postage, prize, max
        limit cap
    """,
    "duration": """
        timeout idle, keep retain retention store delete purge, interval every frequency cadence, notice,
        trial, warranty guarantee, cook bake roast oven simmer boil fry, prep prepare preparation, prove
        proof rise, rest, chill, marinate marinade, soak, steep brew, dry, age old aged, holiday vacation,
        battery, expire expiry ttl valid lifetime, length last long duration runtime term, ago, delay wait,
        charge, sentence, lease, probation
    """,
    "length": """
        length long distance cover span, height tall high elevation altitude summit, width wide, depth deep
        deepest, range, thickness thick, diameter, screen, ascent climb, away, wingspan
    """,
    "mass": "weight weigh heavy, dose dosage, capacity carry hold payload load max limit allowance",
    "data": "ram memory, disk storage ssd hdd drive, max maximum limit cap quota",
    "percent": "discount off, interest apr, commission, progress complete done, stake share own, tax vat",
    "temperature": "cook bake roast oven preheat, keep store, internal core",
    "number": """
        staff employ employee headcount workforce personnel, population inhabitant resident, capacity seat
        accommodate sleep, serving serve portion feed yield, port listen, age aged, version, floor storey,
        participant attendee attend attendance guest, member membership, retry attempt, rating rate score
    """,
}
CUES = {family: groups_of(text) for family, text in _CUES.items()}

# A number after one of these is its value: "platform 7".
LABELS = word_set("""
    port version age aged floor room platform terminal gate extension ext channel size level seat row locker
    desk bay tier grade vlan zone plot pitch berth priority
""")

# Whoever these name, a thing has one at a time.
ROLES = groups_of("""
    owner own, lead leader head headed, manager manage boss supervisor supervise, author write, director
    direct, chair chairman chairwoman chairperson preside, maintainer maintain, organiser organizer organise
    organize, teacher teach tutor instructor lecturer, translator translate, publisher publish, maker
    manufacturer manufacture, designer design architect, supplier supply vendor provider, insurer insure,
    developer develop, coach, sponsor, editor edit, assignee assign, spouse wife husband, employer, founder
    found establish create creator, presenter present speaker host, funder fund, mentor, auditor audit,
    composer compose, inventor invent, captain, commander command, registrar register, landlord, treasurer,
    secretary, president, ceo, cto, cfo, doctor gp, dentist, vet, accountant, solicitor lawyer, facilitator
    facilitate, bank, role position occupation, father, mother, capital
""")
# These put their subject in the place after "in" or "at".
PLACES = groups_of("""
    location live base locate situate headquarter headquarters hq sit keep store park hold happen host
    hosted venue address home reside install, birth born birthplace, death die, hometown raise, language
""")
# Facets that one another's words may stand for.
_KIN = """
    start found, start open, start launch, start join, start depart, start commission, start happen, end
    close, end deadline, end expire, close deadline, expire deadline, expire keep, expire timeout, price
    rent, price salary, price allowance, price worth, capacity max, lead manager, lead chair, lead owner,
    cook length, keep length, presenter supplier, region location
"""
KIN = frozenset(frozenset(pair.split()) for pair in _KIN.split(","))
# With no subject to go by, only these count as one facet.
ECHOED = groups_of("start commission")
# What a value is taken for when no cue is near.
USUAL = {
    "money": "price", "mass": "weight", "time": "start", "duration": "length", "length": "length",
    "date": "happen",
}  # fmt: skip
# Dates that may be moved, so that "was due" and "is due" can both be true.
DUE = word_set("deadline expire renew")
# They stay true, in whichever tense they are told.
LASTING = word_set("""
    author director translator publisher designer founder composer inventor father mother birth death
    hometown buy gross length height depth width
""")
UNCUED = "?"  # the facet of a value with no cue near it
_REPEATABLE = " again"


def facet_in(table: Mapping[str, str], word: Word) -> str:
    return next((table[lemma] for lemma in word.lemmas if lemma in table), "")


def repeatable(verb: str) -> str:
    """The facet of a date whose verb is in no list, and so may happen more than once."""
    return verb + _REPEATABLE


def is_repeatable(facet: str) -> bool:
    return facet.endswith(_REPEATABLE)
