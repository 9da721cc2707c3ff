import subprocess
import sys

import pytest

from indexer.store.lock import folder_lock
from tests.support import REPOSITORY

HOLD = """
import sys
from indexer.store.lock import folder_lock
with folder_lock(sys.argv[1], None):
    print(flush=True)
    input()
"""


def test_a_lock_keeps_others_out_until_its_holder_dies_and_leaves_no_file(tmp_path):
    command, pipe = [sys.executable, "-c", HOLD, tmp_path], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, cwd=REPOSITORY) as holder:
        holder.stdout.readline()
        with pytest.raises(TimeoutError), folder_lock(str(tmp_path), None, patience=0.05):
            pass
        holder.kill()
        with folder_lock(str(tmp_path), None, patience=60):
            assert not list(tmp_path.iterdir())
