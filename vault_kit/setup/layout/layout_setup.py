"""Give a vault a layout: scaffold a new one, or adopt what is there. No existing text is replaced unasked."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from indexer.edit import read_block
from indexer.errors import VaultError
from indexer.messages import counted
from indexer.paths import glob_matcher, is_inside
from vault_kit.changes import Changeset
from vault_kit.settings import CONFIG_NAME, AdoptedSettings, Config, ZonesSettings, layout_names, nearest
from vault_kit.setup.layout.adoption import (
    loose_pages,
    occupied,
    outermost,
    recognise,
    register_cited,
    wiki_pages,
)
from vault_kit.setup.layout.habits import Habits, habits_of
from vault_kit.setup.layout.settings_file import SettingsFile
from vault_kit.setup.template_loader import render
from vault_kit.snapshot import Snapshot
from vault_kit.wiki import LogEntry, add_missing, is_hand_kept, new_log, rebuild_index

# Asks the person a yes-or-no question. None means that nobody is there to answer.
Ask = Callable[[str], bool | None]
_LOOSE = "*.md"


@dataclass
class SetupReport:
    layout: str = ""
    recognised: str | None = None  # the preset that the vault's files suggest
    claimed: list[str] = field(default_factory=list)  # places with notes that now belong to the tool
    kept: list[str] = field(default_factory=list)  # places with notes that stay the person's
    registered: int = 0  # raw sources entered as processed
    remarks: list[str] = field(default_factory=list)


class LayoutSetup:
    """Plans one run of `vk init`. It leaves `vault.config` as the changeset will make it."""

    def __init__(self, vault: Snapshot, changes: Changeset, ask: Ask, allow: Iterable[str] = ()) -> None:
        self._vault, self._changes, self._ask = vault, changes, ask
        self._allowed = glob_matcher(allow)
        self._is_first = vault.config.layout is None
        excluded = glob_matcher(vault.config.exclude)
        self._files = [path for path in changes.files() if not excluded(path)]
        self._report = SetupReport()

    def plan(self, layout: str | None) -> SetupReport:
        self._report.layout = self._choose(layout)
        settings = SettingsFile(self._changes.read(CONFIG_NAME), self._report.layout)
        habits = self._habits(settings.config)
        if self._is_first:
            self._follow_raw_folder(settings)
            for (table, key), value in habits.settings.items():
                settings.suggest(table, key, value)
            if habits.folders:
                self._remark(f"New pages will follow this wiki's own; [adopted] in {CONFIG_NAME} says how.")
            self._claim(settings)
        else:
            self._claim_again(settings)
        self._claim_loose_pages(settings)
        self._follow_folders(settings, habits.folders)
        self._lift_caps(settings)
        self._changes.write_setting(CONFIG_NAME, settings.text)
        config = self._vault.config = settings.config
        self._write_missing_files(config)
        if config.paths.wiki_index and self._is_open(config.paths.wiki_index):
            self._start_wiki(config)
        return self._report

    def _choose(self, named: str | None) -> str:
        if named is not None and named not in layout_names():
            raise VaultError(f"there is no layout '{named}'; {nearest(named, layout_names())}")
        if current := self._vault.config.layout:
            if named not in (None, current):
                raise VaultError(
                    f"this vault already has the '{current}' layout. To change it, edit `layout` in "
                    f"{CONFIG_NAME} and move its notes with `vk move`."
                )
            return current
        found = self._report.recognised = recognise(self._changes.root, self._files)
        if not found or named == found:
            return named or "default"
        if named or self._ask(f"This vault follows the '{found}' convention. Use that layout?") is False:
            self._remark(f"Its folders suggest the '{found}' layout.")
            return named or "default"
        self._remark(f"Recognised the '{found}' layout from the folders that are here.")
        return found

    def _follow_raw_folder(self, settings: SettingsFile) -> None:
        """Many wikis keep their sources beside the wiki's folder, not in it."""
        paths = settings.config.paths
        beside = paths.raw.rpartition("/")[2]
        exists = self._changes.exists
        if paths.raw and not exists(paths.raw) and exists(paths.wiki) and self._changes.files(beside):
            settings.set("paths", "raw", beside)

    def _claim(self, settings: SettingsFile) -> None:
        for place, notes in occupied(settings.config, self._files):
            if self._may_claim(place, notes):
                self._report.claimed.append(place)
                continue
            self._report.kept.append(place)
            if moved := settings.keep_human(place):
                self._remark(f"{place} stays yours; vault-kit uses {moved} instead.")
            else:
                self._remark(
                    f"{place} was here before, so it stays yours. `vk init --yes` lets vault-kit write there."
                )

    def _claim_again(self, settings: SettingsFile) -> None:
        """Offer once more the places that the layout needs and an earlier run left to the person."""
        zones = Config({"layout": self._report.layout, "paths": settings.table("paths")}).get(ZonesSettings)
        for place in settings.zone("human"):
            if place in zones.machine + zones.evidence:
                if self._may_claim(place, sum(is_inside(path, place) for path in self._files)):
                    settings.set("zones", "human", [kept for kept in settings.zone("human") if kept != place])
                    self._report.claimed.append(place)
                else:
                    self._report.kept.append(place)

    def _claim_loose_pages(self, settings: SettingsFile) -> None:
        """A flat wiki has no folder to claim. The layout's own files at the top stay the person's."""
        paths, pages = settings.config.paths, loose_pages(settings.config, self._files)
        if not pages:
            return
        these = f"{counted(len(pages), 'page')} at the top of the vault"
        if self._allowed(_LOOSE) or self._ask(f"The wiki has {these}. May vault-kit and agents write there?"):
            rules = filter(None, [*paths.pointers, paths.system_prompt, "README.md"])
            settings.add_to_zone("machine", _LOOSE)
            settings.add_to_zone("human", *rules)
            self._report.claimed.append(_LOOSE)
        elif self._is_first:
            self._remark(f"New sources leave the {these} alone. `vk init --yes` lets vault-kit patch them.")

    def _may_claim(self, place: str, notes: int) -> bool:
        held = "exists" if place in self._files else f"holds {counted(notes, 'note')}"
        return self._allowed(place) or bool(
            self._ask(f"{place} already {held}. May vault-kit and agents write there?")
        )

    def _habits(self, config: Config) -> Habits:
        paths = config.paths
        if not paths.wiki or not (self._is_first or config.get(AdoptedSettings).properties):
            return Habits({}, {})
        log, schema = (path and self._changes.read(path) for path in (paths.wiki_log, paths.wiki_schema))
        return habits_of(
            config, list(wiki_pages(self._changes, config, self._files)), log or "", schema or ""
        )

    def _follow_folders(self, settings: SettingsFile, folders: dict[str, str]) -> None:
        """New pages go where their like is, as far as vault-kit may write there."""

        def is_ours(folder: str) -> bool:
            return settings.config.zone(f"{folder}/page.md".removeprefix("./")) == "machine"

        for folder in dict.fromkeys(folders.values()):
            if folder != "." and not is_ours(folder) and folder not in settings.zone("human"):
                if self._may_claim(folder, sum(is_inside(path, folder) for path in self._files)):
                    settings.add_to_zone("machine", folder)
                    self._report.claimed.append(folder)
                elif self._is_first:
                    self._remark(f"{folder} stays yours. `vk init --yes` lets vault-kit write there.")
        usual = settings.config.folders.pages
        own = {
            type: folder for type, folder in folders.items() if folder != usual.get(type) and is_ours(folder)
        }
        if own:
            settings.set("folders", "pages", own | settings.table("folders").get("pages", {}))

    def _lift_caps(self, settings: SettingsFile) -> None:
        """Turn off the index's caps if a person keeps the index by hand."""
        self._vault.config = settings.config
        if self._is_first and is_hand_kept(self._vault, self._changes):
            for cap in ("index_pages", "index_lines"):
                settings.suggest("caps", cap, 0)

    def _write_missing_files(self, config: Config) -> None:
        zones = config.get(ZonesSettings)
        places = {zone: self._listed(getattr(zones, zone)) for zone in ("machine", "evidence")}
        places["human"] = ", ".join(f"`{place}`" for place in outermost(zones.human))
        for path, template in _own_files(config):
            if not self._changes.exists(path):
                if self._is_open(path):
                    text = render(f"setup/{template}.md.j2", config=config, paths=config.paths, **places)
                    self._changes.create(path, text, output=True)
            elif template == "policy" and self._report.claimed and not self._is_first:
                self._update_zones(
                    path, render("setup/policy.md.j2", config=config, paths=config.paths, **places)
                )
            elif self._is_first and (advice := self._advice(config, path, template)):
                self._remark(f"{path} is left as it is. {advice}")

    def _update_zones(self, path: str, policy: str) -> None:
        if read_block(self._changes.read(path) or "", "zones") is None:
            self._remark(f"If {path} lists where agents may write, add: {', '.join(self._report.claimed)}.")
        else:
            self._changes.write_block(path, "zones", (read_block(policy, "zones") or "").strip())

    def _advice(self, config: Config, path: str, template: str) -> str:
        """What the person should add to a file of their own that stands where the layout has one."""
        if template == "policy":
            return "Tell agents there to use `vk`, and to ask before --allow."
        if template == "pointer" and config.paths.policy not in (self._changes.read(path) or ""):
            return f"Add the line @{config.paths.policy} to it."
        return ""

    def _start_wiki(self, config: Config) -> None:
        paths, changes = config.paths, self._changes
        is_adopting = self._is_first or self._report.claimed
        if is_adopting and paths.wiki_sources and self._is_open(paths.wiki_sources):
            self._report.registered = register_cited(changes, config, self._files, self._vault.today)
            if count := self._report.registered:
                self._remark(
                    f"Entered {counted(count, 'cited source')} in {paths.wiki_sources} as processed."
                )
        if not changes.exists(paths.wiki_index):
            self._vault.refresh()
            rebuild_index(self._vault, changes)
        elif (
            is_adopting and config.zone(paths.wiki_index) == "machine" and is_hand_kept(self._vault, changes)
        ):
            self._vault.refresh()
            pages = filter(config.is_machine_page, self._files)
            if added := add_missing(self._vault, changes, paths.wiki_index, pages):
                self._remark(
                    f"{paths.wiki_index} keeps its lines, and gains {added:,} for pages that it lacked."
                )
        if paths.wiki_log and not changes.exists(paths.wiki_log):
            entry = LogEntry(self._vault.today, "init", f"{config.layout} layout")
            changes.create(paths.wiki_log, new_log(entry, config.formats.log), output=True)

    def _is_open(self, path: str) -> bool:
        """Whether the path lies outside what the person has just kept for themselves."""
        return not any(is_inside(path, place) for place in self._report.kept)

    def _listed(self, places: tuple[str, ...]) -> str:
        return ", ".join(f"`{place}`" for place in outermost(places) if self._is_open(place)) or "nowhere yet"

    def _remark(self, text: str) -> None:
        self._report.remarks.append(text)


def _own_files(config: Config) -> Iterator[tuple[str, str]]:
    """Each file that the layout starts with, and its template. Folders come when they are first needed."""
    yield from ((pointer, "pointer") for pointer in config.paths.pointers if config.paths.policy)
    for role in ("policy", "wiki_schema", "system_prompt", "router", "session_state", "seed"):
        if path := getattr(config.paths, role):
            yield path, role
