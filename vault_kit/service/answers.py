"""Questions to the vault, answered without what superseded memories said."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from vault_kit.wiki import answer_question

if TYPE_CHECKING:
    from vault_kit.memory import Outdated
    from vault_kit.review import Run
    from vault_kit.snapshot import Snapshot
    from vault_kit.wiki import CitedAnswer


def ask(vault: Snapshot, question: str, reviewer: str | None = "rules") -> CitedAnswer:
    """Only reads, and refreshes by itself. Any reviewer but `llm` gives passages."""
    return answer_question(vault, question, reviewer, _outdated_test(vault))


def ask_and_save(vault: Snapshot, question: str, reviewer: str | None) -> tuple[Run, CitedAnswer]:
    """File the answer as a page of the wiki, or a miss as a stub. The caller finishes the run."""
    from vault_kit.review import Run
    from vault_kit.wiki import save_answer

    run = Run(vault, "ask", reviewer)
    return run, save_answer(run, question, _outdated_test(vault))


def _outdated_test(vault: Snapshot) -> Callable[[str], bool]:
    """Memory is read at the first text, so an answer from the person's own notes does not pay for it."""

    @cache
    def outdated() -> Outdated:
        from vault_kit.memory import Outdated

        return Outdated.of(vault)

    return lambda text: bool(outdated()) and outdated().holds(text)
