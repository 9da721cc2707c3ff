from collections.abc import Iterable

from lint.context import Context
from lint.findings import Fault
from lint.rule import rule


@rule("possible-contradiction", "contradictions", "info", default=False, ranked=True)
def possible_contradiction(context: Context) -> Iterable[Fault]:
    """Two related passages may disagree.

    A ranked list to read through, likeliest first; most pairs on it are fine. It finds what `contradiction`
    cannot be sure of. `--limit` sets its length, and `vk lint --dismiss ID` takes a pair off it.
    """
    from lint.contradictions.disputes import faults_of
    from lint.contradictions.possible import possible

    return faults_of(possible(context))
