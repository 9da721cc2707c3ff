"""Two statements, compared by meaning."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lint.claims import lexicon
from lint.claims.comparer import compare_statements

CONFLICTS = [
    ("The API listens on port 8080", "API port: 9090"),
    ("Quota: 5 GB", "The quota is 500 MB"),
    ("Weight (kg): 4", "It weighs 5,500 g"),
    ("Deadline: 2027-02-15", "It is due on March 1st, 2027"),
    ("Kiln runs Python 3.10", "Kiln runs Python 3.1"),
    ("The shop closes at 9 pm", "The shop shuts at 20:00"),
    ("Hours: 9:00-18:00", "It closes at 5pm"),
    ("Streamly costs €9.99 a month", "Streamly is 13.99 euros per month"),
    ("Ann Lee leads Project Fig", "Project Fig is led by Tom Reed"),
    ("Status: active", "It is cancelled"),
    ("Dogs are allowed", "It does not allow dogs"),
    ("Login is mandatory", "Login is optional"),
    ("The port is not 80", "The port is 80"),
    ("Bandwidth: 1 Gbps", "It does 500 Mbps"),
    ("I prefer tabs", "I prefer spaces"),
    ("Backups run twice a week", "Backups run daily"),
    ("Ann Lee lives at 14 Cask Lane", "Ann Lee lives at 82 Weir Road"),
    ("Release: Q2 2026", "The release is in Q4 2026"),
    ("Timezone: UTC+9", "The time zone is UTC-5"),
    ("Region: eu-west-1", "It is hosted in us-east-2"),
    ("License: MIT", "It is licensed under GPL-3.0"),
    ("Colour: white", "It is dark blue"),
    ("Rent: £1,150 pcm", "The rent is £1,250 a month"),
    ("Departure: 07:40", "It leaves at ten past eight"),
    ("Unit rate: 24p", "The unit rate is 31p"),
    ("gluten_free:: true", "It isn't gluten-free"),
    ("Funder: Orme Trust", "It is funded entirely by Vail Bank"),
    ("Area: 40 m²", "It spans 65 square metres"),
    ("Day: Wednesday", "Day: Fri"),
    ("vegan:: false", "It is vegan"),
    ("Größe: 12 m", "Größe: 15 m"),
    ("端口: 5432", "端口: 3306"),
]
AGREEMENTS = [
    ("Quota: 5 GB", "The quota is 5,000 MB"),
    ("Quota: 1 TB", "The quota is 1024 GB"),
    ("members:: 198", "It has about 200 members"),
    ("Bake at 180 °C", "Bake at 350°F"),
    ("Duration: 1h30m", "It lasts an hour and a half"),
    ("Budget: £12,500", "The budget is £12.5k"),
    ("Price: $10 per month", "It costs $120 a year"),
    ("Date: 03/04/2027", "It is on 4 March 2027"),
    ("Date: 03/04/2027", "It is on 3 April"),
    ("Time: 14:00 UTC", "It starts at 9am EST"),
    ("Kiln runs PostgreSQL 15", "Kiln runs PostgreSQL 15.4"),
    ("Owner: Dr. Robert Sayer", "It is owned by Bob Sayer"),
    ("Depth: 112 m", "It is more than 100 metres deep"),
    ("Login is disabled", "Login is not enabled"),
    ("Colour: grey", "The colour is gray"),
    ("Release: Q2 2026", "The release is on 3 May 2026"),
    ("Developer: Matthew Meyers", "Developed by: mgmeyers"),
]
UNRELATED = [
    ("Alder listens on port 80", "Birch listens on port 90"),
    ("The admin port is 80", "The port is 90"),
    ("Kiln supports PDF", "Kiln supports EPUB"),
    ("On iOS, Kiln costs $4", "On Android, Kiln costs $5"),
    ("Kiln has 2 workers in staging", "Kiln has 8 workers"),
    ("The price was $4", "The price is now $5"),
    ("Is the port 80?", "The port is 90"),
    ("We plan to use port 80", "The port is 90"),
    ('The advert says "the port is always 80"', "The port is 90"),
    ("Ann Lee lives in Italy", "Ann Lee lives in Turin"),
    ("Ann Lee is 41 years old", "Ann Lee's car is 12 years old"),
    ("RAM: 16 GB", "It uses 8 GB of RAM"),
    ("Disk: 500 GB", "It takes 200 GB of disk"),
    ("It costs $4", "It costs €5"),
    ("Ann Lee lives at 14 Cask Lane", "Ann Lee lives in Leeds"),
    ("The fee is £1,000 before VAT", "The fee is £1,200 including VAT"),
    ("Word limit: 12,000", "I've written 7,400 words"),
    ("Bothy Lodge costs £80", "Three nights at Bothy Lodge cost £240"),
    ("Oven: 100°C", "Never bake it at 180°C"),
    ("In a fan oven, bake Parkin at 140°C", "Bake Parkin at 160°C"),
    ("Phase 1 of Teal costs $10,000", "Phase 2 of Teal costs $25,000"),
    ("Ilse Varnay (1902–1977) was a soprano", "Varnay's mother, who taught her, died in 1960"),
    ("The Ansley Bridge was built in 1894", "The Ansley Bridge, long a landmark, was demolished in 1911"),
    ("Kelder is an album by Coil, released in 1992", "Windlass is an album by Coil, released in 1995"),
    ("", ""),
]


@pytest.mark.parametrize(
    ("relation", "pairs"), [("conflict", CONFLICTS), ("agree", AGREEMENTS), ("unrelated", UNRELATED)]
)
def test_the_relation_holds_in_either_order(relation, pairs):
    both_ways = [*pairs, *((b, a) for a, b in pairs)]
    assert [pair for pair in both_ways if compare_statements(*pair).relation != relation] == []


def test_a_conflict_says_what_differs():
    verdict = compare_statements("Heron listens on port 5432.", "Heron listens on port 3306.")
    assert verdict.difference == "port: 5432 or 3306"


@given(st.integers(1, 65_535), st.integers(1, 65_535), st.sampled_from(["Port: {}", "Its port is {:,}."]))
def test_two_ports_conflict_exactly_when_they_differ(first, second, wording):
    for other in (first, second):
        relation = compare_statements(f"It listens on port {first}.", wording.format(other)).relation
        assert relation == ("agree" if other == first else "conflict")


def test_word_salad_never_fails_and_is_symmetric():
    pieces = (
        "Ann Lee [[Kiln]] [[|]] `` `x` 's 0 1 5 2027 3.1 ½ 1/2 -4 $5 9:30 pm May 31st 1990-2050 v2 kg % hour "
        "died founded by who whose third Q2 free makes "
        'GB ( ) , ; : - — | \n # > " every once twice times a half and no not born un non- port price ² ٣ İ'
    )
    words = [*pieces.split(" "), *sorted(lexicon.AUXILIARIES | lexicon.PREPOSITIONS | lexicon.SINGLE)]
    chance = random.Random(7)
    for _ in range(1_500):
        first = chance.choices(words, k=chance.randint(1, 9))
        a, b = " ".join(first), " ".join([*first[:-1], chance.choice(words)])
        assert compare_statements(a, b).relation == compare_statements(b, a).relation, (a, b)


@pytest.mark.parametrize(
    ("old", "new", "relation"),
    [
        ("Heron uses SQLite.", "heron uses sqlite", "same"),
        ("Backups run nightly on the NAS", "Backups run nightly on the office NAS", "close"),
        (
            "Always run the unit tests before you push",
            "Always run the slow tests before you push",
            "unrelated",
        ),
        ("Ann lent Bo the smoker", "Bo lent Ann the smoker", "unrelated"),
        ("The API port is 8080", "The staging API port is 9090", "unrelated"),
        ("My office phone is 4410", "My new office phone is 5520", "changed"),
        ("The API port is 8080", "Update: the API port is 9090", "changed"),
        ("The library supports Python 3.11", "The library supports Python 3.12", "unrelated"),
        ("The shed code is 0451", "The shed code is 451", "changed"),
        ("The link runs at 100 Mb/s", "The link runs at 100 MB/s", "close"),
        ("The app uses Node v20", "The app uses node20", "same"),
        ("The vet is on 020 7946 0958", "The vet is on 020-7946-0958", "same"),
        ("The API listens on port 8080", "The API listens on port 9090", "changed"),
        ("Stripe API v2024-12", "Stripe API v2025-03", "changed"),
        ("The budget is $12,500", "The budget is $12500", "same"),
        ("The budget is $12,500", "The budget is $12.5k", "same"),
        ("The budget is $12,500", "The budget is $12,600", "changed"),
        ("Standup is at 14:30", "Standup is at 2:30 pm", "same"),
        ("Standup is at 14:30", "Standup is at 2:30 am", "changed"),
        ("The lease ends on 2027-04-03", "The lease ends on 3 April 2027", "same"),
        ("Heron has 3 maintainers", "Heron has three maintainers", "same"),
        ("The disk size is 5 GB", "The disk size is 5.1 GB", "changed"),
        ("We use Python 3.1", "We use Python 3.10", "changed"),
        ("Node 18", "Node 20", "changed"),
        ("The offset is 5", "The offset is -5", "changed"),
        ("The on-call lead is Ann", "The on-call lead is Bo", "changed"),
        ("We chose SQLite for the queue", "We chose Redis for the queue", "changed"),
        ("The client allows 3 attempts", "The client allows 5 attempts", "changed"),
        ("服务器端口是 8080", "服务器端口是 9090", "changed"),
        ("Backups run weekly", "Backups run daily", "changed"),
        ("The default branch is master", "The default branch is main", "changed"),
        ("The API is slow", "The API is public", "unrelated"),
        ("The suite has 412 tests", "The suite has 415 tests", "counter"),
        ("Backup count is 41", "Backup count is 42", "counter"),
        ("The cache is shared between workers", "The cache is not shared between workers", "conflict"),
        ("Telemetry is enabled in staging", "Telemetry is disabled in staging", "conflict"),
        ("I prefer rebase over merge", "I prefer merge over rebase", "conflict"),
        ("Server 1 is in Paris", "Server 2 is in Paris", "unrelated"),
        ("Reviewed ticket 4411", "Reviewed ticket 4412", "unrelated"),
        ("Staging deploys need two approvals", "Production deploys need two approvals", "unrelated"),
        ("The staging database is on port 5432", "The billing database is on port 5432", "unrelated"),
        ("The staging database is on port 5432", "The billing database is on port 6543", "unrelated"),
        ("Ann knows Python well", "Ann knows Rust well", "unrelated"),
        ("Ann prefers tea", "Ann prefers tabs", "unrelated"),
        ("Use C++ here", "Use C here", "unrelated"),
        ("We use Python 3.12", "We upgraded to Python 3.13", "changed"),
        ("We use Python 3.12", "We upgraded to Node 22", "unrelated"),
        ("The API runs on port 8080", "API port changed from 8080 to 9090", "changed"),
        ("We use npm", "We use pnpm", "changed"),
        ("We use Redis", "We use Docker", "unrelated"),
        ("Ana is fluent in French", "Ana is fluent in German", "unrelated"),
        (
            "Ana is allergic to peanuts and needs care",
            "Ana is allergic to shellfish and needs care",
            "unrelated",
        ),
        ("The budget for 2025 is 100 euros", "The budget for 2026 is 200 euros", "unrelated"),
        ("The lease expires in 2026", "The lease expires in 2027", "changed"),
        ("Login is mandatory", "Login is optional", "conflict"),
        ("The pool is outdoor", "The pool is indoor", "conflict"),
        ("Dogs are allowed", "It does not allow dogs", "conflict"),
        ("Alice reports to Bob", "Bob reports to Alice", "conflict"),
    ],
)
def test_a_later_fact(old, new, relation):
    assert compare_statements(old, new, "facts").relation == relation


def test_an_event_replaces_no_other():
    assert compare_statements("Shipped v1.2", "Shipped v1.3", "events").relation == "unrelated"
    assert compare_statements("Shipped v1.2", "shipped v1.2.", "events").relation == "same"
    login = "Two-factor login is {} on the Corbel admin page"
    assert compare_statements(*map(login.format, ("mandatory", "optional")), "events").relation == "unrelated"
