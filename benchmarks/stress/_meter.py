"""`_meter.py REPORT MEGABYTES COMMAND…` runs a command and writes its status, CPU time and peak memory.

A child's peak memory starts at its parent's, so the parent has to be as small as this.
"""

import os
import resource
import sys

if __name__ == "__main__":
    report, megabytes, *command = sys.argv[1:]
    if cap := int(megabytes) * 2**20:
        resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))
    _, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ), 0)
    peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    with open(report, "w", encoding="ascii") as file:
        print(os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime, peak, file=file)
