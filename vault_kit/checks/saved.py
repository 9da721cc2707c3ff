"""Lint's saved reports and baselines."""

import datetime
import os
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from indexer.errors import UnreadableError, VaultError
from indexer.files import file_text
from indexer.language import parse_date
from indexer.markdown import GENERATED_PROPERTY
from indexer.paths import is_markdown
from lint import Baseline
from lint.findings import Finding
from vault_kit.changes import ReportCommand
from vault_kit.snapshot import Snapshot, left_out, shared_with, vault_path_of

if TYPE_CHECKING:
    from vault_kit.changes import Changeset

REPORT = "lint-report"
_FOLDER_WITHOUT_LAYOUT = "Lint reports"


def shareable(findings: list[Finding], without_private: list[Finding]) -> list[Finding]:
    """The findings that lint also makes, in the same words, when private notes have only their names."""

    def keys(finding: Finding) -> set[object]:
        return {(part.rule, part.path, part.message) for part in finding.parts or [finding]}

    known = {key for finding in findings for key in keys(finding)}
    return [finding for finding in without_private if keys(finding) <= known]


def save_report(
    vault: Snapshot,
    changes: "Changeset",
    render: Callable[[Snapshot], Iterable[str]],
    path: str | None = None,
) -> str:
    """Save today's report, over an earlier one of today's but never over a note of the person's.

    `render` is given the vault without the notes that are more private than the report.
    """
    if path is None:
        folder, title = vault.config.paths.reports or _FOLDER_WITHOUT_LAYOUT, f"Lint report {vault.today}"
        path = f"{folder}/{title}.md".removeprefix("./")
        if not changes.can_generate(path):
            path = changes.new_path(folder, title)
    else:
        file = vault.root / path
        if file.is_dir() or not (inside := vault_path_of(vault.folder, str(file))):
            raise VaultError(
                f"{path} is not a note inside the vault; give --report-to a path such as Reports/Lint.md"
            )
        path = inside if is_markdown(inside) else f"{inside}.md"
    if changes.can_generate(path) and not changes.changed_paths():
        changes.command = ReportCommand.LINT.value
    shared = shared_with(vault, path)
    changes.warnings += left_out(shared.missing)
    text = "\n".join([*render(shared.vault), *shared.remark()])
    changes.write_generated(
        path, f"# Lint report, {vault.today}\n\n{text}\n", REPORT, {"created": vault.today}
    )
    return path


def last_report(vault: Snapshot) -> tuple[datetime.date, str] | None:
    """The date and path of the newest saved report."""
    dated = [
        (day, path)
        for path, info in vault.catalog.infos(vault.graph.generated).items()
        if info.properties.get(GENERATED_PROPERTY) == REPORT
        and (day := parse_date(info.properties.get("created")))
        and day <= vault.today
    ]
    return max(dated, default=None)


def load_baseline(file: str) -> Baseline | None:
    try:
        with open(file, "rb") as stream:
            return Baseline.read(file_text(stream.read(), file), file)
    except FileNotFoundError:
        return None
    except UnreadableError as error:
        raise VaultError(f"{file} is not a lint baseline: {error}") from None


def save_baseline(
    vault: Snapshot, changes: "Changeset", file: str, findings: list[Finding]
) -> Callable[[], None]:
    """A file in the vault joins the changeset. For one outside, call the result once that is applied."""
    from vault_kit.system import write_atomically

    path = vault_path_of(str(vault.root), os.path.abspath(file))
    noted = {part.path for finding in findings for part in finding.parts or [finding]}
    text = Baseline.text_of(findings, vault.privacy.withheld(noted, path) if path else ())
    if path is None:
        return lambda: write_atomically(file, text.encode())
    if is_markdown(path):
        raise VaultError(
            f"a baseline is JSON, and {file} would be read as a note; name it lint-baseline.json"
        )
    if "/." in f"/{path}":
        changes.write_setting(path, text)
    else:
        changes.write_generated(path, text, Baseline.KIND)
    return lambda: None
