"""Wall time and peak memory of a command, and of everything that it starts."""

import os
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil

RUNS = int(os.environ.get("RUNS", "3"))
SAMPLE_SECONDS = 0.2


class Cost(NamedTuple):
    seconds: float
    megabytes: float = 0

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s" + (f", {self.megabytes:,.0f} MB" if self.megabytes else "")


class Row(NamedTuple):
    case: str
    cost: Cost
    against: str = ""
    theirs: Cost | None = None

    def __str__(self) -> str:
        other = f"{self.against}: {self.theirs}" if self.theirs else ""
        ratio = f"{self.cost.seconds / self.theirs.seconds:.2f}" if self.theirs else ""
        return f"| {self.case} | {self.cost} | {other} | {ratio} |"


def in_turn(*sides: Callable[[], Cost]) -> list[Cost]:
    """Each side's median time and highest memory. They alternate, so drift hits all alike."""
    rounds = [[side() for side in sides] for _ in range(RUNS)]
    return [
        Cost(median(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))
        for costs in zip(*rounds, strict=True)
    ]


def timed(command: Sequence[str | Path], folder: Path) -> Cost:
    """Memory is the processes' summed proportional set size, so shared pages count once."""
    samples, finished = [0.0], threading.Event()

    def sample(root: psutil.Process) -> None:
        while not finished.wait(SAMPLE_SECONDS):
            with suppress(psutil.Error):
                sizes = [p.memory_full_info() for p in [root, *root.children(recursive=True)]]
                samples.append(sum(getattr(size, "pss", size.rss) for size in sizes) / 1e6)

    with tempfile.TemporaryFile("w+") as log:
        began = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
        threading.Thread(target=sample, args=(psutil.Process(process.pid),), daemon=True).start()
        failed = process.wait()
        seconds = time.perf_counter() - began
        finished.set()
        if failed:
            log.seek(0)
            raise SystemExit(f"{command} failed:\n{log.read()[-3000:]}")
    return Cost(seconds, max(samples))


@contextmanager
def running(command: Sequence[str | Path], folder: Path) -> Iterator[None]:
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, cwd=folder, stdout=quiet, stderr=quiet) as process:
        try:
            yield
        finally:
            root = psutil.Process(process.pid)
            for started in [*root.children(recursive=True), root]:
                with suppress(psutil.Error):
                    started.kill()
