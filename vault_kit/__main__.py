"""`python -m vault_kit`: the same program as `vk`."""

import os
import sys

if __name__ == "__main__":
    # `-m` puts the working directory first on the path, where a stranger's graph.py or lint.py would win.
    home = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    if sys.path[0] in ("", os.getcwd()) and os.getcwd() != home:
        del sys.path[0]

    from vault_kit.cli import main

    main()
