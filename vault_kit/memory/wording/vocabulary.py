"""The words by which a statement is told apart. They are in the files of data/."""

import os

from indexer.language import word_list


def _read_cues() -> dict[str, str]:
    with open(os.path.join(os.path.dirname(__file__), "data", "cues.txt"), encoding="utf-8") as file:
        sections = [section.splitlines() for section in file.read().split("\n== ")[1:]]
    return {name: "|".join(row for row in rows if row and row[0] != "#") for name, *rows in sections}


_CUES = _read_cues()
TOOLS = word_list("tools", __file__)
GENERIC = word_list("generic", __file__)
# As (name, pattern). The first that fits names a statement.
SIGNALS = tuple(
    (name, _CUES[name])
    for name in ("correction", "decision", "user_rule", "todo", "recovery", "failure", "change")
)
NOISE = tuple(
    (name, _CUES[name])
    for name in ("housekeeping", "temporary_path", "tool_noise", "too_transient", "confidential")
)
PREFERENCE = _CUES["preference"]
PERSONAL = _CUES["personal"]
INSTRUCTION = _CUES["instruction"]
STANDING = _CUES["standing"]
LEARNING = _CUES["learning"]
HOW_TO = _CUES["how_to"]
PATTERN = _CUES["pattern"]
GOTCHA = _CUES["gotcha"]
DAY = _CUES["day"]
DEED = _CUES["deed"]
DATED = _CUES["dated"]
STORY = _CUES["story"]
INFRA = _CUES["infra"]
CREDENTIAL = _CUES["credential"]
VERSION = _CUES["version"]
VOLATILE = _CUES["volatile"]
PASSING = _CUES["passing"]
HEDGE = _CUES["hedge"]
IDEA = _CUES["idea"]
REQUEST = _CUES["request"]
IN_HAND = _CUES["in_hand"]
UNDER_WAY = _CUES["under_way"]
OF_SELF = _CUES["of_self"]
CHATTER = _CUES["chatter"]
LEAD_IN = _CUES["lead_in"]
REVISING = _CUES["revising"]
OFTEN = _CUES["often"]
CONFIDENTIAL = _CUES["confidential"]
ROUTINE = _CUES["routine"]
VALUABLE = _CUES["valuable"]
CHINESE_GENERIC = _CUES["chinese_generic"]
# These ignore case by themselves, for `re.match` and `re.sub`.
CONTINUES = f"(?i){_CUES['continues']}"
NEW_TOPIC = f"(?i){_CUES['new_topic']}"
REFERS_BACK = f"(?i){_CUES['refers_back']}"
TODO_LEAD = f"(?i){_CUES['todo_lead']}"
ERRAND = f"(?i){_CUES['errand']}"


def cue_pattern(*names: str) -> str:
    """A pattern for any of these sections of data/cues.txt, to be matched without regard to case."""
    return "|".join(_CUES[name] for name in names)
