"""Load and check `vault-kit.toml`. A vault without one has default settings and no layout."""

import os
import re
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, TypeVar, get_args

from indexer.errors import VaultError
from indexer.files import decode, readable
from indexer.paths import folder_of, glob_matcher, is_inside, is_markdown, normalise
from vault_kit.settings.built_in import layout_name, over_built_in_schemas, over_preset
from vault_kit.settings.conversion import SettingError, convert, located, nearest, toml_hint
from vault_kit.settings.environment import environment_overrides
from vault_kit.settings.path_roles import ROOT, expand_roles
from vault_kit.settings.tables import (
    TABLES,
    CapsSettings,
    FoldersSettings,
    FormatsSettings,
    PathsSettings,
    ZonesSettings,
    table_name,
)

if TYPE_CHECKING:
    from vault_kit.settings.schemas import Schema

CONFIG_NAME = "vault-kit.toml"
CONFIG_VERSION = 1
_TOP_KEYS = ("version", "layout", "exclude", "schemas")
Zone = Literal["human", "machine", "evidence"]
# The folders of Sources/AGENT/, in each of which every device has one of its own.
Lane = Literal[
    "conversations", "conversation-summaries", "handoffs", "daily", "evidence", "memories", "captures",
    "sources",
]  # fmt: skip
T = TypeVar("T")


class Config:
    """The checked settings of one vault."""

    def __init__(self, values: dict[str, Any] | None = None) -> None:
        values = values or {}
        if convert(values.get("version", CONFIG_VERSION), int, ("version",)) > CONFIG_VERSION:
            raise SettingError(("version",), "is newer than this vault-kit can read; upgrade vault-kit")
        self.layout: str | None = layout_name(values)
        self._values = over_preset(self.layout, values) if self.layout else values
        self._text = ""
        self._tables: dict[type, Any] = {}
        exclude = convert(self._values.get("exclude", []), tuple[str, ...], ("exclude",))
        self.exclude: tuple[str, ...] = self._with_roles(exclude, ("exclude",))
        # What the person wrote is checked now. What only a preset gives is converted when first used.
        for name in values:
            if name in TABLES:
                self.get(TABLES[name])
            elif name not in _TOP_KEYS:
                hint = nearest(name, [*_TOP_KEYS, *sorted(TABLES)])
                raise SettingError((name,), f"is not a setting; {hint}")
        if "schemas" in values:
            self.schemas  # noqa: B018

    @classmethod
    def load(cls, root: str | os.PathLike[str]) -> "Config":
        try:
            with open(os.path.join(root, CONFIG_NAME), "rb") as file:
                source = decode(file.read()).announced(CONFIG_NAME)
        except FileNotFoundError:
            return cls()
        except (OSError, VaultError) as error:
            raise VaultError(f"cannot read {CONFIG_NAME}: {error}") from None
        config = cls.parse(readable(source.text))
        if (
            source.is_guess
            and not source.encoding.startswith("utf-")
            and not "".join(config.exclude).isascii()
        ):
            raise VaultError(
                f"{CONFIG_NAME} is not UTF-8, and a wrong guess at `exclude` would expose notes. "
                "Save it as UTF-8."
            )
        return config

    @classmethod
    def parse(cls, text: str) -> "Config":
        import tomllib

        try:
            config = cls(tomllib.loads(normalise(text)))
        except tomllib.TOMLDecodeError as error:
            hint = toml_hint(str(error), text)
            raise VaultError(f"{CONFIG_NAME} is not valid TOML: {error}{hint}") from None
        except RecursionError:
            raise VaultError(f"{CONFIG_NAME} is nested too deeply to be settings") from None
        except SettingError as error:
            raise located(CONFIG_NAME, error, text) from None
        config._text = text
        return config

    def mistake(self, key: tuple[str, ...], problem: str) -> VaultError:
        """An error that names a setting's line, for a fault that only the code using it can find."""
        return located(CONFIG_NAME, SettingError(key, problem), self._text)

    def get(self, table: type[T]) -> T:
        """One table of settings, such as `config.get(SearchSettings)`."""
        if table not in self._tables:
            name = table_name(table)
            values = self._values.get(name, {})
            if isinstance(values, dict):
                values = values | environment_overrides(name)
            self._tables[table] = self._with_paths(name, convert(values, table, (name,)))
        settings: T = self._tables[table]
        return settings

    def _with_paths(self, name: str, settings: Any) -> Any:
        """The table with its paths expanded. Those that decide where files are written are checked too."""
        if name not in ("paths", "zones", "folders"):
            places = (key for key in getattr(settings, "PLACES", ()) if getattr(settings, key))
            expanded = {key: self._with_roles(getattr(settings, key), (name, key)) for key in places}
            return type(settings)(**vars(settings) | expanded) if expanded else settings
        paths = settings if name == "paths" else self.paths
        expanded = {
            key: expand_roles(paths, value, (name, key), globs=name == "zones")
            for key, value in vars(settings).items()
        }
        return type(settings)(**expanded)

    def _with_roles(self, value: Any, key: tuple[str, ...]) -> Any:
        """A place, a tuple of places, or a mapping from places, each as the vault spells it."""
        if isinstance(value, tuple):
            return tuple(place for item in value if (place := self._with_roles(item, key)))
        if isinstance(value, dict):
            return {place: item for name, item in value.items() if (place := self._with_roles(name, key))}
        if re.match(r"~[/\\]|[A-Za-z]:[/\\]|\{\w+\}(?:[/\\]|\Z)", value):  # a role, or a slip to refuse
            return expand_roles(self.paths, value, key, globs=True)
        return normalise(value.strip()).replace("\\", "/").removeprefix("./").strip("/") or value

    @property
    def paths(self) -> PathsSettings:
        return self.get(PathsSettings)

    @property
    def folders(self) -> FoldersSettings:
        return self.get(FoldersSettings)

    @property
    def formats(self) -> FormatsSettings:
        return self.get(FormatsSettings)

    @property
    def caps(self) -> CapsSettings:
        return self.get(CapsSettings)

    @cached_property
    def schemas(self) -> dict[str, "Schema"]:
        """The schemas in force, by name. One named like a built-in schema starts from that."""
        from dataclasses import replace

        from vault_kit.settings.schemas import Schema

        written = self._values.get("schemas", {})
        if not written:
            return {}
        if isinstance(written, dict):
            written = over_built_in_schemas(written)
        schemas = {}
        for name, schema in convert(written, dict[str, Schema], ("schemas",)).items():
            if not {"folders", "note_types"} & set(written[name]):
                raise SettingError(("schemas", name), "covers no notes; give it `folders` or `note_types`")
            folders, skip = (
                expand_roles(self.paths, getattr(schema, key), ("schemas", name, key), globs=True)
                for key in ("folders", "skip")
            )
            if folders or (schema.note_types and not schema.folders):
                schemas[name] = replace(schema, folders=folders, skip=skip)
        return schemas

    @property
    def ledger_folder(self) -> str:
        """Even a vault without a layout has ledgers."""
        return self.paths.state or "vault-kit state"

    def require(self, role: str) -> str:
        """The path that plays `role`, for a command that cannot work without it."""
        path: str = getattr(self.paths, role)
        if path:
            return path
        if self.layout is None:
            raise VaultError("this command needs a layout, and the vault has none. Run `vk init` first.")
        raise VaultError(f"the '{self.layout}' layout has no {role}. Set paths.{role} in {CONFIG_NAME}.")

    def zone(self, path: str) -> Zone:
        return next((zone for zone, covers in self._zones if covers(path)), "human")

    def is_fixture(self, path: str) -> bool:
        """Whether the note is part of the layout itself, such as the policy, an index, a log or the inbox."""
        return path.lower() in self._fixtures

    def is_wiki_page(self, path: str) -> bool:
        """Whether the file is a page of the wiki: not its index, its log, a raw source or another role's."""
        in_wiki, elsewhere = self._wiki
        return is_markdown(path) and in_wiki(path) and not elsewhere(path)

    def is_machine_page(self, path: str) -> bool:
        """Whether it is a page of the wiki that vault-kit may patch."""
        return self.is_wiki_page(path) and self.zone(path) == "machine"

    def lane_of(self, path: str) -> tuple[str, str, str] | None:
        """The agent, lane and device of a file in the agents' archive."""
        names = _below(self.paths.sources, path)
        return (names[0], names[1], names[2]) if len(names) > 3 and names[1] in get_args(Lane) else None

    def owner_of(self, path: str) -> str | None:
        """The device whose partition holds the file; None for a file that all devices share."""
        if lane := self.lane_of(path):
            return lane[2]
        if len(names := _below(self.paths.agent_knowledge, path)) > 2:
            return names[1]
        if len(names := _below(self.paths.state, path)) == 2 and path.endswith(".jsonl"):
            return names[1].removesuffix(".jsonl")
        return None

    def is_shared(self, path: str) -> bool:
        """Whether the file is the publisher's to write and to commit."""
        is_local = path.lower() == self.paths.session_state.lower() or "/." in f"/{path}"
        return self.zone(path) != "human" and not is_local and self.owner_of(path) is None

    def raw_type(self, path: str) -> str | None:
        """The kind of raw source that the layout keeps where `path` is."""
        return next((kind for kind, folder in self.folders.raw.items() if is_inside(path, folder)), None)

    def type_in(self, path: str, choices: Iterable[str]) -> str | None:
        """The first of these types of note that the layout keeps in the folder of `path`."""
        homes = {**self.folders.memories, **self.folders.notes, **self.folders.pages}
        folder = folder_of(path).lower()
        return next((kind for kind in choices if kind in homes and homes[kind].lower() == folder), None)

    @cached_property
    def _role_paths(self) -> list[str]:
        return [
            path
            for path in (*vars(self.paths).values(), *self.paths.pointers)
            if isinstance(path, str) and path
        ]

    @cached_property
    def _fixtures(self) -> frozenset[str]:
        return frozenset(path.lower() for path in self._role_paths if is_markdown(path))

    @cached_property
    def _wiki(self) -> tuple[Callable[[str], bool], Callable[[str], bool]]:
        wiki = self.paths.wiki
        others = [path for path in self._role_paths if path != ROOT and not is_inside(wiki, path)]
        return glob_matcher([wiki]), glob_matcher([*others, "README.md"])

    @cached_property
    def _zones(self) -> list[tuple[Zone, Callable[[str], bool]]]:
        if "zones" not in self._values:
            return []
        zones = self.get(ZonesSettings)
        return [
            ("human", glob_matcher(zones.human)),
            ("evidence", glob_matcher(zones.evidence)),
            ("machine", glob_matcher(zones.machine)),
        ]


def _below(folder: str, path: str) -> list[str]:
    """The names that lead from the folder to the path; none if it lies elsewhere."""
    is_below = folder and path.lower().startswith(f"{folder.lower()}/")
    return path[len(folder) + 1 :].split("/") if is_below else []
