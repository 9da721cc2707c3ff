import re
from collections.abc import Iterator

from lint.context import Context
from lint.findings import Fault
from lint.rule import rule

_HOME = re.compile(
    r"(?:(?<![\w.:/~-])|(?<=file://)|(?<=file:///))"
    r"(?:(?:/mnt/[a-z])?/(?:Users|home)/(?!Shared\b)|[A-Za-z]:[\\/]+Users[\\/]+(?!Public\b))[\w.-]+|^/root(?=/)"
)


@rule("machine-path", "policy", "warning")
def machine_path(context: Context) -> Iterator[Fault]:
    """A property holds a path into one machine's home folder.

    It means nothing on another device, and gives a user name to whoever shares the vault. Write it from `~`,
    or relative to the vault.
    """
    for path, info in context.notes.items():
        written = str(info.properties)
        if not ("home/" in written or "Users" in written or "/root/" in written):
            continue
        for key, value in info.properties.items():
            home = next(filter(None, map(_HOME.search, _texts(value))), None)
            if home and not context.roles.is_archive(path):
                message = f"'{key}' holds the home folder {home[0]}; write ~ instead"
                yield Fault(path, context.line_of(path, key), 1, message, cause=f"{key} {home[0]}")


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)
