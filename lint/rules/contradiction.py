from collections.abc import Iterable

from lint.context import Context
from lint.findings import Fault
from lint.rule import rule


@rule("contradiction", "contradictions", "warning")
def contradiction(context: Context) -> Iterable[Fault]:
    """Two statements give the same attribute of the same thing different values.

    One note says `port: 5432`, and another that the server "listens on port 3306". Whoever reads only one of
    them is misled. The finding quotes each side and says which is newer; which is right is for you to say.
    Correct one, mark its page as superseded, or run `vk lint --dismiss ID` if both are true.

    Other platforms and periods, two journal entries, plans, questions, examples, quotations, code, templates
    and archives are left alone.
    """
    from lint.contradictions.disputes import disputes_of, faults_of
    from lint.contradictions.store import conflicts_in

    return faults_of(disputes_of(context, conflicts_in(context), context.is_wanted))
