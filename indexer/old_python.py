"""Makes possessive quantifiers match rightly on Python before 3.11.5, such as Debian 12's.

There, `(?:ab?c)*+` keeps the text that its last, failed round had consumed (CPython's gh-106052), so that
most links go unseen and secrets may go unredacted. `(?>(?:ab?c)*)` means the same and works, so we have `re`
compile the one as the other. This touches private names, but only those of releases that no longer change.
"""

from importlib import import_module
from typing import Any


def mend_possessive_quantifiers() -> None:
    compiler: Any = import_module("re._compiler")
    original = compiler._compile

    def mended(operator: Any, operand: Any) -> tuple[Any, Any]:
        # A repeat of a single character has code of its own, which is sound.
        if operator is compiler.POSSESSIVE_REPEAT and not compiler._simple(operand[2]):
            return compiler.ATOMIC_GROUP, [(compiler.MAX_REPEAT, operand)]
        return operator, operand

    def compile_mended(code: list[int], pattern: Any, flags: int) -> None:
        original(code, [mended(*part) for part in pattern], flags)

    compiler._compile = compile_mended  # it calls itself by this name, so nested groups are mended too
