from datetime import date

import pytest

from vault_kit.wiki.log import HEADER, LogEntry, check_log, lines_to_append, read_log


@pytest.mark.parametrize("style", ["heading", "list"])
def test_entries_are_read_back(style):
    entries = [
        LogEntry(date(2026, 4, 13), "ingest", "a | b.md", "7 pages touched", "codex"),
        LogEntry(date(2026, 4, 13), "query", "[[Hive|box]]", "", "claude"),
        LogEntry(date(2026, 4, 14), "lint", "wiki", "one — two", "vk"),
    ]
    text = HEADER
    for entry in entries:
        text += lines_to_append(text, entry, style)
    assert read_log(text) == entries
    assert check_log(text) == []
    assert text.count("2026-04-13") == (1 if style == "list" else 2)


def test_bad_lines_are_named_and_examples_are_not():
    text = (
        "# Log\n```\n## [DATE] op | x\n```\n## [2026-02-30] ingest | a\n## Tuesday\n## [2026-03-01] eat | a\n"
        "- a detail\n## 2026-03-02 — Bulk ingest\n## 2026-03-03\n- did things\n  - nested\n"
    )
    assert [bad.line for bad in check_log(text)] == [5, 6, 7, 9, 11]
    assert read_log(text)[-1] == LogEntry(date(2026, 3, 2), "", "Bulk ingest")
