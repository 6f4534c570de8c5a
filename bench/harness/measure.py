"""Runs the command in its arguments and prints its output, wall time and peak resident memory as JSON.

Node cannot ask for a child's peak memory, and a child of the harness would start with the harness's own peak.
"""

import json
import resource
import subprocess
import sys
import time


def main(command: list[str]) -> int:
    start = time.perf_counter()
    child = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    seconds = time.perf_counter() - start
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * unit
    print(json.dumps({"stdout": child.stdout, "seconds": seconds, "peakBytes": peak}))
    return child.returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
