"""Why a statement was kept or dropped, in words for a person. JSON and the ledgers have the names."""

_WORDS = {
    "no_future_value": "not worth remembering",
    "no_plain_statement": "no plain statement",
    "not_the_persons_words": "the agent's own words",
    "only_a_secret": "nothing but a secret",
    "routine_status": "routine status",
    "state_change": "a change",
    "temporary_path": "about a temporary path",
    "too_transient": "small talk",
    "tool_noise": "tool output",
    "user_rule": "a rule",
}


def reason_in_words(reason: str) -> str:
    """A reviewer may give a reason of its own: as a name, which is spelled out, or as a sentence."""
    return _WORDS.get(reason, reason.replace("_", " ") if reason.isidentifier() else reason)
