"""The tables of `vault-kit.toml`.

`[search]` is `SearchSettings`: its fields are the keys, their types are checked, and their defaults apply
where neither the file nor the preset gives a value. `PLACES` names the fields that hold folders or globs, in
which a leading role is expanded.
"""

import datetime
import re
from collections.abc import Iterable, Mapping
from typing import Any, Literal, get_args

from vault_kit.settings.conversion import SettingError, Table

_NONE: Mapping[str, Any] = {}


class PathsSettings(Table):
    """The folder or file that plays each role.

    An empty value means that the layout has none, and "." is the vault's root. A value may start with another
    role, as in "{wiki}/index.md", so that moving one folder moves all that it holds.
    """

    # Policy
    policy: str = ""  # the one file of rules for agents
    pointers: tuple[str, ...] = ()  # files that only point to the policy
    system_prompt: str = ""  # a short text for agents to import beside the wiki's index

    # Notes
    human: str = ""  # where `vk new note` puts the person's own notes
    machine: str = ""  # research, procedures and whatever else agents write
    reports: str = ""  # saved reports
    threads: str = ""  # one note for each recurring concern
    captures: str = ""  # notes routed from captures and braindumps
    actions: str = ""  # the note that lists to-dos drawn from captures
    state: str = ""  # ledgers: append-only JSONL, one file for each device

    # The wiki
    wiki: str = ""  # the wiki's pages
    wiki_index: str = ""  # the ranked list of pages
    wiki_log: str = ""  # one line for each operation
    wiki_schema: str = ""  # the wiki's rules for whoever writes pages
    wiki_overview: str = ""  # the generated front page
    wiki_sources: str = ""  # the register of raw sources
    raw: str = ""  # raw sources

    # Memory
    memory: str = ""  # all warm and cold memory
    router: str = ""  # the hot list of pointers and facts
    session_state: str = ""  # the hot state of work in progress
    seed: str = ""  # the start-up note that the person curates
    inbox: str = ""  # captured lines that wait to be routed
    memory_index: str = ""  # the generated list of memories
    memory_changes: str = ""  # the generated list of recent changes
    topics: str = ""  # files of one-line facts
    journals: str = ""  # daily journals
    journal_copies: str = ""  # a second folder that journals are also filed in
    digests: str = ""  # summaries of single conversations
    summaries: str = ""  # weekly and monthly summaries
    archive: str = ""  # expired memories
    skills: str = ""  # skills promoted from procedures

    # Agents
    sources: str = ""  # archives, as AGENT/LANE/DEVICE/
    agent_knowledge: str = ""  # copies of agents' rule and profile files
    context: str = ""  # generated briefs for agents
    dashboard: str = ""  # generated pages for the person


class ZonesSettings(Table):
    """Globs that say who may write where. They add to the preset's; the rest is the person's."""

    machine: tuple[str, ...] = ()
    evidence: tuple[str, ...] = ()  # wins over `machine`
    human: tuple[str, ...] = ()  # wins over both


class FoldersSettings(Table):
    """Where each kind of note belongs. A value may start with a role, as in "{wiki}/concepts"."""

    pages: Mapping[str, str] = _NONE  # wiki pages, by `type`
    memories: Mapping[str, str] = _NONE  # memory notes, by `kind` or else `memory_type`
    notes: Mapping[str, str] = _NONE  # other notes, by `type`
    raw: Mapping[str, str] = _NONE  # raw sources: web, document, session, external


NameFormat = Literal["page", "journal", "episode", "memory_note", "digest", "claude_memory", "claude_plan"]
_FIELD = r"\{(?:date(?::(?:%[Ymd]|[-_. ])+)?|name|slug|number(?::0\d)?)\}"


class FormatsSettings(Table):
    """The spellings that vault-kit writes. It reads every spelling in any vault."""

    links: Literal["wikilink", "filename"] = "wikilink"  # in `related` and its kin: "[[page]]" or page.md
    log: Literal["heading", "list", "line", "titled"] = "heading"  # docs/wiki.md shows each
    updated: str = "updated"  # the property that dates a wiki page's last change
    page: str = "{name}"  # the name of a wiki page
    journal: str = "{date} journal"  # the name of a day's journal
    episode: str = "{date} {name}"  # the name of an episodic note
    memory_note: str = "{name}"  # the name of any other memory note
    digest: str = "{date} {name}"  # the name of a conversation's digest
    claude_memory: str = "{name}"  # the name of a note taken from Claude Code's memory
    claude_plan: str = "{name}"  # the name of a note taken from one of its plans

    def check(self) -> None:
        for key in get_args(NameFormat):
            pattern = getattr(self, key)
            rest, fields = re.subn(_FIELD, "", pattern)
            if not fields or re.search(r'[{}<>:"/\\|?*#^\[\]]', rest):
                hint = "write a file name with {date}, {date:%Y_%m_%d}, {name}, {slug} or {number:03}"
                raise SettingError((key,), f"cannot be {pattern!r}; {hint}")
        if "{date" not in self.journal:
            raise SettingError(("journal",), "must hold {date}")

    def name(self, kind: NameFormat, *, date: datetime.date, name: str = "", number: int = 0) -> str:
        """A note's name, without `.md`. `name` must already be legal in a file name."""
        pattern: str = getattr(self, kind)
        words = re.sub(r"(?<=\w)['’](?=\w)", "", name.lower())
        slug = "-".join(re.sub(r"[\s_.,;!'’()&+=-]+", " ", words).split()) or name
        return pattern.format(date=date, name=name, slug=slug, number=number)

    def is_numbered(self, kind: NameFormat) -> bool:
        """Whether notes of this kind take the next free number, and keep it for good."""
        return "{number" in getattr(self, kind)

    def next_number(self, kind: NameFormat, names: Iterable[str]) -> int:
        """One more than the highest number among these note names. Give every name, archived ones too."""
        parts = re.split(f"({_FIELD})", getattr(self, kind))
        pattern = "".join(
            r"(\d+)" if part.startswith("{number") else ".*" if part.startswith("{") else re.escape(part)
            for part in parts
        )
        numbered = re.compile(pattern, re.IGNORECASE)
        matches = (numbered.fullmatch(name) for name in names) if numbered.groups else ()
        return 1 + max((int(match[1]) for match in matches if match), default=0)

    def reference(self, link_text: str) -> str:
        """A page as a value of `related`, `sources`, `supersedes` or `superseded_by`."""
        if self.links == "wikilink":
            return f"[[{link_text}]]"
        return link_text if re.search(r"\.[a-z][a-z0-9]{1,5}\Z", link_text) else f"{link_text}.md"


class CapsSettings(Table):
    """How large things may grow. 0 means no cap."""

    index_pages: int = 30  # pages listed in the wiki's index
    index_lines: int = 0  # lines in the wiki's index
    folder_files: int = 0  # notes directly in one machine folder
    system_prompt_lines: int = 0  # lines in the system prompt
    router_lines: int = 15  # entries in the router
    topic_facts: int = 50  # facts in one topic file
    hot_tokens: int = 2400  # tokens in the router and the session state together

    def check(self) -> None:
        for name, value in vars(self).items():
            if value < 0:
                raise SettingError((name,), f"cannot be {value}; use 0 for no cap")


class AdoptedSettings(Table):
    """What the pages of a wiki that was here first look like. `vk init` learns it from them."""

    # By type of page. With any type here, pages that vault-kit did not make keep their properties.
    properties: Mapping[str, tuple[str, ...]] = _NONE
    sections: Mapping[str, tuple[str, ...]] = _NONE  # the usual headings, by type
    source_type: str = "source-summary"  # the `type` of a source's page
    heading: bool = True  # whether a page opens with its title
    fields: tuple[str, ...] = ()  # the bold labels below the title, as in "**Summary**: …"


Mode = Literal["keyword", "hybrid"]
Stemmer = Literal[
    "english", "none", "arabic", "danish", "dutch", "finnish", "french", "german", "greek", "hungarian",
    "italian", "norwegian", "portuguese", "romanian", "russian", "spanish", "swedish", "tamil", "turkish",
]  # fmt: skip


class SearchSettings(Table):
    """How words are folded, and whether meaning and pictures are searched too."""

    stemmer: Stemmer = "english"
    mode: Mode | None = None  # unset: keyword, but `ask` takes hybrid where it is set up
    model: str = "Xenova/all-MiniLM-L6-v2"  # a name on Hugging Face, or a folder
    judge: bool = True  # whether `ask` uses the models of `vk ask --get-models`, once they are there
    ocr: bool = False  # whether tesseract reads images and scanned pages
    ocr_languages: str = "eng"  # tesseract's names, as in "eng+deu"


_TRIGGERS = (
    "remember", "memory", "recall", "previous", "last time", "context",
    "记得", "记忆", "回忆", "上次", "之前", "以前", "曾经", "历史", "背景", "上下文", "仔细想想", "想起来",
    "记录", "复盘", "经验",
)  # fmt: skip


class MemorySettings(Table):
    """What is worth remembering, and for how long. Patterns are regular expressions in any case."""

    language: Literal["auto", "en", "zh"] = "auto"  # of generated pages; auto follows your notes
    capacity: int = 1000  # live memories at which each stage has its shortest lifetime
    episode_days: int = 7  # days after which an episode is summarised and archived
    max_candidates: int = 300  # statements reviewed in one sync, newest first; the rest wait for the next
    triggers: tuple[str, ...] = _TRIGGERS  # words that prompt a look-up
    strong_keywords: tuple[str, ...] = ()  # phrases that always count as specific
    generic_words: tuple[str, ...] = ()  # more words that never do
    builtin_filters: bool = True  # false leaves only the patterns of the next four settings
    always_drop: tuple[str, ...] = ()  # patterns that never become a memory
    routine: tuple[str, ...] = ()  # patterns of routine status, dropped unless they hold a valuable signal
    valuable: tuple[str, ...] = ()  # patterns of a valuable signal
    always_keep: tuple[str, ...] = ()  # patterns that always reach the reviewer
    braindump: tuple[str, ...] = ("braindump",)  # names of the heading, callout or tag that retro looks for

    def check(self) -> None:
        for key in ("capacity", "episode_days", "max_candidates"):
            if getattr(self, key) < 1:
                raise SettingError((key,), f"cannot be {getattr(self, key)}; use 1 or more")
        for key in ("always_drop", "routine", "valuable", "always_keep"):
            for pattern in getattr(self, key):
                try:
                    re.compile(pattern)
                except re.error as error:
                    raise SettingError((key,), f"holds {pattern!r}, which is no pattern: {error}") from None


class AgentsSettings(Table):
    """What is taken from coding agents, and how much is handed to them."""

    exclude_projects: tuple[str, ...] = ()  # names or paths of working directories, with * and ?
    exclude_conversations: tuple[str, ...] = ()  # ids or titles, with * and ?
    context_tokens: int = 2000  # the most that one context file holds


class HooksSettings(Table):
    """What the hook before a tool call guards. Evidence and `vault-kit.toml` always are."""

    # Which files of the human zone an agent must ask about. "notes" suits a vault that also holds code.
    guard: Literal["all", "notes", "none"] = "all"


Level = Literal["error", "warning", "info", "off"]


class LintSettings(Table):
    """Which findings matter here."""

    PLACES = ("ignore", "two_way")

    severity: Mapping[str, Level] = _NONE  # by rule or group
    ignore: Mapping[str, tuple[str, ...]] = _NONE  # rules or groups, by glob
    two_way: tuple[str, ...] = ()  # globs in which body links must be returned too
    stale_days: int = 90  # after this, a note without its own `staleness` is stale
    confirm_days: int = 90  # after this, `last_confirmed` no longer counts
    report_days: int = 30  # after this, `vk status` asks for a new report

    def check(self) -> None:
        for key in ("stale_days", "confirm_days", "report_days"):
            if not 1 <= getattr(self, key) <= 100_000:
                raise SettingError((key,), "must be between 1 and 100000")


_MOST_PAGES = 3


class WikiSettings(Table):
    """Which of the vault's notes `vk wiki sync` compiles into pages."""

    PLACES = ("clusters", "supporting", "projects")

    clusters: Mapping[str, tuple[str, ...]] = _NONE  # a folder, and its 1 to 3 page titles
    supporting: tuple[str, ...] = ()  # folders that each get one page, named after the folder
    projects: str = ""  # a folder of project notes; notes with `type: project` count anywhere
    active: tuple[str, ...] = ("active", "building")  # the statuses of a project that gets a page
    cluster_notes: int = 100  # how many notes of one folder are compiled, the most important first

    def check(self) -> None:
        for folder, titles in self.clusters.items():
            if len(titles) > _MOST_PAGES or not all(title.strip() for title in titles):
                raise SettingError(("clusters", folder), "needs one to three page titles, or [] for none")
        if self.cluster_notes < 1:
            raise SettingError(("cluster_notes",), "must be 1 or more")


class GitSettings(Table):
    """What `vk git sync` may do beyond merging and committing."""

    push: bool = False  # push after each sync, on every device that has pushed once with --push
    cleanup: Literal["trash", "delete"] = "trash"  # where old copies go that nothing links to


class ScheduleSettings(Table):
    """When the timers of `vk setup schedule` run. Each is a cron expression or words."""

    dream: str = ""  # Sunday 03:00 if empty
    scan: str = ""  # not scheduled if empty
    git_sync: str = ""  # likewise


class NotionRoute(Table):
    """The page types of one database, and its property for each part of a page. "" leaves a part out."""

    types: tuple[str, ...] | None = None
    title: str | None = None  # unset: whatever the database calls its title
    domain: str | None = None
    body: str | None = None
    tags: str | None = None
    created: str | None = None
    type: str | None = None

    def properties(self) -> dict[str, str]:
        return {part: name for part, name in vars(self).items() if name and part != "types"}


_DEFAULT_ROUTES = {
    "patterns": NotionRoute(
        types=("concept", "entity", "synthesis"), title="Pattern Name", domain="Category", body="Description",
        tags="Projects Used", created="Date Discovered",
    ),
    "learnings": NotionRoute(
        types=("source-summary", "contradiction"), title="Learning", domain="Category", body="Insight",
        tags="Tags", created="Date Learned",
    ),
}  # fmt: skip


class NotionSettings(Table):
    """Which wiki pages go to which database, and into which of its properties.

    A database has only a name here. Its id is in the device's config, so that a cloned vault cannot choose
    where the person's token writes.
    """

    databases: Mapping[str, NotionRoute] = _NONE

    def check(self) -> None:
        for name, route in self.routes().items():
            if route.types is None:
                raise SettingError(("databases", name), 'needs page types, such as types = ["decision"]')
            named = list(route.properties().values())
            if twice := next((one for one in named if named.count(one) > 1), None):
                raise SettingError(("databases", name), f"maps two parts of a page to '{twice}'")

    def routes(self) -> dict[str, NotionRoute]:
        """Each database's route, over its default. Those that the vault names come first and win a type."""
        routes = {}
        for name, route in self.databases.items():
            given = {key: value for key, value in vars(route).items() if value is not None}
            routes[name] = NotionRoute(**vars(_DEFAULT_ROUTES.get(name, NotionRoute())) | given)
        return routes | {name: route for name, route in _DEFAULT_ROUTES.items() if name not in routes}


class TodoistSettings(Table):
    """Where new tasks go."""

    project: str = ""  # a name or an id; "" is the Inbox
    labels: tuple[str, ...] = ()


class CalendarSettings(Table):
    """How times are read. The profiles and the calendar to write in belong to the device."""

    timezone: str = ""  # such as "Europe/Berlin"; "" is this machine's
    minutes: int = 30  # the length of a new event that has no end

    def check(self) -> None:
        if self.minutes < 1:
            raise SettingError(("minutes",), "must be 1 or more")


def table_name(kind: type) -> str:
    return kind.__name__.removesuffix("Settings").lower()


TABLES = {table_name(kind): kind for kind in Table.__subclasses__() if kind.__name__.endswith("Settings")}
