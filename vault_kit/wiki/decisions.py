"""What a reviewer decides about a source."""

from typing import Annotated

from msgspec import Meta, Struct, field

from vault_kit.review import UNLISTED, Decision

Title = Annotated[str, Meta(max_length=120)]
Words = Annotated[str, Meta(max_length=600)]
Quote = Annotated[str, Meta(max_length=1000, description="Copied from the evidence, word for word.")]


class DraftSection(Struct, kw_only=True, forbid_unknown_fields=True):
    heading: Title
    text: Annotated[str, Meta(max_length=20_000)]  # see `drafts`


Sections = Annotated[list[DraftSection], Meta(max_length=12)]


class Takeaway(Struct, kw_only=True, forbid_unknown_fields=True):
    """One bullet. This is how `rules` answers, which has no prose to write."""

    quote: Quote
    text: Words = ""  # empty if the quote says it


class PatchClaim(Takeaway, kw_only=True, forbid_unknown_fields=True):
    section: Title = ""
    contradicts: Words = ""  # words on the page that it disagrees with


class Patch(Struct, kw_only=True, forbid_unknown_fields=True):
    title: Title
    path: Annotated[str, Meta(max_length=500), UNLISTED] = ""
    type: Title = "concept"
    summary: Words = ""
    supports: bool = True
    sections: Sections = []
    claims: Annotated[list[PatchClaim], Meta(max_length=20), UNLISTED] = []
    retract: Annotated[list[Title], Meta(max_length=50)] = []
    related: Annotated[list[Title], Meta(max_length=10)] = []
    aliases: Annotated[list[Title], Meta(max_length=5)] = []
    tags: Annotated[list[Title], Meta(max_length=5)] = []
    domain: Annotated[Title, UNLISTED] = ""
    properties: Annotated[list[Title], Meta(max_length=10)] = []  # each as "key: value"


class Compiled(Decision, kw_only=True, forbid_unknown_fields=True):
    summary: Words = ""
    sections: Sections = field(default_factory=list)
    properties: Annotated[list[Title], Meta(max_length=10)] = field(default_factory=list)
    takeaways: Annotated[list[Takeaway], Meta(max_length=7), UNLISTED] = field(default_factory=list)
    pages: Annotated[list[Patch], Meta(max_length=15)] = field(default_factory=list)
