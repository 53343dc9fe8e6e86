"""How much can run at once."""

import os

# A container or `taskset` may allow fewer than the machine has.
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
