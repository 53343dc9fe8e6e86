"""Run each task in a process of its own, so that no state passes to the next and none outlives it.

The processes are forked from a server that has imported the numeric libraries once.
"""

import multiprocessing
import os
import pickle
import signal
import sys
import tempfile
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

from deckproof.compute.inputs import FIXED_VARIABLES
from deckproof.compute.job import Job, Outcome
from deckproof.compute.packages import installed
from deckproof.errors import Problem

_server_packages: list[object] = []  # what was installed when the server started


class Processes:
    def __init__(self, most_at_once: int, preload: list[str]) -> None:
        os.environ.update(FIXED_VARIABLES)
        self._context: Any = multiprocessing.get_context(_start_method(preload))
        self._plots, self._others = (ThreadPoolExecutor(most_at_once) for _ in range(2))
        self._lock = threading.Lock()
        self._running: dict[BaseProcess, tuple[str, float]] = {}
        self._is_closed = False

    def submit(self, job: Job) -> Future[Outcome]:
        return (self._plots if job.task.kind == "plot" else self._others).submit(self._run, job)

    def seconds_so_far(self) -> dict[str, float]:
        with self._lock:
            return {name: time.monotonic() - began for name, began in self._running.values()}

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            for process in self._running:
                _end(process)
        for threads in (self._plots, self._others):
            threads.shutdown(cancel_futures=True)

    def _run(self, job: Job) -> Outcome:
        """The outcome comes back in a file. Half of it in a pipe could block for ever."""
        with tempfile.TemporaryDirectory(prefix="deckproof-", ignore_cleanup_errors=True) as folder:
            process = self._context.Process(
                target=_in_process, args=(job, dict(os.environ), Path(folder))
            )
            process.start()
            with self._lock:
                self._running[process] = job.task.name, time.monotonic()
                if self._is_closed:
                    _end(process)
            process.join()
            with self._lock:
                del self._running[process]
                _end(process)
            if not Path(folder, "outcome").is_file():
                message = f"Python crashed or ran out of memory while running `{job.task.name}`."
                raise Problem(message, job.task.place)
            outcome: Outcome | Problem = pickle.loads(Path(folder, "outcome").read_bytes())
        if isinstance(outcome, Problem):
            raise outcome
        return outcome


def _start_method(preload: list[str]) -> str:
    """A server that outlasts an upgrade, as in a preview, holds the old release."""
    if "forkserver" not in multiprocessing.get_all_start_methods():
        return "spawn"
    from multiprocessing import forkserver, resource_tracker

    if not _server_packages:
        _server_packages.append(installed())
        forkserver.set_forkserver_preload([*preload, "deckproof.compute.worker.preloaded"])
        resource_tracker.ensure_running()
        # The server inherits this mask, so Ctrl-C cannot break into its imports.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        forkserver.ensure_running()
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    return "forkserver" if _server_packages == [installed()] else "spawn"


def _end(process: BaseProcess) -> None:
    """With all that it started. A tracker of shared memory ignores SIGTERM, tidies and goes."""
    if hasattr(os, "killpg") and process.pid:
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGTERM)
    process.kill()


def _in_process(job: Job, environment: dict[str, str], folder: Path) -> None:
    if hasattr(os, "setsid"):
        os.setsid()
    threading.Thread(target=_follow_parent, daemon=True).start()
    from deckproof.compute.worker.run import run

    (folder / "part").write_bytes(pickle.dumps(run(job, environment, folder / "used")))
    (folder / "part").replace(folder / "outcome")
    for stream in (sys.stdout, sys.stderr):
        stream.flush()
    for child in multiprocessing.active_children():  # Windows has no group to end
        child.terminate()
    os._exit(0)  # without waiting for threads that the task left running


def _follow_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        if hasattr(os, "killpg"):
            os.killpg(0, signal.SIGTERM)
        os._exit(1)
