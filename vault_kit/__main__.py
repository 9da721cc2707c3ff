"""The program's entry point, as `vk` and as `python -m vault_kit`."""

import os
import sys


def main() -> None:
    """A watcher's answer comes before the command line is even imported."""
    from vault_kit.client import ask_watcher

    if (code := ask_watcher(sys.argv[1:])) is not None:
        os._exit(code)  # all is written, and Python's own way out would be a tenth of the time

    import atexit
    import gc

    gc.set_threshold(200_000)  # a command makes many objects and few cycles, and so do its imports
    # Registered first, this runs once threads have ended and libraries have tidied up. All that it skips is
    # Python freeing each object.
    codes: list[int] = []
    atexit.register(lambda: codes and os._exit(codes[0]))

    from vault_kit import cli

    cli.main(codes.append)


if __name__ == "__main__":
    # `-m` puts the working directory first on the path, where a stranger's graph.py or lint.py would win.
    home = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    if sys.path[0] in ("", os.getcwd()) and os.getcwd() != home:
        del sys.path[0]
    main()
