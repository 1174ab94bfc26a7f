"""Slow work: one job at a time, in the background, with progress and a way to stop it."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from quizgen.errors import QuizgenError
from quizgen.system.pool import Progress
from quizgen.web.messages import on_page
from quizgen.web.outcomes import Outcome

UNEXPECTED = "Something went wrong inside quizgen. The terminal has the details."

# SymPy keeps its precision in a global, so two threads must never solve problems at once.
SOLVING = threading.Lock()


Work = Callable[[Progress], Outcome]


class _Stopped(Exception):
    """Raised inside a job, whose own clean-up then removes what it had written."""


class Jobs:
    def __init__(self, keep: Callable[[Outcome], None]) -> None:
        self.status: dict[str, Any] = {"state": "none"}
        self._keep = keep
        self._starting = threading.Lock()
        self._stopping = threading.Event()
        self._idle = threading.Event()
        self._idle.set()

    @property
    def busy(self) -> bool:
        return bool(self.status["state"] == "running")

    def require_idle(self) -> None:
        if self.busy:
            raise QuizgenError("Another job is under way. Try again when it has finished.")

    def start(self, title: str, work: Work, *, if_stopped: str = "") -> dict[str, Any]:
        """Start `work`, and return its status. `if_stopped` says what is kept after Stop."""
        with self._starting:
            self.require_idle()
            self._idle.wait()
            self._idle.clear()
            self._stopping.clear()
            self.status = {"state": "running", "title": title, "done": 0, "total": 0}
            threading.Thread(target=self._run, args=[work, if_stopped]).start()
            return self.status

    def stop(self) -> None:
        """Ask the job to end at its next step."""
        self._stopping.set()

    def close(self) -> None:
        self.stop()
        while not self._idle.is_set():
            with suppress(KeyboardInterrupt):  # a second Ctrl-C must not cut the clean-up short
                self._idle.wait()

    def _run(self, work: Work, if_stopped: str) -> None:
        try:
            with SOLVING:
                outcome = work(self._progress)
            self._keep(outcome)
            self.status = outcome.status()
        except _Stopped:
            self.status = {"state": "stopped"} | ({"note": if_stopped} if if_stopped else {})
        except (QuizgenError, OSError) as error:
            self.status = {"state": "failed", "error": on_page(error)}
        except Exception:
            logging.getLogger(__name__).exception("A job failed")
            self.status = {"state": "failed", "error": UNEXPECTED}
        finally:
            self._idle.set()

    def _progress(self, done: int, total: int) -> None:
        if self._stopping.is_set():
            raise _Stopped
        self.status = self.status | {"done": done, "total": total}
