"""How `vk search` and `vk similar` print their results."""

import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

import click

from vault_kit.cli._session import NO_MATCH, Session

if TYPE_CHECKING:
    from vault_kit.searching.results import Explanation, Hit, SearchResults

limit_option = click.option(
    "--limit", type=click.IntRange(min=0), default=10, metavar="N", help="Show at most N notes. Default: 10."
)
mode_option = click.option(
    "--mode",
    type=click.Choice(["keyword", "hybrid"]),
    help="hybrid also searches by meaning. Default: keyword.",
)
# A note must not be able to send escape sequences to the terminal.
_CONTROLS = dict.fromkeys([*range(32), *range(127, 160)], " ")


def as_json(found: "SearchResults") -> dict[str, Any]:
    results = [
        {key: value for key, value in hit._asdict().items() if value is not None} for hit in found.results
    ]
    return {**found._asdict(), "results": results}


def report_hits(session: Session, found: "SearchResults", nothing: str) -> None:
    """Print the results, or say `nothing` and exit 1."""
    for notice in found.notices:
        session.note(notice.translate(_CONTROLS))
    session.report(as_json(found), lambda: _text(session, found), lambda: _markdown(session, found))
    if session.format == "text" and found.total > len(found.results):
        session.note(f"{len(found.results)} of {found.total:,} matches; --limit shows more.")
    if not found.total:
        if session.format != "json":
            session.note(nothing)
        session.exit(NO_MATCH)


def _text(session: Session, found: "SearchResults") -> Iterator[str]:
    def mark(text: str) -> str:
        return session.style(text, fg="yellow", bold=True)

    for hit in found.results:
        place = session.style(hit.path.translate(_CONTROLS), fg="cyan", bold=True) + f":{hit.line}"
        if session.colour:
            place = f"\x1b]8;;{hit.uri}\x1b\\{place}\x1b]8;;\x1b\\"
        yield f"{place}  {hit.heading.translate(_CONTROLS)}".rstrip()
        if hit.snippet:
            yield f"  {_highlighted(hit, mark, lambda text: text.translate(_CONTROLS))}"
        yield f"  {session.style(hit.uri, dim=True)}"
        if hit.explanation:
            yield from (f"  {line}" for line in _explained(hit.score, hit.explanation))
        yield ""


def _markdown(session: Session, found: "SearchResults") -> Iterator[str]:
    for hit in found.results:
        snippet = _highlighted(hit, lambda text: f"=={text}==", _as_text)
        yield f"- {session.vault.wikilink(hit.path, hit.heading)}" + (f" — {snippet}" if snippet else "")
        if hit.explanation:
            yield from (f"    - {_as_text(line)}" for line in _explained(hit.score, hit.explanation))


def _as_text(text: str) -> str:
    """Escaped, so that a pasted snippet adds no link, tag or markup to the note."""
    return re.sub(r"[\\`*_\[\]<#$%=~^|]", r"\\\g<0>", text.translate(_CONTROLS))


def _highlighted(hit: "Hit", mark: Callable[[str], str], escape: Callable[[str], str]) -> str:
    pieces, at = [], 0
    for start, end in hit.highlights:
        pieces += [escape(hit.snippet[at:start]), mark(escape(hit.snippet[start:end]))]
        at = end
    return "".join(pieces) + escape(hit.snippet[at:])


def _explained(score: float, why: "Explanation") -> Iterator[str]:
    total = " + ".join(f"{name} {value:.2f}" for name, value in why.parts.items()) or "no word to rank by"
    factors = "".join(f" × {name} {value:.2f}" for name, value in why.factors.items())
    yield f"score {score:.2f} = ({total}){factors}" if factors else f"score {score:.2f} = {total}"
    if why.words:
        yield "words in the whole note: " + ", ".join(
            f"{word} {value:.2f}" for word, value in why.words.items()
        )
