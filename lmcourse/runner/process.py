"""The scorer's end of a student's process, and the way to start one on any platform."""

import json
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Protocol

import psutil

from lmcourse.errors import CourseError
from lmcourse.runner.stopwatch import GRACE_SECONDS, WATCH_SECONDS, Stopwatch

START_SECONDS = 120
MAX_REPLY = 30_000_000
MEMORY_RESERVE = 200_000_000  # what a cell must leave for the cells after it
ENVIRONMENT = {
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    "NBGRADER_EXECUTION": "autograde",
    "PIP_NO_INDEX": "1",
    "PYTHONBREAKPOINT": "0",
    "PYTHONDONTWRITEBYTECODE": "1",
    "PYTHONHASHSEED": "0",
    # Notebooks run side by side, one to a core.
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
}


class Stopped(Exception):
    """The process is gone. The message completes "It ...", and holds nothing the student wrote."""


class Overdue(Stopped):
    """It had to be ended, because it did not obey the interrupt."""


class Process:
    """``end`` stops the process and all it started. ``watch`` names a limit that it is over."""

    def __init__(
        self,
        pid: int,
        requests: IO[bytes],
        replies: IO[bytes],
        end: Callable[[], None],
        watch: Callable[[], str] = str,
    ) -> None:
        self.pid, self._end, self._watch = pid, end, watch
        self._watched = time.monotonic()
        self._outbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._inbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        # Pipes block, and Windows cannot poll them, so a thread does the waiting.
        threading.Thread(target=self._relay, args=(requests, replies), daemon=True).start()
        try:
            greeting = self._reply(START_SECONDS, Stopwatch(pid))
        except Stopped as stop:
            greeting = {"error": f"It {stop}"}
        if "error" in greeting:
            self.close()
            raise CourseError(f"Python did not start to run a notebook. {greeting['error']}.")

    def ask(self, message: object, seconds: float, stopwatch: Stopwatch) -> dict[str, Any]:
        """The ``Worker``'s reply. Nothing in it can be trusted."""
        self._outbox.put(pickle.dumps(message))
        reply = self._reply(seconds + GRACE_SECONDS, stopwatch)
        if reply.get("exhausted"):
            raise Stopped("used up the memory")
        return reply

    def close(self) -> None:
        self._outbox.put(b"")
        self._end()

    def _reply(self, seconds: float, stopwatch: Stopwatch) -> dict[str, Any]:
        line = None
        while line is None:
            # Read before the wait, so that a reply which came while this was suspended counts.
            is_overdue = stopwatch.seconds() > seconds
            with suppress(queue.Empty):
                line = self._inbox.get(timeout=WATCH_SECONDS)
            if time.monotonic() - self._watched >= WATCH_SECONDS:
                self._watched = time.monotonic()
                if excess := self._watch():
                    raise Stopped(excess)
            if line is None and is_overdue:
                raise Overdue
        if not line:
            raise Stopped("crashed or ended Python")
        with suppress(ValueError, RecursionError):
            if isinstance(reply := json.loads(line), dict):
                return reply
        raise Stopped("gave a result that is too large or cannot be read")

    def _relay(self, requests: IO[bytes], replies: IO[bytes]) -> None:
        with suppress(OSError), requests, replies:
            self._inbox.put(replies.readline(MAX_REPLY))
            while request := self._outbox.get():
                requests.write(request)
                requests.flush()
                self._inbox.put(replies.readline(MAX_REPLY))
        self._inbox.put(b"")


class Launcher(Protocol):
    scratch: Path | None = None  # where to make the folders that notebooks run in

    def prepare(self, modules: Iterable[str], private: Iterable[Path]) -> None:
        """Name the modules that notebooks will import, and folders that they must not read."""
        return

    def start(self, folder: Path) -> Process: ...

    def close(self) -> None:
        """End every process, and start no more."""


class Unconfined(Launcher):
    """Starts a new Python for each notebook, with all the rights of the user."""

    def __init__(self) -> None:
        self._running: set[subprocess.Popen[bytes]] = set()
        self._is_closed = False

    def start(self, folder: Path) -> Process:
        if self._is_closed:
            raise CourseError("The run was stopped.")
        child = subprocess.Popen(
            [sys.executable, "-P", "-m", "lmcourse.runner.worker"],
            cwd=folder,
            env=os.environ | ENVIRONMENT,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        assert child.stdin and child.stdout
        self._running.add(child)
        return Process(child.pid, child.stdin, child.stdout, lambda: self._end(child))

    def close(self) -> None:
        self._is_closed = True
        for child in list(self._running):
            self._end(child)

    def _end(self, child: subprocess.Popen[bytes]) -> None:
        with suppress(psutil.Error):
            descendants = psutil.Process(child.pid).children(True) if child.poll() is None else []
            for descendant in descendants:
                with suppress(psutil.Error):
                    descendant.kill()
        child.kill()
        child.wait()
        self._running.discard(child)
