"""Chooses this device's reviewer, from the user's settings and never from a vault's."""

import os
import re
from typing import Annotated, Literal, NamedTuple, get_args
from urllib.parse import urlsplit

import msgspec
from msgspec import Meta

from indexer.errors import VaultError
from vault_kit.settings import device_file, device_settings, environment_setting, nearest

ReviewerName = Literal["rules", "agent", "llm"]
NAMES: tuple[ReviewerName, ...] = get_args(ReviewerName)
# Where each one sends the text under review, which a person should know before choosing it.
PROGRAMS = {
    "claude": "Claude Code; sends the text under review to Anthropic",
    "codex": "Codex; sends the text under review to OpenAI",
    "ollama": "Ollama; runs on this machine, or where OLLAMA_HOST says",
}
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")
PACK_TOKENS = 12_000
LOCAL_PACK_TOKENS = 6_000  # for an endpoint, which is often a small model with a small context


class ReviewerSettings(msgspec.Struct, forbid_unknown_fields=True):
    """The `[reviewer]` table of the user's config.toml."""

    use: Literal["", "rules", "agent", "llm", "claude", "codex", "ollama"] = ""
    model: str = ""
    endpoint: str = ""
    api_key_env: str = ""
    command: list[str] = []
    timeout: Annotated[float, Meta(gt=0, le=86_400)] = 300
    pack_tokens: Annotated[int, Meta(ge=3000)] | None = None

    @property
    def has_model(self) -> bool:
        return bool(self.use in PROGRAMS or self.endpoint or self.command)

    @property
    def address(self) -> str:
        """The model's server, if it has one."""
        return self.endpoint or (_ollama_address() if self.use == "ollama" else "")


def _ollama_address() -> str:
    """As Ollama reads OLLAMA_HOST: any part may be left out, and "every interface" means this machine."""
    given = os.environ.get("OLLAMA_HOST", "").strip().strip("\"'")
    host = f"[{given}]" if re.fullmatch(r"[\da-fA-F]*:[\da-fA-F]*:[\da-fA-F:]*", given) else given
    try:
        url = urlsplit(host if "://" in host else f"//{host}")
        port = url.port or {"http": 80, "https": 443}.get(url.scheme, 11434)
    except ValueError:
        raise VaultError(f"OLLAMA_HOST is '{given}', which is not HOST, HOST:PORT or a URL") from None
    name = url.hostname if url.hostname and url.hostname not in ("0.0.0.0", "::") else "localhost"
    return f"{url.scheme or 'http'}://{f'[{name}]' if ':' in name else name}:{port}{url.path}"


class Reviewer(NamedTuple):
    name: ReviewerName
    settings: ReviewerSettings

    @property
    def label(self) -> str:
        """The reviewer's name in notes and reports, such as `llm:claude`."""
        if self.name != "llm":
            return self.name
        program = self.settings.use if self.settings.use in PROGRAMS else ""
        model = re.sub(r"[^\w./-]+", "-", self.settings.model or program)
        return f"llm:{model}" if model else "llm"

    @property
    def is_remote(self) -> bool:
        """Whether a pack may leave this machine. Where a command sends it cannot be known."""
        settings = self.settings
        if self.name != "llm":
            return False
        if settings.use != "ollama" and (settings.use in PROGRAMS or settings.command):
            return True
        return bool(settings.address) and urlsplit(settings.address).hostname not in _THIS_MACHINE

    @property
    def pack_tokens(self) -> int:
        """0 for `rules`, which has no context to fill."""
        if self.name == "rules":
            return 0
        is_local = self.name == "llm" and (self.settings.endpoint or self.settings.use == "ollama")
        return self.settings.pack_tokens or (LOCAL_PACK_TOKENS if is_local else PACK_TOKENS)

    @property
    def part_tokens(self) -> int:
        """How much evidence one candidate should hold, to leave room for all else in a pack."""
        return self.pack_tokens // 3 or 1_000_000


def choose_reviewer(name: str | None = None) -> Reviewer:
    """The named reviewer, or this device's: the one it is set to, its model if it has one, or `rules`."""
    where = device_file()
    try:
        settings = msgspec.convert(device_settings().get("reviewer", {}), ReviewerSettings)
    except msgspec.ValidationError as error:
        raise VaultError(f"[reviewer] in {where} is not right: {error}") from None
    usual = settings.use if settings.use in NAMES else "llm" if settings.has_model else "rules"
    name = name or environment_setting("device.reviewer") or usual
    if name not in NAMES:
        raise VaultError(f"there is no reviewer '{name}'; {nearest(name, NAMES)}")
    if name == "llm" and not settings.has_model:
        raise VaultError(
            f'no llm is set up. Under [reviewer] in {where}, set use = "claude", "codex" or "ollama", '
            'or endpoint = "URL" with a model, or command = ["program", "argument"].'
        )
    return Reviewer(NAMES[NAMES.index(name)], settings)
