"""Threads that stay alive between runs and enter native code together."""

import os
import threading
import weakref
from collections.abc import Callable, Sequence
from queue import SimpleQueue

from stencil_opt.errors import Error

Job = tuple[Callable[[int], None], threading.Event]


class Team:
    """The calling thread only waits, so that it can take Ctrl-C at any time."""

    def __init__(self, size: int) -> None:
        self._process = os.getpid()
        self._turn = threading.Lock()
        self._inboxes = [SimpleQueue[Job | None]() for _ in range(size)]
        weakref.finalize(self, _dismiss, self._inboxes)
        try:
            for number, inbox in enumerate(self._inboxes):
                threading.Thread(target=_serve, args=(number, inbox), daemon=True).start()
        except RuntimeError:
            raise Error(f"the system cannot start {size} threads; ask for fewer") from None

    @property
    def is_alive(self) -> bool:
        """Threads do not survive a fork."""
        return self._process == os.getpid()

    def run(self, work: Callable[[int], None], cancel: Callable[[], None]) -> None:
        """Call `work(number)` on every thread. If that is interrupted, `cancel` must end it."""
        started: list[threading.Event] = []
        try:
            with self._turn:  # Two callers' jobs must reach all threads in the same order.
                for inbox in self._inboxes:
                    inbox.put((work, done := threading.Event()))
                    started.append(done)
            _wait_for(started)
        except BaseException:
            cancel()
            _wait_for(started)
            raise


def _wait_for(events: Sequence[threading.Event]) -> None:
    for event in events:
        # A signal that lands on another thread does not end a wait, so look up now and then.
        while not event.wait(0.05):
            pass


def _serve(number: int, inbox: SimpleQueue[Job | None]) -> None:
    while job := inbox.get():
        work, done = job
        try:
            work(number)
        finally:
            del job, work  # They hold the run's memory.
            done.set()


def _dismiss(inboxes: Sequence[SimpleQueue[Job | None]]) -> None:
    for inbox in inboxes:
        inbox.put(None)
