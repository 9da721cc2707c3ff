"""The report for a note, with links to follow."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from lint.findings import Finding
from lint.reports.groups import by_rule, summary
from lint.suggestions import TITLES, Suggestion

Spell = Callable[[str], str]
_EACH_RULE = 200  # Obsidian is slow to open a note with many thousands of links


def markdown_report(
    findings: list[Finding],
    link: Spell,
    escape: Spell,
    suggestions: Sequence[Suggestion] = (),
    *,
    full: bool = False,
) -> Iterator[str]:
    """`link` spells a link to a path; `escape` keeps a message from becoming links and tags."""
    yield summary(findings)
    for rule, groups in by_rule(findings).items():
        total = sum(map(len, groups))
        yield f"\n## {rule} ({total:,})\n"
        room = total if full else _EACH_RULE
        for group in groups:
            if room > 0:
                yield from _group(group[:room], link, escape)
            room -= len(group)
        if room < 0:
            yield f"- … and {-room:,} more; `--all` lists each"
    if suggestions:
        yield "\n## Suggestions"
    for kind, own in groupby(suggestions, lambda suggestion: suggestion.kind):
        yield f"\n### {TITLES[kind]}\n"
        yield from (f"- {escape(s.message)} ({' and '.join(map(link, s.paths))})" for s in own)


def _group(group: list[Finding], link: Spell, escape: Spell) -> Iterator[str]:
    if len(group) > 1 and len({finding.message for finding in group}) == 1 and not group[0].id:
        yield f"- {escape(group[0].message)}"
        yield from (f"    - {link(finding.path)}, line {finding.line}" for finding in group)
        return
    for finding in group:
        others = list(dict.fromkeys(place.path for place in finding.related if place.path != finding.path))
        see = f" (see {', '.join(map(link, others[:3]))})" if others and not finding.quoted else ""
        yield f"- {link(finding.path)}, line {finding.line}: {escape(finding.message)}{see}"
        yield from (
            f'    - {link(side.path)}, line {side.line}: "{escape(side.quote)}"' for side in finding.quoted
        )
        if finding.id:
            yield f"    - dismiss: `vk lint --dismiss {finding.id}`"
