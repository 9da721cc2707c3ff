"""One round with the other devices: fetch, merge, commit this device's share, and push if that is allowed."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from indexer.messages import counted
from indexer.paths import normalise
from vault_kit.changes import Claims, recover, vault_lock
from vault_kit.devices.git import merge
from vault_kit.devices.git.repository import Dirty, GitError, Repository, Upstream, complaint
from vault_kit.devices.lanes import is_agent_copy
from vault_kit.settings import (
    CONFIG_NAME,
    GitSettings,
    device_id,
    device_settings,
    environment_setting,
    is_contributor,
)
from vault_kit.snapshot import Private, Snapshot
from vault_kit.system import read_or_none

_MARKERS = re.compile(rb"(?ms)^<{7} .*?^={7}\r?$.*?^>{7} ")


class Share:
    """Which changed files this device commits."""

    def __init__(self, vault: Snapshot, repository: Repository) -> None:
        self._vault = vault
        self._repository = repository
        self._device = device_id()
        self.state_file = repository.prefix + vault.config.paths.session_state  # nobody's to commit
        self.publishes = not is_contributor()
        self._contributes = self.publishes or environment_setting("device.contribute") is not False

    def vault_path(self, path: str) -> str:
        """Empty for a file of the repository that lies outside the vault."""
        prefix = self._repository.prefix
        return normalise(path.removeprefix(prefix)) if path.startswith(prefix) else ""

    def is_excluded(self, entry: Dirty) -> bool:
        """Whether `exclude` keeps the file back. A deletion is committed, since it only removes text."""
        path = self.vault_path(entry.path)
        return bool(path) and not entry.is_deleted and Private.EXCLUDED in self._vault.privacy.of(path)

    def holds(self, entry: Dirty) -> bool:
        config, path = self._vault.config, self.vault_path(entry.path)
        is_hidden = any(not name or name.startswith(".") for name in path.split("/"))
        if entry.is_staged or is_hidden or path.lower() == config.paths.session_state.lower():
            return False
        if owner := config.owner_of(path):
            is_cleanup = self.publishes and entry.is_deleted and is_agent_copy(config, path)
            return is_cleanup or (owner == self._device and self._contributes)
        zone = config.zone(path)
        if not self.publishes or zone == "evidence" or entry.is_deleted:
            return self.publishes and zone != "human"
        data = read_or_none(self._repository.top / entry.path) or b""
        if zone == "human":  # some layouts keep the tool's notes among the person's
            return path.endswith(".md") and self._claims.holds(data)
        if b"<<<<<<< " in data and _MARKERS.search(data):
            self._vault.observer.warn(f"{path} holds conflict markers, so it is not committed")
            return False
        return True

    @cached_property
    def _claims(self) -> Claims:
        return Claims(self._vault.root, self._vault.config)


_PUSHED = "vault-kit.pushed"  # in the clone's own git settings, which no other clone can set
_ATTEMPTS = 4

# Before a clone's first push: given where it goes and the files that it takes, whether to go on.
Announce = Callable[[str, list[str]], bool]


@dataclass
class Synced:
    role: Literal["publisher", "contributor"]
    upstream: str | None
    merged: list[str] = field(default_factory=list)  # files that came in
    committed: list[str] = field(default_factory=list)
    left: list[str] = field(default_factory=list)  # changed here, and not this device's to commit
    stranded: list[str] = field(default_factory=list)  # those of them that are the publisher's
    excluded: list[str] = field(default_factory=list)  # those of them that only `exclude` keeps back
    commit: str | None = None
    pushed: bool = False
    is_ahead: bool = False  # whether the branch has commits that the remote lacks


class Syncer:
    """The steps of one `vk git sync`. `synced` collects what they did."""

    def __init__(self, vault: Snapshot) -> None:
        vault.config.require("sources")
        self._vault = vault
        self._repository = Repository(vault.root)
        self._repository.require_calm()
        self._share = Share(vault, self._repository)
        self._upstream = self._repository.upstream
        upstream = str(self._upstream) if self._upstream else None
        self.synced = Synced("publisher" if self._share.publishes else "contributor", upstream)
        self._warn_of_missing_role()

    def fetch(self) -> None:
        if self._upstream is None:
            return
        remote = self._upstream.remote
        done = self._repository.run("fetch", "--quiet", "--no-tags", "--", remote, check=False)
        if done.returncode:
            reason = complaint(done).replace("fatal: ", "").rstrip(".")
            raise GitError(f"cannot fetch from {remote}: {reason}. Sync again when `git fetch` works.")

    def preview(self) -> None:
        """Say what would be committed, without the network and without a write."""
        self.synced.committed = self._own_files()

    def merge_and_commit(self) -> None:
        """All or nothing: a conflict leaves the branch, the index and the files as they were."""
        repository = self._repository
        with vault_lock(self._vault.root):
            for warning in recover(self._vault.root):
                self._vault.observer.warn(warning)
            merge.settle_interrupted(repository)
            head, own = repository.commit_at("HEAD"), self._own_files()
            theirs = repository.commit_at(self._upstream.ref) if self._upstream else None
            ours = merge.tree_with(repository, head, own) if own else head
            commit = self._combined(head, ours, theirs, len(own))
            if commit and commit != head:
                merge.check_out(repository, head, own, ours, commit)
                self.synced.merged += repository.changed(ours, commit)
                self.synced.committed += own
            self.synced.commit, self.synced.is_ahead = commit, commit not in (None, theirs)

    def push(self, asked: bool | None, announce: Announce) -> None:
        """`asked` is the command line's word; without one, the settings decide."""
        if not self._may_push(asked):
            return
        repository, upstream = self._repository, self._upstream
        if upstream is None:
            raise GitError(f"{repository.top} has no remote to push to. Run `git remote add origin URL`.")
        self._warn_of_missing_settings()
        if self.synced.is_ahead and _PUSHED not in repository.settings:
            outgoing = repository.changed(repository.commit_at(upstream.ref), "HEAD")
            if not announce(str(upstream), list(outgoing)):
                return
        for _ in range(_ATTEMPTS):
            if not self.synced.is_ahead or not (refusal := self._try_push(upstream)):
                return
            self.fetch()  # another device was quicker
            self.merge_and_commit()
        raise GitError(
            f"{upstream} keeps changing ({refusal}). Everything is committed here; sync again in a moment."
        )

    def warm_index(self) -> None:
        """Index what the sync changed now, since a hook has no time for that."""
        if (self.synced.merged or self.synced.committed) and self._vault.cache.is_built():
            self._vault.refresh()

    def _may_push(self, asked: bool | None) -> bool:
        """`git.push` counts only after a first push, so that a cloned vault cannot send notes away."""
        chosen = environment_setting("git.push") if asked is None else asked
        if chosen is not None:
            return bool(chosen)
        is_set = self._vault.config.get(GitSettings).push
        if is_set and _PUSHED not in self._repository.settings:
            self._vault.observer.warn(
                "git.push has no effect until this clone has pushed once: `vk git sync --push`"
            )
            return False
        return is_set

    def _warn_of_missing_role(self) -> None:
        """A device without a role publishes, as a lone one should. Two publishers come into conflict."""
        if (
            not self._share.publishes
            or device_settings().get("role")
            or environment_setting("device.publish")
        ):
            return
        subjects = self._repository.text("log", "--no-show-signature", "-100", "--format=%s", check=False)
        if set(re.findall(r"(?m)^Sync ([\w-]+): [\d,]+ files?$", subjects)) - {device_id()}:
            self._vault.observer.warn(
                "other devices sync this vault, and this one publishes because it has no role. "
                "Run `vk init --role contributor`, or `--role publisher` on one device only."
            )

    def _warn_of_missing_settings(self) -> None:
        """Warn if vault-kit.toml is not committed: other devices need it, and a sync never commits it."""
        path = self._repository.prefix + CONFIG_NAME
        if self._repository.run("cat-file", "-e", f"HEAD:{path}", check=False).returncode:
            self._vault.observer.warn(
                f"{CONFIG_NAME} is not committed, so a clone will have no layout. "
                f"Run `git add {CONFIG_NAME}` and `git commit`, then sync again."
            )

    def _try_push(self, upstream: Upstream) -> str:
        """Git's reason if another device was quicker, and nothing if the push went through."""
        repository = self._repository
        tracking = [] if f"branch.{repository.branch}.remote" in repository.settings else ["--set-upstream"]
        target = f"HEAD:refs/heads/{upstream.branch}"
        done = repository.run("push", "--quiet", *tracking, "--", upstream.remote, target, check=False)
        if done.returncode:
            reason = complaint(done)
            if any(sign in reason for sign in ("fetch first", "non-fast-forward", "cannot lock ref")):
                return reason
            raise GitError(f"cannot push to {upstream}: {reason}. Everything is committed here.")
        if _PUSHED not in repository.settings:
            repository.run("config", _PUSHED, "true")
        self.synced.pushed, self.synced.is_ahead = True, False
        return ""

    def _own_files(self) -> list[str]:
        dirty = self._repository.dirty()
        self._share = Share(self._vault, self._repository)  # the run may have claimed notes since
        held = [entry for entry in dirty if self._share.holds(entry)]
        self.synced.excluded = [entry.path for entry in held if self._share.is_excluded(entry)]
        own = [entry.path for entry in held if entry.path not in self.synced.excluded]
        self.synced.left = sorted({entry.path for entry in dirty} - set(own) - {self._share.state_file})
        paths = {} if self._share.publishes else {p: self._share.vault_path(p) for p in self.synced.left}
        self.synced.stranded = [p for p, at in paths.items() if at and self._vault.config.is_shared(at)]
        return own

    def _combined(self, head: str | None, ours: str | None, theirs: str | None, files: int) -> str | None:
        """The commit that holds both sides. History stays a line unless each side has commits of its own."""
        repository = self._repository
        message = f"Sync {device_id()}: {counted(files, 'file')}"
        base = repository.text("merge-base", head, theirs, check=False) if head and theirs else None
        if theirs is None or base == theirs:
            return repository.commit(ours, [head], message) if ours and files else head
        if head and not base:
            way_out = "If it is the right remote, run `git pull --allow-unrelated-histories` once."
            raise GitError(f"{self._upstream} shares no history with this repository. {way_out}")
        if ours is None or (base == head and not files):
            return theirs
        tree = merge.merged_tree(repository, base or repository.empty_tree, ours, theirs, self._is_copy)
        if base == head:
            return repository.commit(tree, [theirs], message) if repository.changed(theirs, tree) else theirs
        own = repository.commit(ours, [head], message) if files else head
        return repository.commit(tree, [own, theirs], f"Merge {self._upstream} on {device_id()}")

    def _is_copy(self, path: str) -> bool:
        return is_agent_copy(self._vault.config, self._share.vault_path(path))
